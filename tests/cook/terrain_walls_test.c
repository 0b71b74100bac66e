/* Walls, gates and frames that a lock depends on, in towns on hills. Probes stand on the ground and give its height. */
#include "tests/support/walls.h"
#include "tests/test.h"

/* The default agent's. */
#define STEP 0.4
#define HEAD 1.8

#define KIT                                                                                                            \
    "'Wall': {'kind': 'wall', 'size': [3, 3, 0.3]}, 'Tall': {'kind': 'wall', 'size': [3, 30, 0.3]},"                   \
    "'Fence': {'kind': 'wall', 'size': [3, 2, 0.3], 'variants': {'Fence': 1, 'Low': 1}},"                              \
    "'Low': {'kind': 'wall', 'size': [3, 0.5, 0.3]}, 'Post': {'kind': 'cap', 'size': [1.2, 1, 1.2], 'trim': 0.6},"     \
    "'Open': {'kind': 'wall', 'size': [3, 3, 0.3], 'gap': [2, 2.5], 'instead': 'Wall'},"                               \
    "'Arch': {'kind': 'wall', 'size': [6, 3, 0.3], 'gap': [3, 2]}, 'quoin': {'kind': 'cap', 'size': [0.4, 3, 0.4]},"   \
    "'Floor': {'kind': 'storey', 'pattern': '<Wall>', 'cap': 'quoin'}, 'roof': {'kind': 'floor'},"                     \
    "'Gate': {'kind': 'door', 'size': [2, 2.2, 0.2]}, 'key': {'kind': 'key'}, 'probe': {'size': [0.1, 0.1, 0.1]}"
#define PROBE(name, x)                                                                                                 \
    "'" name "': {'on': 'placement', 'where': {'entity': 'Gate'}, 'place': 'probe', 'terrain': 'g', 'offset': [" x     \
    ", 0, 0]},"
#define PROBES                                                                                                         \
    PROBE("west", "-3")                                                                                                \
    PROBE("middle", "0.001")                                                                                           \
    PROBE("east", "3") "'outline': {'on': 'path', 'shape': 'blocks', 'side': 'center', 'step': 0.7, 'place': 'probe'}"

static Cooked cook_town(int seed, const char *layout, bool has_lock, const char *rules) {
    return cook_text(seed,
                     "{'grid': {'cell': 25}, 'shapes': {'g': {'terrain': 'noise', 'noise': 50, 'bounds': [[-30, -30], "
                     "[130, 130]], 'height': 15}}, 'layout': {'type': 'streets', 'cells': [4, 4], 'outer': 8%s}, "
                     "'locks': {%s}, 'entities': {" KIT "}, 'rules': {%s, %s}}",
                     layout, has_lock ? "'iron': {'door': 'Gate', 'key': 'key'}" : "", rules, has_lock ? PROBES : "");
}

static const Placed *first_of(const Cooked *cooked, const char *rule, const char *entity) {
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        if ((!rule || !strcmp(placed->rule, rule)) && (!entity || !strcmp(placed->entity, entity)))
            return placed;
    fail();
    return NULL;
}

static double distance_between(const Placed *a, const Placed *b) {
    return hypot(a->position[0] - b->position[0], a->position[2] - b->position[2]);
}

static double top_of(const Placed *placed) {
    return placed->position[1] + placed->size[1] * placed->scale[1];
}

static void assert_shut_at(const Cooked *cooked, const Placed *probe) {
    const double heights[] = {STEP + 0.05, 1.1, HEAD - 0.05};
    for (int i = 0; i < 3; i++)
        assert_true(pieces_at(cooked, probe->position[0], probe->position[1] + heights[i], probe->position[2], -1) > 0);
}

/* Across the gate, and along the blocks on either side of it. */
static void assert_shut(const Cooked *cooked) {
    const Placed *gate = first_of(cooked, NULL, "Gate");
    int probes = 0;
    for (const Placed *probe = cooked->placed; probe < cooked->placed + cooked->count; probe++)
        if (!strcmp(probe->entity, "probe") && distance_between(probe, gate) < 7) {
            assert_shut_at(cooked, probe);
            probes++;
        }
    assert_true(probes > 15);
}

