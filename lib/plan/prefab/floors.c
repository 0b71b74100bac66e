/* The inside of a prefab. Its tiers have floors from the lowest to the highest that a socket or stair is on; any others
 * are space that it only claims. Floors that no written stair joins get a stair in the first place that fits, and
 * failing that a ladder, which is a stair that closes no sides. No ladder is added for a pocket: floor that a written
 * stair cuts off, and that nothing needs. */
#include "lib/plan/prefab/prefab.h"

enum { MAX_STAIR_TRIES = 64 };

typedef struct {
    Prefab *prefab;
    Arena *arena;
    LevelLayout grid; /* the footprint */
    uint8_t *spare;   /* the grid's cells before a stair was tried */
    bool *reached;
    Integers queue;
    bool has_ladder;
} Floors;

static int index_at(const Floors *floors, Cell cell) {
    return layout_index(&floors->grid, cell.x, cell.z, cell.tier);
}

static int ways_at(const Floors *floors, Cell cell) {
    int index = index_at(floors, cell);
    return index < 0 ? 0 : floors->grid.cells[index];
}

/* Returns how many cells can be walked to from `first`. */
static int flood(Floors *floors, int first) {
    memset(floors->reached, 0, (size_t)floors->grid.cell_count * sizeof(bool));
    floors->queue.count = 0;
    PUSH(floors->arena, floors->queue, first);
    floors->reached[first] = true;
    for (int head = 0; head < floors->queue.count; head++) {
        int cell = floors->queue.items[head];
        for (unsigned ways = floors->grid.cells[cell] & OPEN_WAYS; ways; ways &= ways - 1) {
            int next = index_at(floors, cell_beside(layout_cell(&floors->grid, cell), lowest_way(ways)));
            if (!floors->reached[next])
                PUSH(floors->arena, floors->queue, next);
            floors->reached[next] = true;
        }
    }
    return floors->queue.count;
}

/* A socket in the cell's ceiling or floor, other than `own`; or NULL. */
static const Socket *find_shaft(const Floors *floors, Cell cell, const Socket *own) {
    for (int way = UP; way <= DOWN; way++) {
        const Socket *socket = strewi_prefab_socket(floors->prefab, cell, way);
        if (socket && socket != own)
            return socket;
    }
    return NULL;
}

/* The one side of its cell that a socket's stair leaves open. */
static int stair_end(const Socket *socket) {
    return socket->direction == UP ? opposite(socket->climbs_towards) : socket->climbs_towards;
}

/* Whether an open side is one that a stair needs. */
static bool is_end_of_stair(const Floors *floors, Cell cell, int side) {
    const Socket *socket = find_shaft(floors, cell, NULL);
    return ways_at(floors, cell) & (OPEN_UP | OPEN_DOWN) || (socket && socket->has_stair && stair_end(socket) == side);
}

/* Why a flight or well cannot be open on just this side, or NULL. `own` is the socket that it is for, or NULL. */
static const char *find_objection(const Floors *floors, Cell cell, int direction, bool is_well, const Socket *own) {
    int ways = ways_at(floors, cell);
    if (!(ways & CELL_OPEN))
        return is_well ? "the room has no cell above it" : "the room has no such cell";
    if (ways & (OPEN_UP | OPEN_DOWN))
        return is_well ? "another stair is above it" : "another stair is there";
    if (find_shaft(floors, cell, own))
        return "a socket's way up or down is there";
    for (int side = 0; side < 4; side++) {
        const Socket *socket = strewi_prefab_socket(floors->prefab, cell, side);
        bool open = ways >> side & 1;
        if (side == direction && !socket && !open)
            return is_well ? "there is neither a floor nor a socket at its head"
                           : "there is neither a floor nor a socket at its foot";
        if (socket && (side != direction || socket->width > 1))
            return is_well && !own ? "it would close a socket of the cell above it"
                                   : "it would close a socket of its cell";
        if (side != direction && open && is_end_of_stair(floors, cell_beside(cell, side), opposite(side)))
            return "it would close the end of another stair";
    }
    return NULL;
}

