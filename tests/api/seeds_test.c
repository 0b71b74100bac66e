/* Searches of seeds, judged by cooking each seed alone. */
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <stdio.h>

/* Some mazes this small have too few dead ends for the chests. */
#define MAZE                                                                                                           \
    "{'layout': {'type': 'maze', 'cells': [6, 6], 'rooms': {'vault': [0, 1]}},"                                        \
    "'entities': {'vault': {'kind': 'room', 'cells': [2, 2], 'type': 'treasure'}, 'chest': {}, 'rat': {}},"            \
    "'rules': {'chests': {'on': 'floor', 'place': 'chest', 'where': {'topology': 'U'}, 'count': %d},"                  \
    "'rats': {'on': 'floor', 'place': 'rat', 'chance': 0.05}}}"
enum { FIRST = -20, COUNT = 600 };

#define SEEDS(...)                                                                                                     \
    (StrewSeedsOptions) {                                                                                              \
        .cook = {.has_seed = true, .seed = FIRST}, .count = COUNT, __VA_ARGS__                                         \
    }
#define assert_reports(report, ...)                                                                                    \
    do {                                                                                                               \
        char expected[200];                                                                                            \
        (void)snprintf(expected, sizeof expected, __VA_ARGS__);                                                        \
        assert_contains(report, expected);                                                                             \
    } while (0)

static StrewLevel *cook_seed(const Cooked *cooked, int seed) {
    return strew_cook(cooked->ruleset, &(StrewCookOptions){.has_seed = true, .seed = seed}, NULL);
}

static char *search(const Cooked *cooked, StrewSeedsOptions options, StrewSeedCounts *counts) {
    char *report = strew_seeds(cooked->ruleset, &options, counts, NULL);
    assert_non_null(report);
    return report;
}

static void the_report_agrees_with_single_cooks(void **state) {
    (void)state;
    Cooked cooked = try_cook(NULL, MAZE, 5);
    int failed = 0, first_failed = 0, matched = 0, with_vault = 0, short_routes = 0, longest = 0, longest_seed = 0;
    for (int seed = FIRST; seed < FIRST + COUNT; seed++) {
        StrewLevel *level = cook_seed(&cooked, seed);
        if (!level) {
            first_failed = failed++ ? first_failed : seed;
            continue;
        }
        StrewLayout layout = strew_layout(level);
        int route = layout.route_count - 1, rats = (int)strew_placement_count(level) - 5;
        bool matches = (route >= 22 && layout.room_count == 1) || rats > 3;
        matched += matches;
        with_vault += layout.room_count;
        short_routes += route < 20;
        longest_seed = matches && route > longest ? seed : longest_seed;
        longest = matches && route > longest ? route : longest;
        strew_level_free(level);
    }
    assert_between(failed, 20, COUNT - 100);
    assert_true(matched > 0 && short_routes > 0);
    const char *where[] = {"route>=22 and room.treasure == 1 OR entity.rat > 3"}, *require[] = {"route >= 20"};
    StrewSeedsOptions options = SEEDS(.where = where, .where_count = 1, .require = require, .require_count = 1,
                                      .order = "route", .listed = 1, .as_json = true);
    StrewSeedCounts counts;
    options.cook.threads = 1;
    char *report = search(&cooked, options, &counts);
    assert_int_equal(counts.failed, failed);
    assert_int_equal(counts.matched, matched);
    assert_int_equal(counts.unmet, short_routes);
    assert_reports(report, "\"seeds\": [%d]", longest_seed);
    assert_reports(report, "\"appears\": %d, \"missing\"", with_vault);
    /* The messages have different numbers in them, and are still one group. */
    assert_reports(report, "\"failures\": [\n    {\"count\": %d, \"seed\": %d,", failed, first_failed);
    assert_contains(report, "\\\"rats\\\" placed nothing");
    options.cook.threads = 3;
    char *again = search(&cooked, options, NULL);
    assert_string_equal(report, again);
    strew_text_free(again);
    strew_text_free(report);
    strew_text_free(search(&cooked, SEEDS(.plan_only = true), &counts));
    assert_int_equal(counts.failed, 0);
    cooked_free(&cooked);
}

