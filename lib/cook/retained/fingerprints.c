/* What a rule says is hashed as it is written, so that a new field is covered. What was worked out for the whole level
 * is hashed as it came out, so that a change which leaves it alone goes no farther. */
#include "lib/cook/retained/fingerprints.h"

#include "lib/blob/geometry_hash.h"
#include "lib/clearance/clearance.h"
#include "lib/plan/cave/cave.h"
#include "lib/plan/locks/locks.h"
#include "lib/points/source.h"
#include "registry/start.h"

static uint64_t join_bytes(uint64_t hash, const void *items, int64_t count, size_t size) {
    return hash_join(hash, strewi_hash_bytes(items, (size_t)count * size));
}

#define JOIN_ARRAY(hash, items, count) join_bytes(hash, items, count, sizeof *(items))

static uint64_t join_json(uint64_t hash, const Json *json) {
    return hash_join(hash, strewi_json_hash(json));
}

static uint64_t join_name(uint64_t hash, const char *name) {
    return hash_join(hash, name ? hash_name(name) : 0);
}

static uint64_t settings_hash(const Ruleset *ruleset, int64_t seed) {
    uint64_t hash = hash_number(hash_number((uint64_t)seed, ruleset->grid.cell), ruleset->grid.height);
    hash = hash_number(hash, ruleset->agent.step);
    return hash_join(hash_number(hash_number(hash, ruleset->agent.radius), ruleset->agent.height),
                     (uint64_t)planned_seed(ruleset, seed));
}

RulesetHashes strewi_ruleset_hashes(Arena *arena, const Ruleset *ruleset, int64_t seed) {
    RulesetHashes hashes = {ALLOCATE(arena, uint64_t, ruleset->entity_count),
                            ALLOCATE(arena, uint64_t, ruleset->shape_count), settings_hash(ruleset, seed)};
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = &ruleset->entities[i];
        uint64_t hash = join_json(hash_name(entity->level.name), entity->json);
        hashes.entities[i] = entity->level.model >= 0
                                 ? strewi_join_model(hash, entity, strewi_kit_model(ruleset->kit, entity->level.model))
                                 : hash;
    }
    for (int i = 0; i < ruleset->shape_count; i++)
        hashes.shapes[i] = strewi_join_shape(hash_name(ruleset->shape_names[i]), &ruleset->shapes[i]) +
                           ruleset->shapes[i].written_hash + strewi_cave_undercuts(ruleset, i);
    uint64_t plan = JOIN_ARRAY(JOIN_ARRAY(hashes.plan, hashes.entities, ruleset->entity_count), hashes.shapes,
                               ruleset->shape_count);
    plan = join_json(plan, ruleset->layout ? ruleset->layout->json : NULL);
    plan = hash_join(plan, ruleset->layout ? ruleset->layout->map_hash : 0);
    bool by_starts = strewi_starts_shape_plan(ruleset);
    plan = join_json(plan + by_starts, by_starts ? ruleset->edits.entries : NULL);
    for (int i = 0; i < ruleset->locks.count; i++)
        plan = join_json(join_name(plan, ruleset->locks.items[i].json->key), ruleset->locks.items[i].json);
    for (int i = 0; i < ruleset->rules.count; i++) {
        const Rule *rule = &ruleset->rules.items[i];
        if (rule->origin != ORIGIN_WRITTEN)
            plan = hash_pair(plan, i, (int)rule->origin);
        if (by_starts || rule->marks_zones || (rule->mode != MODE_RANDOM && ruleset->locks.count))
            plan = join_json(join_name(plan, rule->name), rule->variation.json);
    }
    hashes.plan = hash_join(plan, ruleset->locks.count && strewi_has_ground_outside(ruleset));
    return hashes;
}

static uint64_t join_transform(uint64_t hash, const Transform *transform) {
    return JOIN_ARRAY(JOIN_ARRAY(JOIN_ARRAY(hash, &transform->position, 1), &transform->rotation, 1),
                      transform->scale.raw, 3);
}

