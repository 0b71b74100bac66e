/* From nodes and their links to rooms and theirs. */
#include "lib/plan/flow/flow.h"

typedef struct {
    Arena *arena;
    const Graph *written;
    const int *counts;
    RoomGraph rooms;
    Table pairs;
} Expansion;

/* A link leaves a row from its last room, and enters one at its first. */
static int room_at(const Expansion *expansion, int half) {
    NodeRooms row = expansion->rooms.rows[graph_tail(expansion->written, half)];
    return half & 1 ? row.first : row.first + row.count - 1;
}

static void add_edge(Expansion *expansion, int from, int to, int written) {
    RoomGraph *rooms = &expansion->rooms;
    if (from == to || table_get(&expansion->pairs, link_hash(from, to)) >= 0)
        rooms->doubled = written;
    strewi_table_set(expansion->arena, &expansion->pairs, link_hash(from, to), 0);
    strewi_graph_add(expansion->arena, &rooms->graph, from, to);
    PUSH(expansion->arena, rooms->written, written);
}

/* The half that goes on through an empty row, which has two; or -1 if this one does not lead to such a row. */
static int half_beyond(const Expansion *expansion, int half) {
    const Graph *written = expansion->written;
    int node = graph_head(written, half);
    return expansion->counts[node] ? -1 : graph_half(written, node, graph_half(written, node, 0) == (half ^ 1));
}

static void add_link(Expansion *expansion, int first) {
    RoomGraph *rooms = &expansion->rooms;
    int last = first;
    while (half_beyond(expansion, last) >= 0)
        last = half_beyond(expansion, last);
    if (!rooms->rows[graph_head(expansion->written, last)].count)
        return;
    for (int half = first; half >= 0; half = half_beyond(expansion, half))
        rooms->links[half / 2] = (LinkName){graph_edge_count(&rooms->graph), half & 1};
    add_edge(expansion, room_at(expansion, first), room_at(expansion, last ^ 1), first / 2);
}

RoomGraph strewi_flow_expand(Arena *arena, const Flow *flow, const int *counts) {
    const Graph *written = &flow->written;
    const int link_count = graph_edge_count(written);
    Expansion expansion = {arena, written, counts, .rooms = {.doubled = -1}};
    RoomGraph *rooms = &expansion.rooms;
    rooms->rows = ALLOCATE(arena, NodeRooms, written->count);
    rooms->links = ALLOCATE(arena, LinkName, link_count);
    bool *barred = ALLOCATE(arena, bool, written->count);
    for (int node = 0; node < written->count; node++)
        barred[node] = counts[node] < 0;
    Integers nodes = strewi_graph_reach(arena, written, flow->first_node, barred);
    for (int i = 0; i < nodes.count; i++) {
        int node = nodes.items[i];
        rooms->rows[node] = (NodeRooms){rooms->nodes.count, counts[node]};
        for (int j = 0; j < counts[node]; j++) {
            if (j)
                add_edge(&expansion, rooms->nodes.count - 1, rooms->nodes.count, -1);
            PUSH(arena, rooms->nodes, node);
        }
    }
    for (int link = 0; link < link_count; link++)
        rooms->links[link].link = -1;
    for (int end = 0; end < 2; end++)
        for (int link = 0; link < link_count; link++)
            if (rooms->links[link].link < 0 && rooms->rows[graph_tail(written, 2 * link + end)].count)
                add_link(&expansion, 2 * link + end);
    rooms->graph.count = rooms->nodes.count;
    strewi_graph_index(arena, &rooms->graph);
    return *rooms;
}

const char *strewi_flow_names(Arena *arena, const Flow *flow, const Integers *nodes) {
    enum { MAX_NAMED = 12 };
    bool *seen = ALLOCATE(arena, bool, flow->nodes.count);
    Names names = {0};
    for (int i = 0; i < nodes->count; i++) {
        if (!seen[nodes->items[i]])
            PUSH(arena, names, node_name(flow, nodes->items[i]));
        seen[nodes->items[i]] = true;
    }
    const char *text = "";
    for (int i = 0; i < min_int(names.count, MAX_NAMED); i++)
        text = strewi_format(arena, "%s%s\"%s\"", text, !i ? "" : i + 1 < names.count ? ", " : " and ", names.items[i]);
    return names.count > MAX_NAMED ? strewi_format(arena, "%s and %d more", text, names.count - MAX_NAMED) : text;
}
