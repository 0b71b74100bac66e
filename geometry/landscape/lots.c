/* Lots are laid one after another along each side of each line. A lot looks back from the street along a strip of its
 * own width, and takes the first stretch of that which no street, outline or other lot crosses. */
#include "geometry/landscape/lots.h"

#include "base/space/buckets.h"
#include "geometry/edge_index.h"
#include "geometry/polyline.h"

#include <stdlib.h>

/* Outlines may not touch. */
#define LEAST_INSET 0.002
#define SLACK 1e-4
/* Of the least width: how far on a lot is tried again. */
#define NUDGE 0.0625

typedef struct {
    Vec2 corners[4];
    uint64_t id;
    int row;
} Lot;

typedef struct {
    Arena *arena;
    const LotRequest *request;
    double inset;
    ARRAY(Lot) lots;
    Buckets buckets;
    ARRAY(Range) crossed; /* of the strip that is being tried */
} Layer;

/* It starts at the edge of the street, and has had its inset on either side. */
typedef struct {
    Vec2 origin, along, back;
    double width, length;
} Strip;

static Vec2 strip_spot(const Strip *strip, double across, double back) {
    return vec2_plus(vec2_plus(strip->origin, strip->along, across), strip->back, back);
}

static Bounds strip_bounds(const Strip *strip) {
    return bounds_union(
        segment_bounds((Segment){strip->origin, strip_spot(strip, strip->width, strip->length)}),
        segment_bounds((Segment){strip_spot(strip, strip->width, 0), strip_spot(strip, 0, strip->length)}));
}

/* How far back the strip comes within a margin of an edge. It is empty if it never does. */
static Range crossing_of(const Strip *strip, Segment edge, double margin) {
    const Vec2 from = vec2_plus(edge.from, strip->origin, -1), way = vec2_plus(edge.to, edge.from, -1);
    const double across = vec2_dot(from, strip->along), run = vec2_dot(way, strip->along);
    const double low = SLACK - margin - across, high = strip->width + margin - SLACK - across;
    double first = 0, last = 1;
    if (run != 0) {
        first = max_of(min_of(low / run, high / run), 0);
        last = min_of(max_of(low / run, high / run), 1);
    }
    if (first > last || (run == 0 && (low > 0 || high < 0)))
        return (Range){INFINITY, -INFINITY};
    const double back = vec2_dot(from, strip->back), rise = vec2_dot(way, strip->back);
    return (Range){back + min_of(first * rise, last * rise) - margin,
                   back + max_of(first * rise, last * rise) + margin};
}

static void note_crossing(Layer *layer, Range range) {
    if (range.min <= range.max)
        PUSH(layer->arena, layer->crossed, range);
}

static void cross_with_shape(Layer *layer, const Strip *strip, const Shape *shape, double margin) {
    const ShapeIndex *index = shape->index;
    TreeSearch search = tree_search(&index->tree, bounds_grow(strip_bounds(strip), 1.5 * (shape->width / 2 + margin)));
    for (int edge; (edge = strewi_tree_next(&search)) >= 0;)
        note_crossing(layer,
                      crossing_of(strip, index->edges[edge],
                                  shape_line_width(shape, &shape->outlines.items[index->owners[edge]]) / 2 + margin));
}

static Range crossing_of_lot(const Layer *layer, const Strip *strip, const Lot *lot) {
    Range whole = {INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        const Range range = crossing_of(strip, (Segment){lot->corners[i], lot->corners[(i + 1) % 4]}, 2 * layer->inset);
        whole = (Range){min_of(whole.min, range.min), max_of(whole.max, range.max)};
    }
    return whole;
}

static int compare_ranges(const void *a, const void *b) {
    const double first = ((const Range *)a)->min, second = ((const Range *)b)->min;
    return (first > second) - (first < second);
}

/* No outline crosses the stretch, but it may lie on the wrong side of one. */
static bool is_on_ground(const LotRequest *request, const Strip *strip, Range stretch) {
    const Shape *ground = request->ground;
    for (int i = 0; i < request->avoid_count; i++)
        if (strewi_shape_contains(request->avoid[i].shape,
                                  strip_spot(strip, strip->width / 2, (stretch.min + stretch.max) / 2)))
            return false;
    for (int i = 0; i < 4; i++)
        if (!strewi_shape_contains(ground, strip_spot(strip, i & 1 ? strip->width - 2 * SLACK : 2 * SLACK,
                                                      i & 2 ? stretch.max - SLACK : stretch.min + SLACK)))
            return false;
    return true;
}

/* A lot may stand back by half its depth, and lose half of it. It does neither for the sake of a neighbour in its own
 * row, but moves along. */
static bool find_stretch(Layer *layer, const Strip *strip, double depth, int row, Range *stretch) {
    const Bounds near = bounds_grow(strip_bounds(strip), 3 * layer->inset);
    layer->crossed.count = 0;
    cross_with_shape(layer, strip, layer->request->front, layer->inset);
    if (layer->request->ground->index)
        cross_with_shape(layer, strip, layer->request->ground, 0);
    for (int i = 0; i < layer->request->avoid_count; i++)
        cross_with_shape(layer, strip, layer->request->avoid[i].shape, layer->request->avoid[i].distance);
    BucketSearch search = buckets_search(&layer->buckets, near);
    for (int other; (other = buckets_next(&search)) >= 0;)
        if (layer->lots.items[other].row != row)
            note_crossing(layer, crossing_of_lot(layer, strip, &layer->lots.items[other]));
    note_crossing(layer, (Range){strip->length, INFINITY});
    qsort(layer->crossed.items, (size_t)layer->crossed.count, sizeof(Range), compare_ranges);
    bool is_found = false;
    double start = layer->inset;
    for (int i = 0; i < layer->crossed.count && !is_found && start <= layer->inset + depth / 2; i++) {
        *stretch = (Range){start, min_of(start + depth, layer->crossed.items[i].min)};
        is_found = stretch->max - start >= depth / 2 && is_on_ground(layer->request, strip, *stretch);
        start = max_of(start, layer->crossed.items[i].max);
    }
    search = buckets_search(&layer->buckets, near);
    for (int other; is_found && (other = buckets_next(&search)) >= 0;) {
        const Range range = crossing_of_lot(layer, strip, &layer->lots.items[other]);
        is_found = range.min > stretch->max - SLACK || range.max < stretch->min + SLACK;
    }
    return is_found;
}

