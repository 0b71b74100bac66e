/* Checks and indexes the outlines of a polygon or path, and answers questions about them.
 *
 * Distances come from a tree of boxes. Containment comes from a grid in which each square lists the edges that touch it
 * and holds one bit for all the others (Nehab and Hoppe, "Random-access rendering of general vector graphics", 2008),
 * so that it gives exactly the answer of a ray cast eastwards through every edge. */
#include "geometry/edge_index.h"
#include "geometry/forms.h"

static int column_of(const Buckets *grid, double x) {
    return bucket_coordinate(x, grid->origin.x, grid->inverse_size, grid->width);
}

static int row_of(const Buckets *grid, double z) {
    return bucket_coordinate(z, grid->origin.z, grid->inverse_size, grid->depth);
}

static Vec2 square_centre(const Buckets *grid, int column, int row) {
    return (Vec2){grid->origin.x + (column + 0.5) / grid->inverse_size,
                  grid->origin.z + (row + 0.5) / grid->inverse_size};
}

/* What a square's own edges add to its backdrop. An end to the east also stands for the unlisted edge that follows. */
static bool local_parity(const ShapeIndex *index, int column, int row, Vec2 spot) {
    const Buckets *grid = &index->grid;
    bool odd = false;
    for (int entry = grid->heads.items[row * grid->width + column]; entry;) {
        Segment edge = index->edges[grid->entries.items[entry - 1].item];
        odd ^= edge_spans(edge, spot.z) && spot.x < edge_x_at(edge, spot.z);
        odd ^= edge.from.z > spot.z && column_of(grid, edge.from.x) > column;
        odd ^= edge.to.z > spot.z && column_of(grid, edge.to.x) > column;
        entry = grid->entries.items[entry - 1].next;
    }
    return odd;
}

static void add_to_grid(ShapeIndex *index, int item) {
    Buckets *grid = &index->grid;
    Segment edge = index->edges[item];
    Bounds box = segment_bounds(edge);
    double size = 1 / grid->inverse_size, slack = size * 1e-3;
    for (int row = row_of(grid, box.min.z - slack); row <= row_of(grid, box.max.z + slack); row++) {
        double z = square_centre(grid, 0, row).z, west = box.min.x, east = box.max.x;
        if (box.min.z < box.max.z) {
            double north = edge_x_at(edge, min_of(max_of(z - size / 2 - slack, box.min.z), box.max.z));
            double south = edge_x_at(edge, max_of(min_of(z + size / 2 + slack, box.max.z), box.min.z));
            west = min_of(north, south);
            east = max_of(north, south);
        }
        strewi_buckets_add(grid, item, (Bounds){{west - slack, z}, {east + slack, z}});
        if (!edge_spans(edge, z))
            continue;
        /* Marks the last square whose centre is west of the edge; a later pass carries the marks westwards. */
        double x = edge_x_at(edge, z);
        int column = column_of(grid, x);
        column -= !(square_centre(grid, column, row).x < x);
        if (column >= 0)
            index->backdrops[row * grid->width + column] ^= true;
    }
}

static void build_grid(Arena *arena, ShapeIndex *index, Bounds bounds) {
    Buckets *grid = &index->grid;
    double length = 0;
    for (int i = 0; i < index->edge_count; i++)
        length += vec2_distance(index->edges[i].from, index->edges[i].to);
    grid->arena = arena;
    /* Squares no smaller than this keep the lists to a few million entries, however spiky the outline. */
    strewi_buckets_reset(grid, bounds, length / (2e6 + 2.0 * index->edge_count),
                         min_int(1024 + min_int(16 * index->edge_count, 32768 + index->edge_count), 1 << 20));
    index->backdrops = ALLOCATE(arena, bool, grid->heads.count);
    for (int i = 0; i < index->edge_count; i++)
        add_to_grid(index, i);
    for (int row = 0; row < grid->depth; row++) {
        bool inside = false;
        for (int column = grid->width - 1; column >= 0; column--) {
            bool *backdrop = &index->backdrops[row * grid->width + column];
            inside ^= *backdrop;
            *backdrop = inside != local_parity(index, column, row, square_centre(grid, column, row));
        }
    }
}

