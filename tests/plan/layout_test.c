/* Mazes and drawn maps, with their rooms and tiers. */
#include "tests/support/dungeon.h"

enum { MAX_TEST_CELLS = 2048, SEEDS = 10 };

typedef struct {
    int open, passages, dead_ends, straights;
} Figures;

static Figures figures_of(const Cooked *cooked) {
    StrewLayout layout = strew_layout(cooked->level);
    Figures figures = {0};
    for (int cell = 0; cell < layout.width * layout.depth * layout.tiers; cell++) {
        int ways = layout.cells[cell] & 63;
        figures.open += !!(layout.cells[cell] & STREW_OPEN);
        figures.passages += !!(ways & STREW_EAST) + !!(ways & STREW_SOUTH) + !!(ways & STREW_UP);
        figures.dead_ends += ways && !(ways & (ways - 1));
        figures.straights += ways == 5 || ways == 10;
    }
    return figures;
}

static Figures maze_figures(int seed, const char *fields) {
    Cooked cooked = cook_text(seed, DUNGEON("'type':'maze','cells':[21,21],%s", "", ""), fields);
    int steps[MAX_TEST_CELLS] = {0};
    Figures figures = figures_of(&cooked);
    assert_int_equal(measure_steps(&cooked, steps), figures.open);
    assert_int_equal(strew_layout(cooked.level).dead_ends, figures.dead_ends);
    cooked_free(&cooked);
    return figures;
}

static void a_maze_is_a_tree_over_all_its_cells(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Figures thin = maze_figures(seed, ""), blocks = maze_figures(seed, "'walls':'blocks'"),
                tiered = maze_figures(seed, "'tiers':3,'stairs':2");
        assert_int_equal(thin.open, 441);
        assert_int_equal(thin.passages, 440);
        assert_int_equal(blocks.open, 199);
        assert_int_equal(blocks.passages, 198);
        assert_int_equal(tiered.open, 3 * 441);
        assert_int_equal(tiered.passages, 3 * 441 - 1);
    }
    assert_refused("try [9, 5]", DUNGEON("'type':'maze','cells':[8,5],'walls':'blocks'", "", ""));
}

static void loops_straightness_and_dead_ends_do_what_they_say(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Figures plain = maze_figures(seed, "");
        assert_int_equal(maze_figures(seed, "'loops':1").passages, 2 * 21 * 20);
        assert_between(maze_figures(seed, "'loops':0.25").passages - 440, 70, 130);
        assert_true(maze_figures(seed, "'straightness':0.9").straights > 1.5 * plain.straights);
        assert_int_equal(maze_figures(seed, "'dead_ends':0").dead_ends, 0);
        assert_int_equal(maze_figures(seed, "'dead_ends':0,'walls':'blocks'").dead_ends, 0);
        assert_between(maze_figures(seed, "'dead_ends':0.5").dead_ends, 0.2 * plain.dead_ends, 0.8 * plain.dead_ends);
    }
}

static void the_exit_is_farthest_and_the_route_is_shortest(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked tree = cook_text(seed, DUNGEON(MAZE, "", "")),
               loops = cook_text(seed, DUNGEON(MAZE "'loops':0.3", "", ""));
        StrewLayout layout = strew_layout(loops.level);
        int steps[MAX_TEST_CELLS] = {0};
        measure_steps(&tree, steps);
        assert_int_equal(layout.entry, 0);
        for (int cell = 0; cell < 121; cell++)
            assert_true(steps[cell] <= steps[layout.exit]);
        measure_steps(&loops, steps);
        assert_int_equal(layout.route_count, steps[layout.exit] + 1);
        for (int i = 0; i < layout.route_count; i++)
            assert_int_equal(steps[layout.route[i]], i);
        cooked_free(&tree);
        cooked_free(&loops);
    }
}