static void walls_beside_a_gate_reach_over_the_head(void **state) {
    (void)state;
    const char *const rules[] = {
        "'w': {'on': 'wall', 'stack': '<Wall>', 'storeys': 1}",
        "'w': {'on': 'wall', 'stack': '[Wall]<Floor>', 'height': 4}",
        "'w': {'on': 'wall', 'stack': '<Low>', 'storeys': 2, 'follow': 'stepped'}",
        "'w': {'on': 'wall', 'pattern': '<Fence*>'}",
        "'w': {'on': 'wall', 'pattern': '<Wall>', 'follow': 'level'}",
        "'w': {'on': 'wall', 'pattern': '<Low>', 'offset': [0, -0.2, 0]}",
        "'w': {'on': 'wall', 'pattern': '<Wall>'}, 'low': {'on': 'face', 'place': 'Low', 'chance': 0.5}",
    };
    for (int i = 0; i < (int)(sizeof rules / sizeof *rules); i++)
        for (int seed = 0; seed < 8; seed++) {
            Cooked cooked = cook_town(seed, seed & 1 ? ", 'lot': 1" : "", true, rules[i]);
            assert_shut(&cooked);
            cooked_free(&cooked);
        }
}

static void a_raised_building_has_whole_storeys_under_one_roof(void **state) {
    (void)state;
    Cooked cooked = cook_town(2, "", true,
                              "'front': {'on': 'wall', 'stack': '<Floor>', 'storeys': 1, 'where': {'facing': 'S'}},"
                              "'w': {'on': 'wall', 'stack': '<Floor>', 'storeys': 1},"
                              "'roofs': {'on': 'block', 'place': 'roof'}");
    int raised = 0;
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++) {
        if (strcmp(placed->entity, "Wall") != 0 && strcmp(placed->entity, "quoin") != 0)
            continue;
        assert_near(placed->scale[1], 1, 0);
        bool is_top = true, has_roof = false;
        for (const Placed *other = cooked.placed; other < cooked.placed + cooked.count; other++) {
            is_top &= other->entity != placed->entity || distance_between(placed, other) > 1e-4 ||
                      other->position[1] <= placed->position[1];
            has_roof |= !strcmp(other->rule, "roofs") && fabs(other->position[1] - top_of(placed)) < 1e-3;
        }
        assert_true(is_top == has_roof);
        raised += !is_top;
    }
    assert_true(raised > 100);
    cooked_free(&cooked);
}

static void walls_that_are_high_enough_stay_as_they_are(void **state) {
    (void)state;
    const char *const rules[] = {"'w': {'on': 'wall', 'stack': '<Floor>', 'storeys': [7, 9]}",
                                 "'w': {'on': 'wall', 'pattern': '<Tall>'}"};
    for (int i = 0; i < 2; i++) {
        Cooked locked = cook_town(1, "", true, rules[i]), open = cook_town(1, "", false, rules[i]);
        assert_int_equal(cooked_count(&locked, "w", NULL), open.count);
        for (const Placed *placed = open.placed; placed < open.placed + open.count; placed++)
            assert_true(placed_same(placed, cooked_find(&locked, placed->key), 0));
        cooked_free(&locked);
        cooked_free(&open);
    }
}

static void an_upper_storey_at_ground_level_has_no_opening(void **state) {
    (void)state;
    int openings = 0;
    for (int seed = 0; seed < 6; seed++) {
        Cooked cooked = cook_town(seed, "", true, "'w': {'on': 'wall', 'stack': '[Wall]<Open>', 'storeys': 7}");
        const Placed *gate = first_of(&cooked, NULL, "Gate"), *ground = first_of(&cooked, "middle", NULL);
        for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
            if (!strcmp(placed->entity, "Open") && distance_between(placed, gate) < 4) {
                assert_true(fabs(placed->position[1] + 0.75 - ground->position[1]) > 0.75);
                openings++;
            }
        cooked_free(&cooked);
    }
    assert_true(openings > 0);
}

