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

Joint *strewi_assembly_joint(const Plan *plan, Cell cell, int direction) {
    int index = table_get(&plan->assembly->joints_by_side, side_hash(cell, direction));
    return index < 0 ? NULL : &plan->assembly->joints.items[index];
}

static void add_sockets(Plan *plan, const Piece *piece) {
    Assembly *assembly = plan->assembly;
    for (int i = 0; i < piece->prefab->sockets.count; i++) {
        const Socket *socket = &piece->prefab->sockets.items[i];
        Cell cell = piece_cell(piece, socket->cell);
        Side side = {index_of_cell(plan, cell), oriented_direction(piece->orientation, socket->direction)};
        Joint *joint = strewi_assembly_joint(plan, cell, side.direction);
        if (joint) {
            *joint = (Joint){side, {socket, joint->sockets[0]}, NULL, NULL};
            continue;
        }
        strewi_table_set(plan->arena, &assembly->joints_by_side, side_hash(cell, side.direction),
                         assembly->joints.count);
        PUSH(plan->arena, assembly->joints, (Joint){side, {socket, NULL}, NULL, NULL});
    }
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
    for (int i = 0; i < cells->count && plan_is_stair(plan, room->middle); i++)
        room->middle = plan_is_stair(plan, cells->items[i]) ? room->middle : cells->items[i];
    if (plan->rooms.count == 1)
        plan->grid.entry = room->middle;
    add_stairs(plan, piece);
    add_markers(plan, piece, room);
    add_sockets(plan, piece);
}
