/* Writes materials with the textures, samplers and images that they use. */
#include "exporters/gltf/gltf.h"

#include "base/files/file.h"
#include "base/hash.h"

typedef struct {
    Gltf *gltf;
    Arena *scratch;
    const KitPrimitive *primitive;
    const KitMaterial *material;
    const char *entity;
    Writer text;
} MaterialWriter;

static void embed_image(Gltf *gltf, Writer *text, const KitImage *image) {
    strewi_write_format(text, "{\"bufferView\":%d,\"mimeType\":\"%s\"", strewi_gltf_open_view(gltf, TARGET_NONE),
                        image->mime_type);
    strewi_write(gltf->binary, image->bytes, (size_t)image->size);
    strewi_gltf_close_view(gltf);
    if (*image->name) {
        write_text(text, ",\"name\":");
        strewi_write_string(text, image->name);
    }
}

static int image_index(Gltf *gltf, Arena *scratch, int kit_index) {
    uint64_t hash = hash_join(0, (uint64_t)kit_index);
    int index = table_get(&gltf->images, hash);
    if (index >= 0)
        return index;
    const KitImage *image = strewi_kit_image(gltf->export.kit, kit_index);
    Writer text = {.arena = scratch};
    if (gltf->side_files) {
        /* It has no name, so that engines name it after its file, whichever mesh brings it. */
        const char *path = strewi_side_image(gltf->side_files, kit_index);
        strewi_write_format(&text, "{\"uri\":\"%s\",\"mimeType\":\"%s\"", path ? strewi_path_name(path) : "",
                            image->mime_type);
    } else {
        embed_image(gltf, &text, image);
    }
    write_text(&text, "}");
    index = strewi_gltf_intern(gltf, LIST_IMAGES, &text);
    strewi_table_set(gltf->arena, &gltf->images, hash, index);
    return index;
}

static int texture_index(Gltf *gltf, Arena *scratch, const Json *reference) {
    int kit_index = (int)strewi_json_get(reference, "image")->number, image = image_index(gltf, scratch, kit_index);
    const char *extension = strewi_kit_image(gltf->export.kit, kit_index)->extension;
    const Json *sampler = strewi_json_get(reference, "sampler");
    Writer text = {.arena = scratch}, sampler_text = {.arena = scratch};
    if (extension) {
        strewi_gltf_use(gltf, extension, true);
        strewi_write_format(&text, "{\"extensions\":{\"%s\":{\"source\":%d}}", extension, image);
    } else {
        strewi_write_format(&text, "{\"source\":%d", image);
    }
    if (sampler) {
        strewi_write_json(&sampler_text, sampler);
        strewi_write_format(&text, ",\"sampler\":%d", strewi_gltf_intern(gltf, LIST_SAMPLERS, &sampler_text));
    }
    write_text(&text, "}");
    return strewi_gltf_intern(gltf, LIST_TEXTURES, &text);
}

/* Fields go out sorted, so that equal materials have equal text whatever their history. */
static const Json *next_field(const Json *object, const Json *previous) {
    const Json *next = NULL;
    for (int i = 0; i < object->count; i++) {
        const Json *field = &object->items[i];
        if ((!previous || strcmp(field->key, previous->key) > 0) && (!next || strcmp(field->key, next->key) < 0))
            next = field;
    }
    return next;
}

static bool is_named(const Json *field, const char *key) {
    return field->key && strcmp(field->key, key) == 0;
}

static void write_object(MaterialWriter *writer, const Json *object) {
    Writer *text = &writer->text;
    const char *separator = "";
    write_text(text, "{");
    if (object->key && strewi_is_texture_field(object->key)) {
        strewi_write_format(text, "\"index\":%d", texture_index(writer->gltf, writer->scratch, object));
        separator = ",";
    }
    for (const Json *field = NULL; (field = next_field(object, field));) {
        if (is_named(field, "image") || is_named(field, "sampler") ||
            (is_named(field, "extensions") && !field->count) ||
            (strewi_is_texture_field(field->key) &&
             !strewi_texture_coordinates(&writer->gltf->export, writer->entity, writer->primitive, field)))
            continue;
        if (is_named(object, "extensions"))
            strewi_gltf_use(writer->gltf, field->key, writer->material->required & strewi_extension_named(field->key));
        write_text(text, separator);
        separator = ",";
        strewi_write_string(text, field->key);
        write_text(text, ":");
        if (field->type == JSON_OBJECT && !is_named(field, "extras"))
            write_object(writer, field);
        else
            strewi_write_json(text, field);
    }
    write_text(text, "}");
}

static int write_material(Gltf *gltf, Arena *scratch, const KitPrimitive *primitive, const Chunk *chunk) {
    const LevelEntity *entities = gltf->export.level->entities;
    KitMaterial material = strewi_material_of(scratch, gltf->export.level, primitive, chunk);
    if (!material.json.count)
        return -1;
    MaterialWriter writer = {gltf, scratch, primitive, &material, entities[chunk->entity].name, {.arena = scratch}};
    write_object(&writer, &material.json);
    return strewi_gltf_intern(gltf, LIST_MATERIALS, &writer.text);
}

/* A town has a roof for each house, and only a few looks among them. */
int strewi_gltf_material(Gltf *gltf, Arena *scratch, const KitPrimitive *primitive, const Chunk *chunk) {
    const LevelEntity *entity = &gltf->export.level->entities[chunk->entity];
    if (!entity->surface || !entity->surface->is_roof || !primitive->material)
        return write_material(gltf, scratch, primitive, chunk);
    uint64_t look =
        hash_join(hash_name(primitive->material->name), strewi_hash_bytes(&entity->color, sizeof entity->color));
    look = hash_join(look,
                     strewi_hash_bytes(entity->materials, (size_t)entity->material_count * sizeof *entity->materials));
    look = hash_pair(look, chunk->material, 0);
    if (table_get(&gltf->roof_materials, look) < 0)
        strewi_table_set(gltf->arena, &gltf->roof_materials, look, write_material(gltf, scratch, primitive, chunk));
    return table_get(&gltf->roof_materials, look);
}
