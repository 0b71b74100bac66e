/* Blocking things on surfaces, and on placements. */
#include "tests/furniture/blocks.h"

/* A `ring` has a hole and a step, `shelves` have gaps of 0.2 and 0.4 m, and a `parcel` has its pivot far outside it. */
#define THINGS                                                                                                         \
    "'tile': 4, 'entities': {'table': {'kind': 'prop', 'size': [1.4, 0.75, 0.8]}, "                                    \
    "'plate': {'kind': 'prop', 'size': [0.25, 0.03, 0.25]}, 'book': {'kind': 'prop', 'size': [0.08, 0.3, 0.2]}, "      \
    "'cube': {'kind': 'prop', 'size': [0.15, 0.15, 0.15]}, 'parcel': {'parts': [{'place': 'cube', 'offset': [0.4, "    \
    "0.2, -0.3]}]}, "                                                                                                  \
    "'any': {'variants': ['plate', 'book', 'parcel']}, 'board': {'kind': 'prop', 'size': [1.2, 0.04, 0.4]}, "          \
    "'back': {'kind': 'prop', 'size': [1.2, 0.72, 0.06]}, "                                                            \
    "'shelves': {'parts': ['board', {'place': 'board', 'offset': [0, 0.24, 0]}, {'place': 'board', 'offset': [0, "     \
    "0.68, 0]}, "                                                                                                      \
    "{'place': 'back', 'offset': [0, 0, -0.12]}]}, "                                                                   \
    "'ring': {'parts': ['board', {'place': 'board', 'offset': [0, 0, 0.48]}, {'place': 'board', 'offset': [0, 0.02, "  \
    "0.88]}]}, "                                                                                                       \
    "'hosts': {'variants': ['table', 'shelves', 'ring']}}, 'shapes': {'plot': {'polygon': [[0, 0], [8, 0], [8, 8], "   \
    "[0, 8]]}, "                                                                                                       \
    "'spot': {'points': [[4, 4]]}, 'pair': {'points': [[3.3, 4], [4.7, 4]]}}, "
#define HEAPS                                                                                                          \
    THINGS "'rules': {'hosts': {'on': 'area', 'shape': 'plot', 'place': 'hosts', 'count': 7, 'yaw': [0, 360], "        \
           "'scale': [0.9, 1.2]}, "                                                                                    \
           "'things': {'on': 'surface', 'place': 'any', 'where': {'rule': 'hosts'}, 'density': 25, 'yaw': [0, 360], "  \
           "'scale': [0.7, 1.1]}}"
#define ONE(host, things)                                                                                              \
    "{" THINGS "'rules': {'hosts': {'on': 'point', 'shape': 'spot', 'place': '" host "'}, "                            \
    "'things': {'where': {'rule': 'hosts'}, " things "}}}"

static void assert_supported(const Cooked *cooked, const Placed *thing) {
    for (int i = -4; i <= 4; i++)
        for (int j = -4; j <= 4; j++) {
            double point[3];
            bool is_held = false;
            block_point(thing, i / 4.0, 0, j / 4.0, point);
            EACH_BLOCK (*cooked, host)
                is_held |= fabs(block_top(host) - point[1]) < 1e-4 && ground_distance(host, point) < 0.001;
            assert_true(is_held);
        }
}

static void things_are_supported_and_clear(void **state) {
    (void)state;
    for (int seed = 0; seed < 12; seed++) {
        Cooked cooked = cook_text(seed, "{" HEAPS "}");
        assert_true(cooked_count(&cooked, "things", "cube") && cooked_count(&cooked, "things", "plate"));
        EACH_OF (cooked, "things", thing) {
            assert_supported(&cooked, thing);
            assert_overlaps_nothing(&cooked, thing);
        }
        if (seed < 4)
            assert_tiles_equal(&cooked, seed);
        cooked_free(&cooked);
    }
}

