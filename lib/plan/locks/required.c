/* Locks on the route. Their doors are spread along it in a drawn order, and each key goes before its door: if it can,
 * in the stretch just before. */
#include "base/heap.h"
#include "base/pulse.h"
#include "lib/plan/locks/tree.h"

enum { MAX_ORDERS = 24, ORDER_BUDGET_CELLS = 2000000 };

typedef struct {
    Tree *tree;
    Integers order;    /* of the drafts whose doors are not written */
    Integers searched; /* drafts whose key this attempt placed */
    int *latest;       /* for each in `order`, the last index on the route that leaves room for those after it */
    const Draft *stuck;
    bool lacks_key;
} Attempt;

static int door_cell(const Tree *tree, int index) {
    return tree->route.items[index];
}

static void take_key(Attempt *attempt, Draft *draft, int key) {
    draft->key = key;
    attempt->tree->flags[key] |= TREE_KEY;
    PUSH(attempt->tree->arena, attempt->searched, (int)(draft - attempt->tree->drafts.items));
}

/* Looks from `first` up to `end`, and then ever farther back. */
static int find_key_before(const Tree *tree, const Draft *draft, int first, int end) {
    for (int span = max_int(end - first, 1); end > 0; end = first, first = max_int(first - span, 0), span *= 2) {
        int key = strewi_tree_find_key(tree, draft, first, end);
        if (key >= 0)
            return key;
    }
    return -1;
}

static bool find_latest(Attempt *attempt) {
    const Tree *tree = attempt->tree;
    for (int i = attempt->order.count - 1, index = tree->route.count - 1; i >= 0; i--, index--) {
        attempt->stuck = &tree->drafts.items[attempt->order.items[i]];
        while (index > 0 && !strewi_tree_takes_door(tree, attempt->stuck->demand, door_cell(tree, index)))
            index--;
        if (index <= 0)
            return false;
        attempt->latest[i] = index;
    }
    return true;
}

/* Returns the door's index on the route, or 0. */
static int place_door(Attempt *attempt, Draft *draft, int previous, int wanted, int latest) {
    Tree *tree = attempt->tree;
    int index = min_int(max_int(wanted, previous + 1), latest), searched = 0;
    for (; index <= latest; index++) {
        if (!strewi_tree_takes_door(tree, draft->demand, door_cell(tree, index)))
            continue;
        if (draft->key < 0) {
            int key = searched ? strewi_tree_find_key(tree, draft, searched, index)
                               : find_key_before(tree, draft, previous, index);
            searched = index;
            if (key >= 0)
                take_key(attempt, draft, key);
        }
        if (draft->key >= 0 && tree->forks[draft->key] < index) {
            draft->door = door_cell(tree, index);
            tree->flags[draft->door] |= TREE_DOOR;
            return index;
        }
    }
    return 0;
}

static bool place_written_doors_keys(Attempt *attempt) {
    Tree *tree = attempt->tree;
    Heap doors = {0};
    for (int i = 0; i < tree->drafts.count; i++)
        if (tree->drafts.items[i].door >= 0 && tree_is_route(tree, tree->drafts.items[i].door))
            PUSH(tree->arena, doors, (Ranked){(uint64_t)tree->forks[tree->drafts.items[i].door], i});
    strewi_heap_order(&doors);
    for (int previous = 0; doors.count;) {
        Draft *draft = &tree->drafts.items[strewi_heap_pop(&doors)];
        int index = tree->forks[draft->door],
            key = draft->key < 0 ? find_key_before(tree, draft, previous, index) : draft->key;
        if (key < 0)
            return strewi_key_report(tree, draft, index);
        take_key(attempt, draft, key);
        previous = index;
    }
    return true;
}

static bool try_order(Attempt *attempt, int number) {
    Tree *tree = attempt->tree;
    Heap heap = {0};
    for (int i = 0; i < attempt->order.count; i++)
        PUSH(tree->arena, heap,
             (Ranked){hash_join(tree->drafts.items[attempt->order.items[i]].channel, (uint64_t)number),
                      attempt->order.items[i]});
    strewi_heap_order(&heap);
    for (int i = 0; i < attempt->order.count; i++)
        attempt->order.items[i] = strewi_heap_pop(&heap);
    attempt->searched.count = 0;
    attempt->lacks_key = false;
    if (!find_latest(attempt))
        return false;
    attempt->lacks_key = true;
    for (int i = 0, previous = 0; i < attempt->order.count; i++) {
        Draft *draft = &tree->drafts.items[attempt->order.items[i]];
        /* A share of what is left, so that a door which had to go farther does not crowd the next. */
        double share = (0.7 + 0.6 * unit_of(draft->channel)) / (attempt->order.count - i + 1);
        int wanted = previous + (int)(share * (tree->route.count - previous));
        attempt->stuck = draft;
        previous = place_door(attempt, draft, previous, wanted, attempt->latest[i]);
        if (!previous)
            return false;
    }
    return true;
}