static void a_layouts_own_seed_keeps_the_plan(void **state) {
    (void)state;
    Cooked seen = cook_text(5, DUNGEON(MAZE "'rooms':{'vault':2}", LOCK("iron", ""), ""));
    Cooked kept = cook_text(6, DUNGEON(MAZE "'rooms':{'vault':2},'seed':5", LOCK("iron", ""), ""));
    assert_memory_equal(strew_layout(seen.level).cells, strew_layout(kept.level).cells, 121);
    assert_int_equal(strew_lock(seen.level, 0).key, strew_lock(kept.level, 0).key);
    cooked_free(&seen);
    cooked_free(&kept);
}

static void assert_sides(Cooked cooked, const char *expected) {
    for (int cell = 0; expected[cell]; cell++) {
        int byte = strew_layout(cooked.level).cells[cell];
        assert_int_equal(byte & STREW_OPEN    ? "0123456789abcdef"[byte & 15]
                         : byte & STREW_SOLID ? '#'
                                              : ' ',
                         expected[cell]);
    }
    cooked_free(&cooked);
}

static void a_drawn_map_is_taken_as_it_is(void **state) {
    (void)state;
    assert_sides(cook_text(0, DUNGEON(DRAWN("'S.#',' .E'"), "", "")), "2c# 38");
    assert_sides(cook_text(0, DUNGEON(DRAWN("'+-+-+-+','|S|   |','+ + + +','|   |E|','+-+-+-+'"), "", "")), "46c391");
    assert_sides(cook_text(0, DUNGEON(DRAWN("'S..','..E'") "'closed':['0,0/E','2,1/W']", "", "")), "46c391");
    assert_sides(cook_text(0, DUNGEON(DRAWN("'é█','ab'") "'legend':{'é':{'entry':true},'█':'solid','a':'vault','b':"
                                                         "{'room':'vault','exit':true}}",
                                      "", "")),
                 "4#38");
}

#define DOORWAYS "'ways':{'on':'doorway','place':'Arch'},"

static void a_gap_in_the_outer_wall_is_a_front_door(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, DUNGEON(DRAWN("'+-+-+','|   |','+-+ +'"), "",
                                         "'front':{'on':'doorway','place':'Arch','where':{'behind':'nothing'}}"));
    assert_int_equal(cooked_count(&cooked, "walls", NULL), 5);
    assert_int_equal(cooked_count(&cooked, "front", NULL), 1);
    EACH_PLACED(arch, cooked, "front") {
        assert_near(arch->position[0], 6, 1e-6);
        assert_near(arch->position[2], 4, 1e-6);
    }
    assert_int_equal(strew_layout(cooked.level).entry, 1);
    cooked_free(&cooked);
    cooked = cook_text(
        0, DUNGEON(DRAWN("'+-+-+-+','|S    |','+ + + +','|  x  |','+-+-+-+'") "'legend':{'x':'empty'}", "", DOORWAYS));
    assert_int_equal(cooked_count(&cooked, "ways", NULL), 0);
    assert_contains(cooked.messages, "one or two cells wide");
    cooked_free(&cooked);
    cooked = cook_text(0, DUNGEON(DRAWN("'+ + +',' S|  ','+ + +'"), "", DOORWAYS));
    assert_int_equal(cooked_count(&cooked, "walls", NULL), 7);
    assert_contains(cooked.messages, "most of that wall is not drawn");
    cooked_free(&cooked);
    cooked = cook_text(0, DUNGEON(DRAWN("'+-+-+','|   |','+-+ +'") "'closed':'1,0/S'", "", DOORWAYS));
    assert_int_equal(cooked_count(&cooked, "walls", NULL), 6);
    cooked_free(&cooked);
    assert_refused("the ground outside leads round a lock",
                   "{'layout':{" DRAWN("'+-+-+-+',' S . E ','+-+-+-+'") "},'locks':{" LOCK(
                       "iron", "'at':'1,0/E'") "},"
                                               "'shapes':{'yard':{'polygon':[[-9,-9],[30,-9],[30,20],[-9,20]]}},'"
                                               "entities':{'door':{'kind':'door'},"
                                               "'key':{'kind':'key'},'grass':{'kind':'floor'}},'rules':{'lawn':{'on':'"
                                               "floor','shape':'yard','place':'grass'}}}");
}

