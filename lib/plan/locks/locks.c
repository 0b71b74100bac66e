#include "lib/plan/locks/network.h"
#include "lib/plan/locks/tree.h"

/* A written secret door is placed here only if it is the way to somewhere. */
static Doors secret_doors(const Plan *plan, const ManualLock *manual, int *next) {
    while (*next < plan->held_locks.count && !plan->held_locks.items[*next].demand->secret)
        ++*next;
    if (*next == plan->held_locks.count || plan->held_locks.items[*next].manual != manual)
        return (Doors){0};
    const HeldLock *held = &plan->held_locks.items[(*next)++];
    return held->is_only_way ? held->doors : (Doors){0};
}

static bool draft_locks(Tree *tree) {
    const Plan *plan = tree->plan;
    bool are_found = true;
    for (int index = 0, next_held = 0; index < plan->ruleset->locks.count; index++) {
        const LockDemand *demand = &plan->ruleset->locks.items[index];
        const uint64_t channel = lock_channel(plan, demand, "locks");
        for (int i = 0, count = demand->at.count + draw_whole(demand->count, channel); i < count && !demand->shortcut;
             i++) {
            Draft draft = {demand, i < demand->at.count ? &demand->at.items[i] : NULL, hash_join(channel, (uint64_t)i),
                           -1, .key = -1};
            if (draft.manual && demand->secret)
                draft.written = secret_doors(plan, draft.manual, &next_held);
            else if (draft.manual)
                are_found &= strewi_written_doors(plan, tree->arena, demand, draft.manual, &draft.written);
            if (!draft.manual || !draft.manual->doors.count || draft.written.count)
                PUSH(tree->arena, tree->drafts, draft);
        }
    }
    return are_found;
}

static void flood(const Tree *tree, bool *is_entered, int first, Integers *stack) {
    const Plan *plan = tree->plan;
    is_entered[first] = true;
    PUSH(tree->arena, *stack, first);
    while (stack->count) {
        const int cell = stack->items[--stack->count];
        for (unsigned ways = plan_ways(plan, cell) & ~plan->doors[cell]; ways; ways &= ways - 1) {
            const int next = plan_through(plan, cell, lowest_way(ways));
            if (!is_entered[next]) {
                is_entered[next] = true;
                PUSH(tree->arena, *stack, next);
            }
        }
    }
}

/* Of a lock's doors into one stretch of ground, all but the first are spare. */
static void mark_spare_doors(const Tree *tree) {
    Plan *plan = tree->plan;
    bool *is_entered = ALLOCATE(tree->arena, bool, plan->grid.cell_count);
    Integers stack = {0};
    for (int i = 0; i < plan->grid.locks.count; i++) {
        const Doors doors = plan->grid.locks.items[i].doors;
        for (int j = 0; j < doors.count && doors.count > 1; j++)
            if (is_entered[doors.items[j].between[1]])
                strewi_door_mark_spare(plan, tree->drafts.items[i].demand, &doors.items[j]);
            else
                flood(tree, is_entered, doors.items[j].between[1], &stack);
    }
}

/* Ids run in the order in which the locks are met. */
static void record_locks(Tree *tree) {
    Plan *plan = tree->plan;
    Table by_door = {0};
    for (int i = 0; i < tree->drafts.count; i++)
        strewi_table_set(tree->arena, &by_door, hash_mix((uint64_t)tree->drafts.items[i].door), i);
    const Draft *unsorted = strewi_copy(tree->arena, tree->drafts.items, (size_t)tree->drafts.count * sizeof(Draft));
    int *regions = memset(PLAN_NEEDS(plan, region_of), 0xff, (size_t)plan->grid.cell_count * sizeof(int));
    regions[plan->grid.entry] = 0;
    for (int i = 1; i < tree->order.count; i++) {
        int cell = tree->order.items[i];
        regions[cell] = regions[tree->parents[cell]];
        if (tree->flags[cell] & TREE_DOOR) {
            Draft draft = tree->drafts.items[plan->grid.locks.count] =
                unsorted[table_get(&by_door, hash_mix((uint64_t)cell))];
            Door single;
            strewi_lock_add(plan, draft.demand, strewi_tree_doors(tree, cell, &single), draft.key);
            regions[cell] = plan->grid.locks.count;
        }
    }
    if (tree->cuts.count)
        mark_spare_doors(tree);
}

