/* Why the doors of a written lock are no cut, and which doors would make them one. */
#include "lib/plan/locks/network.h"
#include "lib/plan/locks/tree.h"

enum { MAX_NAMED_PLACES = 12, UNREACHED = -2 };

typedef struct {
    const Tree *tree;
    int *previous; /* by cell */
    Integers queue;
    Table shut;
} Search;

static void step(Search *search, int from, int to) {
    if (search->previous[from] == UNREACHED || search->previous[to] != UNREACHED ||
        table_get(&search->shut, passage_hash(from, to)) >= 0)
        return;
    search->previous[to] = from;
    PUSH(search->tree->arena, search->queue, to);
}

/* With these doors shut and all others open. Shortcuts and secret doors are taken last. */
static int *search_from(const Tree *tree, Doors shut, int first) {
    const Plan *plan = tree->plan;
    Search search = {tree, .previous = ALLOCATE(tree->arena, int, plan->grid.cell_count)};
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        search.previous[cell] = cell == first ? -1 : UNREACHED;
    EACH_DOOR (door, shut)
        strewi_table_set(tree->arena, &search.shut, passage_hash(door->between[0], door->between[1]), 0);
    PUSH(tree->arena, search.queue, first);
    for (int head = 0; head < search.queue.count; head++) {
        const int cell = search.queue.items[head];
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1)
            step(&search, cell, plan_through(plan, cell, lowest_way(ways)));
        for (int i = 0; head + 1 == search.queue.count && i < plan->held_locks.count; i++)
            EACH_DOOR (door, plan->held_locks.items[i].doors) {
                step(&search, door->between[1], door->between[0]);
                if (plan->held_locks.items[i].demand->secret)
                    step(&search, door->between[0], door->between[1]);
            }
    }
    return search.previous;
}

/* A room as the way enters it, and a cell where the way turns. */
static const char *name_place(const Plan *plan, const Integers *way, int index) {
    const int cell = way->items[index], room = plan_room(plan, cell);
    if (room >= 0) {
        const Area *area = &plan->grid.rooms.items[room];
        const int before = index ? plan_room(plan, way->items[index - 1]) : -1;
        return before == room ? NULL
               : area->node
                   ? area->node
                   : strewi_format(plan->arena, "\"%s\" at %s", area->entity, strewi_plan_name(plan, cell, -1));
    }
    const bool is_straight = plan_is_square(plan) && index && index + 1 < way->count &&
                             cell - way->items[index - 1] == way->items[index + 1] - cell;
    return is_straight || (plan->link_of && plan->link_of[cell]) ? NULL : strewi_plan_name(plan, cell, -1);
}

static const char *way_text(const Tree *tree, const int *previous, int last) {
    const Plan *plan = tree->plan;
    Integers back = {0}, way = {0};
    for (int cell = last; cell >= 0; cell = previous[cell])
        PUSH(tree->arena, back, cell);
    while (back.count)
        PUSH(tree->arena, way, back.items[--back.count]);
    Names names = {0};
    const char *held = "", *text = "";
    for (int i = 0; i < way.count; i++) {
        const char *name = name_place(plan, &way, i);
        if (name && !(names.count && name == names.items[names.count - 1]))
            PUSH(tree->arena, names, name);
        const Door door = {{way.items[max_int(i - 1, 0)], way.items[i]}};
        if (i && !(plan_ways(plan, door.between[0]) >> plan_door_side(plan, &door) & 1))
            held = strewi_format(tree->arena, ", through the shortcut or secret door at %s",
                                 strewi_door_text(plan, &door));
    }
    for (int i = 0; i < names.count; i++) {
        const bool is_shown = i < MAX_NAMED_PLACES / 2 || i >= names.count - MAX_NAMED_PLACES / 2;
        if (is_shown || i == MAX_NAMED_PLACES / 2)
            text = strewi_format(tree->arena, "%s%s%s", text, i ? " > " : "", is_shown ? names.items[i] : "...");
    }
    return strewi_format(tree->arena, "%s%s", text, held);
}

/* Whether a written door's second cell is the one that is meant to lie behind it. A link goes by its rooms, as the way
 * round may be nearer than its corridor. */
static bool leads_on(const Plan *plan, const Door *door) {
    const int link = strewi_door_link(plan, door), room = plan_room(plan, door->between[1]);
    if (link < 0 || room < 0)
        return plan->steps[door->between[0]] <= plan->steps[door->between[1]];
    const int *rooms = plan->grid.room_links.items[link].rooms;
    return plan->rooms.items[rooms[rooms[0] == room]].steps <= plan->rooms.items[room].steps;
}

