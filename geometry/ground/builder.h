/* Gathering convex pieces into an indexed mesh. */
#ifndef STREW_GEOMETRY_GROUND_BUILDER_H
#define STREW_GEOMETRY_GROUND_BUILDER_H

#include "geometry/ground/pages.h"

/* Start with the members up to `wants_one`. */
typedef struct {
    Arena *scratch;
    const Shape *terrain; /* or NULL */
    Pages *pages;         /* of a lattice terrain, or NULL */
    Vec2 origin;          /* of the UVs */
    double grain;         /* X and Z are whole multiples of this; or with 0, floats that are measured from the origin */
    bool wants_one;       /* nothing is added after the first triangle */
    ARRAY(Point) vertices;
    ARRAY(uint32_t) indices;
    Table places;
} Builder;

static inline bool builder_is_done(const Builder *builder) {
    return builder->wants_one && builder->indices.count;
}

/* Anticlockwise from above. What rounding leaves without area is left out. */
void strewi_builder_add(Builder *builder, const Point *corners, int count);

/* The same for a whole half of a lattice's square, which is much quicker. */
void strewi_builder_add_half(Builder *builder, Page *page, int column, int row, int half);

Surface strewi_builder_finish(Arena *arena, Builder *builder, Vec2 pivot);

/* The steps from a square's first sample to the corners of each half, anticlockwise from above. */
extern const int8_t strewi_half_corners[2][3][2];

/* Slightly off the middle, as spots that are found in two ways may lie exactly halfway but for rounding. */
static inline double to_grain(double value, double grain) {
    return floor(value / grain + 0.5009765625) * grain + 0.0;
}

#endif
