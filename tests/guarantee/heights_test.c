/* Floors, ceilings and walls are judged at the heights where they really are. */
#include "tests/support/dungeon.h"

#define LEVEL(layout, more, entities, rules)                                                                           \
    "{'layout': {" layout "}, " more "'entities': {'Wall': {'kind': 'wall'}, 'slab': {'kind': 'floor'},"               \
    "'gate': {'kind': 'door'}, 'key': {'kind': 'key'}, 'player': {'kind': 'start'}, " entities "}, 'rules': {" rules   \
    "}}"
#define WALLS "'walls': {'on': 'wall', 'place': 'Wall'},"
#define FLOORS "'floors': {'on': 'floor', 'place': 'slab'},"
#define SPAWN "'spawn': {'on': 'entry', 'place': 'player'},"
#define HALL DRAWN("'S...E'")

static void assert_cooks(const char *format, const char *text) {
    Cooked cooked = cook_text(0, format, text);
    assert_true(cooked.count > 0);
    cooked_free(&cooked);
}

static void a_floor_is_climbed_only_by_steps(void **state) {
    (void)state;
    const char *ruleset = LEVEL(HALL, "", "'block': {'kind': 'floor', 'size': [4, 1, 4]}", WALLS FLOORS SPAWN "%s");
    assert_refused("\"block\" at 2,0, which is 1 m higher than the floor", ruleset,
                   "'a': {'on': 'floor', 'at': ['2,0'], 'place': 'block'}");
    assert_refused("0.55 m lower than the floor", ruleset,
                   "'a': {'on': 'floor', 'at': ['2,0'], 'place': 'slab', 'offset': [0, -0.6, 0]}");
    assert_refused("a hole in the way", ruleset,
                   "'a': {'on': 'floor', 'at': ['2,0'], 'place': 'slab', 'rotate': [60, 0, 0]}");
    assert_cooks(ruleset, "'a': {'on': 'floor', 'at': ['2,0'], 'place': 'slab', 'offset': [0, 0.35, 0]}");
    assert_cooks(ruleset, "'a': {'on': 'floor', 'at': ['1,0', '3,0'], 'place': 'slab', 'offset': [0, 0.35, 0]},"
                          "'b': {'on': 'floor', 'at': ['2,0'], 'place': 'slab', 'offset': [0, 0.7, 0]}");
}

static void a_whole_level_may_be_raised(void **state) {
    (void)state;
    const char *ruleset = LEVEL(HALL, "", "'rock': {'kind': 'prop', 'size': [3.5, 1, 3.5]}",
                                "'walls': {'on': 'wall', 'place': 'Wall', 'offset': [0, 2, 0]},"
                                "'floors': {'on': 'floor', 'place': 'slab', 'offset': [0, 2, 0]},"
                                "'spawn': {'on': 'entry', 'place': 'player', 'offset': [0, 2, 0]}, %s");
    assert_cooks(ruleset, "");
    assert_refused("cut a way", ruleset, "'a': {'on': 'floor', 'at': ['2,0'], 'place': 'rock', 'offset': [0, 2, 0]}");
}

static void a_low_wall_is_measured_from_the_top_of_the_floor(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(DRAWN("'+-+-+-+', '|S . .|', '+-+-+ +', '|E . .|', '+-+-+-+'"),
              "'locks': {'iron': {'door': 'gate', 'key': 'key', 'at': ['2,0/S']}},",
              "'Kerb': {'kind': 'wall', 'size': [4, 0.6, 0.2]}, 'deck': {'kind': 'floor', 'size': [4, %s, 4]}",
              "'walls': {'on': 'wall', 'place': 'Kerb'}, 'floors': {'on': 'floor', 'place': 'deck'}");
    assert_cooks(ruleset, "0.1");
    assert_refused("leads round a lock", ruleset, "0.3");
}

static void the_agent_needs_its_headroom(void **state) {
    (void)state;
    const char *ceiled = LEVEL(HALL, "", "'roof': {'kind': 'ceiling'}",
                               WALLS FLOORS SPAWN "'a': {'on': 'ceiling', 'place': 'roof', 'offset': [0, %s, 0]}");
    assert_cooks(ceiled, "-2");
    assert_refused("leave the agent its headroom", ceiled, "-2.4");
    const char *tiers = LEVEL("'type': 'maze', 'cells': [4, 4], 'tiers': 2, 'exit': '3,3,1'",
                              "'grid': {'height': 2}, 'agent': {'height': %s},", "", WALLS FLOORS);
    assert_cooks(tiers, "1.9");
    assert_refused("leave the agent its headroom", tiers, "2.5");
}

static void a_start_needs_ground_within_reach(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(HALL, "", "", WALLS FLOORS "'spawn': {'on': 'entry', 'place': 'player', 'offset': [%s]}");
    assert_cooks(ruleset, "1, 1, 0");
    assert_refused("the agent could not reach it", ruleset, "4, 0, 0");
    assert_refused("the agent could not reach it", ruleset, "0, 6, 0");
}

