/* Arithmetic over columns of numbers: what formulas and filters compile to. It gives the same bits on every platform.
 *
 * True is 1 and false is 0. What is not a number passes through every operator, but for the side of a choice, an `and`
 * or an `or` that is not taken, so it is enough to check the result. */
#ifndef STREW_GRAMMAR_FORMULA_PROGRAM_H
#define STREW_GRAMMAR_FORMULA_PROGRAM_H

#include "base/space/transform.h"
#include "base/table.h"

/* By the count of their operands. */
typedef enum {
    OPERATOR_CONSTANT,
    OPERATOR_INPUT,

    OPERATOR_NOT,
    OPERATOR_ABS,
    OPERATOR_FLOOR,
    OPERATOR_ROUND,
    OPERATOR_SQRT,
    OPERATOR_SIN,
    OPERATOR_COS,
    OPERATOR_WITHIN, /* any of the node's ranges; false for what is not a number */

    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_LESS,
    OPERATOR_AT_MOST,
    OPERATOR_EQUAL,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_MIN,
    OPERATOR_MAX,
    OPERATOR_POW,
    OPERATOR_ATAN2,
    OPERATOR_OTHERWISE, /* the second where the first is not a number */

    OPERATOR_CHOOSE,
    OPERATOR_MIX
} Operator;

static inline int operand_count(Operator kind) {
    return (kind >= OPERATOR_NOT) + (kind >= OPERATOR_ADD) + (kind >= OPERATOR_CHOOSE);
}

typedef struct {
    Operator kind;
    int operands[3]; /* earlier nodes */
    int column;      /* that holds its values while a program runs */
    int input;       /* the caller's number for it */
    Range bounds;    /* of an input; both are a constant's value */
    const Range *ranges;
    int range_count;
} ProgramNode;

#define UNBOUNDED ((Range){-INFINITY, INFINITY})

/* A node that a person would know by a name. */
typedef struct {
    const char *text;
    int node;
} Label;

/* Once it is finished, its last node is its result. */
typedef struct {
    ARRAY(ProgramNode) nodes;
    ARRAY(Label) labels;
    int column_count;
} Program;

/* The numbers that a run keeps on the stack. */
enum { MAX_COLUMNS = 4096 };

/* program.c */

/* Start with {arena}, which may be destroyed once the program is finished. */
typedef struct {
    Arena *arena;
    Program program;
    Table indices;
} ProgramBuilder;

/* Returns the index of a node: an earlier one that is alike, or a constant if its operands are. */
int strewi_node_add(ProgramBuilder *builder, ProgramNode node);

static inline int node_constant(ProgramBuilder *builder, double value) {
    return strewi_node_add(builder, (ProgramNode){OPERATOR_CONSTANT, .bounds = {value, value}});
}

#define NODE(builder, its_kind, ...) strewi_node_add(builder, (ProgramNode){its_kind, .operands = {__VA_ARGS__}})

static inline bool node_is_constant(const ProgramBuilder *builder, int node, double *value) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a builder that has given out a node has nodes */
    *value = builder->program.nodes.items[node].bounds.min;
    return builder->program.nodes.items[node].kind == OPERATOR_CONSTANT;
}

/* The program of only those nodes that a result needs. It can run if it has at most MAX_COLUMNS. */
Program strewi_program_finish(Arena *arena, ProgramBuilder *builder, int result);

/* run.c */

/* Fills in an input for so many rows, counted from the first of the run. */
typedef void InputReader(void *context, int input, int first, int count, double *values);

void strewi_program_run(const Program *program, InputReader *read, void *context, int count, double *results);

/* For one row, the value of every node. */
void strewi_program_trace(const Program *program, InputReader *read, void *context, double *values);

/* What a node that is no input makes of its operands. */
double strewi_node_value(const ProgramNode *node, double a, double b, double c);

/* bounds.c: interval arithmetic. */

/* Bounds of every result that is a number. */
Range strewi_program_bounds(Arena *scratch, const Program *program);

/* Room for the bounds of so many nodes. */
typedef struct Interval ProgramIntervals;
ProgramIntervals *strewi_program_intervals(Arena *arena, int node_count);

/* Bounds of the result while each input is within its own bounds and one of these ranges, by the caller's numbers. An
 * input that may be no number must be UNBOUNDED, as the result then is if it may be none. */
Range strewi_program_bounds_given(ProgramIntervals *intervals, const Program *program, const Range *inputs);

/* A value up to `limit` above which an input that is never negative no longer changes the result, or else INFINITY. */
double strewi_program_saturation(Arena *scratch, const Program *program, int input, double limit);

#endif
