/* A cooked level: what it is made of, its layout, and the chunks of placements that stream out of a cook. */
#ifndef STREW_LEVEL_LEVEL_H
#define STREW_LEVEL_LEVEL_H

#include "base/space/bend.h"
#include "base/space/bounds.h"
#include "base/space/hull.h"
#include "base/space/surface.h"
#include "base/text/json.h"

/* That of rulesets, edit files and a .json level; and that of a .strew, whose placements are binary. */
enum { FORMAT_VERSION = 1, BUFFERED_FORMAT_VERSION = 2 };
/* A .strew lists its placements by squares of this side, with so many bytes about each square. */
enum { SQUARE_METRES = 64, SQUARE_BYTES = 24 };

/* As written in a ruleset: sRGB from 0 to 1, with straight alpha. */
typedef struct {
    float red, green, blue, alpha;
} Color;

/* Writes red, green, blue and alpha. */
void strewi_linear_color(Color color, float *linear);

/* Changes to a mesh's materials. A negative number, or a colour with negative alpha, leaves that setting alone. */
typedef struct {
    const char *material; /* its name in the mesh file, or "*" for all */
    Color color, emissive;
    double metallic, roughness, emissive_strength;
    int unlit, double_sided; /* 0 or 1 */
    int texture;             /* the kit's index of an image for the base colour */
} MaterialOverride;

typedef enum { LIGHT_NONE, LIGHT_POINT, LIGHT_SPOT, LIGHT_DIRECTIONAL } LightType;

/* It shines along its local -Z, as in glTF, and has its entity's colour. */
typedef struct {
    int type;                      /* a LightType */
    double intensity;              /* candela; lux if directional */
    double range;                  /* metres; 0 is unlimited */
    double source_size;            /* radius in metres */
    double inner_cone, outer_cone; /* degrees from the axis */
    bool shadows;
} Light;

typedef enum { SPAWN_INSTANCED, SPAWN_ACTOR } Spawn;

typedef enum { COLLISION_NONE, COLLISION_BOX, COLLISION_HULLS, COLLISION_TRIANGLES } Collision;
/* By Collision, and then NULL. */
extern const char *const strewi_collision_names[];

/* A lower detail level. */
typedef struct {
    int model;          /* the kit's index */
    double share;       /* of the model's triangles that it keeps; 0 for all */
    double distance;    /* metres from which it shows */
    double screen_size; /* the same, as the share of the screen's height that the mesh then fills */
} Lod;

/* What a surface is made of, if it is another entity's mesh, bent. All zeros otherwise. */
typedef struct {
    const struct LevelEntity *source;
    int source_index;
    const Bend *bends; /* one, but for pieces that an exporter has joined; none in a level that was read */
    int count;
} Bent;

/* An entity shows a model, a surface, or nothing (a light, or a marker for the engine). */
typedef struct LevelEntity {
    const char *name, *kind;
    int spawn;   /* a Spawn */
    Vector size; /* in the standard pose */
    Color color; /* of a surface or a light */
    bool blocking;
    bool intangible;   /* the agent walks through it */
    int model;         /* the kit's index for the mesh and its chosen nodes, or -1 */
    const char *mesh;  /* the path as seen from the ruleset's folder, or NULL */
    const Json *nodes; /* as written, or NULL */
    const Surface *surface;
    const Lod *lods; /* from near to far */
    int lod_count;
    int collision;                     /* a Collision */
    double cull_distance;              /* metres from which it is not drawn; 0 is never */
    Hulls hulls;                       /* its box if it collides with that, or else its model's */
    const MaterialOverride *materials; /* applied in order */
    int material_count;
    Light light;
    const Json *bind, *properties; /* objects, or NULL */
    Bent bent;                     /* its `lods` are then its source's, to be bent likewise */
} LevelEntity;

static inline bool entity_collides_with_hulls(const LevelEntity *entity) {
    return entity->collision == COLLISION_BOX || entity->collision == COLLISION_HULLS;
}

/* A cell's byte: its open sides, locked ones included, and what it is. With neither CELL_OPEN nor CELL_SOLID it is
 * empty space. */
