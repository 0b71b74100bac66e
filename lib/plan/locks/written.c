/* From the doors that a ruleset names to the sides of a plan, and back. */
#include "lib/plan/locks/locks.h"

bool strewi_door_slide(const Plan *plan, Door *door, int hand) {
    if (!plan_is_square(plan))
        return false;
    const int direction = plan_door_side(plan, door), along = (direction - hand) & 3;
    const uint8_t *cells = plan->grid.cells;
    if (direction >= UP || !((cells[door->between[0]] & cells[door->between[1]]) >> along & 1) ||
        !(cells[plan_through(plan, door->between[0], along)] >> direction & 1))
        return false;
    *door = (Door){{plan_through(plan, door->between[0], along), plan_through(plan, door->between[1], along)}};
    return true;
}

static void add_once(Arena *arena, Doors *doors, Table *added, Door door) {
    const uint64_t hash = passage_hash(door.between[0], door.between[1]);
    if (table_get(added, hash) >= 0)
        return;
    strewi_table_set(arena, added, hash, 0);
    PUSH(arena, *doors, door);
}

/* The first side of a wide doorway stands for all that are still closed. */
static void add_doorway(const Plan *plan, Arena *arena, Doors *doors, Table *added, Door door) {
    const Doorway doorway = strewi_plan_doorway(plan, door.between[0], plan_door_side(plan, &door));
    for (int i = 0; i < doorway.width; i++)
        if (!i || plan_sides(plan, doorway_cell(plan, doorway, i)) >> doorway.direction & 1)
            add_once(arena, doors, added, door_of_doorway(plan, doorway, i));
}

/* In the doorway of the second node; failing that, in the first level side on the way back from it. */
static bool find_link_door(const Plan *plan, const RoomLink *link, int from, Door *door) {
    const int length = link->corridor.count;
    const Side end = link->doorways[!from];
    /* The cells before a wide doorway are listed after the corridor's own, so they are no way back. */
    if (end.direction < UP) {
        *door = (Door){{plan_through(plan, end.cell, end.direction), end.cell}};
        if (!(plan_is_stair(plan, door->between[0]) || plan_is_stair(plan, end.cell)) ||
            strewi_plan_doorway(plan, end.cell, end.direction).width > 1)
            return true;
    }
    for (int step = 0, behind = link->doorways[!from].cell; step <= length; step++) {
        const int before =
            step == length ? link->doorways[from].cell : link->corridor.items[from ? step : length - 1 - step];
        const int way = strewi_plan_way(plan, before, behind);
        *door = (Door){{before, behind}};
        if (way >= 0 && way < UP && (!(plan_is_stair(plan, before) || plan_is_stair(plan, behind)) || step == length))
            return true;
        behind = before;
    }
    return false;
}

bool strewi_written_doors(const Plan *plan, Arena *arena, const LockDemand *demand, const ManualLock *manual,
                          Doors *doors) {
    Table added = {0};
    for (int i = 0; i < manual->doors.count; i++) {
        const WrittenDoor *written = &manual->doors.items[i];
        Door door;
        if (written->link_text) {
            int from;
            const RoomLink *link = plan_link(plan, written->link, &from);
            if (!link)
                continue;
            /* A corridor that led up to a secret door would give it away. */
            if (!find_link_door(plan, link, from != demand->secret, &door))
                return strewi_error(plan->diagnostics, written->side.location,
                                    "link \"%s\" goes through a floor, where no door can stand; name another",
                                    written->link_text);
        } else {
            const int cell = strewi_plan_open_cell(plan, written->side), side = written->side.address.side;
            if (cell < 0)
                return false;
            door = (Door){{cell, side < max_int(plan->grid.side_count, 4) ? plan_beside(plan, cell, side) : -1}};
            if (door.between[1] < 0 || !plan_is_open(plan, door.between[1]))
                return strewi_error(plan->diagnostics, written->side.location,
                                    "side %s is a wall with no floor behind it; a door needs floor on both sides",
                                    strewi_plan_name(plan, cell, side));
        }
        add_doorway(plan, arena, doors, &added, door);
    }
    return true;
}

const char *strewi_written_doors_text(const Plan *plan, const ManualLock *manual) {
    const char *text = "";
    for (int i = 0; i < manual->doors.count; i++) {
        const WrittenDoor *door = &manual->doors.items[i];
        text = strewi_format(plan->arena, "%s%s%s", text,
                             !i                            ? ""
                             : i + 1 < manual->doors.count ? ", "
                                                           : " and ",
                             door->link_text ? door->link_text
                                             : strewi_address_text(plan->arena, plan->ruleset, door->side.address));
    }
    return text;
}

int strewi_door_link(const Plan *plan, const Door *door) {
    for (int end = 0; end < 2 && plan->link_of; end++)
        if (plan->link_of[door->between[end]])
            return plan->link_of[door->between[end]] - 1;
    const int room = plan_room(plan, door->between[0]), other = plan_room(plan, door->between[1]);
    for (int i = 0; i < plan->grid.room_links.count; i++) {
        const int *rooms = plan->grid.room_links.items[i].rooms;
        if ((rooms[0] == room && rooms[1] == other) || (rooms[1] == room && rooms[0] == other))
            return i;
    }
    return -1;
}

const char *strewi_door_text(const Plan *plan, const Door *door) {
    const int link = strewi_door_link(plan, door);
    if (link < 0)
        return strewi_plan_name(plan, door->between[0], plan_door_side(plan, door));
    const int *rooms = plan->grid.room_links.items[link].rooms;
    return strewi_format(plan->arena, "%s-%s", plan->grid.rooms.items[rooms[0]].node,
                         plan->grid.rooms.items[rooms[1]].node);
}
