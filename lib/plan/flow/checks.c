/* What can be known at load: the graph is in one piece, its rooms have the sockets and the climbs, and it is planar. */
#include "lib/plan/flow/embedding.h"
#include "lib/plan/flow/flow.h"

typedef struct {
    Reader *reader;
    Flow *flow;
    Arena *scratch;
} Checker;

static Location node_location(const Flow *flow, int node) {
    return flow->nodes.items[node].json->key_location;
}

static bool *reach_from_first(const Checker *checker, const bool *barred) {
    Integers nodes = strewi_graph_reach(checker->scratch, &checker->flow->written, checker->flow->first_node, barred);
    bool *reached = ALLOCATE(checker->scratch, bool, checker->flow->nodes.count);
    for (int i = 0; i < nodes.count; i++)
        reached[nodes.items[i]] = true;
    return reached;
}

static void check_connected(const Checker *checker) {
    const Flow *flow = checker->flow;
    const bool *reached = reach_from_first(checker, NULL);
    Integers apart = {0};
    for (int node = 0; node < flow->nodes.count; node++)
        if (!reached[node])
            PUSH(checker->scratch, apart, node);
    if (apart.count)
        strewi_error(checker->reader->diagnostics, node_location(flow, apart.items[0]),
                     "no links lead from \"%s\" to %s; add one to \"links\"", node_name(flow, flow->first_node),
                     strewi_flow_names(checker->scratch, flow, &apart));
}

static void check_landmark(const Checker *checker, int node, const char *role) {
    const FlowNode *written = &checker->flow->nodes.items[node];
    if (checker->flow->prefabs.layout.optional_nodes[node])
        strewi_error(checker->reader->diagnostics, written->json->key_location,
                     "node \"%s\" holds the %s, so it must always be there; %s", written->json->key, role,
                     written->chance < 1      ? "remove its \"chance\""
                     : written->count.min < 1 ? "give it a \"count\" of at least 1"
                                              : "every way to it leads through a node with a \"chance\"");
}

static void check_optional_nodes(const Checker *checker) {
    Flow *flow = checker->flow;
    Layout *layout = &flow->prefabs.layout;
    bool *by_chance = ALLOCATE(checker->scratch, bool, flow->nodes.count);
    for (int node = 0; node < flow->nodes.count; node++)
        by_chance[node] = flow->nodes.items[node].chance < 1;
    const bool *reached = reach_from_first(checker, by_chance);
    for (int node = 0; node < flow->nodes.count; node++) {
        const FlowNode *written = &flow->nodes.items[node];
        layout->optional_nodes[node] = !reached[node] || by_chance[node] || written->count.min < 1;
        if (written->count.min < 1 && graph_degree(&flow->written, node) != 2)
            strewi_error(checker->reader->diagnostics, strewi_location_of(written->json, "count"),
                         "an empty row joins its two links into one, and \"%s\" has %d; count from 1, and give it a "
                         "\"chance\" to leave it out",
                         written->json->key, graph_degree(&flow->written, node));
    }
    for (WrittenLink *link = layout->links.items;
         layout->links.count && link < layout->links.items + layout->links.count; link++)
        link->may_be_absent = !reached[link->nodes[0]] || !reached[link->nodes[1]];
    check_landmark(checker, flow->first_node, "entry");
    if (layout->exit.is_node && layout->exit.node != flow->first_node)
        check_landmark(checker, layout->exit.node, "exit");
}

static RoomGraph expand(const Checker *checker, bool is_largest) {
    const Flow *flow = checker->flow;
    int *counts = ALLOCATE(checker->scratch, int, flow->nodes.count);
    for (int node = 0; node < flow->nodes.count; node++)
        counts[node] = (int)(is_largest ? flow->nodes.items[node].count.max : flow->nodes.items[node].count.min);
    return strewi_flow_expand(checker->scratch, flow, counts);
}

static void check_empty_rows(const Checker *checker) {
    const Flow *flow = checker->flow;
    const int doubled = expand(checker, false).doubled;
    if (doubled >= 0) {
        const WrittenLink *link = &flow->prefabs.layout.links.items[doubled];
        strewi_error(checker->reader->diagnostics, link->location,
                     "where rows are empty, the link from \"%s\" to \"%s\" joins rooms that are joined already; give a "
                     "row on that cycle a \"count\" of at least 1",
                     node_name(flow, link->nodes[0]), node_name(flow, link->nodes[1]));
    }
}

/* The links of a node's busiest room, which is in its shortest row. */
static int most_links(const Flow *flow, int node) {
    const int degree = graph_degree(&flow->written, node);
    int entering = 0;
    for (int i = 0; i < degree; i++)
        entering += graph_half(&flow->written, node, i) & 1;
    Range count = flow->nodes.items[node].count;
    return max_int(max_int(count.min < 2 ? degree : 0, count.max > 2 ? 2 : 0),
                   count.max > 1 ? max_int(entering, degree - entering) + 1 : 0);
}

static void check_socket_count(const Checker *checker, int node) {
    const Flow *flow = checker->flow;
    const Poses *best = node_poses(flow, node, 0);
    for (int i = 1; i < flow->nodes.items[node].rooms.count; i++)
        best = node_poses(flow, node, i)->port_count > best->port_count ? node_poses(flow, node, i) : best;
    if (best->port_count >= most_links(flow, node))
        return;
    Integers neighbours = {0};
    for (int i = 0; i < graph_degree(&flow->written, node); i++)
        PUSH(checker->scratch, neighbours, graph_head(&flow->written, graph_half(&flow->written, node, i)));
    strewi_error(checker->reader->diagnostics, node_location(flow, node),
                 "node \"%s\" needs a room with %d doorways, for %s%s%s, and \"%s\" has %d %s%s; %s, or remove a link",
                 node_name(flow, node), most_links(flow, node), strewi_flow_names(checker->scratch, flow, &neighbours),
                 neighbours.count && flow->nodes.items[node].count.max > 1 ? " and for " : "",
                 flow->nodes.items[node].count.max > 1 ? "its own row" : "", best->prefab->name, best->port_count,
                 best->prefab->sockets.count ? "socket" : "outer side", best->port_count == 1 ? "" : "s",
                 best->prefab->sockets.count ? "add sockets" : "make it larger");
}