static void a_zone_may_lie_within_a_room(void **state) {
    (void)state;
    static const struct {
        const char *map, *meaning;
        int rooms, doorways;
    } cases[] = {{"'vvv','vzv','vvv'", "'rug'", 1, 0},
                 {"'zzv','vvv','vvv'", "{'room':'vault','zone':'rug'}", 1, 0},
                 {"'vzv','vzv','vzv'", "{'zone':'rug','within':'v'}", 1, 0},
                 {"'vzv','vzv','vzv'", "'rug'", 2, 6}};
    for (int i = 0; i < (int)(sizeof cases / sizeof *cases); i++) {
        Cooked cooked = cook_text(
            0, DUNGEON_WITH(DRAWN("%s") "'legend':{'v':'vault','z':%s}", "", DOORWAYS, "'rug':{'kind':'zone'}"),
            cases[i].map, cases[i].meaning);
        assert_int_equal(strew_layout(cooked.level).room_count, cases[i].rooms);
        assert_int_equal(cooked_count(&cooked, "ways", NULL), cases[i].doorways);
        assert_string_equal(zone_of(&cooked, i == 1 ? 1 : 4), "rug");
        cooked_free(&cooked);
    }
    assert_refused("not a letter that names a room", DUNGEON(DRAWN("'.z'") "'legend':{'z':{'within':'.'}}", "", ""));
}

static void a_faulty_map_says_what_is_wrong(void **state) {
    (void)state;
    assert_refused("this row has 2 characters, but the first has 3", DUNGEON(DRAWN("'S.E','..'"), "", ""));
    assert_refused("\"x\" means nothing on a map", DUNGEON(DRAWN("'SxE'"), "", ""));
    assert_refused("already has an entry", DUNGEON(DRAWN("'S.S'"), "", ""));
    assert_refused("no way leads from the entry at 0,0 to the exit at 2,0", DUNGEON(DRAWN("'S#E'"), "", ""));
    assert_refused("no open cell", DUNGEON(DRAWN("'##'"), "", ""));
    assert_refused("cell 11,0 is outside the layout", DUNGEON(MAZE "'exit':'11,0'", "", ""));
    assert_refused("the cell at its head", DUNGEON(DRAWN("['S>.'],['.##']"), "", ""));
}

