/* The fields of the layout `flow`, and what follows from them. */
#include "lib/plan/flow/flow.h"

#define AT(member) offsetof(FlowNode, member)
static const Field node_fields[] = {
    {"room", &strewi_pool_type, AT(rooms), .help = "A room, or several to draw from. A bare name or list means this.",
     .required = true},
    {"count", &strewi_whole_range_type, AT(count),
     .help = "Makes it a row of rooms, which links enter at its first and leave from its last.", .fallback = "1",
     .max = MAX_FLOW_ROOMS},
    {"tier", &strewi_integer_type, AT(tier),
     .help = "That of its lowest floor. By default it keeps to its neighbours' where it can.", .max = MAX_TIERS - 1},
    {"chance", &strewi_number_type, AT(chance),
     .help = "That it is there. Otherwise its links go too, with all that only they lead to.", .fallback = "1",
     .max = 1},
};
#undef AT
static const Schema node_schema = {"node", sizeof(FlowNode), FIELDS(node_fields), .shorthand = "room"};

typedef struct {
    const Json *json, *through;
    bool secret;
} NodeChain;

static bool keep_list(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_ARRAY)
        return strewi_reject(reader, field, json);
    *(const Json **)value = json;
    return true;
}
static const FieldType through_type = {"a list of two or more nodes", SCHEMA_LIST(SCHEMA_TYPE("string")), keep_list};
static const FieldType chains_type = {"a list of chains of nodes",
                                      SCHEMA_LIST(SCHEMA_EITHER(SCHEMA_TYPE("string"), SCHEMA_OBJECT)), keep_list};

#define AT(member) offsetof(NodeChain, member)
static const Field chain_fields[] = {
    {"through", &through_type, AT(through), .help = "Nodes, each linked to the next. A bare list means this.",
     .required = true},
    {"secret", &strewi_boolean_type, AT(secret), .help = "Its links are hidden ways, which the exit does not need."},
};
#undef AT
static const Schema chain_schema = {"link", sizeof(NodeChain), FIELDS(chain_fields), .shorthand = "through"};

#define AT(member) offsetof(Flow, member)
static const Field flow_fields[] = {
    {"nodes", &strewi_map_type, AT(nodes), .help = "The rooms, by the names that links, locks and filters use.",
     .detail = &node_schema, .required = true},
    {"links", &chains_type, AT(chains), .help = "Chains of nodes. The level has these ways, and no others.",
     .detail = &chain_schema},
    {"corridors", &strewi_whole_range_type, AT(corridors),
     .help = "The length of each link. At 0 its rooms meet door to door.", .fallback = "[0, 8]",
     .max = LONGEST_CORRIDOR, .unit = "cells"},
    {"tiers", &strewi_integer_type, AT(tiers),
     .help = "The most tiers that may have floors; by default as many as the nodes and their rooms need. With two or "
             "more, links may cross.",
     .min = 1, .max = MAX_TIERS},
};
#undef AT
const Schema strewi_flow_schema = {"flow", sizeof(Flow), FIELDS(flow_fields), &strewi_prefab_layout_schema, NULL};

static void add_link(Reader *reader, Flow *flow, WrittenLink link) {
    Layout *layout = &flow->prefabs.layout;
    const char *from = node_name(flow, link.nodes[0]), *to = node_name(flow, link.nodes[1]);
    if (link.nodes[0] == link.nodes[1]) {
        strewi_error(reader->diagnostics, link.location, "\"%s\" cannot be linked to itself; put a node between", from);
    } else if (table_get(&layout->link_indices, link_hash(link.nodes[0], link.nodes[1])) >= 0) {
        strewi_error(reader->diagnostics, link.location,
                     "\"%s\" and \"%s\" are linked already; for a second way, put a node between", from, to);
    } else {
        strewi_table_set(reader->arena, &layout->link_indices, link_hash(link.nodes[0], link.nodes[1]),
                         layout->links.count);
        PUSH(reader->arena, layout->links, link);
        strewi_graph_add(reader->arena, &flow->written, link.nodes[0], link.nodes[1]);
    }
}

static void read_chain(Reader *reader, Flow *flow, const Json *json) {
    NodeChain chain;
    strewi_read_object(reader, &chain_schema, json, &chain);
    if (chain.through && chain.through->count < 2)
        strewi_reject(reader, &chain_fields[0], chain.through);
    for (int i = 0, last = -1; chain.through && i < chain.through->count; i++) {
        const Json *name = &chain.through->items[i];
        int node = name->type == JSON_STRING ? strewi_node_require(reader, name->text, name->location) : -1;
        if (name->type != JSON_STRING)
            strewi_reject(reader, &chain_fields[0], name);
        if (last >= 0 && node >= 0)
            add_link(reader, flow, (WrittenLink){{last, node}, name->location, .is_secret = chain.secret});
        last = node;
    }
}

