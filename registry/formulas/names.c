/* What the names in a formula stand for: entries of `let`, and facts. */
#include "registry/formulas/compile.h"

/* In a compiler's `let_nodes`, which otherwise holds each node plus one. */
enum { UNSEEN = 0, COMPILING = -1 };

static int find_let(const Compiler *compiler, const Term *term) {
    const Rule *rule = compiler->usage && term->type == TERM_NAME ? compiler->usage->rule : NULL;
    for (int i = 0; rule && i < rule->lets.count; i++)
        if (strcmp(rule->lets.items[i].name, term->text) == 0)
            return i;
    return -1;
}

/* Names that lead round in a circle are reported when they are compiled. */
const Term *strewi_term_resolve(const Compiler *compiler, const Term *term) {
    for (int lets = 0; lets <= MAX_LETS;) {
        int let = find_let(compiler, term);
        if (let < 0 && term->type != TERM_PARAM)
            break;
        lets += let >= 0;
        term = let >= 0 ? &compiler->usage->rule->lets.items[let].term : term->terms;
    }
    return term;
}

/* Its draws are its own, so every formula that names it gets one value. */
static int compile_let(Compiler *compiler, int index, const Term *use) {
    const Formula *let = &compiler->usage->rule->lets.items[index];
    int *node = &compiler->let_nodes[index];
    if (*node == COMPILING)
        return COMPILER_FAIL(compiler, term_location(use), "\"%s\" leads back to itself, so it has no value",
                             let->name);
    if (*node == UNSEEN) {
        const DrawSource draw = compiler->draw;
        const int draw_count = compiler->draw_count;
        compiler->draw = (DrawSource){CHANNEL_LET, hash_name(let->name), 0};
        compiler->draw_count = 0;
        *node = COMPILING;
        *node = strewi_compile_term(compiler, &let->term) + 1;
        compiler->draw = draw;
        compiler->draw_count = draw_count;
    }
    return *node - 1;
}

static bool has_fact(const Usage *usage, Fact fact) {
    return strewi_fact_sites(fact) >> usage->site & 1 || usage->more_facts >> fact & 1;
}

static void offer_fact(const Compiler *compiler, Suggestion *suggestion, Fact fact) {
    Filter clauses = {0};
    strewi_fact_clauses(compiler->reader->arena, compiler->reader->ruleset, fact, &clauses);
    for (int i = 0; i < clauses.count; i++)
        strewi_suggestion_offer(suggestion, clauses.items[i].name);
}

/* What a name that is unknown may have been meant as. */
static const char *advice_for(const Compiler *compiler, const char *name) {
    const Reader *reader = compiler->reader;
    const Rule *rule = compiler->usage->rule;
    const int shape = strewi_namespace_find(&reader->shapes, name);
    if (reader->document && strewi_json_get(&reader->document->params, name))
        return strewi_format(reader->arena, "; the param is $%s", name);
    if (strewi_function_example(name))
        return strewi_format(reader->arena, "; it is a function, as in %s", strewi_function_example(name));
    if (shape >= 0 && reader->ruleset->shapes[shape].type == SHAPE_MASK)
        return strewi_format(reader->arena, "; the mask is mask.%s", name);
    if (shape >= 0 || strewi_namespace_find(&reader->rules, name) >= 0)
        return strewi_format(reader->arena, "; to measure to it, write distance('%s')", name);
    if (strewi_fact_find(reader->arena, strewi_format(reader->arena, "%s.NAME", name)) >= 0)
        return strewi_format(reader->arena, "; say which, as in %s.NAME", name);
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; rule && i < rule->lets.count; i++)
        strewi_suggestion_offer(&suggestion, rule->lets.items[i].name);
    for (int fact = 0; fact < FACT_NOT; fact++)
        if (has_fact(compiler->usage, (Fact)fact))
            offer_fact(compiler, &suggestion, (Fact)fact);
    return suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion)
           : compiler->usage->is_entitys
               ? strewi_format(reader->arena, "; add it to the \"let\" of rule \"%s\", which uses this", rule->name)
               : "; add it to \"let\", or if it is a text, put it in single quotes";
}

