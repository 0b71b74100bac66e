/* Draping cuts a shape along the terrain's own triangles, so the two never part. */
#include "geometry/ground/surface.h"

#include "base/pulse.h"
#include "base/space/origin.h"
#include "geometry/edge_index.h"
#include "geometry/ground/builder.h"

enum {
    MAX_CLIPPED = 16,
    SAMPLES_IN_A_SQUARE = 8, /* at most, along a side, for a stencil that is not exact */
    STEPS_FOR_A_SQUARE = 16
};

/* The flags of a square: an outline touches it; and for each half, it has been added whole. */
enum { SQUARE_IS_TOUCHED = 1, HALF_IS_ADDED = 2 };

typedef struct {
    const SurfaceOrder *order;
    Builder builder;
    Pages pages;
    Cutter cutter;
} Mesher;

/* Keeps the part of a convex polygon that is left of a line. */
static int clip(Point *points, int count, Vec2 from, Vec2 to) {
    double sides[MAX_CLIPPED];
    int outside = 0, kept_count = 0;
    for (int i = 0; i < count; i++)
        outside += (sides[i] = vec2_side(from, to, vec2_of(points[i]))) > 0;
    if (!outside || outside == count)
        return count - outside;
    Point kept[2 * MAX_CLIPPED];
    for (int i = 0; i < count; i++) {
        const int next = i + 1 < count ? i + 1 : 0;
        if (sides[i] <= 0)
            kept[kept_count++] = points[i];
        if (sides[i] * sides[next] < 0)
            kept[kept_count++] = point_at_zero(points[i], sides[i], points[next], sides[next]);
    }
    kept_count = min_int(kept_count, MAX_CLIPPED);
    memcpy(points, kept, (size_t)kept_count * sizeof(Point));
    return kept_count;
}

static int clip_to_triangle(Point *points, const Vec2 corners[3]) {
    int count = 3;
    for (int side = 0; side < 3; side++)
        count = clip(points, count, corners[side], corners[side < 2 ? side + 1 : 0]);
    return count;
}

static int clip_to_bounds(Point *points, Bounds bounds) {
    const Vec2 corners[] = {bounds.min, {bounds.min.x, bounds.max.z}, bounds.max, {bounds.max.x, bounds.min.z}};
    int count = 3;
    for (int side = 0; side < 4; side++)
        count = clip(points, count, corners[side], corners[(side + 1) % 4]);
    return count;
}

/* Adds what its layer has of a flat piece. */
static void add_cut(Mesher *mesher, const Point *corners, int count, Vector normal) {
    const Cutter *cutter = &mesher->cutter;
    if (count < 3)
        return;
    if (!cutter->layer.count) {
        strewi_builder_add(&mesher->builder, corners, count);
        return;
    }
    strewi_cut(&mesher->cutter, corners, count, normal);
    for (int i = 0; i < cutter->shards.count; i++)
        strewi_builder_add(&mesher->builder, cutter->corners.items + cutter->shards.items[i].first,
                           cutter->shards.items[i].count);
}

static Cover page_cover(Mesher *mesher, Page *page) {
    if (!mesher->cutter.layer.count)
        return COVER_ALL;
    if (!page->verdict) {
        const GroundExtent extent = strewi_page_extent(&mesher->pages, page);
        page->verdict = 1 + (int)strewi_layer_cover(mesher->cutter.layer, &extent);
    }
    return (Cover)(page->verdict - 1);
}

static void half_corners(const Terrain *terrain, const Page *page, int column, int row, int half, Point corners[3]) {
    for (int i = 0; i < 3; i++) {
        const int x = column + strewi_half_corners[half][i][0], z = row + strewi_half_corners[half][i][1];
        corners[i] = (Point){square_start(terrain, 0, x), *page_sample(page, x, z), square_start(terrain, 1, z)};
    }
}

/* For a convex part of a half of a square, or with NULL all of it. */
static void add_of_half(Mesher *mesher, Page *page, int column, int row, int half, const Point *part, int count) {
    const Terrain *terrain = mesher->pages.shape->terrain;
    Point corners[3];
    if (page_cover(mesher, page) == COVER_ALL) {
        if (part)
            strewi_builder_add(&mesher->builder, part, count);
        else
            strewi_builder_add_half(&mesher->builder, page, column, row, half);
        return;
    }
    if (!part)
        half_corners(terrain, page, column, row, half, corners);
    add_cut(mesher, part ? part : corners, part ? count : 3,
            strewi_half_normal(terrain, page_sample(page, column, row), page->samples.width, half));
}

