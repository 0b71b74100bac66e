/* What blocks overlaps nothing and cuts no way, and no opening leads round a lock. */
#include "tests/support/dungeon.h"

enum { SEEDS = 10 };

#define CORRIDOR DRAWN("'S...E'")

static void a_prop_may_narrow_a_way_but_not_cut_it(void **state) {
    (void)state;
    const char *ruleset = DUNGEON(CORRIDOR, "", "'big':{'on':'floor','place':'crate','scale':%g,'at':['%d,0']}");
    Cooked cooked = cook_text(0, ruleset, 1.7, 2);
    assert_finishable(&cooked);
    cooked_free(&cooked);
    assert_refused("it would cut a way", ruleset, 2.1, 2);
    assert_refused("it would overlap \"Wall\" of rule \"walls\" at 2,0/S/0 by 0.15 m", ruleset, 3.9, 2);
    assert_refused("it would cover the exit", ruleset, 0.2, 4);
}

static void the_agent_decides_what_cuts_a_way(void **state) {
    (void)state;
    const char *ruleset = "{'strew':1,'agent':{'radius':%g,'height':%g},'layout':{" CORRIDOR "},'entities':{"
                          "'beam':{'kind':'prop','size':[2,1,2]},'Wall':{'kind':'wall','size':[4,4,0.2]}},'rules':{"
                          "'walls':{'on':'wall','place':'Wall'},"
                          "'beam':{'on':'floor','place':'beam','offset':[0,1.5,0],'at':['2,0']}}}";
    Cooked thin = cook_text(0, ruleset, 0.3, 1.8), low = cook_text(0, ruleset, 0.6, 1.2);
    cooked_free(&thin);
    cooked_free(&low);
    assert_refused("it would cut a way", ruleset, 0.6, 1.8);
    assert_refused("puts \"Wall\" at 0,0/S/0, where it would cut a way: the agent, 3.9 m wide", ruleset, 1.95, 1.2);
}

static void a_round_agent_slips_between_corners(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, DUNGEON_WITH(DRAWN("'#S##','#vv#','#vvE'") "'legend':{'v':'vault'}", "",
                                              "'pillars':{'on':'corner','place':'pillar','priority':1},"
                                              "'chest':{'on':'floor','place':'crate','at':['1,1']}",
                                              "'pillar':{'kind':'cap','size':[1.5,4,1.5]}"));
    assert_finishable(&cooked);
    cooked_free(&cooked);
}

static void only_a_rule_on_the_exit_may_cover_it(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, DUNGEON(CORRIDOR, "", "'boss':{'on':'exit','place':'guard'},'all':{'on':'floor','place':'crate'}"));
    assert_int_equal(cooked_count(&cooked, "boss", NULL), 1);
    assert_int_equal(cooked_count(&cooked, "all", NULL), 3);
    cooked_free(&cooked);
}

static void a_doorway_must_let_the_agent_through(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'place':'Wall'", "would wall up the doorways"},
        {"'place':'Slit'", "does not fit this gap"},
        {"'place':'Low'", "does not fit this gap"},
        {"'place':'Maybe'", "puts \"Wall\" at 4,6/E, where it would cut a way"},
        {"'place':'Long'", "puts \"Long\" at"},
        {"'pattern':'<Wall>[Long]<Wall>'", "a piece in a doorway needs a \"gap\""},
    };
#define ODD_FRAMES                                                                                                     \
    "'Slit':{'kind':'wall','gap':0.5},'Low':{'kind':'wall','gap':[2,1]},'Maybe':{'variants':{'Arch':1,'Wall':1}},"     \
    "'Long':{'kind':'wall','size':[8,4,0.2],'gap':1},'Short':{'kind':'wall','size':[2,4,0.2],'gap':1.2},"              \
    "'hatch':{'kind':'door','parts':['Slit']}"
    const char *ruleset = DUNGEON_WITH(MAZE "'rooms':{'vault':1}", "", "'frames':{'on':'doorway',%s}", ODD_FRAMES);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_refused(cases[i][1], ruleset, cases[i][0]);
    assert_refused("does not fit this gap", DUNGEON_WITH(MAZE, "'iron':{'door':'hatch','key':'key'}", "", ODD_FRAMES));
    Cooked cooked = cook_text(0, ruleset, "'pattern':'<Wall>[Short]<Wall>'");
    assert_true(cooked_count(&cooked, "frames", "Short") > 0);
    assert_finishable(&cooked);
    cooked_free(&cooked);
}

