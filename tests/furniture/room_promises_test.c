/* The promises of docs/promises.md and docs/edits.md, in furnished rooms. */
#include "tests/furniture/house.h"
#include "tests/support/dungeon.h"
#include "tests/support/editing.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define EDIT_FILE STREW_SCRATCH_FOLDER "/room_promises_test.edits.jsonc"
#define EDITED_HOUSE HOUSE("'edits':'room_promises_test.edits.jsonc',", "")
#define CHESTS                                                                                                         \
    "'chests':{'on':'area','against':'wall','place':'stove','where':{'room':'bedroom'},'per':'room','count':1},"

/* Given how many tables it has, and further rules. */
#define CAFE                                                                                                           \
    "{'tile':5,'grid':{'cell':1.2,'height':2.6},'agent':{'radius':0.3,'height':1.8},"                                  \
    "'layout':{'type':'floorplan','cells':[8,8],'entrance':'saloon','rooms':{'saloon':1}},'entities':{"                \
    "'saloon':{'kind':'room'},'Wall':{'kind':'wall','size':[1.2,2.6,0.1]},'bar':{'kind':'prop','size':[3,1,1.5]},"     \
    "'table':{'kind':'prop','size':[0.8,0.75,0.8]},'chair':{'kind':'prop','size':[0.45,0.9,0.45]}},"                   \
    "'rules':{'walls':{'on':'wall','pattern':'<Wall>'},'bars':{'on':'area','against':'wall','place':'bar','count':1}," \
    "'tables':{'on':'area','against':'nothing','place':'table','count':%d},%s}}"
#define CHAIRS "'chairs':{'on':'around','place':'chair','where':{'rule':'tables'},'per':'host','count':4},"

/* A hall of 13 by 12 cells with crates, given further rules. */
#define HALL                                                                                                           \
    "{'grid':{'cell':1.2,'height':2.6},'layout':{'type':'floorplan','cells':[13,12],'rooms':{'hall':1}},'entities':{"  \
    "'hall':{'kind':'room'},'crate':{'kind':'prop','size':[1,1,1]},'lamp':{'size':[0.2,0.2,0.2]},"                     \
    "'Wall':{'kind':'wall','size':[1.2,2.6,0.1]}},'rules':{"                                                           \
    "'crates':{'on':'area','place':'crate','count':40},%s}}"

static void assert_tiles_make(const Cooked *whole) {
    const StrewCookOptions options = {true, strew_level_seed(whole->level), 1, .has_tile = true};
    int count = 0;
    for (int i = 0; i < 25; i++) {
        StrewCookOptions own = options;
        own.tile_x = i % 5 - 1;
        own.tile_z = i / 5 - 1;
        Cooked tile = cook_ruleset(whole->ruleset, &own);
        for (const Placed *placed = tile.placed; placed < tile.placed + tile.count; placed++)
            assert_true(cooked_find(whole, placed->key) && placed_same(placed, cooked_find(whole, placed->key), 1e-4));
        count += tile.count;
        cooked_free(&tile);
    }
    assert_int_equal(count, whole->count);
}

static void tiles_and_threads_give_the_whole(void **state) {
    (void)state;
    for (int seed = 0; seed < seeds_or(3); seed++) {
        Cooked whole = seed % 3 ? cook_text(seed, HOUSE("'tile':5,", CHESTS)) : cook_text(seed, CAFE, 7, CHAIRS);
        Cooked threaded = cook_ruleset(whole.ruleset, &(StrewCookOptions){true, seed, .threads = 3});
        assert_int_equal(differences(&whole, &threaded), 0);
        assert_tiles_make(&whole);
        cooked_free(&threaded);
        cooked_free(&whole);
    }
}

static void assert_recooks(const Cooked *from, const Cooked *to) {
    StrewLevel *level = strew_recook(from->level, to->ruleset,
                                     &(StrewCookOptions){true, strew_level_seed(to->level), .threads = 1}, NULL);
    assert_non_null(level);
    assert_int_equal(strew_level_hash(level), strew_level_hash(to->level));
    strew_level_free(level);
}