/* The clause of a fact with no values yet. Returns false after an error. */
static bool begin_clause(Compiler *compiler, const Term *term, const char *name, Clause *clause) {
    Reader *reader = compiler->reader;
    const Usage *usage = compiler->usage;
    const int fact = strewi_fact_find(reader->arena, name);
    if (fact < 0 || fact >= FACT_NOT)
        COMPILER_FAIL(compiler, term_location(term), "there is no fact or name \"%s\"%s", name,
                      advice_for(compiler, name));
    else if (!has_fact(usage, (Fact)fact))
        COMPILER_FAIL(compiler, term_location(term), "%s%s%s",
                      strewi_fact_missing_text(reader->arena, usage->site, (Fact)fact, name),
                      usage->is_entitys ? strewi_format(reader->arena, ", and rule \"%s\" uses this", usage->rule->name)
                                        : "",
                      fact == FACT_DATA ? "; to share a number among a rule's fields, name it in \"let\"" : "");
    else
        compiler->has_failed |= !strewi_clause_begin(reader, (Fact)fact, name, term_location(term), clause);
    return !compiler->has_failed;
}

/* Floats give way to the round number that they were made from, so that `length >= 2.1` holds at 2.1. */
static int compile_measure(Compiler *compiler, int measure) {
    ProgramBuilder *builder = &compiler->builder;
    int rounded = strewi_compile_rounded(compiler, measure);
    int error = NODE(builder, OPERATOR_ABS, NODE(builder, OPERATOR_SUBTRACT, rounded, measure));
    int size = NODE(builder, OPERATOR_ABS, measure);
    int tolerance = NODE(builder, OPERATOR_MULTIPLY, size, node_constant(builder, 2e-7));
    return NODE(builder, OPERATOR_CHOOSE, NODE(builder, OPERATOR_AT_MOST, error, tolerance), rounded, measure);
}

static int compile_number(Compiler *compiler, const Term *term, const char *name) {
    const int fact = strewi_fact_find(compiler->reader->arena, name);
    const bool is_known = fact >= 0 && fact < FACT_NOT && strewi_fact_sites((Fact)fact) == EVERY_SITE;
    Clause clause = {0};
    int node = 0;
    /* `let` may have the name of a fact that only some sites have. */
    if (!strewi_compiler_has_site(compiler, term,
                                  is_known || fact == FACT_MASK ? strewi_fact_bounds((Fact)fact) : UNBOUNDED, &node))
        return node;
    if (!begin_clause(compiler, term, name, &clause))
        return node_constant(&compiler->builder, 0);
    const FactType type = strewi_fact_type(clause.fact);
    if (type == FACT_IS_MATCHED) {
        const char *const *words = strewi_filter_schema.fields[fact].detail;
        return COMPILER_FAIL(compiler, term_location(term), "\"%s\" is no number; compare it, as in %s == '%s'", name,
                             name, words ? words[0] : "name");
    }
    clause.bits = 1U << true;
    node = strewi_compile_fact(compiler, &clause, INPUT_FACT);
    return strewi_compiler_label(compiler, term, term,
                                 type == FACT_IS_MEASURE ? compile_measure(compiler, node) : node);
}

int strewi_compile_name(Compiler *compiler, const Term *name) {
    const int let = find_let(compiler, name);
    if (let >= 0)
        return strewi_compiler_label(compiler, name, name, compile_let(compiler, let, name));
    if (strewi_same_word(name->text, "true") || strewi_same_word(name->text, "false"))
        return node_constant(&compiler->builder, strewi_same_word(name->text, "true"));
    return compile_number(compiler, name, name->text);
}

/* Whether a fact has a word or a name. `fact` is a name, or a call of one. */
static int compile_word(Compiler *compiler, const Term *fact, const Term *text) {
    Clause clause;
    int node = 0;
    if (!strewi_compiler_has_site(compiler, fact, UNBOUNDED, &node))
        return NODE(&compiler->builder, OPERATOR_NOT, node);
    if (!begin_clause(compiler, fact, fact->text, &clause))
        return node_constant(&compiler->builder, 0);
    if (strewi_fact_type(clause.fact) != FACT_IS_MATCHED || text->type != TERM_TEXT)
        return COMPILER_FAIL(compiler, term_location(text), "\"%s\" cannot be compared with %s", fact->text,
                             text->type == TERM_TEXT ? "a text; write a number"
                                                     : "this; write a text in single quotes");
    compiler->has_failed |= !strewi_clause_read(
        compiler->reader, &(Json){JSON_STRING, .text = text->text, .location = term_location(text)}, &clause);
    return strewi_compile_clause(compiler, &clause);
}

