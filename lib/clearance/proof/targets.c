/* What the agent must walk up to, and from where it can. */
#include "base/vectors.h"
#include "lib/clearance/proof/state.h"

static void add_centre(Proof *proof, TargetKind kind, int cell, int lock) {
    const Plan *plan = proof->plan;
    const Vec2 centre = vec2_of(layout_position(&plan->grid, cell));
    if (cell_is_joined(plan, cell))
        PUSH(proof->arena, proof->targets,
             (Target){kind, claim_between(centre, centre), agent_reach(proof->agent), cell,
                      layout_cell(&plan->grid, cell).tier, lock});
}

void strewi_targets_of_plan(Proof *proof) {
    const Plan *plan = proof->plan;
    add_centre(proof, TARGET_ENTRY, plan->grid.entry, -1);
    add_centre(proof, TARGET_EXIT, plan->grid.exit, -1);
    for (int i = 0; i < plan->grid.locks.count; i++) {
        const Lock *lock = &plan->grid.locks.items[i];
        if (lock->key >= 0)
            add_centre(proof, TARGET_KEY, lock->key, i);
        EACH_DOOR (door, lock->doors)
            strewi_targets_of_door(proof, door->between[0], plan_door_side(plan, door));
    }
}

/* How far the thickest leaf that may be a spare door's stands out from its side. */
static float spare_door_depth(const Plan *plan) {
    const Ruleset *ruleset = plan->ruleset;
    float depth = 0;
    for (int i = 0; i < ruleset->locks.count; i++) {
        const Box box = ruleset->rules.items[ruleset->locks.items[i].door_rule].bounds;
        if (plan->has_spare_doors[i])
            depth = (float)max_of(depth, max_of(-box.min.z, box.max.z));
    }
    return depth;
}

/* A strip before the side. A spare door stays shut while the agent is on its way. */
static Target front_of(const Proof *proof, int cell, int side) {
    const Plan *plan = proof->plan;
    const float radius = (float)proof->agent->radius,
                half = (float)max_of(plan_side_width(plan, cell, side) / 2 - 1.5 * radius, 0);
    const float depth = side_has_spare_door(plan, cell, side) ? radius + spare_door_depth(plan) : 1.5F * radius;
    const Transform transform = strewi_plan_side_transform(plan, cell, side);
    return (Target){
        TARGET_DOOR,
        strewi_claim_of((Box){vector(-half, 0, (float)min_of(depth, 1.5F * radius)), vector(half, 0, depth)},
                        &transform),
        radius,
        cell,
        layout_cell(&plan->grid, cell).tier,
        side};
}

void strewi_targets_of_door(Proof *proof, int cell, int side) {
    const Plan *plan = proof->plan;
    /* A trapdoor is reached by its stair. */
    if (!cell_is_joined(plan, cell) || !side_is_open(plan, cell, side) || (plan_is_square(plan) && side >= UP))
        return;
    const int other = plan_through(plan, cell, side);
    const uint64_t id = hash_pair(0, min_int(cell, other), max_int(cell, other));
    if (table_get(&proof->door_sides, id) >= 0)
        return;
    strewi_table_set(proof->arena, &proof->door_sides, id, 0);
    PUSH(proof->arena, proof->targets, front_of(proof, cell, side));
    PUSH(proof->arena, proof->targets, front_of(proof, other, strewi_plan_way(plan, other, cell)));
}

/* Anything may stand on the entry or the exit. A key or a goal stands on what it is a part of, or is raised by. */
static bool may_bear(const Proof *proof, const Target *target, const Solid *solid) {
    const Rule *rule = proof->scope->stages.items[solid->claim.stage].rule;
    if (target->kind == TARGET_KEY)
        return rule->origin == ORIGIN_KEYS;
    if (target->kind != TARGET_GOAL)
        return solid->claim.bottom <
                   ground_height(proof, target->claim.centre, target->tier) + proof->agent->height / 2 ||
               rule->layer != LAYER_STRUCTURE;
    return !rule->is_wall && rule->layer != LAYER_DOOR &&
           (solid->claim.key == target->claim.key || target->claim.bottom > solid->claim.bottom + 0.01);
}

