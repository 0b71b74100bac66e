/* Why a site got no entity. */
#ifndef STREW_LIB_POINTS_REFUSAL_H
#define STREW_LIB_POINTS_REFUSAL_H

#include "lib/points/points.h"

typedef enum {
    REFUSAL_UNMAPPED, /* `place` has nothing for it; the others are the Constraints of a draw */
    REFUSAL_DOORWAY,
    REFUSAL_ONE_SIDE,
    REFUSAL_LOCK,
    REFUSAL_CRAMPED,
    REFUSAL_ANGLE,
    REFUSAL_COST,
    REFUSAL_NEIGHBOURS,
    REFUSAL_WEIGHTS, /* these two are from formulas */
    REFUSAL_SCALE
} Refusal;

/* For a row that has nothing to show. If it could draw nothing from the base of its pick, that is the constraint that
 * ruled out the last variant. `has_entity` is for one that could. */
Refusal strewi_point_refusal(Points *points, int row, bool has_entity);

/* As in "it would close a doorway". */
const char *strewi_refusal_text(Refusal refusal);

/* What is left of a budget for a row's entity, or 0 if it may cost anything. */
double strewi_point_max_cost(Points *points, int row);

#endif
