#include "lib/scope/meshes.h"

#include "kit/model.h"

typedef ARRAY(TriangleList) TriangleLists;

static void add_part(Arena *arena, Mesh *mesh, TriangleLists *lists, MeshPart part, TriangleList list) {
    part.indices = list.indices;
    part.first = lists->count ? mesh->parts.items[lists->count - 1].first + lists->items[lists->count - 1].count : 0;
    PUSH(arena, mesh->parts, part);
    PUSH(arena, *lists, list);
}

static MeshPart part_of(const KitPrimitive *primitive) {
    const KitMaterial *material = primitive->material;
    const KitAttribute *colors = strewi_primitive_attribute(primitive, "COLOR_0");
    MeshPart part = {material ? material->name : "", .colors = colors ? colors->values : NULL,
                     .color_width = colors ? colors->width : 0, .base_color = {1, 1, 1, 1}};
    const Json *factors =
        material ? strewi_json_get(strewi_json_get(&material->json, "pbrMetallicRoughness"), "baseColorFactor") : NULL;
    for (int i = 0; factors && factors->type == JSON_ARRAY && i < min_int(factors->count, COUNT_OF(part.base_color));
         i++)
        part.base_color[i] = (float)factors->items[i].number;
    return part;
}

/* A surface has a part for each of its source's primitives that has triangles. */
static void add_bent_parts(Arena *arena, Mesh *mesh, TriangleLists *lists, const Surface *surface,
                           const KitMesh *source) {
    const KitPrimitive *primitive = source->primitives;
    for (const SurfacePart *own = surface->parts; own < surface->parts + surface->part_count; own++, primitive++) {
        while (primitive->corners != 3)
            primitive++;
        MeshPart part = part_of(primitive);
        part.colors = part.colors ? surface->colors : NULL;
        part.color_width = 4;
        add_part(arena, mesh, lists, part,
                 (TriangleList){surface->positions, surface->indices + own->first_index, own->index_count / 3});
    }
}

const Mesh *strewi_mesh_create(Arena *arena, const Scope *scope, const LevelEntity *entity, const char *material) {
    Mesh *mesh = ALLOCATE(arena, Mesh, 1);
    TriangleLists lists = {0};
    mesh->is_bent = entity->bent.source != NULL;
    if (mesh->is_bent && entity->bent.source->model >= 0) {
        add_bent_parts(arena, mesh, &lists, entity->surface,
                       &strewi_kit_model(scope->ruleset->kit, entity->bent.source->model)->baked);
    } else if (entity->model >= 0) {
        const KitMesh *baked = &strewi_kit_model(scope->ruleset->kit, entity->model)->baked;
        for (const KitPrimitive *next = baked->primitives; next < baked->primitives + baked->primitive_count; next++)
            if (next->corners == 3)
                add_part(arena, mesh, &lists, part_of(next),
                         (TriangleList){next->attributes[0].values, next->indices, next->index_count / 3});
    } else if (entity->surface) {
        const Surface *surface = entity->surface;
        for (int i = 0; i < max_int(surface->part_count, 1); i++) {
            const SurfacePart own =
                surface->part_count ? surface->parts[i] : (SurfacePart){"", 0, surface->index_count};
            MeshPart part = {.material = i ? own.material : material};
            strewi_linear_color(entity->color, part.base_color);
            add_part(arena, mesh, &lists, part,
                     (TriangleList){surface->positions, surface->indices + own.first_index, own.index_count / 3});
        }
    }
    mesh->tree = strewi_triangle_tree_build(arena, lists.items, lists.count);
    return mesh;
}

static uint64_t mesh_id(const Scope *scope, int entity) {
    const int model = scope->entities.items[entity].model;
    return hash_pair(0, model, model >= 0 ? 0 : entity);
}

const Mesh *strewi_scope_mesh_made(const Scope *scope, int entity) {
    const int index = table_get(&scope->mesh_indices, mesh_id(scope, entity));
    return index >= 0 ? scope->meshes.items[index] : NULL;
}

const Mesh *strewi_scope_mesh(Scope *scope, int entity, const char *material) {
    const LevelEntity *shown = &scope->entities.items[entity];
    uint64_t id = mesh_id(scope, entity);
    int index = table_get(&scope->mesh_indices, id);
    if (index < 0) {
        const Mesh *made = strewi_mesh_create(scope->arena, scope, shown, material);
        strewi_table_set(scope->arena, &scope->mesh_indices, id, index = scope->meshes.count);
        PUSH(scope->arena, scope->meshes, made->tree.count ? made : NULL);
    }
    return scope->meshes.items[index];
}

uint64_t strewi_mesh_hash(const Mesh *mesh) {
    uint64_t hash = strewi_hash_bytes(mesh->tree.triangles, (size_t)mesh->tree.count * sizeof(Triangle));
    for (int i = 0; i < mesh->parts.count; i++) {
        const MeshPart *part = &mesh->parts.items[i];
        ptrdiff_t count = (i + 1 < mesh->parts.count ? part[1].first : mesh->tree.number_count) - part->first;
        hash =
            hash_join(hash + hash_name(part->material), strewi_hash_bytes(part->base_color, sizeof part->base_color));
        hash = hash_join(hash, (uint64_t)count);
        for (ptrdiff_t corner = 0; part->colors && corner < 3 * count; corner++)
            hash =
                hash_join(hash, strewi_hash_bytes(part->colors + (ptrdiff_t)part->indices[corner] * part->color_width,
                                                  (size_t)part->color_width * sizeof(float)));
    }
    return hash;
}

const MeshPart *strewi_mesh_part(const Mesh *mesh, int triangle) {
    const MeshPart *part = mesh->parts.items;
    for (int count = mesh->parts.count; count > 1; count -= count / 2)
        part += part[count / 2].first <= triangle ? count / 2 : 0;
    return part;
}

float strewi_mesh_color(const Mesh *mesh, MeshPlace place, int channel) {
    const MeshPart *part = strewi_mesh_part(mesh, place.triangle);
    if (!part->colors)
        return part->base_color[channel];
    if (channel >= part->color_width)
        return 1;
    double corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = part->colors[(ptrdiff_t)part->indices[(ptrdiff_t)3 * (place.triangle - part->first) + i] *
                                      part->color_width +
                                  channel];
    return (float)mesh_place_mix(place, corners[0], corners[1], corners[2]);
}
