/* `pitch`, `gable`, `overhang` and `height` in rulesets. */
#include "tests/support/editing.h"
#include "tests/support/files.h"
#include "tests/support/roofs/judge.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define PI 3.14159265358979323846
#define ENTITIES                                                                                                       \
    "'entities': {'Wall': {'kind': 'wall', 'size': [2, 3, 0.2], 'color': '#ff0000'}, 'slate': {'kind': 'floor', "      \
    "'color': '#0000ff'}, "                                                                                            \
    "'lead': {'kind': 'floor'}, 'snow': {'size': [0.1, 0.1, 0.1]}%s}"
#define HOUSE                                                                                                          \
    "{'shapes': {'house': {'polygon': [[0, 0], [12, 0], [12, 8], [0, 8]]}}, " ENTITIES                                 \
    ", 'rules': {'walls': {'on': 'wall', 'shape': "                                                                    \
    "'house', 'stack': '<Wall>', 'storeys': 2}, 'roofs': {'on': 'block', 'shape': 'house', 'place': 'slate', %s}%s}}"
#define TOWN                                                                                                           \
    "{'edits': 'roof_rules_test.edits.jsonc', 'tile': 64, 'grid': {'cell': 24}, 'layout': {'type': 'streets', "        \
    "'cells': [5, 5], 'loops': 1, 'lot': 1, 'seed': 1}, " ENTITIES                                                     \
    ", 'rules': {'walls': {'on': 'wall', 'stack': '<Wall>', 'storeys': [1, 3]}, 'roofs': {'on': 'block', 'place': "    \
    "'slate', %s}, "                                                                                                   \
    "'snow': {'on': 'surface', 'place': 'snow', 'where': {'rule': 'roofs', 'slope': [0, 60]}, 'density': 0.1}}}"
#define VARIED "'pitch': [20, 50], 'overhang': [0.2, 2], 'gable': 0.5"
#define EDIT_FILE STREW_SCRATCH_FOLDER "/roof_rules_test.edits.jsonc"

typedef struct {
    StrewEntity entity;
    uint64_t key;
    double position[3], pitch, top, west, east;
} Made;

/* Of the rule "roofs", by key. */
static int list_roofs(const Cooked *cooked, Made *roofs, int most) {
    int count = 0;
    for (int i = 0; i < strew_batch_count(cooked->level); i++) {
        const StrewBatch batch = strew_batch(cooked->level, i);
        if (strcmp(batch.rule, "roofs") != 0)
            continue;
        assert_true(count < most && batch.count == 1);
        Made roof = {strew_entity(cooked->level, batch.entity), batch.keys[0], .west = INFINITY, -INFINITY};
        memcpy(roof.position, cooked_find(cooked, roof.key)->position, sizeof roof.position);
        roof.pitch = acos((double)roof.entity.normals[1]) * 180 / PI;
        for (ptrdiff_t j = 0; j < roof.entity.vertex_count; j++) {
            roof.top = fmax(roof.top, roof.position[1] + roof.entity.positions[3 * j + 1]);
            roof.west = fmin(roof.west, roof.position[0] + roof.entity.positions[3 * j]);
            roof.east = fmax(roof.east, roof.position[0] + roof.entity.positions[3 * j]);
        }
        int place = count++;
        for (; place && roofs[place - 1].key > roof.key; place--)
            roofs[place] = roofs[place - 1];
        roofs[place] = roof;
    }
    return count;
}

static bool same_roof(const Made *a, const Made *b) {
    return a->key == b->key && a->entity.vertex_count == b->entity.vertex_count &&
           !memcmp(a->entity.positions, b->entity.positions, 3 * sizeof(float) * (size_t)a->entity.vertex_count);
}

static void a_house_gets_the_roof_that_is_written(void **state) {
    (void)state;
    const struct {
        const char *fields;
        double top, west;
        int triangles, parts;
    } cases[] = {{"'pitch': 45", 10, 0, 6, 1},
                 {"'pitch': 45, 'gable': true", 10, 0, 6, 2},
                 {"'pitch': 45, 'gable': false, 'overhang': 0.5", 10 + 0.2 * sqrt(2), -0.5, 30, 1},
                 {"'pitch': 45, 'height': 3", 9, 0, 0, 1},
                 {"'pitch': 0, 'overhang': 1", 6.2, -1, 0, 1},
                 {"'pitch': '=x * 7.5', 'overhang': '=z / 2', 'gable': '=x > 5'", 10 + 0.2 * sqrt(2), -2, 0, 2}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Cooked cooked = cook_text(0, HOUSE, "", cases[i].fields, "");
        Made roof = {0};
        assert_int_equal(list_roofs(&cooked, &roof, 1), 1);
        assert_near(roof.position[1], 6, 1e-6);
        assert_near(roof.top, cases[i].top, 1e-3);
        assert_near(roof.west, cases[i].west, 1e-3);
        assert_near(roof.east, 12 - cases[i].west, 1e-3);
        assert_int_equal(roof.entity.part_count, cases[i].parts);
        assert_true(!cases[i].triangles || roof.entity.index_count == 3 * cases[i].triangles);
        cooked_free(&cooked);
    }
}

