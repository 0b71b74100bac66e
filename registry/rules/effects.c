/* Fields that a type of site allows, but that have no effect on this rule's ground or on what it places. */
#include "grammar/fit.h"
#include "registry/dead_fields.h"
#include "registry/ruleset.h"

#include <string.h>

static bool is_on(const Rule *rule, unsigned sites) {
    return sites >> rule->on & 1;
}

static const char *on_text(Reader *reader, const Rule *rule) {
    return strewi_format(reader->arena, "on \"%s\"", strewi_site_names[rule->on]);
}

static bool is_on_junctions(const Ruleset *ruleset, const Rule *rule) {
    return rule->shape < 0 && ruleset->blocks_shape >= 0;
}

/* Such a pattern is packed piece by piece, and not fitted to a length. */
static bool packs_plots(const Rule *rule) {
    return rule->on == SITE_PATH && rule->pattern.count && !rule->bend &&
           (rule->fit == FIT_DEFAULT || rule->fit == FIT_SPACE);
}

static void check_ground(Reader *reader, const Rule *rule) {
    const Ruleset *ruleset = reader->ruleset;
    const Json *json = rule->variation.json;
    if (rule->on == SITE_SURFACE)
        return;
    const char *tilts = rule->on == SITE_PLACEMENT ? "follow" : "follow align";
    if (rule->shape < 0 && ruleset->has_layout)
        strewi_fields_refuse(reader, json, tilts, "on the grid, which is flat; give the rule a \"shape\"");
    else if (rule->terrain < 0)
        strewi_fields_refuse(reader, json, tilts, "without a terrain to stand on");
    if (!is_on_junctions(ruleset, rule))
        return;
    strewi_fields_refuse(reader, json, "join divide", "on streets, which have junctions and no square cells");
    if (!is_on(rule, ON(PLACEMENT) | ON(DOORWAY) | ON(FACE)) && !rule_reads(rule, FACT_SLOPE))
        strewi_fields_refuse(reader, json, "terrain", "at junctions, whose height the layout gives");
}

static void check_path(Reader *reader, const Rule *rule) {
    const Json *json = rule->variation.json;
    const Shape *shape = rule->shape >= 0 ? &reader->ruleset->shapes[rule->shape] : NULL;
    /* What a layout makes is still empty. */
    const bool is_written = shape && shape->outlines.count;
    if (rule->side == ROADSIDE_CENTER)
        strewi_fields_refuse(reader, json, rule->pattern.count ? "setback" : "setback clearance",
                             "with \"side\": \"center\"; use \"offset\"");
    if (is_written && shape->width <= 0 && (rule->side != ROADSIDE_CENTER || rule->pattern.count))
        strewi_fields_refuse(reader, json, "clearance", "on a shape with no \"width\", which has no junctions");
    else if (is_written && rule->side == ROADSIDE_CENTER && rule->pattern.count)
        strewi_fields_refuse(reader, json, "clearance", "with \"side\": \"center\", except on the streets of a layout");
    if (rule->side == ROADSIDE_ALTERNATE && rule->pattern.count)
        strewi_fields_refuse(reader, json, "side",
                             "as \"alternate\" with a \"pattern\", which lines both sides; use \"step\"");
    if (packs_plots(rule))
        strewi_fields_refuse(reader, json, "symmetric true_widths",
                             "on a path unless \"fit\" is \"stretch\" or \"whole\"");
}

static void check_sites(Reader *reader, const Rule *rule) {
    const Json *json = rule->variation.json;
    if (!strewi_written(json, "at"))
        strewi_fields_refuse(reader, json, "mode", "without \"at\"");
    if (is_on(rule, ON(ENTRY) | ON(EXIT)))
        strewi_fields_refuse(reader, json, "spacing every", "where there is only one site");
    if (rule->on == SITE_BLOCK && rule->join == JOIN_OPEN)
        strewi_fields_refuse(reader, json, "join", "as \"open\" on \"block\", whose cells have no open sides");
    if (rule->marks_zones)
        strewi_fields_refuse(reader, json, "rise", "to a zone, which only marks cells");
    if (rule->on == SITE_WALL && !rule_lays(rule))
        strewi_fields_refuse(reader, json, "fit filler symmetric distinct true_widths bend",
                             "here: what is not a wall is placed once on each run; write it as a \"pattern\"");
    else if (rule->on == SITE_WALL && rule->shape < 0)
        strewi_fields_refuse(reader, json, "bend", "on the grid, whose walls are straight; give the rule a \"shape\"");
    else if (rule->bend)
        strewi_fields_refuse(reader, json, "align", "with \"bend\", which keeps pieces upright");
    if (rule->on == SITE_PATH)
        check_path(reader, rule);
}

