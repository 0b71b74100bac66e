/* Terms and their signs. */
#include "registry/formulas/compile.h"

/* Of calls on the stack, through `let` and params. */
enum { DEEPEST_TERM = 256 };

Compiler strewi_compiler_begin(Reader *reader, const Usage *usage) {
    Compiler compiler = {reader, usage, .builder = {.arena = strewi_arena_create(reader->arena)}};
    if (usage)
        compiler.draw = usage->draw;
    return compiler;
}

const CompiledFormula *strewi_compiler_end(Compiler *compiler, int result, Location location) {
    Arena *arena = compiler->reader->arena;
    CompiledFormula *compiled = &compiler->result;
    compiled->program = strewi_program_finish(arena, &compiler->builder, result);
    if (compiled->program.column_count > MAX_COLUMNS)
        COMPILER_FAIL(compiler, location, "this needs over the limit of %d values at once; split it", MAX_COLUMNS);
    compiled->bounds = strewi_program_bounds(compiler->builder.arena, &compiled->program);
    if (compiler->usage)
        strewi_reaches_find(compiler);
    strewi_arena_destroy(compiler->builder.arena);
    return compiler->has_failed ? NULL : strewi_copy(arena, compiled, sizeof *compiled);
}

int strewi_compile_input(Compiler *compiler, uint64_t id, Input input, Range bounds) {
    id = hash_join(id, input.type);
    int node = table_get(&compiler->inputs, id);
    if (node >= 0)
        return node;
    node = strewi_node_add(&compiler->builder,
                           (ProgramNode){OPERATOR_INPUT, .input = compiler->result.inputs.count, .bounds = bounds});
    PUSH(compiler->reader->arena, compiler->result.inputs, input);
    strewi_table_set(compiler->builder.arena, &compiler->inputs, id, node);
    return node;
}

/* As it is written; a range that stands for a call has no text. */
static const char *text_between(Arena *arena, const Term *first, const Term *last) {
    return last->end ? strewi_copy(arena, first->string->text + first->start, (size_t)(last->end - first->start))
                     : NULL;
}

bool strewi_compiler_has_site(Compiler *compiler, const Term *term, Range bounds, int *node) {
    const Usage *usage = compiler->usage;
    compiler->varying = compiler->varying || !term->end ? compiler->varying : term;
    if (usage && (!usage->no_site || strewi_same_word(term->text, "random")))
        return true;
    /* Two names that are spelt alike are one number, and two draws are not. */
    *node = usage ? COMPILER_FAIL(compiler, term_location(term), "\"%s\" has no value here, as %s", term->text,
                                  usage->no_site)
                  : strewi_compile_input(compiler, term->type == TERM_NAME ? hash_name(term->text) : (uintptr_t)term,
                                         (Input){.type = INPUT_DRAW}, bounds);
    return false;
}

int strewi_compiler_label(Compiler *compiler, const Term *first, const Term *last, int node) {
    const char *text = compiler->usage ? text_between(compiler->reader->arena, first, last) : NULL;
    const Program *program = &compiler->builder.program;
    for (int i = 0; text && i < program->labels.count; i++)
        if (program->labels.items[i].node == node && strcmp(program->labels.items[i].text, text) == 0)
            return node;
    if (text)
        PUSH(compiler->builder.arena, compiler->builder.program.labels, (Label){text, node});
    return node;
}

static int compile_sign(ProgramBuilder *builder, const char *sign, int left, int right) {
    static const struct {
        const char *sign;
        Operator kind;
        bool swaps;
    } signs[] = {{"+", OPERATOR_ADD, false},       {"-", OPERATOR_SUBTRACT, false}, {"*", OPERATOR_MULTIPLY, false},
                 {"/", OPERATOR_DIVIDE, false},    {"<", OPERATOR_LESS, false},     {"<=", OPERATOR_AT_MOST, false},
                 {"%", OPERATOR_REMAINDER, false}, {">", OPERATOR_LESS, true},      {">=", OPERATOR_AT_MOST, true},
                 {"and", OPERATOR_AND, false},     {"or", OPERATOR_OR, false}};
    for (int i = 0; i < COUNT_OF(signs); i++)
        if (strcmp(signs[i].sign, sign) == 0)
            return NODE(builder, signs[i].kind, signs[i].swaps ? right : left, signs[i].swaps ? left : right);
    int equal = NODE(builder, OPERATOR_EQUAL, left, right);
    return sign[0] == '!' ? NODE(builder, OPERATOR_NOT, equal) : equal;
}

