/* Sides that stay open whatever the maze does: those listed under "open", and those where a drawn corridor ends at
 * generated cells. The maze is made a tree without them, so each is a loop that it cannot break elsewhere. */
#include "lib/plan/maze/maze.h"

static bool list_written(Plan *plan, const Maze *maze, WrittenAddress written, Openings *openings) {
    const Address at = written.address;
    const int cell = layout_index(&plan->grid, at.x, at.z, at.tier);
    if (cell < 0)
        return strewi_plan_open_cell(plan, written) >= 0;
    const int other = plan_beside(plan, cell, at.side);
    if (plan->loose[cell] >> at.side & 1) {
        PUSH(plan->arena, openings->sides, (Side){cell, at.side});
        return true;
    }
    bool has_floors = other >= 0;
    for (int i = 0; i < 2 && has_floors && maze->drawing; i++) {
        const int ground = symbol_at(maze, i ? other : cell)->ground;
        has_floors = ground == GROUND_OPEN || ground == GROUND_GENERATED;
    }
    return strewi_error(plan->diagnostics, written.location, "%s %s", strewi_plan_name(plan, cell, at.side),
                        plan->grid.cells[cell] >> at.side & 1 ? "is open already; remove it from \"open\""
                        : !has_floors ? "cannot be open, as it lacks a floor on one side; draw one there"
                        : plan_is_stair(plan, cell) || plan_is_stair(plan, other)
                            ? "cannot be open, as it is beside a stair; move one of them"
                            : "cannot be open, as the map or \"closed\" has a wall there; remove one of them");
}

bool strewi_openings_find(Plan *plan, const Maze *maze, Openings *openings) {
    *openings = (Openings){0};
    for (int i = 0; i < maze->open.count; i++)
        if (!list_written(plan, maze, maze->open.items[i], openings))
            return false;
    /* Between blocks, the carving joins every street to the drawn cell that it reaches. */
    for (int cell = 0; maze->drawing && !plan->thick && cell < plan->grid.cell_count; cell++) {
        const unsigned loose = plan->loose[cell], ways = (loose | plan->grid.cells[cell]) & OPEN_SIDES;
        if (loose & LOOSE_CELL || (ways & (OPEN_NORTH | OPEN_SOUTH) && ways & (OPEN_EAST | OPEN_WEST)))
            continue;
        for (unsigned sides = loose; sides; sides &= sides - 1)
            PUSH(plan->arena, openings->sides, (Side){cell, lowest_way(sides)});
    }
    return true;
}

void strewi_openings_open(Plan *plan, Openings *openings) {
    for (int i = 0; i < openings->sides.count; i++) {
        const Side side = openings->sides.items[i];
        if ((plan->loose[side.cell] & ~plan->grid.cells[side.cell]) >> side.direction & 1) {
            strewi_plan_set_side(plan, side.cell, side.direction, true);
            PUSH(plan->arena, openings->loops, side);
        }
    }
}

void strewi_openings_close(Plan *plan, Openings *openings) {
    for (int i = 0; i < openings->loops.count; i++) {
        const Side side = openings->loops.items[i];
        if (plan->loose[side.cell] >> side.direction & 1)
            strewi_plan_set_side(plan, side.cell, side.direction, false);
    }
    openings->loops.count = 0;
}
