/* Rooms on drawn streets. A demanded room takes one junction, since a drawn graph has no rectangles of them. */
#include "base/heap.h"
#include "lib/plan/streets/streets.h"

static void add_drawn_room(Plan *plan, const Streets *streets, int first, Integers *cells) {
    int entity = streets->junctions.items[first].room.entity;
    cells->count = 0;
    PUSH(plan->arena, *cells, first);
    PLAN_NEEDS(plan, room_of)[first] = plan->rooms.count + 1;
    for (int head = 0; head < cells->count; head++)
        for (int side = 0; side < plan->grid.side_count; side++) {
            int next = plan_beside(plan, cells->items[head], side);
            const Reference *room = next >= 0 ? &streets->junctions.items[next].room : NULL;
            if (room && room->given && room->entity == entity && !plan->room_of[next]) {
                plan->room_of[next] = plan->rooms.count + 1;
                PUSH(plan->arena, *cells, next);
            }
        }
    strewi_plan_add_room(plan, entity, cells->items, cells->count);
}

static bool add_manual_rooms(Plan *plan, const RoomDemand *demand) {
    for (int i = 0; i < demand->at.count; i++) {
        int cell = strewi_plan_open_cell(plan, demand->at.items[i]);
        if (cell < 0)
            return false;
        if (plan_room(plan, cell) >= 0)
            return strewi_error(plan->diagnostics, demand->at.items[i].location,
                                "another room is at this junction; name a free one");
        strewi_plan_add_room(plan, demand->entity, &cell, 1);
    }
    return true;
}

static bool add_random_rooms(Plan *plan, const RoomDemand *demand, bool by_steps) {
    const char *name = plan->ruleset->entities[demand->entity].level.name;
    uint64_t channel = hash_join(plan_channel(plan, "rooms"), hash_name(name));
    int wanted = draw_whole(demand->count, channel) - demand->at.count;
    Heap free = {0};
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        if (plan_room(plan, cell) < 0 &&
            (!by_steps || (plan->steps[cell] >= demand->steps.min && plan->steps[cell] <= demand->steps.max)))
            PUSH(plan->arena, free, (Ranked){draw_bits(channel, vec2_hash(vec2_of(plan->grid.junctions[cell]))), cell});
    if (free.count < wanted)
        return strewi_error(plan->diagnostics, strewi_location_of(demand->json, by_steps ? "steps" : "count"),
                            "room \"%s\" needs %d junction%s, and %d %s free%s; %s%s", name, wanted,
                            wanted == 1 ? "" : "s", free.count, free.count == 1 ? "is" : "are",
                            by_steps ? " at these steps" : "", fewer_or(free.count ? wanted : 1),
                            by_steps ? "widen \"steps\"" : "draw more junctions");
    strewi_heap_order(&free);
    for (int i = 0; i < wanted; i++) {
        int cell = strewi_heap_pop(&free);
        strewi_plan_add_room(plan, demand->entity, &cell, 1);
    }
    return true;
}

bool strewi_streets_add_rooms(Plan *plan, const Streets *streets) {
    Integers cells = {0};
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        if (streets->junctions.items[cell].room.given && plan_room(plan, cell) < 0)
            add_drawn_room(plan, streets, cell, &cells);
    const RoomDemand *demands = streets->maze.rooms.items;
    int count = streets->maze.rooms.count;
    for (int i = 0; i < count; i++)
        if (!add_manual_rooms(plan, &demands[i]))
            return false;
    /* Rooms with "steps" have fewer places and so choose first, unless the entry may be in one of the others. */
    bool steps_first = !streets->maze.layout.entry.room.given && !plan->brief.starts.count && !plan->brief.is_survey;
    for (int pass = 0; pass < 2; pass++) {
        bool by_steps = (pass == 0) == steps_first;
        if (by_steps && plan->brief.is_survey)
            break;
        if (by_steps && !strewi_plan_find_entry(plan))
            return false;
        if (by_steps)
            strewi_plan_measure(plan);
        for (int i = 0; i < count; i++)
            if ((strewi_written(demands[i].json, "steps") != NULL) == by_steps &&
                !add_random_rooms(plan, &demands[i], by_steps))
                return false;
    }
    return true;
}
