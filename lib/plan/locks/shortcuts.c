/* A shortcut opens from its far side, and leads back to a region that the player has come through, so it skips nothing.
 */
#include "base/heap.h"
#include "lib/plan/locks/locks.h"

/* Spare doorways are few, so one that saves less than a wall must is taken last. */
enum { MIN_STEPS_SAVED = 5, MIN_STEPS_SAVED_BY_DOORWAY = 2 };

static bool leads_back(const Plan *plan, int near, int far) {
    return plan->steps[near] >= 0 && plan->steps[far] > plan->steps[near] &&
           (!plan->region_of || strewi_region_leads_to(plan, plan->region_of[near], plan->region_of[far]));
}

static void add_spare_lock(Plan *plan, const LockDemand *demand, Doors doors) {
    strewi_lock_add(plan, demand, doors, -1);
    EACH_DOOR (door, doors) {
        strewi_plan_open_doorway(plan, doorway_from_door(plan, door));
        strewi_door_mark_spare(plan, demand, door);
    }
}

static bool open_held(Plan *plan, const HeldLock *held) {
    EACH_DOOR (door, held->doors) {
        const int *between = door->between;
        if (held->demand->shortcut && plan->region_of &&
            !strewi_region_leads_to(plan, plan->region_of[between[0]], plan->region_of[between[1]]))
            return strewi_error(plan->diagnostics, manual_lock_location(held->manual),
                                "a shortcut at %s would lead round a lock; move it",
                                strewi_written_doors_text(plan, held->manual));
    }
    add_spare_lock(plan, held->demand, held->doors);
    return true;
}

static void open_shortcut(Plan *plan, const LockDemand *demand, int near, int direction, int far) {
    int before = plan->grid.links ? near : plan_beside(plan, far, opposite(direction));
    if (before != near)
        strewi_plan_open_passage(plan, near, direction);
    Door door = door_of_doorway(plan, strewi_plan_doorway(plan, before, direction), 0);
    add_spare_lock(plan, demand, (Doors){&door, 1, 1});
}

static bool place_manual(Plan *plan, const LockDemand *demand, WrittenAddress written) {
    int cell = strewi_plan_open_cell(plan, written), direction = written.address.side;
    if (cell < 0)
        return false;
    int other = strewi_plan_passage(plan, cell, direction);
    other = other >= 0 ? other : plan_beside(plan, cell, direction);
    const char *name = strewi_plan_name(plan, cell, direction);
    const char *objection = plan_sides(plan, cell) >> direction & 1                   ? "is open already"
                            : !plan_is_open(plan, other)                              ? "has no floor behind it"
                            : plan_is_stair(plan, cell) || plan_is_stair(plan, other) ? "is beside a stair"
                                                                                      : NULL;
    if (objection)
        return strewi_error(plan->diagnostics, written.location,
                            "a shortcut goes through a wall with floor on both sides, and %s %s", name, objection);
    if (leads_back(plan, cell, other))
        open_shortcut(plan, demand, cell, direction, other);
    else if (leads_back(plan, other, cell))
        open_shortcut(plan, demand, other, opposite(direction), cell);
    else
        return strewi_error(
            plan->diagnostics, written.location, "a shortcut at %s would %s; move it", name,
            plan->steps[cell] < 0 || plan->steps[other] < 0 ? "lead to a cell that the entry has no way to"
            : plan->steps[cell] == plan->steps[other] ? "save nothing, as its two sides are equally far from the entry"
                                                      : "lead round a lock");
    return true;
}

/* The cell beyond a wall that a random shortcut may go through, or -1. */
static int find_beyond(const Plan *plan, const uint8_t *doorways, int cell, int direction) {
    return doorways && (doorways[cell] & ~plan->grid.cells[cell]) >> direction & 1
               ? plan_through(plan, cell, direction)
               : strewi_plan_passage(plan, cell, direction);
}

