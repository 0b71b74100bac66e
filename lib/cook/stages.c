/* The order in which rules compete, and their channels. */
#include "lib/cook/stages.h"

#include "lib/sources/sources.h"
#include "registry/start.h"

#include <stdlib.h>

/* Structure comes before what must keep clear of it. */
static int precedence_of(const Stage *stage) {
    const Rule *rule = stage->rule;
    bool structure = rule->layer == LAYER_STRUCTURE;
    if (rule->marks_zones)
        return 0;
    if (rule->origin == ORIGIN_ROOMS || rule->origin == ORIGIN_PLUGS ||
        (structure && stage_has(stage, SITES_ARE_SIDES)))
        return 1;
    if (structure && stage_has(stage, SITES_ARE_JOINTS))
        return 2;
    if (rule->layer == LAYER_DOOR && stage_has(stage, SITES_ARE_OPEN | SITES_ARE_PLANNED))
        return 3;
    return rule->replaces ? 4 : 5;
}

static int standing_of(const Stage *stage) {
    const Rule *rule = stage->rule;
    if (rule->origin == ORIGIN_DOORS)
        return -1; /* a level cannot do without them, and the locks have kept clear of manual rules */
    if (stage->places_start)
        return -1; /* the plan was made from where it stands */
    if (stage->manual || stage_has(stage, SITES_ARE_GATES | SITES_CLIMB))
        return 0;
    if (stage_has(stage, SITES_ARE_PLANNED))
        return 1;
    return rule->has_count || rule->has_budget ? 2 : 3;
}

/* Of the furniture, what goes round a host comes as soon as it can, what lines a wall before the large, those before
 * the small, and what hangs last. */
static double bulk_of(const Stage *stage) {
    const Rule *rule = stage->rule;
    const Box *box = &rule->bounds;
    if (stage_has(stage, SITES_LINE_WALLS))
        return DBL_MAX;
    if (!stage_has(stage, SITES_ARE_FURNITURE))
        return 0;
    return rule->on == SITE_AROUND ? INFINITY
           : rule->hang.max > 0 || rule->against == AGAINST_CEILING
               ? -1
               : (box->max.x - box->min.x) * (box->max.z - box->min.z + rule->keeps_clear);
}

static bool is_filtered(const Stage *stage) {
    return stage_has(stage, SITES_ARE_CUT) ? rule_has_stencil(stage->rule) : stage->rule->where.count > 0;
}

static int compare_stages(const void *a, const void *b) {
    const Stage *first = a, *second = b;
    const Rule *one = first->rule, *other = second->rule;
    const int differences[] = {precedence_of(first) - precedence_of(second),
                               standing_of(first) - standing_of(second),
                               (one->priority < other->priority) - (one->priority > other->priority),
                               (bulk_of(first) < bulk_of(second)) - (bulk_of(first) > bulk_of(second)),
                               !is_filtered(first) - !is_filtered(second),
                               one->name_index - other->name_index,
                               (int)one->origin - (int)other->origin,
                               second->manual - first->manual};
    for (int i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i];
    return 0;
}

double strewi_looks_for(const Scope *scope, const Rule *rule, const Rule *other) {
    double distance = strewi_is_host(scope, rule, other) ? 0 : -1;
    for (int i = 0; i < rule_proximity_count(rule); i++)
        if (strewi_measures_to(scope->ruleset, rule, rule_proximity(rule, i), other))
            distance = max_of(distance, rule_proximity(rule, i)->distance.max + 1e-6);
    return distance;
}

Integers strewi_stage_with_overrides(Arena *arena, const Scope *scope, const Stage *stage) {
    Integers stages = {0};
    PUSH(arena, stages, stage->index);
    for (int i = 0; i < scope->overrides.count; i++)
        if (scope->overrides.items[i] > stage->index &&
            strewi_is_host(scope, scope->stages.items[scope->overrides.items[i]].rule, stage->rule))
            PUSH(arena, stages, scope->overrides.items[i]);
    return stages;
}

