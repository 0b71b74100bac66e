/* Locks on side branches. No random door shuts off a key or another door, so none is ever needed. */
#include "base/heap.h"
#include "lib/plan/locks/tree.h"

static void mark_way_to(Tree *tree, int cell) {
    for (; cell >= 0 && !(tree->flags[cell] & TREE_LEADS_ON); cell = tree->parents[cell])
        tree->flags[cell] |= TREE_LEADS_ON;
}

static bool is_behind_side_door(const Tree *tree, int cell) {
    for (; !tree_is_route(tree, cell); cell = tree->parents[cell])
        if (tree->flags[cell] & TREE_DOOR)
            return true;
    return false;
}

/* Each cell's children, as a list that ends with 0. Its items are cells plus one. */
typedef struct {
    int *firsts, *nexts;
    Integers stack;
} Children;

static Children list_children(const Tree *tree) {
    const int count = tree->plan->grid.cell_count;
    Children children = {ALLOCATE(tree->arena, int, count), .nexts = ALLOCATE(tree->arena, int, count)};
    for (int i = 1; i < tree->order.count; i++) {
        const int cell = tree->order.items[i];
        children.nexts[cell] = children.firsts[tree->parents[cell]];
        children.firsts[tree->parents[cell]] = cell + 1;
    }
    return children;
}

static void shut_off_behind(Tree *tree, int door, Children *children) {
    Integers *stack = &children->stack;
    PUSH(tree->arena, *stack, door);
    while (stack->count) {
        int cell = stack->items[--stack->count];
        tree->flags[cell] ^= TREE_SHUT_OFF;
        for (int child = children->firsts[cell]; child; child = children->nexts[child - 1])
            PUSH(tree->arena, *stack, child - 1);
    }
}

/* A key goes no later than the fork of its door, so that it is in reach as soon as the door is; and near it if it can.
 * Forks before `first` are known to have no cell for it. */
static bool place_key(Tree *tree, Draft *draft, int first) {
    if (draft->demand->secret)
        return true;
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
    for (int i = 1; i < tree->order.count; i++) {
        int cell = tree->order.items[i];
        if (tree_is_route(tree, cell) || !strewi_tree_takes_door(tree, demand, cell))
            continue;
        /* A door into a room guards something, so those come first. */
        uint64_t bits = hash_join(channel, (uint64_t)cell) >> 1;
        PUSH(tree->arena, *doors, (Ranked){plan_room(plan, cell) >= 0 ? bits : bits | (uint64_t)1 << 63, cell});
    }
    strewi_heap_order(doors);
}

static bool place_door(Tree *tree, Draft *draft, Heap *doors, Children *children) {
    for (int first = 0; doors->count;) {
        int cell = strewi_heap_pop(doors), fork = tree->forks[cell];
        if (fork < first || tree->flags[cell] & (TREE_LEADS_ON | TREE_SHUT_OFF) ||
            (draft->key >= 0 && (tree->forks[draft->key] > tree->forks[cell] || is_behind_side_door(tree, draft->key))))
            continue;
        draft->door = cell;
        shut_off_behind(tree, cell, children);
        if (place_key(tree, draft, first)) {
            tree->flags[cell] |= TREE_DOOR;
            mark_way_to(tree, cell);
            return true;
        }
        shut_off_behind(tree, cell, children);
        first = fork + (strewi_tree_find_key(tree, draft, fork, fork + 1) < 0);
    }
    return false;
}

/* The last door on the route that the lock could have had. One that leads into what "where" names comes first. */
static int find_wanted_branch(const Tree *tree, const LockDemand *demand) {
    const Integers *route = &tree->route;
    int found = -1;
    for (int index = route->count - 1; index > 0; index--) {
        int cell = route->items[index];
        if (strewi_tree_hindrance(tree, demand, cell) < HINDRANCE_DOOR)
            continue;
        if (tree_passes(tree, &demand->where, cell))
            return cell;
        found = found < 0 ? cell : found;
    }
    return found;
}

