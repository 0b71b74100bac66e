/* Where in its wall each doorway goes. One near a corner leaves the longest walls for furniture. */
#include "lib/plan/floorplan/building.h"

#include <stdlib.h>

/* Square metres. A smaller room has no wall to spare for a second doorway. */
#define ROOMY 14.0
#define SPARE_CHANCE 0.6

/* A side between two rooms, or a side for the front door. */
typedef struct {
    Side side;
    int other; /* the space beyond, or -1 */
    int next;  /* the next of the same room, plus one */
} Border;

typedef struct {
    Building *building;
    const Storey *storeys;
    int size; /* of a storey */
    ARRAY(Border) borders;
    int *firsts;      /* for each space, its first border plus one */
    int *areas;       /* for each space */
    bool *is_content; /* it has a way to a room that it joins */
    int *ways_in;     /* for each space, the cell plus one at which it is entered, once that is known */
    int *corners;     /* for each space, how many doorways are in its corners */
    uint8_t *jambs;   /* for each vertex, how many doorways end there */
    uint8_t *doors;   /* for each cell, its sides that have a doorway */
} Doorways;

/* The cell beyond a side, or -1 off the grid. */
static int beside(const Doorways *doorways, int cell, int side) {
    const int *size = doorways->storeys->size;
    const int x = cell % size[0] + step_x(side), z = cell % doorways->size / size[0] + step_z(side);
    return x >= 0 && x < size[0] && z >= 0 && z < size[1] ? cell + step_x(side) + step_z(side) * size[0] : -1;
}

/* The space that has its floor in a cell, or -1. */
static int floor_owner(const Doorways *doorways, int cell) {
    return cell >= 0 && storey_has_floor(&doorways->storeys[cell / doorways->size], cell % doorways->size)
               ? doorways->building->owners[cell] - 1
               : -1;
}

static void add_border(Doorways *doorways, int space, Side side, int other) {
    PUSH(doorways->building->arena, doorways->borders, (Border){side, other, doorways->firsts[space]});
    doorways->firsts[space] = doorways->borders.count;
}

static void list_borders(Doorways *doorways, int tier) {
    const Building *building = doorways->building;
    const Storey *storey = &doorways->storeys[tier];
    const int first = tier * doorways->size, *owners = building->owners + first;
    for (int z = 0, cell = 0; z < storey->size[1]; z++)
        for (int x = 0; x < storey->size[0]; x++, cell++) {
            const int space = owners[cell] - 1;
            if (!storey_has_floor(storey, cell))
                continue;
            doorways->areas[space]++;
            if (space == building->entrance && storey->cells[cell] & STOREY_FRONT)
                add_border(doorways, space, (Side){cell, building->front}, -1);
            for (int side = EAST; side <= SOUTH; side++) {
                const int next = cell + (side == EAST ? 1 : storey->size[0]);
                if ((side == EAST ? x + 1 == storey->size[0] : z + 1 == storey->size[1]) ||
                    owners[next] == owners[cell] || !storey_has_floor(storey, next))
                    continue;
                add_border(doorways, space, (Side){first + cell, side}, owners[next] - 1);
                add_border(doorways, owners[next] - 1, (Side){first + next, opposite(side)}, space);
            }
        }
}

/* The vertex at one end of a side. */
static int jamb_of(const Doorways *doorways, Side side, int end) {
    const int width = doorways->storeys->size[0], corner = (side.direction + end) & 3;
    const int row = side.cell / width + side.cell / doorways->size + (corner >> 1);
    return row * (width + 1) + side.cell % width + (corner == 1 || corner == 2);
}

static bool is_in_corner(const Doorways *doorways, int cell, int direction) {
    const int space = floor_owner(doorways, cell);
    return floor_owner(doorways, beside(doorways, cell, (direction + 1) & 3)) != space ||
           floor_owner(doorways, beside(doorways, cell, (direction + 3) & 3)) != space;
}

static void mark_side(Doorways *doorways, int cell, int direction) {
    doorways->doors[cell] |= (uint8_t)(1 << direction);
    if (floor_owner(doorways, cell) >= 0)
        doorways->corners[floor_owner(doorways, cell)] += is_in_corner(doorways, cell, direction);
}

