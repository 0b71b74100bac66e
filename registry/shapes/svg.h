/* The small languages inside an SVG's attributes. */
#ifndef STREW_REGISTRY_SHAPES_SVG_H
#define STREW_REGISTRY_SHAPES_SVG_H

#include "registry/shapes/shapes.h"

/* Where a frame's x axis, y axis and origin lie. */
typedef struct {
    Vec2 across, down, origin;
} Affine;

static inline Vec2 affine_turn(const Affine *affine, Vec2 direction) {
    return vec2_plus(vec2_plus((Vec2){0, 0}, affine->across, direction.x), affine->down, direction.z);
}

static inline Vec2 affine_apply(const Affine *affine, Vec2 spot) {
    return vec2_plus(affine->origin, affine_turn(affine, spot), 1);
}

/* `inner`, then `outer`. */
static inline Affine affine_within(const Affine *outer, Affine inner) {
    return (Affine){affine_turn(outer, inner.across), affine_turn(outer, inner.down),
                    affine_apply(outer, inner.origin)};
}

/* Skips spaces and commas, and reads a number if one is next. */
bool strewi_svg_number(const char **text, double *value);
/* Applies a `transform` attribute inside `frame`. Returns false if it is malformed. */
bool strewi_svg_transform(const char *text, Affine *frame);
/* Draws path data, starting as if after the letter `command`, or 0 for none. Returns NULL, or where it is malformed. */
const char *strewi_svg_path(Drawing *drawing, const Affine *frame, const char *text, char command);

#endif
