/* Doorways: open sides between two rooms, between a room and a corridor, and round a door that needs a frame;
 * and front doors. */
#include "lib/sources/walls/runs.h"

/* The doors that fill their side by themselves. */
static Table find_wide_doors(const Scope *scope) {
    Table wide = {0};
    for (int i = 0; i < scope->plan->fixtures.count; i++) {
        const Fixture *door = &scope->plan->fixtures.items[i];
        if (door->address.kind != ADDRESS_SIDE)
            continue;
        const Entity *entity = scope_entity(scope, door->reference.entity);
        const Doorway doorway = strewi_plan_doorway(scope->plan, door->cell, door->address.side);
        /* One that brings its own frame is stretched across a wide doorway, and not framed again. */
        const int sides = entity->parts.count || entity->gap[0] > 0 ? 1 : doorway.width;
        if (entity->level.size.x > 0.9 * sides * plan_side_width(scope->plan, door->cell, door->address.side))
            strewi_table_set(scope->arena, &wide,
                             side_hash(layout_cell(&scope->plan->grid, doorway.cell), door->address.side), 0);
    }
    return wide;
}

static void offer_link(Window *window, const Stage *stage, Runs *runs, int cell, int side) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;
    Transform transform = strewi_plan_side_transform(plan, cell, side);
    Vector half = quaternion_rotate(transform.rotation, vector((float)plan_side_width(plan, cell, side) / 2, 0, 0));
    Vec2 ends[2] = {vec2_of(point_plus(transform.position, glms_vec3_negate(half))),
                    vec2_of(point_plus(transform.position, half))};
    WallLine line = {strewi_polyline_make(scope->arena, ends, 2, false),
                     address_of_side(layout_cell(&plan->grid, cell), side),
                     .corners = {-1, -1},
                     .block = -1,
                     .cell = cell,
                     .behind = plan_through(plan, cell, side),
                     .ground = transform.position.y};
    if (stage->rule->is_wall && table_get(&scope->walls->taken_sides, site_id(scope, line.address, SITE_DOORWAY)) >= 0)
        return;
    strewi_line_offer(window, stage, runs, line);
}

static void offer_grid_side(Window *window, const Stage *stage, Runs *runs, Doorway doorway) {
    const Scope *scope = window->scope;
    const int side = doorway.direction;
    /* A run starts on the left. */
    const Cell at =
        layout_cell(&scope->plan->grid, doorway_cell(scope->plan, doorway, side >= SOUTH ? doorway.width - 1 : 0));
    int vertex = vertex_index(scope, at.x + (side == EAST), at.z + (side == SOUTH), at.tier);
    if (!stage->rule->is_wall || !(scope->walls->taken[vertex] & half_bit(side)))
        strewi_run_offer(
            window, stage, runs,
            (Run){at.x, at.z, doorway.width, {doorway.width}, (uint8_t)at.tier, (uint8_t)side, .both = true});
}

static void offer_side(Window *window, const Stage *stage, Runs *runs, int cell, int side, const Table *wide_doors) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;
    int other = plan_through(plan, cell, side), room = plan_room(plan, cell), other_room = plan_room(plan, other);
    bool locked = plan->doors && plan->doors[cell] >> side & 1;
    /* It faces into its room, or if that does not decide, south or east. */
    if ((room == other_room && !locked) || ((room >= 0) != (other_room >= 0) ? room < 0 : other > cell))
        return;
    const Doorway doorway = strewi_plan_doorway(plan, cell, side);
    if (doorway.cell != cell)
        return;
    Cell at = layout_cell(&plan->grid, cell);
    bool filled =
        table_get(wide_doors, side_hash(at, side)) >= 0 && !strewi_filter_find(&stage->rule->where, FACT_LOCKED);
    if (filled && (stage->rule->is_wall || room == other_room))
        return;
    if (!plan_is_square(plan)) {
        offer_link(window, stage, runs, cell, side);
        return;
    }
    offer_grid_side(window, stage, runs, doorway);
}

void strewi_doorway_runs(Window *window, const Stage *stage, Runs *runs) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;

    Table wide_doors = find_wide_doors(scope);
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        if (plan_room(plan, cell) >= 0 || (plan->doors && plan->doors[cell]))
            for (unsigned sides = plan_sides(plan, cell); sides; sides &= sides - 1)
                offer_side(window, stage, runs, cell, lowest_way(sides), &wide_doors);
    for (int i = 0; i < plan->grid.front_doors.count; i++)
        offer_grid_side(window, stage, runs,
                        (Doorway){plan->grid.front_doors.items[i].cell, plan->grid.front_doors.items[i].direction, 1});
}
