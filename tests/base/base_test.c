#include "base/files/file.h"
#include "base/files/outputs.h"
#include "base/hash.h"
#include "base/space/transform.h"
#include "base/table.h"
#include "base/text/number_texts.h"
#include "tests/arena_fixture.h"

#include <errno.h>
#include <float.h>

#define RADIANS(degrees) ((degrees) * (3.14159265358979323846 / 180))

static const Source *source_of(const char *text) {
    Source *source = ALLOCATE(arena, Source, 1);
    *source = (Source){"a.jsonc", text, (int)strlen(text)};
    return source;
}

static const Json *parse(const char *text) {
    strewi_diagnostics_clear(&diagnostics);
    return strewi_json_parse(arena, &diagnostics, source_of(text));
}

static const char *text_of(const Writer *writer) {
    return strewi_copy(arena, writer->bytes, writer->used);
}

static const char *rewrite(const char *text) {
    const Json *json = parse(text);
    assert_non_null(json);
    assert_int_equal(diagnostics.count, 0);
    Writer writer = {.arena = arena};
    strewi_write_json(&writer, json);
    return text_of(&writer);
}

static void json_takes_comments_trailing_commas_and_windows_text(void **state) {
    (void)state;
    assert_string_equal(rewrite("// a\n{/* \" */ \"a\": [1, 2, /* ] */ ], // }\n \"b\": {\"c\": null,},} // end"),
                        "{\"a\":[1,2],\"b\":{\"c\":null}}");
    assert_string_equal(rewrite("\xef\xbb\xbf{\r\n\"a\": true, // b\r\n\"c\": false\r\n}\r\n"),
                        "{\"a\":true,\"c\":false}");
    assert_string_equal(rewrite("[\"a\\\\\", \"b // c /* d */,]\", [], {}]"), "[\"a\\\\\",\"b // c /* d */,]\",[],{}]");
    assert_string_equal(rewrite("\"\\u00e9\\n\\\"\""), "\"é\\u000a\\\"\"");
    assert_string_equal(rewrite("[0.1, -1e+5, 0.30000000000000004, 1e300]"),
                        "[0.1,-100000,0.30000000000000004,1e+300]");
}

static void json_remembers_where_values_were_written(void **state) {
    (void)state;
    const char *text =
        "\xef\xbb\xbf{ // \"x\"\r\n \"a\\\"\": [[], -1.5, /* 7 */ true,], \"b\": \"\\u00e9\\ud83d\\ude00\\t!\" }";
    const Json *json = parse(text), *list = strewi_json_get(json, "a\""), *string = strewi_json_get(json, "b");
    assert_non_null(list);
    assert_non_null(string);
    assert_int_equal(json->location.offset, 3);
    assert_ptr_equal(text + list->key_location.offset, strstr(text, "\"a"));
    assert_ptr_equal(text + list->location.offset, strstr(text, "[["));
    assert_ptr_equal(text + list->items[1].location.offset, strstr(text, "-1.5"));
    assert_ptr_equal(text + list->items[2].location.offset, strstr(text, "true"));
    assert_ptr_equal(text + strewi_json_location_within(string, 7).offset, strchr(text, '!'));
    assert_null(strewi_json_get(json, "B"));
    assert_null(strewi_json_get(list, "b"));
}

