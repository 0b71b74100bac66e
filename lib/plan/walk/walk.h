/* The layout `walk`: equal modules laid by a random walk. */
#ifndef STREW_LIB_PLAN_WALK_WALK_H
#define STREW_LIB_PLAN_WALK_WALK_H

#include "lib/plan/prefab/module.h"

typedef enum { ROLE_START, ROLE_NORMAL, ROLE_PASSAGE, ROLE_DEAD_END, ROLE_COUNT } Role;

typedef struct {
    PrefabLayout prefabs;
    int cells[2];
    Range modules, dead_ends;
    Pool roles[ROLE_COUNT];
} Walk;

extern const LayoutType strewi_walk_layout;

/* Where the modules are. Spots run in reading order over the walk's `cells`. */
typedef struct {
    int width, depth;
    bool *taken;
    Integers laid; /* the spots in the order that they were taken, the start's first */
} Trail;

/* The taken spot beyond a side, or -1. */
int strewi_trail_neighbour(const Trail *trail, int spot, int direction);
/* Returns false after an error. */
bool strewi_trail_lay(Plan *plan, const Walk *walk, Trail *trail);

#endif
