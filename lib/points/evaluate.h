/* Working out formulas and the clauses of filters for rows. A row's transform must still be the frame of its site. */
#ifndef STREW_LIB_POINTS_EVALUATE_H
#define STREW_LIB_POINTS_EVALUATE_H

#include "lib/points/window.h"

/* Sets a value for each row. One that is not finite, or is past the limits of its field, fails the window and is 0. */
void strewi_evaluate(const Rows *rows, const CompiledFormula *compiled, double *values);

/* The same for a formula of the rows' rule or of its entities. */
static inline void formula_evaluate(const Rows *rows, const Formula *formula, double *values) {
    strewi_evaluate(rows, formulas_find(&rows->points->stage->rule->formulas, formula), values);
}

static inline double formula_value(const Rows *row, const Formula *formula) {
    double value;
    formula_evaluate(row, formula, &value);
    return value;
}

/* For one row, with no error and no observer: its value, and in `text` what that comes from, as in `=y / 2 is 6, where
 * y is 12`. `text` may be NULL. */
double strewi_formula_trace(Arena *arena, const Rows *row, const CompiledFormula *compiled, const char **text);

#endif
