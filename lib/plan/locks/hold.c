/* Written shortcuts and secret doors. The level must work without them, so it is planned with their sides closed. */
#include "lib/plan/locks/locks.h"

typedef struct {
    Plan *plan;
    Arena *arena;
    bool *is_reached; /* by cell */
    Integers stack;
} Holder;

static bool refuse(const Plan *plan, const HeldLock *held, const char *cause) {
    return strewi_error(plan->diagnostics, manual_lock_location(held->manual), "a %s at %s %s",
                        held->demand->secret ? "secret door" : "shortcut",
                        strewi_written_doors_text(plan, held->manual), cause);
}

static void set_sides(Plan *plan, const HeldLock *held, bool open) {
    EACH_DOOR (door, held->doors) {
        strewi_plan_set_side(plan, door->between[0], plan_door_side(plan, door), open);
        for (int end = 0; end < 2; end++)
            plan->marks[door->between[end]] |= MARK_KEPT;
    }
}

/* A shortcut through one wall is new to the plan, and waits until the locks are placed. */
static bool is_new_shortcut(const Plan *plan, const LockDemand *demand, const ManualLock *manual) {
    const Address address = manual->doors.items[0].side.address;
    const int cell = layout_index(&plan->grid, address.x, address.z, address.tier);
    return demand->shortcut && manual->doors.count == 1 && !manual->doors.items[0].link_text &&
           !(cell >= 0 && plan_sides(plan, cell) >> address.side & 1);
}

static bool hold(Plan *plan, Table *taken, HeldLock held) {
    if (!strewi_written_doors(plan, plan->arena, held.demand, held.manual, &held.doors))
        return false;
    EACH_DOOR (door, held.doors) {
        const int near = door->between[0], far = door->between[1], side = plan_door_side(plan, door);
        if (table_get(taken, passage_hash(near, far)) >= 0)
            return refuse(plan, &held, "would stand where another door does; remove one");
        if (!(plan_sides(plan, near) >> side & 1) && (plan_is_stair(plan, near) || plan_is_stair(plan, far)))
            return refuse(plan, &held, "would go through the wall beside a stair; move it");
        if (!plan_is_square(plan) && (side >= 4 || strewi_plan_way(plan, far, near) >= 4))
            return refuse(plan, &held, "needs a street that is among the first four of both its junctions; move it");
        if (!plan_is_square(plan) && !strewi_side_is_flanked(plan, near, side))
            return refuse(plan, &held,
                          "could be walked around, as another street overlaps the middle of this one; move it");
        const int link = held.demand->secret ? strewi_door_link(plan, door) : -1;
        if (link >= 0)
            plan->grid.room_links.items[link].is_secret = true;
        strewi_table_set(plan->arena, taken, passage_hash(near, far), 0);
    }
    if (held.doors.count)
        PUSH(plan->arena, plan->held_locks, held);
    return true;
}

static void flood(Holder *holder, int first) {
    const Plan *plan = holder->plan;
    holder->is_reached[first] = true;
    PUSH(holder->arena, holder->stack, first);
    while (holder->stack.count) {
        const int cell = holder->stack.items[--holder->stack.count];
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1) {
            const int next = plan_through(plan, cell, lowest_way(ways));
            if (!holder->is_reached[next]) {
                holder->is_reached[next] = true;
                PUSH(holder->arena, holder->stack, next);
            }
        }
    }
}

static bool leads_on(const Holder *holder, const HeldLock *held) {
    bool leads = held->demand->secret && !held->is_only_way;
    EACH_DOOR (door, held->doors)
        leads &= holder->is_reached[door->between[0]] != holder->is_reached[door->between[1]];
    return leads;
}

/* Of several secret doors into one place, the first is the way in, and the others stay closed. */
static void open_only_ways(Holder *holder) {
    Plan *plan = holder->plan;
    for (bool has_opened = true; has_opened;) {
        has_opened = false;
        for (int i = 0; i < plan->held_locks.count; i++) {
            HeldLock *held = &plan->held_locks.items[i];
            if (!leads_on(holder, held))
                continue;
            has_opened = held->is_only_way = true;
            for (int j = 0; j < held->doors.count; j++)
                if (!holder->is_reached[held->doors.items[j].between[0]])
                    door_turn(&held->doors.items[j]);
            set_sides(plan, held, true);
            EACH_DOOR (door, held->doors) {
                flood(holder, door->between[1]);
                PUSH(plan->arena, plan->brief.side_branches, door->between[1]);
            }
        }
    }
}

/* A link's shortcut opens from its second node, and any other door faces the entry. */
static bool face(const Plan *plan, HeldLock *held) {
    const bool is_directed = held->demand->shortcut && held->manual->doors.items[0].link_text;
    for (Door *door = held->doors.items; door < held->doors.items + held->doors.count; door++) {
        const int before = plan->steps[door->between[0]], behind = plan->steps[door->between[1]];
        if (is_directed && behind < 0)
            return refuse(
                plan, held,
                "could never be opened, as no other way leads to its second node; swap the two, or add a link");
        if (before < 0 || behind < 0)
            return refuse(plan, held,
                          held->demand->shortcut ? "would be the only way to one of its sides; open another way there"
                          : before < 0 && behind < 0
                              ? "could not be reached from the entry; move it"
                              : "would lead both to a hidden place and to an open one; make a lock of each door");
        if (!is_directed && before == behind && held->demand->shortcut)
            return refuse(plan, held, "would save nothing, as its two sides are equally far from the entry; move it");
        if (!is_directed && before > behind)
            door_turn(door);
    }
    return true;
}

bool strewi_locks_hold(Plan *plan, CellTest test) {
    (void)test;
    bool holds = true;
    Table taken = {0};
    for (int i = 0; i < plan->ruleset->locks.count; i++) {
        const LockDemand *demand = &plan->ruleset->locks.items[i];
        for (int j = 0; j < demand->at.count && !lock_has_key(demand); j++)
            if (!is_new_shortcut(plan, demand, &demand->at.items[j]))
                holds &= hold(plan, &taken, (HeldLock){demand, .manual = &demand->at.items[j]});
    }
    if (!holds || !plan->held_locks.count)
        return holds;
    for (int i = 0; i < plan->held_locks.count; i++)
        set_sides(plan, &plan->held_locks.items[i], false);
    Holder holder = {plan, .arena = strewi_arena_create(plan->arena)};
    holder.is_reached = ALLOCATE(holder.arena, bool, plan->grid.cell_count);
    flood(&holder, plan->grid.entry);
    open_only_ways(&holder);
    strewi_arena_destroy(holder.arena);
    strewi_plan_measure(plan);
    for (int i = 0; i < plan->held_locks.count; i++)
        holds &= plan->held_locks.items[i].is_only_way || face(plan, &plan->held_locks.items[i]);
    return holds;
}
