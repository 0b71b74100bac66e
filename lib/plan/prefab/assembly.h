/* Laying prefabs into a plan, and fitting their sockets with doors and plugs. */
#ifndef STREW_LIB_PLAN_PREFAB_ASSEMBLY_H
#define STREW_LIB_PLAN_PREFAB_ASSEMBLY_H

#include "lib/plan/prefab/prefab.h"

/* A socket, or two of one width that face each other whole. */
typedef struct {
    Side side;                /* as seen from the room that was laid last: the first of a wide one, or UP or DOWN */
    const Socket *sockets[2]; /* that room's, and the other's or NULL */
    const char *state;        /* one more name for the filter "socket", or NULL */
    const Pool *pool;         /* stands on a side in place of any door or plug, unless it is NULL or empty */
    bool joins;               /* there are two, and sockets_join holds */
    uint8_t climbs_towards;   /* if it is vertical */
} Joint;

typedef struct Assembly {
    ARRAY(Joint) joints;
    Table joints_by_side;
    Integers claimed; /* the cells that rooms take without a floor */
    Integers cells;   /* scratch */
} Assembly;

/* Gives the plan a grid from `min` to `max`, both included, and the layout's margin round that. Returns false after
 * an error at `place`. */
bool strewi_assembly_begin(Plan *plan, const PrefabLayout *layout, Location location, Cell min, Cell max);
/* Makes the piece the plan's next room, with its stairs and markers, and its sockets closed. It must lie on free cells
 * of the plan's grid. The first piece holds the entry. */
void strewi_assembly_add(Plan *plan, const Piece *piece);
/* The joint of a socket that has been laid. It is for `build` only, and lasts until the next piece is added. */
Joint *strewi_assembly_joint(const Plan *plan, PlacedSocket socket);
/* Opens a joint: a doorway, or a stair or a ladder. There must be a floor beyond each of its cells by the time that
 * `build` ends. A wide one is opened at its first side, and the rest follow with the plan's loops. */
void strewi_assembly_open(Plan *plan, const Joint *joint);
/* Opens a side of a room that has no sockets. It is a joint without a name, which takes the layout's door for "*". */
void strewi_assembly_add_doorway(Plan *plan, Side side);
/* Leaves a joint that `joins` to be opened with the plan's loops, unless it would then lead round a lock. */
void strewi_assembly_offer(Plan *plan, const Joint *joint);

static inline bool joint_is_open(const Plan *plan, const Joint *joint) {
    return plan->grid.cells[joint->side.cell] >> joint->side.direction & 1;
}

/* A LayoutType's `finish`: names the sockets for filters, and places a door in each open one and a plug in each closed.
 */
bool strewi_assembly_finish(Plan *plan, const Layout *layout);

/* Opens the cells of the layout's margin. No way leads into them. */
void strewi_assembly_add_margin(Plan *plan, const Margin *margin);

static inline void plan_set_zone(Plan *plan, int cell, Reference zone) {
    if (zone.given)
        PLAN_NEEDS(plan, zones)[cell] = (uint64_t)1 << plan->ruleset->entities[zone.entity].zone;
}

/* A variant's score in a draw that a layout of prefabs makes. */
static inline float prefab_score(const Variant *variant, uint64_t bits) {
    return variant_score(variant->inverse_weight, (uint32_t)hash_join(bits, variant->hash));
}

#endif