static void gables_have_the_colour_of_the_walls_unless_told(void **state) {
    (void)state;
    static const struct {
        const char *look, *gable, *cover;
    } cases[] = {{"{'*': '#0000ff'}", "[1,0,0,1]", "[0,0,1,1]"},
                 {"{'*': '#00ff00'}", "[1,0,0,1]", "[0,1,0,1]"},
                 {"{'gable': '#ffff00'}", "[1,1,0,1]", "[0,0,1,1]"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char look[100];
        snprintf(look, sizeof look, ", 'look': {'materials': %s}", cases[i].look);
        Cooked cooked = cook_text(0, HOUSE, look, "'pitch': 30, 'gable': true, 'material': 'look'", "");
        const char *path = STREW_SCRATCH_FOLDER "/roof_rules_test.gltf";
        assert_string_equal(cooked.messages, "");
        assert_true(strew_export(cooked.level, &path, 1, NULL, NULL));
        const char *text = must_read(path, NULL), *gable = strstr(text, "\"name\":\"gable");
        assert_contains(text, cases[i].cover);
        assert_non_null(gable);
        assert_memory_equal(strchr(gable, '['), cases[i].gable, strlen(cases[i].gable));
        cooked_free(&cooked);
    }
}

static void the_plan_picture_shows_the_line_of_the_eaves(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, HOUSE, "", "'pitch': 30, 'overhang': 1", "");
    const char *path = STREW_SCRATCH_FOLDER "/roof_rules_test.svg";
    assert_true(strew_export(cooked.level, &path, 1, NULL, NULL));
    char *line = strstr(must_read(path, NULL), "<path class='entity' fill='#0000ff'");
    assert_non_null(line);
    line = strchr(line, 'M');
    assert_non_null(line);
    double x[4], y[4];
    for (int i = 0; i < 4; i++) {
        x[i] = strtod(line + 1, &line);
        y[i] = strtod(line + 1, &line);
    }
    assert_int_equal(*line, 'z');
    assert_near(fabs((x[2] - x[0]) / (y[2] - y[0])), 1.4, 0.01);
    cooked_free(&cooked);
}

static void each_building_draws_its_own_roof(void **state) {
    (void)state;
    remove(EDIT_FILE);
    Cooked varied = cook_text(1, TOWN, "", VARIED), spelt = cook_text(1, TOWN, "", "'pitch': '=random(20, 50)'"),
           alike = cook_text(1, TOWN, "", VARIED ", 'same': {'height': 'level'}");
    Made roofs[32] = {0}, others[32] = {0};
    const int count = list_roofs(&varied, roofs, 32);
    int gabled = 0;
    assert_int_equal(count, 16);
    assert_int_equal(list_roofs(&spelt, others, 32), count);
    for (int i = 0; i < count; i++) {
        assert_between(roofs[i].pitch, 20, 50);
        assert_near(roofs[i].pitch, others[i].pitch, 1e-3);
        assert_true(!i || roofs[i].pitch != roofs[0].pitch);
        gabled += roofs[i].entity.part_count == 2;
    }
    assert_between(gabled, 2, count - 2);
    assert_int_equal(list_roofs(&alike, others, 32), count);
    for (int i = 1; i < count; i++)
        assert_near(others[i].pitch, others[0].pitch, 1e-3);
    cooked_free(&varied);
    cooked_free(&spelt);
    cooked_free(&alike);
}

static void tiles_have_the_roofs_of_the_whole_and_what_lies_on_them(void **state) {
    (void)state;
    remove(EDIT_FILE);
    Cooked whole = cook_text(1, TOWN, "", VARIED);
    Made roofs[32] = {0}, own[32] = {0};
    const int count = list_roofs(&whole, roofs, 32);
    int found = 0, placed = 0;
    for (int i = 0; i < 16; i++) {
        Cooked tile =
            cook_ruleset(whole.ruleset, &(StrewCookOptions){true, 1, 2, true, i % 4 - 1, .tile_z = i / 4 - 1});
        for (int j = list_roofs(&tile, own, 32) - 1; j >= 0; j--)
            for (int k = 0; k < count; k++)
                found += same_roof(&own[j], &roofs[k]);
        for (int j = 0; j < tile.count; j++, placed++)
            assert_true(placed_same(&tile.placed[j], cooked_find(&whole, tile.placed[j].key), 1e-3));
        cooked_free(&tile);
    }
    assert_int_equal(found, count);
    assert_int_equal(placed, whole.count);
    assert_true(cooked_count(&whole, "snow", NULL) > 200);
    cooked_free(&whole);
}