static void each_json_mistake_has_its_message_and_place(void **state) {
    (void)state;
    static const char *const corpus[][2] = {
        {"", ":1:1: error: there is nothing here"},
        {"// only this", ":1:1: error: there is nothing here"},
        {"{\"a\": \"caf\xe9\"}", ":1:11: error: this file is not UTF-8"},
        {"\xff\xfe{", ":1:1: error: this file is not UTF-8"},
        {"{\"a\": \"b\n}", ":1:7: error: this string has no closing quote"},
        {"\"C:\\kits\"", ":1:4: error: this backslash starts no valid escape"},
        {"\"\\u0000\"", ":1:2: error: this backslash starts no valid escape"},
        {"\"\\u12\"", ":1:2: error: this backslash starts no valid escape"},
        {"\"a\\", ":1:3: error: this backslash starts no valid escape"},
        {"[1] /* a", ":1:5: error: this comment is never closed"},
        {"{'a': 1}", ":1:2: error: strings need straight double quotes"},
        {"[“a”]", ":1:2: error: strings need straight double quotes"},
        {"{a: 1}", ":1:2: error: expected a field name in double quotes"},
        {"{,}", ":1:2: error: expected a field name in double quotes"},
        {"{\"a\" 1}", ":1:6: error: expected : after the field name"},
        {"{\"a\": }", ":1:7: error: expected a value"},
        {"[1,,2]", ":1:4: error: expected a value"},
        {"{\"a\": 1\r\n \"b\": 2}", ":2:2: error: expected , or }"},
        {"[\"é\" 2]", ":1:6: error: expected , or ]"},
        {"[1}", ":1:3: error: expected , or ]"},
        {"{}}", ":1:3: error: unexpected text after the end"},
        {"{\"a\": [1,\n", ":1:7: error: this bracket is never closed"},
        {"[tru]", ":1:2: error: this is not a valid value"},
        {"[\"a\\ud800\"]", ":1:4: error: this escape is half of a surrogate pair"},
        {"[1e999]", ":1:2: error: this number is too large"},
    };
    for (int i = 0; i < COUNT_OF(corpus); i++) {
        parse(corpus[i][0]);
        assert_int_equal(diagnostics.error_count, 1);
        assert_contains(diagnostics.items[0].text, corpus[i][1]);
    }
}

static void json_nests_64_deep(void **state) {
    (void)state;
    char text[131] = "";
    memset(text, '[', 65);
    memset(text + 65, ']', 64);
    assert_non_null(parse(text + 1));
    text[129] = ']';
    assert_null(parse(text));
    assert_contains(diagnostics.items[0].text, ":1:65: error: this is nested more than 64 deep");
}

static void a_field_written_twice_is_an_error(void **state) {
    (void)state;
    assert_non_null(parse("{\"a\": {\"a\": 1, \"b\": 2}, \"b\": 3,\n\"a\": 4}"));
    assert_int_equal(diagnostics.error_count, 1);
    assert_contains(diagnostics.items[0].text, ":2:1: error: \"a\" is written twice");
}

static void json_cut_short_anywhere_is_an_error(void **state) {
    (void)state;
    const char *text = "{\"é\\u00e9\\\\\": [1.5e3, /* a */ true, {\"b\": null},], // c\n}";
    for (size_t size = 0; size < strlen(text); size++) {
        assert_null(parse(strewi_copy(arena, text, size)));
        assert_int_equal(diagnostics.error_count, 1);
    }
}

static void numbers_are_short_text(void **state) {
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "0"},
                 {-12, "-12"},
                 {0.1F, "0.1"},
                 {0.70710678, "0.707107"},
                 {0.99999999, "1"},
                 {1234.56789, "1234.5679"},
                 {-0.00012345, "-0.00012345"},
                 {-1e-12, "0"},
                 {1e13, "10000000000000"},
                 {2e15, "2000000000000000"},
                 {NAN, "0"},
                 {INFINITY, "0"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(NUMBER_TEXT(cases[i].value), cases[i].text);
    for (uint64_t i = 0; i < 20000; i++) {
        double value = ldexp(unit_of(hash_join(1, i)) - 0.5, (int)(i % 120) - 30);
        assert_near(strtod(NUMBER_TEXT(value), NULL), value, fabs(value) * 5e-5 + 5e-11);
    }
    assert_near(strtod(NUMBER_TEXT(-DBL_MAX), NULL) / DBL_MAX, -1, 1e-12);
}

static void a_diagnostic_shows_its_line_and_a_caret(void **state) {
    (void)state;
    const Source *source = source_of("one\r\n\té \x1b two\r\nthree");
    assert_false(strewi_error(&diagnostics, (Location){source, 11}, "no %s", "good"));
    strewi_warning(&diagnostics, (Location){&(Source){"kit.glb", NULL, 0}, 9}, "odd");
    strewi_error(&diagnostics, NOWHERE, "alone");
    assert_string_equal(diagnostics.items[0].text, "a.jsonc:2:6: error: no good\n   é   two\n       ^\n");
    assert_string_equal(diagnostics.items[0].message, "no good");
    assert_string_equal(diagnostics.items[1].text, "kit.glb: warning: odd\n");
    assert_string_equal(diagnostics.items[2].text, "strew: error: alone\n");
    assert_int_equal(diagnostics.error_count, 2);
}

