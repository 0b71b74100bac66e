/* Formulas keep the promise of stability, and draw the right shares. */
#include "tests/support/dungeon.h"
#include "tests/support/editing.h"

#include <stdio.h>

/* 60 m square. It takes the variants of `tree`, and the fields of its rule. */
#define WOOD                                                                                                           \
    "{'shapes': {'field': {'polygon': [[0, 0], [60, 0], [60, 60], [0, 60]]}}, 'entities': {'oak': {}, 'ash': {},"      \
    "'elm': {}, 'tree': {'variants': %s}, 'red': {'kind': 'material'}, 'tan': {'kind': 'material'}},"                  \
    "'rules': {'trees': {'on': 'area', 'shape': 'field', 'place': 'tree', %s}}}"
#define ALIKE "['oak', 'ash']"

#define MAZE_OF                                                                                                        \
    "{'layout': {'type': 'maze', 'cells': [12, 9], 'tiers': 2, 'rooms': {'hall': 3}}, 'shapes': {'wet': {'noise': 9}," \
    "'yard': {'circle': 20}}, 'entities': {'hall': {'kind': 'room', 'cells': [3, 3]}, 'dot': {},"                      \
    "'Wall': {'kind': 'wall', 'size': [2, 1, 0.2], 'variants': ['Wall', 'Worn']},"                                     \
    "'Worn': {'kind': 'wall', 'size': [2, 1, 0.2]}}, 'rules': {'walls': {'on': 'wall', 'stack': '<Wall*>',"            \
    "'data': {'age': {'whole': [0, 3]}, 'tenth': 0.1}}, 'dots': {'place': 'dot', %s}}}"

static void assert_same_level(Cooked a, Cooked b) {
    assert_true(a.count > 0);
    assert_int_equal(differences(&a, &b), 0);
    cooked_free(&a);
    cooked_free(&b);
}

static void a_range_is_a_call_of_random(void **state) {
    (void)state;
    assert_same_level(
        cook_text(1, WOOD, ALIKE,
                  "'density': 0.2, 'yaw': [0, 360], 'scale': [0.5, 2], 'offset': [[-1, 1], [0, 3], [2, 5]],"
                  "'rotate': [[1, 9], 0, [-4, 4]], 'data': {'a': [2, 5], 'b': {'whole': [1, 6]}}"),
        cook_text(1, WOOD, ALIKE,
                  "'density': 0.2, 'yaw': '=random(0, 360)', 'scale': '=random(0.5, 2)', 'offset': ['=random(-1, 1)',"
                  "[0, 3], [2, '=5 + 0 * x']], 'rotate': ['=random(1, 9)', 0, '=random(-4, 4)'],"
                  "'data': {'a': '=random(2, 5)', 'b': {'whole': [1, '=6 + 0 * x']}}"));
}

/* Each formula gives the plain value, by way of draws of its own. */
static void a_formula_in_one_field_rerolls_no_other(void **state) {
    (void)state;
    static const char *const fields[][2] = {
        {"'density': 0.2", "'density': '=0.2 + 0 * random()'"},
        {"'chance': 0.5", "'chance': '=0.5 + 0 * random()'"},
        {"'yaw': [0, 9]", "'yaw': '=random(0, 9) + 0 * random()'"},
        {"'scale': [1, 2]", "'let': {'a': [0, 1]}, 'scale': '=0 * a + random(1, 2)'"},
        {"'material': {'red': 1, 'tan': 2}", "'material': {'red': 1, 'tan': '=2 + 0 * random()'}"},
        {"'data': {'lit': {'chance': 0.3}}", "'data': {'lit': {'chance': '=0.3 + 0 * random()'}}"},
        {"'where': {'x': [0, 50]}", "'where': {'if': '=x <= 50 and random() < 2'}"}};
    enum { COUNT = sizeof fields / sizeof *fields };
    for (int changed = 0; changed < COUNT; changed++) {
        char texts[2][600] = {"", ""};
        for (int i = 0; i < 2 * COUNT; i++)
            snprintf(texts[i % 2] + strlen(texts[i % 2]), 100, "%s,", fields[i / 2][i % 2 && i / 2 == changed]);
        assert_same_level(cook_text(2, WOOD, ALIKE, texts[0]), cook_text(2, WOOD, ALIKE, texts[1]));
    }
}

