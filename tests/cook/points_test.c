/* Rules on points, through the public interface. */
#include "base/arena.h"
#include "base/hash.h"
#include "tests/support/editing.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <stdio.h>

#define SCRATCH STREW_SCRATCH_FOLDER "/"
#define THINGS                                                                                                         \
    "'entities': {'post': {'size': [0.2, 1, 0.2]}, 'crate': {'kind': 'prop', 'size': [1, 1, 1]}, 'turf': {'kind': "    \
    "'floor'}}"
#define HILLS "'land': {'terrain': 'noise', 'noise': 30, 'bounds': [[-60, -60], [60, 60]], 'height': [5, 25]}"
#define FROM_FILE                                                                                                      \
    "{" THINGS                                                                                                         \
    ", 'tile': 32, 'shapes': {'spots': {'file': '%s'}}, 'rules': {'posts': {'on': 'point', 'shape': 'spots', %s}}}"

enum { COUNT = 600 };

static void save_table(const char *text) {
    must_write(SCRATCH "points-table.csv", text, strlen(text));
}

static Cooked cook_table(const char *fields) {
    return cook_text(1, FROM_FILE, "points-table.csv", fields);
}

/* On a lattice of half metres, so that some are twins and some lie on the edges of tiles. */
static void save_random_table(uint64_t seed, double spots[COUNT][2]) {
    static char text[COUNT * 20];
    int used = snprintf(text, sizeof text, "x,z\n");
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 2; axis++)
            spots[i][axis] = index_of(hash_pair(seed, i, axis), i % 3 ? 192 : 24) / 2.0 - (i % 3 ? 32 : 4);
        used += snprintf(text + used, sizeof text - (size_t)used, "%g,%g\n", spots[i][0], spots[i][1]);
    }
    save_table(text);
}

static const Placed *placed_near(const Cooked *cooked, const char *rule, double x, double z, double reach) {
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        if (strcmp(placed->rule, rule) == 0 && hypot(placed->position[0] - x, placed->position[2] - z) < reach)
            return placed;
    return NULL;
}

static void two_numbers_stand_on_the_terrain_and_three_do_not(void **state) {
    (void)state;
    Cooked cooked = cook_text(1, "{" THINGS ", 'shapes': {" HILLS ", 'spots': {'points': [[3, 4], [10, 2, 10]]},"
                                 "'beside': {'points': [4, 4]}}, 'rules': {"
                                 "'posts': {'on': 'point', 'shape': 'spots', 'place': 'post'},"
                                 "'beside': {'on': 'point', 'shape': 'beside', 'place': 'post'},"
                                 "'moved': {'on': 'point', 'shape': 'spots', 'place': 'post', 'offset': [1, 0, 0]}}}");
    assert_int_equal(cooked.count, 5);
    assert_between(placed_near(&cooked, "posts", 3, 4, 1e-4)->position[1], 5, 25);
    assert_near(placed_near(&cooked, "posts", 10, 10, 1e-4)->position[1], 2, 1e-6);
    assert_near(placed_near(&cooked, "moved", 11, 10, 1e-4)->position[1], 2, 1e-6);
    assert_near(placed_near(&cooked, "moved", 4, 4, 1e-4)->position[1],
                placed_near(&cooked, "beside", 4, 4, 1e-4)->position[1], 1e-5);
    cooked_free(&cooked);
    cooked = cook_text(1, "{" THINGS ", 'shapes': {'spots': {'points': [[0, 800000.001, 0]]}},"
                          "'rules': {'posts': {'on': 'point', 'shape': 'spots', 'place': 'post'}}}");
    assert_near(cooked.placed[0].position[1], 800000.001, 2e-4);
    cooked_free(&cooked);
}

