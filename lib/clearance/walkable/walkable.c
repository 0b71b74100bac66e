/* Trying candidates in a space, by the cheapest test that decides. */
#include "base/vectors.h"
#include "lib/clearance/walkable/steps.h"

enum { MAX_NEAR_CELLS = 9 };

void strewi_walkable_begin(Walkable *walkable, Window *window, const Stage *stage, int cell) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;
    const LevelLayout *grid = &plan->grid;
    const CellSpan span = strewi_space_span(scope, cell);
    const int space = strewi_space_of(scope, cell), width = span.last_x - span.first_x + 1,
              depth = span.last_z - span.first_z + 1;
    walkable->plan = plan;
    walkable->window = window;
    walkable->stage = stage;
    walkable->first = (Cell){span.first_x, span.first_z, layout_cell(grid, cell).tier};
    walkable->raster =
        (Raster){{span.first_x * grid->cell, span.first_z * grid->cell}, grid->cell / BITMAP_PIXELS, width, depth};
    walkable->gate_count = walkable->waiting_count = walkable->goals.count = walkable->accepted.count = 0;
    walkable->has_lanes = width * depth == 1 && !(plan->doors && plan->doors[cell]) && !(plan->marks[cell] & MARK_GATE);
    walkable->drawn = walkable->grouped = walkable->is_tight = false;
    for (int slot = 0; slot < width * depth; slot++) {
        int index = layout_index(grid, span.first_x + slot % width, span.first_z + slot / width, walkable->first.tier);
        walkable->cells[slot] = index == cell || strewi_space_of(scope, index) == space ? index : -1;
    }
    for (int slot = 0; slot < width * depth; slot++)
        if (walkable->cells[slot] >= 0)
            strewi_gates_add(walkable, slot);
        else
            memset(walkable->beyond[slot], -1, sizeof walkable->beyond[slot]);
    if (stage->links.minds_goals)
        strewi_goals_find(walkable);
}

static WayFault find_covered_gate(const Walkable *walkable, const Claim *claim, bool stands, int own_cell,
                                  bool may_cut) {
    for (const Gate *gate = walkable->gates; gate < walkable->gates + walkable->gate_count; gate++)
        if ((gate->centre_of >= 0 ? gate->centre_of != own_cell
                                  : stands && !(may_cut && gate->fault == WAY_COVERS_SIDE)) &&
            strewi_claim_distance(claim, gate->spot) < walkable_margin(walkable->plan->ruleset))
            return gate->fault;
    return NO_WAY_FAULT;
}

/* While the lanes are free all gates are joined, and there is no need for a bitmap. */
static bool keeps_lanes(const Walkable *walkable, const Claim *claim) {
    bool keeps = walkable->has_lanes && walkable->waiting_count < MAX_WAITING;
    for (int i = 0; i < walkable->gate_count && keeps; i++)
        keeps = bounds_are_empty(
            bounds_intersection(claim_bounds(claim, 1e-6), lane_bounds(walkable, walkable->gates[i].spot)));
    return keeps;
}

static bool is_near_a_goal(const Walkable *walkable, const Claim *claim) {
    const double margin = walkable_margin(walkable->plan->ruleset);
    bool is_near = false;
    for (int i = 0; i < walkable->goals.count && !is_near; i++)
        is_near = !bounds_are_empty(bounds_intersection(claim_bounds(claim, margin),
                                                        claim_bounds(&walkable->goals.items[i].claim, 2 * margin)));
    return is_near;
}

/* An island with free ground all round it parts nothing. */
static bool is_island(const Walkable *walkable, const Claim *claim) {
    double margin = walkable_margin(walkable->plan->ruleset), pixel = walkable->raster.pixel;
    bool is_alone = strewi_raster_has_all(&walkable->raster, walkable->free, claim, margin + 2.5 * pixel);
    for (int i = 0; i < walkable->gate_count && is_alone; i++)
        is_alone = strewi_claim_distance(claim, walkable->gates[i].spot) >= 1.5 * margin + 2 * pixel;

    return is_alone && !is_near_a_goal(walkable, claim);
}

