/* Bending meshes. Triangles and lines are cut where they cross a section of the curve, and nowhere else. Edges that
 * coincide are cut at the same points, so no cracks open. */
#ifndef STREW_KIT_BEND_BEND_H
#define STREW_KIT_BEND_BEND_H

#include "base/space/bend.h"
#include "base/space/surface.h"
#include "kit/model.h"

/* A copy of a mesh for each bend, all in as many primitives as it has, with its attributes and materials. */
KitMesh strewi_mesh_bend(Arena *arena, const KitMesh *mesh, const Bend *bends, int count);

/* The same for hulls. The result is one hull that is not convex, or none. */
Hulls strewi_hulls_bend(Arena *arena, Hulls hulls, const Bend *bends, int count);

/* surface.c */

/* It shares the surface's arrays, and has no material. */
KitPrimitive strewi_surface_primitive(const Surface *surface);

/* A copy of a mesh's triangles, with a part for each primitive. */
const Surface *strewi_mesh_surface(Arena *arena, const KitMesh *mesh);

#endif
