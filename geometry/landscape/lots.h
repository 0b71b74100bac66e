#ifndef STREW_GEOMETRY_LANDSCAPE_LOTS_H
#define STREW_GEOMETRY_LANDSCAPE_LOTS_H

#include "geometry/landscape/avoided.h"

/* Sizes are those before the inset, which must leave something of each. */
typedef struct {
    const Shape *ground; /* a polygon, or a terrain */
    const Shape *front;  /* a path */
    Range width, depth;
    double inset;
    uint64_t channel;
    const Avoided *avoid; /* polygons and paths */
    int avoid_count;
} LotRequest;

/* Makes `shape` the finished polygon of rectangles along both sides of the path, within the ground. Side 0 of each is
 * its front, and its points have ids from its place in its row. Returns false if there are over `max_points`. */
bool strewi_lots_lay(Arena *arena, const LotRequest *request, int max_points, Shape *shape);

#endif
