/* Hand edits and `why`. */
#include "tests/support/editing.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define EDIT_FILE STREW_SCRATCH_FOLDER "/edits_test.edits.jsonc"
#define LEVEL                                                                                                          \
    "{'edits': 'edits_test.edits.jsonc', 'layout': {'type': 'maze', 'cells': 9, 'seed': 2, 'rooms': {'hall': {'at': "  \
    "['3,3']}}}, 'locks': {'iron': {'door': 'gate', 'key': 'key'}},"                                                   \
    "'entities': {'hall': {'kind': 'room', 'cells': [3, 3]}, 'gate': {'kind': 'door'}, 'key': {'kind': 'key'}, "       \
    "'Wall': {'kind': 'wall', 'variants': ['Wall', 'Cracked']},"                                                       \
    "'Cracked': {'kind': 'wall'}, 'Arch': {'kind': 'wall', 'gap': 2}, 'torch': {}, 'flame': {}, 'leaf': {}, 'fern': "  \
    "{'parts': [{'place': 'leaf', 'yaw': [0, 90]}, {'place': 'flame', 'chance': 0.5}]},"                               \
    "'crate': {'kind': 'prop', 'size': [0.6, 0.6, 0.6]}},"                                                             \
    "'rules': {'walls': {'on': 'wall', 'pattern': '<Wall*>'}, 'torches': {'on': 'face', 'place': 'torch', 'chance': "  \
    "%s, 'yaw': [-9, 9], 'data': {'heat': [0, 1]}},"                                                                   \
    "'flames': {'on': 'placement', 'place': 'flame', 'where': {'rule': 'torches'}, 'offset': [0, 1, 0]},"              \
    "'crates': {'on': 'floor', 'place': 'crate', 'count': 12, 'offset': [[-1, 1], 0, [-1, 1]]}, 'ferns': {'on': "      \
    "'area', 'place': 'fern', 'density': 0.1, 'scale': [1, 2]}%s}}"

static Cooked cook_level(int seed) {
    return cook_text(seed, LEVEL, "0.3", "");
}

static Cooked fresh_level(void) {
    remove(EDIT_FILE);
    return cook_level(0);
}

static const Placed *nth_of(const Cooked *cooked, const char *rule, int index) {
    for (int i = 0; i < cooked->count; i++)
        if (strcmp(cooked->placed[i].rule, rule) == 0 && !index--)
            return &cooked->placed[i];
    fail();
    return NULL;
}

static char *try_edit(const Cooked *cooked, const Placed *placed, StrewEdit edit) {
    char key[17];
    snprintf(key, sizeof key, "%016" PRIx64, placed ? placed->key : 0);
    edit.target = placed ? key : edit.target;
    return strew_edit(cooked->ruleset, NULL, &edit, NULL);
}

static void edit(const Cooked *cooked, const Placed *placed, StrewEdit change) {
    char *undo = try_edit(cooked, placed, change);
    assert_non_null(undo);
    strew_text_free(undo);
}

static void an_edit_changes_its_placement_and_what_stands_on_it(void **state) {
    (void)state;
    Cooked before = fresh_level();
    const Placed *deleted = nth_of(&before, "torches", 0), *nudged = nth_of(&before, "torches", 1),
                 *wall = nth_of(&before, "walls", 0);
    edit(&before, deleted, (StrewEdit){.action = STREW_DELETE});
    edit(&before, nth_of(&before, "crates", 0), (StrewEdit){.action = STREW_DELETE});
    edit(&before, nudged, (StrewEdit){STREW_NUDGE, .nudge = {0.25, 0, 0}});
    edit(&before, nudged, (StrewEdit){STREW_NUDGE, .nudge = {0.25, 1, 0}, .turn = 90});
    edit(&before, wall, (StrewEdit){STREW_SWAP, .entity = wall->entity[0] == 'W' ? "Cracked" : "Wall"});
    edit(&before, nth_of(&before, "torches", 2), (StrewEdit){.action = STREW_REROLL});
    Cooked after = cook_level(0);
    assert_string_equal(after.messages, "");
    assert_null(cooked_find(&after, deleted->key));
    assert_int_equal(cooked_count(&after, "crates", NULL), 11);
    assert_near(cooked_find(&after, nudged->key)->position[0], nudged->position[0] + 0.5, 1e-5);
    assert_int_equal(differences(&before, &after), 2 + 1 + 2 + 1 + 2);
    cooked_free(&before);
    cooked_free(&after);
}

