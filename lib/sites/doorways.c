/* Doorways: open sides between two rooms, between a room and a corridor, and round a door that needs a frame. */
#include "lib/sites/runs.h"

/* The doors that fill their side by themselves. */
static Table find_wide_doors(Cook *cook) {
    Table wide = {0};
    for (int i = 0; i < cook->plan.fixtures.count; i++) {
        const Fixture *door = &cook->plan.fixtures.items[i];
        if (door->address.kind == ADDRESS_SIDE &&
            cook_entity(cook, door->reference.entity)->level.size.x >
                0.9 * (cook->plan.grid.junctions ? cook->plan.street_span : cook->plan.grid.cell))
            strewi_table_set(cook->arena, &wide,
                             side_hash(layout_cell(&cook->plan.grid, door->cell), door->address.side), 0);
    }
    return wide;
}

static void offer_street(Cook *cook, const Stage *stage, Runs *runs, int cell, int side) {
    const Plan *plan = &cook->plan;
    Pose pose = strewi_plan_side_pose(plan, cell, side);
    Vector half = quaternion_rotate(pose.rotation, vector((float)plan->street_span / 2, 0, 0));
    Spot ends[2] = {spot_of(point_plus(pose.position, glms_vec3_negate(half))),
                    spot_of(point_plus(pose.position, half))};
    Course course = strewi_course_make(cook->arena, ends, 2, false);
    course.address = address_of_side(layout_cell(&plan->grid, cell), side);
    course.cell = cell;
    course.behind = plan_through(plan, cell, side);
    course.ground = pose.position.y;
    if (stage->is_wall && table_get(&cook->walls->taken_courses, site_id(cook, course.address, SITE_DOORWAY)) >= 0)
        return;
    PUSH(cook->arena, runs->courses, course);
    strewi_run_offer(cook, stage, runs, (Run){.x = runs->courses.count - 1}, true);
}

static void offer_side(Cook *cook, const Stage *stage, Runs *runs, int cell, int side, const Table *wide_doors) {
    const Plan *plan = &cook->plan;
    int other = plan_through(plan, cell, side), room = plan_room(plan, cell), other_room = plan_room(plan, other);
    bool locked = plan->doors && plan->doors[cell] >> side & 1;
    /* It faces into its room, or if that does not decide, south or east. */
    if ((room == other_room && !locked) || ((room >= 0) != (other_room >= 0) ? room < 0 : other > cell))
        return;
    Cell at = layout_cell(&plan->grid, cell);
    bool filled =
        table_get(wide_doors, side_hash(at, side)) >= 0 && !strewi_filter_find(&stage->rule->where, FACT_LOCKED);
    if (filled && (stage->is_wall || room == other_room))
        return;
    if (plan->grid.junctions) {
        offer_street(cook, stage, runs, cell, side);
        return;
    }
    int vertex = vertex_index(cook, at.x + (side == EAST), at.z + (side == SOUTH), at.tier);
    if (!stage->is_wall || !(cook->walls->taken[vertex] & half_bit(side)))
        strewi_run_offer(cook, stage, runs, (Run){at.x, at.z, 1, 1, (uint8_t)at.tier, (uint8_t)side, .both = true},
                         true);
}

/* An entity that could be drawn and, scaled to this width, would not let the agent through; or NULL. */
static const Entity *find_barrier(const Cook *cook, int index, bool varies, double width) {
    const Entity *entity = cook_entity(cook, index), *barrier = NULL;
    if (!(varies || entity->always_draws) || !entity->variants.count)
        return entity->gap[0] * width < (2 * cook->ruleset->agent.radius - 1e-6) * entity->level.size.x ? entity : NULL;
    for (int i = 0; i < entity->variants.count && !barrier; i++) {
        Reference variant = entity->variants.items[i].reference;
        barrier = find_barrier(cook, variant.entity, variant.varies && variant.entity != index, width);
    }
    return barrier;
}

void strewi_doorway_check_fit(Worker *worker, const Stage *stage, const Site *site, const Fit *fit) {
    for (const Piece *piece = fit->pieces; piece < fit->pieces + fit->count; piece++)
        if (piece->item &&
            !find_barrier(worker->cook, piece->item->entity, piece->item->varies, (double)piece->width / MICROMETRES))
            return;
    WORKER_FAIL(worker, rule_place(stage->rule, stage->rule->stack.count ? "stack" : "pattern"),
                "rule \"%s\" would wall up the doorway at %s, as no piece that fits there is sure to have a \"gap\" "
                "for the agent; use a narrower piece with a gap, whose variants have one too",
                stage->rule->name, site_name(worker, site));
}

static void check_frames(Cook *cook, const Rule *rule) {
    double width = cook->plan.grid.junctions ? cook->plan.street_span : cook->plan.grid.cell;
    for (const Reference *base = rule->bases.items; base < rule->bases.items + rule->bases.count; base++) {
        const Entity *barrier = find_barrier(cook, base->entity, base->varies, width);
        if (barrier)
            WORKER_FAIL(cook->worker, base->place,
                        "\"%s\", scaled to a doorway of %s m, has no \"gap\" that the agent fits; widen its gap, or "
                        "leave it out",
                        barrier->level.name, NUMBER_TEXT(width));
    }
}

void strewi_doorway_runs(Cook *cook, const Stage *stage, Runs *runs) {
    const Plan *plan = &cook->plan;
    if (stage->is_wall && !stage->lays)
        check_frames(cook, stage->rule);
    Table wide_doors = find_wide_doors(cook);
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        if (plan_room(plan, cell) >= 0 || (plan->doors && plan->doors[cell]))
            for (unsigned sides = plan->grid.cells[cell] & OPEN_SIDES; sides; sides &= sides - 1)
                offer_side(cook, stage, runs, cell, lowest_way(sides), &wide_doors);
}
