/* What pins and freezes keep, and what an edit may not take, each on a level of its own. */
#include "tests/support/editing.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define EDIT_FILE STREW_SCRATCH_FOLDER "/pins_test.edits.jsonc"
#define WITH_EDITS "{'edits': 'pins_test.edits.jsonc', %s}"
#define HALL "'layout': {'type': 'drawn', 'map': ['S.......', '........', '........', '.......E']},"
#define CORRIDOR "'layout': {'type': 'drawn', 'map': ['S..E']},"

static Cooked cook_level(const char *level, int seed) {
    return cook_text(seed, WITH_EDITS, level);
}

static Cooked fresh_level(const char *level, int seed) {
    remove(EDIT_FILE);
    return cook_level(level, seed);
}

static void assert_unchanged(const Cooked *before, const char *level, int seed) {
    Cooked after = cook_level(level, seed);
    assert_int_equal(differences(before, &after), 0);
    cooked_free(&after);
}

/* Returns how many placements the level has. */
static int assert_edit_changes_nothing(const char *level, int seed, StrewEdit edit) {
    Cooked before = fresh_level(level, seed);
    must_edit(&before, &(StrewCookOptions){.has_seed = true, .seed = seed}, edit);
    assert_unchanged(&before, level, seed);
    int count = before.count;
    cooked_free(&before);
    return count;
}

static void a_frozen_room_holds_each_placement_once(void **state) {
    (void)state;
    const char *level =
        "'layout': {'type': 'rooms', 'start': 'a', 'rooms': {'a': 3}}, 'entities': {'a': {'kind': 'room', "
        "'cells': [2, 2], 'sockets': {'0,0/N': 'd', '0,0/W': 'd'}}, 'altar': {'kind': 'prop'}, 'crate': "
        "{'kind': 'prop'}}, 'rules': {'altar': {'on': 'room', 'place': 'altar'}, 'crates': {'on': "
        "'floor', 'place': 'crate'}}";
    assert_edit_changes_nothing(level, 0, (StrewEdit){STREW_FREEZE, .target = "room 0,0"});
    const char *altar = strstr(must_read(EDIT_FILE, NULL), "\"4dd0d3899d8dc5c2\"");
    assert_true(altar && !strstr(altar + 1, "\"4dd0d3899d8dc5c2\""));
}

static void a_freeze_lets_nothing_in_outside(void **state) {
    (void)state;
    for (int seed = 10; seed < 20; seed++)
        assert_edit_changes_nothing(HALL
                                    "'entities': {'crate': {'kind': 'prop', 'size': [1, 1, 1]}}, 'rules': {'crates': "
                                    "{'on': 'area', 'place': 'crate', 'density': 0.3, 'yaw': [0, 360]}}",
                                    seed, (StrewEdit){STREW_FREEZE, .target = "2,1 to 4,2"});
}

static void a_pin_removes_nothing_that_hangs_on_an_override(void **state) {
    (void)state;
    const char *level =
        "'layout': {'type': 'drawn', 'map': ['S.....', '......', '.....E']}, 'entities': {'Wall': {'kind': 'wall'}, "
        "'Window': {'kind': 'wall'}, 'shelf': {'kind': 'prop', 'size': [1, 1, 0.6]}, 'crate': {'kind': 'prop', 'size': "
        "[0.5, 0.5, 0.5]}}, 'rules': {'walls': {'on': 'wall', 'place': 'Wall'}, 'crates': {'on': 'floor', 'place': "
        "'crate', 'count': 3}, 'windows': {'on': 'face', 'place': 'Window', 'chance': 0.5, 'avoid': {'crates': 1.5}}, "
        "'shelves': {'on': 'face', 'place': 'shelf', 'offset': [0, 0, 0.3]}}";
    assert_int_equal(assert_edit_changes_nothing(level, 0, (StrewEdit){STREW_PIN, .target = "748fe90a4d3b8b88"}), 39);
}

static void a_count_that_a_freeze_has_no_room_for_is_reported(void **state) {
    (void)state;
    const char *level =
        "'layout': {'type': 'maze', 'cells': [6, 6], 'seed': 1}, 'entities': {'gem': {'size': [0.3, 0.3, "
        "0.3]}}, 'rules': {'gems': {'on': 'floor', 'place': 'gem', 'count': [2, 30]}}";
    enum { SEEDS = 20 };
    int drawn[SEEDS], reported = 0;
    Cooked before = fresh_level(level, 0);
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked plain = cook_level(level, seed);
        drawn[seed] = plain.count;
        cooked_free(&plain);
    }
    must_edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "0,0 to 5,3"});
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked after = cook_level(level, seed);
        if (after.count < drawn[seed])
            assert_contains(after.messages, "pins_test.edits.jsonc:5:5: warning: rule \"gems\" demands");
        reported += after.count < drawn[seed];
        cooked_free(&after);
    }
    assert_between(reported, 1, SEEDS - 1);
    cooked_free(&before);
}

