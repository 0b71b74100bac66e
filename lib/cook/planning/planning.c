/* Which plan a level gets. The seed's own comes first, then other layouts, then one with its exit
 * moved. Last, all those are tried again with locks of several doors. */
#include "lib/cook/planning/planning.h"

#include "registry/start.h"

static bool solve(Planner *planner, Brief *brief) {
    if (strewi_starts_shape_plan(planner->ruleset))
        return strewi_starts_settle(planner, brief);
    Cook *cook = strewi_plan_try(planner, brief);
    strewi_arena_destroy(cook ? cook->arena : NULL);
    return cook;
}

/* Returns a value for the layout's "seed" whose plan has room, and makes that the brief's; or -1. */
static int find_spare_plan(Planner planner, Brief *brief) {
    planner.is_on_spare = true;
    for (int attempt = 0, spares = planner.spares; attempt < spares; attempt++) {
        int spare = index_of(hash_join(brief->seed, (uint64_t)attempt), 1000000000);
        Brief other = {hash_mix((uint64_t)spare), .start_seed = brief->start_seed};
        if (solve(&planner, &other)) {
            *brief = other;
            return spare;
        }
    }
    return -1;
}

static Cook *make_final(Planner *planner, Arena *arena, Diagnostics *diagnostics, const Brief *brief, bool is_solved) {
    const Ruleset *ruleset = planner->ruleset;
    Cook *cook = strewi_plan_make(planner, arena, diagnostics, diagnostics, brief);
    bool is_known = is_solved && strewi_starts_seed(ruleset, planner->seed) == planner->seed;
    return cook && (is_known || !strewi_starts_shape_plan(ruleset) || strewi_starts_verify(cook)) ? cook : NULL;
}

static bool has_random_doors(const Ruleset *ruleset) {
    bool has = false;
    for (int i = 0; i < ruleset->locks.count; i++)
        has |= strewi_lock_draws_doors(&ruleset->locks.items[i]);
    return has;
}

/* Returns NULL after an error; or without one, and with `may_cut` set, if it is to be called again. */
static Cook *search(Planner *planner, Arena *arena, Diagnostics *diagnostics) {
    const Ruleset *ruleset = planner->ruleset;
    const Brief first = {plan_seed(ruleset, planner->seed),
                         .start_seed = hash_mix((uint64_t)strewi_starts_seed(ruleset, planner->seed))};
    Brief own = first, other = first;
    if (!strewi_starts_shape_plan(ruleset)) {
        Cook *cook = strewi_plan_make(planner, arena, diagnostics, &(Diagnostics){.muted = true}, &own);
        if (!planner->lacks_room)
            return cook;
    } else if (!strewi_starts_check(planner->arena, diagnostics, ruleset)) {
        return NULL;
    } else if (strewi_starts_settle(planner, &own)) {
        return make_final(planner, arena, diagnostics, &own, true);
    }
    int spare = find_spare_plan(*planner, &other);
    const Json *kept = strewi_written(ruleset->layout->json, "seed");
    if (spare >= 0 && !kept)
        return make_final(planner, arena, diagnostics, &other, true);
    planner->may_move_exit = planner->side_branch >= 0;
    own = planner->may_move_exit ? first : own;
    bool is_solved = planner->may_move_exit && solve(planner, &own);
    if (!is_solved && !planner->may_cut && has_random_doors(ruleset)) {
        *planner = (Planner){planner->arena, ruleset, planner->seed, .may_cut = true, .side_branch = -1};
        return NULL;
    }
    Cook *cook = make_final(planner, arena, diagnostics, &own, is_solved);
    if (!cook && spare >= 0 && ruleset->locks.count)
        strewi_error(diagnostics, kept->location,
                     "this seed keeps a plan with no room for the locks; %d gives the one that a level of this seed "
                     "takes in its place",
                     spare);
    return cook;
}

Cook *strewi_cook_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int64_t seed) {
    /* Another layout of a written graph has the same cycles. */
    const bool cuts_at_once = ruleset->layout && ruleset->layout->nodes.count;
    Planner planner = {strewi_arena_create(arena), ruleset, seed, .may_cut = cuts_at_once, .side_branch = -1};
    Cook *cook = search(&planner, arena, diagnostics);
    if (planner.may_cut && !cuts_at_once)
        cook = search(&planner, arena, diagnostics);
    strewi_arena_destroy(planner.arena);
    return cook;
}
