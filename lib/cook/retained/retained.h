/* A cook that keeps its placements, and takes from an earlier one all that its changes do not reach.
 *
 * The unit is the output of one stage in one job. It is taken over if the stage has the same fingerprint, and no local
 * input that has changed lies within the job's reach. Placements are shared between the two, never copied. */
#ifndef STREW_LIB_COOK_RETAINED_RETAINED_H
#define STREW_LIB_COOK_RETAINED_RETAINED_H

#include "lib/cook/jobs.h"
#include "lib/cook/retained/fingerprints.h"

typedef struct {
    StageOutput output; /* without its chunks, which are among the cook's */
    int first_chunk;
    Bounds bounds, reach;
    double window_size;
    Arena *memory; /* of its placements; NULL if it has none */
} KeptOutput;

/* Start with {arena, earlier, limit}. Once cooked it never changes, and `earlier` may go. */
typedef struct Retained {
    Arena *arena;
    const struct Retained *earlier; /* or NULL */
    size_t limit;                   /* if not 0, no more placements are kept once there are so many bytes of them */
    bool is_partial;                /* that happened */
    const Cook *cook;
    Point origin;
    ARRAY(Chunk) chunks;
    ARRAY(KeptOutput) outputs;

    /* A first cook leaves these for the second to work out. */
    const RulesetHashes *hashes;
    const Fingerprints *fingerprints;

    /* Only while it is cooked. */
    const RulesetHashes *earlier_hashes;
    struct Comparison *comparison;
    Arena *slab, *last_held;
    char *room;
    size_t room_size, kept_size;
} Retained;

/* The earlier cook, if its plan is what this ruleset and seed would make; or NULL. */
const Cook *strewi_retained_plan(Retained *retained, const Ruleset *ruleset, int64_t seed);

/* Works out what has changed, for a prepared cook. Returns false after an error. */
bool strewi_retained_compare(Retained *retained, Cook *cook, const CookRequest *request);

/* The two halves of an OutputCache, whose state is a Retained. */
void strewi_retained_recall(const void *state, const Job *job, const Integers *involved, int *known);
StageOutput strewi_retained_keep(void *state, const Job *job, int stage, const StageOutput *fresh, int known);

#endif