static void points_lie_on_the_slopes_and_the_overhang(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, HOUSE, "", "'pitch': 45, 'gable': true, 'overhang': 3",
        ", 'snow': {'on': 'surface', 'place': 'snow', 'where': {'rule': 'roofs', 'slope': [0, 60]}, 'density': 4}, "
        "'vents': {'on': 'surface', 'place': 'snow', 'where': {'rule': 'roofs', 'material': 'gable'}, 'count': 9}");
    assert_near(cooked_count(&cooked, "snow", NULL), 4 * 18 * 14 * sqrt(2), 120);
    assert_int_equal(cooked_count(&cooked, "vents", NULL), 9);
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        if (!strcmp(placed->rule, "snow"))
            assert_near(placed->position[1], 10 + 0.2 * sqrt(2) - fabs(placed->position[2] - 4), 2e-3);
        else if (!strcmp(placed->rule, "vents"))
            assert_near(fabs(placed->position[0] - 6), 6, 2e-3);
    cooked_free(&cooked);
}

static void an_edit_changes_one_roof_and_cooks_again_alike(void **state) {
    (void)state;
    static const StrewEdit edits[] = {{STREW_REROLL, .entity = NULL},
                                      {STREW_SWAP, .entity = "lead"},
                                      {STREW_NUDGE, .nudge = {1, 2, 0}, .turn = 30},
                                      {STREW_DELETE, .entity = NULL}};
    for (int i = 0; i < COUNT_OF(edits); i++) {
        remove(EDIT_FILE);
        Cooked before = cook_text(1, TOWN, "", VARIED);
        Made roofs[32] = {0}, later[32] = {0};
        const int count = list_roofs(&before, roofs, 32);
        const StrewCookOptions options = {true, 1, .threads = 1};
        char key[17];
        StrewEdit edit = edits[i];
        snprintf(key, sizeof key, "%016" PRIx64, roofs[count - 1].key);
        edit.target = key;
        StrewLevel *earlier = strew_recook(NULL, before.ruleset, &options, NULL);
        must_edit(&before, &options, edit);
        Cooked after = cook_text(1, TOWN, "", VARIED);
        assert_int_equal(list_roofs(&after, later, 32), count - (edit.action == STREW_DELETE));
        for (int j = 0; j < count; j++)
            assert_int_equal(same_roof(&roofs[j], &later[j]),
                             j < count - 1 || edit.action == STREW_SWAP || edit.action == STREW_NUDGE);
        StrewLevel *again = strew_recook(earlier, after.ruleset, &options, NULL);
        assert_true(strew_level_hash(again) == strew_level_hash(after.level) &&
                    strew_level_hash(again) != strew_level_hash(earlier));
        strew_level_free(earlier);
        strew_level_free(again);
        cooked_free(&before);
        cooked_free(&after);
    }
    remove(EDIT_FILE);
}

static void cooking_again_follows_the_pitch(void **state) {
    (void)state;
    remove(EDIT_FILE);
    Cooked low = cook_text(0, TOWN, "", "'pitch': 20"), high = cook_text(0, TOWN, "", "'pitch': 40");
    StrewLevel *earlier = strew_recook(NULL, low.ruleset, NULL, NULL),
               *again = strew_recook(earlier, high.ruleset, NULL, NULL);
    assert_true(strew_level_hash(low.level) != strew_level_hash(high.level));
    assert_true(strew_level_hash(again) == strew_level_hash(high.level));
    strew_level_free(earlier);
    strew_level_free(again);
    cooked_free(&low);
    cooked_free(&high);
}

/* Only then can `strew check` tell that one is not sound. */
static void roofs_are_made_though_no_file_holds_them(void **state) {
    (void)state;
    Cooked house = cook_text(0, HOUSE, "", "'pitch': 30", "");
    StrewLevel *level = strew_cook_to_files(house.ruleset, NULL, NULL, 0, NULL, NULL);
    assert_non_null(level);
    const StrewEntity roof = strew_entity(level, strew_entity_count(level) - 1);
    assert_contains(roof.name, "slate roofs");
    assert_int_equal(roof.index_count, 6 * 3);
    strew_level_free(level);
    cooked_free(&house);
}

