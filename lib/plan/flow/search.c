/* Rooms are placed one by one, cycles first. Where one finds no place, some of what is round it is taken back, more
 * each time, so a repair in a large level stays local. An attempt that takes too long gives way to a new, looser
 * sketch. */
#include "lib/plan/flow/search.h"

#include "base/pulse.h"
#include "geometry/plane.h"
#include "lib/plan/flow/sketch.h"

/* In steps that each cost about as much as a visit to a cell. */
enum { BASE_WORK = 100000000, WORK_PER_ROOM = 1000000 };

typedef struct {
    Search *search;
    int number;
    Heap waiting;
    int placed_count;
    Integers lifted;
} Attempt;

static const FlowNode *node_of(const Search *search, int room) {
    return &search->flow->nodes.items[search->graph->nodes.items[room]];
}

static const Poses *drawn_poses(const Search *search, int room) {
    return node_poses(search->flow, search->graph->nodes.items[room], search->rooms[room].choice);
}

/* By its node's name and its place in the row, among the rooms that have enough doorways. */
static int draw_choice(const Search *search, uint64_t channel, int room) {
    const int node = search->graph->nodes.items[room];
    const Pool *pool = &node_of(search, room)->rooms;
    const uint64_t bits = hash_pair(hash_join(channel, hash_name(node_name(search->flow, node))),
                                    room - search->graph->rows[node].first, 0);
    int best = -1;
    for (int i = 0; i < pool->count; i++)
        if (node_poses(search->flow, node, i)->port_count >= graph_degree(&search->graph->graph, room) &&
            (best < 0 || prefab_score(&pool->items[i], bits) < prefab_score(&pool->items[best], bits)))
            best = i;
    return max_int(best, 0);
}

/* A room without a tier keeps to that of the nearest that has one. */
static void spread_tiers(Search *search) {
    const Graph *graph = &search->graph->graph;
    const int any = search->flow->has_climbs ? dice_index(&search->dice, search->flow->tiers) : 0;
    Integers queue = {0};
    for (int room = 0; room < graph->count; room++)
        if ((search->rooms[room].tier = node_of(search, room)->tier) >= 0)
            PUSH(search->arena, queue, room);
    for (int head = 0; head < queue.count; head++)
        for (int i = 0; i < graph_degree(graph, queue.items[head]); i++) {
            const int next = graph_head(graph, graph_half(graph, queue.items[head], i));
            if (search->rooms[next].tier < 0) {
                search->rooms[next].tier = search->rooms[queue.items[head]].tier;
                PUSH(search->arena, queue, next);
            }
        }
    for (int room = 0; room < graph->count && !queue.count; room++)
        search->rooms[room].tier = any;
}

/* Components that lead to cycles come before the trees, which can bend round them. */
static void rank_rooms(Search *search, const Embedding *embedding) {
    const int count = embedding->components.count;
    bool *holds_cycle = ALLOCATE(search->arena, bool, search->graph->graph.count),
         *is_early = ALLOCATE(search->arena, bool, count);
    for (int i = count - 1; i >= 0; i--) {
        const Component *component = &embedding->components.items[i];
        is_early[i] = component->edges.count > 1 || holds_cycle[component->vertices.items[0]];
        holds_cycle[component->anchor] |= is_early[i];
        if (component->edges.count == 1)
            search->rooms[component->vertices.items[0]].hanging = component->weight;
    }
    int rank = 1;
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < count; i++)
            for (int j = 0; is_early[i] == !pass && j < embedding->components.items[i].vertices.count; j++)
                search->rooms[embedding->components.items[i].vertices.items[j]].rank = rank++;
}

/* A busy room with sockets needs space for corridors to come round to them. */
static double elbow_room(const Search *search, int room) {
    const Range corridors = search->flow->corridors;
    return drawn_poses(search, room)->prefab->sockets.count
               ? min_of(0.4 * (graph_degree(&search->graph->graph, room) - 1),
                        min_of(0.12 * (corridors.max - corridors.min), 1.5))
               : 0;
}

