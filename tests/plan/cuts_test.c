/* Locks on plans with cycles, shortcuts and secret doors. The verifier plays each level, and the walk some.
 *
 * STREW_SEEDS sets how many seeds each ruleset gets. */
#include "tests/support/dungeon.h"
#include "tests/support/files.h"
#include "tests/support/random_levels.h"

#include <stdio.h>

#define RING DRAWN("'S....','.###.','.###.','....E'")
#define HIDDEN(fields) "'hidden':{'door':'door','secret':true," fields "},"
#define BACK(fields) "'back':{'door':'door','shortcut':true," fields "},"
#define CRATES "'crates':{'on':'floor','divide':[2,2],'place':'crate','chance':0.3,'scale':1.6},"
#define PREFABS                                                                                                        \
    "'cell':{'kind':'room','cells':[2,2]},'hall':{'kind':'room','cells':[4,4]},"                                       \
    "'cross':{'kind':'room','cells':[1,1],'sockets':{'N':'d','E':'d','S':'d','W':'d'}},"                               \
    "'nave':{'kind':'room','cells':[2,2],'sockets':{'0,0/N':{'name':'a','width':2},'0,1/S':{'name':'a','width':2},"    \
    "'0,0/W':{'name':'a','width':2},'1,0/E':{'name':'a','width':2}}}"
#define FLOW(nodes, links)                                                                                             \
    "'type':'flow','entry':'start','exit':'boss','corridors':[0,8],'nodes':{'start':'cell','hub':'hall',"              \
    "'west':{'room':'cell','count':2},'east':'cell','gate':'hall','boss':'cell'," nodes "},"                           \
    "'links':[['start','hub','west','gate','boss'],['hub','east','gate']," links "]"
#define WITH_PREFABS(layout, locks) DUNGEON_WITH(layout, locks, "", PREFABS)

