/* Locks on side branches. No random door shuts off a key or another door, so none is ever needed. */
#include "base/heap.h"
#include "lib/plan/locks/tree.h"

static void mark_way_to(Tree *tree, int cell) {
    for (; cell >= 0 && !(tree->flags[cell] & TREE_LEADS_ON); cell = tree->parents[cell])
        tree->flags[cell] |= TREE_LEADS_ON;
}

static bool is_behind_side_door(const Tree *tree, int cell) {
    for (; !(tree->plan->marks[cell] & MARK_ROUTE); cell = tree->parents[cell])
        if (tree->flags[cell] & TREE_DOOR)
            return true;
    return false;
}

static void shut_off_behind(Tree *tree, int door, Integers *stack) {
    const Plan *plan = tree->plan;
    PUSH(tree->arena, *stack, door);
    while (stack->count) {
        int cell = stack->items[--stack->count];
        tree->flags[cell] ^= TREE_SHUT_OFF;
        for (unsigned ways = plan->grid.cells[cell] & OPEN_WAYS; ways; ways &= ways - 1)
            if (tree->parents[plan_through(plan, cell, lowest_way(ways))] == cell)
                PUSH(tree->arena, *stack, plan_through(plan, cell, lowest_way(ways)));
    }
}

/* A key goes no later than the fork of its door, so that it is in reach as soon as the door is; and near it if it can.
 * Forks before `first` are known to have no cell for it. */
static bool place_key(Tree *tree, Draft *draft, int first) {
    int end = tree->forks[draft->door] + 1;
    for (int span = 16; draft->key < 0 && end > first; end -= span, span *= 2)
        draft->key = strewi_tree_find_key(tree, draft, max_int(end - span, first), end);
    if (draft->key < 0)
        return false;
    tree->flags[draft->key] |= TREE_KEY;
    mark_way_to(tree, draft->key);
    return true;
}

static void rank_doors(Tree *tree, const LockDemand *demand, Heap *doors) {
    const Plan *plan = tree->plan;
    uint64_t channel = lock_channel(plan, demand, "side doors");
    doors->count = 0;
    for (int i = 1; i < plan->order.count; i++) {
        int cell = plan->order.items[i];
        if (plan->marks[cell] & MARK_ROUTE || !strewi_tree_takes_door(tree, demand, cell))
            continue;
        /* A door into a room guards something, so those come first. */
        uint64_t bits = hash_join(channel, (uint64_t)cell) >> 1;
        PUSH(tree->arena, *doors, (Ranked){plan_room(plan, cell) >= 0 ? bits : bits | (uint64_t)1 << 63, cell});
    }
    strewi_heap_order(doors);
}

static bool place_door(Tree *tree, Draft *draft, Heap *doors, Integers *stack) {
    for (int first = 0; doors->count;) {
        int cell = strewi_heap_pop(doors), fork = tree->forks[cell];
        if (fork < first || tree->flags[cell] & (TREE_LEADS_ON | TREE_SHUT_OFF) ||
            (draft->key >= 0 && (tree->forks[draft->key] > tree->forks[cell] || is_behind_side_door(tree, draft->key))))
            continue;
        draft->door = cell;
        shut_off_behind(tree, cell, stack);
        if (place_key(tree, draft, first)) {
            tree->flags[cell] |= TREE_DOOR;
            mark_way_to(tree, cell);
            return true;
        }
        shut_off_behind(tree, cell, stack);
        first = fork + (strewi_tree_find_key(tree, draft, fork, fork + 1) < 0);
    }
    return false;
}

bool strewi_locks_place_optional(Tree *tree) {
    Diagnostics *diagnostics = tree->plan->diagnostics;
    for (int i = 0; i < tree->drafts.count; i++) {
        mark_way_to(tree, tree->drafts.items[i].key);
        mark_way_to(tree, tree->drafts.items[i].door);
    }
    Heap doors = {0};
    Integers stack = {0};
    const LockDemand *ranked = NULL;
    for (int i = 0, placed = 0; i < tree->drafts.count; i++) {
        Draft *draft = &tree->drafts.items[i];
        const LockDemand *demand = draft->demand;
        if (draft->door >= 0) {
            if (!place_key(tree, draft, 0))
                return strewi_error(diagnostics, draft->manual->door.location,
                                    "before this door there is no free cell%s for its key",
                                    demand->key_where.count ? " that passes \"key_where\"" : "");
            continue;
        }
        if (!ranked || ranked != demand) {
            rank_doors(tree, ranked = demand, &doors);
            placed = 0;
        }
        if (!place_door(tree, draft, &doors, &stack))
            return strewi_error(diagnostics, strewi_location_of(demand->json, demand->where.count ? "where" : "count"),
                                "after %d doors, lock \"%s\" finds no other side branch%s with a cell for its key "
                                "before it; ask for fewer",
                                placed, demand->json->key, demand->where.count ? " that passes \"where\"" : "");
        placed++;
    }
    return true;
}
