/* Testing the clauses of `where`. */
#ifndef STREW_LIB_POINTS_FACTS_H
#define STREW_LIB_POINTS_FACTS_H

#include "lib/points/window.h"

/* The columns that a clause reads. */
unsigned strewi_clause_columns(const Clause *clause);

/* Sets `keep` to whether each row passes. */
void strewi_clause_test(Points *points, const Clause *clause);

/* The step of the first clause that a site with no host fails, or -1. `terrain` may be NULL. */
int strewi_failed_clause(const Scope *scope, const Shape *terrain, const Filter *filter, const Site *site);

/* For a row that the step of a clause drops: as in `it does not pass "steps" in "where" (wanted 4, found 0)`. */
const char *strewi_clause_figures(Arena *arena, Points *points, int row, int step);

static inline int clause_step(const Filter *filter, const Clause *clause) {
    return min_int((int)(clause - filter->items), STEP_CLAUSES - 1);
}

#endif
