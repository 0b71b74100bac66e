#include "lib/clearance/walkable.h"

#include "base/vectors.h"

enum { MAX_NEAR_CELLS = 9 };

static bool in_way(const Walkable *walkable, const Claim *claim) {
    return claim_in_way(claim, walkable->first.tier * walkable->plan->grid.height, &walkable->plan->ruleset->agent);
}

/* The slot beyond an open side, or -1 if that is not in this space. A door parts even a room, as it may be shut. */
static int slot_beyond(const Walkable *walkable, int slot, int direction) {
    int x = slot % walkable->raster.width + step_x(direction), z = slot / walkable->raster.width + step_z(direction);
    bool inside = x >= 0 && x < walkable->raster.width && z >= 0 && z < walkable->raster.depth &&
                  walkable->cells[z * walkable->raster.width + x] >= 0;
    int cell = walkable->cells[slot];
    return inside && side_is_free(walkable->plan, cell, direction) ? z * walkable->raster.width + x : -1;
}

static bool clear_of_fixed(const Walkable *walkable, Vec2 spot) {
    double radius = walkable->plan->ruleset->agent.radius;
    const ClaimList *near = strewi_obstacles_find(walkable->window, walkable->stage, bounds_around(spot, radius));
    for (int i = 0; i < near->count; i++) {
        const Claim *claim = &near->items[i];
        if ((claim->structural || claim->is_manual) && !claim->passable && in_way(walkable, claim) &&
            strewi_claim_distance(claim, spot) < radius - 1e-4)
            return false;
    }
    return true;
}

/* Holds the middle of a side, the centre of its cell, and all that could touch a pixel between them. */
static Bounds lane_bounds(const Walkable *walkable, Vec2 gate) {
    Vec2 centre = vec2_of(layout_centre(&walkable->plan->grid, walkable->first));
    return bounds_grow(bounds_union((Bounds){gate, gate}, (Bounds){centre, centre}),
                       walkable_margin(walkable->plan->ruleset) + walkable->raster.pixel);
}

static bool lane_is_free(const Walkable *walkable, Vec2 gate) {
    const ClaimList *near = strewi_obstacles_find(walkable->window, walkable->stage, lane_bounds(walkable, gate));
    for (int i = 0; i < near->count; i++)
        if (!near->items[i].passable && in_way(walkable, &near->items[i]))
            return false;
    return true;
}

/* A side's gate is the clear spot nearest its middle, which both of its cells find alike. */
static void add_side_gate(Walkable *walkable, int slot, int direction) {
    const LevelLayout *grid = &walkable->plan->grid;
    Cell cell = layout_cell(grid, walkable->cells[slot]);
    bool along_x = direction == NORTH || direction == SOUTH;
    int edge = direction == EAST || direction == SOUTH;
    for (int i = 0; i < BITMAP_PIXELS - 1; i++) {
        int pixel = BITMAP_PIXELS / 2 + (i & 1 ? -(i + 1) / 2 : i / 2);
        double share = (double)pixel / BITMAP_PIXELS;
        Vec2 spot = {(cell.x + (along_x ? share : edge)) * grid->cell,
                     (cell.z + (along_x ? edge : share)) * grid->cell};
        walkable->has_lanes = walkable->has_lanes && lane_is_free(walkable, spot);
        if (walkable->has_lanes || clear_of_fixed(walkable, spot)) {
            walkable->gates[walkable->gate_count++] = (Gate){spot,
                                                             slot,
                                                             along_x ? pixel : edge * (BITMAP_PIXELS - 1),
                                                             along_x ? edge * (BITMAP_PIXELS - 1) : pixel,
                                                             -1,
                                                             WAY_COVERS_SIDE,
                                                             0};
            return;
        }
    }
}

/* The agent must be able to stand before a door that is shut. */
static void add_door_gate(Walkable *walkable, int slot, int direction) {
    const Plan *plan = walkable->plan;
    double size = walkable->raster.pixel;
    int inset = min_int(floor_to_int(2.2 * plan->ruleset->agent.radius / size), BITMAP_PIXELS / 4);
    int x = BITMAP_PIXELS / 2 + step_x(direction) * (BITMAP_PIXELS / 2 - inset);
    int z = BITMAP_PIXELS / 2 + step_z(direction) * (BITMAP_PIXELS / 2 - inset);
    Cell cell = layout_cell(&plan->grid, walkable->cells[slot]);
    walkable->gates[walkable->gate_count++] =
        (Gate){{cell.x * plan->grid.cell + x * size, cell.z * plan->grid.cell + z * size},
               slot,
               x - (direction == EAST),
               z - (direction == SOUTH),
               -1,
               WAY_COVERS_DOOR,
               0};
}