/* `looseness` is from 0 to 1. */
static Spring make_spring(Search *search, const Disc *discs, int edge, double looseness, bool is_crossing) {
    enum { USUAL_RANGE = 4, LOOSE_RANGE = 24 };
    const Graph *graph = &search->graph->graph;
    const Range corridors = search->flow->corridors;
    const int from = graph_tail(graph, 2 * edge), to = graph_head(graph, 2 * edge);
    const int climb = max_int(discs[from].tier - discs[to].tier, discs[to].tier - discs[from].tier);
    const double range = corridors.max - corridors.min, touching = discs[from].radius + discs[to].radius;
    double length = corridors.min + dice_unit(&search->dice) * min_of(0.6 * range, USUAL_RANGE) +
                    0.5 * looseness * min_of(range, LOOSE_RANGE);
    search->links[edge].needs_stairs = is_crossing || climb;
    /* A flight and its well lie one above the other. */
    double longest = corridors.min + 0.65 * range - (search->flow->has_stairs ? is_crossing ? 2 : climb : 0);
    longest -= elbow_room(search, from) + elbow_room(search, to);
    if (search->flow->has_stairs && climb)
        length = longest = max_of(min_of(length, longest), 1 + (STAIR_CELLS - 1) * climb);
    return (Spring){{from, to}, touching + min_of(length, longest), touching + longest, !is_crossing && !climb};
}

/* Sets each room's spot and rank, and makes a board to hold them. Returns false if that would be too large. */
static bool prepare(Attempt *attempt) {
    Search *search = attempt->search;
    const Flow *flow = search->flow;
    const Graph *graph = &search->graph->graph;
    Arena *scratch = strewi_arena_create(search->arena);
    const double looseness = min_of(graph->count / 2000.0, 0.25) + 0.25 * (attempt->number % 4);
    Springs springs = {scratch, ALLOCATE(scratch, Disc, graph->count),
                       .gap =
                           min_of(flow->corridors.max, 1) * 0.5 + 0.25 * looseness * min_of(flow->corridors.max, 16)};
    spread_tiers(search);
    int largest = 0;
    for (int room = 0; room < graph->count; room++) {
        const Footprint *footprint = &drawn_poses(search, room)->prefab->footprint;
        const double area = (double)drawn_poses(search, room)->prefab->cells.count / footprint->tiers;
        springs.discs[room] = (Disc){.radius = 0.125 * (footprint->width + footprint->depth) + 0.25 * sqrt(area),
                                     .tier = search->rooms[room].tier};
        springs.discs[room].radius += elbow_room(search, room);
        largest = max_int(largest, max_int(footprint->width, footprint->depth));
    }
    bool *climbs = ALLOCATE(scratch, bool, graph_edge_count(graph));
    for (int edge = 0; edge < graph_edge_count(graph); edge++)
        climbs[edge] =
            search->rooms[graph_tail(graph, 2 * edge)].tier != search->rooms[graph_head(graph, 2 * edge)].tier;
    const Embedding embedding = strewi_embed(scratch, graph, climbs, &search->dice);
    Spring *links = ALLOCATE(scratch, Spring, graph_edge_count(graph));
    for (int edge = 0; edge < graph_edge_count(graph); edge++)
        links[edge] = make_spring(search, springs.discs, edge, looseness, embedding.is_crossing[edge]);
    strewi_sketch(&springs, graph, &embedding, links, &search->dice);
    rank_rooms(search, &embedding);
    Bounds bounds = bounds_nowhere();
    for (int room = 0; room < graph->count; room++)
        bounds = bounds_union(bounds, bounds_around(springs.discs[room].spot, 0));
    bounds = bounds_grow(bounds, RIM_CELLS + 2 * largest + min_of(flow->corridors.max, 8) + 2);
    const bool is_mirrored = dice_index(&search->dice, 2);
    for (int room = 0; room < graph->count; room++) {
        const Vec2 spot = springs.discs[room].spot;
        search->rooms[room].spot =
            (Vec2){is_mirrored ? bounds.max.x - spot.x : spot.x - bounds.min.x, spot.z - bounds.min.z};
    }
    const int64_t work = 4 * springs.work + 200 * (int64_t)graph->count;
    strewi_arena_destroy(scratch);
    const int tiers = min_int(flow->tiers + flow->tallest - 1, MAX_TIERS);
    search->board.work = work;
    if (!(bounds_area(bounds) * tiers < MAX_CELLS))
        return false;
    search->board = strewi_board_make(search->arena, (int)(bounds.max.x - bounds.min.x),
                                      (int)(bounds.max.z - bounds.min.z), tiers, flow->tiers);
    search->board.work += work;
    return true;
}

