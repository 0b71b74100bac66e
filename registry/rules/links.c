/* What each rule can turn out to place, and which other rules it stands on. */
#include "registry/entities/uses.h"
#include "registry/rules/formulas.h"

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

/* Whether placements of `host` could pass a filter. `narrowed` is set if the filter says which placements it wants. */
static bool could_host(const Ruleset *ruleset, const Filter *filter, const Rule *host, bool *narrowed) {
    bool could = true, by_data = false, draws_data = false;
    for (const Clause *clause = filter->items; filter->count && clause < filter->items + filter->count; clause++) {
        bool passes = false,
             narrows = clause->fact == FACT_RULE || clause->fact == FACT_ENTITY || clause->fact == FACT_ANY;
        if (clause->fact == FACT_RULE)
            passes = clause->set[host->name_index];
        for (int i = 0; clause->fact == FACT_ENTITY && i < ruleset->entity_count; i++)
            passes |= clause->set[i] && host->holds[i];
        for (int i = 0; clause->fact == FACT_ANY && i < clause->inner.count; i++) {
            bool inner_narrowed = false;
            passes |= could_host(ruleset, &clause->inner.items[i].inner, host, &inner_narrowed);
            narrows &= inner_narrowed;
        }
        by_data |= clause->fact == FACT_DATA;
        draws_data |= clause->fact == FACT_DATA && host->own_data >> clause->index & 1;
        could &= passes || !narrows;
        *narrowed |= narrows;
    }
    could &= *narrowed || !by_data || draws_data;
    *narrowed |= by_data;
    return could;
}

static void find_hosts(Reader *reader, Rule *rule) {
    const Ruleset *ruleset = reader->ruleset;
    bool narrowed = false;
    rule->hosts = (Integers){0};
    if (!(OF_HOSTS >> rule->on & 1))
        return;
    could_host(ruleset, &rule->where, rule, &narrowed);
    if (rule->on != SITE_FACE && !narrowed) {
        strewi_error(reader->diagnostics, rule_location(rule, "on"),
                     "say whose placements these are, with \"rule\", \"entity\" or \"data.NAME\" in \"where\"");
        return;
    }
    for (int i = 0; i < ruleset->rules.count; i++) {
        const Rule *host = &ruleset->rules.items[i];
        bool is_wall = (host->on == SITE_WALL || host->on == SITE_DOORWAY) && host->layer == LAYER_STRUCTURE;
        bool offers = rule->on != SITE_FACE ? !host->marks_zones : is_wall || (host->replaces && !rule->replaces);
        narrowed = false;
        if (offers && could_host(ruleset, &rule->where, host, &narrowed))
            PUSH(reader->arena, rule->hosts, i);
    }
}

/* A floor or roof that is made to a shape is as near as that shape. */
bool strewi_proximity_link(Reader *reader, Proximity *proximity) {
    for (int i = 0; i < reader->ruleset->rules.count && proximity->rule_name >= 0; i++) {
        const Rule *other = &reader->ruleset->rules.items[i];
        if (other->name_index == proximity->rule_name && rule_makes_slabs(other) &&
            (proximity->shape < 0 || proximity->shape == other->shape)) {
            proximity->shape = other->shape;
            proximity->rule_name = -1;
        }
    }
    return proximity->shape < 0 || proximity->rule_name < 0 ||
           strewi_error(reader->diagnostics, proximity->location, "\"%s\" is both a shape and a rule; rename one",
                        proximity->name);
}

bool strewi_measures_to(const Ruleset *ruleset, const Rule *rule, const Proximity *proximity, const Rule *other) {
    if (!proximity->entities)
        return other->name_index == proximity->rule_name;
    for (int i = 0; i < ruleset->entity_count && other->name_index != rule->name_index && !other->marks_zones; i++)
        if (proximity->entities[i] && other->holds[i])
            return true;
    return false;
}

/* A rule that is switched off may be the one that would place it. */
static void check_measured_entity(Reader *reader, const Rule *rule, const Proximity *proximity) {
    const Ruleset *ruleset = reader->ruleset;
    bool is_placed = false;
    for (int i = 0; i < reader->rules.count; i++) {
        const Json *enabled = strewi_written(reader->rules.items[i], "enabled");
        is_placed |= enabled && enabled->number == 0;
    }
    for (const Rule *other = ruleset->rules.items; other < ruleset->rules.items + ruleset->rules.count; other++) {
        if (!strewi_measures_to(ruleset, rule, proximity, other))
            continue;
        is_placed = true;
        if (rule_makes_slabs(other))
            strewi_error(reader->diagnostics, proximity->location,
                         "rule \"%s\" makes \"%s\" to a shape, so it has no footprint of its own; name that rule",
                         other->name, proximity->name);
    }
    if (!is_placed && !reader->diagnostics->error_count)
        strewi_error(reader->diagnostics, proximity->location,
                     "no other rule places \"%s\", so rule \"%s\" has nothing to measure to; to keep its own "
                     "placements apart, use \"spacing\"",
                     proximity->name, rule->name);
}

static void link_proximities(Reader *reader, Proximities *proximities) {
    for (int i = 0; i < proximities->count; i++)
        strewi_proximity_link(reader, &proximities->items[i]);
}

enum { UNSEEN, VISITING, VISITED };

static void visit(Reader *reader, uint8_t *states, int index);

