/* The .tscn itself, as its parts see it. Private to exporters/godot/.
 *
 * Godot takes the winding from a node, never from an instance, and its physics takes no mirrored transform. So a
 * mirrored chunk gets a mirrored node with the instances as seen through it, and a shape that is itself mirrored. */
#ifndef STREW_EXPORTERS_GODOT_SCENE_H
#define STREW_EXPORTERS_GODOT_SCENE_H

#include "exporters/bent/join.h"
#include "exporters/godot/godot.h"

enum { CUSTOM_FLOATS = 4 };

/* What the placements of one chunk collide with. */
typedef struct {
    Integers ids;       /* of the shapes, as externals; none if they do not collide */
    int most_triangles; /* of any one concave shape */
} Shapes;

/* The collision of one chunk of instances. */
typedef struct {
    const char *name;
    Shapes shapes;
    int count;
    uint64_t *keys;
    Matrix *matrices; /* never mirrored */
} Colliders;

/* What the MultiMeshes of one chunk share. */
typedef struct {
    const LevelEntity *entity;
    int meshes[1 + MAX_LODS], lod_count, material; /* ids; `material` may be 0 */
    double nearest_change;
} Look;

/* A chunk of instances whose squares would be many for its size. */
typedef struct {
    Chunk chunk;
    Look look;
    const char *name;
} SparseChunk;

typedef struct {
    SideFiles files;
    Joiner joiner;
    const Dialect *dialect;
    Writer *file;
    Externals externals;
    Writer multimeshes, nodes; /* spools */
    int multimesh_count;
    int64_t node_count, body_count;
    int64_t shape_count;       /* of the instances whose form the level's size decides */
    ARRAY(Colliders) waiting;  /* for that decision */
    int64_t sparse_count;      /* placements */
    ARRAY(SparseChunk) sparse; /* these wait for the level's size too */
    Table triangle_counts;     /* by entity */
    Writer repeated;           /* what a body's shapes have in common, as text */
    float *values;             /* room for the transforms and custom data of one chunk */
} Scene;

/* nodes.c */

extern const Matrix strewi_godot_mirror;

void strewi_godot_open_node(Scene *scene, const char *name, const char *type, const char *parent);
/* Sets the transform of the open node. */
void strewi_godot_place_node(Scene *scene, const Matrix *matrix);
/* All of a node's metadata but its keys and data. */
void strewi_godot_open_metadata(Scene *scene, const Chunk *chunk, const LevelEntity *entity);
/* Ends the metadata with the data of one placement, or with arrays of all if `placement` is -1. */
void strewi_godot_close_metadata(Scene *scene, const Chunk *chunk, int placement);
/* Moves the spools to files once they are large. Returns false after an error. */
bool strewi_godot_spill(Scene *scene);

/* instances.c and actors.c: `bound` is the entity's asset, or "". Each returns false after an error. */

bool strewi_godot_write_instances(Scene *scene, Arena *scratch, const Chunk *chunk, const Prototype *prototype,
                                  const char *bound);
bool strewi_godot_write_actors(Scene *scene, Arena *scratch, const Chunk *chunk, const Prototype *prototype,
                               const char *bound);
/* Call after the last chunk. */
bool strewi_godot_end_instances(Scene *scene);

/* collision.c: those that return false do so after an error. */

/* Fills `shapes`, which starts as zeros, and writes their files. */
bool strewi_godot_list_shapes(Scene *scene, Arena *scratch, const Chunk *chunk, const Prototype *prototype,
                              Shapes *shapes);
/* Gives a chunk of instances its bodies, now or once the level's size is known. Their names start with `name`. There
 * must be shapes. */
bool strewi_godot_add_collision(Scene *scene, Arena *scratch, const Chunk *chunk, const char *name, Shapes shapes);
/* Call after the last chunk. */
void strewi_godot_end_collision(Scene *scene);
/* The body of the actor whose node is at `path`. */
void strewi_godot_write_actor_body(Scene *scene, const char *path, Shapes shapes, uint64_t key, bool mirrored);

/* The text of packed_body.gd, which cmake/godot.cmake compiles in. */
extern const unsigned char strewi_godot_packed_body[];

#endif
