/* Making the plan. One plan follows from a brief, and the briefs are tried until the locks and the starts fit. */
#ifndef STREW_LIB_COOK_PLANNING_PLANNING_H
#define STREW_LIB_COOK_PLANNING_PLANNING_H

#include "lib/cook/cook.h"

typedef struct {
    Arena *arena; /* for the briefs, and the parent of every trial */
    const Ruleset *ruleset;
    int64_t seed;
    bool may_move_exit; /* off a branch that an optional lock needs */
    bool may_cut;       /* as Plan.may_cut */
    bool is_on_spare;   /* it is trying one of many other layouts, so it should give up early */

    /* What the plans that failed have shown. */
    bool lacks_room; /* for the locks or the starts */
    int spares;      /* how many other layouts are worth trying */
    int side_branch; /* as the last such plan's `wanted_branch` */
} Planner;

/* steps.c */

/* Makes the plan of a brief. The locks report to `lock_diagnostics`. Returns NULL after an error. */
Cook *strewi_plan_make(Planner *planner, Arena *arena, Diagnostics *diagnostics, Diagnostics *lock_diagnostics,
                       const Brief *brief);

/* The same in silence, and it moves the exit if the planner may. The caller destroys the arena of the cook. */
Cook *strewi_plan_try(Planner *planner, Brief *brief);

/* Notes that a plan has no room for the locks or the starts. */
void strewi_planner_note_lack(Planner *planner, const Plan *plan);

/* starts.c */

/* The seed that places the starts: the layout's own, a frozen one, or the level's. */
int64_t strewi_starts_seed(const Ruleset *ruleset, int64_t seed);

/* Changes the brief until its plan has the entry under a start, and every other start in reach of it. If that fails,
 * it returns false and leaves the brief whose plan shows why. */
bool strewi_starts_settle(Planner *planner, Brief *brief);

/* Reports a start that the cook would place against its plan. Returns false if there is one. */
bool strewi_starts_verify(const Cook *cook);

#endif
