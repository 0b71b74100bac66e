/* Locks and keys, correct by construction.
 *
 * A door stands only on a bridge of the plan: a side without which the level falls in two. Loops open afterwards, and
 * only inside one region between doors. A required door is on the way to the exit, and its key lies where only the
 * doors before it need opening. That also holds for keys that are used up: whenever a door can be reached, so can a key
 * for each door that can, so no order of spending strands the player. */
#ifndef STREW_LIB_PLAN_LOCKS_LOCKS_H
#define STREW_LIB_PLAN_LOCKS_LOCKS_H

#include "lib/plan/plan.h"

/* Whether a cell passes a filter. */
typedef struct {
    bool (*passes)(void *context, const Filter *filter, int cell);
    void *context;
} CellTest;

/* Places doors and keys on a measured plan with a route, and sets its regions. Returns false after an error. */
bool strewi_locks_place(Plan *plan, CellTest test);
/* Opens the one-way shortcuts. They come last, as no distance counts them. Returns false after an error. */
bool strewi_shortcuts_place(Plan *plan, CellTest test);
/* Whether there may be ground beyond a front door, which could then lead round a lock. */
bool strewi_has_ground_outside(const Ruleset *ruleset);
/* Fills in the walkthrough and the design figures. */
void strewi_walkthrough_find(Plan *plan);

/* Shared inside this folder. */

static inline uint64_t lock_channel(const Plan *plan, const LockDemand *demand, const char *purpose) {
    return hash_join(hash_join(plan_channel(plan, purpose), hash_name(demand->json->key)), (uint64_t)demand->seed);
}

/* Records a lock between two neighbours, with its door and any key as fixtures. */
void strewi_lock_add(Plan *plan, const LockDemand *demand, int near, int far, int key);
/* Whether the agent passes through region `outer` to get to region `inner`, or they are the same. Region 0 holds the
 * entry, and region n lies behind the lock of index n - 1. */
bool strewi_region_leads_to(const Plan *plan, int outer, int inner);

#endif