static void a_cap_that_stands_in_for_wall_is_stretched_too(void **state) {
    (void)state;
    Cooked cooked =
        cook_town(2, "", true, "'w': {'on': 'wall', 'pattern': '<Wall>'}, 'posts': {'on': 'corner', 'place': 'Post'}");
    int stretched = 0;
    for (const Placed *post = cooked.placed; post < cooked.placed + cooked.count; post++)
        if (!strcmp(post->entity, "Post") && post->scale[1] != 1) {
            assert_between(post->size[1] * post->scale[1], HEAD - 1e-3, HEAD + 1.5);
            stretched++;
        }
    assert_true(stretched > 8);
    cooked_free(&cooked);
}

static void a_frame_shuts_its_street_and_leaves_headroom(void **state) {
    (void)state;
    const char *const rules[] = {
        "'w': {'on': 'wall', 'pattern': '<Wall>'}, 'f': {'on': 'doorway', 'place': 'Arch'}",
        "'w': {'on': 'wall', 'pattern': '<Wall>'}, 'f': {'on': 'doorway', 'pattern': '<Arch>'}"};
    for (int seed = 0; seed < 16; seed++) {
        Cooked cooked = cook_town(seed, "", true, rules[seed & 1]);
        const Placed *arch = first_of(&cooked, NULL, "Arch");
        assert_shut(&cooked);
        assert_true(arch->position[1] + 2 * arch->scale[1] >= first_of(&cooked, "middle", NULL)->position[1] + HEAD);
        cooked_free(&cooked);
    }
}

/* Each change reaches rules that it does not name. */
static void cooking_again_follows_the_ground_and_the_other_rules(void **state) {
    (void)state;
#define CHANGING                                                                                                       \
    "{'grid': {'cell': 25}, 'shapes': {'g': {'terrain': 'noise', 'noise': 50, 'bounds': [[-30, -30], [130, 130]], "    \
    "'height': 0.01, 'hills': [{'center': [25, 12.5], 'radius': [1, 12], 'height': %d}]}}, 'layout': {'type': "        \
    "'streets', 'map': ['..', 'SE'], 'closed': ['0,1/E'], 'jitter': 0, 'outer': 8}, 'locks': {'iron': {'door': "       \
    "'Gate', 'key': 'key', "                                                                                           \
    "'at': [{'door': '0,0/E'}]}}, 'entities': {" KIT "}, 'rules': {'roofs': {'on': 'block', 'place': 'roof'}, %s}}"
    const char *walls = "'w': {'on': 'wall', 'stack': '<Floor>', 'storeys': 1}";
    const char *capped = "'w': {'on': 'wall', 'stack': '<Floor>', 'storeys': 1}, 'c': {'on': 'face', 'place': 'probe', "
                         "'where': {'topology': 'cap'}}";
    const char *varied = "'w': {'on': 'wall', 'pattern': '<Fence*>', 'true_widths': true}";
    Cooked levels[] = {cook_text(0, CHANGING, 0, walls), cook_text(0, CHANGING, 5, walls),
                       cook_text(0, CHANGING, 5, capped), cook_text(0, CHANGING, 5, varied),
                       cook_text(0, CHANGING, 3, varied)};
    const StrewCookOptions options = {.has_seed = true};
    StrewLevel *last = NULL;
    for (int i = 0; i < 5; i++) {
        StrewLevel *next = strew_recook(last, levels[i].ruleset, &options, NULL);
        assert_non_null(next);
        assert_true(strew_level_hash(next) == strew_level_hash(levels[i].level));
        assert_true(!last || strew_level_hash(next) != strew_level_hash(last));
        strew_level_free(last);
        last = next;
    }
    assert_true(top_of(first_of(&levels[1], NULL, "Gate")) >= 5 + HEAD - 0.2);
    strew_level_free(last);
    for (int i = 0; i < 5; i++)
        cooked_free(&levels[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_beside_a_gate_reach_over_the_head),
        cmocka_unit_test(a_raised_building_has_whole_storeys_under_one_roof),
        cmocka_unit_test(walls_that_are_high_enough_stay_as_they_are),
        cmocka_unit_test(an_upper_storey_at_ground_level_has_no_opening),
        cmocka_unit_test(a_cap_that_stands_in_for_wall_is_stretched_too),
        cmocka_unit_test(a_frame_shuts_its_street_and_leaves_headroom),
        cmocka_unit_test(cooking_again_follows_the_ground_and_the_other_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