static void visit_next(Reader *reader, uint8_t *states, const Rule *rule, int next, Location location) {
    const Rule *other = &reader->ruleset->rules.items[next];
    if (states[next] != VISITING)
        visit(reader, states, next);
    else if (other == rule)
        strewi_error(reader->diagnostics, location,
                     "rule \"%s\" would depend on its own placements; name another rule here", rule->name);
    else
        strewi_error(reader->diagnostics, location,
                     "rules \"%s\" and \"%s\" depend on each other; make one independent", rule->name, other->name);
}

static void visit(Reader *reader, uint8_t *states, int index) {
    Rule *rules = reader->ruleset->rules.items, *rule = &rules[index];
    if (states[index] != UNSEEN)
        return;
    states[index] = VISITING;
    rule->data = rule->own_data;
    for (int i = 0; i < rule->hosts.count; i++) {
        visit_next(reader, states, rule, rule->hosts.items[i], rule_location(rule, "where"));
        rule->data |= rules[rule->hosts.items[i]].data;
    }
    for (int i = 0; i < rule_proximity_count(rule); i++) {
        const Proximity *proximity = rule_proximity(rule, i);
        if (proximity_has_placements(proximity) && rule->marks_zones)
            strewi_error(reader->diagnostics, proximity->location,
                         "zones are laid before any placement, so they can only keep to shapes");
        for (int j = 0; j < reader->ruleset->rules.count; j++)
            if (strewi_measures_to(reader->ruleset, rule, proximity, &rules[j]))
                visit_next(reader, states, rule, j, proximity->location);
    }
    states[index] = VISITED;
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

/* A table that a room demands, and that has chairs round it, belongs in the middle and not just anywhere. */
static void centre_hosts(Rule *rules, const Rule *rule) {
    for (int i = 0; rule->on == SITE_AROUND && rule->blocking && i < rule->hosts.count; i++) {
        Rule *host = &rules[rule->hosts.items[i]];
        if (host->on == SITE_AREA && host->has_count && host->density <= 0 && host->shape < 0 &&
            (host->per == GROUP_ROOM || strewi_filter_find(&host->where, FACT_ROOM))) {
            host->on = SITE_AGAINST;
            host->against = AGAINST_NOTHING;
        }
    }
}

static void leave_seating(Rule *rules, const Rule *rule) {
    for (int i = 0; rule->on == SITE_AROUND && rule->blocking && i < rule->hosts.count; i++) {
        Rule *host = &rules[rule->hosts.items[i]];
        if (host->on == SITE_AGAINST && host->against == AGAINST_NOTHING)
            host->seating = max_of(host->seating, rule->bounds.max.z - rule->bounds.min.z + rule->setback);
    }
}

/* Two things that block cannot share a pivot. Only the top of a plain box is known to hold something up, and meshes may
 * have been modelled to fit together, so those are left as they are. */
static void find_tops(Reader *reader, Rule *rule) {
    const Ruleset *ruleset = reader->ruleset;
    const Clause *named = strewi_filter_find(&rule->where, FACT_ENTITY);
    const Entity *doubtful = NULL;
    if (rule->on != SITE_PLACEMENT || !rule->blocking || strewi_written(rule->variation.json, "offset"))
        return;
    for (int i = 0; i < rule->hosts.count; i++)
        for (int j = 0; j < ruleset->entity_count; j++) {
            const Rule *host = &ruleset->rules.items[rule->hosts.items[i]];
            const Entity *entity = &ruleset->entities[j];
            if (!(named ? host->holds[j] && named->set[j] : host->places[j]) || !entity->level.blocking ||
                entity->layer)
                continue;
            rule->goes_on_top |= entity_is_plain_block(entity);
            doubtful = entity_is_plain_block(entity) ? doubtful : entity;
        }
    if (doubtful)
        strewi_warning(reader->diagnostics, rule_location(rule, "on"),
                       "rule \"%s\" puts what blocks at the pivot of \"%s\", which may be inside it; write \"on\": "
                       "\"surface\" to rest it on top, or an \"offset\" to say where it goes",
                       rule->name, doubtful->level.name);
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
        find_hosts(reader, &rules[i]);
    uint8_t *states = ALLOCATE(reader->arena, uint8_t, count);
    for (int i = 0; i < count; i++)
        strewi_rule_compile_edits(reader, &rules[i]);
    for (int i = 0; i < count; i++) {
        visit(reader, states, i);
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
        find_hosts(reader, &rules[i]);
    for (int i = 0; i < count; i++) {
        centre_hosts(rules, &rules[i]);
        find_tops(reader, &rules[i]);
    }
    for (int i = 0; i < reader->ruleset->locks.count; i++)
        strewi_lock_compile(reader, &reader->ruleset->locks.items[i]);
    for (int i = 0; i < count; i++) {
        link_proximities(reader, &rules[i].avoid);
        link_proximities(reader, &rules[i].near);
        strewi_rule_compile(reader, &rules[i]);
        find_bounds(reader->ruleset, &rules[i]);
        leave_seating(rules, &rules[i]);
        strewi_rule_check_linked(reader, &rules[i]);
        for (int j = 0; j < rule_proximity_count(&rules[i]); j++)
            if (rule_proximity(&rules[i], j)->entities)
                check_measured_entity(reader, &rules[i], rule_proximity(&rules[i], j));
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
