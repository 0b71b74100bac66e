/* Where the agent's middle can be in one space of the grid, while candidates are tried there. */
#ifndef STREW_LIB_CLEARANCE_WALKABLE_WALKABLE_H
#define STREW_LIB_CLEARANCE_WALKABLE_WALKABLE_H

#include "lib/clearance/bitmap.h"
#include "lib/clearance/clearance.h"
#include "lib/clearance/spaces.h"

enum { MAX_WAITING = 16 };

/* A spot that must stay free and joined to the others. */
typedef struct {
    Vec2 spot;
    int slot, x, z; /* its pixel */
    int centre_of;  /* the cell, for a key, the entry or the exit; else -1 */
    WayFault fault; /* of what covers it */
    int group;      /* the first gate that it was joined to before any candidate came */
} Gate;

/* Something that the agent must be able to walk up to. */
typedef struct {
    Claim claim; /* its own, or that of what it stands on */
    int slot;
} Goal;

typedef struct {
    const Plan *plan;
    Window *window;
    const Stage *stage; /* whose obstacles count */
    Cell first;
    Raster raster;
    int cells[MAX_SPACE_CELLS];         /* for each slot, or -1 */
    int16_t beyond[MAX_SPACE_CELLS][4]; /* the slot that each side leads to, or -1 */
    Gate gates[MAX_SPACE_CELLS * 9];
    int gate_count;
    ARRAY(Goal) goals;
    ARRAY(const Claim *) accepted, stoppers; /* the second is scratch */
    bool is_tight;                           /* some goal is reached only on `exact` */
    bool drawn, grouped;                     /* each is put off until a candidate needs it */
    bool has_lanes;                          /* each gate has a free, straight lane to the centre of the one cell */
    const Claim *waiting[MAX_WAITING];       /* accepted, and not yet drawn */
    int waiting_count;
    Bitmap free[MAX_SPACE_CELLS], tried[MAX_SPACE_CELLS], exact[MAX_SPACE_CELLS], reached[MAX_SPACE_CELLS];
} Walkable;

/* What a prop must leave the agent's middle: its radius, and what a pixel can hide. */
static inline double walkable_margin(const Ruleset *ruleset) {
    return ruleset->agent.radius + ruleset->grid.cell / BITMAP_PIXELS / 2;
}

/* Whether a claim is between the feet and the head of an agent on a tier's floor, or on the pieces that cover it. */
static inline bool claim_in_way(const Claim *claim, double floor, double floor_height, const Agent *agent) {
    return claim->bottom < floor + max_of(floor_height, 0) + agent->height &&
           claim->top > floor + min_of(floor_height, 0) + 1e-3;
}

/* What the agent must reach of a goal. Of a clearing, it must stand on the spot before the middle of the piece. */
static inline Claim goal_claim(const Claim *claim, const Agent *agent) {
    Claim goal = *claim;
    const double back = claim->is_clearing ? agent->radius - claim->half_depth : 0;
    goal.centre = (Vec2){goal.centre.x - goal.axis_z * back, goal.centre.z + goal.axis_x * back};
    if (claim->is_clearing)
        goal.half_width = goal.half_depth = 0;
    return goal;
}

static inline double goal_reach(const Goal *goal, const Agent *agent) {
    return goal->claim.is_clearing ? agent->radius : agent_reach(agent);
}

/* Starts on the space of a cell. */
void strewi_walkable_begin(Walkable *walkable, Window *window, const Stage *stage, int cell);

/* Adds a claim, which must stay where it is, unless it has a fault. It may cover the centre of `own_cell`. With
 * `may_cut`, only what it covers counts, and the rest is left to the proof. `clearing` is NULL, or one of its own
 * that the agent must reach. */
WayFault strewi_walkable_try(Walkable *walkable, const Claim *claim, const Claim *clearing, int own_cell, bool may_cut);

#endif