static void books_go_on_each_shelf_that_is_high_enough(void **state) {
    (void)state;
    Cooked cooked = cook_text(1, ONE("shelves", "'on': 'surface', 'place': 'book', 'count': 12"));
    int inside = 0, on_top = 0;
    EACH_OF (cooked, "things", book) {
        inside += fabs(book->position[1] - 0.28) < 1e-4;
        on_top += fabs(book->position[1] - 0.72) < 1e-4;
    }
    assert_true(inside && on_top && inside + on_top == 12);
    cooked_free(&cooked);
}

static void things_rest_on_things_inside_shelves(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        2, ONE("shelves", "'on': 'surface', 'place': 'plate', 'count': 9}, "
                          "'cubes': {'on': 'surface', 'place': 'cube', 'where': {'rule': 'things'}, 'density': 200"));
    int inside = 0;
    EACH_OF (cooked, "cubes", cube) {
        assert_supported(&cooked, cube);
        assert_overlaps_nothing(&cooked, cube);
        inside += cube->position[1] < 0.6;
    }
    assert_true(inside);
    cooked_free(&cooked);
}

static void hosts_that_meet_hold_a_thing_together(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, "{" THINGS "'rules': {'hosts': {'on': 'point', 'shape': 'pair', 'place': 'table'}, 'things': "
                     "{'on': 'surface', 'where': {'rule': 'hosts'}, 'place': 'board', 'scale': 1.5, 'count': 1}}}");
    assert_supported(&cooked, first_placed(&cooked, "board"));
    cooked_free(&cooked);
}

static void what_leans_rests_on_a_slope(void **state) {
    (void)state;
    static const char level[] =
        "{" THINGS "'rules': {'hosts': {'on': 'point', 'shape': 'spot', 'place': 'table', 'rotate': [30, 0, 0]}, "
        "'things': {'on': 'surface', 'where': {'rule': 'hosts'}, 'place': 'cube', 'count': 6, 'align': %d}}}";
    Cooked cooked = cook_text(0, level, 1);
    cooked_free(&cooked);
    assert_refused("too steep to rest on", level, 0);
}

static void a_shortfall_gives_its_cause(void **state) {
    (void)state;
    assert_refused("not all of its base would be supported",
                   ONE("board", "'on': 'surface', 'place': 'table', 'count': 1"));
    assert_refused("it would cut into its host", ONE("shelves", "'on': 'surface', 'place': 'book', 'count': 90"));
}

static void a_pin_changes_nothing(void **state) {
    (void)state;
    static const char level[] = "{'edits': 'resting_test.edits.jsonc', " HEAPS "}";
    remove(STREW_SCRATCH_FOLDER "/resting_test.edits.jsonc");
    Cooked before = cook_text(0, level);
    pin_placed(&before, first_placed(&before, "plate"));
    pin_placed(&before, first_placed(&before, "cube"));
    Cooked after = cook_text(0, level);
    assert_int_equal(differences(&before, &after), 0);
    cooked_free(&before);
    cooked_free(&after);
}

static void a_thing_on_a_placement_is_on_top_or_warned_of(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, ONE("table", "'on': 'placement', 'place': 'parcel'"));
    assert_supported(&cooked, first_placed(&cooked, "cube"));
    assert_null(strstr(cooked.messages, "warning"));
    cooked_free(&cooked);
    cooked = cook_text(0, ONE("shelves", "'on': 'placement', 'place': 'plate'"));
    assert_contains(cooked.messages, "write \"on\": \"surface\"");
    cooked_free(&cooked);
    cooked = cook_text(0, ONE("table", "'on': 'placement', 'place': 'plate', 'offset': [0, 0, 0]"));
    assert_near(first_placed(&cooked, "plate")->position[1], 0, 0);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(things_are_supported_and_clear),
        cmocka_unit_test(books_go_on_each_shelf_that_is_high_enough),
        cmocka_unit_test(things_rest_on_things_inside_shelves),
        cmocka_unit_test(hosts_that_meet_hold_a_thing_together),
        cmocka_unit_test(what_leans_rests_on_a_slope),
        cmocka_unit_test(a_shortfall_gives_its_cause),
        cmocka_unit_test(a_pin_changes_nothing),
        cmocka_unit_test(a_thing_on_a_placement_is_on_top_or_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
