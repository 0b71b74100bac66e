/* These tests only save time. What fails one is not wrong, but is looked at piece by piece. */
#include "grammar/fit.h"
#include "lib/clearance/proof/state.h"

static bool box_covers(Box outer, Box inner) {
    const float slack = 1e-3F;
    return box_is_empty(inner) || (inner.min.x >= outer.min.x - slack && inner.max.x <= outer.max.x + slack &&
                                   inner.min.y >= outer.min.y - slack && inner.max.y <= outer.max.y + slack &&
                                   inner.min.z >= outer.min.z - slack && inner.max.z <= outer.max.z + slack);
}

bool strewi_claim_holds_entity(const Proof *proof, const Stage *stage, int index) {
    const Entity *entity = scope_entity(proof->scope, index);
    const Body *body = &proof->scope->bodies[index];
    bool is_claimed = stage->rule->is_wall || (entity->level.blocking && !entity->passable);
    return is_claimed ? box_covers(entity->bounds, body->parts)
                      : box_is_empty(body->parts) && strewi_whole_role(proof, stage, index) != WHOLE_IS_BARRIER;
}

static bool is_vetoed(const Proof *proof, const Stage *stage) {
    const Scope *scope = proof->scope;
    bool is_square = plan_is_square(proof->plan), holds = true;
    for (int i = 0; holds && i < scope->ruleset->entity_count; i++)
        holds = !stage->rule->places[i] ||
                (strewi_claim_holds_entity(proof, stage, i) &&
                 (!strewi_is_goal(scope, stage, i) ||
                  (is_square && !scope_entity(scope, i)->parts.count && scope_entity(scope, i)->level.blocking)));
    return holds && !stage->places_start &&
           (is_square ? !stage->manual || !strewi_has_free_corners(scope)
                      : !stage->manual && !stage_has(stage, SITES_ARE_GATES));
}

/* How far a stage's pieces stick out from their sides or corners. */
static double jut_of(const Proof *proof, const Stage *stage) {
    const Scope *scope = proof->scope;
    const Rule *rule = stage->rule;
    double jut = 0, of_hosts = 0;
    for (int i = 0; i < scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        if (!rule->places[i])
            continue;
        Box box = strewi_variation_bounds(&rule->variation, box_join(scope->bodies[i].own, scope->bodies[i].parts));
        double x = max_of(-box.min.x, box.max.x), width = max_of(entity->level.size.x, 1e-3);
        /* What a piece has beyond its width is stretched with it. */
        x = stage_has(stage, SITES_ARE_JOINTS) ? x : (x - width / 2) * max_of(2, plan_widest_side(proof->plan) / width);
        jut = max_of(jut, max_of(x, max_of(-box.min.z, box.max.z)));
        /* Nor may it reach into another tier. */
        const LevelLayout *grid = &proof->plan->grid;
        bool keeps_to_tier =
            grid->tiers == 1 || (!rule->stack.count && box.max.y <= grid->height + proof->agent->step &&
                                 box.min.y >= proof->agent->height - grid->height);
        jut = keeps_to_tier && strewi_claim_holds_entity(proof, stage, i) ? jut : INFINITY;
    }
    for (const Stage *host = scope->stages.items; rule->replaces && host < stage; host++)
        if (strewi_is_host(scope, rule, host->rule))
            of_hosts = max_of(of_hosts, jut_of(proof, host));
    bool is_on_sides =
        !stage_has(stage, SITES_ARE_OPEN) && (!stage->shape || rule->shape == scope->ruleset->blocks_shape);
    return is_on_sides && all_are(rule->variation.rotate, 3, 0) ? jut + of_hosts : INFINITY;
}

bool strewi_stage_is_proven(const Proof *proof, const Stage *stage) {
    const Scope *scope = proof->scope;
    const Rule *rule = stage->rule;
    if (rule->blocks)
        return is_vetoed(proof, stage);
    bool has_goals = false, has_parts = false, has_own = false;
    for (int i = 0; i < scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        has_goals |= rule->places[i] && scope->bodies[i].has_goal && !stage_starts_on_entry(stage, entity) &&
                     (rule->origin != ORIGIN_KEYS || entity->parts.count);
        has_parts |= rule->places[i] && !box_is_empty(scope->bodies[i].parts);
        has_own |= rule->places[i] && rule->layer == LAYER_DOOR &&
                   (entity->gap[0] > 0 || (rule->origin != ORIGIN_DOORS && entity->layer != LAYER_DOOR));
    }
    if (has_goals || !rule->is_wall)
        return !has_goals && !has_parts && !has_own &&
               !(proof->is_played && strewi_stage_places(proof, stage, WHOLE_IS_BARRIER));
    /* Nobody asks whether the walls of a level that is not played leave room. */
    if (!proof->is_played && !has_parts && !rule->replaces && !stage_has(stage, SITES_ARE_OPEN))
        return true;
    return stage->index < proof->first_vetoed &&
           jut_of(proof, stage) <= plan_narrowest_side(proof->plan) / 2 - proof->agent->radius;
}

