/* A roof is the straight skeleton of its footprint, and its overhang is the skeleton of the ground outside.
 *
 * Buildings are full of ties: parallel walls, equal wings, many ridges that meet in a point. None is treated specially.
 * The footprint is nudged by some micrometres, so that events come one at a time, and the nodes are welded afterwards.
 * If then each face is flat, the triangles meet edge to edge and none is folded over, they cover the footprint exactly
 * once. If not, another nudge is tried. */
#include "geometry/roof/roofer.h"

/* Metres. */
#define FINEST_LATTICE 0x1p-13
#define LEAST_OVERHANG 0.01
#define STRAIGHT_SLACK 0.01

enum { ATTEMPTS = 24 };

Roofer *strewi_roofer_create(Arena *arena) {
    Roofer *roofer = ALLOCATE(arena, Roofer, 1);
    roofer->arena = arena;
    return roofer;
}

static bool try_roof(Roofer *roofer, RoofStyle style, int attempt) {
    /* In lattice units. Rounding spoils a small nudge, and a large one parts nodes by more than is welded. A wide weld
     * leaves fewer slivers, but may drag a crowd of nodes too far. */
    static const double nudges[] = {0x1p-4, 0x1p-5, 0x1p-2, 0x1p-7}, welds[] = {4, 1.5, 0.5};
    /* A mitre is at most three times the overhang, and 24 bits are a float's. */
    for (roofer->lattice = FINEST_LATTICE; roofer->lattice * 0x1p24 < roofer->extent + 3 * style.overhang;)
        roofer->lattice *= 2;
    roofer->weld = welds[attempt % COUNT_OF(welds)] * roofer->lattice;
    roofer->tolerance = 8 * roofer->lattice;
    roofer->nodes.count = roofer->corners.count = roofer->faces.count = 0;
    roofer->fascias.count = roofer->gables.count = 0;
    for (int i = 0; i < roofer->eaves.count; i++)
        roofer_add_node(roofer, roofer->eaves.items[i].spot, 0);
    const double nudge = roofer->lattice * nudges[attempt % COUNT_OF(nudges)];
    if (!strewi_skeleton_sweep(roofer, 0, nudge, (uint64_t)attempt))
        return false;
    roofer->first_overhang = roofer->faces.count;
    if (style.overhang > 0 && !strewi_skeleton_sweep(roofer, style.overhang, nudge, (uint64_t)attempt))
        return false;
    if (!strewi_skeleton_weld(roofer))
        return false;
    if (style.gable)
        strewi_gables_raise(roofer);
    return strewi_facets_cut(roofer);
}

bool strewi_roof_make(Roofer *roofer, Arena *arena, const Shape *polygon, int piece, Vec2 pivot, RoofStyle style,
                      Surface *roof) {
    style.overhang = style.overhang < LEAST_OVERHANG ? 0 : style.overhang;
    style.gable &= style.pitch > 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        /* A straightened side may cross another that is very near, so the later attempts keep more points. */
        if (attempt % 4 == 0)
            strewi_eaves_trace(roofer, polygon, piece, pivot,
                               attempt % 12 == 0   ? STRAIGHT_SLACK
                               : attempt % 12 == 4 ? 5e-4
                                                   : 1e-6);
        if (try_roof(roofer, style, attempt)) {
            *roof = strewi_skin_make(roofer, arena, style);
            return true;
        }
    }
    return false;
}
