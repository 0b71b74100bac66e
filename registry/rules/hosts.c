#include "registry/rules/hosts.h"

#include "registry/rules/formulas.h"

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

void strewi_rule_find_hosts(Reader *reader, Rule *rule) {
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

static bool covers_a_part(const Ruleset *ruleset, const Rule *floor) {
    for (const Rule *other = ruleset->rules.items; other < ruleset->rules.items + ruleset->rules.count; other++)
        if (other->shape == floor->shape && rule_is_cut(ruleset, other) && rule_has_stencil(other) &&
            (other == floor || ruleset->shapes[floor->shape].type == SHAPE_TERRAIN))
            return rule_is_cut(ruleset, floor);
    return false;
}

/* A floor or roof that is made to a shape is as near as that shape. */
bool strewi_proximity_link(Reader *reader, Proximity *proximity) {
    for (int i = 0; i < reader->ruleset->rules.count && proximity->rule_name >= 0; i++) {
        const Rule *other = &reader->ruleset->rules.items[i];
        if (other->name_index == proximity->rule_name && rule_makes_slabs(other) &&
            (proximity->shape < 0 || proximity->shape == other->shape)) {
            if (other->shape < 0)
                return strewi_error(
                    reader->diagnostics, proximity->location,
                    "the pitched roofs of rule \"%s\" cannot be measured to on the grid; name the rule of its walls",
                    other->name);
            if (proximity->shape < 0 && covers_a_part(reader->ruleset, other))
                strewi_error(reader->diagnostics, proximity->location,
                             "rule \"%s\" covers only a part of \"%s\", which cannot be measured to; name that shape, "
                             "repeat the filter in \"where\", or scatter \"on\": \"surface\" of a layer",
                             other->name, reader->ruleset->shape_names[other->shape]);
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
void strewi_proximity_check(Reader *reader, const Rule *rule, const Proximity *proximity) {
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

enum { UNSEEN, VISITING, VISITED };

static void visit_next(Reader *reader, uint8_t *states, const Rule *rule, int next, Location location) {
    const Rule *other = &reader->ruleset->rules.items[next];
    if (states[next] != VISITING)
        strewi_rule_follow(reader, states, next);
    else if (other == rule)
        strewi_error(reader->diagnostics, location,
                     "rule \"%s\" would depend on its own placements; name another rule here", rule->name);
    else
        strewi_error(reader->diagnostics, location,
                     "rules \"%s\" and \"%s\" depend on each other; make one independent", rule->name, other->name);
}

void strewi_rule_follow(Reader *reader, uint8_t *states, int index) {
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

/* A table that a room demands, and that has chairs round it, belongs in the middle and not just anywhere. */
void strewi_rule_centre_hosts(Rule *rules, const Rule *rule) {
    for (int i = 0; rule->on == SITE_AROUND && rule->blocking && i < rule->hosts.count; i++) {
        Rule *host = &rules[rule->hosts.items[i]];
        if (host->on == SITE_AREA && host->has_count && host->density <= 0 && host->shape < 0 &&
            (host->per == GROUP_ROOM || strewi_filter_find(&host->where, FACT_ROOM) ||
             strewi_filter_find(&host->where, FACT_NODE))) {
            host->on = SITE_AGAINST;
            host->against = AGAINST_NOTHING;
        }
    }
}

void strewi_rule_leave_seating(Rule *rules, const Rule *rule) {
    for (int i = 0; rule->on == SITE_AROUND && rule->blocking && i < rule->hosts.count; i++) {
        Rule *host = &rules[rule->hosts.items[i]];
        if (host->on == SITE_AGAINST && host->against == AGAINST_NOTHING)
            host->seating = max_of(host->seating, rule->bounds.max.z - rule->bounds.min.z + rule->setback);
    }
}

/* Two things that block cannot share a pivot. Only the top of a plain box is known to hold something up, and meshes may
 * have been modelled to fit together, so those are left as they are. */
void strewi_rule_find_tops(Reader *reader, Rule *rule) {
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
