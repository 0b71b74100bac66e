#include "lib/plan/locks/tree.h"

static void draft_locks(Tree *tree, const LockDemand *demand) {
    uint64_t channel = lock_channel(tree->plan, demand, "locks");
    int count = demand->at.count + draw_whole(demand->count, channel);
    for (int i = 0; i < count; i++)
        PUSH(tree->arena, tree->drafts,
             (Draft){demand, i < demand->at.count ? &demand->at.items[i] : NULL, hash_join(channel, (uint64_t)i), -1,
                     -1});
}

/* Ids run in the order in which the doors are met. */
static void record_locks(Tree *tree) {
    Plan *plan = tree->plan;
    Table by_door = {0};
    for (int i = 0; i < tree->drafts.count; i++)
        strewi_table_set(tree->arena, &by_door, hash_mix((uint64_t)tree->drafts.items[i].door), i);
    const Draft *unsorted = strewi_copy(tree->arena, tree->drafts.items, (size_t)tree->drafts.count * sizeof(Draft));
    int *regions = memset(PLAN_NEEDS(plan, region_of), 0xff, (size_t)plan->grid.cell_count * sizeof(int));
    regions[plan->grid.entry] = 0;
    for (int i = 1; i < plan->order.count; i++) {
        int cell = plan->order.items[i], parent = tree->parents[cell];
        regions[cell] = regions[parent];
        if (tree->flags[cell] & TREE_DOOR) {
            Draft draft = tree->drafts.items[plan->grid.locks.count] =
                unsorted[table_get(&by_door, hash_mix((uint64_t)cell))];
            strewi_lock_add(plan, draft.demand, parent, cell, draft.key);
            regions[cell] = plan->grid.locks.count;
        }
    }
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

bool strewi_locks_place(Plan *plan, CellTest test) {
    const Ruleset *ruleset = plan->ruleset;
    Tree tree = {.plan = plan, .arena = strewi_arena_create(plan->arena), .test = test};
    bool any_manual = false;
    for (int i = 0; i < ruleset->locks.count; i++)
        if (!ruleset->locks.items[i].shortcut) {
            draft_locks(&tree, &ruleset->locks.items[i]);
            any_manual |= ruleset->locks.items[i].at.count > 0;
        }
    bool placed = true;
    if (tree.drafts.count && !plan->grid.route.count) {
        placed = strewi_error(plan->diagnostics, tree.drafts.items[0].demand->json->key_location,
                              "locks need a way from the entry to the exit, and there is none");
    } else if (tree.drafts.count) {
        strewi_tree_grow(&tree);
        placed = strewi_locks_place_manual(&tree) && strewi_locks_place_required(&tree) &&
                 strewi_locks_place_optional(&tree);
        if (placed)
            record_locks(&tree);
        placed = placed && (!any_manual || strewi_locks_check_manual(&tree)) && check_front_doors(plan);
    }
    strewi_arena_destroy(tree.arena);
    return placed;
}
