#include "exporters/appearance.h"

#include "exporters/optimize.h"
#include "kit/bend/bend.h"

static Json number(double value) {
    return (Json){.type = JSON_NUMBER, .number = value};
}

static Json string(const char *text) {
    return (Json){.type = JSON_STRING, .text = text};
}

static Json color_list(Arena *arena, Color color, int count) {
    float linear[4];
    strewi_linear_color(color, linear);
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
        set_field(arena, enter(arena, material, METALLIC_ROUGHNESS), key, number(min_of(value, 1)));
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

static KitMaterial surface_material(Arena *arena, const char *name, Color color) {
    KitMaterial material = {.name = name, .json = {.type = JSON_OBJECT}};
    set_field(arena, &material.json, "name", string(name));
    set_color(arena, &material.json, color);
    set_factor(arena, &material.json, "metallicFactor", 0);
    return material;
}

/* With only the stretch of vertices that it uses. */
static Surface part_of(Arena *arena, const Surface *whole, int index) {
    const SurfacePart *part = &whole->parts[index];
    uint32_t *indices =
        strewi_copy(arena, whole->indices + part->first_index, (size_t)part->index_count * sizeof(uint32_t));
    uint32_t first = UINT32_MAX, last = 0;
    for (int i = 0; i < part->index_count; i++) {
        first = indices[i] < first ? indices[i] : first;
        last = indices[i] > last ? indices[i] : last;
    }
    for (int i = 0; i < part->index_count; i++)
        indices[i] -= first;
    return (Surface){.vertex_count = (int)(last - first + 1),
                     .index_count = part->index_count,
                     .positions = whole->positions + 3 * (size_t)first,
                     .normals = whole->normals + 3 * (size_t)first,
                     .uvs = whole->uvs + 2 * (size_t)first,
                     .indices = indices};
}

/* A surface holds only what most engines read. Bending the source again keeps every attribute, and its lines too. */
static KitMesh bent_mesh(Arena *arena, const Kit *kit, const LevelEntity *entity, int level) {
    const KitMesh straight = strewi_lod_mesh(arena, kit, entity->bent.source, level);
    KitMesh mesh = strewi_mesh_bend(arena, &straight, entity->bent.bends, entity->bent.count);
    mesh.name = entity->name;
    return mesh;
}

KitMesh strewi_mesh_of(Arena *arena, const Kit *kit, const LevelEntity *entity) {
    if (entity->bent.source)
        return bent_mesh(arena, kit, entity, 0);
    if (entity->model >= 0)
        return strewi_kit_model(kit, entity->model)->baked;
    const int count = max_int(entity->surface->part_count, 1);
    KitMaterial *materials = ALLOCATE(arena, KitMaterial, count);
    KitPrimitive *primitives = ALLOCATE(arena, KitPrimitive, count);
    for (int i = 0; i < count; i++) {
        const Surface part = count > 1 ? part_of(arena, entity->surface, i) : *entity->surface;
        materials[i] = surface_material(
            arena, entity->surface->part_count ? entity->surface->parts[i].material : entity->name, entity->color);
        primitives[i] = strewi_surface_primitive(&part);
        primitives[i].material = &materials[i];
    }
    return (KitMesh){entity->name, primitives, count};
}

KitMesh strewi_lod_mesh(Arena *arena, const Kit *kit, const LevelEntity *entity, int level) {
    if (!level)
        return strewi_mesh_of(arena, kit, entity);
    if (entity->bent.source)
        return bent_mesh(arena, kit, entity, level);
    const Lod *lod = &entity->lods[level - 1];
    const KitMesh *mesh = &strewi_kit_model(kit, lod->model)->baked;
    return lod->share > 0 ? strewi_mesh_make_lod(arena, mesh, lod->share) : *mesh;
}

KitPrimitive strewi_hull_primitive(const Hull *hull) {
    return (KitPrimitive){.corners = 3,
                          .vertex_count = hull->vertex_count,
                          .index_count = hull->index_count,
                          .attribute_count = 1,
                          .attributes = {{"POSITION", 3, hull->positions}},
                          .indices = hull->indices};
}

KitMesh strewi_hulls_mesh(Arena *arena, const LevelEntity *entity) {
    KitMesh mesh = {entity->name, ALLOCATE(arena, KitPrimitive, entity->hulls.count), entity->hulls.count};
    for (int i = 0; i < mesh.primitive_count; i++)
        mesh.primitives[i] = strewi_hull_primitive(&entity->hulls.items[i]);
    return mesh;
}

const KitModel *strewi_tree_of(const Kit *kit, const LevelEntity *entity) {
    if (entity->spawn != SPAWN_ACTOR || entity->model < 0)
        return NULL;
    const KitModel *model = strewi_kit_model(kit, entity->model);
    bool is_bare = model->node_count == 1 && model->nodes[0].mesh->primitives == model->baked.primitives;
    return is_bare && !model->nodes[0].extras ? NULL : model;
}

Vector strewi_hinge_of(const Kit *kit, const LevelEntity *entity) {
    return entity->spawn == SPAWN_ACTOR && entity->model >= 0 ? strewi_kit_node_origin(kit, entity->model)
                                                              : vector(0, 0, 0);
}

static void apply_overrides(Arena *arena, KitMaterial *material, const LevelEntity *entity, bool is_gable) {
    for (int i = 0; i < entity->material_count; i++) {
        const MaterialOverride *change = &entity->materials[i];
        if ((strcmp(change->material, "*") == 0 && !is_gable) || strcmp(change->material, material->name) == 0)
            apply(arena, &material->json, change);
    }
}

KitMaterial strewi_material_of(Arena *arena, const Level *level, const KitPrimitive *primitive, const Chunk *chunk) {
    KitMaterial material = {.name = "", .json = {.type = JSON_OBJECT}};
    if (primitive->material)
        material = *primitive->material;
    /* A gable is a piece of wall, so what is said of all the roof is not said of it. */
    const Surface *surface = level->entities[chunk->entity].surface;
    const bool is_gable = surface && surface->is_roof && strcmp(material.name, GABLE_MATERIAL) == 0;
    apply_overrides(arena, &material, &level->entities[chunk->entity], is_gable);
    if (chunk->material >= 0)
        apply_overrides(arena, &material, &level->entities[chunk->material], is_gable);
    return material;
}

typedef struct {
    char name[sizeof "TEXCOORD_" + NUMBER_TEXT_SIZE];
} UvSet;

static UvSet uv_set_of(const Json *reference) {
    const Json *transform = strewi_json_get(strewi_json_get(reference, "extensions"), "KHR_texture_transform");
    const Json *number = strewi_json_get(strewi_json_get(transform, "texCoord") ? transform : reference, "texCoord");
    UvSet set = {"TEXCOORD_"};
    strewi_number_text(set.name + strlen(set.name), number ? number->number : 0);
    return set;
}

bool strewi_has_texture_coordinates(const KitPrimitive *primitive, const Json *reference) {
    const UvSet set = uv_set_of(reference);
    return strewi_primitive_attribute(primitive, set.name) != NULL;
}

const KitAttribute *strewi_texture_coordinates(const Export *export, const char *entity, const KitPrimitive *primitive,
                                               const Json *reference) {
    const UvSet set = uv_set_of(reference);
    const KitAttribute *coordinates = strewi_primitive_attribute(primitive, set.name);
    if (!coordinates)
        strewi_warning(export->diagnostics, NOWHERE,
                       "the mesh of \"%s\" has no %s, so the %s of its material \"%s\" is left out; export it with UVs",
                       entity, set.name, reference->key, primitive->material ? primitive->material->name : "");
    return coordinates;
}

Matrix strewi_placement_matrix(const Chunk *chunk, int placement) {
    const float *translation = chunk->translations + placement * 3, *rotation = chunk->rotations + placement * 4;
    const float *scale = chunk->scales + placement * 3;
    return strewi_matrix_compose(vector(translation[0], translation[1], translation[2]),
                                 (Quaternion){rotation[0], rotation[1], rotation[2], rotation[3]},
                                 vector(scale[0], scale[1], scale[2]));
}