static void add_gates(Walkable *walkable, int slot) {
    const Plan *plan = walkable->plan;
    int cell = walkable->cells[slot];
    for (int direction = 0; direction < 4; direction++) {
        walkable->beyond[slot][direction] = (int8_t)slot_beyond(walkable, slot, direction);
        if (side_is_open(plan, cell, direction) && walkable->beyond[slot][direction] < 0 &&
            strewi_side_has_gate(walkable->window->scope, cell, direction))
            add_side_gate(walkable, slot, direction);
        if (side_has_door(plan, cell, direction))
            add_door_gate(walkable, slot, direction);
    }
    WayFault fault = cell == plan->grid.entry  ? WAY_COVERS_ENTRY
                     : cell == plan->grid.exit ? WAY_COVERS_EXIT
                                               : WAY_COVERS_KEY;
    if (plan->marks[cell] & MARK_GATE)
        walkable->gates[walkable->gate_count++] = (Gate){
            vec2_of(layout_position(&plan->grid, cell)), slot, BITMAP_PIXELS / 2, BITMAP_PIXELS / 2, cell, fault, 0};
}

/* Where no rule places walls, nothing else keeps the agent from cutting the corners of the plan's. */
static void draw_wall_ends(Walkable *walkable, int slot) {
    const Plan *plan = walkable->plan;
    const int cell = walkable->cells[slot];
    const Vec2 centre = vec2_of(layout_position(&plan->grid, cell));
    for (int side = 0; side < 4; side++) {
        const int next = (side + 1) & 3;
        const double half = plan->grid.cell / 2;
        const Claim end = {
            {centre.x + (step_x(side) + step_x(next)) * half, centre.z + (step_z(side) + step_z(next)) * half},
            .axis_x = 1};
        if (side_is_open(plan, cell, side) && side_is_open(plan, cell, next) &&
            !(side_is_open(plan, plan_through(plan, cell, side), next) &&
              side_is_open(plan, plan_through(plan, cell, next), side)))
            strewi_raster_erase(&walkable->raster, walkable->free, &end,
                                plan->ruleset->agent.radius - walkable->raster.pixel / 2);
    }
}

static void draw(Walkable *walkable) {
    const Plan *plan = walkable->plan;
    const Ruleset *ruleset = plan->ruleset;
    int count = walkable->raster.width * walkable->raster.depth;
    int thickness = min_int(floor_to_int(ruleset->agent.radius / walkable->raster.pixel + 0.5), BITMAP_PIXELS / 2 - 1);
    for (int slot = 0; slot < count; slot++) {
        int open = walkable->cells[slot] >= 0 ? plan->grid.cells[walkable->cells[slot]] : -1;
        uint32_t word = open < 0 ? 0
                                 : UINT32_MAX << (open & OPEN_WEST ? 0 : thickness) &
                                       UINT32_MAX >> (open & OPEN_EAST ? 0 : thickness);
        for (int z = 0; z < BITMAP_PIXELS; z++)
            walkable->free[slot].rows[z] =
                (z < thickness && !(open & OPEN_NORTH)) || (z >= BITMAP_PIXELS - thickness && !(open & OPEN_SOUTH))
                    ? 0
                    : word;
    }
    for (int slot = 0; slot < count && !walkable->window->scope->has_wall_rules; slot++)
        if (walkable->cells[slot] >= 0)
            draw_wall_ends(walkable, slot);
    Vec2 origin = walkable->raster.origin;
    Bounds space = {
        origin,
        {origin.x + walkable->raster.width * plan->grid.cell, origin.z + walkable->raster.depth * plan->grid.cell}};
    const ClaimList *near =
        strewi_obstacles_find(walkable->window, walkable->stage, bounds_grow(space, 1.5 * walkable_margin(ruleset)));
    for (int i = 0; i < near->count; i++) {
        const Claim *claim = &near->items[i];
        /* Structure gets half a pixel back, so that a doorway which just fits the agent stays open here. */
        double margin =
            claim->structural ? ruleset->agent.radius - walkable->raster.pixel / 2 - 1e-4 : walkable_margin(ruleset);
        if (!claim->passable && in_way(walkable, claim) &&
            !bounds_are_empty(bounds_intersection(space, claim_bounds(claim, 1.5 * margin))))
            strewi_raster_erase(&walkable->raster, walkable->free, claim, margin);
    }
    for (int i = 0; i < walkable->waiting_count; i++)
        strewi_raster_erase(&walkable->raster, walkable->free, walkable->waiting[i], walkable_margin(ruleset));
    walkable->has_lanes = false;
    walkable->drawn = true;
}

