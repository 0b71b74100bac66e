/* A field of an entity that could have no effect is pointed at, so that nobody tunes it. */
#include "registry/ruleset.h"

#include <string.h>

/* What is placed has only its own fields: a pool gives none to its variants, and a composite no look to its parts. */
static void check_dead_fields(Reader *reader, int index) {
    static const char *const fields[] = {"materials", "cost", "spacing", "data", "blocking", "spawn", "bind"};
    const Entity *entities = reader->ruleset->entities, *entity = &entities[index];
    const Json *own = reader->entities.items[index];
    int dead = entity->always_draws ? COUNT_OF(fields) : entity->parts.count && !entity->appears;
    for (int i = 0; i < dead; i++)
        if (strewi_written(own, fields[i]))
            strewi_error(reader->diagnostics, strewi_written(own, fields[i])->key_location,
                         "\"%s\" does nothing here; give it to the %s, or to a kind that they share", fields[i],
                         entity->always_draws ? "variants" : "parts' entities");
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

/* A greybox's material has its entity's name. */
static void list_materials(Reader *reader, Names *names) {
    const Ruleset *ruleset = reader->ruleset;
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
    if (!reader->diagnostics->error_count)
        check_lent_materials(reader);
}
