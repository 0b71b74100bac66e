/* Levers that each open one random door of a draft's goal. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#define DRAFT                                                                                                          \
    "{'layout':{'type':'draft','cells':[3,9],'start':'porch','offer':1,'rooms':{%s},"                                  \
    "'goal':{'room':'vault','at':'%s','levers':%s}},'entities':{'porch':{'kind':'room','open':'N'},"                   \
    "'study':{'kind':'room','open':'NS','type':'books'},'line':{'kind':'room','open':'NS'},"                           \
    "'vault':{'kind':'room','open':'ESW'}}}"

static StrewDraft *begin(const Cooked *cooked, int seed) {
    return strew_draft_start(cooked->ruleset, &(StrewCookOptions){.has_seed = true, .seed = seed}, NULL);
}

static void each_lever_opens_another_door(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, DRAFT, "'study':{}", "1,0", "['books']");
    int firsts[16] = {0};
    for (int seed = 0; seed < 60; seed++) {
        StrewDraft *draft = begin(&cooked, seed);
        int pulled = strew_draft_state(draft).pulled;
        assert_int_equal(pulled, 0);
        for (int move = 0; move < 7; move++) {
            assert_int_equal(strew_draft_state(draft).outcome, STREW_STILL_OPEN);
            assert_true(strew_draft_move(draft, 1, 8 - move, STREW_NORTH, 0, NULL));
            int opened = strew_draft_state(draft).pulled ^ pulled;
            assert_true(!(opened & pulled) && !(opened & (opened - 1)) && (opened != 0) == (move < 3));
            firsts[opened] += move == 0;
            pulled |= opened;

            uint8_t blob[64];
            StrewDraft *resumed = strew_draft_resume(
                cooked.ruleset, blob, strew_level_blob(strew_draft_level(draft), blob, sizeof blob), NULL, NULL);
            assert_int_equal(strew_draft_state(resumed).pulled, pulled);
            strew_draft_free(resumed);
        }
        assert_int_equal(strew_draft_state(draft).outcome, STREW_WON);
        strew_draft_free(draft);
    }
    assert_true(firsts[STREW_EAST] > 8 && firsts[STREW_SOUTH] > 8 && firsts[STREW_WEST] > 8);
    cooked_free(&cooked);
}

static void the_only_lever_decides_the_game(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, DRAFT, "'study':{'at':['1,7']},'line':{}", "1,0", "'study'");
    int wins = 0;
    for (int seed = 0; seed < 30; seed++) {
        StrewDraft *draft = begin(&cooked, seed);
        for (int z = 7; z > 1; z--)
            assert_true(strew_draft_move(draft, 1, z, STREW_NORTH, 0, NULL));
        bool opens = strew_draft_state(draft).pulled == STREW_SOUTH;
        assert_int_equal(strew_draft_door(draft, 1, 0, STREW_SOUTH), opens ? STREW_DOOR_OPEN : STREW_DOOR_GOAL);
        assert_int_equal(strew_draft_state(draft).outcome, opens ? STREW_WON : STREW_LOST);
        wins += opens;
        strew_draft_free(draft);
    }
    assert_between(wins, 3, 20);
    cooked_free(&cooked);
}

static void no_lever_is_spent_on_a_blockade(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, DRAFT, "'line':{}", "0,0", "['porch']");
    for (int seed = 0; seed < 30; seed++) {
        StrewDraft *draft = begin(&cooked, seed);
        int pulled = strew_draft_state(draft).pulled;
        assert_true(pulled == STREW_EAST || pulled == STREW_SOUTH);
        strew_draft_free(draft);
    }
    cooked_free(&cooked);
    assert_refused("could never be pulled", DRAFT, "'line':{}", "1,0", "['books']");
    assert_refused("a list of them", DRAFT, "'line':{}", "1,0", "[]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lever_opens_another_door),
        cmocka_unit_test(the_only_lever_decides_the_game),
        cmocka_unit_test(no_lever_is_spent_on_a_blockade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
