/* Formulas in demands, buildings, parts, locks and zones, and under hand edits. */
#include "tests/support/dungeon.h"
#include "tests/support/editing.h"
#include "tests/support/files.h"

#include <inttypes.h>
#include <stdio.h>

#define HALLS                                                                                                          \
    "{'layout': {'type': 'drawn', 'map': ['Saaa.bbb.cccE', '.aaa.bbb.ccc.', '.aaa.bbb.ccc.'], 'legend': {'a': "        \
    "'hall', 'b': 'hall', 'c': 'hall'}}, 'entities': {'hall': {'kind': 'room'}, 'dot': {'cost': 2}, 'damp': {'kind': " \
    "'zone'}}, 'rules': {%s}}"

/* The middle cells of the rooms are at 10, 26 and 42 m. */
static void each_group_has_its_own_demand(void **state) {
    (void)state;
    static const char *const demands[] = {"'on': 'floor', 'count': '=(x - 10) / 8'",
                                          "'on': 'area', 'count': '=min((x - 11) / 8, 9)'",
                                          "'on': 'floor', 'budget': '=x / 4 - 2.5'"};
    for (size_t i = 0; i < sizeof demands / sizeof *demands; i++) {
        char rule[200];
        int counts[3] = {0};
        snprintf(rule, sizeof rule, "'dots': {'place': 'dot', 'per': 'room', %s}", demands[i]);
        Cooked cooked = cook_text(0, HALLS, rule);
        EACH_PLACED(dot, cooked, "dots") {
            counts[(int)(dot->position[0] / 16)]++;
        }
        assert_memory_equal(counts, ((int[]){0, 2, 4}), sizeof counts);
        cooked_free(&cooked);
    }
    assert_refused("in the room at", HALLS, "'dots': {'on': 'floor', 'place': 'dot', 'per': 'room', 'count': '=x'}");
}

static void a_density_of_nothing_places_nothing(void **state) {
    (void)state;
    static const char *const fields[] = {"'on': 'floor', 'density': 0", "'on': 'floor', 'density': '=1 - 1'",
                                         "'on': 'area', 'density': 0, 'spacing': 1"};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        char rule[200];
        snprintf(rule, sizeof rule, "'dots': {'place': 'dot', %s}", fields[i]);
        Cooked cooked = cook_text(0, HALLS, rule);
        assert_int_equal(cooked_count(&cooked, "dots", NULL), 0);
        cooked_free(&cooked);
    }
}

static void a_zone_may_follow_a_formula(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, HALLS,
                              "'zones': {'on': 'floor', 'place': 'damp', 'where': {'if': '=x > 20 and z < 4'}},"
                              "'dots': {'on': 'floor', 'place': 'dot', 'data': {'wet': '=zone == `damp`'}}");
    assert_int_equal(cooked_count(&cooked, "dots", NULL), 39);
    EACH_PLACED(dot, cooked, "dots") {
        assert_near(dot->data[0], dot->position[0] > 20 && dot->position[2] < 4, 0);
    }
    cooked_free(&cooked);
    assert_refused("zones are laid before any placement", HALLS,
                   "'zones': {'on': 'floor', 'place': 'damp', 'where': {'if': '=distance(`dots`) < 9'}},"
                   "'dots': {'on': 'floor', 'place': 'dot', 'count': 1}");
}

static void a_lock_may_follow_a_formula(void **state) {
    (void)state;
    for (int seed = 0; seed < 5; seed++) {
        Cooked plain = cook_text(seed, DUNGEON(MAZE, LOCK("iron", "'where': {'steps': [9, 14]}"), "")),
               formula =
                   cook_text(seed, DUNGEON(MAZE, LOCK("iron", "'where': {'if': '=steps >= 9 and steps <= 14'}"), ""));
        assert_int_equal(cooked_count(&formula, NULL, "door"), 1);
        assert_int_equal(differences(&plain, &formula), 0);
        cooked_free(&plain);
        cooked_free(&formula);
    }
    assert_refused("a lock already draws", DUNGEON(MAZE, LOCK("iron", "'where': {'if': '=random() < 0.5'}"), ""));
    assert_refused("is not a finite number", DUNGEON(MAZE, LOCK("iron", "'where': {'if': '=sqrt(-x)'}"), ""));
    assert_refused("locks are planned before anything is placed",
                   DUNGEON(MAZE, LOCK("iron", "'where': {'if': '=distance(`posts`) < 5'}"), ""));
}

#define TOWN                                                                                                           \
    "{'layout': {'type': 'drawn', 'map': ['.......', '.#.#.#.', '.......']}, 'entities': {'Wall': {'kind': 'wall', "   \
    "'size': [4, 3, 0.2]}, 'lead': {'kind': 'floor'}}, 'rules': {'roofs': {'on': 'block', 'place': 'lead'},"           \
    "'walls': {'on': 'wall', 'stack': '<Wall>', %s}}}"

