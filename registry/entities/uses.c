/* Fields of an entity that nothing reads where the rules put it. An entity that no rule places is not judged. */
#include "registry/entities/uses.h"

#include "registry/dead_fields.h"
#include "registry/ruleset.h"

#include <string.h>

/* A wall is a slot that is not a door's. */
enum { USE_ANY = 1, USE_CORNER = 2, USE_SLOT = 4, USE_WALL = 8, USE_STACK = 16, USE_CELL = 32, USE_ROOM = 64 };

static void mark_family(const Entity *entities, int index, uint8_t use, uint8_t *uses) {
    if ((uses[index] & use) == use)
        return;
    uses[index] |= use;
    for (int i = 0; i < entities[index].variants.count; i++)
        mark_family(entities, entities[index].variants.items[i].reference.entity, use, uses);
    if (entities[index].instead.given)
        mark_family(entities, entities[index].instead.entity, use, uses);
    /* A composite takes after its parts in places, so they are given the benefit of the doubt. */
    for (int i = 0; i < entities[index].parts.count; i++)
        mark_family(entities, entities[index].parts.items[i].place.entity, use & (USE_ANY | USE_SLOT | USE_WALL), uses);
}

static void mark_items(const Entity *entities, const Patterns *patterns, uint8_t use, uint8_t *uses) {
    for (int i = 0; i < patterns->count; i++)
        for (int j = 0; j < patterns->items[i].item_count; j++)
            mark_family(entities, patterns->items[i].items[j].entity, use, uses);
}

static uint8_t use_of(const Rule *rule) {
    const unsigned site = 1U << rule->on;
    bool has_slots = (rule_lays(rule) || site & (ON(WALL) | ON(DOORWAY) | ON(FACE) | ON(FIXTURE))) &&
                     rule->origin != ORIGIN_ROOMS && rule->origin != ORIGIN_KEYS;
    bool hangs_doors = rule->layer == LAYER_DOOR && site & (ON(DOORWAY) | ON(FIXTURE)) && rule->origin != ORIGIN_PLUGS;
    return (uint8_t)(USE_ANY | (site & ON(CORNER) ? USE_CORNER : 0) | (has_slots ? USE_SLOT : 0) |
                     (has_slots && !hangs_doors ? USE_WALL : 0) |
                     (site & (ON(FLOOR) | ON(CEILING) | ON(BLOCK)) ? USE_CELL : 0));
}

static void find_uses(const Ruleset *ruleset, uint8_t *uses) {
    const Entity *entities = ruleset->entities;
    for (int i = 0; i < ruleset->rules.count; i++) {
        const Rule *rule = &ruleset->rules.items[i];
        /* What stands on a corner's piece knows that corner's angle. */
        uint8_t use = use_of(rule) | (rule->on == SITE_PLACEMENT ? USE_CORNER : 0);
        for (int j = 0; j < rule->bases.count; j++)
            mark_family(entities, rule->bases.items[j].entity, use, uses);
        mark_items(entities, &rule->stack, use | USE_STACK, uses);
        for (int j = 0; j < rule->variation.material.count; j++)
            mark_family(entities, rule->variation.material.items[j].reference.entity, USE_ANY, uses);
    }
    for (int i = 0; ruleset->layout && i < ruleset->layout->rooms.count; i++)
        mark_family(entities, ruleset->layout->rooms.items[i].entity, USE_ROOM, uses);
}

/* The ruleset must keep cooking when a rule is switched off, and what that rule would place is not known. */
static bool has_rule_switched_off(const Ruleset *ruleset) {
    const Json *rules = strewi_written(ruleset->json, "rules");
    for (int i = 0; rules && i < rules->count; i++) {
        const Json *enabled = strewi_written(&rules->items[i], "enabled");
        if (enabled && enabled->number == 0)
            return true;
    }
    return false;
}

