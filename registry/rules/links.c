/* What each rule can turn out to place. */
#include "grammar/fit.h"
#include "registry/entities/uses.h"
#include "registry/rules/formulas.h"
#include "registry/rules/hosts.h"

static void add_base(Arena *arena, Rule *rule, Reference reference) {
    if (reference.given)
        PUSH(arena, rule->bases, reference);
}

static void add_choice(Arena *arena, Rule *rule, const Choice *choice) {
    add_base(arena, rule, choice->reference);
    for (int i = 0; i < choice->map.count; i++)
        add_base(arena, rule, choice->map.items[i].reference);
}

static void add_patterns(Reader *reader, Rule *rule, const Patterns *patterns, bool upright);

static void add_storey(Reader *reader, Rule *rule, Reference reference) {
    const Entity *storey = &reader->ruleset->entities[reference.entity];
    bool is_storey = storey->pattern.count || choice_given(&storey->cap);
    Patterns *alone = &reader->ruleset->entities[reference.entity].alone[reference.varies];
    if (!is_storey && !alone->count && (rule->on == SITE_WALL || rule->on == SITE_DOORWAY))
        *alone = strewi_pattern_of(reader, reference);
    for (int i = 0; (reference.varies || storey->always_draws) && i < storey->variants.count; i++) {
        Reference variant = storey->variants.items[i].reference;
        if (variant.entity != reference.entity)
            add_storey(reader, rule, variant);
    }
    if (!is_storey && rule->origin != ORIGIN_CAPS && !storey->always_draws) {
        reference.varies = false;
        add_base(reader->arena, rule, reference);
    } else if (rule->on == SITE_CORNER) {
        add_choice(reader->arena, rule, &storey->cap);
    } else {
        add_patterns(reader, rule, &storey->pattern, false);
        add_patterns(reader, rule, &storey->party, false);
        add_patterns(reader, rule, &storey->cap_pattern, false);
    }
}

static void add_patterns(Reader *reader, Rule *rule, const Patterns *patterns, bool upright) {
    for (int i = 0; i < patterns->count; i++)
        for (int j = 0; j < patterns->items[i].item_count; j++) {
            const PatternItem *item = &patterns->items[i].items[j];
            Reference reference = {reader->ruleset->entities[item->entity].enabled, item->varies, item->entity,
                                   item->location};
            if (upright && reference.given)
                add_storey(reader, rule, reference);
            else
                add_base(reader->arena, rule, reference);
        }
}

typedef struct {
    const Entity *entities;
    bool *set, *drawn;
    bool with_parts;
} Closure;

static void reach(Closure *closure, Reference reference) {
    const Entity *entity = &closure->entities[reference.entity];
    if ((reference.varies || entity->always_draws) && entity->variants.count) {
        bool first = !closure->drawn[reference.entity];
        closure->drawn[reference.entity] = true;
        for (int i = 0; first && i < entity->variants.count; i++)
            reach(closure, entity->variants.items[i].reference);
    } else if (!closure->set[reference.entity]) {
        closure->set[reference.entity] = true;
        if (entity->instead.given)
            reach(closure, entity->instead);
        for (int i = 0; closure->with_parts && i < entity->parts.count; i++)
            reach(closure, entity->parts.items[i].place);
    }
}

static bool *reach_all(Reader *reader, const Rule *rule, bool with_parts) {
    int count = reader->ruleset->entity_count;
    Closure closure = {reader->ruleset->entities, ALLOCATE(reader->arena, bool, count),
                       ALLOCATE(reader->arena, bool, count), with_parts};
    for (int i = 0; i < rule->bases.count; i++)
        reach(&closure, rule->bases.items[i]);
    return closure.set;
}

static void derive_layer(Reader *reader, Rule *rule) {
    const Entity *entities = reader->ruleset->entities;
    rule->sides = 2;
    for (int i = 0; i < rule->bases.count; i++) {
        const Entity *base = &entities[rule->bases.items[i].entity];
        bool walls_by_default = !base->has_kind && !strewi_written(base->json, "layer") && rule_lays(rule);
        uint64_t layer = walls_by_default ? LAYER_STRUCTURE : base->layer;
        rule->layer = rule->layer == LAYER_STRUCTURE || !layer ? rule->layer : layer;
        rule->sides = min_int(rule->sides, base->sides);
        if (i && base->is_zone != rule->marks_zones)
            strewi_error(reader->diagnostics, rule->bases.items[i].location,
                         "a rule places either zones or things; split it in two");
        rule->marks_zones = base->is_zone;
    }
    if (rule->on == SITE_ROUTE && rule->pattern.count && !rule->marks_zones)
        strewi_error(reader->diagnostics, rule_location(rule, "pattern"), "a pattern along the route is made of zones");
    if ((ON(AREA) | ON(PATH) | ON(POINT) | ON(SURFACE) | ON(AGAINST) | ON(AROUND)) >> rule->on & 1 ||
        rule->origin == ORIGIN_KEYS || rule->origin == ORIGIN_ROOMS)
        rule->layer = LAYER_NONE;
    if (rule->origin == ORIGIN_DOORS || rule->origin == ORIGIN_SOCKET_DOORS)
        rule->layer = LAYER_DOOR;
    rule->replaces = rule->on == SITE_FACE && (rule->layer == LAYER_STRUCTURE || rule->stack.count);
}

