/* Heightmaps and weight images, read as each engine reads them and held against the level's own triangles. */
#include "geometry/noise.h"
#include "tests/landscape/ground.h"
#include "tests/support/files.h"

#include <cjson/cJSON.h>
#include <spng.h>

#define FOLDER STREW_SCRATCH_FOLDER "/heightmap-export/"
#define RULES                                                                                                          \
    GROUNDS                                                                                                            \
    ", 'rules': {'grass': {'on': 'floor', 'shape': 'land', 'place': 'earth'%s}, 'ground rock': {'on': 'floor', "       \
    "'shape': 'land', 'place': 'paint', 'where': {'altitude': [9, 99]}}, 'paving': {'on': 'floor', 'shape': "          \
    "'road', 'place': 'earth'}, 'deck': {'on': 'floor', 'shape': 'bridge', 'place': 'earth'}}"
#define PATHS                                                                                                          \
    "'road': {'path': [[-5, 12], [20, 25], [60, 14]], 'width': 5, 'flatten': 3}, 'bridge': {'path': [[0, 5], [30, "    \
    "5]], "                                                                                                            \
    "'width': 4, 'level': 6}"

typedef struct {
    int width, depth;
    uint16_t *values;
} Pixels;

typedef struct {
    cJSON *settings;
    Pixels heights, weights[4];
    const char *rules[4];
    int count;
    bool is_unity;
} Import;

static Pixels read_png(const char *path, int bits) {
    int size;
    const char *bytes = must_read(path, &size);
    spng_ctx *context = spng_ctx_new(0);
    struct spng_ihdr header;
    assert_false(spng_set_png_buffer(context, bytes, (size_t)size) || spng_get_ihdr(context, &header));
    assert_true(header.bit_depth == bits && header.color_type == SPNG_COLOR_TYPE_GRAYSCALE);
    const size_t count = (size_t)header.width * header.height;
    Pixels pixels = {(int)header.width, (int)header.height, ALLOCATE(arena, uint16_t, (int64_t)count)};
    uint8_t *raw = ALLOCATE(arena, uint8_t, 2 * (int64_t)count);
    assert_int_equal(spng_decode_image(context, raw, count * (size_t)bits / 8, SPNG_FMT_RAW, 0), 0);
    for (size_t i = 0; i < count; i++)
        pixels.values[i] = (uint16_t)(bits == 8 ? raw[i] : raw[2 * i] << 8 | raw[2 * i + 1]);
    spng_ctx_free(context);
    return pixels;
}

static Pixels read_raw(const char *path) {
    int size;
    const uint8_t *bytes = (const uint8_t *)must_read(path, &size);
    const int side = (int)sqrt((double)size / 2);
    assert_int_equal(2 * side * side, size);
    Pixels pixels = {side, side, ALLOCATE(arena, uint16_t, (int64_t)side * side)};
    for (size_t i = 0; i < (size_t)size / 2; i++)
        pixels.values[i] = (uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8);
    return pixels;
}

static void delete_json(void *json) {
    cJSON_Delete(json);
}

static Import export_and_read(const Cooked *cooked, const char *extension) {
    const char *path = strewi_format(arena, FOLDER "land.%s", extension);
    assert_true(strew_export(cooked->level, &path, 1, NULL, NULL));
    Import import = {cJSON_Parse(must_read(strewi_format(arena, FOLDER "land_%s/import.json", extension), NULL)),
                     strcmp(extension, "png") == 0 ? read_png(path, 16) : read_raw(path),
                     .is_unity = strcmp(extension, "raw") == 0};
    assert_non_null(import.settings);
    strewi_arena_defer(arena, delete_json, import.settings);
    for (const cJSON *layer = cJSON_GetObjectItem(import.settings, "layers")->child; layer; layer = layer->next) {
        assert_between(import.count, 0, 3);
        import.rules[import.count] = cJSON_GetObjectItem(layer, "rule")->valuestring;
        import.weights[import.count] = read_png(
            strewi_format(arena, FOLDER "land_%s/%s", extension, cJSON_GetObjectItem(layer, "image")->valuestring), 8);
        assert_true(import.weights[import.count].width == import.heights.width &&
                    import.weights[import.count].depth == import.heights.depth);
        import.count++;
    }
    return import;
}

