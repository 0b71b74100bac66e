/* Moved darts. The ground is cut into cells whose diagonal is the spacing, each with room for one point. In each round,
 * every empty cell throws a dart; one that lands too near a point is moved to where it just touches its two nearest;
 * and a dart stays if it is clear of all points and outranks every dart that it is too near.
 *
 * A dart is a hash of its cell, and each pass reads two cells away, so a tile with a halo of two cells for each pass is
 * exactly its part of the endless field. Distances are tested in 16-bit integers, in loops without branches that a
 * compiler turns into vector code. */
#include "geometry/poisson.h"

#include "base/hash.h"
#include "base/vectors.h"

enum {
    ROUNDS = 4,
    HALO = 4 * ROUNDS - 2,
    TILE = 256,
    WIDEST_ROW = TILE + 2 * HALO + 16,
    CELL = 6144,                            /* its side, in units */
    TOO_NEAR = (2 * CELL * CELL >> 16) - 1, /* the spacing, as square_of gives it */
    TOO_FAR_TO_WEDGE = TOO_NEAR * 18 / 5,
    EMPTY = INT16_MIN + CELL / 2 /* as both coordinates: far from every cell's reach, however sums wrap */
};
/* The spacing in units, and enough more that rounding leaves a moved dart clear. */
enum { TOUCHING = 8700 };
/* Covers the rounding of positions to floats. */
#define MARGIN 1.0007

typedef struct SpacedScratch {
    ARRAY(int16_t) planes;
} SpacedScratch;

/* Planes of cells, each `width` by `depth`. A row's neighbours wrap into other rows, which spoils only the halo. */
typedef struct {
    int first_x, first_z, width, depth;
    uint64_t channel;
    int16_t *x, *z, *dart_x, *dart_z, *ranks;
} Tile;

/* The cells that can hold a point too near: those within two, less the corners. */
/* clang-format off */
#define EACH_NEIGHBOUR(DO) \
               DO(-1, -2) DO( 0, -2) DO( 1, -2) \
    DO(-2, -1) DO(-1, -1) DO( 0, -1) DO( 1, -1) DO( 2, -1) \
    DO(-2,  0) DO(-1,  0)            DO( 1,  0) DO( 2,  0) \
    DO(-2,  1) DO(-1,  1) DO( 0,  1) DO( 1,  1) DO( 2,  1) \
               DO(-1,  2) DO( 0,  2) DO( 1,  2)
/* clang-format on */

KERNEL int16_t towards(int16_t other, int16_t own, int cells) {
    return (int16_t)(other - own + cells * CELL);
}

/* In 65536ths, rounded down so that it never overstates a distance; and less one, so that the largest fits. */
KERNEL int16_t square_of(int16_t x, int16_t z) {
    return (int16_t)((int16_t)(x * x >> 16) + (int16_t)(z * z >> 16) - 1);
}

KERNEL int16_t choose(bool first, int16_t a, int16_t b) {
    return first ? a : b;
}

/* Wellons's "lowbias32" finaliser over hashes of the column and the row. */
KERNEL void throw_darts(int count, const uint32_t *restrict columns, uint32_t row, int16_t *restrict x,
                        int16_t *restrict z, int16_t *restrict ranks) {
    for (int i = 0; i < count; i++) {
        uint32_t bits = columns[i] + row;
        bits = (bits ^ bits >> 16) * 0x7feb352dU;
        bits = (bits ^ bits >> 15) * 0x846ca68bU;
        bits ^= bits >> 16;
        x[i] = (int16_t)((uint32_t)(uint16_t)bits * CELL >> 16);
        z[i] = (int16_t)((uint32_t)(uint16_t)(bits >> 16) * CELL >> 16);
        ranks[i] = (int16_t)(bits * 0x9e3779b1U >> 17);
    }
}

#define WAY(xs, zs, east, south)                                                                                       \
    int16_t way_x = towards((xs)[i + (south)*width + (east)], own_x, east);                                            \
    int16_t way_z = towards((zs)[i + (south)*width + (east)], own_z, south);                                           \
    int16_t square = square_of(way_x, way_z);

/* The ways from each dart of a row to its two nearest points. A second that is too far to matter repeats the first. */
typedef struct {
    int16_t x[2][WIDEST_ROW], z[2][WIDEST_ROW];
} Nearest;

