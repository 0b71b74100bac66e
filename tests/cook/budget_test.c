/* One budget over several types of marker, and what rooms bring. */
#include "tests/support/editing.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

/* Markers of loot are in the west of each hall and those of enemies in the east, half a metre higher. */
#define KEEP                                                                                                           \
    "{'layout': {'type': 'rooms', 'start': 'porch', 'rooms': {'hall': 6, 'shrine': 1}}, 'entities': {"                 \
    "'porch': {'kind': 'room', 'cells': [2, 2], 'sockets': {'0,0/N': 'd', '0,1/S': 'd'}},"                             \
    "'hall': {'kind': 'room', 'cells': [2, 2], 'sockets': {'0,0/N': 'd', '0,1/S': 'd', '1,0/E': 'd'}, 'markers': "     \
    "{'loot': [[-2, 0, -2], [-2, 0, 2]], 'enemy': [[2, 0.5, -2], [2, 0.5, 2]], 'corner': [3, 1, 3]}},"                 \
    "'shrine': {'kind': 'room', 'cells': [2, 2], 'sockets': {'0,0/N': 'd'}, 'markers': {'loot': '0,1'}, 'parts': "     \
    "[%s]},"                                                                                                           \
    "'coins': {'variants': ['coin', 'purse']}, 'coin': {'cost': 1}, 'purse': {'cost': 2}, 'crown': {'cost': 7}, "      \
    "'foes': {'variants': ['rat', 'ogre']}, 'rat': {'cost': 3}, 'ogre': {'cost': 5}, 'rug': {}}, 'rules': {%s}%s}"
#define FILL(fields) "'fill': {'on': 'marker', 'place': {'loot': 'coins*', 'enemy': 'foes*'}" fields "}"

static int cost_of(const Cooked *cooked) {
    static const char *const names[] = {"coin", "purse", "rat", "ogre", "crown"};
    static const int costs[] = {1, 2, 3, 5, 7};
    int sum = 0;
    for (int i = 0; i < 5; i++)
        sum += costs[i] * cooked_count(cooked, NULL, names[i]);
    return sum;
}

static int count_foes(const Cooked *cooked) {
    int count = 0;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++) {
        bool is_foe = strcmp(placed->entity, "rat") == 0 || strcmp(placed->entity, "ogre") == 0;
        assert_near(placed->position[1], is_foe ? 0.5 : 0, 1e-6);
        count += is_foe;
    }
    return count;
}

static void each_type_of_marker_draws_from_its_own_pool(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, KEEP, "", FILL(""), "");
    assert_int_equal(count_foes(&cooked), 12);
    assert_int_equal(cooked.count, 25);
    cooked_free(&cooked);
    cooked = cook_text(0, KEEP, "", FILL(", 'count': 20"), "");
    assert_int_equal(cooked.count, 20);
    cooked_free(&cooked);
    cooked = cook_text(0, KEEP, "",
                       "'a': {'on': 'marker', 'place': {'corner': 'rug', 'other': 'coin'}}, "
                       "'b': {'on': 'marker', 'place': {'loot': null, 'other': 'rat'}}, "
                       "'c': {'on': 'marker', 'place': {'room': 'ogre'}}",
                       "");
    assert_int_equal(cooked_count(&cooked, "a", "rug"), 6);
    assert_int_equal(cooked_count(&cooked, "a", "coin"), 25);
    assert_int_equal(cooked_count(&cooked, "b", NULL), 18);
    assert_int_equal(cooked_count(&cooked, "c", NULL), 31);
    cooked_free(&cooked);
    assert_refused("no room has a marker of type \"lot\"; did you mean \"loot\"", KEEP, "",
                   "'a': {'on': 'marker', 'place': {'lot': 'coin'}}", "");
}

