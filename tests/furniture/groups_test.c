/* Parts that are placed by `side`, and measuring to entities. */
#include "tests/furniture/blocks.h"

#define THINGS                                                                                                         \
    "'tile': 5, 'agent': {'radius': 0.3}, 'shapes': {'spot': {'points': [[0, 0]]}, 'plot': {'polygon': [[0, 0], [9, "  \
    "0], [9, 9], [0, 9]]}}, "                                                                                          \
    "'entities': {'bed': {'kind': 'prop', 'size': [1.4, 0.6, 2], 'keep_clear': 0.6}, 'stand': {'kind': 'prop', "       \
    "'size': [0.4, 0.5, 0.4]}, "                                                                                       \
    "'chest': {'kind': 'prop', 'size': [0.8, 0.4, 0.4], 'variants': ['chest', 'stand']}, 'dot': {'size': [0.02, "      \
    "0.02, 0.02]}, "                                                                                                   \
    "'Wall': {'kind': 'wall', 'size': [1, 2.6, 0.2]}, 'group': {%s}}, "
#define ALONE "{" THINGS "'rules': {'one': {'on': 'point', 'shape': 'spot', 'place': 'group'}}}"
#define SLEEP "'parts': ['bed', {'place': 'stand', 'side': 'left'}, {'place': 'stand', 'side': 'right'}]"
#define FURNISHED(rules)                                                                                               \
    "{" THINGS "'rules': {'walls': {'on': 'wall', 'shape': 'plot', 'pattern': '<Wall>'}, "                             \
    "'beds': {'on': 'area', 'shape': 'plot', 'against': 'wall', 'place': 'group', 'count': 2}, " rules "}}"
#define DOTS(more) "'dots': {'on': 'area', 'shape': 'plot', 'place': 'dot', 'density': 8, " more "}"

static void assert_at(const Cooked *cooked, const char *entity, double x, double y, double z) {
    EACH_BLOCK (*cooked, placed)
        if (is_a(placed, entity) &&
            fabs(placed->position[0] - x) + fabs(placed->position[1] - y) + fabs(placed->position[2] - z) < 1e-4)
            return;
    fail_msg("no %s is at %g, %g, %g", entity, x, y, z);
}

static void parts_go_on_their_sides(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, ALONE,
        "'parts': [{'place': 'bed', 'offset': [1, 0, 0]}, {'place': 'stand', 'side': 'left', 'setback': 0.1}, "
        "{'place': 'stand', 'side': 'left'}, {'place': 'stand', 'side': 'right', 'offset': [0, 0, 0.5]}, "
        "{'place': 'chest', 'side': 'front', 'setback': -0.1}, {'place': 'dot', 'side': 'top'}, "
        "{'place': 'stand', 'side': 'back'}, {'place': 'stand', 'side': 'back'}]");
    assert_at(&cooked, "stand", 0, 0, -0.8);
    assert_at(&cooked, "stand", -0.4, 0, -0.8);
    assert_at(&cooked, "stand", 1.9, 0, -0.3);
    assert_at(&cooked, "stand", 0.8, 0, -1.2);
    assert_at(&cooked, "stand", 1.2, 0, -1.2);
    assert_at(&cooked, "chest", 1, 0, 1.1);
    assert_at(&cooked, "dot", 1, 0.6, 0);
    assert_near(fabsf(first_placed(&cooked, "chest")->rotation[1]), 1, 1e-6);
    cooked_free(&cooked);
    cooked = cook_text(
        0, ALONE,
        "'kind': 'prop', 'size': [2, 1, 1], 'color': '#808080', 'parts': [{'place': 'stand', 'side': 'right'}]");
    assert_at(&cooked, "stand", 1.2, 0, -0.3);
    cooked_free(&cooked);
}

static void a_side_that_cannot_work_is_refused(void **state) {
    (void)state;
    assert_refused("nothing to be beside", ALONE, "'parts': [{'place': 'bed', 'side': 'left'}]");
    assert_refused("without a \"side\"", ALONE, "'parts': ['bed', {'place': 'stand', 'setback': 1}]");
    assert_refused("cannot be formulas", ALONE,
                   "'parts': ['bed', {'place': 'stand', 'side': 'left', 'yaw': '=random(0, 9)'}]");
}

static void a_group_backs_onto_a_wall_and_keeps_clear(void **state) {
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        Cooked cooked = cook_text(
            seed, FURNISHED("'junk': {'on': 'area', 'shape': 'plot', 'place': 'chest', 'density': 3}"), SLEEP);
        EACH_OF (cooked, "beds", part) {
            double back[3], front[3];
            block_point(part, 0, 0, -1, back);
            assert_near(fmin(fmin(back[0], 9 - back[0]), fmin(back[2], 9 - back[2])), 0.1, 1e-3);
            assert_overlaps_nothing(&cooked, part);
            block_point(part, 0, 0, 1.55, front);
            EACH_BLOCK (cooked, other)
                assert_true(!is_a(part, "bed") || ground_distance(other, front) > 0);
        }
        cooked_free(&cooked);
    }
}

