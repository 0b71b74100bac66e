/* Placing one room. A flood from each placed neighbour prices every cell, so that a pose and a place can be judged by
 * looking up its ports. Places are tried in rings round the room's spot, until none farther out could be better. */
#include "lib/plan/flow/search.h"

#include "geometry/plane.h"

/* One of the room's links. */
typedef struct Want {
    int half;
    int first_flood, flood_count; /* none if the other room is still to come */
    Vec2 towards;                 /* where that is expected */
} Want;

typedef struct {
    Stand stand;
    int cost;
} Candidate;

enum { MAX_CANDIDATES = 4, COST_TIER = 24 };

typedef struct {
    Search *search;
    int room;
    Vec2 target;
    int tier;
    Want *wants; /* those to placed rooms first */
    int want_count, placed_count, flood_count;
    Candidate candidates[MAX_CANDIDATES]; /* the best first */
    int candidate_count;
    int bound; /* a candidate must cost less */
} Placer;

static const Graph *graph_of(const Search *search) {
    return &search->graph->graph;
}

static void release(Search *search, int edge) {
    SearchLink *link = &search->links[edge];
    for (int i = 0; i < link->cells.count; i++)
        board_set(&search->board, link->cells.items[i], OWNER_NONE);
    link->cells.count = link->length = 0;
}

/* Gives a link a cell, unless it has it. Returns false if another has. */
static bool claim(Search *search, int edge, int cell) {
    if (search->board.owners[cell])
        return search->board.owners[cell] == OWNER_LINKS + edge;
    board_set(&search->board, cell, OWNER_LINKS + edge);
    PUSH(search->arena, search->links[edge].cells, cell);
    return true;
}

/* The row of cells before a port. */
static bool claim_porch(Search *search, int half, const Port *port) {
    const Board *board = &search->board;
    const int beyond = port_beyond(board, &search->rooms[graph_tail(graph_of(search), half)].stand, port);
    bool has_all = beyond >= 0;
    for (int i = 0; has_all && i < port->width; i++)
        has_all = claim(search, half / 2, beyond + i * port_stride(board, port));
    search->links[half / 2].ports[half & 1] = port;
    return has_all;
}

/* How ill a port suits a link whose other room is still to come. */
static int waiting_cost(const Search *search, const Stand *stand, const Port *port, int half, Vec2 towards) {
    const int other = graph_head(graph_of(search), half), node = search->graph->nodes.items[other];
    if (!port_is_free(&search->board, stand, port) || !port_serves(search->flow, port, node))
        return COST_NEVER;
    const Cell beyond = cell_beside(cell_plus(stand->corner, port->cell), port->direction);
    const Vec2 middle = stand_middle(stand);
    const double detour = fabs(beyond.x + 0.5 - towards.x) + fabs(beyond.z + 0.5 - towards.z) -
                          fabs(middle.x - towards.x) - fabs(middle.z - towards.z) +
                          0.5 * max_int(stand->pose->width, stand->pose->depth) + 0.5;
    const int tier = search->flow->nodes.items[node].tier;
    return (int)(COST_CELL * max_of(detour, 0)) + port->cost +
           (tier < 0 ? 0 : COST_TIER * max_int(tier - beyond.tier, beyond.tier - tier));
}

/* Keeps the best port free for such a link. Returns false if there is none. */
static bool keep_port(Search *search, int half, Vec2 towards) {
    const Stand *stand = &search->rooms[graph_tail(graph_of(search), half)].stand;
    const Port *best = NULL;
    for (int i = 0, least = COST_NEVER; i < stand->pose->ports.count; i++) {
        const int cost = waiting_cost(search, stand, &stand->pose->ports.items[i], half, towards);
        best = cost < least ? &stand->pose->ports.items[i] : best;
        least = min_int(least, cost);
    }
    return best && claim_porch(search, half, best);
}