static const char *stair_objection(const Floors *floors, PrefabStair stair) {
    const char *objection = find_objection(floors, stair.flight, opposite(stair.direction), false, NULL);
    return objection ? objection : find_objection(floors, cell_beside(stair.flight, UP), stair.direction, true, NULL);
}

static void close_all_but(Floors *floors, Cell cell, int direction) {
    for (int side = 0; side < 4; side++)
        if (side != direction && ways_at(floors, cell) >> side & 1) {
            floors->grid.cells[index_at(floors, cell)] ^= (uint8_t)(1 << side);
            floors->grid.cells[index_at(floors, cell_beside(cell, side))] ^= (uint8_t)(1 << opposite(side));
        }
}

static void add_ladder(Floors *floors, PrefabStair stair) {
    floors->grid.cells[index_at(floors, stair.flight)] |= OPEN_UP;
    floors->grid.cells[index_at(floors, cell_beside(stair.flight, UP))] |= OPEN_DOWN;
    PUSH(floors->arena, floors->prefab->stairs, stair);
}

static void add_stair(Floors *floors, PrefabStair stair) {
    close_all_but(floors, stair.flight, opposite(stair.direction));
    close_all_but(floors, cell_beside(stair.flight, UP), stair.direction);
    add_ladder(floors, stair);
}

static int count_floors(const Floors *floors) {
    int count = 0;
    for (int cell = 0; cell < floors->grid.cell_count; cell++)
        count += floors->grid.cells[cell] != 0;
    return count;
}

/* Keeps the stair if it cuts nothing off: all that its flight and its well could reach apart is then joined. */
static bool try_stair(Floors *floors, PrefabStair stair) {
    int flight = index_at(floors, stair.flight);
    int apart = flood(floors, flight) + flood(floors, index_at(floors, cell_beside(stair.flight, UP)));
    memcpy(floors->spare, floors->grid.cells, (size_t)floors->grid.cell_count);
    add_stair(floors, stair);
    if (flood(floors, flight) == apart)
        return true;
    memcpy(floors->grid.cells, floors->spare, (size_t)floors->grid.cell_count);
    floors->prefab->stairs.count--;
    return false;
}

static bool holds_stair_socket(const Floors *floors, Cell cell) {
    const Socket *socket = find_shaft(floors, cell, NULL);
    return socket && socket->has_stair;
}

/* Joins the cells that are reached to some that are not. Returns false if none lie above or below them. */
static bool join_more(Floors *floors) {
    ARRAY(PrefabStair) stairs = {0};
    int ladder = -1, tier_size = floors->grid.width * floors->grid.depth;
    for (int cell = 0; cell + tier_size < floors->grid.cell_count && stairs.count < MAX_STAIR_TRIES; cell++) {
        if (!floors->grid.cells[cell] || !floors->grid.cells[cell + tier_size] ||
            floors->reached[cell] == floors->reached[cell + tier_size])
            continue;
        const Cell at = layout_cell(&floors->grid, cell);
        if (ladder < 0 && !holds_stair_socket(floors, at) && !holds_stair_socket(floors, cell_beside(at, UP)))
            ladder = cell;
        for (PrefabStair stair = {layout_cell(&floors->grid, cell), 0}; stair.direction < 4; stair.direction++)
            if (!stair_objection(floors, stair))
                PUSH(floors->arena, stairs, stair);
    }
    for (int i = 0; i < stairs.count; i++)
        if (try_stair(floors, stairs.items[i]))
            return true;
    if (ladder >= 0)
        add_ladder(floors, (PrefabStair){layout_cell(&floors->grid, ladder), NORTH});
    floors->has_ladder |= ladder >= 0;
    return ladder >= 0;
}