#define GEMS                                                                                                           \
    HALL "'tile': 16, 'entities': {'gem': {'size': [0.3, 0.3, 0.3]}}, 'rules': {'gems': {'on': 'floor', 'place': "     \
         "'gem', 'chance': 0.6, 'yaw': [0, 360]}}"

static void clearing_one_freeze_leaves_the_one_that_overlaps_it(void **state) {
    (void)state;
    Cooked before = fresh_level(GEMS, 0);
    must_edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "0,0 to 4,3"});
    must_edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "2,0 to 7,3"});
    must_edit(&before, NULL, (StrewEdit){STREW_CLEAR, .target = "0,0 to 4,3"});
    assert_int_equal(before.count, 18);
    assert_unchanged(&before, GEMS, 0);
    Cooked other = cook_level(GEMS, 5);
    assert_kept_only_east_of(&before, &other, 8);
    cooked_free(&before);
    cooked_free(&other);
}

static void a_freeze_from_a_tile_holds_its_whole_region(void **state) {
    (void)state;
    Cooked before = fresh_level(GEMS, 0);
    must_edit(&before, &(StrewCookOptions){.has_tile = true}, (StrewEdit){STREW_FREEZE, .target = "0,0 to 7,3"});
    for (int seed = 0; seed < 3; seed++)
        assert_unchanged(&before, GEMS, seed);
    cooked_free(&before);
}

static void a_pin_outranks_an_earlier_rule(void **state) {
    (void)state;
    const char *level =
        "'shapes': {'f': {'polygon': [[0, 0], [40, 0], [40, 40], [0, 40]]}}, 'entities': {'t': {'kind': "
        "'prop'}, 'r': {'kind': 'prop', 'size': [3, 1, 3]}}, 'rules': {'rocks': {'on': 'area', 'shape': "
        "'f', 'place': 'r', 'count': 30}, 'trees': {'on': 'area', 'shape': 'f', 'place': 't', 'density': "
        "0.02}}";
    Cooked before = fresh_level(level, 0);
    const Placed *tree = cooked_find(&before, 0x03c292d42215e7d3);
    must_edit(&before, NULL, (StrewEdit){STREW_PIN, .target = "03c292d42215e7d3"});
    for (int seed = 0; seed < 20; seed++) {
        Cooked after = cook_level(level, seed);
        assert_true(cooked_find(&after, tree->key) && placed_same(tree, cooked_find(&after, tree->key), 0));
        assert_int_equal(cooked_count(&after, "rocks", NULL), 30);
        for (const Placed *rock = after.placed; rock < after.placed + after.count; rock++)
            assert_true(strcmp(rock->rule, "rocks") != 0 || fabs(rock->position[0] - tree->position[0]) > 1.5 ||
                        fabs(rock->position[2] - tree->position[2]) > 1.5);
        cooked_free(&after);
    }
    cooked_free(&before);
}

#define DEAD_ENDS                                                                                                      \
    "'layout': {'type': 'maze', 'cells': [6, 6]}, 'entities': {'crate': {'kind': 'prop', 'size': [1, 1, 1]}}, "        \
    "'rules': {'crates': {'on': 'floor', 'place': 'crate', 'where': {'topology': 'U'}}}"

static void a_pin_holds_whatever_where_says(void **state) {
    (void)state;
    Cooked before = fresh_level(DEAD_ENDS, 0);
    must_edit(&before, NULL, (StrewEdit){STREW_PIN, .target = "2a5b5d91aa68dd0b"});
    int held = 0;
    for (int seed = 0; seed < 20; seed++) {
        Cooked after = cook_level(DEAD_ENDS, seed);
        if (!cooked_find(&after, 0x2a5b5d91aa68dd0b))
            assert_contains(after.messages, "cut a way");
        held += cooked_find(&after, 0x2a5b5d91aa68dd0b) != NULL;
        cooked_free(&after);
    }
    assert_between(held, 17, 20);
    cooked_free(&before);
}

static void a_frozen_layout_outlasts_the_seed(void **state) {
    (void)state;
    Cooked plain = fresh_level(DEAD_ENDS, 1), before = cook_level(DEAD_ENDS, 7);
    must_edit(&before, &(StrewCookOptions){.has_seed = true, .seed = 7}, (StrewEdit){STREW_FREEZE, .target = "layout"});
    assert_int_not_equal(differences(&plain, &before), 0);
    for (int seed = 0; seed < 9; seed++)
        assert_unchanged(&before, DEAD_ENDS, seed);
    must_edit(&before, NULL, (StrewEdit){STREW_CLEAR, .target = "layout"});
    assert_unchanged(&plain, DEAD_ENDS, 1);
    cooked_free(&plain);
    cooked_free(&before);
}

