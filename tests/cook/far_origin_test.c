/* A level far from the world's origin is as exact as one near it. */
#include "tests/support/editing.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define FILE_NAME(ending) STREW_SCRATCH_FOLDER "/far_origin" ending
#define PEN "'pen': {'polygon': [[0, 0], [31, 3], [40, 27], [7, 35]], 'offset': [%.3f, %.3f], 'level': %.3f}"
#define PIECES "'entities': {'Fence': {'kind': 'wall', 'size': [2, 1, 0.1]}, 'paving': {'kind': 'floor'}}"
#define FENCE "'fence': {'on': 'wall', 'shape': 'pen', 'pattern': '<Fence>'}"
#define FENCED "{'shapes': {" PEN "}, " PIECES ", 'rules': {" FENCE "}%s}"

static Cooked fenced(double x, double y, double z) {
    return cook_text(0, FENCED, x, z, y, "");
}

static void assert_origin(const StrewLevel *level, double x, double y, double z) {
    double origin[3];
    strew_level_origin(level, origin);
    assert_near(origin[0], x, 0);
    assert_near(origin[1], y, 0);
    assert_near(origin[2], z, 0);
}

static void assert_shifted(const Cooked *near, const Cooked *far, const double shift[3]) {
    assert_int_equal(far->count, near->count);
    for (int i = 0; i < near->count; i++)
        for (int end = -1; end <= 1; end += 2) {
            double wanted[3], found[3];
            placed_point(&near->placed[i], end, 0, 0, wanted);
            placed_point(&far->placed[i], end, 0, 0, found);
            for (int axis = 0; axis < 3; axis++)
                assert_near(found[axis] - shift[axis], wanted[axis], 0.0006);
        }
}

static void joints_close_at_any_distance_and_height(void **state) {
    (void)state;
    static const double shifts[][2][3] = {{{9950, 0, -9990}, {0, 0, 0}},
                                          {{20000, 0, 20000}, {20000, 0, 20000}},
                                          {{500010, 0, 500010}, {500000, 0, 500000}},
                                          {{-999200.123, 0, 700}, {-999000, 0, 0}},
                                          {{3, 300000.01, 0}, {0, 300000, 0}}};
    Cooked near = fenced(0, 0, 0);
    assert_true(near.count > 50);
    for (size_t i = 0; i < sizeof shifts / sizeof *shifts; i++) {
        Cooked far = fenced(shifts[i][0][0], shifts[i][0][1], shifts[i][0][2]);
        assert_origin(far.level, shifts[i][1][0], shifts[i][1][1], shifts[i][1][2]);
        assert_shifted(&near, &far, shifts[i][0]);
        cooked_free(&far);
    }
    cooked_free(&near);
}

static void a_tile_keeps_its_corner_and_takes_the_height(void **state) {
    (void)state;
    Cooked tile = try_cook(&(StrewCookOptions){.has_tile = true, .tile_x = 100}, FENCED, 25610.0, 10.0, 50000.0, "");
    assert_origin(tile.level, 25600, 50000, 0);
    cooked_free(&tile);
}

static void streets_far_away_have_an_origin(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, "{'layout': {'type': 'streets', 'junctions': {'a': [70000, 5], 'b': [70040, 5]}, "
                                 "'streets': [['a', 'b']]}, 'entities': {'post': {}}, 'rules': {'a': {'on': 'entry', "
                                 "'place': 'post'}}}");
    assert_origin(cooked.level, 70000, 0, 0);
    cooked_free(&cooked);
}

/* The vertices of the one surface of a level, measured from its placement. */
static int read_surface(const Cooked *cooked, double *values, int limit) {
    const char *path = FILE_NAME("_surface.json");
    assert_true(strew_export(cooked->level, &path, 1, NULL, NULL));
    char *at = strstr(must_read(path, NULL), "\"paving paved");
    assert_non_null(at);
    at = strchr(strstr(at, "\"positions\""), '[');
    int count = 0;
    while (*at != ']' && count < limit)
        values[count++] = strtod(at + 1, &at);
    return count;
}

static void a_made_floor_on_a_mesh_terrain_keeps_its_outline(void **state) {
    (void)state;
    static const float corners[] = {-9.01F, 0, -9.01F, -9.01F, 0, 99.01F, 99.01F, 50, -9.01F};
    must_write(FILE_NAME(".bin"), corners, sizeof corners);
    must_write_text(
        FILE_NAME(".gltf"),
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}], "
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], \"accessors\": "
        "[{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}], \"bufferViews\": "
        "[{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"uri\": \"far_origin.bin\", "
        "\"byteLength\": 36}]}");
    Cooked levels[2];
    double values[2][64] = {0};
    int counts[2];
    const double shift[3] = {700000.013, 0, -600000.021};
    for (int i = 0; i < 2; i++) {
        levels[i] =
            cook_text(0,
                      "{'shapes': {" PEN ", 'slope': {'terrain': 'far_origin.gltf', 'offset': [%.3f, %.3f]}}, " PIECES
                      ", 'rules': {" FENCE ", 'paved': {'on': 'floor', 'shape': 'pen', 'place': 'paving'}}}",
                      i * shift[0], i * shift[2], 0.0, i * shift[0], i * shift[2]);
        counts[i] = read_surface(&levels[i], values[i], 64);
    }
    assert_shifted(&levels[0], &levels[1], shift);
    assert_int_equal(counts[0], 12);
    assert_int_equal(counts[1], 12);
    for (int i = 0; i < 12; i++)
        assert_near(values[1][i], values[0][i], 0.0005);
    cooked_free(&levels[0]);
    cooked_free(&levels[1]);
}