static void no_gap_leads_round_a_lock(void **state) {
    (void)state;
    static const char *const rules[] = {
        "'on':'wall','pattern':'<Arch>'",  "'on':'wall','pattern':'<Holed*>'",
        "'on':'wall','pattern':'<Odd>'",   "'on':'wall','pattern':'<Composed>'",
        "'on':'wall','pattern':'<Crack>'", "'on':'face','place':'Hole','count':20",
    };
    for (int seed = 0; seed < 6 * SEEDS; seed++) {
        Cooked cooked = cook_text(
            seed,
            DUNGEON_WITH(MAZE "'tiers':2", LOCK("iron", "'count':4"), "'open':{'where':{'behind':'floor'},%s}",
                         "'Hole':{'kind':'wall','gap':2},'Holed':{'kind':'wall','variants':{'Holed':1,'Hole':3}},"
                         "'Odd':{'kind':'wall','size':[6,4,0.2],'gap':3,'instead':'Wall'},"
                         "'Composed':{'kind':'wall','parts':['Hole'],'instead':'Wall'},"
                         "'Crack':{'kind':'wall','size':[3.1,4,0.2],'gap':0.79,'instead':'Wall'}"),
            rules[seed % 6]);
        assert_true(cooked_count(&cooked, "open", NULL) > cooked_count(&cooked, "open", "Wall"));
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
    assert_refused(
        "its gap would lead round a lock",
        DUNGEON_WITH(MAZE, LOCK("iron", ""), "'open':{'on':'wall','place':'Hole'}", "'Hole':{'kind':'wall','gap':2}"));
}

static void a_door_fills_its_side_or_its_frame(void **state) {
    (void)state;
    for (int framed = 0; framed < 2; framed++) {
        Cooked cooked = cook_text(0,
                                  DUNGEON_WITH(CORRIDOR, "'iron':{'door':'leaf','key':'key'}",
                                               "'frames':{'on':'doorway','place':'Arch','enabled':%s}",
                                               "'leaf':{'kind':'door','size':[0.3,2.6,0.1]}"),
                                  framed ? "true" : "false");
        assert_int_equal(cooked_count(&cooked, "frames", NULL), framed);
        for (const Placed *leaf = cooked.placed; leaf < cooked.placed + cooked.count; leaf++)
            if (strcmp(leaf->entity, "leaf") == 0)
                assert_near(leaf->size[0] * leaf->scale[0], framed ? 2 : 4, 1e-4);
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
}

static void a_frame_is_instanced_and_its_leaf_is_an_actor(void **state) {
    (void)state;
    skip_without_shared();
    Cooked cooked = cook_file(STREW_SOURCE_FOLDER "/examples/crypt.jsonc", NULL, NULL);
    assert_int_equal(cooked_count(&cooked, "iron", "leaf"), 3);
    assert_int_equal(cooked_count(&cooked, "iron", "Doorway"), 3);
    for (int i = 0; i < strew_batch_count(cooked.level); i++) {
        StrewBatch batch = strew_batch(cooked.level, i);
        StrewEntity entity = strew_entity(cooked.level, batch.entity);
        if (strcmp(batch.rule, "iron") == 0)
            assert_int_equal(entity.is_actor, strcmp(entity.name, "Doorway") != 0);
    }
    cooked_free(&cooked);
}

/* Each piece is stretched from 4 m to 5, and lies flat across the first two rows of cells. */
static void a_tilted_storey_is_in_the_way_as_far_as_it_is_stretched(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, "{'grid': {'cell': 3}, 'layout': {'type': 'drawn', 'map': ['...', '...', '...']},"
           "'entities': {'A': {'size': [1, 4, 0.1]}, 'peg': {'kind': 'prop', 'size': [0.2, 1, 0.2], 'passable': true}},"
           "'rules': {'planks': {'on': 'wall', 'stack': '<A>', 'height': 5, 'rotate': [90, 0, 0], 'where': {'facing': "
           "'S'}},"
           "'pegs': {'on': 'floor', 'place': 'peg'}}}");
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        assert_true(strcmp(placed->rule, "pegs") != 0 || placed->position[2] > 5);
    assert_true(cooked_count(&cooked, "pegs", NULL) > 0);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_storey_is_in_the_way_as_far_as_it_is_stretched),
        cmocka_unit_test(a_prop_may_narrow_a_way_but_not_cut_it),
        cmocka_unit_test(the_agent_decides_what_cuts_a_way),
        cmocka_unit_test(a_round_agent_slips_between_corners),
        cmocka_unit_test(only_a_rule_on_the_exit_may_cover_it),
        cmocka_unit_test(a_doorway_must_let_the_agent_through),
        cmocka_unit_test(no_gap_leads_round_a_lock),
        cmocka_unit_test(a_door_fills_its_side_or_its_frame),
        cmocka_unit_test(a_frame_is_instanced_and_its_leaf_is_an_actor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
