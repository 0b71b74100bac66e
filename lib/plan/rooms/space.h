/* Which cells of an unbounded grid are in use. They are kept in small tiles, as a room's cells lie close together. */
#ifndef STREW_LIB_PLAN_ROOMS_SPACE_H
#define STREW_LIB_PLAN_ROOMS_SPACE_H

#include "lib/plan/prefab/prefab.h"

typedef enum { SPACE_FREE, SPACE_KEPT, SPACE_TAKEN } SpaceUse;

enum { TILE_BITS = 4, TILE_MASK = (1 << TILE_BITS) - 1 };

/* All zeros is empty. */
typedef struct {
    Table indices;
    ARRAY(uint8_t *) tiles;
    Cell last_corner; /* of the tile that was last asked for */
    uint8_t *last;
} Space;

/* The cell's SpaceUse, to read or to set. Always pass the same arena. */
static inline uint8_t *space_at(Arena *arena, Space *space, Cell cell) {
    int x = (int)((unsigned)cell.x & TILE_MASK), z = (int)((unsigned)cell.z & TILE_MASK);
    Cell corner = {cell.x - x, cell.z - z, cell.tier};
    if (!space->last || !cell_equals(corner, space->last_corner)) {
        int index = table_get(&space->indices, cell_hash(0, corner));
        if (index < 0) {
            strewi_table_set(arena, &space->indices, cell_hash(0, corner), index = space->tiles.count);
            uint8_t *tile = ALLOCATE(arena, uint8_t, 1 << 2 * TILE_BITS);
            PUSH(arena, space->tiles, tile);
        }
        space->last_corner = corner;
        space->last = space->tiles.items[index];
    }
    return &space->last[z << TILE_BITS | x];
}

#endif
