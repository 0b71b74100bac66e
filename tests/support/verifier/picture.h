/* The verifier's picture of where the agent's middle can be. */
#ifndef STREW_TESTS_SUPPORT_VERIFIER_PICTURE_H
#define STREW_TESTS_SUPPORT_VERIFIER_PICTURE_H

#include "tests/support/verifier.h"

#include <math.h>

/* The lower bits of a pixel are the locks whose doors must be open. */
enum { PIXEL_BLOCKED = 1 << MAX_VERIFIED_LOCKS };

typedef struct {
    const Subject *subject;
    bool is_strict;
    double x, z, pixel; /* its north-west corner, and the width of a pixel */
    int width, depth;   /* of a tier; the tiers follow one another */
    uint32_t *pixels;
    float *grounds; /* the height of each pixel of a town with facets; otherwise NULL */
} Picture;

/* A lenient picture has every way that the agent fits, and some that are too narrow by up to two pixels. A strict one
 * has only ways that it fits. */
Picture picture_draw(const Subject *subject, bool is_strict);
void picture_free(Picture *picture);

/* The ends are exclusive. */
typedef struct {
    int first_x, first_z, end_x, end_z;
} Pixels;

/* Those that may be within `reach` of a solid. */
Pixels picture_pixels(const Picture *picture, const Solid *solid, double reach);

static inline int picture_index(const Picture *picture, int x, int z, int tier) {
    return (tier * picture->depth + z) * picture->width + x;
}

/* The middle of a pixel, on its ground. */
static inline Position picture_position(const Picture *picture, int x, int z, int tier) {
    return (Position){picture->x + (x + 0.5) * picture->pixel,
                      picture->grounds ? picture->grounds[picture_index(picture, x, z, 0)]
                                       : tier * picture->subject->layout.height,
                      picture->z + (z + 0.5) * picture->pixel};
}

/* How far a position is along a solid's width and its depth, from its middle. */
static inline void solid_local(const Solid *solid, Position position, double local[2]) {
    double x = position.x - solid->x, z = position.z - solid->z;
    local[0] = x * solid->axis_x + z * solid->axis_z;
    local[1] = z * solid->axis_x - x * solid->axis_z;
}

/* As seen from above. */
static inline double solid_distance(const Solid *solid, Position position) {
    double local[2];
    solid_local(solid, position, local);
    double along = fabs(local[0]) - solid->half_width, across = fabs(local[1]) - solid->half_depth;
    along = along > 0 ? along : 0;
    across = across > 0 ? across : 0;
    return sqrt(along * along + across * across);
}

/* The open cell of a grid that a position is over, or -1. */
int subject_cell(const Subject *subject, Position position);

#endif
