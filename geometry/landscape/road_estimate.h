/* What it costs a road to reach a goal, if it could turn as sharply as it liked. That guides the real search. */
#ifndef STREW_GEOMETRY_LANDSCAPE_ROAD_ESTIMATE_H
#define STREW_GEOMETRY_LANDSCAPE_ROAD_ESTIMATE_H

#include "base/heap.h"
#include "geometry/landscape/road.h"

/* Start with the first five. It spreads from the goal only as far as it is asked. */
typedef struct {
    Arena *arena;
    const RoadRequest *request;
    Vec2 goal;
    double spacing; /* of its lattice */
    double slope;   /* the steepest that the road may be */
    ARRAY(struct EstimateNode) nodes;
    Table indices;
    Heap heap;
    double reached;
} Estimate;

double strewi_estimate_at(Estimate *estimate, Vec2 spot);

/* The cost of a length of road, in metres of a level one. A gentler road is worth a short way round. */
static inline double climbing_cost(double length, double rise, double steepest) {
    const double effort = rise / length / min_of(steepest, 0.18);
    return length * (1 + 0.3 * effort * effort);
}

#endif
