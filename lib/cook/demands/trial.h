/* Trying a demand's chosen sites in the real pipeline. */
#ifndef STREW_LIB_COOK_DEMANDS_TRIAL_H
#define STREW_LIB_COOK_DEMANDS_TRIAL_H

#include "lib/cook/demands/demands.h"

/* The site of a pin that stands. It counts towards its rule's demand, whether or not that would take it. */
typedef struct {
    uint64_t key, group; /* its select key, and the id of its group */
    double density;      /* above which its rule would scatter this point by itself, or 0 */
    int entity;
    /* The rest is the demand's. */
    int next; /* in its group, or -1 */
    int turn; /* among the candidates that were tried, from 1; or 0 */
    bool is_paid, is_aside;
} PinnedSite;

/* Start with {cook, stage, arena}. The tables are by select key. */
typedef struct {
    Cook *cook;
    Stage *stage;
    Arena *arena;
    Table winners; /* before the edit operation, each with its entity */
    Table kept;    /* by that operation */
    Table pins;    /* to an index into `pinned` */
    ARRAY(PinnedSite) pinned;
} Trial;

/* Whether a chosen site may get nothing, were there no edits. */
bool strewi_can_lose_sites(const Stage *stage);

/* Whether edits can add to what a demand has chosen, or take from it. Walls only ever give their sides to one another.
 */
static inline bool demand_minds_edits(const Stage *stage) {
    return stage->edits.apply && !stage_takes_sides(stage);
}

static inline bool demand_needs_trial(const Stage *stage) {
    return strewi_can_lose_sites(stage) || demand_minds_edits(stage);
}

/* Keeps the place that a winner has found for itself, so that a proven stage needs no obstacles. */
void strewi_place_settle(Arena *arena, Stage *stage, const Points *points, int row);

/* Finds the stage's pins, wherever they are. Returns false after an error. */
bool strewi_trial_find_pins(Trial *trial);
/* Cooks round the candidates at these spots, afresh. Returns false after an error. */
bool strewi_trial_run(Trial *trial, const Vec2 *spots, int count);

/* Whether a candidate has won its place and then given way to an edit. */
static inline bool trial_gave_way(const Trial *trial, uint64_t key) {
    return demand_minds_edits(trial->stage) && table_get(&trial->winners, key) >= 0 &&
           table_get(&trial->kept, key) < 0 && table_get(&trial->pins, key) < 0;
}

/* Whether a candidate that was tried has its place. */
static inline bool trial_placed(const Trial *trial, uint64_t key) {
    return (table_get(&trial->winners, key) >= 0 || !strewi_can_lose_sites(trial->stage)) &&
           !trial_gave_way(trial, key);
}

/* The line of the edit that a candidate, which is still chosen, gave way to. */
Location strewi_trial_blame(const Trial *trial, const Candidate *candidate);
/* Warns if a demanded site stands on what an edit deletes. */
void strewi_warn_of_deleted(const Cook *cook, const Stage *stage, const Candidate *candidate);

#endif
