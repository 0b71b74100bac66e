/* Thinning sites by their surroundings. It comes after the sites exist, so clearing one place moves nothing elsewhere.
 */
#include "lib/cook/steps.h"

/* Indexes the placements of every stage of one name, as far as they are known. */
static void gather(Worker *worker, const Stage *stage, const Proximity *proximity, int searches) {
    const Cook *cook = worker->cook;
    Region region = region_grow(worker->surroundings[stage->index], stage->reach);
    strewi_claims_reset(&worker->nearby, region, proximity->distance.most, searches);
    for (int i = stage->family; i < stage->index; i++) {
        const Rows *rows = &worker->kept[i];
        if (cook->stages.items[i].rule->name_index != proximity->rule_name)
            continue;
        for (int row = 0; row < rows->count; row++) {
            if (rows->picks[row].flags & (PICK_PART | PICK_REPLACED))
                continue;
            Claim claim = strewi_claim_of(cook_entity(cook, rows->picks[row].entity)->bounds, &rows->poses[row]);
            claim.stage = rows->sites[row].address.tier;
            strewi_claims_add(&worker->nearby, &claim, 0);
        }
    }
}

static double distance_to_placements(const Claims *claims, const Site *site, double limit, double enough) {
    BucketSearch search = buckets_search(&claims->buckets, region_around(spot_of(site->position), limit));
    for (int i; limit > enough && (i = buckets_next(&search)) >= 0;)
        if (claims->claims.items[i].stage == site->address.tier)
            limit = lesser(limit, strewi_claim_distance(&claims->claims.items[i], spot_of(site->position)));
    return limit;
}

static void keep_by_distance(Worker *worker, const Stage *stage, Rows *rows, const Proximity *proximity, Step step) {
    const Range *range = &proximity->distance;
    uint64_t channel = hash_join(hash_join(stage->channels[CHANNEL_SELECT], step), hash_name(proximity->name));
    if (proximity->shape < 0)
        gather(worker, stage, proximity, rows->count);
    for (int row = 0; row < rows->count; row++) {
        const Site *site = &rows->sites[row];
        /* Each site has its own margin, which makes the falloff. Nothing that is inside is ever far enough. */
        double margin =
            range->least + (range->most - range->least) * unit_of(draw_bits(channel, rows->keys[row])) + 1e-9;
        double distance = proximity->shape < 0 ? distance_to_placements(&worker->nearby, site, margin, margin - 1e-9)
                                               : strewi_shape_distance(&worker->cook->plan.shapes[proximity->shape],
                                                                       spot_of(site->position), margin);
        rows->keep[row] = (distance < margin) == (step == STEP_NEAR);
    }
    strewi_rows_narrow(worker, stage, rows, (int)step);
}

static void keep_by_mask(Worker *worker, const Stage *stage, Rows *rows, const Shape *mask) {
    uint64_t channel = hash_join(hash_join(stage->channels[CHANNEL_SELECT], STEP_MASK), hash_name(mask->name));
    for (int row = 0; row < rows->count; row++)
        rows->keep[row] = unit_of(draw_bits(channel, rows->keys[row])) <
                          strewi_mask_value(mask, worker->cook->seed, spot_of(rows->sites[row].position));
    strewi_rows_narrow(worker, stage, rows, STEP_MASK);
}

/* Clumps arrive on a lattice as wide as the largest, so only nine cells can reach a site. */
static void keep_in_clumps(Worker *worker, const Stage *stage, Rows *rows) {
    enum { MOST_IN_A_CELL = 64 };
    const Clump *clump = &stage->rule->clump;
    double size = clump->radius.most, mean = (clump->radius.least + clump->radius.most) / 2;
    double expected =
        lesser((clump->density > 0 ? clump->density : 0.4 / (3.14 * mean * mean)) * size * size, MOST_IN_A_CELL);
    uint64_t channel = hash_join(stage->channels[CHANNEL_SELECT], STEP_CLUMP);
    for (int row = 0; row < rows->count; row++) {
        Spot spot = spot_of(rows->sites[row].position);
        double draw = unit_of(draw_bits(channel, rows->keys[row]));
        bool kept = false;
        for (int i = 0; i < 9 && !kept; i++) {
            int x = floor_to_int(spot.x / size) + i % 3 - 1, z = floor_to_int(spot.z / size) + i / 3 - 1;
            for (int slot = 0; slot < expected && !kept; slot++) {
                uint64_t bits = hash_join(hash_pair(channel, x, z), (uint64_t)slot);
                Spot centre = {(x + unit_of(bits << 16)) * size, (z + unit_of(bits << 32)) * size};
                double share = spot_distance(spot, centre) /
                               (clump->radius.least + (size - clump->radius.least) * unit_of(bits << 48));
                kept = slot + unit_of(bits) < expected && draw < 1 - share * share;
            }
        }
        rows->keep[row] = kept;
    }
    strewi_rows_narrow(worker, stage, rows, STEP_CLUMP);
}

void strewi_step_proximity(Worker *worker, const Stage *stage, Rows *rows) {
    const Rule *rule = stage->rule;
    for (int i = 0; i < rule->avoid.count && rows->count; i++)
        keep_by_distance(worker, stage, rows, &rule->avoid.items[i], STEP_AVOID);
    for (int i = 0; i < rule->near.count && rows->count; i++)
        keep_by_distance(worker, stage, rows, &rule->near.items[i], STEP_NEAR);
    for (int i = 0; i < rule->masks.count; i++)
        keep_by_mask(worker, stage, rows, &worker->cook->plan.shapes[rule->masks.items[i]]);
    if (rule->clump.json)
        keep_in_clumps(worker, stage, rows);
}