bool strewi_has_ground_outside(const Ruleset *ruleset) {
    bool has_ground = ruleset->terrain_count > 0;
    for (int i = 0; i < ruleset->rules.count; i++)
        has_ground |= ruleset->rules.items[i].on == SITE_FLOOR && ruleset->rules.items[i].shape >= 0;
    return has_ground;
}

/* The proof ends at the layout's edge, so it would miss a way out of one front door and in at another. */
static bool check_front_doors(const Plan *plan) {
    const Side *doors = plan->grid.front_doors.items;
    for (int i = 1; i < plan->grid.front_doors.count && strewi_has_ground_outside(plan->ruleset); i++)
        if (plan->region_of[doors[i].cell] != plan->region_of[doors[0].cell]) {
            const char *first = strewi_plan_name(plan, doors[0].cell, doors[0].direction);
            return strewi_error(plan->diagnostics, strewi_location_of(plan->ruleset->layout->json, "map"),
                                "the ground outside leads round a lock, from the front door at %s to the one at %s; "
                                "wall one of them up",
                                first, strewi_plan_name(plan, doors[i].cell, doors[i].direction));
        }
    return true;
}

/* Attempt 0 has single doors, beside those that are written. Then come both variations of 2, 4 and 8 doors. */
enum { LAST_ATTEMPT = 6 };

static int max_doors_of(int attempt) {
    return MAX_CUT_DOORS >> (LAST_ATTEMPT - attempt) / 2;
}

/* A tree in an arena of its own, with the drafts of one that has not grown. */
static Tree plant(const Tree *drafted, int attempt) {
    Tree tree = {drafted->plan, strewi_arena_create(drafted->arena), .test = drafted->test};
    for (int i = 0; i < drafted->drafts.count; i++) {
        PUSH(tree.arena, tree.drafts, drafted->drafts.items[i]);
        if (drafted->drafts.items[i].written.count > 1)
            strewi_tree_add_cut(&tree, drafted->drafts.items[i].written);
    }
    if (attempt)
        strewi_tree_find_cuts(&tree, max_doors_of(attempt), !(attempt & 1));
    strewi_tree_grow(&tree);
    return tree;
}

static bool place_random(Tree *tree) {
    return strewi_locks_place_required(tree) && strewi_locks_place_optional(tree);
}

/* Leaves the tree of the first attempt that has room for all. Failing that, the one with the most cuts says why. */
static bool place_with_cuts(const Tree *drafted, Tree *tree) {
    Plan *plan = drafted->plan;
    Diagnostics *diagnostics = plan->diagnostics, muted = {.muted = true};
    plan->diagnostics = &muted;
    bool placed = place_random(tree);
    int richest = 0;
    for (int attempt = 1, most = tree->cuts.count; !placed && attempt <= LAST_ATTEMPT; attempt++) {
        strewi_arena_destroy(tree->arena);
        *tree = plant(drafted, attempt);
        if (!strewi_locks_place_manual(tree))
            continue;
        placed = place_random(tree);
        richest = tree->cuts.count > most ? attempt : richest;
        most = max_int(most, tree->cuts.count);
    }
    plan->diagnostics = diagnostics;
    if (placed || diagnostics->muted)
        return placed;
    *tree = plant(drafted, richest);
    return strewi_locks_place_manual(tree) && place_random(tree);
}

static bool place_drafts(const Tree *drafted) {
    const Plan *plan = drafted->plan;
    if (!plan->grid.route.count)
        return strewi_error(plan->diagnostics, drafted->drafts.items[0].demand->json->key_location,
                            "locks need a way from the entry to the exit, and there is none");
    if (!strewi_locks_check_sides(drafted))
        return false;
    Tree tree = plant(drafted, 0);
    if (!strewi_locks_place_manual(&tree) || !(plan->may_cut ? place_with_cuts(drafted, &tree) : place_random(&tree)))
        return false;
    record_locks(&tree);
    bool any_manual = false;
    for (int i = 0; i < tree.drafts.count; i++)
        any_manual |= tree.drafts.items[i].manual != NULL;
    return (!any_manual || strewi_locks_check_manual(&tree)) && check_front_doors(plan);
}

bool strewi_locks_place(Plan *plan, CellTest test) {
    Tree drafted = {.plan = plan, .arena = strewi_arena_create(plan->arena), .test = test};
    const bool placed = draft_locks(&drafted) && (!drafted.drafts.count || place_drafts(&drafted));
    strewi_arena_destroy(drafted.arena);
    return placed;
}
