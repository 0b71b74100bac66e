/* Repeatable, stable and honest: the promises that hold for every rule. */
#include "tests/support/cooking.h"
#include "tests/test.h"

enum { SEEDS = 12 };

#define ENTITIES                                                                                                       \
    "'slab': {'kind': 'floor'}, 'post': {'kind': 'cap'}, 'Wall': {'kind': 'wall', 'variants': {'Wall': 4, 'Cracked': " \
    "1}},"                                                                                                             \
    "'Cracked': {'kind': 'wall'}, 'pot': {}, 'torch': {}, 'crate': {'kind': 'prop', 'size': [0.8, 0.8, 0.8]},"         \
    "'red': {'kind': 'material', 'color': '#ff0000'}, 'blue': {'kind': 'material', 'color': '#0000ff'}"
#define MAZE "'layout': {'type': 'maze', 'cells': [14, 14], 'loops': 0.1}"
#define SHELL                                                                                                          \
    "'ground': {'on': 'floor', 'place': 'slab'}, 'walls': {'on': 'wall', 'pattern': '<Wall*>'}, 'posts': {'on': "      \
    "'corner', 'place': 'post'}"
#define WITH_RULE(rule) "{" MAZE ", 'entities': {" ENTITIES "}, 'rules': {" SHELL ", " rule "}}"

/* Every placement of `less` is in `more`, unchanged. Returns how many more that has. */
static int assert_kept(const Cooked *less, const Cooked *more) {
    for (int i = 0; i < less->count; i++) {
        const Placed *other = cooked_find(more, less->placed[i].key);
        assert_non_null(other);
        assert_true(placed_same(&less->placed[i], other, 0));
    }
    return more->count - less->count;
}

static void assert_grows(Cooked less, Cooked more) {
    assert_true(assert_kept(&less, &more) > 0);
    cooked_free(&less);
    cooked_free(&more);
}

#define BUSY                                                                                                           \
    "{'tile': 100, 'layout': {'type': 'maze', 'cells': [90, 70], 'loops': 0.1, 'rooms': {'hall': 12}},"                \
    "'entities': {" ENTITIES ", 'hall': {'kind': 'room', 'cells': [4, 3]}, 'Niche': {'kind': 'wall'}, 'pit': "         \
    "{'kind': 'trap', 'cells': [2, 1]}}, 'rules': {" SHELL ","                                                         \
    "'crates': {'on': 'area', 'place': 'crate', 'density': 0.08, 'yaw': [0, 360]},"                                    \
    "'few': {'on': 'floor', 'place': 'crate', 'count': 200, 'offset': [[-1, 1], 0, [-1, 1]]},"                         \
    "'niches': {'on': 'face', 'place': 'Niche', 'chance': 0.1}, 'pits': {'on': 'floor', 'place': 'pit', 'chance': "    \
    "0.2},"                                                                                                            \
    "'pots': {'on': 'floor', 'place': 'pot', 'spacing': 9, 'avoid': {'few': [1, 6]}},"                                 \
    "'torches': {'on': 'face', 'place': 'torch', 'where': {'entity': 'Wall'}, 'every': 3}}}"

static void threads_do_not_change_the_level(void **state) {
    (void)state;
    Cooked one = try_cook(&(StrewCookOptions){.threads = 1}, BUSY),
           five = try_cook(&(StrewCookOptions){.threads = 5}, BUSY);
    assert_true(one.level && five.level);
    assert_true(strew_level_hash(one.level) == strew_level_hash(five.level));
    assert_int_equal(strew_batch_count(one.level), strew_batch_count(five.level));
    for (int i = 0; i < strew_batch_count(one.level); i++)
        assert_true(strew_batch(one.level, i).keys[0] == strew_batch(five.level, i).keys[0]);
    assert_int_equal(assert_kept(&one, &five), 0);
    cooked_free(&one);
    cooked_free(&five);
}

static void tiles_together_are_the_whole(void **state) {
    (void)state;
    Cooked whole = cook_text(0, BUSY);
    int count = 0;
    for (int i = 0; i < 4 * 3; i++) {
        Cooked tile = try_cook(&(StrewCookOptions){.has_tile = true, .tile_x = i % 4, .tile_z = i / 4}, BUSY);
        assert_non_null(tile.level);
        for (int j = 0; j < tile.count; j++) {
            const Placed *other = cooked_find(&whole, tile.placed[j].key);
            assert_non_null(other);
            assert_true(placed_same(&tile.placed[j], other, 1e-4));
        }
        count += tile.count;
        cooked_free(&tile);
    }
    assert_int_equal(count, whole.count);
    cooked_free(&whole);
}

