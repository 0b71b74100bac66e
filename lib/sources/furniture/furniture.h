/* What the sources of furniture share. Their sites are close together, as a piece only takes the one that suits it. */
#ifndef STREW_LIB_SOURCES_FURNITURE_FURNITURE_H
#define STREW_LIB_SOURCES_FURNITURE_FURNITURE_H

#include "geometry/plane.h"
#include "lib/sources/sources.h"

/* How many sites go along a length: about one for each radius of the agent. */
static inline int sites_along(const Scope *scope, double length) {
    return (int)min_of(max_of(length / scope->ruleset->agent.radius + 0.5, 1), 1 << 14);
}

/* Sets the stage's bounds, from its shape or else the plan. */
static inline void furniture_bound(const Scope *scope, Stage *stage) {
    stage->bounds = stage->shape ? bounds_grow(stage->shape->bounds, 1e-3) : strewi_plan_bounds(scope->plan);
}

/* The rank of a score from 0 to 1024. The lowest goes first. */
static inline uint64_t rank_of_score(double score) {
    return (uint64_t)(int64_t)(min_of(max_of(score, 0), 1023) * 0x1p53);
}

#endif
