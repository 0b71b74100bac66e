/* What is written in a layout, a room or a lock has its effect, or an error gives the one reason why it cannot. */
#include "tests/support/dungeon.h"

#define LEVEL DUNGEON_WITH("%s", "%s", "", "%s")
#define GROWN "'type':'rooms','start':'hub',"
#define HUB(fields) "'hub':{'kind':'room','cells':[1,1],'sockets':{'0,0/N':'d','0,0/E':'d','0,0/S':'d'}," fields "},"
#define CELL "'cell':{'kind':'room','cells':[1,2],'sockets':{'0,0/N':'d'}},"
#define DRAFT "'type':'draft','start':'hub','rooms':{'hub':3},"

static void the_exit_keeps_out_of_a_room_that_an_optional_lock_needs(void **state) {
    (void)state;
    int moved = 0;
    for (int seed = 0; seed < 60; seed++) {
        const char *layout = GROWN "'rooms':{'hub':9,'cell':{'steps':[3,99]}},'loops':0";
        Cooked plain = cook_text(seed, LEVEL, layout, "", HUB("") CELL);
        Cooked locked =
            cook_text(seed, LEVEL, layout, LOCK("side", "'optional':true,'where':{'room':'cell'}"), HUB("") CELL);
        int before = strew_layout(plain.level).exit, after = strew_layout(locked.level).exit;
        assert_string_equal(room_of(&locked, strew_lock(locked.level, 0).between[1]), "cell");
        assert_string_equal(room_of(&locked, after), "hub");
        assert_int_equal(before != after, strcmp(room_of(&plain, before), "cell") == 0);
        assert_finishable(&locked);
        moved += before != after;
        cooked_free(&plain);
        cooked_free(&locked);
    }
    assert_between(moved, 10, 59);
    Cooked manual =
        cook_text(0, LEVEL, DRAWN("'S.....','#.####','#.####'"), LOCK("side", "'optional':true,'at':['2,0/E']"), "");
    assert_int_equal(strew_layout(manual.level).exit, cell_at(&manual, 1, 2, 0));
    cooked_free(&manual);
}

#define STAIRWELL                                                                                                      \
    "{'layout':{'type':'rooms','start':'low','rooms':{'well':1,'high':1}},'entities':{'flight':{'kind':'stair'},"      \
    "'tile':{'kind':'floor'},'low':{'kind':'room','cells':[1,1],'sockets':{'0,0/N':'a'}},"                             \
    "'high':{'kind':'room','cells':[1,1],'sockets':{'0,0/S':'b'}},"                                                    \
    "'well':{'kind':'room','cells':[1,3,2],'sockets':{'0,2/S':'a','0,0,1/N':'b'},%s}},"                                \
    "'rules':{'floors':{'on':'floor','place':'tile'},'stairs':{'on':'stair','place':%s}}}"

static void floor_that_a_written_stair_cuts_off_gets_no_ladder(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, STAIRWELL, "'stairs':['0,1/N']", "'flight'");
    assert_int_equal(cooked_count(&cooked, "stairs", NULL), 1);
    assert_int_equal(cooked_count(&cooked, "floors", NULL), 5);
    cooked_free(&cooked);
    assert_refused("ladder", STAIRWELL, "'stairs':['0,1/N'],'markers':{'loot':'0,0'}", "'flight'");
    assert_refused("neither a floor nor a socket at its foot", STAIRWELL, "'stairs':['0,1/E']", "'flight'");
    assert_refused("it would close a socket of its cell", STAIRWELL, "'stairs':['0,2/S']", "'flight'");
}

