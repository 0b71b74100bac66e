/* Applies overrides to a kit's materials, and writes them with the textures, samplers and images that they use. */
#include "exporters/gltf/gltf.h"

#include "base/hash.h"

#define METALLIC_ROUGHNESS "pbrMetallicRoughness"

/* The power 2.4 is a square times a fifth root. Newton's method finds that with the same bits everywhere. */
static float linear_of(float encoded) {
    double value = lesser(greater(encoded, 0), 1);
    if (value <= 0.04045)
        return (float)(value / 12.92);
    double base = (value + 0.055) / 1.055, square = base * base, root = 1;
    for (int i = 0; i < 12; i++)
        root = (4 * root + square / (root * root * root * root)) / 5;
    return (float)(square * root);
}

void strewi_gltf_linear_color(Color color, float *linear) {
    linear[0] = linear_of(color.red);
    linear[1] = linear_of(color.green);
    linear[2] = linear_of(color.blue);
    linear[3] = (float)lesser(greater(color.alpha, 0), 1);
}

static Json number(double value) {
    return (Json){.type = JSON_NUMBER, .number = value};
}

static Json string(const char *text) {
    return (Json){.type = JSON_STRING, .text = text};
}

static Json color_list(Arena *arena, Color color, int count) {
    float linear[4];
    strewi_gltf_linear_color(color, linear);
    Json list = {.type = JSON_ARRAY};
    for (int i = 0; i < count; i++)
        strewi_json_append(arena, &list, NULL, number(floor(linear[i] * 1e6 + 0.5) / 1e6));
    return list;
}

/* The kit is shared, so each of these edits first gives `object` a list of fields of its own. */
static void remove_field(Arena *arena, Json *object, const char *key) {
    Json copy = *object;
    copy.items = ALLOCATE(arena, Json, object->count);
    copy.count = 0;
    for (int i = 0; i < object->count; i++)
        if (strcmp(object->items[i].key, key) != 0)
            copy.items[copy.count++] = object->items[i];
    *object = copy;
}

static Json *set_field(Arena *arena, Json *object, const char *key, Json value) {
    remove_field(arena, object, key);
    return strewi_json_append(arena, object, key, value);
}

/* An object within `object` that may be edited until the next edit of `object`. */
static Json *enter(Arena *arena, Json *object, const char *key) {
    const Json *known = strewi_json_get(object, key);
    return set_field(arena, object, key, known ? *known : (Json){.type = JSON_OBJECT});
}

static void set_color(Arena *arena, Json *material, Color color) {
    Json *base = enter(arena, material, METALLIC_ROUGHNESS);
    set_field(arena, base, "baseColorFactor", color_list(arena, color, 4));
    /* A texture may bring alpha of its own, which an opaque colour must not turn off. */
    if (color.alpha < 1 || !strewi_json_get(base, "baseColorTexture")) {
        remove_field(arena, material, "alphaCutoff");
        remove_field(arena, material, "alphaMode");
    }
    if (color.alpha < 1)
        set_field(arena, material, "alphaMode", string("BLEND"));
}

static void set_factor(Arena *arena, Json *material, const char *key, double value) {
    if (value >= 0)
        set_field(arena, enter(arena, material, METALLIC_ROUGHNESS), key, number(lesser(value, 1)));
}

static void apply(Arena *arena, Json *material, const MaterialOverride *change) {
    if (change->texture >= 0)
        set_field(arena, enter(arena, enter(arena, material, METALLIC_ROUGHNESS), "baseColorTexture"), "image",
                  number(change->texture));
    if (change->color.alpha >= 0)
        set_color(arena, material, change->color);
    set_factor(arena, material, "metallicFactor", change->metallic);
    set_factor(arena, material, "roughnessFactor", change->roughness);
    if (change->emissive.alpha >= 0)
        set_field(arena, material, "emissiveFactor", color_list(arena, change->emissive, 3));
    if (change->emissive_strength >= 0)
        set_field(arena, enter(arena, enter(arena, material, "extensions"), "KHR_materials_emissive_strength"),
                  "emissiveStrength", number(change->emissive_strength));
    if (change->unlit > 0)
        enter(arena, enter(arena, material, "extensions"), "KHR_materials_unlit");
    else if (change->unlit == 0)
        remove_field(arena, enter(arena, material, "extensions"), "KHR_materials_unlit");
    if (change->double_sided >= 0)
        set_field(arena, material, "doubleSided", (Json){.type = JSON_BOOLEAN, .number = change->double_sided});
}