static bool doubles_back(Segment first, Segment second) {
    if ((first.to.x - first.from.x) * (second.to.x - second.from.x) +
            (first.to.z - first.from.z) * (second.to.z - second.from.z) >=
        0)
        return false;
    Vec2 in = vec2_direction(first.from, first.to), out = vec2_direction(second.from, second.to);
    return fabs(vec2_dot(vec2_left(in), out)) < 1e-12;
}

static bool find_spike(const Outline *outline, Vec2 *tip) {
    for (int i = 0; i < outline->count; i++) {
        Segment edge = outline_edge(outline, i);
        *tip = edge.to;
        if (outline->count < 3 || doubles_back(edge, outline_edge(outline, i + 1 < outline->count ? i + 1 : 0)))
            return true;
    }
    return false;
}

bool strewi_outline_has_spike(const Outline *outline) {
    return find_spike(outline, &(Vec2){0, 0});
}

typedef struct {
    const Shape *shape;
    Vec2 crossing;
} CrossingSearch;

static bool keep_apart(void *context, int first, int second) {
    CrossingSearch *search = context;
    const ShapeIndex *index = search->shape->index;
    const int owner = index->owners[first];
    bool neighbours = index->owners[second] == owner &&
                      (second - first == 1 || second - first == search->shape->outlines.items[owner].count - 1);
    return neighbours || !strewi_segments_meet(index->edges[first], index->edges[second], &search->crossing);
}

static bool find_crossing(const Shape *shape, Vec2 *crossing) {
    for (int i = 0; i < shape->outlines.count; i++)
        if (find_spike(&shape->outlines.items[i], crossing))
            return true;
    CrossingSearch search = {.shape = shape};
    if (strewi_tree_pairs(&shape->index->tree, shape->index->edges, 0, keep_apart, &search))
        return false;
    *crossing = search.crossing;
    return true;
}

typedef struct {
    Vec2 spot;
    int outline;
} Westmost;

static int compare_westmost(const void *a, const void *b) {
    return vec2_order(((const Westmost *)a)->spot, ((const Westmost *)b)->spot);
}

/* The first edge of another outline that a ray westwards meets, or -1. The ray starts at twice the length of the last
 * and grows in steps, so that a town's blocks look only at their neighbours. */
static int edge_to_west(const ShapeIndex *index, Westmost start, double limit, double *length) {
    int nearest = -1;
    double nearest_x = -INFINITY, nearest_slope = 0, reach = max_of(*length / 2, 0.25);
    for (bool last = false; nearest < 0 && !last;) {
        reach *= 4;
        last = start.spot.x - reach < limit;
        TreeSearch search = tree_search(&index->tree, (Bounds){{start.spot.x - reach, start.spot.z}, start.spot});
        for (int item; (item = strewi_tree_next(&search)) >= 0;) {
            Segment edge = index->edges[item];
            if (index->owners[item] == start.outline || !edge_spans(edge, start.spot.z))
                continue;
            double x = edge_x_at(edge, start.spot.z), slope = (edge.to.x - edge.from.x) / (edge.to.z - edge.from.z);
            if (x < start.spot.x && x >= start.spot.x - reach &&
                (x > nearest_x || (x == nearest_x && slope > nearest_slope))) {
                nearest = item;
                nearest_x = x;
                nearest_slope = slope;
            }
        }
    }
    *length = nearest >= 0 ? start.spot.x - nearest_x : *length;
    return nearest;
}

/* Nesting alone tells holes from pieces. From west to east, each outline learns from one that is already settled.
 * `outers`, which may be NULL, marks outlines that are known to be no holes. */
static void find_nesting(Arena *scratch, Shape *shape, const bool *outers) {
    Outline *outlines = shape->outlines.items;
    Westmost *starts = ALLOCATE(scratch, Westmost, shape->outlines.count);
    for (int i = 0; i < shape->outlines.count; i++) {
        starts[i] = (Westmost){outlines[i].points[0], i};
        for (int j = 1; j < outlines[i].count; j++)
            if (vec2_order(outlines[i].points[j], starts[i].spot) < 0)
                starts[i].spot = outlines[i].points[j];
    }
    strewi_sort_by_spot(scratch, starts, shape->outlines.count, sizeof *starts, compare_westmost);
    double length = 0;
    for (int i = 0; i < shape->outlines.count; i++) {
        Outline *outline = &outlines[starts[i].outline];
        int edge = outers && outers[starts[i].outline]
                       ? -1
                       : edge_to_west(shape->index, starts[i], shape->bounds.min.x, &length);
        const Outline *other = edge >= 0 ? &outlines[shape->index->owners[edge]] : NULL;
        bool hole =
            other && other->inside_on_left == (shape->index->edges[edge].to.z > shape->index->edges[edge].from.z);
        double area = strewi_outline_area(outline);
        outline->piece = hole ? other->piece : starts[i].outline;
        if (hole) {
            outline->next = outlines[outline->piece].next;
            outlines[outline->piece].next = starts[i].outline + 1;
        }
        outline->inside_on_left = (area < 0) != hole;
        shape->index->area += hole ? -fabs(area) : fabs(area);
    }
}

