/* The order in which rules compete, and what each needs of the others. */
#include "lib/cook/steps.h"

#include <stdlib.h>

enum { ROUNDS_REACH = 7 }; /* conflicts that a verdict can cross in the rounds of competition.c */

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

static bool is_host(const Cook *cook, const Rule *rule, const Rule *other) {
    for (int i = 0; i < rule->hosts.count; i++)
        if (&cook->ruleset->rules.items[rule->hosts.items[i]] == other)
            return true;
    return false;
}

/* How far from its own sites a rule looks for another's placements, or -1 if it does not. */
static double looks_for(const Cook *cook, const Rule *rule, const Rule *other) {
    double distance = is_host(cook, rule, other) ? 0 : -1;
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
            if (looks_for(cook, sorted[i].rule, sorted[j].rule) >= 0) {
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
    uint64_t seed = hash_join(hash_mix((uint64_t)cook->seed), (uint64_t)rule->seed);
    for (int channel = 0; channel < CHANNEL_DATA + data_names->count; channel++) {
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
    stage->needs_cell = needs_cell(rule);
    stage->edited = rule->edits.count || (cook->ruleset->edits.regions.count && !rule->marks_zones);
    stage->blocks = rule->blocking && rule->on != SITE_FIXTURE && rule->on != SITE_STAIR &&
                    !(rule->shape >= 0 && (rule->on == SITE_FLOOR || rule->on == SITE_BLOCK));
    stage->is_obstacle = stage->is_wall || rule->blocking || rule->layer == LAYER_DOOR || rule->origin == ORIGIN_ROOMS;
    stage->minds_neighbours = rule->distinct;
    for (int i = 0; i < cook->ruleset->entity_count; i++) {
        const Entity *entity = cook_entity(cook, i);
        stage->has_footprints |= on_cells && !rule->divide[0] && !rule->marks_zones && rule->places[i] &&
                                 entity->cells.width * entity->cells.depth > 1;
        stage->minds_neighbours |= rule_lays(rule) && rule->places[i] && entity->beside.count;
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

static double radius_of(Box box) {
    double x = greater(-box.least.x, box.most.x), z = greater(-box.least.z, box.most.z);
    return sqrt(x * x + z * z);
}

/* The farthest apart that two of the rule's placements can be and still be too near. */
static double spacing_of(const Cook *cook, const Rule *rule) {
    double spacing = rule->spacing.distance;
    for (int i = 0; rule->spacing.by_size && i < cook->ruleset->entity_count; i++) {
        const Entity *entity = cook_entity(cook, i);
        if (rule->places[i])
            spacing = greater(spacing, (entity->spacing > 0 ? entity->spacing : entity->level.size.x) *
                                           greater(fabs(rule->variation.scale.axes[0].least),
                                                   fabs(rule->variation.scale.axes[0].most)));
    }
    return spacing;
}

static void set_reach(const Cook *cook, Stage *stage, double host_reach) {
    const Rule *rule = stage->rule;
    double cell = cook->ruleset->grid.cell, radius = radius_of(rule->bounds), footprint = 0;
    for (int i = 0; stage->has_footprints && i < cook->ruleset->entity_count; i++)
        if (rule->places[i])
            footprint = greater(
                footprint, most_of(cook_entity(cook, i)->cells.width, cook_entity(cook, i)->cells.depth) * cell * 1.5);
    bool tilts = rule->align > 0 || rule->follow == FOLLOW_SLOPED || rule->on == SITE_PLACEMENT;
    bool slotted = rule_lays(rule) || rule->replaces || rule->on == SITE_DOORWAY || rule->on == SITE_FIXTURE;
    /* A piece is stretched to less than twice its width, but for fillers and pieces that take a whole side. */
    radius = slotted ? greater(2 * radius, greater(cell, cook->plan.street_span)) : radius;
    radius += tilts ? greater(-rule->bounds.least.y, rule->bounds.most.y) : 0;
    stage->reach = host_reach + greater(radius, rule->edited_reach * (1 + slotted)) + footprint;
    double spacing = spacing_of(cook, rule);
    bool moves = rule->edits.count || rule->variation.offset[0].least != 0 || rule->variation.offset[0].most != 0 ||
                 rule->variation.offset[2].least != 0 || rule->variation.offset[2].most != 0;
    /* The least distance that its sites keep by themselves. */
    double apart = rule->edits.count  ? 0
                   : rule_packs(rule) ? rule->spacing.distance
                   : (rule->on == SITE_FLOOR || rule->on == SITE_ENTRY || rule->on == SITE_EXIT) && !rule->divide[0] &&
                           rule->shape < 0 && !cook->plan.grid.junctions && cook->plan.grid.tiers == 1
                       ? cell
                       : 0;
    double conflict =
        greater(stage->blocks || stage->has_footprints ? 2 * stage->reach : 0,
                spacing > 0 && moves ? spacing + 2 * stage->reach : spacing + 2 * host_reach * (spacing > 0));
    stage->crowds = conflict > apart;
    stage->halo = stage->crowds ? ROUNDS_REACH * conflict : 0;
    if (stage->blocks && cook->plan.grid.cell_count)
        stage->halo += strewi_ways_reach(cook) + 2 * stage->reach;
    if (rule->replaces && stage->lays)
        stage->halo += host_reach;
}

static int family_of(Cook *cook, int stage) {
    while (cook->stages.items[stage].family != stage)
        stage = cook->stages.items[stage].family;
    return stage;
}

static void add_need(Cook *cook, Stage *stage, Stage *other, double reach) {
    PUSH(cook->arena, stage->needs, (Need){other->index, reach});
    stage->depth = greater(stage->depth, stage->halo + reach + other->depth);
    int first = family_of(cook, stage->index), second = family_of(cook, other->index);
    cook->stages.items[most_of(first, second)].family = least_of(first, second);
}

/* A wall is only known once every override has had its turn. */
static void add_feed(Cook *cook, Stage *stage, Stage *other, double reach) {
    other->feeds = true;
    add_need(cook, stage, other, reach);
    for (Stage *between = other + 1; between < stage; between++)
        if (between->rule->replaces && is_host(cook, between->rule, other->rule))
            add_need(cook, stage, between, reach + between->halo);
}

static bool share_layer(const Rule *a, const Rule *b) {
    static const unsigned by_layer = ~(ON(WALL) | ON(AREA) | ON(PATH));
    int first = a->origin == ORIGIN_DOORS || a->origin == ORIGIN_SOCKET_DOORS ? SITE_DOORWAY : a->on;
    int second = b->origin == ORIGIN_DOORS || b->origin == ORIGIN_SOCKET_DOORS ? SITE_DOORWAY : b->on;
    return a->layer != LAYER_NONE && a->layer == b->layer && first == second && by_layer >> first & 1 && !a->replaces &&
           !(first == SITE_DOORWAY && a->layer == LAYER_STRUCTURE);
}

static void link_stage(Cook *cook, Stage *stage) {
    Stage *stages = cook->stages.items;
    const Rule *rule = stage->rule;
    double host_reach = 0, obstacle_reach = 0;
    for (const Stage *other = stages; other < stage; other++) {
        host_reach = is_host(cook, rule, other->rule) ? greater(host_reach, other->reach) : host_reach;
        obstacle_reach = other->is_obstacle ? greater(obstacle_reach, other->reach) : obstacle_reach;
    }
    set_reach(cook, stage, host_reach);
    stage->depth = stage->halo;
    /* Needs nest, so the nearest rival or blocker stands for all before it. */
    bool seeks_rival = true, seeks_obstacles = stage->blocks;
    for (int i = stage->index - 1; i >= 0; i--) {
        Stage *other = &stages[i];
        double distance = looks_for(cook, rule, other->rule);
        if (distance >= 0)
            add_feed(cook, stage, other, distance > 0 ? distance + other->reach + host_reach : 0);
        if (seeks_rival && share_layer(rule, other->rule)) {
            add_need(cook, stage, other,
                     stage->has_footprints || other->has_footprints || other->yields_layer ? stage->reach + other->reach
                     : rule->divide[0] || other->rule->divide[0]                           ? cook->ruleset->grid.cell
                                                                                           : 0);
            stage->yields_layer = other->claims_layer = true;
            seeks_rival = false;
        }
        if (seeks_obstacles && other->is_obstacle) {
            add_feed(cook, stage, other, stage->reach + obstacle_reach);
            seeks_obstacles = !other->blocks;
        }
        if (other == stage->manual_part && stage->crowds)
            add_feed(cook, stage, other, spacing_of(cook, rule) + 2 * stage->reach);
    }
}

void strewi_stages_link(Cook *cook) {
    const LevelLayout *grid = &cook->plan.grid;
    for (int i = 0; i < cook->stages.count; i++)
        if (!cook->stages.items[i].rule->marks_zones)
            link_stage(cook, &cook->stages.items[i]);
    double highest = -INFINITY;
    bool later_blocker = false;
    for (int i = cook->stages.count - 1; i >= 0; i--) {
        Stage *stage = &cook->stages.items[i];
        const Rule *rule = stage->rule;
        bool grounded = !rule->edits.count && rule->shape < 0 && !grid->junctions &&
                        ((ON(FLOOR) | ON(ROOM) | ON(ENTRY) | ON(EXIT) | ON(ROUTE) | ON(AREA)) >> rule->on & 1);
        if (stage->blocks)
            highest = greater(highest, grounded ? (grid->tiers - 1) * grid->height +
                                                      greater(rule->bounds.most.y, cook->ruleset->agent.height)
                                                : INFINITY);
        stage->highest = highest;
        stage->is_obstacle &= later_blocker;
        later_blocker |= stage->blocks;
        stage->family = family_of(cook, i);
    }
}
