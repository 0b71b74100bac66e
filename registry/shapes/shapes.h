/* What the files that read and query shapes share. */
#ifndef STREW_REGISTRY_SHAPES_SHAPES_H
#define STREW_REGISTRY_SHAPES_SHAPES_H

#include "geometry/forms.h"
#include "registry/shape.h"

enum { MAX_SHAPE_POINTS = 1000000, LARGEST_IMAGE = 8193 };

typedef struct {
    const Json *json;
    Noise noise;
    int64_t seed;
} WrittenNoise;

typedef struct {
    const Json *json;
    Vec2 center;
    Range radius;
    double height;
} Hill;

typedef struct {
    const Json *json;
    Vec2 center;
    double radius;
} Circle;

typedef enum { IMAGE_BRIGHTNESS, IMAGE_RED, IMAGE_GREEN, IMAGE_BLUE, IMAGE_ALPHA } ImageChannel;
typedef enum { UNITS_DEFAULT, UNITS_DEGREES, UNITS_METRES } Units;

/* An entry of "shapes" as written. */
typedef struct {
    const Json *json;
    const Json *polygon, *holes, *path, *file, *pick, *terrain, *mask, *nodes;
    Circle circle;
    WrittenNoise noise; /* of a mask or a terrain */
    ARRAY(Hill) hills;
    double width, level, scale, resolution;
    bool closed, smooth, invert;
    Vec2 offset, origin;
    Bounds bounds;
    Range height, levels;
    int channel, units;
} WrittenShape;

static inline bool shape_has(const WrittenShape *written, const char *field) {
    return strewi_written(written->json, field) != NULL;
}

/* Reads the file that a JSON string names, and notes it as an input. Returns NULL after an error. */
const Source *strewi_shape_file(Reader *reader, const Json *name);

/* ---- Drawings: outlines on their way to being a polygon or a path */

typedef struct {
    Outline outline;
    int figure; /* the outlines of one figure cut holes in each other; separate figures merge */
    Location location;
} Stroke;

/* Start with {arena}. Spots are in metres. */
typedef struct {
    Arena *arena;
    ARRAY(Stroke) strokes;
    Vec2List points; /* of the stroke being drawn */
    bool curved;
    int figure;
    Location location;
    int total;    /* points so far; past MAX_SHAPE_POINTS no more are kept */
    double width; /* the widest line that the file asks for */
} Drawing;

/* Adds a point to the stroke being drawn, or starts one. */
void strewi_draw_line(Drawing *drawing, Vec2 to);
/* A cubic Bézier curve from the last point. */
void strewi_draw_curve(Drawing *drawing, Vec2 first, Vec2 second, Vec2 to);
/* The spots `center + cos(angle) * across + sin(angle) * along`, from `start` degrees on, less the first and last. */
void strewi_draw_arc(Drawing *drawing, Vec2 center, Vec2 across, Vec2 along, double start, double sweep);
/* A whole stroke that curves through the points. */
void strewi_draw_spline(Drawing *drawing, const Vec2 *points, int count, bool closed);
/* Ends the stroke. One that ends where it began is closed too. */
void strewi_draw_end(Drawing *drawing, bool closed);

/* Each draws what `pick` chooses, and returns false after an error. */
bool strewi_svg_draw(Reader *reader, const WrittenShape *written, const Source *source, Drawing *drawing);
bool strewi_geojson_draw(Reader *reader, const WrittenShape *written, const Source *source, Drawing *drawing);
/* Reports an item of `pick` that matched none of `names`. Returns false. */
bool strewi_pick_missed(Reader *reader, const Json *item, const Source *source, const Names *names);

/* ---- Polygons and paths */

bool strewi_outlines_read(Reader *reader, const WrittenShape *written, Shape *shape);
/* ---- Images, noise, terrains and masks */

/* One channel of the PNG that a JSON string names. Returns false after an error. */
bool strewi_image_read(Reader *reader, const Json *name, ImageChannel channel, Image *image);

bool strewi_mask_read(Reader *reader, const WrittenShape *written, Shape *shape);
bool strewi_terrain_read(Reader *reader, const WrittenShape *written, Shape *shape);
/* Whether the value of "terrain" names a glTF file. */
bool strewi_terrain_is_mesh(const Json *name);

#endif
