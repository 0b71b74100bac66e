#include "tests/support/dungeon.h"
#include "tests/support/files.h"

#include <stdio.h>

enum { SEEDS = 20 };

#define FORKED DRAWN("'S.....E','#.##.##','#.##.##'")

static void manual_and_random_locks_go_together(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(
            seed,
            DUNGEON(FORKED, LOCK("iron", "'at':['4,0/E',{'door':'2,0/E','key':'1,2'},{'key':'4,2'}],'count':1"), ""));
        int found = 0;
        assert_int_equal(strew_layout(cooked.level).lock_count, 4);
        for (int i = 0; i < 4; i++) {
            StrewLock lock = strew_lock(cooked.level, i);
            assert_int_equal(lock.id, i + 1);
            found += lock.between[0] == 4 || (lock.between[0] == 2 && lock.key == 15) || lock.key == 18;
        }
        assert_int_equal(found, 3);
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
}

static void a_manual_lock_that_breaks_the_level_says_why(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'at':[{'door':'2,0/E','key':'4,2'}]", "it lies behind its own door at 2,0/E"},
        {"'at':[{'door':'2,0/E','key':'4,1'},{'door':'4,0/S','key':'5,0'}]", "can never be reached"},
        {"'at':['1,0/S']", "the exit can be reached without the door at 1,0/S"},
        {"'at':['2,0/E'],'optional':true", "the exit lies behind 2,0/E"},
        {"'at':['2,0/S']", "side 2,0/S is a wall"},
        {"'at':['2,0/E','3,0/W']", "already has a door"},
        {"'at':[{'key':'2,1'}]", "cell 2,1 has no floor"},
        {"'at':[{'key':'6,0'}]", "move the key nearer the entry"},
        {"'at':['0,0/E']", "there is no free cell there"},
        {"'consumed':true,'at':[{'door':'1,0/S','key':'2,0'},{'door':'2,0/E','key':'1,2'}]", "be stranded"},
        {"'count':6", "ask for fewer"},
        {"'count':3,'optional':true", "needs 3 side branches, and finds only 2"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_refused(cases[i][1], DUNGEON(FORKED, LOCK("iron", "%s"), ""), cases[i][0]);
    assert_refused("could be walked around", DUNGEON(DRAWN("'S...E','##..#'"), LOCK("iron", "'at':['2,0/E']"), ""));
    assert_refused("need 4 doors on the way from entry to exit, but that way is 2 cells long and has 1 place",
                   DUNGEON(DRAWN("'SE'"), LOCK("iron", "'count':4"), ""));
    assert_refused(
        "no cell there passes \"key_where\"",
        DUNGEON("'type':'maze','cells':[300,300]", LOCK("side", "'optional':true,'key_where':{'room':'lair'}"), ""));
    assert_refused("need 50000 doors", DUNGEON("'type':'maze','cells':[200,200]", LOCK("iron", "'count':50000"), ""));
}

static void a_key_may_lie_behind_a_side_door(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, DUNGEON(FORKED, LOCK("iron", "'at':[{'door':'1,0/S','key':'4,2'},{'door':'4,0/E','key':'1,2'}]"), ""));
    assert_finishable(&cooked);
    /* To 4,2, back to 1,2 and on to the exit is 22 steps, and the route is 6. */
    assert_int_equal(strew_layout(cooked.level).backtracking, 14);
    const char *path = STREW_SCRATCH_FOLDER "/walkthrough.json";
    assert_true(strew_export(cooked.level, &path, 1, NULL, NULL));
    char *text = must_read(path, NULL), *end = text;
    for (const char *letter = text; *letter; letter++)
        if (!strchr(" \n\"", *letter))
            *end++ = *letter;
    *end = '\0';
    assert_contains(text, "walkthrough:[{action:take,lock:1,steps:6},{action:open,lock:1,steps:11},"
                          "{action:take,lock:2,steps:13},{action:open,lock:2,steps:18}]");
    cooked_free(&cooked);
}

