/* The union of overlapping loops.
 *
 * Edges are rounded to a fine lattice and bent through every lattice square that holds an end or a crossing, until none
 * needs it (Halperin and Packer, "Iterated snap rounding", 2002). All coordinates are then whole numbers small enough
 * for vec2_side to be exact. A sweep counts the loops round each side of each edge, and the edges between counted and
 * uncounted ground are linked into outlines.
 *
 * Where the caller knows that two edges cross at a corner, they are trimmed at once. A trimmed edge still crosses
 * others where its whole line would, so the outlines are those that the untrimmed loops would give. */
#include "geometry/merge/merge.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

enum { MAX_SNAP_ROUNDS = 16 };
#define FINEST_UNIT 0x1p-13
#define LONGEST_EXACT 0x1p25
/* In lattice units: how far rounding can have bent a straight edge. */
#define KINK 1.5
/* The same: how far from an edge, along either axis, a pin can be that bends it or the line it was trimmed from. */
#define PIN_REACH 1.5

/* Runs in sweep order. Crossing it southwards adds `weight` to the count of loops. */
typedef struct {
    Segment segment;
    int weight;
    bool is_new;          /* since the last search for contacts */
    const Segment *whole; /* in sweep order, the line that it was trimmed from; or NULL */
} Edge;
typedef ARRAY(Edge) Edges;

void strewi_edges_add_loop(Arena *arena, Segments *edges, const Vec2 *points, int count, bool hole) {
    Outline loop = {.points = (Vec2 *)points, .count = count, .closed = true};
    bool reversed = (strewi_outline_area(&loop) < 0) != hole;
    for (int i = 0; i < count; i++) {
        Segment edge = outline_edge(&loop, i);
        PUSH(arena, *edges, reversed ? (Segment){edge.to, edge.from} : edge);
    }
}

static Vec2 rounded(Vec2 spot, double scale) {
    return (Vec2){floor(spot.x * scale + 0.5), floor(spot.z * scale + 0.5)};
}

static Segment in_sweep_order(Segment segment) {
    return vec2_order(segment.from, segment.to) > 0 ? (Segment){segment.to, segment.from} : segment;
}

static void add_edge(Arena *arena, Edges *edges, Segment segment, int weight, const Segment *whole) {
    int order = vec2_order(segment.from, segment.to);
    if (order)
        PUSH(arena, *edges, (Edge){in_sweep_order(segment), order < 0 ? weight : -weight, true, whole});
}

static int compare_spots(const void *a, const void *b) {
    return vec2_order(*(const Vec2 *)a, *(const Vec2 *)b);
}

/* By their starts, and from one start from north to south. */
static int compare_edges(const void *a, const void *b) {
    Segment first = *(const Segment *)a, second = *(const Segment *)b;
    int order = vec2_order(first.from, second.from);
    double side = order ? 0 : vec2_side(first.from, first.to, second.to);
    return order ? order : side != 0 ? (side < 0) - (side > 0) : vec2_order(first.to, second.to);
}

/* Sorts the edges, sums those that coincide and drops those that cancel. */
static void gather(Arena *arena, Edges *edges) {
    strewi_sort_by_spot(arena, edges->items, edges->count, sizeof(Edge), compare_edges);
    int kept = 0;
    for (int i = 0; i < edges->count; i++) {
        if (kept && compare_edges(&edges->items[kept - 1], &edges->items[i]) == 0)
            edges->items[kept - 1] =
                (Edge){edges->items[i].segment, edges->items[kept - 1].weight + edges->items[i].weight, true, NULL};
        else
            edges->items[kept++] = edges->items[i];
        kept -= edges->items[kept - 1].weight == 0;
    }
    edges->count = kept;
}

static Segment *segments_of(Arena *arena, const Edges *edges) {
    Segment *segments = ALLOCATE(arena, Segment, edges->count);
    for (int i = 0; i < edges->count; i++)
        segments[i] = edges->items[i].segment;
    return segments;
}

static bool share_an_end(Segment a, Segment b) {
    return vec2_equals(a.from, b.from) || vec2_equals(a.from, b.to) || vec2_equals(a.to, b.from) ||
           vec2_equals(a.to, b.to);
}

