/* The loops count for ground as a rectangle for each line and a joint for the outside of each bend would. Neighbours
 * share their points exactly, so no crack opens between them. */
#include "geometry/merge/stroke.h"

#include <stdlib.h>

/* Degrees. */
#define FAN_STEP 12.0
#define SHARPEST_MITRE 120.0

static void add_edge(const Stroker *stroker, Vec2 from, Vec2 to) {
    PUSH(stroker->arena, *stroker->edges, (Segment){from, to});
}

int strewi_stroke_line(const Stroker *stroker, Segment line, double reach) {
    const Vec2 left = vec2_left(vec2_direction(line.from, line.to));
    add_edge(stroker, vec2_plus(line.from, left, reach), vec2_plus(line.to, left, reach));
    add_edge(stroker, vec2_plus(line.to, left, -reach), vec2_plus(line.from, left, -reach));
    return stroker->edges->count - 2;
}

void strewi_edges_add_band(Arena *arena, Segments *edges, Segment line, double reach, bool hole) {
    Vec2 left = vec2_left(vec2_direction(line.from, line.to));
    const Vec2 band[6] = {line.from, vec2_plus(line.from, left, reach), vec2_plus(line.to, left, reach),
                          line.to,   vec2_plus(line.to, left, -reach),  vec2_plus(line.from, left, -reach)};
    strewi_edges_add_loop(arena, edges, band, COUNT_OF(band), hole);
}

/* The ground from one spoke round to the left to another. */
typedef struct {
    Vec2 centre;
    const Spoke *first, *second;
} Wedge;

/* By how many degrees a wedge is more than a half turn, if it is. */
static double outer_turn(Wedge wedge) {
    const Spoke *first = wedge.first, *second = wedge.second;
    const double quarters = second->bearing - first->bearing + (second <= first ? 4 : 0);
    if (quarters < 1.999)
        return 0;
    const double angle =
        yaw_towards(vec2_dot(vec2_left(first->heading), second->heading), vec2_dot(first->heading, second->heading));
    return first == second || (quarters > 3 && angle > 0) ? 180 : angle + (angle <= 0 ? 360 : 0) - 180;
}

/* The outside of a bend or an end, from `end` on the second spoke to `start` on the first. */
static void add_joint(const Stroker *stroker, Wedge wedge, double turn, Vec2 start, Vec2 end) {
    const Vec2 first = wedge.first->heading, left = vec2_left(first);
    const double reach = wedge.first->reach;
    const bool is_cut = turn > SHARPEST_MITRE;
    const int steps = stroker->is_mitred ? 2 + is_cut : floor_to_int(turn / FAN_STEP) + 1;
    for (int i = 1; i < steps; i++) {
        double sine, cosine;
        sine_and_cosine(stroker->is_mitred ? turn / (is_cut ? 4 : 2) : turn * i / steps, &sine, &cosine);
        const Vec2 next = !stroker->is_mitred
                              ? vec2_plus(vec2_plus(wedge.centre, left, reach * cosine), vec2_left(left), reach * sine)
                          : i == 1 ? vec2_plus(start, first, -reach * sine / cosine)
                                   : vec2_plus(end, wedge.second->heading, -reach * sine / cosine);
        add_edge(stroker, next, start);
        start = next;
    }
    add_edge(stroker, end, start);
}

/* Whether the edges on the inside of a wedge cross plainly, in the near halves of both lines. What a trim cuts off is
 * then ground of both rectangles, and deep enough in them that it would not have bent any edge that shows. */
static bool can_trim(Wedge wedge) {
    const Spoke *first = wedge.first, *second = wedge.second;
    const double sine = vec2_dot(vec2_left(first->heading), second->heading),
                 cosine = vec2_dot(first->heading, second->heading);
    const double depth = 1e-3 + 0x1p-22 * max_of(first->length, second->length);
    for (int i = 0; i < 2; i++) {
        const Spoke *own = i ? first : second, *other = i ? second : first;
        if (other->reach - own->reach * fabs(cosine) < depth ||
            max_of(other->reach + own->reach * cosine, other->reach * sine * sine) > 0.49 * own->length * sine)
            return false;
    }
    return true;
}