static void a_long_line_is_cut_around_the_caret(void **state) {
    (void)state;
    strewi_error(&diagnostics, (Location){source_of(strewi_format(arena, "%5000s%5000s", "!", "")), 4999}, "here");
    assert_string_equal(diagnostics.items[0].text,
                        strewi_format(arena, "a.jsonc:1:5000: error: here\n%103s%99s\n%103s\n", "!", "", "^"));
}

static void repeats_are_dropped_and_warnings_leave_room_for_errors(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++)
        strewi_error(&diagnostics, NOWHERE, "again");
    assert_int_equal(diagnostics.count, 1);
    for (int i = 0; i < 300; i++)
        strewi_warning(&diagnostics, NOWHERE, "%d", i);
    for (int i = 0; i < 300; i++)
        strewi_error(&diagnostics, NOWHERE, "%d", i);
    assert_int_equal(diagnostics.count, 200);
    assert_true(diagnostics.items[199].is_error);
    assert_int_equal(diagnostics.error_count, 302);
}

static const char *suggest(const char *misspelt) {
    const char *const names[] = {"floor", "wall", "ball", "chance"};
    Suggestion suggestion = {.misspelt = misspelt};
    for (int i = 0; i < COUNT_OF(names); i++)
        strewi_suggestion_offer(&suggestion, names[i]);
    return strewi_suggestion_text(arena, &suggestion);
}

static void the_nearest_name_is_suggested(void **state) {
    (void)state;
    assert_string_equal(suggest("chnace"), "; did you mean \"chance\"?");
    assert_string_equal(suggest("WALL"), "; did you mean \"wall\"?");
    assert_string_equal(suggest("tall"), "; did you mean \"ball\"?");
    assert_string_equal(suggest("ceiling"), "");
}

static void trigonometry_agrees_with_libm(void **state) {
    (void)state;
    for (int i = -20000; i <= 20000; i++) {
        double degrees = i * 0.0371, sine, cosine;
        sine_and_cosine(degrees, &sine, &cosine);
        assert_near(sine, sin(RADIANS(degrees)), 1e-9);
        assert_near(cosine, cos(RADIANS(degrees)), 1e-9);
        assert_near(RADIANS(yaw_towards(3 * sine, 3 * cosine)), atan2(sine, cosine), 1e-12);
    }
}

static void assert_vector(Vector value, float x, float y, float z, double tolerance) {
    assert_near(value.x, x, tolerance);
    assert_near(value.y, y, tolerance);
    assert_near(value.z, z, tolerance);
}

static void quarter_turns_are_exact(void **state) {
    (void)state;
    const float east[] = {0, 1, 0, -1}, south[] = {1, 0, -1, 0};
    for (int turns = -8; turns <= 8; turns++) {
        unsigned side = (unsigned)turns & 3;
        assert_vector(quaternion_rotate(quaternion_from_yaw(90 * turns), vector(0, 0, 1)), east[side], 0, south[side],
                      0);
        assert_vector(quaternion_rotate(quaternion_from_turns(turns), vector(0, 0, 1)), east[side], 0, south[side], 0);
    }
}

static void transforms_apply_in_the_stated_order(void **state) {
    (void)state;
    assert_vector(quaternion_rotate(strewi_quaternion_from_angles(vector(90, 90, 90)), vector(1, 2, 3)), 3, 2, -1,
                  1e-6);
    assert_vector(strewi_scale_within(quaternion_from_turns(1), vector(2, 3, 4)), 4, 3, 2, 0);
    Box box = strewi_box_transform((Box){vector(0, 0, 0), vector(1, 2, 3)}, vector(10, 0, 0), quaternion_from_turns(1),
                                   vector(2, 1, 1));
    assert_vector(box.min, 10, 0, -2, 0);
    assert_vector(box.max, 13, 2, 0, 0);
}

static int pick(uint64_t key, const float *weights, int count) {
    int best = 0;
    float min = INFINITY;
    for (int i = 0; i < count; i++) {
        float score = exponential_of((uint32_t)draw_bits(hash_join(7, (uint64_t)i), hash_mix(key))) / weights[i];
        best = score < min ? i : best;
        min = score < min ? score : min;
    }
    return best;
}

