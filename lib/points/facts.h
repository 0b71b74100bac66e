/* The facts of sites. */
#ifndef STREW_LIB_POINTS_FACTS_H
#define STREW_LIB_POINTS_FACTS_H

#include "lib/points/window.h"

/* For each row, the number of a fact, or whether it matches the input's clause. */
void strewi_fact_read(const Rows *rows, const Input *input, double *values);

/* The columns that a clause's facts are in. */
unsigned strewi_clause_columns(const Clause *clause);

/* What a row has for the fact of a clause, as in "4 m" or "hall"; or NULL if it has none. */
const char *strewi_fact_text(Arena *arena, const Rows *row, const Clause *clause);

/* The values that such a clause asks for, as in "2 to 4 m"; or NULL if it has none. */
const char *strewi_wanted_text(Arena *arena, const Scope *scope, const Clause *clause);

#endif
