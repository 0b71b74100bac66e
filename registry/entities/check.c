/* A field of an entity that could have no effect is pointed at, so that nobody tunes it. */
#include "registry/dead_fields.h"
#include "registry/ruleset.h"

#include <string.h>

/* What is placed has only its own fields: a pool gives none to its variants, and a composite no look to its parts. */
static void check_dead_fields(Reader *reader, int index) {
    static const char *const fields[] = {"materials", "cost", "spacing", "data", "blocking", "spawn", "bind"};
    static const char engine_fields[] = "collision cull_distance";
    const Entity *entities = reader->ruleset->entities, *entity = &entities[index];
    const Json *own = reader->entities.items[index];
    int dead = entity->always_draws ? COUNT_OF(fields) : entity->parts.count && !entity->appears;
    for (int i = 0; i < dead; i++)
        if (strewi_written(own, fields[i]))
            strewi_error(reader->diagnostics, strewi_written(own, fields[i])->key_location,
                         "\"%s\" does nothing here; give it to the %s, or to a kind that they share", fields[i],
                         entity->always_draws ? "variants" : "parts' entities");
    if (dead)
        strewi_fields_refuse(reader, own, engine_fields,
                             entity->always_draws
                                 ? "here; give it to the variants, or to a kind that they share"
                                 : "here; give it to the parts' entities, or to a kind that they share");
    else if (!entity->appears || (entity->is_light && !entity->mesh && !entity->level.surface && !entity->level.bind))
        strewi_fields_refuse(reader, own, engine_fields, "to an entity that shows nothing");
    bool matters = entity->always_draws && strewi_written(own, "kind") && (entity->level.blocking || entity->layer);
    for (int i = 0; matters && i < entity->variants.count; i++) {
        const Entity *variant = &entities[entity->variants.items[i].reference.entity];
        if (!variant->has_kind && !variant->level.blocking && !variant->layer && !variant->parts.count &&
            !strewi_written(variant->json, "blocking"))
            strewi_error(reader->diagnostics, entity->variants.items[i].reference.location,
                         "a variant does not take the kind of its pool, so \"%s\" would be decor; give it a \"kind\"",
                         variant->level.name);
    }
}

static void check_light(Reader *reader, const Entity *entity, const Json *own) {
    if (!entity->is_light)
        strewi_fields_refuse(reader, own, "intensity range source_size inner_cone outer_cone shadows",
                             "unless this is a light; give it \"kind\": \"light\"");
    else if (entity->level.light.type != LIGHT_SPOT)
        strewi_fields_refuse(reader, own, "inner_cone outer_cone", "unless the light's \"type\" is \"spot\"");
    if (entity->level.light.type == LIGHT_DIRECTIONAL)
        strewi_fields_refuse(reader, own, "range", "to a directional light, which reaches everywhere");
}

static void check_body(Reader *reader, const Entity *entity, const Json *own) {
    const Entity *entities = reader->ruleset->entities;
    if (entity->is_zone) {
        strewi_fields_refuse(reader, own,
                             "mesh folder import lods size gap treads parts materials data bind spawn blocking "
                             "passable reachable keep_clear",
                             "to a zone, which only marks cells");
        return;
    }
    strewi_fields_refuse(reader, own, "steps", "unless this is a zone");
    if (entity_is_storey(entity) && !entity->mesh)
        strewi_fields_refuse(reader, own, "bind materials data spawn blocking",
                             "to a storey; give it to the pieces of its pattern");
    if (entity->mesh)
        strewi_fields_refuse(reader, own, "greybox", "with a \"mesh\"");
    else
        strewi_fields_refuse(reader, own, "import folder lods", "without a \"mesh\"");
    if (!entity->level.surface || entity->gap[0] > 0)
        strewi_fields_refuse(reader, own, "treads", "except to a greybox with no \"gap\"");
    if (entity->always_draws)
        strewi_fields_refuse(reader, own, "color passable reachable angles light",
                             "here; give it to the variants, or to a kind that they share");
    for (const Part *part = entity->parts.items; part && part < entity->parts.items + entity->parts.count; part++)
        if (part->place.given && entities[part->place.entity].is_zone)
            strewi_fields_refuse(reader, part->variation.json, "place", "with a zone, which only a rule can lay");
}

/* A mesh may glow by itself, and a lender may give the colour. */
static void check_glow(Reader *reader) {
    const Ruleset *ruleset = reader->ruleset;
    for (int i = 0; i < ruleset->entity_count; i++)
        for (int j = 0; j < ruleset->entities[i].materials.count; j++)
            if (!ruleset->entities[i].mesh && strewi_written(ruleset->entities[i].materials.items[j].json, "emissive"))
                return;
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Json *materials = strewi_written(reader->entities.items[i], "materials");
        for (int j = 0; ruleset->entities[i].level.surface && materials && j < materials->count; j++)
            strewi_fields_refuse(reader, &materials->items[j], "emissive_strength",
                                 "to a greybox without \"emissive\"");
    }
}

/* A greybox's material has its entity's name. */
static void list_materials(Reader *reader, Names *names) {
    const Ruleset *ruleset = reader->ruleset;
    for (int i = 0; i < reader->rules.count; i++)
        if (strewi_written(reader->rules.items[i], "gable"))
            PUSH(reader->arena, *names, GABLE_MATERIAL);
    for (int i = 0; i < ruleset->entity_count; i++)
        if (ruleset->entities[i].level.model >= 0)
            strewi_kit_material_names(reader->arena, ruleset->kit, ruleset->entities[i].level.model, names);
        else
            PUSH(reader->arena, *names, ruleset->entities[i].level.name);
}

/* `names` is filled when it is first needed. */
static void check_lent_material(Reader *reader, const Json *material, Names *names) {
    if (strcmp(material->key, "*") == 0)
        return;
    if (!names->count)
        list_materials(reader, names);
    Suggestion suggestion = {.misspelt = material->key};
    for (int i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], material->key) == 0)
            return;
        strewi_suggestion_offer(&suggestion, names->items[i]);
    }
    strewi_warning(reader->diagnostics, material->key_location, "no mesh has a material \"%s\"%s", material->key,
                   suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion) : "; * stands for all");
}

/* An entity with no mesh may lend its materials to any other. */
static void check_lent_materials(Reader *reader) {
    Names names = {0};
    for (int i = 0; i < reader->ruleset->entity_count; i++) {
        const Json *materials = strewi_written(reader->entities.items[i], "materials");
        if (reader->ruleset->entities[i].mesh || !materials || materials->type != JSON_OBJECT)
            continue;
        for (int j = 0; j < materials->count; j++)
            check_lent_material(reader, &materials->items[j], &names);
    }
}

void strewi_entities_check(Reader *reader) {
    for (int i = 0; i < reader->ruleset->entity_count; i++)
        check_dead_fields(reader, i);
    if (reader->diagnostics->error_count)
        return;
    for (int i = 0; i < reader->ruleset->entity_count; i++) {
        check_light(reader, &reader->ruleset->entities[i], reader->entities.items[i]);
        check_body(reader, &reader->ruleset->entities[i], reader->entities.items[i]);
    }
    check_glow(reader);
    check_lent_materials(reader);
}