typedef ARRAY(const Rule *) RuleList;

/* A lock's doors and keys share a name, and so their edits. A pin on one must not change what the other can place. */
static bool is_for_namesake(const Rule *rule, RuleList namesakes, int entity) {
    for (int i = 0; i < namesakes.count && !rule->unedited.holds[entity]; i++)
        if (namesakes.items[i]->unedited.holds[entity])
            return true;
    return false;
}

/* Edits can bring in other entities, and move them farther. */
static void link_edits(Reader *reader, Rule *rule, RuleList namesakes) {
    const Ruleset *ruleset = reader->ruleset;
    rule->holds = rule->unedited.holds;
    rule->blocking = rule->unedited.blocking;
    rule->has_parts = rule->unedited.has_parts;
    rule->edited_reach = 0;
    if (!rule->edits.count)
        return;
    rule->holds = strewi_copy(reader->arena, rule->holds, (size_t)ruleset->entity_count * sizeof(bool));
    Closure closure = {ruleset->entities, rule->holds, ALLOCATE(reader->arena, bool, ruleset->entity_count), true};
    for (int i = 0; i < rule->edits.count; i++) {
        const Edit *edit = &ruleset->edits.edits.items[rule->edits.items[i]];
        float farthest = edit->pin.entity < 0 ? box_radius(rule->bounds) : 0;
        for (int j = 0; j < 2; j++) {
            int index = j ? edit->entity : edit->pin.entity;
            if (index < 0 || (!j && is_for_namesake(rule, namesakes, index)))
                continue;
            const Entity *entity = &ruleset->entities[index];
            reach(&closure, (Reference){true, false, index, NOWHERE});
            rule->has_parts |= entity->parts.count || entity->always_draws;
            rule->blocking |= entity->level.blocking && rule->layer != LAYER_STRUCTURE && !edit->pin.is_part;
            Box box = entity->always_draws ? entity->family_bounds : entity->bounds;
            box = edit->keeps_draws ? box : strewi_variation_bounds(&rule->variation, box);
            farthest = (float)max_of(farthest, box_radius(box));
        }
        farthest = farthest * (float)max_of(glms_vec3_max(glms_vec3_abs(edit->pin.scale)), 1) +
                   glms_vec3_norm(edit->pin.offset) + glms_vec3_norm(edit->nudge);
        rule->edited_reach = edit->is_pinned ? max_of(rule->edited_reach, farthest) : rule->edited_reach;
    }
}

static bool is_square(Range degrees) {
    return degrees.min == degrees.max && degrees.min == 90 * floor(degrees.min / 90);
}

/* Whether it has a part or an `import` that is turned by other than right angles. */
static bool may_shear(const Entity *entity) {
    bool square = true;
    for (int axis = 0; axis < 3; axis++) {
        square &= is_square((Range){entity->import.rotate.raw[axis], entity->import.rotate.raw[axis]});
        for (int i = 0; i < entity->parts.count; i++)
            square &= is_square(entity->parts.items[i].variation.rotate[axis]) &&
                      is_square(entity->parts.items[i].variation.yaw);
    }
    return !square;
}

