/* A start is the entry, however it is placed. */
#include "tests/support/dungeon.h"
#include "tests/support/editing.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { SEEDS = 25 };

#define EDIT_FILE STREW_SCRATCH_FOLDER "/start.edits.jsonc"
#define ENTITIES                                                                                                       \
    "'player':{'kind':'start'},'moss':{'kind':'zone'},'pad':{'size':[1,0.1,1]},"                                       \
    "'camp':{'parts':[{'place':'player','offset':[0.8,0,0]},{'place':'pad','offset':[-0.8,0,0]}]},"                    \
    "'home':{'kind':'room','cells':[3,3],'parts':[{'place':'player','offset':[4,0,-4]}]},"
/* Takes the layout's fields, the locks and the rules. */
#define LEVEL DUNGEON_WITH("%s", "%s", "%s", ENTITIES)
#define EDITED "{'strew':1,'edits':'start.edits.jsonc',%s"
#define LOOPED MAZE "'loops':0.15,"
#define IRON LOCK("iron", "'count':2")
#define SPAWN(fields) "'spawn':{'place':'player'," fields "},"
#define ANYWHERE SPAWN("'on':'floor','count':1")
#define CRATES "'crates':{'on':'area','place':'crate','density':0.1},"
#define PREFABS                                                                                                        \
    "{'layout':{%s},'locks':{%s},'rules':{%s},'entities':{'player':{'kind':'start'},'door':{'kind':'door'},"           \
    "'key':{'kind':'key'},'hall':{'kind':'room','cells':[3,3],'markers':{'spawn':['0,0','2,2']},"                      \
    "'sockets':{'1,0/N':'d','1,2/S':'d','0,1/W':'d','2,1/E':'d'}},"                                                    \
    "'porch':{'kind':'room','cells':[3,3],'markers':{'bed':'1,1'},'sockets':{'1,0/N':'d'}}}}"
#define GROWN "'type':'rooms','start':'porch','rooms':{'hall':14},'branching':0.2,'loops':0,"
#define DRAFT "'type':'draft','start':'porch','rooms':{'hall':9},'moves':['2,8/N'],"

static int cell_of(const Cooked *cooked, const Placed *placed) {
    StrewLayout layout = strew_layout(cooked->level);
    return cell_at(cooked, (int)floor(placed->position[0] / 4) - layout.first_x,
                   (int)floor(placed->position[2] / 4) - layout.first_z, (int)(placed->position[1] / 4));
}

static const Placed *first_player(const Cooked *cooked) {
    for (int i = 0; i < cooked->count; i++)
        if (strcmp(cooked->placed[i].entity, "player") == 0)
            return &cooked->placed[i];
    fail_msg("there is no player: %s", cooked->messages);
    return NULL;
}

static bool is_shut(const Cooked *cooked, int a, int b) {
    for (int i = 0; i < strew_layout(cooked->level).lock_count; i++) {
        StrewLock lock = strew_lock(cooked->level, i);
        if ((lock.between[0] == a && lock.between[1] == b) || (lock.between[0] == b && lock.between[1] == a))
            return true;
    }
    return false;
}

static void flood(const Cooked *cooked, int cell, bool *reached) {
    StrewLayout layout = strew_layout(cooked->level);
    reached[cell] = true;
    for (int way = 0; way < 6; way++) {
        int next = layout.cells[cell] >> way & 1 ? subject_step(&(Subject){.layout = layout}, cell, way) : -1;
        if (next >= 0 && !reached[next] && !is_shut(cooked, cell, next))
            flood(cooked, next, reached);
    }
}

/* One player is on the entry, and no door parts the others from there. Returns the entry. */
static int assert_players_begin(const Cooked *cooked, int count) {
    StrewLayout layout = strew_layout(cooked->level);
    bool *reached = calloc((size_t)layout.width * (size_t)layout.depth * (size_t)layout.tiers, 1), is_entered = false;
    flood(cooked, layout.entry, reached);
    assert_int_equal(cooked_count(cooked, NULL, "player"), count);
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        if (strcmp(placed->entity, "player") == 0) {
            assert_true(reached[cell_of(cooked, placed)]);
            is_entered |= cell_of(cooked, placed) == layout.entry;
        }
    free(reached);
    assert_true(is_entered);
    assert_int_equal(layout.route[0], layout.entry);
    return layout.entry;
}