/* A square holds its north and west edges, as rounding has it. */
static bool passes_through(Segment segment, Vec2 pin) {
    double across = segment.to.z - segment.from.z, side = vec2_side(segment.from, segment.to, pin);
    double slack = segment.to.x - segment.from.x + fabs(across) - 2 * fabs(side);
    return bounds_cover(segment_bounds(segment), (Bounds){pin, pin}) &&
           (slack > 0 || (slack == 0 && (side > 0) != (across > 0)));
}

static bool is_within(Segment segment, Vec2 pin) {
    return bounds_cover(segment_bounds(segment), (Bounds){pin, pin}) && !vec2_equals(segment.from, pin) &&
           !vec2_equals(segment.to, pin);
}

static bool bends_at(const Edge *edge, Vec2 pin) {
    return is_within(edge->segment, pin) &&
           (passes_through(edge->segment, pin) || (edge->whole && passes_through(*edge->whole, pin)));
}

/* The square in which two edges in sweep order cross. Their order must not show in its rounding. */
static bool find_crossing(Segment a, Segment b, Vec2 *pin) {
    const bool is_first = compare_edges(&a, &b) < 0;
    if (!strewi_segments_meet(is_first ? a : b, is_first ? b : a, pin))
        return false;
    *pin = rounded(*pin, 1);
    return true;
}

/* Where edges cross, and which of them a crossing or another's end will bend. */
typedef struct {
    Arena *arena;
    const Edge *edges;
    int crossings_left;
    Vec2List crossings;
    bool *bends;
    bool any_bends;
} Contacts;

static void note_contact(Contacts *contacts, int edge, bool bends) {
    contacts->bends[edge] |= bends;
    contacts->any_bends |= bends;
}

/* Whether a segment stays to one side of another's line, farther from it than any rounding could matter. */
static inline bool is_clear_of(Segment line, Segment segment) {
    const double from = vec2_side(line.from, line.to, segment.from), to = vec2_side(line.from, line.to, segment.to);
    const double margin = 2 * (line.to.x - line.from.x + fabs(line.to.z - line.from.z));
    return (min_of(from, to) > margin) | (max_of(from, to) < -margin);
}

/* Whether two segments share an end, and neither's other end is near the other's line. */
static inline bool is_plain_corner(Segment a, Segment b) {
    const Vec2 first = {a.to.x - a.from.x, a.to.z - a.from.z}, second = {b.to.x - b.from.x, b.to.z - b.from.z};
    const bool meet = ((a.from.x == b.from.x) & (a.from.z == b.from.z)) |
                      ((a.from.x == b.to.x) & (a.from.z == b.to.z)) | ((a.to.x == b.from.x) & (a.to.z == b.from.z)) |
                      ((a.to.x == b.to.x) & (a.to.z == b.to.z));
    return meet & (fabs(first.x * second.z - first.z * second.x) >
                   2 * max_of(first.x + fabs(first.z), second.x + fabs(second.z)));
}

static bool note_pair(void *context, int first, int second) {
    Contacts *contacts = context;
    const Edge *a = &contacts->edges[first], *b = &contacts->edges[second];
    if (is_plain_corner(a->segment, b->segment) || is_clear_of(a->segment, b->segment) ||
        is_clear_of(b->segment, a->segment))
        return true;
    note_contact(contacts, first, bends_at(a, b->segment.from) || bends_at(a, b->segment.to));
    note_contact(contacts, second, bends_at(b, a->segment.from) || bends_at(b, a->segment.to));
    Vec2 pin;
    if (share_an_end(a->segment, b->segment))
        return true;
    const Bounds shared = bounds_intersection(segment_bounds(a->segment), segment_bounds(b->segment));
    if (!find_crossing(a->whole ? *a->whole : a->segment, b->whole ? *b->whole : b->segment, &pin) ||
        !bounds_cover(shared, (Bounds){pin, pin})) {
        /* Where only the trimmed edges cross, that is for the next round. */
        note_contact(contacts, first, (a->whole || b->whole) && find_crossing(a->segment, b->segment, &pin));
        return true;
    }
    PUSH(contacts->arena, contacts->crossings, pin);
    return --contacts->crossings_left >= 0;
}

static void sort_apart(Arena *arena, Vec2List *spots) {
    int count = spots->count;
    strewi_sort_by_spot(arena, spots->items, count, sizeof(Vec2), compare_spots);
    spots->count = count > 0;
    for (int i = 1; i < count; i++)
        if (!vec2_equals(spots->items[i], spots->items[spots->count - 1]))
            spots->items[spots->count++] = spots->items[i];
}

