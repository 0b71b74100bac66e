/* The straight skeleton (Aichholzer and others, "A novel type of skeleton for polygons", 1995).
 *
 * Every eave moves at unit speed, and the vertices of this wavefront trace the hips, valleys and ridges. Two things can
 * happen: a span between two vertices shrinks to nothing, or a reflex vertex runs into a span and splits it. As the
 * nudge leaves no ties, both make only convex vertices. So a span never outgrows what its first ends allow, and the
 * splits that may befall it can be listed beforehand. Large footprints list them from a tree, for periods that double
 * in length. */
#include "base/heap.h"
#include "base/pulse.h"
#include "geometry/roof/motion.h"
#include "geometry/roof/roofer.h"

/* The cosine of a turn beyond which a reflex corner is bevelled, as its mitre would be about three times the inset. */
#define SHARPEST_MITRE (-0.75)
#define FASTEST_SLIDE 1e13

enum { FEW_REFLEXES = 24 };

typedef struct {
    Vec2 spot, velocity;
    double time;  /* at which it is at `spot` */
    double slide; /* how fast it shortens each of its spans; negative if it is reflex */
    int before, after;
    int span;             /* the one after it; -1 once the vertex is gone */
    int ending, starting; /* the corners that it left last, in the faces before it and after it */
} Vertex;

/* A stretch of the wavefront. One that was split leads to its halves, which keep to their sides of the cut. */
typedef struct {
    int face;
    int vertex; /* that it starts at; -1 once it is gone or split */
    int halves; /* the first of two, or 0 */
    double cut;
} Span;

typedef struct {
    double time;
    int vertex;
    int other; /* the vertex after it, for a collapse; for a split, a span */
    bool splits;
} Event;

typedef struct Wavefront {
    Roofer *roofer;
    ARRAY(Vertex) vertices;
    ARRAY(Span) spans;
    ARRAY(Event) events;
    Heap queue;
    Integers reflexes, found;
    int living;
    double sign; /* of the nodes' insets */
    double now, end, noise;
} Wavefront;

static Vec2 spot_at(const Vertex *vertex, double time) {
    return vec2_plus(vertex->spot, vertex->velocity, time - vertex->time);
}

static const Face *face_of(const Wavefront *front, int span) {
    return &front->roofer->faces.items[front->spans.items[span].face];
}

static void schedule(Wavefront *front, Event event) {
    uint64_t rank;
    event.time = max_of(event.time, front->now);
    memcpy(&rank, &event.time, sizeof rank);
    strewi_heap_push(front->roofer->arena, &front->queue, (Ranked){rank, front->events.count});
    PUSH(front->roofer->arena, front->events, event);
}

static void foresee_collapse(Wavefront *front, int index) {
    const Vertex *from = &front->vertices.items[index], *to = &front->vertices.items[from->after];
    const double rate = from->slide + to->slide;
    if (rate <= 0)
        return;
    const Vec2 along = vec2_left(face_of(front, from->span)->normal);
    const double time =
        front->now + vec2_dot(along, vec2_minus(spot_at(to, front->now), spot_at(from, front->now))) / rate;
    if (time <= front->end)
        schedule(front, (Event){time, index, from->after, false});
}

/* Each form keeps its precision where the other loses it. */
static void aim(Vertex *vertex, Vec2 before, Vec2 after, bool is_convex) {
    const double cosine = vec2_dot(before, after), sine = vec2_cross(before, after);
    vertex->slide = cosine > 0               ? sine / (1 + cosine)
                    : is_convex || sine >= 0 ? (1 - cosine) / max_of(fabs(sine), 1 / FASTEST_SLIDE)
                                             : (1 - cosine) / sine;
    vertex->velocity = vec2_plus(after, vec2_left(after), vertex->slide);
}

static int add_corner(Wavefront *front, int node, int next) {
    Roofer *roofer = front->roofer;
    PUSH(roofer->arena, roofer->corners, (Corner){node, .next = next});
    return roofer->corners.count - 1;
}