static void undo(Attempt *attempt) {
    Tree *tree = attempt->tree;
    for (int i = 0; i < attempt->searched.count; i++) {
        Draft *draft = &tree->drafts.items[attempt->searched.items[i]];
        tree->flags[draft->key] &= (uint8_t)~TREE_KEY;
        draft->key = -1;
    }
    for (int i = 0; i < attempt->order.count; i++) {
        Draft *draft = &tree->drafts.items[attempt->order.items[i]];
        if (draft->door >= 0)
            tree->flags[draft->door] &= (uint8_t)~TREE_DOOR;
        draft->door = -1;
    }
}

static bool report(const Attempt *attempt) {
    const Tree *tree = attempt->tree;
    const LockDemand *demand = attempt->stuck->demand;
    const Plan *plan = tree->plan;
    if (attempt->lacks_key && attempt->stuck->key >= 0)
        return strewi_error(
            plan->diagnostics, attempt->stuck->manual->key.cell.location,
            "beyond this key the way to the exit has no place left for its door; move the key nearer the entry");
    int places = 0, last = 0, doors = attempt->order.count;
    Hindrance farthest = HINDRANCE_WHERE;
    for (int index = 1; index < tree->route.count; index++) {
        Hindrance hindrance = strewi_tree_hindrance(tree, demand, door_cell(tree, index));
        farthest = hindrance > farthest ? hindrance : farthest;
        places += hindrance == NO_HINDRANCE;
        last = hindrance == NO_HINDRANCE ? index : last;
    }
    if (!places)
        return strewi_hindrance_report(tree, demand, farthest, "on the way from entry to exit");
    if (attempt->lacks_key && (doors == 1 || strewi_tree_find_key(tree, attempt->stuck, 0, last) < 0))
        return strewi_key_report(tree, attempt->stuck, last);
    bool is_filtered = attempt->lacks_key ? demand->key_where.count : demand->where.count;
    const char *advice = strewi_format(tree->arena, "%s%s", fewer_or(tree_count_drafts(tree, demand)),
                                       is_filtered ? "widen the filter" : "make the layout larger");
    if (attempt->lacks_key)
        return strewi_error(plan->diagnostics, strewi_location_of(demand->json, is_filtered ? "key_where" : "count"),
                            "the locks need %d keys, and lock \"%s\" has too few free cells%s before its doors; %s",
                            doors, demand->json->key, is_filtered ? " that pass \"key_where\"" : "", advice);
    return strewi_error(
        plan->diagnostics, strewi_location_of(demand->json, is_filtered ? "where" : "count"),
        "the locks need %d doors on the way from entry to exit, but that way is %d cells long and has %d "
        "place%s for \"%s\"; %s",
        doors, plan->grid.route.count, places, places == 1 ? "" : "s", demand->json->key, advice);
}

bool strewi_locks_place_required(Tree *tree) {
    Attempt attempt = {.tree = tree, .latest = ALLOCATE(tree->arena, int, tree->drafts.count)};
    if (!place_written_doors_keys(&attempt))
        return false;
    for (int i = 0; i < tree->drafts.count; i++)
        if (tree->drafts.items[i].door < 0 && !tree->drafts.items[i].demand->optional)
            PUSH(tree->arena, attempt.order, i);
    if (attempt.order.count && attempt.order.count >= tree->route.count) {
        attempt.stuck = &tree->drafts.items[attempt.order.items[0]];
        return report(&attempt);
    }
    for (int number = 0;
         number < MAX_ORDERS && (number < 2 || number * (double)tree->plan->grid.cell_count < ORDER_BUDGET_CELLS);
         number++) {
        if (try_order(&attempt, number))
            return true;
        undo(&attempt);
        strewi_pulse(tree->arena, tree->plan->grid.cell_count);
    }
    return report(&attempt);
}