enum {
    OPEN_NORTH = 1,
    OPEN_EAST = 2,
    OPEN_SOUTH = 4,
    OPEN_WEST = 8,
    OPEN_SIDES = 15,
    OPEN_UP = 16,   /* a stair leads from here to the tier above */
    OPEN_DOWN = 32, /* a stair arrives here from the tier below */
    CELL_OPEN = 64,
    CELL_SOLID = 128
};

/* A cell is named by its index in LevelLayout.cells, and these are its coordinates. */
typedef struct {
    int x, z, tier;
} Cell;

/* A room, or a zone (whose `type` is NULL). */
typedef struct {
    const char *entity, *type;
    Color color;
    Integers cells;
    const char *node; /* of a room in a flow; else NULL */
} Area;

/* A flight fills one cell and climbs towards `direction` (0 north to 3 west). The well is the cell above it: it has no
 * floor, and opens in that direction. */
typedef struct {
    int flight, well, direction;
} Stair;

typedef struct {
    int cell, direction;
} Side;

/* The way between two rooms of a flow. */
typedef struct {
    int rooms[2];      /* indices into the layout's rooms, in the order in which the link is written */
    Side doorways[2];  /* a cell of each, and its side that leads out: 0 to 3, or 4 and 5 for up and down */
    Integers corridor; /* the cells between, from the first room to the second; none if they meet door to door */
    bool is_secret;
} RoomLink;

typedef struct {
    int between[2]; /* the cell before it, then the one behind it */
} Door;
typedef ARRAY(Door) Doors;

/* One or more doors that open together. */
typedef struct {
    int id;           /* data.lock of its doors and key */
    const char *name; /* its entry under "locks" */
    Doors doors;
    int key;       /* the key's cell, or -1 */
    bool optional; /* the exit does not need it */
    bool consumed; /* any key of the same name opens it, and is used up */
    bool secret;   /* it has no key, and opens from either side */
} Lock;

/* A shortcut opens from behind only. */
static inline bool lock_is_shortcut(const Lock *lock) {
    return lock->key < 0 && !lock->secret;
}

/* Runs the statement that follows for each door. */
#define EACH_DOOR(door, doors)                                                                                         \
    for (const Door *(door) = (doors).items; (door) && (door) < (doors).items + (doors).count; (door)++)

/* One step of a way to finish the level: take the key of a lock, or open its door. */
typedef struct {
    bool is_door;
    int lock;  /* index into `locks` */
    int steps; /* walked since the entry */
} WalkthroughStep;

/* With no layout, `cell_count` is 0. */
typedef struct {
    double cell, height; /* metres */
    int first_x, first_z, width, depth, tiers, cell_count;
    uint8_t *cells; /* x runs fastest, then z, then the tier */
    int entry, exit;
    /* Streets only, else NULL or 0: each cell is a junction, which lies anywhere and may join any other on each side.
     * Sides 4 to 7 are a second north, east, south and west, and so on. They are not in `cells`, and never closed. */
    Point *junctions;
    int side_count;      /* of every junction: a multiple of 4, up to MAX_SIDES */
    int *links;          /* for each side of each cell, the cell beyond, or -1 */
    double *widths;      /* the same for its street's width; NULL if all are alike */
    double street_width; /* the widest */
    ARRAY(Stair) stairs;
    ARRAY(Side) front_doors; /* doorways to the outside. No cell lies beyond, so in `cells` they are closed */
    ARRAY(Area) rooms;
    ARRAY(RoomLink) room_links; /* of a flow: every way between two rooms, those within a row too */
    ARRAY(Area) zones;
    ARRAY(Lock) locks;
    Integers route; /* the shortest way from entry to exit with every door open, both included */
    ARRAY(WalkthroughStep) walkthrough;
    int backtracking; /* steps that the walkthrough takes beyond the route's */
    int dead_ends;
} LevelLayout;

enum { MAX_SIDES = 16 };

/* Streets only: the junction beyond a side, open or closed, or -1. */
static inline int layout_link(const LevelLayout *layout, int cell, int side) {
    return side < layout->side_count ? layout->links[cell * layout->side_count + side] : -1;
}

/* The same for an open side. */
static inline int layout_street(const LevelLayout *layout, int cell, int side) {
    return side > 3 || layout->cells[cell] >> side & 1 ? layout_link(layout, cell, side) : -1;
}

