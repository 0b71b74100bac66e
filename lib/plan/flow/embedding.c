/* The method of Demoucron, Malgrange and Pertuiset: paths are laid one by one across the faces. It takes a pass over
 * the graph for each cycle, and yields the order in which a search should close them. */
#include "lib/plan/flow/embedding.h"

#include "base/pulse.h"
#include "base/space/bounds.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    const Graph *graph;
    const bool *loose;
    Dice *dice;
    Embedding result;
    int *component_of; /* by edge */
    double *weights;   /* by vertex */
    int *hanging;      /* by vertex: how many others hang from it */
    /* For the component in hand. */
    int current;
    Integers laid; /* its vertices so far */
    int *laid_in;  /* by vertex, the component plus one */
    int *visits;   /* by vertex */
    int *edge_visits;
    int visit;
    int *arrivals; /* by vertex, the half by which a search came */
    Integers queue, contacts, hits;
} Embedder;

/* Hopcroft and Tarjan's search. Components come before the one that they hang from. */
static void find_components(Embedder *embedder, int root) {
    const Graph *graph = embedder->graph;
    Arena *arena = embedder->arena;
    int *depths = ALLOCATE(arena, int, graph->count), *lows = ALLOCATE(arena, int, graph->count),
        *nexts = ALLOCATE(arena, int, graph->count), *arrivals = embedder->arrivals;
    Integers edges = {0}, vertices = {0};
    memset(embedder->hanging, 0, (size_t)graph->count * sizeof(int));
    embedder->result.components.count = 0;
    embedder->result.root = root;
    depths[root] = lows[root] = 1;
    arrivals[root] = -1;
    for (int at = root; at != root || nexts[at] < graph_degree(graph, at);) {
        if (nexts[at] < graph_degree(graph, at)) {
            const int half = graph_half(graph, at, nexts[at]++), next = graph_head(graph, half);
            if (embedder->result.is_crossing[half / 2] || (half ^ 1) == arrivals[at] || depths[next] > depths[at])
                continue;
            PUSH(arena, edges, half / 2);
            if (depths[next]) {
                lows[at] = min_int(lows[at], depths[next]);
                continue;
            }
            depths[next] = lows[next] = depths[at] + 1;
            arrivals[next] = half;
            PUSH(arena, vertices, next);
            at = next;
            continue;
        }
        const int parent = graph_tail(graph, arrivals[at]);
        lows[parent] = min_int(lows[parent], lows[at]);
        if (lows[at] >= depths[parent]) {
            Component component = {.anchor = parent};
            for (int edge = -1; edge != arrivals[at] / 2;)
                PUSH(arena, component.edges, edge = edges.items[--edges.count]);
            for (int vertex = -1; vertex != at; component.weight += 1 + embedder->hanging[vertex])
                PUSH(arena, component.vertices, vertex = vertices.items[--vertices.count]);
            embedder->hanging[parent] += component.weight;
            PUSH(arena, embedder->result.components, component);
        }
        at = parent;
    }
}

/* The deepest vertex from which half of the graph hangs. */
static int find_centre(const Embedder *embedder) {
    int centre = embedder->result.root;
    for (int vertex = 0; vertex < embedder->graph->count; vertex++)
        if (2 * embedder->hanging[vertex] >= embedder->graph->count &&
            embedder->hanging[vertex] < embedder->hanging[centre])
            centre = vertex;
    return centre;
}

static int compare_components(const void *a, const void *b) {
    const Component *first = a, *second = b;
    return first->generation != second->generation ? first->generation - second->generation
           : first->weight != second->weight       ? second->weight - first->weight
                                                   : first->edges.items[0] - second->edges.items[0];
}

static void order_components(Embedder *embedder) {
    Component *components = embedder->result.components.items;
    const int count = embedder->result.components.count;
    int *generations = ALLOCATE(embedder->arena, int, embedder->graph->count);
    for (int i = count - 1; i >= 0; i--) {
        components[i].generation = generations[components[i].anchor];
        for (int j = 0; j < components[i].vertices.count; j++)
            generations[components[i].vertices.items[j]] = components[i].generation + 1;
    }
    if (count)
        qsort(components, (size_t)count, sizeof(Component), compare_components);
}

