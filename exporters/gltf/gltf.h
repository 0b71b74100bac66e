/* A glTF file being written. Private to exporters/gltf/.
 *
 * Nodes and binary data stream out as chunks arrive. Everything else is small, and waits as text until the end. */
#ifndef STREW_EXPORTERS_GLTF_GLTF_H
#define STREW_EXPORTERS_GLTF_GLTF_H

#include "base/table.h"
#include "base/text/number_texts.h"
#include "exporters/appearance.h"
#include "exporters/bent/join.h"
#include "exporters/optimize.h"
#include "exporters/side_files.h"

#define MESHOPT_EXTENSION "EXT_meshopt_compression"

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

/* What values stand for, which decides how they are compressed. */
typedef enum { ROLE_OTHER, ROLE_ROTATIONS, ROLE_TRIANGLES, ROLE_INDICES } GltfRole;

typedef struct {
    int64_t offset, size; /* in `binary` */
    int next;             /* the view that lies after it; the first comes after the last */
    GltfTarget target;
    GltfRole role;
    int count, stride; /* of the elements of a compressed view; else 0 */
} GltfView;

/* Evenly spaced nodes that the scene lists. */
typedef struct {
    int64_t first;
    int count, step;
} GltfRoots;

typedef struct {
    Export export;
    Arena *arena;
    bool is_glb, has_placements, has_lods;
    SideFiles *side_files; /* where its images go, if not into itself */
    Writer *file;
    Writer *json;         /* the file or `held`; nodes go here */
    Writer *binary;       /* the file, `held` or the .bin, which is NULL until it is needed */
    Writer held;          /* of a GLB: the JSON on its way to the ring's front, or else a spool for the buffer */
    int64_t front;        /* where the buffer starts in `binary` */
    int64_t drain_at;     /* the size of the JSON at which more of it may leave `held` */
    int last_view;        /* the one that ends the buffer */
    bool views_are_final; /* their order can no longer change */
    GltfList lists[LIST_COUNT];
    ARRAY(GltfView) views;
    ARRAY(GltfRoots) roots;
    int64_t node_count;
    ExtensionSet used, required;
    Table meshes, images;                        /* from what the level has to its index in the file */
    Table roof_materials;                        /* by all that they are made from */
    const char *data_attributes[MAX_DATA_NAMES]; /* by the level's data names */
    Joiner joiner;                               /* the bent pieces that are to be merged */
    KitMesh *sources;                            /* what is merged, by entity; empty until it is needed */
    Writer attributes;                           /* room for the text that a chunk's detail levels share */
    Writer baked;                                /* room for one merged mesh */
    Writer unpacked;                             /* room for values on their way to the compressor */
    float *mirrored;                             /* room for one chunk's largest array */
    NumberTexts *numbers;                        /* NULL until nodes need it */
} Gltf;

static inline int64_t gltf_buffer_size(const Gltf *gltf) {
    return gltf->binary ? writer_size(gltf->binary) - gltf->front : 0;
}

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
    GltfRole role;
} GltfArray;
/* Adds values to the open view and returns their accessor. A compressed view takes only one array. */
int strewi_gltf_add_accessor(Gltf *gltf, GltfArray array);
/* The accessor of values in a view of their own, shared with all equal ones. */
int strewi_gltf_share_accessor(Gltf *gltf, GltfArray array, GltfTarget target);
/* Notes that the file uses an extension. */
void strewi_gltf_use(Gltf *gltf, const char *extension, bool required);

/* Writes the JSON up to the first node. */
void strewi_gltf_write_opening(Gltf *gltf);
/* Writes the JSON after the last node, up to the buffer views. */
void strewi_gltf_write_lists(Gltf *gltf);
/* Writes the rest. `uri` is NULL in a GLB. */
void strewi_gltf_write_closing(Gltf *gltf, const char *uri);

/* materials.c */

/* The index of a primitive's material after the chunk's overrides, or -1 for glTF's default. */
int strewi_gltf_material(Gltf *gltf, Arena *scratch, const KitPrimitive *primitive, const Chunk *chunk);

