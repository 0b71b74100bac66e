/* Fits, cached by pattern and length, and the storeys of a building. */
#include "lib/cook/steps.h"
#include "lib/sites/runs.h"

Fit strewi_cached_fit(Worker *worker, const Stage *stage, FitRequest request) {
    /* A pattern is known by where its items are, which never reaches the level. */
    uint64_t id = hash_join(hash_join((uint64_t)(uintptr_t)request.patterns->items, (uint64_t)request.length),
                            (uint64_t)request.item_count << 3 | (uint64_t)request.mode << 1 | request.symmetric);
    int index = table_get(&worker->fit_indices, id);
    if (index < 0) {
        Fit fit = strewi_fit(worker->arena, &request);
        PUSH(worker->arena, worker->fits, fit);
        strewi_table_set(worker->arena, &worker->fit_indices, id, index = worker->fits.count - 1);
    }
    if (worker->fits.items[index].too_many)
        WORKER_FAIL(worker, stage->rule->variation.json->key_place,
                    "rule \"%s\" would lay over %d pieces along one run of %s m; use wider pieces", stage->rule->name,
                    MOST_PIECES, NUMBER_TEXT((double)request.length / MICROMETRES));
    return worker->fits.items[index];
}

static uint64_t building_id(const Cook *cook, int block) {
    return block >= 0 ? cook->plan.blocks.items[block].id : 0;
}

Fit strewi_stack_fit(Worker *worker, const Stage *stage, int block, double height) {
    const Cook *cook = worker->cook;
    const Rule *rule =
        stage->rule->origin == ORIGIN_CAPS ? &cook->ruleset->rules.items[stage->rule->source] : stage->rule;
    const WrittenBuilding *written = block >= 0 ? cook->plan.blocks.items[block].written : NULL;
    uint64_t bits = draw_bits(stage->channels[CHANNEL_HEIGHT], building_id(cook, block));
    Range storeys = written ? written->storeys : rule->storeys, heights = written ? written->height : rule->height;
    FitRequest request = {rule->stack.items, rule->stack.count, .mode = FIT_DEFAULT};
    if (height <= 0 && storeys.most > 0)
        request.item_count = draw_whole(storeys, bits);
    else if (height <= 0)
        height = heights.most > 0
                     ? floor((heights.least + (heights.most - heights.least) * unit_of(bits)) * 1e4 + 0.5) / 1e4
                     : cook->ruleset->grid.height;
    request.length = request.item_count ? 1 : (int64_t)greater(height * MICROMETRES + 0.5, 1);
    Fit fit = strewi_cached_fit(worker, stage, request);
    if (fit.count > INT16_MAX) {
        WORKER_FAIL(worker, rule_place(rule, "stack"), "this stack would have %d storeys, over the limit of %d",
                    fit.count, INT16_MAX);
        fit.count = 0;
    }
    return fit;
}

Storey strewi_stack_storey(const Cook *cook, const Stage *stage, int block, const Fit *stack, int index) {
    const Piece *piece = &stack->pieces[index];
    Storey storey = {piece->item->entity, piece->item->varies, (double)piece->start / MICROMETRES,
                     (double)piece->width / MICROMETRES, 1};
    const Entity *base = cook_entity(cook, storey.entity);
    if ((storey.varies || base->always_draws) && base->variants.count) {
        int group = stage->rule->same[CHANNEL_VARIANT];
        uint64_t key = hash_join(group == GROUP_LEVEL ? 0 : building_id(cook, block),
                                 group >= GROUP_BLOCK || group == GROUP_COLUMN ? 0 : (uint64_t)index);
        int drawn =
            strewi_draw_entity(cook, storey.entity, true, draw_bits(stage->channels[CHANNEL_VARIANT], key), NULL);
        /* A storey is drawn once all round its building, and a plain piece later, on its own. */
        storey.entity = entity_is_storey(cook_entity(cook, drawn)) ? drawn : storey.entity;
    }
    double natural = cook_entity(cook, storey.entity)->height;
    storey.stretch = fabs(storey.height - natural) > 6e-5 && natural > 0 ? (float)(storey.height / natural) : 1;
    return storey;
}
