/* Zones, and filling a level with enemies, loot and traps. */
#include "tests/support/dungeon.h"

enum { SEEDS = 10 };

#define ZONES                                                                                                          \
    "'Calm':{'kind':'zone'},'Action':{'kind':'zone'},'Shop':{'kind':'zone','steps':2},'Boss':{'kind':'zone','steps':"  \
    "3},"

static void a_pattern_paces_the_route(void **state) {
    (void)state;
    const char *ruleset =
        DUNGEON_WITH(DRAWN("'S%sE','##.%s'"), "", "'pace':{'on':'route','pattern':'[Calm]<Action-Shop>[Boss]'}", ZONES);
    Cooked cooked = cook_text(0, ruleset, "...............", "##############");
    for (int x = 0; x < 17; x++)
        assert_int_equal(zone_of(&cooked, x)[0], "CCCCAAAASSAAAABBB"[x]);
    assert_string_equal(zone_of(&cooked, cell_at(&cooked, 2, 1, 0)), "Calm");
    cooked_free(&cooked);
    cooked = cook_text(0, ruleset, "..", "#");
    assert_contains(cooked.messages, "too short for its pattern");
    cooked_free(&cooked);
}

static void rules_and_legends_lay_zones_that_other_rules_filter_by(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, DUNGEON_WITH(
               DRAWN("'Sss...vv..E'") "'legend':{'s':'Shop','v':'vault'}", "",
               "'lair':{'on':'exit','place':'Boss','spread':2},'safe':{'on':'room','place':'Calm'},"
               "'fight':{'on':'floor','place':'Action','at':['4,0'],'spread':2},"
               "'ground':{'on':'floor','place':'tile'},'rugs':{'on':'floor','place':'rug','where':{'zone':'Shop'}},"
               "'both':{'on':'floor','place':'mark','where':{'zone':'Action','not':{'zone':['Shop','Calm']}}},"
               "'panels':{'on':'wall','place':'Panel','where':{'zone':'Boss'}}",
               ZONES "'rug':{'kind':'floor'},'mark':{'kind':'decal'},'Panel':{'kind':'wall'}"));
    assert_int_equal(cooked_count(&cooked, "rugs", NULL), 2);
    assert_int_equal(cooked_count(&cooked, "ground", NULL), 9);
    assert_int_equal(cooked_count(&cooked, "both", NULL), 3);
    assert_int_equal(cooked_count(&cooked, "panels", NULL), 7);
    assert_int_equal(cooked_count(&cooked, "lair", NULL), 0);
    cooked_free(&cooked);
}

static void zones_change_no_structure_and_can_guide_locks(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked plain = cook_text(seed, DUNGEON(MAZE, "", ""));
        Cooked zoned =
            cook_text(seed, DUNGEON_WITH(MAZE, LOCK("iron", "'where':{'zone':'Boss'},'key_where':{'zone':'Shop'}"),
                                         "'pace':{'on':'route','pattern':'[Calm]<Action-Shop>[Boss]'}", ZONES));
        for (int i = 0; i < plain.count; i++)
            assert_non_null(cooked_find(&zoned, plain.placed[i].key));
        assert_string_equal(zone_of(&zoned, strew_lock(zoned.level, 0).key), "Shop");
        assert_string_equal(zone_of(&zoned, strew_lock(zoned.level, 0).between[1]), "Boss");
        cooked_free(&plain);
        cooked_free(&zoned);
    }
}

static void steps_and_route_are_facts(void **state) {
    (void)state;
    Cooked cooked = cook_text(1, DUNGEON_WITH(MAZE "'loops':0.2", "",
                                              "'near':{'on':'floor','place':'mark','where':{'steps':[3,6]}},"
                                              "'way':{'on':'floor','place':'mark','where':{'route':true}}",
                                              "'mark':{'kind':'decal'}"));
    int steps[121] = {0}, near = 0;
    measure_steps(&cooked, steps);
    for (int cell = 0; cell < 121; cell++)
        near += steps[cell] >= 3 && steps[cell] <= 6;
    assert_int_equal(cooked_count(&cooked, "near", NULL), near);
    EACH_PLACED(mark, cooked, "near") {
        assert_between(steps[cell_under(&cooked, mark)], 3, 6);
    }
    assert_int_equal(cooked_count(&cooked, "way", NULL), strew_layout(cooked.level).route_count);
    EACH_PLACED(mark, cooked, "way") {
        assert_int_equal(strew_layout(cooked.level).route[steps[cell_under(&cooked, mark)]], cell_under(&cooked, mark));
    }
    cooked_free(&cooked);
}

#define FOES                                                                                                           \
    "'rat':{'kind':'enemy','size':[0.4,0.4,0.4],'data':{'xp':2}},'ogre':{'kind':'enemy','cost':5,'data':{'xp':30}},"   \
    "'foes':{'variants':{'rat':2,'ogre':1}},"

