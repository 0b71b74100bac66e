/* The walls of the grid: which halves of which sides want one, and the runs that they form. */
#include "lib/sites/runs.h"

/* The vertex that holds the bit for a cell's side. */
static int side_vertex(const Cook *cook, Cell cell, int side) {
    return vertex_index(cook, cell.x + (side == EAST), cell.z + (side == SOUTH), cell.tier);
}

static void mark_building(Cook *cook, int index, Cell cell) {
    const Plan *plan = &cook->plan;
    for (int side = 0; side < 4; side++) {
        int other = layout_index(&plan->grid, cell.x + step_x(side), cell.z + step_z(side), cell.tier);
        bool is_empty = other < 0 || !(plan->grid.cells[other] & (CELL_OPEN | CELL_SOLID));
        bool is_party = plan_block(plan, other) >= 0 && plan_block(plan, other) != plan_block(plan, index);
        if (is_party || (is_empty && cook->ruleset->layout->outside))
            cook->walls->natural[side_vertex(cook, cell, side)] |=
                (uint8_t)(half_bit(side) << (is_party ? PARTY_SHIFT : 0));
    }
}

void strewi_walls_find(Cook *cook) {
    const Plan *plan = &cook->plan;
    const LevelLayout *grid = &plan->grid;
    if (cook->walls)
        return;
    Walls *walls = cook->walls = ALLOCATE(cook->arena, Walls, 1);
    walls->width = grid->width + 3;
    walls->depth = grid->depth + 3;
    walls->natural = ALLOCATE(cook->arena, uint8_t, (int64_t)walls->width * walls->depth * grid->tiers);
    walls->taken = ALLOCATE(cook->arena, uint8_t, (int64_t)walls->width * walls->depth * grid->tiers);
    for (int first = 0; first < grid->cell_count && !grid->junctions; first += grid->width) {
        Cell cell = layout_cell(grid, first);
        for (int index = first, vertex = side_vertex(cook, cell, NORTH); index < first + grid->width;
             index++, vertex++, cell.x++) {
            int closed = grid->cells[index] & CELL_OPEN ? ~grid->cells[index] : 0;
            walls->natural[vertex] |= (uint8_t)((closed >> NORTH & 1) << SOUTH | (closed >> WEST & 1) << EAST);
            walls->natural[vertex + 1] |= (uint8_t)((closed >> EAST & 1) << WEST);
            walls->natural[vertex + walls->width] |= (uint8_t)((closed >> SOUTH & 1) << NORTH);
            if (grid->cells[index] & CELL_SOLID)
                mark_building(cook, index, cell);
            for (int side = 0; plan->plugged && side < 4; side++)
                if (plan->plugged[index] >> side & 1)
                    walls->taken[side_vertex(cook, cell, side)] |= side & 1 ? SOUTHWARD_HALVES : EASTWARD_HALVES;
        }
    }
}

void strewi_walls_take(const Cook *cook, const Run *run, uint8_t *halves) {
    int vertex = side_vertex(cook, (Cell){run->x, run->z, run->tier}, run->side), along = (run->side + 1) & 3;
    int bits = half_bit(opposite(run->side)) | (run->both ? half_bit(run->side) : 0);
    bits <<= cook->walls->natural[vertex] >> PARTY_SHIFT & bits ? PARTY_SHIFT : 0;
    for (int i = 0; i < run->count; i++, vertex += step_x(along) + step_z(along) * cook->walls->width)
        halves[vertex] |= (uint8_t)bits;
}

typedef struct {
    Cook *cook;
    const Stage *stage;
    Runs *runs;
    int shift;      /* of the bits that are being searched */
    bool takes_all; /* nothing can split a wall */
} Finder;

static int block_at(const Plan *plan, int x, int z, int tier) {
    return plan->block_of ? plan_block(plan, layout_index(&plan->grid, x, z, tier)) : -1;
}

/* One side of a wall that runs east or south from a vertex, as a run that faces one way. */
static Run side_run(Cell vertex, int facing, int position, int count, int whole) {
    int along_x = facing == NORTH || facing == SOUTH;
    /* Seen from the north or the east, left to right runs against the search. */
    position += facing == NORTH || facing == EAST ? count - 1 : 0;
    return (Run){vertex.x + (along_x ? position : -(facing == WEST)),
                 vertex.z + (along_x ? -(facing == NORTH) : position),
                 count,
                 whole,
                 (uint8_t)vertex.tier,
                 (uint8_t)opposite(facing),
                 .both = false};
}

/* The halves of one side that the stage would take. A two-sided piece takes both if either passes. */
static int wanted_halves(const Finder *finder, Cell vertex, int free, int position, int whole) {
    const Rule *rule = finder->stage->rule;
    bool filters = rule->where.count || finder->runs->finds_pins;
    int wanted = 0;
    for (int facing = 0; facing < 4 && filters; facing++)
        if (free & half_bit(facing) && strewi_run_offer(finder->cook, finder->stage, finder->runs,
                                                        side_run(vertex, facing, position, 1, whole), false))
            wanted |= half_bit(facing);
    return !filters || (wanted && finder->stage->is_wall && rule->sides == 2 && !finder->shift) ? free : wanted;
}

