/* Taking the nudge out of a skeleton. Only nodes with an arc between them are joined, which keeps the faces closed. */
#include "geometry/roof/roofer.h"

enum { FEW_FASCIAS = 32 };

static int welded(Node *nodes, int node) {
    while (nodes[node].welded != node)
        node = nodes[node].welded = nodes[nodes[node].welded].welded;
    return node;
}

/* The earlier node stands for both, so the footprint's own never move. */
static void weld_face(Roofer *roofer, const Face *face) {
    const Corner *corners = roofer->corners.items;
    Node *nodes = roofer->nodes.items;
    int corner = face->corner;
    do {
        const int from = welded(nodes, corners[corner].node),
                  to = welded(nodes, corners[corner = corners[corner].next].node);
        const Vec2 arc = vec2_minus(nodes[to].spot, nodes[from].spot);
        if (vec2_dot(arc, arc) < roofer->weld * roofer->weld && max_int(from, to) >= roofer->eaves.count)
            nodes[max_int(from, to)].welded = min_int(from, to);
    } while (corner != face->corner);
}

/* Gives a face's corners their welded nodes, and links them backwards. */
static void link_corners(Roofer *roofer, int index) {
    Face *face = &roofer->faces.items[index];
    Corner *corners = roofer->corners.items;
    int corner = face->corner;
    do {
        corners[corner].node = roofer->nodes.items[corners[corner].node].welded;
        corners[corner].face = index;
        corners[corners[corner].next].last = corner;
        face->count++;
    } while ((corner = corners[corner].next) != face->corner);
}

static bool is_in_use(const Roofer *roofer, int corner) {
    const int face = roofer->corners.items[corner].face;
    return face >= 0 && roofer->faces.items[face].count >= 3;
}

static uint64_t arc_from(const Roofer *roofer, int corner) {
    const Corner *corners = roofer->corners.items;
    return hash_pair(0, corners[corner].node, corners[corners[corner].next].node);
}

/* Few roofs need the table of arcs, so it is empty until one is looked for. */
static void note_arc(Roofer *roofer, int corner) {
    if (roofer->arcs.count)
        strewi_table_set(roofer->arena, &roofer->arcs, arc_from(roofer, corner), corner);
}

/* The corner from which a face goes along an arc, or -1. */
static int find_arc(Roofer *roofer, int from, int to) {
    for (int i = roofer->arcs.count ? roofer->corners.count : 0; i < roofer->corners.count; i++)
        if (is_in_use(roofer, i))
            strewi_table_set(roofer->arena, &roofer->arcs, arc_from(roofer, i), i);
    const int corner = table_get(&roofer->arcs, hash_pair(0, from, to));
    return corner >= 0 && is_in_use(roofer, corner) && arc_from(roofer, corner) == hash_pair(0, from, to) ? corner : -1;
}

static void unlink_corner(Roofer *roofer, int index) {
    Corner *corners = roofer->corners.items, *corner = &corners[index];
    Face *face = &roofer->faces.items[corner->face];
    corners[corner->last].next = corner->next;
    corners[corner->next].last = corner->last;
    face->corner = face->corner == index ? corner->last : face->corner;
    face->count--;
    corner->face = -1;
    note_arc(roofer, corner->last);
}

/* Where a face doubles back on itself at a corner, the shorter arc ends on the longer. That would be a T-junction, so
 * the face beyond the longer arc takes the end as a corner, in place of this one. Returns whether it did. */
static bool unfold(Roofer *roofer, int index) {
    Corner *corners = roofer->corners.items;
    const Node *nodes = roofer->nodes.items;
    const int from = corners[corners[index].last].node, tip = corners[index].node,
              to = corners[corners[index].next].node;
    const Vec2 in = vec2_minus(nodes[tip].spot, nodes[from].spot), out = vec2_minus(nodes[to].spot, nodes[tip].spot);
    const double area = vec2_cross(in, out), first = vec2_dot(in, in), second = vec2_dot(out, out);
    if (area * area > roofer->weld * roofer->weld * max_of(first, second) || vec2_dot(in, out) >= 0)
        return false;
    const int twin = first > second ? find_arc(roofer, tip, from) : find_arc(roofer, to, tip);
    /* The eaves stay as they are, since the underside of the overhang ends on them. */
    if (twin < 0 || corners[twin].face == corners[index].face ||
        (corners[twin].face < roofer->first_overhang) != (corners[index].face < roofer->first_overhang))
        return false;
    unlink_corner(roofer, index);
    corners[index] = (Corner){first > second ? to : from, corners[twin].next, twin, corners[twin].face};
    corners[twin].next = corners[corners[index].next].last = index;
    roofer->faces.items[corners[twin].face].count++;
    note_arc(roofer, twin);
    note_arc(roofer, index);
    PUSH(roofer->arena, roofer->pending, twin);
    PUSH(roofer->arena, roofer->pending, corners[index].next);
    return true;
}

