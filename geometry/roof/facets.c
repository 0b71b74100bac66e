/* Cutting faces into triangles. Nodes are on a lattice, so the sides that they lie on are exact. */
#include "base/pulse.h"
#include "geometry/roof/roofer.h"

enum { FEW_CORNERS = 24 };

static void add_facet(Roofer *roofer, int a, int b, int c, int face) {
    if (a != b && b != c && c != a)
        PUSH(roofer->arena, roofer->facets, (Facet){{a, b, c}, face});
}

/* A hash of an arc that is the negative of the way back. */
static uint64_t arc_of(int from, int to) {
    const uint64_t first = (uint64_t)from * 0x9e3779b97f4a7c15U, second = (uint64_t)to * 0x9e3779b97f4a7c15U;
    return (first ^ first >> 29) * second - (second ^ second >> 29) * first + (first - second) * (first ^ second);
}

static uint64_t round_of(int a, int b, int c) {
    return arc_of(a, b) + arc_of(b, c) + arc_of(c, a);
}

static uint64_t spot_hash(Vec2 spot) {
    return hash_number(hash_number(0, spot.x), spot.z);
}

/* By a sweep, whose time does not grow with the square. It needs a face that nowhere touches itself, and returns false,
 * having added nothing, unless its triangles use each side of the face once and pair up along all their others. */
static bool sweep_face(Roofer *roofer, int face, const int *loop, int count) {
    Arena *scratch = strewi_arena_create(roofer->arena);
    Outline outline = {.points = ALLOCATE(scratch, Vec2, count), .count = count, .closed = true};
    Table nodes = {0};
    uint64_t unpaired = 0;
    for (int i = 0; i < count; i++) {
        const int next = loop[(i + 1) % count];
        outline.points[i] = roofer->nodes.items[loop[i]].spot;
        strewi_table_set(scratch, &nodes, spot_hash(outline.points[i]), loop[i]);
        unpaired += arc_of(loop[i], next);
    }
    Vec2List corners = {0};
    Shape polygon = {.type = SHAPE_POLYGON, .outlines = {&outline, 1, 1}};
    if (nodes.count == count && strewi_outlines_nest(scratch, &outline, 1) && !outline.inside_on_left)
        strewi_triangulate(scratch, &polygon, 0, &corners);
    const int first = roofer->facets.count;
    for (int i = 0; i < corners.count; i += 3) {
        int found[3];
        for (int j = 0; j < 3; j++)
            found[j] = table_get(&nodes, spot_hash(corners.items[i + 2 - j]));
        unpaired -= round_of(found[0], found[1], found[2]);
        add_facet(roofer, found[0], found[1], found[2], face);
    }
    roofer->facets.count = unpaired ? first : roofer->facets.count;
    strewi_arena_destroy(scratch);
    return !unpaired;
}

/* Whether no other corner lies within `margin` of a triangle of three that follow each other. */
static bool is_clear(const Node *nodes, const int *loop, int count, const Vec2 ear[3], double margin) {
    for (int i = 0; i < count; i++) {
        const Vec2 spot = nodes[loop[i]].spot;
        bool is_near = true;
        for (int from = 2, to = 0; to < 3 && is_near; from = to++) {
            const Vec2 side = vec2_minus(ear[to], ear[from]);
            is_near = vec2_side(ear[from], ear[to], spot) >= -margin * (fabs(side.x) + fabs(side.z)) &&
                      !vec2_equals(spot, ear[to]);
        }
        if (is_near)
            return false;
    }
    return true;
}

/* Kinds of corner, in the order in which they are cut off. Rounding can turn a needle or a hairline inside out. */
typedef enum { EAR_STOUT, EAR_NEEDLE, EAR_THIN, EAR_HAIRLINE, EAR_NONE } Ear;

