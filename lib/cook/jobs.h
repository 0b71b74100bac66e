/* The windows of a settled cook, dealt out as jobs. Stages that need one another are a family and share windows. A job
 * is a square of one family's windows, and its chunks are what an engine culls together. */
#ifndef STREW_LIB_COOK_JOBS_H
#define STREW_LIB_COOK_JOBS_H

#include "lib/cook/cook.h"
#include "lib/cook/worker.h"

/* Who gets what the windows place. With all zeros they are only cooked, for their errors and the fates of the edits. */
typedef struct {
    Level *level; /* and `sink` gets its chunks */
    Sink sink;
    Watch *watch;
} Audience;

/* Cooks every stage over a region, but for those that have no end there. The request gives the threads and the
 * progress. Returns false after an error, or if the sink or `progress` said to stop. */
bool strewi_cook_windows(Cook *cook, const CookRequest *request, Region region, Audience audience);

#endif
