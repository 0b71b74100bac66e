/* The grid is judged in spaces: each small room, the open ground in each square of a lattice, and each other cell. Ways
 * pass from one space to the next at gates, so no verdict reaches past a space. */
#ifndef STREW_LIB_CLEARANCE_SPACES_H
#define STREW_LIB_CLEARANCE_SPACES_H

#include "lib/scope/scope.h"

/* In cells. Furniture should not have to keep off gates in the middle of its room, so such rooms may be wider. */
enum { WIDEST_SPACE = 8, WIDEST_FURNISHED_ROOM = 16, MAX_SPACE_CELLS = WIDEST_FURNISHED_ROOM * WIDEST_FURNISHED_ROOM };

/* Sets the scope's `open_ground`. */
void strewi_spaces_find(Scope *scope);

/* A number that the cells of one space share. */
int strewi_space_of(const Scope *scope, int cell);

/* The cells that hold the space of a cell. */
CellSpan strewi_space_span(const Scope *scope, int cell);

/* Holds a region and every space that it touches. */
Bounds strewi_spaces_join(const Scope *scope, Bounds region);

/* Whether an open side between two spaces has a gate. Across open ground, one serves a whole row of sides. */
bool strewi_side_has_gate(const Scope *scope, int cell, int direction);

/* Whether some corner of a cell has no wall or door, so that a way may lead round it through another space. */
bool strewi_cell_has_free_corner(const Scope *scope, int cell);
/* The same of any cell. */
bool strewi_has_free_corners(const Scope *scope);

static inline bool side_has_door(const Plan *plan, int cell, int direction) {
    return plan->doors && plan->doors[cell] >> direction & 1;
}

static inline bool side_has_spare_door(const Plan *plan, int cell, int direction) {
    return plan->spare_doors && plan->spare_doors[cell] >> direction & 1;
}

static inline bool side_is_free(const Plan *plan, int cell, int direction) {
    return side_is_open(plan, cell, direction) && !side_has_door(plan, cell, direction);
}

/* Whether the plan leads there. A shortcut's own cell opens after the steps are counted. */
static inline bool cell_is_joined(const Plan *plan, int cell) {
    bool is_joined = plan_is_open(plan, cell) && plan->steps[cell] >= 0;
    return is_joined || (plan_is_open(plan, cell) && plan->doors && plan->doors[cell]);
}

#endif
