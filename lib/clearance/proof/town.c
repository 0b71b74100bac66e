/* A town's ground has no edge, so only that along its streets and round its solids is drawn. A way over the open land
 * beyond could as well follow the edge of what is. */
#include "lib/clearance/proof/state.h"

bool strewi_is_steep(const Proof *proof, Vec2 spot) {
    Vector normal;

    strewi_terrain_height(proof->terrain, spot, &normal);
    return normal.y < proof->least_rise;
}

static Vec2 spot_between(Vec2 from, Vec2 to, double share) {
    return (Vec2){from.x + (to.x - from.x) * share, from.z + (to.z - from.z) * share};
}

bool strewi_town_is_steep(const Proof *proof) {
    const Shape *streets = &proof->plan->shapes[proof->scope->ruleset->streets_shape];
    for (int i = 0; proof->terrain && i < streets->outlines.count; i++) {
        const Vec2 *ends = streets->outlines.items[i].points;
        for (int j = 0, count = floor_to_int(vec2_distance(ends[0], ends[1]) / proof->size * 8) + 1; j <= count; j++)
            if (strewi_is_steep(proof, spot_between(ends[0], ends[1], (double)j / count)))
                return true;
    }
    return false;
}

void strewi_squares_add_round(Proof *proof, const Claim *claim) {
    CellSpan span = squares_over(proof, claim_bounds(claim, 4 * proof->agent->radius));
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++)
            strewi_square_add(proof, x, z, 0, -1);
}

void strewi_squares_add_along(Proof *proof, Vec2 from, Vec2 to, double width, bool is_wall) {
    for (int i = 0, count = floor_to_int(vec2_distance(from, to) / proof->size) + 1; i < count; i++) {
        Claim claim =
            claim_between(spot_between(from, to, (double)i / count), spot_between(from, to, (i + 1.0) / count));
        claim.half_depth = (float)width / 2;
        strewi_squares_add_round(proof, &claim);
        if (is_wall)
            strewi_solid_add(proof, (Solid){claim, -1, .role = SOLID_BARRIER}, 0);
    }
}

void strewi_town_survey(Proof *proof) {
    const Plan *plan = proof->plan;
    const Shape *streets = &plan->shapes[plan->ruleset->streets_shape],
                *blocks = &plan->shapes[plan->ruleset->blocks_shape];
    strewi_squares_add_along(proof, vec2_of(plan->grid.junctions[plan->grid.entry]),
                             vec2_of(plan->grid.junctions[plan->grid.entry]), 0, false);
    for (int i = 0; i < streets->outlines.count; i++)
        strewi_squares_add_along(
            proof, streets->outlines.items[i].points[0], streets->outlines.items[i].points[1],
            proof->terrain ? shape_line_width(streets, &streets->outlines.items[i]) + 2 * plan->setback : 0, false);
    for (int i = 0; !proof->walls && i < blocks->outlines.count; i++) {
        const Outline *outline = &blocks->outlines.items[i];
        for (int j = 0; j < outline->count; j++)
            strewi_squares_add_along(proof, outline->points[j], outline->points[(j + 1) % outline->count], 0, true);
    }
}