static double setting(const Import *import, const char *name, int index) {
    const cJSON *value = cJSON_GetObjectItem(import->settings, name);
    return (index < 0 ? value : cJSON_GetArrayItem(value, index))->valuedouble;
}

/* Where the engine puts a pixel, in Strew's axes. */
static void place_pixel(const Import *import, int column, int row, double at[3]) {
    const double value = import->heights.values[row * import->heights.width + column], last = import->heights.width - 1;
    if (import->is_unity) {
        at[0] = -(setting(import, "position", 0) + setting(import, "size", 0) * column / last);
        at[1] = setting(import, "position", 1) + setting(import, "size", 1) * value / 65535;
        at[2] = setting(import, "position", 2) + setting(import, "size", 2) * row / last;
    } else {
        at[0] = (setting(import, "location", 0) + setting(import, "scale", 0) * column) / 100;
        at[1] = (setting(import, "location", 2) + setting(import, "scale", 2) * (value - 32768) / 128) / 100;
        at[2] = (setting(import, "location", 1) + setting(import, "scale", 1) * row) / 100;
    }
}

/* The rows of a texture in Unity start at its foot. */
static int weight_at(const Import *import, int layer, int column, int row) {
    const Pixels *weights = &import->weights[layer];
    return weights->values[(import->is_unity ? weights->depth - 1 - row : row) * weights->width + column];
}

static void assert_size_is_taken(const Import *import) {
    const int across = import->heights.width - 1, down = import->heights.depth - 1;
    if (import->is_unity) {
        assert_true(across >= 32 && across <= 4096 && !(across & (across - 1)));
        return;
    }
    const int section = (int)setting(import, "section_size", -1), sections = (int)setting(import, "sections", -1);
    assert_true(section >= 7 && section <= 255 && !(section & (section + 1)) && (sections == 1 || sections == 2));
    assert_int_equal(across, section * sections * (int)setting(import, "components", 0));
    assert_int_equal(down, section * sections * (int)setting(import, "components", 1));
}

/* The rule whose mesh is on top, or NULL. */
static const char *rule_at(const Faces *paving, const Faces *ground, double x, double z) {
    const Face *face;
    return faces_at(paving, x, z, &face) || faces_at(ground, x, z, &face) ? face->rule : NULL;
}

static void images_show_the_ground_where_each_engine_puts_it(void **state) {
    (void)state;
    static const char *const extensions[] = {"png", "raw", "r16"};
    for (int seed = 0; seed < 9; seed++) {
        Dice dice = {(uint64_t)seed};
        const int east = 40 + dice_roll(&dice, 40), south = 35 + dice_roll(&dice, 30), size = 20 + dice_roll(&dice, 30);
        const bool leaves_gaps = seed % 2;
        Cooked cooked = cook_text(
            0,
            "{'shapes': {'land': {'terrain': 'noise', 'noise': %d, 'bounds': [[-10, -4], [%d, %d]], 'height': "
            "[-3, 18], 'resolution': %g}, " PATHS "}, " RULES "}",
            size, east, south, seed < 5 ? 1 : 0.7, leaves_gaps ? ", 'where': {'altitude': [-99, 6]}" : "");
        Cooked plain = cook_text(
            0,
            "{'shapes': {'land': {'terrain': 'noise', 'noise': %d, 'bounds': [[-10, -4], [%d, %d]], 'height': "
            "[-3, 18], 'resolution': %g}, " PATHS "}, " RULES "}",
            size, east, south, seed < 5 ? 1 : 0.7, "");
        const Import import = export_and_read(&cooked, extensions[seed % 3]);
        const Faces all = faces_of(&plain, "gr"), ground = faces_of(&cooked, "gr"),
                    paving = faces_of(&cooked, "paving");
        int pure[4] = {0};
        assert_size_is_taken(&import);
        assert_int_equal(import.count, 3 + leaves_gaps);
        for (int i = 0; i < import.heights.width * import.heights.depth; i++) {
            const int column = i % import.heights.width, row = i / import.heights.width;
            double at[3];
            const Face *face;
            place_pixel(&import, column, row, at);
            assert_true(at[0] > -10.001 && at[0] < east + 0.001 && at[2] > -4.001 && at[2] < south + 0.001);
            if (faces_at(&all, at[0], at[2], &face) && face_area(face) > 1e-3)
                assert_near(at[1], face_height(face, at[0], at[2]), 1e-3);
            int sum = 0;
            for (int layer = 0; layer < import.count; layer++) {
                sum += weight_at(&import, layer, column, row);
                if (weight_at(&import, layer, column, row) < 255 || !face)
                    continue;
                const char *rule = rule_at(&paving, &ground, at[0], at[2]), *own = import.rules[layer];
                const bool agrees = rule && own ? strcmp(rule, own) == 0 : rule == own;
                /* An island can hide among four samples. */
                pure[layer] += agrees ? 1 : -50;
            }
            assert_int_equal(sum, 255);
        }
        for (int layer = 0; layer < import.count; layer++)
            assert_true(pure[layer] > 0);
        cooked_free(&cooked);
        cooked_free(&plain);
    }
}

