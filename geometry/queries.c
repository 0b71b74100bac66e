/* The questions that every type of shape answers. */
#include "geometry/edge_index.h"
#include "geometry/forms.h"

static bool is_mesh(const Shape *shape) {
    return shape->terrain && shape->terrain->facets;
}

bool strewi_shape_contains(const Shape *shape, Vec2 spot) {
    if (shape->index)
        return strewi_outlines_contain(shape, spot);
    return !shape->points && bounds_contain(&shape->bounds, spot) &&
           (!is_mesh(shape) || strewi_terrain_distance(shape, spot, 1e-6) == 0);
}

Cover strewi_shape_cover(const Shape *shape, Bounds region) {
    Bounds shared = bounds_intersection(shape->bounds, region);
    if (shape->points || shared.min.x > shared.max.x || shared.min.z > shared.max.z)
        return COVER_NONE;
    if (shape->index)
        return isfinite(vec2_distance(region.min, region.max)) ? strewi_outlines_cover(shape, region) : COVER_PART;
    return bounds_cover(shape->bounds, region) && !is_mesh(shape) ? COVER_ALL : COVER_PART;
}

double strewi_shape_distance(const Shape *shape, Vec2 spot, double limit) {
    if (shape->index)
        return strewi_outlines_distance(shape, spot, limit);
    if (shape->points) {
        int point = strewi_point_nearest(shape->points, spot, limit);
        return point < 0 ? limit : min_of(vec2_distance(shape->points->spots[point], spot), limit);
    }
    if (is_mesh(shape))
        return strewi_terrain_distance(shape, spot, limit);
    Bounds shared = bounds_intersection(shape->bounds, (Bounds){spot, spot});
    return min_of(vec2_distance(shared.min, shared.max), limit);
}

Vec2 strewi_shape_nearest(const Shape *shape, Vec2 spot) {
    if (shape->index) {
        int edge = strewi_edge_nearest(shape->index, spot);
        return edge < 0 ? spot : segment_nearest(shape->index->edges[edge], spot);
    }
    if (shape->points) {
        int point = strewi_point_nearest(shape->points, spot, INFINITY);
        return point < 0 ? spot : shape->points->spots[point];
    }
    Bounds bounds = shape->bounds;
    return (Vec2){min_of(max_of(spot.x, bounds.min.x), bounds.max.x),
                  min_of(max_of(spot.z, bounds.min.z), bounds.max.z)};
}

double strewi_shape_area(const Shape *shape) {
    if (shape->points)
        return 0;
    if (shape->index)
        return strewi_outlines_area(shape);
    Bounds bounds = shape->bounds;
    return is_mesh(shape) ? shape->terrain->area : (bounds.max.x - bounds.min.x) * (bounds.max.z - bounds.min.z);
}
