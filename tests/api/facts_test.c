/* The facts of placements, as the viewer colours by them. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#define HILL                                                                                                           \
    "'shapes': {'land': {'terrain': 'noise', 'noise': 30, 'bounds': [[0, 0], [300, 200]], 'height': [0, 20]},"         \
    " 'wet': {'noise': 20}, 'pond': {'circle': {'center': [50, 50], 'radius': 30}}}"

static StrewFactValues *must_read_fact(const Cooked *cooked, const char *name) {
    StrewFactValues *fact = strew_fact_values(
        cooked->ruleset, &(StrewCookOptions){.has_seed = true, .seed = strew_level_seed(cooked->level)}, name, NULL);
    assert_non_null(fact);
    return fact;
}

static const Placed *placed_at(const Cooked *cooked, const StrewFactValues *fact, int index) {
    const Placed *placed = cooked_find(cooked, fact->keys[index]);
    assert_non_null(placed);
    return placed;
}

static const char *text_at(const StrewFactValues *fact, int index) {
    assert_between(fact->values[index], 0, fact->text_count - 1);
    return fact->texts[(int)fact->values[index]];
}

/* A formula has copied the fact into the data of so many placements. */
static void assert_fact_is_datum(const Cooked *cooked, const char *name, const char *datum, int count) {
    StrewFactValues *fact = must_read_fact(cooked, name);
    assert_int_equal(fact->count, count);
    assert_int_equal(fact->text_count, 0);
    assert_true(count > 0);
    for (int i = 0; i < count; i++)
        assert_near(fact->values[i], placed_at(cooked, fact, i)->data[cooked_datum(cooked, datum)], 1e-3);
    strew_fact_values_free(fact);
}

static void the_list_has_the_facts_of_the_rules_sites(void **state) {
    (void)state;
    Cooked cooked = cook_text(1, "{" HILL ", 'entities': {'tree': {'size': [1, 1, 1]}}, 'rules': {"
                                 "'trees': {'on': 'area', 'shape': 'land', 'place': 'tree', 'count': 3}}}");
    char *list = strew_facts(cooked.ruleset, NULL);
    assert_contains(list, "{\"name\":\"slope\",\"unit\":\"degrees\",\"help\":\"Of the terrain");
    assert_contains(list, "\"mask.wet\"");
    assert_null(strstr(list, "mask.pond"));
    assert_null(strstr(list, "\"storey\""));
    assert_null(strstr(list, "color."));
    strew_text_free(list);

    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    assert_null(strew_fact_values(cooked.ruleset, NULL, "mask.wett", diagnostics));
    assert_contains(strew_diagnostic(diagnostics, 0).message, "\"mask.wet\"");
    assert_null(strew_fact_values(cooked.ruleset, NULL, NULL, diagnostics));
    assert_null(strew_fact_values(NULL, NULL, "slope", diagnostics));
    assert_null(strew_facts(NULL, diagnostics));
    strew_diagnostics_free(diagnostics);
    cooked_free(&cooked);
}

static void numbers_are_those_of_the_site_before_it_is_posed(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(7, "{" HILL ", 'entities': {'tree': {'parts': ['trunk', {'place': 'trunk', 'offset': [3, 2, 0]}]},"
                     " 'trunk': {'size': [1, 1, 1]}}, 'rules': {'trees': {'on': 'area', 'shape': 'land',"
                     " 'place': 'tree', 'spacing': 2, 'offset': [[-9, 9], 4, 0], 'yaw': [0, 360],"
                     " 'data': {'steep': '=slope', 'east': '=x', 'up': '=y', 'wet': '=mask.wet'}}}}");
    assert_fact_is_datum(&cooked, "slope", "steep", cooked.count);
    assert_fact_is_datum(&cooked, "x", "east", cooked.count);
    assert_fact_is_datum(&cooked, "altitude", "up", cooked.count);
    assert_fact_is_datum(&cooked, "mask.wet", "wet", cooked.count);
    cooked_free(&cooked);
}

