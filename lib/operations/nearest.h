/* The placements that a rule measures to: by their footprints, on one tier, and with parts only where it names an
 * entity. A window only has those that are as near as the stage's needs say. */
#ifndef STREW_LIB_OPERATIONS_NEAREST_H
#define STREW_LIB_OPERATIONS_NEAREST_H

#include "lib/clearance/claim.h"
#include "lib/points/window.h"

/* Calls `visit` with the claim of each, in every stage that comes before that of the points. */
void strewi_placements_visit(const Points *points, const Proximity *target,
                             void (*visit)(void *context, const Claim *claim), void *context);

/* The nearest to a row that is under `*distance`, which it lowers; or NULL. */
const Claim *strewi_nearest_placement(Points *points, int row, const Proximity *target, double *distance);

/* Between two footprints, whatever their heights. */
double strewi_footprint_distance(const Claim *a, const Claim *b);

/* A window's `measure`: the `distance` or the `toward` of a formula. */
void strewi_nearest_measure(const Rows *rows, const Input *input, double *values);

/* Before each stage is cooked. */
void strewi_nearest_forget(Window *window);

#endif