ShapeIndex *strewi_edges_index(Arena *arena, const Outline *outlines, int count) {
    ShapeIndex *index = ALLOCATE(arena, ShapeIndex, 1);
    int edge_count = 0;
    for (int i = 0; i < count; i++)
        edge_count += outline_edge_count(&outlines[i]);
    index->edges = ALLOCATE(arena, Segment, edge_count);
    index->owners = ALLOCATE(arena, int, edge_count);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < outline_edge_count(&outlines[i]); j++) {
            index->owners[index->edge_count] = i;
            index->edges[index->edge_count++] = outline_edge(&outlines[i], j);
        }
    index->tree = strewi_tree_of_segments(arena, index->edges, edge_count);
    return index;
}

static void index_edges(Arena *arena, Shape *shape) {
    for (int i = 0; i < shape->outlines.count; i++) {
        shape->outlines.items[i].closed |= shape->type == SHAPE_POLYGON;
        shape->outlines.items[i].piece = i;
        shape->outlines.items[i].next = 0;
    }
    shape->index = strewi_edges_index(arena, shape->outlines.items, shape->outlines.count);
    shape->bounds = shape->index->tree.nodes[1];
}

bool strewi_outlines_nest(Arena *arena, Outline *outlines, int count) {
    Arena *scratch = strewi_arena_create(arena);
    Shape shape = {.type = SHAPE_POLYGON, .outlines = {outlines, count, count}};
    index_edges(scratch, &shape);
    bool sound = !find_crossing(&shape, &(Vec2){0, 0});
    if (sound)
        find_nesting(scratch, &shape, NULL);
    strewi_arena_destroy(scratch);
    return sound;
}

static void finish_path(Arena *arena, Shape *path) {
    ShapeIndex *index = path->index;
    path->bounds = bounds_grow(path->bounds, path->width / 2);
    for (int i = 0; i < index->edge_count; i++) {
        double width = shape_line_width(path, &path->outlines.items[index->owners[i]]);
        index->area += vec2_distance(index->edges[i].from, index->edges[i].to) * width;
        if (width == path->width)
            continue;
        index->insets = index->insets ? index->insets : ALLOCATE(arena, double, index->edge_count);
        index->insets[i] = (path->width - width) / 2;
    }
}

static void finish_polygon(Arena *arena, Shape *shape, const bool *outers) {
    Arena *scratch = strewi_arena_create(arena);
    find_nesting(scratch, shape, outers);
    strewi_arena_destroy(scratch);
    build_grid(arena, shape->index, shape->bounds);
}

void strewi_shape_finish_sound(Arena *arena, Shape *polygon, const bool *outers) {
    index_edges(arena, polygon);
    finish_polygon(arena, polygon, outers);
}

bool strewi_shape_finish(Arena *arena, Shape *shape, Vec2 *crossing) {
    index_edges(arena, shape);
    if (shape->type == SHAPE_PATH) {
        finish_path(arena, shape);
        return true;
    }
    /* A cave's outlines are made so that they cannot cross, and it has very many edges. */
    if (!shape->is_cave && find_crossing(shape, crossing))
        return false;
    finish_polygon(arena, shape, NULL);
    return true;
}

static double square_to_edge(const void *edges, int item, Vec2 spot) {
    Vec2 nearest = segment_nearest(((const Segment *)edges)[item], spot);
    return (nearest.x - spot.x) * (nearest.x - spot.x) + (nearest.z - spot.z) * (nearest.z - spot.z);
}

