#include "lib/plan/locks/tree.h"

void strewi_tree_add_cut(Tree *tree, Doors doors) {
    EACH_DOOR (door, doors)
        strewi_table_set(tree->arena, &tree->cuts_by_side, passage_hash(door->between[0], door->between[1]),
                         tree->cuts.count);
    PUSH(tree->arena, tree->cuts, (Cut){doors, CUT_UNMET});
}

/* The cut that has the side between two cells, unless it fails; or NULL. */
static Cut *find_cut(const Tree *tree, int cell, int other) {
    const int index = tree->flags[cell] & TREE_BY_CUT ? table_get(&tree->cuts_by_side, passage_hash(cell, other)) : -1;
    return index >= 0 && tree->cuts.items[index].state != CUT_FAILS ? &tree->cuts.items[index] : NULL;
}

Doors strewi_tree_doors(const Tree *tree, int cell, Door *single) {
    const Cut *cut = find_cut(tree, cell, tree->parents[cell]);
    *single = (Door){{tree->parents[cell], cell}};
    return cut ? cut->doors : (Doors){single, 1, 1};
}

static void hang(Tree *tree, int cell, int parent) {
    if (tree->depths[cell] >= 0)
        return;
    tree->depths[cell] = parent < 0 ? 0 : tree->depths[parent] + 1;
    tree->parents[cell] = parent;
    PUSH(tree->arena, tree->order, cell);
}

/* All that lies before the cut has been reached, so each of its doors should have one side in the tree. */
static void pass_cut(Tree *tree, Cut *cut) {
    cut->state = CUT_HOLDS;
    for (Door *door = cut->doors.items; door < cut->doors.items + cut->doors.count; door++) {
        if (tree->depths[door->between[0]] < 0 && tree->depths[door->between[1]] >= 0)
            door_turn(door);
        if (tree->depths[door->between[0]] < 0 || tree->depths[door->between[1]] >= 0)
            cut->state = CUT_FAILS;
    }
    const Door *first = cut->doors.items;
    EACH_DOOR (door, cut->doors)
        if (tree->depths[door->between[0]] >= 0)
            hang(tree, door->between[1],
                 door == first || cut->state == CUT_FAILS ? door->between[0] : first->between[1]);
}

static void grow_through_cuts(Tree *tree) {
    const Plan *plan = tree->plan;
    tree->depths =
        memset(ALLOCATE(tree->arena, int, plan->grid.cell_count), 0xff, (size_t)plan->grid.cell_count * sizeof(int));
    for (int i = 0; i < tree->cuts.count; i++)
        EACH_DOOR (door, tree->cuts.items[i].doors) {
            tree->flags[door->between[0]] |= TREE_BY_CUT;
            tree->flags[door->between[1]] |= TREE_BY_CUT;
        }
    Integers waiting = {0};
    hang(tree, plan->grid.entry, -1);
    for (int head = 0, passed = 0; head < tree->order.count; head++) {
        const int cell = tree->order.items[head];
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1) {
            const int next = plan_through(plan, cell, lowest_way(ways));
            Cut *cut = find_cut(tree, cell, next);
            if (!cut) {
                hang(tree, next, cell);
            } else if (cut->state == CUT_UNMET) {
                cut->state = CUT_WAITING;
                PUSH(tree->arena, waiting, (int)(cut - tree->cuts.items));
            }
        }
        while (head + 1 == tree->order.count && passed < waiting.count)
            pass_cut(tree, &tree->cuts.items[waiting.items[passed++]]);
    }
    const int length = tree->depths[plan->grid.exit] + 1;
    tree->route = (Integers){ALLOCATE(tree->arena, int, length), length, length};
    for (int cell = plan->grid.exit; cell >= 0; cell = tree->parents[cell])
        tree->route.items[tree->depths[cell]] = cell;
}

typedef struct {
    Tree *tree;
    uint64_t *sums; /* by cell; NULL until there is a loop */
    int ties;
} Loops;

static void add_to_sum(Loops *loops, int cell, uint64_t hash) {
    if (!loops->sums)
        loops->sums = ALLOCATE(loops->tree->arena, uint64_t, loops->tree->plan->grid.cell_count);
    loops->sums[cell] ^= hash;
}

