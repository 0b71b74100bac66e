/* The ground of a path within one chunk. Only the stretches near it are stroked, and their loops are pressed into the
 * chunk before they are merged. Two neighbours then find the same points on their edge, whatever else each merges. */
#include "geometry/edge_index.h"
#include "geometry/ground/surface.h"

#include <limits.h>

static double along(Vec2 spot, int axis) {
    return axis ? spot.z : spot.x;
}

/* A stretch is cut a width away from the chunk, where its round end does no harm. */
static Shape stretches_near(Arena *arena, const Shape *path, Bounds chunk) {
    const ShapeIndex *index = path->index;
    Integers edges = {0};
    TreeSearch search = tree_search(&index->tree, bounds_grow(chunk, path->width));
    for (int item; (item = strewi_tree_next(&search)) >= 0;)
        PUSH(arena, edges, item);
    strewi_integers_sort(&edges);
    Shape near = {.type = SHAPE_PATH, .width = path->width};
    for (int first = 0, end = 1, own_line = 0; first < edges.count; first = end++) {
        const int owner = index->owners[edges.items[first]];
        while (end < edges.count && edges.items[end] == edges.items[end - 1] + 1 &&
               index->owners[edges.items[end]] == owner)
            end++;
        Outline line = path->outlines.items[owner];
        if (end - first < outline_edge_count(&line)) {
            /* The last stretch of a ring goes on into its first. */
            Outline *onward = line.closed && vec2_equals(index->edges[edges.items[end - 1]].to, line.points[0]) &&
                                      first && index->owners[edges.items[first - 1]] == owner &&
                                      vec2_equals(near.outlines.items[own_line].points[0], line.points[0])
                                  ? &near.outlines.items[own_line]
                                  : NULL;
            line.closed = false;
            line.count = end - first + (onward ? onward->count : 1);
            line.points = ALLOCATE(arena, Vec2, line.count);
            for (int i = first; i < end; i++) {
                line.points[i - first] = index->edges[edges.items[i]].from;
                line.points[i - first + 1] = index->edges[edges.items[i]].to;
            }
            if (onward) {
                memcpy(line.points + end - first, onward->points, (size_t)onward->count * sizeof(Vec2));
                *onward = line;
                continue;
            }
        }
        if (!first || index->owners[edges.items[first - 1]] != owner)
            own_line = near.outlines.count;
        PUSH(arena, near.outlines, line);
    }
    return near;
}

/* Moving every point to the nearest spot of a square keeps how often the loops wind round each spot inside. */
static void add_pressed(Arena *arena, Segments *pressed, Segment edge, Bounds chunk) {
    const bool is_reversed = vec2_order(edge.from, edge.to) > 0;
    const Vec2 from = is_reversed ? edge.to : edge.from, to = is_reversed ? edge.from : edge.to;
    Vec2 spots[6] = {from};
    double shares[6] = {0};
    int count = 1;
    for (int side = 0; side < 4; side++) {
        const int axis = side % 2;
        const double line = along(side / 2 ? chunk.max : chunk.min, axis), start = along(from, axis);
        if ((start - line) * (along(to, axis) - line) >= 0)
            continue;
        const double share = (line - start) / (along(to, axis) - start);
        const Vec2 spot = vec2_between(from, to, share);
        int place = count++;
        for (; shares[place - 1] > share; place--) {
            shares[place] = shares[place - 1];
            spots[place] = spots[place - 1];
        }
        shares[place] = share;
        spots[place] = axis ? (Vec2){spot.x, line} : (Vec2){line, spot.z};
    }
    spots[count++] = to;
    for (int i = 0; i < count; i++) {
        spots[i] = (Vec2){min_of(max_of(spots[i].x, chunk.min.x), chunk.max.x),
                          min_of(max_of(spots[i].z, chunk.min.z), chunk.max.z)};
        if (i && !vec2_equals(spots[i - 1], spots[i]))
            PUSH(arena, *pressed, is_reversed ? (Segment){spots[i], spots[i - 1]} : (Segment){spots[i - 1], spots[i]});
    }
}

Outlines strewi_paving_outlines(Arena *arena, const Shape *path, const Bounds *chunk) {
    const Shape near = chunk ? stretches_near(arena, path, *chunk) : *path;
    Segments edges = {0}, pressed = {0};
    Outlines outlines = {0};
    (chunk ? strewi_edges_add_network : strewi_edges_add_stroke)(arena, &edges, &near, path->width / 2);
    for (int i = 0; chunk && i < edges.count; i++)
        add_pressed(arena, &pressed, edges.items[i], *chunk);
    strewi_loops_fill(arena, chunk ? &pressed : &edges, FILL_POSITIVE, INT_MAX, &outlines);
    return outlines;
}

bool strewi_path_crosses(const Shape *path, Bounds region) {
    const Vec2 centre = vec2_between(region.min, region.max, 0.5);
    TreeSearch search = tree_search(&path->index->tree, region);
    for (int item; (item = strewi_tree_next(&search)) >= 0;)
        if (bounds_contain(&region, segment_nearest(path->index->edges[item], centre)))
            return true;
    return false;
}