static void picks_follow_their_weights(void **state) {
    (void)state;
    enum { DRAWS = 400000 };
    const float weights[] = {80, 15, 4.9F, 0.1F}, changed[] = {80, 40, 4.9F, 0.1F};
    int counts[4] = {0};
    for (uint64_t key = 0; key < DRAWS; key++) {
        int before = pick(key, weights, 4), after = pick(key, changed, 4);
        counts[before]++;
        assert_true(after == before || after == 1);
    }
    for (int i = 0; i < 4; i++) {
        double expected = DRAWS * weights[i] / 100;
        assert_near(counts[i], expected, 4 * sqrt(expected));
    }
    assert_between(exponential_of(UINT32_MAX), 1e-8, 1e-6);
    assert_near(exponential_of(0), 24, 0.001);
}

static void a_table_keeps_its_values_as_it_grows(void **state) {
    (void)state;
    Table table = {0};
    for (int i = 0; i < 1000; i++)
        strewi_table_set(arena, &table, hash_mix((uint64_t)i % 700), i);
    for (int i = 0; i < 1000; i++)
        assert_int_equal(table_get(&table, hash_mix((uint64_t)i)), i < 300 ? i + 700 : i < 700 ? i : -1);
    strewi_table_clear(&table);
    assert_int_equal(table_get(&table, hash_mix(1)), -1);
}

static void allocations_are_zeroed_aligned_and_apart(void **state) {
    (void)state;
    Integers sizes = {0};
    for (int size = 0; size < 6000; size += 37) {
        unsigned char *bytes = ALLOCATE(arena, unsigned char, size);
        assert_int_equal((uintptr_t)bytes % _Alignof(double), 0);
        for (int i = 0; i < size; i++)
            assert_int_equal(bytes[i]++, 0);
        PUSH(arena, sizes, size);
    }
    for (int i = 0; i < sizes.count; i++)
        assert_int_equal(sizes.items[i], i * 37);
}

typedef struct {
    Arena *root;
    int64_t count;
    int releases;
    bool finished;
} Request;

static void count_release(void *request) {
    ((Request *)request)->releases++;
}

static void allocate_in_child(void *context) {
    Request *request = context;
    Arena *child = strewi_arena_create(request->root);
    strewi_arena_defer(child, count_release, request);
    request->finished = ALLOCATE(child, double, request->count) != NULL;
}

static void running_out_of_memory_leaves_and_releases(void **state) {
    (void)state;
    const int64_t counts[] = {100, INT64_MAX, INT64_MAX / 4, -1};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        Request request = {.root = strewi_arena_create(NULL), .count = counts[i]};
        assert_int_equal(strewi_arena_try(request.root, allocate_in_child, &request), i == 0);
        assert_int_equal(request.finished, i == 0);
        assert_int_equal(request.releases, 0);
        strewi_arena_destroy(request.root);
        assert_int_equal(request.releases, 1);
    }
}

static void paths_come_apart_and_join(void **state) {
    (void)state;
    assert_string_equal(strewi_path_join(arena, "kits\\a", "b.glb"), "kits/a/b.glb");
    assert_string_equal(strewi_path_join(arena, "kits/", "b.glb"), "kits/b.glb");
    assert_string_equal(strewi_path_join(arena, "kits", "/b.glb"), "/b.glb");
    assert_string_equal(strewi_path_join(arena, "kits", "C:\\b.glb"), "C:/b.glb");
    assert_string_equal(strewi_path_folder(arena, "a/b/c.glb"), "a/b");
    assert_string_equal(strewi_path_folder(arena, "/c.glb"), "/");
    assert_string_equal(strewi_path_folder(arena, "c.glb"), "");
    assert_string_equal(strewi_path_extension("a.b/c.gltf.glb"), ".glb");
    assert_string_equal(strewi_path_extension("a.b/c"), "");
}

#define FOLDER STREW_SCRATCH_FOLDER "/base"

static const char *contents_of(const char *path) {
    int size;
    const char *problem, *text = strewi_file_read(arena, path, 1 << 24, &size, &problem);
    return text ? text : problem;
}

static Outputs new_outputs(void) {
    return (Outputs){.arena = strewi_arena_create(arena), .diagnostics = &diagnostics};
}

static Writer *open_with(Outputs *outputs, const char *path, const char *text) {
    Writer *writer = strewi_outputs_open(outputs, path);
    assert_non_null(writer);
    write_text(writer, text);
    return writer;
}

static void save(const char *path, const char *text) {
    Outputs outputs = new_outputs();
    open_with(&outputs, path, text);
    assert_true(strewi_outputs_commit(&outputs));
    strewi_arena_destroy(outputs.arena);
}