/* No lock may part these two cells, just as if a side joined them. */
static void tie(Loops *loops, int cell, int other) {
    const uint64_t hash = hash_pair(1, loops->ties++, 0);
    add_to_sum(loops, cell, hash);
    add_to_sum(loops, other, hash);
}

static int common_ancestor(const Tree *tree, int cell, int other) {
    while (cell != other)
        if (tree->depths[cell] > tree->depths[other])
            cell = tree->parents[cell];
        else
            other = tree->parents[other];
    return cell;
}

static void add_ties(Loops *loops) {
    const Tree *tree = loops->tree;
    for (int i = 0; i < tree->cuts.count; i++) {
        const Cut *cut = &tree->cuts.items[i];
        for (int j = 1; j < cut->doors.count && cut->state == CUT_HOLDS; j++)
            for (int end = 0; end < 2; end++)
                tie(loops, cut->doors.items[j].between[end], cut->doors.items[0].between[end]);
    }
    /* A shortcut may lead out from behind a lock, but not in. */
    for (int i = 0; i < tree->plan->held_locks.count; i++) {
        const HeldLock *held = &tree->plan->held_locks.items[i];
        for (int j = 0; j < held->doors.count && !held->is_only_way; j++) {
            const int *between = held->doors.items[j].between;
            tie(loops, between[0], held->demand->secret ? between[1] : common_ancestor(tree, between[0], between[1]));
        }
    }
}

/* Each side outside the tree closes a loop, and gives both its cells one hash. Summed by exclusive or from the leaves
 * up, these cancel exactly above the loop, so a side of the tree is a bridge if nothing is left below it. */
static void find_bridges(Tree *tree) {
    const Plan *plan = tree->plan;
    Loops loops = {.tree = tree};
    add_ties(&loops);
    for (int i = tree->order.count - 1; i > 0; i--) {
        int cell = tree->order.items[i];
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1) {
            int other = plan_through(plan, cell, lowest_way(ways));
            if (other != tree->parents[cell] && tree->parents[other] != cell && !find_cut(tree, cell, other))
                add_to_sum(&loops, cell, passage_hash(cell, other));
        }
        if (loops.sums && loops.sums[cell])
            loops.sums[tree->parents[cell]] ^= loops.sums[cell];
        else
            tree->flags[cell] |= TREE_BRIDGE;
    }
}

void strewi_tree_grow(Tree *tree) {
    const Plan *plan = tree->plan;
    const int count = plan->grid.cell_count;
    tree->parents = ALLOCATE(tree->arena, int, count);
    tree->flags = ALLOCATE(tree->arena, uint8_t, count);
    if (tree->cuts.count) {
        grow_through_cuts(tree);
    } else {
        tree->order = plan->order;
        tree->route = plan->grid.route;
        tree->depths = plan->steps;
    }
    const int length = tree->route.count;
    tree->forks = ALLOCATE(tree->arena, int, count);
    tree->by_fork = ALLOCATE(tree->arena, int, count);
    tree->fork_starts = ALLOCATE(tree->arena, int, length + 2);
    for (int i = 0; i < length; i++)
        tree->flags[tree->route.items[i]] |= TREE_ROUTE;
    for (int i = 0; i < tree->order.count; i++) {
        int cell = tree->order.items[i];
        if (!tree->cuts.count)
            tree->parents[cell] = i ? strewi_plan_parent(plan, cell) : -1;
        tree->forks[cell] = tree_is_route(tree, cell) ? tree->depths[cell] : tree->forks[tree->parents[cell]];
        tree->fork_starts[tree->forks[cell] + 2]++;
    }
    for (int fork = 2; fork < length + 2; fork++)
        tree->fork_starts[fork] += tree->fork_starts[fork - 1];
    for (int i = 0; i < tree->order.count; i++)
        tree->by_fork[tree->fork_starts[tree->forks[tree->order.items[i]] + 1]++] = tree->order.items[i];
    find_bridges(tree);
}

void strewi_tree_shut_off(Tree *tree) {
    for (int i = 1; i < tree->order.count; i++) {
        int cell = tree->order.items[i];
        if (tree->flags[tree->parents[cell]] & TREE_SHUT_OFF ||
            (tree->flags[cell] & TREE_DOOR && !tree_is_route(tree, cell)))
            tree->flags[cell] |= TREE_SHUT_OFF;
    }
}

