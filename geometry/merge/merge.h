/* A merge of loops in several parts, which gives what one merge of them all would. */
#ifndef STREW_GEOMETRY_MERGE_H
#define STREW_GEOMETRY_MERGE_H

#include "geometry/merge/stroke.h"

/* In lattice units: parts must lie farther apart than this. */
#define MERGE_REACH 8

typedef struct {
    Segment first; /* in sweep order, on the lattice */
    Outline outline;
} Rim;

/* Start with {arena, scratch, rule, crossings_left}. The outlines' points go in `arena`. */
typedef struct {
    Arena *arena, *scratch;
    FillRule rule;
    int crossings_left;
    double unit; /* of the lattice, in metres */
    ARRAY(Rim) rims;
} Merge;

/* Makes the lattice coarse enough for an edge. Every edge must be fitted before any is added. */
void strewi_merge_fit(Merge *merge, Segment edge);
/* Adds a part's rims. Returns false if no crossings are left. */
bool strewi_merge_add(Merge *merge, const Segments *loops);
/* Makes `shape` the finished polygon of all rims. */
void strewi_merge_finish(Merge *merge, Shape *shape);

/* Finishes a polygon whose outlines are from one merge. */
void strewi_shape_finish_merged(Arena *arena, Shape *shape);
/* Adds the outlines that strewi_shape_merge would give, for loops whose edges run past some of their corners. */
void strewi_loops_fill_trimmed(Arena *arena, const Segments *loops, const Trims *trims, Outlines *outlines);

#endif