static void every_way_of_placing_a_start_moves_the_entry(void **state) {
    (void)state;
    static const struct {
        const char *layout, *rules;
        int players;
    } cases[] = {
        {LOOPED, ANYWHERE, 1},
        {LOOPED "'tiers':2", ANYWHERE, 1},
        {LOOPED "'walls':'blocks'", ANYWHERE, 1},
        {LOOPED, SPAWN("'on':'floor','at':['5,5']"), 1},
        {LOOPED, SPAWN("'on':'floor','at':['5,5'],'offset':[4,0,0]"), 1},
        {LOOPED, SPAWN("'on':'floor','count':1,'offset':[[-3,3],0,[-3,3]]"), 1},
        {LOOPED, SPAWN("'on':'floor','count':1,'where':{'topology':'U'}"), 1},
        {LOOPED, SPAWN("'on':'floor','count':1,'where':{'topology':'T'}"), 1},
        {LOOPED, SPAWN("'on':'area','count':1"), 1},
        {LOOPED, SPAWN("'on':'floor','count':3"), 3},
        {LOOPED,
         SPAWN("'on':'floor','count':1,'where':{'zone':'moss'}") "'z':{'on':'floor','place':'moss','count':1,'spread':"
                                                                 "2},",
         1},
        {LOOPED, "'camp':{'on':'floor','place':'camp','count':1},", 1},
        {LOOPED, "'pads':{'on':'floor','place':'pad','count':1}," SPAWN("'on':'placement','where':{'rule':'pads'}"), 1},
        {LOOPED "'rooms':{'vault':1}", SPAWN("'on':'room'"), 1},
        {LOOPED "'rooms':{'vault':1},'entry':'vault'", SPAWN("'on':'area','count':4,'where':{'room':'vault'}"), 4},
        {LOOPED "'rooms':{'home':1}", "", 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char rules[512];
        int moved = 0;
        snprintf(rules, sizeof rules, "%s" CRATES, cases[i].rules);
        for (int seed = 0; seed < SEEDS; seed++) {
            Cooked cooked = cook_text(seed, LEVEL, cases[i].layout, IRON, rules);
            moved += assert_players_begin(&cooked, cases[i].players) != 0;
            assert_finishable(&cooked);
            cooked_free(&cooked);
        }
        assert_between(moved, 0.75 * SEEDS, SEEDS);
    }
}

static void starts_by_chance_all_come_before_the_locks(void **state) {
    (void)state;
    int players = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(seed, LEVEL, LOOPED, IRON, SPAWN("'on':'floor','chance':0.03"));
        int count = cooked_count(&cooked, NULL, "player");
        if (count)
            assert_players_begin(&cooked, count);
        players += count;
        cooked_free(&cooked);
    }
    assert_between(players, 2 * SEEDS, 5 * SEEDS);
}

static void steps_and_the_exit_count_from_the_start(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(seed, LEVEL, MAZE "'rooms':{'lair':{'steps':[12,20]}}", "",
                                  ANYWHERE "'third':{'on':'floor','place':'pad','where':{'steps':3}},");
        int steps[121] = {0}, nearest = 999, exit = strew_layout(cooked.level).exit;
        assert_players_begin(&cooked, 1);
        measure_steps(&cooked, steps);
        for (int cell = 0; cell < 121; cell++) {
            assert_true(steps[cell] <= steps[exit]);
            nearest = *room_of(&cooked, cell) && steps[cell] < nearest ? steps[cell] : nearest;
        }
        assert_between(nearest, 12, 20);
        assert_true(cooked_count(&cooked, "third", NULL) > 0);
        EACH_PLACED(pad, cooked, "third")
        assert_int_equal(steps[cell_of(&cooked, pad)], 3);
        cooked_free(&cooked);
    }
}

static void a_start_on_a_marker_is_the_entry(void **state) {
    (void)state;
    static const char *const layouts[] = {GROWN, GROWN "'margin':3", "'type':'walk','start':'porch','normal':'hall'"};
    for (int i = 0; i < 3 * SEEDS; i++) {
        Cooked cooked = cook_text(i, PREFABS, layouts[i % 3], i % 3 < 2 ? IRON : "",
                                  i % 3 == 1 ? ANYWHERE : SPAWN("'on':'marker','where':{'marker':'spawn'},'count':1"));
        int entry = assert_players_begin(&cooked, 1);
        assert_true(i % 3 == 1 ? *room_of(&cooked, entry) : strcmp(room_of(&cooked, entry), "hall") == 0);
        assert_int_not_equal(entry, strew_layout(cooked.level).exit);
        cooked_free(&cooked);
    }
    Cooked middle = cook_text(0, PREFABS, GROWN, IRON, SPAWN("'on':'marker','where':{'marker':'bed'}"));
    assert_string_equal(room_of(&middle, assert_players_begin(&middle, 1)), "porch");
    assert_string_equal(middle.messages, "");
    cooked_free(&middle);
}

