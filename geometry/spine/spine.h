/* A spine is the line that pieces are bent along: where it runs, which way is across it, and the ground under it. */
#ifndef STREW_GEOMETRY_SPINE_SPINE_H
#define STREW_GEOMETRY_SPINE_SPINE_H

#include "base/space/bend.h"
#include "geometry/polyline.h"
#include "geometry/shape.h"

/* How many times as wide as the pieces a mitre may be. At a sharper corner they narrow. */
#define MITRE_LIMIT 4.0

/* How the pieces meet the ground. Distances across are to the right of the line. */
typedef struct {
    double depth;         /* the farthest that they reach to either side */
    const Shape *terrain; /* NULL if they are level */
    Range base;           /* they are on the highest ground between these two distances across */
    bool lies;            /* as in a Curve; they are then a little above that ground */
} Profile;

typedef struct {
    Vec2 across;    /* to the right, and longer than 1 at a mitre */
    bool is_corner; /* no piece goes round it */
} SpineJoint;

typedef struct Spine {
    Polyline line;
    SpineJoint *joints; /* for each point */
    bool is_closed;     /* its last point is its first */
    Profile profile;
} Spine;

/* A part of a spine. `from` is at a piece's left end, so it is the greater for a piece that faces to the left. */
typedef struct {
    const Spine *spine; /* or NULL for none */
    double from, to;
} SpineSpan;
typedef ARRAY(SpineSpan) SpineSpans;

/* `before` and `after` may be NULL. They are the points that an open line comes from and goes on to, round corners. */
Spine strewi_spine_make(Arena *arena, const Polyline *line, bool is_closed, const Vec2 *before, const Vec2 *after,
                        Profile profile);

/* The height of the pieces' feet at a distance along it. */
double strewi_spine_height(const Spine *spine, double distance);

/* Memory that is reused from curve to curve. Start with its arena. */
typedef struct CurveScratch {
    Arena *arena;
    ARRAY(struct Sample) samples;
    ARRAY(CrossSection) sections;
} CurveScratch;

/* The curve of a piece of this width, with no more sections than keep it within a centimetre of the spine and the
 * ground. It is in an upright frame, whose height is half-way between those of its two ends. It lasts until the next
 * use of `scratch`. */
Curve strewi_spine_curve(CurveScratch *scratch, SpineSpan span, const Transform *frame, float width);

/* offset.c */

/* A line that keeps its distance from another, with mitres outside the bends and no loops inside them. */
typedef struct {
    Polyline line; /* it has no points if nothing is left */
    Range *beside; /* for each edge, the distances along the other line that its ends are abreast of */
} Parallel;

Parallel strewi_parallel_line(Arena *arena, const Polyline *line, bool is_closed, double right);

/* How far along a parallel it is abreast of a distance along its line. The search starts at `edge`, and leaves it where
 * it ends, so distances must come in order. */
double strewi_parallel_distance(const Parallel *parallel, double distance, int *edge);

#endif
