/* Cooking a ruleset into a level. */
#ifndef STREW_LIB_COOK_COOK_H
#define STREW_LIB_COOK_COOK_H

#include "registry/ruleset.h"

typedef struct {
    int64_t seed;
    int threads; /* 0 for one on each core */
    bool has_tile;
    int tile_x, tile_z;
    bool plan_only; /* stop before any placement */
    /* May be NULL. Called on the caller's thread with the share done; returning false cancels the cook. */
    bool (*progress)(void *context, double share);
    void *context;
    const struct Plan **plan;   /* may be NULL; gets the plan, which lives as long as the level */
    const struct Cook *planned; /* may be NULL; a cook of `plan_only`, whose plan is not made again */
    struct Watch *watch;        /* may be NULL; follows runs while they are settled */
} CookRequest;

/* The tile, or everywhere. */
Region strewi_request_region(const Ruleset *ruleset, const CookRequest *request);

/* What became of one rule's sites. */
typedef struct {
    const char *rule;
    int64_t placed;
    struct {
        const char *reason;
        int64_t count;
    } * drops; /* in the order of the steps */
    int drop_count;
} RuleReport;
typedef ARRAY(RuleReport) RuleReports;

/* All that comes before the first window: the plan, and unless `plan_only` the settled stages. Returns NULL after an
 * error, or if `progress` said to stop. */
struct Cook *strewi_cook_prepare(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset,
                                 const CookRequest *request);

/* Streams the level to a sink, on the caller's thread and in an order that no thread count changes. `arena`
 * keeps what `level` points to. Returns false after an error, or if the sink or `progress` said to stop. */
bool strewi_cook(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request, Sink sink,
                 Level *level, RuleReports *reports);

#endif
