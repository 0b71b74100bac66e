/* Doorways that are several cells wide. */
#include "lib/plan/plan.h"

void strewi_plan_add_wide_doorway(Plan *plan, Doorway doorway) {
    for (int i = 0; i < doorway.width; i++)
        strewi_table_set(plan->arena, &plan->wide_sides,
                         side_hash(layout_cell(&plan->grid, doorway_cell(plan, doorway, i)), doorway.direction),
                         plan->wide_doorways.count);
    PUSH(plan->arena, plan->wide_doorways, doorway);
    plan->widest_doorway = max_int(plan->widest_doorway, doorway.width);
}

Doorway strewi_plan_doorway(const Plan *plan, int cell, int direction) {
    int index = plan->wide_doorways.count
                    ? table_get(&plan->wide_sides, side_hash(layout_cell(&plan->grid, cell), direction))
                    : -1;
    if (index < 0)
        return (Doorway){cell, direction, 1};
    Doorway wide = plan->wide_doorways.items[index];
    return wide.direction == direction
               ? wide
               : (Doorway){plan_through(plan, wide.cell, wide.direction), direction, wide.width};
}

bool strewi_plan_share_doorway(const Plan *plan, int cell, int other) {
    for (int side = 0; side < 4 && plan->wide_doorways.count; side++) {
        const Doorway own = strewi_plan_doorway(plan, cell, side);
        if (own.width > 1 && own.cell == strewi_plan_doorway(plan, other, side).cell)
            return true;
    }
    return false;
}

Transform strewi_plan_doorway_transform(const Plan *plan, Doorway doorway) {
    Transform transform = strewi_plan_side_transform(plan, doorway.cell, doorway.direction);
    if (doorway.width > 1)
        *(doorway.direction & 1 ? &transform.position.z : &transform.position.x) +=
            (doorway.width - 1) * plan->grid.cell / 2;
    return transform;
}

void strewi_plan_open_doorway(Plan *plan, Doorway doorway) {
    for (int i = 0; i < doorway.width; i++)
        strewi_plan_set_side(plan, doorway_cell(plan, doorway, i), doorway.direction, true);
}

bool strewi_plan_widen_doorways(Plan *plan) {
    bool widened = false;
    for (int i = 0; i < plan->wide_doorways.count; i++) {
        Doorway doorway = plan->wide_doorways.items[i];
        int open = 0;
        for (int j = 0; j < doorway.width; j++)
            open += plan->grid.cells[doorway_cell(plan, doorway, j)] >> doorway.direction & 1;
        if (open)
            strewi_plan_open_doorway(plan, doorway);
        widened |= open && open < doorway.width;
    }
    return widened;
}
