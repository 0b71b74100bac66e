/* Cuts of several doors that random locks may stand on, where single doors could be walked round. */
#include "base/heap.h"
#include "lib/plan/locks/network.h"
#include "lib/plan/locks/tree.h"

/* Side places are looked for until each cell has been visited about so often. */
enum { SIDE_SEARCH_PASSES = 64 };

typedef struct {
    Tree *tree;
    int max_doors;
    uint64_t channel;
} Cutter;

/* Whatever it finds crosses no cut that the tree has. */
static Network open_network(const Cutter *cutter, const LockDemand *demand) {
    const Tree *tree = cutter->tree;
    Network network =
        strewi_network_make(strewi_arena_create(tree->arena), tree->plan, tree->test, demand && demand->optional);
    network.demand = demand;
    for (int i = 0; i < tree->drafts.count; i++)
        strewi_network_contract(&network, tree->drafts.items[i].written);
    for (int i = 0; i < tree->cuts.count; i++)
        strewi_network_contract(&network, tree->cuts.items[i].doors);
    return network;
}

static Doors copy_doors(Arena *arena, Doors doors) {
    return (Doors){strewi_copy(arena, doors.items, (size_t)doors.count * sizeof(Door)), doors.count, doors.count};
}

/* The smallest cuts are found first. Once they are contracted the flow can grow, and shows the next larger. Of those,
 * it keeps up to `wanted`, evenly spread. */
static void add_route_cuts(const Cutter *cutter, const LockDemand *demand, int wanted) {
    const Plan *plan = cutter->tree->plan;
    Network network = open_network(cutter, demand);
    PUSH(network.arena, network.sources, plan->grid.entry);
    network.is_sink[plan->grid.exit] = true;
    ARRAY(Doors) found = {0};
    Heap by_steps = {0};
    Doors doors = {0};
    for (int round = 0; round < 2 * cutter->max_doors && strewi_network_saturate(&network, cutter->max_doors); round++)
        while (strewi_network_next_cut(&network, &doors)) {
            strewi_network_contract(&network, doors);
            if (doors.count == 1 || !strewi_cut_is_straight(plan, doors))
                continue;
            PUSH(network.arena, by_steps, (Ranked){(uint64_t)plan->steps[doors.items[0].between[0]], found.count});
            PUSH(network.arena, found, copy_doors(network.arena, doors));
        }
    strewi_heap_order(&by_steps);
    /* The last is always kept, as it leaves the most room for a key. */
    for (int64_t i = 0; i < found.count; i++) {
        const Doors next = found.items[strewi_heap_pop(&by_steps)];
        if (i * wanted / found.count != (i + 1) * wanted / found.count)
            strewi_tree_add_cut(cutter->tree, copy_doors(cutter->tree->arena, next));
    }
    strewi_arena_destroy(network.arena);
}

/* Places that pass "where" come first, and among them rooms. */
static Heap rank_side_places(const Cutter *cutter, Arena *arena, const LockDemand *demand) {
    const Plan *plan = cutter->tree->plan;
    Heap places = {0};
    for (int i = 0; i < plan->order.count; i++) {
        const int cell = plan->order.items[i], room = plan_room(plan, cell);
        const bool is_on_route = plan->marks[cell] & MARK_ROUTE;
        if (room < 0 ? is_on_route
                     : plan->rooms.items[room].middle != cell || room == plan_room(plan, plan->grid.entry) ||
                           room == plan_room(plan, plan->grid.exit))
            continue;
        const uint64_t class = 4U * !tree_passes(cutter->tree, &demand->where, cell) + 2U * (room < 0) + is_on_route;
        PUSH(arena, places, (Ranked){class << 61 | hash_join(cutter->channel, (uint64_t)cell) >> 3, cell});
    }
    strewi_heap_order(&places);
    return places;
}

static void set_sinks(Network *network, Integers cells, bool on_route) {
    for (int i = 0; i < cells.count; i++)
        network->is_sink[cells.items[i]] = on_route && network->plan->marks[cells.items[i]] & MARK_ROUTE;
}

/* Parts a place from the route. A room gets its own doors, and any other place as much ground as so few can close. */
static bool add_side_cut(const Cutter *cutter, Network *network, int place) {
    const Plan *plan = network->plan;
    const int room = plan_room(plan, place);
    const Integers cells = room < 0 ? (Integers){0} : plan->grid.rooms.items[room].cells;
    set_sinks(network, cells, false);
    network->sources.count = 0;
    PUSH(network->arena, network->sources, place);
    Doors doors = {0}, best = {0};
    if (strewi_network_saturate(network, cutter->max_doors) && network->value > 1)
        while (!(room >= 0 && best.count) && strewi_network_next_cut(network, &doors))
            best = strewi_cut_is_straight(plan, doors) ? copy_doors(network->arena, doors) : best;
    strewi_network_drain(network);
    set_sinks(network, cells, true);
    strewi_network_contract(network, best);
    if (best.count)
        strewi_tree_add_cut(cutter->tree, copy_doors(cutter->tree->arena, best));
    return best.count;
}

static void add_side_cuts(const Cutter *cutter, const LockDemand *demand, int wanted) {
    const Plan *plan = cutter->tree->plan;
    Network network = open_network(cutter, demand);
    set_sinks(&network, plan->grid.route, true);
    Heap places = rank_side_places(cutter, network.arena, demand);
    while (wanted && places.count && network.work < (int64_t)SIDE_SEARCH_PASSES * plan->order.count)
        wanted -= add_side_cut(cutter, &network, strewi_heap_pop(&places));
    strewi_arena_destroy(network.arena);
}

static void add_cuts_of_demands(const Cutter *cutter, bool are_optional, int spares) {
    const Ruleset *ruleset = cutter->tree->plan->ruleset;
    for (const LockDemand *demand = ruleset->locks.items; demand < ruleset->locks.items + ruleset->locks.count;
         demand++) {
        if (!strewi_lock_draws_doors(demand) || demand->optional != are_optional)
            continue;
        const int count = tree_count_drafts(cutter->tree, demand);
        if (are_optional)
            add_side_cuts(cutter, demand, count * (1 + spares));
        else if (demand->where.count)
            add_route_cuts(cutter, demand, count * (1 + spares));
    }
}

/* A cut rules out those that would cross it, so each lock with wishes takes only a few, and the others get the rest. */
void strewi_tree_find_cuts(Tree *tree, int max_doors, int variation) {
    const Cutter cutter = {tree, max_doors, hash_pair(plan_channel(tree->plan, "cuts"), max_doors, variation)};
    int plain = 0;
    for (int i = 0; i < tree->drafts.count; i++) {
        const Draft *draft = &tree->drafts.items[i];
        plain += !draft->written.count && !draft->demand->optional && !draft->demand->where.count;
    }
    add_cuts_of_demands(&cutter, false, variation ? 0 : 3);
    if (plain && variation)
        add_route_cuts(&cutter, NULL, plain);
    add_cuts_of_demands(&cutter, true, variation ? 3 : 0);
    if (plain)
        add_route_cuts(&cutter, NULL, tree->plan->grid.cell_count);
}
