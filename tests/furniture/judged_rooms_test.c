/* Houses, random rooms and polygons, before a judge that shares no code with the cook. */
#include "tests/furniture/house.h"
#include "tests/support/random_levels.h"
#include "tests/test.h"

static const Wish house_wishes[] = {{"beds", AT_WALL, .keep_clear = 0.6},
                                    {"wardrobes", AT_WALL, .keep_clear = 0.7},
                                    {"fridges", AT_WALL, .keep_clear = 0.8},
                                    {"stoves", AT_WALL, .keep_clear = 0.8},
                                    {"plants", .stance = IN_CORNER},
                                    {"tables", .stance = STANDS_FREE},
                                    {"chairs", AT_TABLE, .setback = 0.05},
                                    {"plates", .stance = ON_TABLE},
                                    {0}};
static const Brief house_brief = {house_wishes, 0.3, .sill = {0.5, 1}};

static void assert_sound(const Cooked *cooked, const Brief *brief, const char *ruleset) {
    const char *found = furniture_fault(cooked, brief);
    if (found)
        fail_msg("seed %d: %s\n%s", (int)strew_level_seed(cooked->level), found, ruleset);
}

static void the_house_is_sound_on_every_seed(void **state) {
    (void)state;
    Cooked first = cook_text(0, HOUSE("", ""));
    for (int seed = 0; seed < seeds_or(48); seed++) {
        Cooked cooked = cook_again(&first, seed);
        assert_sound(&cooked, &house_brief, "");
        for (int i = 0; house_wishes[i].rule; i++)
            assert_int_equal(cooked_count(&cooked, house_wishes[i].rule, NULL), i < 2 ? 2 : i < 6 ? 1 : 4);
        cooked_free(&cooked);
    }
    cooked_free(&first);
}

/* On this seed, each of the living room's four doorways would rather be in a corner. */
static void a_room_keeps_a_corner(void **state) {
    (void)state;
    Cooked cooked = cook_text(2510, HOUSE("", ""));
    assert_sound(&cooked, &house_brief, "");
    cooked_free(&cooked);
}

static Placed *first_of(const Cooked *cooked, const char *rule) {
    Placed *placed = cooked->placed;
    while (strcmp(placed->rule, rule) != 0)
        placed++;
    return placed;
}

static void assert_caught(const Cooked *cooked, const char *rule, double up, double forwards, const char *part) {
    Placed *placed = first_of(cooked, rule);
    const Placed before = *placed;
    placed_point(&before, 0, up, forwards, placed->position);
    assert_contains(furniture_fault(cooked, &house_brief), part);
    *placed = before;
}

static void the_judge_sees_a_centimetre(void **state) {
    (void)state;
    Cooked cooked = cook_text(1, HOUSE("", ""));
    assert_caught(&cooked, "beds", 0, 0.01, "does not touch");
    assert_caught(&cooked, "beds", 0, -0.01, "overlaps");
    assert_caught(&cooked, "beds", 0.01, 0, "wrong height");
    assert_caught(&cooked, "chairs", 0, 0.01, "out of place");
    assert_caught(&cooked, "plates", 0.01, 0, "out of place");
    assert_contains(furniture_fault(&cooked, &(Brief){house_wishes, .radius = 0.7}), "cut off");
    cooked_free(&cooked);
}

/* The entity "sofa" has its pivot well outside it. */
#define PIECES                                                                                                         \
    "'slab':{'kind':'floor'},'Wall':{'kind':'wall','size':[1.2,2.6,<<0.1|0.24|0.5>>]},"                                \
    "'bed':{'kind':'prop','size':[1.4,0.6,2],'keep_clear':0.6,'variants':['bed','cot']},"                              \
    "'cot':{'kind':'prop','size':[0.8,0.5,1.6],'keep_clear':0.6},"                                                     \
    "'wardrobe':{'kind':'prop','size':[<<0.6|1|1.5>>,2,0.6],'keep_clear':0.7},"                                        \
    "'sofa':{'kind':'prop','keep_clear':0.6,'parts':[{'place':'seat','offset':[<<1.3|-0.4>>,0,<<0.9|-0.7>>]}]},"       \
    "'seat':{'kind':'prop','size':[1.5,0.8,0.7]},'chest':{'kind':'prop','size':[0.4,0.5,0.9]},"                        \
    "'plant':{'kind':'prop','size':[0.4,1.2,0.4]},'table':{'kind':'prop','size':[<<0.8|1.4>>,0.75,0.8]},"              \
    "'chair':{'kind':'prop','size':[0.45,0.9,0.45]},'picture':{'size':[0.8,0.6,0.03]},'lamp':{'size':[0.4,0.3,0.4]},"
