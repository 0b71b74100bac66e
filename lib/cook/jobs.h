/* The windows of a prepared cook, dealt out as jobs. Stages that need one another are a family and share windows. A job
 * is a square of one family's windows, and its chunks are what an engine culls together. */
#ifndef STREW_LIB_COOK_JOBS_H
#define STREW_LIB_COOK_JOBS_H

#include "lib/cook/watch.h"
#include "lib/cook/windows.h"

typedef struct {
    Integers stages; /* those that have sites there */
    Bounds bounds;
    double window_size;
    Bounds reach; /* holds all that it looks at; only for a cache */
} Job;

/* What one stage placed in one job. */
typedef struct {
    int stage;
    const Chunk *chunks;
    int chunk_count;
    uint64_t hash;
    Tally tally;
    const ExactSum *totals; /* by data name, or NULL */
    const EditFate *fates;
    int fate_count;
} StageOutput;

/* Keeps outputs, and may have some from an earlier cook. */
typedef struct {
    void *state;
    /* On any thread: sets `known`, by stage, to a number from 0 for each of the job's outputs that it has, or else -1.
     * `involved` are the job's stages with all that they need. */
    void (*recall)(const void *state, const Job *job, const Integers *involved, int *known);
    /* On the caller's: returns the output that it has kept, which is `fresh` unless that is NULL. */
    StageOutput (*keep)(void *state, const Job *job, int stage, const StageOutput *fresh, int known);
} OutputCache;

/* Who gets what the windows place. With all zeros they are only cooked, for their errors and the fates of the edits. */
typedef struct {
    Level *level; /* and `sink` gets its chunks */
    Sink sink;
    Watch *watch;
    const OutputCache *cache;
} Destination;

/* Cooks every stage over a region, but for those that have no end there. The request gives the threads and the
 * progress. Returns false after an error, or if the sink or `progress` said to stop. */
bool strewi_cook_windows(Cook *cook, const CookRequest *request, Bounds region, Destination destination);

#endif
