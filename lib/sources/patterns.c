#include "lib/sources/patterns.h"

#include "lib/points/evaluate.h"
#include "lib/sources/buildings.h"
#include "lib/sources/walls/runs.h"

enum { MAX_REMEMBERED_BYTES = 4 << 20 };

static PatternCache *cache_of(Window *window) {
    if (!window->patterns) {
        Arena *arena = strewi_arena_create(window->arena);
        window->patterns = ALLOCATE(arena, PatternCache, 1);
        window->patterns->arena = arena;
    }
    return window->patterns;
}

void *strewi_pattern_remember(Window *window, uint64_t id, size_t size) {
    PatternCache *cache = cache_of(window);
    void *memory = strewi_allocate(cache->arena, 1, size);
    cache->size += size;
    if (id) {
        strewi_table_set(cache->arena, &cache->indices, id, cache->items.count);
        PUSH(cache->arena, cache->items, memory);
    }
    return memory;
}

void strewi_patterns_trim(Window *window) {
    if (window->patterns && window->patterns->size > MAX_REMEMBERED_BYTES) {
        strewi_arena_destroy(window->patterns->arena);
        window->patterns = NULL;
    }
}

void strewi_stacks_forget(Window *window) {
    if (window->patterns)
        memset(window->patterns->recent, 0, sizeof window->patterns->recent);
}

/* A pattern is known by where its items are, which never reaches the level. */
static uint64_t request_id(const FitRequest *request) {
    return hash_join(hash_mix((uint64_t)(uintptr_t)request->patterns->items + ((uint64_t)request->item_count << 48)),
                     (uint64_t)request->length << 3 | (uint64_t)request->mode << 1 | request->symmetric);
}

void strewi_fit_check(Window *window, const Stage *stage, const Fit *fit) {
    if (fit->too_many)
        WINDOW_FAIL(window, stage->rule->variation.json->key_location,
                    "rule \"%s\" would lay over %d pieces along one run of %s m; use wider pieces", stage->rule->name,
                    MAX_PIECES, NUMBER_TEXT((double)fit->length / MICROMETRES));
}

static const Fit *fit_request(Window *window, const Stage *stage, const FitRequest *request) {
    const Fit *fit = pattern_recall(window, request_id(request));
    if (!fit) {
        Fit made = strewi_fit(cache_of(window)->arena, request);
        window->patterns->size += (size_t)made.count * sizeof(Piece);
        fit = memcpy(strewi_pattern_remember(window, request_id(request), sizeof made), &made, sizeof made);
    }
    strewi_fit_check(window, stage, fit);
    return fit;
}

const Fit *strewi_pattern_fit(Window *window, const Stage *stage, const Patterns *patterns, int mode, int64_t length) {
    return fit_request(window, stage,
                       &(FitRequest){patterns->items, patterns->count, mode, stage->rule->symmetric, length, 0});
}

Pick strewi_piece_pick(const Scope *scope, const Stage *stage, const Piece *piece, int variant) {
    Reference filler = stage->rule->filler;
    Pick pick = piece->item    ? pick_of(scope->ruleset, piece->item->entity, piece->item->varies)
                : filler.given ? pick_of(scope->ruleset, filler.entity, filler.varies)
                               : NO_PICK;
    if (variant >= 0 && pick.flags & PICK_VARIES) {
        pick.base = (int16_t)pick.entity;
        pick.entity = variant;
    }
    return pick;
}

static uint64_t building_id(const Scope *scope, int block) {
    return block >= 0 ? scope->plan->blocks.items[block].id : 0;
}

static Storey storey_of(const Scope *scope, Storey storey, int entity) {
    double natural = scope_entity(scope, entity)->height;
    storey.entity = entity;
    storey.stretch = fabs(storey.height - natural) > 6e-5 && natural > 0 ? (float)(storey.height / natural) : 1;
    return storey;
}

/* Before any storey is drawn. One that has failed is not remembered, so it fails again. */
static const Stack *fit_stack(Window *window, const Stage *stage, const Rule *rule, const FitRequest *request) {
    uint64_t id = ~request_id(request);
    const Stack *known = pattern_recall(window, id);
    if (known)
        return known;
    const Fit *fit = fit_request(window, stage, request);
    int count = fit->count > INT16_MAX ? 0 : fit->count;
    if (count < fit->count)
        WINDOW_FAIL(window, rule_location(rule, "stack"), "this stack would have %d storeys, over the limit of %d",
                    fit->count, INT16_MAX);
    Stack *stack = strewi_pattern_remember(window, count ? id : 0, sizeof(Stack) + (size_t)count * sizeof(Storey));
    *stack = (Stack){id, (double)fit->length / MICROMETRES, fit->fell_back, .count = count};
    for (int i = 0; i < count; i++) {
        const Piece *piece = &fit->pieces[i];
        Storey storey = {
            .varies = piece->item->varies, (double)piece->start / MICROMETRES, (double)piece->width / MICROMETRES, 1};
        stack->storeys[i] = storey_of(window->scope, storey, piece->item->entity);
        stack->varies |= entity_draws(scope_entity(window->scope, piece->item->entity), storey.varies);
    }
    return stack;
}

/* A stack of so many storeys gets more of them. One that cannot, or that is fitted to a height, is fitted to `least`.
 */
static const Stack *raise_stack(Window *window, const Stage *stage, const Rule *rule, FitRequest request,
                                double least) {
    int64_t tallest = 1;
    for (int i = 0; i < rule->stack.count; i++)
        for (int j = 0; j < rule->stack.items[i].item_count; j++)
            tallest = rule->stack.items[i].items[j].width > tallest ? rule->stack.items[i].items[j].width : tallest;
    while (request.item_count > 0 && request.item_count < INT16_MAX) {
        const Stack *stack = fit_stack(window, stage, rule, &request);
        if (stack->height >= least)
            return stack;
        if (stack->count < request.item_count)
            break;
        request.item_count +=
            (int)min_of(max_of((least - stack->height) * MICROMETRES / (double)tallest, 1), INT16_MAX);
    }
    request.item_count = 0;
    request.length = (int64_t)(least * MICROMETRES + 0.5);
    return fit_stack(window, stage, rule, &request);
}