static void remove_room(Search *search, int room) {
    const Graph *graph = graph_of(search);
    Stand *stand = &search->rooms[room].stand;
    if (stand->pose)
        strewi_board_fill(&search->board, stand, OWNER_NONE);
    stand->pose = NULL;
    for (int i = 0; i < graph_degree(graph, room); i++)
        release(search, graph_half(graph, room, i) / 2);
}

/* The placed neighbours keep their ports free for it. */
static void await_room(Search *search, int room) {
    const Graph *graph = graph_of(search);
    for (int i = 0; i < graph_degree(graph, room); i++) {
        const int back = graph_half(graph, room, i) ^ 1;
        if (search->rooms[graph_tail(graph, back)].stand.pose)
            keep_port(search, back, search->rooms[room].spot);
    }
}

void strewi_search_lift(Search *search, int room) {
    remove_room(search, room);
    await_room(search, room);
}

typedef struct {
    Approach approach;
    Flood *flood;
    const Port *port;
} Route;

static void improve_route(const Placer *placer, const Want *want, const Stand *stand, const Port *port, Route *route) {
    Search *search = placer->search;
    for (Flood *flood = &search->floods[want->first_flood];
         flood < &search->floods[want->first_flood + want->flood_count]; flood++) {
        const Approach approach =
            strewi_flood_approach(&search->board, flood, stand, port, (int)search->flow->corridors.min);
        if (approach.cost < route->approach.cost)
            *route = (Route){approach, flood, port};
    }
}

/* By one port, or with NULL by any. */
static Route find_route(const Placer *placer, const Want *want, const Stand *stand, const Port *only) {
    const Board *board = &placer->search->board;
    Route route = {{COST_NEVER, -1}, NULL, NULL};
    if (only) {
        improve_route(placer, want, stand, only, &route);
        return route;
    }
    const Reach *cells = placer->search->floods[want->first_flood].cells + board_index(board, stand->corner);
    for (const Port *port = stand->pose->ports.items; port < stand->pose->ports.items + stand->pose->ports.count;
         port++) {
        const Reach *own = &cells[board_index(board, port->cell)];
        if (own->doors || own[board->steps[port->direction]].length || want->flood_count > 1)
            improve_route(placer, want, stand, port, &route);
    }
    return route;
}

/* Gives each link a socket of its own at the least cost, by a bounded search. */
typedef struct {
    const int *costs; /* by link, then by port */
    int *picks, *best, *is_taken;
    int links, ports, least, steps;
} Matching;

static void match(Matching *matching, int link, int cost) {
    if (link == matching->links) {
        matching->least = cost;
        memcpy(matching->best, matching->picks, (size_t)link * sizeof(int));
        return;
    }
    const int *costs = &matching->costs[(ptrdiff_t)link * matching->ports];
    for (int last = -1; matching->steps-- > 0;) {
        int next = -1;
        for (int port = 0; port < matching->ports; port++)
            if (!matching->is_taken[port] && (next < 0 || costs[port] < costs[next]) &&
                (last < 0 || costs[port] > costs[last] || (costs[port] == costs[last] && port > last)))
                next = port;
        if (next < 0 || cost + costs[next] >= matching->least)
            return;
        matching->picks[link] = last = next;
        matching->is_taken[next] = true;
        match(matching, link + 1, cost + costs[next]);
        matching->is_taken[next] = false;
    }
}