static bool is_laid(const Embedder *embedder, int vertex) {
    return embedder->laid_in[vertex] == embedder->current + 1;
}

static bool is_own(const Embedder *embedder, int half) {
    return embedder->component_of[half / 2] == embedder->current;
}

static bool is_waiting(const Embedder *embedder, int half) {
    return is_own(embedder, half) && embedder->result.face_of[half] < 0;
}

static void lay_vertex(Embedder *embedder, int vertex) {
    embedder->laid_in[vertex] = embedder->current + 1;
    PUSH(embedder->arena, embedder->laid, vertex);
}

static void set_face(Embedder *embedder, int face, Integers halves) {
    if (face == embedder->result.faces.count) {
        PUSH(embedder->arena, embedder->result.faces, halves);
        PUSH(embedder->arena, embedder->hits, 0);
    }
    embedder->result.faces.items[face] = halves;
    for (int i = 0; i < halves.count; i++)
        embedder->result.face_of[halves.items[i]] = face;
}

/* Walks the fragment that starts with a half: all that is waiting, as far as the laid vertices. `contacts` gets one
 * half that arrives at each of those, nearest first. Edges are marked with `round`. */
static void walk_fragment(Embedder *embedder, int first, int round) {
    const Graph *graph = embedder->graph;
    const int visit = ++embedder->visit;
    Integers *queue = &embedder->queue;
    queue->count = embedder->contacts.count = 0;
    embedder->visits[graph_tail(graph, first)] = visit;
    PUSH(embedder->arena, embedder->contacts, first ^ 1);
    PUSH(embedder->arena, *queue, first);
    for (int head = 0; head < queue->count; head++) {
        const int half = queue->items[head], vertex = graph_head(graph, half);
        embedder->edge_visits[half / 2] = round;
        if (embedder->visits[vertex] == visit)
            continue;
        embedder->visits[vertex] = visit;
        embedder->arrivals[vertex] = half;
        if (is_laid(embedder, vertex))
            PUSH(embedder->arena, embedder->contacts, half);
        for (int i = 0; !is_laid(embedder, vertex) && i < graph_degree(graph, vertex); i++)
            if (is_own(embedder, graph_half(graph, vertex, i)))
                PUSH(embedder->arena, *queue, graph_half(graph, vertex, i));
    }
}

/* Returns how many faces have all of the contacts on them. `best` gets the longest. */
static int count_faces(Embedder *embedder, int *best) {
    const Graph *graph = embedder->graph;
    int count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < embedder->contacts.count; i++)
            for (int j = 0, vertex = graph_head(graph, embedder->contacts.items[i]); j < graph_degree(graph, vertex);
                 j++) {
                const int half = graph_half(graph, vertex, j), face = embedder->result.face_of[half];
                if (face < 0 || !is_own(embedder, half))
                    continue;
                embedder->hits.items[face] = pass ? 0 : embedder->hits.items[face] + 1;
                if (embedder->hits.items[face] < embedder->contacts.count)
                    continue;
                if (!count++ || embedder->result.faces.items[face].count > embedder->result.faces.items[*best].count)
                    *best = face;
            }
    return count;
}

/* Lays the shortest path of the last fragment across a face. */
static void split_face(Embedder *embedder, int face) {
    const Graph *graph = embedder->graph;
    Arena *arena = embedder->arena;
    const int from = graph_head(graph, embedder->contacts.items[0]),
              to = graph_head(graph, embedder->contacts.items[1]);
    const Integers old = embedder->result.faces.items[face];
    Integers sides[2] = {{0}};
    for (int vertex = to; vertex != from; vertex = graph_tail(graph, embedder->arrivals[vertex]))
        PUSH(arena, sides[0], embedder->arrivals[vertex] ^ 1);
    for (int i = sides[0].count - 1; i >= 0; i--) {
        PUSH(arena, sides[1], sides[0].items[i] ^ 1);
        if (i)
            lay_vertex(embedder, graph_tail(graph, sides[0].items[i]));
    }
    int start = 0;
    while (graph_tail(graph, old.items[start]) != from)
        start++;
    for (int i = 0, side = 0; i < old.count; i++) {
        const int half = old.items[(start + i) % old.count];
        side |= graph_tail(graph, half) == to;
        PUSH(arena, sides[side], half);
    }
    const int other = embedder->result.faces.count;
    set_face(embedder, face, sides[0]);
    set_face(embedder, other, sides[1]);
}

