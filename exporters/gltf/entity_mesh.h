/* One entity's mesh as a .glb of its own, for engines that import meshes and placements apart. */
#ifndef STREW_EXPORTERS_GLTF_ENTITY_MESH_H
#define STREW_EXPORTERS_GLTF_ENTITY_MESH_H

#include "exporters/side_files.h"

typedef enum {
    MESH_BAKED, /* one node and one mesh, at the origin */
    MESH_TREE   /* an actor keeps the artist's nodes, and so its hinges; anything else is baked */
} MeshForm;

/* Writes what an entity shows (its chosen nodes or its surface, with its own materials and then those of the entity
 * `material`, or -1) in the space that placements apply to. A second call only returns the path, so keep to one form.
 * Returns the path as seen from the level file's folder, "" if the entity shows nothing, or NULL after an error. */
const char *strewi_entity_mesh(SideFiles *files, int entity, int material, MeshForm form);

#endif
