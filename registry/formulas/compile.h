/* Turning formulas and filters into programs. */
#ifndef STREW_REGISTRY_FORMULAS_COMPILE_H
#define STREW_REGISTRY_FORMULAS_COMPILE_H

#include "registry/ruleset.h"

/* Where a formula is worked out, and so what it may ask. */
typedef struct {
    const Rule *rule; /* NULL for a lock's filter, which has no draws */
    SiteType site;
    uint64_t more_facts; /* a bit for each that it has beside those of its site */
    DrawSource draw;     /* of its first `random` */
    bool is_entitys;     /* other rules may use it too */
    /* Each is NULL, or says why it has no placements to measure to, or no site at all; as in "a lock is planned before
     * anything is placed". */
    const char *too_early, *no_site;
} Usage;

/* compile.c */

/* Reports what is wrong with a formula whatever its rule, and sets its bounds. `varying` gets a term that may differ
 * from site to site, or NULL if there is none; a range's own draw does not count. Returns false after an error. */
bool strewi_formula_check(Reader *reader, Formula *formula, const Term **varying);

/* NULL after an error. */
const CompiledFormula *strewi_formula_compile(Reader *reader, const Usage *usage, const Formula *formula);

/* Reports what is wrong with a rule's `let`, used or not. */
void strewi_lets_check(Reader *reader, const Usage *usage);

/* clauses.c: gives each clause, at any depth, its `test`, and each `if` the facts that it reads. */
void strewi_filter_compile(Reader *reader, const Usage *usage, Filter *filter);

/* What those share. A function that returns a node gives a harmless one after an error. */

typedef struct {
    Reader *reader;
    const Usage *usage; /* NULL while a formula is only checked: any name is then an unknown number */
    ProgramBuilder builder;
    CompiledFormula result;
    Table inputs; /* what tells each apart, to its node */
    DrawSource draw;
    int draw_count; /* in this formula or `let` */
    int let_nodes[MAX_LETS];
    int depth;
    const Term *varying;
    bool has_failed;
} Compiler;

/* compile.c */

Compiler strewi_compiler_begin(Reader *reader, const Usage *usage);
/* NULL after an error. */
const CompiledFormula *strewi_compiler_end(Compiler *compiler, int result, Location location);

/* Reports the first error of a formula. Returns a node. */
#define COMPILER_FAIL(compiler, location, ...)                                                                         \
    ((compiler)->has_failed =                                                                                          \
         (compiler)->has_failed || !strewi_error((compiler)->reader->diagnostics, location, __VA_ARGS__),              \
     node_constant(&(compiler)->builder, 0))

int strewi_compile_term(Compiler *compiler, const Term *term);

/* The node of an input, which is added unless one has that `id`. */
int strewi_compile_input(Compiler *compiler, uint64_t id, Input input, Range bounds);

/* Notes that a term depends on its site. Returns whether it can be compiled; if not, `node` stands in for it. */
bool strewi_compiler_has_site(Compiler *compiler, const Term *term, Range bounds, int *node);

/* Gives a node the text from one term to another as its label, and returns it. */
int strewi_compiler_label(Compiler *compiler, const Term *first, const Term *last, int node);

/* names.c: `let` and facts. */

/* What a param or a name in `let` stands for, or else the term. */
const Term *strewi_term_resolve(const Compiler *compiler, const Term *term);

int strewi_compile_name(Compiler *compiler, const Term *name);

/* A call such as mask('wet land') or inside('park'), or -1 if no fact has that name. */
int strewi_compile_fact_call(Compiler *compiler, const Term *call);

/* Whether two terms are equal, where one is a text or the two are an index and its count from the end; otherwise -1. */
int strewi_compile_match(Compiler *compiler, const Term *left, const Term *right);

/* clauses.c */

int strewi_compile_clause(Compiler *compiler, const Clause *clause);

/* The number of a fact that has one. */
int strewi_compile_fact(Compiler *compiler, const Clause *clause, InputType type);

/* Floats cannot hold what was written, so a measure is compared by the nearest round number too. */
int strewi_compile_rounded(Compiler *compiler, int measure);

/* functions.c */

int strewi_compile_call(Compiler *compiler, const Term *call);

/* As in "min(a, b)", or NULL if there is no such function. */
const char *strewi_function_example(const char *name);

/* world.c: the functions that look at a site's surroundings. */

typedef int CallCompiler(Compiler *compiler, const Term *call);

CallCompiler strewi_compile_distance, strewi_compile_toward, strewi_compile_noise, strewi_compile_feature;

/* The text of an argument that must be one, or NULL after an error. */
const char *strewi_text_argument(Compiler *compiler, const Term *call, int index);

/* A text, or a call of `feature`, as a number that is only good for comparing. */
int strewi_compile_text(Compiler *compiler, const Term *term);

/* Sets how far each `distance` of a finished program must look. */
void strewi_reaches_find(Compiler *compiler);

#endif