/* The links inside a row of rooms have no name to write, and those of the lock have their door. */
static void keep_links_whole(Network *network, Doors written) {
    const Plan *plan = network->plan;
    bool *has_door = ALLOCATE(network->arena, bool, plan->grid.room_links.count + 1);
    EACH_DOOR (door, written)
        has_door[strewi_door_link(plan, door) + 1] = true;
    for (int i = 0; i < plan->order.count && plan->grid.room_links.count; i++) {
        const int cell = plan->order.items[i], link = plan->link_of ? plan->link_of[cell] - 1 : -1;
        const int *rooms = link < 0 ? NULL : plan->grid.room_links.items[link].rooms;
        const bool is_whole =
            rooms && (has_door[link + 1] || plan->rooms.items[rooms[0]].node == plan->rooms.items[rooms[1]].node);
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1) {
            Door door = {{cell, plan_through(plan, cell, lowest_way(ways))}};
            if (is_whole || (link < 0 && plan_node(plan, cell) == plan_node(plan, door.between[1])))
                strewi_network_contract(network, (Doors){&door, 1, 1});
        }
    }
}

/* The whole way to a cell is to stay before the doors. */
static void add_sources(Network *network, const int *previous, int cell) {
    for (; cell >= 0 && previous[cell] != UNREACHED; cell = previous[cell])
        PUSH(network->arena, network->sources, cell);
}

/* The fewest further doors, about as far from the entry as the written ones; or none. */
static Doors find_missing_doors(const Tree *tree, const Draft *draft, const int *previous) {
    const Plan *plan = tree->plan;
    Network network = strewi_network_make(tree->arena, plan, tree->test, false);
    keep_links_whole(&network, draft->written);
    for (int i = 0; i < tree->drafts.count; i++)
        if (&tree->drafts.items[i] != draft)
            strewi_network_contract(&network, tree->drafts.items[i].written);
    strewi_network_remove(&network, draft->written);
    PUSH(tree->arena, network.sources, plan->grid.entry);
    if (draft->demand->optional)
        add_sources(&network, previous, plan->grid.exit);
    else
        network.is_sink[plan->grid.exit] = true;
    EACH_DOOR (door, draft->written) {
        const bool onward = leads_on(plan, door);
        add_sources(&network, previous, door->between[!onward]);
        network.is_sink[door->between[onward]] = true;
    }
    Doors best = {0};
    if (!strewi_network_saturate(&network, MAX_CUT_DOORS))
        return best;
    int least = INT32_MAX;
    for (Doors doors = {0}; strewi_network_next_cut(&network, &doors); doors = (Doors){0}) {
        const int apart = strewi_plan_steps(plan, doors.items[0].between[0]) -
                          strewi_plan_steps(plan, draft->written.items[0].between[0]);
        best = max_int(apart, -apart) < least ? doors : best;
        least = min_int(least, max_int(apart, -apart));
    }
    return best;
}

static const char *advice_text(const Tree *tree, const Draft *draft, const int *previous) {
    const Doors missing = find_missing_doors(tree, draft, previous);
    if (!missing.count)
        return "move it, or close that way";
    const char *list = "";
    for (int i = 0; i < draft->manual->doors.count; i++) {
        const ManualLock one = {.doors = {&draft->manual->doors.items[i], 1, 1}};
        list =
            strewi_format(tree->arena, "%s%s\"%s\"", list, i ? ", " : "", strewi_written_doors_text(tree->plan, &one));
    }
    EACH_DOOR (door, missing) {
        const char *name = strewi_format(tree->arena, "\"%s\"", strewi_door_text(tree->plan, door));
        list = strstr(list, name) ? list : strewi_format(tree->arena, "%s, %s", list, name);
    }
    return strewi_format(tree->arena, "close that way, or give the lock these doors: {\"door\": [%s]}", list);
}

bool strewi_way_round_report(const Tree *tree, const Draft *draft) {
    const Plan *plan = tree->plan;
    const Location location = manual_lock_location(draft->manual);
    const char *doors = strewi_written_doors_text(plan, draft->manual),
               *noun = draft->manual->doors.count > 1 ? "the doors" : "a door";
    const int *previous = search_from(tree, draft->written, plan->grid.entry);
    EACH_DOOR (door, draft->written) {
        if (previous[door->between[0]] == UNREACHED || previous[door->between[1]] == UNREACHED)
            continue;
        const bool onward = leads_on(plan, door);
        const int *nearer = search_from(tree, draft->written, door->between[!onward]), far = door->between[onward];
        return strewi_error(plan->diagnostics, location, "%s at %s could be walked around, by way of %s; %s", noun,
                            doors, way_text(tree, nearer[far] == UNREACHED ? previous : nearer, far),
                            advice_text(tree, draft, previous));
    }
    EACH_DOOR (door, draft->written)
        if (previous[door->between[0]] == UNREACHED && previous[door->between[1]] == UNREACHED)
            return strewi_error(
                plan->diagnostics, location,
                "the door at %s lies behind the other doors of its lock, so it would never be shut; remove it",
                strewi_door_text(plan, door));
    return strewi_error(
        plan->diagnostics, location,
        "%s at %s and another lock cross, as some doors of one lie behind the other and some before it; "
        "put all of one before the other",
        noun, doors);
}
