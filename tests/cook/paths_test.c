/* Fences along paths, and what stands beside the roads of a grid. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#include <stdio.h>

#define HILLS "'g': {'terrain': 'noise', 'noise': 80, 'bounds': [[-30, -30], [130, 130]], 'height': [10, 40]}"
#define FENCE "'Fence': {'kind': 'wall', 'size': [2, 1, 0.1]}"

static Cooked cook_fence(const char *shapes, const char *side, const char *more) {
    return cook_text(0,
                     "{'shapes': {%s}, 'entities': {" FENCE "}, 'rules': {'f': {'on': 'path', 'shape': 'road', "
                     "'pattern': '<Fence>', 'fit': 'stretch', 'side': '%s', %s}}}",
                     shapes, side, more);
}

static void end_of(const Cooked *cooked, int end, double spot[3]) {
    placed_point(&cooked->placed[end / 2], end & 1 ? 1 : -1, 0, 0, spot);
}

/* The ends of pieces that have no other within `tolerance`. */
static int loose_ends(const Cooked *cooked, double tolerance) {
    int loose = 0;
    for (int end = 0; end < 2 * cooked->count; end++) {
        bool meets = false;
        double own[3], other[3];
        end_of(cooked, end, own);
        for (int i = 0; i < 2 * cooked->count; i++) {
            end_of(cooked, i, other);
            meets |=
                i / 2 != end / 2 && hypot(hypot(own[0] - other[0], own[2] - other[2]), own[1] - other[1]) < tolerance;
        }
        loose += !meets;
    }
    return loose;
}

static void a_fence_turns_the_inner_corner_of_a_bend(void **state) {
    (void)state;
    const struct {
        const char *road, *setback;
        double offset;
    } cases[] = {{"'width': 4", "'setback': 0.5", 2.5},
                 {"'width': 4", "'setback': 9", 11},
                 {"'width': 4", "'setback': -0.5", 1.5},
                 {"'width': 4", "'setback': 0.5, 'clearance': 12", 2.5},
                 {"'width': 0", "'setback': 3", 3}};
    for (int i = 0; i < (int)(sizeof cases / sizeof *cases); i++) {
        char shapes[100];
        snprintf(shapes, sizeof shapes, "'road': {'path': [[0, 0], [20, 0], [20, 20]], %s}", cases[i].road);
        Cooked cooked = cook_fence(shapes, "right", cases[i].setback);
        assert_int_equal(loose_ends(&cooked, 1e-4), 2);
        double length = 0, spot[3];
        for (int end = 0; end < 2 * cooked.count; end++) {
            end_of(&cooked, end, spot);
            assert_near(fmin(spot[2], 20 - spot[0]), cases[i].offset, 1e-3);
            length += cooked.placed[end / 2].scale[0];
        }
        assert_near(length, 2 * (20 - cases[i].offset), 1e-3);
        cooked_free(&cooked);
    }
}

static void a_fence_is_unbroken_at_any_angle(void **state) {
    (void)state;
    for (int degrees = -170; degrees <= 170; degrees += 3)
        for (int smooth = 0; smooth < 2; smooth++) {
            char shapes[200];
            double angle = degrees * acos(-1) / 180;
            snprintf(shapes, sizeof shapes, "'road': {'path': [[-40, 0], [0, 0], [%f, %f]], 'width': 4, 'smooth': %s}",
                     40 * cos(angle), 40 * sin(angle), smooth ? "true" : "false");
            Cooked cooked = cook_fence(shapes, "both", "'setback': 0.5");
            if (loose_ends(&cooked, 1e-4) != 4)
                fail_msg("%s has %d loose ends", shapes, loose_ends(&cooked, 1e-4));
            cooked_free(&cooked);
        }
}

