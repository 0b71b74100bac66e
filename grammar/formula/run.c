/* What each operator does. A node is applied to a batch of rows at a time, so each is one tight loop. */
#include "base/vectors.h"
#include "grammar/formula/power.h"
#include "grammar/formula/program.h"

enum { ROWS_AT_ONCE = 256 };

/* A truth, unless a value that it rests on is not a number. */
KERNEL double truth_of(bool truth, double a, double b) {
    return isnan(a) | isnan(b) ? NAN : truth ? 1 : 0;
}

/* Rounding may put it just outside its range, as in 1.7 % 0.1, where the right value is at either end. */
KERNEL double remainder_of(double a, double b) {
    const double rest = a - b * floor(a / b);
    return ((rest * b < 0) | (fabs(rest) >= fabs(b))) ? 0 * rest : rest;
}

/* Halves go away from zero. */
KERNEL double rounded(double value) {
    double whole = floor(fabs(value));
    whole += fabs(value) - whole >= 0.5 ? 1 : 0;
    return value < 0 ? -whole : whole;
}

KERNEL double wave(double degrees, bool is_sine) {
    double sine, cosine;
    sine_and_cosine(min_of(max_of(remainder_of(degrees, 360), 0), 360), &sine, &cosine);
    return (is_sine ? sine : cosine) + 0 * degrees;
}

/* Each range is one pass. */
KERNEL void mark_within(const ProgramNode *node, const double *restrict values, int count, double *restrict results) {
    for (int i = 0; i < count; i++)
        results[i] = 0;
    for (int index = 0; index < node->range_count; index++) {
        const Range range = node->ranges[index];
        for (int i = 0; i < count; i++)
            results[i] = ((values[i] >= range.min) & (values[i] <= range.max)) ? 1 : results[i];
    }
}

#define EACH_ROW(kind, value)                                                                                          \
    case OPERATOR_##kind:                                                                                              \
        for (int i = 0; i < count; i++) {                                                                              \
            const double a = first[i], b = second[i], c = third[i];                                                    \
            (void)a, (void)b, (void)c;                                                                                 \
            results[i] = (value);                                                                                      \
        }                                                                                                              \
        break;

/* Operands that a node lacks must still be readable. */
KERNEL void apply_each(const ProgramNode *node, const double *restrict first, const double *restrict second,
                       const double *restrict third, int count, double *restrict results) {
    switch (node->kind) {
        EACH_ROW(NOT, truth_of(a == 0, a, a))
        EACH_ROW(ABS, fabs(a))
        EACH_ROW(FLOOR, floor(a))
        EACH_ROW(ROUND, rounded(a))
        EACH_ROW(SQRT, sqrt(a))
        EACH_ROW(SIN, wave(a, true))
        EACH_ROW(COS, wave(a, false))
        EACH_ROW(ADD, a + b)
        EACH_ROW(SUBTRACT, a - b)
        EACH_ROW(MULTIPLY, a * b)
        EACH_ROW(DIVIDE, a / (b + 0.0))
        EACH_ROW(REMAINDER, remainder_of(a, b))
        EACH_ROW(LESS, truth_of(a < b, a, b))
        EACH_ROW(AT_MOST, truth_of(a <= b, a, b))
        EACH_ROW(EQUAL, truth_of(a == b, a, b))
        EACH_ROW(AND, a == 0 ? 0 : truth_of(b != 0, a, b))
        EACH_ROW(OR, ((a < 0) | (a > 0)) ? 1 : truth_of(b != 0, a, b))
        EACH_ROW(MIN, (a < b) | isnan(a) ? a : b)
        EACH_ROW(MAX, (a > b) | isnan(a) ? a : b)
        EACH_ROW(POW, strewi_power(a + 0.0, b))
        EACH_ROW(ATAN2, isnan(a) | isnan(b) ? NAN : yaw_towards(a, b))
        EACH_ROW(OTHERWISE, isnan(a) ? b : a)
        EACH_ROW(CHOOSE, isnan(a) ? a : a != 0 ? b : c)
        EACH_ROW(MIX, c == 1 ? b + 0 * a : a + (b - a) * c)
    case OPERATOR_WITHIN:
        mark_within(node, first, count, results);
        break;
    default:
        for (int i = 0; i < count; i++)
            results[i] = node->bounds.min;
    }
}

WIDEST_BUILD(apply, apply_each,
             (const ProgramNode *node, const double *first, const double *second, const double *third, int count,
              double *results),
             (node, first, second, third, count, results))

double strewi_node_value(const ProgramNode *node, double a, double b, double c) {
    double value;
    apply(node, &a, &b, &c, 1, &value);
    return value;
}

void strewi_program_run(const Program *program, InputReader *read, void *context, int count, double *results) {
    double columns[MAX_COLUMNS];
    const ProgramNode *nodes = program->nodes.items, *last = nodes + program->nodes.count - 1;
    const int batch =
        program->column_count * ROWS_AT_ONCE <= MAX_COLUMNS ? ROWS_AT_ONCE : MAX_COLUMNS / program->column_count;
    for (int first = 0; first < count; first += batch) {
        const int rows = min_int(count - first, batch);
        for (const ProgramNode *node = nodes; node <= last; node++) {
            double *values = node == last ? results + first : &columns[node->column * rows];
            if (node->kind == OPERATOR_INPUT)
                read(context, node->input, first, rows, values);
            else
                apply(node, &columns[nodes[node->operands[0]].column * rows],
                      &columns[nodes[node->operands[1]].column * rows],
                      &columns[nodes[node->operands[2]].column * rows], rows, values);
        }
    }
}

void strewi_program_trace(const Program *program, InputReader *read, void *context, double *values) {
    for (int i = 0; i < program->nodes.count; i++) {
        const ProgramNode *node = &program->nodes.items[i];
        if (node->kind == OPERATOR_INPUT)
            read(context, node->input, 0, 1, &values[i]);
        else
            values[i] = strewi_node_value(node, values[node->operands[0]], values[node->operands[1]],
                                          values[node->operands[2]]);
    }
}
