/* The forms that a shape can have: outlines, points, a terrain or a mask. */
#ifndef STREW_GEOMETRY_FORMS_H
#define STREW_GEOMETRY_FORMS_H

#include "geometry/terrain.h"

#define FARTHEST_SPOT 1e6

bool strewi_outlines_contain(const Shape *shape, Vec2 spot);
Cover strewi_outlines_cover(const Shape *shape, Bounds region);
double strewi_outlines_distance(const Shape *shape, Vec2 spot, double limit);
double strewi_outlines_area(const Shape *shape);

typedef struct PointSet {
    int count;
    Vec2 *spots;
    double *heights; /* NaN for a point that stands on the terrain */
    BoxTree tree;
} PointSet;

/* Whether a shape, which may be NULL, is of points, and this one has a height of its own. */
static inline bool shape_keeps_height(const Shape *shape, int point) {
    return shape && shape->points && !isnan(shape->points->heights[point]);
}

/* Makes `shape` of at least one point, which have all but their tree. */
void strewi_points_finish(Arena *arena, Shape *shape, PointSet *points);
/* The nearest point, or -1 if none is nearer than `limit`. */
int strewi_point_nearest(const PointSet *points, Vec2 spot, double limit);

/* Gives each point, or each line of a path, its feature. `features` must last as long as the shape. */
void strewi_shape_set_features(Arena *arena, Shape *shape, const int *features);
/* Gives a finished polygon the outlines of the figures that it is the union of, with their features. Its pieces may
 * then touch or overlap, and it still answers for distance and ground as their union. */
void strewi_shape_part(Arena *arena, Shape *shape, const Figure *figures, int count);

typedef struct {
    int width, depth, bits;
    uint16_t *values; /* rows from north to south */
} Image;

typedef struct Mask {
    Image image; /* without values for noise */
    Noise noise;
    uint64_t channel;
    int64_t seed; /* only with `own_seed` */
    bool own_seed, invert;
    Range levels;
} Mask;

#endif
