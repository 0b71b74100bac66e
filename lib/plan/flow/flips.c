/* Where two faces share two vertices, all that lies between them can be turned over, and the faces swap those stretches
 * of their outlines. Whitney showed that such flips lead to every other embedding. Each is taken if it makes the larger
 * face larger still, so that long outlines and heavy branches gather in few faces, and small cycles stay empty. */
#include "lib/plan/flow/embedding.h"

#include "base/pulse.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    Embedding *embedding;
    const double *weights;
    int *places;        /* by vertex: one more than its place round the face in hand, or 0 */
    ARRAY(double) sums; /* of the weights before each place, twice round */
    bool *is_met;       /* by face */
    Integers met;
} Flipper;

/* So many halves of a face, from one on. */
typedef struct {
    int face, first, count;
} Stretch;

static int half_at(const Embedding *embedding, int face, int place) {
    const Integers *halves = &embedding->faces.items[face];
    return halves->items[place % halves->count];
}

/* The rest of one face, and the other's stretch backwards. */
static Integers swap_stretch(const Flipper *flipper, Stretch own, Stretch other) {
    Integers halves = {0};
    for (int i = own.count; i < flipper->embedding->faces.items[own.face].count; i++)
        PUSH(flipper->arena, halves, half_at(flipper->embedding, own.face, own.first + i));
    for (int i = other.count - 1; i >= 0; i--)
        PUSH(flipper->arena, halves, half_at(flipper->embedding, other.face, other.first + i) ^ 1);
    return halves;
}

static void meet(Flipper *flipper, int face) {
    if (!flipper->is_met[face])
        PUSH(flipper->arena, flipper->met, face);
    flipper->is_met[face] = true;
}

static void forget_faces(Flipper *flipper) {
    while (flipper->met.count)
        flipper->is_met[flipper->met.items[--flipper->met.count]] = false;
}

static void flip(Flipper *flipper, Stretch first, Stretch second) {
    Embedding *embedding = flipper->embedding;
    const Stretch stretches[] = {first, second};
    forget_faces(flipper);
    meet(flipper, first.face);
    meet(flipper, second.face);
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < stretches[i].count; j++)
            meet(flipper, embedding->face_of[half_at(embedding, stretches[i].face, stretches[i].first + j) ^ 1]);
    for (int i = 2; i < flipper->met.count; i++) {
        Integers *halves = &embedding->faces.items[flipper->met.items[i]];
        for (int j = 0; j < halves->count; j++)
            meet(flipper, embedding->face_of[halves->items[j] ^ 1]);
        for (int j = 0, k = halves->count - 1; j <= k; j++, k--) {
            const int half = halves->items[j] ^ 1;
            halves->items[j] = halves->items[k] ^ 1;
            halves->items[k] = half;
        }
    }
    const Integers swapped = swap_stretch(flipper, first, second);
    embedding->faces.items[second.face] = swap_stretch(flipper, second, first);
    embedding->faces.items[first.face] = swapped;
    for (int i = 0; i < flipper->met.count; i++)
        for (int j = 0; j < embedding->faces.items[flipper->met.items[i]].count; j++)
            embedding->face_of[half_at(embedding, flipper->met.items[i], j)] = flipper->met.items[i];
}

/* Tries the stretches of a neighbour from each shared vertex to the next. Returns whether it flipped one. */
static bool flip_with(Flipper *flipper, int face, int other) {
    const Embedding *embedding = flipper->embedding;
    const int length = embedding->faces.items[face].count, count = embedding->faces.items[other].count;
    const double *sums = flipper->sums.items;
    double whole = 0, inside = 0;
    for (int i = 0; i < count; i++)
        whole += flipper->weights[graph_tail(flipper->graph, half_at(embedding, other, i))];
    for (int i = 0, last = -1; i < 2 * count && last < count; i++) {
        const int vertex = graph_tail(flipper->graph, half_at(embedding, other, i));
        if (!flipper->places[vertex]) {
            inside += flipper->weights[vertex];
            continue;
        }
        if (last >= 0) {
            const int from = flipper->places[vertex] - 1,
                      to = flipper->places[graph_tail(flipper->graph, half_at(embedding, other, last))] - 1;
            const Stretch own = {face, from, (to - from + length) % length};
            const double own_inside = sums[from + own.count] - sums[from + (own.count > 0)];
            if (own.count && (own_inside - inside) * (whole - inside - sums[length] + own_inside) > 1e-3) {
                flip(flipper, own, (Stretch){other, last, i - last});
                return true;
            }
        }
        last = i;
        inside = 0;
    }
    return false;
}

static bool improve_face(Flipper *flipper, const Component *component, int face) {
    const Graph *graph = flipper->graph;
    const Embedding *embedding = flipper->embedding;
    const Integers halves = embedding->faces.items[face];
    flipper->sums.count = 0;
    PUSH(flipper->arena, flipper->sums, 0);
    for (int i = 0; i < 2 * halves.count; i++) {
        const int vertex = graph_tail(graph, halves.items[i % halves.count]);
        const double sum = flipper->sums.items[i] + flipper->weights[vertex];
        PUSH(flipper->arena, flipper->sums, sum);
        flipper->places[vertex] = i % halves.count + 1;
        for (int j = 0; j < graph_degree(graph, vertex); j++) {
            const int other = embedding->face_of[graph_half(graph, vertex, j)];
            if (other >= component->first_face && other != face && embedding->faces.items[other].count <= halves.count)
                meet(flipper, other);
        }
    }
    bool has_flipped = false;
    for (int i = 0; !has_flipped && i < flipper->met.count; i++)
        has_flipped = flip_with(flipper, face, flipper->met.items[i]);
    for (int i = 0; i < halves.count; i++)
        flipper->places[graph_tail(graph, halves.items[i])] = 0;
    forget_faces(flipper);
    strewi_pulse(flipper->arena, halves.count);
    return has_flipped;
}

void strewi_embedding_flip(Arena *arena, const Graph *graph, Embedding *embedding, const Component *component,
                           const double *weights) {
    const int end = embedding->faces.count;
    Flipper flipper = {
        arena, graph, embedding, weights, ALLOCATE(arena, int, graph->count), .is_met = ALLOCATE(arena, bool, end)};
    for (int flips = 0, before = -1; flips > before && flips < 4 * component->face_count;) {
        before = flips;
        for (int face = component->first_face; face < end; face++)
            flips += improve_face(&flipper, component, face);
    }
}