/* A corner in the face before a vertex, where its trace ends. */
static int corner_after(Wavefront *front, const Vertex *vertex, int node, int next) {
    const int corner = add_corner(front, node, next);
    front->roofer->corners.items[vertex->ending].next = corner;
    return corner;
}

static void retire(Wavefront *front, Vertex *vertex) {
    if (front->spans.items[vertex->span].vertex == vertex - front->vertices.items)
        front->spans.items[vertex->span].vertex = -1;
    vertex->span = -1;
    front->living--;
}

/* There must be room for it, so that pointers to vertices last. */
static int add_vertex(Wavefront *front, Vertex vertex) {
    Vertex *vertices = front->vertices.items;
    const int index = front->vertices.count++;
    vertex.time = front->now;
    aim(&vertex, face_of(front, vertices[vertex.before].span)->normal, face_of(front, vertex.span)->normal, true);
    vertices[index] = vertex;
    vertices[vertex.before].after = vertices[vertex.after].before = front->spans.items[vertex.span].vertex = index;
    front->living++;
    return index;
}

static const Vertex *slower(const Vertex *a, const Vertex *b) {
    return fabs(a->slide) <= fabs(b->slide) ? a : b;
}

static void collapse(Wavefront *front, Vertex *from, Vertex *to) {
    Vertex *third = from->before == to->after ? &front->vertices.items[to->after] : NULL;
    /* Between walls that are nearly parallel a vertex is so fast that its place is only roughly known. */
    const Vec2 spot = spot_at(third ? slower(slower(from, to), third) : slower(from, to), front->now);
    const int node = roofer_add_node(front->roofer, spot, front->sign * front->now);
    corner_after(front, to, node, from->starting);
    if (third) {
        corner_after(front, third, node, to->starting);
        corner_after(front, from, node, third->starting);
        retire(front, third);
    } else {
        const int ending = corner_after(front, from, node, -1), starting = add_corner(front, node, to->starting);
        const int added =
            add_vertex(front, (Vertex){spot, .before = from->before, to->after, to->span, ending, starting});
        foresee_collapse(front, from->before);
        foresee_collapse(front, added);
    }
    retire(front, from);
    retire(front, to);
}

/* Does nothing if the vertex passes beside what is left of the span. */
static void split(Wavefront *front, Vertex *reflex, int span) {
    Vertex *vertices = front->vertices.items;
    const Vec2 spot = spot_at(reflex, front->now), along = vec2_left(face_of(front, span)->normal);
    const double cut = vec2_dot(along, spot);
    while (front->spans.items[span].halves)
        span = front->spans.items[span].halves + (cut > front->spans.items[span].cut);
    const Span whole = front->spans.items[span];
    if (whole.vertex < 0)
        return;
    const int from = whole.vertex, to = vertices[from].after, halves = front->spans.count;
    /* To meet the span next but one is for the span between to collapse. */
    if (reflex == &vertices[from] || reflex == &vertices[to] || reflex->after == from || reflex->before == to ||
        cut < vec2_dot(along, spot_at(&vertices[from], front->now)) - front->noise ||
        cut > vec2_dot(along, spot_at(&vertices[to], front->now)) + front->noise)
        return;
    front->spans.items[span] = (Span){whole.face, -1, halves, cut};
    PUSH(front->roofer->arena, front->spans, (Span){whole.face, from, 0, 0});
    PUSH(front->roofer->arena, front->spans, (Span){whole.face, -1, 0, 0});
    vertices[from].span = halves;
    const int node = roofer_add_node(front->roofer, spot, front->sign * front->now),
              notch = add_corner(front, node, -1), ending = corner_after(front, reflex, node, -1),
              starting = add_corner(front, node, reflex->starting),
              first = add_vertex(front, (Vertex){spot, .before = reflex->before, to, halves + 1, ending, notch}),
              second = add_vertex(front, (Vertex){spot, .before = from, reflex->after, reflex->span, notch, starting});
    retire(front, reflex);
    foresee_collapse(front, reflex->before);
    foresee_collapse(front, first);
    foresee_collapse(front, from);
    foresee_collapse(front, second);
}

