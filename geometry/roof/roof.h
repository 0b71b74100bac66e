/* Pitched roofs on any outline. */
#ifndef STREW_GEOMETRY_ROOF_ROOF_H
#define STREW_GEOMETRY_ROOF_ROOF_H

#include "geometry/shape.h"

/* Metres, square to the slope, of a roof that has an overhang. It hides the outer half of the wall's top. It takes no
 * more than half of a limited height. */
#define ROOF_THICKNESS 0.2

typedef struct {
    double pitch;    /* degrees, from 0 to below 90 */
    double overhang; /* metres in plan; under a centimetre is none */
    double height;   /* above which it is cut flat; 0 for no limit */
    bool gable;
} RoofStyle;

/* No roof on a footprint that is so far across is higher. */
static inline double roof_height_within(RoofStyle style, double width) {
    double sine, cosine;
    sine_and_cosine(style.pitch, &sine, &cosine);
    return (width / 2 * sine + ROOF_THICKNESS) / cosine;
}

/* Working memory, which serves any number of roofs in turn. */
typedef struct Roofer Roofer;
Roofer *strewi_roofer_create(Arena *arena);

/* Roofs a piece of a polygon. The mesh is in `arena`, and is measured from `pivot`, which should be near it. Its only
 * open edge is the footprint, at height 0, where points within a centimetre of a straight side count as on it. Each
 * face has its own normal. A UV unit is a metre, and a picture stands upright on the eaves. Its first part has no
 * material yet, and any gables are a second. Every roof is verified, so false means that no sound one was found. */
bool strewi_roof_make(Roofer *roofer, Arena *arena, const Shape *polygon, int piece, Vec2 pivot, RoofStyle style,
                      Surface *roof);

#endif
