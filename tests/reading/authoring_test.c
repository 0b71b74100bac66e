/* Templates, the reference page, ranges of lengths and the figures of --stats. */
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <stdio.h>

static void templates_cook_without_a_warning(void **state) {
    (void)state;
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    int count = 0;
    for (const char *name; (name = strew_template_name(count)) != NULL; count++) {
        char *text = strew_init(name, NULL, diagnostics);
        assert_non_null(text);
        StrewRuleset *ruleset = strew_load_memory(text, strlen(text), name, NULL, diagnostics);
        assert_non_null(ruleset);
        for (int seed = 0; seed < 20; seed++) {
            StrewLevel *level = strew_cook(ruleset, &(StrewCookOptions){.has_seed = true, .seed = seed}, diagnostics);
            assert_string_equal(strew_diagnostic(diagnostics, 0).text, "");
            assert_true(strew_placement_count(level) > 100);
            strew_level_free(level);
        }
        strew_ruleset_free(ruleset);
        strew_text_free(text);
    }
    assert_int_equal(count, 4);
    strew_diagnostics_free(diagnostics);
}

static void init_overwrites_nothing(void **state) {
    (void)state;
    const char *path = STREW_SCRATCH_FOLDER "/init.jsonc";
    (void)remove(path);
    assert_null(strew_init("castle", path, NULL));
    char *text = strew_init("City", path, NULL);
    assert_non_null(text);
    assert_null(strew_init("forest", path, NULL));
    assert_string_equal(must_read(path, NULL), text);
    strew_text_free(text);
}

static void the_reference_page_is_current(void **state) {
    (void)state;
    char *page = strew_schema(STREW_REFERENCE, NULL, NULL);
    assert_contains(page, "| `chance` | a number; 0 to 1 | `1` |");
    assert_contains(page, "### Region edit");
    bool current = strcmp(page, must_read(STREW_SOURCE_FOLDER "/docs/reference.md", NULL)) == 0;
    strew_text_free(page);
    if (!current)
        fail_msg("docs/reference.md is out of date; run: %s schema --markdown > docs/reference.md", STREW_COMMAND);
}

static void a_range_finds_what_falls_back_and_the_worst_stretch(void **state) {
    (void)state;
    const StrewWidth widths[] = {{"A", 2}, {"D", 3}};
    StrewPatternOptions options = {"<A>", 2, widths, 2, .last_length = 10};
    char *text = strew_pattern(&options, NULL);
    /* One piece gives way to two at 2 m times the root of 2. */
    assert_contains(text, "worst stretch: A to 1.41 of its width, at 2.82 m");
    assert_contains(text, "fell back: 0 of 801 lengths");
    strew_text_free(text);
    options = (StrewPatternOptions){"[D]2<A>",
                                    1,
                                    widths,
                                    2,
                                    .fallbacks = (const char *[]){"[D]<A>"},
                                    .fallback_count = 1,
                                    .last_length = 8.2,
                                    .step = 0.5,
                                    .as_json = true};
    text = strew_pattern(&options, NULL);
    assert_contains(text, "\"from\": 1, \"to\": 2.5, \"pattern\": 1, \"fell_back\": true");
    assert_contains(text, "\"from\": 3, \"to\": 3.5, \"pattern\": 1, \"fell_back\": false");
    assert_contains(text, "\"to\": 8.2, \"pattern\": 0");
    assert_contains(text, "\"lengths\": 16, \"fell_back\": 4");
    strew_text_free(text);
    options.last_length = 1e6;
    assert_null(strew_pattern(&options, NULL));
    options.last_length = 0.5;
    assert_null(strew_pattern(&options, NULL));
}

static void stats_count_triangles_and_draw_calls(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0,
        "{'layout': {'type': 'drawn', 'map': ['.....', '.....']},"
        "'entities': {'tile': {'kind': 'floor'}, 'lever': {'kind': 'actor'}, 'lamp': {'kind': 'light'}},"
        "'rules': {'ground': {'on': 'floor', 'place': 'tile'}, 'levers': {'on': 'floor', 'place': 'lever', 'count': 3},"
        "'lamps': {'on': 'floor', 'place': 'lamp', 'count': 2}}}");
    char *stats = strew_level_stats(cooked.level);
    /* A box has 12 triangles. The tiles share a call, each actor takes one, and a light none. */
    assert_contains(stats, "chunks: 3\ntriangles: 156\ndraw calls: 4\n");
    assert_contains(stats, " 5           52          1  mean\n          10          120          3  most\n");
    assert_contains(stats, "heaviest chunks:\n          10          120          1  tile by ground, around x 10, z 4\n"
                           "           3           36          3  lever by levers");
    strew_text_free(stats);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(templates_cook_without_a_warning),
                                       cmocka_unit_test(init_overwrites_nothing),
                                       cmocka_unit_test(the_reference_page_is_current),
                                       cmocka_unit_test(a_range_finds_what_falls_back_and_the_worst_stretch),
                                       cmocka_unit_test(stats_count_triangles_and_draw_calls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
