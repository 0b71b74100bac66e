/* The edges of a shape's outlines, in a tree. */
#ifndef STREW_GEOMETRY_EDGE_INDEX_H
#define STREW_GEOMETRY_EDGE_INDEX_H

#include "base/space/buckets.h"
#include "geometry/plane.h"

typedef struct ShapeIndex {
    Segment *edges;
    int *owners; /* each edge's outline */
    int edge_count;
    BoxTree tree;
    /* The rest is only in a finished shape's. */
    double area;
    double *insets; /* for each edge of a path, half of what its line is narrower by; NULL if none is */
    Buckets grid;
    bool *backdrops;
} ShapeIndex;

ShapeIndex *strewi_edges_index(Arena *arena, const Outline *outlines, int count);
/* The edge nearest to a spot, or -1 if there are none. */
int strewi_edge_nearest(const ShapeIndex *index, Vec2 spot);

/* Whether an edge passes a line from west to east. Of two that meet on it, only one does. */
static inline bool edge_spans(Segment edge, double z) {
    return (edge.from.z > z) != (edge.to.z > z);
}

/* Where it does. The same whichever way the edge runs, so that winding changes no answer. */
static inline double edge_x_at(Segment edge, double z) {
    Vec2 a = edge.from.z < edge.to.z ? edge.from : edge.to, b = edge.from.z < edge.to.z ? edge.to : edge.from;
    return a.x + (b.x - a.x) * ((z - a.z) / (b.z - a.z));
}

#endif