/* A stage that reads another's placements waits for it, and goes as soon as it can. */
static void delay_dependants(Cook *cook) {
    int count = cook->scope->stages.count;
    Arena *scratch = strewi_arena_create(cook->arena);
    const Stage *sorted = strewi_copy(scratch, cook->scope->stages.items, (size_t)count * sizeof(Stage));
    Integers *waiters = ALLOCATE(scratch, Integers, count);
    int *waits = ALLOCATE(scratch, int, count);
    for (int i = 0; i < count; i++)
        for (int j = 0; rule_looks(sorted[i].rule) && j < count; j++)
            if (strewi_looks_for(cook->scope, sorted[i].rule, sorted[j].rule) >= 0) {
                waits[i]++;
                PUSH(scratch, waiters[j], i);
            }
    for (int done = 0, first = 0; done < count; done++) {
        while (waits[first] < 0)
            first++;
        int next = first;
        while (waits[next])
            next++;
        waits[next] = -1;
        for (int i = 0; i < waiters[next].count; i++)
            waits[waiters[next].items[i]]--;
        cook->scope->stages.items[done] = sorted[next];
    }
    strewi_arena_destroy(scratch);
}

static void set_channels(const Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    const Names *data_names = &cook->ruleset->data_names;
    const uint64_t start_channels = stage->places_start ? strewi_start_channels(cook->ruleset, rule) : 0;
    for (int channel = 0; channel < CHANNEL_DATA + data_names->count; channel++) {
        bool is_planned = rule->marks_zones || channel == CHANNEL_HEIGHT;
        uint64_t seed = hash_mix((uint64_t)(is_planned ? planned_seed(cook->ruleset, cook->seed) : cook->seed));
        seed = hash_join(start_channels >> channel & 1 ? cook->plan->brief.start_seed : seed, (uint64_t)rule->seed);
        uint64_t name = channel < CHANNEL_DATA ? hash_name(strewi_channel_names[channel])
                                               : hash_mix(hash_name(data_names->items[channel - CHANNEL_DATA]));
        /* Rules that share a building agree on its height. */
        uint64_t owner = channel == CHANNEL_HEIGHT ? seed : hash_join(seed, stage->hash);
        stage->channels[channel] = hash_join(hash_join(owner, name), (uint64_t)rule->seeds[channel]);
    }
}

static void add_stages(Cook *cook, const Rule *rule) {
    Stage stage = {.rule = rule, .hash = hash_name(rule->name)};
    stage.shape = rule->shape >= 0 ? &cook->plan->shapes[rule->shape] : NULL;
    stage.terrain = rule->terrain >= 0 ? &cook->plan->shapes[rule->terrain] : NULL;
    stage.places_start = strewi_rule_places_start(cook->ruleset, rule);
    strewi_source_bind(cook->ruleset, cook->plan, &stage);
    set_channels(cook, &stage);
    stage.links.is_obstacle = rule->is_wall || rule->blocking || rule->keeps_clear > 0 || rule->layer == LAYER_DOOR ||
                              rule->origin == ORIGIN_ROOMS;
    for (int i = 0; i < cook->ruleset->entity_count; i++)
        stage.links.is_obstacle |= rule->holds[i] && cook->ruleset->entities[i].level.blocking;
    for (int manual = rule->mode != MODE_RANDOM; manual >= (rule->mode == MODE_MANUAL); manual--) {
        stage.manual = manual;
        PUSH(cook->arena, cook->scope->stages, stage);
    }
}

Cook *strewi_cook_create(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const Plan *plan,
                         int64_t seed) {
    Cook *cook = ALLOCATE(arena, Cook, 1);
    Scope *scope = ALLOCATE(arena, Scope, 1);
    *scope = (Scope){arena, ruleset, plan, .seed = seed};
    *cook = (Cook){
        arena, diagnostics, ruleset, seed, plan, scope, .fates = ALLOCATE(arena, Fate, ruleset->edits.edits.count)};
    for (int i = 0; i < ruleset->entity_count; i++)
        PUSH(arena, scope->entities, ruleset->entities[i].level);
    for (int i = 0; i < ruleset->rules.count; i++)
        add_stages(cook, &ruleset->rules.items[i]);
    if (scope->stages.count)
        qsort(scope->stages.items, (size_t)scope->stages.count, sizeof(Stage), compare_stages);
    delay_dependants(cook);
    const Stage **manual_parts = ALLOCATE(arena, const Stage *, ruleset->rules.count);
    for (int i = 0; i < scope->stages.count; i++) {
        Stage *stage = &scope->stages.items[i];
        stage->index = i;
        stage->manual_part = manual_parts[stage->rule - ruleset->rules.items];
        manual_parts[stage->rule - ruleset->rules.items] = stage;
    }
    cook->window = strewi_window_create(arena, scope);
    return cook;
}
