/* Prefabs: room entities made ready for a layout to turn, mirror and join. Cells here count from the footprint's
 * north-west corner on its lowest tier. */
#ifndef STREW_LIB_PLAN_PREFAB_PREFAB_H
#define STREW_LIB_PLAN_PREFAB_PREFAB_H

#include "kit/model.h"
#include "lib/plan/plan.h"

enum { MAX_SOCKET_NAMES = 64 };

typedef struct {
    Cell cell;
    int direction;
    uint64_t names; /* a bit for each of the layout's socket names */
    Fitting fitting;
    Location location;
} Socket;

typedef struct {
    const char *type;
    uint64_t id;
    Cell cell; /* one with a floor */
    Vector offset;
    Quaternion rotation;
} PrefabMarker;

typedef struct {
    Cell cell;
    uint8_t ways; /* as in LevelLayout.cells; 0 for space that the room only claims */
} PrefabCell;

typedef struct {
    Cell flight;
    int direction;
} PrefabStair;

/* An orientation is a number of quarter turns, plus ORIENTATION_MIRRORED if X is mirrored first. */
enum { ORIENTATION_MIRRORED = 4, ORIENTATION_COUNT = 8 };

typedef struct {
    int entity;
    const char *name;
    Footprint footprint;
    ARRAY(PrefabCell) cells;
    ARRAY(PrefabStair) stairs;
    ARRAY(Socket) sockets;
    ARRAY(PrefabMarker) markers;
    int orientations[ORIENTATION_COUNT], orientation_count; /* those that it may take, plainest first */
} Prefab;

/* Open ground round the rooms. */
typedef struct {
    const Json *json;
    int cells;
    Reference zone;
} Margin;

/* The start of the settings of every layout of prefabs. */
typedef struct {
    Layout layout;
    ARRAY(Fitting) fittings; /* by socket name, or "*" */
    Margin margin;
    Names socket_names;
    const Prefab **prefabs; /* by entity, for those that have been asked for */
    int module_size;        /* in cells, if its rooms are equal modules; else 0 */
} PrefabLayout;
extern const Schema strewi_prefab_layout_schema;

/* The prefab of a room entity, which joins the layout's rooms. In a layout of modules, one with neither sockets nor
 * `open` gets a socket in the middle of each side in the mask `exits`. Returns NULL after an error. */
const Prefab *strewi_prefab_get(Reader *reader, PrefabLayout *layout, Reference reference, int exits);
/* Checks the shared settings, once every prefab has been asked for. */
void strewi_prefab_layout_check(Reader *reader, PrefabLayout *layout);
/* Reports a reference that is given and is not a zone. */
void strewi_prefab_check_zone(Reader *reader, Reference zone);
/* Lists a pool's entities among those that the layout places in joined sockets, or in closed ones. */
void strewi_prefab_list_pool(Reader *reader, PrefabLayout *layout, const Pool *pool, bool closed);
/* As in `"plain" or "gate"`. */
const char *strewi_socket_names_text(Arena *arena, const PrefabLayout *layout, uint64_t names);

static inline uint64_t prefab_socket_names(const Prefab *prefab) {
    uint64_t names = 0;
    for (int i = 0; i < prefab->sockets.count; i++)
        names |= prefab->sockets.items[i].names;
    return names;
}

/* A prefab in a place. */
typedef struct {
    const Prefab *prefab;
    Cell origin; /* where its cell 0,0 is */
    int orientation;
} Piece;

static inline int oriented_direction(int orientation, int direction) {
    return ((orientation & ORIENTATION_MIRRORED ? 4 - direction : direction) + 4 - (orientation & 3)) & 3;
}

static inline Cell piece_cell(const Piece *piece, Cell own) {
    int x = piece->orientation & ORIENTATION_MIRRORED ? -own.x : own.x;
    int sign = piece->orientation & 2 ? -1 : 1, cosine = piece->orientation & 1 ? 0 : sign,
        sine = piece->orientation & 1 ? sign : 0;
    return (Cell){piece->origin.x + cosine * x + sine * own.z, piece->origin.z + cosine * own.z - sine * x,
                  piece->origin.tier + own.tier};
}

/* The piece that has the prefab's cell `own` at `cell`. */
static inline Piece piece_with(const Prefab *prefab, int orientation, Cell own, Cell cell) {
    Piece piece = {prefab, {0, 0, 0}, orientation};
    Cell from = piece_cell(&piece, own);
    piece.origin = (Cell){cell.x - from.x, cell.z - from.z, cell.tier - from.tier};
    return piece;
}

/* The footprint's corner that is opposite cell 0,0, on its lowest tier. */
static inline Cell piece_far_corner(const Piece *piece) {
    return piece_cell(piece, (Cell){piece->prefab->footprint.width - 1, piece->prefab->footprint.depth - 1, 0});
}

/* The piece whose north-west corner, once it is turned, is at `corner`. */
static inline Piece piece_at(const Prefab *prefab, int orientation, Cell corner) {
    Piece piece = {prefab, {0, 0, 0}, orientation};
    Cell far = piece_far_corner(&piece);
    piece.origin = (Cell){corner.x - min_int(far.x, 0), corner.z - min_int(far.z, 0), corner.tier};
    return piece;
}

static inline Cell cell_beside(Cell cell, int direction) {
    return (Cell){cell.x + step_x(direction), cell.z + step_z(direction), cell.tier};
}

static inline bool cell_equals(Cell a, Cell b) {
    return a.x == b.x && a.z == b.z && a.tier == b.tier;
}

static inline uint64_t cell_hash(uint64_t hash, Cell cell) {
    return hash_pair(hash + (uint64_t)cell.tier, cell.x, cell.z);
}

/* Shared inside this folder. */

typedef struct {
    Reader *reader;
    PrefabLayout *layout;
    const Entity *entity; /* the one whose sockets and markers count */
    Prefab *prefab;
    Table marker_ids;
} PrefabReader;

static inline bool prefab_has(const Prefab *prefab, Cell cell) {
    return footprint_has(&prefab->footprint, cell.x, cell.z, cell.tier);
}

/* The socket on this side, or NULL. */
const Socket *strewi_prefab_socket(const Prefab *prefab, Cell cell, int direction);
void strewi_prefab_add_socket(PrefabReader *reading, const WrittenSocket *written, Cell cell, int direction,
                              Location location);
/* `name` tells it from the room's other markers; those that share one are numbered. */
void strewi_prefab_add_marker(PrefabReader *reading, PrefabMarker marker, const char *name, Location location);
/* Whether a node of a mesh may stand for a socket or a marker. */
bool strewi_prefab_reads_node(const KitNode *node);
/* Adds the sockets and markers that the nodes of the entity's mesh stand for. */
void strewi_prefab_read_nodes(PrefabReader *reading);
/* Fills `cells` and `stairs` from the footprint and the sockets, so that every floor can be walked to. */
void strewi_prefab_join_floors(PrefabReader *reading);

#endif
