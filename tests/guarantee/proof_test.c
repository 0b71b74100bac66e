/* The guarantee holds on what is really placed: what is left to chance gives way, and what was demanded fails. */
#include "tests/support/dungeon.h"
#include "tests/support/editing.h"
#include "tests/support/files.h"

#include <stdio.h>

enum { SEEDS = 20 };

#define EDITS STREW_SCRATCH_FOLDER "/proof.edits.jsonc"
#define LEVEL(layout, more, entities, rules)                                                                           \
    "{'edits': 'proof.edits.jsonc', 'tile': 8, 'layout': {" layout "}, " more "'entities': {'Wall': {'kind': 'wall'}," \
    "'slab': {'kind': 'floor'}, 'gate': {'kind': 'door'}, 'key': {'kind': 'key'}, 'player': {'kind': 'start'},"        \
    "'crate': {'kind': 'prop'}, 'chest': {'kind': 'chest'}, " entities "}, 'rules': {" rules "}}"
#define WALLS "'walls': {'on': 'wall', 'place': 'Wall'},"
#define SPAWN "'spawn': {'on': 'entry', 'place': 'player'},"
#define BEND DRAWN("'+-+-+-+', '|S . .|', '+-+-+ +', '|E . .|', '+-+-+-+'")
#define BEND_LOCK "'locks': {'iron': {'door': 'gate', 'key': 'key', 'at': [{'door': '2,0/S', 'key': '1,0'}]}},"

static int clear_edits(void **state) {
    (void)state;
    (void)remove(EDITS);
    return 0;
}

static int count_after(int seed, const char *entity, const char *format, const char *text) {
    Cooked cooked = cook_text(seed, format, text);
    int count = cooked_count(&cooked, NULL, entity);
    cooked_free(&cooked);
    return count;
}

/* The one hall lies between the start and the end. */
#define RUBBLE(width)                                                                                                  \
    LEVEL("'type': 'rooms', 'start': 'a', 'rooms': {'hall': 1, 'end': {'steps': [2, 2]}}", "",                         \
          "'a': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/S': 'd'}},"                                         \
          "'end': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/N': 'd'}},"                                       \
          "'hall': {'kind': 'room', 'cells': [1, 3], 'sockets': {'0,0/N': 'd', '0,2/S': 'd'},"                         \
          "'parts': [{'place': 'rubble'%s}]}, 'rubble': {'kind': 'prop', 'size': [" width ", 2, 1]}",                  \
          WALLS)

static void a_part_that_is_left_to_chance_gives_way(void **state) {
    (void)state;
    int narrow = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        assert_int_equal(count_after(seed, "rubble", RUBBLE("3.5"), ", 'chance': 0.9"), 0);
        /* Only with the real walls, which are 0.2 m thick, is this too wide. */
        assert_int_equal(count_after(seed, "rubble", RUBBLE("2.22"), ", 'chance': 0.9"), 0);
        narrow += count_after(seed, "rubble", RUBBLE("2.2"), ", 'chance': 0.9");
    }
    assert_between(narrow, 0.7 * SEEDS, SEEDS);
    assert_refused("rule \"layout\" puts \"rubble\" at", RUBBLE("3.5"), "");
    assert_refused("where it would cut a way", RUBBLE("2.22"), "");
    assert_int_equal(count_after(0, "rubble", RUBBLE("2.2"), ""), 1);
}

#define HEAPS                                                                                                          \
    LEVEL("'type': 'maze', 'cells': [7, 7]", "",                                                                       \
          "'rock': {'kind': 'prop', 'size': [3, 1, 3]},"                                                               \
          "'heap': {'kind': 'floor', 'size': [4, 0.1, 4], 'color': '#808080', 'parts': [{'place': 'rock', 'chance': "  \
          "0.7}]}",                                                                                                    \
          WALLS "'ground': {'on': 'floor', 'place': 'heap'}")

