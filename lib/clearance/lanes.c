/* Lanes are as wide as the agent, and run down the middle of each street, or from the centre of each cell to its open
 * sides. While they are free, every way of the plan is. */
#include "lib/clearance/walkable/walkable.h"

typedef struct Lanes {
    Claims claims;
} Lanes;

void strewi_lanes_lay(Scope *scope) {
    const LevelLayout *grid = &scope->plan->grid;
    Bounds bounds = bounds_nowhere();
    for (int cell = 0; cell < grid->cell_count; cell++)
        bounds = bounds_union(bounds, bounds_around(vec2_of(grid->junctions[cell]), grid->street_width));
    scope->lanes = ALLOCATE(scope->arena, Lanes, 1);
    Claims *claims = &scope->lanes->claims;
    *claims = (Claims){scope->arena, .buckets = {.arena = scope->arena}};
    strewi_claims_reset(claims, bounds, grid->street_width, grid->cell_count);
    float radius = (float)scope->ruleset->agent.radius;
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (int way = 0; way < grid->side_count; way++) {
            if (layout_street(grid, cell, way) < cell)
                continue;
            Point from = grid->junctions[cell], to = grid->junctions[layout_street(grid, cell, way)];
            double length = vec2_distance(vec2_of(from), vec2_of(to));
            Claim lane = {{(from.x + to.x) / 2, (from.z + to.z) / 2},
                          (float)((to.x - from.x) / length),
                          (float)((to.z - from.z) / length),
                          (float)length / 2 + radius,
                          radius,
                          -INFINITY,
                          .top = INFINITY};
            strewi_claims_add(claims, &lane, 0);
        }
}

bool strewi_crosses_street(const Scope *scope, const Claim *claim) {
    const Claims *lanes = &scope->lanes->claims;
    BucketSearch search = buckets_search(&lanes->buckets, claim_bounds(claim, 0));
    for (int i; (i = buckets_next(&search)) >= 0;)
        if (strewi_claims_overlap(claim, &lanes->claims.items[i]))
            return true;
    return false;
}

bool strewi_crosses_lane(const Scope *scope, const Claim *claim, int cell) {
    const LevelLayout *grid = &scope->plan->grid;
    const float radius = (float)scope->ruleset->agent.radius, quarter = (float)grid->cell / 4;
    const Vec2 centre = vec2_of(layout_position(grid, cell));
    bool crosses = strewi_claim_distance(claim, centre) < radius;
    for (int side = 0; side < 4 && !crosses; side++) {
        Claim lane = {{centre.x + step_x(side) * (double)quarter, centre.z + step_z(side) * (double)quarter},
                      (float)step_x(side),
                      (float)step_z(side),
                      quarter + radius,
                      radius,
                      -INFINITY,
                      .top = INFINITY};
        crosses = side_is_open(scope->plan, cell, side) && strewi_claims_overlap(claim, &lane);
    }
    return crosses;
}