static bool nodes_may_join(const Flow *flow, int node, int other) {
    for (int i = 0; i < flow->nodes.items[node].rooms.count; i++) {
        const Pose *pose = node_poses(flow, node, i)->items;
        for (int j = 0; j < pose->ports.count; j++)
            if (port_serves(flow, &pose->ports.items[j], other))
                return true;
    }
    return false;
}

static const char *sockets_text(const Checker *checker, int node) {
    uint64_t names = 0;
    for (int i = 0; i < checker->flow->nodes.items[node].rooms.count; i++)
        names |= prefab_socket_names(node_poses(checker->flow, node, i)->prefab);
    return names ? strewi_socket_names_text(checker->scratch, &checker->flow->prefabs, names) : "doors on its sides";
}

static void check_mates(const Checker *checker, int node, int other, Location location) {
    const Flow *flow = checker->flow;
    if (nodes_may_join(flow, node, other))
        return;
    if (node == other)
        strewi_error(checker->reader->diagnostics, location,
                     "the rooms in the row \"%s\" cannot join one another, as they have only %s", node_name(flow, node),
                     sockets_text(checker, node));
    else
        strewi_error(checker->reader->diagnostics, location,
                     "no socket can join \"%s\", which has %s, to \"%s\", which has %s%s", node_name(flow, node),
                     sockets_text(checker, node), node_name(flow, other), sockets_text(checker, other),
                     flow->corridors.min > 0 && strewi_prefab_layout_climbs(&flow->prefabs)
                         ? "; one in a floor or a ceiling needs \"corridors\" to allow 0"
                         : "");
}

static void check_climb(const Checker *checker, const WrittenLink *link) {
    const Flow *flow = checker->flow;
    const int from = flow->nodes.items[link->nodes[0]].tier, to = flow->nodes.items[link->nodes[1]].tier;
    const int length = 1 + STAIR_CELLS * max_int(from - to, to - from);
    if (from >= 0 && to >= 0 && from != to && !flow->has_climbs && length > flow->corridors.max)
        strewi_error(checker->reader->diagnostics, link->location,
                     "the stairs from \"%s\" on tier %d to \"%s\" on tier %d take %d cells; raise \"corridors\", or "
                     "give a room sockets on both tiers",
                     node_name(flow, link->nodes[0]), from, node_name(flow, link->nodes[1]), to, length);
}

static void check_height(const Checker *checker, int node) {
    const Flow *flow = checker->flow;
    const FlowNode *written = &flow->nodes.items[node];
    for (int i = 0; i < written->rooms.count; i++) {
        const Poses *poses = node_poses(flow, node, i);
        const int origin = written->tier < 0 ? 0 : written->tier - poses->lowest_floor;
        if (origin < 0 || origin + poses->highest_floor >= flow->tiers)
            strewi_error(checker->reader->diagnostics, written->rooms.items[i].reference.location,
                         "room \"%s\" of node \"%s\" would reach %s", poses->prefab->name, written->json->key,
                         origin < 0 ? "below tier 0; raise the node's \"tier\"" : "too high; raise \"tiers\"");
    }
}

/* A shorter row is a longer one with links drawn together, so the largest graph decides for every seed. */
static void check_planar(const Checker *checker) {
    const Flow *flow = checker->flow;
    /* A bridge is a stair up and a stair down. */
    const int bridge = 1 + 2 * STAIR_CELLS;
    if (flow->has_climbs || flow->has_stairs)
        return;
    const RoomGraph rooms = expand(checker, true);
    Integers knot = strewi_embedding_obstruction(checker->scratch, &rooms.graph);
    for (int i = 0; i < knot.count; i++)
        knot.items[i] = rooms.nodes.items[knot.items[i]];
    if (knot.count)
        strewi_error(
            checker->reader->diagnostics, strewi_location_of(flow->prefabs.layout.json, "links"),
            "the ways between %s must cross, which they cannot on one tier; remove a link, or write \"tiers\": "
            "2%s",
            strewi_flow_names(checker->scratch, flow, &knot),
            flow->corridors.max < bridge ? " and let \"corridors\" be 7 cells or more" : "");
}

static void check_rooms(const Checker *checker) {
    const Flow *flow = checker->flow;
    const Layout *layout = &flow->prefabs.layout;
    for (int node = 0; node < flow->nodes.count; node++) {
        check_socket_count(checker, node);
        check_height(checker, node);
        if (flow->nodes.items[node].count.max > 1)
            check_mates(checker, node, node, node_location(flow, node));
    }
    for (int i = 0; i < layout->links.count; i++) {
        const WrittenLink *link = &layout->links.items[i];
        check_mates(checker, link->nodes[0], link->nodes[1], link->location);
        check_climb(checker, link);
    }
}

void strewi_flow_check_graph(Reader *reader, Flow *flow) {
    static void (*const checks[])(const Checker *) = {check_connected, check_optional_nodes, check_empty_rows,
                                                      check_rooms, check_planar};
    const Checker checker = {reader, flow, strewi_arena_create(reader->arena)};
    const int errors = reader->diagnostics->error_count;
    for (int i = 0; i < COUNT_OF(checks) && errors == reader->diagnostics->error_count; i++)
        checks[i](&checker);
    strewi_arena_destroy(checker.scratch);
}