/* Two old edges have been found apart. Returns false if no crossings are left. */
static bool note_pairs(Contacts *contacts, int count, const BoxTree *tree, const Segment *segments) {
    enum { FEW_IN = 8 };
    int new_count = 0;
    for (int i = 0; i < count; i++)
        new_count += contacts->edges[i].is_new;
    if (new_count > count / FEW_IN)
        return strewi_tree_pairs(tree, segments, PIN_REACH, note_pair, contacts);
    for (int i = 0; i < count; i++) {
        if (!contacts->edges[i].is_new)
            continue;
        TreeSearch search = tree_search_along(tree, segments[i], PIN_REACH);
        for (int other; (other = strewi_tree_next(&search)) >= 0;)
            if ((other > i || !contacts->edges[other].is_new) && !note_pair(contacts, i, other))
                return false;
    }
    return true;
}

/* It finds none once it has used all the crossings that are left. */
static Contacts find_contacts(Arena *arena, const Edges *edges, int *crossings_left) {
    Contacts contacts = {arena, edges->items, *crossings_left, .bends = ALLOCATE(arena, bool, edges->count)};
    Arena *scratch = strewi_arena_create(arena);
    const Segment *segments = segments_of(scratch, edges);
    BoxTree tree = strewi_tree_of_segments(scratch, segments, edges->count);
    const bool is_whole = note_pairs(&contacts, edges->count, &tree, segments);
    *crossings_left = contacts.crossings_left;
    if (!is_whole)
        return (Contacts){0};
    sort_apart(scratch, &contacts.crossings);
    for (int i = 0; i < contacts.crossings.count; i++) {
        const Vec2 pin = contacts.crossings.items[i];
        TreeSearch search = tree_search(&tree, (Bounds){pin, pin});
        for (int edge; (edge = strewi_tree_next(&search)) >= 0;)
            note_contact(&contacts, edge, contacts.bends[edge] || bends_at(&edges->items[edge], pin));
    }
    strewi_arena_destroy(scratch);
    return contacts;
}

/* Adds every end to the crossings. Some may then be there twice. */
static void add_ends(Arena *arena, const Edges *edges, Vec2List *pins) {
    /* The edges form loops, so each end is the head of one when they are turned as their weights say. */
    for (int i = 0; i < edges->count; i++)
        PUSH(arena, *pins, edges->items[i].weight > 0 ? edges->items[i].segment.to : edges->items[i].segment.from);
}

/* Lists the pins between the ends of a segment whose squares a line passes through. Where the segment heads north they
 * are mirrored, so that the sweep order is their order along it. */
static void list_passed(Arena *arena, const Vec2List *pins, const BoxTree *tree, Segment segment, Segment line,
                        Vec2List *passed) {
    const double mirror = segment.to.z < segment.from.z ? -1 : 1;
    TreeSearch search = tree_search_along(tree, segment, PIN_REACH);
    for (int pin; (pin = strewi_tree_next(&search)) >= 0;)
        if (is_within(segment, pins->items[pin]) && passes_through(line, pins->items[pin]))
            PUSH(arena, *passed, (Vec2){pins->items[pin].x, pins->items[pin].z * mirror});
    if (passed->count > 1)
        qsort(passed->items, (size_t)passed->count, sizeof(Vec2), compare_spots);
    for (int i = 0; i < passed->count; i++)
        passed->items[i].z *= mirror;
}