/* Its shapes and their blocks count only for the stages that use them. */
static uint64_t plan_hash(const Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    const Ruleset *ruleset = plan->ruleset;
    const int cells = grid->cell_count;
    Level level = {.layout = *grid};
    strewi_level_hash_layout(&level);
    uint64_t hash =
        hash_number(hash_number(hash_join(level.hash, plan->counts_rooms), plan->setback), grid->street_width);
    hash = JOIN_ARRAY(JOIN_ARRAY(JOIN_ARRAY(hash, grid->cells, cells), plan->marks, cells), grid->route.items,
                      grid->route.count);
    hash =
        JOIN_ARRAY(JOIN_ARRAY(JOIN_ARRAY(hash, plan->room_of, cells), plan->block_of, cells), plan->region_of, cells);
    hash = JOIN_ARRAY(JOIN_ARRAY(JOIN_ARRAY(hash, plan->doors, cells), plan->plugged, cells), plan->zones, cells);
    hash = JOIN_ARRAY(hash, plan->caves, cells);
    for (int i = 0; i < ruleset->zones.count; i++)
        hash = join_name(hash, ruleset->entities[ruleset->zones.items[i]].level.name);
    for (const Room *room = plan->rooms.items; plan->rooms.count && room < plan->rooms.items + plan->rooms.count;
         room++)
        hash = join_transform(hash_pair(join_name(hash + room->id, ruleset->entities[room->entity].level.name),
                                        room->middle, room->steps),
                              &room->transform);
    for (int i = 0; i < grid->rooms.count; i++)
        hash = grid->rooms.items[i].node ? join_name(hash, grid->rooms.items[i].node) : hash;
    for (const Marker *marker = plan->markers.items;
         plan->markers.count && marker < plan->markers.items + plan->markers.count; marker++)
        hash =
            join_transform(hash_pair(join_name(hash + marker->id, marker->type), marker->cell, 0), &marker->transform);
    for (int i = 0; i < plan->fixtures.count; i++) {
        const Fixture *fixture = &plan->fixtures.items[i];
        const Rule *rule = &ruleset->rules.items[fixture->rule];
        hash = join_name(join_name(hash + address_hash(fixture->address, rule->origin), rule->name),
                         ruleset->entities[fixture->reference.entity].level.name);
        hash = join_transform(
            hash_number(hash_pair(hash + fixture->reference.varies, fixture->cell, fixture->lock), fixture->width),
            &fixture->transform);
    }
    for (int i = 0; i < plan->blocks.count; i++)
        hash =
            plan->blocks.items[i].written ? join_json(hash + (uint64_t)i, plan->blocks.items[i].written->json) : hash;
    hash = JOIN_ARRAY(hash, plan->wide_doorways.items, plan->wide_doorways.count);
    for (int i = 0; i < plan->socket_names.count; i++)
        for (int j = 0; j < plan->socket_names.items[i].count; j++)
            hash = join_name(hash + (uint64_t)i, plan->socket_names.items[i].items[j]);
    return hash_join(hash + plan->brief.start_seed, strewi_table_hash(&plan->socket_sides));
}

/* Sums the hashes of the entities that something names, and of all that those name. */
typedef struct {
    const Scope *scope;
    const RulesetHashes *hashes;
    int *visits, visit; /* by entity, the last sum that it went into */
    uint64_t sum;
} Closure;

static void add_entity(Closure *closure, int index);

static void add_pool(Closure *closure, const Pool *pool) {
    for (int i = 0; i < pool->count; i++)
        add_entity(closure, pool->items[i].reference.entity);
}

static void add_patterns(Closure *closure, const Patterns *patterns) {
    for (int i = 0; i < patterns->count; i++)
        for (int j = 0; j < patterns->items[i].item_count; j++)
            add_entity(closure, patterns->items[i].items[j].entity);
}

