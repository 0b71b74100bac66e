/* Testing the clauses of `where`. */
#ifndef STREW_LIB_POINTS_CLAUSES_H
#define STREW_LIB_POINTS_CLAUSES_H

#include "lib/points/facts.h"

/* Sets `keep` to whether each row passes. */
void strewi_clause_test(Points *points, const Clause *clause);

/* For a site that no source has listed, whose draws come from `key`. The clause must read no host or placement. */
bool strewi_site_passes(Window *window, const Stage *stage, const Clause *clause, const Site *site, uint64_t key);

/* The step of the first clause that a site with no host fails, or -1. One that measures to placements counts as passed.
 * `stage` is NULL for a lock. */
int strewi_failed_clause(Window *window, const Stage *stage, const Filter *filter, const Site *site);

/* For a row that the step of a clause drops: as in `it does not pass "steps" in "where" (wanted 4, found 0)`. */
const char *strewi_clause_figures(Arena *arena, Points *points, int row, int step);

static inline int clause_step(const Filter *filter, const Clause *clause) {
    return min_int((int)(clause - filter->items), STEP_CLAUSES - 1);
}

#endif
