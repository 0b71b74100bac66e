/* Discs that push one another away, joined by springs that no disc may pass through. So a drawing without crossings
 * keeps without them while it settles. Lengths are in cells. */
#ifndef STREW_LIB_PLAN_FLOW_SPRINGS_H
#define STREW_LIB_PLAN_FLOW_SPRINGS_H

#include "base/space/buckets.h"
#include "lib/plan/flow/graph.h"

typedef struct {
    Vec2 spot;
    double radius;
    int tier;         /* it meets only what is on the same one */
    double clearance; /* after settling: nothing but its own springs is nearer than this */
    Vec2 speed, force, listed_at;
    double stiffness;
} Disc;

typedef struct {
    int discs[2];
    double rest, longest;
    bool is_solid; /* else it only pulls */
} Spring;

/* A disc, and another or a spring that it is near. */
typedef struct {
    int disc, other;
} Encounter;

/* Start with {arena, discs, gap}. */
typedef struct {
    Arena *arena;
    Disc *discs;
    double gap;     /* to keep between discs */
    Integers shown; /* the discs that take part so far */
    ARRAY(Spring) springs;
    double squareness; /* how hard springs turn towards the axes */
    ARRAY(Encounter) near_discs;
    ARRAY(Encounter) near_springs;
    Buckets buckets;
    double slack;  /* beyond touching, within which encounters are listed */
    double strain; /* of overlaps, and of springs that are too long */
    int64_t work;
} Springs;

/* Takes up to so many rounds of steps, for as long as there is strain and they ease it. */
void strewi_springs_settle(Springs *springs, int steps, int rounds);

#endif