static void a_filter_is_the_same_test_as_an_if(void **state) {
    (void)state;
    static const char *const filters[][3] = {
        {"floor", "'steps': [4, 30], 'tier': 1", "steps >= 4 and steps <= 30 and tier == 1"},
        {"floor", "'any': [{'room': '*'}, {'route': true}]", "room == `*` or route"},
        {"floor", "'topology': {'not': ['I', 'room']}", "topology != `I` and not topology == `room`"},
        {"floor", "'inside': 'yard', 'mask.wet': [0.5, 1]", "inside == `yard` and mask(`wet`) >= 0.5"},
        {"face", "'storey': -1, 'bay': [0, 1]", "storey == -1 and bay < 2"},
        {"face", "'entity': 'Worn', 'facing': 'N', 'length': [8, 99]",
         "entity == `Worn` and facing == `N` and length >= 8"},
        {"face", "'data.age': 2, 'data.tenth': 0.1", "data.age == 2 and data.tenth == 0.1"},
        {"corner", "'topology': 'T'", "`T` == topology"}};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        char plain[200], formula[200];
        snprintf(plain, sizeof plain, "'on': '%s', 'where': {%s}", filters[i][0], filters[i][1]);
        snprintf(formula, sizeof formula, "'on': '%s', 'where': {'if': '=%s'}", filters[i][0], filters[i][2]);
        Cooked filtered = cook_text(3, MAZE_OF, plain);
        assert_true(cooked_count(&filtered, "dots", NULL) > 0);
        assert_same_level(filtered, cook_text(3, MAZE_OF, formula));
    }
}

#define DRAWS                                                                                                          \
    "'density': 0.5, 'let': {'age': [0, 1]}, 'scale': '=1 + random()',"                                                \
    "'data': {'a': '=age', 'b': '=age', 'c': '=random() - random()'}"

static void a_seed_rerolls_its_own_channel(void **state) {
    (void)state;
    Cooked first = cook_text(4, WOOD, ALIKE, DRAWS), lets = cook_text(4, WOOD, ALIKE, DRAWS ", 'seeds': {'let': 1}"),
           scales = cook_text(4, WOOD, ALIKE, DRAWS ", 'seeds': {'scale': 1}");
    double squares = 0;
    assert_true(first.count == lets.count && first.count == scales.count);
    for (int i = 0; i < first.count; i++) {
        const Placed *own = &first.placed[i], *let = &lets.placed[i], *scale = &scales.placed[i];
        assert_true(own->data[0] == own->data[1] && own->data[2] == let->data[2]);
        assert_true(own->data[0] != let->data[0] && own->scale[0] == let->scale[0]);
        assert_true(own->data[0] == scale->data[0] && own->scale[0] != scale->scale[0]);
        squares += own->data[2] * own->data[2];
    }
    assert_near(squares / first.count, 1.0 / 6, 0.02);
    cooked_free(&first);
    cooked_free(&lets);
    cooked_free(&scales);
}

static void a_group_shares_its_draws(void **state) {
    (void)state;
    Cooked cooked = cook_text(4, WOOD, ALIKE, DRAWS ", 'same': {'let': 'cell', 'scale': 'level'}");
    for (const Placed *a = cooked.placed; a < cooked.placed + 100; a++)
        for (const Placed *b = a + 1; b < cooked.placed + cooked.count; b++) {
            const bool together = (int)(a->position[0] / 4) == (int)(b->position[0] / 4) &&
                                  (int)(a->position[2] / 4) == (int)(b->position[2] / 4);
            assert_true((a->data[0] == b->data[0]) == together && a->scale[0] == b->scale[0]);
        }
    cooked_free(&cooked);
}

static int count_west(const Cooked *cooked, const char *entity) {
    int count = 0;
    EACH_PLACED(tree, *cooked, "trees") {
        count += tree->position[0] < 30 && (!entity || strcmp(tree->entity, entity) == 0);
    }
    return count;
}

