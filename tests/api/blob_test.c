/* What a plan blob notices of meshes and shape files, with a tile at either end. */
#include "base/files/file.h"
#include "base/files/png.h"
#include "strew.h"
#include "tests/arena_fixture.h"
#include "tests/support/files.h"

#define FIXTURES STREW_SOURCE_FOLDER "/tests/fixtures/blob"
#define FOLDER STREW_SCRATCH_FOLDER "/blob"

enum { BLOB_SIZE = 31 };

typedef struct {
    uint8_t bytes[BLOB_SIZE];
} Saved;

/* Each pair is of the whole level and of its tile 0,0, with seed 77. */
static const StrewCookOptions extents[2] = {{.has_seed = true, .seed = 77},
                                            {.has_seed = true, .seed = 77, .has_tile = true}};
static const uint64_t hashes[2] = {0x7642a0fabaddd8c8, 0x4fa65c5aa2a8786a};
static const char *const first_version[2] = {"535001e279c8eef3c3506cc8d8ddbafaa042764d00000000000000896285b3",
                                             "535001e279c8eef3c3506c00000000000000004d00000000000000ef09913c"};
static const char *const second_version[2] = {"535002e279c8eee2baa75ec8d8ddbafaa042764d0000000000000048552b56",
                                              "535002e279c8eee2baa75e00000000000000004d00000000000000230c6c92"};