static int count_placed_neighbours(const Search *search, int room) {
    const Graph *graph = &search->graph->graph;
    int count = 0;
    for (int i = 0; i < graph_degree(graph, room); i++)
        count += search->rooms[graph_head(graph, graph_half(graph, room, i))].stand.pose != NULL;
    return count;
}

/* A room that closes a cycle comes first, and one with no placed neighbour last. */
static uint64_t urgency(const Search *search, int room) {
    return (uint64_t)(2 - min_int(count_placed_neighbours(search, room), 2)) << 32 | (uint64_t)search->rooms[room].rank;
}

/* Notes a change to a room, which also changes how urgent its neighbours are. */
static void enqueue(Attempt *attempt, int room) {
    const Search *search = attempt->search;
    const Graph *graph = &search->graph->graph;
    for (int i = -1; i < graph_degree(graph, room); i++) {
        const int other = i < 0 ? room : graph_head(graph, graph_half(graph, room, i));
        if (!search->rooms[other].stand.pose)
            strewi_heap_push(search->arena, &attempt->waiting, (Ranked){urgency(search, other), other});
    }
}

static int next_room(Attempt *attempt) {
    for (;;) {
        const uint64_t rank = attempt->waiting.items[0].rank;
        const int room = strewi_heap_pop(&attempt->waiting);
        if (!attempt->search->rooms[room].stand.pose && rank == urgency(attempt->search, room))
            return room;
    }
}

static void lift(Attempt *attempt, int room) {
    Search *search = attempt->search;
    if (!search->rooms[room].stand.pose)
        return;
    strewi_search_lift(search, room);
    search->rooms[room].lifts++;
    attempt->placed_count--;
    PUSH(search->arena, attempt->lifted, room);
}

/* Takes back what stands on a cell near the room's spot. */
static void lift_obstacle(Attempt *attempt, int room) {
    Search *search = attempt->search;
    const SearchRoom *own = &search->rooms[room];
    const Footprint *footprint = &drawn_poses(search, room)->prefab->footprint;
    const double reach = max_int(footprint->width, footprint->depth) + 2 + 0.5 * own->failures;
    const int x = floor_to_int(own->spot.x + reach * (dice_unit(&search->dice) - 0.5)),
              z = floor_to_int(own->spot.z + reach * (dice_unit(&search->dice) - 0.5));
    if (x < 0 || x >= search->board.width || z < 0 || z >= search->board.depth)
        return;
    const int owner = search->board.owners[board_index(&search->board, (Cell){x, z, own->tier})];
    if (owner >= OWNER_LINKS)
        lift(attempt, graph_tail(&search->graph->graph, 2 * (owner - OWNER_LINKS) + dice_index(&search->dice, 2)));
    else if (owner >= OWNER_ROOMS)
        lift(attempt, owner - OWNER_ROOMS);
}

static void make_way(Attempt *attempt, int room) {
    enum { MOST_LIFTED = 16, SMALL_BRANCH = 6 };
    Search *search = attempt->search;
    const Graph *graph = &search->graph->graph;
    const int failures = ++search->rooms[room].failures;
    const int count = 1 + dice_index(&search->dice, min_int(failures + 1, MOST_LIFTED));
    Integers *lifted = &attempt->lifted;
    lifted->count = 0;
    search->rooms[room].lifts++;
    PUSH(search->arena, *lifted, room);
    for (int head = 0; head < lifted->count; head++) {
        const int at = lifted->items[head], degree = graph_degree(graph, at), first = dice_index(&search->dice, degree);
        for (int i = 0; i < degree && lifted->count <= count; i++)
            lift(attempt, graph_head(graph, graph_half(graph, at, (first + i) % degree)));
    }
    for (int i = dice_index(&search->dice, min_int(failures + 1, MOST_LIFTED)); i > 0; i--)
        lift_obstacle(attempt, room);
    /* A small branch would only tie its room to the same place. */
    for (int head = 0; head < lifted->count; head++)
        for (int i = 0, at = lifted->items[head]; i < graph_degree(graph, at); i++) {
            const int next = graph_head(graph, graph_half(graph, at, i));
            const SearchRoom *branch = &search->rooms[next];
            if (branch->hanging && branch->hanging <= SMALL_BRANCH + failures && branch->rank > search->rooms[at].rank)
                lift(attempt, next);
        }
    for (int i = 0; i < lifted->count; i++)
        enqueue(attempt, lifted->items[i]);
}

