/* Judging levels of upright greyboxes by plain geometry, through the public interface alone. */
#ifndef STREW_TESTS_FURNITURE_BLOCKS_H
#define STREW_TESTS_FURNITURE_BLOCKS_H

#include "tests/support/editing.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_BLOCK(cooked, one) for (const Placed *one = (cooked).placed; one < (cooked).placed + (cooked).count; one++)
#define EACH_OF(cooked, name, one)                                                                                     \
    EACH_BLOCK (cooked, one)                                                                                           \
        if (strcmp(one->rule, name) == 0)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool is_a(const Placed *placed, const char *entity) {
    return strcmp(placed->entity, entity) == 0;
}

/* `x` and `z` run from -1 to 1 across the block, and `y` from 0 to 1. */
static inline void block_point(const Placed *block, double x, double y, double z, double world[3]) {
    placed_point(block, x * block->size[0] / 2, y * block->size[1], z * block->size[2] / 2, world);
}

static inline double block_top(const Placed *block) {
    return block->position[1] + block->size[1] * block->scale[1];
}

/* From a point to a block's footprint. Inside, it is below 0. */
static inline double ground_distance(const Placed *block, const double point[3]) {
    double gaps[2];
    for (int i = 0; i < 2; i++) {
        double edge[3];
        block_point(block, !i, 0, i, edge);
        const double x = edge[0] - block->position[0], z = edge[2] - block->position[2], half = hypot(x, z);
        gaps[i] = fabs((point[0] - block->position[0]) * x + (point[2] - block->position[2]) * z) / half - half;
    }
    return gaps[0] > 0 && gaps[1] > 0 ? hypot(gaps[0], gaps[1]) : fmax(gaps[0], gaps[1]);
}

/* Between footprints, from points all over each. It is below 0 where they overlap. */
static inline double blocks_distance(const Placed *a, const Placed *b) {
    enum { HALF = 8 };
    double least = INFINITY, point[3];
    for (int turn = 0; turn < 2; turn++)
        for (int i = -HALF; i <= HALF; i++)
            for (int j = -HALF; j <= HALF; j++) {
                block_point(turn ? a : b, (double)i / HALF, 0, (double)j / HALF, point);
                least = fmin(least, ground_distance(turn ? b : a, point));
            }
    return least;
}

static inline bool blocks_overlap(const Placed *a, const Placed *b) {
    const double slack = 0.005;
    return a != b && a->position[1] < block_top(b) - slack && b->position[1] < block_top(a) - slack &&
           ground_distance(b, a->position) < a->size[0] * fabsf(a->scale[0]) + a->size[2] * fabsf(a->scale[2]) &&
           blocks_distance(a, b) < -slack;
}

static inline void assert_overlaps_nothing(const Cooked *cooked, const Placed *placed) {
    EACH_BLOCK (*cooked, other)
        if (blocks_overlap(placed, other))
            fail_msg("%s overlaps %s at %g, %g", placed->entity, other->entity, placed->position[0],
                     placed->position[2]);
}

static inline const Placed *first_placed(const Cooked *cooked, const char *entity) {
    EACH_BLOCK (*cooked, placed)
        if (is_a(placed, entity))
            return placed;
    fail_msg("there is no %s", entity);
    abort();
}

/* The level must lie within the tiles from -1 to 2, each way. */
static inline void assert_tiles_equal(const Cooked *whole, int64_t seed) {
    int count = 0;
    for (int i = 0; i < 16; i++) {
        Cooked tile =
            cook_ruleset(whole->ruleset, &(StrewCookOptions){true, seed, 1, true, i % 4 - 1, .tile_z = i / 4 - 1});
        EACH_BLOCK (tile, placed)
            assert_true(cooked_find(whole, placed->key) && placed_same(placed, cooked_find(whole, placed->key), 1e-4));
        count += tile.count;
        cooked_free(&tile);
    }
    assert_int_equal(count, whole->count);
}

static inline void pin_placed(const Cooked *cooked, const Placed *placed) {
    char key[17];
    snprintf(key, sizeof key, "%016" PRIx64, placed->key);
    must_edit(cooked, NULL, (StrewEdit){STREW_PIN, .target = key});
}

#endif
