/* Shapes of points. */
#ifndef STREW_REGISTRY_SHAPES_POINTS_POINTS_H
#define STREW_REGISTRY_SHAPES_POINTS_POINTS_H

#include "registry/shapes/drawing.h"
#include "registry/shapes/properties.h"

/* Adds a point at `spot`, unless it is out of reach. Its `position` and `height` are as the file writes them, and the
 * height is NaN if it has none. */
void strewi_draw_point(Drawing *drawing, const WrittenShape *written, Vec2 position, Vec2 spot, double height);

/* Makes `shape` of the points that were drawn from a file, or with NULL from the ruleset. Returns false after an
 * error. */
bool strewi_drawing_points(Reader *reader, const WrittenShape *written, const MapFile *file, Drawing *drawing,
                           Shape *shape);

/* A different one for each drawn point, from its id or else its place. `file` may be NULL. */
uint64_t *strewi_point_ids(Reader *reader, const MapFile *file, const Drawing *drawing);

/* Whether `pick` takes each row of a table. NULL after an error. */
const bool *strewi_rows_pick(Reader *reader, const WrittenShape *written, const MapFile *file, int count, Arena *arena);

#endif