static bool has_pixel(const Bitmap *bitmaps, const Gate *gate) {
    return bitmaps[gate->slot].rows[gate->z] >> gate->x & 1;
}

static uint64_t slots_beside(const Walkable *walkable, int slot) {
    uint64_t slots = 0;
    for (int side = 0; side < 4; side++)
        slots |= walkable->beyond[slot][side] >= 0 ? (uint64_t)1 << walkable->beyond[slot][side] : 0;
    return slots;
}

/* Floods from some gates until it has reached all of `group`, or can go no farther. Returns whether it has. */
static bool flood(Walkable *walkable, const Bitmap *free, const Gate *starts, int start_count, int group) {
    const int count = walkable->raster.width * walkable->raster.depth;
    uint64_t waiting = 0; /* a bit for each slot that may grow */
    memset(walkable->reached, 0, (size_t)count * sizeof(Bitmap));
    for (const Gate *start = starts; start < starts + start_count; start++) {
        walkable->reached[start->slot].rows[start->z] |= spread_bits(1U << start->x, free[start->slot].rows[start->z]);
        waiting |= (uint64_t)1 << start->slot | slots_beside(walkable, start->slot);
    }
    while (waiting) {
        for (uint64_t round = waiting; round; round &= round - 1) {
            const int slot = lowest_bit(round);
            const Bitmap *beyond[4];
            for (int side = 0; side < 4; side++)
                beyond[side] =
                    walkable->beyond[slot][side] >= 0 ? &walkable->reached[walkable->beyond[slot][side]] : NULL;
            waiting &= ~((uint64_t)1 << slot);
            if (memcmp(&walkable->reached[slot], &free[slot], sizeof(Bitmap)) != 0 &&
                strewi_bitmap_flood(&walkable->reached[slot], &free[slot], beyond))
                waiting |= (uint64_t)1 << slot | slots_beside(walkable, slot);
        }
        bool all = group >= 0;
        for (int i = 0; i < walkable->gate_count && all; i++)
            all = walkable->gates[i].group != group || has_pixel(walkable->reached, &walkable->gates[i]);
        if (all)
            return true;
    }
    return false;
}

/* Something may stand on a centre by right, and the agent then only has to get next to it. */
static void move_to_free_pixel(const Bitmap *free, Gate *gate) {
    Gate nearest = *gate, other = *gate;
    for (int i = 0, min = INT32_MAX; i < BITMAP_PIXELS * BITMAP_PIXELS; i++) {
        other.x = i % BITMAP_PIXELS;
        other.z = i / BITMAP_PIXELS;
        int distance = (other.x - gate->x) * (other.x - gate->x) + (other.z - gate->z) * (other.z - gate->z);
        if (distance < min && has_pixel(free, &other)) {
            min = distance;
            nearest = other;
        }
    }
    *gate = nearest;
}

static void group_gates(Walkable *walkable) {
    Gate *gates = walkable->gates;
    for (int i = 0; i < walkable->gate_count; i++) {
        gates[i].group = -1;
        if (!has_pixel(walkable->free, &gates[i]))
            move_to_free_pixel(walkable->free, &gates[i]);
    }
    for (int i = 0; i < walkable->gate_count; i++) {
        if (gates[i].group >= 0)
            continue;
        flood(walkable, walkable->free, &gates[i], 1, -1);
        for (int j = i; j < walkable->gate_count; j++)
            gates[j].group = j == i || has_pixel(walkable->reached, &gates[j]) ? i : gates[j].group;
    }
    walkable->grouped = true;
}

/* The slot of the cell that a goal stands in, or -1 if that is not in this space. */
static int slot_of(const Walkable *walkable, const Claim *claim) {
    int cell = strewi_claim_cell(walkable->plan, claim);
    for (int slot = 0; claim->is_goal && cell >= 0 && slot < walkable->raster.width * walkable->raster.depth; slot++)
        if (walkable->cells[slot] == cell)
            return slot;
    return -1;
}

