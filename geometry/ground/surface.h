/* The upward-facing meshes of shapes, whole or a chunk at a time. */
#ifndef STREW_GEOMETRY_GROUND_SURFACE_H
#define STREW_GEOMETRY_GROUND_SURFACE_H

#include "geometry/ground/cut.h"

/* A polygon or path is at height 0, or lies exactly on its terrain and ends where a mesh terrain does. */
typedef struct {
    const Shape *shape;   /* a polygon, a path or a terrain */
    int piece;            /* of a polygon: its outer outline, or -1 for all */
    const Shape *terrain; /* or NULL */
    Layer layer;
    /* Of a path or terrain, only this square; NULL for all of a shape that has ends. Neighbours of one size then have
     * exactly the same positions and normals along their edge. */
    const Bounds *chunk;
} SurfaceOrder;

/* Returns false if the mesh would be empty. Otherwise `pivot` is what its positions can be measured from without loss:
 * a chunk's north-west corner, or else the first vertex. This takes far less time than making the mesh. */
bool strewi_surface_pivot(Arena *arena, const SurfaceOrder *order, Vec2 *pivot);

/* `pivot` must be that of the order, with any layer. UVs are metres of the world, from a whole kilometre nearby if that
 * is far out. */
Surface strewi_surface_make(Arena *arena, const SurfaceOrder *order, Vec2 pivot);

/* paving.c: the outlines of a path's ground within a square, or with NULL everywhere. */
Outlines strewi_paving_outlines(Arena *arena, const Shape *path, const Bounds *chunk);

/* Whether the middle of a path runs through a region. */
bool strewi_path_crosses(const Shape *path, Bounds region);

#endif