/* Follows the edits, which may bring in what blocks or has a gap. */
static void find_behaviour(const Ruleset *ruleset, Rule *rule) {
    bool on_cells = rule->shape < 0 && (ON(FLOOR) | ON(CEILING) | ON(BLOCK)) >> rule->on & 1;
    rule->is_wall = rule->origin == ORIGIN_PLUGS || (rule->layer == LAYER_STRUCTURE &&
                                                     (ON(WALL) | ON(DOORWAY) | ON(CORNER) | ON(FACE)) >> rule->on & 1);
    rule->blocks = rule->blocking && rule->on != SITE_FIXTURE && rule->on != SITE_STAIR && !rule_makes_slabs(rule);
    rule->minds_neighbours = rule->distinct;
    rule->has_footprints = rule->has_gaps = false;
    rule->keeps_clear = 0;
    rule->may_shear = rule->edits.count;
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = &ruleset->entities[i];
        rule->has_gaps |= rule->holds[i] && (entity->gap[0] > 0 || (rule->is_wall && entity->passable));
        rule->keeps_clear = rule->holds[i] ? max_of(rule->keeps_clear, entity->keep_clear[0]) : rule->keeps_clear;
        rule->may_shear |= rule->holds[i] && may_shear(entity);
        if (!rule->places[i])
            continue;
        rule->has_footprints |=
            on_cells && !rule->divide[0] && !rule->marks_zones && entity->cells.width * entity->cells.depth > 1;
        rule->minds_neighbours |= rule_lays(rule) && entity->beside.count;
    }
    rule->draws_along_path = rule->on == SITE_PATH && rule->minds_neighbours &&
                             (rule->bend || rule->fit == FIT_STRETCH || rule->fit == FIT_WHOLE);
}

static void list_placed_entities(Reader *reader, Rule *rule) {
    const Ruleset *ruleset = reader->ruleset;
    add_choice(reader->arena, rule, &rule->place);
    add_patterns(reader, rule, &rule->pattern, false);
    add_patterns(reader, rule, &rule->stack, true);
    add_base(reader->arena, rule, rule->filler);
    derive_layer(reader, rule);
    rule->places = reach_all(reader, rule, false);
    rule->holds = reach_all(reader, rule, true);
    rule->own_data |= data_bits(&rule->variation.data);
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = &ruleset->entities[i];
        if (rule->places[i]) {
            rule->blocking |= entity->level.blocking && rule->layer != LAYER_STRUCTURE;
            rule->has_parts |= entity->parts.count > 0;
        }
        for (int j = 0; rule->holds[i] && j < entity->parts.count; j++)
            rule->own_data |= data_bits(&entity->parts.items[j].variation.data);
        rule->own_data |= rule->holds[i] ? data_bits(&entity->data) : 0;
    }
    rule->blocking |= rule->origin == ORIGIN_KEYS || rule_backs_onto_walls(rule);
    rule->unedited.holds = rule->holds;
    rule->unedited.blocking = rule->blocking;
    rule->unedited.has_parts = rule->has_parts;
}

static void find_bounds(const Ruleset *ruleset, Rule *rule) {
    Box box = {vector(0, 0, 0), vector(0, 0, 0)};
    for (int i = 0; i < ruleset->entity_count; i++)
        box = rule->places[i] ? box_join(box, ruleset->entities[i].bounds) : box;
    rule->bounds = strewi_variation_bounds(&rule->variation, box);
}

static void link_proximities(Reader *reader, Proximities *proximities) {
    for (int i = 0; i < proximities->count; i++)
        strewi_proximity_link(reader, &proximities->items[i]);
}

/* A doorway is an open side, so whatever frames it must let the agent through. */
static void check_doorway(Reader *reader, const Rule *rule) {
    const Ruleset *ruleset = reader->ruleset;
    const Entity *framing = NULL;
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = &ruleset->entities[i];
        if (!rule->places[i] || entity->gap[0] <= 0)
            continue;
        framing = entity;
        if (!agent_fits_gap(&ruleset->agent, entity, 1))
            strewi_error(
                reader->diagnostics, strewi_location_of(entity->json, "gap"),
                "rule \"%s\" puts \"%s\" in doorways, but the agent, %s m wide and %s m high, does not fit this gap",
                rule->name, entity->level.name, NUMBER_TEXT(2 * ruleset->agent.radius),
                NUMBER_TEXT(ruleset->agent.height));
    }
    if (!framing && rule->bases.count && rule->layer == LAYER_STRUCTURE)
        strewi_error(
            reader->diagnostics, rule->bases.items[0].location,
            "this would wall up the doorways; give the piece with the opening a \"gap\", or use \"kind\": \"door\"");
}

static void check_key(Reader *reader, const Rule *rule) {
    for (int i = 0; i < reader->ruleset->entity_count; i++) {
        const Entity *key = &reader->ruleset->entities[i];
        bool is_certain = !rule->places[i] || key->appears || !key->parts.count;
        for (int j = 0; j < key->parts.count; j++)
            is_certain |= key->parts.items[j].chance >= 1;
        if (!is_certain)
            strewi_error(reader->diagnostics, strewi_location_of(key->json, "parts"),
                         "each of these parts has a \"chance\", so lock \"%s\" may get no key; take it off one",
                         rule->name);
    }
}