static void mark_doorway(Doorways *doorways, Side side) {
    const int beyond = beside(doorways, side.cell, side.direction);
    mark_side(doorways, side.cell, side.direction);
    if (beyond >= 0)
        mark_side(doorways, beyond, opposite(side.direction));
    for (int end = 0; end < 2; end++)
        doorways->jambs[jamb_of(doorways, side, end)]++;
}

/* The way through a room to the next should not cross all of it. */
static double rate_crossing(const Doorways *doorways, int space, int cell) {
    const int width = doorways->storeys->size[0], from = doorways->ways_in[space] - 1;
    if (from < 0 || doorways->building->spaces.items[space].is_passage)
        return 0;
    const int steps = abs(cell % width - from % width) + abs(cell / width - from / width);
    return 0.5 * steps / sqrt(doorways->areas[space]);
}

/* What a doorway costs the room on one side of it. */
static double rate_side(const Doorways *doorways, Side side) {
    enum { FARTHEST = 4 };
    const int space = floor_owner(doorways, side.cell);
    const bool is_passage = doorways->building->spaces.items[space].is_passage;
    int nearest = FARTHEST;
    double cost = doorways->doors[side.cell] ? (is_passage ? 0.2 : 3) : 0;
    /* A room keeps a corner for what belongs in one. A hall is mostly corners, and its rooms' walls matter more. */
    const bool is_hall = space == doorways->building->halls[side.cell / doorways->size];
    cost += !is_hall && doorways->corners[space] == 3 && is_in_corner(doorways, side.cell, side.direction) ? 3 : 0;
    for (int turn = 1; turn < 4; turn += 2) {
        int run = 0;
        for (int cell = side.cell; run < FARTHEST; run++) {
            cell = beside(doorways, cell, (side.direction + turn) & 3);
            if (floor_owner(doorways, cell) != space ||
                floor_owner(doorways, beside(doorways, cell, side.direction)) == space)
                break;
        }
        nearest = min_int(nearest, run);
    }
    if (side.direction == doorways->building->front &&
        floor_owner(doorways, beside(doorways, side.cell, side.direction)) < 0)
        return cost + (is_passage ? -0.5 : 0.5) * nearest;
    return cost + (is_passage ? 0 : 0.3 * (nearest > 0) + nearest * min_of(1, 12.0 / doorways->areas[space]));
}

/* The best side from a room to another, or with -1 to the outside. Its cell is -1 if they do not meet. */
static Side find_side(const Doorways *doorways, int space, int other) {
    Side best = {-1, 0};
    double least = INFINITY;
    for (int link = doorways->firsts[space]; link; link = doorways->borders.items[link - 1].next) {
        const Side side = doorways->borders.items[link - 1].side;
        if (doorways->borders.items[link - 1].other != other)
            continue;
        double cost = rate_side(doorways, side) + 0.3 * search_unit(doorways->building->search);
        /* Two that meet have no wall between them, and read as one wide opening. */
        cost += 0.9 * (doorways->jambs[jamb_of(doorways, side, 0)] + doorways->jambs[jamb_of(doorways, side, 1)]);
        if (other >= 0)
            cost += rate_crossing(doorways, other, side.cell) +
                    rate_side(doorways, (Side){beside(doorways, side.cell, side.direction), opposite(side.direction)});
        if (cost < least) {
            least = cost;
            best = side;
        }
    }
    return best;
}

static void note_way(Doorways *doorways, int space, int other) {
    const Building *building = doorways->building;
    doorways->is_content[space] |= type_joins(space_type(building, space), building->spaces.items[other].type);
    doorways->is_content[other] |= type_joins(space_type(building, other), building->spaces.items[space].type);
}

