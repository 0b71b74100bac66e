#include "lib/plan/prefab/assembly.h"

static int index_of_cell(const Plan *plan, Cell cell) {
    return layout_index(&plan->grid, cell.x, cell.z, cell.tier);
}

static uint8_t oriented_ways(int orientation, int ways) {
    int result = ways & ~OPEN_SIDES;
    for (int side = 0; side < 4; side++)
        result |= (ways >> side & 1) << oriented_direction(orientation, side);
    return (uint8_t)result;
}

static Transform piece_transform(const Plan *plan, const Piece *piece) {
    Cell far = piece_far_corner(piece);
    Transform transform =
        transform_at((Point){(piece->origin.x + far.x + 1) * plan->grid.cell / 2, far.tier * plan->grid.height,
                             (piece->origin.z + far.z + 1) * plan->grid.cell / 2},
                     piece->orientation & 3);
    transform.scale.x = piece->orientation & ORIENTATION_MIRRORED ? -1 : 1;
    return transform;
}

/* A marker follows its room's mirroring, but what stands on it is not mirrored. */
static void add_markers(Plan *plan, const Piece *piece, const Room *room) {
    for (int i = 0; i < piece->prefab->markers.count; i++) {
        const PrefabMarker *marker = &piece->prefab->markers.items[i];
        Quaternion own = marker->rotation;
        if (piece->orientation & ORIENTATION_MIRRORED)
            own = (Quaternion){own.x, -own.y, -own.z, own.w};
        Vector offset =
            quaternion_rotate(room->transform.rotation, glms_vec3_mul(marker->offset, room->transform.scale));
        Transform transform = {point_plus(room->transform.position, offset),
                               quaternion_multiply(room->transform.rotation, own), vector(1, 1, 1)};
        PUSH(plan->arena, plan->markers,
             (Marker){marker->type, hash_join(room->id, marker->id),
                      index_of_cell(plan, piece_cell(piece, marker->cell)), transform});
    }
}

static void add_stairs(Plan *plan, const Piece *piece) {
    for (int i = 0; i < piece->prefab->stairs.count; i++) {
        const PrefabStair *stair = &piece->prefab->stairs.items[i];
        int flight = index_of_cell(plan, piece_cell(piece, stair->flight)), well = plan_through(plan, flight, UP);
        int direction = oriented_direction(piece->orientation, stair->direction);
        PUSH(plan->arena, plan->grid.stairs, (Stair){flight, well, direction});
        const int landings[] = {plan_beside(plan, flight, opposite(direction)), plan_beside(plan, well, direction)};
        for (int j = 0; j < COUNT_OF(landings); j++)
            if (landings[j] >= 0)
                plan->marks[landings[j]] |= MARK_LANDING;
    }
}

/* A wide socket that faces a narrow one, or half of a wide one, is a joint of its own. */
static uint64_t joint_hash(PlacedSocket placed) {
    uint64_t hash = side_hash(placed.cell, placed.direction);
    return placed.socket->width > 1 ? hash_join(hash, (uint64_t)placed.socket->width) : hash;
}

Joint *strewi_assembly_joint(const Plan *plan, PlacedSocket socket) {
    int index = table_get(&plan->assembly->joints_by_side, joint_hash(socket));
    return index < 0 ? NULL : &plan->assembly->joints.items[index];
}

static Shaft shaft_of(const Plan *plan, const Joint *joint) {
    return (Shaft){joint->side.direction == UP ? joint->side.cell : plan_through(plan, joint->side.cell, DOWN),
                   joint->climbs_towards, !joint->sockets[0]->has_stair};
}

static void note_width(Plan *plan, const Joint *joint) {
    Doorway doorway = {joint->side.cell, joint->side.direction, joint->sockets[0]->width};
    if (doorway.width > 1 && strewi_plan_doorway(plan, doorway.cell, doorway.direction).width == 1)
        strewi_plan_add_wide_doorway(plan, doorway);
}

void strewi_assembly_open(Plan *plan, const Joint *joint) {
    note_width(plan, joint);
    if (joint->side.direction >= UP)
        strewi_plan_open_shaft(plan, shaft_of(plan, joint));
    else
        strewi_plan_set_side(plan, joint->side.cell, joint->side.direction, true);
}