static void stand_goal(const Walkable *walkable, Goal *goal) {
    const Claim own = goal->claim;
    const ClaimList *near = strewi_obstacles_find(walkable->window, walkable->stage, bounds_around(own.centre, 1e-3));
    for (int i = 0; i < near->count; i++)
        if (in_way(walkable, &near->items[i]) && claim_supports(&near->items[i], own.centre, &goal->claim))
            goal->claim = near->items[i];
}

/* A wall that is set into its cell leaves a strip behind it, which is near the agent and yet shut off. */
static bool is_behind_a_wall(const Walkable *walkable, const Goal *goal) {
    const Vec2 centre = vec2_of(layout_position(&walkable->plan->grid, walkable->cells[goal->slot]));
    const Claim line = claim_between(centre, strewi_claim_nearest(&goal->claim, centre));
    const ClaimList *near = strewi_obstacles_find(walkable->window, walkable->stage, claim_bounds(&line, 0));
    for (int i = 0; i < near->count; i++) {
        const Stage *stage = &walkable->window->scope->stages.items[near->items[i].stage];
        Claim middle = near->items[i];
        middle.half_depth = 0;
        if (stage->rule->is_wall && !stage->shape && !middle.passable && in_way(walkable, &middle) &&
            strewi_claims_overlap(&line, &middle))
            return true;
    }
    return false;
}

/* Whatever else is placed. */
static bool is_beyond_reach(const Walkable *walkable, const Claim *own, const Goal *goal) {
    const Plan *plan = walkable->plan;
    return !goal_is_at_hand(own, &goal->claim, walkable->first.tier * plan->grid.height, &plan->ruleset->agent) ||
           is_behind_a_wall(walkable, goal);
}

static bool is_by_a_lane(const Walkable *walkable, const Goal *goal) {
    enum { SPOTS = 8 };
    Vec2 centre = vec2_of(layout_centre(&walkable->plan->grid, walkable->first));
    for (int i = 0; walkable->has_lanes && i < walkable->gate_count * (SPOTS + 1); i++) {
        Vec2 gate = walkable->gates[i / (SPOTS + 1)].spot;
        double share = (double)(i % (SPOTS + 1)) / SPOTS;
        if (strewi_claim_distance(
                &goal->claim, (Vec2){centre.x + (gate.x - centre.x) * share, centre.z + (gate.z - centre.z) * share}) <
            agent_reach(&walkable->plan->ruleset->agent))
            return true;
    }
    return false;
}

/* By the last flood. Nothing is reached through a wall. */
static bool is_reached(const Walkable *walkable, const Goal *goal) {
    const Raster *whole = &walkable->raster;
    for (int direction = -1; direction < 4; direction++) {
        int slot = direction < 0 ? goal->slot : walkable->beyond[goal->slot][direction], z = slot / whole->width;
        double cell = walkable->plan->grid.cell;
        Raster own = {{whole->origin.x + slot % whole->width * cell, whole->origin.z + z * cell}, whole->pixel, 1, 1};
        if (slot >= 0 && strewi_raster_has_any(&own, &walkable->reached[slot], &goal->claim,
                                               agent_reach(&walkable->plan->ruleset->agent)))
            return true;
    }
    return false;
}

/* A goal that is out of reach already is no candidate's fault. */
static void find_goals(Walkable *walkable) {
    const Raster *raster = &walkable->raster;
    double cell = walkable->plan->grid.cell;
    const ClaimList *near = strewi_obstacles_find(
        walkable->window, walkable->stage,
        (Bounds){raster->origin, {raster->origin.x + raster->width * cell, raster->origin.z + raster->depth * cell}});
    for (int i = 0; i < near->count; i++)
        if (near->items[i].is_goal && slot_of(walkable, &near->items[i]) >= 0)
            PUSH(walkable->window->arena, walkable->goals, (Goal){near->items[i], slot_of(walkable, &near->items[i])});
    bool by_lanes = true;
    for (int i = 0; i < walkable->goals.count; i++) {
        stand_goal(walkable, &walkable->goals.items[i]);
        by_lanes &= is_by_a_lane(walkable, &walkable->goals.items[i]);
    }
    if (by_lanes)
        return;
    draw(walkable);
    group_gates(walkable);
    flood(walkable, walkable->free, walkable->gates, walkable->gate_count, -1);
    for (int i = walkable->goals.count - 1; i >= 0; i--)
        if (!is_reached(walkable, &walkable->goals.items[i]))
            walkable->goals.items[i] = walkable->goals.items[--walkable->goals.count];
}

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
    walkable->gate_count = walkable->waiting_count = walkable->goals.count = 0;
    walkable->has_lanes = width * depth == 1 && !(plan->doors && plan->doors[cell]) && !(plan->marks[cell] & MARK_GATE);
    walkable->drawn = walkable->grouped = false;
    for (int slot = 0; slot < width * depth; slot++) {
        int index = layout_index(grid, span.first_x + slot % width, span.first_z + slot / width, walkable->first.tier);
        walkable->cells[slot] = index == cell || strewi_space_of(scope, index) == space ? index : -1;
    }
    for (int slot = 0; slot < width * depth; slot++)
        if (walkable->cells[slot] >= 0)
            add_gates(walkable, slot);
        else
            memset(walkable->beyond[slot], -1, sizeof walkable->beyond[slot]);
    if (stage->links.minds_goals)
        find_goals(walkable);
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

