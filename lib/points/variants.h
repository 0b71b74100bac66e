/* Drawing one entity from a pool. Each variant has a draw of its own, so a changed weight disturbs no other pair. */
#ifndef STREW_LIB_POINTS_VARIANTS_H
#define STREW_LIB_POINTS_VARIANTS_H

#include "lib/points/rows.h"
#include "lib/scope/maps.h"

/* What a drawn entity must be like. All zeros allow anything. */
typedef struct {
    const Site *site;
    double max_cost;
    double min_width, max_width;
    const Entity *left, *right; /* its neighbours on a run */
    bool distinct;
    bool replaces;    /* it takes the slot of a wall piece */
    const int *plain; /* for each entity, a flatter one that stands in for it, or -1 */
    const Rows *row;  /* that the formulas of weights are worked out for */
} Constraints;

/* A variant's own part of a draw. */
static inline uint32_t variant_bits(const Variant *variant, uint64_t bits) {
    uint64_t mixed = (bits ^ variant->hash) * 0x9e3779b97f4a7c15U;
    return (uint32_t)((mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9U >> 32);
}

/* The variant of an entity, or the entity itself, for random `bits`; or -1 if none meets the constraints, which may be
 * NULL. */
int strewi_draw_entity(const Scope *scope, int entity, bool varies, uint64_t bits, const Constraints *constraints);

/* The same where there must be one: if no variant has a weight there, each that has a formula counts as 1. */
int strewi_draw_some_entity(const Rows *row, int entity, bool varies, uint64_t bits);

/* Draws from the pool of `owner`, which may be -1, for each of up to DRAWS_AT_ONCE rows; -1 where none has a weight. */
void strewi_draw_many(const Rows *rows, const Pool *pool, int owner, const uint64_t *bits, int *entities);

/* Whether a wall piece, scaled into a site's slot, may have an opening that the agent could use. */
static inline bool entity_lets_through(const Scope *scope, const Entity *entity, const Site *site) {
    return entity->passable || entity->widest_gap * slot_scale(site->width, entity) >= 2 * scope->ruleset->agent.radius;
}

#endif
