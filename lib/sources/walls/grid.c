/* The walls of the grid: which halves of which sides want one, and the runs that they form. */
#include "lib/sources/walls/runs.h"

/* The vertex that holds the bit for a cell's side. */
static int side_vertex(const Scope *scope, Cell cell, int side) {
    return vertex_index(scope, cell.x + (side == EAST), cell.z + (side == SOUTH), cell.tier);
}

static void mark_building(Scope *scope, int index, Cell cell) {
    const Plan *plan = scope->plan;
    for (int side = 0; side < 4; side++) {
        int other = layout_index(&plan->grid, cell.x + step_x(side), cell.z + step_z(side), cell.tier);
        bool is_empty = other < 0 || !(plan->grid.cells[other] & (CELL_OPEN | CELL_SOLID));
        bool is_party = plan_block(plan, other) >= 0 && plan_block(plan, other) != plan_block(plan, index);
        if (is_party || (is_empty && scope->ruleset->layout->outside))
            scope->walls->natural[side_vertex(scope, cell, side)] |=
                (uint8_t)(half_bit(side) << (is_party ? PARTY_SHIFT : 0));
    }
}

static inline int closed_sides(uint8_t cell) {
    return cell & CELL_OPEN ? ~cell : 0;
}

/* `vertices` starts at the north-west corner of the first cell, and `below` at its south-west one. */
static void mark_closed_sides(const uint8_t *restrict cells, int count, uint8_t *restrict vertices,
                              uint8_t *restrict below) {
    for (int x = 0; x < count; x++) {
        int closed = closed_sides(cells[x]);
        vertices[x] |= (uint8_t)((closed >> NORTH & 1) << SOUTH | (closed >> WEST & 1) << EAST);
        below[x] |= (uint8_t)((closed >> SOUTH & 1) << NORTH);
    }
    for (int x = 0; x < count; x++)
        vertices[x + 1] |= (uint8_t)((closed_sides(cells[x]) >> EAST & 1) << WEST);
}

/* A cave that has walls of its own wants none on the grid behind them. */
static void unmark_caves(Scope *scope) {
    const Plan *plan = scope->plan;
    const int size = plan->grid.width * plan->grid.depth;
    const uint64_t tiers = strewi_walled_cave_tiers(scope);
    for (int cell = 0; tiers && cell < plan->grid.cell_count; cell++)
        for (int side = 0; side < 4 && plan_is_cave(plan, cell) && tiers >> cell / size & 1; side++)
            scope->walls->natural[side_vertex(scope, layout_cell(&plan->grid, cell), side)] &=
                (uint8_t)~half_bit(opposite(side));
}

void strewi_walls_find(Scope *scope) {
    const Plan *plan = scope->plan;
    const LevelLayout *grid = &plan->grid;
    if (scope->walls)
        return;
    Walls *walls = scope->walls = ALLOCATE(scope->arena, Walls, 1);
    *walls = (Walls){grid->width + 3, .depth = grid->depth + 3};
    walls->natural = ALLOCATE(scope->arena, uint8_t, walls_size(scope));
    walls->taken = ALLOCATE(scope->arena, uint8_t, walls_size(scope));
    /* Buildings only meet where lots or letters part them. */
    const Layout *layout = scope->ruleset->layout;
    const bool has_outer_walls = plan->block_of && (layout->outside || layout->lot[0] || plan->letters);
    for (int first = 0; first < grid->cell_count && plan_is_square(plan); first += grid->width) {
        Cell cell = layout_cell(grid, first);
        uint8_t *vertices = walls->natural + side_vertex(scope, cell, NORTH);
        mark_closed_sides(grid->cells + first, grid->width, vertices, vertices + walls->width);
        for (int index = first; (has_outer_walls || plan->plugged) && index < first + grid->width; index++, cell.x++) {
            if (grid->cells[index] & CELL_SOLID)
                mark_building(scope, index, cell);
            for (int side = 0; plan->plugged && side < 4; side++)
                if (plan->plugged[index] >> side & 1)
                    walls->taken[side_vertex(scope, cell, side)] |= side & 1 ? SOUTHWARD_HALVES : EASTWARD_HALVES;
        }
    }
    unmark_caves(scope);
    for (int i = 0; i < grid->front_doors.count; i++) {
        const Side door = grid->front_doors.items[i];
        walls->natural[side_vertex(scope, layout_cell(grid, door.cell), door.direction)] &=
            (uint8_t) ~(door.direction & 1 ? SOUTHWARD_HALVES : EASTWARD_HALVES);
    }
}