static void a_writer_patches_and_opens_gaps_in_memory_and_in_files(void **state) {
    (void)state;
    Writer body = {.arena = arena}, memory = {.arena = arena};
    for (int i = 0; i < 120000; i++)
        strewi_write_format(&body, "%d,", i);
    Outputs outputs = new_outputs();
    Writer *writers[] = {&memory, open_with(&outputs, FOLDER "/gap.txt", "")};
    for (int i = 0; i < COUNT_OF(writers); i++) {
        write_text(writers[i], "????");
        write_text(writers[i], text_of(&body));
        write_text(writers[i], "tail");
        strewi_writer_open_gap(writers[i], 4, 3);
        strewi_writer_patch(writers[i], 0, "headgap", 7);
        write_text(writers[i], "end");
        assert_int_equal(writer_size(writers[i]), body.used + 14);
    }
    assert_true(strewi_outputs_commit(&outputs));
    const char *expected = strewi_format(arena, "headgap%stailend", text_of(&body));
    assert_true(strcmp(text_of(&memory), expected) == 0);
    assert_true(strcmp(contents_of(FOLDER "/gap.txt"), expected) == 0);
}

static void a_writer_copies_and_patches_across_what_it_has_flushed(void **state) {
    (void)state;
    Writer memory = {.arena = arena};
    Outputs outputs = new_outputs();
    Writer *writers[] = {&memory, open_with(&outputs, FOLDER "/copies.txt", "")};
    for (int i = 0; i < COUNT_OF(writers); i++) {
        writers[i]->reserves = true;
        for (int number = 0; writer_size(writers[i]) < WRITER_BLOCK_SIZE + 1000; number++)
            write_digits(writers[i], (uint64_t)number);
        strewi_writer_patch(writers[i], WRITER_BLOCK_SIZE - 3, "across", 6);
        for (int copy = 0; copy < 3; copy++)
            strewi_write_from(writers[i], writers[i], 7, writer_size(writers[i]) - 7);
        /* A comma that ends a block can still be taken back. */
        while (writer_size(writers[i]) % WRITER_BLOCK_SIZE)
            write_text(writers[i], ",");
        writers[i]->used--;
    }
    assert_true(strewi_outputs_commit(&outputs));
    assert_memory_equal(memory.bytes + WRITER_BLOCK_SIZE - 3, "across", 6);
    assert_true(strcmp(contents_of(FOLDER "/copies.txt"), text_of(&memory)) == 0);
}

static void whole_numbers_have_every_length(void **state) {
    (void)state;
    char text[WHOLE_TEXT_SIZE];
    for (uint64_t digits = 0, power = 1; digits < 20; digits++, power *= 10) {
        const uint64_t values[] = {power - 1, power, UINT64_MAX / power};
        for (int i = 0; i < COUNT_OF(values); i++) {
            *put_digits(text, values[i]) = '\0';
            assert_string_equal(text, strewi_format(arena, "%llu", (unsigned long long)values[i]));
        }
    }
}

static void a_remembered_number_has_the_text_of_a_fresh_one(void **state) {
    (void)state;
    NumberTexts *numbers = new_number_texts(arena);
    char text[NUMBER_TEXT_SIZE];
    for (int i = 0; i < 60000; i++) {
        const float kinds[] = {0, -0.0F, (float)(i % 700) * 1.5F, (float)i / -7e6F, (float)i * 1e12F, (float)i / 7};
        for (int again = 0; again < 2; again++) {
            *put_remembered(text, numbers, kinds[i % COUNT_OF(kinds)]) = '\0';
            assert_string_equal(text, NUMBER_TEXT(kinds[i % COUNT_OF(kinds)]));
        }
    }
}

static void a_writer_formats_keys_floats_and_long_text(void **state) {
    (void)state;
    Writer writer = {.arena = arena}, expected = {.arena = arena};
    float values[513];
    strewi_write_key(&writer, UINT64_C(0x03b1f09a77c2d4e5));
    strewi_write_format(&writer, "%300s", "x");
    write_text(&expected, strewi_format(arena, "03b1f09a77c2d4e5%300s", "x"));
    for (int i = 0; i < COUNT_OF(values); i++) {
        values[i] = (float)i + 0.25F;
        strewi_write_format(&expected, "%s%d.25", i ? "," : "", i);
    }
    strewi_write_floats(&writer, values, COUNT_OF(values));
    assert_string_equal(text_of(&writer), text_of(&expected));
}

