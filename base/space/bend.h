/* How a straight piece is laid along a curve. The point x, y, z of the straight piece goes to the section at x, then y
 * straight up and z along the section's `across`. So what was upright stays upright. */
#ifndef STREW_BASE_SPACE_BEND_H
#define STREW_BASE_SPACE_BEND_H

#include "base/space/transform.h"

typedef struct {
    float along; /* its x on the straight piece */
    Vector position;
    Vector across;  /* level, and longer than 1 at a mitre */
    Vector tangent; /* a metre ahead as seen from above, with the rise over that */
} CrossSection;

/* Sections are mixed linearly between one another, and go straight on past the two ends. */
typedef struct {
    CrossSection *sections; /* at least two, by rising `along` */
    int count;
    bool lies; /* it is laid over the ground as a road is, and does not stand on it */
} Curve;

typedef struct {
    float pose[4][3]; /* from a mesh's own space to the straight piece: the images of X, Y and Z, and a translation */
    Curve curve;
} Bend;

CrossSection strewi_curve_at(const Curve *curve, float along);

static inline Vector section_place(const CrossSection *section, float y, float z) {
    return vector(section->position.x + z * section->across.x, section->position.y + y,
                  section->position.z + z * section->across.z);
}

/* The bounds of a box of the straight piece, once it is bent. */
Box strewi_curve_bounds(const Curve *curve, Box box);

/* The bounds on the straight piece of a box in the mesh's own space. */
Box strewi_bend_straight_bounds(const Bend *bend, Box box);

/* Whether bending would leave a piece that reaches `depth` to either side as it is. */
bool strewi_curve_is_straight(const Curve *curve, double depth);

#endif
