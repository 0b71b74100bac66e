#include "lib/clearance/furniture/frontage.h"

#include "geometry/plane.h"

/* Metres by which a claim must be within a strip. It is under the slack of an overlap. */
#define TOUCH 1e-3

/* The cosine of the widest angle between a frontage and a piece of its wall, which may be curved. */
#define PARALLEL 0.8

/* How far from its line the middle of a wall may be, beside its own thickness. */
#define OFF_LINE 0.5

Frontage strewi_frontage_of(Point position, Quaternion rotation) {
    const Vector across = quaternion_rotate(rotation, vector(1, 0, 0));
    const Vec2 along =
        across.x != 0 || across.z != 0 ? vec2_direction((Vec2){0, 0}, (Vec2){across.x, across.z}) : (Vec2){1, 0};
    return (Frontage){vec2_of(position), along, {-along.z, along.x}};
}

/* Round the claim, with `x` along the frontage and `z` out of it. */
static void find_corners(const Frontage *frontage, const Claim *claim, Vec2 corners[4]) {
    for (int i = 0; i < 4; i++) {
        const double across = i == 1 || i == 2 ? claim->half_width : -claim->half_width,
                     deep = i >= 2 ? claim->half_depth : -claim->half_depth;
        const Vec2 way = {claim->centre.x - frontage->origin.x + across * claim->axis_x - deep * claim->axis_z,
                          claim->centre.z - frontage->origin.z + across * claim->axis_z + deep * claim->axis_x};
        corners[i] = (Vec2){vec2_dot(way, frontage->along), vec2_dot(way, frontage->out)};
    }
}

static Range widened(Range range, double value) {
    return (Range){min_of(range.min, value), max_of(range.max, value)};
}

Extent strewi_extent_of(const Frontage *frontage, const Claim *claim) {
    Extent extent = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}, {claim->bottom, claim->top}};
    Vec2 corners[4];
    find_corners(frontage, claim, corners);
    for (int i = 0; i < 4; i++)
        extent = (Extent){widened(extent.along, corners[i].x), widened(extent.out, corners[i].z), extent.heights};
    return extent;
}

Claim strewi_extent_claim(const Frontage *frontage, Extent extent) {
    return (Claim){
        frontage_spot(frontage, (extent.along.min + extent.along.max) / 2, (extent.out.min + extent.out.max) / 2),
        (float)frontage->along.x,
        (float)frontage->along.z,
        (float)((extent.along.max - extent.along.min) / 2),
        (float)((extent.out.max - extent.out.min) / 2),
        (float)extent.heights.min,
        .top = (float)extent.heights.max};
}

/* The stretch in `x` of the part of an outline whose `z` is within a strip. */
static Range clip(const Vec2 corners[4], Range strip) {
    Range found = {INFINITY, -INFINITY};
    const double ends[] = {strip.min + TOUCH, strip.max - TOUCH};
    for (int i = 0; i < 4; i++) {
        const Vec2 from = corners[i], to = corners[(i + 1) & 3];
        if (from.z >= ends[0] && from.z <= ends[1])
            found = widened(found, from.x);
        for (int end = 0; end < 2; end++)
            if ((from.z < ends[end]) != (to.z < ends[end]))
                found = widened(found, from.x + (to.x - from.x) * (ends[end] - from.z) / (to.z - from.z));
    }
    return found;
}

static bool shares_heights(const Claim *claim, Range heights) {
    return claim->bottom == heights.min || (claim->bottom < heights.max - TOUCH && claim->top > heights.min + TOUCH);
}

Range strewi_claim_along(const Frontage *frontage, const Claim *claim, Extent strip) {
    Vec2 corners[4];
    if (!shares_heights(claim, strip.heights))
        return (Range){INFINITY, -INFINITY};
    find_corners(frontage, claim, corners);
    return clip(corners, strip.out);
}

Range strewi_claim_out(const Frontage *frontage, const Claim *claim, Extent strip) {
    const Frontage turned = {frontage->origin, frontage->out, frontage->along};
    return strewi_claim_along(&turned, claim, (Extent){.out = strip.along, strip.heights});
}

bool strewi_claim_backs(const Scope *scope, const Frontage *frontage, const Claim *claim) {
    const Stage *stage = &scope->stages.items[claim->stage];
    /* What is built into a prefab is only its wall if it is on the line. */
    const bool is_built_in = stage->rule->origin == ORIGIN_ROOMS;
    return (stage->rule->is_wall || is_built_in) && !stage_has(stage, SITES_ARE_JOINTS) && !claim->is_clearing &&
           fabs(vec2_dot((Vec2){claim->axis_x, claim->axis_z}, frontage->along)) > PARALLEL &&
           fabs(frontage_place(frontage, claim->centre).z) < claim->half_depth + (is_built_in ? TOUCH : OFF_LINE);
}

double strewi_wall_face(const Scope *scope, const Frontage *frontage, const ClaimList *near, Extent strip) {
    double face = -INFINITY;
    for (int i = 0; i < near->count; i++)
        if (strewi_claim_backs(scope, frontage, &near->items[i]))
            face = max_of(face, strewi_claim_out(frontage, &near->items[i], strip).max);
    return face;
}