static void a_fence_is_open_only_where_lines_join(void **state) {
    (void)state;
    const struct {
        const char *road;
        int loose;
    } cases[] = {
        {"'road': {'path': [[0, 0], [30, 0], [30, 6], [0, 6]], 'width': 4}", 4},
        {"'road': {'path': [[0, 0], [30, 0], [30, 3], [60, 3], [60, 30], [63, 0], [90, 0]], 'width': 2}", 4},
        {"'road': {'path': [[0, 0], [30, 0], [30, 30], [0, 30]], 'closed': true, 'width': 4}", 0},
        {"'road': {'path': [[0, 0], [30, 0], [30, 30], [0, 30]], 'closed': true, 'smooth': true, 'width': 4}", 0},
        {"'road': {'polygon': [[0, 0], [30, 0], [30, 15], [15, 15], [15, 30], [0, 30]]}", 0},
        {"'road': {'path': [[[0, 0], [40, 0], [40, 40]], [[15, 0], [15, 30]]], 'width': 4}", 10},
        {"'road': {'path': [[[0, 0], [40, 0], [40, 40]], [[40, 0], [10, 30]]], 'width': 4}", 10},
    };
    for (int i = 0; i < (int)(sizeof cases / sizeof *cases); i++) {
        Cooked cooked = cook_fence(cases[i].road, "both", "'setback': 0.5");
        if (loose_ends(&cooked, 1e-4) != cases[i].loose)
            fail_msg("%s has %d loose ends", cases[i].road, loose_ends(&cooked, 1e-4));
        cooked_free(&cooked);
    }
}

static bool holds(const Placed *placed, const double spot[3]) {
    double right[3], up[3], across = 0, height = 0, off = 0;
    placed_point(placed, 1, 0, 0, right);
    placed_point(placed, 0, 1, 0, up);
    for (int i = 0; i < 3; i++) {
        across += (spot[i] - placed->position[i]) * (right[i] - placed->position[i]) / placed->scale[0];
        height += (spot[i] - placed->position[i]) * (up[i] - placed->position[i]);
        off += (spot[i] - placed->position[i]) * (spot[i] - placed->position[i]);
    }
    return fabs(across) < placed->scale[0] + 0.006 && fabs(height - 0.5) < 0.5 &&
           off - across * across - height * height < 0.01;
}

/* The ends of pieces that no other touches, near the foot or near the top. */
static int bare_ends(const Cooked *cooked) {
    int bare = 0;
    for (int end = 0; end < 2 * cooked->count; end++) {
        bool low = false, high = false;
        double foot[3], top[3];
        placed_point(&cooked->placed[end / 2], end & 1 ? 1 : -1, 0.15, 0, foot);
        placed_point(&cooked->placed[end / 2], end & 1 ? 1 : -1, 0.85, 0, top);
        for (int i = 0; i < cooked->count; i++) {
            low |= i != end / 2 && holds(&cooked->placed[i], foot);
            high |= i != end / 2 && holds(&cooked->placed[i], top);
        }
        bare += !low || !high;
    }
    return bare;
}

static void assert_tilts_without_rolling(const Cooked *cooked) {
    double steepest = 0;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++) {
        double front[3], end[3];
        placed_point(placed, 0, 0, 1, front);
        placed_point(placed, 1, 0, 0, end);
        assert_near(front[1], placed->position[1], 1e-5);
        steepest = fmax(steepest, fabs(end[1] - placed->position[1]));
    }
    assert_true(steepest > 0.2);
}

static void sloped_pieces_meet_and_do_not_roll(void **state) {
    (void)state;
    const char *shapes = HILLS ", 'road': {'path': [[0, 10], [110, 90]], 'width': 4, 'level': 0.1}";
    Cooked fence = cook_fence(shapes, "both", "'setback': 0.5, 'follow': 'sloped'");
    Cooked wall = cook_text(0,
                            "{'shapes': {%s}, 'entities': {" FENCE "}, 'rules': {'w': {'on': 'wall', 'shape': 'road', "
                            "'pattern': '<Fence>', 'follow': 'sloped'}}}",
                            shapes);
    assert_int_equal(bare_ends(&fence), 4);
    assert_int_equal(bare_ends(&wall), 2);
    assert_tilts_without_rolling(&fence);
    assert_tilts_without_rolling(&wall);
    cooked_free(&fence);
    cooked_free(&wall);
}

