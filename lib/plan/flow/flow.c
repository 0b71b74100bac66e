/* From a finished search to a plan. */
#include "lib/plan/flow/search.h"

typedef struct {
    Plan *plan;
    const Search *search;
    Cell shift; /* from the board to the plan */
    Piece *pieces;
} Builder;

static int *draw_counts(const Plan *plan, Arena *arena, const Flow *flow) {
    int *counts = ALLOCATE(arena, int, flow->nodes.count);
    const uint64_t chances = plan_channel(plan, "node chances"), rows = plan_channel(plan, "node counts");
    for (int i = 0; i < flow->nodes.count; i++) {
        const FlowNode *node = &flow->nodes.items[i];
        const uint64_t key = hash_name(node->json->key);
        counts[i] =
            unit_of(draw_bits(chances, key)) < node->chance ? draw_whole(node->count, draw_bits(rows, key)) : -1;
    }
    return counts;
}

static void include(Cell *min, Cell *max, Cell cell) {
    *min = (Cell){min_int(min->x, cell.x), min_int(min->z, cell.z), min_int(min->tier, cell.tier)};
    *max = (Cell){max_int(max->x, cell.x), max_int(max->z, cell.z), max_int(max->tier, cell.tier)};
}

/* The level's north-west corner is cell 0,0, and unless a node has a tier, its lowest is 0. */
static bool make_grid(Builder *builder) {
    const Search *search = builder->search;
    const Graph *graph = &search->graph->graph;
    Cell min = search->rooms[0].stand.corner, max = min;
    for (int room = 0; room < graph->count; room++) {
        const Stand *stand = &search->rooms[room].stand;
        include(&min, &max, stand->corner);
        include(&min, &max,
                cell_plus(stand->corner, (Cell){stand->pose->width - 1, stand->pose->depth - 1,
                                                stand->poses->prefab->footprint.tiers - 1}));
    }
    for (int edge = 0; edge < graph_edge_count(graph); edge++)
        for (int i = 0; i < search->links[edge].cells.count; i++)
            include(&min, &max, board_cell(&search->board, search->links[edge].cells.items[i]));
    builder->shift = (Cell){-min.x, -min.z, search->flow->has_fixed_tiers ? 0 : -min.tier};
    return strewi_assembly_begin(builder->plan, &search->flow->prefabs,
                                 strewi_location_of(search->flow->prefabs.layout.json, "nodes"), (Cell){0, 0, 0},
                                 cell_plus(max, builder->shift));
}

static int plan_cell(const Builder *builder, Cell on_board) {
    const Cell cell = cell_plus(on_board, builder->shift);
    return layout_index(&builder->plan->grid, cell.x, cell.z, cell.tier);
}

static void add_room(Builder *builder, int room) {
    Plan *plan = builder->plan;
    const Stand *stand = &builder->search->rooms[room].stand;
    const int node = builder->search->graph->nodes.items[room];
    const int turn =
        index_of(hash_join(plan_channel(plan, "node turns"), (uint64_t)room), stand->pose->orientation_count);
    builder->pieces[room] =
        piece_at(stand->poses->prefab, stand->pose->orientations[turn], cell_plus(stand->corner, builder->shift));
    strewi_assembly_add(plan, &builder->pieces[room]);
    plan->rooms.items[room].node = node;
    plan->grid.rooms.items[room].node = node_name(builder->search->flow, node);
}

static void add_corridor(const Builder *builder, int edge, RoomLink *laid) {
    Plan *plan = builder->plan;
    const SearchLink *link = &builder->search->links[edge];
    int *cells = ALLOCATE(plan->arena, int, link->cells.count);
    laid->corridor = (Integers){cells, link->cells.count, link->cells.count};
    for (int i = 0; i < link->cells.count; i++) {
        const int cell = plan_cell(builder, board_cell(&builder->search->board, link->cells.items[i]));
        cells[i] = cell;
        plan->grid.cells[cell] |= CELL_OPEN;
        PLAN_NEEDS(plan, link_of)[cell] = edge + 1;
    }
    for (int i = 1; i + 2 < link->length; i++) {
        const int way = strewi_plan_way(plan, cells[i], cells[i + 1]),
                  direction = strewi_plan_way(plan, cells[i - 1], cells[i]);
        if (way >= UP)
            strewi_plan_add_stair(plan, cells[way == UP ? i : i + 1], way == UP ? direction : opposite(direction));
    }
    for (int i = 0; i < laid->corridor.count; i++)
        for (int side = EAST; side <= SOUTH && !plan_is_stair(plan, cells[i]); side++) {
            const int next = plan_beside(plan, cells[i], side);
            if (next >= 0 && plan->link_of[next] == edge + 1 && !plan_is_stair(plan, next))
                strewi_plan_set_side(plan, cells[i], side, true);
        }
}

