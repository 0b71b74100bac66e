/* Interval arithmetic (Moore, 1966). Most operators have their extremes at the ends of their operands, so they are
 * simply applied there. */
#include "grammar/formula/program.h"

/* What is known of a node while each input is anywhere within its bounds. */
typedef struct Interval {
    Range range;
    bool follows;  /* it may change with the input that is asked about */
    bool may_fail; /* to be a number, which its range does not show */
} Interval;

#define TRUTH ((Range){0, 1})

/* No length in a level overflows to this power. */
enum { SAFE_EXPONENT = 32 };

static Range joined(Range a, Range b) {
    return (Range){min_of(a.min, b.min), max_of(a.max, b.max)};
}

static bool holds_zero(Range range) {
    return range.min <= 0 && range.max >= 0;
}

static bool is_zero(Range range) {
    return range.min == 0 && range.max == 0;
}

static Range size_of(Range range) {
    return (Range){holds_zero(range) ? 0 : min_of(fabs(range.min), fabs(range.max)), max_of(-range.min, range.max)};
}

/* An end that is infinite stands for large values, whose product with 0 is 0. */
static Range at_ends(Operator kind, Range a, Range b, Range c) {
    Range range = {INFINITY, -INFINITY};
    for (int i = 0; i < 1 << operand_count(kind); i++) {
        double value = strewi_node_value(&(ProgramNode){.kind = kind}, i & 1 ? a.max : a.min, i & 2 ? b.max : b.min,
                                         i & 4 ? c.max : c.min);
        value = isnan(value) && kind == OPERATOR_MULTIPLY ? 0 : value;
        range = joined(range, isnan(value) ? UNBOUNDED : (Range){value, value});
    }
    return range;
}

static Range quotient_of(Range a, Range b) {
    /* Zero divides as a positive number does. */
    Range inverse = b.min < 0 && b.max >= 0 ? UNBOUNDED : (Range){1 / (b.max + 0.0), 1 / (b.min + 0.0)};
    Range exact = holds_zero(b) ? UNBOUNDED : at_ends(OPERATOR_DIVIDE, a, b, b);
    return exact.min > -INFINITY || exact.max < INFINITY ? exact : at_ends(OPERATOR_MULTIPLY, a, inverse, a);
}

static Range power_of(Range base, Range exponent) {
    const bool is_odd = exponent.min == exponent.max && fabs(exponent.min - 2 * floor(exponent.min / 2)) == 1;
    Range size = at_ends(OPERATOR_POW, size_of(base), exponent, base);
    return base.min >= 0 || (exponent.min == exponent.max && !is_odd) ? size : (Range){-size.max, size.max};
}

static Range mix_of(Range a, Range b, Range share) {
    return share.min >= 0 && share.max <= 1 && !isfinite(a.max - a.min + b.max - b.min)
               ? joined(a, b)
               : at_ends(OPERATOR_MIX, a, b, share);
}

static Range truth_of(Range range) {
    return (Range){!holds_zero(range), !is_zero(range)};
}

static Range range_of(const ProgramNode *node, Range a, Range b, Range c) {
    switch (node->kind) {
    case OPERATOR_CONSTANT:
    case OPERATOR_INPUT:
        return isnan(node->bounds.min) ? UNBOUNDED : node->bounds;
    case OPERATOR_NOT:
        return at_ends(OPERATOR_NOT, truth_of(a), b, c);
    case OPERATOR_AND:
    case OPERATOR_OR:
        return at_ends(node->kind, truth_of(a), truth_of(b), c);
    case OPERATOR_ABS:
        return size_of(a);
    case OPERATOR_SQRT:
        return (Range){sqrt(max_of(a.min, 0)), sqrt(max_of(a.max, 0))};
    case OPERATOR_SIN:
    case OPERATOR_COS:
        return (Range){-1, 1};
    case OPERATOR_ATAN2:
        return (Range){-180, 180};
    case OPERATOR_WITHIN:
        return TRUTH;
    case OPERATOR_EQUAL:
        return (Range){0, a.min <= b.max && b.min <= a.max};
    case OPERATOR_ADD:
        return (Range){a.min + b.min, a.max + b.max};
    case OPERATOR_SUBTRACT:
        return (Range){a.min - b.max, a.max - b.min};
    case OPERATOR_MULTIPLY:
        return node->operands[0] == node->operands[1] ? power_of(a, (Range){2, 2}) : at_ends(node->kind, a, b, c);
    case OPERATOR_DIVIDE:
        return quotient_of(a, b);
    case OPERATOR_REMAINDER:
        return joined(b, (Range){0, 0});
    case OPERATOR_POW:
        return power_of(a, b);
    case OPERATOR_OTHERWISE:
        return joined(a, b);
    case OPERATOR_CHOOSE:
        return joined(b, c);
    case OPERATOR_MIX:
        return mix_of(a, b, c);
    default:
        return at_ends(node->kind, a, b, c);
    }
}

