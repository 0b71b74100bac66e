/* Reading "shapes". */
#ifndef STREW_REGISTRY_SHAPE_H
#define STREW_REGISTRY_SHAPE_H

#include "geometry/shape.h"
#include "registry/fields.h"

extern const Schema strewi_shape_schema;
extern const FieldType strewi_spot_type; /* Spot */

/* Reads one entry of "shapes", with any file that it names. Returns false after an error, and the shape then must not
 * be queried. A polygon that crosses itself is an error that gives the place. */
bool strewi_shape_read(Reader *reader, const Json *json, Shape *shape);

/* Once all are read: makes the shapes that come from others, for the ruleset's own seed, and flattens the terrains. */
void strewi_shapes_derive(Reader *reader);
/* Returns false after an error at `location` if the terrain is a mesh. */
bool strewi_terrain_can_flatten(Reader *reader, int terrain, Location location);
/* Whether another seed may give a shape other outlines, or a terrain other heights. */
bool strewi_shape_follows_seed(const struct Ruleset *ruleset, int shape);

struct Earthwork;
/* Replaces those of `shapes`, a copy of the ruleset's, that another seed changes; or that a layout does, whose
 * earthwork may be NULL. Returns false after an error. */
bool strewi_shapes_remake(Arena *arena, Diagnostics *diagnostics, const struct Ruleset *ruleset, int64_t seed,
                          const struct Earthwork *layout, Shape *shapes);

/* One entry for each of a shape's features: NaN and NULL where it lacks the property. Every value has its text. One
 * that spells a number has the number too, and true and false are 1 and 0. */
typedef struct {
    int count;
    const double *numbers;
    const char *const *texts;
} Property;

typedef struct {
    int shape;
    const char *name;
    Property property;
} ReadProperty;

/* Reads a property of the features of a shape's file, and from then on keeps those that touch apart. Returns false, and
 * reports nothing, if none of them has it; `suggestion`, which may be NULL, is then offered the names that they have.
 * A reader with no document finds only what was read when the ruleset was loaded. */
bool strewi_shape_property(Reader *reader, int shape, const char *name, Property *property, Suggestion *suggestion);

/* Adds to `shapes` an entry for each object layer of the Tiled map that a layout names, unless it has that name. */
void strewi_shapes_imply(Reader *reader, const Json *layout, Json *shapes);
/* Frees the map files that shapes and the layout have read. */
void strewi_map_files_release(Reader *reader);

#endif