static void a_draft_begins_in_its_start_room(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, PREFABS, DRAFT, "", SPAWN("'on':'floor','count':1,'where':{'room':'porch'}"));
    assert_string_equal(room_of(&cooked, assert_players_begin(&cooked, 1)), "porch");
    cooked_free(&cooked);
    assert_refused("a draft begins in room \"porch\"", PREFABS, DRAFT, "",
                   SPAWN("'on':'marker','where':{'marker':'spawn'},'count':1"));
    assert_refused("its entry cannot be random", PREFABS, DRAFT "'entry':'random'", "", "");
}

#define TOWN                                                                                                           \
    "{'layout':{'type':'streets','width':3,'junctions':[[0,0],[40,0],[80,0],[80,8],[40,8],[0,8]],"                     \
    "'streets':[0,1,2,3,4,5],%s},'entities':{'player':{'kind':'start'}},'rules':{%s}}"

static void a_start_in_a_street_takes_the_nearer_end_of_it(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, TOWN, "", SPAWN("'on':'floor','at':['3,0']"));
    assert_int_equal(strew_layout(cooked.level).entry, 3);
    cooked_free(&cooked);
    for (int seed = 0; seed < SEEDS; seed++) {
        cooked = cook_text(seed, TOWN, "", SPAWN("'on':'area','shape':'streets','count':1"));
        const double *position = first_player(&cooked)->position;
        int column = (int)floor(position[0] / 40 + 0.5);
        assert_int_equal(strew_layout(cooked.level).entry, position[2] < 4 ? column : 5 - column);
        cooked_free(&cooked);
    }
}

static void a_drawn_start_keeps_to_the_cells_that_lead_to_the_exit(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(seed, LEVEL, DRAWN("'.....#...E'"), "", ANYWHERE);
        assert_between(assert_players_begin(&cooked, 1), 6, 8);
        cooked_free(&cooked);
    }
}

static void manual_locks_are_judged_from_the_start(void **state) {
    (void)state;
    const char *map = DRAWN("'......'"), *lock = LOCK("iron", "'at':[{'door':'2,0/E','key':'4,0'}]");
    Cooked cooked = cook_text(0, LEVEL, map, lock, SPAWN("'on':'floor','at':['5,0']"));
    assert_int_equal(assert_players_begin(&cooked, 1), 5);
    assert_int_equal(strew_layout(cooked.level).exit, 0);
    cooked_free(&cooked);
    assert_refused("behind its own door", LEVEL, map, lock, SPAWN("'on':'floor','at':['1,0']"));
    assert_refused("between the entry and a start", LEVEL, map, lock, SPAWN("'on':'floor','at':['1,0','5,0']"));
}

static void a_start_that_the_layout_contradicts_is_refused(void **state) {
    (void)state;
    const char *at = SPAWN("'on':'floor','at':['2,0']");
    assert_refused("this puts the entry at 0,0, but rule \"spawn\" puts the start at 2,0", LEVEL, DRAWN("'S...E'"), "",
                   at);
    assert_refused("this puts the entry at 4,4", LEVEL, MAZE "'entry':'4,4'", "", at);
    assert_refused("this puts the entry at", LEVEL, MAZE "'entry':'random'", "", at);
    assert_refused("no way leads there", LEVEL, DRAWN("'..#..'"), "", SPAWN("'on':'floor','at':['0,0','4,0']"));
    assert_refused("where the layout has no floor", LEVEL, MAZE, "",
                   SPAWN("'on':'floor','at':['2,0'],'offset':[99,0,0]"));
    assert_refused("lies between the entry and a start", LEVEL, DRAWN("'...E'"), LOCK("iron", "'where':{'steps':0}"),
                   SPAWN("'on':'floor','at':['0,0','2,0']"));
    Cooked cooked = cook_text(0, LEVEL, DRAWN("'..S.E'"), "", at);
    assert_int_equal(assert_players_begin(&cooked, 1), 2);
    cooked_free(&cooked);
}