/* Where a span can be from now on: on its line, and between two ends that move along it. */
typedef struct {
    Vec2 normal, along;
    double line, ends[2], speeds[2];
} Reach;

static Reach reach_of(const Wavefront *front, const Vertex *from) {
    const Vertex *to = &front->vertices.items[from->after];
    const Face *face = face_of(front, from->span);
    const Vec2 along = vec2_left(face->normal);
    const double slack = 1e3 * front->noise;
    return (Reach){
        face->normal,
        along,
        face->offset + front->now,
        {vec2_dot(along, spot_at(from, front->now)) - slack, vec2_dot(along, spot_at(to, front->now)) + slack},
        {min_of(from->slide, 0), -min_of(to->slide, 0)}};
}

static inline void foresee_split(Wavefront *front, const Reach *reach, int from, int index, double period) {
    const Vertex *reflex = &front->vertices.items[index];
    const Vec2 spot = spot_at(reflex, front->now);
    const double gap = vec2_dot(reach->normal, spot) - reach->line,
                 closing = 1 - vec2_dot(reach->normal, reflex->velocity);
    if (gap < -front->noise || closing <= 0 || gap > closing * period || index == from || reflex->before == from)
        return;
    const double wait = gap / closing, cut = vec2_dot(reach->along, vec2_plus(spot, reflex->velocity, wait));
    if (cut >= reach->ends[0] + reach->speeds[0] * wait && cut <= reach->ends[1] + reach->speeds[1] * wait)
        schedule(front, (Event){front->now + wait, index, front->vertices.items[from].span, true});
}

static void foresee_many_splits(Wavefront *front, double period) {
    Arena *scratch = strewi_arena_create(front->roofer->arena);
    const Integers *reflexes = &front->reflexes;
    Segment *ways = ALLOCATE(scratch, Segment, reflexes->count);
    for (int i = 0; i < reflexes->count; i++) {
        const Vertex *reflex = &front->vertices.items[reflexes->items[i]];
        ways[i] = (Segment){spot_at(reflex, front->now), spot_at(reflex, front->now + period)};
    }
    const MotionTree tree = strewi_motion_tree_build(scratch, ways, reflexes->count);
    for (int from = 0; from < front->vertices.count; from++) {
        if (front->vertices.items[from].span < 0)
            continue;
        const Reach reach = reach_of(front, &front->vertices.items[from]);
        const double behind = reach.line - 2 * front->noise, ahead = reach.line + 2 * front->noise;
        const MovingLimit limits[4] = {
            {reach.normal, {behind, behind + period}},
            {{-reach.normal.x, -reach.normal.z}, {-ahead, -ahead - period}},
            {reach.along, {reach.ends[0], reach.ends[0] + reach.speeds[0] * period}},
            {{-reach.along.x, -reach.along.z}, {-reach.ends[1], -reach.ends[1] - reach.speeds[1] * period}}};
        front->found.count = 0;
        strewi_motion_tree_find(front->roofer->arena, &tree, limits, &front->found);
        for (int i = 0; i < front->found.count; i++)
            foresee_split(front, &reach, from, reflexes->items[front->found.items[i]], period);
        strewi_pulse(scratch, 32 + front->found.count);
    }
    strewi_arena_destroy(scratch);
}

