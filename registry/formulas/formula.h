/* Formulas in a ruleset: as they are read, and as they are compiled for the sites of one rule. */
#ifndef STREW_REGISTRY_FORMULAS_FORMULA_H
#define STREW_REGISTRY_FORMULAS_FORMULA_H

#include "base/hash.h"
#include "grammar/formula/program.h"
#include "grammar/formula/syntax.h"
#include "registry/rules/filter.h"

enum { MAX_LETS = 64, MAX_TERMS = 8192 };

/* How far `avoid`, `near` and a formula can look. */
#define FARTHEST_DISTANCE 1e4

/* A range with a formula at an end is read as a call of `random`. Each param has its value as its one term. */
typedef struct Formula {
    const Json *json;
    const char *name; /* of what it sets */
    Term term;
    bool is_whole;
    Range limits;  /* of a result that is no error */
    Range bounds;  /* of its results on any rule's sites */
    size_t offset; /* of the setting that it gives, within its rule or part */
} Formula;

/* By name. */
typedef ARRAY(Formula) Lets;

/* A shape, a rule or an entity that is measured to, as by an entry of "avoid" or "near". Between the two distances the
 * chance changes evenly. */
typedef struct {
    const char *name;
    Location location;
    int shape, rule_name; /* once the rules are linked, at most one of them, and the other -1 */
    Range distance;
    const Formula *formula; /* of the distance, which is then its bounds; or NULL */
    const bool *entities;   /* by entity, if it is neither of those; otherwise NULL */
} Proximity;
typedef ARRAY(Proximity) Proximities;

static inline bool proximity_has_placements(const Proximity *proximity) {
    return proximity->rule_name >= 0 || proximity->entities;
}

typedef enum {
    INPUT_FACT,     /* its number, or whether the clause has a word or name that applies */
    INPUT_FROM_END, /* an index, where -1 is the last */
    INPUT_DISTANCE,
    INPUT_TOWARD,
    INPUT_NOISE,
    INPUT_FEATURE,
    INPUT_DRAW
} InputType;

/* A property of a shape's features; NaN where it is missing. A text is a hash. */
typedef struct {
    int shape;
    const double *by_feature;
    const double *by_point; /* as addresses count them */
    int point_count;
} FeatureValues;

/* Which draw of a site. */
typedef struct {
    int channel;
    uint64_t salt;
    int shift; /* the axes of a vector share one */
} DrawSource;

/* What a program reads of each site. */
typedef struct {
    InputType type;
    union {
        Clause clause;
        Proximity target; /* nothing counts beyond `distance.max`, which may be INFINITY */
        const struct Shape *noise;
        ARRAY(FeatureValues) features;
        DrawSource draw;
    };
} Input;

typedef struct CompiledFormula {
    const Formula *formula; /* of a clause, its first `if`; or NULL */
    Program program;
    ARRAY(Input) inputs;
    Range bounds;
    bool measures_placements;
} CompiledFormula;

static inline bool formula_reads(const CompiledFormula *compiled, InputType type) {
    for (int i = 0; i < compiled->inputs.count; i++)
        if (compiled->inputs.items[i].type == type)
            return true;
    return false;
}

/* All that a rule and its entities have. */
typedef struct {
    ARRAY(const CompiledFormula *) compiled;
    Table indices;
    Filter facts;         /* that they read */
    Proximities measured; /* what they measure to */
    int own_facts;        /* the first so many of those are not its entities' */
    bool has_weights;
    bool lets_select;       /* a draw in `let` decides which sites are taken */
    bool filters_at_random; /* an `if` has a draw or noise */
} RuleFormulas;

/* A formula is known by where it is, which never reaches the level. */
static inline uint64_t formula_id(const Formula *formula) {
    return hash_mix((uint64_t)(uintptr_t)formula);
}

/* NULL if the rule never uses it. */
static inline const CompiledFormula *formulas_find(const RuleFormulas *formulas, const Formula *formula) {
    int index = table_get(&formulas->indices, formula_id(formula));
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table only has indices of the list */
    return index >= 0 ? formulas->compiled.items[index] : NULL;
}

/* read.c */

/* Reads a value of a type of number or range. If it is a formula that differs from site to site, or a range with one at
 * an end, it sets `formula` and leaves `value` alone. */
bool strewi_drawn_read(Reader *reader, const Field *field, const FieldType *type, const Json *json, void *value,
                       Formula **formula);

/* The value of a formula of numbers and params. Returns false after an error. */
bool strewi_formula_constant(Reader *reader, const Field *field, const Json *json, double *value);

/* Asks for a clamp unless the bounds of a formula are within those that are needed. `reason` follows "and". */
void strewi_formula_check_bounds(Reader *reader, const Formula *formula, Range bounds, Range needed,
                                 const char *reason);

/* Reads the formula of an `if`, or true or false. */
bool strewi_condition_read(Reader *reader, const Field *field, const Json *json, const Formula **condition);

extern const FieldType strewi_lets_type; /* Lets */

#endif
