/* Stairs between a maze's tiers. They go in before the carving, which then flows round them. */
#include "lib/plan/maze/maze.h"

static bool will_be_open(const Plan *plan, int cell) {
    if (cell < 0 || plan_is_stair(plan, cell))
        return false;
    Cell at = layout_cell(&plan->grid, cell);
    return plan_is_open(plan, cell) || (plan->loose[cell] & LOOSE_CELL && (!plan->thick || at.x & at.z & 1));
}

static const char *find_objection(const Plan *plan, int flight, int direction) {
    const LevelLayout *grid = &plan->grid;
    if (layout_cell(grid, flight).tier + 1 >= grid->tiers)
        return "there is no tier above it";
    int well = plan_through(plan, flight, UP);
    if (plan_is_stair(plan, flight) || plan_is_stair(plan, well))
        return plan_is_stair(plan, flight) ? "another stair is there" : "another stair is above it";
    if ((plan->marks[flight] | plan->marks[well]) & MARK_LANDING)
        return plan->marks[flight] & MARK_LANDING ? "another stair's landing is there"
                                                  : "another stair's landing is above it";
    if (flight == grid->entry || flight == grid->exit)
        return flight == grid->entry ? "the entry is there" : "the exit is there";
    if (well == grid->entry || well == grid->exit)
        return well == grid->entry ? "the entry is above it" : "the exit is above it";
    if (!will_be_open(plan, plan_beside(plan, flight, opposite(direction))))
        return "the cell at its foot has no floor";
    if (!will_be_open(plan, plan_beside(plan, well, direction)))
        return "the cell at its head, on the tier above, has no floor";
    return NULL;
}

bool strewi_stair_fits(const Plan *plan, int flight, int direction, Location location) {
    const char *objection = find_objection(plan, flight, direction);
    if (objection && location.source)
        strewi_error(plan->diagnostics, location, "a stair cannot climb at %s: %s",
                     strewi_plan_name(plan, flight, direction), objection);
    return !objection;
}

static bool is_named(const Plan *plan, const Landmark *landmark, int cell) {
    Address address = landmark->cell.address;
    return landmark->given && !landmark->room.given &&
           layout_index(&plan->grid, address.x, address.z, address.tier) == cell;
}

static bool has_side_among(const Plan *plan, int cell, const Addresses *sides) {
    for (int i = 0; i < sides->count; i++) {
        Address side = sides->items[i].address;
        int own = layout_index(&plan->grid, side.x, side.z, side.tier);
        if (own == cell || (own >= 0 && plan_beside(plan, own, side.side) == cell))
            return true;
    }
    return false;
}

static bool is_free(const Plan *plan, const Maze *maze, int cell) {
    if (!(plan->loose[cell] & LOOSE_CELL) || cell == 0 || is_named(plan, &maze->layout.entry, cell) ||
        is_named(plan, &maze->layout.exit, cell))
        return false;
    Cell at = layout_cell(&plan->grid, cell);
    if (has_side_among(plan, cell, &maze->closed) || has_side_among(plan, cell, &maze->open))
        return false;
    for (int i = 0; i < maze->rooms.count; i++)
        for (int j = 0; j < maze->rooms.items[i].at.count; j++) {
            Address corner = maze->rooms.items[i].at.items[j].address;
            if (footprint_has(maze->poses[i].footprints, at.x - corner.x, at.z - corner.z, at.tier - corner.tier))
                return false;
        }
    return true;
}

static bool add_random_stair(Plan *plan, const Maze *maze, int tier, uint64_t bits) {
    int size = plan->grid.width * plan->grid.depth, start = index_of(bits, size);
    for (int i = 0; i < size; i++)
        for (int turn = 0; turn < 4; turn++) {
            int flight = tier * size + (start + i) % size, direction = (int)(bits + (uint64_t)turn) & 3;
            if (is_free(plan, maze, flight) && is_free(plan, maze, flight + size) &&
                strewi_stair_fits(plan, flight, direction, NOWHERE)) {
                strewi_plan_add_stair(plan, flight, direction);
                return true;
            }
        }
    return false;
}

bool strewi_maze_add_stairs(Plan *plan, const Maze *maze, uint64_t seed) {
    const LevelLayout *grid = &plan->grid;
    for (int i = 0; i < maze->manual_stairs.count; i++) {
        WrittenAddress side = maze->manual_stairs.items[i];
        int flight = layout_index(grid, side.address.x, side.address.z, side.address.tier);
        if (flight < 0)
            return strewi_plan_open_cell(plan, side) >= 0;
        if (!strewi_stair_fits(plan, flight, side.address.side, side.location))
            return false;
        strewi_plan_add_stair(plan, flight, side.address.side);
    }
    for (int i = 0; i < maze->closed.count && grid->stairs.count; i++) {
        Address side = maze->closed.items[i].address;
        if (grid->cells[layout_index(grid, side.x, side.z, side.tier)] >> side.side & 1)
            return strewi_error(plan->diagnostics, maze->closed.items[i].location,
                                "this wall is across the end of a stair; remove one of them");
    }
    int present[MAX_TIERS] = {0};
    for (int i = 0; i < grid->stairs.count; i++)
        present[layout_cell(grid, grid->stairs.items[i].flight).tier]++;
    for (int tier = 0; tier + 1 < grid->tiers; tier++)
        for (int i = present[tier]; i < (maze->stair_count < 0 ? 1 : maze->stair_count); i++)
            if (!add_random_stair(plan, maze, tier, hash_pair(hash_join(seed, hash_name("stairs")), tier, i)))
                return strewi_error(
                    plan->diagnostics,
                    strewi_location_of(maze->layout.json, maze->stairs ? "stairs"
                                                          : maze->map  ? "map"
                                                                       : "tiers"),
                    "there is no room for stair %d from tier %d, which takes three generated cells in a line; "
                    "%s%s",
                    i + 1, tier, fewer_or(i + 1), maze->map ? "draw it with ^ > v or <" : "make the layout larger");
    return true;
}