int strewi_compile_fact_call(Compiler *compiler, const Term *call) {
    Arena *arena = compiler->reader->arena;
    const int plain = strewi_fact_find(arena, call->text),
              dotted = strewi_fact_find(arena, strewi_format(arena, "%s.NAME", call->text));
    const bool is_plain = dotted < 0 && plain >= 0 && plain < FACT_NOT;
    if (is_plain && strewi_fact_type((Fact)plain) != FACT_IS_MATCHED)
        return COMPILER_FAIL(compiler, term_location(call), "\"%s\" is no function; write it alone, or put * after it",
                             call->text);
    if (call->count != 1 || (dotted < 0 && !is_plain))
        return -1;
    const char *name = strewi_text_argument(compiler, call, 0);
    if (!name)
        return node_constant(&compiler->builder, 0);
    return dotted >= 0
               ? compile_number(compiler, call, strewi_format(arena, "%s.%s", call->text, name))
               : strewi_compiler_label(compiler, call, call,
                                       compile_word(compiler, call, strewi_term_resolve(compiler, call->terms)));
}

static bool is_text(const Compiler *compiler, const Term *term) {
    return term->type == TERM_TEXT ||
           (term->type == TERM_CALL && strewi_same_word(term->text, "feature") && term->count == 2 &&
            strewi_term_resolve(compiler, &term->terms[1])->type == TERM_TEXT);
}

/* The type of the fact that a term names, or -1. */
static int type_of(const Compiler *compiler, const Term *term) {
    const int fact = term->type == TERM_NAME ? strewi_fact_find(compiler->reader->arena, term->text) : -1;
    return fact >= 0 && fact < FACT_NOT ? (int)strewi_fact_type((Fact)fact) : -1;
}

/* `storey == -1` is the top, as it is in a filter. */
static int compile_index(Compiler *compiler, const Term *index, const Term *number) {
    ProgramBuilder *builder = &compiler->builder;
    Clause clause;
    int value = strewi_compile_term(compiler, number), forwards = strewi_compile_term(compiler, index);
    if (compiler->has_failed || !begin_clause(compiler, index, index->text, &clause))
        return value;
    forwards = NODE(builder, OPERATOR_EQUAL, forwards, value);
    return NODE(builder, OPERATOR_OR, forwards,
                NODE(builder, OPERATOR_EQUAL, strewi_compile_fact(compiler, &clause, INPUT_FROM_END), value));
}

int strewi_compile_match(Compiler *compiler, const Term *left, const Term *right) {
    const Term *sides[] = {strewi_term_resolve(compiler, left), strewi_term_resolve(compiler, right)};
    for (int i = 0; i < 2; i++) {
        const Term *own = sides[i], *other = sides[!i];
        /* Until its rule is known, a name may stand for a text. */
        if (own->type == TERM_NAME && (is_text(compiler, other) || (!compiler->usage && other->type == TERM_NAME)))
            return compile_word(compiler, own, other);
        if (compiler->usage && type_of(compiler, own) == FACT_IS_INDEX)
            return compile_index(compiler, own, i ? left : right);
        if (compiler->usage && type_of(compiler, own) == FACT_IS_MATCHED && other->type == TERM_NAME)
            return COMPILER_FAIL(compiler, term_location(other), "a text has single quotes; write '%s'", other->text);
    }
    if (!is_text(compiler, sides[0]) && !is_text(compiler, sides[1]))
        return -1;
    int first = strewi_compile_text(compiler, sides[0]);
    return NODE(&compiler->builder, OPERATOR_EQUAL, first, strewi_compile_text(compiler, sides[1]));
}

void strewi_lets_check(Reader *reader, const Usage *usage) {
    const Lets *lets = &usage->rule->lets;
    for (const Formula *let = lets->items; lets->count && let < lets->items + lets->count; let++) {
        const int fact = strewi_fact_find(reader->arena, let->name);
        Compiler compiler = strewi_compiler_begin(reader, usage);
        const Term name = {TERM_NAME, .text = let->name, .string = let->json},
                   *value = strewi_term_resolve(&compiler, &name);
        compiler.result.formula = let;
        if ((fact >= 0 && fact < FACT_NOT && strewi_fact_sites((Fact)fact) >> usage->site & 1) ||
            strewi_same_word(let->name, "true") || strewi_same_word(let->name, "false"))
            COMPILER_FAIL(&compiler, let->json->key_location, "\"%s\" has a meaning in formulas already; rename it",
                          let->name);
        else if (!is_text(&compiler, value) && type_of(&compiler, value) != FACT_IS_MATCHED &&
                 !(value->type == TERM_CALL && strewi_same_word(value->text, "feature")))
            strewi_compile_name(&compiler, &name);
        strewi_arena_destroy(compiler.builder.arena);
    }
}
