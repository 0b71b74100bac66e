/* Reading rulesets: what is merged, and what is refused with which message. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#include <stdio.h>

#define ONE_CELL "'layout': {'type': 'drawn', 'map': ['.']}"

static void write_file(const char *name, const char *text) {
    char path[1024];
    snprintf(path, sizeof path, STREW_SCRATCH_FOLDER "/%s", name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    for (; *text; text++)
        fputc(*text == '\'' ? '"' : *text, file);
    fclose(file);
}

static void all_errors_come_at_once_with_place_and_advice(void **state) {
    (void)state;
    Cooked cooked = try_cook(NULL, "{'strew': 1, " ONE_CELL
                                   ",\n'entities': {'crate': {'knid': 'prop'}},\n'rules': {'a': {'on': 'flor', "
                                   "'place': 'crate'},\n'b': {'on': 'floor', 'place': 'crat', 'chance': 2}}}");
    assert_null(cooked.level);
    assert_contains(cooked.messages, "test.jsonc:2:24: error: unknown entity field \"knid\"; did you mean \"kind\"?");
    assert_contains(cooked.messages, "did you mean \"floor\"?");
    assert_contains(cooked.messages, "test.jsonc:4:31: error:");
    assert_contains(cooked.messages, "did you mean \"crate\"?");
    assert_contains(cooked.messages, "\"chance\" must be from 0 to 1, not 2");
    assert_contains(cooked.messages, "\n                         ^\n");
    cooked_free(&cooked);
}

static void duplicates_cycles_and_newer_formats_are_refused(void **state) {
    (void)state;
    assert_refused("twice", "{'seed': 1, 'seed': 2}");
    assert_refused("twice", "{'seed': 1, 'SEED': 2}");
    assert_refused("format 2", "{'strew': 2}");
    assert_refused("leads back", "{'entities': {'a': {'parts': ['b']}, 'b': {'variants': ['a']}}}");
    assert_refused("leads back", "{'params': {'a': '$b', 'b': '$a'}, 'seed': '$a'}");
    assert_refused("lead back",
                   "{'kinds': {'a': {'kind': 'b'}, 'b': {'kind': 'a'}}, 'entities': {'c': {'kind': 'a'}}}");
    assert_refused("depend on each other",
                   "{" ONE_CELL ", 'entities': {'e': {}}, 'rules': {'a': {'on': 'floor', 'place': 'e', 'avoid': {'b': "
                   "1}}, 'b': {'on': 'placement', 'place': 'e', 'where': {'rule': 'a'}}}}");
    write_file("registry_loop.jsonc", "{'include': 'registry_loop.jsonc'}");
    assert_refused("includes itself", "{'include': 'registry_loop.jsonc'}");
}

static void a_field_that_could_do_nothing_is_refused(void **state) {
    (void)state;
#define RULE(fields) "{" ONE_CELL ", 'entities': {'e': {}}, 'rules': {'a': {" fields "}}}"
    assert_refused("\"pattern\" does nothing on \"floor\"", RULE("'on': 'floor', 'pattern': '<e>'"));
    assert_refused("\"per\" does nothing", RULE("'on': 'floor', 'place': 'e', 'per': 'room'"));
    assert_refused("a floor site has no \"entity\"", RULE("'on': 'floor', 'place': 'e', 'where': {'entity': 'e'}"));
    assert_refused("no entity \"f\"", RULE("'on': 'wall', 'pattern': '[e]<f>'"));
    assert_refused("say whose placements", RULE("'on': 'placement', 'place': 'e'"));
}

static void includes_params_defaults_and_sets_merge(void **state) {
    (void)state;
    write_file("registry_kit.jsonc", "{'params': {'wide': 2, 'deep': 3}, 'defaults': {'kind': 'tree'}, 'kinds': "
                                     "{'tree': {'kind': 'prop', 'spawn': 'actor'}},"
                                     "'entities': {'oak': {'size': ['$wide', 1, '$deep'], 'color': '#ff0000'}}}");
    write_file("registry_main.jsonc", "{'strew': 1, 'include': 'registry_kit.jsonc', 'params': {'wide': 5}, "
                                      "'entities': {'oak': {'color': '#0000ff'}, 'pot': {}}}");
    Cooked cooked = cook_file(STREW_SCRATCH_FOLDER "/registry_main.jsonc", "params.deep=7", NULL);
    StrewEntity oak = strew_entity(cooked.level, 0), pot = strew_entity(cooked.level, 1);
    assert_string_equal(oak.kind, "tree");
    assert_true(oak.is_actor && oak.blocking && oak.size[0] == 5 && oak.size[2] == 7 && oak.color[0] == 0 &&
                oak.color[2] == 1);
    assert_string_equal(pot.kind, "decor");
    assert_false(pot.is_actor || pot.blocking);
    assert_contains(strew_ruleset_input(cooked.ruleset, 1), "registry_kit.jsonc");
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_errors_come_at_once_with_place_and_advice),
        cmocka_unit_test(duplicates_cycles_and_newer_formats_are_refused),
        cmocka_unit_test(a_field_that_could_do_nothing_is_refused),
        cmocka_unit_test(includes_params_defaults_and_sets_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