static void filters_hold_on_every_seed(void **state) {
    (void)state;
    for (int seed = 0; seed < 3 * SEEDS; seed++) {
        Cooked cooked =
            cook_text(seed, DUNGEON(MAZE "'rooms':{'vault':2,'lair':1},'exit':'lair','loops':0.2",
                                    LOCK("iron", "'count':2,'key_where':{'room':'treasure'}")
                                        LOCK("last", "'where':{'room':'boss'},'key_where':{'topology':'U'}"),
                                    ""));
        for (int i = 0; i < 3; i++) {
            StrewLock lock = strew_lock(cooked.level, i);
            int sides = strew_layout(cooked.level).cells[lock.key] & 15;
            if (strcmp(lock.name, "iron") == 0)
                assert_string_equal(room_of(&cooked, lock.key), "vault");
            else
                assert_true(strcmp(room_of(&cooked, lock.between[1]), "lair") == 0 && !(sides & (sides - 1)));
        }
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
}

static void a_kept_plan_is_never_swapped_for_another(void **state) {
    (void)state;
#define FUSSY(fields)                                                                                                  \
    DUNGEON(MAZE "'rooms':{'vault':1}," fields, LOCK("iron", "'key_where':{'room':'vault','steps':[0,12]}"), "")
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked free = cook_text(seed, FUSSY("")), kept = try_cook(NULL, FUSSY("'seed':%d"), seed);
        if (!kept.level) {
            const char *hint = strstr(kept.messages, "no room for the locks; ");
            assert_non_null(hint);
            long spare = strtol(strchr(hint, ';') + 1, NULL, 10);
            cooked_free(&kept);
            kept = cook_text(0, FUSSY("'seed':%ld"), spare);
            refused++;
        }
        assert_memory_equal(strew_layout(free.level).cells, strew_layout(kept.level).cells, 121);
        cooked_free(&free);
        cooked_free(&kept);
    }
    assert_between(refused, 1, SEEDS - 1);
}

static void raising_loops_keeps_the_locks_and_skips_none(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *ruleset = DUNGEON(MAZE "'walls':'%s','rooms':{'vault':1},'loops':%g",
                                      LOCK("iron", "'count':3") LOCK("side", "'optional':true"), "");
        Cooked tree = cook_text(seed, ruleset, seed & 1 ? "blocks" : "thin", 0.0);
        for (int quarter = 1; quarter <= 4; quarter += 3) {
            Cooked cooked = cook_text(seed, ruleset, seed & 1 ? "blocks" : "thin", quarter / 4.0);
            for (int i = 0; i < 4; i++) {
                StrewLock lock = strew_lock(cooked.level, i), before = strew_lock(tree.level, i);
                assert_true(lock.key == before.key && lock.between[1] == before.between[1]);
            }
            assert_finishable(&cooked);
            cooked_free(&cooked);
        }
        cooked_free(&tree);
    }
}

static void any_pair_is_a_lock(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, DUNGEON_WITH(MAZE, "'breach':{'door':'Cracked','key':'hammer'},'moat':{'door':'bridge','key':'lever'}", "",
                        "'Cracked':{'kind':'wall'},'hammer':{'kind':'loot'},"
                        "'bridge':{'kind':'actor','size':[2,0.2,3]},'lever':{'kind':'actor'}"));
    int datum = cooked_datum(&cooked, "lock");
    for (int i = 0; i < 2; i++) {
        StrewLock lock = strew_lock(cooked.level, i);
        assert_int_equal(cooked_count(&cooked, lock.name, NULL), 2);
        EACH_PLACED(piece, cooked, lock.name) {
            assert_near(piece->data[datum], lock.id, 0);
            if (strcmp(piece->entity, "hammer") == 0 || strcmp(piece->entity, "lever") == 0)
                assert_int_equal(cell_under(&cooked, piece), lock.key);
            else
                assert_near(piece->size[0] * piece->scale[0], 4, 1e-4);
        }
    }
    cooked_free(&cooked);
}

static void shortcuts_only_lead_back(void **state) {
    (void)state;
#define BENT DRAWN("'S..','...','.##','E##'") "'closed':['0,0/S','1,0/S']"
    Cooked cooked = cook_text(
        0, DUNGEON(BENT, LOCK("iron", "'at':['2,0/S']") "'back':{'door':'door','shortcut':true,'at':['0,1/N']}", ""));
    StrewLock back = strew_lock(cooked.level, 1);
    assert_true(back.key == -1 && back.between[0] == 0 && back.between[1] == 3);
    assert_int_equal(strew_layout(cooked.level).route_count, 8);
    assert_finishable(&cooked);
    cooked_free(&cooked);
    assert_refused(
        "lead round a lock",
        DUNGEON(DRAWN("'S...E','##..#'") "'closed':['2,1/E']",
                LOCK("side",
                     "'optional':true,'at':['2,0/S','3,0/S']") "'back':{'door':'door','shortcut':true,'at':['2,1/E']}",
                ""));
}

static void keys_keep_clear_of_manual_rules(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(seed, DUNGEON(FORKED, LOCK("iron", "'count':2"),
                                                "'crates':{'on':'floor','place':'crate','at':['1,2','4,2']}"));
        assert_int_equal(cooked_count(&cooked, "crates", NULL), 2);
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(manual_and_random_locks_go_together),
        cmocka_unit_test(a_manual_lock_that_breaks_the_level_says_why),
        cmocka_unit_test(a_key_may_lie_behind_a_side_door),
        cmocka_unit_test(filters_hold_on_every_seed),
        cmocka_unit_test(a_kept_plan_is_never_swapped_for_another),
        cmocka_unit_test(raising_loops_keeps_the_locks_and_skips_none),
        cmocka_unit_test(any_pair_is_a_lock),
        cmocka_unit_test(shortcuts_only_lead_back),
        cmocka_unit_test(keys_keep_clear_of_manual_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
