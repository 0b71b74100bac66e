/* Placements as the triangles that they show in the world, through the public interface alone. */
#ifndef STREW_TESTS_BENDING_PIECES_H
#define STREW_TESTS_BENDING_PIECES_H

#include "base/hash.h"
#include "base/text/text.h"
#include "tests/arena_fixture.h"
#include "tests/support/cooking.h"

typedef struct {
    double at[3];
} Corner;

typedef struct {
    const Placed *placed;
    StrewEntity entity;
    float width;     /* of the straight piece */
    Corner *corners; /* for each vertex */
} Shown;

typedef ARRAY(Shown) Pieces;

static inline Corner corner_of(const Placed *placed, double x, double y, double z) {
    Corner corner;
    placed_point(placed, x, y, z, corner.at);
    return corner;
}

static inline Pieces pieces_of(const Cooked *cooked, const char *rule) {
    Pieces pieces = {0};
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++) {
        if (strcmp(placed->rule, rule) != 0)
            continue;
        int index = 0;
        while (strew_entity(cooked->level, index).name != placed->entity)
            index++;
        Shown shown = {placed, .entity = strew_entity(cooked->level, index)};
        shown.width = strew_entity(cooked->level, shown.entity.source >= 0 ? shown.entity.source : index).size[0];
        shown.corners = ALLOCATE(arena, Corner, shown.entity.vertex_count);
        for (ptrdiff_t i = 0; i < shown.entity.vertex_count; i++) {
            const float *own = shown.entity.positions + 3 * i;
            shown.corners[i] = corner_of(placed, own[0], own[1], own[2]);
        }
        PUSH(arena, pieces, shown);
    }
    assert_true(pieces.count > 0);
    return pieces;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_PIECE(pieces, piece)                                                                                      \
    for (const Shown *piece = (pieces).items; piece < (pieces).items + (pieces).count; piece++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline int bent_count(Pieces pieces) {
    int count = 0;
    EACH_PIECE(pieces, piece) {
        count += piece->entity.source >= 0;
    }
    return count;
}

static inline double distance_between(Corner a, Corner b) {
    return sqrt((a.at[0] - b.at[0]) * (a.at[0] - b.at[0]) + (a.at[1] - b.at[1]) * (a.at[1] - b.at[1]) +
                (a.at[2] - b.at[2]) * (a.at[2] - b.at[2]));
}

static inline bool has_corner(const Shown *piece, Corner corner, double tolerance) {
    for (int i = 0; i < piece->entity.vertex_count; i++)
        if (distance_between(piece->corners[i], corner) <= tolerance)
            return true;
    return false;
}

/* A greybox's U is its X, but on its two ends, where it is its Z. So each end has eight such vertices. */
static inline bool is_at_end(const Shown *piece, ptrdiff_t vertex) {
    return fabsf(piece->entity.uvs[2 * vertex]) == piece->width / 2;
}

/* The ends of greyboxes whose corners no other piece shares. */
static inline double loose_ends(Pieces pieces) {
    int loose = 0;
    EACH_PIECE(pieces, piece) {
        for (int i = 0; i < piece->entity.vertex_count; i++) {
            bool meets = !is_at_end(piece, i);
            for (const Shown *other = pieces.items; !meets && other < pieces.items + pieces.count; other++)
                meets = other != piece && distance_between(other->corners[0], piece->corners[0]) < 8 * piece->width &&
                        has_corner(other, piece->corners[i], 1e-4);
            loose += !meets;
        }
    }
    return loose / 8.0;
}

/* The height of the highest triangle over a spot, or -INFINITY. */
static inline double height_on(Pieces pieces, Corner spot) {
    double highest = -INFINITY;
    EACH_PIECE(pieces, piece) {
        for (int i = 0; i < piece->entity.index_count; i += 3) {
            const double *a = piece->corners[piece->entity.indices[i]].at,
                         *b = piece->corners[piece->entity.indices[i + 1]].at,
                         *c = piece->corners[piece->entity.indices[i + 2]].at, *p = spot.at;
            const double area = (b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0]),
                         u = (p[0] - a[0]) * (c[2] - a[2]) - (p[2] - a[2]) * (c[0] - a[0]),
                         v = (b[0] - a[0]) * (p[2] - a[2]) - (b[2] - a[2]) * (p[0] - a[0]);
            if (area < -1e-4 && u <= 1e-6 && v <= 1e-6 && u + v >= area - 1e-6)
                highest = fmax(highest, a[1] + (u * (b[1] - a[1]) + v * (c[1] - a[1])) / area);
        }
    }
    return highest;
}

static inline Corner pivot_of(const Placed *placed) {
    return corner_of(placed, 0, 0, 0);
}

#endif
