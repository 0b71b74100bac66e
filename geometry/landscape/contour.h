#ifndef STREW_GEOMETRY_LANDSCAPE_CONTOUR_H
#define STREW_GEOMETRY_LANDSCAPE_CONTOUR_H

#include "geometry/terrain.h"

typedef struct {
    const Shape *source; /* a mask or a terrain */
    int64_t seed;        /* for a mask */
    Bounds bounds;       /* finite */
    double value;
    bool below;
} ContourRequest;

/* Makes `shape` the finished, smooth polygon within the bounds where the source is above the value, or below it. Its
 * points have ids from their places. Returns false if that has over `max_points`. */
bool strewi_contour_trace(Arena *arena, const ContourRequest *request, int max_points, Shape *shape);

#endif
