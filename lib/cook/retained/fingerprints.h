/* Hashes of all that a stage's placements depend on. Two cooks whose hashes agree place the same there. */
#ifndef STREW_LIB_COOK_RETAINED_FINGERPRINTS_H
#define STREW_LIB_COOK_RETAINED_FINGERPRINTS_H

#include "lib/cook/cook.h"

/* Of a ruleset's parts. */
typedef struct {
    uint64_t *entities, *shapes; /* each without those that it names */
    uint64_t plan;               /* all that goes into the plan, and the numbers by which that names things */
} RulesetHashes;

RulesetHashes strewi_ruleset_hashes(Arena *arena, const Ruleset *ruleset, int64_t seed);

/* A hand edit, or the space that a pin has reserved: an input that only matters where it is. */
typedef struct {
    uint64_t hash;
    Bounds bounds;
    uint64_t rule; /* the hash of the name of the rule that it is for, or 0 for all */
    int edit;      /* its index if it is the edit of a placement, or -1 */
    bool rerolls;  /* it is a region that does */
} LocalInput;

typedef struct {
    uint64_t *stages; /* all but the local inputs, with the stages that each needs and those that replace its pieces */
    ARRAY(LocalInput) local;
} Fingerprints;

/* For a prepared cook. `origin` is the level's. */
Fingerprints strewi_fingerprints(Arena *arena, const Cook *cook, const RulesetHashes *hashes, Point origin);

#endif