static int compile_chain(Compiler *compiler, const Term *chain) {
    const Term *terms = chain->terms;
    const char first_sign = terms[1].sign.text[0];
    int node = first_sign == '=' || first_sign == '!' ? strewi_compile_match(compiler, &terms[0], &terms[1]) : -1;
    const int done = node >= 0 ? 2 : 1;
    if (node >= 0)
        node = strewi_compiler_label(compiler, &terms[0], &terms[1],
                                     first_sign == '!' ? NODE(&compiler->builder, OPERATOR_NOT, node) : node);
    else
        node = strewi_compile_term(compiler, terms);
    for (int i = done; i < chain->count; i++)
        node = compile_sign(&compiler->builder, terms[i].sign.text, node, strewi_compile_term(compiler, &terms[i]));
    return node;
}

static int compile_by_type(Compiler *compiler, const Term *term) {
    ProgramBuilder *builder = &compiler->builder;
    int operands[3] = {0};
    switch (term->type) {
    case TERM_NUMBER:
        return node_constant(builder, term->number);
    case TERM_TEXT:
        return COMPILER_FAIL(compiler, term_location(term),
                             "'%s' is a text, and this needs a number; a text can only be compared, with == or !=%s",
                             term->text, term->end ? "" : ", and a formula starts with =");
    case TERM_NAME:
        return strewi_compile_name(compiler, term);
    case TERM_CALL:
        return strewi_compile_call(compiler, term);
    case TERM_CHAIN:
        return compile_chain(compiler, term);
    default:
        for (int i = 0; i < term->count; i++)
            operands[i] = strewi_compile_term(compiler, &term->terms[i]);
    }
    if (term->type == TERM_PARAM)
        return strewi_compiler_label(compiler, term, term, operands[0]);
    if (term->type == TERM_CHOICE)
        return NODE(builder, OPERATOR_CHOOSE, operands[0], operands[1], operands[2]);
    return term->text[0] == 'n' ? NODE(builder, OPERATOR_NOT, operands[0])
                                : compile_sign(builder, term->text, node_constant(builder, 0), operands[0]);
}

int strewi_compile_term(Compiler *compiler, const Term *term) {
    if (compiler->has_failed || compiler->depth == DEEPEST_TERM)
        return COMPILER_FAIL(compiler, term_location(term),
                             "through \"let\" and params, this is nested over the limit of %d deep", DEEPEST_TERM);
    compiler->depth++;
    int node = compile_by_type(compiler, term);
    compiler->depth--;
    return node;
}

static const CompiledFormula *compile(Compiler *compiler, const Formula *formula) {
    compiler->result.formula = formula;
    int node = strewi_compile_term(compiler, &formula->term);
    double value;
    if (node_is_constant(&compiler->builder, node, &value) && !isfinite(value))
        COMPILER_FAIL(compiler, formula->json->location,
                      "this formula gives no finite number; look for a division by 0, or a root of a negative number");
    if (formula->is_whole)
        node = NODE(&compiler->builder, OPERATOR_ROUND, node);
    return strewi_compiler_end(compiler, node, formula->json->location);
}

bool strewi_formula_check(Reader *reader, Formula *formula, const Term **varying) {
    Compiler compiler = strewi_compiler_begin(reader, NULL);
    const CompiledFormula *compiled = compile(&compiler, formula);
    formula->bounds = compiled ? compiled->bounds : UNBOUNDED;
    *varying = compiler.varying;
    return compiled;
}

const CompiledFormula *strewi_formula_compile(Reader *reader, const Usage *usage, const Formula *formula) {
    Compiler compiler = strewi_compiler_begin(reader, usage);
    return compile(&compiler, formula);
}