/* Whatever rules meet, a halo that is too narrow shows as a tile that differs from the whole. */
static void any_mix_of_rules_cooks_alike_in_tiles(void **state) {
    (void)state;
    static const char *const rules[] = {
        "'on': 'floor', 'place': 'crate', 'chance': 0.6, 'offset': [[-2, 2], 0, [-2, 2]], 'scale': [1, 2.5]",
        "'on': 'floor', 'place': 'crate', 'offset': [1.2, 0, -1.2]",
        "'on': 'floor', 'place': 'crate', 'divide': 3, 'chance': 0.4",
        "'on': 'floor', 'place': 'crate', 'count': 15, 'yaw': [0, 90]",
        "'on': 'floor', 'place': 'crate', 'per': 'room', 'count': 1",
        "'on': 'floor', 'place': 'pit', 'chance': 0.3",
        "'on': 'floor', 'place': 'pot', 'spacing': 7, 'at': [5, -5]",
        "'on': 'floor', 'place': 'worn', 'chance': 0.3, 'divide': 2, 'priority': 1",
        "'on': 'area', 'place': 'crate', 'density': 0.15, 'yaw': [0, 360], 'scale': [0.5, 2]",
        "'on': 'area', 'place': 'crate', 'spacing': 2.5",
        "'on': 'area', 'place': 'bench', 'spacing': 'size', 'density': 0.05, 'yaw': [0, 360]",
        "'on': 'area', 'place': 'pot', 'density': 0.1, 'avoid': {'posts': [1, 3]}",
        "'on': 'area', 'place': 'pot', 'density': 0.1, 'near': {'walls': 0.5}",
        "'on': 'face', 'place': 'crate', 'chance': 0.4, 'offset': [[-2, 2], 0, 0.6]",
        "'on': 'face', 'place': 'Cracked', 'chance': 0.3, 'spacing': 6",
        "'on': 'face', 'stack': '<Cracked>', 'chance': 0.2",
        "'on': 'face', 'place': 'torch', 'every': 4, 'per': 'run'",
        "'on': 'wall', 'pattern': '<Wall*>', 'distinct': true, 'where': {'facing': 'S'}",
        "'on': 'wall', 'stack': '<Low>', 'storeys': [2, 5], 'chance': 0.5",
        "'on': 'corner', 'place': 'pier', 'chance': 0.3, 'priority': 1",
        "'on': 'placement', 'place': 'crate', 'where': {'rule': 'posts'}, 'offset': [0.8, 0, 0.8]",
        "'on': 'room', 'place': 'bench', 'offset': [3, 0, 0]"};
    enum { RULES = sizeof rules / sizeof rules[0] };
    for (unsigned seed = 0, random = 1; seed < 24; seed++) {
        const char *picked[5];
        for (int i = 0; i < 5; i++)
            picked[i] = rules[((random = random * 1664525 + 1013904223) >> 16) % RULES];
        Cooked whole =
            cook_text(seed,
                      "{'seed': %u, 'tile': 29, 'layout': {'type': 'maze', 'cells': 21, 'loops': 0.3, 'tiers': %u, "
                      "'walls': '%s', 'rooms': {'hall': 4}}, 'locks': {'iron': {'door': 'gate', 'key': 'pot'}},"
                      "'entities': {" ENTITIES ", 'hall': {'kind': 'room', 'cells': [5, 3]}, 'pit': {'kind': 'trap', "
                      "'cells': [2, 1]}, 'worn': {'kind': 'floor'}, 'gate': {'kind': 'door'},"
                      "'bench': {'kind': 'prop', 'size': [3, 1, 0.4]}, 'Low': {'kind': 'wall', 'size': [1.5, 0.8, "
                      "0.6]}, 'pier': {'kind': 'cap', 'size': [1, 4, 1], 'trim': 0.5}},"
                      "'rules': {" SHELL ", 'a': {%s}, 'b': {%s}, 'c': {%s}, 'd': {%s}, 'e': {%s}}}",
                      seed, 1 + (seed % 4 == 0), seed % 4 == 1 ? "blocks" : "thin", picked[0], picked[1], picked[2],
                      picked[3], picked[4]);
        int count = 0;
        for (int i = 0; i < 9; i++) {
            Cooked tile =
                cook_ruleset(whole.ruleset, &(StrewCookOptions){.has_tile = true, .tile_x = i % 3, .tile_z = i / 3});
            for (const Placed *placed = tile.placed; placed < tile.placed + tile.count; placed++)
                if (!cooked_find(&whole, placed->key) || !placed_same(placed, cooked_find(&whole, placed->key), 1e-4))
                    fail_msg("seed %u, rule %s, with:\n%s\n%s\n%s\n%s\n%s", seed, placed->rule, picked[0], picked[1],
                             picked[2], picked[3], picked[4]);
            count += tile.count;
            cooked_free(&tile);
        }
        if (count != whole.count)
            fail_msg("seed %u has %d in tiles and %d whole, with:\n%s\n%s\n%s\n%s\n%s", seed, count, whole.count,
                     picked[0], picked[1], picked[2], picked[3], picked[4]);
        cooked_free(&whole);
    }
}

