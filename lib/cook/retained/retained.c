#include "lib/cook/retained/retained.h"

#include "lib/cook/origin.h"

/* Past so many, looking at each change for each job would take longer than it saves. */
enum { MAX_LOCAL_CHANGES = 512 };
enum { SMALLEST_SLAB = 16 << 10, LARGEST_SLAB = 4 << 20 };

/* Metres that a re-rolled point may move. */
#define REROLL_REACH 8.0

typedef struct Comparison {
    Table outputs; /* the earlier ones that may be taken over, by output_id */
    ARRAY(LocalInput) changes;
    int *entities; /* by the earlier level's, the index in this one or -1 */
} Comparison;

static const RulesetHashes *earlier_hashes(Retained *retained) {
    const Retained *earlier = retained->earlier;
    if (earlier->hashes)
        return earlier->hashes;
    RulesetHashes hashes = strewi_ruleset_hashes(retained->arena, earlier->cook->ruleset, earlier->cook->seed);
    return strewi_copy(retained->arena, &hashes, sizeof hashes);
}

const Cook *strewi_retained_plan(Retained *retained, const Ruleset *ruleset, int64_t seed) {

    if (!retained->earlier)
        return NULL;
    const Cook *earlier = retained->earlier->cook;
    RulesetHashes hashes = strewi_ruleset_hashes(retained->arena, ruleset, seed);
    retained->hashes = strewi_copy(retained->arena, &hashes, sizeof hashes);
    retained->earlier_hashes = earlier_hashes(retained);
    /* Its warnings would not be given again, and a plan points into the ruleset that it was made from. */
    if (!earlier->plan_is_silent || !ruleset->arena || !earlier->plan->ruleset->arena ||
        hashes.plan != retained->earlier_hashes->plan)
        return NULL;
    strewi_arena_hold(retained->arena, earlier->plan->arena);
    strewi_arena_hold(retained->arena, earlier->plan->ruleset->arena);
    return earlier;
}

static uint64_t output_id(uint64_t fingerprint, Bounds bounds, double window_size) {
    return hash_number(hash_join(fingerprint, strewi_hash_bytes(&bounds, sizeof bounds)), window_size);
}

static void map_entities(Retained *retained) {
    const Scope *before = retained->earlier->cook->scope, *after = retained->cook->scope;
    Table names = {0};
    for (int i = 0; i < after->entities.count; i++)
        strewi_table_set(retained->arena, &names, hash_name(after->entities.items[i].name), i);
    retained->comparison->entities = ALLOCATE(retained->arena, int, before->entities.count);
    for (int i = 0; i < before->entities.count; i++)
        retained->comparison->entities[i] = table_get(&names, hash_name(before->entities.items[i].name));
}

/* The index that an earlier edit has now, or -1. */
static int later_edit(const Retained *retained, int edit) {
    return table_get(&retained->cook->ruleset->edits.indices, scope_edit(retained->earlier->cook->scope, edit)->key);
}

/* The fate of an edit that was lost names stages and other edits by their numbers, so that is cooked again. */
static bool can_take_over(const Retained *retained, const KeptOutput *kept) {
    const int *entities = retained->comparison->entities;
    bool can = true;
    for (int i = 0; i < kept->output.fate_count; i++)
        can &= kept->output.fates[i].fate.step == STEP_COUNT && later_edit(retained, kept->output.fates[i].edit) >= 0;
    for (int i = 0; i < kept->output.chunk_count; i++) {
        const Chunk *chunk = &retained->earlier->chunks.items[kept->first_chunk + i];
        can &= entities[chunk->entity] >= 0 && (chunk->material < 0 || entities[chunk->material] >= 0);
    }
    return can;
}

/* Adds the inputs of `own` that `other` lacks. */
static void add_changes(Retained *retained, const Fingerprints *own, const Fingerprints *other) {
    Arena *scratch = strewi_arena_create(retained->arena);
    Table hashes = {0};
    for (int i = 0; i < other->local.count; i++)
        strewi_table_set(scratch, &hashes, other->local.items[i].hash, 0);
    for (int i = 0; i < own->local.count; i++)
        if (table_get(&hashes, own->local.items[i].hash) < 0)
            PUSH(retained->arena, retained->comparison->changes, own->local.items[i]);
    strewi_arena_destroy(scratch);
}

static void note_fates(void *context, Points *points) {
    (void)context;
    strewi_fates_note_placed(points);
}

/* An edit applies by its key, wherever its address says that it is. So it counts as local only once it is seen there.
 */