static void tiles_equal_the_whole(void **state) {
    (void)state;
    static const char *const rules[] = {"'place': 'post', 'yaw': [0, 360]", "'place': 'post', 'chance': 0.5",
                                        "'place': 'post', 'count': 40", "'place': 'post', 'spacing': 3",
                                        "'place': 'crate'"};
    static const int counts[][2] = {{COUNT, COUNT}, {250, 350}, {40, 40}, {200, 400}, {400, COUNT - 1}};
    double spots[COUNT][2];
    for (int i = 0; i < COUNT_OF(rules); i++) {
        save_random_table((uint64_t)i, spots);
        Cooked whole = cook_table(rules[i]);
        assert_between(whole.count, counts[i][0], counts[i][1]);
        for (int j = 0; j < COUNT && !i; j++)
            assert_non_null(placed_near(&whole, "posts", spots[j][0], spots[j][1], 1e-4));
        for (int j = 0; j < whole.count && i == 3; j++)
            assert_ptr_equal(
                placed_near(&whole, "posts", whole.placed[j].position[0], whole.placed[j].position[2], 2.999),
                &whole.placed[j]);
        int count = 0;
        for (int square = 0; square < 16; square++) {
            Cooked tile =
                cook_ruleset(whole.ruleset, &(StrewCookOptions){true, 1, .has_tile = true, .tile_x = square % 4 - 1,
                                                                .tile_z = square / 4 - 1});
            for (int j = 0; j < tile.count; j++, count++) {
                assert_non_null(cooked_find(&whole, tile.placed[j].key));
                assert_true(placed_same(&tile.placed[j], cooked_find(&whole, tile.placed[j].key), 1e-4));
            }
            cooked_free(&tile);
        }
        assert_int_equal(count, whole.count);
        cooked_free(&whole);
    }
}

static void other_rules_keep_their_distance_from_the_nearest_point(void **state) {
    (void)state;
    double spots[COUNT][2];
    save_random_table(9, spots);
    const char *format = "{" THINGS ", 'shapes': {'spots': {'file': 'points-table.csv'}, 'field': {'circle': 70}},"
                         "'rules': {'posts': {'on': 'area', 'shape': 'field', 'density': 0.2, 'place': 'post'%s}}}";
    Cooked all = cook_text(1, format, ""), far = cook_text(1, format, ", 'avoid': {'spots': 2}"),
           near = cook_text(1, format, ", 'near': {'spots': 2}");
    assert_true(far.count > 100 && near.count > 100);
    for (const Placed *placed = all.placed; placed < all.placed + all.count; placed++) {
        double least = INFINITY;
        for (int i = 0; i < COUNT; i++)
            least = fmin(least, hypot(spots[i][0] - placed->position[0], spots[i][1] - placed->position[2]));
        assert_non_null(cooked_find(least < 2 ? &near : &far, placed->key));
    }
    assert_int_equal(far.count + near.count, all.count);
    cooked_free(&all);
    cooked_free(&far);
    cooked_free(&near);
}

static void a_changed_table_keeps_draws_and_hand_edits(void **state) {
    (void)state;
    const char *format =
        "{" THINGS ", 'edits': 'points.edits.jsonc', 'shapes': {'spots': {'file': 'points-table.csv'}},"
        "'rules': {'posts': {'on': 'point', 'shape': 'spots', 'place': 'post', 'yaw': [0, 360]%s}}}";
    const char *no_edits = "{\"strew\": 1, \"edits\": {}}";
    must_write(SCRATCH "points.edits.jsonc", no_edits, strlen(no_edits));
    save_table("id,x,z\na,0,0\nb,10,0\nc,20,0\n,30,0\n");
    Cooked before = cook_text(0, format, "");
    must_edit(&before, NULL, (StrewEdit){STREW_DELETE, .target = "spots/0"});
    must_edit(&before, NULL, (StrewEdit){STREW_NUDGE, "spots/1", .nudge = {0, 0, 1}});
    char *why = strew_why(before.ruleset, NULL, "spots/2", false, NULL);
    assert_contains(why, "20, 0, 0");
    strew_text_free(why);

    save_table("id,x,z\nnew,40,0\n,30,0\nc,20,0\nb,10,50\na,0,0\n");
    Cooked after = cook_text(0, format, "");
    assert_int_equal(after.count, 4);
    assert_null(placed_near(&after, "posts", 0, 0, 1));
    assert_true(placed_near(&after, "posts", 10, 51, 1e-4)->key == placed_near(&before, "posts", 10, 0, 1e-4)->key);
    for (int x = 20; x <= 30; x += 10)
        assert_true(placed_same(placed_near(&after, "posts", x, 0, 1), placed_near(&before, "posts", x, 0, 1), 0));

    must_edit(&after, NULL, (StrewEdit){STREW_FREEZE, .target = "shape spots"});
    Cooked frozen = cook_text(5, format, ", 'chance': 0.01");
    assert_int_equal(differences(&after, &frozen), 0);
    cooked_free(&before);
    cooked_free(&after);
    cooked_free(&frozen);
}