KitMaterial strewi_gltf_surface_material(Arena *arena, const LevelEntity *entity) {
    KitMaterial material = {.name = entity->name, .json = {.type = JSON_OBJECT}};
    set_field(arena, &material.json, "name", string(entity->name));
    set_color(arena, &material.json, entity->color);
    set_factor(arena, &material.json, "metallicFactor", 0);
    return material;
}

typedef struct {
    Gltf *gltf;
    Arena *scratch;
    const KitPrimitive *primitive;
    const KitMaterial *material;
    const char *entity;
    Writer text;
} MaterialWriter;

static int image_index(Gltf *gltf, Arena *scratch, int kit_index) {
    uint64_t hash = hash_join(0, (uint64_t)kit_index);
    int index = table_get(&gltf->images, hash);
    if (index >= 0)
        return index;
    const KitImage *image = strewi_kit_image(gltf->export.kit, kit_index);
    Writer text = {.arena = scratch};
    strewi_write_format(&text, "{\"bufferView\":%d,\"mimeType\":\"%s\"", strewi_gltf_open_view(gltf, TARGET_NONE),
                        image->mime_type);
    strewi_write(gltf->binary, image->bytes, (size_t)image->size);
    strewi_gltf_close_view(gltf);
    if (*image->name) {
        write_text(&text, ",\"name\":");
        strewi_write_string(&text, image->name);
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

/* A texture on a primitive that lacks its coordinates would make the file invalid. */
static bool can_show(const MaterialWriter *writer, const Json *reference) {
    const Json *transform = strewi_json_get(strewi_json_get(reference, "extensions"), "KHR_texture_transform");
    const Json *set = strewi_json_get(strewi_json_get(transform, "texCoord") ? transform : reference, "texCoord");
    const char *name = strewi_format(writer->scratch, "TEXCOORD_%s", NUMBER_TEXT(set ? set->number : 0));
    if (strewi_primitive_attribute(writer->primitive, name))
        return true;
    strewi_warning(writer->gltf->export.diagnostics, NOWHERE,
                   "the mesh of \"%s\" has no %s, so the %s of its material \"%s\" is left out; export it with UVs",
                   writer->entity, name, reference->key, writer->material->name);
    return false;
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
            (strewi_is_texture_field(field->key) && !can_show(writer, field)))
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

static void apply_overrides(Arena *arena, KitMaterial *material, const LevelEntity *entity) {
    for (int i = 0; i < entity->material_count; i++) {
        const MaterialOverride *change = &entity->materials[i];
        if (strcmp(change->material, "*") == 0 || strcmp(change->material, material->name) == 0)
            apply(arena, &material->json, change);
    }
}

int strewi_gltf_material(Gltf *gltf, Arena *scratch, const KitPrimitive *primitive, const Chunk *chunk) {
    const LevelEntity *entities = gltf->export.level->entities;
    KitMaterial material = {.name = "", .json = {.type = JSON_OBJECT}};
    if (primitive->material)
        material = *primitive->material;
    apply_overrides(scratch, &material, &entities[chunk->entity]);
    if (chunk->material >= 0)
        apply_overrides(scratch, &material, &entities[chunk->material]);
    if (!material.json.count)
        return -1;
    MaterialWriter writer = {gltf, scratch, primitive, &material, entities[chunk->entity].name, {.arena = scratch}};
    write_object(&writer, &material.json);
    return strewi_gltf_intern(gltf, LIST_MATERIALS, &writer.text);
}