static void a_demand_that_goes_with_its_wall_is_reported(void **state) {
    (void)state;
    const char *level = CORRIDOR "'entities': {'Wall': {'kind': 'wall'}, 'lever': {'kind': 'actor', 'size': [0.3, 0.3, "
                                 "0.3]}}, 'rules': {'walls': {'on': 'wall', 'place': 'Wall'}, 'levers': {'on': 'face', "
                                 "'place': 'lever', 'at': ['1,0/N', '2,0/N']}}";
    const char *warning = "rule \"levers\" demands a placement on what this edit deletes";
    Cooked before = fresh_level(level, 0);
    assert_contains(must_edit(&before, NULL, (StrewEdit){STREW_DELETE, "1,0/N", .rule = "walls"}), warning);
    Cooked after = cook_level(level, 0);
    assert_contains(after.messages, warning);
    assert_int_equal(cooked_count(&after, "levers", NULL), 1);
    cooked_free(&before);
    cooked_free(&after);
}

#define WALLS                                                                                                          \
    CORRIDOR "'entities': {'Wall': {'kind': 'wall'}, 'Window': {'kind': 'wall'}, 'torch': {}}, 'rules': {'walls': "    \
             "{'on': 'wall', 'place': 'Wall'}"
#define TORCH ", 'torches': {'on': 'face', 'place': 'torch', 'where': {'entity': 'Wall'}, 'at': ['1,0/N']}}"

static void an_edit_that_breaks_the_level_is_refused(void **state) {
    (void)state;
    Cooked before = fresh_level(WALLS TORCH, 0);
    assert_contains(must_refuse_edit(&before, (StrewEdit){STREW_SWAP, "4ab3c585882e9d08", .entity = "Window"}),
                    "torches");
    assert_null(fopen(EDIT_FILE, "rb"));
    cooked_free(&before);
}

static void a_later_error_names_the_edit_that_causes_it(void **state) {
    (void)state;
    Cooked before = fresh_level(WALLS "}", 0);
    const char *sides[] = {"0,0/N", "1,0/N", "2,0/N", "3,0/S"};
    for (int i = 0; i < 4; i++)
        must_edit(&before, NULL, (StrewEdit){STREW_SWAP, sides[i], .entity = "Window"});
    const char *text = must_read(EDIT_FILE, NULL);
    int line = 1;
    for (const char *letter = text; letter < strstr(text, "4ab3c585882e9d08"); letter++)
        line += *letter == '\n';
    char place[64];
    snprintf(place, sizeof place, "pins_test.edits.jsonc:%d:5: error", line);
    assert_refused(place, WITH_EDITS, WALLS TORCH);

    /* The level does not cook, and still the edit can be taken back. */
    Cooked broken = try_cook(NULL, WITH_EDITS, WALLS TORCH);
    must_edit(&broken, NULL, (StrewEdit){STREW_CLEAR, .target = "4ab3c585882e9d08"});
    Cooked mended = cook_level(WALLS TORCH, 0);
    assert_int_equal(cooked_count(&mended, NULL, "Window"), 3);
    cooked_free(&before);
    cooked_free(&broken);
    cooked_free(&mended);
}

#define YARD                                                                                                           \
    "'shapes': {'s': {'polygon': [[0, 0], [24, 0], [24, 12], [0, 12]]}}, 'entities': {'A': {'kind': 'wall', 'size': "  \
    "[3, 3, 0.3], 'variants': ['A', 'B', 'C']}, 'B': {'kind': 'wall', 'beside': ['A']}, 'C': {'kind': 'wall'}, "       \
    "'post': {'kind': 'cap', 'variants': ['post', 'pole']}, 'pole': {'kind': 'cap'}, 'lead': {'kind': 'floor'}, "      \
    "'slate': {'kind': 'floor'}, 'sign': {'mesh': '" STREW_SOURCE_FOLDER "/tests/fixtures/format-1/sign.gltf'}}, "     \
    "'rules': {'walls': {'on': 'wall', 'shape': 's', 'pattern': '<A*>'}, 'posts': {'on': 'corner', 'shape': 's', "     \
    "'place': 'post*'}, 'floor': {'on': 'floor', 'shape': 's', 'place': 'lead'}}"