/* For each cell, its sides that are among the plan's spare doorways; or NULL. */
static uint8_t *mark_doorways(const Plan *plan) {
    uint8_t *doorways = plan->spare_doorways.count ? ALLOCATE(plan->arena, uint8_t, plan->grid.cell_count) : NULL;
    for (int i = 0; i < plan->spare_doorways.count; i++) {
        const Side side = plan->spare_doorways.items[i];
        doorways[side.cell] |= (uint8_t)(1 << side.direction);
        doorways[plan_through(plan, side.cell, side.direction)] |= (uint8_t)(1 << opposite(side.direction));
    }
    return doorways;
}

static bool place_random(Plan *plan, const LockDemand *demand, CellTest test) {
    uint64_t channel = lock_channel(plan, demand, "shortcuts");
    int count = draw_whole(demand->count, channel), placed = 0, filtered = 0;
    const int least_saved = plan->assembly || plan->spare_doorways.count ? MIN_STEPS_SAVED_BY_DOORWAY : MIN_STEPS_SAVED;
    Heap walls = {0};
    const uint8_t *doorways = count ? mark_doorways(plan) : NULL;
    for (int i = 0; i < plan->order.count && count; i++)
        for (int direction = 0, cell = plan->order.items[i]; direction < 4; direction++) {
            int far = find_beyond(plan, doorways, cell, direction),
                saved = far < 0 ? 0 : plan->steps[far] - plan->steps[cell];
            if (saved < least_saved || (plan->marks[cell] | plan->marks[far]) & MARK_KEPT ||
                plan_is_stair(plan, cell) || plan_is_stair(plan, far))
                continue;
            /* The more that a shortcut saves, the likelier it is. */
            double score = exponential_of((uint32_t)hash_pair(channel, cell, direction)) / ((double)saved * saved);
            PUSH(
                plan->arena, walls,
                (Ranked){(uint64_t)(score * 0x1p58) | (uint64_t)(saved < MIN_STEPS_SAVED) << 63, cell * 4 + direction});
        }
    strewi_heap_order(&walls);
    while (placed < count && walls.count) {
        int item = strewi_heap_pop(&walls), cell = item / 4, far = find_beyond(plan, doorways, cell, item % 4);
        if (far < 0 || !leads_back(plan, cell, far))
            continue;
        if (!test.passes(test.context, &demand->where, cell) && !test.passes(test.context, &demand->where, far)) {
            filtered++;
            continue;
        }
        open_shortcut(plan, demand, cell, item % 4, far);
        placed++;
    }
    if (placed == count)
        return true;
    bool by_filter = placed + filtered >= count;
    return strewi_error(plan->diagnostics, strewi_location_of(demand->json, by_filter ? "where" : "count"),
                        "lock \"%s\" needs %d shortcut%s, and %s %s%s save %d steps%s; %s%s", demand->json->key, count,
                        count == 1 ? "" : "s", placed ? strewi_format(plan->arena, "only %d", placed) : "no",
                        least_saved < MIN_STEPS_SAVED ? "spare doorway" : "generated wall",
                        placed > 1 ? "s would" : " would", least_saved, by_filter ? " and pass \"where\"" : "",
                        fewer_or(placed ? count : 1), by_filter ? "widen the filter" : "name a wall with \"at\"");
}

static bool is_held(const Plan *plan, const ManualLock *manual) {
    bool is = manual->doors.count > 1 || manual->doors.items[0].link_text;
    for (int i = 0; i < plan->held_locks.count && !is; i++)
        is = plan->held_locks.items[i].manual == manual;
    return is;
}

bool strewi_shortcuts_place(Plan *plan, CellTest test) {
    bool placed = true;
    for (int i = 0; i < plan->held_locks.count; i++)
        placed &= plan->held_locks.items[i].is_only_way || open_held(plan, &plan->held_locks.items[i]);
    for (int random = 0; random < 2; random++)
        for (int i = 0; i < plan->ruleset->locks.count; i++) {
            const LockDemand *demand = &plan->ruleset->locks.items[i];
            for (int j = 0; demand->shortcut && !random && j < demand->at.count; j++)
                if (!is_held(plan, &demand->at.items[j]))
                    placed &= place_manual(plan, demand, demand->at.items[j].doors.items[0].side);
            if (demand->shortcut && random)
                placed &= place_random(plan, demand, test);
        }
    return placed;
}
