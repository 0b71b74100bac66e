/* The maze itself: a depth-first walk over the loose cells, which leaves a spanning tree of each patch of them. Loose
 * sides never lead off the grid, so the walk checks no bounds. */
#include "lib/layout/maze.h"

/* For each set of free directions and a draw from 0 to 11, which is a multiple of every count, the one to take. */
static void fill_picks(uint8_t picks[16][12]) {
    for (unsigned free = 1; free < 16; free++)
        for (int draw = 0; draw < 12; draw++) {
            unsigned rest = free;
            for (int skipped = draw % count_sides(free); skipped; skipped--)
                rest &= rest - 1;
            picks[free][draw] = (uint8_t)lowest_way(rest);
        }
}

typedef struct {
    uint8_t *cells;
    const uint8_t *loose;
    int offsets[4];
    int *stack;
    uint8_t picks[16][12];
    uint32_t straight_below;
    uint64_t seed;
} Carver;

/* Inlined for each kind of wall, so that the thin one pays nothing for the thick. */
static inline void carve_from(const Carver *carver, int cell, bool thick) {
    uint8_t *cells = carver->cells;
    const uint8_t *loose = carver->loose;
    uint64_t counter = hash_join(carver->seed, (uint64_t)cell);
    cells[cell] = (uint8_t)((cells[cell] & OPEN_SIDES) | CELL_OPEN);
    for (int depth = 0, heading = 4;;) {
        unsigned free = 0, sides = loose[cell];
        for (int direction = 0; direction < 4; direction++) {
            /* Across a fixed side this looks at the cell itself, which is open. */
            int next = cell + (carver->offsets[direction] & -(int)(sides >> direction & 1));
            if (thick && !(cells[next] & CELL_OPEN))
                next = loose[next] >> direction & 1 ? next + carver->offsets[direction] : cell;
            free |= (unsigned)!(cells[next] & CELL_OPEN) << direction;
        }
        if (!free) {
            if (!depth)
                return;
            cell = carver->stack[--depth];
            heading = 4;
            continue;
        }
        uint64_t bits = hash_mix(counter += 0x9e3779b97f4a7c15U);
        bool straight = (free >> heading & 1) & ((uint32_t)bits >> 1 < carver->straight_below);
        heading = straight ? heading : carver->picks[free][index_of(bits, 12)];
        /* A cell with no other way left need not be returned to. */
        carver->stack[depth] = cell;
        depth += (free & (free - 1)) != 0;
        for (int step = 0; step <= thick; step++) {
            cells[cell] |= (uint8_t)(1 << heading);
            cell += carver->offsets[heading];
            cells[cell] = (uint8_t)((cells[cell] & OPEN_SIDES) | CELL_OPEN | 1 << opposite(heading));
        }
    }
}

/* Between blocks there are no thin walls, so a street that reaches a drawn cell joins it. */
static void join_drawn_cells(Plan *plan) {
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        for (int direction = 0; direction < 4 && !(plan->loose[cell] & LOOSE_CELL); direction++)
            if (plan->loose[cell] >> direction & 1 && plan_is_open(plan, plan_through(plan, cell, direction))) {
                strewi_plan_set_side(plan, cell, direction, true);
                strewi_plan_fix_side(plan, cell, direction);
            }
}

void strewi_maze_carve(Plan *plan, double straightness, uint64_t seed) {
    const LevelLayout *grid = &plan->grid;
    /* The list of cells by distance is not in use yet, and its pages will be needed anyway. */
    RESERVE(plan->arena, plan->order, grid->cell_count + 1);
    Carver carver = {grid->cells,
                     plan->loose,
                     {-grid->width, 1, grid->width, -1},
                     plan->order.items,
                     {{0}},
                     (uint32_t)(straightness * 0x1p31),
                     hash_join(seed, hash_name("carve"))};
    fill_picks(carver.picks);
    for (int cell = 0; cell < grid->cell_count; cell++) {
        if (grid->cells[cell] & CELL_OPEN || !(plan->loose[cell] & LOOSE_CELL))
            continue;
        if (!plan->thick)
            carve_from(&carver, cell, false);
        else if (cell % grid->width & cell / grid->width % grid->depth & 1)
            carve_from(&carver, cell, true);
    }
    if (plan->thick)
        join_drawn_cells(plan);
}