static void a_frozen_shape_holds_its_outline(void **state) {
    (void)state;
    Cooked before = fresh_level(YARD, 0);
    must_edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "shape s"});
    for (int seed = 0; seed < 5; seed++)
        assert_unchanged(&before, YARD, seed);
    cooked_free(&before);
}

static void a_shapes_floor_is_swapped_for_another_surface_alone(void **state) {
    (void)state;
    Cooked before = fresh_level(YARD, 0);
    assert_contains(must_refuse_edit(&before, (StrewEdit){STREW_SWAP, "s/0", "sign", .rule = "floor"}), "no mesh");
    must_edit(&before, NULL, (StrewEdit){STREW_SWAP, "s/0", "slate", .rule = "floor"});
    Cooked after = cook_level(YARD, 0);
    assert_int_equal(cooked_count(&after, "floor", "slate floor s/0"), 1);
    assert_int_equal(differences(&before, &after), 1);
    cooked_free(&before);
    cooked_free(&after);
}

static bool is_piece_of_first_side(const Placed *placed) {
    return strcmp(placed->rule, "walls") == 0 && placed->position[2] == 0;
}

static void random_pieces_suit_a_pinned_neighbour(void **state) {
    (void)state;
    for (int bay = 0; bay < 8; bay++) {
        char address[16];
        snprintf(address, sizeof address, "s/0/%d", bay);
        assert_edit_changes_nothing(YARD, bay, (StrewEdit){STREW_PIN, address, .rule = "walls"});
        for (int seed = 0; seed < 12; seed++) {
            Cooked level = cook_level(YARD, seed);
            char side[9] = "";
            for (const Placed *placed = level.placed; placed < level.placed + level.count; placed++)
                if (is_piece_of_first_side(placed))
                    side[(int)(placed->position[0] / 3)] = placed->entity[0];
            assert_int_equal(strlen(side), 8);
            assert_true(!strstr(side, "BB") && !strstr(side, "BC") && !strstr(side, "CB"));
            cooked_free(&level);
        }
    }
}

#define TOWN(chance)                                                                                                   \
    "'grid': {'cell': 30}, 'layout': {'type': 'streets', 'cells': 3, 'seed': 1}, 'entities': {'Wall': {'kind': "       \
    "'wall', 'size': [3, 3, 0.3]}}, 'rules': {'facades': {'on': 'wall', 'pattern': '<Wall>', " chance "}}"

static void a_pinned_facade_outlasts_its_chance_in_a_town(void **state) {
    (void)state;
    Cooked before = fresh_level(TOWN("'chance': 0.9"), 0);
    char key[17];
    snprintf(key, sizeof key, "%016" PRIx64, before.placed->key);
    must_edit(&before, NULL, (StrewEdit){STREW_PIN, .target = key});
    assert_unchanged(&before, TOWN("'chance': 0.9"), 0);
    const char *levels[] = {TOWN("'chance': 0.001"), TOWN("'where': {'length': [998, 999]}")};
    for (int i = 0; i < 2; i++) {
        Cooked after = cook_level(levels[i], 3);
        const Placed *there = cooked_find(&after, before.placed->key);
        assert_true(there && placed_same(before.placed, there, 0));
        cooked_free(&after);
    }
    Cooked disabled = cook_level(TOWN("'enabled': false"), 0);
    assert_contains(disabled.messages, "that rule is not enabled");
    cooked_free(&before);
    cooked_free(&disabled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frozen_shape_holds_its_outline),
        cmocka_unit_test(a_shapes_floor_is_swapped_for_another_surface_alone),
        cmocka_unit_test(random_pieces_suit_a_pinned_neighbour),
        cmocka_unit_test(a_pinned_facade_outlasts_its_chance_in_a_town),
        cmocka_unit_test(a_frozen_room_holds_each_placement_once),
        cmocka_unit_test(a_freeze_lets_nothing_in_outside),
        cmocka_unit_test(a_pin_removes_nothing_that_hangs_on_an_override),
        cmocka_unit_test(a_count_that_a_freeze_has_no_room_for_is_reported),
        cmocka_unit_test(clearing_one_freeze_leaves_the_one_that_overlaps_it),
        cmocka_unit_test(a_freeze_from_a_tile_holds_its_whole_region),
        cmocka_unit_test(a_pin_outranks_an_earlier_rule),
        cmocka_unit_test(a_pin_holds_whatever_where_says),
        cmocka_unit_test(a_frozen_layout_outlasts_the_seed),
        cmocka_unit_test(a_demand_that_goes_with_its_wall_is_reported),
        cmocka_unit_test(an_edit_that_breaks_the_level_is_refused),
        cmocka_unit_test(a_later_error_names_the_edit_that_causes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