static bool is_thinned(const Rule *rule) {
    return rule->avoid.count || rule->near.count || rule->masks.count || rule->clump.json ||
           rule->spacing.distance > 0 || rule->spacing.by_size;
}

static bool takes_the_rest(const Stage *stage) {
    const Rule *rule = stage->rule;
    bool has_gaps = rule->place.map.count && !stage_has(stage, SITES_TILE);
    for (int i = 0; i < rule->place.map.count; i++)
        has_gaps |= !rule->place.map.items[i].reference.given;
    return !has_gaps && rule->mode == MODE_RANDOM && !rule->where.count && !rule_selects_at_random(rule) &&
           !rule->every[0] && !is_thinned(rule) && !rule->has_footprints;
}

static bool keeps_pose(const Rule *rule) {
    return !variation_poses(&rule->variation);
}

static bool fills_its_slots(const Proof *proof, const Stage *stage, bool everywhere) {
    const Scope *scope = proof->scope;
    const Rule *rule = stage->rule;
    const double slack = proof->agent->radius / 4;
    bool fills = keeps_pose(rule) && rule->fit != FIT_SPACE && rule->origin != ORIGIN_PLUGS &&
                 (rule->replaces ? !rule->stack.count : stage_lays(stage) && !is_thinned(rule)) &&
                 !(everywhere && (rule->has_gaps || stage->edits.apply));
    for (int i = 0; fills && i < scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        const Box box = scope->bodies[i].own;
        const double half = entity->level.size.x / 2 * (1 - slack / proof->plan->grid.cell);
        const double least = (rule->stack.count ? 1.4 : 1) * proof->agent->step + proof->level;
        fills = !rule->places[i] || (box.min.x <= -half && box.max.x >= half && box.min.z <= slack &&
                                     box.max.z >= -slack && box.min.y <= slack + min_of(proof->level, 0) &&
                                     box.max.y > least && strewi_whole_role(proof, stage, i) == WHOLE_IS_BARRIER);
    }
    return fills;
}

bool strewi_walls_are_whole(const Proof *proof, bool everywhere) {
    const Scope *scope = proof->scope;
    bool are_taken = false, are_whole = !scope->trims.count && !strewi_walled_cave_tiers(scope);
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++) {
        const Rule *rule = stage->rule;
        if (!rule->is_wall || stage->shape || stage_has(stage, SITES_ARE_OPEN))
            continue;
        for (int i = 0; stage_has(stage, SITES_ARE_JOINTS) && i < scope->ruleset->entity_count; i++)
            are_whole &= !rule->places[i] || scope_entity(scope, i)->trim <= 0;
        are_whole &= stage_has(stage, SITES_ARE_JOINTS) || fills_its_slots(proof, stage, everywhere);
        are_taken |= stage_takes_sides(stage) && takes_the_rest(stage);
    }
    return !proof->walls || (are_taken && are_whole);
}

static Solid posed_floor(const Proof *proof, const Stage *stage, int index) {
    const Entity *entity = scope_entity(proof->scope, index);
    const Box box = strewi_variation_bounds(&stage->rule->variation, entity->bounds);
    return floor_of(entity, (Claim){.bottom = box.min.y, .top = box.max.y}, false);
}

static bool covers_its_sites(const Proof *proof, const Stage *stage) {
    const Scope *scope = proof->scope;
    const Rule *rule = stage->rule;
    /* It may be turned by quarters. */
    const double half = proof->plan->grid.cell / max_int(min_int(rule->divide[0], rule->divide[1]), 1) / 2 -
                        proof->agent->radius * FLOOR_SLACK;
    bool covers = keeps_pose(rule) && !rule->has_footprints && (!rule->divide[0] || takes_the_rest(stage));
    for (int i = 0; covers && i < scope->ruleset->entity_count; i++) {
        if (!rule->places[i])
            continue;
        const Box box = scope_entity(scope, i)->bounds;
        const Solid floor = posed_floor(proof, stage, i);
        covers = max_of(box.min.x, box.min.z) <= -half && min_of(box.max.x, box.max.z) >= half &&
                 strewi_whole_role(proof, stage, i) == WHOLE_IS_GROUND && floor_is_level(proof, &floor, 0);
    }
    return covers;
}

bool strewi_ground_may_jut(const Proof *proof, const Stage *stage) {
    const Rule *rule = stage->rule;
    const Box box = rule->bounds;
    const double half =
        proof->plan->grid.cell / max_int(max_int(rule->divide[0], rule->divide[1]), 1) / 2 + proof->agent->radius;
    return proof->floors && strewi_stage_places(proof, stage, WHOLE_IS_GROUND) &&
           (!stage_lays_floors(stage) || stage->edits.pinned ||
            max_of(max_of(-box.min.x, box.max.x), max_of(-box.min.z, box.max.z)) > half);
}

bool strewi_floors_are_whole(const Proof *proof) {
    const Scope *scope = proof->scope;
    bool are_taken = false, are_whole = true;
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++)
        if (stage_lays_floors(stage)) {
            are_whole &= covers_its_sites(proof, stage);
            are_taken |= takes_the_rest(stage);
        }
    return !proof->floors || (are_taken && are_whole);
}