/* Returns whether any edge was bent. */
static bool snap(Arena *arena, Edges *edges, int *crossings_left) {
    Arena *scratch = strewi_arena_create(arena);
    Contacts contacts = find_contacts(scratch, edges, crossings_left);
    if (!contacts.any_bends) {
        strewi_arena_destroy(scratch);
        return false;
    }
    Vec2List pins = contacts.crossings, passed = {0};
    add_ends(scratch, edges, &pins);
    BoxTree tree = strewi_tree_of_spots(scratch, &pins);
    /* The parts of a bent edge join the list, and may be bent again. */
    for (int i = 0, first_part = edges->count; i < edges->count; i++) {
        const Edge edge = edges->items[i];
        edges->items[i] = (Edge){edge.segment, edge.weight, i >= first_part || contacts.bends[i], NULL};
        if (i < first_part && !contacts.bends[i])
            continue;
        passed.count = 0;
        if (edge.whole)
            list_passed(scratch, &pins, &tree, edge.segment, *edge.whole, &passed);
        if (!passed.count)
            list_passed(scratch, &pins, &tree, edge.segment, edge.segment, &passed);
        for (int j = 0; passed.count && j <= passed.count; j++)
            add_edge(arena, edges,
                     (Segment){j ? passed.items[j - 1] : edge.segment.from,
                               j < passed.count ? passed.items[j] : edge.segment.to},
                     edge.weight, NULL);
        edges->items[i].weight = passed.count ? 0 : edge.weight;
    }
    strewi_arena_destroy(scratch);
    gather(arena, edges);
    return true;
}

static bool is_filled(FillRule rule, int count) {
    return rule == FILL_POSITIVE ? count > 0 : rule == FILL_NONZERO ? count != 0 : count % 2 != 0;
}

/* The edges with ground on their right only. */
static Segments find_rim(Arena *scratch, const Edges *edges, FillRule rule) {
    const Segment *segments = segments_of(scratch, edges);
    int *counts = ALLOCATE(scratch, int, edges->count); /* south of each edge */
    Vec2List ends = {0};
    for (int i = 0; i < edges->count; i++)
        PUSH(scratch, ends, segments[i].to);
    Segments rim = {0};
    if (!ends.count)
        return rim;
    strewi_sort_by_spot(scratch, ends.items, ends.count, sizeof(Vec2), compare_spots);
    Integers active = {0};
    RESERVE(scratch, active, 1);
    for (int i = 0, ended = 0, position = 0; i < edges->count; i++) {
        /* Edges that end or start at one spot are neighbours, so one search serves them all. */
        bool is_found = i && vec2_equals(segments[i - 1].from, segments[i].from);
        position += is_found;
        for (; ended < ends.count && vec2_order(ends.items[ended], segments[i].from) <= 0; ended++) {
            if (!ended || !vec2_equals(ends.items[ended - 1], ends.items[ended]))
                position = strewi_sweep_position(segments, &active, ends.items[ended]);
            strewi_sweep_splice(scratch, &active, position, position < active.count, NULL, 0);
            is_found = vec2_equals(ends.items[ended], segments[i].from);
        }
        position = is_found ? position : strewi_sweep_position(segments, &active, segments[i].from);
        int north = position ? counts[active.items[position - 1]] : 0;
        counts[i] = north + edges->items[i].weight;
        strewi_sweep_splice(scratch, &active, position, 0, &i, 1);
        if (is_filled(rule, north) != is_filled(rule, counts[i]))
            PUSH(scratch, rim, is_filled(rule, north) ? (Segment){segments[i].to, segments[i].from} : segments[i]);
    }
    return rim;
}

static int compare_segments(const void *a, const void *b) {
    const Segment *first = a, *second = b;
    int order = vec2_order(first->from, second->from);
    return order ? order : vec2_order(first->to, second->to);
}

/* The edge that follows, by the sharpest turn to the right. Where outlines touch, `corner` is moved a little into its
 * own ground, so that they part. */
static int follow(const Segments *rim, Segment edge, Vec2 *corner) {
    int first = 0, best = -1, ways = 0;
    for (int high = rim->count; first < high;) {
        int middle = first + (high - first) / 2;
        if (vec2_order(rim->items[middle].from, edge.to) < 0)
            first = middle + 1;
        else
            high = middle;
    }
    for (int i = first; i < rim->count && vec2_equals(rim->items[i].from, edge.to); i++, ways++) {
        bool right = vec2_side(edge.from, edge.to, rim->items[i].to) > 0;
        bool best_right = best >= 0 && vec2_side(edge.from, edge.to, rim->items[best].to) > 0;
        if (best < 0 || (right != best_right ? right : vec2_side(edge.to, rim->items[best].to, rim->items[i].to) > 0))
            best = i;
    }
    *corner = edge.to;
    if (ways > 1) {
        Vec2 in = vec2_direction(edge.from, edge.to), out = vec2_direction(edge.to, rim->items[best].to);
        *corner = vec2_plus(edge.to, vec2_left(vec2_direction((Vec2){-in.x, -in.z}, out)), -0.125);
    }
    return best;
}