#define FURNISHING(area)                                                                                               \
    "'beds':{" area "'place':'bed*','against':'wall','count':1},"                                                      \
    "'wardrobes':{" area "'place':'wardrobe','against':'wall','scale':<<1|[0.7,1.1]>>,'count':1},"                     \
    "'sofas':{" area "'place':'sofa','against':'wall','count':1},"                                                     \
    "'chests':{" area                                                                                                  \
    "'place':'chest','against':'wall','yaw':90,'setback':0.1,<<'count':1|'density':0.2|'spacing':3>>},"                \
    "'plants':{" area "'place':'plant','against':'corner',<<'count':1|'chance':0.6>>},"                                \
    "'tables':{" area "'place':'table','against':'nothing','count':1},"                                                \
    "'chairs':{'on':'around','place':'chair','where':{'rule':'tables'},'setback':-0.1,'per':'host','count':<<2|4>>},"  \
    "'pictures':{" area "'place':'picture','against':'wall','hang':1.5,'count':2},"                                    \
    "'lamps':{" area "'place':'lamp','against':'ceiling','count':1},"

static const Wish random_wishes[] = {
    {"beds", AT_WALL, .keep_clear = 0.6},  {"wardrobes", AT_WALL, .keep_clear = 0.7},
    {"sofas", AT_WALL, .keep_clear = 0.6}, {"chests", AT_WALL, .setback = 0.1, .quarter_turns = 1},
    {"plants", .stance = IN_CORNER},       {"tables", .stance = STANDS_FREE},
    {"chairs", AT_TABLE, .setback = -0.1}, {"pictures", AT_WALL, .hang = 1.5},
    {"lamps", .stance = ON_CEILING},       {0}};

static void random_rooms_are_sound(void **state) {
    (void)state;
    for (int seed = 0; seed < seeds_or(40); seed++) {
        Dice dice = {(uint64_t)seed};
        RandomLevel level = {0};
        random_text_add(
            &dice, &level,
            "{'grid':{'cell':<<1.2|1.5|2>>,'height':2.6},'agent':{'radius':0.3,'height':1.8},"
            "'layout':{'type':'floorplan','cells':[<<13|14>>,<<7|8>>],'tiers':<<1|2>>,'entrance':'hall','rooms':{"
            "'hall':{'share':1},'den':{'count':2,'share':3,'min_cells':[5,5]}}},"
            "'entities':{'hall':{'kind':'room'},'den':{'kind':'room'}," PIECES
            "'Window':{'kind':'wall','keep_clear':[0.5,1],'size':[1.2,2.6,0.1]},"
            "'Frame':{'kind':'wall','size':[1.2,2.6,0.1],'gap':[0.9,2.1]},"
            "'Post':{'kind':'cap','size':[0.55,2.6,0.55]}},'rules':{"
            "'walls':{'on':'wall','pattern':'<Wall>'},<<|'floors':{'on':'floor','place':'slab'},>>"
            "<<|'posts':{'on':'corner','place':'Post'},>><<|'frames':{'on':'doorway','place':'Frame'},>>");
        if (strstr(level.text, "2.6,0.1]},'bed'"))
            random_text_add(&dice, &level,
                            "'windows':{'on':'face','place':'Window','where':{'behind':'nothing'},'count':6},");
        random_text_add(&dice, &level, FURNISHING("'on':'area','where':{'room':'den'},") "}}");
        Cooked cooked = try_cook(&(StrewCookOptions){true, seed, .threads = 1}, "%s", level.text);
        if (!cooked.level)
            fail_msg("seed %d: %s\n%s", seed, cooked.messages, level.text);
        assert_sound(&cooked, &(Brief){random_wishes, 0.3, 0.9, {0.5, 1}, .ceiling = 2.6}, level.text);
        cooked_free(&cooked);
    }
}

static void polygons_are_sound(void **state) {
    static const struct {
        const char *shape;
        bool is_curved;
    } rooms[] = {
        {"'polygon':[[0,0],[9,0],[9,4],[5,4],[5,8],[0,8]]", false},
        {"'polygon':[[0,8],[5,8],[5,4],[9,4],[9,0],[0,0]]", false},
        {"'polygon':[[0,0],[8,1.5],[9.5,7],[1,8.5],[-1.5,4]]", false},
        {"'polygon':[[0,0],[-1.5,4],[1,8.5],[9.5,7],[8,1.5]]", false},
        {"'polygon':[[0,0],[12,0],[12,11],[0,11]],'holes':[[[5,4],[8,4],[8,7],[5,7]]]", false},
        {"'polygon':[[0,0],[6,0],[8.3,0.6],[9.9,2.2],[10.5,4.5],[9.9,6.8],[8.3,8.4],[6,9],[0,9]]", true},
    };
    (void)state;
    for (int seed = 0; seed < seeds_or(48); seed++) {
        const int index = seed % (int)(sizeof rooms / sizeof *rooms);
        Dice dice = {(uint64_t)seed};
        RandomLevel level = {0};
        random_text_add(&dice, &level, "{'grid':{'height':2.6},'agent':{'radius':0.3,'height':1.8},'shapes':{'den':{");
        random_text_add(&dice, &level, rooms[index].shape);
        random_text_add(&dice, &level,
                        "}},'entities':{" PIECES
                        "},'rules':{'walls':{'on':'wall','shape':'den','pattern':'<Wall>'}," FURNISHING(
                            "'on':'area','shape':'den',") "}}");
        Cooked cooked = try_cook(&(StrewCookOptions){true, seed, .threads = 1}, "%s", level.text);
        if (!cooked.level)
            fail_msg("seed %d: %s\n%s", seed, cooked.messages, level.text);
        assert_sound(&cooked, &(Brief){random_wishes, 0.3, .ceiling = 2.6, rooms[index].is_curved}, level.text);
        cooked_free(&cooked);
    }
}

