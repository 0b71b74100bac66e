/* What the agent must be able to walk up to in a space. */
#include "lib/clearance/walkable/steps.h"

int strewi_goal_slot(const Walkable *walkable, const Claim *claim) {
    int cell = strewi_claim_cell(walkable->plan, claim);
    for (int slot = 0; claim->is_goal && cell >= 0 && slot < walkable->raster.width * walkable->raster.depth; slot++)
        if (walkable->cells[slot] == cell)
            return slot;
    return -1;
}

void strewi_goal_stand(const Walkable *walkable, Goal *goal) {
    const Claim own = goal->claim;
    if (own.is_clearing)
        return;
    const ClaimList *near = obstacles_on_tier(walkable, bounds_around(own.centre, 1e-3));
    for (int i = 0; i < near->count; i++)
        if (is_in_way_here(walkable, &near->items[i]) &&
            !walkable->window->scope->stages.items[near->items[i].stage].rule->is_wall &&
            claim_supports(&near->items[i], own.centre, &goal->claim))
            goal->claim = near->items[i];
}

/* A wall that is set into its cell leaves a strip behind it, which is near the agent and yet shut off. */
static bool is_behind_a_wall(const Walkable *walkable, const Goal *goal) {
    const Vec2 centre = vec2_of(layout_position(&walkable->plan->grid, walkable->cells[goal->slot]));
    const Claim line = claim_between(centre, strewi_claim_nearest(&goal->claim, centre));
    const ClaimList *near = obstacles_on_tier(walkable, claim_bounds(&line, 0));
    for (int i = 0; i < near->count; i++) {
        const Stage *stage = &walkable->window->scope->stages.items[near->items[i].stage];
        if (!stage->rule->is_wall || stage->shape || near->items[i].passable ||
            !is_in_way_here(walkable, &near->items[i]))
            continue;
        const int entity = window_hosts(walkable->window, stage->index)->picks[near->items[i].row].entity;
        const Claim wall = wall_core(scope_entity(walkable->window->scope, entity), near->items[i]);
        if (strewi_claims_overlap(&line, &wall))
            return true;
    }
    return false;
}

bool strewi_goal_is_beyond_reach(const Walkable *walkable, const Claim *own, const Goal *goal) {
    const Plan *plan = walkable->plan;
    return !goal_is_at_hand(own, &goal->claim,
                            walkable->first.tier * plan->grid.height + walkable->window->scope->floor_height,
                            &plan->ruleset->agent) ||
           is_behind_a_wall(walkable, goal);
}

bool strewi_goal_is_by_a_lane(const Walkable *walkable, const Goal *goal) {
    enum { SPOTS = 8 };
    Vec2 centre = vec2_of(layout_centre(&walkable->plan->grid, walkable->first));
    for (int i = 0; walkable->has_lanes && i < walkable->gate_count * (SPOTS + 1); i++) {
        Vec2 gate = walkable->gates[i / (SPOTS + 1)].spot;
        double share = (double)(i % (SPOTS + 1)) / SPOTS;
        if (strewi_claim_distance(
                &goal->claim, (Vec2){centre.x + (gate.x - centre.x) * share, centre.z + (gate.z - centre.z) * share}) <
            goal_reach(goal, &walkable->plan->ruleset->agent))
            return true;
    }
    return false;
}

bool strewi_goal_is_reached(const Walkable *walkable, const Goal *goal) {
    const Raster *whole = &walkable->raster;
    for (int direction = -1; direction < 4; direction++) {
        int slot = direction < 0 ? goal->slot : walkable->beyond[goal->slot][direction], z = slot / whole->width;
        double cell = walkable->plan->grid.cell;
        Raster own = {{whole->origin.x + slot % whole->width * cell, whole->origin.z + z * cell}, whole->pixel, 1, 1};
        if (slot >= 0 && strewi_raster_has_any(&own, &walkable->reached[slot], &goal->claim,
                                               goal_reach(goal, &walkable->plan->ruleset->agent)))
            return true;
    }
    return false;
}

void strewi_goals_find(Walkable *walkable) {
    const ClaimList *near = obstacles_on_tier(walkable, space_bounds(walkable));
    for (int i = 0; i < near->count; i++) {
        if (!near->items[i].is_goal)
            continue;
        const Claim goal = goal_claim(&near->items[i], &walkable->plan->ruleset->agent);
        if (strewi_goal_slot(walkable, &goal) >= 0)
            PUSH(walkable->window->arena, walkable->goals, (Goal){goal, strewi_goal_slot(walkable, &goal)});
    }
    bool by_lanes = true;
    for (int i = 0; i < walkable->goals.count; i++) {
        strewi_goal_stand(walkable, &walkable->goals.items[i]);
        by_lanes &= strewi_goal_is_by_a_lane(walkable, &walkable->goals.items[i]);
    }
    if (by_lanes)
        return;
    strewi_walkable_draw(walkable);
    strewi_gates_group(walkable);
    strewi_walkable_flood(walkable, walkable->free, walkable->gates, walkable->gate_count, -1);
    for (int i = 0; i < walkable->goals.count; i++)
        walkable->is_tight |= !strewi_goal_is_reached(walkable, &walkable->goals.items[i]);
    if (walkable->is_tight)
        strewi_walkable_flood_exactly(walkable, NULL);
    for (int i = walkable->goals.count - 1; walkable->is_tight && i >= 0; i--)
        if (!strewi_goal_is_reached(walkable, &walkable->goals.items[i]))
            walkable->goals.items[i] = walkable->goals.items[--walkable->goals.count];
}
