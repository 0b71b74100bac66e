/* What the files that read and query shapes share. */
#ifndef STREW_REGISTRY_SHAPES_SHAPES_H
#define STREW_REGISTRY_SHAPES_SHAPES_H

#include "geometry/forms.h"
#include "registry/shape.h"
#include "registry/shapes/heightmap/format.h"

enum { MAX_SHAPE_POINTS = 4000000, LARGEST_IMAGE = 8193 };

typedef struct {
    const Json *json;
    Noise noise;
    int64_t seed;
} WrittenNoise;

typedef struct {
    const Json *json;
    Hill hill;
} WrittenHill;

typedef struct {
    const Json *json;
    Vec2 center;
    double radius;
} Circle;

typedef enum { IMAGE_BRIGHTNESS, IMAGE_RED, IMAGE_GREEN, IMAGE_BLUE, IMAGE_ALPHA } ImageChannel;
typedef enum { UNITS_DEFAULT, UNITS_DEGREES, UNITS_METRES } Units;

typedef struct {
    Vec2 position; /* as the file writes one */
    bool is_middle;
} WrittenOrigin;

/* An entry of "shapes" as written. */
typedef struct {
    const Json *json;
    const Json *polygon, *holes, *path, *points, *file, *pick, *terrain, *mask, *nodes;
    const Json *via, *avoid, *contour, *lots, *front;
    Circle circle;
    WrittenNoise noise; /* of a mask or a terrain */
    ARRAY(WrittenHill) hills;
    const Json *width;
    Range depth;
    double level, scale, resolution, flatten, grade, value, inset;
    int64_t seed;
    bool closed, smooth, invert, heights;
    Vec2 offset;
    WrittenOrigin origin;
    Bounds bounds;
    Range height, levels;
    HeightmapFormat format;
    int channel, units;
} WrittenShape;

static inline bool shape_has(const WrittenShape *written, const char *field) {
    return strewi_written(written->json, field) != NULL;
}

/* Reads the file that a JSON string names, and notes it as an input. Returns NULL after an error. */
const Source *strewi_shape_file(Reader *reader, const Json *name);

/* ---- Polygons, paths and points */

extern const FieldType strewi_widths_type; /* const Json *: one width, one for each line, or one for each class */

/* A file may turn out to hold points. */
bool strewi_outlines_read(Reader *reader, const WrittenShape *written, Shape *shape);
bool strewi_points_read(Reader *reader, const WrittenShape *written, Shape *shape);

/* ---- Images, noise, terrains and masks */

/* One channel of the PNG that a JSON string names. Returns false after an error. */
bool strewi_image_read(Reader *reader, const Json *name, ImageChannel channel, Image *image);

bool strewi_mask_read(Reader *reader, const WrittenShape *written, Shape *shape);
bool strewi_terrain_read(Reader *reader, const WrittenShape *written, Shape *shape);
/* Whether the value of "terrain" names a glTF file. */
bool strewi_terrain_is_mesh(const Json *name);

#endif