static void only_what_is_on_the_way_gives_way_and_tiles_agree(void **state) {
    (void)state;
    for (int seed = 0; seed < 5; seed++) {
        Cooked whole = cook_text(seed, HEAPS);
        StrewLayout layout = strew_layout(whole.level);
        int in_tiles = 0;
        for (const Placed *rock = whole.placed; rock < whole.placed + whole.count; rock++)
            for (int step = 1; strcmp(rock->entity, "rock") == 0 && step + 1 < layout.route_count; step++)
                assert_int_not_equal(cell_under(&whole, rock), layout.route[step]);
        assert_true(cooked_count(&whole, NULL, "rock") > 3);
        for (int i = 0; i < 16; i++) {
            Cooked tile = cook_ruleset(whole.ruleset, &(StrewCookOptions){true, seed, 1, true, i % 4, .tile_z = i / 4});
            in_tiles += cooked_count(&tile, NULL, "rock");
            cooked_free(&tile);
        }
        assert_int_equal(in_tiles, cooked_count(&whole, NULL, "rock"));
        cooked_free(&whole);
    }
}

static const char *key_of(const Cooked *cooked, const char *entity, double x, double z) {
    static char text[17];
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        if (strcmp(placed->entity, entity) == 0 && hypot(placed->position[0] - x, placed->position[2] - z) < 1.5) {
            snprintf(text, sizeof text, "%016llx", (unsigned long long)placed->key);
            return text;
        }
    fail_msg("there is no %s at %g, %g", entity, x, z);
    return NULL;
}

static void an_edit_of_a_part_may_not_cut_the_way(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, LEVEL(DRAWN("'S...E', '##.##', '##.##'"), "",
                           "'rock': {'kind': 'prop', 'size': [0.8, 2, 3.3]},"
                           "'big': {'kind': 'prop', 'size': [3.3, 2, 3.3]},"
                           "'pile': {'kind': 'prop', 'parts': ['rock']}, 'heap': {'parts': ['crate']}",
                           WALLS "'pile': {'on': 'floor', 'place': 'pile', 'at': ['2,2'], 'offset': [1.2, 0, 0]},"
                                 "'heap': {'on': 'floor', 'place': 'heap', 'at': ['1,0']}"));
    StrewEdit nudge = {STREW_NUDGE, key_of(&cooked, "rock", 10, 10), .nudge = {4, 0, -8}};
    assert_contains(must_refuse_edit(&cooked, nudge), "it would cut a way");
    nudge.nudge[0] = 0;
    nudge.nudge[2] = -2;
    must_edit(&cooked, NULL, nudge);
    assert_contains(must_refuse_edit(&cooked, (StrewEdit){STREW_SWAP, key_of(&cooked, "crate", 6, 2), .entity = "big"}),
                    "it would cut a way");
    cooked_free(&cooked);
}

static void an_edit_of_a_wall_is_judged_by_what_it_does(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, LEVEL(BEND, BEND_LOCK, "", WALLS "'ground': {'on': 'floor', 'place': 'slab'}"));
    assert_contains(must_refuse_edit(&cooked, (StrewEdit){STREW_DELETE, .target = key_of(&cooked, "Wall", 2, 4)}),
                    "round a lock");
    assert_contains(
        must_refuse_edit(&cooked, (StrewEdit){STREW_NUDGE, key_of(&cooked, "Wall", 2, 4), .nudge = {0, 2, 0}}),
        "round a lock");
    assert_contains(must_refuse_edit(&cooked, (StrewEdit){STREW_NUDGE, key_of(&cooked, "Wall", 6, 8),
                                                          .nudge = {0, 0, -2}, .turn = 90}),
                    "cut a way");
    assert_contains(must_refuse_edit(&cooked, (StrewEdit){STREW_DELETE, .target = key_of(&cooked, "slab", 6, 6)}),
                    "no floor covers cell 1,1");
    /* The agent passes a wall that is in the middle of its corridor, and has no ground beyond an outer one. */
    must_edit(&cooked, NULL, (StrewEdit){STREW_NUDGE, key_of(&cooked, "Wall", 6, 8), .nudge = {0, 0, -2}});
    must_edit(&cooked, NULL, (StrewEdit){STREW_DELETE, .target = key_of(&cooked, "Wall", 2, 0)});
    cooked_free(&cooked);
}