KERNEL void find_nearest(ptrdiff_t width, const int16_t *restrict x, const int16_t *restrict z,
                         const int16_t *restrict dart_x, const int16_t *restrict dart_z, Nearest *restrict nearest) {
    for (ptrdiff_t i = 0; i < width; i++) {
        int16_t own_x = dart_x[i], own_z = dart_z[i], first = TOO_FAR_TO_WEDGE, second = TOO_FAR_TO_WEDGE;
        int16_t first_x = 2 * CELL, first_z = 0, second_x = 0, second_z = 0;
#define RANK(east, south)                                                                                              \
    {                                                                                                                  \
        WAY(x, z, east, south)                                                                                         \
        int16_t swap_x = (int16_t)((first_x ^ way_x) & -(square < first));                                             \
        int16_t swap_z = (int16_t)((first_z ^ way_z) & -(square < first));                                             \
        int16_t loser = choose(square > first, square, first);                                                         \
        first = choose(square < first, square, first);                                                                 \
        first_x ^= swap_x;                                                                                             \
        first_z ^= swap_z;                                                                                             \
        second_x = choose(loser < second, (int16_t)(way_x ^ swap_x), second_x);                                        \
        second_z = choose(loser < second, (int16_t)(way_z ^ swap_z), second_z);                                        \
        second = choose(loser < second, loser, second);                                                                \
    }
        EACH_NEIGHBOUR(RANK)
        nearest->x[0][i] = first_x;
        nearest->z[0][i] = first_z;
        nearest->x[1][i] = choose(second < TOO_FAR_TO_WEDGE, second_x, first_x);
        nearest->z[1][i] = choose(second < TOO_FAR_TO_WEDGE, second_z, first_z);
    }
}

/* A dart too near a point goes to where it touches both of its nearest, on its own side of them; or, if there is no
 * such spot, straight away from the nearest. */
KERNEL void move_darts(ptrdiff_t width, const Nearest *restrict nearest, int16_t *restrict dart_x,
                       int16_t *restrict dart_z) {
    for (ptrdiff_t i = 0; i < width; i++) {
        int32_t x = nearest->x[0][i], z = nearest->z[0][i];
        int32_t gap_x = nearest->x[1][i] - x, gap_z = nearest->z[1][i] - z;
        int32_t near = x * x + z * z, gap = (gap_x * gap_x >> 2) + (gap_z * gap_z >> 2);
        int32_t wedge = -((gap > 0) & (gap < TOUCHING * TOUCHING)), side = gap_z * x - gap_x * z > 0 ? -1 : 1;
        int32_t along_x = (gap_z * side & wedge) | (-x & ~wedge), along_z = (-gap_x * side & wedge) | (-z & ~wedge);
        int32_t length = ((gap & wedge) * 4 | (near & ~wedge)) + 1;
        float reach = sqrtf((float)(TOUCHING * TOUCHING - (gap & wedge)) / (float)length);
        int32_t moves = -(near < TOUCHING * TOUCHING);
        dart_x[i] = (int16_t)(dart_x[i] + ((x + (gap_x & wedge) / 2 + (int32_t)((float)along_x * reach)) & moves));
        dart_z[i] = (int16_t)(dart_z[i] + ((z + (gap_z & wedge) / 2 + (int32_t)((float)along_z * reach)) & moves));
    }
}

/* Drops the darts that have left their cell, share it with a point or are too near one. */
KERNEL void drop_darts(ptrdiff_t width, const int16_t *restrict x, const int16_t *restrict z, int16_t *restrict dart_x,
                       int16_t *restrict dart_z) {
    for (ptrdiff_t i = 0; i < width; i++) {
        int16_t own_x = dart_x[i], own_z = dart_z[i], min = INT16_MAX;
#define MEASURE(east, south)                                                                                           \
    {                                                                                                                  \
        WAY(x, z, east, south)                                                                                         \
        min = choose(square < min, square, min);                                                                       \
    }
        EACH_NEIGHBOUR(MEASURE)
        bool kept = (min >= TOO_NEAR) & (x[i] == EMPTY) & ((uint16_t)own_x < CELL) & ((uint16_t)own_z < CELL);
        dart_x[i] = choose(kept, own_x, EMPTY);
        dart_z[i] = choose(kept, own_z, EMPTY);
    }
}

KERNEL void accept_darts(ptrdiff_t width, const int16_t *restrict dart_x, const int16_t *restrict dart_z,
                         const int16_t *restrict ranks, int16_t *restrict x, int16_t *restrict z) {
    for (ptrdiff_t i = 0; i < width; i++) {
        int16_t own_x = dart_x[i], own_z = dart_z[i], best = -1;
#define COMPARE(east, south)                                                                                           \
    {                                                                                                                  \
        WAY(dart_x, dart_z, east, south)                                                                               \
        int16_t rival = (int16_t)(ranks[i + (south)*width + (east)] & -(square < TOO_NEAR));                           \
        best = choose(rival > best, rival, best);                                                                      \
    }
        EACH_NEIGHBOUR(COMPARE)
        bool wins = (ranks[i] > best) & (own_x != EMPTY);
        x[i] = choose(wins, own_x, x[i]);
        z[i] = choose(wins, own_z, z[i]);
    }
}

