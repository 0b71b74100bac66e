/* Prefabs: room entities made ready for a layout to turn, mirror and join. Cells here count from the footprint's
 * north-west corner on its lowest tier. */
#ifndef STREW_LIB_PLAN_PREFAB_PREFAB_H
#define STREW_LIB_PLAN_PREFAB_PREFAB_H

#include "kit/model.h"
#include "lib/plan/plan.h"

enum { MAX_SOCKET_NAMES = 64 };

/* A name as one form of socket has it. Those of other forms do not join it, so each has a bit of its own. */
typedef struct {
    const char *text;
    int width;
    int climb;      /* 1 in a ceiling, -1 in a floor, 0 on a side */
    bool has_stair; /* a flight, not a ladder */
} SocketName;

typedef struct {
    Cell cell;     /* of a wide one, the northmost or westmost */
    int direction; /* a side, UP or DOWN */
    int width;
    bool has_stair;
    int climbs_towards; /* if it is vertical: of its flight or its ladder */
    uint64_t names;     /* a bit for each of the layout's socket names */
    uint64_t mates;     /* the same for those that it joins */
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
    ARRAY(SocketName) socket_names; /* those that sockets have, and their mates */
    uint64_t given_names;           /* a bit for each of the former */
    const Prefab **prefabs;         /* by entity, for those that have been asked for */
    int module_size;                /* in cells, if its rooms are equal modules; else 0 */
    int module_tiers;               /* those of the tallest module */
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
/* As in `"plain" or 2-cell "gate"`. */
const char *strewi_socket_names_text(Arena *arena, const PrefabLayout *layout, uint64_t names);

static inline uint64_t prefab_socket_names(const Prefab *prefab) {
    uint64_t names = 0;
    for (int i = 0; i < prefab->sockets.count; i++)
        names |= prefab->sockets.items[i].names;
    return names;
}

/* The names that would join one of its sockets. */
static inline uint64_t prefab_socket_mates(const Prefab *prefab) {
    uint64_t mates = 0;
    for (int i = 0; i < prefab->sockets.count; i++)
        mates |= prefab->sockets.items[i].mates;
    return mates;
}

/* Whether any socket of the layout goes through a ceiling or a floor. */
bool strewi_prefab_layout_climbs(const PrefabLayout *layout);

/* A prefab in a place. */
typedef struct {
    const Prefab *prefab;
    Cell origin; /* where its cell 0,0 is */
    int orientation;
} Piece;

static inline int oriented_direction(int orientation, int direction) {
    if (direction >= UP)
        return direction;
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

/* Beyond a side, or above or below. */
static inline Cell cell_beside(Cell cell, int way) {
    return (Cell){cell.x + step_x(way), cell.z + step_z(way), cell.tier + step_tier(way)};
}

static inline bool cell_equals(Cell a, Cell b) {
    return a.x == b.x && a.z == b.z && a.tier == b.tier;
}

static inline uint64_t cell_hash(uint64_t hash, Cell cell) {
    return hash_pair(hash + (uint64_t)cell.tier, cell.x, cell.z);
}

/* So many cells east or south along a side. */
static inline Cell cell_along(Cell cell, int direction, int count) {
    return (Cell){cell.x + (direction & 1 ? 0 : count), cell.z + (direction & 1 ? count : 0), cell.tier};
}

/* A socket of a piece, in the level's cells and directions. */
typedef struct {
    const Socket *socket;
    Cell cell; /* of a wide one, the northmost or westmost */
    int direction, climbs_towards;
} PlacedSocket;

static inline PlacedSocket piece_socket(const Piece *piece, const Socket *socket) {
    Cell cell = piece_cell(piece, socket->cell);
    if (socket->width > 1) {
        Cell last = piece_cell(piece, cell_along(socket->cell, socket->direction, socket->width - 1));
        cell = (Cell){min_int(cell.x, last.x), min_int(cell.z, last.z), cell.tier};
    }
    return (PlacedSocket){socket, cell, oriented_direction(piece->orientation, socket->direction),
                          oriented_direction(piece->orientation, socket->climbs_towards)};
}

/* Whether they would join if they met. */
static inline bool sockets_match(const Socket *a, const Socket *b) {
    return a->mates & b->names && a->width == b->width;
}

/* Whether they match and are turned to each other, wherever they are. */
static inline bool sockets_face(PlacedSocket a, PlacedSocket b) {
    return sockets_match(a.socket, b.socket) && a.direction == opposite_way(b.direction) &&
           (!a.socket->has_stair || a.climbs_towards == b.climbs_towards);
}

/* The one rule of joining: their names mate, and they meet whole. */
static inline bool sockets_join(PlacedSocket a, PlacedSocket b) {
    return sockets_face(a, b) && cell_equals(cell_beside(a.cell, a.direction), b.cell);
}

/* Sets the piece at which the prefab's `socket` joins `other`. Returns false if it cannot in this orientation. */
static inline bool piece_joining(const Prefab *prefab, int orientation, const Socket *socket, PlacedSocket other,
                                 Piece *piece) {
    const Piece unmoved = {prefab, {0, 0, 0}, orientation};
    if (oriented_direction(orientation, socket->direction) != opposite_way(other.direction))
        return false;
    PlacedSocket own = piece_socket(&unmoved, socket);
    if (!sockets_face(own, other))
        return false;
    Cell to = cell_beside(other.cell, other.direction);
    *piece = (Piece){prefab, {to.x - own.cell.x, to.z - own.cell.z, to.tier - own.cell.tier}, orientation};
    return true;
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

/* sockets.c */

/* The socket that is on this side, whole or in part; or NULL. */
const Socket *strewi_prefab_socket(const Prefab *prefab, Cell cell, int direction);
void strewi_prefab_add_socket(PrefabReader *reading, const WrittenSocket *written, Cell cell, int direction,
                              Location location);
/* Turns each ladder to a wall, once the prefab has all its sockets. */
void strewi_prefab_turn_ladders(Prefab *prefab);
/* The bits of the names that a key of the layout's "sockets" stands for: that name, or both directions of it. */
uint64_t strewi_socket_names_called(Arena *arena, const PrefabLayout *layout, const char *key);
/* Warns of each directed or vertical socket that no room of the layout could join. */
void strewi_prefab_check_mates(Reader *reader, const PrefabLayout *layout);

/* prefab.c */

/* Lists the entities of its door and its plug among the layout's. */
void strewi_prefab_list_fitting(Reader *reader, PrefabLayout *layout, const Fitting *fitting);
/* `name` tells it from the room's other markers; those that share one are numbered. */
void strewi_prefab_add_marker(PrefabReader *reading, PrefabMarker marker, const char *name, Location location);
/* Whether a node of a mesh may stand for a socket or a marker. */
bool strewi_prefab_reads_node(const KitNode *node);
/* Adds the sockets and markers that the nodes of the entity's mesh stand for. */
void strewi_prefab_read_nodes(PrefabReader *reading);
/* Fills `cells` and `stairs` from the footprint and the sockets, so that every floor can be walked to. */
void strewi_prefab_join_floors(PrefabReader *reading);

#endif
