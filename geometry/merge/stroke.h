/* The ground near lines that meet, as loops to merge. A line gives its two edges, and each place where lines meet or
 * end closes the loops there. */
#ifndef STREW_GEOMETRY_STROKE_H
#define STREW_GEOMETRY_STROKE_H

#include "geometry/plane.h"

/* A corner of a loop, at which the edge `in` gives way to the edge `out` where the two cross. */
typedef struct {
    int in, out;
} Trim;
typedef ARRAY(Trim) Trims;

/* Start with {arena, edges, trims, is_mitred}. */
typedef struct {
    Arena *arena;
    Segments *edges;
    Trims *trims;   /* with NULL every loop is closed by edges, which leaves more for the merge to do */
    bool is_mitred; /* the outside of a bend is not round, and is cut square where a mitre would reach far */
} Stroker;

/* A line, as seen from one of its ends. */
typedef struct {
    Vec2 to;
    double reach;
    int out, in;  /* its edges that leave this end and come to it; both -1 if it only shapes the joints */
    Vec2 heading; /* these are derived */
    double length, bearing;
} Spoke;

/* A number from 0 up to 4 that grows as a direction turns to the left, by 1 for each quarter turn. */
static inline double vec2_bearing(Vec2 direction) {
    const double share = direction.x / (fabs(direction.x) + fabs(direction.z));
    return direction.z <= 0 ? 1 - share : 3 + share;
}

/* Adds the edge that leaves a line's `from`, and then that which leaves its `to`. Returns the index of the first. */
int strewi_stroke_line(const Stroker *stroker, Segment line, double reach);
/* Joins the lines that end at a spot, and reorders them. A line knows nothing of narrower ones, so where it meets only
 * those it has an end. */
void strewi_stroke_join(const Stroker *stroker, Vec2 centre, Spoke *spokes, int count);

#endif
