/* The order in which rules compete, and the steps that each has. */
#include "lib/cook/steps.h"

#include <stdlib.h>

/* Structure comes before what must keep clear of it. */
static int phase_of(const Rule *rule) {
    bool structure = rule->layer == LAYER_STRUCTURE;
    if (rule->marks_zones)
        return 0;
    if (rule->origin == ORIGIN_ROOMS || rule->origin == ORIGIN_PLUGS ||
        (structure && (rule->on == SITE_WALL || rule->on == SITE_DOORWAY)))
        return 1;
    if (structure && rule->on == SITE_CORNER)
        return 2;
    if (rule->layer == LAYER_DOOR && (rule->on == SITE_DOORWAY || rule->on == SITE_FIXTURE))
        return 3;
    return rule->replaces ? 4 : 5;
}

static int standing_of(const Stage *stage) {
    const Rule *rule = stage->rule;
    if (rule->origin == ORIGIN_DOORS)
        return -1; /* a level cannot do without them, and they keep clear of manual rules */
    if (stage->manual || rule->on == SITE_ENTRY || rule->on == SITE_EXIT || rule->on == SITE_STAIR)
        return 0;
    if (rule->on == SITE_FIXTURE)
        return 1;
    return rule->has_count || rule->has_budget ? 2 : 3;
}

static int compare_stages(const void *a, const void *b) {
    const Stage *first = a, *second = b;
    const Rule *one = first->rule, *other = second->rule;
    const int differences[] = {phase_of(one) - phase_of(other),
                               standing_of(first) - standing_of(second),
                               (one->priority < other->priority) - (one->priority > other->priority),
                               !one->where.count - !other->where.count,
                               one->name_index - other->name_index,
                               (int)one->origin - (int)other->origin,
                               second->manual - first->manual};
    for (int i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i];
    return 0;
}

static const Proximity *proximity_at(const Rule *rule, int index) {
    return index < rule->avoid.count ? &rule->avoid.items[index] : &rule->near.items[index - rule->avoid.count];
}

bool strewi_is_host(const Cook *cook, const Rule *rule, const Rule *other) {
    for (int i = 0; i < rule->hosts.count; i++)
        if (&cook->ruleset->rules.items[rule->hosts.items[i]] == other)
            return true;
    return false;
}

double strewi_looks_for(const Cook *cook, const Rule *rule, const Rule *other) {
    double distance = strewi_is_host(cook, rule, other) ? 0 : -1;
    for (int i = 0; i < rule->avoid.count + rule->near.count; i++)
        if (proximity_at(rule, i)->rule_name == other->name_index)
            distance = greater(distance, proximity_at(rule, i)->distance.most + 1e-6);
    return distance;
}

/* A stage that reads another's placements waits for it, and goes as soon as it can. */
static void delay_dependants(Cook *cook) {
    int count = cook->stages.count;
    Arena *scratch = strewi_arena_create(cook->arena);
    const Stage *sorted = strewi_copy(scratch, cook->stages.items, (size_t)count * sizeof(Stage));
    Integers *waiters = ALLOCATE(scratch, Integers, count);
    int *waits = ALLOCATE(scratch, int, count);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if (strewi_looks_for(cook, sorted[i].rule, sorted[j].rule) >= 0) {
                waits[i]++;
                PUSH(scratch, waiters[j], i);
            }
    for (int done = 0; done < count; done++) {
        int next = 0;
        while (waits[next])
            next++;
        waits[next] = -1;
        for (int i = 0; i < waiters[next].count; i++)
            waits[waiters[next].items[i]]--;
        cook->stages.items[done] = sorted[next];
    }
    strewi_arena_destroy(scratch);
}

static void set_channels(const Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    const Names *data_names = &cook->ruleset->data_names;
    for (int channel = 0; channel < CHANNEL_DATA + data_names->count; channel++) {
        bool is_planned = rule->marks_zones || channel == CHANNEL_HEIGHT;
        uint64_t seed =
            hash_join(hash_mix((uint64_t)(is_planned ? planned_seed(cook->ruleset, cook->seed) : cook->seed)),
                      (uint64_t)rule->seed);
        uint64_t name = channel < CHANNEL_DATA ? hash_name(strewi_channel_names[channel])
                                               : hash_mix(hash_name(data_names->items[channel - CHANNEL_DATA]));
        /* Rules that share a building agree on its height. */
        uint64_t owner = channel == CHANNEL_HEIGHT ? seed : hash_join(seed, stage->hash);
        stage->channels[channel] = hash_join(hash_join(owner, name), (uint64_t)rule->seeds[channel]);
    }
}