void strewi_walls_take(const Scope *scope, const Runs *runs, int first, uint8_t *halves) {
    const Walls *walls = scope->walls;
    const uint8_t *restrict natural = walls->natural;
    for (int64_t i = 0, size = walls_size(scope); runs->takes_all && i < size; i++)
        halves[i] |= natural[i] & (EASTWARD_HALVES | SOUTHWARD_HALVES);
    for (int i = max_int(first, runs->takes_all ? runs->first_party : 0); i < runs->runs.count; i++) {
        const Run *run = &runs->runs.items[i];
        int vertex = run->count ? side_vertex(scope, (Cell){run->x, run->z, run->tier}, run->side) : 0,
            along = (run->side + 1) & 3;
        int bits = half_bit(opposite(run->side)) | (run->both ? half_bit(run->side) : 0);
        bits <<= run->count && natural[vertex] >> PARTY_SHIFT & bits ? PARTY_SHIFT : 0;
        for (int side = 0; side < run->count; side++, vertex += step_x(along) + step_z(along) * walls->width)
            halves[vertex] |= (uint8_t)bits;
    }
}

/* Whether one of these halves is taken on a side that touches a region. Each side goes one cell `east` or `south`. */
static bool any_taken(const Scope *scope, Bounds region, double east, double south, int halves) {
    const LevelLayout *grid = &scope->plan->grid;
    const double inverse = 1 / grid->cell;
    const int first_x = max_int(-floor_to_int(east - region.min.x * inverse), grid->first_x),
              last_x = min_int(floor_to_int(region.max.x * inverse), grid->first_x + grid->width);
    const int first_z = max_int(-floor_to_int(south - region.min.z * inverse), grid->first_z),
              last_z = min_int(floor_to_int(region.max.z * inverse), grid->first_z + grid->depth);
    int taken = 0;
    for (int tier = 0; tier < grid->tiers; tier++)
        for (int z = first_z; z <= last_z; z++)
            for (int x = first_x; x <= last_x; x++)
                taken |= scope->walls->taken[vertex_index(scope, x, z, tier)];
    return taken & (halves | halves << PARTY_SHIFT);
}

bool strewi_walls_may_touch(const Scope *scope, const Stage *stage, Bounds region) {
    if (!((const Runs *)stage->state)->keeps_to_sides)
        return true;
    const Box *bounds = &stage->rule->bounds;
    const double along = max_of(-bounds->min.x, bounds->max.x) + 0.01,
                 across = max_of(-bounds->min.z, bounds->max.z) + 0.01;
    return any_taken(scope, bounds_grow_by(region, along, across), 1, 0, EASTWARD_HALVES) ||
           any_taken(scope, bounds_grow_by(region, across, along), 0, 1, SOUTHWARD_HALVES);
}

/* A wall from corner to corner, by the vertex at which its last side starts. */
typedef struct {
    int x, southward, length;
} WallEnd;

typedef struct {
    Window *window;
    const Scope *scope;
    const Stage *stage;
    Runs *runs;
    int shift;  /* of the bits that are being searched */
    bool joins; /* a run takes both halves of a side, where both are free */
    /* For each vertex of a row. */
    uint8_t *eastward, *southward; /* whether a wall goes on through the next vertex that way */
    int *lengths;                  /* of the wall that runs south, so far */
    WallEnd *ends;
    int *buildings[3]; /* on the cells of the row before, this one and the next */
} Finder;