static double nearest(const Cooked *cooked, const Placed *from, const char *entity) {
    double least = INFINITY;
    EACH_BLOCK (*cooked, other)
        least = is_a(other, entity) ? fmin(least, ground_distance(other, from->position)) : least;
    return least;
}

/* The parts of one rule, and the wholes of another. */
#define CHESTS "'chests': {'on': 'area', 'shape': 'plot', 'place': 'chest*', 'count': 6}, "

static void an_entity_is_measured_to_wherever_it_is(void **state) {
    (void)state;
    for (int seed = 0; seed < 4; seed++) {
        Cooked all = cook_text(seed, FURNISHED(CHESTS DOTS("")), SLEEP),
               far = cook_text(seed, FURNISHED(CHESTS DOTS("'avoid': {'stand': 1}")), SLEEP),
               near = cook_text(seed, FURNISHED(CHESTS DOTS("'near': {'chest*': 1}")), SLEEP),
               told = cook_text(
                   seed, FURNISHED(CHESTS DOTS("'data': {'gap': '=min(distance(\\u0027stand\\u0027), 2)'}")), SLEEP);
        EACH_OF (all, "dots", dot) {
            const double stand = nearest(&all, dot, "stand");
            assert_int_equal(cooked_find(&far, dot->key) != NULL, stand > 1);
            assert_int_equal(cooked_find(&near, dot->key) != NULL, fmin(stand, nearest(&all, dot, "chest")) < 1);
            assert_near(cooked_find(&told, dot->key)->data[0], fmin(fmax(stand, 0), 2), 1e-4);
        }
        assert_tiles_equal(&far, seed);
        assert_tiles_equal(&told, seed);
        cooked_free(&all);
        cooked_free(&far);
        cooked_free(&near);
        cooked_free(&told);
    }
}

static void a_recook_follows_what_is_measured_to(void **state) {
    (void)state;
    static const char level[] = FURNISHED(
        "'chests': {'on': 'area', 'shape': 'plot', 'place': '%s', 'count': 4}, " DOTS("'avoid': {'stand': 1}"));
    Cooked first = cook_text(0, level, SLEEP, "chest"), second = cook_text(0, level, SLEEP, "stand");
    const StrewCookOptions options = {.has_seed = true};
    StrewLevel *earlier = strew_recook(NULL, first.ruleset, &options, NULL),
               *later = strew_recook(earlier, second.ruleset, &options, NULL);
    assert_true(strew_level_hash(later) == strew_level_hash(second.level));
    strew_level_free(earlier);
    strew_level_free(later);
    cooked_free(&first);
    cooked_free(&second);
}

static void furniture_avoids_with_its_footprint(void **state) {
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        Cooked cooked =
            cook_text(seed,
                      FURNISHED("'chests': {'on': 'area', 'shape': 'plot', 'against': 'wall', 'place': 'chest', "
                                "'count': 8, 'avoid': {'bed': 1.5}}"),
                      SLEEP);
        EACH_OF (cooked, "chests", chest)
            EACH_OF (cooked, "beds", bed)
                assert_true(!is_a(bed, "bed") || blocks_distance(chest, bed) > 1.5 - 1e-4);
        cooked_free(&cooked);
    }
}

static void measuring_in_a_circle_or_to_nothing_is_refused(void **state) {
    (void)state;
    assert_refused("depend on each other",
                   FURNISHED(DOTS("'avoid': {'chest': 1}") ", 'chests': {'on': 'area', 'shape': 'plot', 'place': "
                                                           "'chest', 'count': 1, 'avoid': {'dot': 1}}"),
                   SLEEP);
    assert_refused("no other rule places \"dot\"", FURNISHED(DOTS("'avoid': {'dot': 1}")), SLEEP);
    assert_refused("did you mean \"stand\"", FURNISHED(DOTS("'avoid': {'stnd': 1}")), SLEEP);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_go_on_their_sides),
        cmocka_unit_test(a_side_that_cannot_work_is_refused),
        cmocka_unit_test(a_group_backs_onto_a_wall_and_keeps_clear),
        cmocka_unit_test(an_entity_is_measured_to_wherever_it_is),
        cmocka_unit_test(a_recook_follows_what_is_measured_to),
        cmocka_unit_test(furniture_avoids_with_its_footprint),
        cmocka_unit_test(measuring_in_a_circle_or_to_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