static bool report(const Tree *tree, const Draft *draft, int placed) {
    Plan *plan = tree->plan;
    const LockDemand *demand = draft->demand;
    int on_route = find_wanted_branch(tree, demand), free = -1, sides = 0, wanted = tree_count_drafts(tree, demand);
    plan->wanted_branch = plan->exit_is_free && demand->where.count ? on_route : -1;
    Hindrance farthest = HINDRANCE_WHERE;
    for (int i = 1; i < tree->order.count; i++) {
        int cell = tree->order.items[i];
        if (tree_is_route(tree, cell))
            continue;
        Hindrance hindrance = strewi_tree_hindrance(tree, demand, cell);
        farthest = hindrance > farthest ? hindrance : farthest;
        sides++;
        if (hindrance == NO_HINDRANCE && !(tree->flags[cell] & (TREE_LEADS_ON | TREE_SHUT_OFF)) &&
            (free < 0 || tree->forks[cell] > tree->forks[free]))
            free = cell;
    }
    const char *name = demand->json->key, *passing = demand->where.count ? " that passes \"where\"" : "";
    Location location = strewi_location_of(demand->json, demand->where.count ? "where" : "count");
    if (free >= 0 && draft->key >= 0)
        return strewi_error(plan->diagnostics, draft->manual->key.cell.location,
                            "beyond this key there is no side branch%s for its door; move the key nearer the entry",
                            passing);
    if (free >= 0)
        return strewi_key_report(tree, draft, tree->forks[free] + 1);
    if (placed)
        return strewi_error(plan->diagnostics, strewi_location_of(demand->json, "count"),
                            "lock \"%s\" needs %d side branches%s, and finds only %d; ask for fewer, or %s", name,
                            wanted, demand->where.count ? " that pass \"where\"" : "", placed,
                            demand->where.count ? "widen the filter" : "make the layout larger");
    if (farthest == NO_HINDRANCE)
        return strewi_error(plan->diagnostics, location,
                            "lock \"%s\" needs a side branch, and each%s is taken by another lock's key or door; make "
                            "the layout larger",
                            name, passing);
    if (on_route >= 0 && demand->where.count && farthest <= HINDRANCE_NO_SIDE)
        return strewi_error(plan->diagnostics, location,
                            "lock \"%s\" is \"%s\", but the exit at %s lies behind every door that passes "
                            "\"where\"; move the exit",
                            name, optional_word(demand), strewi_plan_name(plan, plan->grid.exit, -1));
    if (!sides)
        return strewi_error(plan->diagnostics, location,
                            "lock \"%s\" needs a side branch, and every cell is on the way to the exit; add one, or "
                            "remove \"%s\"",
                            name, optional_word(demand));
    return strewi_hindrance_report(tree, demand, farthest, "off the way to the exit");
}

bool strewi_locks_place_optional(Tree *tree) {
    for (int i = 0; i < tree->drafts.count; i++) {
        mark_way_to(tree, tree->drafts.items[i].key);
        mark_way_to(tree, tree->drafts.items[i].door);
    }
    Heap doors = {0};
    Children children = {0};
    const LockDemand *ranked = NULL;
    for (int i = 0, placed = 0; i < tree->drafts.count; i++) {
        Draft *draft = &tree->drafts.items[i];
        const LockDemand *demand = draft->demand;
        if (draft->door >= 0) {
            if (!place_key(tree, draft, 0))
                return strewi_key_report(tree, draft, tree->forks[draft->door] + 1);
            continue;
        }
        if (!children.firsts)
            children = list_children(tree);
        if (!ranked || ranked != demand) {
            rank_doors(tree, ranked = demand, &doors);
            placed = 0;
        }
        if (!place_door(tree, draft, &doors, &children))
            return report(tree, draft, placed);
        placed++;
    }
    return true;
}