/* Makes sides of a wall that runs east or south from a vertex into a run that faces one way. It has no branch. */
static inline void set_run(Run *run, Cell vertex, int facing, int position, int count, int whole) {
    int southward = facing & 1;
    /* Seen from the north or the east, left to right runs against the search. */
    position += (count - 1) & -(facing < SOUTH);
    run->x = vertex.x + (position & (southward - 1)) - (facing == WEST);
    run->z = vertex.z + (position & -southward) - (facing == NORTH);
    run->count = count;
    run->whole = whole;
    run->tier = (uint8_t)vertex.tier;
    run->side = (uint8_t)opposite(facing);
    run->both = run->for_pins = false;
}

/* The halves of one side that the stage would take. A two-sided piece takes both if either passes. */
static int wanted_halves(const Finder *finder, Cell vertex, int free, int position, int whole) {
    bool filters = finder->stage->rule->where.count || finder->runs->finds_pins;
    int wanted = 0;
    for (int facing = 0; facing < 4 && filters; facing++) {
        Run run;
        set_run(&run, vertex, facing, position, 1, whole);
        if (free & half_bit(facing) && strewi_run_passes(finder->window, finder->stage, finder->runs, run))
            wanted |= half_bit(facing);
    }
    return !filters || (wanted && finder->joins) ? free : wanted;
}

/* Both halves of a side make one run, which faces south or east; or one half does. There must be room for it. */
static inline void add_run(Runs *runs, Cell vertex, int halves, int position, int count, int whole) {
    int both = (halves & (halves - 1)) != 0;
    Run *run = &runs->runs.items[runs->runs.count++];
    set_run(run, vertex, lowest_way((unsigned)(halves & ~(-both & (half_bit(NORTH) | half_bit(WEST))))), position,
            count, whole);
    run->both = both;
}

static void add_runs(const Finder *finder, Cell vertex, int halves, int position, int count, int whole) {
    RESERVE(finder->scope->arena, finder->runs->runs, (int64_t)finder->runs->runs.count + 2);
    for (int left = halves; left; left = finder->joins ? 0 : left & (left - 1))
        add_run(finder->runs, vertex, finder->joins ? left : left & -left, position, count, whole);
}

/* Splits one wall, from corner to corner, into the stretches that the stage takes. */
static void split_wall(const Finder *finder, Cell vertex, int index, int step, int halves, int whole) {
    const Walls *walls = finder->scope->walls;
    bool competes = finder->stage->rule->is_wall;
    bool apart = halves & (halves - 1) && !finder->joins;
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

/* For each vertex, whether the wall that reaches it from `step` before goes on through it. `mask` has the halves of
 * such a wall, and `across` is the step at right angles. */
static void find_straight(const uint8_t *restrict natural, int count, int step, int across, int mask, int shift,
                          uint8_t *restrict straight) {
    const uint8_t own = (uint8_t)(mask << shift), crossing = (uint8_t)(mask ^ 15);
    for (int x = 0; x < count; x++) {
        uint8_t halves = natural[x] & own;
        straight[x] =
            (halves != 0) & (halves == (natural[x - step] & own)) & !((natural[x] | natural[x - across]) & crossing);
    }
}

/* The buildings on a row of cells, plus one, with a cell of none before it and two after it. */
static const int *pad_buildings(const Plan *plan, Cell first, int *padded) {
    int index = layout_index(&plan->grid, first.x, first.z, first.tier);
    size_t size = (size_t)plan->grid.width * sizeof *padded;
    return (const int *)(index < 0 ? memset(padded + 1, 0, size) : memcpy(padded + 1, plan->block_of + index, size));
}

/* A wall also ends where the building on either side of it does. */
static void end_at_buildings(const Finder *finder, Cell first, int count) {
    const int *rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] =
            pad_buildings(finder->scope->plan, (Cell){first.x, first.z - 1 + i, first.tier}, finder->buildings[i]);
    const int *restrict above = rows[0], *restrict own = rows[1], *restrict below = rows[2];
    uint8_t *restrict eastward = finder->eastward, *restrict southward = finder->southward;
    for (int x = 0; x < count; x++) {
        eastward[x] &= (above[x] == above[x + 1]) & (own[x] == own[x + 1]);
        southward[x] &= (own[x - 1] == below[x - 1]) & (own[x] == below[x]);
    }
}

