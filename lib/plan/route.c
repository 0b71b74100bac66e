/* The exit, distances and the route. */
#include "lib/plan/plan.h"

#include "base/pulse.h"

static void report_missing_room(const Plan *plan, const Reference *room, bool is_exit) {
    const Layout *layout = plan->ruleset->layout;
    const char *cause = "; demand one under \"rooms\"";
    for (int i = 0; i < layout->rooms.count; i++)
        cause = layout->rooms.items[i].entity == room->entity ? " on this seed; demand at least one" : cause;
    for (int i = 0; i < layout->rooms_by_steps.count && !is_exit; i++)
        if (layout->rooms_by_steps.items[i] == room->entity)
            cause = " until the entry is known, as its \"steps\" count from there; remove them";
    strewi_error(plan->diagnostics, room->location, "the layout has no room \"%s\"%s",
                 plan->ruleset->entities[room->entity].level.name, cause);
}

int strewi_plan_landmark(Plan *plan, const Landmark *landmark, bool farthest) {
    if (landmark->is_node) {
        NodeRooms rooms = plan->nodes[landmark->node];
        return plan->rooms.items[rooms.first + (farthest ? rooms.count - 1 : 0)].middle;
    }
    if (!landmark->room.given)
        return strewi_plan_open_cell(plan, landmark->cell);
    int found = -1;
    for (const Room *room = plan->rooms.items; plan->rooms.count && room < plan->rooms.items + plan->rooms.count;
         room++)
        if (room->entity == landmark->room.entity &&
            (found < 0 || (farthest && plan->steps[room->middle] > plan->steps[found])))
            found = room->middle;
    /* In a maze the exit is at the room's far end, which leaves its middle for whatever guards it. */
    const Integers *cells =
        found >= 0 && farthest && !plan->counts_rooms ? &plan->grid.rooms.items[plan_room(plan, found)].cells : NULL;
    for (int i = 0; cells && i < cells->count; i++)
        if (plan->steps[cells->items[i]] > plan->steps[found] && !(plan->marks[cells->items[i]] & MARK_LANDING))
            found = cells->items[i];
    if (found < 0)
        report_missing_room(plan, &landmark->room, farthest);
    return found;
}

/* The search waits on memory, so all that it reads of a cell is one byte: whether it was reached, and its ways on. */
void strewi_plan_measure(Plan *plan) {
    enum { REACHED = OPEN_WAYS + 1 };
    const Plan own = *plan;
    RESERVE(plan->arena, plan->order, own.grid.cell_count + 1);
    int *steps = memset(plan->steps, 0xff, (size_t)own.grid.cell_count * sizeof(int)), *queue = plan->order.items;
    Arena *scratch = strewi_arena_create(plan->arena);
    uint8_t *onward = ALLOCATE(scratch, uint8_t, own.grid.cell_count);
    for (int cell = 0; cell < own.grid.cell_count; cell++)
        onward[cell] = own.grid.cells[cell] & OPEN_WAYS;
    int count = 1;
    queue[0] = own.grid.entry;
    onward[own.grid.entry] |= REACHED;
    for (int head = 0, distance = 0, farther = 1; head < count; head++) {
        distance += head == farther;
        farther = head == farther ? count : farther;
        int cell = queue[head];
        steps[cell] = distance;
        for (unsigned ways = (onward[cell] & OPEN_WAYS) | plan_further_sides(&own, cell); ways; ways &= ways - 1) {
            static const uint8_t backs[WAY_COUNT] = {OPEN_SOUTH, OPEN_WEST, OPEN_NORTH, OPEN_EAST, OPEN_DOWN, OPEN_UP};
            int way = lowest_way(ways), next = plan_through(&own, cell, way);
            if (!(onward[next] & REACHED)) {
                onward[next] = (uint8_t)((onward[next] & ~(own.grid.links ? 0 : backs[way])) | REACHED);
                queue[count++] = next;
            }
        }
    }
    strewi_arena_destroy(scratch);
    plan->order.count = count;
    strewi_pulse(plan->arena, own.grid.cell_count);
}

