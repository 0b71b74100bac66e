#include "exporters/bindings.h"

const char *strewi_binding_of(const Export *export, const LevelEntity *entity, const char *engine) {
    const Json *binding = strewi_json_get(entity->bind, engine);
    if (binding && binding->type == JSON_OBJECT)
        binding = strewi_json_get(binding, "asset");
    if (!binding || binding->type == JSON_NULL)
        return "";
    if (binding->type == JSON_STRING)
        return binding->text;
    strewi_error(export->diagnostics, binding->location, "the asset of \"%s\" for %s is %s; give its path as a string",
                 entity->name, engine, strewi_json_type_name(binding->type));
    return NULL;
}

const char *strewi_material_binding_of(const Export *export, const Chunk *chunk, const char *engine) {
    return chunk->material < 0 ? "" : strewi_binding_of(export, &export->level->entities[chunk->material], engine);
}

const char *strewi_json_text(Arena *arena, const Json *json) {
    if (!json)
        return "";
    Writer text = {.arena = arena};
    strewi_write_json(&text, json);
    strewi_write(&text, "", 1);
    return text.bytes;
}
