/* Where bending meets the rest of a level. */
#include "tests/bending/pieces.h"
#include "tests/support/editing.h"
#include "tests/support/files.h"

#include <inttypes.h>
#include <stdio.h>

#define SCRATCH STREW_SCRATCH_FOLDER "/bent_levels_test"

/* It takes the height of the hills, more entities, and the rules. */
#define LEVEL                                                                                                          \
    "{'tile': 25, 'edits': 'bent_levels_test.edits.jsonc', 'shapes': {'land': {'terrain': 'noise', 'noise': {'size': " \
    "60, "                                                                                                             \
    "'seed': 1}, 'bounds': [[0, 0], [75, 75]], 'height': [0, %d], 'resolution': 2}, 'yard': {'circle': {'center': "    \
    "[38, "                                                                                                            \
    "38], 'radius': 9}}, 'line': {'path': [[8, 10], [40, 14], [66, 30], [50, 62], [12, 55]], 'smooth': true}}, "       \
    "'entities': {'Wall': {'kind': 'wall', 'size': [4, 1.25, 0.4]}, 'Tall': {'kind': 'wall', 'size': [4, 3, 0.4]}, "   \
    "'Road': {'kind': 'floor', 'size': [12, 0.125, 4]}, 'pin': {'size': [0.1, 0.1, 0.1]}, 'crate': {'kind': 'prop', "  \
    "'size': [0.3, 0.3, 0.3]}%s}, 'rules': {%s}}"
#define WALL "'w': {'on': 'wall', 'shape': 'yard', 'pattern': '<Wall>', 'bend': true}"
#define FENCE "'w': {'on': 'path', 'shape': 'line', 'pattern': '<Wall>', 'side': 'center', 'bend': true}"
#define ROAD "'r': {'on': 'path', 'shape': 'line', 'pattern': '<Road>', 'side': 'center', 'bend': true}"
#define RAIL                                                                                                           \
    ", 'bar': {'size': [4, 0.25, 0.4]}, 'Rail': {'kind': 'wall', 'size': [4, 1.25, 0.4], 'parts': [{'place': 'bar', "  \
    "'offset': [0, 1, 0]}, "                                                                                           \
    "{'place': 'pin', 'offset': [1.2, 1.25, 0]}]}"
#define RAILS "'f': {'on': 'path', 'shape': 'yard', 'pattern': '<Rail>', 'setback': 3, 'bend': true}"
#define EXTRAS                                                                                                         \
    "'tops': {'on': 'placement', 'where': {'rule': 'w'}, 'place': 'pin', 'offset': [[-1.5, 1.5], 1.25, 0]}, "          \
    "'moss': {'on': 'surface', 'where': {'rule': 'w', 'slope': [0, 60]}, 'place': 'pin', 'density': 3}"

static Cooked cook_level(const char *entities, const char *rules) {
    return cook_text(0, LEVEL, 14, entities, rules);
}

static int set_up_level(void **state) {
    remove(SCRATCH ".edits.jsonc");
    return set_up(state);
}

static const char *key_of(const Placed *placed) {
    return strewi_format(arena, "%016" PRIx64, placed->key);
}

static void assert_on_top(const Cooked *cooked, const char *rule, const char *entity, Pieces hosts) {
    assert_true(cooked_count(cooked, rule, entity) >= 5);
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        if (strcmp(placed->rule, rule) == 0 && strcmp(placed->entity, entity) == 0)
            assert_near(placed->position[1], height_on(hosts, pivot_of(placed)), 0.012);
}

static void extras_and_points_sit_on_the_bent_piece(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        Cooked cooked = cook_level(
            "", i ? FENCE ", " EXTRAS
                  : WALL ", " EXTRAS ", 'signs': {'on': 'face', 'place': 'pin', 'offset': [1.5, 1.25, 0.15]}");
        const Pieces walls = pieces_of(&cooked, "w");
        assert_on_top(&cooked, "tops", "pin", walls);
        assert_on_top(&cooked, "moss", "pin", walls);
        if (!i)
            assert_on_top(&cooked, "signs", "pin", walls);
        cooked_free(&cooked);
    }
}

static void an_aligned_extra_takes_the_slope_and_heading_of_a_road(void **state) {
    (void)state;
    Cooked cooked = cook_level(
        "", ROAD
        ", 'cars': {'on': 'placement', 'where': {'rule': 'r'}, 'place': 'pin', 'align': 1, 'offset': [3, 0.125, 0]}");
    const Pieces road = pieces_of(&cooked, "r"), cars = pieces_of(&cooked, "cars");
    EACH_PIECE(cars, car) {
        const Corner nose = corner_of(car->placed, 0.5, 0, 0);
        assert_near(nose.at[1], height_on(road, nose), 0.04);
    }
    cooked_free(&cooked);
}