/* Leaves the port of each link at the start of `picks`. */
static int match_sockets(const Placer *placer, const Stand *stand, int bound) {
    Search *search = placer->search;
    const int links = placer->want_count, ports = stand->pose->ports.count;
    RESERVE(search->arena, search->costs, links * ports + 1);
    RESERVE(search->arena, search->picks, 2 * links + ports);
    for (int link = 0, sum = 0; link < links; link++) {
        const Want *want = &placer->wants[link];
        int least = COST_NEVER;
        for (int i = 0; i < ports; i++) {
            const Port *port = &stand->pose->ports.items[i];
            const int cost = link < placer->placed_count ? find_route(placer, want, stand, port).approach.cost
                                                         : waiting_cost(search, stand, port, want->half, want->towards);
            search->costs.items[link * ports + i] = cost;
            least = min_int(least, cost);
        }
        search->board.work += 2 * (int64_t)ports;
        if ((sum += least) >= bound)
            return COST_NEVER;
    }
    int *picks = search->picks.items;
    Matching matching = {search->costs.items, picks + links, picks, picks + 2 * (ptrdiff_t)links, links, ports, bound,
                         64 + 8 * links};
    memset(matching.is_taken, 0, (size_t)ports * sizeof(int));
    match(&matching, 0, 0);
    return matching.least < bound ? matching.least : COST_NEVER;
}

static int links_cost(const Placer *placer, const Stand *stand, int bound) {
    if (stand->poses->prefab->sockets.count)
        return match_sockets(placer, stand, bound);
    int cost = 0;
    for (int i = 0; i < placer->placed_count && cost < bound; i++) {
        cost += find_route(placer, &placer->wants[i], stand, NULL).approach.cost;
        placer->search->board.work += stand->pose->ports.count / 2;
    }
    return cost;
}

static int straying_cost(double distance) {
    return (int)(distance * (2 + 0.4 * distance));
}

static void consider(Placer *placer, const Stand *stand, int cost) {
    enum { RUNNER_UP = 4 };
    Board *board = &placer->search->board;
    board->work++;
    if (!board_fits(board, stand->pose, board_index(board, stand->corner)))
        return;
    cost += straying_cost(vec2_distance(stand_middle(stand), placer->target));
    if (cost >= placer->bound || (cost += links_cost(placer, stand, placer->bound - cost)) >= placer->bound)
        return;
    int at = min_int(placer->candidate_count, MAX_CANDIDATES - 1);
    placer->candidate_count = at + 1;
    for (; at && placer->candidates[at - 1].cost > cost; at--)
        placer->candidates[at] = placer->candidates[at - 1];
    placer->candidates[at] = (Candidate){*stand, cost};
    placer->bound = placer->candidates[0].cost + RUNNER_UP;
}

/* Where the pose's corner may be, to lie on the board and within reach of every placed neighbour. */
static void find_limits(const Placer *placer, const Stand *stand, Cell *min, Cell *max) {
    const Search *search = placer->search;
    const Board *board = &search->board;
    const Pose *pose = stand->pose;
    const int tier = search->flow->nodes.items[search->graph->nodes.items[placer->room]].tier;
    const int lowest = stand->poses->lowest_floor, highest = stand->poses->highest_floor;
    *min = (Cell){RIM_CELLS, RIM_CELLS, tier < 0 ? 0 : tier - lowest};
    *max = (Cell){board->width - RIM_CELLS - pose->width, board->depth - RIM_CELLS - pose->depth,
                  min_int(tier < 0 ? board->floor_tiers - 1 - highest : tier - lowest,
                          board->tiers - stand->poses->prefab->footprint.tiers)};
    for (const Want *want = placer->wants; want < placer->wants + placer->placed_count; want++) {
        Cell from = search->floods[want->first_flood].min, to = search->floods[want->first_flood].max;
        for (int i = 1; i < want->flood_count; i++) {
            const Flood *flood = &search->floods[want->first_flood + i];
            from = (Cell){min_int(from.x, flood->min.x), min_int(from.z, flood->min.z),
                          min_int(from.tier, flood->min.tier)};
            to = (Cell){max_int(to.x, flood->max.x), max_int(to.z, flood->max.z), max_int(to.tier, flood->max.tier)};
        }
        const int beside = search->flow->corridors.max > 0;
        *min = (Cell){max_int(min->x, from.x - pose->width + 1 - beside),
                      max_int(min->z, from.z - pose->depth + 1 - beside), max_int(min->tier, from.tier - highest)};
        *max = (Cell){min_int(max->x, to.x + beside), min_int(max->z, to.z + beside),
                      min_int(max->tier, to.tier - lowest)};
    }
}