static void pins_outlast_seeds_and_chances(void **state) {
    (void)state;
    Cooked before = fresh_level();
    const Placed *pinned[] = {nth_of(&before, "torches", 3), nth_of(&before, "crates", 3), nth_of(&before, "walls", 3)};
    for (int i = 0; i < 3; i++)
        edit(&before, pinned[i], (StrewEdit){.action = STREW_PIN});
    for (int seed = 0; seed < 6; seed++) {
        Cooked after = cook_text(seed, LEVEL, seed ? "0.01" : "0.3", "");
        for (int i = 0; i < 3; i++)
            assert_true(cooked_find(&after, pinned[i]->key) &&
                        placed_same(pinned[i], cooked_find(&after, pinned[i]->key), 0));
        assert_int_equal(cooked_count(&after, "crates", NULL), 12);
        assert_true(seed || strew_level_hash(after.level) == strew_level_hash(before.level));
        cooked_free(&after);
    }
    cooked_free(&before);
}

static bool in_hall(const Placed *placed, double margin) {
    return fabs(placed->position[0] - 18) < 6 + margin && fabs(placed->position[2] - 18) < 6 + margin;
}

static void a_frozen_region_stays_as_it_is(void **state) {
    (void)state;
    Cooked before = fresh_level();
    edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "3,3 to 5,5"});
    Cooked after = cook_text(9, LEVEL, "0.9", ", 'more': {'on': 'floor', 'place': 'leaf', 'chance': 0.9}");
    int kept = 0;
    for (int i = 0; i < before.count + after.count; i++) {
        const Placed *placed = i < before.count ? &before.placed[i] : &after.placed[i - before.count];
        const Placed *other = cooked_find(i < before.count ? &after : &before, placed->key);
        if (in_hall(placed, 1e-4))
            assert_true(other && placed_same(placed, other, 0));
        kept += in_hall(placed, 0);
    }
    assert_true(kept > 20 && differences(&before, &after) > 200);
    edit(&after, NULL, (StrewEdit){STREW_CLEAR, .target = "3,3 to 5,5"});
    assert_null(strstr(must_read(EDIT_FILE, NULL), "rule"));
    cooked_free(&before);
    cooked_free(&after);
}

static void a_reroll_keeps_to_its_region_and_rule(void **state) {
    (void)state;
    Cooked before = fresh_level();
    edit(&before, NULL, (StrewEdit){STREW_REROLL, .target = "room 4,4", .rule = "ferns"});
    Cooked after = cook_level(0);
    for (const Placed *placed = before.placed; placed < before.placed + before.count; placed++) {
        const Placed *other = cooked_find(&after, placed->key);
        assert_int_equal(other && placed_same(placed, other, 0),
                         !(in_hall(placed, 0) && strcmp(placed->rule, "ferns") == 0));
    }
    cooked_free(&before);
    cooked_free(&after);
}

static void an_edit_whose_target_has_gone_is_reported_and_moves_nowhere(void **state) {
    (void)state;
    Cooked before = fresh_level(), other_seed = cook_level(1);
    for (int i = 0; i < 8; i++)
        edit(&before, nth_of(&before, "ferns", i), (StrewEdit){.action = STREW_DELETE});
    Cooked after = cook_level(1);
    assert_contains(after.messages, "its placement has gone; it is kept");
    assert_int_equal(differences(&other_seed, &after), 0);
    cooked_free(&before);
    cooked_free(&other_seed);
    cooked_free(&after);
}

