/* What an artist does next to each of the larger examples, and what must then stay as it was. */
#include "base/text/text.h"
#include "tests/arena_fixture.h"
#include "tests/support/cooking.h"
#include "tests/support/files.h"

#include <inttypes.h>

#define EXAMPLES STREW_SOURCE_FOLDER "/examples/"
#define EACH(cooked) for (const Placed *placed = (cooked).placed; placed < (cooked).placed + (cooked).count; placed++)

static const char *read_example(const char *name) {
    return must_read(strewi_format(arena, EXAMPLES "%s", name), NULL);
}

/* Changes the first `old`, which must be there. */
static char *retype(const char *text, const char *old, const char *typed) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    return strewi_format(arena, "%.*s%s%s", (int)(at - text), text, typed, at + strlen(old));
}

static StrewRuleset *load(const char *text) {
    StrewDiagnostics *list = strew_diagnostics_create();
    StrewRuleset *ruleset = strew_load_memory(text, strlen(text), EXAMPLES "job.jsonc", NULL, list);
    if (!ruleset)
        fail_msg("%s", strew_diagnostic(list, 0).text);
    strew_diagnostics_free(list);
    return ruleset;
}

static Cooked cook(const char *text) {
    StrewRuleset *ruleset = load(text);
    Cooked cooked = cook_ruleset(ruleset, NULL);
    cooked.ruleset = ruleset;
    assert_string_equal(cooked.messages, "");
    return cooked;
}

static bool is(const Placed *placed, const char *rule) {
    return strcmp(placed->rule, rule) == 0;
}

static bool is_kept(const Placed *placed, const Cooked *other) {
    const Placed *twin = cooked_find(other, placed->key);
    return twin && placed_same(placed, twin, 0);
}

/* How many of a rule's placements, or with NULL of all, are not in the other level alike. */
static int missing(const Cooked *from, const Cooked *other, const char *rule) {
    int count = 0;
    EACH(*from) {
        count += (!rule || is(placed, rule)) && !is_kept(placed, other);
    }
    return count;
}

static const Placed *first_of(const Cooked *cooked, const char *rule) {
    EACH(*cooked) {
        if (is(placed, rule))
            return placed;
    }
    fail();
    return NULL;
}

static void rarer_cracks_and_a_deleted_torch_change_nothing_else_in_the_crypt(void **state) {
    (void)state;
    skip_without_shared();
    const char *path = STREW_SCRATCH_FOLDER "/jobs_test.crypt.jsonc";
    must_write_text(path, "{\"edits\": {}}");
    const char *text =
        retype(read_example("crypt.jsonc"), "\"layout\"", strewi_format(arena, "\"edits\": \"%s\", \"layout\"", path));
    Cooked before = cook(text);
    const char *torch = strewi_format(arena, "%016" PRIx64, first_of(&before, "torches")->key);
    strew_text_free(strew_edit(before.ruleset, NULL, &(StrewEdit){STREW_DELETE, .target = torch}, NULL));
    Cooked after = cook(retype(text, "\"Cracked\": 1", "\"Cracked\": 0.3"));

    int mended = cooked_count(&before, "walls", "Cracked") - cooked_count(&after, "walls", "Cracked");
    assert_true(mended > 0);
    assert_int_equal(missing(&before, &after, "walls"), mended);
    assert_int_equal(missing(&before, &after, "torches"), 1);
    assert_int_equal(missing(&before, &after, "flames"), 1);
    assert_int_equal(missing(&before, &after, NULL), mended + 2);
    assert_int_equal(missing(&after, &before, NULL), mended);
    cooked_free(&before);
    cooked_free(&after);
}

/* Beyond the block that grows, whose cells are 15,3 to 22,4, and the yard behind it. */
static bool is_elsewhere(const Placed *placed) {
    return placed->position[0] < 44 || placed->position[0] > 70 || placed->position[2] > 18;
}