/* meshes.c */

/* Writes a mesh with the chunk's materials, and returns its index. With a NULL chunk it has none, and must have a name.
 */
int strewi_gltf_write_mesh(Gltf *gltf, Arena *scratch, const KitMesh *mesh, const Chunk *chunk);
/* The index of a mesh with the chunk's materials. NULL stands for the surface of the chunk's entity. */
int strewi_gltf_mesh(Gltf *gltf, const KitMesh *mesh, const Chunk *chunk);
/* The same for all that the chunk's entity shows. */
int strewi_gltf_entity_mesh(Gltf *gltf, const Chunk *chunk);

/* lods.c */

/* How many lower detail levels the nodes of a chunk get. */
int strewi_gltf_lod_count(const Gltf *gltf, const Chunk *chunk);
/* The index of the mesh of one of those, from 1, with the chunk's materials. */
int strewi_gltf_lod_mesh(Gltf *gltf, const Chunk *chunk, int level);
/* The member of a node's extras that says when each shows, after a comma. */
void strewi_gltf_write_coverage(Writer *text, const LevelEntity *entity);
/* The member of a node's extensions that lists `count` nodes from `first`. */
void strewi_gltf_write_lod_ids(Gltf *gltf, int64_t first, int count);

/* nodes.c */

/* Counts `count` trees of `size` nodes, each with its root first, and writes what precedes their text. Returns the
 * index of the first. */
int64_t strewi_gltf_begin_nodes(Gltf *gltf, int count, int size);
/* A named node for each placement. */
void strewi_gltf_write_nodes(Gltf *gltf, const Chunk *chunk);
/* One node at the origin, with the artist's nodes below it. The chunk needs no placements. */
void strewi_gltf_write_tree(Gltf *gltf, const Chunk *chunk, const KitModel *tree);
/* One node at the origin that shows a mesh, with the chunk's materials. A NULL chunk gives it none. */
void strewi_gltf_write_model(Gltf *gltf, const char *name, const KitMesh *mesh, const Chunk *chunk);

/* instances.c */

/* Fills `data_attributes`. */
void strewi_gltf_name_attributes(Gltf *gltf);
/* The `extras` of a node that holds many placements, after a comma and without the closing brace. */
void strewi_gltf_open_extras(const Gltf *gltf, const Chunk *chunk);
/* One EXT_mesh_gpu_instancing node for the whole chunk, whose entity must be visible. */
void strewi_gltf_write_instances(Gltf *gltf, const Chunk *chunk);

/* merge.c */

/* Bakes a chunk, whose entity must be visible, into a few meshes. Returns false after an error. */
bool strewi_gltf_write_merged(Gltf *gltf, const Chunk *chunk);

/* compress.c */

/* Fills the open view with compressed values. Returns the type that they have once they are unpacked. */
ComponentType strewi_gltf_compress(Gltf *gltf, GltfArray array);

/* ring.c: for a GLB whose buffer streams. No view may be open. */

/* Moves whole blocks of the JSON to the file, if it has grown enough for views to make way. */
void strewi_gltf_drain_blocks(Gltf *gltf);
/* Call often, in any form of glTF. */
static inline void gltf_drain(Gltf *gltf) {
    if (writer_size(gltf->json) >= gltf->drain_at)
        strewi_gltf_drain_blocks(gltf);
}
/* Moves views so that a JSON of at most this size fits before `front`, unless that would leave much padding. Their
 * order is then final. */
void strewi_gltf_make_way(Gltf *gltf, int64_t json_size);
/* Moves the rest of the JSON, which must reach `front`, to the file. If it is longer, the whole buffer moves. */
void strewi_gltf_drain_all(Gltf *gltf);

/* gltf.c */

/* Call often: keeps memory flat, and checks that a GLB can hold what was written. Returns false after an error. */
bool strewi_gltf_flush(Gltf *gltf);

#endif