static void scan_tier(Placer *placer, Stand stand, Cell min, Cell max, int cost) {
    const int x = floor_to_int(placer->target.x - 0.5 * stand.pose->width + 0.5),
              z = floor_to_int(placer->target.z - 0.5 * stand.pose->depth + 0.5);
    const int nearest = max_int(max_int(max_int(min.x - x, x - max.x), max_int(min.z - z, z - max.z)), 0),
              farthest = max_int(max_int(x - min.x, max.x - x), max_int(z - min.z, max.z - z));
    const int least = cost + placer->placed_count * COST_CELL * (int)placer->search->flow->corridors.min;
    for (int ring = nearest; ring <= farthest && least + straying_cost(max_of(ring - 0.5, 0)) < placer->bound; ring++)
        for (stand.corner.z = max_int(z - ring, min.z); stand.corner.z <= min_int(z + ring, max.z); stand.corner.z++) {
            const bool is_row = stand.corner.z == z - ring || stand.corner.z == z + ring;
            for (stand.corner.x = is_row ? max_int(x - ring, min.x) : x - ring;
                 stand.corner.x <= min_int(x + ring, max.x); stand.corner.x += is_row ? 1 : 2 * ring)
                if (stand.corner.x >= min.x)
                    consider(placer, &stand, cost);
        }
}

static void scan_poses(Placer *placer, const Poses *poses) {
    Search *search = placer->search;
    const int whim = 4 + 2 * (search->rooms[placer->room].lifts % 8), first = dice_index(&search->dice, poses->count);
    /* Rooms that climb lead to other tiers of their own accord. */
    const int tier_cost = search->flow->has_climbs && placer->placed_count ? 0 : COST_TIER;
    placer->candidate_count = 0;
    placer->bound = COST_NEVER;
    for (int i = 0; i < poses->count; i++) {
        Stand stand = {poses, &poses->items[(first + i) % poses->count], {0, 0, 0}};
        const int cost = dice_index(&search->dice, whim);
        Cell min, max;
        find_limits(placer, &stand, &min, &max);
        for (int away = 0; away < 2 * search->board.tiers && min.x <= max.x && min.z <= max.z; away++) {
            stand.corner.tier = placer->tier - poses->lowest_floor + (away & 1 ? (away + 1) / 2 : -away / 2);
            if (stand.corner.tier >= min.tier && stand.corner.tier <= max.tier)
                scan_tier(placer, stand, min, max, cost + tier_cost * ((away + 1) / 2));
        }
    }
}

/* Between two wide sockets that face each other squarely, the corridor is as wide as they are. */
static void widen(Search *search, int edge) {
    const Board *board = &search->board;
    const SearchLink *link = &search->links[edge];
    const Port *first = link->ports[0], *last = link->ports[1];
    const int start = port_beyond(board, &search->rooms[graph_tail(graph_of(search), 2 * edge)].stand, first),
              step = board->steps[first->direction];
    if (first->width == 1 || last->width != first->width || last->direction != opposite(first->direction) ||
        start + (link->length - 1) * step !=
            port_beyond(board, &search->rooms[graph_head(graph_of(search), 2 * edge)].stand, last))
        return;
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < link->length * first->width; i++) {
            const int cell = start + i / first->width * step + i % first->width * port_stride(board, first);
            if (pass)
                claim(search, edge, cell);
            else if (board->owners[cell] && board->owners[cell] != OWNER_LINKS + edge)
                return;
        }
}

