/* Locks and keys, correct by construction.
 *
 * A lock stands only on a cut of the plan: one side, or a few, without which the level falls in two. No two cuts cross,
 * so the regions between them make a tree. Loops open afterwards, and only inside one region. A required lock is on the
 * way to the exit, and its key lies where only the locks before it need opening. That also holds for keys that are used
 * up: whenever a lock can be reached, so can a key for each lock that can, so no order of spending strands the player.
 */
#ifndef STREW_LIB_PLAN_LOCKS_LOCKS_H
#define STREW_LIB_PLAN_LOCKS_LOCKS_H

#include "lib/plan/plan.h"

/* Whether a cell passes a filter. */
typedef struct {
    bool (*passes)(void *context, const Filter *filter, int cell);
    void *context;
} CellTest;

/* Closes the sides of written shortcuts and secret doors, but for those that are the only way to somewhere. The plan
 * must have its entry, and be measured afterwards. Returns false after an error. */
bool strewi_locks_hold(Plan *plan, CellTest test);
/* Places doors and keys on a measured plan with a route, and sets its regions. Returns false after an error. */
bool strewi_locks_place(Plan *plan, CellTest test);
/* Opens the shortcuts, and the secret doors that were held. They come last, as no distance counts them. Returns false
 * after an error. */
bool strewi_shortcuts_place(Plan *plan, CellTest test);
/* Whether there may be ground beyond a front door, which could then lead round a lock. */
bool strewi_has_ground_outside(const Ruleset *ruleset);
/* Fills in the walkthrough and the design figures. */
void strewi_walkthrough_find(Plan *plan);

/* Shared inside this folder. */

static inline uint64_t lock_channel(const Plan *plan, const LockDemand *demand, const char *purpose) {
    return hash_join(hash_join(plan_channel(plan, purpose), hash_name(demand->json->key)), (uint64_t)demand->seed);
}

/* The same from either cell. */
static inline uint64_t passage_hash(int cell, int other) {
    return hash_join(hash_mix((uint64_t)min_int(cell, other) + 1), (uint64_t)max_int(cell, other));
}

static inline void door_turn(Door *door) {
    *door = (Door){{door->between[1], door->between[0]}};
}

static inline Door door_of_doorway(const Plan *plan, Doorway doorway, int index) {
    const int cell = doorway_cell(plan, doorway, index);
    return (Door){{cell, plan_through(plan, cell, doorway.direction)}};
}

/* Its width is 0 unless the door is its first side. */
static inline Doorway doorway_from_door(const Plan *plan, const Door *door) {
    Doorway doorway = strewi_plan_doorway(plan, door->between[0], plan_door_side(plan, door));
    doorway.width *= doorway.cell == door->between[0];
    return doorway;
}

/* written.c */

/* Finds the sides that a written lock names, and the first of a wide doorway in any case. A side leads from the cell
 * that is named. A link's door leads into its second node, or if it is secret into its first. Links that this seed
 * leaves out give none. Returns false after an error. */
bool strewi_written_doors(const Plan *plan, Arena *arena, const LockDemand *demand, const ManualLock *manual,
                          Doors *doors);
/* For messages: its doors as they are written. */
const char *strewi_written_doors_text(const Plan *plan, const ManualLock *manual);
/* For messages: the link that a door stands in, or else its side. */
const char *strewi_door_text(const Plan *plan, const Door *door);
/* The index of the flow's link that passes between two cells, or -1. It looks at every link. */
int strewi_door_link(const Plan *plan, const Door *door);
/* Moves an open door to the next open side in line with it, to the left (1) or the right (-1). Returns false, and
 * leaves it, if a wall comes between. */
bool strewi_door_slide(const Plan *plan, Door *door, int hand);

/* record.c */

/* Records a lock, with its doors and any key as fixtures. The first side of a wide doorway stands for all of it, here
 * and below. */
void strewi_lock_add(Plan *plan, const LockDemand *demand, Doors doors, int key);
void strewi_door_mark_spare(Plan *plan, const LockDemand *demand, const Door *door);
/* Whether the agent passes through region `outer` to get to region `inner`, or they are the same. */
bool strewi_region_leads_to(const Plan *plan, int outer, int inner);

#endif