static void a_start_cannot_depend_on_the_entry(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SPAWN("'on':'floor','count':1,'where':{'steps':4}"), "it cannot filter on \"steps\""},
        {SPAWN("'on':'floor','count':1,'where':{'not':{'route':true}}"), "it cannot filter on \"route\""},
        {SPAWN("'on':'floor','count':1,'where':{'zone':'moss'}") "'pace':{'on':'route','pattern':'<moss>'},",
         "zone \"moss\", which rule \"pace\" lays from the entry"},
        {SPAWN("'on':'exit'"), "it cannot be on \"exit\""},
        {SPAWN("'on':'floor','count':1,'avoid':{'iron':4}"), "it cannot avoid \"iron\""},
        {SPAWN("'on':'placement','where':{'rule':'pads'}") "'pads':{'on':'exit','place':'pad'},",
         "stand on rule \"pads\""},
        {SPAWN("'on':'room','where':{'room':'lair'}"), "filter on room \"lair\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_refused(cases[i][1], LEVEL, MAZE "'rooms':{'lair':{'steps':[5,30]}}", IRON, cases[i][0]);
    Cooked party =
        cook_text(0, LEVEL, MAZE, IRON,
                  SPAWN("'on':'entry'") "'others':{'on':'floor','place':'player','count':2,'where':{'steps':[1,3]}},");
    assert_int_equal(assert_players_begin(&party, 3), 0);
    cooked_free(&party);
}

static void a_start_on_the_entry_leaves_the_plan_alone(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked plain = cook_text(seed, LEVEL, LOOPED, IRON, "");
        Cooked entered = cook_text(seed, LEVEL, LOOPED, IRON, SPAWN("'on':'floor','at':['0,0']"));
        assert_int_equal(differences(&plain, &entered), 1);
        cooked_free(&plain);
        cooked_free(&entered);
    }
}

static void a_random_entry_works_in_every_layout(void **state) {
    (void)state;
    static const char *const mazes[] = {LOOPED "'entry':'random'",
                                        MAZE "'walls':'blocks','rooms':{'vault':1},'entry':'random'",
                                        MAZE "'tiers':2,'rooms':{'lair':{'steps':[6,40]}},'entry':'random'",
                                        DRAWN("'...#........E'") "'entry':'random'"};
    static const char *const prefabs[] = {GROWN "'entry':'random'", "'type':'walk','normal':'hall','entry':'random'"};
    for (int i = 0; i < 7; i++) {
        int changes = 0;
        for (int seed = 0, last = -1; seed < SEEDS; seed++) {
            Cooked cooked = i < 4   ? cook_text(seed, LEVEL, mazes[i], i < 3 ? IRON : "", SPAWN("'on':'entry'"))
                            : i < 6 ? cook_text(seed, PREFABS, prefabs[i - 4], "", SPAWN("'on':'entry'"))
                                    : cook_text(seed, TOWN, "'entry':'random'", SPAWN("'on':'entry'"));
            int entry = i < 6 ? assert_players_begin(&cooked, 1) : strew_layout(cooked.level).entry;
            assert_int_not_equal(entry, strew_layout(cooked.level).exit);
            changes += entry != last;
            last = entry;
            cooked_free(&cooked);
        }
        assert_between(changes, 0.48 * SEEDS, SEEDS);
    }
    assert_refused("already has an entry", LEVEL, DRAWN("'S.E'") "'entry':'random'", "", "");
}

static void a_layout_with_its_own_seed_keeps_its_start(void **state) {
    (void)state;
    Cooked first = cook_text(1, LEVEL, LOOPED "'seed':7", IRON, SPAWN("'on':'area','count':1"));
    for (int seed = 2; seed < 6; seed++) {
        Cooked other = cook_again(&first, seed);
        assert_int_equal(differences(&first, &other), 0);
        assert_players_begin(&other, 1);
        cooked_free(&other);
    }
    cooked_free(&first);
}

static Cooked cook_edited(int seed) {
    char text[4096];
    snprintf(text, sizeof text, LEVEL, LOOPED, IRON, SPAWN("'on':'area','count':1"));
    return cook_text(seed, EDITED, strchr(text, ',') + 1);
}

static void edit_player(const Cooked *cooked, int seed, StrewEdit edit) {
    char key[17];
    snprintf(key, sizeof key, "%016" PRIx64, first_player(cooked)->key);
    edit.target = edit.target ? edit.target : key;
    must_edit(cooked, &(StrewCookOptions){.has_seed = true, .seed = seed}, edit);
}

