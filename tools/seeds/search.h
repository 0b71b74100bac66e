/* The state of a seed search: the measures of each level, the queries on them, and the totals. */
#ifndef STREW_TOOLS_SEEDS_SEARCH_H
#define STREW_TOOLS_SEEDS_SEARCH_H

#include "lib/explain/report.h"
#include "tools/seeds/seeds.h"

typedef enum {
    MEASURE_ROUTE,
    MEASURE_BACKTRACKING,
    MEASURE_DEAD_ENDS,
    MEASURE_ROOMS,
    MEASURE_LOCKS,
    MEASURE_CELLS,
    MEASURE_WARNINGS,
    /* From here to MEASURE_ENTITY, the plan alone is not enough. */
    MEASURE_PLACEMENTS,
    MEASURE_TRIANGLES,
    MEASURE_DRAW_CALLS,
    MEASURE_DATA,
    MEASURE_RULE,
    MEASURE_ENTITY,
    MEASURE_ROOM,
    MEASURE_ROOM_TYPE,
    /* These are NaN in a level that lacks the room, or has no way to it. */
    MEASURE_NODE_DEPTH,
    MEASURE_ROOM_DEPTH,
    MEASURE_TYPE_DEPTH
} MeasureKind;

/* Seeds that have something in common: a measure's value, a message, or the reason why a room is missing. */
typedef struct {
    double value;
    const char *text, *place; /* of a message, as the first seed gave it */
    int count;
    int64_t first_seed;
} SeedGroup;

typedef struct {
    ARRAY(SeedGroup) list;
    Table indices;
} SeedGroups;

/* One number of each level. */
typedef struct {
    const char *name; /* "room.vault" */
    MeasureKind kind;
    int index;         /* of its data name, entity or node */
    bool is_reported;  /* by default; otherwise it is computed only if requested */
    bool is_requested; /* by a query, or as the order */
    SeedGroups values, absences;
} Measure;

typedef struct {
    int measure;
    unsigned passes; /* bits for less, equal and greater */
    double value;
    bool follows_or;
} Comparison;

/* Comparisons joined by "and", and such groups by "or". */
typedef struct {
    const char *text;
    ARRAY(Comparison) comparisons;
    SeedGroup unmet; /* if it is required */
} Query;
typedef ARRAY(Query) Queries;

typedef struct {
    int64_t seed;
    double *values; /* by measure */
} ListedSeed;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Ruleset *ruleset;
    StrewSeedsOptions options; /* with the defaults filled in */
    ARRAY(Measure) measures;
    Table measure_indices; /* by name */
    Queries where, require;
    int order; /* a measure, or -1 */

    StrewSeedCounts counts;
    SeedGroups failures, warnings;
    ARRAY(ListedSeed) listed;
} SeedSearch;

static inline bool measure_is_used(const Measure *measure) {
    return measure->is_reported || measure->is_requested;
}

/* measures.c */

/* Lists the measures and reads the queries and the order. Returns false after an error. */
bool strewi_seeds_prepare(SeedSearch *search);
/* Cooks one seed, on any thread, and fills in each used measure's value and, for a missing room, perhaps the reason.
 * `progress` may be NULL. Returns false if the seed failed. */
bool strewi_seeds_measure(const SeedSearch *search, int64_t seed, Diagnostics *diagnostics, double *values,
                          const char **absences, bool (*progress)(void *context, double share), void *context);
/* The layout of one seed, which lives in `arena`. Returns NULL after an error, or if `progress` cancelled it. */
const LevelLayout *strewi_seeds_layout(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int64_t seed,
                                       bool (*progress)(void *context, double share), void *context);
bool strewi_query_passes(const Query *query, const double *values);

/* report.c */

/* It sorts the search's groups, so nothing can be added afterwards. */
void strewi_seeds_report(Writer *writer, SeedSearch *search);
/* The requested measures of a listed seed, or else its route and backtracking, as in "route 61, rooms 9". */
const char *strewi_seeds_caption(const SeedSearch *search, const ListedSeed *listed);

#endif
