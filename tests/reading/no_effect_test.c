/* A field that has no effect where it is written is an error, unless it also serves another use. */
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <stdio.h>

#define MAP "'layout': {'type': 'drawn', 'map': ['S...', '.##.', '...E']},"
#define STREETS "'layout': {'type': 'streets', 'cells': 2},"
#define ROOMS "'layout': {'type': 'rooms', 'start': 'hall', 'rooms': {'hall': 1}},"
#define LAND ", 'land': {'terrain': 'noise', 'noise': 20, 'bounds': [[-20, -20], [60, 60]], 'height': 9}"
#define LEVEL                                                                                                          \
    "{%s 'shapes': {'plot': {'polygon': [[0, 0], [20, 0], [20, 20]]}, 'road': {'path': [[0, 0], [30, 0]], 'width': "   \
    "3}%s}, 'entities': {'pot': {'kind': 'decor'}, 'Wall': {'kind': 'wall', 'variants': ['Wall']}, 'calm': {'kind': "  \
    "'zone'}, 'hall': {'kind': 'room', 'cells': [2, 2], 'sockets': {'0,0/N': 'd'}, 'markers': {'loot': '0,0'}}, "      \
    "'it': {%s}}, 'rules': {'a': {%s%s%s}}}"
#define FLOOR "'on': 'floor', 'place': 'pot'"
#define AREA "'on': 'area', 'shape': 'plot', 'place': 'pot', 'density': 0.1"
#define STEPS "'on': 'path', 'shape': 'road', 'place': 'pot', 'step': 4"
#define PLOTS "'on': 'path', 'shape': 'road', 'pattern': '<Wall*>'"
#define COUNT(array) (sizeof(array) / sizeof *(array))

static void assert_cooks(Cooked cooked) {
    cooked_free(&cooked);
}

