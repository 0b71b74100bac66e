/* A shortcut opens from its far side, and leads back to a region that the player has come through, so it skips nothing.
 */
#include "base/heap.h"
#include "lib/plan/locks/locks.h"

enum { MIN_STEPS_SAVED = 5 };

static bool leads_back(const Plan *plan, int near, int far) {
    return plan->steps[near] >= 0 && plan->steps[far] > plan->steps[near] &&
           (!plan->region_of || strewi_region_leads_to(plan, plan->region_of[near], plan->region_of[far]));
}

static void open_shortcut(Plan *plan, const LockDemand *demand, int near, int direction, int far) {
    int before = plan_beside(plan, far, opposite(direction));
    if (before != near)
        strewi_plan_open_passage(plan, near, direction);
    else
        strewi_plan_set_side(plan, near, direction, true);
    strewi_lock_add(plan, demand, plan->grid.links ? near : before, far, -1);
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

static bool place_random(Plan *plan, const LockDemand *demand, CellTest test) {
    uint64_t channel = lock_channel(plan, demand, "shortcuts");
    int count = draw_whole(demand->count, channel), placed = 0, filtered = 0;
    Heap walls = {0};
    for (int i = 0; i < plan->order.count && count; i++)
        for (int direction = 0, cell = plan->order.items[i]; direction < 4; direction++) {
            int far = strewi_plan_passage(plan, cell, direction),
                saved = far < 0 ? 0 : plan->steps[far] - plan->steps[cell];
            if (saved < MIN_STEPS_SAVED || (plan->marks[cell] | plan->marks[far]) & MARK_KEPT)
                continue;
            /* The more that a shortcut saves, the likelier it is. */
            double score = exponential_of((uint32_t)hash_pair(channel, cell, direction)) / ((double)saved * saved);
            PUSH(plan->arena, walls, (Ranked){(uint64_t)(score * 0x1p58), cell * 4 + direction});
        }
    strewi_heap_order(&walls);
    while (placed < count && walls.count) {
        int item = strewi_heap_pop(&walls), cell = item / 4, far = strewi_plan_passage(plan, cell, item % 4);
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
                        "lock \"%s\" needs %d shortcut%s, and %s generated wall%s save %d steps%s; %s%s",
                        demand->json->key, count, count == 1 ? "" : "s",
                        placed ? strewi_format(plan->arena, "only %d", placed) : "no",
                        placed > 1 ? "s would" : " would", MIN_STEPS_SAVED, by_filter ? " and pass \"where\"" : "",
                        fewer_or(placed ? count : 1), by_filter ? "widen the filter" : "name a wall with \"at\"");
}

bool strewi_shortcuts_place(Plan *plan, CellTest test) {
    bool placed = true;
    for (int random = 0; random < 2; random++)
        for (int i = 0; i < plan->ruleset->locks.count; i++) {
            const LockDemand *demand = &plan->ruleset->locks.items[i];
            for (int j = 0; demand->shortcut && !random && j < demand->at.count; j++)
                placed &= place_manual(plan, demand, demand->at.items[j].door);
            if (demand->shortcut && random)
                placed &= place_random(plan, demand, test);
        }
    return placed;
}
