/* The materials of a .strew, once each, and which mesh uses which. */
#include "base/hash.h"
#include "exporters/appearance.h"
#include "exporters/gltf/entity_mesh.h"
#include "exporters/json/json.h"
#include "exporters/names.h"

typedef struct {
    SideFiles *files;
    Arena *arena;
    ARRAY(KitPrimitive) samples; /* a triangle of each material */
    Table known;
} Library;

/* The kit's number for an image changes as a ruleset grows, so the hash of its bytes stands in for that. */
static uint64_t hash_look(const Kit *kit, const Json *json) {
    if (json->type != JSON_OBJECT || (json->key && strcmp(json->key, "extras") == 0))
        return strewi_json_hash(json);
    uint64_t hash = 0;
    for (const Json *field = json->items; field && field < json->items + json->count; field++) {
        bool is_image = json->key && strewi_is_texture_field(json->key) && strcmp(field->key, "image") == 0;
        const KitImage *image = is_image ? strewi_kit_image(kit, (int)field->number) : NULL;
        hash += hash_join(hash_name(field->key), image ? image->hash : hash_look(kit, field));
    }
    return hash;
}

/* As the primitive's own file has the material: a texture is lost without its UV set. */
static Json without_lost_textures(Arena *arena, const KitPrimitive *primitive, const Json *json) {
    if (json->type != JSON_OBJECT || (json->key && strcmp(json->key, "extras") == 0))
        return *json;
    Json kept = {.type = JSON_OBJECT, .key = json->key};
    for (int i = 0; i < json->count; i++) {
        const Json *field = &json->items[i];
        if (!strewi_is_texture_field(field->key) || strewi_has_texture_coordinates(primitive, field))
            strewi_json_append(arena, &kept, field->key, without_lost_textures(arena, primitive, field));
    }
    return kept;
}

/* Importers drop a triangle that has no area, and its material with it. */
static KitPrimitive sample_of(Arena *arena, const KitPrimitive *primitive, int number) {
    KitPrimitive sample = {.corners = 3, .vertex_count = 3, .index_count = 3};
    sample.indices = strewi_copy(arena, (const uint32_t[]){0, 1, 2}, 3 * sizeof(uint32_t));
    const float x = (float)number, positions[] = {x, 0, 0, x + 1, 0, 0, x, 1, 0}, uvs[] = {0, 0, 1, 0, 0, 1};
    const float white[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    for (int i = 0; i < primitive->attribute_count; i++) {
        KitAttribute attribute = primitive->attributes[i];
        const float *values = !i                                             ? positions
                              : strncmp(attribute.name, "TEXCOORD_", 9) == 0 ? uvs
                              : strcmp(attribute.name, "COLOR_0") == 0       ? white
                                                                             : NULL;
        if (!values)
            continue;
        attribute.values = strewi_copy(arena, values, 3 * (size_t)attribute.width * sizeof(float));
        sample.attributes[sample.attribute_count++] = attribute;
    }
    return sample;
}

static const char *name_in_library(Library *library, const KitPrimitive *primitive, KitMaterial material) {
    Arena *arena = library->arena;
    const Json fields = without_lost_textures(arena, primitive, &material.json);
    /* Engines make another material for a mesh with vertex colours. */
    uint64_t colors = hash_join(strewi_primitive_attribute(primitive, "COLOR_0") != NULL, 0);
    uint64_t hash = hash_join(hash_look(library->files->export.kit, &fields), colors);
    int known = table_get(&library->known, hash);
    if (known >= 0)
        return library->samples.items[known].material->name;
    material.name = strewi_format(arena, "%s%08x", strewi_plain_stem(arena, material.name), (unsigned)(hash >> 32));
    material.json = (Json){.type = JSON_OBJECT};
    strewi_json_append(arena, &material.json, "name", (Json){.type = JSON_STRING, .text = material.name});
    for (int i = 0; i < fields.count; i++)
        if (strcmp(fields.items[i].key, "name") != 0)
            strewi_json_append(arena, &material.json, fields.items[i].key, fields.items[i]);
    KitPrimitive sample = sample_of(arena, primitive, library->samples.count);
    sample.material = strewi_copy(arena, &material, sizeof material);
    strewi_table_set(arena, &library->known, hash, library->samples.count);
    PUSH(arena, library->samples, sample);
    return material.name;
}

static void write_slots(Writer *json, Library *library, const Prototype *prototype, int level) {
    const Export *export = &library->files->export;
    const LevelEntity *entity = prototype->entity;
    const Chunk chunk = {.entity = prototype->index, .material = prototype->material};
    /* A share keeps the primitives of its model, and a bend those of its source. */
    entity = entity->bent.source ? entity->bent.source : entity;
    const KitMesh mesh = level ? strewi_kit_model(export->kit, entity->lods[level - 1].model)->baked
                               : strewi_mesh_of(library->arena, export->kit, entity);
    strewi_write_string(json, level ? strewi_entity_lod(library->files, chunk.entity, chunk.material, level)
                                    : strewi_entity_mesh(library->files, chunk.entity, chunk.material, MESH_BAKED));
    for (int i = 0; i < mesh.primitive_count; i++) {
        KitMaterial material = strewi_material_of(library->arena, export->level, &mesh.primitives[i], &chunk);
        write_text(json, i ? ",{" : ":[{");
        if (material.json.count) {
            write_text(json, "\"name\":");
            strewi_write_string(json, material.name);
            write_string_field(json, "material", name_in_library(library, &mesh.primitives[i], material));
        }
        write_text(json, "}");
    }
    write_text(json, "]");
}

bool strewi_json_write_materials(Writer *json, SideFiles *files) {
    Library library = {files, strewi_arena_create(files->export.arena), {0}, {0}};
    write_text(json, ",\n\"slots\":{");
    for (int i = 0, written = 0; i < files->prototypes.count; i++) {
        const Prototype *prototype = files->prototypes.items[i];
        for (int level = 0; entity_is_visible(prototype->entity) && level <= prototype->entity->lod_count; level++) {
            write_text(json, written++ ? ",\n" : "\n");
            write_slots(json, &library, prototype, level);
        }
    }
    write_text(json, "}");
    const KitMesh mesh = {"materials", library.samples.items, library.samples.count};
    const char *path = mesh.primitive_count ? strewi_lone_mesh(files, "all-materials", &mesh) : "";
    if (path && *path)
        write_string_field(json, "materials_glb", path);
    strewi_arena_destroy(library.arena);
    return path != NULL;
}
