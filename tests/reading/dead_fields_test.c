/* What a user writes either has its effect or is pointed at. */
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <stdio.h>

#define PLOT "'plot': {'polygon': [[0, 0], [40, 0], [40, 40], [0, 40]]}"
#define HILL "{'terrain': 'noise', 'noise': 20, 'bounds': [[-20, -20], [60, 60]], 'height': [10, 40]}"
#define GRASS                                                                                                          \
    "{'shapes': {" PLOT "%s}, 'entities': {'grass': {}, 'paving': {'kind': 'floor'}}, 'rules': {'grass': {'on': "      \
    "'area', 'shape': 'plot', 'place': 'grass', 'density': 1%s}%s}}"
#define MAP "{'layout': {'type': 'drawn', 'map': %s}, 'entities': {'Wall': {'kind': 'wall'}%s}, 'rules': {%s}}"
#define WITH_DATA                                                                                                      \
    "{'layout': {'type': 'drawn', 'map': ['.']}, 'entities': {'a': {}}, 'rules': {'a': {'on': 'floor', 'place': 'a', " \
    "'data': {'id': %s}}}%s}"
#define FACADES "'facades': {'on': 'wall', 'stack': '<Wall>', 'storeys': 3, 'where': {'behind': 'block'}}"

static void assert_warns(const char *part, Cooked cooked) {
    assert_contains(cooked.messages, part);
    cooked_free(&cooked);
}

static void a_made_floor_is_avoided_as_its_shape(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, GRASS, ", 'yard': {'polygon': [[0, 0], [20, 0], [20, 40], [0, 40]]}", ", 'avoid': {'paved': 2}",
                  ", 'paved': {'on': 'floor', 'shape': 'yard', 'place': 'paving'}");
    assert_between(cooked_count(&cooked, "grass", NULL), 620, 820);
    for (int i = 0; i < cooked.count; i++)
        assert_true(strcmp(cooked.placed[i].rule, "grass") != 0 || cooked.placed[i].position[0] >= 22);
    cooked_free(&cooked);
}

static void a_shape_that_cannot_mean_one_thing_is_refused(void **state) {
    (void)state;
    assert_refused("several terrains", GRASS, ", 'north': " HILL ", 'south': " HILL, "", "");
    assert_refused("is a mask, but", GRASS, ", 'woods': {'noise': 9}", ", 'avoid': {'woods': 1}", "");
    assert_refused("is a mask, but", GRASS, ", 'woods': {'noise': 9}", ", 'where': {'inside': 'woods'}", "");
    assert_refused("both a shape and a rule", GRASS, "", ", 'avoid': {'plot': 1}",
                   ", 'plot': {'on': 'area', 'shape': 'plot', 'place': 'grass', 'count': 2}");
    assert_refused("give it a \"width\"", GRASS, ", 'line': {'path': [[0, 0], [9, 9]]}", "",
                   ", 'on': {'on': 'area', 'shape': 'line', 'place': 'grass', 'count': 2}");
    must_write_text(STREW_SCRATCH_FOLDER "/styled.svg",
                    "<svg><rect width='9' height='9' style='transform: translate(5px, 0)'/></svg>");
    assert_refused("write it as an attribute", GRASS, ", 'drawn': {'file': 'styled.svg'}", "", "");
}

static void a_moved_corner_post_stands_on_the_ground(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, "{'shapes': {" PLOT ", 'hill': " HILL
                                 "}, 'entities': {'post': {}}, 'rules': {'posts': {'on': 'corner', 'shape': 'plot', "
                                 "'place': 'post', 'offset': [8, 0, 0]},"
                                 "'pegs': {'on': 'placement', 'place': 'post', 'where': {'rule': 'posts'}, 'terrain': "
                                 "'hill', 'offset': [0.001, 0, 0]}}}");
    double sum = 0;
    for (int i = 0; i < cooked.count; i++)
        sum += cooked.placed[i].position[1] * (strcmp(cooked.placed[i].rule, "posts") == 0 ? 1 : -1);
    assert_int_equal(cooked.count, 8);
    assert_near(sum, 0, 0.02);
    cooked_free(&cooked);
}