static void a_region_edit_for_a_missing_rule_is_reported(void **state) {
    (void)state;
    must_write_text(EDIT_FILE, "{\"edits\": {\"0,0 to 3,3\": {\"reroll\": 1, \"rule\": \"Ferns\"}}}");
    Cooked level = cook_level(0);
    assert_contains(level.messages, "there is no rule \"Ferns\"");
    cooked_free(&level);
}

static void no_edit_breaks_a_lock(void **state) {
    (void)state;
    Cooked level = fresh_level();
    for (int i = 0; i < 2; i++)
        assert_null(try_edit(&level, nth_of(&level, "iron", i), (StrewEdit){.action = STREW_DELETE}));
    const Placed *refused = NULL;
    for (int i = 0; !refused; i++) {
        char *undo = try_edit(&level, nth_of(&level, "walls", i), (StrewEdit){STREW_SWAP, .entity = "Arch"});
        refused = undo ? NULL : nth_of(&level, "walls", i);
        strew_text_free(undo);
    }
    char text[128];
    snprintf(text, sizeof text, "{\"edits\": {\"%016" PRIx64 "\": {\"rule\": \"walls\", \"delete\": true}}}",
             refused->key);
    must_write_text(EDIT_FILE, text);
    assert_refused("a way round a lock", LEVEL, "0.3", "");
    cooked_free(&level);
}

static void what_was_typed_by_hand_is_kept(void **state) {
    (void)state;
    static const char *const typed[] = {
        ("\xef\xbb\xbf// mine\r\n{\"edits\": {\r\n  /* } */ \"8000000000000000\": {\"rule\": \"x}\\\"\", // why\r\n "
         "\"delete\": true},\r\n}}\r\n"),
        "{\"strew\": 1, \"edits\": {}}",
        "{\"edits\": {\"0000000000000000\": {\"rule\": \"walls\", \"reroll\": 1} // last\n}}"};
    for (int i = 0; i < 3; i++) {
        Cooked level = fresh_level();
        must_write_text(EDIT_FILE, typed[i]);
        char *undos[6];
        for (int j = 0; j < 6; j++)
            assert_non_null(
                undos[j] = try_edit(&level, nth_of(&level, "torches", 7 * j), (StrewEdit){.action = STREW_DELETE}));
        Cooked after = cook_level(0);
        assert_int_equal(level.count - after.count, 12);
        assert_contains(must_read(EDIT_FILE, NULL), i == 0 ? "/* } */" : i == 1 ? "\"strew\": 1" : "// last");
        for (int j = 5; j >= 0; j--) {
            edit(&level, NULL, (StrewEdit){STREW_UNDO, .undo = undos[j]});
            strew_text_free(undos[j]);
        }
        Cooked undone = cook_level(0);
        assert_true(strew_level_hash(undone.level) == strew_level_hash(level.level));
        assert_contains(must_read(EDIT_FILE, NULL), i == 0   ? "// why\r\n \"delete\": true}"
                                                    : i == 1 ? "\"edits\""
                                                             : "\"reroll\": 1}");
        cooked_free(&level);
        cooked_free(&after);
        cooked_free(&undone);
    }
}

static void a_damaged_edit_file_is_never_overwritten(void **state) {
    (void)state;
    Cooked level = fresh_level();
    must_write_text(EDIT_FILE, "{\"edits\": {\"half");
    assert_null(try_edit(&level, nth_of(&level, "torches", 0), (StrewEdit){.action = STREW_DELETE}));
    assert_string_equal(must_read(EDIT_FILE, NULL), "{\"edits\": {\"half");
    assert_refused("edits_test.edits.jsonc:1:", LEVEL, "0.3", "");
    cooked_free(&level);
}

