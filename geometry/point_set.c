/* Shapes that are only points. */
#include "geometry/forms.h"

void strewi_points_finish(Arena *arena, Shape *shape, PointSet *points) {
    Arena *scratch = strewi_arena_create(arena);
    Bounds *boxes = strewi_allocate_large(scratch, (size_t)points->count * sizeof(Bounds));
    for (int i = 0; i < points->count; i++)
        boxes[i] = (Bounds){points->spots[i], points->spots[i]};
    points->tree = strewi_tree_build(arena, boxes, points->count);
    strewi_arena_destroy(scratch);
    shape->type = SHAPE_POINTS;
    shape->points = points;
    /* Bounds do not hold their far edges. */
    shape->bounds = bounds_grow(points->tree.nodes[1], 1e-3);
}

static double square_to_point(const void *spots, int item, Vec2 spot) {
    Vec2 gap = vec2_plus(((const Vec2 *)spots)[item], spot, -1);
    return vec2_dot(gap, gap);
}

int strewi_point_nearest(const PointSet *points, Vec2 spot, double limit) {
    double square = limit * limit;
    return strewi_tree_nearest(&points->tree, spot, &square, square_to_point, points->spots);
}
