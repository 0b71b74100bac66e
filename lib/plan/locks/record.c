#include "lib/plan/locks/locks.h"

static bool reads_sides(const Filter *filter) {
    return strewi_filter_find(filter, FACT_TOPOLOGY) || strewi_filter_find(filter, FACT_STREETS);
}

static void mark_sides(const Plan *plan, uint16_t *sides, Doorway doorway) {
    for (int i = 0; i < doorway.width; i++) {
        const Door door = door_of_doorway(plan, doorway, i);
        for (int end = 0; end < 2; end++)
            sides[door.between[end]] |= (uint16_t)(1 << strewi_plan_way(plan, door.between[end], door.between[!end]));
    }
}

void strewi_door_mark_spare(Plan *plan, const LockDemand *demand, const Door *door) {
    if (!plan->spare_doors)
        plan->has_spare_doors = ALLOCATE(plan->arena, bool, plan->ruleset->locks.count);
    mark_sides(plan, PLAN_NEEDS(plan, spare_doors), doorway_from_door(plan, door));
    plan->has_spare_doors[demand - plan->ruleset->locks.items] = true;
}

/* One piece fills a doorway, and the lock lists each of its sides. */
static void add_doorway(Plan *plan, const LockDemand *demand, Lock *lock, Doorway doorway) {
    mark_sides(plan, PLAN_NEEDS(plan, doors), doorway);
    PUSH(plan->arena, plan->fixtures,
         (Fixture){demand->door_rule, demand->door,
                   address_of_side(layout_cell(&plan->grid, doorway.cell), doorway.direction), doorway.cell,
                   strewi_plan_doorway_transform(plan, doorway),
                   doorway.width * plan_side_width(plan, doorway.cell, doorway.direction), lock->id, 0});
    for (int i = 0; i < doorway.width; i++) {
        const Door door = door_of_doorway(plan, doorway, i);
        PUSH(plan->arena, lock->doors, door);
        /* A filter that chose a cell by its shape should still hold once loops are open. */
        for (int end = 0; end < 2 && reads_sides(&demand->where); end++)
            plan->marks[door.between[end]] |= MARK_KEPT;
    }
}

void strewi_lock_add(Plan *plan, const LockDemand *demand, Doors doors, int key) {
    LevelLayout *grid = &plan->grid;
    const int id = grid->locks.count + 1;
    Lock lock = {
        id, demand->json->key, {0}, key, demand->optional || demand->shortcut, demand->consumed, demand->secret};
    EACH_DOOR (door, doors) {
        const Doorway doorway = doorway_from_door(plan, door);
        if (doorway.width)
            add_doorway(plan, demand, &lock, doorway);
    }
    PUSH(plan->arena, grid->locks, lock);
    if (key < 0)
        return;
    plan->marks[key] |= reads_sides(&demand->key_where) ? MARK_GATE | MARK_KEPT : MARK_GATE;
    PUSH(plan->arena, plan->fixtures,
         (Fixture){demand->key_rule, demand->key, address_of_cell(layout_cell(grid, key)), key,
                   transform_at(layout_position(grid, key), 0), 0, id, 0});
}

bool strewi_region_leads_to(const Plan *plan, int outer, int inner) {
    while (inner > 0 && inner != outer && plan->region_of)
        inner = plan_region_before(plan, inner);
    return inner == outer;
}
