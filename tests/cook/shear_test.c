/* What no instance can show is an error, and all that one can show still cooks. */
#include "tests/support/editing.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define LEVEL                                                                                                          \
    "{'layout': {'type': 'drawn', 'map': ['SE']}, 'entities': {'plank': {'size': [2, 1, 0.1]}, %s}, 'rules': {%s}}"
#define TURNED "'c': {'parts': [{'place': 'plank', 'yaw': 45}]}"
#define SCALED(scale) "'a': {'on': 'entry', 'place': 'c', 'scale': " scale "}"
#define WALLS "'a': {'on': 'wall', 'pattern': '<c>'}"

static void assert_cooks(const char *entities, const char *rules) {
    Cooked cooked = cook_text(0, LEVEL, entities, rules);
    assert_true(cooked.count > 0);
    cooked_free(&cooked);
}

static void a_turned_part_under_an_uneven_scale_is_refused(void **state) {
    (void)state;
    /* An end of the plank belongs at 2.12, -0.71 and would be at 1.41, -1.41. */
    assert_refused("would shear the turned part \"plank\" by 1.001 m at 0,0, which no instance can show: the rule's "
                   "\"scale\" stretches \"c\" by [3, 1, 1]",
                   LEVEL, TURNED, SCALED("[3, 1, 1]"));
    assert_refused("by 1.001 m", LEVEL, TURNED, SCALED("[-3, 1, 1]"));
    assert_refused("would shear", LEVEL, "'c': {'parts': [{'place': 'plank', 'rotate': [0, 0, 20]}]}",
                   SCALED("[1, 2, 1]"));
    assert_refused(
        "a part's \"scale\" stretches \"inner\"", LEVEL,
        "'inner': {'parts': [{'place': 'plank', 'chance': 0}, 'plank', {'place': 'plank', 'yaw': [10, 80]}]}, "
        "'c': {'parts': ['plank', {'place': 'inner', 'scale': [1, 1, 2]}]}",
        SCALED("1"));
    assert_refused("its slot stretches \"c\"", LEVEL,
                   "'c': {'kind': 'wall', 'size': [3, 4, 0.2], 'parts': [{'place': 'plank', 'yaw': 30}]}", WALLS);
}

static void what_an_instance_can_show_cooks(void **state) {
    (void)state;
    assert_cooks(TURNED, SCALED("[0.5, 3]"));
    assert_cooks(TURNED, SCALED("[2, 5, 2]"));
    assert_cooks(TURNED, SCALED("[-2, 1, 2]"));
    assert_cooks(TURNED, SCALED("[1.004, 1, 1]"));
    assert_cooks("'c': {'parts': [{'place': 'plank', 'yaw': 45, 'chance': 0}, {'place': 'plank', 'yaw': 90}]}",
                 SCALED("[3, 1, 1]"));
    assert_cooks("'c': {'parts': [{'place': 'plank', 'yaw': 45, 'scale': [3, 1, 1]}]}", SCALED("2"));
    assert_cooks("'glow': {'kind': 'light'}, 'c': {'parts': [{'place': 'glow', 'yaw': 45}]}", SCALED("[3, 1, 1]"));
    assert_cooks("'c': {'kind': 'wall', 'size': [4, 4, 0.2], 'parts': [{'place': 'plank', 'yaw': 30}]}", WALLS);

    Cooked cooked = cook_text(
        0, LEVEL, "'c': {}",
        SCALED("[3, 1, 1]") ", 'b': {'on': 'placement', 'where': {'rule': 'a'}, 'place': 'plank', 'yaw': 45}");
    for (int i = 0; i < cooked.count; i++)
        assert_near(cooked.placed[i].scale[0], strcmp(cooked.placed[i].rule, "a") == 0 ? 3 : 1, 0);
    cooked_free(&cooked);
}

static void a_turned_import_under_an_uneven_scale_is_refused(void **state) {
    (void)state;
    static const float corners[] = {0, 0, 0, 0, 1, 1, 1, 0, 0};
    must_write(STREW_SCRATCH_FOLDER "/shear.bin", corners, sizeof corners);
    must_write_text(
        STREW_SCRATCH_FOLDER "/shear.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}], "
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], \"accessors\": "
        "[{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}], \"bufferViews\": "
        "[{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"uri\": \"shear.bin\", \"byteLength\": 36}]}");
    assert_refused("would shear this turned mesh", LEVEL,
                   "'c': {'mesh': 'shear.gltf', 'import': {'rotate': [0, 30, 0]}}", SCALED("[2, 1, 1]"));
    assert_cooks("'c': {'mesh': 'shear.gltf', 'import': {'rotate': [0, 30, 0], 'scale': [1, 2, 3]}}",
                 SCALED("[2, 1, 2]"));
    assert_cooks("'c': {'mesh': 'shear.gltf', 'import': {'rotate': [90, 0, 0], 'front': '+X'}}", SCALED("[2, 1, 3]"));
}

static void an_edit_that_would_shear_a_part_is_refused(void **state) {
    (void)state;
    remove(STREW_SCRATCH_FOLDER "/shear.edits.jsonc");
    Cooked cooked = cook_text(0, LEVEL, "'c': {'parts': ['plank']}",
                              SCALED("[3, 1, 1]") "}, 'edits': 'shear.edits.jsonc', 'params': {");
    char key[17];
    snprintf(key, sizeof key, "%016" PRIx64, cooked.placed[0].key);
    assert_contains(must_refuse_edit(&cooked, (StrewEdit){STREW_NUDGE, key, .turn = 45}), "would shear");
    must_edit(&cooked, NULL, (StrewEdit){STREW_NUDGE, key, .turn = 90});
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_turned_part_under_an_uneven_scale_is_refused),
                                       cmocka_unit_test(what_an_instance_can_show_cooks),
                                       cmocka_unit_test(a_turned_import_under_an_uneven_scale_is_refused),
                                       cmocka_unit_test(an_edit_that_would_shear_a_part_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