static bool add_doorway(Doorways *doorways, int space, int other, bool is_spare) {
    Building *building = doorways->building;
    const Side side = find_side(doorways, space, other);
    if (side.cell < 0)
        return false;
    mark_doorway(doorways, side);
    doorways->ways_in[space] = doorways->ways_in[space] ? doorways->ways_in[space] : side.cell + 1;
    if (is_spare) {
        PUSH(building->arena, building->spare_doorways, side);
    } else {
        PUSH(building->arena, building->doorways, side);
        note_way(doorways, space, other);
    }
    return true;
}

static bool has_doorway_to(const Doorways *doorways, int space, int other) {
    for (int link = doorways->firsts[space]; link; link = doorways->borders.items[link - 1].next) {
        const Border *border = &doorways->borders.items[link - 1];
        if (border->other == other && doorways->doors[border->side.cell] >> border->side.direction & 1)
            return true;
    }
    return false;
}

/* A neighbour that a room joins and has no doorway to yet, or -1. */
static int find_neighbour(const Doorways *doorways, int space) {
    const Building *building = doorways->building;
    for (int link = doorways->firsts[space]; link; link = doorways->borders.items[link - 1].next) {
        const int other = doorways->borders.items[link - 1].other;
        if (other >= 0 && type_joins(space_type(building, space), building->spaces.items[other].type) &&
            !has_doorway_to(doorways, space, other))
            return other;
    }
    return -1;
}

/* One of several alike, as a bedroom is, stays private. A single room, as a kitchen is, may open to all that it joins.
 */
static bool wants_spare(const Doorways *doorways, int space) {
    const Building *building = doorways->building;
    const RoomType *type = space_type(building, space);
    const double cell = building->search->ruleset->grid.cell;
    return type->written_joins && type->joins.count > 1 && type->count.max == 1 && doorways->areas[space] >= 6 &&
           doorways->areas[space] * cell * cell >= ROOMY && search_unit(building->search) < SPARE_CHANCE;
}

bool strewi_building_place_doorways(Building *building) {
    const int tiers = building->search->floorplan->tiers, count = building->spaces.count;
    const Storey *storeys = building->search->storeys;
    Doorways doorways = {building, storeys, .size = storeys->size[0] * storeys->size[1]};
    doorways.firsts = ALLOCATE(building->arena, int, count);
    doorways.areas = ALLOCATE(building->arena, int, count);
    doorways.corners = ALLOCATE(building->arena, int, count);
    doorways.ways_in = ALLOCATE(building->arena, int, count);
    doorways.jambs =
        ALLOCATE(building->arena, uint8_t, (int64_t)(storeys->size[0] + 1) * (storeys->size[1] + 1) * tiers);
    doorways.is_content = ALLOCATE(building->arena, bool, count);
    doorways.doors = ALLOCATE(building->arena, uint8_t, (int64_t)doorways.size * tiers);
    doorways.borders.items =
        strewi_array_grow(building->arena, NULL, &doorways.borders.capacity, 16 * (int64_t)count, sizeof(Border));
    for (int tier = 0; tier < tiers; tier++) {
        list_borders(&doorways, tier);
        if (tier) {
            note_way(&doorways, building->halls[tier], building->halls[tier - 1]);
            doorways.is_content[building->halls[tier]] = true;
        }
    }
    if (building->entrance >= 0) {
        building->front_door = find_side(&doorways, building->entrance, -1);
        if (building->front_door.cell < 0)
            return building_lacks(building, building->entrance, LACK_FRONT_DOOR);
        mark_doorway(&doorways, building->front_door);
        doorways.ways_in[building->entrance] = building->front_door.cell + 1;
    }
    for (int space = 0; space < count; space++) {
        const int parent = building->spaces.items[space].parent;
        if (parent >= 0 && !add_doorway(&doorways, space, parent, false))
            return building_lacks(building, space, LACK_DOORWAY);
    }
    for (int space = 0; space < count; space++) {
        const bool needs = space_type(building, space)->written_joins && !doorways.is_content[space];
        const int other = needs || wants_spare(&doorways, space) ? find_neighbour(&doorways, space) : -1;
        if (other >= 0)
            add_doorway(&doorways, space, other, !needs);
        else if (needs)
            return building_lacks(building, space, LACK_DOORWAY);
    }
    return true;
}