/* Lists the walls whose last sides start in a row. It has no branch, as a maze would mislead each. */
static int find_ends(const Finder *finder, const uint8_t *natural, int count) {
    const Finder own = *finder;
    int found = 0;
    for (int x = 0, length = 1; x < count; x++) {
        int halves = natural[x] >> own.shift, eastward = own.eastward[x], southward = own.southward[x],
            depth = own.lengths[x] + 1;
        own.ends[found] = (WallEnd){x, false, length};
        found += ((halves & EASTWARD_HALVES) != 0) & !eastward;
        own.ends[found] = (WallEnd){x, true, depth};
        found += ((halves & SOUTHWARD_HALVES) != 0) & !southward;
        length = (length & -eastward) + 1;
        own.lengths[x] = depth & -southward;
    }
    return found;
}

static void search_row(const Finder *finder, Cell first) {
    const Scope *scope = finder->scope;
    const int width = scope->walls->width, count = scope->plan->grid.width + 1,
              index = vertex_index(scope, first.x, first.z, first.tier);
    const uint8_t *natural = scope->walls->natural + index;
    find_straight(natural + 1, count, 1, width, EASTWARD_HALVES, finder->shift, finder->eastward);
    find_straight(natural + width, count, width, 1, SOUTHWARD_HALVES, finder->shift, finder->southward);
    if (scope->plan->block_of)
        end_at_buildings(finder, first, count);
    const bool is_whole = finder->runs->takes_all && !finder->shift;
    const int found = find_ends(finder, natural, count);
    Runs *runs = finder->runs;
    RESERVE(scope->arena, runs->runs, (int64_t)runs->runs.count + found);
    for (const WallEnd *end = finder->ends; end < finder->ends + found; end++) {
        int before = end->length - 1, step = end->southward ? width : 1;
        int halves = natural[end->x] >> finder->shift & (EASTWARD_HALVES << end->southward);
        Cell start = {first.x + end->x - before * !end->southward, first.z - before * end->southward, first.tier};
        if (is_whole)
            add_run(runs, start, halves, 0, end->length, end->length);
        else
            split_wall(finder, start, index + end->x - before * step, step, halves, end->length);
    }
}

void strewi_wall_runs(Window *window, const Stage *stage, Runs *runs) {
    const Scope *scope = window->scope;
    const Rule *rule = stage->rule;
    const LevelLayout *grid = &scope->plan->grid;
    Arena *scratch = strewi_arena_create(scope->arena);
    int count = grid->width + 1;
    Finder finder = {
        window,
        scope,
        stage,
        runs,
        0,
        rule->is_wall && rule->sides == 2,
        ALLOCATE(scratch, uint8_t, count),
        ALLOCATE(scratch, uint8_t, count),
        ALLOCATE(scratch, int, count),
        ALLOCATE(scratch, WallEnd, 2 * (int64_t)count + 1),
        {ALLOCATE(scratch, int, count + 2), ALLOCATE(scratch, int, count + 2), ALLOCATE(scratch, int, count + 2)}};
    runs->takes_all =
        finder.joins && !rule->where.count && !runs->finds_pins && !scope->walls->any_taken && !scope->plan->plugged;
    /* Only a stack knows how high the neighbour is. */
    for (; finder.shift <= (rule->stack.count && scope->plan->block_of ? PARTY_SHIFT : 0);
         finder.shift += PARTY_SHIFT) {
        for (int tier = 0; tier < grid->tiers; tier++)
            for (int z = grid->first_z; z <= grid->first_z + grid->depth; z++)
                search_row(&finder, (Cell){grid->first_x, z, tier});
        runs->first_party = finder.shift ? runs->first_party : runs->runs.count;
        finder.joins = false;
    }
    strewi_arena_destroy(scratch);
}