static bool patterns_have(const Patterns *patterns, int entity) {
    for (int i = 0; i < patterns->count; i++)
        for (int j = 0; j < patterns->items[i].item_count; j++)
            if (patterns->items[i].items[j].entity == entity)
                return true;
    return false;
}

/* A pool has dropped what is switched off, so this reads it as it is written. */
static bool variants_have(const Json *variants, const char *name) {
    const size_t length = strlen(name);
    for (int i = 0; variants && i < (variants->type == JSON_OBJECT ? variants->count : item_count(variants)); i++) {
        const char *text = variants->type == JSON_OBJECT ? variants->items[i].key : item_at(variants, i)->text;
        if (strncmp(text, name, length) == 0 && (!text[length] || strcmp(text + length, "*") == 0))
            return true;
    }
    return false;
}

static void check_enabled(Reader *reader, int index) {
    const Ruleset *ruleset = reader->ruleset;
    const Json *field = strewi_written(reader->entities.items[index], "enabled");
    if (ruleset->entities[index].enabled || !field || !strewi_is_own_field(reader, field->key_location))
        return;
    bool is_listed = false;
    for (const Entity *other = ruleset->entities; other < ruleset->entities + ruleset->entity_count; other++)
        is_listed |= patterns_have(&other->pattern, index) || patterns_have(&other->party, index) ||
                     patterns_have(&other->cap_pattern, index) ||
                     variants_have(strewi_written(other->json, "variants"), ruleset->entities[index].level.name);
    for (int i = 0; i < ruleset->rules.count; i++)
        is_listed |= patterns_have(&ruleset->rules.items[i].pattern, index) ||
                     patterns_have(&ruleset->rules.items[i].stack, index);
    if (!is_listed)
        strewi_error(
            reader->diagnostics, field->key_location,
            "\"enabled\" does nothing here, as this is in no pattern, stack or list of variants; switch off the "
            "rule that places it");
}

void strewi_entities_check_uses(Reader *reader) {
    static const struct {
        const char *fields;
        uint8_t uses;
        const char *reason;
    } readers[] = {
        {"trim angles", USE_CORNER, "here, as no rule puts this on a corner"},
        {"instead", USE_SLOT, "here, as no rule lays this as a wall"},
        {"sides", USE_WALL, "here, as no rule lays this as a wall"},
        {"height pattern party cap_pattern cap ceiling", USE_STACK, "here, as this is in no \"stack\""},
        {"open", USE_CELL | USE_CORNER | USE_ROOM, "here, as no rule puts this on a cell or a corner"},
        {"sockets markers stairs turns mirror hollow", USE_ROOM, "here, as this is not a room of the layout"},
    };
    const Ruleset *ruleset = reader->ruleset;
    if (has_rule_switched_off(ruleset))
        return;
    uint8_t *uses = ALLOCATE(reader->arena, uint8_t, ruleset->entity_count);
    find_uses(ruleset, uses);
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = &ruleset->entities[i];
        const Json *own = reader->entities.items[i];
        for (int j = 0; j < COUNT_OF(readers) && uses[i]; j++)
            if (!(uses[i] & readers[j].uses))
                strewi_fields_refuse(reader, own, readers[j].fields, readers[j].reason);
        if (uses[i] & USE_ROOM)
            strewi_fields_refuse(reader, own, "gap", "to a room, whose openings are its \"sockets\"");
        if (uses[i] & USE_ANY)
            check_enabled(reader, i);
        if (!(uses[i] & USE_ANY) || uses[i] & USE_ROOM)
            continue;
        if (!entity->is_light)
            strewi_fields_refuse(reader, own, "type", "here, as this is neither a light nor a room of the layout");
        if (!(uses[i] & USE_CELL) && (!entity->level.surface || strewi_written(entity->json, "size")))
            strewi_fields_refuse(reader, own, "cells", "here, as no rule puts this on cells; give it a \"size\"");
    }
}
