/* Drawing a space, and flooding it from its gates. */
#include "base/vectors.h"
#include "lib/clearance/walkable/steps.h"

/* Where no rule places walls, nothing else keeps the agent from cutting the corners of the plan's. */
static void draw_wall_ends(const Walkable *walkable, Bitmap *free, int slot) {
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
            strewi_raster_erase(&walkable->raster, free, &end,
                                plan->ruleset->agent.radius - walkable->raster.pixel / 2);
    }
}

static void draw_cells(const Walkable *walkable, Bitmap *free) {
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
            free[slot].rows[z] =
                (z < thickness && !(open & OPEN_NORTH)) || (z >= BITMAP_PIXELS - thickness && !(open & OPEN_SOUTH))
                    ? 0
                    : word;
    }
    for (int slot = 0; slot < count && !walkable->window->scope->has_wall_rules; slot++)
        if (walkable->cells[slot] >= 0)
            draw_wall_ends(walkable, free, slot);
}

void strewi_walkable_draw(Walkable *walkable) {
    const Ruleset *ruleset = walkable->plan->ruleset;
    const Bounds space = space_bounds(walkable);
    draw_cells(walkable, walkable->free);
    const ClaimList *near = obstacles_on_tier(walkable, bounds_grow(space, 1.5 * walkable_margin(ruleset)));
    for (int i = 0; i < near->count; i++) {
        const Claim *claim = &near->items[i];
        /* Structure gets half a pixel back, so that a doorway which just fits the agent stays open here. */
        double margin =
            claim->structural ? ruleset->agent.radius - walkable->raster.pixel / 2 - 1e-4 : walkable_margin(ruleset);
        if (!claim->passable && is_in_way_here(walkable, claim) &&
            !bounds_are_empty(bounds_intersection(space, claim_bounds(claim, 1.5 * margin))))
            strewi_raster_erase(&walkable->raster, walkable->free, claim, margin);
    }
    for (int i = 0; i < walkable->waiting_count; i++)
        strewi_raster_erase(&walkable->raster, walkable->free, walkable->waiting[i], walkable_margin(ruleset));
    walkable->has_lanes = false;
    walkable->drawn = true;
}

static void draw_exactly(Walkable *walkable, const Claim *claim) {
    const Agent *agent = &walkable->plan->ruleset->agent;
    const Raster *raster = &walkable->raster;
    const double floor = walkable->first.tier * walkable->plan->grid.height + walkable->window->scope->floor_height;
    if (claim->passable || !claim_stops_agent(claim, floor, agent))
        return;
    strewi_raster_erase(raster, walkable->exact, claim, raster_margin(raster, agent->radius));
    for (int i = 0; i < walkable->stoppers.count; i++)
        strewi_raster_shut_gap(raster, walkable->exact, claim, walkable->stoppers.items[i], agent->radius);
    PUSH(walkable->window->arena, walkable->stoppers, claim);
}

void strewi_walkable_flood_exactly(Walkable *walkable, const Claim *candidate) {
    const ClaimList *near = obstacles_on_tier(
        walkable, bounds_grow(space_bounds(walkable), 1.5 * walkable_margin(walkable->plan->ruleset)));
    draw_cells(walkable, walkable->exact);
    walkable->stoppers.count = 0;
    for (int i = 0; i < near->count; i++)
        draw_exactly(walkable, &near->items[i]);
    for (int i = 0; i < walkable->accepted.count; i++)
        draw_exactly(walkable, walkable->accepted.items[i]);
    if (candidate)
        draw_exactly(walkable, candidate);
    strewi_walkable_flood(walkable, walkable->exact, walkable->gates, walkable->gate_count, -1);
    for (int i = 0; i < walkable->stoppers.count; i++)
        strewi_raster_erase(&walkable->raster, walkable->reached, walkable->stoppers.items[i],
                            raster_standing_margin(&walkable->raster, walkable->plan->ruleset->agent.radius));
}

/* A bit for each slot that may grow. */
typedef struct {
    uint64_t words[MAX_SPACE_CELLS / 64];
} Slots;

static void add_with_neighbours(Slots *slots, const Walkable *walkable, int slot) {
    for (int side = -1; side < 4; side++) {
        const int other = side < 0 ? slot : walkable->beyond[slot][side];
        if (other >= 0)
            slots->words[other / 64] |= (uint64_t)1 << other % 64;
    }
}

/* Lets each waiting slot grow once. Returns whether any did. */
static bool flood_round(Walkable *walkable, const Bitmap *free, Slots *waiting) {
    bool has_grown = false;
    for (int word = 0; word < MAX_SPACE_CELLS / 64; word++)
        for (uint64_t round = waiting->words[word]; round; round &= round - 1) {
            const int slot = 64 * word + lowest_bit(round);
            const Bitmap *beyond[4];
            for (int side = 0; side < 4; side++)
                beyond[side] =
                    walkable->beyond[slot][side] >= 0 ? &walkable->reached[walkable->beyond[slot][side]] : NULL;
            waiting->words[word] &= ~((uint64_t)1 << slot % 64);
            if (memcmp(&walkable->reached[slot], &free[slot], sizeof(Bitmap)) != 0 &&
                strewi_bitmap_flood(&walkable->reached[slot], &free[slot], beyond)) {
                add_with_neighbours(waiting, walkable, slot);
                has_grown = true;
            }
        }
    return has_grown;
}

bool strewi_walkable_flood(Walkable *walkable, const Bitmap *free, const Gate *starts, int start_count, int group) {
    const int count = walkable->raster.width * walkable->raster.depth;
    Slots waiting = {{0}};
    memset(walkable->reached, 0, (size_t)count * sizeof(Bitmap));
    for (const Gate *start = starts; start < starts + start_count; start++) {
        walkable->reached[start->slot].rows[start->z] |= spread_bits(1U << start->x, free[start->slot].rows[start->z]);
        add_with_neighbours(&waiting, walkable, start->slot);
    }
    for (bool grows = start_count > 0; grows;) {
        grows = flood_round(walkable, free, &waiting);
        bool all = group >= 0;
        for (int i = 0; i < walkable->gate_count && all; i++)
            all = walkable->gates[i].group != group || has_pixel(walkable->reached, &walkable->gates[i]);
        if (all)
            return true;
    }
    return false;
}

void strewi_gate_move_to_free_pixel(const Bitmap *free, Gate *gate) {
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

void strewi_gates_group(Walkable *walkable) {
    Gate *gates = walkable->gates;
    for (int i = 0; i < walkable->gate_count; i++) {
        gates[i].group = -1;
        if (!has_pixel(walkable->free, &gates[i]))
            strewi_gate_move_to_free_pixel(walkable->free, &gates[i]);
    }
    for (int i = 0; i < walkable->gate_count; i++) {
        if (gates[i].group >= 0)
            continue;
        strewi_walkable_flood(walkable, walkable->free, &gates[i], 1, -1);
        for (int j = i; j < walkable->gate_count; j++)
            gates[j].group = j == i || has_pixel(walkable->reached, &gates[j]) ? i : gates[j].group;
    }
    walkable->grouped = true;
}
