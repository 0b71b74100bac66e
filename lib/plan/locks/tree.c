#include "lib/plan/locks/tree.h"

/* Each side outside the tree closes a loop, and gives both its cells one hash. Summed by exclusive or from the leaves
 * up, these cancel exactly above the loop, so a side of the tree is a bridge if nothing is left below it. */
static void find_bridges(Tree *tree) {
    const Plan *plan = tree->plan;
    uint64_t *sums = NULL;
    for (int i = plan->order.count - 1; i > 0; i--) {
        int cell = plan->order.items[i];
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1) {
            int other = plan_through(plan, cell, lowest_way(ways));
            if (other == tree->parents[cell] || tree->parents[other] == cell)
                continue;
            sums = sums ? sums : ALLOCATE(tree->arena, uint64_t, plan->grid.cell_count);
            sums[cell] ^= hash_pair(0, min_int(cell, other), max_int(cell, other));
        }
        if (sums && sums[cell])
            sums[tree->parents[cell]] ^= sums[cell];
        else
            tree->flags[cell] |= TREE_BRIDGE;
    }
}

void strewi_tree_grow(Tree *tree) {
    const Plan *plan = tree->plan;
    int count = plan->grid.cell_count, length = plan->grid.route.count;
    tree->parents = ALLOCATE(tree->arena, int, count);
    tree->forks = ALLOCATE(tree->arena, int, count);
    tree->flags = ALLOCATE(tree->arena, uint8_t, count);
    tree->by_fork = ALLOCATE(tree->arena, int, count);
    tree->fork_starts = ALLOCATE(tree->arena, int, length + 2);
    for (int i = 0; i < plan->order.count; i++) {
        int cell = plan->order.items[i];
        tree->parents[cell] = i ? strewi_plan_parent(plan, cell) : -1;
        tree->forks[cell] = !i || plan->marks[cell] & MARK_ROUTE ? plan->steps[cell] : tree->forks[tree->parents[cell]];
        tree->fork_starts[tree->forks[cell] + 2]++;
    }
    for (int fork = 2; fork < length + 2; fork++)
        tree->fork_starts[fork] += tree->fork_starts[fork - 1];
    for (int i = 0; i < plan->order.count; i++)
        tree->by_fork[tree->fork_starts[tree->forks[plan->order.items[i]] + 1]++] = plan->order.items[i];
    find_bridges(tree);
}

void strewi_tree_shut_off(Tree *tree) {
    const Plan *plan = tree->plan;
    for (int i = 1; i < plan->order.count; i++) {
        int cell = plan->order.items[i];
        if (tree->flags[tree->parents[cell]] & TREE_SHUT_OFF ||
            (tree->flags[cell] & TREE_DOOR && !(plan->marks[cell] & MARK_ROUTE)))
            tree->flags[cell] |= TREE_SHUT_OFF;
    }
}

static Hindrance find_own_hindrance(const Tree *tree, int cell) {
    const Plan *plan = tree->plan;
    int before = tree->parents[cell];
    if (plan_is_stair(plan, cell) || plan_is_stair(plan, before) ||
        (plan_room(plan, cell) >= 0 && plan_room(plan, cell) == plan_room(plan, before)))
        return HINDRANCE_NO_SIDE;
    if (!(tree->flags[cell] & TREE_BRIDGE))
        return HINDRANCE_LOOP;
    if (!plan_is_square(plan) && !strewi_side_is_flanked(plan, cell, strewi_plan_way(plan, cell, before)))
        return HINDRANCE_OVERLAP;
    if (table_get(&plan->named_sides, side_hash(layout_cell(&plan->grid, cell), strewi_plan_way(plan, cell, before))) >=
        0)
        return HINDRANCE_NAMED;
    if (plan->marks[cell] & MARK_BETWEEN_STARTS ||
        (plan->brief.spares_starts && (before == plan->grid.entry || (plan->marks[before] & MARK_BETWEEN_STARTS &&
                                                                      plan->marks[before] & MARK_NAMED))))
        return HINDRANCE_STARTS;
    return tree->flags[cell] & TREE_DOOR ? HINDRANCE_DOOR : NO_HINDRANCE;
}

static bool side_passes(const Tree *tree, const LockDemand *demand, int cell) {
    return tree_passes(tree, &demand->where, cell) || tree_passes(tree, &demand->where, tree->parents[cell]);
}

Hindrance strewi_tree_hindrance(const Tree *tree, const LockDemand *demand, int cell) {
    return side_passes(tree, demand, cell) ? find_own_hindrance(tree, cell) : HINDRANCE_WHERE;
}

bool strewi_tree_takes_door(const Tree *tree, const LockDemand *demand, int cell) {
    return find_own_hindrance(tree, cell) == NO_HINDRANCE && side_passes(tree, demand, cell);
}

int strewi_tree_find_key(const Tree *tree, const Draft *draft, int first, int end) {
    const Plan *plan = tree->plan;
    int best = -1;
    double best_score = 0;
    for (int i = tree->fork_starts[first]; i < tree->fork_starts[end]; i++) {
        int cell = tree->by_fork[i];
        if (tree->flags[cell] & (TREE_KEY | TREE_SHUT_OFF) ||
            plan->marks[cell] & (MARK_GATE | MARK_NAMED | MARK_LANDING | MARK_COVERED) || plan_is_stair(plan, cell))
            continue;
        /* A key should be worth a detour: off the route, the farther the likelier, and best at the end of something. */
        double detour = plan->steps[cell] - tree->forks[cell];
        bool is_end = count_sides(plan->grid.cells[cell]) == 1 || plan_room(plan, cell) >= 0;
        double score =
            (detour + 0.01) * (is_end ? 16 : 1) / exponential_of((uint32_t)hash_join(draft->channel, (uint64_t)cell));
        /* Rules on "room" want its middle. */
        if (plan_room(plan, cell) >= 0 && plan->rooms.items[plan_room(plan, cell)].middle == cell &&
            plan->grid.rooms.items[plan_room(plan, cell)].cells.count > 1)
            score *= 1e-12;
        if (score > best_score && tree_passes(tree, &draft->demand->key_where, cell)) {
            best = cell;
            best_score = score;
        }
    }
    return best;
}