static void fields_of_a_layout_that_would_be_lost_are_refused(void **state) {
    (void)state;
    assert_refused("across the end of a stair", MAP, "[['S.>.'], ['###E']], 'closed': ['1,0/E']", "", "");
    assert_refused("same building", MAP, "['##', '..'], 'buildings': {'0,0': 5, '1,0': 3}", "", FACADES);
    assert_refused("rises into the one above", MAP, "[['#.'], ['#.']], 'stairs': 0", "", FACADES);
    assert_refused("a legend names zones and rooms", MAP, "['S.wE'], 'legend': {'w': 'Wall'}", "", "");
    assert_refused("a tab means nothing", MAP, "['S\\t.E']", "", "");
    assert_warns("until a rule has a \"stack\"", cook_text(0, MAP, "['#.'], 'buildings': {'0,0': 5}", "", ""));
}

static void fields_of_rules_and_entities_that_would_be_lost_are_pointed_at(void **state) {
    (void)state;
    assert_refused("\"align\" does nothing", MAP, "['.']", "", "'a': {'on': 'wall', 'place': 'Wall', 'align': 1}");
    assert_refused("does nothing to a zone", MAP, "['.']", ", 'calm': {'kind': 'zone'}",
                   "'a': {'on': 'floor', 'place': 'calm', 'yaw': 9}");
    assert_refused("give it to the variants", MAP, "['.']", ", 'any': {'variants': ['Wall'], 'cost': 5}", "");
    assert_refused("would be decor", MAP, "['.']", ", 'oak': {}, 'any': {'kind': 'prop', 'variants': ['oak']}", "");
    assert_warns("too low",
                 cook_text(0, MAP, "['#.']", "", "'a': {'on': 'wall', 'stack': '[Wall]3<Wall>', 'storeys': 2}"));
    assert_warns(
        "no mesh has a material",
        cook_text(0, MAP, "['.']", ", 'red': {'kind': 'material', 'materials': {'wod': {'color': '#ff0000'}}}", ""));
    assert_warns("only lends its look", cook_text(0, MAP, "['.']", ", 'red': {'kind': 'material', 'color': '#ff0000'}",
                                                  "'a': {'on': 'floor', 'place': 'red'}"));
}

static void a_whole_number_in_data_is_exact_or_refused(void **state) {
    (void)state;
    static const char *const values[] = {
        "16777217",     "-123456789", "{'whole': 16777217}", "{'whole': [0, 16777218]}", "{'whole': [-20000000, 0]}",
        "[0, 16777217]"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        assert_refused("cannot hold", "{'entities': {'a': {'data': {'id': %s}}}}", values[i]);
        assert_refused("cannot hold", "{'kinds': {'k': {'data': {'id': %s}}}, 'entities': {'a': {'kind': 'k'}}}",
                       values[i]);
        assert_refused("cannot hold", "{'entities': {'a': {}, 'b': {'parts': {'place': 'a', 'data': {'id': %s}}}}}",
                       values[i]);
        assert_refused("cannot hold", WITH_DATA, values[i], "");
    }
    Cooked cooked = cook_text(0, WITH_DATA, "16777218, 'b': {'whole': [0, 16777216]}, 'c': 0.1", "");
    assert_near(cooked.placed[0].data[cooked_datum(&cooked, "id")], 16777218, 0);
    char pin[200];
    snprintf(pin, sizeof pin,
             "{\"strew\": 1, \"edits\": {\"%016llx\": {\"rule\": \"a\", \"pin\": {\"place\": \"a\", \"data\": {\"id\": "
             "16777217}}}}}",
             (unsigned long long)cooked.placed[0].key);
    must_write_text(STREW_SCRATCH_FOLDER "/dead_fields.edits.jsonc", pin);
    assert_refused("cannot hold 16777217", WITH_DATA, "1", ", 'edits': 'dead_fields.edits.jsonc'");
    cooked_free(&cooked);
}

static void a_disabled_variant_is_never_drawn(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, MAP, "['.........']",
                  ", 'Cracked': {'kind': 'wall', 'enabled': false}, 'Any': {'variants': ['Wall', 'Cracked']}",
                  "'a': {'on': 'wall', 'pattern': '<Any>'}");
    assert_int_equal(cooked_count(&cooked, NULL, "Wall"), 20);
    cooked_free(&cooked);
}

static void props_on_a_column_have_keys_of_their_own(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, MAP, "['#', '.']", ", 'Landing': {'kind': 'wall', 'size': [4, 2, 0.3]}, 'lamp': {}",
        FACADES
        ", 'stairs': {'on': 'face', 'stack': '<Landing>', 'at': ['0,0/S']}, 'lamps': {'on': 'face', 'place': 'lamp'}");
    assert_int_equal(cooked_count(&cooked, "lamps", NULL), 6);
    for (int i = 1; i < cooked.count; i++)
        assert_true(cooked.placed[i - 1].key < cooked.placed[i].key);
    cooked_free(&cooked);
}