/* One side of a line, which is on the right of this polyline. */
typedef struct {
    Polyline middle;
    double half;
    int index;
    uint64_t id;
} Row;

/* Returns how far along the middle the lot ends, or 0 if it has no room. */
static double try_lot(Layer *layer, const Row *row, double start, double width, double depth, uint64_t id) {
    const double length = polyline_length(&row->middle);
    const Vec2 first = strewi_polyline_at(&row->middle, start);
    double end = start + width;
    for (int i = 0; i < 3; i++)
        end += width - vec2_distance(first, strewi_polyline_at(&row->middle, min_of(end, length)));
    const Vec2 last = strewi_polyline_at(&row->middle, min_of(end, length)), along = vec2_direction(first, last);
    if (end > min_of(length + SLACK, start + 1.2 * width) || vec2_distance(first, last) < width / 2)
        return 0;
    const Vec2 back = vec2_left(vec2_left(vec2_left(along)));
    const Strip strip = {vec2_plus(vec2_plus(first, along, layer->inset), back, row->half), along, back,
                         width - 2 * layer->inset, layer->inset + 1.5 * (depth - 2 * layer->inset)};
    Range stretch = {0, 0};
    if (!find_stretch(layer, &strip, depth - 2 * layer->inset, row->index, &stretch))
        return 0;
    const Lot lot = {{strip_spot(&strip, 0, stretch.min), strip_spot(&strip, strip.width, stretch.min),
                      strip_spot(&strip, strip.width, stretch.max), strip_spot(&strip, 0, stretch.max)},
                     id,
                     row->index};
    strewi_buckets_add(&layer->buckets, layer->lots.count,
                       outline_bounds(&(Outline){.points = (Vec2 *)lot.corners, .count = 4}));
    PUSH(layer->arena, layer->lots, lot);
    return end;
}

static double draw_size(const LotRequest *request, Range range, uint64_t key) {
    return range.min + (range.max - range.min) * unit_of(draw_bits(request->channel, key));
}

static void lay_row(Layer *layer, const Row *row, int most) {
    const LotRequest *request = layer->request;
    const double least = request->width.min, reach = row->half + request->depth.max;
    double start = 0;
    for (int count = 0; start + least <= polyline_length(&row->middle) + SLACK && layer->lots.count <= most;) {
        const uint64_t id = hash_join(row->id, (uint64_t)count);
        const double width = draw_size(request, request->width, id),
                     depth = draw_size(request, request->depth, hash_mix(id));
        const double away =
            strewi_shape_distance(request->ground, strewi_polyline_at(&row->middle, start), 100 * reach) - reach;
        double end = away > 0 ? 0 : try_lot(layer, row, start, width, depth, id);
        /* The last of a row takes what is left. */
        const double left = polyline_length(&row->middle) - start;
        if (end == 0 && away <= 0 && left < width)
            end = try_lot(layer, row, start, max_of(left, least), depth, id);
        count += end > 0;
        start = end > 0 ? end : start + max_of(away, NUDGE * least);
    }
}

static void make_shape(Arena *arena, const Layer *layer, Shape *shape) {
    shape->type = SHAPE_POLYGON;
    shape->point_count = 4 * layer->lots.count;
    shape->point_ids = ALLOCATE(arena, uint64_t, shape->point_count);
    for (int i = 0; i < layer->lots.count; i++) {
        const Lot *lot = &layer->lots.items[i];
        PUSH(arena, shape->outlines,
             (Outline){.points = strewi_copy(arena, lot->corners, sizeof lot->corners), .count = 4});
        for (int corner = 0; corner < 4; corner++)
            shape->point_ids[4 * i + corner] = hash_join(lot->id, (uint64_t)corner);
    }
    strewi_shape_finish(arena, shape, &(Vec2){0, 0});
}

bool strewi_lots_lay(Arena *arena, const LotRequest *request, int max_points, Shape *shape) {
    const Shape *front = request->front;
    Arena *scratch = strewi_arena_create(arena);
    Layer layer = {scratch, request, max_of(request->inset, LEAST_INSET), .buckets = {.arena = scratch}};
    const double size = request->width.max + 2 * request->depth.max;
    double length = 0;
    for (int i = 0; i < front->outlines.count; i++)
        length += strewi_outline_length(&front->outlines.items[i]);
    strewi_buckets_reset(&layer.buckets, bounds_grow(front->bounds, size), size,
                         (int)min_of(16 * length / size + 1, 1 << 22));
    for (int i = 0; i < 2 * front->outlines.count; i++) {
        const Outline *line = &front->outlines.items[i / 2];
        const Row row = {strewi_polyline_of_outline(scratch, line, i % 2), shape_line_width(front, line) / 2, i,
                         hash_pair(0, i / 2, i % 2)};
        lay_row(&layer, &row, max_points / 4);
    }
    const bool fits = layer.lots.count <= max_points / 4;
    if (fits)
        make_shape(arena, &layer, shape);
    strewi_arena_destroy(scratch);
    return fits;
}