static bool locate_edits(Cook *cook, LocalInput *changes, int count) {
    Arena *scratch = strewi_arena_create(cook->arena);
    Fate *fates = ALLOCATE(scratch, Fate, cook->ruleset->edits.edits.count);
    Bounds *regions = ALLOCATE(scratch, Bounds, count);
    bool swept = true;
    for (int stage = 0; stage < cook->scope->stages.count && swept; stage++) {
        int region_count = 0;
        for (int i = 0; i < count && cook->scope->stages.items[stage].rule->edits.count; i++)
            if (changes[i].edit >= 0 && changes[i].rule == cook->scope->stages.items[stage].hash &&
                bounds_area(changes[i].bounds) < INFINITY)
                regions[region_count++] =
                    bounds_intersection(changes[i].bounds, cook->scope->stages.items[stage].bounds);
        swept = !region_count ||
                strewi_sweep(cook, regions, region_count, (Wanted){&stage, 1, .visit = note_fates, .fates = fates});
    }
    for (int i = 0; i < count; i++)
        if (changes[i].edit >= 0 && (!fates[changes[i].edit].seen || fates[changes[i].edit].is_astray))
            changes[i].bounds = bounds_everywhere();
    strewi_arena_destroy(scratch);
    return swept;
}

bool strewi_retained_compare(Retained *retained, Cook *cook, const CookRequest *request) {
    const Retained *earlier = retained->earlier;
    Arena *arena = retained->arena;
    retained->cook = cook;
    retained->origin = strewi_cook_origin(cook, request);
    if (!earlier)
        return true;
    Fingerprints after = strewi_fingerprints(arena, cook, retained->hashes, retained->origin);
    Fingerprints before = earlier->fingerprints
                              ? *earlier->fingerprints
                              : strewi_fingerprints(arena, earlier->cook, retained->earlier_hashes, earlier->origin);
    retained->fingerprints = strewi_copy(arena, &after, sizeof after);
    Comparison *comparison = retained->comparison = ALLOCATE(arena, Comparison, 1);
    map_entities(retained);
    for (const KeptOutput *kept = earlier->outputs.items;
         earlier->outputs.count && kept < earlier->outputs.items + earlier->outputs.count; kept++)
        if (can_take_over(retained, kept))
            strewi_table_set(arena, &comparison->outputs,
                             output_id(before.stages[kept->output.stage], kept->bounds, kept->window_size),
                             (int)(kept - earlier->outputs.items));

    add_changes(retained, &before, &after);
    int removed = comparison->changes.count;
    add_changes(retained, &after, &before);
    LocalInput *changes = comparison->changes.items;
    for (int i = 0; i < removed; i++)
        if (changes[i].edit >= 0 && earlier->cook->fates[changes[i].edit].is_astray)
            changes[i].bounds = bounds_everywhere();
    if (comparison->changes.count > MAX_LOCAL_CHANGES)
        strewi_table_clear(&comparison->outputs);
    return !comparison->outputs.count || comparison->changes.count == removed ||
           locate_edits(cook, changes + removed, comparison->changes.count - removed);
}

/* Some draws look along a whole run, and some keys are on another spot for each seed. */
static bool minds_distant_edits(const Stage *stage, const LocalInput *change) {
    bool keys_wander =
        stage_has(stage, SITES_ARE_LOOSE) && (!stage_has(stage, SITES_ARRIVE) || rule_packs(stage->rule));
    return change->edit >= 0 ? stage->rule->minds_neighbours || keys_wander : change->rerolls && stage_lays(stage);
}

static bool is_touched(const Comparison *comparison, const Stage *stage, Bounds reach) {
    for (int i = 0; i < comparison->changes.count; i++) {
        const LocalInput *change = &comparison->changes.items[i];
        if ((!change->rule || change->rule == stage->hash) &&
            (!bounds_are_empty(bounds_intersection(change->bounds, reach)) || minds_distant_edits(stage, change)))
            return true;
    }
    return false;
}

/* An override marks the pieces that it replaces, so it and its hosts are cooked together. */
static bool join_overrides(const Scope *scope, const Job *job, int *known) {
    bool has_changed = false;
    for (int i = 0; i < scope->overrides.count; i++) {
        const Stage *override = &scope->stages.items[scope->overrides.items[i]];
        for (int j = 0; j < job->stages.count && !bounds_are_empty(bounds_intersection(override->bounds, job->bounds));
             j++) {
            int host = job->stages.items[j];
            if ((known[host] < 0) != (known[override->index] < 0) &&
                strewi_is_host(scope, override->rule, scope->stages.items[host].rule)) {
                known[host] = known[override->index] = -1;
                has_changed = true;
            }
        }
    }
    return has_changed;
}

void strewi_retained_recall(const void *state, const Job *job, const Integers *involved, int *known) {
    const Retained *retained = state;
    const Comparison *comparison = retained->comparison;
    const Scope *scope = retained->cook->scope;
    Bounds reach = job->reach;
    for (int i = 0; i < job->stages.count; i++) {
        int stage = job->stages.items[i];
        int earlier = comparison ? table_get(&comparison->outputs, output_id(retained->fingerprints->stages[stage],
                                                                             job->bounds, job->window_size))
                                 : -1;
        reach = earlier >= 0 ? bounds_union(reach, retained->earlier->outputs.items[earlier].reach) : reach;
    }
    /* First -1 for each stage that a change touches, itself or through one that it needs. */
    for (int i = 0; i < involved->count; i++) {
        const Stage *stage = &scope->stages.items[involved->items[i]];
        known[stage->index] = !comparison || is_touched(comparison, stage, bounds_grow(reach, REROLL_REACH)) ? -1 : 0;
        for (int j = 0; j < stage->needs.count; j++)
            known[stage->index] |= known[stage->needs.items[j].stage];
    }
    for (int i = 0; i < job->stages.count; i++) {
        int stage = job->stages.items[i];
        known[stage] = !comparison || known[stage] < 0
                           ? -1
                           : table_get(&comparison->outputs,
                                       output_id(retained->fingerprints->stages[stage], job->bounds, job->window_size));
    }
    while (join_overrides(scope, job, known))
        continue;
}

