/* Shapes: things off the grid. Every query is a pure function that gives the same bits on every platform, and takes
 * about the same time however many points the shape has. */
#ifndef STREW_GEOMETRY_SHAPE_H
#define STREW_GEOMETRY_SHAPE_H

#include "base/diagnostics.h"
#include "base/space/bounds.h"
#include "base/space/surface.h"

typedef enum {
    SHAPE_POLYGON, /* closed outlines round an area; circles too */
    SHAPE_PATH,    /* lines, open or closed, with a width */
    SHAPE_TERRAIN, /* heights over `bounds` */
    SHAPE_MASK,    /* a value from 0 to 1 everywhere: an image or noise */
    SHAPE_POINTS   /* places, which have no inside */
} ShapeType;

/* A mask of the types that have an inside. */
#define SOLID_SHAPES (1U << SHAPE_POLYGON | 1U << SHAPE_PATH | 1U << SHAPE_TERRAIN)
/* The same for those that are somewhere, and so have sites and distances. */
#define PLACED_SHAPES (SOLID_SHAPES | 1U << SHAPE_POINTS)

/* Degrees. */
#define GENTLE_TURN 15.0

/* Bits of Outline.marks. An opening, such as a doorway, is an edge that gets no wall. It lies between corners. */
enum { POINT_IS_CORNER = 1, POINT_STARTS_OPENING = 2 };

/* A closed outline does not repeat its first point, and no two neighbouring points are equal. */
typedef struct {
    Vec2 *points; /* in written order */
    int count;
    bool closed;
    bool smooth;          /* the points sample curves, so only a turn of over GENTLE_TURN is a corner */
    bool inside_on_left;  /* polygon: as seen from above, going from each point to the next; heading east, left is north
                           */
    int piece;            /* polygon: the index of its outer outline, which for that one is its own */
    int next;             /* polygon: the index, plus one, of the next hole of its piece; or 0 */
    double width;         /* path: its own, or 0 for the shape's */
    const uint8_t *marks; /* for each point; or NULL, and then its turns make its corners */
} Outline;

static inline bool outline_has_opening(const Outline *outline, int edge) {
    return outline->marks && outline->marks[edge] & POINT_STARTS_OPENING;
}

/* Whether runs end at a point of an outline. */
bool strewi_outline_has_corner(const Outline *outline, int point);

typedef struct Shape {
    const char *name;
    Location location;
    uint64_t written_hash; /* of its entry in the ruleset */
    ShapeType type;
    bool is_of_layout; /* it is empty in a ruleset, and each plan has its own */
    bool is_cave;      /* a polygon whose walls face in */
    int tier;          /* of the cells that its sites belong to */
    Bounds bounds;     /* a path's include its width; noise has none, and is bounds_everywhere() */
    double width;      /* of a path; no line of it is wider */
    double level;      /* the height of a polygon or path above the terrain, or above 0 where there is none */
    ARRAY(Outline) outlines;
    /* For each point of a set of points, or of each outline of a layout's shape, an id that outlasts edits elsewhere.
     */
    uint64_t *point_ids;
    int point_count;
    const uint8_t *point_marks;    /* those of all its outlines in a row, or NULL */
    struct ShapeIndex *index;      /* polygon or path */
    struct Terrain *terrain;       /* terrain */
    struct Mask *mask;             /* mask */
    struct PointSet *points;       /* points */
    struct FeatureIndex *features; /* points from a file; or a polygon or path, once a property is read */
    uint64_t property_hash;        /* of the values that rules read; 0 if they read none */
} Shape;

static inline double shape_line_width(const Shape *path, const Outline *line) {
    return line->width > 0 ? line->width : path->width;
}

/* Whether an opening of a polygon is within `reach` of a spot. */
bool strewi_shape_has_opening_near(const Shape *shape, Vec2 spot, double reach);

/* For shapes that a layout makes: given `type`, `width` and the outlines' points, `closed` and `smooth`, works out the
 * rest. Returns false, with the place in `crossing`, if a polygon's outlines cross. */
bool strewi_shape_finish(Arena *arena, Shape *shape, Vec2 *crossing);

/* Inside a polygon, within half the width of a path, on a terrain, or within the bounds of a mask. */
bool strewi_shape_contains(const Shape *shape, Vec2 spot);
/* How much of a region is inside. The answer may be COVER_PART when in doubt. */
typedef enum { COVER_NONE, COVER_PART, COVER_ALL } Cover;
Cover strewi_shape_cover(const Shape *shape, Bounds region);
/* The distance to the nearest point, or to the nearest spot inside, so 0 inside; or `limit` if it is farther than that.
 */
double strewi_shape_distance(const Shape *shape, Vec2 spot, double limit);
/* The distance to a polygon's nearest outline or to the middle of a path, or `limit` if it is farther than that. */
double strewi_shape_edge_distance(const Shape *shape, Vec2 spot, double limit);
/* The same as seen from a line of `width`: another line's middle counts as nearer by half of what it is wider. So the
 * result, less half of `width`, is the distance to the nearest edge of a path, and negative within it. */
double strewi_shape_line_distance(const Shape *shape, double width, Vec2 spot, double limit);
/* The nearest spot on a polygon's outlines, on the middle of a path, among points, or within any other shape's bounds.
 */
Vec2 strewi_shape_nearest(const Shape *shape, Vec2 spot);
/* In square metres; for a path, the length of each line times its width. */
double strewi_shape_area(const Shape *shape);

/* These two give -1 for a shape that has no file, and for a polygon or path until a property of it has been read. */

/* The feature that made a point of a set of points, or an outline of a polygon or path. Ask this for a site on an
 * outline, as a wall's, a corner's, a floor's or a roof's is: a wall between two houses is on both. */
int strewi_shape_feature_of(const Shape *shape, int part);
/* The feature of the smallest piece of a polygon that holds a spot, or else of the nearest outline or point. */
int strewi_shape_feature_at(const Shape *shape, Vec2 spot);

/* A terrain's height and upward unit normal, exactly on the triangles of its surface. Outside it, the nearest edge's.
 * `normal` may be NULL. */
double strewi_terrain_height(const Shape *terrain, Vec2 spot, Vector *normal);
/* In degrees, from 0 facing up. */
static inline double slope_of_normal(Vector normal) {
    return yaw_towards(sqrtf(normal.x * normal.x + normal.z * normal.z), normal.y);
}
/* How far a terrain is above a straight line, at its least and at its most. It is sampled, at about four spots a metre.
 */
typedef struct {
    double lowest, highest;
} Relief;
Relief strewi_terrain_relief(const Shape *terrain, Point from, Point to);
/* The least height at so many even steps from one spot up to, but not at, another. */
double strewi_terrain_lowest(const Shape *terrain, Vec2 from, Vec2 to, int samples);
/* A mask's value. Noise follows the level's `seed` unless it has a seed of its own. */
double strewi_mask_value(const Shape *shape, int64_t seed, Vec2 spot);

#endif