static void a_rare_room_is_explained(void **state) {
    (void)state;
    static const struct {
        const char *demand, *room, *reason;
    } cases[] = {
        {"{'weight': 0.02}", "'cells': [1, 1], 'sockets': {'0,0/S': 'a'}", "raise its \"weight\""},
        {"{'weight': 1, 'steps': [7, 9]}", "'cells': [1, 1], 'sockets': {'0,0/S': 'a'}", "outside its \"steps\""},
        {"{'weight': 1}", "'cells': [1, 1], 'sockets': {'0,0/S': 'b'}", "no free socket shared a name"},
        {"{'weight': 1}", "'cells': [7, 7], 'sockets': {'3,6/S': 'a'}", "no space for it"},
        {"[0, 1]", "'cells': [1, 1], 'sockets': {'0,0/S': 'a'}", "its \"count\" came out as 0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        Cooked cooked =
            cook_text(0,
                      "{'layout': {'type': 'rooms', 'start': 'hub', 'total': 10, 'cells': [11, 11],"
                      "'rooms': {'hub': {'weight': 3}, 'lock': {'weight': 0.2}, 'shrine': %s}}, 'entities': {"
                      "'hub': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/N': 'a', '0,0/E': 'a', '0,0/S': 'a', "
                      "'0,0/W': 'a'}},"
                      "'lock': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/N': 'a', '0,0/S': 'b'}},"
                      "'shrine': {'kind': 'room', %s}}}",
                      cases[i].demand, cases[i].room);
        char *report = search(&cooked, SEEDS(.plan_only = true), NULL), *first = strstr(report, "room.shrine");
        assert_non_null(first);
        first += strcspn(first, "\n") + 1;
        first[strcspn(first, "\n")] = '\0';
        assert_contains(first, cases[i].reason);
        strew_text_free(report);
        cooked_free(&cooked);
    }
}

static int count_in_file(const char *path, const char *part) {
    const char *text = must_read(path, NULL);
    int count = 0;
    for (const char *found = text; (found = strstr(found, part)) != NULL; found++)
        count++;
    return count;
}

static void files_hold_the_listed_plans_and_every_seed(void **state) {
    (void)state;
    Cooked cooked = try_cook(NULL, MAZE, 5);
    const char *paths[] = {STREW_SCRATCH_FOLDER "/seeds.svg", STREW_SCRATCH_FOLDER "/seeds.CSV"},
               *where[] = {"route < 30"};
    StrewSeedCounts counts;
    strew_text_free(search(
        &cooked, SEEDS(.where = where, .where_count = 1, .listed = 7, .paths = paths, .path_count = 2), &counts));
    assert_int_equal(count_in_file(paths[0], "class='card'"), 7);
    assert_int_equal(count_in_file(paths[0], "route &#60; 30"), 1);
    assert_int_equal(count_in_file(paths[1], "\n"), COUNT + 1);
    assert_int_equal(count_in_file(paths[1], ",\n"), COUNT - counts.failed);
    cooked_free(&cooked);
}

static bool stop_half_way(void *context, double share) {
    *(double *)context = share;
    return share < 0.5;
}

static void mistakes_and_cancelling_give_no_report(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"rout > 1", "did you mean \"route\""},  {"route", "expected a measure"},
        {"route => 1", "expected a measure"},    {"route > far", "expected a number"},
        {"route > 1 and", "expected a measure"}, {"route > 1 rooms > 1", "expected \"and\""},
        {"rule.rats > 1", "plan alone"},         {"route > 1", "cancelled"}};
    Cooked cooked = try_cook(NULL, MAZE, 1);
    double share = 0;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        StrewDiagnostics *diagnostics = strew_diagnostics_create();
        StrewSeedsOptions options = SEEDS(.plan_only = true, .where = cases[i], .where_count = 1);
        options.cook.progress = stop_half_way;
        options.cook.context = &share;
        assert_null(strew_seeds(cooked.ruleset, &options, NULL, diagnostics));
        assert_contains(strew_diagnostic(diagnostics, 0).message, cases[i][1]);
        strew_diagnostics_free(diagnostics);
    }
    assert_between(share, 0.5, 0.55);
    cooked_free(&cooked);
}

static void a_depth_counts_only_where_its_room_is(void **state) {
    (void)state;
    Cooked cooked =
        try_cook(NULL, "{'layout': {'type': 'flow', 'entry': 'a', 'exit': 'c', 'links': [['a', 'b', 'c', 'd']],"
                       "'nodes': {'a': 'cell', 'b': {'room': 'cell', 'count': [1, 3]}, 'c': 'cell', 'd': {'room': "
                       "'den', 'chance': 0.5}}},"
                       "'entities': {'cell': {'kind': 'room', 'cells': [2, 2]}, 'den': {'kind': 'room', 'cells': [2, "
                       "2], 'type': 'lair'}}}");
    static const char *const pairs[][2] = {{"depth.b = 1 and depth.cell = 0 and depth.c >= 2", "rooms > 0"},
                                           {"depth.c = 4", "room.cell = 5"},
                                           {"depth.d < 99", "room.den = 1"},
                                           {"depth.lair = 3 or depth.den != 3", "room.den = 1"}};
    for (int i = 0; i < 4; i++) {
        StrewSeedCounts counts[2];
        for (int j = 0; j < 2; j++) {
            char *report =
                search(&cooked,
                       (StrewSeedsOptions){
                           .count = 60, .where = &pairs[i][j], .where_count = 1, .order = "depth.den", .as_json = true},
                       &counts[j]);
            assert_contains(report, "\"depth.den\": {\"least\": 3,");
            strew_text_free(report);
        }
        assert_between(counts[0].matched, 10, i ? 50 : 60);
        assert_int_equal(counts[0].matched, counts[1].matched);
    }
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_depth_counts_only_where_its_room_is), cmocka_unit_test(the_report_agrees_with_single_cooks),
        cmocka_unit_test(a_rare_room_is_explained), cmocka_unit_test(files_hold_the_listed_plans_and_every_seed),
        cmocka_unit_test(mistakes_and_cancelling_give_no_report)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