static void the_plan_stands_in_only_for_what_no_rule_places(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(BEND, BEND_LOCK,
              "'Kerb': {'kind': 'wall', 'size': [4, 0.3, 0.2]}, 'mat': {'kind': 'floor', 'size': [3, 0.1, 3]}", "%s");
    assert_int_equal(count_after(0, "gate", ruleset, ""), 1);
    assert_refused("no wall stands at 0,0/S", ruleset,
                   "'a': {'on': 'wall', 'place': 'Wall', 'where': {'facing': ['E', 'W']}}");
    assert_refused("\"Kerb\" at", ruleset, "'a': {'on': 'wall', 'place': 'Kerb'}");
    assert_refused("no floor covers cell 1,1", ruleset,
                   "'a': {'on': 'floor', 'place': 'slab', 'where': {'not': {'steps': 4}}}");
    assert_refused("no floor covers cell", ruleset, "'a': {'on': 'floor', 'place': 'mat'}");
    assert_int_equal(count_after(0, "mat", ruleset, "'a': {'on': 'floor', 'place': 'mat', 'scale': 1.25}"), 6);
    /* Nobody walks in a level that has no start, lock, goal or agent. */
    const char *model =
        LEVEL(BEND, "", "", "'a': {'on': 'floor', 'place': 'slab', 'where': {'not': {'steps': 4}}}, %s");
    assert_int_equal(count_after(0, "slab", model, ""), 5);
    assert_refused("no floor covers cell 1,1", model, SPAWN);
}

static void structure_counts_on_whatever_site_it_stands(void **state) {
    (void)state;
    const char *ruleset = LEVEL(DRAWN("'S.hh.E'") "'legend': {'h': 'hall'}", "",
                                "'hall': {'kind': 'room'}, 'deck': {'kind': 'floor', 'size': [8, 0.1, 4]}", SPAWN "%s");
    assert_refused("no floor covers cell 2,0", ruleset,
                   "'a': {'on': 'floor', 'place': 'slab', 'where': {'not': {'room': '*'}}}");
    assert_int_equal(count_after(0, "deck", ruleset,
                                 "'a': {'on': 'floor', 'place': 'slab', 'where': {'not': {'room': '*'}}}, 'b': {'on': "
                                 "'room', 'place': 'deck'}"),
                     1);
    assert_refused("puts \"Wall\" at 2,0, where it would cut a way", ruleset,
                   "'a': {'on': 'room', 'place': 'Wall', 'yaw': 90}");
    assert_int_equal(count_after(0, "Wall", ruleset, "'a': {'on': 'room', 'place': 'Wall'}"), 1);
    assert_refused("where it would cut a way",
                   LEVEL("'type': 'maze', 'cells': [6, 6], 'tiers': 2, 'exit': '5,5,1'", "", "",
                         SPAWN "'a': {'on': 'wall', 'place': 'Wall', 'scale': [1, 2, 1]}"));
}

static void a_cap_may_shut_a_hole(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(DRAWN("'+-+-+', '|S .|', '+-+ +', '|E .|', '+-+-+'"),
              "'locks': {'iron': {'door': 'gate', 'key': 'key', 'at': [{'door': '1,0/S', 'key': '1,0'}]}},",
              "'post': {'kind': 'cap', 'size': [1.4, 4, 1.4]}",
              "'a': {'on': 'wall', 'place': 'Wall', 'scale': [0.5, 1, 1]}, %s");
    assert_refused("leaves a hole that leads round a lock", ruleset, "");
    assert_true(count_after(0, "post", ruleset, "'b': {'on': 'corner', 'place': 'post'}") > 0);
}

static void a_gap_is_judged_to_the_millimetre(void **state) {
    (void)state;
    for (int cell = 3; cell < 30; cell += 5) {
        const char *ruleset =
            "{'grid': {'cell': %d}, 'agent': {'radius': 0.3}, 'layout': {" BEND "}, " BEND_LOCK
            "'entities': {'gate': {'kind': 'door'}, 'key': {'kind': 'key'}, 'Wall': {'kind': 'wall'}},"
            "'rules': {'a': {'on': 'wall', 'place': 'Wall', 'scale': [%.6f, 1, 1], 'where': {'facing': ['N', 'S']}},"
            "'b': {'on': 'wall', 'place': 'Wall'}}}";
        Cooked cooked = cook_text(0, ruleset, cell, 1 - 0.598 / cell);
        cooked_free(&cooked);
        assert_refused("leads round a lock", ruleset, cell, 1 - 0.602 / cell);
    }
}

