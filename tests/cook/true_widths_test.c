/* Patterns whose variants take their own widths. */
#include "tests/support/editing.h"
#include "tests/support/walls.h"
#include "tests/test.h"

#include <stdio.h>

#define EDITS "true_widths_test.edits.jsonc"
#define KIT                                                                                                            \
    "'Shop': {'kind': 'wall', 'size': [2, 3, 0.3], 'variants': {'Shop': 1, 'Twin': 1, 'Slim': 1, 'Wide': 1}},"         \
    "'Twin': {'kind': 'wall', 'size': [2, 3, 0.3]}, 'Slim': {'kind': 'wall', 'size': [1, 3, 0.3]},"                    \
    "'Wide': {'kind': 'wall', 'size': [4, 3, 0.3], 'gap': 2}, 'Pier': {'kind': 'wall', 'size': [1, 3, 0.3]},"          \
    "'Fill': {'kind': 'wall', 'size': [1, 3, 0.3]}, 'door': {'kind': 'door'}, 'key': {'kind': 'key'}"
#define MAZE(cell, more, rule)                                                                                         \
    "{'grid': {'cell': " cell "}, 'layout': {'type': 'maze', 'cells': [6, 6]}, " more "'entities': {" KIT              \
    "}, 'rules': {'w': {'on': 'wall', 'true_widths': true, " rule "}}}"

static int scaled_pieces(const Cooked *cooked) {
    int scaled = 0;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        scaled += !strcmp(placed->rule, "w") && strcmp(placed->entity, "Fill") != 0 && placed->scale[0] != 1;
    return scaled;
}

static void whole_metres_are_filled_unscaled(void **state) {
    (void)state;
    const char *const rules[] = {"'pattern': '<Shop*>'", "'pattern': '[Pier]<Shop*>[Shop*]<Shop*-Pier>'",
                                 "'pattern': ['[Shop*]9<Pier>', '<Shop*>']", "'stack': '<Shop*>', 'storeys': 2",
                                 "'pattern': '<Shop*>', 'distinct': true"};
    for (int i = 0; i < 5; i++) {
        Cooked cooked = cook_text(i, MAZE("5", "", "%s"), rules[i]);
        assert_closed(&cooked, 1, 0, false);
        assert_true(i == 4 || scaled_pieces(&cooked) == 0);
        assert_true(cooked_count(&cooked, NULL, "Wide") > 10 && cooked_count(&cooked, NULL, "Slim") > 10 &&
                    cooked_count(&cooked, NULL, "Twin") > 10);
        cooked_free(&cooked);
    }
}

static void the_fit_decides_what_does_not_come_out_exact(void **state) {
    (void)state;
    Cooked stretched = cook_text(1, MAZE("5.13", "", "'pattern': '<Shop*>'"));
    Cooked whole = cook_text(1, MAZE("5.13", "", "'pattern': '<Shop*>', 'fit': 'whole', 'filler': 'Fill'"));
    Cooked spaced = cook_text(1, MAZE("5.13", "", "'pattern': '<Shop*>', 'fit': 'space'"));
    assert_closed(&stretched, 1, 0, false);
    assert_closed(&whole, 1, 0, false);
    for (int i = 0; i < stretched.count; i++)
        assert_between(stretched.placed[i].scale[0], 0.9, 1.1);
    assert_int_equal(scaled_pieces(&whole) + scaled_pieces(&spaced), 0);
    cooked_free(&stretched);
    cooked_free(&whole);
    cooked_free(&spaced);
}

#define LINE(length, rule)                                                                                             \
    "{'shapes': {'s': {'path': [[0, 0], [" length ", 0]], 'width': 2}}, 'entities': {" KIT "}, 'rules': {'w': "        \
    "{'shape': 's', 'true_widths': true, " rule "}}}"

static bool has_twin(const Cooked *cooked, const Placed *placed, double x, double y) {
    for (const Placed *other = cooked->placed; other < cooked->placed + cooked->count; other++)
        if (fabs(other->position[0] - x) < 1e-4 && other->position[1] == y && other->size[0] == placed->size[0])
            return true;
    return false;
}

