/* Drawing one entity from a pool. Each variant has a draw of its own, so a changed weight disturbs no other pair. */
#include "lib/cook/steps.h"

#include "base/vectors.h"

bool strewi_in_family(const Cook *cook, Reference reference, const Entity *entity) {
    const Entity *head = cook_entity(cook, reference.entity);
    for (int i = 0; head != entity && (reference.varies || head->always_draws) && i < head->variants.count; i++) {
        Reference variant = head->variants.items[i].reference;
        if (variant.entity != reference.entity && strewi_in_family(cook, variant, entity))
            return true;
    }
    return head == entity;
}

static bool accepts(const Cook *cook, const Entity *entity, const Entity *neighbour) {
    for (int i = 0; i < entity->beside.count; i++)
        if (strewi_in_family(cook, entity->beside.items[i].reference, neighbour))
            return true;
    return !entity->beside.count;
}

static bool suits(const Cook *cook, const Entity *entity, const Entity *neighbour, bool distinct) {
    return !neighbour ||
           ((!distinct || entity != neighbour) && accepts(cook, entity, neighbour) && accepts(cook, neighbour, entity));
}

/* An override must keep its host's doorway open, and be finished wherever its host was seen. */
static bool may_replace(const Cook *cook, const Entity *entity, const Site *site) {
    if (site_is_doorway(site) && cook_entity(cook, site->host_entity)->gap[0] > 0 &&
        !agent_fits_gap(&cook->ruleset->agent, entity, strewi_slot_scale(site, entity)))
        return false;
    return entity->sides == 2 || !(site->flags & SITE_HAS_BACK) || site->back != BEHIND_FLOOR;
}

static bool allows(const Cook *cook, const Constraints *constraints, int index) {
    const Entity *entity = cook_entity(cook, index);
    const Site *site = constraints->site;
    if (site && constraints->replaces && !may_replace(cook, entity, site))
        return false;
    if (site &&
        ((site->flags & SITE_SEALED && entity_lets_through(cook, entity, site)) ||
         (site->flags & SITE_CRAMPED && constraints->plain && constraints->plain[index] >= 0) ||
         (site->angle > 0 && (site->angle < entity->angles.least - 0.01 || site->angle > entity->angles.most + 0.01))))
        return false;
    return (constraints->most_cost <= 0 || entity->cost <= constraints->most_cost) &&
           suits(cook, entity, constraints->left, constraints->distinct) &&
           suits(cook, entity, constraints->right, constraints->distinct);
}

static inline int draw_variant(const Cook *cook, const Variant *variant, int owner, uint64_t bits,
                               const Constraints *constraints) {
    Reference reference = variant->reference;
    if (reference.entity == owner || !(reference.varies || cook_entity(cook, reference.entity)->always_draws))
        return !constraints || allows(cook, constraints, reference.entity) ? reference.entity : -1;
    return strewi_draw_entity(cook, reference.entity, true, hash_join(bits, variant->hash), constraints);
}

int strewi_draw_from(const Cook *cook, const Pool *pool, int owner, uint64_t bits, const Constraints *constraints) {
    /* A score and its index in one number keep the loop free of branches. A refused winner gives way to the next. */
    for (uint64_t refused = 0;;) {
        uint64_t best = UINT64_MAX;
        for (int i = 0; i < pool->count; i++) {
            float score = variant_score(&pool->items[i], bits);
            uint32_t pattern;
            memcpy(&pattern, &score, sizeof pattern);
            uint64_t entry = ((uint64_t)pattern << 32 | (uint32_t)i) - refused;
            best = entry < best ? entry : best;
        }
        if (best + refused < refused || best == UINT64_MAX)
            return -1;
        best += refused;
        int entity = draw_variant(cook, &pool->items[(uint32_t)best], owner, bits, constraints);
        if (entity >= 0)
            return entity;
        refused = best + 1;
    }
}

KERNEL void pick_winners(const Pool *pool, const uint64_t *restrict bits, int count, int *restrict winners) {
    float best[ROWS_AT_ONCE];
    for (int row = 0; row < count; row++) {
        best[row] = variant_score(pool->items, bits[row]);
        winners[row] = 0;
    }
    for (int i = 1; i < pool->count; i++) {
        const Variant variant = pool->items[i];
        for (int row = 0; row < count; row++) {
            float score = variant_score(&variant, bits[row]);
            winners[row] += (i - winners[row]) & -(score < best[row]);
            best[row] = score < best[row] ? score : best[row];
        }
    }
}
WIDEST_BUILD(find_winners, pick_winners, (const Pool *pool, const uint64_t *bits, int count, int *winners),
             (pool, bits, count, winners))

void strewi_draw_many(const Cook *cook, const Pool *pool, int owner, const uint64_t *bits, int count, int *entities) {
    find_winners(pool, bits, count, entities);
    bool nested = count < pool->count;
    for (int i = 0; i < pool->count && !nested; i++)
        nested = pool->items[i].reference.varies || cook_entity(cook, pool->items[i].reference.entity)->always_draws;
    const Variant *variants = pool->items;
    for (int row = 0; row < count; row++)
        entities[row] = nested ? draw_variant(cook, &variants[entities[row]], owner, bits[row], NULL)
                               : variants[entities[row]].reference.entity;
}

int strewi_draw_entity(const Cook *cook, int entity, bool varies, uint64_t bits, const Constraints *constraints) {
    const Entity *base = cook_entity(cook, entity);
    if ((varies || base->always_draws) && base->variants.count)
        return strewi_draw_from(cook, &base->variants, entity, bits, constraints);
    return !constraints || allows(cook, constraints, entity) ? entity : -1;
}