static void paving_outside_leads_round_a_lock(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(BEND, BEND_LOCK "'shapes': {'yard': {'polygon': [[-4, -4], [16, -4], [16, 12], [-4, 12]], 'level': %d}},",
              "'Arch': {'kind': 'wall', 'gap': 2, 'instead': 'Wall'}",
              "'a': {'on': 'wall', 'place': 'Arch'}, 'b': {'on': 'floor', 'shape': 'yard', 'place': 'slab'}");
    assert_refused("leaves a hole that leads round a lock", ruleset, 0);
    Cooked cooked = cook_text(0, ruleset, -3);
    assert_true(cooked_count(&cooked, "a", "Arch") > 0);
    cooked_free(&cooked);
}

static void a_stair_must_reach_the_tier_above(void **state) {
    (void)state;
    const char *ruleset = LEVEL("'type': 'maze', 'cells': [4, 4], 'tiers': 2, 'exit': '3,3,1'", "",
                                "'flight': {'kind': 'stair'}", SPAWN "'a': {'on': 'stair', 'place': 'flight'%s}");
    assert_int_equal(count_after(1, "flight", ruleset, ""), 1);
    const char *faults[] = {", 'scale': [1, 0.5, 1]", ", 'yaw': 180", ", 'chance': 0", ", 'offset': [3, 0, 0]"};
    for (int i = 0; i < 4; i++)
        assert_refused("no flight climbs the 4 m from", ruleset, faults[i]);
}

#define FIELD DRAWN("'S....', '.....', '.....', '.....', '....E'")

static void on_open_ground_a_prop_may_stand_in_the_middle(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(FIELD, "", "'boulder': {'kind': 'prop', 'size': [7, 2, 7]}, 'dyke': {'kind': 'prop', 'size': [19, 2, 1]}",
              WALLS "%s");
    assert_int_equal(
        count_after(0, "crate", ruleset,
                    "'a': {'on': 'floor', 'place': 'crate', 'offset': [2, 0, 0], 'where': {'topology': 'X'}}"),
        9);
    assert_int_equal(count_after(0, "boulder", ruleset, "'a': {'on': 'floor', 'place': 'boulder', 'at': ['2,2']}"), 1);
    assert_int_equal(count_after(0, "boulder", ruleset, "'a': {'on': 'floor', 'place': 'boulder', 'count': 1}"), 1);
    assert_refused("puts \"dyke\" at 2,2, where it would cut a way", ruleset,
                   "'a': {'on': 'floor', 'place': 'dyke', 'at': ['2,2']}");
    assert_refused("it would cut a way", ruleset, "'a': {'on': 'floor', 'place': 'dyke', 'count': 1}");
}

/* Whether the agent can get from a spot to within reach of a chest, between boxes that are not turned. */
static bool reaches_all_chests(const Cooked *cooked, double start_x, double start_z, double size) {
    enum { PIXELS = 400 };
    static int8_t marks[PIXELS * PIXELS];
    static int queue[PIXELS * PIXELS];
    const double pixel = size / PIXELS;
    bool all = true;
    memset(marks, 0, sizeof marks);
    for (int pass = 0; pass < 2; pass++) {
        for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++) {
            const bool is_chest = strcmp(placed->entity, "chest") == 0;
            bool is_reached = false;
            for (int i = 0; (is_chest || (!pass && strcmp(placed->entity, "crate") == 0)) && i < PIXELS * PIXELS; i++) {
                const int row = i / PIXELS;
                const double x = fabs((i % PIXELS + 0.5) * pixel - placed->position[0]) - placed->size[0] / 2,
                             z = fabs((row + 0.5) * pixel - placed->position[2]) - placed->size[2] / 2;
                if (x > 1 || z > 1)
                    continue;
                const double distance = hypot(fmax(x, 0), fmax(z, 0));
                marks[i] = (int8_t)(!pass && distance < 0.4 - pixel ? -1 : marks[i]);
                is_reached |= marks[i] > 0 && distance < 0.8 + 3 * pixel;
            }
            all &= !pass || !is_chest || is_reached;
        }
        queue[0] = (int)(start_z / pixel) * PIXELS + (int)(start_x / pixel);
        for (int head = 0, count = 1; !pass && head < count; head++)
            for (int side = 0; side < 4; side++) {
                const int x = queue[head] % PIXELS + (side == 1) - (side == 3),
                          z = queue[head] / PIXELS + (side == 2) - (side == 0);
                if (x >= 0 && x < PIXELS && z >= 0 && z < PIXELS && !marks[z * PIXELS + x])
                    marks[queue[count++] = z * PIXELS + x] = 1;
            }
    }
    return all;
}

