/* The triangles that an entity shows, made ready for points to stand on. */
#ifndef STREW_LIB_SCOPE_MESHES_H
#define STREW_LIB_SCOPE_MESHES_H

#include "geometry/triangles/tree.h"
#include "lib/scope/scope.h"

/* The triangles of one material. */
typedef struct {
    const char *material;    /* its name, or "" */
    const uint32_t *indices; /* three for each triangle */
    const float *colors;     /* `color_width` for each vertex; or NULL */
    int color_width;
    float base_color[4]; /* linear */
    int first;           /* the number of its first triangle */
} MeshPart;

/* In the space of its file. */
typedef struct Mesh {
    TriangleTree tree;
    ARRAY(MeshPart) parts;
    bool is_bent; /* it is then in the frame of its curve */
} Mesh;

/* `material` names that of a mesh which has no file. The entity's surface must outlast it. */
const Mesh *strewi_mesh_create(Arena *arena, const Scope *scope, const LevelEntity *entity, const char *material);

/* The mesh of one of the ruleset's entities, or NULL if it has no area. It is made once, however many entities show it,
 * and only while the stages are prepared. */
const Mesh *strewi_scope_mesh(Scope *scope, int entity, const char *material);

/* The same without making it: NULL unless the entity is held by a rule whose surfaces some stage is on. */
const Mesh *strewi_scope_mesh_made(const Scope *scope, int entity);

/* bent_entity.c: makes a copy of the entity `source` show its mesh bent. `straight` takes its standard pose to the
 * straight piece. */
void strewi_entity_bend(Arena *arena, const Scope *scope, int source, const Transform *straight, const Curve *curve,
                        LevelEntity *entity);

/* Of all that points on a mesh depend on. */
uint64_t strewi_mesh_hash(const Mesh *mesh);

const MeshPart *strewi_mesh_part(const Mesh *mesh, int triangle);

/* Red, green, blue or alpha at a place: linear, from the vertices or else from the material. */
float strewi_mesh_color(const Mesh *mesh, MeshPlace place, int channel);

#endif