static void check_map(Reader *reader, const Rule *rule) {
    static const struct {
        const char *keys;
        unsigned sites;
    } owners[] = {{"ladder", ON(STAIR)},
                  {"end left right", ON(CORNER)},
                  {"side center", ON(FLOOR) | ON(CEILING) | ON(BLOCK)},
                  {"outer inner", ON(CORNER) | ON(FLOOR) | ON(CEILING) | ON(BLOCK)}};
    for (int i = 0; i < COUNT_OF(owners) && rule->place.map.count && !rule->place.by_marker; i++)
        if (!is_on(rule, owners[i].sites | ON(PLACEMENT)))
            strewi_fields_refuse(reader, strewi_written(rule->variation.json, "place"), owners[i].keys,
                                 strewi_format(reader->arena, "in a map %s; it is for rules on %s",
                                               on_text(reader, rule),
                                               strewi_list_sites(reader->arena, owners[i].sites)));
}

static void check_group(Reader *reader, const Rule *rule, const Json *field) {
    static const unsigned on_runs = ON(AGAINST) | ON(WALL) | ON(DOORWAY) | ON(FACE) | ON(PATH) | ON(PLACEMENT),
                          on_blocks =
                              ON(AGAINST) | ON(WALL) | ON(DOORWAY) | ON(FACE) | ON(CORNER) | ON(BLOCK) | ON(PLACEMENT);
    int group = strewi_field_asks(reader, field) && field->type == JSON_STRING
                    ? strewi_find_word(strewi_group_names, field->text)
                    : GROUP_NONE;
    if (group == GROUP_ROOM && !reader->ruleset->has_layout)
        strewi_error(reader->diagnostics, field->location, "the group \"room\" does nothing without a \"layout\"");
    else if (group == GROUP_HOST && !is_on(rule, ON(SURFACE) | ON(AROUND)))
        strewi_error(reader->diagnostics, field->location,
                     "the group \"host\" does nothing %s; it is for rules on surface or around", on_text(reader, rule));
    else if (group == GROUP_RUN ? !is_on(rule, on_runs)
                                : group == GROUP_BLOCK && !is_on(rule, on_blocks) && !rule_makes_slabs(rule))
        strewi_error(reader->diagnostics, field->location, "the group \"%s\" does nothing %s; it is for rules on %s",
                     strewi_group_names[group], on_text(reader, rule),
                     strewi_list_sites(reader->arena, group == GROUP_RUN ? on_runs : on_blocks));
}

/* A bit for each channel that a variation is written for, even if a param makes it one value for now. */
static unsigned channels_of(const Variation *variation) {
    unsigned channels = 0;
    for (int channel = CHANNEL_OFFSET; channel <= CHANNEL_MATERIAL; channel++)
        channels |= (unsigned)(strewi_written(variation->json, strewi_channel_names[channel]) != NULL) << channel;
    return channels;
}

/* A star counts whether or not this kit has variants for it. */
static bool may_vary(const Ruleset *ruleset, Reference reference) {
    return reference.varies || ruleset->entities[reference.entity].always_draws;
}

/* CHANNEL_DATA stands for all data. */
static unsigned live_channels(const Ruleset *ruleset, const Rule *rule) {
    bool selects = rule->has_chance || rule_selects_at_random(rule) ||
                   is_on(rule, ON(AREA) | ON(AGAINST) | ON(AROUND)) || rule->masks.count || rule->clump.json ||
                   rule->avoid.count || rule->near.count || rule->spacing.distance > 0 || rule->spacing.by_size ||
                   rule->blocking || rule->at.count || rule->every[0];
    bool varies = rule->stack.count;
    unsigned channels = channels_of(&rule->variation) | (unsigned)(rule->lets.count > 0) << CHANNEL_LET;
    channels |= (unsigned)(rule->hang.max > 0) << CHANNEL_OFFSET;
    selects |= strewi_filter_find(&rule->where, FACT_IF) != NULL;
    for (int i = 0; i < rule->bases.count; i++)
        varies |= may_vary(ruleset, rule->bases.items[i]);
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = &ruleset->entities[i];
        if (!rule->holds[i])
            continue;
        selects |= entity->cells.cells != NULL;
        varies |= entity->instead.given;
        for (int j = 0; j < entity->parts.count; j++) {
            const Part *part = &entity->parts.items[j];
            channels |= channels_of(&part->variation);
            selects |= strewi_written(part->variation.json, "chance") != NULL;
            varies |= may_vary(ruleset, part->place);
        }
    }
    return channels | (unsigned)selects << CHANNEL_SELECT | (unsigned)varies << CHANNEL_VARIANT |
           (unsigned)(rule->stack.count > 0 || rule->has_pitch) << CHANNEL_HEIGHT |
           (unsigned)(rule->own_data != 0) << CHANNEL_DATA;
}

