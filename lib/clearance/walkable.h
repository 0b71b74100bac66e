/* Where the agent's middle can be in one space of the grid, as a bitmap for each cell. */
#ifndef STREW_LIB_CLEARANCE_WALKABLE_H
#define STREW_LIB_CLEARANCE_WALKABLE_H

#include "lib/clearance/clearance.h"

enum { WIDEST_SPACE = 8, MAX_SPACE_CELLS = WIDEST_SPACE * WIDEST_SPACE, CELL_PIXELS = 32, MAX_WAITING = 16 };

/* A word for each row of each cell, with the west in the lowest bit. */
typedef struct {
    uint32_t rows[MAX_SPACE_CELLS][CELL_PIXELS];
} Bitmap;

/* A spot that must stay free and joined to the others. */
typedef struct {
    Vec2 spot;
    int slot, x, z; /* its pixel */
    int centre_of;  /* the cell, for a key, the entry or the exit; else -1 */
    int group;      /* the first gate that it was joined to before any candidate came */
} Gate;

typedef struct {
    const Plan *plan;
    Window *window;
    const Stage *stage; /* whose obstacles count */
    Cell first;
    int width, depth;
    int cells[MAX_SPACE_CELLS]; /* for each slot, or -1 */
    Gate gates[MAX_SPACE_CELLS * 9];
    int gate_count;
    bool drawn, grouped;               /* each is put off until a candidate needs it */
    bool has_lanes;                    /* each gate has a free, straight lane to the centre of the one cell */
    const Claim *waiting[MAX_WAITING]; /* accepted, and not yet drawn */
    int waiting_count;
    Bitmap free, tried, reached;
} Walkable;

/* What a prop must leave the agent's middle: its radius, and what a pixel can hide. */
static inline double walkable_margin(const Ruleset *ruleset) {
    return ruleset->agent.radius + ruleset->grid.cell / CELL_PIXELS / 2;
}

/* Whether a claim is between the feet and the head of an agent on this floor. */
static inline bool claim_in_way(const Claim *claim, double floor, const Agent *agent) {
    return claim->bottom < floor + agent->height && claim->top > floor + 1e-3;
}

/* Starts on a room of one tier and at most WIDEST_SPACE cells across, or with `room` -1 on the one cell. */
void strewi_walkable_begin(Walkable *walkable, Window *window, const Stage *stage, int cell, int room);
/* Adds a claim, which must stay where it is, unless it covers a gate or parts two. It may cover the centre of
 * `own_cell`. */
bool strewi_walkable_try(Walkable *walkable, const Claim *claim, int own_cell);

#endif