static void add_lattice_square(Mesher *mesher, Page *page, int column, int row) {
    const Terrain *terrain = mesher->pages.shape->terrain;
    const Bounds *chunk = mesher->order->chunk;
    const bool is_whole = !chunk || bounds_cover(*chunk, (Bounds){terrain_sample_spot(terrain, column, row),
                                                                  terrain_sample_spot(terrain, column + 1, row + 1)});
    for (int half = 0; half < 2 && !builder_is_done(&mesher->builder); half++) {
        Point part[MAX_CLIPPED];
        if (!is_whole)
            half_corners(terrain, page, column, row, half, part);
        add_of_half(mesher, page, column, row, half, is_whole ? NULL : part,
                    is_whole ? 3 : clip_to_bounds(part, *chunk));
    }
}

/* The squares along one axis that have ground between two values. */
static void find_squares(const Terrain *terrain, int axis, double min, double max, int *first, int *last) {
    const int samples = axis ? terrain->depth : terrain->width;
    *first = strewi_square_at(terrain, axis, min);
    *last = strewi_square_at(terrain, axis, max);
    *last -= square_start(terrain, axis, *last) >= max;
    *first = samples ? max_int(*first, 0) : *first;
    *last = samples ? min_int(*last, samples - 2) : *last;
}

static void add_lattice(Mesher *mesher, Bounds region) {
    const Terrain *terrain = mesher->pages.shape->terrain;
    int west, east, north, south;
    find_squares(terrain, 0, region.min.x, region.max.x, &west, &east);
    find_squares(terrain, 1, region.min.z, region.max.z, &north, &south);
    for (int row = north; row <= south && !builder_is_done(&mesher->builder); row++) {
        strewi_pulse(mesher->builder.scratch, STEPS_FOR_A_SQUARE * ((int64_t)east - west + 1));
        for (int column = west; column <= east && !builder_is_done(&mesher->builder); column++) {
            Page *page = page_at(&mesher->pages, column, row);
            if (page_cover(mesher, page) == COVER_NONE)
                column = page->column + PAGE_SQUARES - 1;
            else
                add_lattice_square(mesher, page, column, row);
        }
    }
}

static Vector facet_normal(const Point corners[3]) {
    const Vec2 a = vec2_of(corners[0]), b = vec2_of(corners[1]), c = vec2_of(corners[2]);
    const double area = vec2_side(a, b, c), to_b = corners[1].y - corners[0].y, to_c = corners[2].y - corners[0].y;
    const double east = (to_b * (c.z - a.z) - to_c * (b.z - a.z)) / area;
    const double south = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / area;
    const double scale = 1 / sqrt(east * east + south * south + 1);
    return vector((float)(0 - east * scale), (float)scale, (float)(0 - south * scale));
}

static void add_mesh_terrain(Mesher *mesher, Bounds region) {
    const Shape *shape = mesher->order->shape;
    Integers facets = {0};
    TreeSearch search = tree_search(&shape->terrain->tree, region);
    for (int item; (item = strewi_tree_next(&search)) >= 0;)
        PUSH(mesher->builder.scratch, facets, item);
    strewi_integers_sort(&facets);
    for (int i = 0; i < facets.count && !builder_is_done(&mesher->builder); i++) {
        Point part[MAX_CLIPPED];
        strewi_terrain_facet(shape, facets.items[i], part);
        const Vector normal = facet_normal(part);
        add_cut(mesher, part, mesher->order->chunk ? clip_to_bounds(part, *mesher->order->chunk) : 3, normal);
    }
}

static Bounds bounds_of_spots(const Vec2 *spots, int count) {
    Bounds bounds = bounds_nowhere();
    for (int i = 0; i < count; i++)
        bounds = bounds_union(bounds, bounds_around(spots[i], 0));
    return bounds;
}

/* The squares of a row that a triangle or a segment may touch, given a margin. */
static void find_span(const Terrain *terrain, const Vec2 *corners, int count, int row, double margin, int *first,
                      int *last) {
    const double north = square_start(terrain, 1, row) - margin, south = square_start(terrain, 1, row + 1) + margin;
    Range span = {INFINITY, -INFINITY};
    for (int i = 0; i < (count == 2 ? 1 : count); i++) {
        const Vec2 a = corners[i], b = corners[(i + 1) % count];
        if (max_of(a.z, b.z) < north || min_of(a.z, b.z) > south)
            continue;
        for (int end = 0; end < 2; end++) {
            const double share = a.z == b.z ? end : ((end ? south : north) - a.z) / (b.z - a.z);
            const double x = a.x + (b.x - a.x) * min_of(max_of(share, 0), 1);
            span = (Range){min_of(span.min, x), max_of(span.max, x)};
        }
    }
    *first = strewi_square_at(terrain, 0, span.min - margin);
    *last = span.min <= span.max ? strewi_square_at(terrain, 0, span.max + margin) : *first - 1;
}

static uint8_t *flags_of(Page *page, int column, int row) {
    return &page->flags[row - page->row][column - page->column];
}