static void check_channels(Reader *reader, const Rule *rule, const Json *map, unsigned live) {
    for (int i = 0; map && map->type == JSON_OBJECT && i < map->count; i++) {
        const Json *item = &map->items[i];
        bool is_named = strncmp(item->key, "data.", 5) == 0;
        int index = is_named ? strewi_data_name(reader, item->key + 5, item->key_location)
                             : strewi_find_word(strewi_channel_names, item->key);
        if (index >= 0 && !((is_named ? rule->own_data : live) >> index & 1) && strewi_field_asks(reader, item))
            strewi_error(reader->diagnostics, item->key_location,
                         "\"%s\" does nothing here, as rule \"%s\" draws nothing on that channel", item->key,
                         rule->name);
    }
}

static void check_draws(Reader *reader, const Rule *rule) {
    const Json *json = rule->variation.json, *same = strewi_written(json, "same");
    unsigned live = live_channels(reader->ruleset, rule);
    check_group(reader, rule, strewi_written(json, "per"));
    check_group(reader, rule, same);
    for (int i = 0; same && same->type == JSON_OBJECT && i < same->count; i++)
        check_group(reader, rule, &same->items[i]);
    if (!live)
        strewi_fields_refuse(reader, json, "seed seeds same", "on a rule that leaves nothing to chance");
    else {
        check_channels(reader, rule, same, live);
        check_channels(reader, rule, strewi_written(json, "seeds"), live);
    }
    if (packs_plots(rule) && live >> CHANNEL_VARIANT & 1) {
        bool is_map = same && same->type == JSON_OBJECT;
        if (is_map || live == 1U << CHANNEL_VARIANT)
            strewi_fields_refuse(reader, is_map ? same : json, is_map ? "variant" : "same",
                                 "on a path whose pieces are each drawn to fit; give it \"fit\": \"stretch\"");
    }
    if (rule_lays(rule) && !(live >> CHANNEL_VARIANT & 1))
        strewi_fields_refuse(reader, json, packs_plots(rule) ? "distinct" : "distinct true_widths",
                             "unless the pattern draws variants, as \"<A*>\" does");
}

static bool has_marker(Reader *reader, const char *type) {
    Names types = strewi_marker_types(reader);
    bool has = strcmp(type, "*") == 0;
    for (int i = 0; i < types.count; i++)
        has |= strcmp(types.items[i], type) == 0;
    return has;
}

/* What a fact lacks for its value to differ from site to site, or NULL. */
static const char *fact_lacks(const Ruleset *ruleset, const Rule *rule, Fact fact) {
    bool is_of_cells = fact == FACT_ZONE || fact == FACT_ROOM || fact == FACT_TIER || fact == FACT_STREETS ||
                       fact == FACT_STEPS || fact == FACT_ROUTE || fact == FACT_SOCKET || fact == FACT_LOCKED;
    return is_of_cells && !ruleset->has_layout                                                        ? "a \"layout\""
           : fact == FACT_SLOPE && rule->terrain < 0 && rule->on != SITE_SURFACE                      ? "a terrain"
           : fact == FACT_BAY && is_on(rule, ON(FLOOR) | ON(CEILING) | ON(BLOCK)) && !rule->divide[0] ? "\"divide\""
                                                                                                      : NULL;
}

static void check_filter(Reader *reader, const Rule *rule, const Filter *filter) {
    for (int i = 0; i < filter->count; i++) {
        const Clause *clause = &filter->items[i];
        check_filter(reader, rule, &clause->inner);
        if (!strewi_is_own_field(reader, clause->location))
            continue;
        const char *lack = fact_lacks(reader->ruleset, rule, clause->fact);
        if (lack)
            strewi_error(reader->diagnostics, clause->location, "\"%s\" is the same on every site without %s",
                         clause->name, lack);
        for (int j = 0; clause->fact == FACT_MARKER && j < clause->names.count; j++)
            if (!has_marker(reader, clause->names.items[j]))
                strewi_marker_missed(reader, clause->names.items[j], clause->location);
    }
}

void strewi_rule_check_effects(Reader *reader, const Rule *rule) {
    check_ground(reader, rule);
    check_sites(reader, rule);
    check_map(reader, rule);
    check_draws(reader, rule);
    check_filter(reader, rule, &rule->where);
    check_filter(reader, rule, &(Filter){.items = rule->formulas.facts.items, .count = rule->formulas.own_facts});
    for (int i = 0; i < rule->place.map.count; i++) {
        const Json *entry = rule->place.map.items[i].marker;
        if (strewi_field_asks(reader, entry) && (strcmp(entry->key, "*") == 0 || !has_marker(reader, entry->key)))
            strewi_marker_missed(reader, entry->key, entry->key_location);
    }
}