static void add_choice(Closure *closure, const Choice *choice) {
    for (int i = -1; i < choice->map.count; i++) {
        Reference reference = i < 0 ? choice->reference : choice->map.items[i].reference;
        add_entity(closure, reference.given ? reference.entity : -1);
    }
}

static void add_entity(Closure *closure, int index) {
    if (index < 0 || closure->visits[index] == closure->visit)
        return;
    const Entity *entity = scope_entity(closure->scope, index);
    closure->visits[index] = closure->visit;
    closure->sum += closure->hashes->entities[index];
    add_pool(closure, &entity->variants);
    add_pool(closure, &entity->beside);
    add_patterns(closure, &entity->pattern);
    add_patterns(closure, &entity->party);
    add_patterns(closure, &entity->cap_pattern);
    add_choice(closure, &entity->cap);
    add_entity(closure, entity->instead.given ? entity->instead.entity : -1);
    for (int i = 0; i < entity->parts.count; i++) {
        add_entity(closure, entity->parts.items[i].place.entity);
        add_pool(closure, &entity->parts.items[i].variation.material);
    }
}

static void add_shape(Closure *closure, int index) {
    const Ruleset *ruleset = closure->scope->ruleset;
    if (index < 0)
        return;
    const Shape *planned = &closure->scope->plan->shapes[index];
    /* A layout makes shapes, and one that flattens the ground changes that and what is made from it. */
    const bool is_of_plan = planned->is_of_layout ||
                            (ruleset->layout && strewi_written(ruleset->layout->json, "flatten") && !planned->mask);
    closure->sum +=
        closure->hashes->shapes[index] + (is_of_plan ? strewi_join_shape(1 + (uint64_t)planned->tier, planned) : 0);
}

/* Which entities a name stands for depends on their variants and types. */
static void add_filter(Closure *closure, const Filter *filter) {
    const Ruleset *ruleset = closure->scope->ruleset;
    for (const Clause *clause = filter->items; filter->count && clause < filter->items + filter->count; clause++) {
        bool names_entities = clause->fact == FACT_ENTITY || clause->fact == FACT_ZONE || clause->fact == FACT_ROOM;
        for (int i = 0; names_entities && i < ruleset->entity_count; i++)
            closure->sum += clause->set[i] ? join_name(clause->fact, ruleset->entities[i].level.name) : 0;
        for (int i = 0; clause->fact == FACT_INSIDE && i < ruleset->shape_count; i++)
            add_shape(closure, clause->set[i] ? i : -1);
        add_shape(closure, clause->fact == FACT_MASK ? clause->index : -1);
        add_filter(closure, &clause->inner);
    }
}

static void begin_sum(Closure *closure) {
    closure->visit++;
    closure->sum = 0;
}

/* The rule as it is written, with all that it names. */
static uint64_t rule_hash(Closure *closure, const Stage *stage) {
    const Rule *rule = stage->rule;
    begin_sum(closure);
    for (int i = 0; i < rule->bases.count; i++)
        add_entity(closure, rule->bases.items[i].entity);
    add_patterns(closure, &rule->pattern);
    add_patterns(closure, &rule->stack);
    add_pool(closure, &rule->variation.material);
    add_filter(closure, &rule->where);
    add_filter(closure, &rule->formulas.facts);
    add_shape(closure, rule->shape);
    add_shape(closure, stage->terrain ? rule->terrain : -1);
    for (int i = 0; i < rule->masks.count; i++)
        add_shape(closure, rule->masks.items[i]);
    for (int i = 0; i < rule_proximity_count(rule); i++) {
        const Proximity *proximity = rule_proximity(rule, i);
        add_shape(closure, proximity->shape);
        for (int j = 0; proximity->entities && j < closure->scope->ruleset->entity_count; j++)
            closure->sum +=
                proximity->entities[j] ? join_name((uint64_t)i, scope_entity(closure->scope, j)->level.name) : 0;
    }
    /* Hand edits can change these for the whole rule. */
    uint64_t derived = hash_pair(rule->data, rule->blocks | rule->has_gaps << 1 | rule->has_parts << 2,
                                 (int)rule->origin << 1 | stage->manual);
    /* So can the rules that go round its pieces. */
    derived = hash_number(hash_join(derived, (uint64_t)rule->on), rule->seating);
    /* And any furniture decides which rooms are judged whole. */
    derived = hash_join(derived, rule->blocks && closure->scope->ruleset->furnishes);
    return join_json(hash_join(closure->sum + derived, stage->hash), rule->variation.json);
}