int strewi_plan_parent(const Plan *plan, int cell) {
    for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1) {
        int next = plan_through(plan, cell, lowest_way(ways));
        if (plan->steps[next] == plan->steps[cell] - 1)
            return next;
    }
    return -1;
}

/* Most ways stay in the room, in no order that a branch could predict. */
static unsigned ways_out_of_room(const Plan *plan, int cell) {
    unsigned ways = plan->grid.cells[cell] & OPEN_WAYS;
    for (int way = 0; way < 4; way++) {
        int next = cell + (plan_through(plan, cell, way) - cell) * (int)(ways >> way & 1);
        ways &= ~((unsigned)(plan->room_of[next] == plan->room_of[cell]) << way);
    }
    return ways;
}

static void count_rooms(Plan *plan) {
    Integers queue = {0};
    for (int i = 0; i < plan->rooms.count; i++)
        plan->rooms.items[i].steps = -1;
    if (plan_room(plan, plan->grid.entry) < 0)
        return;
    /* Each room's neighbours are listed first, as one pass in order is quicker than visiting cells room by room. */
    ARRAY(BucketEntry) links = {0};
    int *firsts = ALLOCATE(plan->arena, int, plan->rooms.count);
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        for (unsigned ways = plan->room_of[cell] ? ways_out_of_room(plan, cell) : 0; ways; ways &= ways - 1) {
            int *first = &firsts[plan_room(plan, cell)];
            PUSH(plan->arena, links,
                 (BucketEntry){plan_room(plan, plan_through(plan, cell, lowest_way(ways))), *first});
            *first = links.count;
        }
    for (int i = 0; i < 2 * plan->grid.room_links.count; i++) {
        const int *rooms = plan->grid.room_links.items[i / 2].rooms;
        PUSH(plan->arena, links, (BucketEntry){rooms[~i & 1], firsts[rooms[i & 1]]});
        firsts[rooms[i & 1]] = links.count;
    }
    PUSH(plan->arena, queue, plan_room(plan, plan->grid.entry));
    plan->rooms.items[queue.items[0]].steps = 0;
    for (int head = 0; head < queue.count; head++) {
        int room = queue.items[head];
        for (int link = firsts[room]; link > 0 && link <= links.count; link = links.items[link - 1].next) {
            int next = links.items[link - 1].item;
            if (next >= 0 && plan->rooms.items[next].steps < 0) {
                plan->rooms.items[next].steps = plan->rooms.items[room].steps + 1;
                PUSH(plan->arena, queue, next);
            }
        }
    }
}

static void mark_starts(Plan *plan) {
    for (int i = 1; i < plan->brief.starts.count; i++) {
        int cell = plan->brief.starts.items[i];
        plan->marks[cell] |= MARK_NAMED;
        for (; plan->steps[cell] > 0 && !(plan->marks[cell] & MARK_BETWEEN_STARTS);
             cell = strewi_plan_parent(plan, cell))
            plan->marks[cell] |= MARK_BETWEEN_STARTS;
    }
}

/* For each cell, how far it is from the ways between the starts, in cells or in rooms; or -1 on a side branch. */
static int *measure_from_starts(const Plan *plan, Arena *arena) {
    int *distances = ALLOCATE(arena, int, plan->grid.cell_count);
    for (int i = 0; i < plan->brief.side_branches.count; i++)
        distances[plan->brief.side_branches.items[i]] = -1;
    for (int i = 1; i < plan->order.count; i++) {
        int cell = plan->order.items[i], parent = strewi_plan_parent(plan, cell);
        if (distances[parent] < 0)
            distances[cell] = -1;
        else if (!distances[cell] && !(plan->marks[cell] & MARK_BETWEEN_STARTS))
            distances[cell] =
                distances[parent] + (!plan->exits_in_middle || plan_room(plan, cell) != plan_room(plan, parent));
    }
    return distances;
}

static bool takes_exit(const Plan *plan, int cell) {
    if (plan->exits_at_doorway && !(ways_out_of_room(plan, cell) & OPEN_SIDES))
        return false;
    if (plan->link_of && plan->link_of[cell])
        return false;
    return !plan_is_stair(plan, cell) &&
           (plan->exits_in_middle ? plan->rooms.items[plan_room(plan, cell)].middle == cell
                                  : !(plan->marks[cell] & MARK_COVERED));
}

