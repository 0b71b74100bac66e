/* The map files of a ruleset. Each is read and parsed once, however many shapes pick from it, and is kept until
 * strewi_map_files_release. */
#ifndef STREW_REGISTRY_SHAPES_FILES_H
#define STREW_REGISTRY_SHAPES_FILES_H

#include "base/hash.h"
#include "registry/shape.h"

enum { LARGEST_MAP_FILE = 256 << 20, MAX_MAP_FILES = 4096 };

typedef enum { MAP_SVG, MAP_GEOJSON, MAP_TILED, MAP_CSV, MAP_HOUDINI, MAP_OTHER } MapFormat;

typedef struct {
    Source source;
    MapFormat format;
    /* What its reader has made of it. Each is NULL until it is tried, and after an error. */
    bool tried_geojson, tried_tiled, tried_tree, tried_table;
    const struct GeoFile *geojson;
    const struct TiledMap *tiled;
    const struct XmlElement *tree;
    const struct CsvFile *csv;
    const struct HoudiniFile *houdini;
} MapFile;

/* The features that a shape has picked from its file, in the order of their numbers in the shape. */
typedef struct {
    const Shape *shape;
    const MapFile *file;
    Integers features; /* as the file's format knows them */
} ShapeFeatures;

typedef struct MapFiles {
    Arena *arena; /* for all that is made of them */
    ARRAY(MapFile *) files;
    Table indices;
    ARRAY(ShapeFeatures *) features; /* of points, and of the other shapes whose properties are read */
    const struct Anchor *anchor;     /* the origin that GeoJSON files share, once it is needed */
} MapFiles;

MapFiles *strewi_map_files(Reader *reader);
/* The file that a JSON string names, which is noted as an input. NULL after an error, which is reported once. */
MapFile *strewi_map_file(Reader *reader, const Json *name);
/* The same for a path, which was named at `location`. */
MapFile *strewi_map_file_at(Reader *reader, const char *path, Location location);

/* An item of `pick` as text. */
const char *strewi_pick_text(Arena *arena, const Json *item);
/* Reports an item of `pick` that matched none of `names`. Returns false. */
bool strewi_pick_missed(Reader *reader, const Json *item, const Source *source, const Names *names);

#endif