/* Returns the first cell with a floor. */
static int lay_floors(Floors *floors, const Addresses *stairs) {
    const Prefab *prefab = floors->prefab;
    int lowest = MAX_TIERS, highest = -1, first = -1;
    for (int i = 0; i < prefab->sockets.count + stairs->count; i++) {
        bool is_stair = i >= prefab->sockets.count;
        int tier =
            is_stair ? stairs->items[i - prefab->sockets.count].address.tier : prefab->sockets.items[i].cell.tier;
        lowest = min_int(lowest, tier);
        highest = max_int(highest, tier + is_stair);
    }
    for (int index = 0; index < floors->grid.cell_count; index++) {
        Cell cell = layout_cell(&floors->grid, index);
        if (!prefab_has(prefab, cell))
            continue;
        if (highest < 0)
            lowest = highest = cell.tier;
        if (cell.tier < lowest || cell.tier > highest)
            continue;
        first = first < 0 ? index : first;
        floors->grid.cells[index] = CELL_OPEN;
        for (int side = 0; side < 4; side++)
            floors->grid.cells[index] |= (uint8_t)(prefab_has(prefab, cell_beside(cell, side)) << side);
    }
    return first;
}

/* A marker in claimed space belongs to the floor under or over it, or failing that to the room's first. */
static void move_markers_to_floors(const Floors *floors, int first) {
    for (int i = 0; i < floors->prefab->markers.count; i++) {
        Cell *cell = &floors->prefab->markers.items[i].cell, lowest = layout_cell(&floors->grid, first);
        for (cell->tier = max_int(cell->tier, lowest.tier); cell->tier >= 0 && !ways_at(floors, *cell);)
            cell->tier--;
        *cell = cell->tier < 0 ? lowest : *cell;
    }
}

/* Whether the cells of the last flood are a pocket. */
static bool is_pocket(const Floors *floors) {
    const Prefab *prefab = floors->prefab;
    bool is_cut_off = false;
    for (int i = 0; i < prefab->sockets.count; i++)
        for (int j = 0; j < prefab->sockets.items[i].width; j++) {
            const Socket *socket = &prefab->sockets.items[i];
            if (floors->reached[index_at(floors, cell_along(socket->cell, socket->direction, j))])
                return false;
        }
    for (int i = 0; i < prefab->markers.count; i++)
        if (floors->reached[index_at(floors, prefab->markers.items[i].cell)])
            return false;
    for (int i = 0; i < floors->queue.count; i++) {
        Cell cell = layout_cell(&floors->grid, floors->queue.items[i]);
        if (ways_at(floors, cell) & (OPEN_UP | OPEN_DOWN))
            return false;
        for (int side = 0; side < 4; side++)
            is_cut_off |= (ways_at(floors, cell_beside(cell, side)) & (OPEN_UP | OPEN_DOWN)) != 0;
    }
    return is_cut_off;
}

/* Makes the pockets space that the room only claims. Returns the first cell that still has a floor. */
static int drop_pockets(Floors *floors) {
    int first = -1;
    bool *seen = ALLOCATE(floors->arena, bool, floors->grid.cell_count);
    for (int cell = 0; cell < floors->grid.cell_count; cell++) {
        if (seen[cell] || !floors->grid.cells[cell])
            continue;
        flood(floors, cell);
        bool drops = is_pocket(floors);
        first = first < 0 && !drops ? cell : first;
        for (int i = 0; i < floors->queue.count; i++) {
            seen[floors->queue.items[i]] = true;
            floors->grid.cells[floors->queue.items[i]] *= !drops;
        }
    }
    return first;
}

static bool join_all(Floors *floors, int first) {
    enum { MAX_FLOODED_CELLS = 20000000 };
    for (int count = count_floors(floors), spent = 0; flood(floors, first) < count; spent += floors->grid.cell_count)
        if (spent > MAX_FLOODED_CELLS || !join_more(floors))
            return false;
    return true;
}

/* The room must hold together with a flight in each socket that has a "stair", so their cells are closed as they would
 * then be. Returns false after an error. */