void strewi_assembly_add_doorway(Plan *plan, Side side) {
    static const Socket nameless = {.width = 1};
    PUSH(plan->arena, plan->assembly->joints, (Joint){side, .sockets = {&nameless, NULL}});
    strewi_plan_set_side(plan, side.cell, side.direction, true);
}

void strewi_assembly_offer(Plan *plan, const Joint *joint) {
    if (joint->side.direction >= UP)
        PUSH(plan->arena, plan->shafts, shaft_of(plan, joint));
    else
        PUSH(plan->arena, plan->meetings, joint->side);
}

static void meet(Plan *plan, Joint *joint, Side side, PlacedSocket placed) {
    const PlacedSocket other = {joint->sockets[0], layout_cell(&plan->grid, joint->side.cell), joint->side.direction,
                                joint->climbs_towards};
    /* A ladder stands in the lower room. */
    *joint = (Joint){side,
                     {placed.socket, other.socket},
                     .joins = sockets_join(placed, other),
                     (uint8_t)(placed.direction == UP ? placed : other).climbs_towards};
    if (joint->joins)
        note_width(plan, joint);
}

static void add_sockets(Plan *plan, const Piece *piece) {
    Assembly *assembly = plan->assembly;
    for (int i = 0; i < piece->prefab->sockets.count; i++) {
        PlacedSocket placed = piece_socket(piece, &piece->prefab->sockets.items[i]);
        Side side = {index_of_cell(plan, placed.cell), placed.direction};
        Joint *joint = strewi_assembly_joint(plan, placed);
        if (joint) {
            meet(plan, joint, side, placed);
            continue;
        }
        strewi_table_set(plan->arena, &assembly->joints_by_side, joint_hash(placed), assembly->joints.count);
        PUSH(plan->arena, assembly->joints,
             (Joint){side, {placed.socket, NULL}, .climbs_towards = (uint8_t)placed.climbs_towards});
    }
}

/* Whether a cell of a piece is a stair, or would be if a socket were joined. */
static bool may_be_stair(const Plan *plan, const Piece *piece, int cell) {
    for (int i = 0; i < piece->prefab->sockets.count; i++) {
        const Socket *socket = &piece->prefab->sockets.items[i];
        if (socket->direction >= UP && index_of_cell(plan, piece_cell(piece, socket->cell)) == cell)
            return true;
    }
    return plan_is_stair(plan, cell);
}

bool strewi_assembly_begin(Plan *plan, const PrefabLayout *layout, Location location, Cell min, Cell max) {
    int margin = layout->margin.cells;
    plan->assembly = ALLOCATE(plan->arena, Assembly, 1);
    plan->counts_rooms = true;
    return strewi_plan_grid(plan, location, min.x - margin, min.z - margin, max.x - min.x + 1 + 2 * margin,
                            max.z - min.z + 1 + 2 * margin, max.tier + 1);
}

void strewi_assembly_add(Plan *plan, const Piece *piece) {
    Integers *cells = &plan->assembly->cells;
    cells->count = 0;
    for (int i = 0; i < piece->prefab->cells.count; i++) {
        const PrefabCell *own = &piece->prefab->cells.items[i];
        int cell = index_of_cell(plan, piece_cell(piece, own->cell));
        Integers *list = own->ways ? cells : &plan->assembly->claimed;
        plan->grid.cells[cell] = oriented_ways(piece->orientation, own->ways);
        PUSH(plan->arena, *list, cell);
    }
    Room *room = strewi_plan_add_room(plan, piece->prefab->entity, cells->items, cells->count);
    room->transform = piece_transform(plan, piece);
    for (int i = 0; i < cells->count && may_be_stair(plan, piece, room->middle); i++)
        room->middle = may_be_stair(plan, piece, cells->items[i]) ? room->middle : cells->items[i];
    if (plan->rooms.count == 1)
        plan->grid.entry = room->middle;
    add_stairs(plan, piece);
    add_markers(plan, piece, room);
    add_sockets(plan, piece);
}
