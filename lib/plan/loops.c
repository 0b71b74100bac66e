/* Passages that are opened after the locks are placed. None joins two lock regions, so none leads round a lock; and
 * each has its own draw, so raising "loops" only adds. */
#include "lib/plan/plan.h"

int strewi_plan_passage(const Plan *plan, int cell, int direction) {
    const uint8_t *cells = plan->grid.cells;
    if (!((plan->loose[cell] & ~cells[cell]) >> direction & 1) || !plan_is_open(plan, cell))
        return -1;
    int next = plan_through(plan, cell, direction);
    if (plan->thick) {
        if (plan_is_open(plan, next) || !(plan->loose[next] >> direction & 1) ||
            plan_is_open(plan, plan_beside(plan, next, (direction + 1) & 3)) ||
            plan_is_open(plan, plan_beside(plan, next, (direction + 3) & 3)))
            return -1;
        next = plan_through(plan, next, direction);
    }
    return plan_is_open(plan, next) ? next : -1;
}

void strewi_plan_open_passage(Plan *plan, int cell, int direction) {
    if (plan->thick) {
        int middle = plan_through(plan, cell, direction);
        plan->grid.cells[middle] = CELL_OPEN;
        plan->steps[middle] = plan->steps[cell] + (plan->steps[cell] >= 0);
        if (plan->zones)
            plan->zones[middle] |= plan->zones[cell] & plan->zones[plan_through(plan, middle, direction)];
        if (plan->region_of)
            plan->region_of[middle] = plan->region_of[cell];
        strewi_plan_set_side(plan, middle, direction, true);
    }
    strewi_plan_set_side(plan, cell, direction, true);
}

typedef struct {
    Plan *plan;
    int **nearness; /* for each room with a least "steps": how many steps each cell lies within that distance of it */
    int guarded_count;
} Loops;

/* A passage between cells whose nearness differs by one at most cannot bring the room nearer the entry. */
static int *measure_nearness(Plan *plan, const RoomGuard *guard) {
    int *nearness = ALLOCATE(plan->arena, int, plan->grid.cell_count);
    Integers queue = {0};
    for (int room = 0; room < plan->rooms.count; room++)
        for (int i = 0; plan->rooms.items[room].entity == guard->entity && i < plan->grid.rooms.items[room].cells.count;
             i++) {
            PUSH(plan->arena, queue, plan->grid.rooms.items[room].cells.items[i]);
            nearness[queue.items[queue.count - 1]] = guard->steps;
        }
    for (int head = 0; head < queue.count && nearness[queue.items[head]] > 1; head++) {
        int cell = queue.items[head];
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1) {
            int next = plan_through(plan, cell, lowest_way(ways));
            if (!nearness[next]) {
                nearness[next] = nearness[cell] - 1;
                PUSH(plan->arena, queue, next);
            }
        }
    }
    return nearness;
}

static bool may_join(const Plan *plan, int cell, int other) {
    return !((plan->marks[cell] | plan->marks[other]) & MARK_KEPT) &&
           (!plan->region_of || plan->region_of[cell] == plan->region_of[other]);
}

static bool may_open(const Loops *loops, int cell, Cell at, int direction) {
    const Plan *plan = loops->plan;
    int other = strewi_plan_passage(plan, cell, direction);
    if (other < 0 || !may_join(plan, cell, other) || (plan->thick && !(at.x & at.z & 1)))
        return false;
    for (int i = 0; i < loops->guarded_count; i++) {
        int difference = loops->nearness[i][cell] - loops->nearness[i][other];
        if (max_int(difference, -difference) > 1 + plan->thick)
            return false;
    }
    return true;
}

static void remove_dead_ends(Loops *loops) {
    Plan *plan = loops->plan;
    uint64_t channel = plan_channel(plan, "dead ends");
    for (int cell = 0; cell < plan->grid.cell_count; cell++) {
        if (count_sides(plan->grid.cells[cell]) != 1 || !(plan->loose[cell] & LOOSE_CELL))
            continue;
        Cell at = layout_cell(&plan->grid, cell);
        uint64_t bits = draw_bits(channel, address_hash(address_of_cell(at), 0));
        for (int i = 0; i < 4 && unit_of(bits) >= plan->dead_ends; i++) {
            int direction = (int)(bits + (uint64_t)i) & 3;
            if (may_open(loops, cell, at, direction)) {
                strewi_plan_open_passage(plan, cell, direction);
                break;
            }
        }
    }
}

/* A stair takes its cells for itself, so it spares those that have a key, a start or a door. */
static bool may_hold_stair(const Plan *plan, int cell) {
    return !(plan->marks[cell] & (MARK_GATE | MARK_NAMED)) && !(plan->doors && plan->doors[cell]);
}

/* Returns whether it may have changed anything. */
static bool open_meetings(Plan *plan) {
    for (int i = 0; i < plan->meetings.count; i++) {
        Side side = plan->meetings.items[i];
        if (may_join(plan, side.cell, plan_through(plan, side.cell, side.direction)))
            strewi_plan_set_side(plan, side.cell, side.direction, true);
    }
    for (int i = 0; i < plan->shafts.count; i++) {
        int cell = plan->shafts.items[i].cell, above = plan_through(plan, cell, UP);
        if (may_join(plan, cell, above) && may_hold_stair(plan, cell) && may_hold_stair(plan, above))
            strewi_plan_open_shaft(plan, plan->shafts.items[i]);
    }
    return strewi_plan_widen_doorways(plan) || plan->meetings.count || plan->shafts.count;
}

bool strewi_plan_open_loops(Plan *plan) {
    bool has_met = open_meetings(plan);
    if (plan->loops <= 0 && plan->dead_ends >= 1)
        return has_met;
    Loops loops = {plan, ALLOCATE(plan->arena, int *, plan->guards.count), plan->guards.count};
    for (int i = 0; i < plan->guards.count; i++)
        loops.nearness[i] = measure_nearness(plan, &plan->guards.items[i]);
    /* Dead ends go first, so that "loops" does not change which way each is opened. */
    if (plan->dead_ends < 1)
        remove_dead_ends(&loops);
    uint64_t channel = plan_channel(plan, "loops");
    const LevelLayout *grid = &plan->grid;
    for (int row = 0, cell = 0; row < grid->depth * grid->tiers && plan->loops > 0; row++)
        for (Cell at = layout_cell(grid, cell); at.x < grid->first_x + grid->width; at.x++, cell++) {
            uint64_t bits = hash_pair(channel + (uint64_t)at.tier, at.x, at.z);
            for (int direction = EAST; direction <= SOUTH; direction++, bits <<= 32)
                if (unit_of(bits & 0xffffffff00000000U) < plan->loops && may_open(&loops, cell, at, direction))
                    strewi_plan_open_passage(plan, cell, direction);
        }
    return true;
}