/* Both ways, and from levels that were themselves retained. */
static void assert_recook_each_other(Cooked first, Cooked second) {
    Cooked both[] = {first, second};
    for (int i = 0; i < 2; i++) {
        Cooked retained = both[i];
        retained.level = strew_recook(NULL, retained.ruleset,
                                      &(StrewCookOptions){true, strew_level_seed(first.level), .threads = 1}, NULL);
        assert_recooks(&retained, &both[!i]);
        strew_level_free(retained.level);
    }
    cooked_free(&first);
    cooked_free(&second);
}

static void a_retained_cook_equals_a_fresh_one(void **state) {
    (void)state;
    for (int seed = 0; seed < seeds_or(4); seed++) {
        assert_recook_each_other(cook_text(seed, HOUSE("", "")), cook_text(seed, HOUSE("", CHESTS)));
        assert_recook_each_other(cook_text(seed, CAFE, 6, ""), cook_text(seed, CAFE, 6, CHAIRS));
        assert_recook_each_other(
            cook_text(seed, HALL, "'row':{'on':'wall','pattern':'<crate>'}"),
            cook_text(seed, HALL, "'row':{'on':'wall','pattern':'<crate>'},'walls':{'on':'wall','pattern':'<Wall>'}"));
        assert_recook_each_other(
            cook_text(seed, HALL, ""),
            cook_text(seed, HALL,
                      "'lamps':{'on':'area','against':'ceiling','place':'lamp','chance':0.1,'density':0.1}"));
    }
}

static const char *room_under(const Cooked *cooked, const Placed *placed) {
    const StrewLayout layout = strew_layout(cooked->level);
    const int cell = ((int)(placed->position[2] / layout.cell) - layout.first_z) * layout.width +
                     (int)(placed->position[0] / layout.cell) - layout.first_x;
    for (int room = 0; room < layout.room_count; room++)
        for (int i = 0; i < strew_room(cooked->level, room).cell_count; i++)
            if (strew_room(cooked->level, room).cells[i] == cell)
                return strew_room(cooked->level, room).entity;
    return "";
}

static bool is_kept(const Placed *placed, const Cooked *after) {
    return cooked_find(after, placed->key) && placed_same(placed, cooked_find(after, placed->key), 0);
}

static bool is_furniture(const Placed *placed) {
    return placed->entity[0] != 'W' && strcmp(placed->entity, "slab") != 0;
}

static void a_demand_changes_no_other_room_and_clutter_changes_nothing(void **state) {
    (void)state;
    for (int seed = 0; seed < seeds_or(8); seed++) {
        Cooked plain = cook_text(seed, HOUSE("", "")), fuller = cook_text(seed, HOUSE("", CHESTS));
        Cooked cluttered =
            cook_text(seed, HOUSE("", "'a':{'on':'area','against':'wall','place':'wardrobe','density':2,'priority':9},"
                                      "'b':{'on':'area','place':'plant','density':2},"));
        assert_true(cluttered.count > plain.count);
        for (const Placed *placed = plain.placed; placed < plain.placed + plain.count; placed++) {
            assert_true(is_kept(placed, &cluttered));
            if (is_furniture(placed) && strcmp(room_under(&plain, placed), "bedroom") != 0 && !is_kept(placed, &fuller))
                fail_msg("seed %d: %s has moved", seed, placed->entity);
        }
        cooked_free(&plain);
        cooked_free(&fuller);
        cooked_free(&cluttered);
    }
}

