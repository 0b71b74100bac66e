/* Points and bounds on the ground plane, in metres. */
#ifndef STREW_BASE_SPACE_BOUNDS_H
#define STREW_BASE_SPACE_BOUNDS_H

#include "base/space/transform.h"

typedef struct {
    double x, z;
} Vec2;

/* Half-open: it holds the edges at `min`, and not those at `max`. */
typedef struct {
    Vec2 min, max;
} Bounds;

static inline Bounds bounds_nowhere(void) {
    return (Bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline Bounds bounds_everywhere(void) {
    return (Bounds){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
}

static inline Bounds bounds_around(Vec2 spot, double margin) {
    return (Bounds){{spot.x - margin, spot.z - margin}, {spot.x + margin, spot.z + margin}};
}

static inline bool bounds_are_empty(Bounds region) {
    return !(region.min.x < region.max.x && region.min.z < region.max.z);
}

static inline double bounds_area(Bounds region) {
    return bounds_are_empty(region) ? 0 : (region.max.x - region.min.x) * (region.max.z - region.min.z);
}

static inline bool bounds_contain(const Bounds *region, Vec2 spot) {
    return (spot.x >= region->min.x) & (spot.x < region->max.x) & (spot.z >= region->min.z) & (spot.z < region->max.z);
}

static inline Bounds bounds_grow_by(Bounds region, double x, double z) {
    return (Bounds){{region.min.x - x, region.min.z - z}, {region.max.x + x, region.max.z + z}};
}

static inline Bounds bounds_grow(Bounds region, double margin) {
    return bounds_grow_by(region, margin, margin);
}

static inline Bounds bounds_union(Bounds a, Bounds b) {
    return (Bounds){{min_of(a.min.x, b.min.x), min_of(a.min.z, b.min.z)},
                    {max_of(a.max.x, b.max.x), max_of(a.max.z, b.max.z)}};
}

/* What both hold. */
static inline Bounds bounds_intersection(Bounds a, Bounds b) {
    return (Bounds){{max_of(a.min.x, b.min.x), max_of(a.min.z, b.min.z)},
                    {min_of(a.max.x, b.max.x), min_of(a.max.z, b.max.z)}};
}

static inline bool bounds_cover(Bounds outer, Bounds inner) {
    return outer.min.x <= inner.min.x && outer.min.z <= inner.min.z && outer.max.x >= inner.max.x &&
           outer.max.z >= inner.max.z;
}

static inline Vec2 vec2_of(Point point) {
    return (Vec2){point.x, point.z};
}

static inline double vec2_distance(Vec2 a, Vec2 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

#endif
