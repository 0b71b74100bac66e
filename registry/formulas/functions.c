/* The functions that a formula can call. */
#include "registry/formulas/compile.h"

enum { ANY_COUNT = LONGEST_FORMULA };

/* A further draw of one formula has this salt, joined with its number. */
enum { CALL_SALT = 31 };

typedef struct Function {
    const char *name;
    int fewest, most; /* arguments */
    const char *example;
    CallCompiler *compile; /* NULL for an operator, which takes any further arguments in turn */
    Operator kind;
} Function;

/* Of up to three arguments, from the left, so that draws are counted as they are written. */
static void compile_arguments(Compiler *compiler, const Term *call, int *nodes) {
    for (int i = 0; i < call->count; i++)
        nodes[i] = strewi_compile_term(compiler, &call->terms[i]);
}

static int clamped(ProgramBuilder *builder, int value, int min, int max) {
    return NODE(builder, OPERATOR_MIN, NODE(builder, OPERATOR_MAX, value, min), max);
}

static int compile_clamp(Compiler *compiler, const Term *call) {
    int nodes[3] = {0};
    double min, max;
    compile_arguments(compiler, call, nodes);
    if (node_is_constant(&compiler->builder, nodes[1], &min) && node_is_constant(&compiler->builder, nodes[2], &max) &&
        min > max)
        return COMPILER_FAIL(compiler, term_location(&call->terms[1]),
                             "the lower limit comes first; write clamp(value, %s, %s)", NUMBER_TEXT(max),
                             NUMBER_TEXT(min));
    return clamped(&compiler->builder, nodes[0], nodes[1], nodes[2]);
}

/* Each stretch takes over where it begins, so a ramp is exact at its pairs. */
static int compile_ramp(Compiler *compiler, const Term *call) {
    ProgramBuilder *builder = &compiler->builder;
    if (call->count % 2 == 0)
        return COMPILER_FAIL(
            compiler, term_location(&call->terms[call->count - 1]),
            "this input has no output; a ramp takes a value and then pairs, as in ramp(y, 0, 1, 50, 0)");
    const int value = strewi_compile_term(compiler, &call->terms[0]), zero = node_constant(builder, 0),
              one = node_constant(builder, 1);
    int from = strewi_compile_term(compiler, &call->terms[1]), start = strewi_compile_term(compiler, &call->terms[2]),
        result = start;
    for (int i = 3; i < call->count; i += 2) {
        int to = strewi_compile_term(compiler, &call->terms[i]),
            end = strewi_compile_term(compiler, &call->terms[i + 1]);
        double low, high;
        if (node_is_constant(builder, from, &low) && node_is_constant(builder, to, &high) && high < low)
            return COMPILER_FAIL(compiler, term_location(&call->terms[i]),
                                 "the inputs of a ramp must rise, and %s comes after %s; put this pair first",
                                 NUMBER_TEXT(high), NUMBER_TEXT(low));
        int share = NODE(builder, OPERATOR_SUBTRACT, value, from);
        share = NODE(builder, OPERATOR_DIVIDE, share, NODE(builder, OPERATOR_SUBTRACT, to, from));
        share = NODE(builder, OPERATOR_MIX, start, end, clamped(builder, share, zero, one));
        result = NODE(builder, OPERATOR_CHOOSE, NODE(builder, OPERATOR_AT_MOST, from, value), share, result);
        from = to;
        start = end;
    }
    return NODE(builder, OPERATOR_CHOOSE, NODE(builder, OPERATOR_AT_MOST, from, value), start, result);
}

static int compile_draw(Compiler *compiler, const Term *call) {
    int node;
    if (!strewi_compiler_has_site(compiler, call, (Range){0, 1}, &node))
        return node;
    if (!compiler->usage->rule)
        return COMPILER_FAIL(compiler, term_location(call),
                             "a lock already draws among the cells that pass; re-roll it with its \"seed\"");
    DrawSource draw = compiler->draw;
    if (compiler->draw_count++)
        draw = (DrawSource){draw.channel, hash_pair(draw.salt + CALL_SALT, draw.shift, compiler->draw_count), 0};
    return strewi_compile_input(compiler, hash_pair(draw.salt, draw.channel, draw.shift),
                                (Input){INPUT_DRAW, .draw = draw}, (Range){0, 1});
}

static int compile_random(Compiler *compiler, const Term *call) {
    ProgramBuilder *builder = &compiler->builder;
    if (call->count == 1)
        return COMPILER_FAIL(compiler, term_location(call),
                             "random takes both ends or neither; write random() or random(0, 10)");
    int ends[2] = {0}, node = compile_draw(compiler, call);
    compile_arguments(compiler, call, ends);
    /* A range of whole numbers gives each as often. */
    if (!call->end && call == &compiler->result.formula->term && compiler->result.formula->is_whole) {
        int low = NODE(builder, OPERATOR_ROUND, ends[0]), high = NODE(builder, OPERATOR_ROUND, ends[1]);
        node = NODE(builder, OPERATOR_MIX, low, NODE(builder, OPERATOR_ADD, high, node_constant(builder, 1)), node);
        return NODE(builder, OPERATOR_MIN, NODE(builder, OPERATOR_FLOOR, node), high);
    }
    return call->count ? NODE(builder, OPERATOR_MIX, ends[0], ends[1], node) : node;
}

