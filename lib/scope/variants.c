#include "lib/scope/variants.h"

#include "base/vectors.h"

bool strewi_in_family(const Scope *scope, Reference reference, const Entity *entity) {
    const Entity *head = scope_entity(scope, reference.entity);
    for (int i = 0; head != entity && (reference.varies || head->always_draws) && i < head->variants.count; i++) {
        Reference variant = head->variants.items[i].reference;
        if (variant.entity != reference.entity && strewi_in_family(scope, variant, entity))
            return true;
    }
    return head == entity;
}

static bool accepts(const Scope *scope, const Entity *entity, const Entity *neighbour) {
    for (int i = 0; i < entity->beside.count; i++)
        if (strewi_in_family(scope, entity->beside.items[i].reference, neighbour))
            return true;
    return !entity->beside.count;
}

static bool suits(const Scope *scope, const Entity *entity, const Entity *neighbour, bool distinct) {
    return !neighbour || ((!distinct || entity != neighbour) && accepts(scope, entity, neighbour) &&
                          accepts(scope, neighbour, entity));
}

/* A low course of a stack has others over it. */
static bool would_be_stepped_over(const Scope *scope, const Entity *entity, const Site *site) {
    const double step = scope->ruleset->agent.step;
    return entity->bounds.max.y <= step && site->address.storey <= 0 && (site->height <= 0 || site->height > step) &&
           site->host_entity >= 0 && scope_entity(scope, site->host_entity)->bounds.max.y > step;
}

/* An override must keep its host's doorway open and a lock's wall closed, and be finished wherever its host was seen.
 */
static bool may_replace(const Scope *scope, const Entity *entity, const Site *site) {
    if (site_is_doorway(site) && scope_entity(scope, site->host_entity)->gap[0] > 0 &&
        !agent_fits_gap(&scope->ruleset->agent, entity, slot_scale(site->width, entity)))
        return false;
    if (site->flags & SITE_SEALED && would_be_stepped_over(scope, entity, site))
        return false;
    return entity->sides == 2 || !(site->flags & SITE_HAS_BACK) || site->back != BEHIND_FLOOR;
}

static bool allows(const Scope *scope, const Constraints *constraints, int index) {
    const Entity *entity = scope_entity(scope, index);
    const Site *site = constraints->site;
    if (site && constraints->replaces && !may_replace(scope, entity, site))
        return false;
    if (site &&
        ((site->flags & SITE_SEALED && entity_lets_through(scope, entity, site)) ||
         (site->flags & SITE_CRAMPED && constraints->plain && constraints->plain[index] >= 0) ||
         (site->angle > 0 && (site->angle < entity->angles.min - 0.01 || site->angle > entity->angles.max + 0.01))))
        return false;
    if (constraints->max_width > 0 &&
        (entity->level.size.x < constraints->min_width || entity->level.size.x > constraints->max_width))
        return false;
    return (constraints->max_cost <= 0 || entity->cost <= constraints->max_cost) &&
           suits(scope, entity, constraints->left, constraints->distinct) &&
           suits(scope, entity, constraints->right, constraints->distinct);
}

static inline int draw_variant(const Scope *scope, const Variant *variant, int owner, uint64_t bits,
                               const Constraints *constraints) {
    Reference reference = variant->reference;
    if (reference.entity == owner || !(reference.varies || scope_entity(scope, reference.entity)->always_draws))
        return !constraints || allows(scope, constraints, reference.entity) ? reference.entity : -1;
    return strewi_draw_entity(scope, reference.entity, true, hash_join(bits, variant->hash), constraints);
}

/* For each draw, the index of the variant with the least score. With `passed`, only those count that come after that
 * one in the race, and the index is -1 if there is none. */
KERNEL void race(const Pool *pool, const uint64_t *restrict bits, int count, int passed, int *restrict winners) {
    float best[DRAWS_AT_ONCE];
    for (int row = 0; row < count; row++) {
        best[row] = INFINITY;
        winners[row] = passed < 0 ? 0 : -1;
    }
    for (int i = 0; i < pool->count; i++) {
        const Variant variant = pool->items[i];
        for (int row = 0; row < count; row++) {
            float score = variant_score(&variant, variant_bits(&variant, bits[row]));
            if (passed >= 0) {
                float last = variant_score(&pool->items[passed], variant_bits(&pool->items[passed], bits[row]));
                score = score > last || (score == last && i > passed) ? score : INFINITY;
            }
            winners[row] += (i - winners[row]) & -(score < best[row]);
            best[row] = score < best[row] ? score : best[row];
        }
    }
}

KERNEL void race_afresh(const Pool *pool, const uint64_t *bits, int count, int *winners) {
    race(pool, bits, count, -1, winners);
}

WIDEST_BUILD(race_all, race_afresh, (const Pool *pool, const uint64_t *bits, int count, int *winners),
             (pool, bits, count, winners))

void strewi_draw_many(const Scope *scope, const Pool *pool, int owner, const uint64_t *bits, int count, int *entities) {
    race_all(pool, bits, count, entities);
    bool nested = count < pool->count;
    for (int i = 0; i < pool->count && !nested; i++)
        nested = pool->items[i].reference.varies || scope_entity(scope, pool->items[i].reference.entity)->always_draws;
    const Variant *variants = pool->items;
    for (int row = 0; row < count; row++)
        entities[row] = nested ? draw_variant(scope, &variants[entities[row]], owner, bits[row], NULL)
                               : variants[entities[row]].reference.entity;
}

int strewi_draw_entity(const Scope *scope, int entity, bool varies, uint64_t bits, const Constraints *constraints) {
    const Entity *base = scope_entity(scope, entity);
    if (!entity_draws(base, varies))
        return !constraints || allows(scope, constraints, entity) ? entity : -1;
    /* A winner that is refused gives way to the next. */
    int winner = -1, drawn = -1;
    do {
        race(&base->variants, &bits, 1, winner, &winner);
        if (winner >= 0)
            drawn = draw_variant(scope, &base->variants.items[winner], entity, bits, constraints);
    } while (drawn < 0 && winner >= 0);
    return drawn;
}