/* The buildings' middles are at 6, 14 and 22 m. */
static void each_building_has_its_own_height(void **state) {
    (void)state;
    static const struct {
        const char *field;
        double heights[3];
    } cases[] = {{"'storeys': '=x / 4 - 1.8'", {3, 6, 12}}, {"'height': '=x / 2'", {3, 7, 11}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Cooked cooked = cook_text(0, TOWN, cases[i].field);
        assert_int_equal(cooked_count(&cooked, "roofs", NULL), 3);
        EACH_PLACED(roof, cooked, "roofs") {
            assert_near(roof->position[1], cases[i].heights[(int)(roof->position[0] / 8)], 1e-3);
        }
        cooked_free(&cooked);
    }
    Cooked range = cook_text(1, TOWN, "'storeys': [1, 9]"),
           formula = cook_text(1, TOWN, "'storeys': [1, '=9 + 0 * x']");
    assert_int_equal(differences(&range, &formula), 0);
    cooked_free(&range);
    cooked_free(&formula);
}

static void what_the_level_needs_cannot_be_left_out(void **state) {
    (void)state;
    assert_refused("its \"scale\" is 0 there", TOWN, "'scale': '=x < 9'");
    assert_refused("weight above 0", "{'layout': {'type': 'maze', 'cells': 3}, 'entities': {'slab': {'kind': 'floor'},"
                                     "'any': {'variants': {'slab': '=x < 4'}}}, 'rules': {'ground': {'on': 'floor', "
                                     "'place': 'any'}}}");
}

#define EDITS STREW_SCRATCH_FOLDER "/formulas.edits.jsonc"
#define TABLES                                                                                                         \
    "{'edits': 'formulas.edits.jsonc', 'params': {'least': %g}, 'shapes': {'row': {'points': [[1, 0], [11, 0], "       \
    "[21, 0], [31, 0]]}}, 'entities': {'cup': {}, 'jug': {}, 'leg': {'data': {'fill': 0}}, 'bin': {'data': {'fill': "  \
    "'=x + luck'}},"                                                                                                   \
    "'table': {'parts': ['leg', {'place': 'cup', 'chance': '=data.rank > 1', 'offset': [0, "                           \
    "'=clamp(data.rank, 0, 3)', 0], 'data': {'luck': '=luck'}}, {'place': 'jug', 'scale': '=x < 15', 'yaw': '=x'}]}}," \
    "'rules': {'tables': {'on': 'point', 'shape': 'row', 'place': 'table', 'let': {'luck': [0, 1]},"                   \
    "'scale': '=x > $least', 'data': {'rank': '=floor(x / 10)', 'luck': '=luck'}}}}"

static const Placed *find_at(const Cooked *cooked, const char *entity, double x) {
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        if (strcmp(placed->entity, entity) == 0 && placed->position[0] == x)
            return placed;
    return NULL;
}

static void a_part_sees_its_composite_and_a_scale_of_0_leaves_it_out(void **state) {
    (void)state;
    must_write_text(EDITS, "{\"edits\": {}}");
    Cooked cooked = cook_text(0, TABLES, 5.0);
    const int luck = cooked_datum(&cooked, "luck");
    assert_int_equal(cooked.count, 6);
    assert_non_null(find_at(&cooked, "jug", 11));
    for (int rank = 2; rank <= 3; rank++) {
        const Placed *cup = find_at(&cooked, "cup", 10 * rank + 1), *leg = find_at(&cooked, "leg", 10 * rank + 1);
        assert_true(cup && leg);
        assert_near(cup->position[1], rank, 0);
        assert_near(cup->data[luck], leg->data[luck], 0);
    }
    cooked_free(&cooked);
}

static const char *key_of(const Cooked *cooked, const char *entity, double x, char text[20]) {
    const Placed *placed = find_at(cooked, entity, x);
    assert_non_null(placed);
    snprintf(text, 20, "%016" PRIx64, placed->key);
    return text;
}
#define KEY_OF(cooked, entity, x) key_of(cooked, entity, x, (char[20]){0})

static void edits_hold_whatever_a_formula_says(void **state) {
    (void)state;
    must_write_text(EDITS, "{\"edits\": {}}");
    Cooked before = cook_text(0, TABLES, 0.0);
    must_edit(&before, NULL, (StrewEdit){STREW_PIN, .target = "row/0"});
    must_edit(&before, NULL, (StrewEdit){STREW_SWAP, "row/2", .entity = "bin"});
    must_edit(&before, NULL, (StrewEdit){STREW_REROLL, .target = "row/3"});
    Cooked after = cook_text(0, TABLES, 15.0);
    const Placed *bin = find_at(&after, "bin", 21), *leg = find_at(&after, "leg", 31),
                 *cup = find_at(&after, "cup", 31);
    const int luck = cooked_datum(&after, "luck");
    assert_true(bin && leg && cup && find_at(&after, "leg", 1) && !find_at(&after, "leg", 11));
    assert_true(placed_same(find_at(&before, "leg", 1), find_at(&after, "leg", 1), 0));
    assert_near(bin->data[cooked_datum(&after, "fill")], 21 + bin->data[luck], 1e-5);
    assert_true(leg->data[luck] != find_at(&before, "leg", 31)->data[luck]);
    assert_near(cup->data[luck], leg->data[luck], 0);
    cooked_free(&before);
    cooked_free(&after);
}

#define PATCHES                                                                                                        \
    "{'edits': 'formulas.edits.jsonc', 'layout': {'type': 'maze', 'cells': 6, 'seed': 1}, 'entities': {'slab': "       \
    "{'kind': 'floor'}, 'Wall': {'kind': 'wall'}}, 'rules': {'patches': {'on': 'floor', 'place': 'slab', 'where': "    \
    "{'if': '=noise(6) < 0.5'}}, 'walls': {'on': 'wall', 'pattern': '<Wall>', 'where': {'if': '=random() < 0.5'}}}}"

static void a_freeze_keeps_out_what_an_if_draws_on_another_seed(void **state) {
    (void)state;
    must_write_text(EDITS, "{\"edits\": {}}");
    Cooked before = cook_text(0, PATCHES);
    must_edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "0,0 to 5,5"});
    Cooked after = cook_text(1, PATCHES);
    assert_true(cooked_count(&before, "patches", NULL) && cooked_count(&before, "walls", NULL));
    assert_int_equal(differences(&before, &after), 0);
    cooked_free(&before);
    cooked_free(&after);
}