static void one_budget_covers_all_types_and_what_rooms_bring(void **state) {
    (void)state;
    int foes = 0;
    for (int seed = 0; seed < 60; seed++) {
        Cooked cooked = cook_text(seed, KEEP, seed % 2 ? "'crown', 'purse', 'rug'" : "", FILL(", 'budget': 20"), "");
        assert_int_equal(cost_of(&cooked), 20);
        assert_int_equal(cooked_count(&cooked, NULL, "crown"), seed % 2);
        foes += count_foes(&cooked);
        cooked_free(&cooked);
    }
    assert_between(foes, 90, 240);
}

static void a_budget_ends_when_the_markers_that_are_left_are_too_dear(void **state) {
    (void)state;
    for (int seed = 0; seed < 30; seed++) {
        Cooked cooked = cook_text(seed, KEEP, "",
                                  "'a': {'on': 'marker', 'budget': 9, 'per': 'room', 'where': {'room': 'hall'}, "
                                  "'place': {'corner': 'coin', 'enemy': 'ogre'}}",
                                  "");
        assert_int_equal(cooked_count(&cooked, NULL, "coin"), 6);
        assert_int_equal(cooked_count(&cooked, NULL, "ogre"), 6);
        cooked_free(&cooked);
    }
    assert_refused("a budget of 200", KEEP, "", FILL(", 'budget': 200"), "");
}

static void a_unique_objective_is_paid_for_once(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, KEEP, "'crown'",
                  FILL(", 'budget': 10") ", 'more': {'on': 'marker', 'budget': 4, 'place': {'corner': 'rug'}}", "");
    assert_int_equal(cost_of(&cooked), 10);
    assert_int_equal(cooked_count(&cooked, "more", NULL), 4);
    cooked_free(&cooked);
    cooked = cook_text(0, KEEP, "'crown'", "'a': {'on': 'marker', 'budget': 4, 'place': 'coin'}", "");
    assert_int_equal(cooked_count(&cooked, "a", NULL), 4);
    cooked_free(&cooked);
}

static void parts_over_the_budget_are_an_error(void **state) {
    (void)state;
    assert_refused(
        "has a budget of 4, but the parts that rooms bring already cost 6; raise it, or have fewer rooms with \"rat\"",
        KEEP, "'rat', 'rat'", "'a': {'on': 'marker', 'budget': 4, 'place': 'rat'}", "");
    assert_refused("already cost 7", KEEP, "'crown'", FILL(", 'budget': 6, 'per': 'room'"), "");
    Cooked cooked = cook_text(0, KEEP, "'crown'", FILL(", 'budget': 7"), "");
    assert_int_equal(cooked_count(&cooked, "fill", NULL), 0);
    cooked_free(&cooked);
}

static void a_pin_is_paid_for_on_other_seeds(void **state) {
    (void)state;
    const char *edits = ", 'edits': 'budget.edits.jsonc'";
    remove(STREW_SCRATCH_FOLDER "/budget.edits.jsonc");
    Cooked before = cook_text(0, KEEP, "", FILL(", 'budget': 20"), edits);
    char key[17];
    snprintf(key, sizeof key, "%016" PRIx64, before.placed[0].key);
    must_edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "layout"});
    must_edit(&before, NULL, (StrewEdit){STREW_PIN, .target = key});
    for (int seed = 0; seed < 20; seed++) {
        Cooked after = cook_text(seed, KEEP, "", FILL(", 'budget': 20"), edits);
        assert_int_equal(cost_of(&after), 20);
        assert_string_equal(cooked_find(&after, before.placed[0].key)->entity, before.placed[0].entity);
        assert_true(seed || !differences(&before, &after));
        cooked_free(&after);
    }
    cooked_free(&before);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_type_of_marker_draws_from_its_own_pool),
                                       cmocka_unit_test(one_budget_covers_all_types_and_what_rooms_bring),
                                       cmocka_unit_test(a_budget_ends_when_the_markers_that_are_left_are_too_dear),
                                       cmocka_unit_test(a_unique_objective_is_paid_for_once),
                                       cmocka_unit_test(parts_over_the_budget_are_an_error),
                                       cmocka_unit_test(a_pin_is_paid_for_on_other_seeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