static bool lay_route(Search *search, int half, const Stand *stand, Route route) {
    const int edge = half / 2;
    SearchLink *link = &search->links[edge];
    link->ports[half & 1] = route.port;
    if (route.approach.cell < 0)
        return (link->ports[~half & 1] = strewi_flood_meeting(route.flood, stand, route.port)) != NULL;
    Integers *path = &search->costs;
    path->count = 0;
    const Port *start = strewi_flood_trace(search->arena, &search->board, route.flood, route.approach.cell,
                                           opposite(route.port->direction), path);
    bool is_free = true;
    for (int i = 0; i < path->count && is_free; i++) {
        const int cell = path->items[half & 1 ? path->count - 1 - i : i];
        is_free = !search->board.owners[cell] && claim(search, edge, cell);
    }
    link->length = path->count;
    if (!is_free || !claim_porch(search, half, route.port) || !claim_porch(search, half ^ 1, start)) {
        release(search, edge);
        return false;
    }
    widen(search, edge);
    return true;
}

/* The floods were made before the room and its other corridors were there, so one may have to be made again. */
static bool join(Placer *placer, const Want *want, const Port *port, bool *are_stale) {
    Search *search = placer->search;
    const Stand *stand = &search->rooms[placer->room].stand;
    for (int attempt = 0; attempt < 2; attempt++) {
        for (int i = 0; attempt && i < want->flood_count; i++)
            strewi_flood(search->arena, &search->board, &search->floods[want->first_flood + i]);
        *are_stale |= attempt;
        const Route route = find_route(placer, want, stand, port);
        if (route.port && lay_route(search, want->half, stand, route))
            return true;
    }
    return false;
}

static bool commit(Placer *placer, const Stand *stand, bool *are_stale) {
    Search *search = placer->search;
    const bool has_sockets = stand->poses->prefab->sockets.count > 0;
    if (has_sockets && match_sockets(placer, stand, COST_NEVER) == COST_NEVER)
        return false;
    search->rooms[placer->room].stand = *stand;
    strewi_board_fill(&search->board, stand, OWNER_ROOMS + placer->room);
    bool fits = true;
    /* Sockets are kept before corridors could run across them; a room without any has sides to spare. */
    for (int i = placer->placed_count; has_sockets && fits && i < placer->want_count; i++)
        fits = claim_porch(search, placer->wants[i].half, &stand->pose->ports.items[search->picks.items[i]]);
    for (int i = 0; fits && i < placer->want_count; i++) {
        const Want *want = &placer->wants[i];
        if (i < placer->placed_count)
            fits =
                join(placer, want, has_sockets ? &stand->pose->ports.items[search->picks.items[i]] : NULL, are_stale);
        else if (!has_sockets)
            fits = keep_port(search, want->half, want->towards);
    }
    if (!fits)
        remove_room(search, placer->room);
    return fits;
}

/* Adds a flood for each kind of socket that the other room has free. Returns false if there is none, or too many. */
static bool add_floods(Placer *placer, Want *want) {
    Search *search = placer->search;
    const SearchRoom *room = &search->rooms[placer->room],
                     *other = &search->rooms[graph_head(graph_of(search), want->half)];
    const Stand *from = &other->stand;
    const Range corridors = search->flow->corridors;
    const Vec2 middle = stand_middle(from);
    const bool has_stairs =
        search->flow->has_stairs && (search->links[want->half / 2].needs_stairs || room->failures > 1 ||
                                     from->corner.tier + from->poses->lowest_floor != placer->tier);
    /* No farther than it is likely to need, until it has failed. */
    const double likely = fabs(middle.x - placer->target.x) + fabs(middle.z - placer->target.z) + corridors.min + 2 +
                          (has_stairs ? STAIR_CELLS * search->board.floor_tiers : 0) + 6 * room->failures;
    for (const Port *port = from->pose->ports.items; port < from->pose->ports.items + from->pose->ports.count; port++) {
        bool is_new = true;
        for (int i = 0; i < want->flood_count; i++)
            is_new &= !sockets_are_alike(search->floods[want->first_flood + i].socket, port->socket);
        if (!is_new || !port_is_free(&search->board, from, port) ||
            !port_serves(search->flow, port, search->graph->nodes.items[placer->room]))
            continue;
        if (want->first_flood + want->flood_count == MAX_FLOODS)
            return false;
        Flood *flood = &search->floods[want->first_flood + want->flood_count++];
        flood->from = from;
        flood->socket = port->socket;
        flood->longest = (int)min_of(likely, corridors.max);
        flood->has_stairs = has_stairs;
        strewi_flood(search->arena, &search->board, flood);
    }
    return want->flood_count > 0;
}