/* A storey is drawn once all round its building, and a plain piece later, on its own. */
static int draw_storey(Window *window, const Stage *stage, int block, const Stack *stack, int index) {
    const Scope *scope = window->scope;
    const Storey *storey = &stack->storeys[index];
    int group = stage->rule->same[CHANNEL_VARIANT];
    uint64_t key =
        hash_join(group == GROUP_LEVEL ? 0 : building_id(scope, block),
                  group == GROUP_LEVEL || group == GROUP_BLOCK || group == GROUP_COLUMN ? 0 : (uint64_t)index);
    const uint64_t bits = draw_bits(stage->channels[CHANNEL_VARIANT], key);
    const int drawn = strewi_draw_entity(scope, storey->entity, storey->varies, bits, NULL);
    if (!entity_is_storey(scope_entity(scope, drawn)))
        return storey->entity;
    if (!stage->rule->formulas.has_weights)
        return drawn;
    LoneSite lone;
    Site site = strewi_building_site(scope, stage, block);
    site.address.storey = (int16_t)index;
    site.storeys = (int16_t)stack->count;
    Rows row = strewi_lone_site(&lone, window, stage, &site);
    lone.key = building_id(scope, block);
    row.key = &lone.key;
    const int weighed = strewi_draw_entity(scope, storey->entity, storey->varies, bits, &(Constraints){.row = &row});
    if (weighed < 0)
        WINDOW_FAIL(window, strewi_location_of(scope_entity(scope, storey->entity)->json, "variants"),
                    "rule \"%s\" needs a storey at %s, but no variant has a weight above 0 there; keep one above 0",
                    stage->rule->name, site_name(window, &site));
    return weighed < 0 ? drawn : entity_is_storey(scope_entity(scope, weighed)) ? weighed : storey->entity;
}

static const Stack *draw_storeys(Window *window, const Stage *stage, int block, const Stack *undrawn) {
    const Scope *scope = window->scope;
    uint64_t id = undrawn->id;
    for (int i = 0; i < undrawn->count; i++)
        id = hash_join(id, (uint64_t)draw_storey(window, stage, block, undrawn, i));
    const Stack *known = pattern_recall(window, id);
    if (known)
        return known;
    Stack *stack = strewi_pattern_remember(window, id, sizeof(Stack) + (size_t)undrawn->count * sizeof(Storey));
    *stack = *undrawn;
    stack->id = id;
    for (int i = 0; i < stack->count; i++)
        stack->storeys[i] = storey_of(scope, undrawn->storeys[i], draw_storey(window, stage, block, undrawn, i));
    return stack;
}

static const Rule *stacking_rule(const Scope *scope, const Stage *stage) {
    return stage->rule->origin == ORIGIN_CAPS ? &scope->ruleset->rules.items[stage->rule->source] : stage->rule;
}

const CompiledFormula *strewi_height_formula(Window *window, const Stage *stage, int block, LoneSite *lone, Rows *row) {
    const Scope *scope = window->scope;
    const Rule *rule = stacking_rule(scope, stage);
    const Formula *formula = rule->variation.formulas[rule->has_storeys ? SETTING_STOREYS : SETTING_HEIGHT];
    if (!formula || (block >= 0 && scope->plan->blocks.items[block].written))
        return NULL;
    const Site site = strewi_building_site(scope, stage, block);
    *row = strewi_lone_site(lone, window, stage, &site);
    lone->key = building_id(scope, block);
    row->key = &lone->key;
    return formulas_find(&rule->formulas, formula);
}

const Stack *strewi_stack_of(Window *window, const Stage *stage, int block, double height) {
    const Scope *scope = window->scope;
    const Rule *rule = stacking_rule(scope, stage);
    const WrittenBuilding *written = block >= 0 ? scope->plan->blocks.items[block].written : NULL;
    uint64_t bits = draw_bits(stage->channels[CHANNEL_HEIGHT], building_id(scope, block));
    Range storeys = written ? written->storeys : rule->storeys, heights = written ? written->height : rule->height;
    LoneSite lone;
    Rows row;
    const CompiledFormula *formula = height <= 0 ? strewi_height_formula(window, stage, block, &lone, &row) : NULL;
    if (formula) {
        Range *range = rule->has_storeys ? &storeys : &heights;
        strewi_evaluate(&row, formula, &range->max);
        range->min = range->max = max_of(range->max, least_of(rule->has_storeys ? SETTING_STOREYS : SETTING_HEIGHT));
    }
    FitRequest request = {rule->stack.items, rule->stack.count, .mode = FIT_DEFAULT};
    double least = height <= 0 ? least_height(scope, block) : 0;
    if (height <= 0 && storeys.max > 0)
        request.item_count = draw_whole(storeys, bits);
    else if (height <= 0)
        height = heights.max > 0 ? floor((heights.min + (heights.max - heights.min) * unit_of(bits)) * 1e4 + 0.5) / 1e4
                                 : scope->ruleset->grid.height;
    request.length = request.item_count ? 1 : (int64_t)max_of(height * MICROMETRES + 0.5, 1);
    const Stack *stack = fit_stack(window, stage, rule, &request);
    if (stack->count && stack->height < least)
        stack = raise_stack(window, stage, rule, request, least);
    return stack->varies ? draw_storeys(window, stage, block, stack) : stack;
}