/* Takes out repeated nodes, and the spikes that slivers have become. */
static void tidy_corners(Roofer *roofer) {
    const Corner *corners = roofer->corners.items;
    Integers *pending = &roofer->pending;
    if (roofer->arcs.count)
        strewi_table_clear(&roofer->arcs);
    pending->count = 0;
    for (int i = 0; i < roofer->corners.count; i++)
        if (corners[i].node == corners[corners[i].last].node)
            unlink_corner(roofer, i);
    /* Two hairlines could hand a corner back and forth. */
    for (int next = 0, unfoldings = 4 * roofer->corners.count; pending->count || next < roofer->corners.count;) {
        const int index = pending->count ? pending->items[--pending->count] : next++;
        const Corner corner = corners[index];
        if (!is_in_use(roofer, index))
            continue;
        if (corners[corner.last].node == corner.node || corners[corner.last].node == corners[corner.next].node)
            unlink_corner(roofer, index);
        else if (unfoldings && unfold(roofer, index))
            unfoldings--;
        else
            continue;
        PUSH(roofer->arena, *pending, corner.last);
        PUSH(roofer->arena, *pending, corner.next);
    }
}

/* Returns false if the face is not flat. */
static bool list_loop(Roofer *roofer, Face *face) {
    bool is_flat = true;
    face->first = roofer->loops.count;
    face->count = face->count < 3 ? 0 : face->count;
    for (int i = 0, corner = face->corner; i < face->count; i++, corner = roofer->corners.items[corner].next) {
        Node *node =
            &roofer->nodes.items[roofer->loops.items[roofer->loops.count++] = roofer->corners.items[corner].node];
        is_flat &= fabs(vec2_dot(face->normal, node->spot) - face->offset - fabs(node->inset)) <= 4 * roofer->tolerance;
        node->uses++;
    }
    return is_flat;
}

/* Whether the ends of one segment lie well to either side of another's line. */
static bool straddles(Segment line, Segment other, double tolerance) {
    const double first = vec2_side(line.from, line.to, other.from), last = vec2_side(line.from, line.to, other.to);
    return first * last < 0 && min_of(fabs(first), fabs(last)) > tolerance * vec2_distance(line.from, line.to);
}

static bool cross(Segment a, Segment b, double tolerance) {
    return straddles(a, b, tolerance) && straddles(b, a, tolerance);
}

static Segment fascia_segment(const Roofer *roofer, int index) {
    const Fascia *fascia = &roofer->fascias.items[index];
    return (Segment){roofer->nodes.items[fascia->from].spot, roofer->nodes.items[fascia->to].spot};
}

static bool fascias_cross(const Roofer *roofer) {
    const int count = roofer->fascias.count;
    bool crosses = false;
    if (count <= FEW_FASCIAS) {
        Segment few[FEW_FASCIAS];
        for (int i = 0; i < count; i++) {
            few[i] = fascia_segment(roofer, i);
            for (int j = 0; j < i; j++)
                crosses |= cross(few[i], few[j], roofer->tolerance);
        }
        return crosses;
    }
    Arena *scratch = strewi_arena_create(roofer->arena);
    Segment *segments = ALLOCATE(scratch, Segment, count);
    for (int i = 0; i < count; i++)
        segments[i] = fascia_segment(roofer, i);
    const BoxTree tree = strewi_tree_of_segments(scratch, segments, count);
    for (int i = 0; i < count && !crosses; i++) {
        TreeSearch search = tree_search_along(&tree, segments[i], 0);
        for (int other; (other = strewi_tree_next(&search)) >= 0;)
            crosses |= cross(segments[i], segments[other], roofer->tolerance);
    }
    strewi_arena_destroy(scratch);
    return crosses;
}

bool strewi_skeleton_weld(Roofer *roofer) {
    Node *nodes = roofer->nodes.items;
    for (int i = 0; i < roofer->faces.count; i++)
        weld_face(roofer, &roofer->faces.items[i]);
    for (Node *node = nodes; node < nodes + roofer->nodes.count; node++) {
        node->welded = nodes[node->welded].welded;
        node->spot = (Vec2){roofer_round(roofer, node->spot.x), roofer_round(roofer, node->spot.z)};
        node->inset = roofer_round(roofer, node->inset);
    }
    for (int i = 0; i < roofer->faces.count; i++)
        link_corners(roofer, i);
    tidy_corners(roofer);
    roofer->loops.count = 0;
    RESERVE(roofer->arena, roofer->loops, roofer->corners.count);
    for (int i = 0; i < roofer->faces.count; i++)
        if (!list_loop(roofer, &roofer->faces.items[i]))
            return false;
    int kept = 0;
    for (int i = 0; i < roofer->fascias.count; i++) {
        const Fascia fascia = roofer->fascias.items[i];
        roofer->fascias.items[kept] = (Fascia){nodes[fascia.from].welded, nodes[fascia.to].welded, fascia.face};
        kept += nodes[fascia.from].welded != nodes[fascia.to].welded;
    }
    roofer->fascias.count = kept;
    return !fascias_cross(roofer);
}