/* The room follows its neighbours part of the way from their spots, and strays more each time that it is taken back. */
static void aim(Placer *placer) {
    Search *search = placer->search;
    const Graph *graph = graph_of(search);
    const SearchRoom *room = &search->rooms[placer->room];
    Vec2 drift = {0, 0};
    placer->want_count = graph_degree(graph, placer->room);
    RESERVE(search->arena, search->wants, placer->want_count + 1);
    placer->wants = search->wants.items;
    for (int i = 0, last = placer->want_count; i < placer->want_count; i++) {
        const int half = graph_half(graph, placer->room, i);
        const SearchRoom *other = &search->rooms[graph_head(graph, half)];
        placer->wants[other->stand.pose ? placer->placed_count++ : --last] = (Want){half, .towards = other->spot};
        if (other->stand.pose)
            drift = vec2_plus(vec2_plus(drift, stand_middle(&other->stand), 1), other->spot, -1);
    }
    const Footprint *footprint =
        &node_poses(search->flow, search->graph->nodes.items[placer->room], room->choice)->prefab->footprint;
    const double straying = (room->lifts % 8) * (0.6 + 0.12 * (footprint->width + footprint->depth));
    placer->target = vec2_plus(room->spot, drift, 0.5 / max_int(placer->placed_count, 1));
    placer->target.x += straying * (dice_unit(&search->dice) - 0.5);
    placer->target.z += straying * (dice_unit(&search->dice) - 0.5);
    for (int i = placer->placed_count; i < placer->want_count; i++) {
        placer->wants[i].towards.x += 2 * straying * (dice_unit(&search->dice) - 0.5);
        placer->wants[i].towards.z += 2 * straying * (dice_unit(&search->dice) - 0.5);
    }
    placer->tier = room->tier;
}

static bool try_poses(Placer *placer, const Poses *poses) {
    Search *search = placer->search;
    if (poses->port_count < placer->want_count)
        return false;
    scan_poses(placer, poses);
    for (int i = 0; i < placer->candidate_count; i++) {
        bool are_stale = false;
        if (commit(placer, &placer->candidates[i].stand, &are_stale))
            return true;
        for (int j = 0; are_stale && j < placer->flood_count; j++)
            strewi_flood(search->arena, &search->board, &search->floods[j]);
    }
    return false;
}

bool strewi_search_place(Search *search, int room) {
    Placer placer = {search, .room = room};
    remove_room(search, room);
    aim(&placer);
    bool is_reached = true;
    for (int i = 0; i < placer.placed_count && is_reached; i++) {
        placer.wants[i].first_flood = placer.flood_count;
        is_reached = add_floods(&placer, &placer.wants[i]);
        placer.flood_count += placer.wants[i].flood_count;
    }
    const int node = search->graph->nodes.items[room], choices = search->flow->nodes.items[node].rooms.count;
    const int drawn = search->rooms[room].choice, next = dice_index(&search->dice, choices);
    /* A room that has been taken back often may be the wrong one for its place. */
    const int first = search->rooms[room].lifts > 2 ? dice_index(&search->dice, choices) : drawn;
    for (int i = -1; i < choices && is_reached; i++)
        if ((i < 0 || (next + i) % choices != first) &&
            try_poses(&placer, node_poses(search->flow, node, i < 0 ? first : (next + i) % choices)))
            return true;
    await_room(search, room);
    return false;
}