static void strew_reads_back_what_it_wrote(void **state) {
    (void)state;
    static const char *const extensions[] = {"png", "r16", "raw"};
    for (int i = 0; i < 3; i++) {
        Cooked cooked = cook_text(
            0,
            "{'shapes': {'land': {'terrain': 'noise', 'noise': 30, 'bounds': [[0, 0], [%d, %d]], 'height': 20, "
            "'resolution': 1}, " PATHS "}, " RULES "}",
            i < 2 ? 62 : 64, i < 2 ? 62 : 64, "");
        const Import import = export_and_read(&cooked, extensions[i]);
        cJSON *shape = cJSON_GetObjectItem(import.settings, "shape");
        cJSON_ReplaceItemInObject(shape, "terrain",
                                  cJSON_CreateString(strewi_format(arena, "heightmap-export/land.%s", extensions[i])));
        char *text = cJSON_PrintUnformatted(shape);
        Cooked again = cook_text(0,
                                 "{'shapes': {'land': %s}, " GROUNDS
                                 ", 'rules': {'all': {'on': 'floor', 'shape': 'land', 'place': 'earth'}}}",
                                 text);
        cJSON_free(text);
        assert_string_equal(again.messages, "");
        const Faces before = faces_of(&cooked, "gr"), after = faces_of(&again, "all");
        assert_int_equal(after.faces.count, i < 2 ? 2 * 62 * 62 : 2 * 64 * 64);
        for (int j = 0; j < before.faces.count; j++) {
            const double *at = before.faces.items[j].corners[0];
            const Face *face;
            assert_true(faces_at(&after, at[0], at[2], &face));
            assert_near(face_height(face, at[0], at[2]), at[1], 3e-4);
        }
        cooked_free(&cooked);
        cooked_free(&again);
    }
}

static void tiles_share_their_edges_and_their_range(void **state) {
    (void)state;
    Import tiles[3];
    for (int i = 0; i < 3; i++) {
        Cooked cooked = try_cook(
            &(StrewCookOptions){.has_tile = true, -(i == 1), -(i == 2)},
            "{'tile': 40, 'shapes': {'land': {'terrain': 'noise', 'noise': 25, 'height': 20, 'resolution': 0.9}, " PATHS
            "}, " RULES "}",
            "");
        assert_string_equal(cooked.messages, "");
        tiles[i] = export_and_read(&cooked, "png");
        assert_size_is_taken(&tiles[i]);
        assert_true(setting(&tiles[i], "scale", 2) == setting(&tiles[0], "scale", 2) &&
                    setting(&tiles[i], "location", 2) == setting(&tiles[0], "location", 2));
        assert_near(setting(&tiles[i], "location", 0), i == 1 ? -4000 : 0, 0);
        assert_int_equal(tiles[i].count, 3);
        cooked_free(&cooked);
    }
    const ptrdiff_t side = tiles[0].heights.width;
    for (int layer = -1; layer < 3; layer++) {
        const uint16_t *values[3];
        for (int i = 0; i < 3; i++)
            values[i] = layer < 0 ? tiles[i].heights.values : tiles[i].weights[layer].values;
        for (ptrdiff_t i = 0; i < side; i++) {
            assert_int_equal(values[0][i * side], values[1][i * side + side - 1]);
            assert_int_equal(values[0][i], values[2][(side - 1) * side + i]);
        }
    }
}