static void a_nudge_moves_one_piece_exactly_and_not_the_origin(void **state) {
    (void)state;
    const char *edits = ", 'edits': 'far_origin.edits.jsonc'";
    remove(FILE_NAME(".edits.jsonc"));
    Cooked before = cook_text(0, FENCED, 500010.0, 500010.0, 0.0, edits);
    char key[17];
    snprintf(key, sizeof key, "%016" PRIx64, before.placed[0].key);
    must_edit(&before, NULL, (StrewEdit){STREW_NUDGE, key, .nudge = {0.004, 0, 0}});
    Cooked after = cook_text(0, FENCED, 500010.0, 500010.0, 0.0, edits);
    assert_origin(after.level, 500000, 0, 500000);
    assert_int_equal(differences(&before, &after), 1);
    assert_near(after.placed[0].position[0] - before.placed[0].position[0], 0.004, 1e-4);
    cooked_free(&before);
    cooked_free(&after);
}

/* A second pen draws the middle of the level 2 km east, and leaves the first where it is. */
static void cooking_again_about_another_origin_moves_nothing(void **state) {
    (void)state;
    Cooked before = fenced(500010, 0, 0);
    Cooked fresh = cook_text(0,
                             "{'shapes': {" PEN ", 'fold': {'circle': 9, 'offset': [504000, 0]}}, " PIECES
                             ", 'rules': {" FENCE ", 'fold': {'on': 'wall', 'shape': 'fold', 'pattern': '<Fence>'}}}",
                             500010.0, 0.0, 0.0);
    StrewLevel *first = strew_recook(NULL, before.ruleset, NULL, NULL),
               *second = strew_recook(first, fresh.ruleset, NULL, NULL);
    assert_origin(second, 502000, 0, 0);
    assert_int_equal(strew_level_hash(second), strew_level_hash(fresh.level));
    StrewChanges *changes = strew_changes(first, second, NULL);
    assert_int_equal(changes->removed_count, 0);
    assert_int_equal(changes->added_count, cooked_count(&fresh, "fold", NULL));

    const char *paths[] = {FILE_NAME("_old.json"), FILE_NAME("_new.json")};
    assert_true(strew_export(first, paths, 1, NULL, NULL) && strew_export(second, paths + 1, 1, NULL, NULL));
    char *diff = strew_diff(paths[0], paths[1], true, NULL);
    assert_contains(diff, "\"moved\":0");
    assert_contains(diff, "\"origin\":[502000,0,0]");
    strew_text_free(diff);
    strew_changes_free(changes);
    strew_level_free(second);
    strew_level_free(first);
    cooked_free(&before);
    cooked_free(&fresh);
}

static void every_format_has_the_origin(void **state) {
    (void)state;
    static const char *const marks[][2] = {{FILE_NAME("_out.json"), "\"origin\":[500000,0,-20000]"},
                                           {FILE_NAME("_out.gltf"), "\"origin\":[500000,0,-20000]"},
                                           {FILE_NAME("_out.usda"), "translate = (500000,0,-20000)"},
                                           {FILE_NAME("_out.tscn"), "500000,0,-20000)"},
                                           {FILE_NAME("_out.geo"), "500000,0,-20000"},
                                           {FILE_NAME("_out.csv"), "Translation=(X=5000"}};
    Cooked cooked = fenced(500010, 0, -20000);
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        assert_true(strew_export(cooked.level, marks[i], 1, NULL, NULL));
        assert_contains(must_read(marks[i][0], NULL), marks[i][1]);
    }
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(joints_close_at_any_distance_and_height),
                                       cmocka_unit_test(a_tile_keeps_its_corner_and_takes_the_height),
                                       cmocka_unit_test(streets_far_away_have_an_origin),
                                       cmocka_unit_test(a_made_floor_on_a_mesh_terrain_keeps_its_outline),
                                       cmocka_unit_test(a_nudge_moves_one_piece_exactly_and_not_the_origin),
                                       cmocka_unit_test(cooking_again_about_another_origin_moves_nothing),
                                       cmocka_unit_test(every_format_has_the_origin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
