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

/* Most of these sites go unused, so once a demand has chosen, only its own are listed; unless someone is watching, or a
 * pin may be on any. */
static inline bool lists_all(const Points *points) {
    const Stage *stage = points->stage;
    return !stage->has_chosen || stage->edits.apply || stage->edits.rerolled || stage->rule->same[CHANNEL_SELECT] ||
           points->window->observer.dropped;
}

static inline bool lists_key(const Points *points, uint64_t key) {
    return lists_all(points) || table_get(&points->stage->chosen, key) >= 0;
}

/* There are only sites in the rooms that `where` names, but for pins. */
static inline bool lists_cell(const Points *points, int cell) {
    const Stage *stage = points->stage;
    const Plan *plan = points->scope->plan;
    const Filter *where = &stage->rule->where;
    if (!plan_is_open(plan, cell) || plan_is_stair(plan, cell))
        return false;
    for (int i = 0; i < where->count && !stage->edits.pinned; i++)
        if ((where->items[i].fact == FACT_ROOM &&
             (plan_room(plan, cell) < 0 || !where->items[i].set[plan->rooms.items[plan_room(plan, cell)].entity])) ||
            (where->items[i].fact == FACT_NODE &&
             (plan_node(plan, cell) < 0 || !where->items[i].set[plan_node(plan, cell)])))
            return false;
    return lists_all(points) || table_get(&stage->chosen_cells, hash_mix((uint64_t)cell)) >= 0;
}

/* Of the room of a cell, or else of the stage. */
static inline Bounds room_bounds(const Scope *scope, const Stage *stage, int cell) {
    if (stage->shape || plan_room(scope->plan, cell) < 0)
        return stage->bounds;
    const Room *room = &scope->plan->rooms.items[plan_room(scope->plan, cell)];
    const double size = scope->ruleset->grid.cell;
    return (Bounds){{room->min.x * size, room->min.z * size}, {(room->max.x + 1) * size, (room->max.z + 1) * size}};
}

/* 1 if a room is longer from north to south. A piece is as a rule wider than deep, and lies along its room. */
static inline int turns_in(Bounds room) {
    return room.max.z - room.min.z > room.max.x - room.min.x + 1e-6;
}

/* The rank of a score from 0 to 1024. The lowest goes first. */
static inline uint64_t rank_of_score(double score) {
    return (uint64_t)(int64_t)(min_of(max_of(score, 0), 1023) * 0x1p53);
}

#endif
