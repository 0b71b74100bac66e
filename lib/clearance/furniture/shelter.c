/* What rests on a table is in nobody's way. */
#include "lib/clearance/clearance.h"
#include "lib/clearance/furniture/frontage.h"
#include "lib/points/host_mesh.h"

static bool is_within(const Claim *inner, const Claim *outer) {
    const Frontage axes = {outer->centre, {outer->axis_x, outer->axis_z}, {-outer->axis_z, outer->axis_x}};
    const Extent extent = strewi_extent_of(&axes, inner);
    return max_of(-extent.along.min, extent.along.max) <= outer->half_width + 1e-3 &&
           max_of(-extent.out.min, extent.out.max) <= outer->half_depth + 1e-3 && inner->bottom >= outer->bottom;
}

bool strewi_is_sheltered(const Points *points, int row, const Claim *claim) {
    const Scope *scope = points->scope;
    if (claim->is_goal || clearing_is_goal(scope_entity(scope, points->picks[row].entity)))
        return false;
    for (Host bearer; (bearer = strewi_point_bearer(points, row)).stage >= 0;) {
        points = window_hosts(points->window, bearer.stage);
        row = bearer.row;
        const Claim host = strewi_point_claim(points, row);
        const double tier = point_site(points, row).address.tier * scope->ruleset->grid.height;
        if (point_blocks(points, row) && !host.passable &&
            scope_entity(scope, points->picks[row].entity)->gap[0] <= 0 &&
            claim_stops_agent(&host, tier + scope->floor_height, &scope->ruleset->agent) && is_within(claim, &host))
            return true;
    }
    return false;
}