static Saved from_digits(const char *digits) {
    Saved saved;
    for (size_t i = 0; i < BLOB_SIZE; i++)
        saved.bytes[i] = (uint8_t)strtol((const char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    return saved;
}

static void free_ruleset(void *ruleset) {
    strew_ruleset_free(ruleset);
}

static const StrewRuleset *load(const char *path, const char *set) {
    StrewRuleset *ruleset = strew_load_file(path, &(StrewLoadOptions){&set, set != NULL}, NULL);
    assert_non_null(ruleset);
    strewi_arena_defer(arena, free_ruleset, ruleset);
    return ruleset;
}

typedef struct {
    const char *file, *from, *to;
} Change;

/* A copy of the fixtures in another folder. */
static const StrewRuleset *load_changed(Change change, const char *set) {
    static const char *const names[] = {"level.jsonc", "hall.gltf", "crate.gltf", "yard.svg"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *text = must_read(strewi_path_join(arena, FIXTURES, names[i]), NULL);
        if (change.file && strcmp(names[i], change.file) == 0) {
            const char *at = strstr(text, change.from);
            assert_non_null(at);
            text = strewi_format(arena, "%.*s%s%s", (int)(at - text), text, change.to, at + strlen(change.from));
        }
        must_write_text(strewi_path_join(arena, FOLDER, names[i]), text);
    }
    return load(FOLDER "/level.jsonc", set);
}

static Saved save(const StrewRuleset *ruleset, int extent) {
    Saved saved;
    StrewLevel *level = strew_cook(ruleset, &extents[extent], NULL);
    assert_non_null(level);
    assert_int_equal(strew_level_blob(level, saved.bytes, BLOB_SIZE), BLOB_SIZE);
    strew_level_free(level);
    return saved;
}

/* The level's hash, or 0 if the blob is refused for its meshes. */
static uint64_t open_saved(const StrewRuleset *ruleset, Saved saved, int extent) {
    StrewDiagnostics *said = strew_diagnostics_create();
    StrewLevel *level = strew_cook_blob(ruleset, saved.bytes, BLOB_SIZE, &extents[extent], said);
    uint64_t hash = level ? strew_level_hash(level) : 0;
    if (!level)
        assert_contains(strew_diagnostic(said, strew_diagnostic_count(said) - 1).message, "meshes");
    strew_level_free(level);
    strew_diagnostics_free(said);
    return hash;
}

static void saved_blobs_of_each_version_open(void **state) {
    (void)state;
    const StrewRuleset *ruleset = load(FIXTURES "/level.jsonc", NULL);
    for (int from = 0; from < 2; from++) {
        Saved made = save(ruleset, from), expected = from_digits(second_version[from]);
        assert_memory_equal(made.bytes, expected.bytes, BLOB_SIZE);
        for (int to = 0; to < 2; to++) {
            assert_int_equal(open_saved(ruleset, from_digits(first_version[from]), to), hashes[to]);
            assert_int_equal(open_saved(ruleset, made, to), hashes[to]);
        }
    }
}

static void a_change_that_moves_things_is_refused(void **state) {
    (void)state;
    static const Change changes[] = {
        {"crate.gltf", "[0,1,0]", "[0,2,0]"},
        {"hall.gltf", "[0,0,0.25]", "[0,0,0.75]"},
        {"hall.gltf", "[0.5,0,0]", "[0.25,0,0]"},
        {"hall.gltf", "[0,0.6,0,0.8]", "[0,0.8,0,0.6]"},
        {"hall.gltf", "marker_loot", "loot"},
        {"hall.gltf", "[2,0,0]", "[-2,0,0]"},
        {"hall.gltf", "\"socket\":\"a\"", "\"socket\":\"b\""},
        {"yard.svg", "30,20", "20,10"},
    };
    for (int i = 0; i < COUNT_OF(changes); i++) {
        const StrewRuleset *ruleset = load_changed(changes[i], NULL);
        for (int ends = 1; ends < 4; ends++)
            assert_int_equal(open_saved(ruleset, from_digits(second_version[ends / 2]), ends % 2), 0);
    }
}

static void other_folders_names_and_line_ends_are_accepted(void **state) {
    (void)state;
    static const Change changes[] = {
        {"crate.gltf", "\"one\"", "\"another\""}, {"hall.gltf", "group", "things"}, {"yard.svg", "\n", "\r\n"}};
    for (int i = 0; i < COUNT_OF(changes); i++) {
        const StrewRuleset *ruleset = load_changed(changes[i], NULL);
        for (int ends = 0; ends < 4; ends++)
            assert_int_equal(open_saved(ruleset, from_digits(second_version[ends / 2]), ends % 2), hashes[ends % 2]);
    }
}

static void between_whole_levels_only_the_result_counts(void **state) {
    (void)state;
    const StrewRuleset *ruleset =
        load_changed((Change){"hall.gltf", "\"mesh\":0", "\"mesh\":0,\"scale\":[1,2,1]"}, NULL);
    Saved saved = from_digits(second_version[0]);
    assert_int_equal(open_saved(ruleset, saved, 1), 0);
    assert_int_equal(open_saved(ruleset, saved, 0), hashes[0]);
}

static const StrewRuleset *load_with_picture(uint8_t last_row, const char *set) {
    size_t size;
    const void *bytes = strewi_png_encode(arena, (const uint8_t[]){0x1b, 0x1b, 0x1b, last_row}, 4, 4,
                                          (const uint32_t[]){0xff000000, 0xff555555, 0xffaaaaaa, 0xffffffff}, &size);
    must_write(FOLDER "/picture.png", bytes, size);
    return load_changed((Change){0}, set);
}

static void a_changed_pixel_is_refused(void **state) {
    (void)state;
    static const char *const sets[] = {
        "shapes.wet={\"mask\": \"" FOLDER "/picture.png\", \"bounds\": [[0, 0], [32, 32]]}",
        "shapes.land={\"terrain\": \"" FOLDER "/picture.png\", \"bounds\": [[0, 0], [32, 32]], \"height\": 2}"};
    for (int i = 0; i < COUNT_OF(sets); i++) {
        Saved saved = save(load_with_picture(0x1b, sets[i]), 1);
        assert_int_not_equal(open_saved(load_with_picture(0x1b, sets[i]), saved, 1), 0);
        assert_int_equal(open_saved(load_with_picture(0x1a, sets[i]), saved, 1), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(saved_blobs_of_each_version_open), TEST(a_change_that_moves_things_is_refused),
        TEST(other_folders_names_and_line_ends_are_accepted), TEST(between_whole_levels_only_the_result_counts),
        TEST(a_changed_pixel_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
