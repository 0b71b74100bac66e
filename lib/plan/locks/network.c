#include "lib/plan/locks/network.h"

#include "base/pulse.h"
#include "lib/plan/locks/tree.h"

/* Wider than this, ground is open, and a row of doors across it is no lock. */
enum { WIDEST_PASSAGE = 4 };
enum { FULL = 1, REMOVED = 2 };

/* Any amount may flow from one cell to the other. */
static void tie(Network *network, int from, int to) {
    if (from == to)
        return;
    PUSH(network->arena, network->ties, (BucketEntry){to, network->first_ties[from]});
    network->first_ties[from] = network->ties.count;
}

Network strewi_network_make(Arena *arena, const Plan *plan, CellTest test, bool flows_to_entry) {
    const int count = plan->grid.cell_count, ways = max_int(plan->grid.side_count, WAY_COUNT);
    Network network = {plan,
                       arena,
                       .test = test,
                       .is_sink = ALLOCATE(arena, bool, count),
                       .way_count = ways,
                       .flows = ALLOCATE(arena, int8_t, (int64_t)count * ways),
                       .fixed = ALLOCATE(arena, uint16_t, count),
                       .first_ties = ALLOCATE(arena, int, count),
                       .visits = ALLOCATE(arena, int, count),
                       .previous = ALLOCATE(arena, int, count)};
    for (int i = 0; i < plan->held_locks.count; i++)
        EACH_DOOR (door, plan->held_locks.items[i].doors) {
            tie(&network, door->between[!flows_to_entry], door->between[flows_to_entry]);
            if (plan->held_locks.items[i].demand->secret)
                tie(&network, door->between[flows_to_entry], door->between[!flows_to_entry]);
        }
    return network;
}

static int8_t *flow_from(const Network *network, int cell, int other) {
    return &network->flows[(size_t)cell * (size_t)network->way_count +
                           (size_t)strewi_plan_way(network->plan, cell, other)];
}

void strewi_network_contract(Network *network, Doors doors) {
    EACH_DOOR (door, doors) {
        tie(network, door->between[0], doors.items[0].between[0]);
        tie(network, doors.items[0].between[0], door->between[0]);
        for (int end = 0; end < 2; end++) {
            const int cell = door->between[end], other = door->between[!end];
            network->fixed[cell] |= (uint16_t)(1 << strewi_plan_way(network->plan, cell, other));
            *flow_from(network, cell, other) = 0;
        }
    }
}

void strewi_network_remove(Network *network, Doors doors) {
    EACH_DOOR (door, doors)
        for (int end = 0; end < 2; end++)
            *flow_from(network, door->between[end], door->between[!end]) = REMOVED;
}

static bool is_in_passage(const Plan *plan, Door door) {
    int width = 1;
    for (int hand = -1; hand <= 1 && plan_room(plan, door.between[0]) == plan_room(plan, door.between[1]); hand += 2)
        for (Door next = door; width <= WIDEST_PASSAGE && strewi_door_slide(plan, &next, hand);)
            width++;
    return width <= WIDEST_PASSAGE;
}

static bool takes_door(const Network *network, Door door) {
    const Plan *plan = network->plan;
    const int way = plan_door_side(plan, &door);
    if (way < 0 || !(plan_ways(plan, door.between[0]) >> way & 1) || network->fixed[door.between[0]] >> way & 1 ||
        strewi_door_hindrance(plan, &door, true) != NO_HINDRANCE || !is_in_passage(plan, door))
        return false;
    return !network->demand || door_passes(network->test, network->demand, &door);
}

static void visit(Network *network, int cell, int previous) {
    if (network->visits[cell] == network->search)
        return;
    network->visits[cell] = network->search;
    network->previous[cell] = previous;
    PUSH(network->arena, network->queue, cell);
}

/* Goes on along ways that are not full. Returns the first sink, or -1. A step along a tie is noted as below -1. */
static int spread(Network *network) {
    const Plan *plan = network->plan;
    const int first = network->head;
    int sink = -1;
    while (sink < 0 && network->head < network->queue.count) {
        const int cell = network->queue.items[network->head++];
        const int8_t *flows = &network->flows[(size_t)cell * (size_t)network->way_count];
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1)
            if (flows[lowest_way(ways)] < FULL)
                visit(network, plan_through(plan, cell, lowest_way(ways)), cell);
        for (int link = network->first_ties[cell]; link; link = network->ties.items[link - 1].next)
            visit(network, network->ties.items[link - 1].item, -2 - cell);
        sink = network->is_sink[cell] ? cell : -1;
    }
    network->work += network->head - first;
    strewi_pulse(network->arena, network->head - first);
    return sink;
}

/* Whether a side can take a door is only asked here, since most never carry anything. Returns whether one can. */
static bool carry(Network *network, int cell) {
    bool is_bounded = false;
    for (int before; (before = network->previous[cell]) != -1; cell = before < 0 ? -2 - before : before) {
        if (before < 0 || (!*flow_from(network, before, cell) && !takes_door(network, (Door){{before, cell}})))
            continue;
        ++*flow_from(network, before, cell);
        --*flow_from(network, cell, before);
        PUSH(network->arena, network->carrying, before);
        PUSH(network->arena, network->carrying, cell);
        is_bounded = true;
    }
    return is_bounded;
}

bool strewi_network_saturate(Network *network, int limit) {
    for (; network->value <= limit; network->value++) {
        network->search++;
        network->queue.count = network->head = network->scanned = 0;
        for (int i = 0; i < network->sources.count; i++)
            visit(network, network->sources.items[i], -1);
        const int sink = spread(network);
        if (sink < 0)
            return network->value > 0;
        if (!carry(network, sink))
            return false;
    }
    return false;
}

bool strewi_network_next_cut(Network *network, Doors *doors) {
    const Plan *plan = network->plan;
    doors->count = 0;
    if (spread(network) >= 0)
        return false;
    for (; network->scanned < network->queue.count; network->scanned++) {
        const int cell = network->queue.items[network->scanned];
        for (unsigned ways = plan_ways(plan, cell); ways; ways &= ways - 1) {
            const int way = lowest_way(ways), next = plan_through(plan, cell, way);
            if (network->visits[next] != network->search &&
                network->flows[(size_t)cell * (size_t)network->way_count + (size_t)way] == FULL)
                PUSH(network->arena, *doors, (Door){{cell, next}});
        }
    }
    EACH_DOOR (door, *doors)
        visit(network, door->between[1], door->between[0]);
    return doors->count > 0;
}

void strewi_network_drain(Network *network) {
    for (int i = 0; i < network->carrying.count; i++)
        *flow_from(network, network->carrying.items[i], network->carrying.items[i ^ 1]) = 0;
    network->carrying.count = network->value = 0;
}

bool strewi_cut_is_straight(const Plan *plan, Doors doors) {
    EACH_DOOR (door, doors)
        for (int hand = -1; hand <= 1; hand += 2) {
            Door next = *door;
            bool is_met = !strewi_door_slide(plan, &next, hand);
            EACH_DOOR (other, doors)
                is_met |= other->between[0] == next.between[0] && other->between[1] == next.between[1];
            if (!is_met)
                return false;
        }
    return true;
}