/* What the wall rules leave for other sources to read. */
static uint64_t walls_hash(const Scope *scope, const uint64_t *rules) {
    uint64_t hash = strewi_table_hash(&scope->trims);
    for (int i = 0; i < scope->stages.count; i++) {
        const Stage *stage = &scope->stages.items[i];
        if (stage_takes_sides(stage))
            hash = hash_join(hash + rules[i], stage->source->hash(scope, stage));
        /* A door is as wide as the gap of any piece that may frame it. */
        hash += stage->rule->replaces && stage->rule->has_gaps && scope->plan->fixtures.count ? rules[i] : 0;
    }
    return hash;
}

static uint64_t edit_hash(Closure *closure, const Edit *edit, int index) {
    const Ruleset *ruleset = closure->scope->ruleset;
    begin_sum(closure);
    add_entity(closure, edit->entity);
    add_entity(closure, edit->pin.json ? edit->pin.entity : -1);
    add_entity(closure, edit->pin.json ? edit->pin.material_entity : -1);
    for (int i = 0; edit->parts && i < edit->parts->parts.count; i++)
        add_entity(closure, edit->parts->parts.items[i].entity);
    uint64_t hash = hash_pair(closure->sum + edit->key, edit->is_pinned | edit->keeps_draws << 1,
                              table_get(&ruleset->edits.indices, edit->key) == index);
    return join_json(join_json(join_json(hash, edit->json), edit->pin.json), edit->parts ? edit->parts->json : NULL);
}

static void list_local_inputs(Arena *arena, Closure *closure, Fingerprints *prints, const uint64_t *rules) {
    const Scope *scope = closure->scope;
    const Edits *edits = &scope->ruleset->edits;
    for (int i = 0; i < edits->edits.count; i++) {
        const Edit *edit = scope_edit(scope, i);
        PUSH(arena, prints->local,
             (LocalInput){edit_hash(closure, edit, i), strewi_edit_bounds(scope, edit),
                          edit->rule ? hash_name(edit->rule) : 0, i, false});
    }
    for (int i = 0; i < edits->regions.count; i++) {
        const RegionEdit *edit = &edits->regions.items[i];
        begin_sum(closure);
        add_shape(closure, edit->region.kind == REGION_SHAPE ? edit->region.shape : -1);
        uint64_t hash = hash_pair(join_name(join_name(closure->sum, edit->json->key), edit->rule),
                                  edit->freeze | !edit->order << 1, edit->reroll);
        PUSH(arena, prints->local,
             (LocalInput){hash, strewi_region_bounds(scope, &edit->region), edit->rule ? hash_name(edit->rule) : 0, -1,
                          edit->reroll != 0});
    }
    for (int i = 0; scope->reservations && i < scope->reservations->items.count; i++) {
        const Reservation *item = &scope->reservations->items.items[i];
        Bounds bounds = claim_bounds(&item->claim, 1e-6);
        uint64_t hash = hash_number(
            hash_number(JOIN_ARRAY(item->claim.key + rules[item->claim.stage], &bounds, 1), item->claim.bottom),
            item->claim.top);
        PUSH(arena, prints->local,
             (LocalInput){hash_number(hash + item->claim.passable, item->claim.axis_x), bounds, 0, -1, false});
    }
}

