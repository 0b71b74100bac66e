/* The figures behind the verdicts of operations. Nothing keeps them, so each function works its own out again, for a
 * row that its step is about to drop. It returns a clause such as `it would overlap ...`. */
#ifndef STREW_LIB_OPERATIONS_FIGURES_H
#define STREW_LIB_OPERATIONS_FIGURES_H

#include "lib/clearance/claim.h"
#include "lib/points/window.h"

/* figures.c */

/* As in `"crate" of rule "crates" at 3,4`. `viewer` is the stage that the text is about. */
const char *strewi_point_name(Arena *arena, Points *points, int row, const Stage *viewer);

/* Which of the things that a pin gives way to an earlier stage has placed, as in "structure". */
const char *strewi_pin_obstacle_text(const Stage *stage);

/* For a row whose claim overlaps that of another's row. */
const char *strewi_overlap_text(Arena *arena, Points *points, int row, const Claim *claim, Points *others, int other,
                                const Claim *obstacle);

/* STEP_OVERLAP. It may return NULL. */
const char *strewi_overlap_figures(Arena *arena, Points *points, int row);

/* burial.c: STEP_UNDERGROUND and STEP_ENCLOSED */
const char *strewi_burial_figures(Arena *arena, Points *points, int row, int step);

/* competition.c: STEP_CROWD */
const char *strewi_crowd_figures(Arena *arena, Points *points, int row);

/* furnish.c: the offset at which another entity has its back, or whatever else its rule holds it by, where `from` has
 * with these draws. */
Vector strewi_furniture_offset(const Rule *rule, const Draws *draws, const Entity *from, const Entity *to);

/* furnish.c: STEP_BERTH, in metres. */
typedef struct {
    double width, depth; /* that the piece needs, with what it keeps clear */
    double longest;      /* of the free stretches of its wall */
} BerthFigures;
BerthFigures strewi_berth_figures(Points *points, int row);

/* rest.c: STEP_REST */
const char *strewi_rest_figures(Arena *arena, Points *points, int row);

/* filter.c: STEP_CHANCE */
const char *strewi_chance_figures(Arena *arena, Points *points, int row);

/* proximity.c: STEP_AVOID, STEP_NEAR and STEP_MASK. Each may return NULL. */
const char *strewi_distance_figures(Arena *arena, Points *points, int row, bool is_near);
const char *strewi_mask_figures(Arena *arena, Points *points, int row);

#endif