/* Whether the free pixels round a claim are still joined on `tried`, within the cells that it touches. No way is then
 * cut, and that is far quicker to find out. */
static bool has_way_round(Walkable *walkable, const Claim *claim) {
    const Raster *whole = &walkable->raster;
    const double cell = walkable->plan->grid.cell,
                 margin = walkable_margin(walkable->plan->ruleset) + 1.5 * whole->pixel;
    const Bounds near = claim_bounds(claim, margin);
    const int first_x = max_int(floor_to_int((near.min.x - whole->origin.x) / cell), 0),
              first_z = max_int(floor_to_int((near.min.z - whole->origin.z) / cell), 0);
    const Raster raster = {{whole->origin.x + first_x * cell, whole->origin.z + first_z * cell},
                           whole->pixel,
                           min_int(floor_to_int((near.max.x - whole->origin.x) / cell) + 1, whole->width) - first_x,
                           min_int(floor_to_int((near.max.z - whole->origin.z) / cell) + 1, whole->depth) - first_z};
    const int count = raster.width * raster.depth;
    if (raster.width <= 0 || raster.depth <= 0 || count > MAX_NEAR_CELLS || count == whole->width * whole->depth)
        return false;
    Bitmap ring[MAX_NEAR_CELLS], reached[MAX_NEAR_CELLS];
    int slots[MAX_NEAR_CELLS];
    memset(ring, 0xff, (size_t)count * sizeof(Bitmap));
    memset(reached, 0, (size_t)count * sizeof(Bitmap));
    strewi_raster_erase(&raster, ring, claim, margin);
    bool is_seeded = false;
    for (int i = 0; i < count; i++) {
        slots[i] = (first_z + i / raster.width) * whole->width + first_x + i % raster.width;
        for (int z = 0; z < BITMAP_PIXELS; z++) {
            const uint32_t free = walkable->tried[slots[i]].rows[z], bits = ring[i].rows[z] = ~ring[i].rows[z] & free;
            reached[i].rows[z] = bits && !is_seeded ? spread_bits(bits & (0 - bits), free) : 0;
            is_seeded |= bits != 0;
        }
    }
    for (bool grew = true; grew;) {
        uint32_t missed = 0;
        grew = false;
        for (int i = 0; i < count; i++) {
            const Bitmap *beyond[4];
            for (int side = 0; side < 4; side++) {
                const int x = i % raster.width + step_x(side), z = i / raster.width + step_z(side);
                const bool is_near = x >= 0 && x < raster.width && z >= 0 && z < raster.depth;
                beyond[side] = is_near && walkable->beyond[slots[i]][side] >= 0 ? &reached[z * raster.width + x] : NULL;
            }
            grew |= strewi_bitmap_flood(&reached[i], &walkable->tried[slots[i]], beyond);
            for (int z = 0; z < BITMAP_PIXELS; z++)
                missed |= ring[i].rows[z] & ~reached[i].rows[z];
        }
        if (!missed)
            return true;
    }
    return false;
}

/* By the last flood. */
static WayFault find_lost_goal(const Walkable *walkable, const Goal *own) {
    for (int i = 0; i < walkable->goals.count; i++)
        if (!strewi_goal_is_reached(walkable, &walkable->goals.items[i]))
            return WAY_FENCES_GOAL;
    return own && !strewi_goal_is_reached(walkable, own) ? WAY_OUT_OF_REACH : NO_WAY_FAULT;
}

