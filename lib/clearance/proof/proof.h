/* The proof of the guarantee, on what is really placed.
 *
 * Most of a level needs no look: the sizes of a rule's pieces show that they leave the lanes free and the walls whole,
 * and what can be vetoed has been. The rest is in doubt. It is drawn from its solids, square by square, and the patches
 * that the agent can stand on are joined with the plan's other cells into one graph. That is walked once with the
 * doors open and once with them shut.
 *
 * The cook calls the steps in the order of this file, and sweeps stages for them in between. */
#ifndef STREW_LIB_CLEARANCE_PROOF_PROOF_H
#define STREW_LIB_CLEARANCE_PROOF_PROOF_H

#include "lib/clearance/clearance.h"

typedef struct Proof Proof;
typedef ARRAY(Bounds) Regions;

/* The scope's stages must be prepared. Returns NULL without a layout. */
Proof *strewi_proof_begin(Arena *arena, const Scope *scope);

/* Where a stage's placements must be given to strewi_proof_doubt. Each `context` below is the proof. */
Regions strewi_proof_regions_to_doubt(Proof *proof, const Stage *stage);
void strewi_proof_doubt(void *context, Points *points);

/* Where the placements of `stages`, which it sets, must be given to strewi_proof_gather. With no regions, the guarantee
 * holds on the ground. */
Regions strewi_proof_regions_to_gather(Proof *proof, Integers *stages);
void strewi_proof_gather(void *context, Points *points);

/* Walks the level. If it returns regions, some cells are cut off, and the placements of `stages` there must be given to
 * strewi_proof_gather_targets. */
Regions strewi_proof_walk(Proof *proof, Integers *stages);
void strewi_proof_gather_targets(void *context, Points *points);

/* A row for Stage.left_out. */
typedef struct {
    int stage;
    uint64_t key;
    WayFault fault;
} Yield;
typedef ARRAY(Yield) Yields;

/* Start with the first three fields. */
typedef struct {
    Proof *proof;
    Diagnostics *diagnostics;
    bool may_yield; /* otherwise what would give way is an error */
    Yields yields;  /* if there are any, the level must be prepared and proved again without them */
    /* What an error is about. */
    const Stage *stage; /* or NULL */
    Point spot;
} Verdict;

/* Returns false after an error. With no yields, the guarantee holds on the ground. */
bool strewi_proof_judge(Verdict *verdict);

/* The same three steps for ways over low walls. A level that has none, or no locks, has no regions. */
Regions strewi_proof_regions_to_climb(Proof *proof, Integers *stages);
void strewi_proof_gather_ledges(void *context, Points *points);
bool strewi_proof_judge_climbs(Verdict *verdict);

#endif