static void generated_cells_join_what_is_drawn(void **state) {
    (void)state;
    for (int seed = 0; seed < 2 * SEEDS; seed++) {
        Cooked cooked = cook_text(
            seed,
            DUNGEON(DRAWN("'#######','#S?#??#','#??vvv#','#??vvv?','#??vvv#'") "'cells':[13,9],"
                                                                               "'legend':{'v':'vault'},'walls':'%s'",
                    "", ""),
            seed & 1 ? "blocks" : "thin");
        int steps[MAX_TEST_CELLS] = {0};
        assert_int_equal(measure_steps(&cooked, steps), figures_of(&cooked).open);
        assert_int_equal(strew_room(cooked.level, 0).cell_count, 9);
        assert_int_equal(strew_layout(cooked.level).cells[cell_at(&cooked, 3, 1, 0)], STREW_SOLID);
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
}

static void rooms_meet_their_counts_places_and_distances(void **state) {
    (void)state;
    int counts_seen = 0;
    for (int seed = 0; seed < 3 * SEEDS; seed++) {
        Cooked cooked = cook_text(seed, DUNGEON("'type':'maze','cells':[15,15],'loops':0.3,'exit':'lair','rooms':{"
                                                "'vault':[1,3],'ell':{'at':['4,2']},'lair':{'steps':[30,60]}}",
                                                "", ""));
        int steps[MAX_TEST_CELLS] = {0}, vaults = 0, nearest = MAX_TEST_CELLS;
        assert_int_equal(measure_steps(&cooked, steps), 225);
        for (int cell = 0; cell < 225; cell++) {
            vaults += strcmp(room_of(&cooked, cell), "vault") == 0;
            if (strcmp(room_of(&cooked, cell), "lair") == 0 && steps[cell] < nearest)
                nearest = steps[cell];
        }
        counts_seen |= 1 << vaults / 9;
        assert_between(nearest, 30, 60);
        assert_string_equal(room_of(&cooked, strew_layout(cooked.level).exit), "lair");
        assert_string_equal(room_of(&cooked, cell_at(&cooked, 6, 4, 0)), "ell");
        assert_string_not_equal(room_of(&cooked, cell_at(&cooked, 6, 2, 0)), "ell");
        assert_int_equal(strew_layout(cooked.level).cells[cell_at(&cooked, 5, 3, 0)] & 15, 15);
        cooked_free(&cooked);
    }
    assert_int_equal(counts_seen, 2 | 4 | 8);
}

static void impossible_rooms_are_refused(void **state) {
    (void)state;
    assert_refused("the rooms need 5 more cells", DUNGEON(MAZE "'rooms':{'vault':14}", "", ""));
    assert_refused("no place for every room \"vault\"",
                   DUNGEON("'type':'maze','cells':[300,300],'rooms':{'vault':9000}", "", ""));
    assert_refused("from 500 to 600 steps in", DUNGEON(MAZE "'rooms':{'vault':{'steps':[500,600]}}", "", ""));
    assert_refused("it would reach outside", DUNGEON(MAZE "'rooms':{'vault':{'at':['9,9']}}", "", ""));
    assert_refused("must be odd", DUNGEON_WITH(MAZE "'walls':'blocks','rooms':{'even':1}", "", "",
                                               "'even':{'kind':'room','cells':[2,3]}"));
}

static void rules_address_rooms_and_their_cells(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(
            seed,
            DUNGEON_WITH(MAZE "'rooms':{'vault':2,'lair':1},'exit':'lair'", LOCK("iron", "'count':2"),
                         "'ground':{'on':'floor','place':'tile'},"
                         "'gilded':{'on':'floor','place':'gold','where':{'room':'treasure'}},"
                         "'bones':{'on':'wall','place':'Bone','where':{'room':'boss'}},"
                         "'boss':{'on':'room','place':'guard','where':{'room':'boss'}},"
                         "'altars':{'on':'room','place':'crate','where':{'room':'vault'}},"
                         "'marks':{'on':'floor','place':'mark','where':{'room':'vault'},'per':'room','at':['2,0']},"
                         "'frames':{'on':'doorway','place':'Arch','where':{'room':'boss'}}",
                         "'gold':{'kind':'floor'},'Bone':{'kind':'wall'},'mark':{'kind':'decal'}"));
        assert_int_equal(cooked_count(&cooked, "gilded", NULL), 18);
        assert_int_equal(cooked_count(&cooked, "ground", NULL), 121 - 18);
        assert_int_equal(cooked_count(&cooked, "boss", NULL), 1);
        assert_int_equal(cooked_count(&cooked, "altars", NULL), 2);
        assert_int_equal(cooked_count(&cooked, "marks", NULL), 2);
        int sides = cooked_count(&cooked, "bones", NULL) + cooked_count(&cooked, "frames", NULL);
        for (int i = 0; i < 4; i++)
            sides += strcmp(room_of(&cooked, strew_lock(cooked.level, i / 2).between[i % 2]), "lair") == 0;
        assert_int_equal(sides, 12);
        EACH_PLACED(boss, cooked, "boss") {
            assert_string_equal(room_of(&cooked, cell_under(&cooked, boss)), "lair");
        }
        EACH_PLACED(mark, cooked, "marks") {
            assert_string_equal(room_of(&cooked, cell_under(&cooked, mark)), "vault");
            assert_string_equal(room_of(&cooked, cell_under(&cooked, mark) + 2 * 11 - 2), "vault");
        }
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
}

static void a_stair_cuts_through_and_keeps_its_landings(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, DUNGEON_WITH(DRAWN("['S.>..'],['....E']"), "",
                                  "'ground':{'on':'floor','place':'tile'},'roof':{'on':'ceiling','place':'tile'},"
                                  "'flights':{'on':'stair','place':'flight'},'traps':{'on':'floor','place':'spikes'},"
                                  "'crates':{'on':'floor','place':'crate','offset':[1.2,0,1.2],'scale':0.3}",
                                  "'flight':{'kind':'stair'},'spikes':{'kind':'trap'}"));
    enum { FOOT = 1, FLIGHT = 2, WELL = 7, HEAD = 8 };
    assert_int_equal(strew_layout(cooked.level).cells[FLIGHT], STREW_OPEN | STREW_UP | STREW_WEST);
    assert_int_equal(strew_layout(cooked.level).cells[WELL], STREW_OPEN | STREW_DOWN | STREW_EAST);
    assert_int_equal(cooked_count(&cooked, "ground", NULL), 9);
    assert_int_equal(cooked_count(&cooked, "roof", NULL), 9);
    assert_int_equal(cooked_count(&cooked, "traps", NULL), 8);
    assert_int_equal(cooked_count(&cooked, "crates", NULL), 6);
    EACH_PLACED(tile, cooked, "ground") {
        assert_int_not_equal(cell_under(&cooked, tile), WELL);
    }
    EACH_PLACED(tile, cooked, "roof") {
        assert_int_not_equal(cell_under(&cooked, tile) - 5, FLIGHT);
    }
    EACH_PLACED(crate, cooked, "crates") {
        assert_true(cell_under(&cooked, crate) != FOOT && cell_under(&cooked, crate) != HEAD);
    }
    EACH_PLACED(flight, cooked, "flights") {
        double front[3];
        placed_point(flight, 0, 0, 2, front);
        assert_near(front[0], 8, 1e-4);
    }
    for (int i = 0; i < strew_entity_count(cooked.level); i++) {
        StrewEntity flight = strew_entity(cooked.level, i);
        /* Its steps rise from the front, at 45 degrees here. */
        for (size_t j = 0; strcmp(flight.name, "flight") == 0 && j < (size_t)flight.vertex_count; j++)
            assert_between(flight.positions[3 * j + 1], 0, 2.26 - flight.positions[3 * j + 2]);
    }
    assert_finishable(&cooked);
    cooked_free(&cooked);
}