static void a_rule_is_refused_only_with_the_field_and_while_it_is_on(void **state) {
    (void)state;
    static const struct {
        const char *layout, *shapes, *rule, *field, *message;
    } cases[] = {
        {"", "", AREA, ", 'align': 1", "without a terrain"},
        {"", LAND, AREA ", 'terrain': null", ", 'follow': 'sloped'", "without a terrain"},
        {MAP, LAND, "'on': 'wall', 'place': 'Wall'", ", 'follow': 'level'", "on the grid"},
        {STREETS, "", FLOOR, ", 'divide': 2", "on streets"},
        {STREETS, LAND, FLOOR, ", 'terrain': 'land'", "at junctions"},
        {"", "", STEPS ", 'side': 'center'", ", 'setback': 1", "use \"offset\""},
        {"", "", "'on': 'path', 'shape': 'plot', 'place': 'pot', 'step': 4", ", 'clearance': 1", "no \"width\""},
        {"", "", PLOTS, ", 'side': 'alternate'", "lines both sides"},
        {"", "", PLOTS, ", 'symmetric': true", "unless \"fit\""},
        {"", "", PLOTS, ", 'same': 'run'", "drawn to fit"},
        {MAP, "", FLOOR, ", 'mode': 'random'", "without \"at\""},
        {MAP, "", "'on': 'exit', 'place': 'pot'", ", 'spacing': 4", "only one site"},
        {MAP, "", "'on': 'block', 'place': 'pot'", ", 'join': 'open'", "no open sides"},
        {MAP, "", "'on': 'block', 'place': 'calm'", ", 'rise': 1", "to a zone"},
        {MAP, "", "'on': 'wall', 'place': 'pot'", ", 'fit': 'whole'", "once on each run"},
        {MAP, "", "'on': 'wall', 'pattern': '<Wall>'", ", 'distinct': true", "draws variants"},
        {MAP, "", "'on': 'floor'", ", 'place': {'ladder': 'pot'}", "it is for rules on stair"},
        {MAP, "", FLOOR ", 'count': 1", ", 'per': 'run'", "the group \"run\" does nothing"},
        {"", "", AREA ", 'yaw': [0, 9]", ", 'same': {'yaw': 'block'}", "the group \"block\" does nothing"},
        {"", "", AREA, ", 'same': 'room'", "without a \"layout\""},
        {MAP, "", FLOOR, ", 'seed': 2", "nothing to chance"},
        {"", "", AREA, ", 'seeds': {'yaw': 2}", "nothing on that channel"},
        {"", "", AREA, ", 'same': {'variant': 'cell'}", "nothing on that channel"},
        {"", "", AREA, ", 'where': {'slope': [0, 30]}", "without a terrain"},
        {"", "", AREA, ", 'where': {'not': {'room': '*'}}", "without a \"layout\""},
        {MAP, "", FLOOR, ", 'where': {'bay': 1}", "without \"divide\""},
        {ROOMS, "", "'on': 'marker', 'place': 'pot'", ", 'where': {'marker': ['loot', 'lot']}",
         "did you mean \"loot\""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_refused(cases[i].message, LEVEL, cases[i].layout, cases[i].shapes, "", cases[i].rule, cases[i].field,
                       "");
        assert_cooks(cook_text(0, LEVEL, cases[i].layout, cases[i].shapes, "", cases[i].rule, cases[i].field,
                               ", 'enabled': false"));
        if (!strstr(cases[i].field, "'place'"))
            assert_cooks(cook_text(0, LEVEL, cases[i].layout, cases[i].shapes, "", cases[i].rule, "", ""));
    }
}

static void a_value_that_asks_for_nothing_and_a_channel_of_a_part_are_allowed(void **state) {
    (void)state;
    assert_cooks(cook_text(0, LEVEL, "", "", "", AREA, ", 'align': 0, 'follow': 'default', 'terrain': null", ""));
    assert_cooks(cook_text(0, LEVEL, MAP, "", "'parts': [{'place': 'pot', 'yaw': [0, 9]}]",
                           "'on': 'floor', 'place': 'it'", ", 'seeds': {'yaw': 2}", ""));
    assert_cooks(cook_text(0, LEVEL, MAP, "", "", "'on': 'floor', 'place': 'pot*'", ", 'seeds': {'variant': 2}", ""));
}

static const char *const dead_on_a_pot[][2] = {
    {"'intensity': 5", "unless this is a light"},
    {"'steps': 3", "unless this is a zone"},
    {"'import': {'scale': 2}", "without a \"mesh\""},
    {"'trim': 0.2", "on a corner"},
    {"'angles': [80, 100]", "on a corner"},
    {"'sides': 1", "as a wall"},
    {"'instead': 'Wall'", "as a wall"},
    {"'height': 3", "in no \"stack\""},
    {"'open': 'NS'", "on a cell or a corner"},
    {"'enabled': false", "switch off the rule"},
    {"'mirror': true", "not a room"},
    {"'markers': {'loot': '0,0'}", "not a room"},
    {"'type': 'spot'", "neither a light nor a room"},
    {"'cells': [2, 2], 'size': [1, 1, 1]", "on cells"},
    {"'materials': {'*': {'emissive_strength': 4}}", "without \"emissive\""}};
#define SCATTERED "'on': 'area', 'shape': 'plot', 'place': 'it', 'density': 0.1"

static void a_field_of_an_entity_that_nothing_reads_is_refused(void **state) {
    (void)state;
    static const char *const others[][2] = {
        {"'kind': 'light', 'outer_cone': 20", "is \"spot\""},
        {"'kind': 'light', 'type': 'directional', 'range': 9", "reaches everywhere"},
        {"'kind': 'zone', 'size': [1, 1, 1]", "to a zone"},
        {"'pattern': '<Wall>', 'bind': {'unity': 'a'}", "to a storey"},
        {"'gap': 0.5, 'treads': 4", "with no \"gap\""},
        {"'variants': ['pot'], 'color': '#ff0000'", "give it to the variants"},
        {"'parts': ['calm']", "only a rule can lay"}};
    for (size_t i = 0; i < COUNT(dead_on_a_pot); i++)
        assert_refused(dead_on_a_pot[i][1], LEVEL, "", "", dead_on_a_pot[i][0], SCATTERED, "", "");
    for (size_t i = 0; i < COUNT(others); i++)
        assert_refused(others[i][1], LEVEL, "", "", others[i][0], AREA, "", "");
    assert_refused("\"sides\" does nothing", LEVEL, ROOMS, "", "'kind': 'door', 'sides': 1",
                   "'on': 'doorway', 'place': 'it'", "", "");
    assert_refused("\"gap\" does nothing to a room", LEVEL,
                   "'layout': {'type': 'rooms', 'start': 'hall', 'rooms': {'it': 1}},", "",
                   "'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/S': 'd'}, 'gap': 1", FLOOR, "", "");
}

static void what_serves_other_uses_is_not_judged(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(dead_on_a_pot); i++) {
        char kinds[200];
        snprintf(kinds, sizeof kinds, "'kinds': {'own': {%s}},", dead_on_a_pot[i][0]);
        assert_cooks(cook_text(0, LEVEL, kinds, "", "'kind': 'own'", SCATTERED, "", ""));
    }
    assert_cooks(cook_text(0, LEVEL, "'defaults': {'import': {'scale': 2}, 'trim': 1},", "", "", SCATTERED, "", ""));
    assert_cooks(cook_text(0, LEVEL, "", "", "'trim': 0.2", AREA, "", ""));
    assert_cooks(cook_text(0, LEVEL, "", "", "'trim': 0.2", SCATTERED,
                           "}, 'b': {'on': 'corner', 'shape': 'plot', 'place': 'it'", ", 'enabled': false"));
    must_write_text(STREW_SCRATCH_FOLDER "/no_effect.kit.jsonc",
                    "{\"entities\": {\"it\": {\"trim\": 0.2, \"intensity\": 3}}, \"rules\": {\"a\": {\"align\": 1}}}");
    assert_cooks(cook_text(0, LEVEL, "'include': 'no_effect.kit.jsonc',", "", "", SCATTERED, "", ""));
    assert_refused("\"sides\" does nothing", LEVEL, "'include': 'no_effect.kit.jsonc',", "", "'sides': 1", SCATTERED,
                   "", "");
}

static void a_field_of_a_shape_that_changes_no_ground_is_refused(void **state) {
    (void)state;
    assert_refused("with one octave", "{'shapes': {'a': {'noise': {'size': 9, 'octaves': 1, 'roughness': 0.9}}}}");
    assert_refused("the hill is outside",
                   "{'shapes': {'a': {'terrain': 'noise', 'noise': 9, 'height': 2, 'bounds': [[0, 0], [9, 9]], "
                   "'hills': {'center': [50, 0], 'radius': 20, 'height': 5}}}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rule_is_refused_only_with_the_field_and_while_it_is_on),
        cmocka_unit_test(a_value_that_asks_for_nothing_and_a_channel_of_a_part_are_allowed),
        cmocka_unit_test(a_field_of_an_entity_that_nothing_reads_is_refused),
        cmocka_unit_test(what_serves_other_uses_is_not_judged),
        cmocka_unit_test(a_field_of_a_shape_that_changes_no_ground_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