static void *keep_bytes(Retained *retained, const void *bytes, size_t size) {
    void *kept = memcpy(retained->room, bytes, size);
    size += -size % sizeof(uint64_t);
    retained->room += size;
    retained->room_size -= size;
    return kept;
}

/* An output's placements lie in one slab, which a later level can hold without the rest. */
static void make_room(Retained *retained, const StageOutput *output, int data_count) {
    size_t size = 0;
    for (int i = 0; i < output->chunk_count; i++) {
        size_t floats = 10;
        for (int j = 0; j < data_count; j++)
            floats += output->chunks[i].data[j] != NULL;
        size += ((size_t)output->chunks[i].count + 1) * (sizeof(uint64_t) + floats * sizeof(float));
    }
    retained->kept_size += size;
    if (size <= retained->room_size)
        return;
    retained->room_size =
        (size_t)max_of((double)size, min_of(max_of(2.0 * (double)retained->kept_size, SMALLEST_SLAB), LARGEST_SLAB));
    retained->slab = strewi_arena_create(retained->arena);
    retained->room = strewi_allocate_large(retained->slab, retained->room_size);
}

static void keep_fresh(Retained *retained, KeptOutput *kept) {
    const int data_count = retained->cook->ruleset->data_names.count;
    make_room(retained, &kept->output, data_count);
    kept->memory = kept->output.chunk_count ? retained->slab : NULL;
    for (int i = 0; i < kept->output.chunk_count; i++) {
        Chunk chunk = kept->output.chunks[i];
        size_t size = (size_t)chunk.count * sizeof(float);
        chunk.keys = keep_bytes(retained, chunk.keys, (size_t)chunk.count * sizeof(uint64_t));
        chunk.translations = keep_bytes(retained, chunk.translations, 3 * size);
        chunk.rotations = keep_bytes(retained, chunk.rotations, 4 * size);
        chunk.scales = keep_bytes(retained, chunk.scales, 3 * size);
        for (int j = 0; j < data_count; j++)
            chunk.data[j] = chunk.data[j] ? keep_bytes(retained, chunk.data[j], size) : NULL;
        PUSH(retained->arena, retained->chunks, chunk);
    }
}

static void take_over(Retained *retained, KeptOutput *kept, const KeptOutput *earlier) {
    const int *entities = retained->comparison->entities;
    kept->memory = earlier->memory;
    if (kept->memory && kept->memory != retained->last_held)
        strewi_arena_hold(retained->arena, retained->last_held = kept->memory);
    for (int i = 0; i < earlier->output.chunk_count; i++) {
        Chunk chunk = retained->earlier->chunks.items[earlier->first_chunk + i];
        chunk.rule = retained->cook->scope->stages.items[kept->output.stage].rule->name;
        chunk.entity = entities[chunk.entity];
        chunk.material = chunk.material < 0 ? -1 : entities[chunk.material];
        PUSH(retained->arena, retained->chunks, chunk);
    }
}

StageOutput strewi_retained_keep(void *state, const Job *job, int stage, const StageOutput *fresh, int known) {
    Retained *retained = state;
    Arena *arena = retained->arena;
    retained->is_partial |= fresh && retained->limit && retained->kept_size > retained->limit;
    if (fresh && retained->is_partial)
        return *fresh;
    const KeptOutput *earlier = fresh ? NULL : &retained->earlier->outputs.items[known];
    KeptOutput kept = {fresh ? *fresh : earlier->output, retained->chunks.count, job->bounds, job->reach,
                       .window_size = job->window_size};
    StageOutput *output = &kept.output;
    output->stage = stage;
    if (fresh)
        keep_fresh(retained, &kept);
    else
        take_over(retained, &kept, earlier);
    output->totals = output->totals ? strewi_copy(arena, output->totals,
                                                  (size_t)retained->cook->ruleset->data_names.count * sizeof(ExactSum))
                                    : NULL;
    EditFate *fates =
        output->fate_count ? strewi_copy(arena, output->fates, (size_t)output->fate_count * sizeof(EditFate)) : NULL;
    for (int i = 0; !fresh && i < output->fate_count; i++) {
        fates[i].edit = later_edit(retained, fates[i].edit);
        fates[i].fate.stage = stage;
    }
    output->fates = fates;
    output->chunks = NULL;
    PUSH(arena, retained->outputs, kept);
    output->chunks = output->chunk_count ? retained->chunks.items + kept.first_chunk : NULL;
    return *output;
}