/* Lists the splits of the next `period`, or of all time if that is as quick. Returns the time up to which it has. */
static double foresee_splits(Wavefront *front, double period) {
    Integers *reflexes = &front->reflexes;
    int kept = 0;
    for (int i = 0; i < reflexes->count; i++)
        if (front->vertices.items[reflexes->items[i]].span >= 0)
            reflexes->items[kept++] = reflexes->items[i];
    reflexes->count = kept;
    if (kept > FEW_REFLEXES) {
        const double until = min_of(front->now + period, front->end);
        foresee_many_splits(front, until - front->now + front->noise);
        return until;
    }
    for (int from = 0; kept && from < front->vertices.count; from++) {
        if (front->vertices.items[from].span < 0)
            continue;
        const Reach reach = reach_of(front, &front->vertices.items[from]);
        for (int i = 0; i < kept; i++)
            foresee_split(front, &reach, from, reflexes->items[i], front->end - front->now);
    }
    return front->end;
}

/* Backwards, against the way that the wavefront will go, so that no narrow gap in front of it is closed. A short eave
 * moves less, as its face may be large and must not turn. */
static Vec2 nudged(const Wavefront *front, int index, double nudge, uint64_t seed) {
    const Eave *eave = &front->roofer->eaves.items[index], *before = &front->roofer->eaves.items[eave->before];
    const uint64_t bits = hash_join(seed << 32, (uint64_t)index);
    const double size = min_of(nudge, min_of(eave->length, before->length) * 0x1p-13),
                 back = -front->sign * size * (0.5 + unit_of(bits)), aside = size * (unit_of(bits << 32) - 0.5) / 4;
    const Vec2 sum = {eave->along.x + before->along.x, eave->along.z + before->along.z};
    const Vec2 inwards = vec2_dot(sum, sum) > 1 ? vec2_right(sum)
                                                : vec2_plus((Vec2){0, 0}, vec2_minus(eave->along, before->along),
                                                            vec2_cross(before->along, eave->along) < 0 ? -1 : 1);
    return vec2_plus(vec2_plus(eave->spot, inwards, back), sum, aside);
}

/* Gives a vertex the face and the span that start at it. */
static void add_face(Wavefront *front, int vertex, int from, int to, Vec2 along, Vec2 normal) {
    Roofer *roofer = front->roofer;
    Vertex *start = &front->vertices.items[vertex];
    const int last = add_corner(front, to, -1);
    start->starting = add_corner(front, from, last);
    front->vertices.items[start->after].ending = last;
    start->span = front->spans.count;
    PUSH(roofer->arena, front->spans, (Span){roofer->faces.count, vertex, 0, 0});
    PUSH(roofer->arena, roofer->faces,
         (Face){along, normal, vec2_dot(normal, start->spot), start->starting, .gables = {-1, -1}});
}

/* Puts a span of no length before a sharp reflex vertex. */
static void bevel(Wavefront *front, int index) {
    Vertex *vertices = front->vertices.items;
    const Vec2 in = face_of(front, vertices[vertices[index].before].span)->normal,
               out = face_of(front, vertices[index].span)->normal;
    if (vec2_dot(in, out) >= SHARPEST_MITRE || vec2_cross(in, out) >= 0)
        return;
    const int added = front->vertices.count++;
    vertices[added] = vertices[index];
    vertices[added].after = index;
    vertices[vertices[index].before].after = added;
    vertices[index].before = added;
    const Vec2 normal = vec2_direction(vec2_left(out), vec2_left(in));
    add_face(front, added, index, index, vec2_plus((Vec2){0, 0}, vec2_left(normal), front->sign), normal);
}