int strewi_edge_nearest(const ShapeIndex *index, Vec2 spot) {
    return strewi_tree_nearest(&index->tree, spot, &(double){INFINITY}, square_to_edge, index->edges);
}

bool strewi_shape_has_opening_near(const Shape *shape, Vec2 spot, double reach) {
    if (!shape->point_marks)
        return false;
    TreeSearch search = tree_search(&shape->index->tree, bounds_around(spot, reach));
    for (int edge; (edge = strewi_tree_next(&search)) >= 0;)
        if (shape->point_marks[edge] & POINT_STARTS_OPENING &&
            square_to_edge(shape->index->edges, edge, spot) <= reach * reach)
            return true;
    return false;
}

double strewi_shape_edge_distance(const Shape *shape, Vec2 spot, double limit) {
    double square = limit * limit;
    int edge = strewi_tree_nearest(&shape->index->tree, spot, &square, square_to_edge, shape->index->edges);
    return edge < 0 ? limit : min_of(sqrt(square), limit);
}

/* Never less than the square of the true distance, so the tree's boxes still bound it. */
static double square_to_inset_edge(const void *context, int item, Vec2 spot) {
    const ShapeIndex *index = context;
    double distance = sqrt(square_to_edge(index->edges, item, spot)) + index->insets[item];
    return distance * distance;
}

double strewi_shape_line_distance(const Shape *shape, double width, Vec2 spot, double limit) {
    if (!shape->index->insets && width == shape->width)
        return strewi_shape_edge_distance(shape, spot, limit);
    double inset = (shape->width - width) / 2, reach = max_of(limit + inset, 0), square = reach * reach;
    int edge = shape->index->insets
                   ? strewi_tree_nearest(&shape->index->tree, spot, &square, square_to_inset_edge, shape->index)
                   : strewi_tree_nearest(&shape->index->tree, spot, &square, square_to_edge, shape->index->edges);
    return edge < 0 ? limit : min_of(sqrt(square) - inset, limit);
}

bool strewi_outlines_contain(const Shape *shape, Vec2 spot) {
    const ShapeIndex *index = shape->index;
    if (shape->type == SHAPE_PATH)
        return strewi_shape_line_distance(shape, shape->width, spot, shape->width / 2 + 1e-6) <= shape->width / 2;
    if (!bounds_contain(&shape->bounds, spot))
        return false;
    int column = column_of(&index->grid, spot.x), row = row_of(&index->grid, spot.z);
    return index->backdrops[row * index->grid.width + column] != local_parity(index, column, row, spot);
}

Cover strewi_outlines_cover(const Shape *shape, Bounds region) {
    Vec2 centre = vec2_between(region.min, region.max, 0.5);
    double reach = shape->type == SHAPE_PATH ? shape->width / 2 : 0;
    double radius = vec2_distance(region.min, centre);
    if (radius < reach && strewi_shape_line_distance(shape, shape->width, centre, reach) < reach - radius)
        return COVER_ALL;
    /* An edge on the region's rim leaves its answer in doubt too. */
    TreeSearch search = tree_search(&shape->index->tree, bounds_grow(region, reach + 1e-7));
    for (int item; (item = strewi_tree_next(&search)) >= 0;) {
        Segment edge = shape->index->edges[item];
        Bounds near = bounds_grow(region, reach - (shape->index->insets ? shape->index->insets[item] : 0) + 1e-7);
        if (fabs(vec2_side(edge.from, edge.to, centre)) <= fabs(edge.to.x - edge.from.x) * (near.max.z - centre.z) +
                                                               fabs(edge.to.z - edge.from.z) * (near.max.x - centre.x))
            return COVER_PART;
    }
    return shape->type == SHAPE_POLYGON && strewi_outlines_contain(shape, centre) ? COVER_ALL : COVER_NONE;
}

double strewi_outlines_distance(const Shape *shape, Vec2 spot, double limit) {
    if (shape->type == SHAPE_POLYGON)
        return strewi_outlines_contain(shape, spot) ? 0 : strewi_shape_edge_distance(shape, spot, limit);
    double reach = shape->width / 2, distance = strewi_shape_line_distance(shape, shape->width, spot, limit + reach);
    return distance >= limit + reach ? limit : min_of(max_of(distance - reach, 0), limit);
}

double strewi_outlines_area(const Shape *shape) {
    return shape->index->area;
}
