#include "lib/points/variants.h"

#include "base/vectors.h"
#include "lib/points/evaluate.h"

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

/* Each row has its own weight. */
static void weigh(const Rows *rows, const Variant *variant, int count, float *inverses) {
    double weights[DRAWS_AT_ONCE];
    formula_evaluate(rows, variant->weight, weights);
    for (int i = 0; i < count; i++)
        inverses[i] = inverse_of_weight(weights[i]);
}

/* The winner of a race that was refused. */
typedef struct {
    int index;
    float score;
} Passed;

/* For each draw, the index of the variant with the least score, or -1 if none has a weight. With `passed`, only those
 * count that come after that one in the race. `rows` may be NULL. */
KERNEL void race(const Pool *pool, const Rows *rows, const uint64_t *restrict bits, int count, const Passed *passed,
                 int *restrict winners, float *restrict best) {
    for (int row = 0; row < count; row++) {
        best[row] = INFINITY;
        winners[row] = -1;
    }
    for (int i = 0; i < pool->count; i++) {
        const Variant variant = pool->items[i];
        float inverses[DRAWS_AT_ONCE];
        if (rows && variant.weight)
            weigh(rows, &pool->items[i], count, inverses);
        else
            for (int row = 0; row < count; row++)
                inverses[row] = variant.inverse_weight;
        for (int row = 0; row < count; row++) {
            float score = variant_score(inverses[row], variant_bits(&variant, bits[row]));
            if (passed)
                score = score > passed->score || (score == passed->score && i > passed->index) ? score : INFINITY;
            winners[row] += (i - winners[row]) & -(score < best[row]);
            best[row] = score < best[row] ? score : best[row];
        }
    }
}

KERNEL void race_afresh(const Pool *pool, const Rows *rows, const uint64_t *bits, int *winners) {
    float best[DRAWS_AT_ONCE];
    race(pool, rows, bits, rows->count, NULL, winners, best);
}

WIDEST_BUILD(race_all, race_afresh, (const Pool *pool, const Rows *rows, const uint64_t *bits, int *winners),
             (pool, rows, bits, winners))

/* A winner that is refused gives way to the next. */
static int draw_from(const Scope *scope, const Pool *pool, int owner, uint64_t bits, const Constraints *constraints) {
    for (Passed passed = {-1, -INFINITY};;) {
        Passed winner;
        race(pool, constraints ? constraints->row : NULL, &bits, 1, &passed, &winner.index, &winner.score);
        if (winner.index < 0)
            return -1;
        int drawn = draw_variant(scope, &pool->items[winner.index], owner, bits, constraints);
        if (drawn >= 0)
            return drawn;
        passed = winner;
    }
}

void strewi_draw_many(const Rows *rows, const Pool *pool, int owner, const uint64_t *bits, int *entities) {
    const Scope *scope = rows->points->scope;
    const Variant *variants = pool->items;
    const int count = rows->count;
    const bool has_weights = rows->points->stage->rule->formulas.has_weights;
    race_all(pool, rows, bits, entities);
    bool nested = count < pool->count;
    for (int i = 0; i < pool->count && !nested; i++)
        nested = variants[i].reference.varies || scope_entity(scope, variants[i].reference.entity)->always_draws;
    for (int i = 0; !nested && i < count; i++)
        entities[i] = entities[i] >= 0 ? variants[entities[i]].reference.entity : -1;
    for (int i = 0; nested && i < count; i++) {
        const Rows row = rows_within(*rows, i, 1);
        const Constraints *weighed = has_weights ? &(Constraints){.row = &row} : NULL;
        const int drawn = entities[i] >= 0 ? draw_variant(scope, &variants[entities[i]], owner, bits[i], weighed) : -1;
        entities[i] = drawn < 0 && entities[i] >= 0 ? draw_from(scope, pool, owner, bits[i], weighed) : drawn;
    }
}

int strewi_draw_entity(const Scope *scope, int entity, bool varies, uint64_t bits, const Constraints *constraints) {
    const Entity *base = scope_entity(scope, entity);
    if (!entity_draws(base, varies))
        return !constraints || allows(scope, constraints, entity) ? entity : -1;
    return draw_from(scope, &base->variants, entity, bits, constraints);
}

int strewi_draw_some_entity(const Rows *row, int entity, bool varies, uint64_t bits) {
    const Scope *scope = row->points->scope;
    const int drawn = strewi_draw_entity(scope, entity, varies, bits, &(Constraints){.row = row});
    return drawn >= 0 ? drawn : strewi_draw_entity(scope, entity, varies, bits, NULL);
}
