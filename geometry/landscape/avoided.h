#ifndef STREW_GEOMETRY_LANDSCAPE_AVOIDED_H
#define STREW_GEOMETRY_LANDSCAPE_AVOIDED_H

#include "geometry/shape.h"

/* A shape that the edge of a road or of a lot keeps away from. */
typedef struct {
    const Shape *shape;
    double distance;
} Avoided;

#endif