static void weights_give_their_shares_and_disturb_no_other_pair(void **state) {
    (void)state;
    Cooked first = cook_text(5, WOOD, "{'oak': '=x < 30 ? 6 : -1', 'ash': 1, 'elm': '=3 + 0 * z'}", "'density': 4"),
           second = cook_text(5, WOOD, "{'oak': '=random(0, 9)', 'ash': 1, 'elm': '=3 + 0 * z'}", "'density': 4"),
           drawn = cook_text(5, WOOD, "{'oak': '=random() < 0.5', 'ash': 1}", "'density': 4"),
           bare = cook_text(5, WOOD, "{'oak': '=x < 30'}", "'density': 4");
    const double west = count_west(&first, NULL);
    assert_near(count_west(&first, "oak") / west, 0.6, 0.02);
    assert_near(count_west(&first, "elm") / west, 0.3, 0.02);
    assert_int_equal(cooked_count(&first, NULL, "oak"), count_west(&first, "oak"));
    assert_near(count_west(&drawn, "oak") / west, 0.25, 0.02);
    assert_int_equal(bare.count, (int)west);
    assert_int_equal(first.count, second.count);
    for (int i = 0; i < first.count; i++)
        if (strcmp(first.placed[i].entity, "oak") != 0 && strcmp(second.placed[i].entity, "oak") != 0)
            assert_string_equal(first.placed[i].entity, second.placed[i].entity);
    cooked_free(&first);
    cooked_free(&second);
    cooked_free(&drawn);
    cooked_free(&bare);
}

static void a_density_gives_its_count_and_raising_it_only_adds(void **state) {
    (void)state;
    static const struct {
        const char *fields;
        double west, east;
    } steps[] = {{"'density': '=x < 30 ? 0.1 : -1'", 180, 0},
                 {"'density': '=ramp(x, 0, 0.2, 60, 0.6)'", 540, 900},
                 {"'density': 0.7", 1260, 1260},
                 {"'density': '=x < 30 ? 5 : random(0.7, 1.3)'", 9000, 1800}};
    Cooked last = {0};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        Cooked cooked = cook_text(6, WOOD, ALIKE, steps[i].fields);
        assert_near(count_west(&cooked, NULL), steps[i].west, 4 * sqrt(steps[i].west));
        assert_near(cooked.count - count_west(&cooked, NULL), steps[i].east, 4 * sqrt(steps[i].east));
        assert_true(!i || differences(&last, &cooked) == cooked.count - last.count);
        cooked_free(&last);
        last = cooked;
    }
    cooked_free(&last);
}

static void a_drawn_chance_is_not_held_against_itself(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(7, WOOD, ALIKE, "'density': 4, 'chance': '=random()', 'where': {'if': '=random() < 0.5'}");
    assert_near(cooked.count, 3600, 240);
    cooked_free(&cooked);
}

static void a_density_that_comes_to_nothing_places_nothing(void **state) {
    (void)state;
    static const char *const rules[] = {"'on': 'floor', 'density': '=1 - 1'", "'on': 'floor', 'density': '=0 * x'",
                                        "'on': 'area', 'density': '=1 - 1', 'spacing': 2",
                                        "'on': 'area', 'density': '=min(x, 0)', 'spacing': 2"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        Cooked cooked = cook_text(0, MAZE_OF, rules[i]);
        assert_int_equal(cooked_count(&cooked, "dots", NULL), 0);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_is_a_call_of_random),
        cmocka_unit_test(a_formula_in_one_field_rerolls_no_other),
        cmocka_unit_test(a_filter_is_the_same_test_as_an_if),
        cmocka_unit_test(a_seed_rerolls_its_own_channel),
        cmocka_unit_test(a_group_shares_its_draws),
        cmocka_unit_test(weights_give_their_shares_and_disturb_no_other_pair),
        cmocka_unit_test(a_density_gives_its_count_and_raising_it_only_adds),
        cmocka_unit_test(a_drawn_chance_is_not_held_against_itself),
        cmocka_unit_test(a_density_that_comes_to_nothing_places_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
