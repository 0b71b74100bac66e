/* What floats are measured from, where the world's own origin is too far away for them. */
#ifndef STREW_BASE_SPACE_ORIGIN_H
#define STREW_BASE_SPACE_ORIGIN_H

#include "base/space/bounds.h"

/* Metres. Within this, floats are under a millimetre apart. */
#define NEAR_ORIGIN 10000.0
#define ORIGIN_STEP 1000.0

/* The origin on one axis for what spans a range: 0 if that is near, empty or endless, and else its rounded middle. */
static inline double origin_of_range(Range range) {
    double farthest = max_of(-range.min, range.max);
    if (range.min > range.max || farthest <= NEAR_ORIGIN || farthest == INFINITY)
        return 0;
    return floor((range.min + range.max) / (2 * ORIGIN_STEP) + 0.5) * ORIGIN_STEP + 0.0;
}

static inline Vec2 origin_of_bounds(Bounds bounds) {
    return (Vec2){origin_of_range((Range){bounds.min.x, bounds.max.x}),
                  origin_of_range((Range){bounds.min.z, bounds.max.z})};
}

#endif
