/* The maze itself: a depth-first walk over the loose cells, which leaves a spanning tree of each patch of them. Loose
 * sides never lead off the grid, so the walk checks no bounds. */
#include "lib/plan/maze/maze.h"

typedef struct {
    int offset; /* to the next cell of the walk */
    int direction;
} Move;

typedef struct {
    uint8_t *cells;
    uint8_t *free; /* for each cell, the directions in which the walk can still go */
    Move ways[4];
    Move picks[16]
              [12]; /* for each set of free directions and a draw from 0 to 11, which is a multiple of every count */
    int *stack;
    uint32_t straight_below;
    uint64_t seed;
} Carver;

static void fill_picks(Carver *carver) {
    for (unsigned free = 1; free < 16; free++)
        for (int draw = 0; draw < 12; draw++) {
            unsigned rest = free;
            for (int skipped = draw % count_sides(free); skipped; skipped--)
                rest &= rest - 1;
            carver->picks[free][draw] = carver->ways[lowest_way(rest)];
        }
}

/* Between blocks, a step of the walk is two cells long. */
static void find_free(Arena *arena, const Plan *plan, Carver *carver) {
    const LevelLayout *grid = &plan->grid;
    const uint8_t *restrict cells = grid->cells, *restrict loose = plan->loose;
    int margin = 2 * grid->width;
    uint8_t *restrict free = carver->free = ALLOCATE(arena, uint8_t, (int64_t)grid->cell_count + 2 * margin) + margin;
    for (int direction = 0; direction < 4; direction++) {
        int far = carver->ways[direction].offset, near = plan->thick ? far / 2 : 0, bit = 1 << direction;
        int first_met = near ? near : far;
        for (int cell = max_int(-far, 0), end = grid->cell_count - max_int(far, 0); cell < end; cell++) {
            int allowed = (cells[cell + far] | cells[cell + first_met]) & CELL_OPEN ? 0 : bit;
            free[cell] |= (uint8_t)(loose[cell] & loose[cell + near] & allowed);
        }
    }
}

/* Each step waits for the last, so it reads one byte, and the neighbours are told on the side. Inlined for each kind of
 * wall, so that the thin one pays nothing for the thick. */
static inline void carve_from(const Carver *carver, int cell, bool thick) {
    uint8_t *restrict cells = carver->cells, *restrict free = carver->free;
    int *restrict stack = carver->stack;
    const int across = carver->ways[EAST].offset, down = carver->ways[SOUTH].offset;
    const uint32_t straight_below = carver->straight_below;
    uint64_t counter = hash_join(carver->seed, (uint64_t)cell);
    unsigned ways = free[cell];
    cells[cell] = (uint8_t)((cells[cell] & OPEN_SIDES) | CELL_OPEN);
    for (int depth = 0, heading = 4;;) {
        free[cell - down] &= (uint8_t)~OPEN_SOUTH;
        free[cell + across] &= (uint8_t)~OPEN_WEST;
        free[cell + down] &= (uint8_t)~OPEN_NORTH;
        free[cell - across] &= (uint8_t)~OPEN_EAST;
        for (; !ways; heading = 4) {
            if (!depth)
                return;
            ways = free[cell = stack[--depth]];
        }
        uint64_t bits = hash_mix(counter += 0x9e3779b97f4a7c15U);
        Move move = carver->picks[ways][index_of(bits, 12)];
        if ((uint32_t)bits >> 1 < straight_below && ways >> heading & 1)
            move = carver->ways[heading];
        heading = move.direction;
        /* A cell with no other way left need not be returned to. */
        stack[depth] = cell;
        depth += (ways & (ways - 1)) != 0;
        ways = free[cell + move.offset];
        for (int step = 0; step <= thick; step++) {
            cells[cell] |= (uint8_t)(1 << heading);
            cell += thick ? move.offset / 2 : move.offset;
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
    Carver carver = {grid->cells, .stack = plan->order.items, .straight_below = (uint32_t)(straightness * 0x1p31),
                     .seed = hash_join(seed, hash_name("carve"))};
    for (int direction = 0; direction < 4; direction++)
        carver.ways[direction] =
            (Move){(step_x(direction) + step_z(direction) * grid->width) * (1 + plan->thick), direction};
    fill_picks(&carver);
    Arena *scratch = strewi_arena_create(plan->arena);
    find_free(scratch, plan, &carver);
    for (int cell = 0; cell < grid->cell_count; cell++) {
        if (grid->cells[cell] & CELL_OPEN || !(plan->loose[cell] & LOOSE_CELL))
            continue;
        if (!plan->thick)
            carve_from(&carver, cell, false);
        else if (cell % grid->width & cell / grid->width % grid->depth & 1)
            carve_from(&carver, cell, true);
    }
    strewi_arena_destroy(scratch);
    if (plan->thick)
        join_drawn_cells(plan);
}