static void long_parts_are_bent_and_short_ones_are_carried(void **state) {
    (void)state;
    Cooked cooked = cook_level(RAIL, RAILS);
    const Pieces all = pieces_of(&cooked, "f");
    Pieces bars = {0};
    EACH_PIECE(all, piece) {
        if (piece->entity.source >= 0)
            PUSH(arena, bars, *piece);
    }
    assert_int_equal(2 * bars.count, all.count);
    assert_near(loose_ends(bars), 0, 0);
    assert_on_top(&cooked, "f", "pin", bars);
    cooked_free(&cooked);
}

static void an_override_is_bent_as_its_host_was(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        Cooked cooked = cook_level(", 'Other': {'kind': 'wall', 'size': [4, 1.25, 0.4]}",
                                   i ? "'w': {'on': 'wall', 'shape': 'yard', 'stack': '<Wall>', 'storeys': 2, 'bend': "
                                       "true}, 'o': {'on': 'face', 'stack': '<Other>', 'count': 3}"
                                     : WALL ", 'o': {'on': 'face', 'place': 'Other', 'count': 3}");
        Pieces walls = pieces_of(&cooked, "w");
        const Pieces others = pieces_of(&cooked, "o");
        assert_int_equal(bent_count(others), i ? 6 : 3);
        assert_true(loose_ends(walls) > 0);
        EACH_PIECE(others, other) {
            PUSH(arena, walls, *other);
        }
        assert_near(loose_ends(walls), 0, 0);
        cooked_free(&cooked);
    }
}

/* The middle of a road piece is up to a metre and a half from its chord. */
static void props_keep_off_the_bent_piece_and_not_its_chord(void **state) {
    (void)state;
    Cooked cooked = cook_level(", 'Long': {'kind': 'wall', 'size': [11, 1.25, 1]}",
                               "'w': {'on': 'wall', 'shape': 'yard', 'pattern': '<Long>', 'bend': true}, "
                               "'a': {'on': 'area', 'shape': 'land', 'place': 'crate', 'density': 0.5}, 'b': {'on': "
                               "'area', 'shape': 'land', 'place': 'pin', 'density': 0.5, 'avoid': {'w': 0.01}}");
    const Pieces walls = pieces_of(&cooked, "w");
    assert_true(cooked.count > 3000);
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        assert_true(strcmp(placed->rule, "w") == 0 || height_on(walls, pivot_of(placed)) == -INFINITY);
    cooked_free(&cooked);
}

static void blocking_pieces_do_not_push_one_another_out(void **state) {
    (void)state;
    Cooked cooked = cook_level(", 'Hedge': {'kind': 'prop', 'size': [2, 1, 0.8]}",
                               "'h': {'on': 'path', 'shape': 'yard', 'pattern': '<Hedge>', 'bend': true}");
    assert_near(loose_ends(pieces_of(&cooked, "h")), 0, 0);
    cooked_free(&cooked);
}

static void edits_come_before_bending(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        const char *rules = i ? FENCE ", " EXTRAS : WALL ", " EXTRAS;
        remove(SCRATCH ".edits.jsonc");
        Cooked before = cook_level("", rules);
        const Pieces walls = pieces_of(&before, "w");
        const Placed *swapped = walls.items[0].placed, *nudged = walls.items[1].placed,
                     *deleted = walls.items[2].placed;
        must_edit(&before, NULL, (StrewEdit){STREW_NUDGE, key_of(nudged), .nudge = {0.3, 1, 0.2}});
        must_edit(&before, NULL, (StrewEdit){STREW_DELETE, .target = key_of(deleted)});
        Cooked moved = cook_level("", rules);
        assert_null(cooked_find(&moved, deleted->key));
        assert_string_equal(cooked_find(&moved, nudged->key)->entity, nudged->entity);
        assert_near(cooked_find(&moved, nudged->key)->position[1], nudged->position[1] + 1, 1e-5);
        assert_on_top(&moved, "tops", "pin", pieces_of(&moved, "w"));
        must_edit(&before, NULL, (StrewEdit){STREW_SWAP, key_of(swapped), .entity = "Tall"});
        Cooked after = cook_level("", rules);
        assert_contains(cooked_find(&after, swapped->key)->entity, "Tall bent");
        char *why = strew_why(after.ruleset, NULL, key_of(swapped), false, NULL);
        assert_contains(why, "Tall");
        strew_text_free(why);
        cooked_free(&before), cooked_free(&moved), cooked_free(&after);
    }
}

