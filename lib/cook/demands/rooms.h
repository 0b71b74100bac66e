/* When a demand falls short in a room, the room's other demands make way for it. Their sites are tried in other orders,
 * in the real pipeline, and what works becomes advice on what each should try first. */
#ifndef STREW_LIB_COOK_DEMANDS_ROOMS_H
#define STREW_LIB_COOK_DEMANDS_ROOMS_H

#include "lib/cook/demands/demands.h"

/* The place that a candidate is in. */
Place strewi_place_of(const Scope *scope, const Candidate *candidate);

/* Whether each group of the stage's demand is in one room. */
static inline bool stage_demands_by_room(const Stage *stage) {
    return stage->rule->per == GROUP_ROOM || stage->rule->per == GROUP_HOST || stage->rule->per == GROUP_CELL;
}

/* Whether the stage's demand can be met together with others. */
bool strewi_stage_is_arranged(const Stage *stage);

/* space.c: for a stage that has fallen short, what its piece needs and what the room of a candidate had left. It ends
 * with a semicolon and a space, or is empty. */
const char *strewi_space_text(const Census *census, const Candidate *candidate);

typedef struct Rearrangement Rearrangement;

/* For a stage that has fallen short. NULL after an error. */
Rearrangement *strewi_rearrangement_begin(Arena *arena, Cook *cook, Stage *stage);

/* Looks for a way to meet every demand in a place, and returns whether it has found one. `wanted` is what the stage
 * must have there, unless it demands by room. */
bool strewi_rearrange(Rearrangement *rearrangement, const Place *place, double wanted);

/* With `takes_advice`, the earlier stages meet their demands afresh, and the stage can then do so. Otherwise all is as
 * it was. Returns false after an error. */
bool strewi_rearrangement_end(Rearrangement *rearrangement, bool takes_advice);

#endif