static void lamps_stand_at_the_height_of_their_road(void **state) {
    (void)state;
    const struct {
        const char *roads, *lamps;
        bool is_flat;
    } cases[] = {{"", "'on': 'path', 'place': 'lamp', 'step': 8", true},
                 {"", "'on': 'path', 'pattern': '<lamp>', 'fit': 'stretch'", true},
                 {"",
                  "'on': 'area', 'shape': 'streets', 'place': 'lamp', 'count': 3}, 'posts': {'on': 'path', 'place': "
                  "'lamp', 'step': 8",
                  true},
                 {"", "'on': 'path', 'place': 'lamp', 'step': 8, 'terrain': 'g'", false},
                 {", 'shape': 'streets'", "'on': 'path', 'place': 'lamp', 'step': 8", false}};
    for (int i = 0; i < (int)(sizeof cases / sizeof *cases); i++) {
        Cooked cooked = cook_text(0,
                                  "{'shapes': {" HILLS "}, 'layout': {'type': 'drawn', 'map': ['S....E']}, 'entities': "
                                  "{'road': {'kind': 'floor'}, 'lamp': {'size': [0.2, 3, 0.2], 'blocking': false}}, "
                                  "'rules': {'roads': {'on': 'floor', 'place': 'road'%s}, 'lamps': {%s}}}",
                                  cases[i].roads, cases[i].lamps);
        assert_true(cooked_count(&cooked, "lamps", NULL) > 0);
        for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
            if (!strcmp(placed->rule, "lamps"))
                assert_between(placed->position[1], cases[i].is_flat ? 0 : 10, cases[i].is_flat ? 0 : 40);
        cooked_free(&cooked);
    }
}

static void neighbours_on_a_fence_differ_also_across_tiles(void **state) {
    (void)state;
    static const char *const fields[] = {"'fit': 'stretch'", "'bend': true", "'fit': 'stretch', 'avoid': {'posts': 3}"};
    for (int i = 0; i < 3; i++) {
        Cooked whole = cook_text(
            1,
            "{'tile': 50, 'shapes': {'road': {'path': [[1, 5], [401, 5]]}, 'spots': {'points': [[30, 6], [150, 6], "
            "[290, 6]]}}, "
            "'entities': {'A': {'kind': 'wall', 'size': [2, 1, 0.1], 'variants': ['A', 'B']}, 'B': {'kind': 'wall', "
            "'size': "
            "[2, 1, 0.1]}, "
            "'post': {'size': [0.1, 1, 0.1]}}, 'rules': {'posts': {'on': 'point', 'shape': 'spots', 'place': 'post'}, "
            "'fence': {'on': 'path', 'shape': 'road', 'pattern': '<A*>', 'side': 'center', 'distinct': true, %s}}}",
            fields[i]);
        int pairs = 0, in_tiles = 0;
        for (const Placed *a = whole.placed; a < whole.placed + whole.count; a++)
            for (const Placed *b = whole.placed; b < whole.placed + whole.count; b++)
                if (a->position[2] == b->position[2] && fabs(b->position[0] - a->position[0] - 2) < 0.01) {
                    assert_int_not_equal(a->entity[0], b->entity[0]);
                    pairs++;
                }
        assert_between(pairs, 180, 199);
        for (int x = 0; x < 9; x++) {
            Cooked tile = cook_ruleset(whole.ruleset, &(StrewCookOptions){true, 1, .has_tile = true, .tile_x = x});
            for (const Placed *placed = tile.placed; placed < tile.placed + tile.count; placed++, in_tiles++)
                assert_true(placed_same(placed, cooked_find(&whole, placed->key), 1e-3));
            cooked_free(&tile);
        }
        assert_int_equal(in_tiles, whole.count);
        cooked_free(&whole);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fence_turns_the_inner_corner_of_a_bend),
        cmocka_unit_test(a_fence_is_unbroken_at_any_angle),
        cmocka_unit_test(a_fence_is_open_only_where_lines_join),
        cmocka_unit_test(sloped_pieces_meet_and_do_not_roll),
        cmocka_unit_test(neighbours_on_a_fence_differ_also_across_tiles),
        cmocka_unit_test(lamps_stand_at_the_height_of_their_road),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
