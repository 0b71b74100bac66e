/* Each triangle of a lattice gives its piece of the outline, and merging links them. The outlines are then smoothed, or
 * a wall on one would have a corner in every triangle. */
#include "geometry/landscape/contour.h"

#include "geometry/forms.h"
#include "geometry/polyline.h"

enum { MAX_SQUARES = 8192, FEWEST_POINTS = 8 };

typedef struct {
    Vec2 origin, step;
    int columns, rows; /* squares */
    int smoothing;     /* passes */
} Lattice;

static Lattice lattice_for(const ContourRequest *request) {
    const Shape *source = request->source;
    const Vec2 size = vec2_plus(request->bounds.max, request->bounds.min, -1);
    Vec2 step;
    int smoothing = 4;
    if (source->terrain) {
        step = source->terrain->step;
    } else if (source->mask->image.values) {
        step = (Vec2){(source->bounds.max.x - source->bounds.min.x) / source->mask->image.width,
                      (source->bounds.max.z - source->bounds.min.z) / source->mask->image.depth};
        /* Enough for the stairs of a hard edge. */
        smoothing = 16;
    } else {
        step.x = step.z = source->mask->noise.size / (1 << min_int(source->mask->noise.octaves + 2, 7));
    }
    const int columns = min_int(max_int(floor_to_int(size.x / step.x + 0.5), FEWEST_POINTS), MAX_SQUARES);
    const int rows = min_int(max_int(floor_to_int(size.z / step.z + 0.5), FEWEST_POINTS), MAX_SQUARES);
    return (Lattice){request->bounds.min, {size.x / columns, size.z / rows}, columns, rows, smoothing};
}

typedef struct {
    Vec2 spot;
    double excess; /* positive inside */
} Corner;

static void read_row(const ContourRequest *request, const Lattice *lattice, int row, float *samples, Corner *corners) {
    const Shape *source = request->source;
    const Terrain *terrain = source->terrain;
    const bool is_own = terrain && terrain->width == lattice->columns + 1 && terrain->depth == lattice->rows + 1 &&
                        bounds_cover(request->bounds, source->bounds);
    if (is_own)
        strewi_terrain_samples(source, (SampleWindow){0, row, terrain->width, 1}, samples);
    for (int column = 0; column <= lattice->columns; column++) {
        const Vec2 spot = {lattice->origin.x + column * lattice->step.x, lattice->origin.z + row * lattice->step.z};
        /* An image does not hold its far edges. */
        const Vec2 within = {min_of(spot.x, request->bounds.max.x - 1e-6),
                             min_of(spot.z, request->bounds.max.z - 1e-6)};
        const double value = is_own    ? samples[column]
                             : terrain ? strewi_terrain_height(source, spot, NULL)
                                       : strewi_mask_value(source, request->seed, within);
        corners[column] = (Corner){spot, request->below ? request->value - value : value - request->value};
    }
}

/* The same from either triangle of the side. */
static Vec2 crossing(const Corner *a, const Corner *b) {
    const Corner *inside = a->excess > 0 ? a : b, *outside = a->excess > 0 ? b : a;
    return vec2_between(inside->spot, outside->spot, inside->excess / (inside->excess - outside->excess));
}

/* The corners have the triangle on their right. */
static void add_triangle(Arena *arena, Segments *edges, const Corner *a, const Corner *b, const Corner *c) {
    if ((a->excess > 0) == (b->excess > 0) && (a->excess > 0) == (c->excess > 0))
        return;
    const Corner *corners[4] = {a, b, c, a};
    Segment edge = {a->spot, a->spot};
    for (int i = 0; i < 3; i++)
        if ((corners[i]->excess > 0) != (corners[i + 1]->excess > 0))
            *(corners[i]->excess > 0 ? &edge.from : &edge.to) = crossing(corners[i], corners[i + 1]);
    PUSH(arena, *edges, edge);
}

static void add_border(Arena *arena, Segments *edges, const Corner *from, const Corner *to) {
    if (from->excess > 0 || to->excess > 0)
        PUSH(arena, *edges,
             (Segment){from->excess > 0 ? from->spot : crossing(from, to),
                       to->excess > 0 ? to->spot : crossing(from, to)});
}