static void nothing_fences_in_a_chest(void **state) {
    (void)state;
    const char *const rulesets[] = {
        LEVEL(FIELD, "", "",
              "'chests': {'on': 'area', 'place': 'chest', 'count': 4}, 'crates': {'on': 'area', 'place': 'crate', "
              "'density': 1}"),
        LEVEL(FIELD, "", "",
              "'chests': {'on': 'area', 'place': 'chest', 'count': 4}, 'crates': {'on': 'area', 'place': 'crate', "
              "'count': 110, 'priority': 1}"),
        LEVEL("'type': 'streets', 'junctions': [[2, 2], [18, 2]], 'streets': [[0, 1]], 'width': 3",
              "'shapes': {'green': {'polygon': [[1, 0], [19, 0], [19, 6], [1, 6]]}},", "",
              "'chests': {'on': 'area', 'shape': 'green', 'place': 'chest', 'count': 4},"
              "'crates': {'on': 'area', 'shape': 'green', 'place': 'crate', 'density': 2}")};
    for (int i = 0; i < 3; i++)
        for (int seed = 0; seed < 4; seed++) {
            Cooked cooked = cook_text(seed, "%s", rulesets[i]);
            assert_int_equal(cooked_count(&cooked, NULL, "chest"), 4);
            assert_true(cooked_count(&cooked, NULL, "crate") > 15);
            assert_true(reaches_all_chests(&cooked, 2, 2, 20));
            cooked_free(&cooked);
        }
}

static void a_goal_needs_a_way_to_it(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(DRAWN("'S.E#.'"), "",
              "'coin': {'kind': 'loot', 'blocking': false}, 'relic': {'kind': 'loot', 'reachable': false},"
              "'altar': {'kind': 'prop', 'size': [2.1, 1, 2.1]}",
              WALLS "%s");
    assert_refused("the agent could not reach it", ruleset, "'a': {'on': 'floor', 'place': 'chest', 'at': ['4,0']}");
    assert_refused("where the agent could not reach it", ruleset,
                   "'a': {'on': 'floor', 'place': 'coin', 'at': ['4,0']}");
    assert_refused("where the agent could not reach it", ruleset,
                   "'a': {'on': 'block', 'place': 'coin', 'at': ['3,0']}");
    assert_int_equal(count_after(0, "relic", ruleset, "'a': {'on': 'floor', 'place': 'relic', 'at': ['4,0']}"), 1);
    assert_int_equal(count_after(0, "coin", ruleset, "'a': {'on': 'floor', 'place': 'coin'}"), 3);
    assert_refused("demands 4", ruleset, "'a': {'on': 'floor', 'place': 'coin', 'count': 4}");
    for (int seed = 0; seed < 8; seed++)
        assert_int_equal(count_after(seed, "coin", ruleset, "'a': {'on': 'floor', 'place': 'coin', 'count': 3}"), 3);
    assert_int_equal(
        count_after(
            0, "chest", ruleset,
            "'a': {'on': 'floor', 'place': 'altar', 'at': ['1,0']},"
            "'b': {'on': 'placement', 'where': {'rule': 'a'}, 'place': 'chest', 'offset': [0, 1, 0], 'count': 1}"),
        1);
}