static void a_building_of_the_grid_gets_one_roof(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0,
                  "{'grid': {'cell': 4}, 'layout': {'type': 'drawn', 'map': ['S.......', '.###..#.', '.#....#.', "
                  "'.......E']}, " ENTITIES ", 'rules': {'walls': {'on': 'wall', 'stack': '<Wall>', 'storeys': 2}, "
                  "'roofs': {'on': 'block', 'place': 'slate', 'pitch': 45, "
                  "'gable': true, 'overhang': 0.5}}}",
                  "");
    Vec2 ell[] = {{4, 4}, {16, 4}, {16, 8}, {8, 8}, {8, 12}, {4, 12}}, box[] = {{24, 4}, {28, 4}, {28, 12}, {24, 12}};
    Made roofs[2] = {0};
    assert_int_equal(list_roofs(&cooked, roofs, 2), 2);
    assert_string_not_equal(roofs[0].entity.name, roofs[1].entity.name);
    for (const Made *roof = roofs; roof < roofs + 2; roof++) {
        const StrewEntity *made = &roof->entity;
        Outline outline = {.points = roof->west < 10 ? ell : box, .count = roof->west < 10 ? 6 : 4};
        const Surface surface = {made->vertex_count,
                                 made->index_count,
                                 (float *)made->positions,
                                 (float *)made->normals,
                                 (float *)made->uvs,
                                 (uint32_t *)made->indices,
                                 .parts = (SurfacePart *)made->parts,
                                 made->part_count};
        assert_int_equal(made->part_count, 2);
        assert_near(roof->position[1], 6, 1e-6);
        assert_null(roof_fault(&surface, &(Shape){.outlines = {&outline, 1, 1}}, 0,
                               (Vec2){roof->position[0], roof->position[2]}, (RoofStyle){45, 0.5, 0, true}));
    }
    cooked_free(&cooked);
}

static void mistakes_are_refused(void **state) {
    (void)state;
    assert_refused("\"gable\" does nothing without \"pitch\"", HOUSE, "", "'gable': true", "");
    assert_refused("\"overhang\" does nothing without \"pitch\"", HOUSE, "", "'overhang': 1", "");
    assert_refused("\"height\" does nothing without \"pitch\"", HOUSE, "", "'height': 1", "");
    assert_refused("to a roof that is flat", HOUSE, "", "'pitch': 0, 'gable': true", "");
    assert_refused("85", HOUSE, "", "'pitch': 90", "");
    assert_refused("85", HOUSE, "", "'pitch': '=x * 20'", "");
    assert_refused("true, false, a chance or a formula", HOUSE, "", "'pitch': 30, 'gable': 'yes'", "");
    assert_refused("it is for rules on block", HOUSE, "", "'pitch': 30",
                   ", 'f': {'on': 'floor', 'shape': 'house', 'place': 'lead', 'pitch': 9}");
    assert_refused("is a path",
                   "{'shapes': {'lane': {'path': [[0, 0], [9, 0]], 'width': 2}}, " ENTITIES
                   ", 'rules': {'r': {'on': 'block', 'shape': 'lane', 'place': 'slate', 'pitch': 30}}}",
                   "");
#define GRID                                                                                                           \
    "{'layout': {'type': 'drawn', 'map': ['S#', '.E']}, " ENTITIES ", 'rules': {'r': {'on': 'block', 'pitch': 30, "    \
    "%s}}}"
    assert_refused("use \"rise\"", GRID, "", "'place': {'side': 'slate', 'other': 'lead'}");
    assert_refused("cannot have both \"pitch\" and \"rise\"", GRID, "", "'place': 'slate', 'rise': 1");
    assert_refused("name the rule of its walls", GRID, "",
                   "'place': 'slate'}, 's': {'on': 'floor', 'place': 'snow', 'avoid': {'r': 1}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_house_gets_the_roof_that_is_written),
        cmocka_unit_test(gables_have_the_colour_of_the_walls_unless_told),
        cmocka_unit_test(the_plan_picture_shows_the_line_of_the_eaves),
        cmocka_unit_test(each_building_draws_its_own_roof),
        cmocka_unit_test(tiles_have_the_roofs_of_the_whole_and_what_lies_on_them),
        cmocka_unit_test(points_lie_on_the_slopes_and_the_overhang),
        cmocka_unit_test(an_edit_changes_one_roof_and_cooks_again_alike),
        cmocka_unit_test(cooking_again_follows_the_pitch),
        cmocka_unit_test(roofs_are_made_though_no_file_holds_them),
        cmocka_unit_test(a_building_of_the_grid_gets_one_roof),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