/* Poses that look alike share their ports, so the socket is found again by its place. */
static void open_doorway(const Builder *builder, int room, Side side) {
    Plan *plan = builder->plan;
    const Piece *piece = &builder->pieces[room];
    const Cell cell = layout_cell(&plan->grid, side.cell);
    if (!piece->prefab->sockets.count)
        strewi_assembly_add_doorway(plan, side);
    for (int i = 0; i < piece->prefab->sockets.count; i++) {
        const PlacedSocket placed = piece_socket(piece, &piece->prefab->sockets.items[i]);
        if (placed.direction == side.direction && cell_equals(placed.cell, cell))
            strewi_assembly_open(plan, strewi_assembly_joint(plan, placed));
    }
}

static void add_link(const Builder *builder, int edge) {
    const Search *search = builder->search;
    const SearchLink *link = &search->links[edge];
    RoomLink laid = {0};
    for (int end = 0; end < 2; end++) {
        laid.rooms[end] = graph_tail(&search->graph->graph, 2 * edge + end);
        laid.doorways[end] =
            (Side){plan_cell(builder, cell_plus(search->rooms[laid.rooms[end]].stand.corner, link->ports[end]->cell)),
                   link->ports[end]->direction};
    }
    add_corridor(builder, edge, &laid);
    /* Door to door there is one doorway, which is a socket's if either room has one, and else the later room's. */
    const int owner =
        !link->ports[0]->socket != !link->ports[1]->socket ? !link->ports[0]->socket : laid.rooms[1] > laid.rooms[0];
    for (int end = 0; end < 2; end++)
        if (link->length || end == owner)
            open_doorway(builder, laid.rooms[end], laid.doorways[end]);
    PUSH(builder->plan->arena, builder->plan->grid.room_links, laid);
}

static void build_plan(Builder *builder) {
    Plan *plan = builder->plan;
    const RoomGraph *graph = builder->search->graph;
    const Layout *layout = &builder->search->flow->prefabs.layout;
    for (int room = 0; room < graph->graph.count; room++)
        add_room(builder, room);
    for (int edge = 0; edge < graph_edge_count(&graph->graph); edge++)
        add_link(builder, edge);
    plan->nodes = strewi_copy(plan->arena, graph->rows, (size_t)layout->nodes.count * sizeof(NodeRooms));
    plan->links = ALLOCATE(plan->arena, LinkName, layout->links.count);
    for (int i = 0; i < layout->links.count; i++)
        if ((plan->links[i] = graph->links[i]).link >= 0)
            plan->grid.room_links.items[graph->links[i].link].is_secret |= layout->links.items[i].is_secret;
    plan->exits_in_middle = plan->may_reroll = true;
}

static bool build_flow(Plan *plan, const Layout *layout) {
    const Flow *flow = (const Flow *)layout;
    Arena *arena = strewi_arena_create(plan->arena);
    const RoomGraph graph = strewi_flow_expand(arena, flow, draw_counts(plan, arena, flow));
    Search search;
    Builder builder = {plan, &search, .pieces = ALLOCATE(arena, Piece, graph.graph.count)};
    const bool is_laid = strewi_flow_search(plan, arena, flow, &graph, &search) && make_grid(&builder);
    if (is_laid)
        build_plan(&builder);
    strewi_arena_destroy(arena);
    return is_laid;
}

const LayoutType strewi_flow_layout = {"flow",
                                       "Prefabs that are joined by exactly the written links, cycles included.",
                                       &strewi_flow_schema,
                                       strewi_flow_check,
                                       build_flow,
                                       .finish = strewi_assembly_finish};