/* The operand that a node is sure to pass on, or -1. */
static int taken_operand(const ProgramNode *node, Range a, Range b) {
    if (node->kind == OPERATOR_CHOOSE)
        return !holds_zero(a) ? 1 : is_zero(a) ? 2 : -1;
    if ((node->kind != OPERATOR_MIN && node->kind != OPERATOR_MAX) || (a.max > b.min && b.max > a.min))
        return -1;
    return (a.max <= b.min) == (node->kind == OPERATOR_MAX);
}

static bool may_fail(const ProgramNode *node, Range a, Range b) {
    switch (node->kind) {
    case OPERATOR_CONSTANT:
        return !isfinite(node->bounds.min);
    case OPERATOR_SQRT:
        return a.min < 0;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        return holds_zero(b);
    case OPERATOR_POW:
        return (a.min < 0 && (b.min < b.max || b.min != floor(b.min))) || (holds_zero(a) && b.min < 0) ||
               size_of(b).max > SAFE_EXPONENT;
    default:
        return false;
    }
}

/* An operand that is passed over still counts if it may be no number, unless it is on the side that is not taken. */
static Interval interval_of(const ProgramNode *node, const Interval *intervals) {
    Interval own = {{0, 0}, false, false}, operands[3] = {own, own, own};
    for (int i = 0; i < operand_count(node->kind); i++)
        operands[i] = intervals[node->operands[i]];
    const Range a = operands[0].range, b = operands[1].range;
    const int taken = taken_operand(node, a, b);
    const bool is_settled = node->kind == OPERATOR_AND  ? is_zero(a)
                            : node->kind == OPERATOR_OR ? !holds_zero(a)
                                                        : node->kind == OPERATOR_CHOOSE && taken >= 0;
    for (int i = 0; i < operand_count(node->kind); i++) {
        const bool is_read = !is_settled || !i || i == taken;
        own.may_fail |= is_read && operands[i].may_fail;
        own.follows |= is_read && operands[i].follows && (taken < 0 || i == taken || operands[i].may_fail);
    }
    own.may_fail |= may_fail(node, a, b);
    own.range = taken >= 0 ? operands[taken].range : range_of(node, a, b, operands[2].range);
    own.range = own.range.min <= own.range.max ? own.range : UNBOUNDED;
    own.follows &= own.range.min < own.range.max || own.may_fail;
    return own;
}

/* With an input from `least` up. */
static Interval result_of(const Program *program, int input, double least, Interval *intervals) {
    for (int i = 0; i < program->nodes.count; i++) {
        const ProgramNode *node = &program->nodes.items[i];
        intervals[i] = node->kind == OPERATOR_INPUT && node->input == input ? (Interval){{least, INFINITY}, true, false}
                                                                            : interval_of(node, intervals);
    }
    return intervals[program->nodes.count - 1];
}

Range strewi_program_bounds(Arena *scratch, const Program *program) {
    return result_of(program, -1, 0, ALLOCATE(scratch, Interval, program->nodes.count)).range;
}

ProgramIntervals *strewi_program_intervals(Arena *arena, int node_count) {
    return ALLOCATE(arena, Interval, node_count);
}

static Range within_of(const ProgramNode *node, Range value) {
    Range truth = {0, 0};
    for (const Range *range = node->ranges; range < node->ranges + node->range_count; range++)
        truth = (Range){max_of(truth.min, range->min <= value.min && value.max <= range->max),
                        max_of(truth.max, range->min <= value.max && value.min <= range->max)};
    return truth;
}

Range strewi_program_bounds_given(ProgramIntervals *intervals, const Program *program, const Range *inputs) {
    for (int i = 0; i < program->nodes.count; i++) {
        const ProgramNode *node = &program->nodes.items[i];
        const Interval *first = &intervals[operand_count(node->kind) ? node->operands[0] : i];
        intervals[i] = interval_of(node, intervals);
        if (node->kind == OPERATOR_INPUT)
            intervals[i].range = (Range){max_of(intervals[i].range.min, inputs[node->input].min),
                                         min_of(intervals[i].range.max, inputs[node->input].max)};
        if (node->kind == OPERATOR_WITHIN && !first->may_fail && isfinite(first->range.max - first->range.min))
            intervals[i].range = within_of(node, first->range);
    }
    const Interval *result = &intervals[program->nodes.count - 1];
    return result->may_fail ? UNBOUNDED : result->range;
}

double strewi_program_saturation(Arena *scratch, const Program *program, int input, double limit) {
    Interval *intervals = ALLOCATE(scratch, Interval, program->nodes.count);
    Range search = {0, limit * 1.01};
    if (result_of(program, input, search.max, intervals).follows)
        return INFINITY;
    while (search.max - search.min > 0.01) {
        double middle = (search.min + search.max) / 2;
        *(result_of(program, input, middle, intervals).follows ? &search.min : &search.max) = middle;
    }
    return search.max;
}
