/* Cutting and filling a terrain for the shapes that lie on it. */
#ifndef STREW_GEOMETRY_LANDSCAPE_EARTHWORKS_H
#define STREW_GEOMETRY_LANDSCAPE_EARTHWORKS_H

#include "geometry/terrain.h"

enum { MAX_PATCHES = 1 << 17 };

/* A polygon or a path that the ground is levelled to. */
typedef struct Earthwork {
    const Shape *shape;
    double margin;      /* beyond the level part, in which the ground blends back */
    double grade;       /* of a path, in degrees; 0 if it may be as steep as the ground */
    double level;       /* above the height that it would take */
    const Shape *front; /* of lots: each takes the height of this path before its side 0 */
    bool is_fixed;      /* `level` is a polygon's altitude, and paths come to meet it */
} Earthwork;

/* A copy of a lattice that has no patches yet, with those that the earthworks make. It shares the terrain's samples.
 * What one polygon changes depends on no other, unless it lies within that. Returns NULL if there would be over
 * MAX_PATCHES, and sets `culprit` to the earthwork that passes the limit. */
Terrain *strewi_terrain_flatten(Arena *arena, const Shape *terrain, const Earthwork *works, int count, int *culprit);

/* The mean height of the ground along an outline. */
double strewi_outline_ground(const Outline *outline, const Shape *terrain);

#endif