static Segments trace_edges(Arena *arena, const ContourRequest *request, const Lattice *lattice, int most) {
    const int last = lattice->columns;
    float *samples = ALLOCATE(arena, float, last + 1);
    Corner *north = ALLOCATE(arena, Corner, last + 1), *south = ALLOCATE(arena, Corner, last + 1);
    Segments edges = {0};
    read_row(request, lattice, 0, samples, south);
    for (int row = 0; row < lattice->rows && edges.count <= most; row++) {
        Corner *spare = north;
        north = south;
        read_row(request, lattice, row + 1, samples, south = spare);
        for (int i = 0; i < last; i++) {
            add_triangle(arena, &edges, &north[i], &north[i + 1], &south[i]);
            add_triangle(arena, &edges, &south[i + 1], &south[i], &north[i + 1]);
            if (!row)
                add_border(arena, &edges, &north[i], &north[i + 1]);
            if (row + 1 == lattice->rows)
                add_border(arena, &edges, &south[i + 1], &south[i]);
        }
        add_border(arena, &edges, &south[0], &north[0]);
        add_border(arena, &edges, &north[last], &south[last]);
    }
    return edges;
}

/* Adds evenly spaced points in place of a line's. An open line keeps its ends. */
static void add_smoothed(Arena *arena, const Lattice *lattice, const Vec2 *points, int count, bool closed,
                         Segments *edges) {
    Arena *scratch = strewi_arena_create(arena);
    const Polyline line = strewi_polyline_make(scratch, points, count, false);
    const double length = polyline_length(&line);
    const int parts = count == 2 ? 1 : floor_to_int(2 * length / max_of(lattice->step.x, lattice->step.z)) + 1;
    Vec2 *spots = ALLOCATE(scratch, Vec2, parts + 1);
    for (int i = 0; i < parts; i++)
        spots[i] = strewi_polyline_at(&line, length * i / parts);
    spots[parts] = points[count - 1];
    /* A small island would shrink to nothing. */
    for (int pass = 0; pass < min_int(lattice->smoothing, parts * parts / 100); pass++) {
        Vec2 before = spots[closed ? parts - 1 : 0];
        for (int i = !closed; i < parts; i++) {
            const Vec2 own = spots[i];
            spots[i] = vec2_between(own, vec2_between(before, spots[i + 1], 0.5), 0.5);
            before = own;
        }
        spots[parts] = closed ? spots[0] : spots[parts];
    }
    for (int i = 0; i < parts && (!closed || parts >= FEWEST_POINTS); i++)
        PUSH(arena, *edges, (Segment){spots[i], spots[i + 1]});
    strewi_arena_destroy(scratch);
}

static void smooth_outline(Arena *arena, const ContourRequest *request, const Lattice *lattice, const Outline *outline,
                           Segments *edges) {
    const Bounds inner = bounds_grow(request->bounds, -min_of(lattice->step.x, lattice->step.z) / 100);
    int first = 0;
    while (first < outline->count && bounds_contain(&inner, outline->points[first]))
        first++;
    const bool is_free = first == outline->count;
    Vec2 *points = ALLOCATE(arena, Vec2, outline->count + 1);
    for (int i = 0, start = 0; i <= outline->count; i++) {
        points[i] = outline->points[(first + i) % max_int(outline->count, 1)];
        if (i && (i == outline->count || !bounds_contain(&inner, points[i]))) {
            add_smoothed(arena, lattice, points + start, i - start + 1, is_free, edges);
            start = i;
        }
    }
}

static void name_points(Arena *arena, Shape *shape) {
    for (int i = 0; i < shape->outlines.count; i++)
        shape->point_count += shape->outlines.items[i].count;
    uint64_t *id = shape->point_ids = ALLOCATE(arena, uint64_t, shape->point_count);
    for (int i = 0; i < shape->outlines.count; i++) {
        Outline *outline = &shape->outlines.items[i];
        outline->smooth = true;
        for (int j = 0; j < outline->count; j++)
            *id++ = hash_number(hash_number(0, outline->points[j].x), outline->points[j].z);
    }
}

bool strewi_contour_trace(Arena *arena, const ContourRequest *request, int max_points, Shape *shape) {
    Arena *scratch = strewi_arena_create(arena);
    const Lattice lattice = lattice_for(request);
    Segments edges = trace_edges(scratch, request, &lattice, max_points);
    const bool fits = edges.count <= max_points;
    if (fits) {
        Shape rough = {0};
        strewi_shape_merge(scratch, &edges, &rough);
        edges.count = 0;
        for (int i = 0; i < rough.outlines.count; i++)
            smooth_outline(scratch, request, &lattice, &rough.outlines.items[i], &edges);
        strewi_shape_merge(arena, &edges, shape);
        name_points(arena, shape);
    }
    strewi_arena_destroy(scratch);
    return fits;
}
