/* Cooking into memory or to a caller's sink. */
#include "api/objects.h"

#define TILE_LIMIT 1e6

CookRequest strewi_cook_request(const Ruleset *ruleset, const StrewCookOptions *options) {
    if (!options)
        return (CookRequest){.seed = ruleset->seed};
    return (CookRequest){options->has_seed ? options->seed : ruleset->seed,
                         options->threads,
                         options->has_tile,
                         options->tile_x,
                         options->tile_z,
                         .progress = options->progress,
                         .context = options->context};
}

bool strewi_request_check(Diagnostics *diagnostics, const CookRequest *request) {
    /* No ruleset or command line could give such a level again. */
    if (request->seed > LARGEST_SEED || request->seed < -LARGEST_SEED)
        return strewi_error(diagnostics, NOWHERE, "a seed must be within %s of 0", NUMBER_TEXT((double)LARGEST_SEED));
    if (request->has_tile && max_of(fabs((double)request->tile_x), fabs((double)request->tile_z)) >= TILE_LIMIT)
        return strewi_error(diagnostics, NOWHERE, "a tile's X and Z must be under a million");
    return true;
}

typedef struct {
    StrewLevel *level;
    Sink inner;
} Counter;

static bool begin_counting(void *state, const Level *level) {
    const Counter *counter = state;
    return !counter->inner.begin || counter->inner.begin(counter->inner.state, level);
}

static bool count_chunk(void *state, const Chunk *chunk) {
    const Counter *counter = state;
    strewi_load_add(&counter->level->load, &counter->level->level, counter->level->ruleset->kit, chunk);
    return counter->inner.chunk(counter->inner.state, chunk);
}

bool strewi_level_cook(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, CookRequest request, Sink sink,
                       StrewLevel **made) {
    StrewLevel *level = *made = ALLOCATE(arena, StrewLevel, 1);
    *level = (StrewLevel){arena, .ruleset = ruleset, .is_tile = request.has_tile};
    if (ruleset->arena)
        strewi_arena_hold(arena, ruleset->arena);
    if (!strewi_request_check(diagnostics, &request))
        return false;
    Counter counter = {level, sink};
    int errors = diagnostics->error_count;
    if (strewi_cook(arena, diagnostics, ruleset, &request, (Sink){&counter, begin_counting, count_chunk}, &level->level,
                    &level->reports)) {
        level->retained = request.retained;

        return true;
    }
    if (errors == diagnostics->error_count && !diagnostics->out_of_memory)
        strewi_error(diagnostics, NOWHERE, "the cook was cancelled");
    return false;
}

static StrewBatch batch_of(const Chunk *chunk) {
    return (StrewBatch){
        chunk->rule, chunk->entity,       chunk->material,  chunk->mirrored, chunk->count,
        chunk->keys, chunk->translations, chunk->rotations, chunk->scales,   (const float *const *)chunk->data};
}

Retained *strewi_retain(Arena *arena, const StrewLevel *earlier) {
    Retained *retained = ALLOCATE(arena, Retained, 1);
    *retained = (Retained){arena, .earlier = earlier ? earlier->retained : NULL};
    return retained;
}

bool strewi_require_chunks(Diagnostics *diagnostics, const StrewLevel *level, const char *use) {
    return level_has_chunks(level) ||
           strewi_error(diagnostics, NOWHERE, "this level was streamed, so it has no batches to %s", use);
}

typedef struct {
    const Ruleset *ruleset;
    const StrewCookOptions *options;
    bool keeps;
    const StrewLevel *earlier;
    StrewSink sink;
    void *context;
    StrewLevel *level;
} Cooking;

static bool take_chunk(void *state, const Chunk *chunk) {
    const Cooking *cooking = state;
    StrewBatch batch = batch_of(chunk);
    return !cooking->sink || cooking->sink(cooking->context, cooking->level, &batch);
}

static bool cook_level(Arena *arena, Diagnostics *diagnostics, void *context) {
    Cooking *cooking = context;
    CookRequest request = strewi_cook_request(cooking->ruleset, cooking->options);
    request.retained = cooking->keeps ? strewi_retain(arena, cooking->earlier) : NULL;
    return strewi_level_cook(arena, diagnostics, cooking->ruleset, request, (Sink){cooking, NULL, take_chunk},
                             &cooking->level);
}

StrewLevel *strewi_level_keep(Arena *arena, Diagnostics *diagnostics, const StrewLevel *earlier, const Ruleset *ruleset,
                              const StrewCookOptions *options) {
    Cooking cooking = {ruleset, options, true, .earlier = earlier};
    return cook_level(arena, diagnostics, &cooking) ? cooking.level : NULL;
}

StrewLevel *strew_recook(const StrewLevel *earlier, const StrewRuleset *ruleset, const StrewCookOptions *options,
                         StrewDiagnostics *diagnostics) {
    Cooking cooking = {ruleset ? ruleset->ruleset : NULL, options, true, .earlier = earlier};
    return ruleset && strewi_call(diagnostics, cook_level, &cooking) ? cooking.level : NULL;
}

StrewLevel *strew_cook(const StrewRuleset *ruleset, const StrewCookOptions *options, StrewDiagnostics *diagnostics) {
    return strew_recook(NULL, ruleset, options, diagnostics);
}

StrewLevel *strew_cook_to_sink(const StrewRuleset *ruleset, const StrewCookOptions *options, StrewSink sink,
                               void *context, StrewDiagnostics *diagnostics) {
    Cooking cooking = {ruleset ? ruleset->ruleset : NULL, options, .sink = sink, .context = context};
    return ruleset && strewi_call(diagnostics, cook_level, &cooking) ? cooking.level : NULL;
}

void strew_level_free(StrewLevel *level) {
    if (level)
        strewi_arena_destroy(level->arena);
}

int strew_batch_count(const StrewLevel *level) {
    return level_has_chunks(level) ? level->retained->chunks.count : 0;
}

StrewBatch strew_batch(const StrewLevel *level, int index) {
    return index >= 0 && index < strew_batch_count(level) ? batch_of(&level->retained->chunks.items[index])
                                                          : (StrewBatch){0};
}