Hindrance strewi_door_hindrance(const Plan *plan, const Door *door, bool cuts) {
    const int before = door->between[0], cell = door->between[1];
    if (plan_is_stair(plan, cell) || plan_is_stair(plan, before) ||
        (plan_room(plan, cell) >= 0 && plan_room(plan, cell) == plan_room(plan, before)) ||
        strewi_plan_share_doorway(plan, cell, before))
        return HINDRANCE_NO_SIDE;
    if (!cuts)
        return HINDRANCE_LOOP;
    const int side = strewi_plan_way(plan, cell, before);
    if (!plan_is_square(plan) && !strewi_side_is_flanked(plan, cell, side))
        return HINDRANCE_OVERLAP;
    if (table_get(&plan->named_sides, side_hash(layout_cell(&plan->grid, cell), side)) >= 0)
        return HINDRANCE_NAMED;
    if (plan->marks[cell] & MARK_BETWEEN_STARTS ||
        (plan->brief.spares_starts && (before == plan->grid.entry || (plan->marks[before] & MARK_BETWEEN_STARTS &&
                                                                      plan->marks[before] & MARK_NAMED))))
        return HINDRANCE_STARTS;
    return NO_HINDRANCE;
}

static Hindrance find_own_hindrance(const Tree *tree, int cell) {
    Door single;
    const Doors doors = strewi_tree_doors(tree, cell, &single);
    Hindrance first = tree->flags[cell] & TREE_DOOR ? HINDRANCE_DOOR : NO_HINDRANCE;
    EACH_DOOR (door, doors) {
        const Hindrance own = strewi_door_hindrance(tree->plan, door, tree->flags[cell] & TREE_BRIDGE);
        first = own < first ? own : first;
    }
    return first;
}

static bool side_passes(const Tree *tree, const LockDemand *demand, int cell) {
    Door single;
    const Doors doors = strewi_tree_doors(tree, cell, &single);
    EACH_DOOR (door, doors)
        if (!door_passes(tree->test, demand, door))
            return false;
    return true;
}

Hindrance strewi_tree_hindrance(const Tree *tree, const LockDemand *demand, int cell) {
    return side_passes(tree, demand, cell) ? find_own_hindrance(tree, cell) : HINDRANCE_WHERE;
}

bool strewi_tree_takes_door(const Tree *tree, const LockDemand *demand, int cell) {
    return find_own_hindrance(tree, cell) == NO_HINDRANCE && side_passes(tree, demand, cell);
}

double strewi_tree_key_score(const Tree *tree, const Draft *draft, int cell) {
    const Plan *plan = tree->plan;
    if (tree->flags[cell] & (TREE_KEY | TREE_SHUT_OFF) ||
        plan->marks[cell] & (MARK_GATE | MARK_NAMED | MARK_LANDING | MARK_COVERED) || plan_is_stair(plan, cell))
        return 0;
    /* A key should be worth a detour: off the route, the farther the likelier, and best at the end of something. */
    double detour = tree->depths[cell] - tree->forks[cell];
    bool is_end = count_sides(plan->grid.cells[cell]) == 1 || plan_room(plan, cell) >= 0;
    double score =
        (detour + 0.01) * (is_end ? 16 : 1) / exponential_of((uint32_t)hash_join(draft->channel, (uint64_t)cell));
    /* Rules on "room" want its middle. */
    if (plan_room(plan, cell) >= 0 && plan->rooms.items[plan_room(plan, cell)].middle == cell &&
        plan->grid.rooms.items[plan_room(plan, cell)].cells.count > 1)
        score *= 1e-12;
    return score;
}

int strewi_tree_find_key(const Tree *tree, const Draft *draft, int first, int end) {
    int best = -1;
    double best_score = 0;
    for (int i = tree->fork_starts[first]; i < tree->fork_starts[end]; i++) {
        const int cell = tree->by_fork[i];
        const double score = strewi_tree_key_score(tree, draft, cell);
        if (score > best_score && tree_passes(tree, &draft->demand->key_where, cell)) {
            best = cell;
            best_score = score;
        }
    }
    return best;
}
