/* A corridor is always a shortest way between its ends, so it never winds to use up cells. */
#include "lib/plan/flow/board.h"

enum { AFTER_STAIR = OPEN_UP | OPEN_DOWN };

static uint8_t cost_towards(Reach reach, int direction, int more) {
    return (uint8_t)min_int(reach.cost + (reach.arrivals >> direction & 1 ? 0 : COST_BEND) + more, UINT8_MAX);
}

/* Returns whether the cell is now nearer than it was. */
static inline bool offer(Reach *reach, int length, uint8_t cost, int arrivals) {
    const bool is_nearer = !reach->length || length < reach->length;
    if (is_nearer || (length == reach->length && cost < reach->cost))
        *reach = (Reach){(uint8_t)length, cost, (uint8_t)arrivals, reach->doors};
    else if (length == reach->length && cost == reach->cost && !((reach->arrivals | arrivals) & AFTER_STAIR))
        reach->arrivals |= (uint8_t)arrivals;
    return is_nearer;
}

static void add_ports(Arena *arena, const Board *board, Flood *flood, Integers *front) {
    const Stand *from = flood->from;
    for (const Port *port = from->pose->ports.items; port < from->pose->ports.items + from->pose->ports.count; port++) {
        if (!sockets_are_alike(port->socket, flood->socket) || !port_is_free(board, from, port))
            continue;
        for (int i = 0; i < port->width; i++) {
            const int cell = port_beyond(board, from, port) + i * port_stride(board, port);
            const Cell at =
                cell_beside(cell_plus(from->corner, cell_along(port->cell, port->direction, i)), port->direction);
            flood->min =
                (Cell){min_int(flood->min.x, at.x), min_int(flood->min.z, at.z), min_int(flood->min.tier, at.tier)};
            flood->max =
                (Cell){max_int(flood->max.x, at.x), max_int(flood->max.z, at.z), max_int(flood->max.tier, at.tier)};
            if (!flood->cells[cell].doors)
                PUSH(arena, flood->reached, cell);
            flood->cells[cell].doors |= (uint8_t)(1 << port->direction);
            if (port->direction < UP && offer(&flood->cells[cell], 1, port->cost, 1 << port->direction))
                PUSH(arena, *front, cell);
        }
    }
}

/* A stair takes the next cell on both tiers, and lands on the one after. */
static void offer_stairs(Arena *arena, const Board *board, Flood *flood, int cell, Integers *front) {
    const Reach reach = flood->cells[cell];
    const int tier = cell / board->steps[UP];
    for (int way = UP; way <= DOWN; way++) {
        const int other = tier + (way == UP ? 1 : -1);
        for (int direction = 0; direction < 4 && other >= 0 && other < board->floor_tiers; direction++) {
            const int next = cell + board->steps[direction],
                      landing = next + board->steps[way] + board->steps[direction];
            if (board->owners[next] || board->owners[next + board->steps[way]] || board->owners[landing] ||
                (reach.arrivals >> opposite(direction) & 1) ||
                !offer(&flood->cells[landing], reach.length + STAIR_CELLS, cost_towards(reach, direction, COST_STAIR),
                       1 << direction | 1 << way))
                continue;
            PUSH(arena, *front, landing);
            PUSH(arena, flood->reached, landing);
            flood->min.tier = min_int(flood->min.tier, other);
            flood->max.tier = max_int(flood->max.tier, other);
        }
    }
}

void strewi_flood(Arena *arena, Board *board, Flood *flood) {
    if (!flood->cells)
        flood->cells = ALLOCATE(arena, Reach, board->steps[UP] * board->tiers);
    Reach *cells = flood->cells;
    for (int i = 0; i < flood->reached.count; i++)
        cells[flood->reached.items[i]] = (Reach){0};
    flood->reached.count = 0;
    flood->min = (Cell){board->width, board->depth, board->tiers};
    flood->max = (Cell){-1, -1, -1};
    Integers *fronts = flood->fronts;
    for (int i = 0; i <= STAIR_CELLS; i++)
        fronts[i].count = 0;
    add_ports(arena, board, flood, &fronts[1]);
    int farthest = 1;
    for (int length = 1; length < flood->longest; length++) {
        Integers *front = &fronts[length % (STAIR_CELLS + 1)], *next_front = &fronts[(length + 1) % (STAIR_CELLS + 1)];
        farthest = front->count ? length + STAIR_CELLS : farthest;
        for (int i = 0; i < front->count; i++) {
            const int cell = front->items[i];
            const Reach reach = cells[cell];
            for (int direction = 0; direction < 4 && reach.length == length; direction++) {
                const int next = cell + board->steps[direction];
                if (!board->owners[next] &&
                    offer(&cells[next], length + 1, cost_towards(reach, direction, 0), 1 << direction)) {
                    PUSH(arena, *next_front, next);
                    PUSH(arena, flood->reached, next);
                }
            }
            if (flood->has_stairs && reach.length == length && length + STAIR_CELLS <= flood->longest)
                offer_stairs(arena, board, flood, cell, &fronts[(length + STAIR_CELLS) % (STAIR_CELLS + 1)]);
        }
        front->count = 0;
    }
    const int spread = flood->reached.count ? max_int(min_int(farthest, flood->longest) - 1, 0) : 0;
    flood->min = (Cell){flood->min.x - spread, flood->min.z - spread, flood->min.tier};
    flood->max = (Cell){flood->max.x + spread, flood->max.z + spread, flood->max.tier};
    board->work += flood->from->pose->ports.count + (flood->has_stairs ? 8 : 3) * (int64_t)flood->reached.count;
}