static void a_goal_is_not_reached_overhead_or_within_a_stair(void **state) {
    (void)state;
    const char *hung =
        LEVEL(DRAWN("'S.E'"), "", "'coin': {'kind': 'loot', 'blocking': false}, 'lever': {'kind': 'lever'}",
              WALLS "'a': {'on': 'face', 'at': ['1,0/N'], %s}");
    assert_int_equal(count_after(0, "coin", hung, "'place': 'coin', 'offset': [0, 2.5, 0.5]"), 1);
    assert_int_equal(count_after(0, "lever", hung, "'place': 'lever', 'offset': [0, 2.5, 0.6]"), 1);
    assert_refused("the agent could not reach it", hung, "'place': 'coin', 'offset': [0, 2.7, 0.5]");
    assert_refused("the agent could not reach it", hung, "'place': 'lever', 'offset': [0, 2.7, 0.6]");

    const char *tiers = LEVEL("'type': 'maze', 'cells': [4, 4], 'tiers': 2", "",
                              "'coin': {'kind': 'loot', 'blocking': false}, 'lever': {'kind': 'lever'}",
                              WALLS "'a': {'on': 'stair', 'place': '%s', 'chance': 0.999}");
    for (int seed = 0; seed < 4; seed++) {
        assert_int_equal(count_after(seed, "coin", tiers, "coin"), 0);
        assert_int_equal(count_after(seed, "lever", tiers, "lever"), 0);
    }
}

static void a_goal_is_not_reached_through_a_wall_that_is_set_in(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(DRAWN("'S.E'"), "'agent': {'radius': 0.5},", "'coin': {'kind': 'loot', 'size': [0.4, 0.4, 0.4]}",
              "'walls': {'on': 'wall', 'place': 'Wall', 'offset': [0, 0, 0.8]},"
              "'a': {'on': 'floor', 'place': 'coin', 'where': {'steps': 1}, 'offset': [%s, 0, 0]}");
    assert_int_equal(count_after(0, "coin", ruleset, "0.85"), 1);
    assert_int_equal(count_after(0, "coin", ruleset, "1.55"), 0);
}

static void a_wall_shuts_only_as_far_as_it_is_solid(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(BEND, BEND_LOCK, "'Half': {'kind': 'wall', 'size': [2, 4, 0.2]}, 'Own': {'kind': 'wall', %s}",
              "'walls': {'on': 'wall', 'place': 'Own'}");
    assert_refused("leads round a lock", ruleset, "'passable': true");
    assert_refused("leads round a lock", ruleset,
                   "'size': [4, 4, 0.2], 'parts': [{'place': 'Half', 'offset': [-1, 0, 0]},"
                   "{'place': 'Half', 'offset': [1, 0, 0], 'chance': 0.1}]");
    assert_int_equal(count_after(0, "gate", ruleset,
                                 "'size': [4, 4, 0.2], 'parts': [{'place': 'Half', 'offset': [-1, 0, 0]},"
                                 "{'place': 'Half', 'offset': [1, 0, 0]}]"),
                     1);
}

static void a_lock_needs_a_leaf_and_a_key_at_hand(void **state) {
    (void)state;
    const char *ruleset = LEVEL(
        DRAWN("'S...E'"), "'locks': {'iron': {'door': 'way', 'key': 'set', 'at': [{'door': '2,0/E', 'key': '1,0'}]}},",
        "%s", WALLS);
#define KEY_SET(part) "'way': {'kind': 'door'}, 'set': {'kind': 'key', 'parts': [{'place': 'key', " part "}]}"
    assert_int_equal(count_after(0, "key", ruleset, KEY_SET("'offset': [1, 1, 0]")), 1);
    assert_refused("the agent could not reach it", ruleset, KEY_SET("'offset': [8, 0, 0]"));
    assert_refused("the agent could not reach it", ruleset, KEY_SET("'offset': [0, 3.5, 0]"));
    assert_refused("may get no key", ruleset, KEY_SET("'chance': 0.9"));
    assert_refused("leads round a lock", ruleset, "'way': {'kind': 'door', 'gap': 2}, 'set': {'kind': 'key'}");
}

