/* What an entity looks like, for every format: its geometry, and its materials after overrides. */
#ifndef STREW_EXPORTERS_APPEARANCE_H
#define STREW_EXPORTERS_APPEARANCE_H

#include "exporters/exporter.h"
#include "kit/model.h"

#define METALLIC_ROUGHNESS "pbrMetallicRoughness"

static inline bool entity_is_visible(const LevelEntity *entity) {
    return entity->model >= 0 || entity->bent.source || (entity->surface && entity->surface->index_count);
}

/* Whether each placement must be an object of its own. */
static inline bool entity_stands_alone(const LevelEntity *entity) {
    return entity->spawn == SPAWN_ACTOR || entity->light.type != LIGHT_NONE;
}

/* "" for an entity that gives no light. */
static inline const char *light_type_name(const Light *light) {
    static const char *const names[] = {"", "point", "spot", "directional"};
    return names[light->type];
}

/* All that a visible entity shows, as one mesh. */
KitMesh strewi_mesh_of(Arena *arena, const Kit *kit, const LevelEntity *entity);
/* What it shows at a detail level, of which 0 is the best and `lod_count` the last. */
KitMesh strewi_lod_mesh(Arena *arena, const Kit *kit, const LevelEntity *entity, int level);
KitPrimitive strewi_hull_primitive(const Hull *hull);
/* An entity's hulls as one mesh, with a primitive for each. */
KitMesh strewi_hulls_mesh(Arena *arena, const LevelEntity *entity);
/* The model whose nodes hang below each placement of an actor, or NULL if one mesh says as much. */
const KitModel *strewi_tree_of(const Kit *kit, const LevelEntity *entity);
/* The point of its mesh that an actor turns about; zero for anything else. */
Vector strewi_hinge_of(const Kit *kit, const LevelEntity *entity);

/* A primitive's material after the overrides of the chunk's entity and material. glTF's default has no fields. */
KitMaterial strewi_material_of(Arena *arena, const Level *level, const KitPrimitive *primitive, const Chunk *chunk);
bool strewi_has_texture_coordinates(const KitPrimitive *primitive, const Json *reference);
/* The coordinates that a material's texture reference reads. NULL, after a warning, if the primitive lacks them. */
const KitAttribute *strewi_texture_coordinates(const Export *export, const char *entity, const KitPrimitive *primitive,
                                               const Json *reference);

/* Where one of a chunk's placements puts its mesh. */
Matrix strewi_placement_matrix(const Chunk *chunk, int placement);

#endif
