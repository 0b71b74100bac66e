/* A glTF file being written. Private to exporters/gltf/.
 *
 * Nodes and binary data stream out as chunks arrive. Everything else is small, and waits as text until the end. */
#ifndef STREW_EXPORTERS_GLTF_GLTF_H
#define STREW_EXPORTERS_GLTF_GLTF_H

#include "base/table.h"
#include "exporters/exporter.h"
#include "kit/model.h"

/* One of the file's top-level lists. */
typedef struct {
    Writer text; /* its items, with commas between them */
    int count;
    Table by_content;
} GltfList;

typedef enum {
    LIST_MESHES,
    LIST_MATERIALS,
    LIST_TEXTURES,
    LIST_SAMPLERS,
    LIST_IMAGES,
    LIST_ACCESSORS,
    LIST_LIGHTS,
    LIST_COUNT
} GltfListName;

typedef enum { TARGET_NONE = 0, TARGET_VERTICES = 34962, TARGET_INDICES = 34963 } GltfTarget;

typedef struct {
    int64_t offset, size;
    GltfTarget target;
} GltfView;

/* Evenly spaced nodes that the scene lists. */
typedef struct {
    int64_t first;
    int count, step;
} GltfRoots;

typedef struct {
    Export export;
    Arena *arena;
    bool is_glb;
    Writer *file;
    Writer *json;   /* the file or `held`; nodes go here */
    Writer *binary; /* the file, `held` or the .bin, which is NULL until it is needed */
    Writer held;    /* the half of a GLB that cannot stream while the other does */
    GltfList lists[LIST_COUNT];
    ARRAY(GltfView) views;
    ARRAY(GltfRoots) roots;
    int64_t node_count;
    ExtensionSet used, required;
    Table meshes, images;                         /* from what the level has to its index in the file */
    const char *data_attributes[MOST_DATA_NAMES]; /* by the level's data names */
    float *mirrored;                              /* room for one chunk's largest array */
} Gltf;

/* lists.c */

/* The index of an item with this text, which is added if it is new. */
int strewi_gltf_intern(Gltf *gltf, GltfListName name, const Writer *item);
/* Starts a buffer view, which takes all that is written to `binary` until it is closed. */
int strewi_gltf_open_view(Gltf *gltf, GltfTarget target);
void strewi_gltf_close_view(Gltf *gltf);

typedef struct {
    const void *values;
    ComponentType type;
    int width, count;
    const Box *bounds; /* or NULL */
} GltfArray;
/* Adds values to the open view and returns their accessor. */
int strewi_gltf_add_accessor(Gltf *gltf, GltfArray array);
/* The accessor of values in a view of their own, shared with all equal ones. */
int strewi_gltf_share_accessor(Gltf *gltf, GltfArray array, GltfTarget target);
/* Notes that the file uses an extension. */
void strewi_gltf_use(Gltf *gltf, const char *extension, bool required);

/* Writes the JSON up to the first node. */
void strewi_gltf_write_opening(Gltf *gltf);
/* Writes the JSON after the last node, up to the buffer views. */
void strewi_gltf_write_lists(Gltf *gltf);
/* Writes the rest. `uri` is NULL in a GLB. The first `moved` bytes of the buffer are taken to lie at its end. */
void strewi_gltf_write_closing(Gltf *gltf, int64_t size, const char *uri, int64_t moved);

/* materials.c */

/* glTF's colours are linear. Writes red, green, blue and alpha. */
void strewi_gltf_linear_color(Color color, float *linear);
/* The material of an entity's surface. */
KitMaterial strewi_gltf_surface_material(Arena *arena, const LevelEntity *entity);
/* The index of a primitive's material after the chunk's overrides, or -1 for glTF's default. */
int strewi_gltf_material(Gltf *gltf, Arena *scratch, const KitPrimitive *primitive, const Chunk *chunk);

/* meshes.c */

/* The index of a mesh with the chunk's materials. NULL stands for the surface of the chunk's entity. */
int strewi_gltf_mesh(Gltf *gltf, const KitMesh *mesh, const Chunk *chunk);
/* The same for all that the chunk's entity shows. */
int strewi_gltf_entity_mesh(Gltf *gltf, const Chunk *chunk);

static inline bool entity_is_visible(const LevelEntity *entity) {
    return entity->model >= 0 || (entity->surface && entity->surface->index_count);
}

/* nodes.c */

/* Counts `count` trees of `size` nodes, each with its root first, and writes what precedes their text. Returns the
 * index of the first. */
int64_t strewi_gltf_begin_nodes(Gltf *gltf, int count, int size);
/* A named node for each placement. */
void strewi_gltf_write_nodes(Gltf *gltf, const Chunk *chunk);
/* One node at the origin that shows the chunk's entity, which must be visible. The chunk needs no placements. */
void strewi_gltf_write_model(Gltf *gltf, const Chunk *chunk, bool keeps_tree);

/* instances.c */

/* Fills `data_attributes`. */
void strewi_gltf_name_attributes(Gltf *gltf);
/* One EXT_mesh_gpu_instancing node for the whole chunk, whose entity must be visible. */
void strewi_gltf_write_instances(Gltf *gltf, const Chunk *chunk);

#endif