static void old_files_stay_whole_until_all_new_ones_are(void **state) {
    (void)state;
    const char *first = FOLDER "/atomic/first.txt", *second = FOLDER "/atomic/second.txt";
    save(first, "old");
    save(second, "old");

    Outputs outputs = new_outputs();
    strewi_writer_flush(open_with(&outputs, first, "new"));
    open_with(&outputs, second, "new")->error = ENOSPC;
    const char *temporary = strewi_path_join(arena, "", outputs.files.items[0]->temporary);
    assert_string_equal(contents_of(temporary), "new");
    assert_false(strewi_outputs_commit(&outputs));
    assert_contains(diagnostics.items[0].message, "second.txt\": the disk is full");
    strewi_arena_destroy(outputs.arena);
    assert_string_equal(contents_of(first), "old");
    assert_string_equal(contents_of(second), "old");
    assert_contains(contents_of(temporary), "there is no such file");

    save(first, "new");
    assert_string_equal(contents_of(first), "new");
}

static void an_output_never_replaces_an_input_a_folder_or_another_output(void **state) {
    (void)state;
    save(FOLDER "/input.json", "input");
    Outputs outputs = new_outputs();
    PUSH(arena, outputs.inputs, FOLDER "/input.json");
    open_with(&outputs, FOLDER "/twice.json", "");
    static const char *const cases[][2] = {
        {FOLDER "/../base/./input.json", "the level is made from that file"},
        {FOLDER, "it is a folder or a device"},
        {FOLDER "/./twice.json", "two outputs would go to that file"},
        {FOLDER "/input.json/below.json", "its folder does not exist"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_null(strewi_outputs_open(&outputs, cases[i][0]));
        assert_contains(diagnostics.items[i].message, cases[i][1]);
    }
    assert_string_equal(contents_of(FOLDER "/input.json"), "input");
}

static void a_file_that_cannot_be_read_has_a_cause(void **state) {
    (void)state;
    save(FOLDER "/wall.glb", "four");
    assert_string_equal(contents_of(FOLDER "/wal.glb"), "there is no such file; did you mean \"wall.glb\"?");
    assert_contains(contents_of(FOLDER "/absent/wall.glb"), "there is no folder");
    save(FOLDER "/trees/bush.glb", "four");
    assert_contains(contents_of(FOLDER "/Trees/small/bush.glb"), "/Trees\"; did you mean \"trees\"?");
    assert_string_equal(contents_of(FOLDER), "it is a folder or a device, not a file");
    int size;
    const char *problem;
    assert_null(strewi_file_read(arena, FOLDER "/wall.glb", 3, &size, &problem));
    assert_contains(problem, "over the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(json_takes_comments_trailing_commas_and_windows_text),
        TEST(json_remembers_where_values_were_written),
        TEST(each_json_mistake_has_its_message_and_place),
        TEST(json_nests_64_deep),
        TEST(a_field_written_twice_is_an_error),
        TEST(json_cut_short_anywhere_is_an_error),
        TEST(numbers_are_short_text),
        TEST(a_diagnostic_shows_its_line_and_a_caret),
        TEST(a_long_line_is_cut_around_the_caret),
        TEST(repeats_are_dropped_and_warnings_leave_room_for_errors),
        TEST(the_nearest_name_is_suggested),
        TEST(trigonometry_agrees_with_libm),
        TEST(quarter_turns_are_exact),
        TEST(transforms_apply_in_the_stated_order),
        TEST(picks_follow_their_weights),
        TEST(a_table_keeps_its_values_as_it_grows),
        TEST(allocations_are_zeroed_aligned_and_apart),
        TEST(running_out_of_memory_leaves_and_releases),
        TEST(paths_come_apart_and_join),
        TEST(a_writer_patches_and_opens_gaps_in_memory_and_in_files),
        TEST(a_writer_copies_and_patches_across_what_it_has_flushed),
        TEST(whole_numbers_have_every_length),
        TEST(a_remembered_number_has_the_text_of_a_fresh_one),
        TEST(a_writer_formats_keys_floats_and_long_text),
        TEST(old_files_stay_whole_until_all_new_ones_are),
        TEST(an_output_never_replaces_an_input_a_folder_or_another_output),
        TEST(a_file_that_cannot_be_read_has_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