static void what_has_only_a_bind_is_placed(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0,
        DUNGEON_WITH(
            GROWN "'rooms':{'hub':3}", "", "'a':{'on':'room','place':'unseen'},'b':{'on':'room','place':'pair'},",
            HUB("'bind':{'unreal':'/Game/Hub'}") "'unseen':{'greybox':false,'bind':{'unreal':'/Game/Unseen'}},'bit':{},"
                                                 "'pair':{'parts':['bit'],'bind':{'unreal':'/Game/Pair'}},"));
    assert_int_equal(cooked_count(&cooked, "layout", "hub"), 4);
    assert_int_equal(cooked_count(&cooked, "a", "unseen"), 4);
    assert_int_equal(cooked_count(&cooked, "b", "pair"), 4);
    assert_int_equal(cooked_count(&cooked, "b", "bit"), 4);
    for (int i = 0; i < strew_batch_count(cooked.level); i++) {
        StrewEntity entity = strew_entity(cooked.level, strew_batch(cooked.level, i).entity);
        assert_true(entity.is_actor || entity.vertex_count);
    }
    cooked_free(&cooked);
}

#define FURNISHED                                                                                                      \
    "{'layout':{'type':'rooms','start':'den'},'kinds':{'lit':{'kind':'room','parts':'lamp'},"                          \
    "'warm':{'kind':'lit','parts':['...','rug']}},'entities':{'lamp':{},'rug':{},'bed':{},'den':{'cells':[1,1],%s}}}"

static void parts_add_to_a_kinds_or_replace_them(void **state) {
    (void)state;
    Cooked plain = cook_text(0, FURNISHED, "'kind':'warm'");
    Cooked added = cook_text(0, FURNISHED, "'kind':'warm','parts':['...','bed','lamp']");
    Cooked replaced = cook_text(0, FURNISHED, "'kind':'warm','parts':['bed']");
    assert_int_equal(plain.count, 2);
    assert_int_equal(added.count, 4);
    assert_int_equal(cooked_count(&added, NULL, "lamp"), 2);
    for (int i = 0; i < plain.count; i++)
        assert_non_null(cooked_find(&added, plain.placed[i].key));
    assert_int_equal(replaced.count, 1);
    assert_string_equal(replaced.placed[0].entity, "bed");
    cooked_free(&plain);
    cooked_free(&added);
    cooked_free(&replaced);
    assert_refused("and it has none", FURNISHED, "'kind':'room','parts':['...','bed']");
    assert_refused("here twice", FURNISHED, "'kind':'lit','parts':['...','...']");
}

typedef struct {
    const char *layout, *locks, *entities, *message;
} Case;

