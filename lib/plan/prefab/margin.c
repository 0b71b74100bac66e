/* The margin grows from the rooms one ring at a time, diagonals included, so its outline has square corners. */
#include "lib/plan/prefab/assembly.h"

static void open_cell(Plan *plan, int cell, Reference zone) {
    plan->grid.cells[cell] = CELL_OPEN;
    plan_set_zone(plan, cell, zone);
    for (int direction = 0; direction < 4; direction++) {
        int next = plan_beside(plan, cell, direction);
        if (plan_is_open(plan, next) && plan_room(plan, next) < 0 && !(plan->link_of && plan->link_of[next]))
            strewi_plan_set_side(plan, cell, direction, true);
    }
}

void strewi_assembly_add_margin(Plan *plan, const Margin *margin) {
    if (!margin->cells)
        return;
    const LevelLayout *grid = &plan->grid;
    int tier = layout_cell(grid, plan->rooms.items[0].middle).tier, tier_size = grid->width * grid->depth;
    bool *taken = ALLOCATE(plan->arena, bool, grid->cell_count);
    for (int i = 0; i < plan->assembly->claimed.count; i++)
        taken[plan->assembly->claimed.items[i]] = true;
    Integers queue = {0};
    for (int cell = tier * tier_size; cell < (tier + 1) * tier_size; cell++) {
        taken[cell] |= plan_is_open(plan, cell);
        if (taken[cell])
            PUSH(plan->arena, queue, cell);
    }
    for (int ring = 0, head = 0; ring < margin->cells; ring++)
        for (int end = queue.count; head < end; head++)
            for (int i = 0; i < 9; i++) {
                int cell = queue.items[head] + (i / 3 - 1) * grid->width + i % 3 - 1;
                if (taken[cell])
                    continue;
                taken[cell] = true;
                open_cell(plan, cell, margin->zone);
                PUSH(plan->arena, queue, cell);
            }
}
