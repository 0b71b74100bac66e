/* Cutting flat pieces of ground along the edges of stencils. Each stencil parts a piece into an inside and an outside
 * that share their corners, so layers that are cut by the same stencils in the same order fit together. */
#ifndef STREW_GEOMETRY_GROUND_CUT_H
#define STREW_GEOMETRY_GROUND_CUT_H

#include "geometry/plane.h"

/* What some ground keeps within. */
typedef struct {
    Bounds bounds;
    Range heights, slopes;
} GroundExtent;

/* Where X, Y or Z has a value. */
typedef struct {
    int axis;
    double value;
} Threshold;

/* A part of the ground. All zeros is all of it. */
typedef struct {
    bool (*holds)(void *context, Point spot, Vector normal);
    Cover (*cover)(void *context, const GroundExtent *extent); /* COVER_PART when in doubt */
    void *context;
    /* Its edge is likely to follow these, or to keep close to the middles of those that are paths. */
    ARRAY(const Shape *) shapes;
    ARRAY(Threshold) thresholds;
    bool is_exact;     /* within a triangle of the terrain, its edge follows nothing else */
    double detail;     /* otherwise it is sampled so many metres apart, and its edge is found to a thirtieth of that */
    bool looks_closer; /* `cover` is only in doubt near its edge, so a sharp tip is worth a search between samples */
} Stencil;

/* What the last stencil holds, and none before it. With no stencils that is everything. */
typedef struct {
    const Stencil *stencils;
    int count;
} Layer;

Cover strewi_layer_cover(Layer layer, const GroundExtent *extent);

bool strewi_layer_holds(Layer layer, Point spot, Vector normal);

/* Convex, and anticlockwise from above: so many of a cutter's corners from this one on. */
typedef struct {
    int first, count;
    bool is_inside;
} Shard;

/* Start with {arena, layer, finest}. Its memory is reused. */
typedef struct {
    Arena *arena;
    Layer layer;
    double finest; /* metres: no stencil is sampled more closely */
    ARRAY(Point) corners;
    ARRAY(Shard) shards;
} Cutter;

/* Replaces the cutter's shards by those of a convex piece that are in its layer. */
void strewi_cut(Cutter *cutter, const Point *corners, int count, Vector normal);

/* Between two corners. It is the same whichever comes first, so that two pieces agree on the side that they share. */
static inline Point point_at_zero(Point a, double at_a, Point b, double at_b) {
    const bool swaps = vec2_order(vec2_of(a), vec2_of(b)) > 0;
    const Point from = swaps ? b : a, to = swaps ? a : b;
    const double share = swaps ? at_b / (at_b - at_a) : at_a / (at_a - at_b);
    return (Point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                   from.z + (to.z - from.z) * share};
}

#endif
