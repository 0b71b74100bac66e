/* Patterns of furniture along walls. */
#include "tests/furniture/blocks.h"

/* An `oven` has its pivot at a corner. */
#define THINGS                                                                                                         \
    "'tile': 5, 'grid': {'cell': 1.2, 'height': 2.6}, 'agent': {'radius': 0.3}, 'entities': {'hall': {'kind': "        \
    "'room'}, "                                                                                                        \
    "'kitchen': {'kind': 'room'}, 'den': {'kind': 'room'}, 'Wall': {'kind': 'wall', 'size': [1.2, 2.6, 0.2]}, "        \
    "'Door': {'kind': 'wall', 'size': [1.2, 2.6, 0.2], 'gap': [0.9, 2]}, "                                             \
    "'Window': {'kind': 'wall', 'size': [1.2, 2.6, 0.2], 'keep_clear': [0.5, 1]}, "                                    \
    "'fridge': {'kind': 'prop', 'size': [0.7, 1.8, 0.7], 'keep_clear': 0.8}, 'cabinet': {'kind': 'prop', 'size': "     \
    "[0.6, 0.9, 0.6]}, "                                                                                               \
    "'stove': {'kind': 'prop', 'size': [0.6, 0.9, 0.6]}, 'oven': {'kind': 'prop', 'keep_clear': 0.8, 'parts': "        \
    "[{'place': 'stove', 'offset': [0.3, 0, -0.3]}]}}, "
#define UNITS "'units': {'on': 'wall', 'pattern': '[fridge]<cabinet>[oven]', "
#define HOUSE                                                                                                          \
    THINGS "'layout': {'type': 'floorplan', 'cells': [10, 8], 'entrance': 'hall', 'rooms': {'hall': {'share': 1}, "    \
           "'den': {'share': 2}, "                                                                                     \
           "'kitchen': {'count': 2, 'share': 2, 'min_cells': [4, 3], 'exterior': true}}}, 'rules': {'walls': {'on': "  \
           "'wall', 'pattern': '<Wall>'}, "                                                                            \
           "'windows': {'on': 'face', 'place': 'Window', 'where': {'behind': 'nothing'}, 'per': 'room', 'count': "     \
           "1}, " UNITS "'where': {'room': 'kitchen'}, 'per': 'room', 'count': 1}}"

static double distance_to_walls(const Cooked *cooked, const double point[3]) {
    double least = INFINITY;
    EACH_BLOCK (*cooked, wall)
        least = strcmp(wall->rule, "units") != 0 ? fmin(least, ground_distance(wall, point)) : least;
    return least;
}

static void assert_lined(const Cooked *cooked) {
    EACH_OF (*cooked, "units", unit) {
        double point[3];
        block_point(unit, 0, 0, -1, point);
        assert_near(distance_to_walls(cooked, point), 0, 1e-3);
        assert_overlaps_nothing(cooked, unit);
        assert_true(is_a(unit, "cabinet") || unit->scale[0] == 1);
    }
}

static void each_kitchen_gets_one_whole_run(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        Cooked cooked = cook_text(seed, "{" HOUSE "}");
        assert_string_equal(cooked.messages, "");
        assert_int_equal(cooked_count(&cooked, "units", "fridge"), 2);
        assert_int_equal(cooked_count(&cooked, "units", "stove"), 2);
        assert_lined(&cooked);
        EACH_OF (cooked, "windows", window)
            EACH_OF (cooked, "units", unit) {
                double point[3];
                block_point(window, 0, 0, 3, point);
                assert_true(!is_a(unit, "fridge") || ground_distance(unit, point) > 0);
            }
        if (seed < 6)
            assert_tiles_equal(&cooked, seed);
        cooked_free(&cooked);
    }
}

