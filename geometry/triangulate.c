/* Triangulates a polygon with holes in one sweep from west to east (Hertel and Mehlhorn, "Fast triangulation of simple
 * polygons", 1983). Each stretch of the sweep line that is inside keeps the chain of points behind it that still lack
 * triangles; a new point joins one end of a chain and cuts off every triangle that it can see. */
#include "geometry/plane.h"

#include <stdlib.h>

enum { NORTH_END, SOUTH_END };

typedef struct {
    Vec2 spot;
    int beside[2]; /* towards each end of the chain, or -1 */
} Link;

typedef struct {
    int ends[2], latest;
} Chain;

typedef struct {
    Vec2 spot, neighbours[2];
} Event;

typedef struct {
    Arena *arena, *scratch;
    Vec2List *corners;
    ARRAY(Link) links;
    Segments edges;
    Chain *chains; /* by the edge to their north */
    Integers active;
} Sweep;

static int compare_events(const void *a, const void *b) {
    return vec2_order(((const Event *)a)->spot, ((const Event *)b)->spot);
}

static int add_link(Sweep *sweep, Vec2 spot) {
    PUSH(sweep->scratch, sweep->links, (Link){spot, {-1, -1}});
    return sweep->links.count - 1;
}

static void extend(Sweep *sweep, Chain *chain, int end, Vec2 spot) {
    int link = add_link(sweep, spot), near = chain->ends[end];
    Link *links = sweep->links.items;
    for (int far; (far = links[near].beside[!end]) >= 0; near = far) {
        Vec2 north = links[end == NORTH_END ? near : far].spot, south = links[end == NORTH_END ? far : near].spot;
        if (vec2_side(north, south, spot) >= 0)
            break;
        PUSH(sweep->arena, *sweep->corners, north);
        PUSH(sweep->arena, *sweep->corners, south);
        PUSH(sweep->arena, *sweep->corners, spot);
    }
    links[link].beside[!end] = near;
    links[near].beside[end] = link;
    chain->ends[end] = chain->latest = link;
}

static void start_edges(Sweep *sweep, int position, Event event) {
    bool swapped = vec2_side(event.spot, event.neighbours[0], event.neighbours[1]) < 0;
    const int added[2] = {sweep->edges.count, sweep->edges.count + 1};
    PUSH(sweep->scratch, sweep->edges, (Segment){event.spot, event.neighbours[swapped]});
    PUSH(sweep->scratch, sweep->edges, (Segment){event.spot, event.neighbours[!swapped]});
    if (position % 2 == 0) {
        int link = add_link(sweep, event.spot);
        sweep->chains[added[0]] = (Chain){{link, link}, link};
    } else {
        /* The point splits a stretch, and its chain parts at the latest point, which it is sure to see. */
        Chain *north = &sweep->chains[sweep->active.items[position - 1]], *south = &sweep->chains[added[1]];
        int twin = add_link(sweep, sweep->links.items[north->latest].spot);
        Link *links = sweep->links.items;
        int beyond = links[twin].beside[SOUTH_END] = links[north->latest].beside[SOUTH_END];
        if (beyond >= 0)
            links[beyond].beside[NORTH_END] = twin;
        links[north->latest].beside[SOUTH_END] = -1;
        *south = (Chain){{twin, beyond >= 0 ? north->ends[SOUTH_END] : twin}, twin};
        north->ends[SOUTH_END] = north->latest;
        extend(sweep, north, SOUTH_END, event.spot);
        extend(sweep, south, NORTH_END, event.spot);
    }
    strewi_sweep_splice(sweep->scratch, &sweep->active, position, 0, added, 2);
}

static void end_edges(Sweep *sweep, int position, Vec2 spot) {
    const int *active = sweep->active.items;
    if (position % 2 == 0) {
        extend(sweep, &sweep->chains[active[position]], NORTH_END, spot);
    } else {
        Chain *north = &sweep->chains[active[position - 1]], *south = &sweep->chains[active[position + 1]];
        extend(sweep, north, SOUTH_END, spot);
        extend(sweep, south, NORTH_END, spot);
        Link *links = sweep->links.items;
        int beyond = links[north->latest].beside[SOUTH_END] = links[south->latest].beside[SOUTH_END];
        links[beyond].beside[NORTH_END] = north->latest;
        north->ends[SOUTH_END] = south->ends[SOUTH_END];
    }
    strewi_sweep_splice(sweep->scratch, &sweep->active, position, 2, NULL, 0);
}

static void visit(Sweep *sweep, Event event) {
    int position = strewi_sweep_position(sweep->edges.items, &sweep->active, event.spot);
    const bool ahead[2] = {vec2_order(event.neighbours[0], event.spot) > 0,
                           vec2_order(event.neighbours[1], event.spot) > 0};
    if (ahead[0] && ahead[1]) {
        start_edges(sweep, position, event);
        return;
    }
    /* Only edges within rounding of each other can leave the search without the edges that end here. */
    int ending = !ahead[0] + !ahead[1];
    if (position + ending > sweep->active.count)
        return;
    if (ending == 2) {
        end_edges(sweep, position, event.spot);
        return;
    }
    extend(sweep, &sweep->chains[sweep->active.items[position & ~1]], position % 2, event.spot);
    sweep->edges.items[sweep->active.items[position]] = (Segment){event.spot, event.neighbours[ahead[1]]};
}

void strewi_triangulate(Arena *arena, const Shape *polygon, int piece, Vec2List *corners) {
    Sweep sweep = {.arena = arena, .scratch = strewi_arena_create(arena), .corners = corners};
    ARRAY(Event) events = {0};
    for (int i = max_int(piece, 0); i >= 0 && i < polygon->outlines.count;
         i = piece < 0 ? i + 1 : polygon->outlines.items[i].next - 1) {
        const Outline *outline = &polygon->outlines.items[i];
        for (int count = outline->count, j = 0; j < count && (piece < 0 || outline->piece == piece); j++)
            PUSH(sweep.scratch, events,
                 (Event){outline->points[j],
                         {outline->points[(j + count - 1) % count], outline->points[(j + 1) % count]}});
    }
    if (events.count)
        qsort(events.items, (size_t)events.count, sizeof(Event), compare_events);
    sweep.chains = ALLOCATE(sweep.scratch, Chain, 2 * events.count);
    for (int i = 0; i < events.count; i++)
        visit(&sweep, events.items[i]);
    strewi_arena_destroy(sweep.scratch);
}