/* The front door is in the middle of the south wall, from 2 to 4 m. */
static void nothing_stands_or_hangs_in_a_front_door(void **state) {
    (void)state;
    static const char *const rules[] = {"'on':'area','against':'wall','density':9,'place':'chest'",
                                        "'on':'area','against':'wall','density':9,'hang':2.2,'place':'chest'",
                                        "'on':'wall','pattern':'<chest>'"};
    for (int seed = 0; seed < 18; seed++) {
        Cooked cooked =
            cook_text(seed,
                      "{'grid':{'cell':2,'height':2.6},'layout':{'type':'drawn','legend':{'h':'hall'},'map':"
                      "['+-+-+-+','|h h h|','+ + + +','|h h h|','+-+ +-+']},'entities':{'hall':{'kind':'room'},"
                      "'Wall':{'kind':'wall','size':[2,2.6,0.1]},'chest':{'kind':'prop','size':[0.5,0.4,0.3]}},"
                      "'rules':{%s'chests':{%s}}}",
                      seed % 2 ? "'walls':{'on':'wall','pattern':'<Wall>'}," : "", rules[seed % 3]);
        int beside = 0;
        EACH_PLACED(chest, cooked, "chests") {
            const bool is_south = chest->position[2] > 3.6;
            assert_false(is_south && fabs(chest->position[0] - 3) < 1.2);
            beside += is_south;
        }
        assert_true(beside >= 2);
        cooked_free(&cooked);
    }
}

static void tables_stand_in_rows_and_one_more_moves_none(void **state) {
    (void)state;
    for (int seed = 0; seed < seeds_or(4); seed++) {
        Cooked fewer = cook_text(seed, CAFE, 5, CHAIRS), more = cook_text(seed, CAFE, 6, CHAIRS);
        for (const Placed *table = fewer.placed; table < fewer.placed + fewer.count; table++) {
            assert_true(is_kept(table, &more));
            for (const Placed *other = fewer.placed; other < table && strcmp(table->rule, "tables") == 0; other++)
                for (int axis = 0; axis < 3 && strcmp(other->rule, "tables") == 0; axis += 2) {
                    const double apart = fabs(table->position[axis] - other->position[axis]);
                    assert_true(apart < 1e-4 || apart > 0.8 + 2 * 0.45 + 0.6);
                }
        }
        cooked_free(&fewer);
        cooked_free(&more);
    }
}

/* Returns the house with that edit alone, or with no level if it is refused. */
static Cooked edited(const Cooked *house, const Placed *placed, StrewEdit edit) {
    char key[17];
    const int64_t seed = strew_level_seed(house->level);
    (void)snprintf(key, sizeof key, "%016" PRIx64, placed->key);
    edit.target = edit.target ? edit.target : key;
    (void)remove(EDIT_FILE);
    char *undo = strew_edit(house->ruleset, &(StrewCookOptions){true, seed, .threads = 1}, &edit, NULL);
    const Cooked result = undo ? cook_text(seed, EDITED_HOUSE) : (Cooked){0};
    strew_text_free(undo);
    (void)remove(EDIT_FILE);
    return result;
}

static void for_each_piece(void (*check)(const Cooked *house, const Placed *piece)) {
    for (int seed = 0; seed < seeds_or(4); seed++) {
        (void)remove(EDIT_FILE);
        Cooked house = cook_text(seed, EDITED_HOUSE);
        for (const Placed *placed = house.placed; placed < house.placed + house.count; placed++)
            if (is_furniture(placed) || strcmp(placed->entity, "Window") == 0)
                check(&house, placed);
        cooked_free(&house);
    }
}

/* Nothing may differ but the piece, and with a table what is on it and round it. */
static void assert_local(const Cooked *house, const Placed *piece, const Cooked *after, const char *action) {
    for (const Placed *placed = house->placed; placed < house->placed + house->count; placed++) {
        const bool follows = strcmp(piece->rule, "tables") == 0 &&
                             (strcmp(placed->rule, "chairs") == 0 || strcmp(placed->rule, "plates") == 0);
        if (placed != piece && !follows && !is_kept(placed, after))
            fail_msg("seed %d: to %s %s %016" PRIx64 " changes %s", (int)strew_level_seed(house->level), action,
                     piece->entity, piece->key, placed->entity);
    }
}

static void check_pin(const Cooked *house, const Placed *piece) {
    char room[32];
    (void)snprintf(room, sizeof room, "room %d,%d", (int)(piece->position[0] / 1.2), (int)(piece->position[2] / 1.2));
    const bool freezes = strcmp(piece->rule, "beds") == 0 || strcmp(piece->rule, "tables") == 0;
    for (int i = 0; i <= freezes; i++) {
        Cooked after = edited(house, piece, (StrewEdit){i ? STREW_FREEZE : STREW_PIN, .target = i ? room : NULL});
        if (!after.level || differences(house, &after))
            fail_msg("seed %d: to %s %s %016" PRIx64 " %s", (int)strew_level_seed(house->level),
                     i ? "freeze round" : "pin", piece->entity, piece->key,
                     after.level ? "changes the level" : "is refused");
        cooked_free(&after);
    }
}