static int seed_count(int usual) {
    const char *text = getenv("STREW_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : usual;
}

static int count_doors(const Cooked *cooked, const char *name) {
    int count = 0;
    for (int i = 0; i < strew_layout(cooked->level).lock_count; i++)
        count += strcmp(strew_lock(cooked->level, i).name, name) == 0 ? strew_lock(cooked->level, i).door_count : 0;
    return count;
}

static void assert_walkable(const Cooked *cooked) {
    StrewWalk *walk = strew_can_walk() ? strew_walk(cooked->level, &(StrewWalkOptions){.threads = 1}, NULL) : NULL;
    if (walk && walk->fault_count)
        fail_msg("seed %d: %s", (int)strew_level_seed(cooked->level), walk->faults[0].message);
    assert_true(walk || !strew_can_walk());
    strew_walk_free(walk);
}

/* Every seed must cook and be sound. Returns how many locks had several doors. */
static int play_seeds(const char *ruleset, int seeds) {
    int cuts = 0;
    for (int seed = 0; seed < seed_count(seeds); seed++) {
        Cooked cooked = cook_text(seed, "%s", ruleset);
        assert_finishable(&cooked);
        if (seed % 8 == 0)
            assert_walkable(&cooked);
        for (int i = 0; i < strew_layout(cooked.level).lock_count; i++)
            cuts += strew_lock(cooked.level, i).door_count > 1;
        cooked_free(&cooked);
    }
    return cuts;
}

static void a_ring_gets_a_door_in_each_half(void **state) {
    (void)state;
    assert_int_equal(play_seeds(DUNGEON(RING, LOCK("iron", "'count':2"), CRATES), 8), 2 * seed_count(8));
    Cooked cooked = cook_text(0, DUNGEON(RING, LOCK("iron", "'at':[{'door':['2,0/E','1,3/W'],'key':'0,2'}]"), ""));
    const StrewLock lock = strew_lock(cooked.level, 0);
    assert_int_equal(lock.door_count, 2);
    assert_memory_equal(lock.doors, ((int[]){2, 3, 15, 16}), 4 * sizeof(int));
    assert_int_equal(cooked_count(&cooked, "iron", "door"), 2);
    EACH_PLACED(piece, cooked, "iron")
    assert_near(piece->data[cooked_datum(&cooked, "lock")], 1, 0);
    /* The walkthrough takes the door that is nearer to the key. */
    assert_int_equal(strew_layout(cooked.level).backtracking, 0);
    cooked_free(&cooked);
}

static void a_single_door_is_taken_where_one_serves(void **state) {
    (void)state;
    assert_int_equal(play_seeds(DUNGEON(DRAWN("'S....##','.###.##','......E'"), LOCK("iron", ""), ""), 6), 0);
}

static void doors_cross_a_wide_passage_in_one_row(void **state) {
    (void)state;
    for (int seed = 0; seed < 6; seed++) {
        Cooked cooked =
            cook_text(seed, DUNGEON(DRAWN("'S.......','........','######..','######..','######..','######.E'"),
                                    LOCK("iron", ""), CRATES));
        const StrewLock lock = strew_lock(cooked.level, 0);
        assert_int_equal(lock.door_count, 2);
        assert_int_equal(lock.doors[1] - lock.doors[0], lock.doors[3] - lock.doors[2]);
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
    assert_refused("no 8 doors together cut the way",
                   DUNGEON(DRAWN("'S....','.....','.....','.....','....E'"), LOCK("iron", ""), ""));
}

static void a_lock_that_cannot_hold_shows_the_way_round(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {DUNGEON(RING, LOCK("iron", "'at':['2,0/E']"), ""),
         "a door at 2,0/E could be walked around, by way of 2,0 > 0,0 > 0,3 > 4,3 > 4,0 > 3,0; close that way, or give "
         "the lock these doors: {\"door\": [\"2,0/E\", \"0,2/S\"]}"},
        {DUNGEON(RING, LOCK("iron", "'at':[['1,0/E','0,1/S','2,3/E']]"), ""), "2,3/E lies behind the other doors"},
        {DUNGEON(RING, LOCK("iron", "'at':[['1,0/E','2,3/E'],['3,0/E','0,1/S']]"), ""), "and another lock cross"},
        {DUNGEON(RING, LOCK("iron", "'at':[['1,0/E','0,1/S'],['1,0/E','2,3/E']]"), ""), "already has a door"},
        {DUNGEON(RING, LOCK("iron", "'at':['2,0/E']") HIDDEN("'at':['1,3/E']"), ""), "secret door at 1,3/E"},
        {WITH_PREFABS(FLOW("", ""), LOCK("iron", "'at':['hub-west']")),
         "by way of hub > east > gate > west; close that way, or give the lock these doors: {\"door\": [\"hub-west\", "
         "\"hub-east\"]}"},
        {WITH_PREFABS(FLOW("", ""), LOCK("iron", "'at':[{'door':['hub-west','hub-east'],'key':'east'}]")),
         "behind its own door"},
        {WITH_PREFABS(FLOW("", "['start','gate']"), LOCK("iron", "'at':['start-hub']") BACK("'at':['gate-start']")),
         "through the shortcut"},
        {WITH_PREFABS(FLOW("", ""), BACK("'at':['gate-boss']")), "could never be opened"},
        {WITH_PREFABS(FLOW("", ""), HIDDEN("'at':['gate-boss']")), "the exit lies behind gate-boss"},
        {WITH_PREFABS(FLOW("'den':'cell'", "{'through':['hub','den'],'secret':true}"), ""), "no door hides it"},
        {WITH_PREFABS(FLOW("'den':'cell'", "{'through':['hub','den'],'secret':true}"),
                      HIDDEN("") LOCK("iron", "'at':[{'door':'gate-boss','key':'den'}]")),
         "a key that the exit needs lies behind hub-den"},
        {WITH_PREFABS(FLOW("'den':{'room':'cell','chance':0.5}", "['hub','den']"),
                      LOCK("iron", "'at':[{'key':'den'}]")),
         "left out on some seeds"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_refused(cases[i][1], "%s", cases[i][0]);
}

static void a_flow_keeps_its_keys_shortcuts_and_secrets(void **state) {
    (void)state;
    static const char *const ruleset = DUNGEON_WITH(
        FLOW("'den':'cell','nook':{'room':'cell','chance':0.5}",
             "['start','gate'],{'through':['west','den'],'secret':true},{'through':['east','nook'],'secret':true}"),
        LOCK("iron", "'at':[{'door':['west-gate','east-gate'],'key':'west'}]") BACK("'at':['start-gate']") HIDDEN("")
            LOCK("gold", ""),
        CRATES "'west':{'on':'floor','place':'tile','where':{'node':'west'}},"
               "'rest':{'on':'floor','place':'tile'}",
        PREFABS);
    assert_true(play_seeds(ruleset, 8) >= seed_count(8));
    Cooked cooked = cook_text(1, "%s", ruleset);
    assert_true(count_doors(&cooked, "back") == 1 && count_doors(&cooked, "hidden") >= 1);
    int found = 0;
    EACH_PLACED(key, cooked, "iron")
    EACH_PLACED(tile, cooked, "west")
    found += strcmp(key->entity, "key") == 0 && key->position[0] == tile->position[0] &&
             key->position[2] == tile->position[2];
    assert_int_equal(found, 1);
    cooked_free(&cooked);
}

static void random_locks_cut_every_layout(void **state) {
    (void)state;
    static const char *const rulesets[] = {
        WITH_PREFABS(FLOW("", "['start','east'],['boss','west']"), LOCK("iron", "")),
        WITH_PREFABS(FLOW("", ""), LOCK("iron", "'where':{'node':'gate'},'count':2")),
        WITH_PREFABS(FLOW("", ""), LOCK("iron", "") LOCK("side", "'optional':true,'where':{'node':'east'}")),
        WITH_PREFABS("'type':'walk','cells':[2,9],'modules':16,'dead_ends':0", LOCK("iron", "'count':2")),
        WITH_PREFABS("'type':'rooms','start':'nave','rooms':{'nave':14}", LOCK("iron", "'count':2")),
        DUNGEON("'type':'cave','cells':[20,20],'hollow':0.7,'loops':1", LOCK("iron", "'count':3"), ""),
    };
    for (size_t i = 0; i < sizeof rulesets / sizeof rulesets[0]; i++)
        if (!play_seeds(rulesets[i], 4))
            fail_msg("ruleset %d has no lock of several doors", (int)i);
}

static void a_ring_of_streets_gets_two_gates(void **state) {
    (void)state;
    Cooked first = cook_text(
        0, "{'layout':{'type':'streets','width':5,'outer':8,'junctions':[{'at':[0,0],'entry':true},[25,-4],[50,0],"
           "{'at':[52,26],'exit':true},[25,30],[0,26]],'streets':[[0,1,2,3,4,5,0]]},"
           "'entities':{'Wall':{'kind':'wall','size':[3,3,0.3]},'gate':{'kind':'door'},'key':{'kind':'key'}},"
           "'locks':{'gates':{'door':'gate','key':'key'}},'rules':{'walls':{'on':'wall','pattern':'<Wall>'}}}");
    Shapes *shapes = shapes_measure(&first, STREW_SCRATCH_FOLDER, 1.8);
    Subject subject = subject_of(&first, shapes, 0.4);
    assert_int_equal(count_doors(&first, "gates"), 2);
    assert_null(verify_ways(&subject));
    assert_walkable(&first);
    subject_free(&subject);
    shapes_free(shapes);
    cooked_free(&first);
}

static void shortcuts_join_rooms(void **state) {
    (void)state;
    play_seeds(DUNGEON_WITH("'type':'floorplan','cells':[12,9],'rooms':{'office':{'count':6,'min_cells':[2,2]}}",
                            BACK("") LOCK("iron", ""), "", "'office':{'kind':'room'}"),
               3);
    play_seeds(WITH_PREFABS("'type':'rooms','start':'cross','rooms':{'cross':40},'loops':0", BACK("") LOCK("iron", "")),
               8);
    assert_int_equal(
        play_seeds(WITH_PREFABS("'type':'rooms','start':'nave','rooms':{'nave':40},'loops':0", BACK("")), 3),
        seed_count(3));
}

static void a_secret_door_goes_through_a_wall_or_before_a_branch(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, DUNGEON(DRAWN("'S...E','#..##'") "'closed':['1,0/S','2,0/S']",
                                         HIDDEN("'at':['1,1/N','2,0/S']") LOCK("iron", ""), ""));
    assert_int_equal(count_doors(&cooked, "hidden"), 2);
    assert_int_equal(strew_layout(cooked.level).route_count, 5);
    assert_finishable(&cooked);
    assert_walkable(&cooked);
    cooked_free(&cooked);
    play_seeds(DUNGEON(MAZE "'rooms':{'vault':1},'loops':0.2", HIDDEN("'count':2") LOCK("iron", "'count':2"), CRATES),
               4);
}

/* Whether a side of the map has floor on both hands. */
static bool is_inner(char rows[][16], int x, int z, bool is_south) {
    return rows[z][x] != '#' && rows[z + is_south][x + !is_south] != '#' && rows[z + is_south][x + !is_south];
}

/* A lattice of corridors with some left out, and some made wide. */
static void draw_lattice(Dice *dice, char rows[][16], char *text, size_t size) {
    enum { SIZE = 9 };
    size_t used = 0;
    for (int z = 0; z < SIZE; z++) {
        for (int x = 0; x < SIZE; x++)
            rows[z][x] = (x & z & 1 ? dice_roll(dice, 8) : (x | z) & 1 && !dice_roll(dice, 6)) ? '#' : '.';
        rows[0][0] = 'S';
        rows[z][SIZE - 1] = z == SIZE - 1 ? 'E' : rows[z][SIZE - 1];
        used += (size_t)snprintf(text + used, size - used, "'%s',", rows[z]);
    }
}

static void draw_side(Dice *dice, char rows[][16], char *text, size_t size) {
    int x, z, is_south;
    do {
        x = dice_roll(dice, 9);
        z = dice_roll(dice, 9);
        is_south = dice_roll(dice, 2);
    } while (!is_inner(rows, x, z, is_south));
    (void)snprintf(text, size, "'%d,%d/%c'", x, z, is_south ? 'S' : 'E');
}

/* A refusal is no fault, but what cooks must be sound, and so must the doors that a refusal suggests. */
static void any_mix_on_a_random_map_is_sound_or_refused(void **state) {
    (void)state;
    int cooked_maps = 0, cuts = 0, mended = 0, seeds = seed_count(120);
    for (int seed = 0; seed < seeds; seed++) {
        Dice dice = {(uint64_t)seed * 977 + 5};
        char rows[10][16] = {{0}}, map[200], sides[3][16], written[400], locks[1000];
        draw_lattice(&dice, rows, map, sizeof map);
        for (int i = 0; i < 3; i++)
            draw_side(&dice, rows, sides[i], sizeof sides[i]);
        (void)snprintf(written, sizeof written, "{'door':%s}", sides[0]);
        const int required = dice_roll(&dice, 3), optional = !dice_roll(&dice, 3), back = !dice_roll(&dice, 3),
                  hidden = !dice_roll(&dice, 3);
        const bool is_written = dice_roll(&dice, 2), is_consumed = !dice_roll(&dice, 3);
        for (int round = 0; round < 2; round++) {
            (void)snprintf(locks, sizeof locks,
                           LOCK("iron", "'count':%d,'consumed':%s,'at':[%s]") LOCK("side", "'optional':true,'count':%d")
                               BACK("'count':0,'at':[%s]") HIDDEN("'count':0,'at':[%s]"),
                           required, is_consumed ? "true" : "false", is_written ? written : "", optional,
                           back ? sides[1] : "", hidden ? sides[2] : "");
            Cooked cooked = try_cook(&(StrewCookOptions){.has_seed = true, .seed = seed},
                                     DUNGEON("'type':'drawn','map':[%s]", "%s", CRATES), map, locks);
            const char *advice = strstr(cooked.messages, "these doors: ");
            advice = advice ? strchr(advice, '{') : NULL;
            if (advice)
                (void)snprintf(written, sizeof written, "%.*s", (int)(strchr(advice, '}') - advice + 1), advice);
            if (cooked.level) {
                assert_finishable(&cooked);
                if (seed % 16 == 0)
                    assert_walkable(&cooked);
                cooked_maps++;
                mended += round;
                cuts += count_doors(&cooked, "iron") > required + is_written;
            }
            if (round && advice && !back)
                fail_msg("seed %d: %s", seed, cooked.messages);
            cooked_free(&cooked);
            if (!advice)
                break;
        }
    }
    print_message("%d of %d maps cooked, %d with cuts and %d by advice\n", cooked_maps, seeds, cuts, mended);
    assert_true(cooked_maps > seeds / 3 && cuts > seeds / 6 && mended > seeds / 20);
}

/* Were the crate to stand, the key could only be fetched by going through one door and back through the other. */
static void a_prop_may_not_put_a_key_behind_the_other_door(void **state) {
    (void)state;
#define PLUGGED(rules)                                                                                                 \
    DUNGEON_WITH(RING, LOCK("iron", "'at':[{'door':['2,0/E','1,3/E'],'key':'0,3'}]"), rules,                           \
                 "'block':{'kind':'prop','size':[3.4,2,1]}")
    Cooked cooked = cook_text(0, PLUGGED(""));
    cooked_free(&cooked);
    assert_refused("\"block\"", PLUGGED("'plug':{'on':'floor','place':'block','at':['0,1']}"));
}

static void the_level_file_lists_each_door(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, DUNGEON(DRAWN("'S....#','.###..','.###.#','....E#'"),
                   LOCK("iron", "'at':[{'door':['2,0/E','1,3/W'],'key':'0,2'}]") HIDDEN("'at':['4,1/E']"), ""));
    const char *path = STREW_SCRATCH_FOLDER "/cuts.json";
    assert_true(strew_export(cooked.level, &path, 1, NULL, NULL));
    const char *text = must_read(path, NULL);
    assert_contains(text, "{\"id\":1,\"name\":\"iron\",\"between\":[[2,0,0],[3,0,0]],\"key\":[0,2,0]");
    assert_contains(text, "{\"id\":1,\"name\":\"iron\",\"between\":[[0,3,0],[1,3,0]],\"key\":[0,2,0]");
    assert_contains(text, "\"secrets\":[\n{\"id\":2,\"name\":\"hidden\",\"between\":[[4,1,0],[5,1,0]]}]");
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_gets_a_door_in_each_half),
        cmocka_unit_test(a_single_door_is_taken_where_one_serves),
        cmocka_unit_test(doors_cross_a_wide_passage_in_one_row),
        cmocka_unit_test(a_lock_that_cannot_hold_shows_the_way_round),
        cmocka_unit_test(a_flow_keeps_its_keys_shortcuts_and_secrets),
        cmocka_unit_test(random_locks_cut_every_layout),
        cmocka_unit_test(a_ring_of_streets_gets_two_gates),
        cmocka_unit_test(shortcuts_join_rooms),
        cmocka_unit_test(a_secret_door_goes_through_a_wall_or_before_a_branch),
        cmocka_unit_test(any_mix_on_a_random_map_is_sound_or_refused),
        cmocka_unit_test(a_prop_may_not_put_a_key_behind_the_other_door),
        cmocka_unit_test(the_level_file_lists_each_door),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