/* On `tried`. `claim` and `own` may be NULL. */
static WayFault find_cut(Walkable *walkable, const Claim *claim, const Goal *own) {
    const Gate *gates = walkable->gates;
    for (int i = 0; walkable->gate_count > 1 && i < walkable->gate_count; i++)
        if (gates[i].group == i && has_pixel(walkable->free, &gates[i]) &&
            !strewi_walkable_flood(walkable, walkable->tried, &gates[i], 1, i))
            return WAY_CUT;
    if (own || walkable->goals.count)
        strewi_walkable_flood(walkable, walkable->tried, gates, walkable->gate_count, -1);
    if (!find_lost_goal(walkable, own))
        return NO_WAY_FAULT;
    strewi_walkable_flood_exactly(walkable, claim);
    const WayFault fault = find_lost_goal(walkable, own);
    walkable->is_tight |= !fault;
    return fault;
}

static WayFault try_on_bitmap(Walkable *walkable, const Claim *claim, int own_cell, const Goal *goal, bool may_cut) {
    const double margin = walkable_margin(walkable->plan->ruleset);
    if (!walkable->drawn)
        strewi_walkable_draw(walkable);
    if (claim && (may_cut || (own_cell < 0 && !goal && is_island(walkable, claim)))) {
        strewi_raster_erase(&walkable->raster, walkable->free, claim, margin);
        walkable->grouped &= !may_cut;
        return NO_WAY_FAULT;
    }
    if (!walkable->grouped)
        strewi_gates_group(walkable);
    size_t size = (size_t)(walkable->raster.width * walkable->raster.depth) * sizeof(Bitmap);
    memcpy(walkable->tried, walkable->free, size);
    if (claim)
        strewi_raster_erase(&walkable->raster, walkable->tried, claim, margin);
    for (int i = 0; i < walkable->gate_count; i++)
        if (own_cell >= 0 && walkable->gates[i].centre_of == own_cell)
            strewi_gate_move_to_free_pixel(walkable->tried, &walkable->gates[i]);
    bool is_safe = claim && !goal && !walkable->is_tight && own_cell < 0 && !is_near_a_goal(walkable, claim);
    for (int i = 0; i < walkable->gate_count && is_safe; i++)
        is_safe = has_pixel(walkable->tried, &walkable->gates[i]);
    WayFault fault = is_safe && has_way_round(walkable, claim) ? NO_WAY_FAULT : find_cut(walkable, claim, goal);
    if (!fault)
        memcpy(walkable->free, walkable->tried, size);
    return fault;
}

WayFault strewi_walkable_try(Walkable *walkable, const Claim *claim, const Claim *clearing, int own_cell,
                             bool may_cut) {
    const bool is_in_way = !(claim->is_goal || clearing) || is_in_way_here(walkable, claim),
               stands = is_in_way && !claim->passable;
    WayFault fault = is_in_way ? find_covered_gate(walkable, claim, stands, own_cell, may_cut) : NO_WAY_FAULT;
    Goal goal = {clearing ? goal_claim(clearing, &walkable->plan->ruleset->agent) : *claim, -1};
    goal.slot = goal.claim.is_goal && !may_cut ? strewi_goal_slot(walkable, &goal.claim) : -1;
    if (fault || (goal.slot < 0 && (!stands || (walkable->gate_count < 2 && !walkable->stage->links.minds_goals))))
        return fault;
    if (goal.slot >= 0)
        strewi_goal_stand(walkable, &goal);
    if (goal.slot >= 0 && !clearing && strewi_goal_is_beyond_reach(walkable, claim, &goal))
        return WAY_OUT_OF_REACH;
    if (keeps_lanes(walkable, claim) && (goal.slot < 0 || strewi_goal_is_by_a_lane(walkable, &goal))) {
        walkable->waiting[walkable->waiting_count] = claim;
        walkable->waiting_count += stands;
    } else {
        fault = try_on_bitmap(walkable, stands ? claim : NULL, own_cell, goal.slot >= 0 ? &goal : NULL, may_cut);
    }
    if (!fault && stands)
        PUSH(walkable->window->arena, walkable->accepted, claim);
    if (!fault && goal.slot >= 0)
        PUSH(walkable->window->arena, walkable->goals, goal);
    return fault;
}
