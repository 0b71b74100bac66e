/* Meshes are written when a chunk first needs them. Those that differ only in materials share their accessors. */
#include "exporters/gltf/gltf.h"

#include "base/hash.h"

enum { MODE_POINTS = 0, MODE_LINES = 1 };

static int index_accessor(Gltf *gltf, Arena *scratch, const KitPrimitive *primitive) {
    GltfArray array = {primitive->indices,
                       COMPONENT_UINT32,
                       1,
                       primitive->index_count,
                       NULL,
                       primitive->corners == 3 ? ROLE_TRIANGLES : ROLE_INDICES};
    /* The largest value of a type restarts a strip, so it may not be an index. */
    if (primitive->vertex_count <= UINT16_MAX) {
        uint16_t *narrow = ALLOCATE(scratch, uint16_t, primitive->index_count);
        for (int i = 0; i < primitive->index_count; i++)
            narrow[i] = (uint16_t)primitive->indices[i];
        array.values = narrow;
        array.type = COMPONENT_UINT16;
    }
    return strewi_gltf_share_accessor(gltf, array, TARGET_INDICES);
}

static void write_index(Writer *text, const char *before, int index) {
    write_text(text, before);
    write_digits(text, (uint64_t)index);
}

static void write_primitive(Gltf *gltf, Writer *text, const KitPrimitive *primitive, const Chunk *chunk) {
    Box bounds = strewi_primitive_bounds(primitive);
    for (int i = 0; i < primitive->attribute_count; i++) {
        const KitAttribute *attribute = &primitive->attributes[i];
        GltfArray array = {attribute->values,       COMPONENT_FLOAT,         attribute->width,
                           primitive->vertex_count, i == 0 ? &bounds : NULL, ROLE_OTHER};
        write_text(text, i ? "," : "{\"attributes\":{");
        strewi_write_string(text, attribute->name);
        write_index(text, ":", strewi_gltf_share_accessor(gltf, array, TARGET_VERTICES));
    }
    write_index(text, "},\"indices\":", index_accessor(gltf, text->arena, primitive));
    int material = chunk ? strewi_gltf_material(gltf, text->arena, primitive, chunk) : -1;
    if (material >= 0)
        write_index(text, ",\"material\":", material);
    if (primitive->corners < 3)
        strewi_write_format(text, ",\"mode\":%d", primitive->corners == 1 ? MODE_POINTS : MODE_LINES);
    write_text(text, "}");
}

int strewi_gltf_write_mesh(Gltf *gltf, Arena *scratch, const KitMesh *mesh, const Chunk *chunk) {
    Writer text = {.arena = scratch};
    write_text(&text, "{\"name\":");
    strewi_write_string(&text, *mesh->name || !chunk ? mesh->name : gltf->export.level->entities[chunk->entity].name);
    for (int i = 0; i < mesh->primitive_count; i++) {
        write_text(&text, i ? "," : ",\"primitives\":[");
        write_primitive(gltf, &text, &mesh->primitives[i], chunk);
    }
    write_text(&text, "]}");
    return strewi_gltf_intern(gltf, LIST_MESHES, &text);
}

int strewi_gltf_mesh(Gltf *gltf, const KitMesh *mesh, const Chunk *chunk) {
    uint64_t hash = hash_pair(hash_mix((uint64_t)(uintptr_t)mesh), chunk->entity, chunk->material);
    int index = table_get(&gltf->meshes, hash);
    if (index < 0) {
        Arena *scratch = strewi_arena_create(gltf->arena);
        const LevelEntity *entity = &gltf->export.level->entities[chunk->entity];
        KitMesh shown = mesh ? *mesh : strewi_mesh_of(scratch, gltf->export.kit, entity);
        /* Actors are met up close, and a gate would lose its bars. */
        if (gltf->export.options.simplify > 0 && entity->spawn != SPAWN_ACTOR)
            shown = strewi_mesh_optimize(scratch, &shown, entity, gltf->export.options.simplify);
        index = strewi_gltf_write_mesh(gltf, scratch, &shown, chunk);
        strewi_arena_destroy(scratch);
        strewi_table_set(gltf->arena, &gltf->meshes, hash, index);
    }
    return index;
}

int strewi_gltf_entity_mesh(Gltf *gltf, const Chunk *chunk) {
    int model = gltf->export.level->entities[chunk->entity].model;
    return strewi_gltf_mesh(gltf, model < 0 ? NULL : &strewi_kit_model(gltf->export.kit, model)->baked, chunk);
}