/* `blame` counts each room's failures over all attempts. */
static bool place_all(Attempt *attempt, int *blame, int64_t most_work) {
    Search *search = attempt->search;
    const int count = search->graph->graph.count, patience = 16 + 4 * attempt->number + count / 32;
    for (int room = 0; room < count; room++)
        strewi_heap_push(search->arena, &attempt->waiting, (Ranked){urgency(search, room), room});
    while (attempt->placed_count < count) {
        const int room = next_room(attempt);
        const int64_t before = search->board.work;
        if (strewi_search_place(search, room)) {
            attempt->placed_count++;
            enqueue(attempt, room);
        } else {
            blame[room]++;
            if (search->rooms[room].failures >= patience || search->board.work > most_work)
                break;
            make_way(attempt, room);
        }
        search->board.work += 100;
        strewi_pulse(search->arena, search->board.work - before);
    }
    return attempt->placed_count == count;
}

static void report(Plan *plan, Arena *arena, const Flow *flow, const RoomGraph *graph, const int *blame) {
    int worst = 0;
    for (int room = 1; room < graph->graph.count; room++)
        worst = blame[room] > blame[worst] ? room : worst;
    const Location location = flow->nodes.items[graph->nodes.items[worst]].json->key_location;
    if (!blame[worst]) {
        strewi_error(plan->diagnostics, strewi_location_of(flow->prefabs.layout.json, "nodes"),
                     "these spread over more than the limit of %d cells; use fewer or smaller rooms, or fewer tiers",
                     MAX_CELLS);
        return;
    }
    Integers rooms = strewi_graph_cycle(arena, &graph->graph, worst);
    const bool is_cycle = rooms.count > 0;
    for (int i = 0; !is_cycle && i < graph_degree(&graph->graph, worst); i++)
        PUSH(arena, rooms, graph_head(&graph->graph, graph_half(&graph->graph, worst, i)));
    for (int i = 0; i < rooms.count; i++)
        rooms.items[i] = graph->nodes.items[rooms.items[i]];
    const char *advice = "allow a wider range of \"corridors\", or give the rooms more sockets or other shapes";
    if (is_cycle)
        strewi_error(plan->diagnostics, location, "the search could not close the cycle through %s; %s",
                     strewi_flow_names(arena, flow, &rooms), advice);
    else
        strewi_error(plan->diagnostics, location, "the search found no place for \"%s\" next to %s; %s",
                     node_name(flow, graph->nodes.items[worst]), strewi_flow_names(arena, flow, &rooms), advice);
}

bool strewi_flow_search(Plan *plan, Arena *arena, const Flow *flow, const RoomGraph *graph, Search *search) {
    const int count = graph->graph.count;
    int *blame = ALLOCATE(arena, int, count);
    int64_t work = BASE_WORK + (int64_t)WORK_PER_ROOM * count;
    for (int number = 0; work > 0; number++) {
        Arena *own = strewi_arena_create(arena);
        *search = (Search){own,
                           flow,
                           graph,
                           {hash_join(plan_channel(plan, "flow"), (uint64_t)number), 0},
                           .rooms = ALLOCATE(own, SearchRoom, count),
                           .links = ALLOCATE(own, SearchLink, graph_edge_count(&graph->graph))};
        /* The first few attempts keep to the rooms that were drawn, so that their weights hold. */
        const uint64_t channel = hash_join(plan_channel(plan, "node rooms"), (uint64_t)number / 4);
        for (int room = 0; room < count; room++)
            search->rooms[room].choice = draw_choice(search, channel, room);
        Attempt attempt = {search, .number = number};
        if (prepare(&attempt) && place_all(&attempt, blame, work))
            return true;
        work -= search->board.work;
        strewi_arena_destroy(own);
    }
    report(plan, arena, flow, graph, blame);
    return false;
}