static void stairs_go_where_they_are_written(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, DUNGEON(MAZE "'tiers':2,'stairs':['4,4/N']", "", ""));
    assert_int_equal(strew_layout(cooked.level).cells[cell_at(&cooked, 4, 4, 0)], STREW_OPEN | STREW_UP | STREW_SOUTH);
    assert_int_equal(figures_of(&cooked).passages, 241);
    cooked_free(&cooked);
    assert_refused("its foot has no floor", DUNGEON(MAZE "'tiers':2,'stairs':['4,10/N']", "", ""));
    assert_refused("no room for stair 1", DUNGEON("'type':'maze','cells':[2,2],'tiers':2", "", ""));
}

static void a_drawn_corridor_always_joins_the_maze_that_it_ends_at(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        Cooked cooked =
            cook_text(seed,
                      DUNGEON_WITH(DRAWN("'???.E.??\?', '???   ??\?', '???   ??\?', '???.S.??\?'") "'rooms':{'den':%d}",
                                   "", "", "'den':{'kind':'room','cells':[2,2]}"),
                      seed % 2);
        const uint8_t *cells = strew_layout(cooked.level).cells;
        for (int z = 0; z < 4; z += 3)
            assert_int_equal(cells[cell_at(&cooked, 3, z, 0)] & cells[cell_at(&cooked, 5, z, 0)] & 15, 10);
        /* Each patch is whole, so the ring is: 30 cells have a loop if they have as many open sides. */
        int sides = 0;
        for (int cell = 0; cell < 36; cell++)
            sides += (cells[cell] >> 1 & 1) + (cells[cell] >> 2 & 1);
        assert_int_equal(sides, 30 + seed % 2);
        cooked_free(&cooked);
    }
}