static void why_explains_every_placement_and_every_absence(void **state) {
    (void)state;
    Cooked level = fresh_level();
    for (int i = 0; i < level.count; i += 17) {
        char key[17];
        snprintf(key, sizeof key, "%016" PRIx64, level.placed[i].key);
        char *text = strew_why(level.ruleset, NULL, key, false, NULL);
        assert_contains(text, level.placed[i].entity);
        assert_contains(text, level.placed[i].rule);
        assert_contains(text, "test.jsonc:1");
        strew_text_free(text);
    }
    char *side = strew_why(level.ruleset, NULL, "0,0/N", false, NULL),
         *cell = strew_why(level.ruleset, NULL, "0,0", true, NULL);
    assert_contains(side, "Wall*, where the least draw wins: Wall (weight 1");
    assert_contains(side, "against a chance of 0.3");
    assert_contains(cell, "\"rule\":\"crates\",\"entity\":\"\",\"address\":\"0,0\",\"reason\":"
                          "\"\\\"count\\\" takes other sites\"");
    assert_null(strew_why(level.ruleset, NULL, "0123456789abcdef", false, NULL));
    strew_text_free(side);
    strew_text_free(cell);
    cooked_free(&level);
}

static void an_address_edits_its_one_placement(void **state) {
    (void)state;
    Cooked before = fresh_level();
    const Placed *crate = nth_of(&before, "crates", 0);
    char cell[32];
    snprintf(cell, sizeof cell, "%d,%d", (int)(crate->position[0] / 4), (int)(crate->position[2] / 4));
    edit(&before, NULL, (StrewEdit){STREW_DELETE, cell, .rule = "crates"});
    Cooked after = cook_level(0);
    assert_true(!cooked_find(&after, crate->key) && differences(&before, &after) == 1);
    assert_null(try_edit(&after, NULL, (StrewEdit){STREW_DELETE, cell, .rule = "torches"}));
    edit(&after, NULL, (StrewEdit){STREW_CLEAR, cell, .rule = "crates"});
    Cooked cleared = cook_level(0), crowded = cook_text(0, LEVEL, "1", "");
    assert_int_equal(differences(&before, &cleared), 0);

    /* Pushed into the north wall, it would be left out. */
    assert_null(try_edit(&before, crate, (StrewEdit){STREW_NUDGE, .nudge = {0, 0, -crate->position[2]}}));
    assert_null(strstr(must_read(EDIT_FILE, NULL), "nudge"));

    StrewDiagnostics *list = strew_diagnostics_create();
    assert_null(strew_edit(crowded.ruleset, NULL, &(StrewEdit){STREW_PIN, .target = "0,0/N"}, list));
    const char *message = strew_diagnostic(list, 0).message;
    assert_true(strstr(message, "from rule walls") && strstr(message, "from rule torches"));
    strew_diagnostics_free(list);
    cooked_free(&before);
    cooked_free(&after);
    cooked_free(&cleared);
    cooked_free(&crowded);
}

#define YARD                                                                                                           \
    "{'edits': 'edits_test.edits.jsonc', 'layout': {'type': 'drawn', 'map': ['....', '....', '....', '....']},"        \
    "'entities': {'Wall': {'kind': 'wall'}, 'coin': {}, 'pit': {'kind': 'trap', 'cells': [2, 1]}}, 'rules': {%s}}"

static void a_deleted_wall_takes_its_demanded_props_and_moves_no_others(void **state) {
    (void)state;
    const char *rules =
        "'walls': {'on': 'wall', 'place': 'Wall'}, 'sign': {'on': 'face', 'place': 'coin', 'at': ['0,0/N']},"
        "'all': {'on': 'face', 'place': 'coin', 'count': 16}, 'some': {'on': 'face', 'place': 'coin', 'every': 3}";
    remove(EDIT_FILE);
    Cooked before = cook_text(0, YARD, rules);
    edit(&before, NULL, (StrewEdit){STREW_DELETE, "0,0/N", .rule = "walls"});
    Cooked after = cook_text(0, YARD, rules);
    assert_int_equal(cooked_count(&after, "sign", NULL), 0);
    assert_int_equal(cooked_count(&after, "all", NULL), 15);
    assert_int_equal(differences(&before, &after), before.count - after.count);
    cooked_free(&before);
    cooked_free(&after);
}