static Claim support_of(const Proof *proof, const Target *target) {
    const Claim *own = &target->claim;
    const int square = square_at(proof, floor_to_int(own->centre.x / proof->size),
                                 floor_to_int(own->centre.z / proof->size), target->tier);
    Claim support = *own;
    for (int link = square >= 0 && target->kind != TARGET_DOOR ? proof->squares.items[square].first_solid : 0; link;
         link = proof->solid_links.items[link - 1].next) {
        const Solid *solid = &proof->solids.items[proof->solid_links.items[link - 1].item];
        if (solid->role != SOLID_BARRIER || solid->placement < 0)
            continue;
        const bool bears = may_bear(proof, target, solid);
        support = bears && claim_supports(&solid->claim, own->centre, &support) ? solid->claim : support;
    }
    return support;
}

/* Nothing is reached through a closed side or a door. A stair has no floor to reach a goal from. */
static bool is_within_reach(const Proof *proof, const Target *target, int cell) {
    const Plan *plan = proof->plan;
    if (!plan_is_square(plan) || cell == target->cell)
        return target->kind != TARGET_GOAL || cell < 0 || !plan_is_stair(plan, cell);
    int side = cell >= 0 && target->kind != TARGET_DOOR ? strewi_plan_way(plan, target->cell, cell) : -1;
    return side >= 0 && side_is_free(plan, target->cell, side);
}

/* The claim may be a wall itself. */
static bool has_wall_across(const Proof *proof, const Square *square, Vec2 from, const Claim *claim) {
    const Claim line = claim_between(from, strewi_claim_nearest(claim, from));
    for (int link = square->first_solid; link; link = proof->solid_links.items[link - 1].next) {
        const Solid *solid = &proof->solids.items[proof->solid_links.items[link - 1].item];
        const Placement *placement = solid->placement >= 0 ? &proof->placements.items[solid->placement] : NULL;
        const Claim wall =
            placement ? wall_core(scope_entity(proof->scope, placement->entity), solid->claim) : solid->claim;
        const bool is_wall =
            !placement || placement->is_wall || scope_entity(proof->scope, placement->entity)->layer == LAYER_STRUCTURE;
        if (solid->role == SOLID_BARRIER && is_wall && !(placement && placement->is_deleted) &&
            !(wall.centre.x == claim->centre.x && wall.centre.z == claim->centre.z) &&
            strewi_claims_overlap(&line, &wall))
            return true;
    }
    return false;
}

static bool has_room_at(const Proof *proof, const Square *square, Vec2 spot, double margin) {
    for (int link = square->first_solid; link; link = proof->solid_links.items[link - 1].next) {
        const Solid *solid = &proof->solids.items[proof->solid_links.items[link - 1].item];
        if (solid->role == SOLID_BARRIER && solid->placement >= 0 &&
            !proof->by_triangles[proof->placements.items[solid->placement].entity] &&
            strewi_claim_distance(&solid->claim, spot) < margin)
            return false;
    }
    return true;
}

static bool reaches_goal_from(const Proof *proof, const Patch *patch, const Target *target, const Claim *support,
                              Vec2 spot) {
    const Square *square = &proof->squares.items[patch->square];
    const Raster raster = square_raster(proof, square);
    return goal_is_at_hand(&target->claim, support, ground_height(proof, spot, target->tier), proof->agent) &&
           (patch->standing >= 0 ||
            has_room_at(proof, square, spot, raster_standing_margin(&raster, proof->agent->radius)));
}

static bool patch_reaches(const Proof *proof, const Patch *patch, const Target *target, const Claim *claim,
                          double reach) {
    const Square *square = &proof->squares.items[patch->square];
    const Raster raster = square_raster(proof, square);
    const bool is_near = strewi_raster_has_any(&raster, patch->bitmap, claim, reach);
    /* Any other door is walked through, so what is before it is joined to what is behind. */
    const bool is_spare = target->kind == TARGET_DOOR && side_has_spare_door(proof->plan, target->cell, target->index);
    if (!is_near || (target->kind == TARGET_DOOR && !is_spare) || target->kind == TARGET_ENTRY)
        return is_near;
    const Claim middle = claim_between(claim->centre, claim->centre);
    Bitmap far = *patch->bitmap;
    strewi_raster_erase(&raster, &far, claim, reach);
    for (int z = 0; z < BITMAP_PIXELS; z++)
        for (uint64_t bits = patch->bitmap->rows[z] & ~far.rows[z]; bits; bits &= bits - 1) {
            const Vec2 spot = raster_spot(&raster, lowest_bit(bits), z);
            if ((target->kind != TARGET_GOAL || reaches_goal_from(proof, patch, target, claim, spot)) &&
                !has_wall_across(proof, square, spot, is_spare ? &middle : claim))
                return true;
        }
    return false;
}

