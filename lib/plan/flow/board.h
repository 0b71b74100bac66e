/* The cells that a search has given to rooms and links. */
#ifndef STREW_LIB_PLAN_FLOW_BOARD_H
#define STREW_LIB_PLAN_FLOW_BOARD_H

#include "lib/plan/flow/flow.h"

/* A cell's owner is nobody, a room from OWNER_ROOMS up, a link from OWNER_LINKS up, or the rim, which keeps every step
 * of a corridor on the board. */
enum { OWNER_NONE, OWNER_RIM, OWNER_ROOMS, OWNER_LINKS = OWNER_ROOMS + MAX_FLOW_ROOMS, RIM_CELLS = 2 };

typedef struct {
    int width, depth, tiers;
    int floor_tiers; /* above these there is only headroom */
    int steps[WAY_COUNT];
    uint16_t *owners;
    uint8_t *taken; /* a bit for each cell that has an owner */
    int64_t work;
} Board;

/* A pose on the board. */
typedef struct {
    const Poses *poses;
    const Pose *pose; /* NULL while the room is not placed */
    Cell corner;
} Stand;

Board strewi_board_make(Arena *arena, int width, int depth, int tiers, int floor_tiers);
/* Gives the cells of a stand to an owner. */
void strewi_board_fill(Board *board, const Stand *stand, int owner);

static inline int board_index(const Board *board, Cell cell) {
    return (cell.tier * board->depth + cell.z) * board->width + cell.x;
}

static inline Cell board_cell(const Board *board, int index) {
    return (Cell){index % board->width, index / board->width % board->depth, index / board->steps[UP]};
}

static inline void board_set(Board *board, int cell, int owner) {
    board->owners[cell] = (uint16_t)owner;
    board->taken[cell >> 3] = (uint8_t)((board->taken[cell >> 3] & ~(1 << (cell & 7))) | (owner > 0) << (cell & 7));
}

/* Whether a pose that lies within the board has only free cells, with its corner at this index. */
static inline bool board_fits(const Board *board, const Pose *pose, int corner) {
    for (const PoseWord *word = pose->words.items; word < pose->words.items + pose->words.count; word++) {
        const int first = corner + board_index(board, word->first);
        const uint8_t *bytes = &board->taken[first >> 3];
        const uint64_t taken = (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
                               (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
                               (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
        if (taken >> (first & 7) & word->cells)
            return false;
    }
    return true;
}

/* From one cell of a wide port to the next. */
static inline int port_stride(const Board *board, const Port *port) {
    return port->direction & 1 ? board->width : 1;
}

/* The first cell beyond a port, or -1 if that is on a tier without floors. */
static inline int port_beyond(const Board *board, const Stand *stand, const Port *port) {
    const int cell = board_index(board, cell_plus(stand->corner, port->cell)) + board->steps[port->direction];
    return cell >= 0 && cell < board->floor_tiers * board->steps[UP] ? cell : -1;
}

static inline bool port_is_free(const Board *board, const Stand *stand, const Port *port) {
    const int beyond = port_beyond(board, stand, port);
    for (int i = 0; beyond >= 0 && i < port->width; i++)
        if (board->owners[beyond + i * port_stride(board, port)])
            return false;
    return beyond >= 0;
}

/* corridors.c */

/* How a corridor best gets to a cell: by the fewest cells, and among those by the fewest bends. */
typedef struct {
    uint8_t length;   /* 0 if it does not */
    uint8_t cost;     /* of its bends, its stairs and its door */
    uint8_t arrivals; /* a bit for each direction in which it may be heading; OPEN_UP or OPEN_DOWN after a stair */
    uint8_t doors;    /* a bit for each direction in which a port leads straight here */
} Reach;

/* All that can be reached from a room's free ports of one kind. */
typedef struct {
    Reach *cells;
    Integers reached;
    Integers fronts[STAIR_CELLS + 1]; /* the cells to go on from, by their length */
    const Stand *from;
    const Socket *socket; /* one of that kind, or NULL */
    int longest;
    bool has_stairs;
    Cell min, max; /* of what is reached; `min` is past `max` if nothing is */
} Flood;

/* What a designer would rather do without, in common units. */
enum { COST_CELL = 2, COST_BEND = 8, COST_STAIR = 16, COST_NEVER = 1 << 20 };

/* How a flood gets to a port of another room. */
typedef struct {
    int cost;
    int cell; /* the last of the corridor, or -1 if the rooms meet door to door */
} Approach;

static inline bool sockets_are_alike(const Socket *a, const Socket *b) {
    return a == b || (a && b && a->names == b->names && a->width == b->width);
}

/* Fills a flood, whose `from`, `socket`, `longest` and `has_stairs` are set. Always pass the same arena. */
void strewi_flood(Arena *arena, Board *board, Flood *flood);
/* Its cost is COST_NEVER if the sockets do not join, or the shortest way is under `shortest` cells or over the flood's.
 */
Approach strewi_flood_approach(const Board *board, const Flood *flood, const Stand *to, const Port *port, int shortest);
/* The flood's port that meets this one door to door, or NULL. */
const Port *strewi_flood_meeting(const Flood *flood, const Stand *to, const Port *port);
/* Lists the cells of the corridor that ends at `cell` and heads on in `direction`, from there back to its start.
 * Returns the port that it starts at. */
const Port *strewi_flood_trace(Arena *arena, const Board *board, const Flood *flood, int cell, int direction,
                               Integers *cells);

#endif