static void a_retained_cook_sees_each_change_to_the_file(void **state) {
    (void)state;
    static const char *const tables[] = {"id,x,y,z\n1,0,,0\n2,9,,0\n", "id,x,y,z\n1,0,3,0\n2,9,,0\n",
                                         "id,x,y,z\n1,0,3,0\n2,9,,1\n", "id,x,y,z\n1,0,3,0\n3,9,,1\n",
                                         "id,x,y,z\n1,0,3,0\n"};
    StrewLevel *earlier = NULL;
    for (int i = 0; i < COUNT_OF(tables); i++) {
        save_table(tables[i]);
        Cooked fresh = cook_table("'place': 'post'");
        StrewLevel *level = strew_recook(earlier, fresh.ruleset, &(StrewCookOptions){true, .seed = 1}, NULL);
        assert_true(strew_level_hash(level) == strew_level_hash(fresh.level));
        assert_true(!earlier || strew_level_hash(level) != strew_level_hash(earlier));
        strew_level_free(earlier);
        earlier = level;
        cooked_free(&fresh);
    }
    strew_level_free(earlier);
}

static void exports_read_back(void **state) {
    (void)state;
    Cooked first =
        cook_text(1, "{" THINGS ", 'shapes': {'field': {'circle': {'center': [90000, -300], 'radius': 9}, 'level': 7}},"
                     "'rules': {'posts': {'on': 'area', 'shape': 'field', 'count': 30, 'place': 'post'},"
                     "'crates': {'on': 'area', 'shape': 'field', 'count': 5, 'place': 'crate'}}}");
    const char *const paths[] = {SCRATCH "points-export.csv", SCRATCH "points-export.geo"};
    assert_true(strew_export(first.level, paths, 2, NULL, NULL));
    for (int i = 0; i < 2; i++) {
        Cooked back = cook_text(1,
                                "{" THINGS ", 'shapes': {'spots': {'file': '%s', 'pick': 'entity=post'}},"
                                "'rules': {'posts': {'on': 'point', 'shape': 'spots', 'place': 'post'}}}",
                                paths[i]);
        assert_int_equal(back.count, 30);
        for (int j = 0; j < back.count; j++) {
            assert_non_null(placed_near(&first, "posts", back.placed[j].position[0], back.placed[j].position[2], 0.01));
            assert_near(back.placed[j].position[1], 7, 1e-4);
        }
        cooked_free(&back);
    }
    cooked_free(&first);
}

static void props_on_points_mind_a_layout(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        1, "{'entities': {'Wall': {'kind': 'wall'}, 'turf': {'kind': 'floor'}, 'crate': {'kind': 'prop', 'size': [1, "
           "1, 1]}},"
           "'layout': {'type': 'maze', 'cells': [3, 3]}, 'shapes': {'spots': {'points': [[0, 6], [1, 1]]}},"
           "'rules': {'walls': {'on': 'wall', 'pattern': '<Wall>'}, 'floors': {'on': 'floor', 'place': 'turf'},"
           "'crates': {'on': 'point', 'shape': 'spots', 'place': 'crate', 'where': {'steps': [0, 99]}}}}");
    assert_int_equal(cooked_count(&cooked, "crates", NULL), 1);
    assert_non_null(placed_near(&cooked, "crates", 1, 1, 1e-4));
    cooked_free(&cooked);
}

static void a_file_that_fails_gives_one_error(void **state) {
    (void)state;
    save_table("x,z\n1,two\n");
    Cooked cooked = try_cook(NULL, FROM_FILE, "points-table.csv", "'place': 'post'");
    assert_contains(cooked.messages, "points-table.csv:2:3: error");
    assert_null(strstr(cooked.messages, "needs a \"shape\""));
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_numbers_stand_on_the_terrain_and_three_do_not),
        cmocka_unit_test(tiles_equal_the_whole),
        cmocka_unit_test(other_rules_keep_their_distance_from_the_nearest_point),
        cmocka_unit_test(a_changed_table_keeps_draws_and_hand_edits),
        cmocka_unit_test(a_retained_cook_sees_each_change_to_the_file),
        cmocka_unit_test(exports_read_back),
        cmocka_unit_test(a_file_that_fails_gives_one_error),
        cmocka_unit_test(props_on_points_mind_a_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
