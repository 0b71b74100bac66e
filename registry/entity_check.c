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
            strewi_error(reader->diagnostics, strewi_written(own, fields[i])->key_place,
                         "\"%s\" does nothing here; give it to the %s, or to a kind that they share", fields[i],
                         entity->always_draws ? "variants" : "parts' entities");
    bool matters = entity->always_draws && strewi_written(own, "kind") && (entity->level.blocking || entity->layer);
    for (int i = 0; matters && i < entity->variants.count; i++) {
        const Entity *variant = &entities[entity->variants.items[i].reference.entity];
        if (!variant->has_kind && !variant->level.blocking && !variant->layer && !variant->parts.count &&
            !strewi_written(variant->json, "blocking"))
            strewi_error(reader->diagnostics, entity->variants.items[i].reference.place,
                         "a variant does not take the kind of its pool, so \"%s\" would be decor; give it a \"kind\"",
                         variant->level.name);
    }
}

/* An entity with no mesh is a greybox, whose material has its name, or lends its materials to others. */
static void check_lent_materials(Reader *reader) {
    const Ruleset *ruleset = reader->ruleset;
    Names names = {0};
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Json *materials = strewi_written(reader->entities.items[i], "materials");
        for (int j = 0;
             !ruleset->entities[i].mesh && materials && materials->type == JSON_OBJECT && j < materials->count; j++) {
            const Json *item = &materials->items[j];
            for (int k = 0, listed = names.count; !listed && k < ruleset->entity_count; k++)
                if (ruleset->entities[k].level.model >= 0)
                    strewi_kit_material_names(reader->arena, ruleset->kit, ruleset->entities[k].level.model, &names);
                else
                    PUSH(reader->arena, names, ruleset->entities[k].level.name);
            Suggestion suggestion = {.misspelt = item->key};
            bool known = strcmp(item->key, "*") == 0;
            for (int k = 0; k < names.count && !known; k++) {
                known = strcmp(names.items[k], item->key) == 0;
                strewi_suggestion_offer(&suggestion, names.items[k]);
            }
            if (!known)
                strewi_warning(reader->diagnostics, item->key_place, "no mesh has a material \"%s\"%s", item->key,
                               suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion)
                                               : "; * stands for all");
        }
    }
}

void strewi_entities_check(Reader *reader) {
    for (int i = 0; i < reader->ruleset->entity_count; i++)
        check_dead_fields(reader, i);
    if (!reader->diagnostics->error_count)
        check_lent_materials(reader);
}
