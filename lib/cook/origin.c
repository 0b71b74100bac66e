/* The origin follows from the plan and the rules' shapes alone. It is known before any placement is, and no draw or
 * hand edit of a placement moves it. */
#include "lib/cook/origin.h"

#include "base/space/origin.h"
#include "geometry/forms.h"
#include "lib/sources/sources.h"

typedef struct {
    Bounds ground;
    Range heights;
} Extent;

static void add_height(Extent *extent, double height) {
    extent->heights = (Range){min_of(extent->heights.min, height), max_of(extent->heights.max, height)};
}

/* Its height is that of its first cell. */
static Bounds ground_of_plan(const Plan *plan, double *height) {
    const LevelLayout *grid = &plan->grid;
    Bounds ground = grid->junctions ? bounds_nowhere() : strewi_plan_bounds(plan);
    for (int cell = 0; grid->junctions && cell < grid->cell_count; cell++)
        ground = bounds_union(ground, bounds_around(vec2_of(grid->junctions[cell]), 0));
    *height = grid->cell_count ? layout_position(grid, 0).y : 0;
    return ground;
}

static double height_of_shape(const Shape *shape, const Shape *terrain) {
    const bool has_middle = isfinite(vec2_distance(shape->bounds.min, shape->bounds.max));
    Vec2 middle = has_middle ? vec2_between(shape->bounds.min, shape->bounds.max, 0.5) : (Vec2){0, 0};
    double ground = terrain ? strewi_terrain_height(terrain, middle, NULL) : 0;
    if (!shape->points)
        return shape->level + ground;
    Extent own = {.heights = {INFINITY, -INFINITY}};
    for (int i = 0; i < shape->points->count; i++)
        add_height(&own, shape_keeps_height(shape, i) ? shape->points->heights[i] : ground);
    return shape->level + (own.heights.min + own.heights.max) / 2;
}

Point strewi_cook_origin(const Cook *cook, const CookRequest *request) {
    double plan_height;
    Extent extent = {ground_of_plan(cook->plan, &plan_height), {INFINITY, -INFINITY}};
    for (int i = 0; i < cook->scope->stages.count; i++) {
        const Stage *stage = &cook->scope->stages.items[i];
        if (stage_has(stage, SITES_ARE_HOSTED))
            continue;
        const Shape *shape = stage->shape || cook->plan->grid.cell_count ? stage->shape : stage->terrain;
        /* The bounds of a formula may be far wider than its values. */
        const Variation *variation = &stage->rule->variation;
        const Range lift = variation->formulas[SETTING_OFFSET + 1] ? (Range){0, 0} : variation->offset[1];
        add_height(&extent, (shape ? height_of_shape(shape, stage->terrain) : plan_height) + (lift.min + lift.max) / 2);
        if (shape)
            extent.ground = bounds_union(extent.ground, shape->bounds);
    }
    Vec2 spot = request->has_tile ? strewi_request_bounds(cook->ruleset, request).min : origin_of_bounds(extent.ground);
    return (Point){spot.x, origin_of_range(extent.heights), spot.z};
}
