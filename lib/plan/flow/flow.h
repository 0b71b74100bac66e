/* The layout `flow`: prefabs that are joined by exactly the written links, door to door or by corridors.
 *
 * A seed's graph of rooms (graph.c) is embedded in the plane (embedding.c) and sketched with discs and springs
 * (sketch.c). The rooms are then put on cells near their discs (place.c), and taken back where one does not fit
 * (search.c). */
#ifndef STREW_LIB_PLAN_FLOW_FLOW_H
#define STREW_LIB_PLAN_FLOW_FLOW_H

#include "lib/plan/flow/graph.h"
#include "lib/plan/flow/poses.h"
#include "lib/plan/prefab/assembly.h"

enum { MAX_FLOW_ROOMS = 2000, MAX_FLOW_LINKS = 6000, LONGEST_CORRIDOR = 200 };
/* A corridor's flight, its well and the landing beyond. One more landing comes before the first. */
enum { STAIR_CELLS = 3 };

typedef struct {
    const Json *json;
    Pool rooms;
    Range count;
    int tier; /* -1 if it is not written */
    double chance;
} FlowNode;

typedef struct {
    PrefabLayout prefabs;
    ARRAY(FlowNode) nodes; /* as in Layout.nodes */
    const Json *chains;
    Range corridors;
    int tiers;

    Graph written;        /* of the nodes and their links */
    int first_node;       /* the entry's, or else the first that is linked */
    Poses *poses;         /* by entity */
    int tallest;          /* of the rooms, in tiers */
    bool has_fixed_tiers; /* a node has a "tier" */
    bool has_stairs;      /* corridors may climb */
    bool has_climbs;      /* some rooms do */
} Flow;

/* The rooms of one seed, and the ways between them. */
typedef struct {
    Graph graph;
    Integers nodes;   /* of each room */
    Integers written; /* for each edge, a written link that it stands for, or -1 within a row */
    NodeRooms *rows;  /* by node */
    LinkName *links;  /* by written link, as in the plan */
    int doubled;      /* a written link that an empty row has made the same as another, or -1 */
} RoomGraph;

extern const LayoutType strewi_flow_layout;
extern const Schema strewi_flow_schema;

/* settings.c */
void strewi_flow_check(Reader *reader, Layout *layout);
/* checks.c: reports what no search could meet. */
void strewi_flow_check_graph(Reader *reader, Flow *flow);

/* rows.c: `counts` has the rooms of each node, or -1 for one that is left out. Rooms are numbered outwards from the
 * first node, and what cannot be reached from there has none. */
RoomGraph strewi_flow_expand(Arena *arena, const Flow *flow, const int *counts);
/* As in `"hub", "west" and "gate"`, each once. */
const char *strewi_flow_names(Arena *arena, const Flow *flow, const Integers *nodes);

static inline const char *node_name(const Flow *flow, int node) {
    return flow->nodes.items[node].json->key;
}

/* One of the rooms that a node draws from. */
static inline const Poses *node_poses(const Flow *flow, int node, int choice) {
    return &flow->poses[flow->nodes.items[node].rooms.items[choice].reference.entity];
}

/* Whether a link to a node could leave by this port. */
static inline bool port_serves(const Flow *flow, const Port *port, int node) {
    if (port->direction >= UP && flow->corridors.min > 0)
        return false;
    for (int i = 0; i < flow->nodes.items[node].rooms.count; i++) {
        const Poses *other = node_poses(flow, node, i);
        if (!other->prefab->sockets.count ? port->direction < UP
            : port->socket                ? (port->socket->mates & other->names) != 0
                                          : other->has_side_port)
            return true;
    }
    return false;
}

#endif
