/* A map of the Tiled editor, from TMX or JSON, with its tilesets and templates. Lengths are in its pixels, with x east
 * and z south, unless they are said to be in tiles. */
#ifndef STREW_REGISTRY_SHAPES_TILED_TILED_H
#define STREW_REGISTRY_SHAPES_TILED_TILED_H

#include "base/text/xml.h"
#include "registry/shapes/drawing.h"

enum { MAX_TILED_TILES = 32000000, FARTHEST_TILE = 1000000 };

/* The top bits of a global tile id. A tile is flipped across its diagonal first. */
#define TILE_FLIPS_X 0x80000000U
#define TILE_FLIPS_Z 0x40000000U
#define TILE_FLIPS_DIAGONALLY 0x20000000U
#define TILE_ID_BITS 0x0fffffffU

typedef struct {
    const XmlElement *element;
    const char *name;
    uint32_t first_id;
} Tileset;

/* A block of global tile ids in rows from the north, in which 0 is no tile. */
typedef struct {
    int x, z, width, depth; /* in tiles, with its layer's offset */
    uint32_t *ids;
} TiledChunk;

/* A layer of tiles or of objects, or a group. */
typedef struct {
    const char *name, *class_name; /* "" for none */
    const XmlElement *element;
    Location location;
    int parent; /* a group, or -1 */
    bool is_visible, holds_objects;
    /* These two count its groups'. */
    int tier;
    Vec2 offset;
    ARRAY(TiledChunk) chunks;
} TiledLayer;

typedef enum {
    TILED_RECTANGLE,
    TILED_ELLIPSE,
    TILED_CAPSULE,
    TILED_POLYGON,
    TILED_POLYLINE,
    TILED_POINT,
    TILED_TEXT
} TiledForm;

typedef struct {
    const char *name, *class_name, *id;          /* "" for none */
    const XmlElement *element, *template_object; /* the second may be NULL */
    Location location;
    int layer;
    bool is_visible;
    TiledForm form;
    Affine frame; /* into the map */
    Bounds box;   /* in that frame */
    Vec2List points;
} TiledObject;

typedef struct TiledMap {
    const Source *source;
    Vec2 tile_size;
    int west, north, width, depth; /* in tiles: all that any layer has painted, and the tile 0,0 */
    ARRAY(Tileset) tilesets;
    ARRAY(TiledLayer) layers; /* lowest first, and each group before what it holds */
    ARRAY(TiledObject) objects;
    Table tiles; /* for strewi_tiled_tile */
} TiledMap;

/* NULL after an error, which is reported once. */
const TiledMap *strewi_tiled_read(Reader *reader, MapFile *file);

typedef struct {
    const Tileset *tileset; /* NULL if the id is in none */
    int id;                 /* within that, as Tiled shows it */
    const char *class_name; /* "" for none */
} TiledTile;
TiledTile strewi_tiled_tile(const TiledMap *map, uint32_t global_id);

/* ---- For the files of this folder */

/* A map, tileset or template as elements. JSON's objects become elements, tagged by their key in the singular; its
 * scalars become attributes, and a list of numbers its element's text. NULL after an error, which is reported once. */
const XmlElement *strewi_tiled_tree(Reader *reader, MapFile *file);

/* Fills a chunk's ids from the element that holds them. `format` has the attributes `encoding` and `compression`.
 * Returns false after an error. */
bool strewi_tiled_decode(Arena *arena, Diagnostics *diagnostics, const XmlElement *format, const XmlElement *holder,
                         TiledChunk *chunk);

/* Reading one map. A value that is wrong is reported, and its default stands in for it. */
typedef struct {
    Reader *reader;
    Arena *arena;
    TiledMap *map;
    int64_t tile_count, point_count;
    int errors; /* at the start */
} TiledReading;

static inline bool tiled_goes_on(const TiledReading *reading) {
    return reading->errors == reading->reader->diagnostics->error_count;
}

/* An attribute's text, or "". */
const char *strewi_tiled_text(const XmlElement *element, const char *name);
/* Its `class`, which some releases of Tiled write as `type`, or "". */
const char *strewi_tiled_class(const XmlElement *element);
double strewi_tiled_number(TiledReading *reading, const XmlElement *element, const char *name, double fallback);
bool strewi_tiled_is_visible(const XmlElement *element);
/* The root of the file that an attribute names, or NULL. */
const XmlElement *strewi_tiled_follow(TiledReading *reading, const XmlElement *element, const char *name);
/* Follows it to its file, if it has one. Its `element` is NULL after an error. */
Tileset strewi_tileset_read(TiledReading *reading, const XmlElement *element);
void strewi_tiled_object_read(TiledReading *reading, const XmlElement *element, int layer);

#endif