static void read_links(Reader *reader, Flow *flow) {
    const Layout *layout = &flow->prefabs.layout;
    const Json *chains = flow->chains;
    if (chains && chains->count && chains->items[0].type == JSON_STRING)
        read_chain(reader, flow, chains);
    else
        for (int i = 0; chains && i < chains->count; i++)
            read_chain(reader, flow, &chains->items[i]);
    flow->written.count = flow->nodes.count;
    strewi_graph_index(reader->arena, &flow->written);
    flow->first_node = layout->entry.is_node ? layout->entry.node
                       : layout->links.count ? layout->links.items[0].nodes[0]
                                             : 0;
}

/* Returns the most tiers by which one of its rooms may lead up or down. */
static int link_rooms(Reader *reader, Flow *flow, const FlowNode *node) {
    int climb = 0;
    for (int i = 0; i < node->rooms.count; i++) {
        Reference reference = node->rooms.items[i].reference;
        const Prefab *prefab = strewi_prefab_get(reader, &flow->prefabs, reference, 0);
        if (!prefab)
            continue;
        Poses *poses = &flow->poses[reference.entity];
        if (!poses->prefab)
            *poses = strewi_poses_find(reader->arena, prefab);
        flow->tallest = max_int(flow->tallest, prefab->footprint.tiers);
        climb = max_int(climb, poses->highest_floor + poses->has_hatch);
    }
    return climb;
}

static void link_nodes(Reader *reader, Flow *flow) {
    enum { MAX_IMPLIED_CLIMB = 15 };
    double rooms = 0, climb = 0;
    int highest = 0;
    flow->poses = ALLOCATE(reader->arena, Poses, reader->ruleset->entity_count);
    for (int i = 0; i < flow->nodes.count; i++) {
        FlowNode *node = &flow->nodes.items[i];
        node->tier = strewi_written(node->json, "tier") ? node->tier : -1;
        flow->has_fixed_tiers |= node->tier >= 0;
        highest = max_int(highest, node->tier);
        rooms += node->count.max;
        climb += link_rooms(reader, flow, node) * node->count.max;
        if (flow->tiers && node->tier >= flow->tiers)
            strewi_error(reader->diagnostics, strewi_location_of(node->json, "tier"),
                         "tiers count from 0, so this needs \"tiers\" to be at least %d", node->tier + 1);
        if (node->count.max < 1)
            strewi_error(reader->diagnostics, strewi_location_of(node->json, "count"),
                         "node \"%s\" would never have a room; raise this, or remove the node", node->json->key);
    }
    flow->has_stairs = max_int(flow->tiers - 1, highest) > 0 && flow->corridors.max > STAIR_CELLS;
    flow->has_climbs = climb > 0 && flow->tiers != 1;
    if (!flow->tiers)
        flow->tiers = min_int(highest + 1 + (int)min_of(climb, max_int(MAX_IMPLIED_CLIMB, flow->tallest)), MAX_TIERS);
    else if (flow->tiers > 1 && !flow->has_stairs && !flow->has_climbs && !highest && reader->entities_sound)
        strewi_refuse_field(reader, flow->prefabs.layout.json, "tiers",
                            "unless a room climbs, or \"corridors\" allows the 4 cells of a stair");
    if (rooms > MAX_FLOW_ROOMS || flow->prefabs.layout.links.count > MAX_FLOW_LINKS)
        strewi_error(reader->diagnostics, strewi_location_of(flow->prefabs.layout.json, "nodes"),
                     "these allow %s rooms with %d links, and the limits are %d and %d", NUMBER_TEXT(rooms),
                     flow->prefabs.layout.links.count, MAX_FLOW_ROOMS, MAX_FLOW_LINKS);
}

void strewi_flow_check(Reader *reader, Layout *layout) {
    Flow *flow = (Flow *)layout;
    const int errors = reader->diagnostics->error_count;
    layout->optional_nodes = ALLOCATE(reader->arena, bool, flow->nodes.count);
    if (!flow->nodes.count) {
        strewi_error(reader->diagnostics, strewi_location_of(layout->json, "nodes"),
                     "a flow needs a node, as in {\"start\": \"hall\"}");
        return;
    }
    read_links(reader, flow);
    link_nodes(reader, flow);
    if (errors != reader->diagnostics->error_count || !reader->entities_sound)
        return;
    strewi_prefab_layout_check(reader, &flow->prefabs);
    strewi_flow_check_graph(reader, flow);
}