static bool is_ear(const Roofer *roofer, const int *loop, int count, const Vec2 ear[3], Ear kind) {
    const Vec2 in = vec2_minus(ear[1], ear[0]), out = vec2_minus(ear[2], ear[1]), cut = vec2_minus(ear[2], ear[0]);
    const double area = vec2_cross(in, out),
                 longest = max_of(max_of(vec2_dot(in, in), vec2_dot(out, out)), vec2_dot(cut, cut)),
                 thin = roofer->tolerance * roofer->tolerance * longest;
    if (kind == EAR_NEEDLE || kind == EAR_HAIRLINE)
        return kind == EAR_NEEDLE ? area * area <= thin && vec2_dot(in, out) < 0 : area * area <= 4 * thin;
    return area > 0 && (kind == EAR_THIN || area * area > thin) &&
           (count == 3 || is_clear(roofer->nodes.items, loop, count, ear, kind == EAR_STOUT ? roofer->tolerance : 0));
}

static bool clip_ears(Roofer *roofer, int face, int *loop, int count) {
    const Node *nodes = roofer->nodes.items;
    for (int at = 0, passed = 0, wanted = EAR_STOUT; count >= 3;) {
        const int before = loop[at ? at - 1 : count - 1], after = loop[at + 1 < count ? at + 1 : 0];
        const Vec2 ear[3] = {nodes[before].spot, nodes[loop[at]].spot, nodes[after].spot};
        if (is_ear(roofer, loop, count, ear, (Ear)wanted)) {
            add_facet(roofer, before, loop[at], after, face);
            for (int i = at + 1; i < count; i++)
                loop[i - 1] = loop[i];
            count--;
            passed = 0;
            wanted = EAR_STOUT;
        } else if (++passed == count) {
            passed = 0;
            if (++wanted == EAR_NONE)
                return false;
            strewi_pulse(roofer->arena, (int64_t)count * count);
        }
        at = at + 1 < count ? at + 1 : 0;
    }
    return true;
}

static bool cut_face(Roofer *roofer, int face) {
    RESERVE(roofer->arena, roofer->pending, (int64_t)roofer->faces.items[face].count + 4);
    int *loop = roofer->pending.items;
    const int count = strewi_face_outline(roofer, face, loop);
    return (count > FEW_CORNERS && sweep_face(roofer, face, loop, count)) || clip_ears(roofer, face, loop, count);
}

/* Whether the facets meet edge to edge, and end only on walls, gables and fascias: their arcs then cancel. */
static bool is_watertight(const Roofer *roofer) {
    uint64_t inner = 0, outer = 0, walls = 0, fascias = 0;
    for (int i = 0; i < roofer->facets.count; i++) {
        const int *nodes = roofer->facets.items[i].nodes;
        *(roofer->facets.items[i].face < roofer->first_overhang ? &inner : &outer) +=
            round_of(nodes[0], nodes[1], nodes[2]);
    }
    for (int i = 0; i < roofer->eaves.count; i++)
        walls += arc_of(i, roofer->eaves.items[i].after);
    for (int i = 0; i < roofer->gables.count; i++) {
        const Gable *gable = &roofer->gables.items[i];
        walls += round_of(gable->eave, gable->peak, roofer->eaves.items[gable->eave].after);
    }
    for (int i = 0; i < roofer->fascias.count; i++)
        fascias += arc_of(roofer->fascias.items[i].from, roofer->fascias.items[i].to);
    return inner == walls && (roofer->first_overhang == roofer->faces.count || outer + walls == fascias);
}

bool strewi_facets_cut(Roofer *roofer) {
    const int eaves = roofer->eaves.count, first_overhang = roofer->first_overhang;
    const bool overhangs = first_overhang < roofer->faces.count;
    roofer->facets.count = 0;
    /* The two faces of an eave follow each other, as they will share vertices. */
    for (int face = 0; face < roofer->faces.count; face++)
        if ((face < first_overhang || face >= first_overhang + eaves) &&
            !(cut_face(roofer, face) && (face >= eaves || !overhangs || cut_face(roofer, first_overhang + face))))
            return false;
    return is_watertight(roofer);
}