/* Going out, the wavefront runs the other way round. */
static void begin(Wavefront *front, double nudge, uint64_t seed) {
    const Roofer *roofer = front->roofer;
    const Eave *eaves = roofer->eaves.items;
    const int count = roofer->eaves.count;
    const bool goes_in = front->sign > 0;
    RESERVE(roofer->arena, front->vertices, 2 * (int64_t)count);
    Vertex *vertices = front->vertices.items;
    front->vertices.count = count;
    front->spans.count = front->events.count = front->queue.count = front->reflexes.count = 0;
    for (int i = 0; i < count; i++)
        vertices[i] = (Vertex){nudged(front, i, nudge, seed), .before = goes_in ? eaves[i].before : eaves[i].after,
                               goes_in ? eaves[i].after : eaves[i].before};
    for (int i = 0; i < count; i++) {
        const int from = goes_in ? i : eaves[i].after, to = vertices[from].after;
        add_face(front, from, from, to, eaves[i].along,
                 vec2_right(vec2_direction(vertices[from].spot, vertices[to].spot)));
    }
    for (int i = 0; i < count; i++)
        bevel(front, i);
    front->living = front->vertices.count;
    for (int i = 0; i < front->living; i++) {
        aim(&vertices[i], face_of(front, vertices[vertices[i].before].span)->normal,
            face_of(front, vertices[i].span)->normal, false);
        if (vertices[i].slide < 0)
            PUSH(roofer->arena, front->reflexes, i);
    }
    for (int i = 0; i < front->living; i++)
        foresee_collapse(front, i);
}

static void advance(Wavefront *front, double until) {
    while (front->living && front->queue.count && front->events.items[front->queue.items[0].item].time <= until) {
        const Event event = front->events.items[strewi_heap_pop(&front->queue)];
        RESERVE(front->roofer->arena, front->vertices, (int64_t)front->vertices.count + 2);
        Vertex *vertex = &front->vertices.items[event.vertex];
        if (vertex->span < 0 || (!event.splits && vertex->after != event.other))
            continue;
        front->now = event.time;
        if (event.splits)
            split(front, vertex, event.other);
        else
            collapse(front, vertex, &front->vertices.items[event.other]);
    }
}

/* Closes the faces along what is left of the wavefront. */
static void halt(Wavefront *front, double time) {
    Roofer *roofer = front->roofer;
    const Vertex *vertices = front->vertices.items;
    RESERVE(roofer->arena, front->found, front->vertices.count);
    int *nodes = front->found.items;
    for (int i = 0; i < front->vertices.count; i++)
        nodes[i] = vertices[i].span < 0 ? -1 : roofer_add_node(roofer, spot_at(&vertices[i], time), -time);
    for (int i = 0; i < front->vertices.count; i++) {
        const int after = vertices[i].after;
        if (nodes[i] < 0)
            continue;
        corner_after(front, &vertices[after], nodes[after], add_corner(front, nodes[i], vertices[i].starting));
        PUSH(roofer->arena, roofer->fascias,
             (Fascia){nodes[after], nodes[i], front->spans.items[vertices[i].span].face});
    }
}

/* About how far the wavefront goes before its parts begin to meet. */
static double first_period(const Roofer *roofer) {
    double area = 0, length = 0;
    for (const Eave *eave = roofer->eaves.items; eave < roofer->eaves.items + roofer->eaves.count; eave++) {
        area += vec2_cross(eave->spot, eave->along) * eave->length / 2;
        length += eave->length;
    }
    return max_of(min_of(area / length, length / roofer->eaves.count), roofer->tolerance);
}

bool strewi_skeleton_sweep(Roofer *roofer, double overhang, double nudge, uint64_t seed) {
    if (!roofer->wavefront)
        roofer->wavefront = ALLOCATE(roofer->arena, Wavefront, 1);
    Wavefront *front = roofer->wavefront;
    front->roofer = roofer;
    front->sign = overhang > 0 ? -1 : 1;
    front->now = 0;
    /* A gap that the overhang all but closes is closed. */
    front->end = overhang > 0 ? overhang + roofer->weld : roofer->extent + 1;
    front->noise = (roofer->extent + overhang) * 0x1p-44;
    begin(front, nudge, seed);
    double period = front->reflexes.count > FEW_REFLEXES ? first_period(roofer) : 0;
    while (front->living) {
        const double until = foresee_splits(front, period);
        advance(front, until);
        if (until >= front->end)
            break;
        front->now = until;
        period *= 2;
    }
    strewi_pulse(roofer->arena, front->events.count);
    if (overhang > 0)
        halt(front, max_of(front->now, overhang));
    return overhang > 0 || !front->living;
}
