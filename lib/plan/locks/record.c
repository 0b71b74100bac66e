#include "lib/plan/locks/locks.h"

static bool reads_sides(const Filter *filter) {
    return strewi_filter_find(filter, FACT_TOPOLOGY) || strewi_filter_find(filter, FACT_STREETS);
}

void strewi_lock_add(Plan *plan, const LockDemand *demand, int near, int far, int key) {
    LevelLayout *grid = &plan->grid;
    int id = grid->locks.count + 1, direction = strewi_plan_way(plan, near, far);
    PUSH(plan->arena, grid->locks,
         (Lock){id, demand->json->key, {near, far}, key, demand->optional || demand->shortcut, demand->consumed});
    PLAN_NEEDS(plan, doors)[near] |= (uint16_t)(1 << direction);
    plan->doors[far] |= (uint16_t)(1 << strewi_plan_way(plan, far, near));
    Fixture door = {demand->door_rule,
                    demand->door,
                    address_of_side(layout_cell(grid, near), direction),
                    near,
                    strewi_plan_side_transform(plan, near, direction),
                    plan_side_width(plan, near, direction),
                    id,
                    0};
    PUSH(plan->arena, plan->fixtures, door);
    /* A filter that chose a cell by its shape should still hold once loops are open. */
    if (reads_sides(&demand->where)) {
        plan->marks[near] |= MARK_KEPT;
        plan->marks[far] |= MARK_KEPT;
    }
    if (key < 0)
        return;
    plan->marks[key] |= reads_sides(&demand->key_where) ? MARK_GATE | MARK_KEPT : MARK_GATE;
    PUSH(plan->arena, plan->fixtures,
         (Fixture){demand->key_rule, demand->key, address_of_cell(layout_cell(grid, key)), key,
                   transform_at(layout_position(grid, key), 0), 0, id, 0});
}

bool strewi_region_leads_to(const Plan *plan, int outer, int inner) {
    while (inner > 0 && inner != outer && plan->region_of)
        inner = plan->region_of[plan->grid.locks.items[inner - 1].between[0]];
    return inner == outer;
}
