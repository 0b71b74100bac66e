/* Laying prefabs into a plan, and fitting their sockets with doors and plugs. */
#ifndef STREW_LIB_PLAN_PREFAB_ASSEMBLY_H
#define STREW_LIB_PLAN_PREFAB_ASSEMBLY_H

#include "lib/plan/prefab/prefab.h"

/* A side that has a socket, or two that face each other. */
typedef struct {
    Side side;                /* as seen from the room that was laid last */
    const Socket *sockets[2]; /* that room's, and the other's or NULL */
    const char *state;        /* one more name for the filter "socket", or NULL */
    const Pool *pool;         /* stands here in place of any door or plug, unless it is NULL or empty */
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
/* The joint on a side, or NULL. It is for `build` only. */
Joint *strewi_assembly_joint(const Plan *plan, Cell cell, int direction);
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
