/* The digging itself, on a small grid of its own that knows nothing of plans. */
#ifndef STREW_LIB_PLAN_CAVE_DIG_H
#define STREW_LIB_PLAN_CAVE_DIG_H

#include "lib/plan/cave/cave.h"

/* Bits of Dig.cells, beside the sides that lead to other cells of the region. */
enum { DIG_REGION = 16, DIG_NEEDED = 32, DIG_OPEN = 64, DIG_NECK = 128 };

/* The region has a border of one cell all round. */
typedef struct {
    Arena *arena;
    int first_x, first_z, width, depth;
    uint8_t *cells;
    int region_count;
    uint64_t channel;
    CaveStyle style; /* its `middle` is a cell of this grid */
} Dig;

/* Sets DIG_OPEN. */
void strewi_dig(Dig *dig);

#endif