static void add_runs(const Finder *finder, Cell vertex, int halves, int position, int count, int whole) {
    bool joined = finder->stage->is_wall && finder->stage->rule->sides == 2 && !finder->shift && halves & (halves - 1);
    for (unsigned left = (unsigned)(halves & (joined ? half_bit(SOUTH) | half_bit(EAST) : 15)); left;
         left &= left - 1) {
        Run run = side_run(vertex, lowest_way(left), position, count, whole);
        run.both = joined;
        PUSH(finder->cook->arena, finder->runs->runs, run);
    }
}

/* Splits one wall, from corner to corner, into the stretches that the stage takes. */
static void split_wall(const Finder *finder, Cell vertex, int index, int step, int halves, int whole) {
    const Walls *walls = finder->cook->walls;
    bool competes = finder->stage->is_wall;
    if (finder->takes_all && !finder->shift) {
        add_runs(finder, vertex, halves, 0, whole, whole);
        return;
    }
    bool apart = halves & (halves - 1) && !(competes && finder->stage->rule->sides == 2 && !finder->shift);
    for (int part = apart ? halves & -halves : halves; part; part = apart && part < (halves ^ part) ? halves ^ part : 0)
        for (int position = 0, start = 0, held = 0; position <= whole; position++) {
            int free =
                position < whole ? part & ~(competes ? walls->taken[index + position * step] >> finder->shift : 0) : 0;
            int wanted = free ? wanted_halves(finder, vertex, free, position, whole) : 0;
            if (wanted != held) {
                add_runs(finder, vertex, held, start, position - start, whole);
                start = position;
                held = wanted;
            }
        }
}

/* Whether the wall that reaches a vertex from the west or the north goes on through it. */
static inline bool goes_on(const Finder *finder, Cell vertex, int index, int step, int mask) {
    const Walls *walls = finder->cook->walls;
    const Plan *plan = &finder->cook->plan;
    int across = step == 1 ? walls->width : 1, halves = walls->natural[index] >> finder->shift & mask;
    /* One verdict, as each of its parts would be a toss-up in a maze. */
    bool straight = (halves != 0) & (halves == (walls->natural[index - step] >> finder->shift & mask)) &
                    !((walls->natural[index] | walls->natural[index - across]) & (mask ^ 15));
    if (!plan->block_of || !straight)
        return straight;
    int x = vertex.x, z = vertex.z, tier = vertex.tier, back_x = step == 1 ? x - 1 : x, back_z = step == 1 ? z : z - 1;
    return (block_at(plan, x, z, tier) == block_at(plan, back_x, back_z, tier) &&
            block_at(plan, x - 1, z - 1, tier) == block_at(plan, step == 1 ? x : x - 1, step == 1 ? z - 1 : z, tier));
}

static void search_vertex(const Finder *finder, Cell vertex, int index) {
    const Walls *walls = finder->cook->walls;
    for (int southward = 0; southward < 2; southward++) {
        int mask = southward ? SOUTHWARD_HALVES : EASTWARD_HALVES, step = southward ? walls->width : 1;
        int halves = walls->natural[index] >> finder->shift & mask, whole = 1;
        if (!halves | goes_on(finder, vertex, index, step, mask))
            continue;
        while (goes_on(finder, (Cell){vertex.x + whole * !southward, vertex.z + whole * southward, vertex.tier},
                       index + whole * step, step, mask))
            whole++;
        split_wall(finder, vertex, index, step, halves, whole);
    }
}

void strewi_wall_runs(Cook *cook, const Stage *stage, Runs *runs) {
    const LevelLayout *grid = &cook->plan.grid;
    Finder finder = {cook, stage, runs, 0,
                     stage->is_wall && !stage->rule->where.count && !runs->finds_pins && stage->rule->sides == 2 &&
                         !cook->walls->any_taken && !cook->plan.plugged};
    /* Only a stack knows how high the neighbour is. */
    for (; finder.shift <= (stage->rule->stack.count && cook->plan.block_of ? PARTY_SHIFT : 0);
         finder.shift += PARTY_SHIFT)
        for (int tier = 0; tier < grid->tiers; tier++)
            for (int z = grid->first_z; z <= grid->first_z + grid->depth; z++)
                for (int x = grid->first_x, index = vertex_index(cook, x, z, tier); x <= grid->first_x + grid->width;
                     x++, index++)
                    if (!finder.shift || cook->walls->natural[index] >> finder.shift)
                        search_vertex(&finder, (Cell){x, z, tier}, index);
}