static void scatter_needs_no_bounds_in_a_tile(void **state) {
    (void)state;
#define ENDLESS "{'entities': {'pot': {}}, 'rules': {'pots': {'on': 'area', 'place': 'pot', 'density': 0.01}}}"
    Cooked far = try_cook(&(StrewCookOptions){.has_tile = true, .tile_x = -400000, .tile_z = 900000}, ENDLESS);
    assert_between(far.count, 600, 710);
    for (int i = 0; i < far.count; i++)
        assert_between(far.placed[i].position[0], -400000 * 256.0, -399999 * 256.0);
    cooked_free(&far);
    assert_refused("scatters without end", ENDLESS);
}

static void written_order_changes_nothing(void **state) {
    (void)state;
    Cooked first = cook_text(3, WITH_RULE("'a': {'on': 'floor', 'place': 'crate', 'chance': 0.5}, 'b': {'on': 'area', "
                                          "'place': 'crate', 'density': 0.1}"));
    Cooked second = cook_text(3, "{'rules': {'b': {'density': 0.1, 'place': 'crate', 'on': 'area'}, 'a': {'chance': "
                                 "0.5, 'on': 'floor', 'place': 'crate'}, " SHELL "},"
                                 "'entities': {'Aardvark': {}, " ENTITIES "}, " MAZE "}");
    assert_true(strew_level_hash(first.level) == strew_level_hash(second.level));
    cooked_free(&first);
    cooked_free(&second);
}

static void a_new_rule_rerolls_no_other(void **state) {
    (void)state;
#define POTS "'pots': {'on': 'floor', 'place': 'pot', 'chance': 0.4, 'yaw': [0, 360], 'data': {'wear': [0, 1]}}"
    for (int seed = 0; seed < SEEDS; seed++)
        assert_grows(cook_text(seed, WITH_RULE(POTS)),
                     cook_text(seed, WITH_RULE("'a': {'on': 'face', 'place': 'torch', 'chance': 0.3}, " POTS)));
}

static void asking_for_more_keeps_what_there_was(void **state) {
    (void)state;
    static const char *const rules[][3] = {{"'on': 'floor', 'place': 'pot', 'chance'", "0.3", "0.4"},
                                           {"'on': 'face', 'place': 'torch', 'count'", "10", "30"},
                                           {"'on': 'floor', 'place': 'crate', 'count'", "20", "60"},
                                           {"'on': 'area', 'place': 'pot', 'density'", "0.02", "0.3"},
                                           {"'on': 'area', 'place': 'crate', 'density'", "0.05", "0.4"},
                                           {"'on': 'area', 'place': 'crate', 'spacing': 3, 'count'", "15", "70"},
                                           {"'on': 'floor', 'place': 'pot', 'density'", "0.01", "0.03"},
                                           {"'on': 'floor', 'place': 'pot', 'spacing': 6, 'chance'", "0.2", "0.9"}};
    for (int seed = 0; seed < 4; seed++)
        for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++)
            assert_grows(cook_text(seed, WITH_RULE("'it': {'yaw': [0, 360], %s: %s}"), rules[i][0], rules[i][1]),
                         cook_text(seed, WITH_RULE("'it': {'yaw': [0, 360], %s: %s}"), rules[i][0], rules[i][2]));
}

#define POOL(layout)                                                                                                   \
    "{'layout': " layout ", 'entities': {'a': {}, 'b': {}, 'c': {}, 'd': {}, 'any': {'variants': {'a': 1, 'b': %s, "   \
    "'c': 3, 'd': 4}}}, 'rules': {'all': {'on': 'floor', 'place': 'any'}}}"