static void a_level_floor_on_a_hill_has_an_edge(void **state) {
    (void)state;
    const char *ruleset = LEVEL("'type': 'streets', 'cells': [3, 3], 'width': 5, 'outer': 8",
                                "'grid': {'cell': 20}, 'shapes': {'land': {'terrain': 'noise', 'noise': 60,"
                                "'bounds': [[-30, -30], [100, 100]], 'height': %s}},",
                                "", "'walls': {'on': 'wall', 'pattern': '<Wall>'}," FLOORS SPAWN);
    assert_cooks(ruleset, "0.3");
    assert_refused("rule \"floors\" puts \"slab\"", ruleset, "10");
}

static void what_is_stepped_over_fences_in_nothing(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(DRAWN("'SE', '.#'"), "",
              "'chest': {'kind': 'chest', 'size': [0.5, 0.5, 0.4]}, 'log': {'kind': 'prop', 'size': [3.7, %s, 0.8]}",
              WALLS "'a': {'on': 'face', 'at': ['0,1/S'], 'place': 'chest', 'offset': [0, 0, 0.4]},"
                    "'b': {'on': 'face', 'at': ['0,1/S'], 'place': 'log', 'offset': [0, 0, 1.6]}");
    assert_cooks(ruleset, "0.3");
    assert_refused("fence in", ruleset, "0.5");
}

/* Each arch in the wall of a stair would lead round the hole, if the stair were a floor. */
static void an_opening_beside_a_stair_is_no_way(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL("'type': 'maze', 'cells': [4, 4], 'tiers': 2, 'exit': '3,3,1'", "",
              "'Arch': {'kind': 'wall', 'gap': [2, 2.8]}, 'flight': {'kind': 'stair'}",
              "'walls': {'on': 'wall', 'place': 'Arch'}, 'stairs': {'on': 'stair', 'place': 'flight'},"
              "'floors': {'on': 'floor', 'place': 'slab', 'chance': 0.75}," SPAWN);
    int count = 0;
    for (int seed = 0; seed < 30 && strew_can_walk(); seed++) {
        Cooked cooked = try_cook(&(StrewCookOptions){.has_seed = true, .seed = seed}, ruleset);
        StrewWalk *walk = cooked.level ? strew_walk(cooked.level, NULL, NULL) : NULL;
        assert_true(!walk || !walk->fault_count);
        count += walk != NULL;
        strew_walk_free(walk);
        cooked_free(&cooked);
    }
    assert_true(count > 3 || !strew_can_walk());
}

#define LOW_WALLS(layout)                                                                                              \
    LEVEL(layout, "'locks': {'iron': {'door': 'gate', 'key': 'key'%s}},",                                              \
          "'Low': {'kind': 'wall', 'size': [4, %s, 1.2]}, 'pallet': {'kind': 'prop', 'size': [1.2, 0.35, 1.2]}",       \
          "'walls': {'on': 'wall', 'place': 'Low'}," FLOORS "%s")

static void a_step_that_is_demanded_beside_a_low_wall_fails(void **state) {
    (void)state;
    const char
        *ruleset = LOW_WALLS(DRAWN("'+-+-+-+', '|S . .|', '+-+-+ +', '|E . .|', '+-+-+-+'")),
        *door = ", 'at': ['2,0/S']",
        *beside =
            "'a': {'on': 'floor', 'at': ['1,1'], 'place': 'pallet', 'offset': [-1.05, 0, 0], 'scale': [0.5, 1, 1]}";
    assert_refused("\"pallet\" at 1,1 is a step up onto \"Low\"", ruleset, door, "0.7", beside);
    assert_refused("\"slab\" at 1,0 is a step up onto \"Low\"", ruleset, door, "0.7",
                   "'a': {'on': 'floor', 'at': ['1,0'], 'place': 'slab', 'offset': [0, 0.3, 0]}");
    Cooked higher = cook_text(0, ruleset, door, "0.9", beside);
    assert_int_equal(cooked_count(&higher, "a", "pallet"), 1);
    cooked_free(&higher);
}

static void props_by_chance_make_no_stair_over_a_low_wall(void **state) {
    (void)state;
    if (!strew_can_walk())
        skip();
    for (int seed = 0; seed < 6; seed++) {
        Cooked cooked = cook_text(seed, LOW_WALLS("'type': 'maze', 'cells': [6, 6]"), "", seed % 2 ? "0.7" : "1",
                                  "'a': {'on': 'area', 'place': 'pallet', 'density': 3, 'scale': [0.5, 2.2]}");
        StrewWalk *walk = strew_walk(cooked.level, NULL, NULL);
        assert_non_null(walk);
        assert_int_equal(walk->fault_count, 0);
        assert_true(cooked_count(&cooked, "a", "pallet") >= 10);
        strew_walk_free(walk);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_floor_is_climbed_only_by_steps),
        cmocka_unit_test(a_whole_level_may_be_raised),
        cmocka_unit_test(a_low_wall_is_measured_from_the_top_of_the_floor),
        cmocka_unit_test(a_step_that_is_demanded_beside_a_low_wall_fails),
        cmocka_unit_test(props_by_chance_make_no_stair_over_a_low_wall),
        cmocka_unit_test(the_agent_needs_its_headroom),
        cmocka_unit_test(a_start_needs_ground_within_reach),
        cmocka_unit_test(a_level_floor_on_a_hill_has_an_edge),
        cmocka_unit_test(what_is_stepped_over_fences_in_nothing),
        cmocka_unit_test(an_opening_beside_a_stair_is_no_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
