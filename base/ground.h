/* Spots and regions of the ground plane, in metres. */
#ifndef STREW_BASE_GROUND_H
#define STREW_BASE_GROUND_H

#include "base/transform.h"

typedef struct {
    double x, z;
} Spot;

/* Half-open: it holds its least edges and not its most. */
typedef struct {
    Spot least, most;
} Region;

static inline Region ground_nowhere(void) {
    return (Region){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline Region ground_everywhere(void) {
    return (Region){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
}

static inline Region region_around(Spot spot, double margin) {
    return (Region){{spot.x - margin, spot.z - margin}, {spot.x + margin, spot.z + margin}};
}

static inline bool region_is_empty(Region region) {
    return !(region.least.x < region.most.x && region.least.z < region.most.z);
}

static inline double region_area(Region region) {
    return region_is_empty(region) ? 0 : (region.most.x - region.least.x) * (region.most.z - region.least.z);
}

static inline bool region_holds(const Region *region, Spot spot) {
    return (spot.x >= region->least.x) & (spot.x < region->most.x) & (spot.z >= region->least.z) &
           (spot.z < region->most.z);
}

static inline Region region_grow_by(Region region, double x, double z) {
    return (Region){{region.least.x - x, region.least.z - z}, {region.most.x + x, region.most.z + z}};
}

static inline Region region_grow(Region region, double margin) {
    return region_grow_by(region, margin, margin);
}

static inline Region region_join(Region a, Region b) {
    return (Region){{lesser(a.least.x, b.least.x), lesser(a.least.z, b.least.z)},
                    {greater(a.most.x, b.most.x), greater(a.most.z, b.most.z)}};
}

/* What both hold. */
static inline Region region_meet(Region a, Region b) {
    return (Region){{greater(a.least.x, b.least.x), greater(a.least.z, b.least.z)},
                    {lesser(a.most.x, b.most.x), lesser(a.most.z, b.most.z)}};
}

static inline bool region_covers(Region outer, Region inner) {
    return outer.least.x <= inner.least.x && outer.least.z <= inner.least.z && outer.most.x >= inner.most.x &&
           outer.most.z >= inner.most.z;
}

static inline Spot spot_of(Point point) {
    return (Spot){point.x, point.z};
}

static inline double spot_distance(Spot a, Spot b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

#endif