static void a_run_goes_from_face_to_face(void **state) {
    (void)state;
    static const char *const more[] = {"", ", 'offset': [0, 0, 0.8]"};
    for (int i = 0; i < 2; i++) {
        Cooked cooked =
            cook_text(0,
                      "{" THINGS "'layout': {'type': 'drawn', 'map': ['kkkk', 'kkkk', 'kkkk', 'kSkk'], 'legend': "
                      "{'k': 'kitchen', 'S': {'entry': true}}, 'exit': '3,3'}, 'rules': {'walls': {'on': 'wall', "
                      "'pattern': '<Wall>'}, "
                      "'units': {'on': 'wall', 'pattern': '[fridge]<cabinet>[stove]', 'where': {'facing': 'S'}%s}}}",
                      more[i]);
        double width = 0;
        EACH_OF (cooked, "units", unit)
            width += unit->size[0] * unit->scale[0];
        assert_near(width, 4.6, 1e-3);
        assert_near(first_placed(&cooked, "fridge")->position[0], 0.45, 1e-3);
        assert_near(first_placed(&cooked, "stove")->position[0], 4.4, 1e-3);
        assert_near(first_placed(&cooked, "stove")->position[2], i ? 0.8 : 0.4, 1e-3);
        cooked_free(&cooked);
    }
}

static void a_polygon_is_lined_inside_and_round_its_doors(void **state) {
    (void)state;
    static const char *const outlines[] = {"[0, 0], [8, 1], [9, 7], [-1, 6]", "[-1, 6], [9, 7], [8, 1], [0, 0]"};
    for (int seed = 0; seed < 16; seed++) {
        Cooked cooked =
            cook_text(seed,
                      "{" THINGS "'shapes': {'plot': {'polygon': [%s]}}, 'rules': {'walls': {'on': 'wall', "
                      "'shape': 'plot', 'pattern': '<Wall>[Door]<Wall>'}, " UNITS "'shape': 'plot', 'count': 1}}}",
                      outlines[seed % 2]);
        const Placed *fridge = first_placed(&cooked, "fridge");
        assert_int_equal(cooked_count(&cooked, "units", "fridge") + cooked_count(&cooked, "units", "stove"), 2);
        assert_true(cooked_count(&cooked, "units", "cabinet") > 3);
        assert_lined(&cooked);
        double back[3], front[3];
        block_point(fridge, 0, 0, -1, back);
        block_point(fridge, 0, 0, 1, front);
        assert_true(hypot(front[0] - 4, front[2] - 3.5) < hypot(back[0] - 4, back[2] - 3.5));
        EACH_OF (cooked, "walls", door)
            EACH_OF (cooked, "units", unit)
                assert_true(!is_a(door, "Door") || ground_distance(unit, door->position) > 0.45);
        if (seed < 4)
            assert_tiles_equal(&cooked, seed);
        cooked_free(&cooked);
    }
}

static void a_lost_rigid_piece_is_never_silent(void **state) {
    (void)state;
    static const char level[] =
        "{" THINGS "'shapes': {'plot': {'polygon': [[0, 0], [6, 0], [6, 6], [0, 6]]}}, 'rules': {'walls': "
        "{'on': 'wall', 'shape': 'plot', 'pattern': '<Window>'}, " UNITS "'shape': 'plot', %s}}}";
    Cooked cooked = cook_text(0, level, "'at': [0]");
    assert_contains(cooked.messages, "no space for 1 rigid piece of its pattern, such as \"fridge\"");
    cooked_free(&cooked);
    assert_refused("a rigid piece of the \"pattern\" cannot stand", level, "'count': 1");
}

static void a_pin_changes_nothing(void **state) {
    (void)state;
    static const char level[] = "{'edits': 'lining_test.edits.jsonc', " HOUSE "}";
    remove(STREW_SCRATCH_FOLDER "/lining_test.edits.jsonc");
    Cooked before = cook_text(0, level);
    pin_placed(&before, first_placed(&before, "fridge"));
    pin_placed(&before, first_placed(&before, "cabinet"));
    pin_placed(&before, first_placed(&before, "stove"));
    Cooked after = cook_text(0, level);
    assert_string_equal(after.messages, "");
    assert_int_equal(differences(&before, &after), 0);
    cooked_free(&before);
    cooked_free(&after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kitchen_gets_one_whole_run),
        cmocka_unit_test(a_run_goes_from_face_to_face),
        cmocka_unit_test(a_polygon_is_lined_inside_and_round_its_doors),
        cmocka_unit_test(a_lost_rigid_piece_is_never_silent),
        cmocka_unit_test(a_pin_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