static int find_farthest(Plan *plan) {
    int found = plan->grid.entry;
    if (plan->brief.starts.count > 1 || plan->brief.side_branches.count) {
        Arena *scratch = strewi_arena_create(plan->arena);
        const int *distances = measure_from_starts(plan, scratch);
        for (int i = 1; i < plan->order.count; i++) {
            int cell = plan->order.items[i];
            found = distances[cell] >= distances[found] && takes_exit(plan, cell) ? cell : found;
        }
        strewi_arena_destroy(scratch);
    } else if (plan->exits_in_middle) {
        count_rooms(plan);
        const Room *farthest = plan->rooms.items;
        for (const Room *room = farthest; room < plan->rooms.items + plan->rooms.count; room++)
            farthest = room->steps >= farthest->steps && !plan_is_stair(plan, room->middle) ? room : farthest;
        found = farthest->middle;
    } else {
        for (int i = plan->order.count - 1; i > 0 && found == plan->grid.entry; i--)
            found = takes_exit(plan, plan->order.items[i]) ? plan->order.items[i] : found;
        /* Parts may stand anywhere in every room. The proof then keeps the way to the exit open. */
        for (int i = plan->order.count - 1; i > 0 && found == plan->grid.entry; i--)
            found = plan_is_stair(plan, plan->order.items[i]) ? found : plan->order.items[i];
    }
    return found;
}

bool strewi_plan_find_exit(Plan *plan) {
    const Layout *layout = plan->ruleset->layout;
    LevelLayout *grid = &plan->grid;
    mark_starts(plan);
    /* A survey may lack the exit's room. */
    if (layout->exit.given && !(layout->exit.room.given && plan->brief.is_survey) &&
        (grid->exit = strewi_plan_landmark(plan, &layout->exit, true)) < 0)
        return false;
    plan->exit_is_free = grid->exit < 0;
    if (plan->exit_is_free)
        grid->exit = find_farthest(plan);
    /* Its starts are judged by whether they are joined to the exit. */
    if (plan->steps[grid->exit] < 0 && plan->brief.is_survey && !plan->may_be_lost && !plan->written_entry.source) {
        grid->entry = grid->exit;
        strewi_plan_measure(plan);
    }
    if (plan->steps[grid->exit] < 0 && !plan->may_be_lost)
        return strewi_error(plan->diagnostics, strewi_location_of(layout->json, layout->exit.given ? "exit" : "map"),
                            "no way leads from the entry at %s to the exit at %s; open one",
                            strewi_plan_name(plan, grid->entry, -1), strewi_plan_name(plan, grid->exit, -1));
    plan->marks[grid->entry] |= MARK_GATE;
    plan->marks[grid->exit] |= MARK_GATE;
    return true;
}

void strewi_plan_trace_route(Plan *plan) {
    Integers *route = &plan->grid.route;
    for (int i = 0; i < route->count; i++)
        plan->marks[route->items[i]] &= (uint8_t)~MARK_ROUTE;
    route->count = plan->steps[plan->grid.exit] + 1;
    RESERVE(plan->arena, *route, route->count);
    for (int i = route->count - 1, cell = plan->grid.exit; i >= 0; i--) {
        route->items[i] = cell;
        plan->marks[cell] |= MARK_ROUTE;
        cell = strewi_plan_parent(plan, cell);
    }
    if (plan->counts_rooms)
        count_rooms(plan);
}

int strewi_plan_steps(const Plan *plan, int cell) {
    if (cell < 0)
        return -1;
    if (plan->link_of && plan->link_of[cell]) {
        const int *rooms = plan->grid.room_links.items[plan->link_of[cell] - 1].rooms;
        return min_int(plan->rooms.items[rooms[0]].steps, plan->rooms.items[rooms[1]].steps);
    }
    int room = plan->counts_rooms ? plan_room(plan, cell) : -1;
    return room >= 0 ? plan->rooms.items[room].steps : plan->counts_rooms ? -1 : plan->steps[cell];
}