#define HALLS(layout, parts)                                                                                           \
    LEVEL("'type': 'rooms', 'start': 'a', 'rooms': {'hall': 1, 'end': {'steps': [2, 2]}}" layout, "",                  \
          "'a': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/S': 'd'}},"                                         \
          "'end': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/N': 'd'}},"                                       \
          "'hall': {'kind': 'room', 'cells': [1, 3], 'sockets': {'0,0/N': 'd', '0,2/S': 'd'}" parts "},"               \
          "'rubble': {'kind': 'prop', 'size': [3.8, 2, 1]}, 'slot': {'variants': ['rubble', 'crate']}",                \
          WALLS SPAWN "%s")

static void a_drawn_part_gives_way_and_a_prop_is_no_door(void **state) {
    (void)state;
    int crates = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        assert_int_equal(count_after(seed, "rubble", HALLS("", ", 'parts': ['slot*']"), ""), 0);
        crates += count_after(seed, "crate", HALLS("", ", 'parts': ['slot*']"), "");
    }
    assert_between(crates, 3, SEEDS - 3);
    assert_refused("where it would cut a way", HALLS(", 'sockets': {'*': {'door': 'rubble'}}", ""), "");
}

#define TOWN(layout, more, rules)                                                                                      \
    LEVEL("'type': 'streets', 'cells': [3, 3], 'width': 5" layout, "'grid': {'cell': 20}, " more, "", rules)
#define TOWN_LOCK "'locks': {'iron': {'door': 'gate', 'key': 'key'}},"

static void a_town_with_locks_is_closed(void **state) {
    (void)state;
    for (int seed = 0; seed < 10; seed++) {
        Cooked open = try_cook(&(StrewCookOptions){.has_seed = true, .seed = seed}, TOWN("", TOWN_LOCK, "%s"),
                               seed & 1 ? WALLS : "");
        assert_null(open.level);
        assert_contains(open.messages, "by writing \"outer\": 10 in \"layout\"");
        cooked_free(&open);
        assert_int_equal(count_after(seed, "gate", TOWN(", 'outer': 10", TOWN_LOCK, "%s"), seed & 1 ? WALLS : ""), 1);
    }
    assert_refused("no wall stands at",
                   TOWN(", 'outer': 10", TOWN_LOCK, "'a': {'on': 'wall', 'place': 'Wall', 'chance': 0.5}"));
    assert_int_equal(count_after(0, "gate", TOWN("", "", "%s"), WALLS), 0);
}

/* Its street is opened last, and must still be cut through the block. */
static void a_shortcut_in_a_town_has_a_street(void **state) {
    (void)state;
    const char *ruleset =
        TOWN(", 'outer': 10, 'loops': 0", "'locks': {'back': {'door': 'gate', 'shortcut': true}},", "%s");
    for (int seed = 0; seed < 6; seed++) {
        Cooked cooked = cook_text(seed, ruleset, WALLS);
        const Placed *gate = cooked.placed;
        while (strcmp(gate->entity, "gate") != 0)
            gate++;
        int beside = 0;
        for (const Placed *wall = cooked.placed; wall < cooked.placed + cooked.count; wall++)
            beside +=
                wall != gate && hypot(wall->position[0] - gate->position[0], wall->position[2] - gate->position[2]) < 6;
        assert_true(beside >= 2);
        cooked_free(&cooked);
    }
}

static void a_start_in_a_town_keeps_out_of_the_blocks(void **state) {
    (void)state;
    const char *ruleset = TOWN(
        ", 'outer': 10", TOWN_LOCK "'shapes': {'all': {'polygon': [[5, 5], [55, 5], [55, 55], [5, 55]]}},", WALLS "%s");
    for (int seed = 0; seed < 6; seed++)
        assert_int_equal(
            count_after(seed, "player", ruleset, "'a': {'on': 'area', 'shape': 'all', 'place': 'player', 'count': 1}"),
            1);
    assert_refused("where the layout has a block", ruleset,
                   "'a': {'on': 'entry', 'place': 'player', 'offset': [7, 0, 7]}");
}

