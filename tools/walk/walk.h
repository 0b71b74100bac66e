/* Walking a cooked level on a Recast navmesh of its real triangles. It only reads the level, and shares no code with
 * the cook's own guarantee. */
#ifndef STREW_TOOLS_WALK_WALK_H
#define STREW_TOOLS_WALK_WALK_H

#include "level/navmesh.h"
#include "lib/plan/plan.h"
#include "strew.h"

typedef struct {
    const Ruleset *ruleset;
    const Plan *plan;
    const Level *level;
    const Chunk *chunks;
    int chunk_count;
    StrewWalkOptions options; /* whose paths are the caller's to write */
} WalkRequest;

typedef struct {
    StrewFault fault; /* without its `text` and its way, which is in the mark of the same index */
    Location location;
    const char *summary; /* the same words on every seed */
} WalkFault;

typedef struct {
    ARRAY(WalkFault) faults;
    Navmesh navmesh; /* it has triangles only if the options ask for them */
    int goal_count;
    double voxel;
} Walk;

/* Gives an error and returns false if no level of the ruleset could be walked, or this build has no Recast. */
bool strewi_walk_check(Diagnostics *diagnostics, const Ruleset *ruleset, bool is_tile);

/* The ruleset must have passed that check. Returns NULL after an error, or if `progress` said to stop. */
Walk *strewi_walk(Arena *arena, Diagnostics *diagnostics, const WalkRequest *request);

#endif
