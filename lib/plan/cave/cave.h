/* Caves: a region of open cells is turned to rock, but for chambers and the passages that join them. */
#ifndef STREW_LIB_PLAN_CAVE_CAVE_H
#define STREW_LIB_PLAN_CAVE_CAVE_H

#include "lib/plan/plan.h"

/* In cells, from one chamber to the next. */
enum { USUAL_CHAMBER = 9 };

typedef struct {
    double hollow;
    double loops; /* the share of neighbouring chambers that get a passage which they do not need */
    double necks; /* the share of passages that are one cell wide at some point */
    int chamber;  /* from one to the next */
    int middle;   /* a cell that stays open, in a chamber; or -1 */
} CaveStyle;

extern const LayoutType strewi_cave_layout;

/* Makes a cave of open cells of one tier, none of which is a stair. The cave joins every cell that has a way out of
 * them, a marker, a landing, the entry or the exit, as far as they were joined; `hollow` is exceeded only if that takes
 * more. Rooms' lists of cells are left for strewi_caves_hollow_rooms to put right. */
void strewi_cave_hollow(Plan *plan, const int *cells, int count, CaveStyle style);
/* Does so for each room with `hollow` that has been added since the last call. */
void strewi_caves_hollow_rooms(Plan *plan);
/* Makes the ruleset's shapes of caves, once the plan's sides are settled. */
void strewi_caves_trace(Plan *plan);
/* Whether a shape is a cave whose outline may leave the open cells, as no tile must lie under or over all of it. */
bool strewi_cave_undercuts(const Ruleset *ruleset, int shape);

#endif