static void mark_touched(Mesher *mesher, Segment edge) {
    const Terrain *terrain = mesher->pages.shape->terrain;
    const Vec2 ends[2] = {edge.from, edge.to};
    const double margin = 1e-7;
    const int south = strewi_square_at(terrain, 1, max_of(edge.from.z, edge.to.z) + margin);
    for (int row = strewi_square_at(terrain, 1, min_of(edge.from.z, edge.to.z) - margin); row <= south; row++) {
        int column, last;
        for (find_span(terrain, ends, 2, row, margin, &column, &last); column <= last; column++)
            *flags_of(page_at(&mesher->pages, column, row), column, row) |= SQUARE_IS_TOUCHED;
    }
}

/* A square that a triangle meets and that no outline touches is all inside, so its halves are added uncut. */
static void drape_on_lattice(Mesher *mesher, const Vec2 corners[3]) {
    const Terrain *terrain = mesher->pages.shape->terrain;
    const Bounds bounds = bounds_of_spots(corners, 3);
    const int south = strewi_square_at(terrain, 1, bounds.max.z);
    for (int row = strewi_square_at(terrain, 1, bounds.min.z); row <= south; row++) {
        int column, last;
        find_span(terrain, corners, 3, row, 0, &column, &last);
        strewi_pulse(mesher->builder.scratch, STEPS_FOR_A_SQUARE * ((int64_t)last - column + 2));
        for (; column <= last; column++) {
            Page *page = page_at(&mesher->pages, column, row);
            uint8_t *flags = flags_of(page, column, row);
            for (int half = 0; half < 2 && page_cover(mesher, page) != COVER_NONE; half++) {
                if (*flags & HALF_IS_ADDED << half)
                    continue;
                Point part[MAX_CLIPPED];
                half_corners(terrain, page, column, row, half, part);
                const int count = clip_to_triangle(part, corners);
                if (count < 3)
                    continue;
                *flags |= *flags & SQUARE_IS_TOUCHED ? 0 : (uint8_t)(HALF_IS_ADDED << half);
                add_of_half(mesher, page, column, row, half, *flags & SQUARE_IS_TOUCHED ? part : NULL, count);
                if (builder_is_done(&mesher->builder))
                    return;
            }
        }
    }
}

static bool touches_any(const ShapeIndex *edges, Bounds region) {
    const Bounds near = bounds_grow(region, 1e-7);
    const Vec2 centre = vec2_between(near.min, near.max, 0.5);
    TreeSearch search = tree_search(&edges->tree, near);
    for (int item; (item = strewi_tree_next(&search)) >= 0;) {
        const Segment edge = edges->edges[item];
        if (fabs(vec2_side(edge.from, edge.to, centre)) <= fabs(edge.to.x - edge.from.x) * (near.max.z - centre.z) +
                                                               fabs(edge.to.z - edge.from.z) * (near.max.x - centre.x))
            return true;
    }
    return false;
}

/* `whole` has 1 for a facet that has been added uncut, and 0 for others that have been seen. */
static void drape_on_mesh(Mesher *mesher, const Vec2 corners[3], const ShapeIndex *edges, Table *whole) {
    const Shape *terrain = mesher->builder.terrain;
    TreeSearch search = tree_search(&terrain->terrain->tree, bounds_of_spots(corners, 3));
    for (int item; !builder_is_done(&mesher->builder) && (item = strewi_tree_next(&search)) >= 0;) {
        const uint64_t hash = hash_mix((uint64_t)item + 1);
        const int known = table_get(whole, hash);
        if (known == 1)
            continue;
        Point facet[3], part[MAX_CLIPPED];
        strewi_terrain_facet(terrain, item, facet);
        memcpy(part, facet, sizeof facet);
        const int count = clip_to_triangle(part, corners);
        if (count < 3)
            continue;
        const Vec2 spots[3] = {vec2_of(facet[0]), vec2_of(facet[1]), vec2_of(facet[2])};
        const bool is_inside = known < 0 && !touches_any(edges, bounds_of_spots(spots, 3));
        strewi_table_set(mesher->builder.scratch, whole, hash, is_inside);
        add_cut(mesher, is_inside ? facet : part, is_inside ? 3 : count, facet_normal(facet));
    }
}

static void drape(Mesher *mesher, const Outlines *outlines, const Vec2List *triangles) {
    Builder *builder = &mesher->builder;
    const ShapeIndex *edges = NULL;
    Table whole = {0};
    const bool is_mesh = builder->terrain->terrain->facets;
    if (is_mesh) {
        edges = strewi_edges_index(builder->scratch, outlines->items, outlines->count);
    } else {
        mesher->pages =
            strewi_pages_begin(builder->scratch, builder->terrain, bounds_of_spots(triangles->items, triangles->count));
        builder->pages = &mesher->pages;
        for (const Outline *outline = outlines->items; outline < outlines->items + outlines->count; outline++)
            for (int i = 0; i < outline->count; i++)
                mark_touched(mesher, outline_edge(outline, i));
    }
    for (int i = 0; i < triangles->count && !builder_is_done(builder); i += 3)
        if (is_mesh)
            drape_on_mesh(mesher, triangles->items + i, edges, &whole);
        else
            drape_on_lattice(mesher, triangles->items + i);
}

