/* Drawings: outlines on their way to being a polygon or a path, and points on theirs. */
#ifndef STREW_REGISTRY_SHAPES_DRAWING_H
#define STREW_REGISTRY_SHAPES_DRAWING_H

#include "registry/shapes/files.h"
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

/* How a file's figure is filled. */
typedef struct {
    FillRule rule;     /* FILL_POSITIVE stands for walls less their courtyards, which must not cross */
    bool is_courtyard; /* with that rule */
    bool is_area;      /* the file shows it filled, and not only as a line */
} Fill;

typedef struct {
    Outline outline;
    int figure; /* the outlines of one figure are filled together; separate figures merge */
    int feature;
    Fill fill;
    Location location;
} Stroke;

typedef struct {
    Vec2 spot;
    double height;  /* NaN for none */
    uint64_t place; /* a hash of where the file has it */
    int feature, offset;
} Mark;

/* What can be wrong with part of a file without spoiling the rest. */
typedef enum {
    FLAW_OPEN,
    FLAW_REPEAT,
    FLAW_SPIKE,
    FLAW_BOW_TIE,
    FLAW_COURTYARD,
    FLAW_NO_AREA,
    FLAW_TANGLE,
    FLAW_MALFORMED,
    FLAW_FAR,
    FLAW_FAR_POINT,
    FLAW_PLACELESS,
    FLAW_COUNT
} Flaw;

/* Start with {arena}. Spots are in metres. */
typedef struct {
    Arena *arena;
    ARRAY(Stroke) strokes;
    Vec2List points; /* of the stroke being drawn */
    bool curved;
    ARRAY(Mark) marks;    /* the points of a shape that has no strokes */
    Bounds point_bounds;  /* once there is one */
    bool has_only_points; /* the shape asks for them, or its format has nothing else */
    const char *id_name;  /* the property that names a point, if it is not "id" */
    int figure;
    Integers features; /* as the file's format knows them. What is drawn belongs to the last */
    Fill fill;
    Location location;
    int total;    /* points so far; past MAX_SHAPE_POINTS no more are kept */
    double width; /* the widest line that the file asks for */
    double level; /* the height that the file asks for */
    struct {
        int count;
        Location first;
    } flaws[FLAW_COUNT];
} Drawing;

/* Says which of the file's features is drawn from now on. */
static inline void draw_feature(Drawing *drawing, int feature) {
    if (!drawing->features.count || drawing->features.items[drawing->features.count - 1] != feature)
        PUSH(drawing->arena, drawing->features, feature);
}

/* Adds a point to the stroke being drawn, or starts one. */
void strewi_draw_line(Drawing *drawing, Vec2 to);
/* A cubic Bézier curve from the last point. */
void strewi_draw_curve(Drawing *drawing, Vec2 first, Vec2 second, Vec2 to);
/* The spots `center + cos(angle) * across + sin(angle) * along`, from `start` degrees on, less the first and last. */
void strewi_draw_arc(Drawing *drawing, Vec2 center, Vec2 across, Vec2 along, double start, double sweep);
/* The points of a rectangle with round corners, which also serves for an ellipse. */
void strewi_draw_rounded(Drawing *drawing, const Affine *frame, Bounds box, Vec2 radii);
/* A whole stroke that curves through the points. */
void strewi_draw_spline(Drawing *drawing, const Vec2 *points, int count, bool closed);
/* Ends the stroke. One that ends where it began is closed too. */
void strewi_draw_end(Drawing *drawing, bool closed);

/* Each draws what `pick` chooses, and returns false after an error. */
bool strewi_svg_draw(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing);
bool strewi_geojson_draw(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing);
bool strewi_tiled_draw(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing);
bool strewi_csv_draw(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing);
bool strewi_houdini_draw(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing);

static inline void note_flaw(Drawing *drawing, Flaw flaw, Location location) {
    if (!drawing->flaws[flaw].count++)
        drawing->flaws[flaw].first = location;
}

/* Gives one warning for each kind of flaw that was noted. */
void strewi_flaws_report(Reader *reader, const Drawing *drawing, const char *name);
/* Makes `shape` the finished polygon that a file's strokes fill, which must all be closed. Notes what it mends. Returns
 * false after an error. */
bool strewi_drawing_fill(Reader *reader, Drawing *drawing, Shape *shape);
/* Gives the polygon that the same strokes have filled a piece for each of their figures. */
void strewi_drawing_part(Arena *arena, Drawing *drawing, Shape *shape);

/* Gives a path, and each of the strokes that it will be made of, its width. Returns false after an error. */
bool strewi_drawing_widths(Reader *reader, const WrittenShape *written, Drawing *drawing, Shape *path);

/* Keeps the features that were drawn for a shape, for when their properties are read. */
const ShapeFeatures *strewi_features_keep(Reader *reader, const MapFile *file, const Drawing *drawing,
                                          const Shape *shape);
/* Has a shape, which was read from `json`, learn the feature of each of its parts. NULL if it has no file. */
const ShapeFeatures *strewi_shape_features(Reader *reader, const Json *json, Shape *shape);

#endif