static void a_street_must_not_be_too_steep(void **state) {
    (void)state;
    const char *ruleset =
        "{'shapes': {'land': {'terrain': 'noise', 'noise': 90, 'height': 0.1, 'bounds': [[-40, -60], [100, 60]],"
        "'hills': [{'center': [50, 0], 'radius': [10, 20], 'height': 12}]}}, 'agent': {'slope': %d},"
        "'layout': {'type': 'streets', 'junctions': [[0, 0], [50, 0]], 'streets': [[0, 1]], 'width': 5}}";
    assert_refused("is steeper than 40 degrees", ruleset, 40);
    Cooked cooked = cook_text(0, ruleset, 70);
    cooked_free(&cooked);
}

/* Two posts, each a triangle, as far apart as the mesh is wide. */
static void write_posts(double half) {
    const float positions[] = {(float)-half, 0, 0, -2, 0, 0, (float)-half, 3, 0,
                               (float)half,  0, 0, 2,  0, 0, (float)half,  3, 0};
    must_write(STREW_SCRATCH_FOLDER "/posts.bin", positions, sizeof positions);
    must_write_text(STREW_SCRATCH_FOLDER "/posts.gltf",
                    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],"
                    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
                    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 6, \"type\": \"VEC3\"}],"
                    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 72}], \"buffers\": [{\"uri\": \"posts.bin\", "
                    "\"byteLength\": 72}]}");
}

static void a_mesh_is_not_blamed_for_what_only_its_box_shuts(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(DRAWN("'S', 'h', 'E'") "'legend': {'h': 'hall'}", "",
              "'hall': {'kind': 'room', 'parts': ['Posts']}, 'Posts': {'kind': 'wall', 'mesh': 'posts.gltf'}",
              WALLS SPAWN "%s");
    write_posts(0.6);
    assert_int_equal(count_after(0, "Posts", ruleset, ""), 1);
    write_posts(0.25);
    assert_refused("puts \"Posts\" at 0,1, where it would cut a way", ruleset, "");
}

#define PROOF_TEST(name) cmocka_unit_test_setup_teardown(name, clear_edits, clear_edits)

int main(void) {
    const struct CMUnitTest tests[] = {
        PROOF_TEST(a_part_that_is_left_to_chance_gives_way),
        PROOF_TEST(only_what_is_on_the_way_gives_way_and_tiles_agree),
        PROOF_TEST(an_edit_of_a_part_may_not_cut_the_way),
        PROOF_TEST(an_edit_of_a_wall_is_judged_by_what_it_does),
        PROOF_TEST(the_plan_stands_in_only_for_what_no_rule_places),
        PROOF_TEST(structure_counts_on_whatever_site_it_stands),
        PROOF_TEST(a_cap_may_shut_a_hole),
        PROOF_TEST(a_gap_is_judged_to_the_millimetre),
        PROOF_TEST(paving_outside_leads_round_a_lock),
        PROOF_TEST(a_stair_must_reach_the_tier_above),
        PROOF_TEST(on_open_ground_a_prop_may_stand_in_the_middle),
        PROOF_TEST(nothing_fences_in_a_chest),
        PROOF_TEST(a_goal_needs_a_way_to_it),
        PROOF_TEST(a_goal_is_not_reached_through_a_wall_that_is_set_in),
        PROOF_TEST(a_goal_is_not_reached_overhead_or_within_a_stair),
        PROOF_TEST(a_town_with_locks_is_closed),
        PROOF_TEST(a_shortcut_in_a_town_has_a_street),
        PROOF_TEST(a_wall_shuts_only_as_far_as_it_is_solid),
        PROOF_TEST(a_lock_needs_a_leaf_and_a_key_at_hand),
        PROOF_TEST(a_drawn_part_gives_way_and_a_prop_is_no_door),
        PROOF_TEST(a_start_in_a_town_keeps_out_of_the_blocks),
        PROOF_TEST(a_street_must_not_be_too_steep),
        PROOF_TEST(a_mesh_is_not_blamed_for_what_only_its_box_shuts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
