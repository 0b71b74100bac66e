/* Each edge is moved sideways and cut to meet its neighbours. One that this turns back on itself is inside a loop. It
 * is taken out, and its neighbours then meet one another. */
#include "geometry/plane.h"
#include "geometry/spine/spine.h"

/* Metres. */
#define SHORTEST_EDGE 1e-3
/* Outside a turn of over 120 degrees, the tip of the mitre is cut off. */
#define BEVEL_COSINE (-0.5)

typedef struct {
    Vec2 origin, direction;
    double start, length; /* of the edge that it is beside */
    double from, to;      /* from `origin` */
    int previous, next;   /* or -1 */
    bool is_gone;
} Edge;

typedef ARRAY(Edge) Edges;

static void add_edge(Arena *arena, Edges *edges, Vec2 spot, Vec2 direction, double right, double start, double length) {
    const int index = edges->count;
    PUSH(arena, *edges,
         (Edge){vec2_plus(spot, vec2_left(direction), -right), direction, start, length, 0, length, index - 1,
                index + 1, false});
}

static Edges move_edges(Arena *arena, const Polyline *line, bool is_closed, double right) {
    const Vec2 *points = line->points;
    const int last = line->count - 1;
    Edges edges = {0};
    for (int i = 0; i < last; i++) {
        const Vec2 in = vec2_direction(points[i], points[i + 1]);
        add_edge(arena, &edges, points[i], in, right, line->distances[i], line->distances[i + 1] - line->distances[i]);
        if (i + 1 == last && !is_closed)
            break;
        const Vec2 out = vec2_direction(points[i + 1], points[i + 1 < last ? i + 2 : 1]);
        const Vec2 tip = vec2_direction(out, in);
        if (vec2_dot(in, out) < BEVEL_COSINE && right != 0 && right * vec2_dot(vec2_left(in), out) >= 0)
            add_edge(arena, &edges, points[i + 1], right > 0 ? vec2_left(tip) : (Vec2){-tip.z, tip.x}, right,
                     line->distances[i + 1], 0);
    }
    if (edges.count) {
        edges.items[0].previous = is_closed ? edges.count - 1 : -1;
        edges.items[edges.count - 1].next = is_closed ? 0 : -1;
    }
    return edges;
}

/* Two that would only meet far beyond their ends, as the legs of a narrow hairpin do, are left apart. */
static void meet(Edge *first, Edge *second, double right) {
    const Vec2 between = {second->origin.x - first->origin.x, second->origin.z - first->origin.z};
    const double sine = vec2_dot(first->direction, vec2_left(second->direction)), reach = 2 * fabs(right);
    if (fabs(sine) < 1e-7 || right == 0)
        return;
    const double to = vec2_dot(between, vec2_left(second->direction)) / sine,
                 from = vec2_dot(between, vec2_left(first->direction)) / sine;
    if (to > first->length + reach || from < -reach)
        return;
    first->to = to;
    second->from = from;
}

static void remove_loops(Arena *arena, Edges *edges, double right) {
    Integers waiting = {0};
    for (int i = 0; i < edges->count; i++)
        PUSH(arena, waiting, i);
    for (int i = 0; i < waiting.count; i++) {
        Edge *edge = &edges->items[waiting.items[i]];
        if (edge->is_gone || edge->to - edge->from >= SHORTEST_EDGE)
            continue;
        edge->is_gone = true;
        if (edge->previous >= 0) {
            edges->items[edge->previous].next = edge->next;
            PUSH(arena, waiting, edge->previous);
        }
        if (edge->next >= 0) {
            edges->items[edge->next].previous = edge->previous;
            PUSH(arena, waiting, edge->next);
        }
        if (edge->previous >= 0 && edge->next >= 0)
            meet(&edges->items[edge->previous], &edges->items[edge->next], right);
    }
}

Parallel strewi_parallel_line(Arena *arena, const Polyline *line, bool is_closed, double right) {
    Arena *scratch = strewi_arena_create(arena);
    Edges edges = move_edges(scratch, line, is_closed, right);
    for (int i = 0; i < edges.count; i++)
        if (edges.items[i].next >= 0)
            meet(&edges.items[i], &edges.items[edges.items[i].next], right);
    remove_loops(scratch, &edges, right);
    Vec2 *points = ALLOCATE(scratch, Vec2, 2 * (int64_t)edges.count + 1);
    Range *beside = ALLOCATE(arena, Range, 2 * (int64_t)edges.count + 1);
    int count = 0;
    for (int i = 0; i < 2 * edges.count; i++) {
        const Edge *edge = &edges.items[i / 2];
        const double along = i & 1 ? edge->to : edge->from;
        const Vec2 spot = vec2_plus(edge->origin, edge->direction, along);
        if (edge->is_gone)
            continue;
        if (!count || vec2_distance(points[count - 1], spot) >= SHORTEST_EDGE / 2) {
            beside[max_int(count - 1, 0)].max = edge->start + along;
            points[count++] = spot;
        }
        beside[count - 1] = (Range){edge->start + along, edge->start + along};
    }
    if (is_closed && count) {
        count += vec2_distance(points[count - 1], points[0]) >= SHORTEST_EDGE / 2;
        points[count - 1] = points[0];
    }
    const Parallel parallel = {strewi_polyline_make(arena, points, count > (is_closed ? 3 : 1) ? count : 0, false),
                               beside};
    strewi_arena_destroy(scratch);
    return parallel;
}

double strewi_parallel_distance(const Parallel *parallel, double distance, int *edge) {
    const double *distances = parallel->line.distances;
    while (*edge < parallel->line.count - 2 && parallel->beside[*edge].max < distance)
        ++*edge;
    return min_of(distances[*edge] + max_of(distance - parallel->beside[*edge].min, 0), distances[*edge + 1]);
}
