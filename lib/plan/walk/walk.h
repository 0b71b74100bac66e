/* The layout `walk`: equal modules laid by a random walk. */
#ifndef STREW_LIB_PLAN_WALK_WALK_H
#define STREW_LIB_PLAN_WALK_WALK_H

#include "lib/plan/prefab/module.h"

typedef enum { ROLE_START, ROLE_NORMAL, ROLE_PASSAGE, ROLE_DEAD_END, ROLE_COUNT } Role;

typedef struct {
    PrefabLayout prefabs;
    int cells[2], tiers;
    Range modules, dead_ends;
    Pool roles[ROLE_COUNT];
    bool follows_sockets; /* some are directed, wide or vertical, so not every module fits beside every other */
} Walk;

extern const LayoutType strewi_walk_layout;

static inline Role role_of(int links) {
    return links && !(links & (links - 1))                                          ? ROLE_DEAD_END
           : links == (OPEN_NORTH | OPEN_SOUTH) || links == (OPEN_EAST | OPEN_WEST) ? ROLE_PASSAGE
                                                                                    : ROLE_NORMAL;
}

/* following.c: a walk that `follows_sockets`. */

/* Reports each module that no socket could lead to. */
void strewi_walk_check_mates(Reader *reader, const Walk *walk);
/* Lays the modules into the plan, and opens their joints. Returns false after an error. */
bool strewi_walk_follow_sockets(Plan *plan, const Walk *walk);

/* trail.c: any other, whose modules are chosen once their places are known. */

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
