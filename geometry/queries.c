/* The questions that every type of shape answers. */
#include "geometry/forms.h"

static bool is_mesh(const Shape *shape) {
    return shape->terrain && shape->terrain->facets;
}

bool strewi_shape_contains(const Shape *shape, Spot spot) {
    if (shape->index)
        return strewi_outlines_contain(shape, spot);
    return region_holds(&shape->bounds, spot) && (!is_mesh(shape) || strewi_terrain_distance(shape, spot, 1e-6) == 0);
}

Cover strewi_shape_cover(const Shape *shape, Region region) {
    Region shared = region_meet(shape->bounds, region);
    if (shared.least.x > shared.most.x || shared.least.z > shared.most.z)
        return COVER_NONE;
    if (shape->index)
        return isfinite(spot_distance(region.least, region.most)) ? strewi_outlines_cover(shape, region) : COVER_PART;
    return region_covers(shape->bounds, region) && !is_mesh(shape) ? COVER_ALL : COVER_PART;
}

double strewi_shape_distance(const Shape *shape, Spot spot, double limit) {
    if (shape->index)
        return strewi_outlines_distance(shape, spot, limit);
    if (is_mesh(shape))
        return strewi_terrain_distance(shape, spot, limit);
    Region shared = region_meet(shape->bounds, (Region){spot, spot});
    return lesser(spot_distance(shared.least, shared.most), limit);
}

double strewi_shape_area(const Shape *shape) {
    if (shape->index)
        return strewi_outlines_area(shape);
    Region bounds = shape->bounds;
    return is_mesh(shape) ? shape->terrain->area : (bounds.most.x - bounds.least.x) * (bounds.most.z - bounds.least.z);
}