static void a_side_that_is_listed_as_open_gets_no_wall(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        Cooked cooked = cook_text(
            seed,
            DUNGEON(MAZE "'tiers':2,'stairs':9,'rooms':{'vault':2},'open':['4,4/E','4,4/S','5,5/N','5,5/W']", "", ""));
        const uint8_t *cells = strew_layout(cooked.level).cells;
        assert_int_equal(cells[cell_at(&cooked, 4, 4, 0)] & 6, 6);
        assert_int_equal(cells[cell_at(&cooked, 5, 5, 0)] & 9, 9);
        cooked_free(&cooked);
    }
    assert_refused("is open already", DUNGEON(DRAWN("'..?\?'") "'open':['0,0/E']", "", ""));
    assert_refused("lacks a floor", DUNGEON(DRAWN("'.#?\?'") "'open':['1,0/E']", "", ""));
    assert_refused("has a wall there", DUNGEON(MAZE "'open':['1,0/E'],'closed':['2,0/W']", "", ""));
    assert_refused("\"open\" does nothing", DUNGEON(DRAWN("'...'") "'open':['0,0/E']", "", ""));
}

static void a_room_in_a_maze_takes_its_written_turns_with_its_parts(void **state) {
    (void)state;
    unsigned seen = 0;
    for (int seed = 0; seed < 40; seed++) {
        /* Its parts stand in the tips of its two arms. */
        Cooked cooked = cook_text(
            seed, DUNGEON_WITH(MAZE "'rooms':{'hook':1}", "", "",
                               "'lamp':{},'hook':{'kind':'room','cells':['...','.##'],'turns':[0,90,270],'parts':[{'"
                               "place':'lamp','offset':[4,0,-2]},{'place':'lamp','offset':[-4,0,2]}]}"));
        assert_int_equal(cooked_count(&cooked, NULL, "lamp"), 2);
        for (const Placed *lamp = cooked.placed; lamp < cooked.placed + cooked.count; lamp++)
            if (strcmp(lamp->entity, "lamp") == 0) {
                assert_string_equal(room_of(&cooked, cell_under(&cooked, lamp)), "hook");
                seen |= 1U << (lroundf(atan2f(lamp->rotation[1], lamp->rotation[3]) / atanf(1)) & 3);
            }
        cooked_free(&cooked);
    }
    assert_int_equal(seen, 1 | 2 | 8);
    assert_refused("only turns by",
                   DUNGEON_WITH(MAZE "'rooms':{'den':1}", "", "", "'den':{'kind':'room','cells':[2,1],'turns':45}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drawn_corridor_always_joins_the_maze_that_it_ends_at),
        cmocka_unit_test(a_side_that_is_listed_as_open_gets_no_wall),
        cmocka_unit_test(a_room_in_a_maze_takes_its_written_turns_with_its_parts),
        cmocka_unit_test(a_maze_is_a_tree_over_all_its_cells),
        cmocka_unit_test(loops_straightness_and_dead_ends_do_what_they_say),
        cmocka_unit_test(the_exit_is_farthest_and_the_route_is_shortest),
        cmocka_unit_test(a_layouts_own_seed_keeps_the_plan),
        cmocka_unit_test(a_drawn_map_is_taken_as_it_is),
        cmocka_unit_test(a_gap_in_the_outer_wall_is_a_front_door),
        cmocka_unit_test(a_zone_may_lie_within_a_room),
        cmocka_unit_test(a_faulty_map_says_what_is_wrong),
        cmocka_unit_test(generated_cells_join_what_is_drawn),
        cmocka_unit_test(rooms_meet_their_counts_places_and_distances),
        cmocka_unit_test(impossible_rooms_are_refused),
        cmocka_unit_test(rules_address_rooms_and_their_cells),
        cmocka_unit_test(a_stair_cuts_through_and_keeps_its_landings),
        cmocka_unit_test(stairs_go_where_they_are_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