static void a_placement_has_the_data_of_its_own_host(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(3, "{" HILL ", 'entities': {'post': {}, 'bulb': {}, 'lamp': {'parts': ['bulb', 'bulb']}}, 'rules': {"
                     "'posts': {'on': 'area', 'shape': 'land', 'place': 'post', 'count': 60, 'data': {'age': [0, 1]}},"
                     "'lamps': {'on': 'placement', 'place': 'lamp', 'where': {'rule': 'posts'}, 'chance': 0.5,"
                     " 'data': {'age': 5, 'old': '=data.age'}}}}");
    assert_fact_is_datum(&cooked, "data.age", "old", cooked_count(&cooked, "lamps", NULL));
    cooked_free(&cooked);
}

static void a_surface_has_the_facts_of_its_triangle_and_its_host(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(2, "{" HILL ", 'entities': {'rock': {'size': [2, 2, 2], 'color': '#ff8000'},"
                     " 'moss': {'size': [0.1, 0.1, 0.1]}}, 'rules': {"
                     "'rocks': {'on': 'area', 'shape': 'land', 'place': 'rock', 'count': 40, 'rotate': [[0, 90], 0, 0],"
                     " 'data': {'age': [0, 1], 'steep': '=slope'}},"
                     "'moss': {'on': 'surface', 'place': 'moss', 'where': {'rule': 'rocks'}, 'density': 2,"
                     " 'data': {'age': 5, 'old': '=data.age', 'steep': '=slope', 'green': '=color.green'}}}}");
    const int moss = cooked_count(&cooked, "moss", NULL);
    assert_fact_is_datum(&cooked, "slope", "steep", cooked.count);
    assert_fact_is_datum(&cooked, "data.age", "old", moss);
    assert_fact_is_datum(&cooked, "color.green", "green", moss);
    StrewFactValues *hosts = must_read_fact(&cooked, "rule");
    assert_int_equal(hosts->count, moss);
    assert_int_equal(hosts->text_count, 1);
    assert_string_equal(hosts->texts[0], "rocks");
    strew_fact_values_free(hosts);
    cooked_free(&cooked);
}

static void names_are_texts_and_a_site_with_none_is_left_out(void **state) {
    (void)state;
    Cooked cooked = cook_text(3, "{" HILL ", 'entities': {'tree': {'size': [1, 1, 1]}}, 'rules': {"
                                 "'reeds': {'on': 'area', 'shape': 'pond', 'place': 'tree', 'count': 20},"
                                 "'trees': {'on': 'area', 'shape': 'land', 'place': 'tree', 'count': 30,"
                                 " 'avoid': {'pond': 1}}}}");
    StrewFactValues *inside = must_read_fact(&cooked, "inside");
    assert_int_equal(inside->count, 50);
    for (int i = 0; i < inside->count; i++)
        assert_int_equal(strstr(text_at(inside, i), "pond") != NULL,
                         strcmp(placed_at(&cooked, inside, i)->rule, "reeds") == 0);
    StrewFactValues *zones = must_read_fact(&cooked, "zone");
    assert_int_equal(zones->count, 0);
    strew_fact_values_free(zones);
    strew_fact_values_free(inside);
    cooked_free(&cooked);
}

static void words_and_flags_agree_with_filters(void **state) {
    (void)state;
    Cooked cooked = cook_text(4, "{'layout': {'type': 'maze', 'cells': [9, 9]},"
                                 " 'entities': {'dot': {'kind': 'decor', 'size': [1, 1, 1]}}, 'rules': {"
                                 "'dots': {'on': 'floor', 'place': 'dot', 'yaw': [0, 360],"
                                 " 'data': {'end': \"=topology == \\u0027U\\u0027\", 'way': '=route'}}}}");
    StrewFactValues *topology = must_read_fact(&cooked, "topology"), *route = must_read_fact(&cooked, "route");
    assert_int_equal(topology->count, 81);
    assert_int_equal(route->text_count, 2);
    for (int i = 0; i < 81; i++) {
        assert_int_equal(text_at(topology, i)[0] == 'U',
                         placed_at(&cooked, topology, i)->data[cooked_datum(&cooked, "end")]);
        assert_string_equal(text_at(route, i),
                            placed_at(&cooked, route, i)->data[cooked_datum(&cooked, "way")] ? "true" : "false");
    }
    strew_fact_values_free(topology);
    strew_fact_values_free(route);
    cooked_free(&cooked);
}