static void assert_why(const Cooked *cooked, const char *target, const char *part) {
    char *text = strew_why(cooked->ruleset, NULL, target, false, NULL);
    assert_contains(text, part);
    strew_text_free(text);
}

static void why_shows_what_each_formula_read_and_gave(void **state) {
    (void)state;
    must_write_text(EDITS, "{\"edits\": {}}");
    Cooked tables = cook_text(0, TABLES, 5.0), town = cook_text(0, TOWN, "'storeys': '=x / 4'"),
           halls = cook_text(0, HALLS, "'dots': {'on': 'floor', 'place': 'dot', 'where': {'if': '=x + z > 9'}}");
    assert_why(&tables, "row/2", "scale: =x > $least is 1, where x is 21, $least is 5");
    assert_why(&tables, "row/2", "data.rank: =floor(x / 10) is 2, where x is 21");
    assert_why(&tables, KEY_OF(&tables, "cup", 21), "chance: =data.rank > 1 is 1, where data.rank is 2");
    assert_why(&town, "5,0/S", "storeys: =x / 4 is 6, where x is 22\n");
    assert_why(&town, "5,0/N", "storeys: =x / 4 is 4, where x is 14\n");
    assert_why(&halls, "1,0", "=x + z > 9 is 0, where x is 6, z is 2");
    cooked_free(&tables);
    cooked_free(&town);
    cooked_free(&halls);
}

static void a_param_inside_a_formula_is_cooked_again(void **state) {
    (void)state;
    must_write_text(EDITS, "{\"edits\": {}}");
    Cooked first = cook_text(0, TABLES, 5.0), second = cook_text(0, TABLES, 25.0);
    StrewLevel *again = strew_recook(first.level, second.ruleset, NULL, NULL);
    assert_true(strew_level_hash(again) == strew_level_hash(second.level) && first.count > second.count);
    strew_level_free(again);
    cooked_free(&first);
    cooked_free(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_group_has_its_own_demand),
        cmocka_unit_test(a_density_of_nothing_places_nothing),
        cmocka_unit_test(a_zone_may_follow_a_formula),
        cmocka_unit_test(a_lock_may_follow_a_formula),
        cmocka_unit_test(each_building_has_its_own_height),
        cmocka_unit_test(what_the_level_needs_cannot_be_left_out),
        cmocka_unit_test(a_part_sees_its_composite_and_a_scale_of_0_leaves_it_out),
        cmocka_unit_test(edits_hold_whatever_a_formula_says),
        cmocka_unit_test(a_freeze_keeps_out_what_an_if_draws_on_another_seed),
        cmocka_unit_test(why_shows_what_each_formula_read_and_gave),
        cmocka_unit_test(a_param_inside_a_formula_is_cooked_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