static void a_weight_only_moves_picks_to_or_from_its_variant(void **state) {
    (void)state;
    Cooked before = cook_text(1, POOL("{'type': 'maze', 'cells': 150}"), "2"),
           after = cook_text(1, POOL("{'type': 'maze', 'cells': 150}"), "12");
    for (int i = 0; i < before.count; i++)
        if (strcmp(before.placed[i].entity, after.placed[i].entity) != 0)
            assert_string_equal(after.placed[i].entity, "b");
    for (int i = 0; i < 4; i++)
        assert_near((double)cooked_count(&before, NULL, (char[2]){(char)('a' + i)}) / before.count, (i + 1) / 10.0,
                    0.012);
    assert_near((double)cooked_count(&after, NULL, "b") / after.count, 0.6, 0.012);
    cooked_free(&before);
    cooked_free(&after);
}

static void reseeding_one_channel_leaves_the_others(void **state) {
    (void)state;
#define VARIED                                                                                                         \
    WITH_RULE("'it': {'on': 'floor', 'place': 'Wall*', 'priority': 1, 'chance': 0.6, 'offset': [[-1, 1], 0, 0], "      \
              "'yaw': [0, 360], 'scale': [1, 2], 'material': ['red', 'blue'], 'data': {'a': [0, 1], 'b': [0, 1]}, "    \
              "'seeds': {'%s': %d}}")
    static const char *const channels[] = {"variant",  "offset", "yaw",    "scale",
                                           "material", "data.a", "data.b", "select"};
    Cooked before = cook_text(5, VARIED, "yaw", 0);
    for (int channel = 0; channel < 8; channel++) {
        Cooked after = cook_text(5, VARIED, channels[channel], 1);
        int changed = 0;
        for (const Placed *a = before.placed; a < before.placed + before.count; a++) {
            const Placed *b = cooked_find(&after, a->key);
            if (strcmp(a->rule, "it") == 0)
                changed |= !b ? 128
                              : (strcmp(a->entity, b->entity) != 0) |
                                    (a->position[0] != b->position[0] || a->position[2] != b->position[2]) << 1 |
                                    (a->rotation[1] != b->rotation[1]) << 2 | (a->scale[0] != b->scale[0]) << 3 |
                                    (strcmp(a->material, b->material) != 0) << 4 | (a->data[0] != b->data[0]) << 5 |
                                    (a->data[1] != b->data[1]) << 6;
        }
        assert_int_equal(changed, 1 << channel);
        cooked_free(&after);
    }
    cooked_free(&before);
}

static void keys_do_not_follow_the_seed(void **state) {
    (void)state;
    Cooked first = cook_text(1, POOL("{'type': 'maze', 'cells': 9}"), "2"),
           second = cook_text(2, POOL("{'type': 'maze', 'cells': 9}"), "2");
    for (int i = 0; i < first.count; i++)
        assert_true(first.placed[i].key == second.placed[i].key &&
                    first.placed[i].position[0] == second.placed[i].position[0]);
    assert_true(strew_level_hash(first.level) != strew_level_hash(second.level));
    cooked_free(&first);
    cooked_free(&second);
}

static void editing_a_cell_only_changes_its_surroundings(void **state) {
    (void)state;
#define DRAWN                                                                                                          \
    "{'layout': {'type': 'drawn', 'map': ['S...........', '.##.##.####.', '.#..%c.......', '.#.###.##.#.', "           \
    "'...........E']}, 'entities': {" ENTITIES "}, 'rules': {" SHELL ", " POTS                                         \
    ", 'torches': {'on': 'face', 'place': 'torch', 'chance': 0.5}}}"
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked before = cook_text(seed, DRAWN, '.'), after = cook_text(seed, DRAWN, '#');
        for (const Placed *placed = before.placed; placed < before.placed + before.count; placed++) {
            const Placed *other = cooked_find(&after, placed->key);
            if (fabs(placed->position[0] - 18) > 6.1 || fabs(placed->position[2] - 10) > 6.1)
                assert_true(other && placed_same(placed, other, 0));
        }
        cooked_free(&before);
        cooked_free(&after);
    }
}