static uint64_t stage_hash(const Scope *scope, const Stage *stage, uint64_t rule, uint64_t walls,
                           const uint64_t *earlier) {
    uint64_t hash =
        hash_join(rule + stage_has(stage, SITES_LINE_WALLS), stage_has(stage, SITES_FOLLOW_WALLS) ? walls : 0);
    hash = hash_join(hash, stage->source->hash ? stage->source->hash(scope, stage) : 0);
    hash = hash_join(JOIN_ARRAY(hash, stage->limits.items, stage->limits.count), strewi_table_hash(&stage->chosen));
    hash = hash_join(hash + (stage->rule->blocks && scope->has_wall_rules), strewi_table_hash(&stage->left_out));
    hash = hash_join(JOIN_ARRAY(hash, stage->offsets.items, stage->offsets.count), strewi_table_hash(&stage->settled));
    hash = hash_join(hash + strewi_table_hash(&stage->advice.turns), strewi_table_hash(&stage->advice.sliding));
    if (stage_has(stage, SITES_ARE_FURNITURE) || stage->rule->keeps_clear > 0)
        hash = hash_number(hash_number(hash_number(hash, scope->standing_height), scope->ceiling_height),
                           scope->floor_height);
    for (int i = 0; stage->room_reach > 0 && i < scope->polygon_rooms.count; i++) {
        const Block *room = &scope->plan->blocks.items[scope->polygon_rooms.items[i]];
        hash = hash_join(hash, scope->plan->shapes[room->shape].written_hash + JOIN_ARRAY(0, &room->bounds, 1));
    }
    hash = hash_number(hash, stage_has(stage, SITES_ARRIVE) ? stage->density : 0);
    hash = hash_join(hash, stage->manual_part ? strewi_table_hash(&stage->manual_part->chosen) : 0);
    hash = hash_join(hash, scope->reservations && stage->links.claims_layer
                               ? strewi_table_hash(&scope->reservations->slot_stages)
                               : 0);
    for (int i = 0; i < stage->needs.count; i++)
        hash = hash_join(hash, earlier[stage->needs.items[i].stage]);
    return hash;
}

Fingerprints strewi_fingerprints(Arena *arena, const Cook *cook, const RulesetHashes *hashes, Point origin) {
    const Scope *scope = cook->scope;
    const Ruleset *ruleset = cook->ruleset;
    const int count = scope->stages.count;
    Closure closure = {scope, hashes, .visits = ALLOCATE(arena, int, ruleset->entity_count)};
    Fingerprints prints = {.stages = ALLOCATE(arena, uint64_t, count)};
    uint64_t *rules = ALLOCATE(arena, uint64_t, count),
             shared = JOIN_ARRAY(settings_hash(ruleset, cook->seed) + plan_hash(cook->plan), &origin, 1);
    for (int i = 0; i < ruleset->data_names.count; i++)
        shared = join_name(shared, ruleset->data_names.items[i]);
    for (int i = 0; i < count; i++)
        rules[i] = hash_join(shared, rule_hash(&closure, &scope->stages.items[i]));
    uint64_t walls = walls_hash(scope, rules);
    for (int i = 0; i < count; i++)
        if (!scope->stages.items[i].rule->marks_zones)
            prints.stages[i] = stage_hash(scope, &scope->stages.items[i], rules[i], walls, prints.stages);
    for (int i = 0; i < scope->overrides.count; i++)
        for (int host = 0; host < scope->overrides.items[i]; host++)
            if (strewi_is_host(scope, scope->stages.items[scope->overrides.items[i]].rule,
                               scope->stages.items[host].rule))
                prints.stages[host] = hash_join(prints.stages[host], prints.stages[scope->overrides.items[i]]);
    list_local_inputs(arena, &closure, &prints, rules);
    return prints;
}