static void frozen_counts_and_footprints_outlast_the_seed(void **state) {
    (void)state;
    const char *rules = "'coins': {'on': 'floor', 'place': 'coin', 'count': [2, 8]}, 'pits': {'on': 'floor', 'place': "
                        "'pit', 'count': 3}";
    remove(EDIT_FILE);
    Cooked before = cook_text(0, YARD, rules);
    edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "0,0 to 3,3"});
    for (int seed = 0; seed < 40; seed++) {
        Cooked after = cook_text(seed, YARD, rules);
        assert_int_equal(differences(&before, &after), 0);
        cooked_free(&after);
    }
    cooked_free(&before);
}

static void a_swap_removes_nothing_that_a_lock_needs(void **state) {
    (void)state;
    remove(EDIT_FILE);
    Cooked cooked = cook_text(
        0, "{'edits': 'edits_test.edits.jsonc', 'layout': {'type': 'drawn', 'map': ['+-+-+-+', '|S . .|', '+-+-+ +', "
           "'|E . .|', '+-+-+-+']},"
           "'locks': {'iron': {'door': 'gate', 'key': 'key', 'at': [{'door': '2,0/S', 'key': '1,0'}]}}, 'entities': "
           "{'gate': {'kind': 'door'},"
           "'key': {'kind': 'key'}, 'Wall': {'kind': 'wall'}, 'slab': {'kind': 'floor'}, 'boards': {'kind': 'floor'}, "
           "'glow': {'kind': 'light'}, 'rock': {'kind': 'prop'}},"
           "'rules': {'walls': {'on': 'wall', 'place': 'Wall'}, 'ground': {'on': 'floor', 'place': 'slab'}}}");
    assert_null(try_edit(&cooked, NULL, (StrewEdit){STREW_SWAP, "0,0/S", .entity = "glow"}));
    assert_null(try_edit(&cooked, NULL, (StrewEdit){STREW_SWAP, "2,0/S", .entity = "glow"}));
    assert_null(try_edit(&cooked, NULL, (StrewEdit){STREW_SWAP, "1,1", .entity = "glow"}));
    assert_null(try_edit(&cooked, NULL, (StrewEdit){STREW_SWAP, "1,1", .entity = "rock"}));
    edit(&cooked, NULL, (StrewEdit){STREW_SWAP, "1,1", .entity = "boards"});
    cooked_free(&cooked);
}

static void an_edit_builds_on_those_made_since_loading(void **state) {
    (void)state;
    Cooked cooked = fresh_level();
    edit(&cooked, nth_of(&cooked, "torches", 0), (StrewEdit){.action = STREW_REROLL});
    Cooked rerolled = cook_level(0);
    edit(&cooked, nth_of(&cooked, "torches", 0), (StrewEdit){.action = STREW_PIN});
    Cooked pinned = cook_level(0);
    assert_int_not_equal(differences(&cooked, &rerolled), 0);
    assert_int_equal(differences(&rerolled, &pinned), 0);
    cooked_free(&cooked);
    cooked_free(&rerolled);
    cooked_free(&pinned);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_builds_on_those_made_since_loading),
        cmocka_unit_test(a_deleted_wall_takes_its_demanded_props_and_moves_no_others),
        cmocka_unit_test(frozen_counts_and_footprints_outlast_the_seed),
        cmocka_unit_test(a_swap_removes_nothing_that_a_lock_needs),
        cmocka_unit_test(an_edit_changes_its_placement_and_what_stands_on_it),
        cmocka_unit_test(an_address_edits_its_one_placement),
        cmocka_unit_test(pins_outlast_seeds_and_chances),
        cmocka_unit_test(a_frozen_region_stays_as_it_is),
        cmocka_unit_test(a_reroll_keeps_to_its_region_and_rule),
        cmocka_unit_test(an_edit_whose_target_has_gone_is_reported_and_moves_nowhere),
        cmocka_unit_test(a_region_edit_for_a_missing_rule_is_reported),
        cmocka_unit_test(no_edit_breaks_a_lock),
        cmocka_unit_test(what_was_typed_by_hand_is_kept),
        cmocka_unit_test(a_damaged_edit_file_is_never_overwritten),
        cmocka_unit_test(why_explains_every_placement_and_every_absence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