static PlacedSocket placed_port(const Stand *stand, const Port *port) {
    return (PlacedSocket){port->socket, cell_plus(stand->corner, port->cell), port->direction, port->climbs_towards};
}

/* The port of a room without sockets that faces the first cell of another's, if one faces each. */
static const Port *facing_side(const Stand *plain, PlacedSocket other, int width) {
    const Port *first = NULL;
    const Cell beyond = cell_beside(other.cell, other.direction);
    int count = 0;
    for (const Port *port = plain->pose->ports.items; port < plain->pose->ports.items + plain->pose->ports.count;
         port++)
        for (int i = 0; port->direction == opposite_way(other.direction) && i < width; i++)
            if (cell_equals(cell_plus(plain->corner, port->cell), cell_along(beyond, other.direction, i))) {
                first = i ? first : port;
                count++;
            }
    return count == width ? first : NULL;
}

const Port *strewi_flood_meeting(const Flood *flood, const Stand *to, const Port *port) {
    const Stand *from = flood->from;
    const PlacedSocket placed = placed_port(to, port);
    if (!flood->socket)
        return facing_side(from, placed, port->width);
    for (const Port *own = from->pose->ports.items; own < from->pose->ports.items + from->pose->ports.count; own++)
        if (own->direction == opposite_way(port->direction) && sockets_are_alike(own->socket, flood->socket) &&
            (port->socket ? sockets_join(placed_port(from, own), placed)
                          : facing_side(to, placed_port(from, own), own->width) == port))
            return own;
    return NULL;
}

Approach strewi_flood_approach(const Board *board, const Flood *flood, const Stand *to, const Port *port,
                               int shortest) {
    const int cell = board_index(board, cell_plus(to->corner, port->cell)), inwards = opposite_way(port->direction);
    Approach approach = {COST_NEVER, -1};
    if (flood->socket && port->socket && !sockets_match(flood->socket, port->socket))
        return approach;
    if (flood->cells[cell].doors >> inwards & 1) {
        const bool is_plain = port->width == 1 && port->direction < UP && (!flood->socket || flood->socket->width == 1);
        if (!shortest && (is_plain || strewi_flood_meeting(flood, to, port)))
            approach.cost = flood->cells[cell].cost + port->cost;
        return approach;
    }
    if (port->direction >= UP || !flood->longest || (port->width > 1 && !port_is_free(board, to, port)))
        return approach;
    int length = UINT8_MAX;
    for (int i = 0, at = cell + board->steps[port->direction]; i < port->width; i++, at += port_stride(board, port)) {
        const Reach reach = flood->cells[at];
        if (!reach.length || reach.length > length)
            continue;
        const int cost = COST_CELL * reach.length + cost_towards(reach, inwards, port->cost);
        if (reach.length < length || cost < approach.cost)
            approach = (Approach){cost, at};
        length = reach.length;
    }
    return length < shortest ? (Approach){COST_NEVER, -1} : approach;
}

const Port *strewi_flood_trace(Arena *arena, const Board *board, const Flood *flood, int cell, int direction,
                               Integers *cells) {
    for (bool is_first = false; !is_first;) {
        const Reach reach = flood->cells[cell];
        direction = reach.arrivals >> direction & 1 ? direction : lowest_bit(reach.arrivals);
        is_first = reach.length == 1;
        PUSH(arena, *cells, cell);
        cell -= board->steps[direction];
        if (reach.arrivals & AFTER_STAIR) {
            PUSH(arena, *cells, cell);
            cell -= board->steps[reach.arrivals & OPEN_UP ? UP : DOWN];
            PUSH(arena, *cells, cell);
            cell -= board->steps[direction];
        }
    }
    const Stand *from = flood->from;
    for (const Port *port = from->pose->ports.items;; port++)
        for (int i = 0; port->direction == direction && i < port->width; i++)
            if (board_index(board, cell_plus(from->corner, port->cell)) + i * port_stride(board, port) == cell)
                return port;
}
