/* Doorways: open sides between two rooms, between a room and a corridor, and round a door that needs a frame. */
#include "lib/sources/walls/runs.h"

/* The doors that fill their side by themselves. */
static Table find_wide_doors(const Scope *scope) {
    Table wide = {0};
    for (int i = 0; i < scope->plan->fixtures.count; i++) {
        const Fixture *door = &scope->plan->fixtures.items[i];
        if (door->address.kind == ADDRESS_SIDE &&
            scope_entity(scope, door->reference.entity)->level.size.x > 0.9 * (plan_side_width(scope->plan)))
            strewi_table_set(scope->arena, &wide,
                             side_hash(layout_cell(&scope->plan->grid, door->cell), door->address.side), 0);
    }
    return wide;
}

static void offer_link(Window *window, const Stage *stage, Runs *runs, int cell, int side) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;
    Transform transform = strewi_plan_side_transform(plan, cell, side);
    Vector half = quaternion_rotate(transform.rotation, vector((float)plan_side_width(plan) / 2, 0, 0));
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

static void offer_side(Window *window, const Stage *stage, Runs *runs, int cell, int side, const Table *wide_doors) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;
    int other = plan_through(plan, cell, side), room = plan_room(plan, cell), other_room = plan_room(plan, other);
    bool locked = plan->doors && plan->doors[cell] >> side & 1;
    /* It faces into its room, or if that does not decide, south or east. */
    if ((room == other_room && !locked) || ((room >= 0) != (other_room >= 0) ? room < 0 : other > cell))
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
    int vertex = vertex_index(scope, at.x + (side == EAST), at.z + (side == SOUTH), at.tier);
    if (!stage->rule->is_wall || !(scope->walls->taken[vertex] & half_bit(side)))
        strewi_run_offer(window, stage, runs, (Run){at.x, at.z, 1, {1}, (uint8_t)at.tier, (uint8_t)side, .both = true});
}

/* An entity that could be drawn and, scaled to this width, would not let the agent through; or NULL. */
static const Entity *find_barrier(const Scope *scope, int index, bool varies, double width) {
    const Entity *entity = scope_entity(scope, index), *barrier = NULL;
    if (!entity_draws(entity, varies))
        return entity->gap[0] * width < (2 * scope->ruleset->agent.radius - 1e-6) * entity->level.size.x ? entity
                                                                                                         : NULL;
    for (int i = 0; i < entity->variants.count && !barrier; i++) {
        Reference variant = entity->variants.items[i].reference;
        barrier = find_barrier(scope, variant.entity, variant.varies && variant.entity != index, width);
    }
    return barrier;
}

void strewi_doorway_check_fit(Window *window, const Stage *stage, const Site *site, const Fit *fit) {
    for (const Piece *piece = fit->pieces; piece < fit->pieces + fit->count; piece++)
        if (piece->item &&
            !find_barrier(window->scope, piece->item->entity, piece->item->varies, (double)piece->width / MICROMETRES))
            return;
    WINDOW_FAIL(window, rule_location(stage->rule, stage->rule->stack.count ? "stack" : "pattern"),
                "rule \"%s\" would wall up the doorway at %s, as no piece that fits there is sure to have a \"gap\" "
                "for the agent; use a narrower piece with a gap, whose variants have one too",
                stage->rule->name, site_name(window, site));
}

void strewi_doorway_runs(Window *window, const Stage *stage, Runs *runs) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;

    Table wide_doors = find_wide_doors(scope);
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        if (plan_room(plan, cell) >= 0 || (plan->doors && plan->doors[cell]))
            for (unsigned sides = plan->grid.cells[cell] & OPEN_SIDES; sides; sides &= sides - 1)
                offer_side(window, stage, runs, cell, lowest_way(sides), &wide_doors);
}