static void a_field_without_effect_is_refused(void **state) {
    (void)state;
    static const Case cases[] = {
        {MAZE "'legend':{'x':'solid'}", "", "", "\"legend\" does nothing without a \"map\""},
        {DRAWN("'S.E'") "'loops':0.5", "", "", "\"loops\" does nothing on a map without ? cells"},
        {DRAWN("'S.E'") "'straightness':1", "", "", "\"straightness\" does nothing"},
        {DRAWN("'S.E'") "'dead_ends':0", "", "", "\"dead_ends\" does nothing"},
        {DRAWN("'S.E'") "'walls':'blocks'", "", "", "\"walls\" does nothing"},
        {MAZE "'lot':2", "", "", "\"lot\" does nothing in a layout without solid cells"},
        {GROWN "'outside':true", "", HUB(""), "\"outside\" does nothing"},
        {MAZE "'rooms':{'hub':1}", "", HUB(""), "\"sockets\" does nothing in a layout of the type \"maze\""},
        {MAZE "'rooms':{'den':1}", "", "'den':{'kind':'room','cells':[1,1],'markers':{'loot':'0,0'}}",
         "\"markers\" does nothing"},
        {GROWN, "", HUB("'open':'NS'"), "\"open\" does nothing"},
        {GROWN "'margin':{'zone':'yard'}", "", HUB("") "'yard':{'kind':'zone'}", "in a margin without \"cells\""},
        {"'type':'rooms','start':'any'", "", HUB("") "'any':{'variants':['hub'],'turns':0}", "takes it from \"hub\""},
        {"'type':'rooms','start':'any'", "", HUB("") CELL "'any':{'variants':['hub','cell']}",
         "\"sockets\" does nothing here"},
        {DRAFT "'doors':{'goal':'door'}", "", HUB(""), "without a \"goal\""},
        {DRAFT "'doors':{'locked':'door'}", "", HUB(""), "without a chance of \"locked\""},
        {DRAFT "'doors':{'open':'door'},'sockets':{'*':{'door':'door'}}", "", HUB(""), "which takes its place"},
        {"'type':'draft','start':'hub','rooms':{'hub':{'at':['0,0'],'weight':2}}", "", HUB(""), "places every copy"},
        {"'type':'streets','junctions':[{'at':[0,0],'entry':true},[40,0]],'streets':[0,1],'entry':'1,0'", "", "",
         "already has an entry"},
        {DRAWN("'S..E'"), LOCK("iron", "'at':['2,0/E'],'where':{'tier':0}"), "", "places every door"},
        {DRAWN("'S..E'"), LOCK("iron", "'at':[{'key':'1,0'}],'key_where':{'tier':0}"), "", "places every key"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_refused(cases[i].message, LEVEL, cases[i].layout, cases[i].locks, cases[i].entities);
}

static void one_who_asked_for_one_gets_one_cause(void **state) {
    (void)state;
    static const Case cases[] = {
        {DRAWN("'S.','.E'"), LOCK("iron", ""), "", "every side there can be walked around"},
        {DRAWN("'S..E'"), LOCK("iron", "'where':{'tier':1}"), "", "no cell there passes \"where\""},
        {DRAWN("'S..E'"), LOCK("iron", "'key_where':{'tier':1}"), "", "no cell there passes \"key_where\""},
        {DRAWN("'SE'"), LOCK("iron", ""), "", "there is no free cell there"},
        {DRAWN("'S'"), LOCK("iron", ""), "", "the entry and the exit are both at 0,0"},
        {DRAWN("'vvv'") "'legend':{'v':'vault'}", LOCK("iron", ""), "", "is inside a room"},
        {DRAWN("'S..E'"), LOCK("iron", "'optional':true"), "", "every cell is on the way to the exit"},
        {DRAWN("'S..E','#.##'"), LOCK("iron", "'optional':true,'where':{'steps':3}"), "",
         "the exit at 3,0 lies behind"},
        {DRAWN("'S..E'"), "'back':{'door':'door','shortcut':true}", "", "no generated wall would save 5 steps"},
        {DRAWN("'S..E'"), "'back':{'door':'door','shortcut':true,'at':['1,0/E']}", "",
         "would be the only way to one of its sides"},
        {"'type':'maze','cells':[2,2],'rooms':{'vault':1}", "", "", "more cells than the layout has"},
        {"'type':'maze','cells':[2,9],'rooms':{'vault':1}", "", "",
         "no place for room \"vault\" of 3 by 3 cells; make"},
        {MAZE "'rooms':{'vault':{'steps':500}}", "", "", "widen \"steps\""},
        {"'type':'maze','cells':[2,2],'tiers':2", "", "", "no room for stair 1"},
        {MAZE "'entry':'vault'", "", "", "no room \"vault\"; demand one"},
        {MAZE "'entry':'vault','rooms':{'vault':{'steps':3}}", "", "", "until the entry is known"},
        {GROWN "'rooms':{'cell':1},'cells':[1,2]", "", HUB("") CELL, "the rooms take at least 3 cells"},
        {GROWN "'rooms':{'cell':1},'cells':[3,1]", "", HUB("") CELL, "no space for it"},
        {GROWN "'rooms':{'cell':{'at':['0,0']}}", "", HUB("") CELL, "overlaps room \"hub\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        Cooked cooked = try_cook(NULL, LEVEL, cases[i].layout, cases[i].locks, cases[i].entities);
        assert_null(cooked.level);
        assert_contains(cooked.messages, cases[i].message);
        assert_null(strstr(cooked.messages, "fewer"));
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exit_keeps_out_of_a_room_that_an_optional_lock_needs),
        cmocka_unit_test(floor_that_a_written_stair_cuts_off_gets_no_ladder),
        cmocka_unit_test(what_has_only_a_bind_is_placed),
        cmocka_unit_test(parts_add_to_a_kinds_or_replace_them),
        cmocka_unit_test(a_field_without_effect_is_refused),
        cmocka_unit_test(one_who_asked_for_one_gets_one_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