/* Whether a straight edge from one point of a loop to a later one passes close by those between, and sweeps over no
 * other point. */
static bool can_straighten(const Vec2List *points, const BoxTree *tree, int start, int count, int from, int to) {
    const Vec2 *loop = points->items + start;
    Segment edge = {loop[from], loop[to % count]};
    for (int i = from + 1; i < to; i++)
        if (vec2_distance(segment_nearest(edge, loop[i]), loop[i]) > KINK)
            return false;
    TreeSearch search = tree_search_along(tree, edge, KINK);
    for (int item; (item = strewi_tree_next(&search)) >= 0;)
        if ((item < start + from || item > start + min_int(to, count - 1)) && item != start + to % count &&
            vec2_distance(segment_nearest(edge, points->items[item]), points->items[item]) <= KINK)
            return false;
    return true;
}

/* Rounding leaves kinks where buried edges met the rim, and each would count as a corner. */
static Outline straighten(Arena *arena, const Vec2List *points, const BoxTree *tree, int start, int count,
                          double unit) {
    Outline outline = {.points = ALLOCATE(arena, Vec2, count), .closed = true};
    for (int from = 0, to; from < count; from = to) {
        Vec2 spot = points->items[start + from];
        outline.points[outline.count++] = (Vec2){spot.x * unit, spot.z * unit};
        to = from + 1;
        while (to < count && to - from < 256 && can_straighten(points, tree, start, count, from, to + 1))
            to++;
    }
    return outline;
}

static bool is_sliver(const Outline *outline) {
    return fabs(strewi_outline_area(outline)) <= strewi_outline_length(outline) * KINK;
}

/* Starts a loop at its westmost true corner, since straightening keeps the first point. */
static void add_loop(Arena *scratch, Vec2List *points, const Vec2List *loop) {
    int first = 0;
    bool found = false;
    for (int i = 0; i < loop->count; i++) {
        Vec2 before = loop->items[(i + loop->count - 1) % loop->count], after = loop->items[(i + 1) % loop->count];
        bool corner = vec2_distance(segment_nearest((Segment){before, after}, loop->items[i]), loop->items[i]) > KINK;
        if (corner && (!found || vec2_order(loop->items[i], loop->items[first]) < 0)) {
            first = i;
            found = true;
        }
    }
    for (int i = 0; i < loop->count; i++)
        PUSH(scratch, *points, loop->items[(first + i) % loop->count]);
}

static void link_outlines(Merge *merge, Arena *scratch, Segments rim) {
    strewi_sort_by_spot(scratch, rim.items, rim.count, sizeof(Segment), compare_segments);
    bool *used = ALLOCATE(scratch, bool, rim.count);
    Vec2List points = {0}, loop = {0};
    Integers ends = {0}, firsts = {0};
    for (int first = 0; first < rim.count; first++) {
        loop.count = 0;
        for (int edge = first; edge >= 0 && !used[edge];) {
            Vec2 corner;
            used[edge] = true;
            edge = follow(&rim, rim.items[edge], &corner);
            PUSH(scratch, loop, corner);
        }
        if (loop.count < 3 || is_sliver(&(Outline){.points = loop.items, .count = loop.count, .closed = true}))
            continue;
        add_loop(scratch, &points, &loop);
        PUSH(scratch, ends, points.count);
        PUSH(scratch, firsts, first);
    }
    BoxTree tree = strewi_tree_of_spots(scratch, &points);
    for (int i = 0, start = 0; i < ends.count; start = ends.items[i++]) {
        Outline outline = straighten(merge->arena, &points, &tree, start, ends.items[i] - start, merge->unit);
        if (outline.count >= 3)
            PUSH(merge->scratch, merge->rims, (Rim){rim.items[firsts.items[i]], outline});
    }
}

void strewi_merge_fit(Merge *merge, Segment edge) {
    merge->unit = max_of(merge->unit, FINEST_UNIT);
    while (vec2_distance(edge.from, edge.to) > merge->unit * LONGEST_EXACT)
        merge->unit *= 2;
}

