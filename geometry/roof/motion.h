/* A tree of points that each move along a line, from time 0 to time 1. */
#ifndef STREW_GEOMETRY_ROOF_MOTION_H
#define STREW_GEOMETRY_ROOF_MOTION_H

#include "geometry/plane.h"

typedef struct {
    BoxTree starts;
    Bounds *ends; /* by node */
} MotionTree;

/* The spots whose product with `normal` is at least a number, which goes evenly from the first `least` to the second.
 */
typedef struct {
    Vec2 normal;
    double least[2];
} MovingLimit;

MotionTree strewi_motion_tree_build(Arena *arena, const Segment *ways, int count);
/* Adds the points that are at some time within all four limits at once. */
void strewi_motion_tree_find(Arena *arena, const MotionTree *tree, const MovingLimit limits[4], Integers *found);

#endif