static Outlines outlines_of(Arena *arena, const SurfaceOrder *order) {
    const Shape *shape = order->shape;
    if (shape->type == SHAPE_PATH)
        return strewi_paving_outlines(arena, shape, order->chunk);
    if (order->piece < 0 || !shape->outlines.items[order->piece].next)
        return (Outlines){shape->outlines.items + max_int(order->piece, 0),
                          order->piece < 0 ? shape->outlines.count : 1, 0};
    Outlines outlines = {0};
    for (int i = order->piece; i >= 0; i = shape->outlines.items[i].next - 1)
        PUSH(arena, outlines, shape->outlines.items[i]);
    return outlines;
}

static void add_outlines(Mesher *mesher) {
    Builder *builder = &mesher->builder;
    const Outlines outlines = outlines_of(builder->scratch, mesher->order);
    Vec2List triangles = {0};
    strewi_triangulate(builder->scratch, &(Shape){.outlines = {outlines.items, outlines.count, 0}}, -1, &triangles);
    if (builder->terrain && triangles.count) {
        drape(mesher, &outlines, &triangles);
        return;
    }
    for (int i = 0; i < triangles.count && !builder_is_done(builder); i += 3) {
        Point corners[3];
        for (int j = 0; j < 3; j++)
            corners[j] = (Point){triangles.items[i + j].x, 0, triangles.items[i + j].z};
        add_cut(mesher, corners, 3, vector(0, 1, 0));
    }
}

/* Positions in a chunk are then exact as floats. */
static double grain_of(const Bounds *chunk) {
    double grain = 0x1p-22;
    while (chunk && grain * 0x1p22 < chunk->max.x - chunk->min.x)
        grain *= 2;
    return chunk ? grain : 0;
}

static void build(Mesher *mesher, Arena *arena, const SurfaceOrder *order, bool wants_one) {
    const Shape *shape = order->shape, *terrain = shape->terrain ? shape : order->terrain;
    const Bounds region = order->chunk ? bounds_intersection(*order->chunk, shape->bounds) : shape->bounds;
    const bool is_lattice = terrain && !terrain->terrain->facets;
    Arena *scratch = strewi_arena_create(arena);
    mesher->order = order;
    mesher->builder =
        (Builder){scratch, terrain, .origin = origin_of_bounds(isfinite(shape->bounds.min.x) ? shape->bounds : region),
                  grain_of(order->chunk), wants_one};
    mesher->cutter = (Cutter){
        scratch, order->layer,
        .finest = is_lattice ? max_of(terrain->terrain->step.x, terrain->terrain->step.z) / SAMPLES_IN_A_SQUARE : 0};
    if (!shape->terrain) {
        add_outlines(mesher);
    } else if (!is_lattice) {
        add_mesh_terrain(mesher, region);
    } else if (!bounds_are_empty(region)) {
        mesher->pages = strewi_pages_begin(scratch, shape, region);
        mesher->builder.pages = &mesher->pages;
        add_lattice(mesher, region);
    }
}

static bool is_surely_paved(const SurfaceOrder *order) {
    return order->chunk && order->shape->type == SHAPE_PATH && order->shape->width > 0.01 && !order->layer.count &&
           !(order->terrain && order->terrain->terrain->facets) &&
           strewi_path_crosses(order->shape, bounds_grow(*order->chunk, -0.01));
}

bool strewi_surface_pivot(Arena *arena, const SurfaceOrder *order, Vec2 *pivot) {
    const double grain = grain_of(order->chunk);
    if (order->chunk)
        *pivot = (Vec2){to_grain(order->chunk->min.x, grain), to_grain(order->chunk->min.z, grain)};
    if (is_surely_paved(order))
        return true;
    Mesher mesher;
    build(&mesher, arena, order, true);
    const bool is_there = mesher.builder.indices.count > 0;
    if (is_there && !order->chunk)
        *pivot = vec2_of(mesher.builder.vertices.items[0]);
    strewi_arena_destroy(mesher.builder.scratch);
    return is_there;
}

Surface strewi_surface_make(Arena *arena, const SurfaceOrder *order, Vec2 pivot) {
    Mesher mesher;
    build(&mesher, arena, order, false);
    const Surface surface = strewi_builder_finish(arena, &mesher.builder, pivot);
    strewi_arena_destroy(mesher.builder.scratch);
    return surface;
}