static Edges round_edges(Arena *arena, const Segments *loops, const Trims *trims, double unit) {
    Segment *parts = ALLOCATE(arena, Segment, loops->count);
    Segment *wholes = ALLOCATE(arena, Segment, trims->count ? loops->count : 0);
    Edges edges = {0};
    RESERVE(arena, edges, loops->count);
    for (int i = 0; i < loops->count; i++)
        parts[i] = (Segment){rounded(loops->items[i].from, 1 / unit), rounded(loops->items[i].to, 1 / unit)};
    for (int i = 0; trims->count && i < loops->count; i++)
        wholes[i] = in_sweep_order(parts[i]);
    for (int i = 0; i < trims->count; i++) {
        const Trim trim = trims->items[i];
        Vec2 corner;
        if (find_crossing(wholes[trim.in], wholes[trim.out], &corner))
            parts[trim.in].to = parts[trim.out].from = corner;
        else
            add_edge(arena, &edges, (Segment){parts[trim.in].to, parts[trim.out].from}, 1, NULL);
    }
    for (int i = 0; i < loops->count; i++)
        add_edge(arena, &edges, parts[i], 1, trims->count ? &wholes[i] : NULL);
    return edges;
}

static bool add_trimmed(Merge *merge, const Segments *loops, const Trims *trims) {
    Arena *scratch = strewi_arena_create(merge->scratch);
    Edges edges = round_edges(scratch, loops, trims, merge->unit);
    gather(scratch, &edges);
    /* A second round finds nothing, unless a crossing was rounded into the wrong square. */
    for (int round = 0; round < MAX_SNAP_ROUNDS && snap(scratch, &edges, &merge->crossings_left);)
        round++;
    if (merge->crossings_left >= 0)
        link_outlines(merge, scratch, find_rim(scratch, &edges, merge->rule));
    strewi_arena_destroy(scratch);
    return merge->crossings_left >= 0;
}

bool strewi_merge_add(Merge *merge, const Segments *loops) {
    return add_trimmed(merge, loops, &(Trims){0});
}

static int compare_rims(const void *a, const void *b) {
    return compare_segments(&((const Rim *)a)->first, &((const Rim *)b)->first);
}

void strewi_merge_finish(Merge *merge, Shape *shape) {
    strewi_sort_by_spot(merge->scratch, merge->rims.items, merge->rims.count, sizeof(Rim), compare_rims);
    shape->type = SHAPE_POLYGON;
    shape->outlines.items = NULL;
    shape->outlines.count = shape->outlines.capacity = 0;
    for (int i = 0; i < merge->rims.count; i++)
        PUSH(merge->arena, shape->outlines, merge->rims.items[i].outline);
    strewi_shape_finish_merged(merge->arena, shape);
}

void strewi_shape_finish_merged(Arena *arena, Shape *shape) {
    Vec2 crossing;
    bool sound = strewi_shape_finish(arena, shape, &crossing);
    assert(sound);
    if (!sound) {
        shape->outlines.count = 0;
        strewi_shape_finish(arena, shape, &crossing);
    }
}

static Merge merge_whole(Arena *arena, const Segments *loops, const Trims *trims, FillRule rule, int max_crossings) {
    Merge merge = {arena, strewi_arena_create(arena), .rule = rule, .crossings_left = max_crossings};
    for (int i = 0; i < loops->count; i++)
        strewi_merge_fit(&merge, loops->items[i]);
    add_trimmed(&merge, loops, trims);
    return merge;
}

static bool list_outlines(Merge merge, Outlines *outlines) {
    for (int i = 0; i < merge.rims.count; i++)
        PUSH(merge.arena, *outlines, merge.rims.items[i].outline);
    strewi_arena_destroy(merge.scratch);
    return merge.crossings_left >= 0;
}

bool strewi_loops_fill(Arena *arena, const Segments *loops, FillRule rule, int max_crossings, Outlines *outlines) {
    return list_outlines(merge_whole(arena, loops, &(Trims){0}, rule, max_crossings), outlines);
}

void strewi_loops_fill_trimmed(Arena *arena, const Segments *loops, const Trims *trims, Outlines *outlines) {
    list_outlines(merge_whole(arena, loops, trims, FILL_POSITIVE, INT_MAX), outlines);
}

void strewi_shape_merge(Arena *arena, const Segments *loops, Shape *shape) {
    Merge merge = merge_whole(arena, loops, &(Trims){0}, FILL_POSITIVE, INT_MAX);
    strewi_merge_finish(&merge, shape);
    strewi_arena_destroy(merge.scratch);
}
