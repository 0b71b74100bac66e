/* Cooking a ruleset into a level. */
#ifndef STREW_LIB_COOK_COOK_H
#define STREW_LIB_COOK_COOK_H

#include "lib/points/window.h"

/* What a cook's first error was about. */
typedef struct {
    bool is_known;    /* there was one after the plan was made */
    bool is_in_plan;  /* or one before */
    const Rule *rule; /* or NULL */
    bool has_spot;
    Point spot;
} Failure;

typedef struct Cook {
    Arena *arena;
    Diagnostics *diagnostics;
    const Ruleset *ruleset;
    int64_t seed;
    const Plan *plan;
    Scope *scope;
    Window *window;      /* for what comes before the jobs; its tallies then become the level's */
    Fate *fates;         /* for each edit, from the windows cooked so far */
    bool tiled;          /* only a part of the level will be cooked */
    bool has_failed;     /* in a window */
    bool plan_is_silent; /* making it gave no warning */
    struct Watch *watch; /* follows runs while they are found; or NULL */
    Failure failure;
} Cook;

/* Notes an error that has just been given, unless it is not the first. `stage` and `spot` may be NULL. Returns whether
 * the cook goes on all the same, which it does for a look at what has failed. */
bool strewi_cook_fails(Cook *cook, const Stage *stage, const Point *spot);

/* Ends the first error from `first` on with how to learn more. `rule` may be NULL. */
void strewi_failure_advise(Arena *arena, Diagnostics *diagnostics, int first, const Rule *rule);

typedef struct {
    int64_t seed;
    int threads; /* 0 for one on each core */
    bool has_tile;
    int tile_x, tile_z;
    bool plan_only; /* stop before any placement */
    /* May be NULL. Called on the caller's thread with the share done; returning false cancels the cook. */
    bool (*progress)(void *context, double share);
    void *context;
    const struct Plan **plan;  /* may be NULL; gets the plan, which lives as long as the level */
    const Cook *planned;       /* may be NULL; a cook with the same plan, which is then not made again */
    struct Watch *watch;       /* may be NULL; follows runs while they are found */
    struct Retained *retained; /* may be NULL; keeps the placements */
    Failure *failure;          /* may be NULL; gets the cook's, if it cannot be prepared */
    bool delivers;             /* it is for strewi_cook_level, so the meshes of its placements are made */
    bool only_names_meshes;    /* nobody will read their triangles, so it need not make those */
} CookRequest;

/* The tile, or everywhere. */
Bounds strewi_request_bounds(const Ruleset *ruleset, const CookRequest *request);

/* All that comes before the first job: the plan, and unless `plan_only` the prepared stages. Returns NULL after an
 * error, or if `progress` said to stop. If the diagnostics go on, only an error in the plan does that: each stage then
 * places what it can. */
Cook *strewi_cook_prepare(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request);

/* Streams a prepared cook's level to a sink, on the caller's thread and in an order that no thread count changes.
 * Returns false after an error, or if the sink or `progress` said to stop. */
bool strewi_cook_level(Cook *cook, const CookRequest *request, Sink sink, Level *level);

/* planning.c: makes the plan, which is the layout with its rooms, locks and zones. Returns NULL after an error. */
Cook *strewi_cook_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int64_t seed);

#endif
