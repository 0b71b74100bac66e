/* A GeoJSON file (RFC 7946, with the `crs` of the 2008 specification), and where its positions lie in the level. */
#ifndef STREW_REGISTRY_SHAPES_GEOJSON_GEOJSON_H
#define STREW_REGISTRY_SHAPES_GEOJSON_GEOJSON_H

#include "base/text/json_walk.h"
#include "registry/shapes/drawing.h"
#include "registry/shapes/geojson/crs.h"

typedef enum { GEO_POINTS, GEO_LINE, GEO_WALL, GEO_COURTYARD } GeoPartKind;

/* A run of positions. */
typedef struct {
    GeoPartKind kind;
    int figure; /* shared by the rings of a polygon, and by the lines of a MultiLineString */
    int first, count;
    int offset;
    int feature; /* the innermost that holds it and has properties, or else any that does; or -1 */
} GeoPart;

/* Any object with an id or properties, or that stands in a list of features. One may hold others. */
typedef struct {
    int id, properties; /* offsets in the text, or 0 */
    int first_part, end_part;
    int first_fault, end_fault;
} GeoFeature;

/* Geometry that was left out. */
typedef struct {
    int offset;
    const char *wanted;
} GeoFault;

/* For a file with no `crs`. A table's x and y are taken for degrees only if they cannot well be metres. */
typedef enum { LEAN_TO_DEGREES, LEAN_TO_METRES, LEAN_ALWAYS_METRES } Lean;

typedef struct GeoFile {
    JsonWalk json;
    Vec2List positions; /* as written: east, north */
    ARRAY(GeoPart) parts;
    ARRAY(GeoFeature) features;
    ARRAY(GeoFault) faults;
    Bounds bounds; /* of lines and rings, or of points if it has only those */
    bool has_only_points;
    Lean lean;
    const char *crs_name; /* NULL if it has none */
    int crs_offset;
} GeoFile;

/* NULL after an error, which is reported once. */
const GeoFile *strewi_geojson_read(Reader *reader, MapFile *source);
/* Sets `bounds` and `has_only_points` from the parts. */
void strewi_geojson_bound(GeoFile *file);

/* Takes a file's positions to metres in the level. */
typedef struct {
    Crs from, to; /* `to` is degrees or a grid */
    Vec2 origin;  /* in `to` */
    Vec2 scale, offset;
    bool is_guess; /* only the file's numbers speak for its units, and they leave a doubt */
} Projection;

/* Settles a shape's units and origin. The file must have a position. Returns false after an error. */
bool strewi_projection_choose(Reader *reader, const WrittenShape *written, const GeoFile *file, Projection *projection);
Vec2 strewi_project(const Projection *projection, Vec2 position);
/* Warns if the units were a guess, or if a shape of these bounds is stretched. */
void strewi_projection_warn(Reader *reader, const WrittenShape *written, const Projection *projection, Bounds bounds);

#endif