static void pins_and_freezes_change_nothing(void **state) {
    (void)state;
    for_each_piece(check_pin);
}

static void check_deletion(const Cooked *house, const Placed *piece) {
    Cooked after = edited(house, piece, (StrewEdit){.action = STREW_DELETE});
    assert_non_null(after.level);
    assert_null(cooked_find(&after, piece->key));
    assert_local(house, piece, &after, "delete");
    assert_int_equal(cooked_count(&after, piece->rule, NULL), cooked_count(house, piece->rule, NULL) - 1);
    cooked_free(&after);
}

static void nothing_moves_into_the_place_of_a_deleted_piece(void **state) {
    (void)state;
    for_each_piece(check_deletion);
}

static void check_changes(const Cooked *house, const Placed *piece) {
    if (strcmp(piece->rule, "wardrobes") != 0 && strcmp(piece->rule, "fridges") != 0 &&
        strcmp(piece->rule, "tables") != 0)
        return;
    double ahead[3], back[3], new_back[3];
    placed_point(piece, 0, 0, 0.02, ahead);
    Cooked after =
        edited(house, piece,
               (StrewEdit){STREW_NUDGE, .nudge = {ahead[0] - piece->position[0], 0, ahead[2] - piece->position[2]}});
    assert_non_null(after.level);
    for (int axis = 0; axis < 3; axis++)
        assert_near(cooked_find(&after, piece->key)->position[axis], ahead[axis], 1e-3);
    cooked_free(&after);

    after = edited(house, piece, (StrewEdit){.action = STREW_REROLL});
    assert_non_null(after.level);
    assert_local(house, piece, &after, "re-roll");
    cooked_free(&after);
    if (strcmp(piece->rule, "tables") == 0)
        return;

    /* The shallower piece goes back to the wall. */
    after = edited(house, piece, (StrewEdit){STREW_SWAP, .entity = "plant"});
    assert_non_null(after.level);
    placed_point(piece, 0, 0, -piece->size[2] / 2, back);
    placed_point(cooked_find(&after, piece->key), 0, 0, -0.2, new_back);
    const int axis = fabs(ahead[0] - piece->position[0]) > 0.01 ? 0 : 2;
    assert_near(new_back[axis], back[axis], 1e-3);
    cooked_free(&after);
}

static void a_piece_can_be_moved_rerolled_and_swapped(void **state) {
    (void)state;
    for_each_piece(check_changes);
}

static void why_and_the_stats_count_what_stands(void **state) {
    (void)state;
    Cooked house = cook_text(0, HOUSE("", ""));
    char *stats = strew_level_stats(house.level), *why = strew_why(house.ruleset, NULL, "beds", false, NULL);
    assert_contains(stats, "rule beds: 2 placed");
    assert_contains(stats, "rule chairs: 4 placed");
    assert_contains(why, "sites, 2 placed");
    assert_contains(why, "\"count\" takes other sites");
    strew_text_free(stats);
    strew_text_free(why);
    cooked_free(&house);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_and_threads_give_the_whole),
        cmocka_unit_test(a_retained_cook_equals_a_fresh_one),
        cmocka_unit_test(a_demand_changes_no_other_room_and_clutter_changes_nothing),
        cmocka_unit_test(nothing_stands_or_hangs_in_a_front_door),
        cmocka_unit_test(tables_stand_in_rows_and_one_more_moves_none),
        cmocka_unit_test(pins_and_freezes_change_nothing),
        cmocka_unit_test(nothing_moves_into_the_place_of_a_deleted_piece),
        cmocka_unit_test(a_piece_can_be_moved_rerolled_and_swapped),
        cmocka_unit_test(why_and_the_stats_count_what_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