/* An edge of the last fragment that meets what is laid. */
static int edge_to_leave_out(Embedder *embedder) {
    const Integers *contacts = &embedder->contacts;
    const int start = dice_index(embedder->dice, contacts->count);
    for (int i = 0; embedder->loose && i < contacts->count; i++)
        if (embedder->loose[contacts->items[(start + i) % contacts->count] / 2])
            return contacts->items[(start + i) % contacts->count] / 2;
    return contacts->items[start] / 2;
}

/* The half that starts the fragment to lay next: the first that fits only one face, or else the first. It is -1 when
 * all is laid. Returns false if the last fragment fits none. */
static bool pick_fragment(Embedder *embedder, int *picked) {
    const Graph *graph = embedder->graph;
    const int round = ++embedder->visit;
    int face = 0;
    *picked = -1;
    for (int i = 0; i < embedder->laid.count; i++)
        for (int j = 0; j < graph_degree(graph, embedder->laid.items[i]); j++) {
            const int half = graph_half(graph, embedder->laid.items[i], j);
            if (!is_waiting(embedder, half) || embedder->edge_visits[half / 2] == round)
                continue;
            walk_fragment(embedder, half, round);
            const int faces = count_faces(embedder, &face);
            *picked = *picked < 0 || faces < 2 ? half : *picked;
            if (faces < 2)
                return faces;
        }
    return true;
}

static void finish_component(Embedder *embedder, Component *component) {
    component->face_count = embedder->result.faces.count - component->first_face;
    component->vertices.count = 0;
    for (int i = 0; i < embedder->laid.count; i++)
        if (embedder->laid.items[i] != component->anchor)
            PUSH(embedder->arena, component->vertices, embedder->laid.items[i]);
    /* Only the first component is free to have its anchor inside. */
    embedder->weights[component->anchor] =
        embedder->current ? 1e5 : 1 + 0.5 * (embedder->hanging[component->anchor] - component->weight);
    for (int i = 0; i < component->vertices.count; i++)
        embedder->weights[component->vertices.items[i]] =
            (1 + 0.5 * embedder->hanging[component->vertices.items[i]]) * (0.4 + 1.2 * dice_unit(embedder->dice));
    if (component->face_count > 2)
        strewi_embedding_flip(embedder->arena, embedder->graph, &embedder->result, component, embedder->weights);
    double most = -1;
    for (int face = component->first_face; face < embedder->result.faces.count; face++) {
        const Integers *halves = &embedder->result.faces.items[face];
        double worth = 0;
        for (int i = 0; i < halves->count; i++)
            worth += embedder->weights[graph_tail(embedder->graph, halves->items[i])];
        component->outer_face = worth > most ? face : component->outer_face;
        most = max_of(most, worth);
    }
}

static bool embed_component(Embedder *embedder, int index) {
    const Graph *graph = embedder->graph;
    Component *component = &embedder->result.components.items[index];
    embedder->current = index;
    embedder->laid.count = 0;
    for (int i = 0; i < component->edges.count; i++)
        embedder->component_of[component->edges.items[i]] = index;
    int first = -1;
    for (int i = dice_index(embedder->dice, graph_degree(graph, component->anchor));
         first < 0 || !is_own(embedder, first); i++)
        first = graph_half(graph, component->anchor, i % graph_degree(graph, component->anchor));
    Integers both = {0};
    for (int end = 0; end < 2; end++) {
        PUSH(embedder->arena, both, first ^ end);
        lay_vertex(embedder, graph_tail(graph, first ^ end));
    }
    component->first_face = embedder->result.faces.count;
    set_face(embedder, component->first_face, both);
    for (int half, face = 0; pick_fragment(embedder, &half);) {
        if (half < 0) {
            finish_component(embedder, component);
            return true;
        }
        walk_fragment(embedder, half, 0);
        count_faces(embedder, &face);
        split_face(embedder, face);
        strewi_pulse(embedder->arena, component->edges.count);
    }
    return false;
}