/* Each pass leaves two more rows at each end unsound, and the next skips them. */
KERNEL void fill(const Tile *tile) {
    uint32_t columns[WIDEST_ROW];
    Nearest nearest;
    ptrdiff_t width = tile->width;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t channel = hash_join(tile->channel, (uint64_t)round);
        for (int i = 0; i < width; i++)
            columns[i] = (uint32_t)hash_pair(channel, 0, tile->first_x + i);
        for (int row = 4 * round; row < tile->depth - 4 * round; row++) {
            int16_t *dart_x = tile->dart_x + row * width, *dart_z = tile->dart_z + row * width;
            const int16_t *x = tile->x + row * width, *z = tile->z + row * width;
            throw_darts(tile->width, columns, (uint32_t)hash_pair(channel, 1, tile->first_z + row), dart_x, dart_z,
                        tile->ranks + row * width);
            if (round == 0)
                continue;
            find_nearest(width, x, z, dart_x, dart_z, &nearest);
            move_darts(width, &nearest, dart_x, dart_z);
            drop_darts(width, x, z, dart_x, dart_z);
        }
        for (ptrdiff_t at = (4 * round + 2) * width; at < (tile->depth - 4 * round - 2) * width; at += width)
            accept_darts(width, tile->dart_x + at, tile->dart_z + at, tile->ranks + at, tile->x + at, tile->z + at);
    }
}
WIDEST_BUILD(fill_tile, fill, (const Tile *tile), (tile))

static void add_tile(SpacedField *field, uint64_t channel, double side, Bounds region, const int first[2],
                     const int size[2]) {
    /* Whole vectors fill a row, and a few spare cells at each end of a plane take the first and last rows' wrapping. */
    enum { SPARE = 16 };
    Tile tile = {.first_x = first[0] - HALO,
                 .first_z = first[1] - HALO,
                 .width = (size[0] + 2 * HALO + 15) / 16 * 16,
                 .depth = size[1] + 2 * HALO,
                 .channel = channel};
    int plane = tile.width * tile.depth + 2 * SPARE;
    RESERVE(field->arena, field->scratch->planes, 5 * plane);
    int16_t *planes = field->scratch->planes.items;
    for (int i = 0; i < 5 * plane; i++)
        planes[i] = EMPTY;
    tile.x = planes + SPARE;
    tile.z = tile.x + plane;
    tile.dart_x = tile.z + plane;
    tile.dart_z = tile.dart_x + plane;
    tile.ranks = tile.dart_z + plane;
    fill_tile(&tile);
    for (int row = 0; row < size[1]; row++) {
        const int16_t *x = tile.x + (ptrdiff_t)(row + HALO) * tile.width + HALO, *z = x + plane;
        int filled[TILE] = {0}, count = 0;
        for (int i = 0; i < size[0]; i++) {
            filled[count] = i;
            count += x[i] != EMPTY;
        }
        RESERVE(field->arena, field->points, (int64_t)field->points.count + count);
        SpacedPoint *point = field->points.items + field->points.count;
        for (int i = 0; i < count; i++) {
            int column = first[0] + filled[i], line = first[1] + row;
            Vec2 spot = {(column + (x[filled[i]] + 0.5) * (1.0 / CELL)) * side,
                         (line + (z[filled[i]] + 0.5) * (1.0 / CELL)) * side};
            *point = (SpacedPoint){spot, column, line};
            point += bounds_contain(&region, spot);
        }
        field->points.count = (int)(point - field->points.items);
    }
}

void strewi_spaced_points(SpacedField *field, uint64_t channel, double spacing, Bounds region) {
    if (!field->scratch)
        field->scratch = ALLOCATE(field->arena, SpacedScratch, 1);
    field->points.count = 0;
    RESERVE(field->arena, field->points, 1);
    if (bounds_are_empty(region))
        return;
    double side = spacing * MARGIN * sqrt(0.5);
    int west = floor_to_int(region.min.x / side), east = floor_to_int(region.max.x / side) + 1;
    int north = floor_to_int(region.min.z / side), south = floor_to_int(region.max.z / side) + 1;
    for (int z = north; z < south; z += TILE)
        for (int x = west; x < east; x += TILE)
            add_tile(field, channel, side, region, (const int[2]){x, z},
                     (const int[2]){min_int(east - x, TILE), min_int(south - z, TILE)});
}