/* Of the street on a side that has a link. */
static inline double layout_street_width(const LevelLayout *layout, int cell, int side) {
    return layout->widths ? layout->widths[cell * layout->side_count + side] : layout->street_width;
}

/* Of the way between two neighbours: a street, or a side of the grid. */
static inline double layout_way_width(const LevelLayout *layout, int cell, int other) {
    for (int side = 0; side < layout->side_count; side++)
        if (layout_link(layout, cell, side) == other)
            return layout_street_width(layout, cell, side);
    return layout->junctions ? layout->street_width : layout->cell;
}

static inline Cell layout_cell(const LevelLayout *layout, int index) {
    int row = index / layout->width;
    return (Cell){layout->first_x + index % layout->width, layout->first_z + row % layout->depth, row / layout->depth};
}

/* -1 outside the layout. */
static inline int layout_index(const LevelLayout *layout, int x, int z, int tier) {
    x -= layout->first_x;
    z -= layout->first_z;
    bool inside = x >= 0 && x < layout->width && z >= 0 && z < layout->depth && tier >= 0 && tier < layout->tiers;
    return inside ? (tier * layout->depth + z) * layout->width + x : -1;
}

/* The middle of a cell's floor. */
static inline Point layout_centre(const LevelLayout *layout, Cell cell) {
    return (Point){(cell.x + 0.5) * layout->cell, cell.tier * layout->height, (cell.z + 0.5) * layout->cell};
}

/* The same for a cell's index, or where its junction is. */
static inline Point layout_position(const LevelLayout *layout, int index) {
    return layout->junctions ? layout->junctions[index] : layout_centre(layout, layout_cell(layout, index));
}

enum { MAX_DATA_NAMES = 32, MAX_CHUNK_PLACEMENTS = 16384, SUM_DIGITS = 18 };

/* Placements of one rule, entity and material that lie near one another. Transforms apply to the mesh file as its
 * maker saved it. Either none is mirrored, or all are and have a negative X scale; no other scale is negative. */
typedef struct {
    const char *rule;
    int entity;   /* index into the level's entities */
    int material; /* the entity whose `materials` apply after this one's own, or -1 */
    bool mirrored;
    int count; /* from 1 to MAX_CHUNK_PLACEMENTS */
    uint64_t *keys;
    float *translations, *rotations, *scales; /* 3, 4 (x, y, z, w) and 3 for each placement */
    float *data[MAX_DATA_NAMES];              /* by the level's data names; NULL where the rule has no such value */
} Chunk;

/* A sum of floats that is the same in any order. All zeros is 0. */
typedef struct {
    int64_t digits[SUM_DIGITS];
} ExactSum;

void strewi_sum_add(ExactSum *sum, const float *values, int count);

/* All that is not a placement. The last five fields are complete only after the last chunk. */
typedef struct {
    int64_t seed;
    Point origin;
    const LevelEntity *entities; /* those of the ruleset by name, then meshes that the cook made */
    int entity_count;
    const char *const *data_names; /* sorted */
    int data_count;
    LevelLayout layout;
    const struct TerrainSource *terrains; /* NULL unless it was just cooked */
    uint64_t hash;
    int64_t placement_count;
    double totals[MAX_DATA_NAMES];         /* of each data value, where it was drawn */
    ExactSum exact_totals[MAX_DATA_NAMES]; /* the same, before rounding */
    double progress;                       /* roughly the share of the cook so far; 0 if unknown */
} Level;

/* Where a cook delivers. A chunk's arrays are reused after the call. Returning false stops the cook. */
typedef struct {
    void *state;
    bool (*begin)(void *state, const Level *level);
    bool (*chunk)(void *state, const Chunk *chunk);
} Sink;

/* Starts the level's hash from its layout, and its count from zero. */
void strewi_level_hash_layout(Level *level);
/* What a chunk adds to its level's hash. That is a sum, so the order of chunks cannot change it. */
uint64_t strewi_chunk_hash(const Level *level, const Chunk *chunk);

/* Adds a chunk to the level's hash and count. */
void strewi_level_tally(Level *level, const Chunk *chunk);

/* Adds to the total of a data name. */
void strewi_level_total(Level *level, int datum, const ExactSum *sum);

#endif