/* Of what can be reached from `root`. Returns an edge to leave out, or -1 if it is planar. */
static int try_embedding(Embedder *embedder, int root) {
    const Graph *graph = embedder->graph;
    find_components(embedder, root);
    find_components(embedder, find_centre(embedder));
    order_components(embedder);
    embedder->result.faces.count = embedder->hits.count = 0;
    memset(embedder->result.face_of, 0xff, (size_t)graph->tails.count * sizeof(int));
    memset(embedder->component_of, 0xff, (size_t)graph_edge_count(graph) * sizeof(int));
    for (int i = 0; i < embedder->result.components.count; i++)
        if (!embed_component(embedder, i))
            return edge_to_leave_out(embedder);
    return -1;
}

static Embedder make_embedder(Arena *arena, const Graph *graph, bool *is_crossing, Dice *dice) {
    return (Embedder){arena,
                      graph,
                      .dice = dice,
                      .result = {.face_of = ALLOCATE(arena, int, graph->tails.count), .is_crossing = is_crossing},
                      .component_of = ALLOCATE(arena, int, graph_edge_count(graph)),
                      .hanging = ALLOCATE(arena, int, graph->count),
                      .weights = ALLOCATE(arena, double, graph->count),
                      .laid_in = ALLOCATE(arena, int, graph->count),
                      .visits = ALLOCATE(arena, int, graph->count),
                      .edge_visits = ALLOCATE(arena, int, graph_edge_count(graph)),
                      .arrivals = ALLOCATE(arena, int, graph->count)};
}

Embedding strewi_embed(Arena *arena, const Graph *graph, const bool *loose, Dice *dice) {
    bool *is_crossing = ALLOCATE(arena, bool, graph_edge_count(graph));
    for (;;) {
        Arena *own = strewi_arena_create(arena);
        Embedder embedder = make_embedder(own, graph, is_crossing, dice);
        embedder.loose = loose;
        const int edge = try_embedding(&embedder, dice_index(dice, graph->count));
        if (edge < 0)
            return embedder.result;
        is_crossing[edge] = true;
        strewi_arena_destroy(own);
    }
}

/* A vertex of a piece that is not planar without those edges, or -1. */
static int find_knot(Arena *arena, const Graph *graph, bool *is_removed) {
    Arena *own = strewi_arena_create(arena);
    Dice dice = {0};
    Embedder embedder = make_embedder(own, graph, is_removed, &dice);
    int knot = -1;
    for (int vertex = 0; vertex < graph->count && knot < 0; vertex++) {
        int degree = 0;
        for (int i = 0; i < graph_degree(graph, vertex); i++)
            degree += !is_removed[graph_half(graph, vertex, i) / 2];
        if (degree > 2 && !embedder.laid_in[vertex] && try_embedding(&embedder, vertex) >= 0)
            knot = vertex;
    }
    strewi_arena_destroy(own);
    return knot;
}

/* Removes all of a run of edges that the graph can lose and still not be planar. */
static void remove_edges(Arena *arena, const Graph *graph, bool *is_removed, int first, int count) {
    memset(is_removed + first, true, (size_t)count);
    if (find_knot(arena, graph, is_removed) >= 0)
        return;
    memset(is_removed + first, false, (size_t)count);
    if (count > 1) {
        remove_edges(arena, graph, is_removed, first + count / 2, count - count / 2);
        remove_edges(arena, graph, is_removed, first, count / 2);
    }
}

Integers strewi_embedding_obstruction(Arena *arena, const Graph *graph) {
    /* The least graph that is not planar has so many independent cycles. */
    enum { FEWEST_CYCLES = 4 };
    bool *is_removed = ALLOCATE(arena, bool, graph_edge_count(graph));
    Integers branches = {0};
    if (graph_edge_count(graph) - graph->count + 1 < FEWEST_CYCLES || find_knot(arena, graph, is_removed) < 0)
        return branches;
    remove_edges(arena, graph, is_removed, 0, graph_edge_count(graph));
    for (int vertex = 0; vertex < graph->count; vertex++) {
        int degree = 0;
        for (int i = 0; i < graph_degree(graph, vertex); i++)
            degree += !is_removed[graph_half(graph, vertex, i) / 2];
        if (degree > 2)
            PUSH(arena, branches, vertex);
    }
    return branches;
}
