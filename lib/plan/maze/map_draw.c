/* Putting a map on the plan. */
#include "lib/plan/maze/maze.h"

/* Every side inside the grid is loose. */
static void leave_all_loose(Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    memset(grid->cells, plan->thick ? CELL_SOLID : 0, (size_t)grid->cell_count);
    for (int row = 0; row < grid->depth * grid->tiers; row++) {
        int z = row % grid->depth;
        uint8_t *loose = plan->loose + (ptrdiff_t)row * grid->width;
        memset(loose,
               LOOSE_CELL | OPEN_EAST | OPEN_WEST | (z ? OPEN_NORTH : 0) | (z + 1 < grid->depth ? OPEN_SOUTH : 0),
               (size_t)grid->width);
        loose[0] &= (uint8_t)~OPEN_WEST;
        loose[grid->width - 1] &= (uint8_t)~OPEN_EAST;
    }
}

static void draw_cell(Plan *plan, const Maze *maze, int cell) {
    LevelLayout *grid = &plan->grid;
    const Symbol *symbol = symbol_at(maze, cell);
    if (symbol->zone.given && plan->ruleset->entities[symbol->zone.entity].zone >= 0)
        PLAN_NEEDS(plan, zones)[cell] = (uint64_t)1 << plan->ruleset->entities[symbol->zone.entity].zone;
    grid->entry = symbol->entry ? cell : grid->entry;
    plan->written_entry = symbol->entry ? maze->map->location : plan->written_entry;
    grid->exit = symbol->exit ? cell : grid->exit;
    if (symbol->ground == GROUND_GENERATED)
        return;
    plan->letters[cell] = symbol->json ? maze->drawing[cell] : 0;
    plan->loose[cell] &= (uint8_t)~LOOSE_CELL;
    grid->cells[cell] = symbol->ground == GROUND_OPEN ? CELL_OPEN : symbol->ground == GROUND_SOLID ? CELL_SOLID : 0;
    for (int direction = 0; direction < 4; direction++) {
        int other = plan_beside(plan, cell, direction);
        int beyond = other < 0 ? GROUND_EMPTY : symbol_at(maze, other)->ground;
        if (symbol->ground == GROUND_OPEN && beyond == GROUND_OPEN)
            grid->cells[cell] |= (uint8_t)(1 << direction);
        if (symbol->ground != GROUND_OPEN || beyond != GROUND_GENERATED)
            strewi_plan_fix_side(plan, cell, direction);
    }
}

static bool close_sides(Plan *plan, const Maze *maze) {
    for (int i = 0; i < maze->closed.count; i++) {
        WrittenAddress side = maze->closed.items[i];
        int cell = layout_index(&plan->grid, side.address.x, side.address.z, side.address.tier);
        if (cell < 0)
            return strewi_plan_open_cell(plan, side) >= 0;
        strewi_plan_set_side(plan, cell, side.address.side, false);
        strewi_plan_fix_side(plan, cell, side.address.side);
    }
    return true;
}

bool strewi_map_draw(Plan *plan, const Maze *maze) {
    if (!strewi_plan_grid(plan, strewi_location_of(maze->layout.json, "cells"), 0, 0, maze->cells[0], maze->cells[1],
                          maze->tiers))
        return false;
    int count = maze->drawing ? plan->grid.cell_count : 0;
    leave_all_loose(plan);
    if (count) {
        PLAN_NEEDS(plan, letters);
        plan->letter_names.count = 0;
        for (int i = 0; i < maze->symbols.count; i++)
            PUSH(plan->arena, plan->letter_names, maze->symbols.items[i].letter);
    }
    for (int cell = 0; cell < count; cell++)
        draw_cell(plan, maze, cell);
    if (!close_sides(plan, maze))
        return false;
    for (int cell = 0; cell < count; cell++) {
        int direction = symbol_at(maze, cell)->stair;
        if (direction < 0)
            continue;
        if (!strewi_stair_fits(plan, cell, direction, maze->map->location))
            return false;
        strewi_plan_add_stair(plan, cell, direction);
    }
    if (count)
        strewi_map_draw_rooms(plan, maze);
    for (int i = 0; i < maze->front_doors.count; i++)
        strewi_plan_add_front_door(plan, maze->front_doors.items[i].cell, maze->front_doors.items[i].direction);
    if (maze->front_doors.count && plan->grid.entry < 0)
        plan->grid.entry = maze->front_doors.items[0].cell;
    return true;
}
