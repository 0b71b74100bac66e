#include "lib/clearance/spaces.h"

/* The room that a cell is judged with, or NULL. */
static const Room *small_room(const Scope *scope, int cell) {
    const Plan *plan = scope->plan;
    const Room *room = plan_room(plan, cell) >= 0 ? &plan->rooms.items[plan_room(plan, cell)] : NULL;
    const int widest = scope->ruleset->furnishes ? WIDEST_FURNISHED_ROOM : WIDEST_SPACE;
    return room && room->min.tier == room->max.tier && room->max.x - room->min.x < widest &&
                   room->max.z - room->min.z < widest
               ? room
               : NULL;
}

/* The corner between a side and the next one clockwise. */
static bool corner_is_free(const Plan *plan, int cell, int side) {
    int next = (side + 1) & 3;
    return side_is_free(plan, cell, side) && side_is_free(plan, cell, next) &&
           side_is_free(plan, plan_through(plan, cell, side), next) &&
           side_is_free(plan, plan_through(plan, cell, next), side);
}

static int count_free_corners(const Plan *plan, int cell) {
    int count = 0;
    for (int side = 0; side < 4; side++)
        count += corner_is_free(plan, cell, side);
    return count;
}

bool strewi_cell_has_free_corner(const Scope *scope, int cell) {
    const Plan *plan = scope->plan;
    return plan_is_open(plan, cell) && !small_room(scope, cell) && count_free_corners(plan, cell);
}

bool strewi_has_free_corners(const Scope *scope) {
    const Plan *plan = scope->plan;
    const uint8_t *cells = plan->grid.cells;
    const int width = plan->grid.width;
    for (int cell = 0; cell + width + 1 < plan->grid.cell_count; cell++)
        if (cells[cell] >> EAST & cells[cell] >> SOUTH & cells[cell + width + 1] >> NORTH &
            cells[cell + width + 1] >> WEST & 1)
            for (int i = 0; i < 4; i++)
                if (strewi_cell_has_free_corner(scope, cell + (i & 1) + (i >> 1) * width))
                    return true;
    return false;
}

/* Open ground is three cells wide, so a loop in a maze makes none. */
void strewi_spaces_find(Scope *scope) {
    const Plan *plan = scope->plan;
    const uint8_t *cells = plan->grid.cells, *end = cells + plan->grid.cell_count;
    for (const uint8_t *next = cells; (next = memchr(next, CELL_OPEN | OPEN_SIDES, (size_t)(end - next))); next++) {
        int middle = (int)(next - cells);
        for (int i = count_free_corners(plan, middle) == 4 ? 0 : 9; i < 9; i++) {
            int cell = middle + (i / 3 - 1) * plan->grid.width + i % 3 - 1;
            if (small_room(scope, cell) || plan_is_stair(plan, cell))
                continue;
            if (!scope->open_ground)
                scope->open_ground = ALLOCATE(scope->arena, bool, plan->grid.cell_count);
            scope->open_ground[cell] = true;
        }
    }
}

static bool is_open_ground(const Scope *scope, int cell) {
    return scope->open_ground && scope->open_ground[cell];
}

CellSpan strewi_space_span(const Scope *scope, int cell) {
    const LevelLayout *grid = &scope->plan->grid;
    const Room *room = small_room(scope, cell);
    if (room)
        return (CellSpan){room->min.x, room->min.z, room->max.x, room->max.z};
    Cell at = layout_cell(grid, cell);
    if (!is_open_ground(scope, cell))
        return (CellSpan){at.x, at.z, at.x, at.z};
    int x = floor_to_int((double)at.x / WIDEST_SPACE) * WIDEST_SPACE,
        z = floor_to_int((double)at.z / WIDEST_SPACE) * WIDEST_SPACE;
    return (CellSpan){max_int(x, grid->first_x), max_int(z, grid->first_z),
                      min_int(x + WIDEST_SPACE, grid->first_x + grid->width) - 1,
                      min_int(z + WIDEST_SPACE, grid->first_z + grid->depth) - 1};
}

int strewi_space_of(const Scope *scope, int cell) {
    const LevelLayout *grid = &scope->plan->grid;
    if (!is_open_ground(scope, cell)) {
        const Room *room = small_room(scope, cell);
        return room ? room->middle : cell;
    }
    CellSpan span = strewi_space_span(scope, cell);
    return grid->cell_count + layout_index(grid, span.first_x, span.first_z, layout_cell(grid, cell).tier);
}

/* Only a space on the edge of a span can reach out of it. */
Bounds strewi_spaces_join(const Scope *scope, Bounds region) {
    const Plan *plan = scope->plan;
    const LevelLayout *grid = &plan->grid;
    CellSpan span = strewi_cell_span(grid, region, 0), joined = span;
    if (span.first_x > span.last_x || span.first_z > span.last_z)
        return region;
    for (int tier = 0; tier < grid->tiers && (plan->room_of || scope->open_ground); tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x;
                 x += z == span.first_z || z == span.last_z ? 1 : max_int(span.last_x - span.first_x, 1)) {
                int cell = layout_index(grid, x, z, tier);
                if (plan_room(plan, cell) < 0 && !is_open_ground(scope, cell))
                    continue;
                CellSpan own = strewi_space_span(scope, cell);
                joined = (CellSpan){min_int(joined.first_x, own.first_x), min_int(joined.first_z, own.first_z),
                                    max_int(joined.last_x, own.last_x), max_int(joined.last_z, own.last_z)};
            }
    return bounds_union(region, (Bounds){{joined.first_x * grid->cell, joined.first_z * grid->cell},
                                         {(joined.last_x + 1) * grid->cell, (joined.last_z + 1) * grid->cell}});
}

/* How many sides follow this one in a direction, between the same two spaces and with no wall in between. */
static int count_sides_along(const Scope *scope, int cell, int side, int along) {
    const Plan *plan = scope->plan;
    int own = strewi_space_of(scope, cell), other = strewi_space_of(scope, plan_through(plan, cell, side)), count = 0;
    while (corner_is_free(plan, cell, ((side + 1) & 3) == along ? side : along)) {
        cell = plan_through(plan, cell, along);
        if (strewi_space_of(scope, cell) != own || strewi_space_of(scope, plan_through(plan, cell, side)) != other)
            break;
        count++;
    }
    return count;
}

bool strewi_side_has_gate(const Scope *scope, int cell, int direction) {
    if (!is_open_ground(scope, cell) && !is_open_ground(scope, plan_through(scope->plan, cell, direction)))
        return true;
    int before = count_sides_along(scope, cell, direction, direction & 1 ? NORTH : WEST);
    return before == (before + count_sides_along(scope, cell, direction, direction & 1 ? SOUTH : EAST)) / 2;
}