static void join_wedge(const Stroker *stroker, Vec2 centre, const Spoke *spokes, int count, int index) {
    const Spoke *own = &spokes[index], *next = &spokes[(index + 1) % count], *as_wide = next;
    while (as_wide->reach < own->reach)
        as_wide = as_wide + 1 < spokes + count ? as_wide + 1 : spokes;
    const Vec2 start = vec2_plus(centre, vec2_left(own->heading), own->reach);
    const bool has_edges = own->out >= 0 && next->in >= 0;
    const double turn = outer_turn((Wedge){centre, own, as_wide});
    if (turn > 0) {
        const Vec2 end = vec2_plus(centre, vec2_left(as_wide->heading), -own->reach);
        add_joint(stroker, (Wedge){centre, own, as_wide}, turn, start, end);
        if (has_edges && next->reach == own->reach)
            return;
        add_edge(stroker, start, centre);
        add_edge(stroker, centre, end);
    }
    if (has_edges && stroker->trims && can_trim((Wedge){centre, own, next})) {
        PUSH(stroker->arena, *stroker->trims, (Trim){next->in, own->out});
        return;
    }
    if (next->in >= 0)
        add_edge(stroker, stroker->edges->items[next->in].to, centre);
    if (own->out >= 0)
        add_edge(stroker, centre, start);
}

static int compare_spokes(const void *a, const void *b) {
    const Spoke *first = a, *second = b;
    return first->bearing != second->bearing ? (first->bearing > second->bearing ? 1 : -1) : first->out - second->out;
}

void strewi_stroke_join(const Stroker *stroker, Vec2 centre, Spoke *spokes, int count) {
    enum { FEW = 8 };
    for (int i = 0; i < count; i++) {
        Spoke spoke = spokes[i];
        spoke.length = vec2_distance(centre, spoke.to);
        spoke.heading = vec2_direction(centre, spoke.to);
        spoke.bearing = vec2_bearing(spoke.heading);
        int place = i;
        for (; count <= FEW && place && compare_spokes(&spokes[place - 1], &spoke) > 0; place--)
            spokes[place] = spokes[place - 1];
        spokes[place] = spoke;
    }
    if (count > FEW)
        qsort(spokes, (size_t)count, sizeof(Spoke), compare_spokes);
    for (int i = 0; i < count; i++)
        join_wedge(stroker, centre, spokes, count, i);
}

typedef struct {
    Vec2 at;
    int group; /* ends at one spot are joined if they have the same */
    Spoke spoke;
} LineEnd;

static int compare_ends(const void *a, const void *b) {
    const LineEnd *first = a, *second = b;
    const int order = vec2_order(first->at, second->at);
    return order ? order : first->group - second->group;
}

static void add_path(const Stroker *stroker, const Shape *path, double widest_reach, bool joins_lines) {
    Arena *scratch = strewi_arena_create(stroker->arena);
    ARRAY(LineEnd) ends = {0};
    for (int i = 0, first = 0; i < path->outlines.count; first += path->outlines.items[i++].count) {
        const Outline *line = &path->outlines.items[i];
        const double reach = widest_reach - (path->width - shape_line_width(path, line)) / 2;
        for (int j = 0; j < outline_edge_count(line); j++) {
            const Segment edge = outline_edge(line, j);
            const int out = strewi_stroke_line(stroker, edge, reach);
            PUSH(scratch, ends,
                 (LineEnd){edge.from, joins_lines ? 0 : first + j, {edge.to, reach, out, .in = out + 1}});
            PUSH(scratch, ends,
                 (LineEnd){
                     edge.to, joins_lines ? 0 : first + (j + 1) % line->count, {edge.from, reach, out + 1, .in = out}});
        }
    }
    strewi_sort_by_spot(scratch, ends.items, ends.count, sizeof(LineEnd), compare_ends);
    ARRAY(Spoke) spokes = {0};
    for (int i = 0; i < ends.count; i++) {
        PUSH(scratch, spokes, ends.items[i].spoke);
        if (i + 1 < ends.count && compare_ends(&ends.items[i], &ends.items[i + 1]) == 0)
            continue;
        strewi_stroke_join(stroker, ends.items[i].at, spokes.items, spokes.count);
        spokes.count = 0;
    }
    strewi_arena_destroy(scratch);
}

void strewi_edges_add_stroke(Arena *arena, Segments *edges, const Shape *path, double widest_reach) {
    add_path(&(Stroker){arena, edges, NULL, false}, path, widest_reach, false);
}

void strewi_edges_add_network(Arena *arena, Segments *edges, const Shape *path, double widest_reach) {
    Trims trims = {0};
    add_path(&(Stroker){arena, edges, &trims, false}, path, widest_reach, true);
    for (int i = 0; i < trims.count; i++) {
        Segment *in = &edges->items[trims.items[i].in], *out = &edges->items[trims.items[i].out];
        const double from = vec2_side(out->from, out->to, in->from), to = vec2_side(out->from, out->to, in->to);
        in->to = out->from = vec2_between(in->from, in->to, from / (from - to));
    }
}