static void the_district_keeps_its_garage_and_other_blocks_only_gain_lights(void **state) {
    (void)state;
    skip_without_shared();
    const char *text = read_example("district.jsonc");
    Cooked before = cook(text);
    char *why = strew_why(before.ruleset, NULL, "15,3", false, NULL);
    assert_contains(why, "5 storeys, 15 m high");
    strew_text_free(why);
    text = retype(text, "\"legend\"", "\"buildings\": {\"15,3\": 7}, \"legend\"");
    text = retype(text, "\"roofs\"",
                  "\"garage\": {\"on\": \"face\", \"place\": \"Garage\", \"at\": [\"17,3/N\"]}, \"roofs\"");
    Cooked raised = cook(text);
    text = retype(text, "\"lit\": 0.3", "\"lit\": 0.4");
    Cooked after = cook(retype(retype(text, "######yy....#", "########....#"), "######yy....#", "########....#"));

    assert_true(is_kept(first_of(&raised, "garage"), &after));
    int roofs = 0;
    EACH(after) {
        assert_true(!is_elsewhere(placed) || is(placed, "lit") || is_kept(placed, &before));
        roofs += is(placed, "roofs") && !is_elsewhere(placed) && placed->position[1] == 21;
    }
    EACH(before) {
        assert_true(!is_elsewhere(placed) || is_kept(placed, &after));
    }
    assert_int_equal(roofs, 16);
    assert_near((double)cooked_count(&after, "lit", NULL) / cooked_count(&after, "facades", "Window"), 0.4, 0.04);
    cooked_free(&before);
    cooked_free(&raised);
    cooked_free(&after);
}

static void moving_the_roundabout_leaves_most_of_the_suburb(void **state) {
    (void)state;
    skip_without_shared();
    const char *text = read_example("suburb.jsonc");
    Cooked before = cook(text);
    text = retype(text, "S...........ooo", "S.....ooo......");
    for (int i = 0; i < 2; i++)
        text = retype(text, "#?#####?####ooo#", "#?####ooo####?##");
    for (int i = 0; i < 4; i++)
        text = retype(text, "#?#####?#####.", "#?#####.#####?");
    Cooked after = cook(text);

    assert_near(first_of(&before, "roundabout")->position[0] - first_of(&after, "roundabout")->position[0], 48, 1e-3);
    assert_int_equal(cooked_count(&after, "trees", NULL), 5000);
    assert_between(missing(&before, &after, "trees"), 0, 50);
    assert_between(missing(&before, &after, "roads"), 1, cooked_count(&before, "roads", NULL) * 0.2);
    assert_between(missing(&before, &after, "houses"), 1, cooked_count(&before, "houses", NULL) * 0.5);
    cooked_free(&before);
    cooked_free(&after);
}

static void the_suburb_keeps_its_plan_on_another_kit(void **state) {
    (void)state;
    skip_without_shared();
    const char *text = read_example("suburb.jsonc");
    Cooked before = cook(text), after = cook(retype(text, "\"kits/kenney-city-roads", "\"kits/kaykit-city"));
    assert_true(cooked_count(&before, "roads", "dead_end") > 0);
    assert_int_equal(missing(&before, &after, "houses"), 0);
    EACH(before) {
        const Placed *twin = cooked_find(&after, placed->key);
        if (is(placed, "roads") || is(placed, "lamps"))
            assert_true(twin && strcmp(twin->entity, placed->entity) == 0 &&
                        hypot(twin->position[0] - placed->position[0], twin->position[2] - placed->position[2]) < 1e-3);
    }
    cooked_free(&before);
    cooked_free(&after);
}

static int seeds_that_meet(const char *text, const char *query) {
    StrewRuleset *ruleset = load(text);
    StrewSeedCounts counts;
    char *report =
        strew_seeds(ruleset, &(StrewSeedsOptions){.count = 1000, .plan_only = true, .where = &query, .where_count = 1},
                    &counts, NULL);
    assert_true(report && !counts.failed);
    strew_text_free(report);
    strew_ruleset_free(ruleset);
    return counts.matched;
}

