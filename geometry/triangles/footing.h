/* Whether an upright box can stand among triangles: how much of its base they hold up, and whether any cuts into it. */
#ifndef STREW_GEOMETRY_TRIANGLES_FOOTING_H
#define STREW_GEOMETRY_TRIANGLES_FOOTING_H

#include "geometry/triangles/tree.h"

enum { FOOTING_SAMPLES = 32 };

/* In the box's own space, whose origin is the middle of its base. Start with `held` all zeros. */
typedef struct {
    double half_width, half_depth, height;
    double below, above;            /* how far from the base a triangle may be, and still hold it up */
    uint32_t held[FOOTING_SAMPLES]; /* a bit for each point of a lattice that runs from edge to edge of the base */
} Footing;

/* Brings a mesh into that space. A row is the factors of x, y and z, and then the translation. */
typedef struct {
    double rows[3][4];
} Affine;

/* Adds the support that a mesh gives. Returns the least height at which it cuts into the box, or INFINITY. */
double strewi_footing_add(Footing *footing, const TriangleTree *tree, const Affine *affine);

/* Whether all of the base is held up. It bridges a crack between its corners that is under a fifteenth as wide. */
bool strewi_footing_holds(const Footing *footing);

/* From 0 to 1. */
double strewi_footing_share(const Footing *footing);

#endif
