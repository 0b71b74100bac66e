/* Finding a smooth road through waypoints, over a terrain and round shapes. */
#ifndef STREW_GEOMETRY_LANDSCAPE_ROAD_H
#define STREW_GEOMETRY_LANDSCAPE_ROAD_H

#include "geometry/landscape/avoided.h"
#include "geometry/terrain.h"

typedef struct {
    const Shape *terrain; /* or NULL for flat ground */
    const Vec2 *waypoints;
    int count; /* at least 2, or 3 if closed; neighbours differ */
    bool closed;
    double width;
    double grade;       /* in degrees; 0 for any */
    double deepest_cut; /* how far its middle may lie under the ground, or over it */
    const Avoided *avoid;
    int avoid_count;
} RoadRequest;

typedef struct {
    Vec2List points; /* to draw a curve through; none if there is no road */
    int leg;         /* then the waypoint after which it ends, */
    Vec2 nearest;    /* and the closest that it comes to the next */
} Road;

/* The search is bounded by steps, so it may miss a road that is very hard to find. */
Road strewi_road_find(Arena *arena, const RoadRequest *request);

/* The first shape to avoid that a road's middle is too near at a spot, with so much to spare; or -1. */
int strewi_road_obstacle(const RoadRequest *request, Vec2 spot, double spare);

#endif