static void the_station_meets_its_demands_and_its_lab_is_no_longer_rare(void **state) {
    (void)state;
    const char *text = read_example("station.jsonc");
    assert_int_equal(seeds_that_meet(text, "room.dock = 1 and room.boss = 1 and room.shop >= 1 and room.shop <= 2"),
                     1000);
    assert_between(seeds_that_meet(text, "room.lab > 0"), 680, 1000);
    assert_between(seeds_that_meet(retype(text, "[\"sealed\", \"hatch\"]", "\"sealed\""), "room.lab > 0"), 1, 450);
}

static void the_village_keeps_its_edits_through_a_reroll_and_a_new_rule(void **state) {
    (void)state;
    skip_without_shared();
    const char *path = STREW_SCRATCH_FOLDER "/jobs_test.edits.jsonc", *edits = read_example("village.edits.jsonc");
    must_write_text(path, edits);
    const char *text = read_example("village.jsonc");
    Cooked plain = cook(text);
    text = retype(text, "\"layout\"", strewi_format(arena, "\"edits\": \"%s\", \"layout\"", path));
    Cooked edited = cook(text);
    char *undo = strew_edit(edited.ruleset, NULL, &(StrewEdit){STREW_REROLL, "room 9,7", .rule = "stalls"}, NULL);
    assert_non_null(undo);
    strew_text_free(undo);
    Cooked after =
        cook(retype(text, "\"fountain\":",
                    "\"lanterns\": {\"on\": \"floor\", \"place\": \"lantern\", \"where\": {\"zone\": \"lane\"},"
                    " \"every\": 4, \"offset\": [1.2, 0, 1.2]}, \"fountain\":"));

    assert_true(missing(&edited, &after, "stalls") > 0 && cooked_count(&after, "lanterns", NULL) > 0);
    assert_int_equal(missing(&edited, &after, NULL), missing(&edited, &after, "stalls"));
    int count = 0, changes = 0;
    for (const char *line = edits; (line = strstr(line + 1, "\n    \"")); count++) {
        uint64_t key = strtoull(line + strlen("\n    \""), NULL, 16);
        const Placed *placed = cooked_find(&edited, key), *original = cooked_find(&plain, key);
        assert_true(original && (placed ? is_kept(placed, &after) : !cooked_find(&after, key)));
        changes += !is_kept(original, &after);
    }
    assert_int_equal(count, 25);
    assert_between(changes, 19, 25); /* a pin changes nothing */
    cooked_free(&plain);
    cooked_free(&edited);
    cooked_free(&after);
}

/* As when the tutorial's walls are changed for a kit's. */
static void a_filter_on_a_wall_that_is_no_longer_placed_is_pointed_at(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, "{'layout': {'type': 'maze', 'cells': 3}, 'entities': {'Old': {'kind': 'wall'},"
                     " 'New': {'kind': 'wall'}, 'torch': {}}, 'rules': {'walls': {'on': 'wall', 'place': 'New'},"
                     " 'torches': {'on': 'face', 'place': 'torch', 'where': {'entity': 'Old'}}}}");
    assert_contains(cooked.messages, "check the \"entity\"");
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(rarer_cracks_and_a_deleted_torch_change_nothing_else_in_the_crypt),
                                       TEST(the_district_keeps_its_garage_and_other_blocks_only_gain_lights),
                                       TEST(moving_the_roundabout_leaves_most_of_the_suburb),
                                       TEST(the_suburb_keeps_its_plan_on_another_kit),
                                       TEST(the_station_meets_its_demands_and_its_lab_is_no_longer_rare),
                                       TEST(the_village_keeps_its_edits_through_a_reroll_and_a_new_rule),
                                       TEST(a_filter_on_a_wall_that_is_no_longer_placed_is_pointed_at)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
