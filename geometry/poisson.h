/* An endless field of points that keep a least distance, of which any region can be made alone. */
#ifndef STREW_GEOMETRY_POISSON_H
#define STREW_GEOMETRY_POISSON_H

#include "base/arena.h"
#include "base/space/bounds.h"

typedef struct {
    Vec2 spot;
    int32_t x, z; /* its lattice cell, which holds no other point and does not depend on the channel */
} SpacedPoint;

/* Start with {arena}. Its memory is reused from call to call. */
typedef struct SpacedField {
    Arena *arena;
    ARRAY(SpacedPoint) points;
    struct SpacedScratch *scratch;
} SpacedField;

/* Sets `field->points` to the points that the region holds, in an order that depends only on the arguments. No two
 * points of a field are nearer than `spacing`, even once rounded to floats within 4000 spacings of the origin, and
 * their discs of that diameter cover at least 0.55 of the ground. */
void strewi_spaced_points(SpacedField *field, uint64_t channel, double spacing, Bounds region);

#endif