static void tiles_and_threads_give_the_same_pieces(void **state) {
    (void)state;
    Cooked whole =
        cook_level(RAIL, WALL ", " ROAD ", " RAILS ", " EXTRAS ", 'o': {'on': 'face', 'place': 'Tall', 'chance': 0.3}, "
                              "'a': {'on': 'area', 'shape': 'land', 'place': 'crate', 'density': 0.2}");
    Cooked threaded = cook_ruleset(whole.ruleset, &(StrewCookOptions){.threads = 3});
    assert_true(strew_level_hash(threaded.level) == strew_level_hash(whole.level));
    int count = 0, made = 0;
    for (int i = 0; i < 9; i++) {
        Cooked tile =
            cook_ruleset(whole.ruleset, &(StrewCookOptions){.has_tile = true, .tile_x = i % 3, .tile_z = i / 3});
        for (const Placed *placed = tile.placed; placed < tile.placed + tile.count; placed++)
            assert_true(cooked_find(&whole, placed->key) &&
                        placed_same(placed, cooked_find(&whole, placed->key), 1e-4));
        count += tile.count;
        for (int j = 0; j < strew_entity_count(tile.level); j++)
            made += strew_entity(tile.level, j).source >= 0;
        cooked_free(&tile);
    }
    assert_int_equal(count, whole.count);
    for (int j = 0; j < strew_entity_count(whole.level); j++)
        made -= strew_entity(whole.level, j).source >= 0;
    assert_int_equal(made, 0);
    cooked_free(&threaded), cooked_free(&whole);
}

static void a_retained_cook_gives_what_a_fresh_one_does(void **state) {
    (void)state;
    const char *const rules = WALL ", " ROAD ", " RAILS ", " EXTRAS;
    StrewLevel *earlier = NULL;
    for (int step = 0; step < 5; step++) {
        Cooked fresh = cook_text(0, LEVEL, step < 2 ? 14 : 15, RAIL, rules);
        StrewLevel *again = strew_recook(earlier, fresh.ruleset, NULL, NULL);
        assert_true(again && strew_level_hash(again) == strew_level_hash(fresh.level));
        uint64_t names = 0;
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < strew_batch_count(i ? again : fresh.level); j++) {
                const StrewBatch batch = strew_batch(i ? again : fresh.level, j);
                const uint64_t name = hash_name(strew_entity(i ? again : fresh.level, batch.entity).name);
                names += (i ? name : -name) * (uint64_t)batch.count;
            }
        assert_true(names == 0);
        if (step > 1)
            must_edit(&fresh, NULL,
                      (StrewEdit){STREW_SWAP, key_of(pieces_of(&fresh, "w").items[step].placed), .entity = "Tall"});
        strew_level_free(earlier);
        earlier = again;
        cooked_free(&fresh);
    }
    strew_level_free(earlier);
}

static void a_diff_tells_a_changed_bend_from_a_swap(void **state) {
    (void)state;
    const char *const paths[] = {SCRATCH "/old.strew", SCRATCH "/new.json"};
    int count = 0;
    for (int i = 0; i < 2; i++) {
        Cooked cooked = cook_level(
            "",
            i ? "'w': {'on': 'wall', 'shape': 'yard', 'pattern': '<Wall>', 'bend': true, 'scale': [1, 2, 1]}" : WALL);
        must_write(paths[i], "", 0);
        assert_true(strew_export(cooked.level, &paths[i], 1, NULL, NULL));
        count = cooked.count;
        cooked_free(&cooked);
    }
    char *diff = strew_diff(paths[0], paths[1], true, NULL), *text = strew_diff(paths[0], paths[1], false, NULL);
    assert_contains(diff, strewi_format(arena, "\"swapped\":0,\"moved\":%d,", count));
    assert_contains(text, "bent otherwise");
    strew_text_free(diff), strew_text_free(text);
}

#define LEVEL_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_level, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {LEVEL_TEST(extras_and_points_sit_on_the_bent_piece),
                                       LEVEL_TEST(an_aligned_extra_takes_the_slope_and_heading_of_a_road),
                                       LEVEL_TEST(long_parts_are_bent_and_short_ones_are_carried),
                                       LEVEL_TEST(an_override_is_bent_as_its_host_was),
                                       LEVEL_TEST(props_keep_off_the_bent_piece_and_not_its_chord),
                                       LEVEL_TEST(blocking_pieces_do_not_push_one_another_out),
                                       LEVEL_TEST(edits_come_before_bending),
                                       LEVEL_TEST(tiles_and_threads_give_the_same_pieces),
                                       LEVEL_TEST(a_retained_cook_gives_what_a_fresh_one_does),
                                       LEVEL_TEST(a_diff_tells_a_changed_bend_from_a_swap)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
