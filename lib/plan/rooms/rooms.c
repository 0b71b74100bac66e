/* From grown rooms to a plan. */
#include "lib/plan/rooms/growth.h"

#include <stdlib.h>

static const Quota *quota_of(const Growth *growth, int room) {
    return &growth->quotas.items[growth->rooms.items[room].quota];
}

static int parent_of(const Growth *growth, int room) {
    return growth->sockets.items[growth->rooms.items[room].socket].room;
}

/* Gives the plan a grid, and returns how many tiers the rooms must be lifted for the lowest to be on tier 0; or -1
 * after an error. */
static int make_grid(Plan *plan, const Growth *growth) {
    const Rooms *layout = growth->layout;
    Cell min = layout->start.origin, max = min;
    if (layout->cells[0]) {
        min = (Cell){0, 0, 0};
        max = (Cell){layout->cells[0] - 1, layout->cells[1] - 1, 0};
    }
    for (int i = 0; i < 2 * growth->rooms.count; i++) {
        const Piece *piece = &growth->rooms.items[i / 2].piece;
        Cell corner = i & 1 ? piece_far_corner(piece) : piece->origin;
        min = (Cell){min_int(min.x, corner.x), min_int(min.z, corner.z), 0};
        max = (Cell){max_int(max.x, corner.x), max_int(max.z, corner.z), 0};
    }
    const GrownRoom *last = &growth->rooms.items[growth->rooms.count - 1];
    int lift = max_int(-last->lowest, 0);
    max.tier = last->highest + lift;
    Location location = strewi_location_of(layout->core.json, layout->cells[0] ? "cells" : "rooms");
    return strewi_assembly_begin(plan, &layout->prefabs, location, min, max) ? lift : -1;
}

static void add_room(Plan *plan, const Growth *growth, int index, int lift) {
    const GrownRoom *room = &growth->rooms.items[index];
    Piece piece = room->piece;
    piece.origin.tier += lift;
    strewi_assembly_add(plan, &piece);
    if (room->socket >= 0) {
        PlacedSocket placed = growth->sockets.items[room->socket].placed;
        placed.cell.tier += lift;
        strewi_assembly_open(plan, strewi_assembly_joint(plan, placed));
    }
    Reference zone = growth->branches.items[quota_of(growth, index)->branch].section->zone;
    const Integers *cells = &plan->grid.rooms.items[index].cells;
    for (int i = 0; i < cells->count; i++)
        plan_set_zone(plan, cells->items[i], zone);
}

/* For each room, the least steps that it must keep for every room to keep its own. Neighbours differ by one at most,
 * and while that holds across every loop too, no way from the start can be too short. */
static int *find_least_steps(const Growth *growth) {
    int *min = ALLOCATE(growth->arena, int, growth->rooms.count);
    for (int room = growth->rooms.count - 1; room > 0; room--) {
        min[room] = max_int(min[room], (int)quota_of(growth, room)->demand->room.steps.min);
        min[parent_of(growth, room)] = max_int(min[parent_of(growth, room)], min[room] - 1);
    }
    for (int room = 1; room < growth->rooms.count; room++)
        min[room] = max_int(min[room], min[parent_of(growth, room)] - 1);
    return min;
}

static void add_meetings(Plan *plan, const Growth *growth) {
    const int *min_steps = find_least_steps(growth);
    uint64_t channel = plan_channel(plan, "loops");
    for (int i = 0; i < plan->assembly->joints.count; i++) {
        const Joint *joint = &plan->assembly->joints.items[i];
        Side side = joint->side;
        if (!joint->joins || joint_is_open(plan, joint))
            continue;
        int room = plan_room(plan, side.cell), other = plan_room(plan, plan_through(plan, side.cell, side.direction));
        const Quota *first = quota_of(growth, room), *second = quota_of(growth, other);
        uint64_t bits = draw_bits(channel, side_hash(layout_cell(&plan->grid, side.cell), side.direction));
        if (first->branch == second->branch && !first->demand->dead_end && !second->demand->dead_end &&
            abs(min_steps[room] - min_steps[other]) <= 1 && unit_of(bits) < growth->layout->loops)
            strewi_assembly_offer(plan, joint);
    }
}

static void list_spare_doorways(Plan *plan, const Growth *growth) {
    for (int i = 0; i < plan->assembly->joints.count; i++) {
        const Joint *joint = &plan->assembly->joints.items[i];
        const Side side = joint->side;
        if (joint->joins && side.direction < UP && !joint_is_open(plan, joint) &&
            !quota_of(growth, plan_room(plan, side.cell))->demand->dead_end &&
            !quota_of(growth, plan_room(plan, plan_through(plan, side.cell, side.direction)))->demand->dead_end)
            PUSH(plan->arena, plan->spare_doorways, side);
    }
}

static void add_rooms(Plan *plan, const Growth *growth, int lift) {
    RESERVE(plan->arena, plan->rooms, growth->rooms.count);
    RESERVE(plan->arena, plan->fixtures, growth->rooms.count);
    RESERVE(plan->arena, plan->grid.rooms, growth->rooms.count);
    RESERVE(plan->arena, plan->assembly->joints, growth->sockets.count + growth->rooms.count);
    for (int i = 0; i < growth->rooms.count; i++)
        add_room(plan, growth, i, lift);
    if (growth->layout->loops > 0)
        add_meetings(plan, growth);
    if (plan->ruleset->locks.count)
        list_spare_doorways(plan, growth);
}

static bool build_rooms(Plan *plan, const Layout *layout) {
    Growth growth;
    int lift = strewi_rooms_search(plan, (const Rooms *)layout, &growth) ? make_grid(plan, &growth) : -1;
    if (lift >= 0) {
        add_rooms(plan, &growth, lift);
        strewi_growth_note_absences(&growth, plan);
    }
    strewi_arena_destroy(growth.arena);
    return lift >= 0;
}

const LayoutType strewi_rooms_layout = {"rooms",
                                        "Prefabs, turned as needed and joined at their sockets.",
                                        &strewi_rooms_schema,
                                        strewi_rooms_check,
                                        build_rooms,
                                        .finish = strewi_assembly_finish};