static void a_building_is_one_value(void **state) {
    (void)state;
    Cooked cooked = cook_text(1, "{'layout': {'type': 'drawn', 'map': ['S......', '.##.##.', '.##.##.', '......E']},"
                                 " 'entities': {'roof': {'kind': 'floor', 'size': [4, 0.1, 4]}},"
                                 " 'rules': {'roofs': {'on': 'block', 'place': 'roof'}}}");
    StrewFactValues *blocks = must_read_fact(&cooked, "block");
    assert_int_equal(blocks->count, 8);
    assert_int_equal(blocks->text_count, 2);
    strew_fact_values_free(blocks);
    cooked_free(&cooked);
}

static void a_level_that_fails_still_has_values(void **state) {
    (void)state;
    Cooked cooked = try_cook(NULL, "{'layout': {'type': 'maze', 'cells': [3, 3]},"
                                   " 'entities': {'dot': {'kind': 'decor', 'size': [1, 1, 1]}}, 'rules': {"
                                   "'dots': {'on': 'floor', 'place': 'dot'},"
                                   "'many': {'on': 'floor', 'place': 'dot', 'count': 99}}}");
    assert_null(cooked.level);
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    StrewFactValues *steps = strew_fact_values(cooked.ruleset, NULL, "steps", diagnostics);
    assert_non_null(steps);
    assert_true(steps->count >= 9);
    assert_contains(strew_diagnostic(diagnostics, 0).message, "many");
    strew_fact_values_free(steps);
    strew_diagnostics_free(diagnostics);
    cooked_free(&cooked);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Every fact can be read, and one that all sites have comes once for each placement. */
static void check_example(const char *path) {
    Cooked cooked = cook_file(path, NULL, NULL);
    char *list = strew_facts(cooked.ruleset, NULL);
    for (char *name = list, *end; (name = strstr(name, "{\"name\":\"")) && (end = strchr(name += 9, '"'));
         name = end + 1) {
        *end = '\0';
        strew_fact_values_free(must_read_fact(&cooked, name));
    }
    StrewFactValues *fact = must_read_fact(&cooked, "y");
    uint64_t *keys = (uint64_t *)fact->keys;
    qsort(keys, (size_t)fact->count, sizeof *keys, compare_keys);
    int found = 0;
    for (int i = 0; i < fact->count; i++) {
        assert_true(i == 0 || keys[i] != keys[i - 1]);
        found += cooked_find(&cooked, keys[i]) != NULL;
    }
    assert_int_equal(found, cooked.count);
    strew_fact_values_free(fact);
    strew_text_free(list);
    cooked_free(&cooked);
}

static void greybox_examples_have_a_value_for_each_placement(void **state) {
    (void)state;
    check_example(STREW_SOURCE_FOLDER "/examples/demo.jsonc");
    check_example(STREW_SOURCE_FOLDER "/examples/camp.jsonc");
    check_example(STREW_SOURCE_FOLDER "/examples/station.jsonc");
}

static void kit_examples_have_a_value_for_each_placement(void **state) {
    (void)state;
    skip_without_shared();
    check_example(STREW_SOURCE_FOLDER "/examples/crypt.jsonc");
    check_example(STREW_SOURCE_FOLDER "/examples/village.jsonc");
    check_example(STREW_SOURCE_FOLDER "/examples/old-town.jsonc");
    check_example(STREW_SOURCE_FOLDER "/examples/hillside.jsonc");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_list_has_the_facts_of_the_rules_sites),
        cmocka_unit_test(numbers_are_those_of_the_site_before_it_is_posed),
        cmocka_unit_test(a_placement_has_the_data_of_its_own_host),
        cmocka_unit_test(a_surface_has_the_facts_of_its_triangle_and_its_host),
        cmocka_unit_test(names_are_texts_and_a_site_with_none_is_left_out),
        cmocka_unit_test(words_and_flags_agree_with_filters),
        cmocka_unit_test(a_building_is_one_value),
        cmocka_unit_test(a_level_that_fails_still_has_values),
        cmocka_unit_test(greybox_examples_have_a_value_for_each_placement),
        cmocka_unit_test(kit_examples_have_a_value_for_each_placement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