static void only_a_file_that_holds_triangles_has_them_made(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0,
                  "{'tile': 32, 'shapes': {'land': {'terrain': 'noise', 'noise': 30, 'bounds': [[0, 0], [63, 63]], "
                  "'height': 20, 'resolution': 1}, " PATHS "}, " RULES "}",
                  "");
    const char *const paths[] = {FOLDER "only.png", FOLDER "only.csv", FOLDER "only.json"};
    for (int i = 0; i < 3; i++) {
        StrewLevel *level = strew_cook_to_files(cooked.ruleset, NULL, paths, i == 2 ? 3 : 2,
                                                &(StrewExportOptions){.all_meshes = i == 1}, NULL);
        assert_true(level && strew_level_hash(level) == strew_level_hash(cooked.level));
        assert_int_equal(strew_entity(level, strew_entity_count(level) - 1).index_count > 0, i > 0);
        assert_contains(strew_export_notes(level), "64 x 64\n");
        assert_contains(strew_export_notes(level), "100, 100, ");
        strew_level_free(level);
    }
    cooked_free(&cooked);
}

static void assert_not_written(const char *shapes, const char *name, const char *part) {
    Cooked cooked = cook_text(0, "{'shapes': {%s}}", shapes);
    StrewDiagnostics *said = strew_diagnostics_create();
    const char *path = strewi_format(arena, FOLDER "%s", name);
    assert_int_equal(strew_export(cooked.level, &path, 1, NULL, said), !part);
    if (part)
        assert_contains(strew_diagnostic(said, 0).message, part);
    strew_diagnostics_free(said);
    cooked_free(&cooked);
}

static void what_no_engine_would_take_is_refused(void **state) {
    (void)state;
    static const char two[] =
        "'hill': {'terrain': 'noise', 'noise': 9, 'bounds': [[0, 0], [9, 9]], 'height': 5}, 'dale': "
        "{'terrain': 'noise', 'noise': 9, 'height': 5}";
    assert_not_written("", "none.png", "no terrain");
    assert_not_written(two, "other.png", "dale or hill");
    assert_not_written(two, "hill-2.png", NULL);
    assert_not_written(two, "dale.r16", "without end");
    assert_not_written(
        "'a': {'terrain': 'noise', 'noise': 9, 'bounds': [[0, 0], [5000, 9]], 'height': 5, 'resolution': 1}",
        "wide.raw", "Unity takes 4097 at most");
}

static void noise_is_the_same_a_row_at_a_time(void **state) {
    (void)state;
    Dice dice = {1};
    for (int i = 0; i < 200; i++) {
        const Noise noise = {dice_between(&dice, 0.01, 300), 0.5, 1 + i % 6};
        const double step = dice_between(&dice, 0, 4), start = dice_between(&dice, -1, 1) * (i % 10 ? 1e3 : 1e12);
        Vec2 spots[NOISE_VALUES_AT_ONCE];
        double values[NOISE_VALUES_AT_ONCE];
        for (int j = 0; j < NOISE_VALUES_AT_ONCE; j++)
            spots[j] = (Vec2){start + j * step, i};
        strewi_noise_values(&noise, (uint64_t)i, spots, 1 + i, values);
        for (int j = 0; j <= i; j++)
            assert_true(values[j] == strewi_noise_value(&noise, (uint64_t)i, spots[j]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(images_show_the_ground_where_each_engine_puts_it),
                                       TEST(strew_reads_back_what_it_wrote),
                                       TEST(tiles_share_their_edges_and_their_range),
                                       TEST(only_a_file_that_holds_triangles_has_them_made),
                                       TEST(what_no_engine_would_take_is_refused),
                                       TEST(noise_is_the_same_a_row_at_a_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