static void a_budget_is_spent_in_each_room_and_totalled(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(
            seed,
            DUNGEON_WITH(
                MAZE "'rooms':{'vault':1,'lair':1}", "",
                "'foes':{'on':'floor','divide':[2,2],'place':'foes','where':{'room':'*'},'per':'room','budget':13}",
                FOES));
        int spent[2] = {0}, xp = 0;
        EACH_PLACED(foe, cooked, "foes") {
            spent[room_of(&cooked, cell_under(&cooked, foe))[0] == 'v'] += foe->entity[0] == 'o' ? 5 : 1;
            xp += foe->entity[0] == 'o' ? 30 : 2;
        }
        assert_true(spent[0] == 13 && spent[1] == 13);
        assert_near(strew_data_total(cooked.level, cooked_datum(&cooked, "xp")), xp, 0);
        char *stats = strew_level_stats(cooked.level);
        assert_contains(stats, "total xp: ");
        strew_text_free(stats);
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
    assert_refused("in the room at 1,0,",
                   DUNGEON(DRAWN("'SvE'") "'legend':{'v':'vault'}", "",
                           "'big':{'on':'area','place':'crate','scale':3,'per':'room','count':1}"));
    assert_refused("demands a budget of 100",
                   DUNGEON_WITH(DRAWN("'S..E'"), "", "'foes':{'on':'floor','place':'foes','budget':100}", FOES));
}

static void several_kinds_share_a_cell(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, DUNGEON_WITH(DRAWN("'S...','....','...E'"), "",
                                  "'spawn':{'on':'entry','place':'player'},"
                                  "'loot':{'on':'floor','divide':[2,2],'place':'coin','at':['1,1/0']},"
                                  "'watch':{'on':'floor','divide':[2,2],'place':'guard','at':['1,1/3']},"
                                  "'trap':{'on':'floor','place':'spikes','at':['1,1']},"
                                  "'rats':{'on':'area','place':'rat','where':{'steps':2},'per':'cell','count':2}",
                                  FOES "'player':{'kind':'start'},'coin':{'kind':'loot'},'spikes':{'kind':'trap'}"));
    int in_cell = 0;
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        in_cell += cell_under(&cooked, placed) == 5;
    assert_int_equal(in_cell, 5);
    assert_int_equal(cooked_count(&cooked, "spawn", NULL), 1);
    EACH_PLACED(coin, cooked, "loot") {
        assert_true(coin->position[0] == 5 && coin->position[2] == 5);
    }
    EACH_PLACED(guard, cooked, "watch") {
        assert_true(guard->position[0] == 7 && guard->position[2] == 7);
    }
    assert_finishable(&cooked);
    cooked_free(&cooked);
}

static void a_group_spawns_whole_or_not_at_all(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(
            seed,
            DUNGEON_WITH(
                MAZE "'rooms':{'vault':3}", "", "'packs':{'on':'area','place':'pack','count':4,'yaw':[0,360]}",
                FOES "'pack':{'parts':['ogre',{'place':'rat','offset':[1,0,0]},{'place':'rat','offset':[-1,0,0]}]}"));
        assert_int_equal(cooked_count(&cooked, "packs", "ogre"), 4);
        assert_int_equal(cooked_count(&cooked, "packs", "rat"), 8);
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
}

static void a_trap_claims_all_its_cells(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(
            seed, DUNGEON_WITH(MAZE, LOCK("iron", "'count':3"),
                               "'pits':{'on':'floor','place':'pit','count':12},'rest':{'on':'floor','place':'spikes'}",
                               "'pit':{'kind':'trap','cells':[2,1]},'spikes':{'kind':'trap'}"));
        int held[121] = {0};
        EACH_PLACED(pit, cooked, "pits") {
            Placed ends[2];
            placed_point(pit, -2, 0, 0, ends[0].position);
            placed_point(pit, 2, 0, 0, ends[1].position);
            int a = cell_under(&cooked, &ends[0]), b = cell_under(&cooked, &ends[1]);
            assert_true(strew_layout(cooked.level).cells[a < b ? a : b] & (abs(a - b) == 1 ? STREW_EAST : STREW_SOUTH));
            held[a]++;
            held[b]++;
        }
        EACH_PLACED(spikes, cooked, "rest") {
            held[cell_under(&cooked, spikes)]++;
        }
        assert_int_equal(cooked_count(&cooked, "pits", NULL), 12);
        for (int cell = 0; cell < 121; cell++)
            assert_int_equal(held[cell], 1);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_paces_the_route),
        cmocka_unit_test(rules_and_legends_lay_zones_that_other_rules_filter_by),
        cmocka_unit_test(zones_change_no_structure_and_can_guide_locks),
        cmocka_unit_test(steps_and_route_are_facts),
        cmocka_unit_test(a_budget_is_spent_in_each_room_and_totalled),
        cmocka_unit_test(several_kinds_share_a_cell),
        cmocka_unit_test(a_group_spawns_whole_or_not_at_all),
        cmocka_unit_test(a_trap_claims_all_its_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