void strewi_rules_link_edits(Reader *reader) {
    const Edits *edits = &reader->ruleset->edits;
    Rule *rules = reader->ruleset->rules.items;
    int count = reader->ruleset->rules.count;
    Integers *by_name = ALLOCATE(reader->arena, Integers, reader->rules.count);
    for (int i = 0; i < edits->edits.count; i++)
        if (edits->edits.items[i].name_index >= 0)
            PUSH(reader->arena, by_name[edits->edits.items[i].name_index], i);
    RuleList *namesakes = ALLOCATE(reader->arena, RuleList, reader->rules.count);
    for (int i = 0; i < count; i++)
        PUSH(reader->arena, namesakes[rules[i].name_index], &rules[i]);
    for (int i = 0; i < count; i++) {
        rules[i].edits = rules[i].marks_zones ? (Integers){0} : by_name[rules[i].name_index];
        link_edits(reader, &rules[i], namesakes[rules[i].name_index]);
        find_behaviour(reader->ruleset, &rules[i]);
        reader->ruleset->furnishes |= rules[i].keeps_clear > 0 || (ON(AGAINST) | ON(AROUND)) >> rules[i].on & 1 ||
                                      (rules[i].on == SITE_SURFACE && rules[i].blocks);
    }
    for (int i = 0; i < count; i++)
        strewi_rule_find_hosts(reader, &rules[i]);
    uint8_t *states = ALLOCATE(reader->arena, uint8_t, count);
    for (int i = 0; i < count; i++)
        strewi_rule_compile_edits(reader, &rules[i]);
    for (int i = 0; i < count; i++) {
        strewi_rule_follow(reader, states, i);
        strewi_rule_check_bounds(reader, &rules[i]);
    }
}

void strewi_rules_link(Reader *reader) {
    Rule *rules = reader->ruleset->rules.items;
    int count = reader->ruleset->rules.count;
    bool stacks = false;
    for (int i = 0; i < count; i++)
        list_placed_entities(reader, &rules[i]);
    /* A formula may read the features of its rule's hosts. */
    for (int i = 0; i < count; i++)
        strewi_rule_find_hosts(reader, &rules[i]);
    for (int i = 0; i < count; i++) {
        strewi_rule_centre_hosts(rules, &rules[i]);
        strewi_rule_find_tops(reader, &rules[i]);
    }
    for (int i = 0; i < reader->ruleset->locks.count; i++)
        strewi_lock_compile(reader, &reader->ruleset->locks.items[i]);
    for (int i = 0; i < count; i++) {
        link_proximities(reader, &rules[i].avoid);
        link_proximities(reader, &rules[i].near);
        strewi_rule_compile(reader, &rules[i]);
        find_bounds(reader->ruleset, &rules[i]);
        strewi_rule_leave_seating(rules, &rules[i]);
        strewi_rule_check_linked(reader, &rules[i]);
        for (int j = 0; j < rule_proximity_count(&rules[i]); j++)
            if (rule_proximity(&rules[i], j)->entities)
                strewi_proximity_check(reader, &rules[i], rule_proximity(&rules[i], j));
        stacks |= rules[i].stack.count > 0;
        if (rules[i].layer == LAYER_DOOR ? rules[i].on == SITE_DOORWAY || rules[i].on == SITE_FIXTURE
                                         : rules[i].layer == LAYER_STRUCTURE && rules[i].on == SITE_DOORWAY)
            check_doorway(reader, &rules[i]);
        if (rules[i].origin == ORIGIN_KEYS)
            check_key(reader, &rules[i]);
    }
    const Layout *layout = reader->ruleset->layout;
    if (layout && layout->buildings.count && !stacks)
        strewi_warning(reader->diagnostics, strewi_location_of(layout->json, "buildings"),
                       "\"buildings\" does nothing until a rule has a \"stack\"");
    /* After an error, some of what a field would act on may be missing. */
    if (!reader->diagnostics->error_count) {
        for (int i = 0; i < count; i++)
            if (rules[i].origin == ORIGIN_WRITTEN)
                strewi_rule_check_effects(reader, &rules[i]);
        strewi_entities_check_uses(reader);
    }
    strewi_rules_link_edits(reader);
}

bool strewi_rule_makes_solid(const Rule *rule, const Entity *entity) {
    return !entity->passable && (rule->origin == ORIGIN_ROOMS || rule->origin == ORIGIN_PLUGS ||
                                 (rule->is_wall && rule_lays(rule) && !entity->has_kind));
}