/* On `tried`. `own` may be NULL. */
static WayFault find_cut(Walkable *walkable, const Goal *own) {
    const Gate *gates = walkable->gates;
    for (int i = 0; walkable->gate_count > 1 && i < walkable->gate_count; i++)
        if (gates[i].group == i && has_pixel(walkable->free, &gates[i]) &&
            !flood(walkable, walkable->tried, &gates[i], 1, i))
            return WAY_CUT;
    if (own || walkable->goals.count)
        flood(walkable, walkable->tried, gates, walkable->gate_count, -1);
    for (int i = 0; i < walkable->goals.count; i++)
        if (!is_reached(walkable, &walkable->goals.items[i]))
            return WAY_FENCES_GOAL;
    return own && !is_reached(walkable, own) ? WAY_OUT_OF_REACH : NO_WAY_FAULT;
}

static WayFault try_on_bitmap(Walkable *walkable, const Claim *claim, int own_cell, const Goal *goal, bool may_cut) {
    const double margin = walkable_margin(walkable->plan->ruleset);
    if (!walkable->drawn)
        draw(walkable);
    if (claim && (may_cut || (own_cell < 0 && !goal && is_island(walkable, claim)))) {
        strewi_raster_erase(&walkable->raster, walkable->free, claim, margin);
        walkable->grouped &= !may_cut;
        return NO_WAY_FAULT;
    }
    if (!walkable->grouped)
        group_gates(walkable);
    size_t size = (size_t)(walkable->raster.width * walkable->raster.depth) * sizeof(Bitmap);
    memcpy(walkable->tried, walkable->free, size);
    if (claim)
        strewi_raster_erase(&walkable->raster, walkable->tried, claim, margin);
    for (int i = 0; i < walkable->gate_count; i++)
        if (own_cell >= 0 && walkable->gates[i].centre_of == own_cell)
            move_to_free_pixel(walkable->tried, &walkable->gates[i]);
    bool is_safe = claim && !goal && own_cell < 0 && !is_near_a_goal(walkable, claim);
    for (int i = 0; i < walkable->gate_count && is_safe; i++)
        is_safe = has_pixel(walkable->tried, &walkable->gates[i]);
    WayFault fault = is_safe && has_way_round(walkable, claim) ? NO_WAY_FAULT : find_cut(walkable, goal);
    if (!fault)
        memcpy(walkable->free, walkable->tried, size);
    return fault;
}

WayFault strewi_walkable_try(Walkable *walkable, const Claim *claim, int own_cell, bool may_cut) {
    const bool is_in_way = !claim->is_goal || in_way(walkable, claim), stands = is_in_way && !claim->passable;
    WayFault fault = is_in_way ? find_covered_gate(walkable, claim, stands, own_cell, may_cut) : NO_WAY_FAULT;
    Goal goal = {*claim, claim->is_goal && !may_cut ? slot_of(walkable, claim) : -1};
    if (fault || (goal.slot < 0 && (!stands || (walkable->gate_count < 2 && !walkable->stage->links.minds_goals))))
        return fault;
    if (goal.slot >= 0)
        stand_goal(walkable, &goal);
    if (goal.slot >= 0 && is_beyond_reach(walkable, claim, &goal))
        return WAY_OUT_OF_REACH;
    if (keeps_lanes(walkable, claim) && (goal.slot < 0 || is_by_a_lane(walkable, &goal))) {
        walkable->waiting[walkable->waiting_count] = claim;
        walkable->waiting_count += stands;
    } else {
        fault = try_on_bitmap(walkable, stands ? claim : NULL, own_cell, goal.slot >= 0 ? &goal : NULL, may_cut);
    }
    if (!fault && goal.slot >= 0)
        PUSH(walkable->window->arena, walkable->goals, goal);
    return fault;
}