/* Three pieces fill the north wall to the millimetre, and the other walls are barred. */
static void a_wall_is_packed_exactly(void **state) {
    static const Wish wishes[] = {{"a", .stance = AT_WALL}, {"b", .stance = AT_WALL}, {"c", .stance = AT_WALL}, {0}};
    (void)state;
    Cooked first = cook_text(
        0,
        "{'grid':{'cell':1.2,'height':2.6},'agent':{'radius':0.3,'height':1.8},"
        "'layout':{'type':'drawn','map':['dddd','dddd','S..E'],'legend':{'d':'den'}},'entities':{'den':{'kind':'room'},"
        "'Wall':{'kind':'wall','size':[1.2,2.6,0.1]},'a':{'kind':'prop','size':[2.1,0.6,0.9]},"
        "'b':{'kind':'prop','size':[1.55,2,0.6]},'c':{'kind':'prop','size':[1.05,0.8,0.5]}},"
        "'rules':{'walls':{'on':'wall','pattern':'<Wall>'},"
        "'a':{'on':'area','against':'wall','place':'a','where':{'facing':'S'},'count':1},"
        "'b':{'on':'area','against':'wall','place':'b','where':{'facing':'S'},'count':1},"
        "'c':{'on':'area','against':'wall','place':'c','where':{'facing':'S'},'count':1}}}");
    for (int seed = 0; seed < seeds_or(48); seed++) {
        Cooked cooked = cook_again(&first, seed);
        assert_sound(&cooked, &(Brief){wishes, .radius = 0.3}, "");
        cooked_free(&cooked);
    }
    cooked_free(&first);
}

/* The bed only fits lengthways, and with the wardrobe it takes the room's whole width. */
static void a_room_with_no_corner_falls_short(void **state) {
    (void)state;
    assert_refused("this wall ends in no corner",
                   "{'layout':{'type':'drawn','legend':{'h':'hall'},'map':['S.###','#hhh.','#hhh#','.hhh#','###.#']},"
                   "'entities':{'hall':{'kind':'room'},'plant':{'kind':'prop','size':[0.4,1,0.4]}},'rules':{"
                   "'plants':{'on':'area','against':'corner','place':'plant','per':'room','count':1}}}");
}

static void a_tight_bedroom_is_furnished(void **state) {
    static const Wish wishes[] = {{"beds", AT_WALL, .keep_clear = 0.7}, {"wardrobes", AT_WALL, .keep_clear = 0.7}, {0}};
    (void)state;
    Cooked first = cook_text(
        0,
        "{'grid':{'cell':1.2,'height':2.6},'agent':{'radius':0.3,'height':1.8},"
        "'layout':{'type':'drawn','map':['dd','dd','dd','SE'],'legend':{'d':'den'}},'entities':{'den':{'kind':'room'},"
        "'Wall':{'kind':'wall','size':[1.2,2.6,0.1]},'bed':{'kind':'prop','size':[1.4,0.6,2.4],'keep_clear':0.7},"
        "'wardrobe':{'kind':'prop','size':[0.9,2,0.6],'keep_clear':0.7}},"
        "'rules':{'walls':{'on':'wall','pattern':'<Wall>'},"
        "'beds':{'on':'area','against':'wall','place':'bed','where':{'room':'den'},'count':1},"
        "'wardrobes':{'on':'area','against':'wall','place':'wardrobe','where':{'room':'den'},'count':1}}}");
    for (int seed = 0; seed < seeds_or(48); seed++) {
        Cooked cooked = cook_again(&first, seed);
        assert_sound(&cooked, &(Brief){wishes, .radius = 0.3}, "");
        cooked_free(&cooked);
    }
    cooked_free(&first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_house_is_sound_on_every_seed),
        cmocka_unit_test(a_room_keeps_a_corner),
        cmocka_unit_test(the_judge_sees_a_centimetre),
        cmocka_unit_test(random_rooms_are_sound),
        cmocka_unit_test(polygons_are_sound),
        cmocka_unit_test(a_wall_is_packed_exactly),
        cmocka_unit_test(a_room_with_no_corner_falls_short),
        cmocka_unit_test(a_tight_bedroom_is_furnished),
        cmocka_unit_test(a_room_keeps_a_corner),
        cmocka_unit_test(a_room_with_no_corner_falls_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