static bool close_socket_stairs(Floors *floors, Diagnostics *diagnostics) {
    for (int i = 0; i < floors->prefab->sockets.count; i++) {
        const Socket *socket = &floors->prefab->sockets.items[i];
        if (!socket->has_stair)
            continue;
        const char *objection =
            find_objection(floors, socket->cell, stair_end(socket), socket->direction == DOWN, socket);
        if (objection)
            return strewi_error(diagnostics, socket->location, "a stair cannot climb here in room \"%s\": %s",
                                floors->prefab->name, objection);
        close_all_but(floors, socket->cell, stair_end(socket));
    }
    return true;
}

/* Until its socket is joined, such a cell is floor like any other. */
static void reopen_socket_stairs(Floors *floors) {
    for (int i = 0; i < floors->prefab->sockets.count; i++) {
        const Socket *socket = &floors->prefab->sockets.items[i];
        for (int side = 0; side < 4 && socket->has_stair; side++) {
            Cell next = cell_beside(socket->cell, side);
            if ((ways_at(floors, next) & (CELL_OPEN | OPEN_UP | OPEN_DOWN)) != CELL_OPEN)
                continue;
            floors->grid.cells[index_at(floors, socket->cell)] |= (uint8_t)(1 << side);
            floors->grid.cells[index_at(floors, next)] |= (uint8_t)(1 << opposite(side));
        }
    }
}

void strewi_prefab_join_floors(PrefabReader *reading) {
    Prefab *prefab = reading->prefab;
    Arena *arena = reading->reader->arena;
    const Footprint *footprint = &prefab->footprint;
    const Addresses *stairs = &reading->entity->prefab.stairs;
    int count = footprint->width * footprint->depth * footprint->tiers;
    Floors floors = {prefab,
                     arena,
                     {.width = footprint->width,
                      .depth = footprint->depth,
                      .tiers = footprint->tiers,
                      .cell_count = count,
                      .cells = ALLOCATE(arena, uint8_t, count)},
                     ALLOCATE(arena, uint8_t, count),
                     ALLOCATE(arena, bool, count),
                     .has_ladder = false};
    int first = lay_floors(&floors, stairs);
    for (int i = 0; i < stairs->count; i++) {
        Address side = stairs->items[i].address;
        PrefabStair stair = {{side.x, side.z, side.tier}, side.side};
        const char *objection = stair_objection(&floors, stair);
        if (objection) {
            strewi_error(reading->reader->diagnostics, stairs->items[i].location,
                         "a stair cannot climb here in room \"%s\": %s", prefab->name, objection);
            return;
        }
        add_stair(&floors, stair);
    }
    if (!close_socket_stairs(&floors, reading->reader->diagnostics))
        return;
    const uint8_t *written = strewi_copy(arena, floors.grid.cells, (size_t)count);
    bool is_joined = join_all(&floors, first);
    if (stairs->count && (floors.has_ladder || !is_joined)) {
        memcpy(floors.grid.cells, written, (size_t)count);
        prefab->stairs.count = stairs->count;
        is_joined = join_all(&floors, first = drop_pockets(&floors));
    }
    if (!is_joined) {
        bool has_stair_socket = false;
        for (int i = 0; i < prefab->sockets.count; i++)
            has_stair_socket |= prefab->sockets.items[i].has_stair;
        strewi_error(reading->reader->diagnostics, strewi_location_of(reading->entity->json, "cells"),
                     "the cells of room \"%s\" fall into pieces with no way between; join them side by side, or "
                     "with \"stairs\"%s",
                     prefab->name, has_stair_socket ? ", or move the socket whose \"stair\" parts them" : "");
        return;
    }
    reopen_socket_stairs(&floors);
    move_markers_to_floors(&floors, first);
    for (int cell = 0; cell < count; cell++)
        if (footprint->cells[cell])
            PUSH(arena, prefab->cells, (PrefabCell){layout_cell(&floors.grid, cell), floors.grid.cells[cell]});
}