static void symmetric_runs_and_shared_columns_line_up(void **state) {
    (void)state;
    for (int seed = 0; seed < 10; seed++) {
        Cooked cooked = cook_text(seed, LINE("41", "'on': 'wall', 'stack': '<Shop*>', 'storeys': 2, 'symmetric': true, "
                                                   "'same': {'variant': 'column'}"));
        double covered = 0;
        for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++) {
            assert_true(has_twin(&cooked, placed, 41 - placed->position[0], 3 - placed->position[1]));
            assert_between(placed->scale[0], 0.95, 1.05);
            covered += placed->size[0] * placed->scale[0];
        }
        assert_near(covered, 82, 1e-3);
        cooked_free(&cooked);
    }
}

static void a_longer_run_keeps_its_first_pieces(void **state) {
    (void)state;
    const char *const rules[] = {"'on': 'wall', 'pattern': '<Shop*>'",
                                 "'on': 'path', 'pattern': '<Shop*>', 'fit': 'whole', 'side': 'left'"};
    for (int i = 0; i < 2; i++) {
        Cooked shorter = cook_text(3, LINE("40", "%s"), rules[i]), longer = cook_text(3, LINE("60", "%s"), rules[i]);
        assert_int_equal(scaled_pieces(&shorter), 0);
        assert_true(cooked_count(&shorter, NULL, "Wide") && cooked_count(&shorter, NULL, "Slim"));
        for (const Placed *placed = shorter.placed; placed < shorter.placed + shorter.count; placed++)
            assert_true(placed->position[0] > 36 || placed_same(placed, cooked_find(&longer, placed->key), 1e-6));
        cooked_free(&shorter);
        cooked_free(&longer);
    }
}

static void no_gap_leads_round_a_lock(void **state) {
    (void)state;
    for (int seed = 0; seed < 5; seed++) {
        Cooked cooked =
            cook_text(seed, MAZE("5", "'locks': {'iron': {'door': 'door', 'key': 'key'}}, ", "'pattern': '<Shop*>'"));
        assert_closed(&cooked, 1, 0, false);
        assert_true(scaled_pieces(&cooked) > 0 && cooked_count(&cooked, NULL, "Wide") > 0);
        cooked_free(&cooked);
    }
}

static void tiles_are_the_whole(void **state) {
    (void)state;
    Cooked whole = cook_text(2, MAZE("5", "'tile': 8, ", "'stack': '<Shop*>', 'storeys': 2"));
    int count = 0;
    for (int i = 0; i < 36; i++) {
        Cooked tile =
            cook_ruleset(whole.ruleset,
                         &(StrewCookOptions){
                             .has_seed = true, .seed = 2, .has_tile = true, .tile_x = i % 6 - 1, .tile_z = i / 6 - 1});
        for (const Placed *placed = tile.placed; placed < tile.placed + tile.count; placed++)
            assert_true(placed_same(placed, cooked_find(&whole, placed->key), 1e-4));
        count += tile.count;
        cooked_free(&tile);
    }
    assert_int_equal(count, whole.count);
    cooked_free(&whole);
}

static void a_frozen_layout_keeps_the_widths_and_draws_the_rest(void **state) {
    (void)state;
    const char *level = MAZE("5", "'edits': '" EDITS "', ", "'pattern': '<Shop*>'");
    remove(STREW_SCRATCH_FOLDER "/" EDITS);
    Cooked before = cook_text(7, "%s", level);
    const StrewCookOptions options = {.has_seed = true, .seed = 7};
    must_edit(&before, &options, (StrewEdit){STREW_FREEZE, .target = "layout"});
    must_edit(&before, &options, (StrewEdit){STREW_FREEZE, .target = "0,0 to 2,5"});
    Cooked after = cook_text(8, "%s", level);
    assert_int_equal(after.count, before.count);
    for (const Placed *placed = before.placed; placed < before.placed + before.count; placed++) {
        const Placed *other = cooked_find(&after, placed->key);
        assert_non_null(other);
        assert_true(other->size[0] == placed->size[0] && other->position[0] == placed->position[0]);
        assert_true(placed->position[0] > 14 || placed_same(placed, other, 0));
    }
    assert_true(differences(&before, &after) > 10);
    cooked_free(&before);
    cooked_free(&after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_metres_are_filled_unscaled),
        cmocka_unit_test(the_fit_decides_what_does_not_come_out_exact),
        cmocka_unit_test(symmetric_runs_and_shared_columns_line_up),
        cmocka_unit_test(a_longer_run_keeps_its_first_pieces),
        cmocka_unit_test(no_gap_leads_round_a_lock),
        cmocka_unit_test(tiles_are_the_whole),
        cmocka_unit_test(a_frozen_layout_keeps_the_widths_and_draws_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
