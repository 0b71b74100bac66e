/* A gable takes the place of a triangular hip: the two slopes beside it run on to the wall, and over it to the end of
 * the overhang. They stay in their planes, so the rest of the roof is as it was. */
#include "geometry/roof/roofer.h"

/* Cosines: the walls beside a gable are within 30 degrees of parallel, and it is within 45 of square to each. */
#define LEAST_PARALLEL 0.866
#define MOST_SKEW 0.708

static const int *loop_of(const Roofer *roofer, const Face *face) {
    return roofer->loops.items + face->first;
}

/* Whether a face is still there, and its loop begins along its eave. */
static bool is_plain(const Roofer *roofer, const Face *face, int from, int to) {
    return face->count && !face->is_gable && loop_of(roofer, face)[0] == from && loop_of(roofer, face)[1] == to;
}

/* Whether an eave's face has so many corners, and only the faces of the two eaves beside it as its neighbours there. */
static bool stands_free(const Roofer *roofer, int index, bool is_overhang) {
    const Eave *eave = &roofer->eaves.items[index];
    const Face *faces = roofer->faces.items + (is_overhang ? roofer->first_overhang : 0), *face = &faces[index],
               *before = &faces[is_overhang ? eave->after : eave->before],
               *after = &faces[is_overhang ? eave->before : eave->after];
    const int ends[4] = {eave->before, index, eave->after, roofer->eaves.items[eave->after].after},
              flip = 3 * is_overhang;
    return face->count == 3 + is_overhang && is_plain(roofer, before, ends[flip], ends[1 ^ flip]) &&
           is_plain(roofer, face, ends[1 ^ flip], ends[2 ^ flip]) &&
           is_plain(roofer, after, ends[2 ^ flip], ends[3 ^ flip]) &&
           loop_of(roofer, before)[2] == loop_of(roofer, face)[face->count - 1] &&
           loop_of(roofer, after)[after->count - 1] == loop_of(roofer, face)[2];
}

/* Whether the far side of a face of four corners is this fascia, which may be -1. */
static bool ends_at(const Roofer *roofer, int face, int fascia) {
    const int *loop = loop_of(roofer, &roofer->faces.items[face]);
    return fascia >= 0 && roofer->fascias.items[fascia].from == loop[2] && roofer->fascias.items[fascia].to == loop[3];
}

static double inset_from(const Eave *eave, Vec2 spot) {
    return vec2_cross(eave->along, vec2_minus(spot, eave->spot));
}

/* The node between two others where the slopes beside an eave are equally high. */
static int add_ridge_node(Roofer *roofer, const Eave *eave, int from, int to) {
    const Eave *before = &roofer->eaves.items[eave->before], *after = &roofer->eaves.items[eave->after];
    const Vec2 first = roofer->nodes.items[from].spot, last = roofer->nodes.items[to].spot;
    const double lead = inset_from(after, first) - inset_from(before, first),
                 lag = inset_from(before, last) - inset_from(after, last);
    const Vec2 spot = vec2_between(first, last, lead / (lead + lag));
    return roofer_add_node(roofer, (Vec2){roofer_round(roofer, spot.x), roofer_round(roofer, spot.z)},
                           roofer_round(roofer, inset_from(before, spot)));
}

/* `fascias` gives one of each eave's, or -1. */
static void try_gable(Roofer *roofer, int index, const int *fascias) {
    const Eave *eave = &roofer->eaves.items[index];
    const Vec2 in = roofer->eaves.items[eave->before].along, out = roofer->eaves.items[eave->after].along;
    const bool overhangs = roofer->first_overhang < roofer->faces.count;
    if (vec2_dot(in, out) > -LEAST_PARALLEL || vec2_cross(in, eave->along) < MOST_SKEW ||
        vec2_cross(eave->along, out) < MOST_SKEW || eave->length < 64 * roofer->tolerance ||
        !stands_free(roofer, index, false) ||
        (overhangs &&
         !(stands_free(roofer, index, true) && ends_at(roofer, roofer->first_overhang + index, fascias[index]))))
        return;
    Face *faces = roofer->faces.items;
    Gable gable = {index, loop_of(roofer, &faces[index])[2], add_ridge_node(roofer, eave, index, eave->after), -1};
    roofer->nodes.items[gable.apex].uses--;
    if (overhangs) {
        const Fascia whole = roofer->fascias.items[fascias[index]];
        gable.verge = add_ridge_node(roofer, eave, whole.from, whole.to);
        roofer->fascias.items[fascias[index]].to = gable.verge;
        PUSH(roofer->arena, roofer->fascias, (Fascia){gable.verge, whole.to, whole.face});
    }
    for (int layer = 0; layer <= overhangs; layer++, faces += roofer->first_overhang) {
        faces[index].is_gable = true;
        faces[eave->before].gables[1] = faces[eave->after].gables[0] = roofer->gables.count;
    }
    PUSH(roofer->arena, roofer->gables, gable);
}

void strewi_gables_raise(Roofer *roofer) {
    const int count = roofer->eaves.count;
    RESERVE(roofer->arena, roofer->marks, count);
    int *fascias = memset(roofer->marks.items, 0xff, (size_t)count * sizeof(int));
    for (int i = 0; i < roofer->fascias.count; i++)
        if (roofer->fascias.items[i].face - roofer->first_overhang < count)
            fascias[roofer->fascias.items[i].face - roofer->first_overhang] = i;
    /* The first side comes last, so that on a square the ridge runs along it. */
    for (int i = 1; i <= count; i++)
        try_gable(roofer, i < count ? i : 0, fascias);
}

/* An apex that only two faces share lies on a straight ridge, and is no corner any more. */
static bool is_passed(const Roofer *roofer, const Gable *gable, int node) {
    return gable && gable->apex == node && roofer->nodes.items[node].uses == 2;
}

int strewi_face_outline(const Roofer *roofer, int index, int *nodes) {
    const Face *face = &roofer->faces.items[index];
    const int *loop = loop_of(roofer, face);
    const bool is_overhang = index >= roofer->first_overhang;
    const int ahead = face->gables[!is_overhang], behind = face->gables[is_overhang];
    const Gable *next = ahead < 0 ? NULL : &roofer->gables.items[ahead],
                *last = behind < 0 ? NULL : &roofer->gables.items[behind];
    int count = 0;
    if (face->is_gable)
        return 0;
    for (int i = 0; i < face->count; i++) {
        if (!is_passed(roofer, next, loop[i]) && !is_passed(roofer, last, loop[i]))
            nodes[count++] = loop[i];
        if (i == 1 && next)
            nodes[count++] = next->peak;
        if (i == 1 && next && is_overhang)
            nodes[count++] = next->verge;
    }
    if (last && is_overhang)
        nodes[count++] = last->verge;
    if (last)
        nodes[count++] = last->peak;
    return count;
}
