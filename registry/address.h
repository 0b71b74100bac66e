/* Directions, and the addresses that name places in rulesets, messages and tools. */
#ifndef STREW_REGISTRY_ADDRESS_H
#define STREW_REGISTRY_ADDRESS_H

#include "registry/fields.h"

/* In a mask of sides, direction d is bit d. Bits 4 to 7 are the diagonals NE, SE, SW and NW. */
typedef enum { NORTH = 0, EAST = 1, SOUTH = 2, WEST = 3 } Direction;

/* Beside its four sides, a cell has these two ways out, which match the bits OPEN_UP and OPEN_DOWN. A junction has no
 * stairs, and there these numbers are further sides. */
enum { UP = 4, DOWN = 5, WAY_COUNT = 6 };

static inline int step_x(int direction) {
    return (direction == EAST) - (direction == WEST);
}

static inline int step_z(int direction) {
    return (direction == SOUTH) - (direction == NORTH);
}

static inline int step_tier(int way) {
    return (way == UP) - (way == DOWN);
}

static inline int opposite(int direction) {
    return direction ^ 2;
}

static inline int opposite_way(int way) {
    return way < UP ? opposite(way) : UP + DOWN - way;
}

/* The quarter turns that bring a piece's front, which is south, to `direction`. */
static inline int turns_to_face(int direction) {
    return (SOUTH - direction) & 3;
}

/* A mask of sides and diagonals after quarter turns of +90 degrees. */
static inline int turn_mask(int mask, int turns) {
    for (int i = 0; i < (turns & 3); i++)
        mask = (mask >> 1 & 0x77) | (mask << 3 & 0x88);
    return mask;
}

/* These numbers go into keys. */
typedef enum {
    ADDRESS_CELL = 0,   /* 3,4 or, for one of its sub-cells, 3,4/2 */
    ADDRESS_SIDE = 1,   /* 3,4/N, then bay and storey; or 3,4/U. At a junction, `side` 4 is 3,0/N2 and so on */
    ADDRESS_CORNER = 2, /* 3,4/NW, then storey; always kept as a north-west corner */
    ADDRESS_SHAPE =
        3, /* tower/2, then bay and storey: `x` is the shape and `z` its side or corner; or a chunk's X and Z */
    ADDRESS_POINT = 4, /* a scattered point: its lattice cell and its slot there, or on a surface its MeshPlace */
    ADDRESS_ANCHOR = 5 /* only in "at": `x` is a position among the filtered sites, negative from the end */
} AddressKind;

enum { ANY_INDEX = INT16_MIN };

typedef struct {
    int32_t x, z, bay; /* bay and storey are ANY_INDEX where there are none, or none is written */
    int16_t storey;
    uint8_t tier;
    uint8_t kind : 4, side : 4;
} Address;

/* The same side as seen from the cell south or east of it, or under it. Other kinds are returned as they are. */
static inline Address address_canonical(Address address) {
    if (address.kind == ADDRESS_SIDE && (address.side == SOUTH || address.side == EAST)) {
        address.x += step_x(address.side);
        address.z += step_z(address.side);
        address.side = opposite(address.side) & 3;
    } else if (address.kind == ADDRESS_SIDE && address.side == DOWN && address.tier) {
        address.tier--;
        address.side = UP;
    }
    return address;
}

/* A place on a mesh: a triangle, and the weights of its second and third corners in so many steps. */
typedef struct {
    int32_t triangle, u, v;
} MeshPlace;
enum { MESH_PLACE_STEPS = 1 << 30 };

/* The value at a place, from those at the corners of its triangle. */
static inline double mesh_place_mix(MeshPlace place, double first, double second, double third) {
    return first + (second - first) * (place.u * (1.0 / MESH_PLACE_STEPS)) +
           (third - first) * (place.v * (1.0 / MESH_PLACE_STEPS));
}

typedef struct {
    Address address;
    Location location;
} WrittenAddress;
typedef ARRAY(WrittenAddress) Addresses;

/* Returns false after an error. */
bool strewi_address_parse(Reader *reader, const char *text, Location location, Address *address);
const char *strewi_address_text(Arena *arena, const struct Ruleset *ruleset, Address address);

/* Reads sides such as "ES" or "E S SE". Returns -1 if the text is not that. */
int strewi_sides_parse(const char *text);
const char *strewi_sides_text(Arena *arena, int mask);

extern const FieldType strewi_addresses_type, /* Addresses, anchor indices among them */
    strewi_cell_type,                         /* WrittenAddress of a cell */
    strewi_side_type,                         /* WrittenAddress of a side */
    strewi_way_type,                          /* WrittenAddress of a side, a ceiling or a floor */
    strewi_cells_type,                        /* Addresses of cells */
    strewi_sides_type;                        /* Addresses of sides */

#endif
