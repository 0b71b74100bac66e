/* A `where`, read as bitsets and ranges. */
#ifndef STREW_REGISTRY_RULES_FILTER_H
#define STREW_REGISTRY_RULES_FILTER_H

#include "registry/address.h"
#include "registry/rules/facts.h"

/* What a rule is `on`. */
typedef enum {
    SITE_FLOOR,
    SITE_CEILING,
    SITE_BLOCK,
    SITE_WALL,
    SITE_CORNER,
    SITE_FACE,
    SITE_DOORWAY,
    SITE_ROOM,
    SITE_STAIR,
    SITE_MARKER,
    SITE_ENTRY,
    SITE_EXIT,
    SITE_ROUTE,
    SITE_AREA,
    SITE_PATH,
    SITE_PLACEMENT,
    SITE_POINT,
    SITE_SURFACE,
    SITE_AROUND,
    SITE_FIXTURE, /* put there by the plan, as a lock's door is; no ruleset names it */
    SITE_AGAINST, /* of a rule on "area" that has "against" */
    SITE_COUNT
} SiteType;
/* Has NULL in place of SITE_FIXTURE. */
extern const char *const strewi_site_names[];
#define ON(site) (1U << SITE_##site)

typedef enum {
#define FACT_CONSTANT(constant, ...) FACT_##constant,
    EACH_FACT(FACT_CONSTANT)
    /* These combine other clauses. */
    FACT_NOT,
    FACT_ANY,
    FACT_IF, /* a formula, which comes last so that the others guard it. Its `inner` only lists the facts that it reads
              */
    FACT_ALL /* one alternative of FACT_ANY */
} Fact;

typedef enum {
    FACT_IS_MATCHED, /* with the words, names or cells of a clause */
    FACT_IS_FLAG,
    FACT_IS_NUMBER,
    FACT_IS_MEASURE,
    FACT_IS_INDEX
} FactType;

/* What is at the back of a wall. */
typedef enum { BEHIND_FLOOR, BEHIND_BLOCK, BEHIND_NOTHING } Behind;

typedef ARRAY(struct Clause) Filter; /* a site must pass every clause */

/* Each fact uses one of the members. */
typedef struct Clause {
    Fact fact;
    const char *name; /* as written */
    Location location;
    uint64_t bits;
    bool *set; /* by entity, or by rule name */
    ARRAY(Range) ranges;
    int index; /* of the shape or data name */
    Names names;
    Addresses cells;
    Filter inner;
    const struct Formula *formula;
    const struct CompiledFormula *test; /* once the rules are linked */
} Clause;

/* Entities must be linked, and shapes read, before a filter is. */
extern const FieldType strewi_filter_type;
/* For the reference. */
extern const Schema strewi_filter_schema;

/* A mask of the types of site that have the fact of a row of that schema. */
unsigned strewi_fact_sites(Fact fact);
FactType strewi_fact_type(Fact fact);
/* Of its number, or from 0 to 1 for a truth. */
Range strewi_fact_bounds(Fact fact);
/* The row for a name such as "slope" or "data.age", or -1. */
int strewi_fact_find(Arena *arena, const char *name);
/* As in `a floor site has no "bay"; it is for rules on ...`. */
const char *strewi_fact_missing_text(Arena *arena, SiteType site, Fact fact, const char *name);

/* A clause on the fact of that name, with no values yet. Returns false after an error. */
bool strewi_clause_begin(Reader *reader, Fact fact, const char *name, Location location, Clause *clause);
/* Adds such a clause for each name that a fact has in a ruleset: "slope", or "mask.wood" and "mask.rock". */
void strewi_fact_clauses(Arena *arena, const struct Ruleset *ruleset, Fact fact, Filter *clauses);
/* Gives it its values. Returns false after an error. */
bool strewi_clause_read(Reader *reader, const Json *json, Clause *clause);

/* Reports clauses that such sites have no fact for. */
void strewi_filter_check(Reader *reader, const Filter *filter, SiteType site);
/* "floor, wall or face", from a mask of site types. */
const char *strewi_list_sites(Arena *arena, unsigned sites);
/* The first clause on a fact, at any depth, or NULL. */
const Clause *strewi_filter_find(const Filter *filter, Fact fact);

#endif