/* The cheapest patch within reach of a claim, or with `only_free` the first free one; or -1. */
static int find_patch(const Proof *proof, const Graph *graph, const Target *target, const Claim *claim, double reach,
                      bool only_free) {
    const CellSpan span = squares_over(proof, claim_bounds(claim, reach));
    int best = -1;
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            const int square = square_at(proof, x, z, target->tier);
            if (square < 0 || !is_within_reach(proof, target, proof->squares.items[square].cell))
                continue;
            for (int i = graph->first_patches[square]; i < graph->first_patches[square + 1]; i++)
                if ((only_free ? best < 0 && graph->patches.items[i].standing < 0
                               : best < 0 || graph->costs[i] < graph->costs[best]) &&
                    patch_reaches(proof, &graph->patches.items[i], target, claim, reach))
                    best = i;
        }
    return best;
}

/* The player stands at the foot of a start. */
static bool is_buried(const Proof *proof, const Target *goal) {
    const bool is_start = scope_entity(proof->scope, proof->placements.items[goal->index].entity)->is_start;
    return proof->terrain && (is_start ? goal->claim.bottom + proof->agent->step : goal->claim.top) <
                                 ground_height(proof, goal->claim.centre, 0);
}

int strewi_target_cheapest(const Proof *proof, const Graph *graph, const Target *target) {
    if (plan_is_square(proof->plan) && !plan_is_open(proof->plan, target->cell))
        return -1;
    if (!cell_is_in_doubt(proof, target->cell))
        return graph->patches.count + proof->groups[target->cell];
    if (target->kind == TARGET_GOAL && is_buried(proof, target))
        return -1;
    const Claim support = support_of(proof, target);
    return find_patch(proof, graph, target, &support, max_of(target->reach, proof->size / BITMAP_PIXELS), false);
}

/* Straight out from a door, however thick that is, and so far to one side of its middle. */
static int node_before_door(const Proof *proof, const Graph *graph, const Target *target, double aside) {
    const double pixel = proof->size / BITMAP_PIXELS;
    const Vec2 from = target->claim.centre, to = vec2_of(layout_position(&proof->plan->grid, target->cell));
    int node = -1;
    for (int i = 0, count = floor_to_int(vec2_distance(from, to) / pixel) + 1; i <= count && node < 0; i++) {
        Vec2 spot = {from.x + (to.x - from.x) * i / count + aside * target->claim.axis_x,
                     from.z + (to.z - from.z) * i / count + aside * target->claim.axis_z};
        Claim claim = claim_between(spot, spot);
        node = find_patch(proof, graph, target, &claim, 0.71 * pixel, true);
    }
    return node;
}

static int node_nearest_door(const Proof *proof, const Graph *graph, const Target *target) {
    static const double shares[] = {0, 0.25, -0.25, 0.5, -0.5, 0.75, -0.75, 1, -1};
    int node = -1;
    for (int i = 0; i < COUNT_OF(shares) && node < 0; i++)
        node = node_before_door(proof, graph, target, shares[i] * target->claim.half_width);
    return node;
}

int strewi_target_nearest(const Proof *proof, const Graph *graph, const Target *target) {
    if (!cell_is_in_doubt(proof, target->cell))
        return graph->patches.count + proof->groups[target->cell];
    if (target->kind == TARGET_DOOR)
        return node_nearest_door(proof, graph, target);
    const double pixel = proof->size / BITMAP_PIXELS;
    const Claim support = support_of(proof, target);
    int node = find_patch(proof, graph, target, &target->claim, pixel, true);
    for (int half = 1; half <= 2 && node < 0; half++)
        node = find_patch(proof, graph, target, &support, target->reach * half / 2, true);
    return node >= 0 ? node : find_patch(proof, graph, target, &target->claim, pixel, false);
}