static void a_misspelt_override_is_refused(void **state) {
    (void)state;
    const char *text = "{\"strew\": 1, \"entities\": {\"oak\": {\"cost\": 2}}}";
    const char *sets[] = {"entities.oak.cots=null", "entities.oaks=null", "entities.oaks.cost=3",
                          "entities.oak.cost=null", "entities.elm.kind=prop"};
    for (int i = 0; i < 5; i++) {
        StrewRuleset *ruleset =
            strew_load_memory(text, strlen(text), "set.jsonc", &(StrewLoadOptions){sets + i, 1}, NULL);
        assert_int_equal(ruleset != NULL, i >= 3);
        strew_ruleset_free(ruleset);
    }
}

static void a_schema_replaces_only_a_schema(void **state) {
    (void)state;
    const char *path = STREW_SCRATCH_FOLDER "/dead_fields.json";
    must_write_text(path, "{\"strew\": 1}");
    assert_null(strew_schema(STREW_RULESET_SCHEMA, path, NULL));
    assert_string_equal(must_read(path, NULL), "{\"strew\": 1}");
    remove(path);
    for (int i = 0; i < 2; i++) {
        char *text = strew_schema(STREW_RULESET_SCHEMA, path, NULL);
        assert_non_null(text);
        strew_text_free(text);
    }
}

static void a_level_file_has_expanded_bindings_and_only_the_streets_that_exist(void **state) {
    (void)state;
    const char *path = STREW_SCRATCH_FOLDER "/dead_fields_level.json";
    Cooked cooked = cook_text(
        0, "{'params': {'game': '/Game/Town'}, 'layout': {'type': 'streets', 'cells': 2}, 'entities': {'post': "
           "{'properties': {'id': 8926484042661614526}, 'bind': {'unreal': '$game/SM_Post'}}}, 'rules': {'a': {'on': "
           "'entry', 'place': 'post'}}}");
    assert_true(strew_export(cooked.level, &path, 1, NULL, NULL));
    const char *text = must_read(path, NULL);
    assert_contains(text, "\"/Game/Town/SM_Post\"");
    assert_contains(text, ":8926484042661614526}");
    /* Four junctions are joined by three streets, which take six of their sixteen sides. */
    int closed = 0;
    for (const char *at = strstr(text, "\"junctions\""); (at = strstr(at + 1, "null")) != NULL;)
        closed++;
    assert_int_equal(closed, 10);
    cooked_free(&cooked);
}

static void a_colour_alone_keeps_the_rest_of_its_material(void **state) {
    (void)state;
    const char *path = STREW_SCRATCH_FOLDER "/dead_fields.gltf";
    Cooked cooked = cook_text(
        0, "{'layout': {'type': 'drawn', 'map': ['.']}, 'defaults': {'materials': {'*': {'roughness': 0.125}}}, "
           "'entities': {'pot': {'materials': {'*': '#ff8800'}}}, 'rules': {'a': {'on': 'floor', 'place': 'pot'}}}");
    assert_true(strew_export(cooked.level, &path, 1, NULL, NULL));
    assert_contains(must_read(path, NULL), "\"roughnessFactor\":0.125");
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_colour_alone_keeps_the_rest_of_its_material),
        cmocka_unit_test(a_level_file_has_expanded_bindings_and_only_the_streets_that_exist),
        cmocka_unit_test(a_made_floor_is_avoided_as_its_shape),
        cmocka_unit_test(a_shape_that_cannot_mean_one_thing_is_refused),
        cmocka_unit_test(a_moved_corner_post_stands_on_the_ground),
        cmocka_unit_test(fields_of_a_layout_that_would_be_lost_are_refused),
        cmocka_unit_test(fields_of_rules_and_entities_that_would_be_lost_are_pointed_at),
        cmocka_unit_test(a_whole_number_in_data_is_exact_or_refused),
        cmocka_unit_test(a_disabled_variant_is_never_drawn),
        cmocka_unit_test(props_on_a_column_have_keys_of_their_own),
        cmocka_unit_test(a_misspelt_override_is_refused),
        cmocka_unit_test(a_schema_replaces_only_a_schema)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
