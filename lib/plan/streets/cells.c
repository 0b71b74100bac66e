/* The corridors of a grid as a path, so that what lines a drawn road can line road tiles too. A line runs straight on
 * through junctions, which keeps a step even along it. */
#include "lib/plan/streets/streets.h"

static bool is_corridor(const Plan *plan, int cell) {
    return plan_is_open(plan, cell) && plan_room(plan, cell) < 0 && !plan_is_stair(plan, cell);
}

static bool leads_on(const Plan *plan, int cell, int side) {
    return plan->grid.cells[cell] >> side & 1 && is_corridor(plan, plan_beside(plan, cell, side));
}

void strewi_streets_from_cells(Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    if (plan->ruleset->streets_shape < 0)
        return;
    Shape *shape = &plan->shapes[plan->ruleset->streets_shape];
    shape->width = grid->cell;
    for (int cell = 0; cell < grid->width * grid->depth; cell++)
        for (int side = EAST; side <= SOUTH && is_corridor(plan, cell); side++) {
            if (!leads_on(plan, cell, side) || leads_on(plan, cell, (side + 2) & 3))
                continue;
            int last = cell;
            while (leads_on(plan, last, side))
                last = plan_beside(plan, last, side);
            const Vec2 ends[2] = {vec2_of(layout_position(grid, cell)), vec2_of(layout_position(grid, last))};
            PUSH(plan->arena, shape->outlines,
                 (Outline){.points = strewi_copy(plan->arena, ends, sizeof ends), .count = 2});
        }
    strewi_shape_finish(plan->arena, shape, &(Vec2){0, 0});
    strewi_streets_name_points(plan->arena, shape);
}