static const Function functions[] = {
    {"abs", 1, 1, "abs(x)", .kind = OPERATOR_ABS},
    {"min", 2, ANY_COUNT, "min(a, b)", .kind = OPERATOR_MIN},
    {"max", 2, ANY_COUNT, "max(a, b)", .kind = OPERATOR_MAX},
    {"clamp", 3, 3, "clamp(value, min, max)", .compile = compile_clamp},
    {"mix", 3, 3, "mix(a, b, share)", .kind = OPERATOR_MIX},
    {"floor", 1, 1, "floor(x)", .kind = OPERATOR_FLOOR},
    {"round", 1, 1, "round(x)", .kind = OPERATOR_ROUND},
    {"sqrt", 1, 1, "sqrt(x)", .kind = OPERATOR_SQRT},
    {"pow", 2, 2, "pow(base, exponent)", .kind = OPERATOR_POW},
    {"sin", 1, 1, "sin(degrees)", .kind = OPERATOR_SIN},
    {"cos", 1, 1, "cos(degrees)", .kind = OPERATOR_COS},
    {"atan2", 2, 2, "atan2(x, z)", .kind = OPERATOR_ATAN2},
    {"ramp", 4, ANY_COUNT, "ramp(value, in, out, in, out)", .compile = compile_ramp},
    {"distance", 1, 1, "distance('road')", .compile = strewi_compile_distance},
    {"toward", 1, 2, "toward('road')", .compile = strewi_compile_toward},
    {"noise", 1, 2, "noise(20)", .compile = strewi_compile_noise},
    {"feature", 1, 2, "feature('height', 3)", .compile = strewi_compile_feature},
    {"random", 0, 2, "random(0.8, 1.2)", .compile = compile_random},
};

static const Function *find_function(const char *name) {
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (strewi_same_word(functions[i].name, name))
            return &functions[i];
    return NULL;
}

const char *strewi_function_example(const char *name) {
    const Function *function = find_function(name);
    return function ? function->example : NULL;
}

static int report_unknown(Compiler *compiler, const Term *call) {
    static const char *const elsewhere[][2] = {{"lerp", "mix"},    {"fit", "ramp"},       {"remap", "ramp"},
                                               {"rand", "random"}, {"saturate", "clamp"}, {"smoothstep", "ramp"},
                                               {"atan", "atan2"},  {"int", "floor"},      {"dist", "distance"}};
    Arena *arena = compiler->reader->arena;
    if (strewi_same_word(call->text, "if"))
        return COMPILER_FAIL(compiler, term_location(call),
                             "there is no function \"if\"; a choice is written as a ? b : c");
    Suggestion suggestion = {.misspelt = call->text};
    const char *names[COUNT_OF(functions) + 1] = {0};
    for (int i = 0; i < COUNT_OF(functions); i++)
        strewi_suggestion_offer(&suggestion, names[i] = functions[i].name);
    for (int i = 0; i < COUNT_OF(elsewhere); i++)
        suggestion.best = strewi_same_word(elsewhere[i][0], call->text) ? elsewhere[i][1] : suggestion.best;
    return COMPILER_FAIL(compiler, term_location(call), "there is no function \"%s\"%s", call->text,
                         suggestion.best ? strewi_suggestion_text(arena, &suggestion)
                                         : strewi_format(arena, "; use %s", strewi_list_words(arena, names)));
}

static int compile_operator(Compiler *compiler, Operator kind, const Term *call) {
    ProgramNode node = {.kind = kind};
    int result = node.operands[0] = strewi_compile_term(compiler, call->terms);
    for (int next = 1; next == 1 || next < call->count; node.operands[0] = result) {
        for (int i = 1; i < operand_count(kind); i++)
            node.operands[i] = strewi_compile_term(compiler, &call->terms[next + i - 1]);
        next += max_int(operand_count(kind) - 1, 1);
        result = strewi_node_add(&compiler->builder, node);
    }
    return result;
}

int strewi_compile_call(Compiler *compiler, const Term *call) {
    const Function *function = find_function(call->text);
    if (!function) {
        int node = strewi_compile_fact_call(compiler, call);
        return node >= 0 ? node : report_unknown(compiler, call);
    }
    if (call->count < function->fewest || call->count > function->most)
        return COMPILER_FAIL(compiler,
                             term_location(call->count > function->most ? &call->terms[function->most] : call),
                             "%s has too %s values here; write it as in %s", function->name,
                             call->count > function->most ? "many" : "few", function->example);
    if (!function->compile)
        return compile_operator(compiler, function->kind, call);
    int node = function->compile(compiler, call);
    return function->compile == compile_clamp || function->compile == compile_ramp
               ? node
               : strewi_compiler_label(compiler, call, call, node);
}