static void counts_are_delivered(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(
            seed, WITH_RULE("'a': {'on': 'floor', 'place': 'crate', 'count': 40, 'offset': [[-2, 2], 0, [-2, 2]]},"
                            "'b': {'on': 'area', 'place': 'crate', 'count': 100}, 'c': {'on': 'face', 'place': "
                            "'Cracked', 'count': 7, 'at': [0, -1]},"
                            "'d': {'on': 'floor', 'place': 'pot', 'count': [3, 5]}"));
        assert_int_equal(cooked_count(&cooked, "a", NULL), 40);
        assert_int_equal(cooked_count(&cooked, "b", NULL), 100);
        assert_int_equal(cooked_count(&cooked, "c", NULL), 9);
        assert_between(cooked_count(&cooked, "d", NULL), 3, 5);
        cooked_free(&cooked);
    }
}

static void unmet_demands_say_what_ran_out(void **state) {
    (void)state;
    assert_refused("\"topology\" in \"where\"",
                   WITH_RULE("'it': {'on': 'floor', 'place': 'pot', 'count': 150, 'where': {'topology': 'U'}}"));
    assert_refused("demands 500, but only 196", WITH_RULE("'it': {'on': 'floor', 'place': 'pot', 'count': 500}"));
    assert_refused("overlap", WITH_RULE("'it': {'on': 'floor', 'place': 'crate', 'count': 1, 'scale': 12}"));
    assert_refused("finds no floor site at 20,3", WITH_RULE("'it': {'on': 'floor', 'place': 'pot', 'at': ['20,3']}"));
    assert_refused("cannot use 0,0: it does not pass \"steps\"",
                   WITH_RULE("'it': {'on': 'floor', 'place': 'pot', 'at': ['0,0'], 'where': {'steps': 4}}"));
    assert_refused("none at index 196", WITH_RULE("'it': {'on': 'floor', 'place': 'pot', 'at': [196]}"));
    assert_refused("it would cover the entry", WITH_RULE("'it': {'on': 'floor', 'place': 'crate', 'at': ['0,0']}"));
}

static void an_empty_rule_names_its_filter(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, WITH_RULE("'it': {'on': 'floor', 'place': 'pot', 'where': {'topology': 'I', 'steps': [900, "
                               "999]}}, 'fence': {'on': 'wall', 'pattern': '<Cracked>', 'where': {'length': 1}}"));
    assert_contains(cooked.messages, "warning: rule \"it\" placed nothing");
    assert_contains(cooked.messages, "\"steps\" in \"where\"");
    assert_contains(cooked.messages, "\"length\" in \"where\"");
    cooked_free(&cooked);
}

static void a_total_counts_each_draw_once(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, "{'layout': {'type': 'maze', 'cells': 3}, 'entities': {'lid': {}, 'box': {}, 'gem': {'data': {'value': 1}},"
           "'chest': {'parts': ['lid', 'box', 'gem'], 'data': {'value': 100}}}, 'rules': {'loot': {'on': 'floor', "
           "'place': 'chest'},"
           "'shine': {'on': 'placement', 'place': 'lid', 'where': {'rule': 'loot'}}}}");
    assert_int_equal(cooked.count, 9 * 4);
    assert_near(strew_data_total(cooked.level, 0), 9 * 101, 0);
    cooked_free(&cooked);
}

static bool stop_at_once(void *context, double share) {
    *(double *)context = share;
    return false;
}

static void a_cook_can_be_cancelled(void **state) {
    (void)state;
    double share = -1;
    Cooked cooked = try_cook(&(StrewCookOptions){.threads = 2, .progress = stop_at_once, .context = &share},
                             POOL("{'type': 'maze', 'cells': 600}"), "2");
    assert_null(cooked.level);
    assert_contains(cooked.messages, "cancelled");
    assert_between(share, 0, 0.2);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_do_not_change_the_level),
        cmocka_unit_test(tiles_together_are_the_whole),
        cmocka_unit_test(any_mix_of_rules_cooks_alike_in_tiles),
        cmocka_unit_test(scatter_needs_no_bounds_in_a_tile),
        cmocka_unit_test(written_order_changes_nothing),
        cmocka_unit_test(a_new_rule_rerolls_no_other),
        cmocka_unit_test(asking_for_more_keeps_what_there_was),
        cmocka_unit_test(a_weight_only_moves_picks_to_or_from_its_variant),
        cmocka_unit_test(reseeding_one_channel_leaves_the_others),
        cmocka_unit_test(keys_do_not_follow_the_seed),
        cmocka_unit_test(editing_a_cell_only_changes_its_surroundings),
        cmocka_unit_test(counts_are_delivered),
        cmocka_unit_test(unmet_demands_say_what_ran_out),
        cmocka_unit_test(an_empty_rule_names_its_filter),
        cmocka_unit_test(a_total_counts_each_draw_once),
        cmocka_unit_test(a_cook_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