static bool needs_cell(const Rule *rule) {
    static const Fact facts[] = {FACT_TOPOLOGY, FACT_ZONE, FACT_ROOM, FACT_STEPS, FACT_ROUTE};
    bool needs = rule->per == GROUP_CELL || rule->per == GROUP_ROOM;
    for (int i = 0; i < COUNT_OF(facts); i++)
        needs |= strewi_filter_find(&rule->where, facts[i]) != NULL;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        needs |= rule->same[channel] == GROUP_CELL || rule->same[channel] == GROUP_ROOM;
    return needs;
}

static void set_steps(const Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    bool on_cells = rule->shape < 0 && (rule->on == SITE_FLOOR || rule->on == SITE_CEILING || rule->on == SITE_BLOCK);
    stage->is_wall =
        rule->origin == ORIGIN_PLUGS ||
        (rule->layer == LAYER_STRUCTURE && ((ON(WALL) | ON(DOORWAY) | ON(CORNER) | ON(FACE)) >> rule->on & 1));
    stage->lays = rule_lays(rule) && rule->on != SITE_PATH && rule->on != SITE_ROUTE;
    bool has_caps = rule + 1 < cook->ruleset->rules.items + cook->ruleset->rules.count && rule[1].origin == ORIGIN_CAPS;
    stage->needs_cell = needs_cell(rule);
    stage->blocks = rule->blocking && rule->on != SITE_FIXTURE && rule->on != SITE_STAIR && !rule_makes_surfaces(rule);
    stage->is_obstacle = stage->is_wall || rule->blocking || rule->layer == LAYER_DOOR || rule->origin == ORIGIN_ROOMS;
    stage->minds_neighbours = rule->distinct;
    for (int i = 0; i < cook->ruleset->entity_count; i++) {
        const Entity *entity = cook_entity(cook, i);
        stage->has_footprints |= on_cells && !rule->divide[0] && !rule->marks_zones && rule->places[i] &&
                                 entity->cells.width * entity->cells.depth > 1;
        stage->minds_neighbours |= rule_lays(rule) && rule->places[i] && entity->beside.count;
        stage->has_trims |= has_caps && entity->widest_trim > 0;
        stage->has_angles |= rule->places[i] && (entity->angles.least > 0 || entity->angles.most < 360);
        stage->has_open_sides |= rule->places[i] && entity->open >= 0;
        stage->has_gaps |= rule->holds[i] && entity->gap[0] > 0;
        stage->is_obstacle |= rule->holds[i] && entity->level.blocking;
    }
}

void strewi_stages_order(Cook *cook) {
    const Ruleset *ruleset = cook->ruleset;
    for (int i = 0; i < ruleset->rules.count; i++) {
        const Rule *rule = &ruleset->rules.items[i];
        Stage stage = {.rule = rule, .hash = hash_name(rule->name)};
        stage.shape = rule->shape >= 0 ? &cook->plan.shapes[rule->shape] : NULL;
        stage.terrain = rule->terrain >= 0 ? &cook->plan.shapes[rule->terrain] : NULL;
        set_channels(cook, &stage);
        set_steps(cook, &stage);
        for (int manual = rule->mode != MODE_RANDOM; manual >= (rule->mode == MODE_MANUAL); manual--) {
            stage.manual = manual;
            PUSH(cook->arena, cook->stages, stage);
        }
    }
    if (cook->stages.count)
        qsort(cook->stages.items, (size_t)cook->stages.count, sizeof(Stage), compare_stages);
    delay_dependants(cook);
    const Stage **manual_parts = ALLOCATE(cook->arena, const Stage *, ruleset->rules.count);
    for (int i = 0; i < cook->stages.count; i++) {
        Stage *stage = &cook->stages.items[i];
        stage->index = stage->family = i;
        stage->manual_part = manual_parts[stage->rule - ruleset->rules.items];
        manual_parts[stage->rule - ruleset->rules.items] = stage;
    }
}