static void the_entry_follows_hand_edits_of_the_start(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        remove(EDIT_FILE);
        Cooked before = cook_edited(seed);
        int entry = assert_players_begin(&before, 1);
        edit_player(&before, seed, (StrewEdit){.action = STREW_PIN});
        Cooked pinned = cook_edited(seed);
        assert_int_equal(differences(&before, &pinned), 0);

        const double *position = first_player(&before)->position;
        edit_player(&pinned, seed,
                    (StrewEdit){.action = STREW_NUDGE, .nudge = {22 - position[0], 0, 22 - position[2]}});
        Cooked nudged = cook_edited(seed), elsewhere = cook_edited(seed + 100);
        assert_int_equal(assert_players_begin(&nudged, 1), 60);
        assert_int_equal(assert_players_begin(&elsewhere, 1), 60);
        assert_finishable(&nudged);
        StrewLevel *again =
            strew_recook(pinned.level, nudged.ruleset, &(StrewCookOptions){.has_seed = true, .seed = seed}, NULL);
        assert_true(strew_level_hash(again) == strew_level_hash(nudged.level));
        strew_level_free(again);

        remove(EDIT_FILE);
        edit_player(&before, seed, (StrewEdit){.action = STREW_DELETE});
        Cooked deleted = cook_edited(seed);
        assert_int_equal(differences(&before, &deleted), 1);
        assert_int_equal(strew_layout(deleted.level).entry, entry);

        remove(EDIT_FILE);
        edit_player(&before, seed, (StrewEdit){.action = STREW_FREEZE, .target = "layout"});
        Cooked frozen = cook_edited(seed + 100);
        assert_int_equal(differences(&before, &frozen), 0);
        Cooked *all[] = {&before, &pinned, &nudged, &elsewhere, &deleted, &frozen};
        for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
            cooked_free(all[i]);
    }
    remove(EDIT_FILE);
}

static void tiles_blobs_and_later_cooks_agree_on_the_start(void **state) {
    (void)state;
    Cooked whole = cook_text(3, LEVEL, "'type':'maze','cells':[80,80]", IRON, SPAWN("'on':'floor','at':['70,70']"));
    Cooked tile = cook_ruleset(whole.ruleset, &(StrewCookOptions){.has_seed = true, .seed = 3, .has_tile = true});
    assert_int_equal(strew_layout(tile.level).entry, 70 * 80 + 70);
    assert_between(tile.count, 1, whole.count - 1);
    for (int i = 0; i < tile.count; i++)
        assert_true(placed_same(&tile.placed[i], cooked_find(&whole, tile.placed[i].key), 1e-3));
    uint8_t blob[64];
    StrewLevel *loaded =
        strew_cook_blob(whole.ruleset, blob, strew_level_blob(whole.level, blob, sizeof blob), NULL, NULL);
    assert_true(strew_level_hash(loaded) == strew_level_hash(whole.level));
    Cooked moved = cook_text(3, LEVEL, "'type':'maze','cells':[80,80]", IRON, SPAWN("'on':'floor','at':['9,9']"));
    StrewLevel *again =
        strew_recook(whole.level, moved.ruleset, &(StrewCookOptions){.has_seed = true, .seed = 3}, NULL);
    assert_true(strew_level_hash(again) == strew_level_hash(moved.level));
    strew_level_free(again);
    strew_level_free(loaded);
    cooked_free(&moved);
    cooked_free(&tile);
    cooked_free(&whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_placing_a_start_moves_the_entry),
        cmocka_unit_test(starts_by_chance_all_come_before_the_locks),
        cmocka_unit_test(steps_and_the_exit_count_from_the_start),
        cmocka_unit_test(a_start_on_a_marker_is_the_entry),
        cmocka_unit_test(a_draft_begins_in_its_start_room),
        cmocka_unit_test(a_start_in_a_street_takes_the_nearer_end_of_it),
        cmocka_unit_test(a_drawn_start_keeps_to_the_cells_that_lead_to_the_exit),
        cmocka_unit_test(manual_locks_are_judged_from_the_start),
        cmocka_unit_test(a_start_that_the_layout_contradicts_is_refused),
        cmocka_unit_test(a_start_cannot_depend_on_the_entry),
        cmocka_unit_test(a_start_on_the_entry_leaves_the_plan_alone),
        cmocka_unit_test(a_random_entry_works_in_every_layout),
        cmocka_unit_test(a_layout_with_its_own_seed_keeps_its_start),
        cmocka_unit_test(the_entry_follows_hand_edits_of_the_start),
        cmocka_unit_test(tiles_blobs_and_later_cooks_agree_on_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
