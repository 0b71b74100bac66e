/* A line of straight edges that is measured along its length. */
#ifndef STREW_GEOMETRY_POLYLINE_H
#define STREW_GEOMETRY_POLYLINE_H

#include "base/arena.h"
#include "geometry/shape.h"

typedef struct {
    Vec2 *points;
    double *distances; /* from the first point */
    int count;
} Polyline;

/* The points are copied. */
Polyline strewi_polyline_make(Arena *arena, const Vec2 *points, int count, bool reversed);
/* The same for an outline. A closed one ends where it began. */
Polyline strewi_polyline_of_outline(Arena *arena, const Outline *outline, bool reversed);

static inline double polyline_length(const Polyline *line) {
    return line->distances[line->count - 1];
}

/* The first point of the edge that lies this far along. */
int strewi_polyline_edge(const Polyline *line, double distance);
Vec2 strewi_polyline_at(const Polyline *line, double distance);

/* The turn that makes a piece's width run from one point to another. */
Quaternion strewi_rotation_along(Vec2 from, Vec2 to);
/* The tilt, about a piece's depth, after which its right end is `fall` lower than its left and `run` beyond it. */
Quaternion strewi_rotation_down(double run, double fall);

/* Tilted pieces whose feet meet on a crest part at their tops. This is how much longer each must be at that joint for
 * them to meet; 0 in a hollow. `before` and `after` are the sines of the angles at which the two go down. */
static inline double crest_overlap(double before, double after, double height) {
    double parting = height * (after - before), steeper = max_of(fabs(before), fabs(after));
    return parting > 0.005 && steeper < 0.99 ? parting / 2 / sqrt(1 - steeper * steeper) : 0;
}

#endif
