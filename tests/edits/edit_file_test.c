/* The edit file: what people and Strew 0.1 have written into it, and who else may be writing. */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/parallel.h"
#include "tests/support/editing.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define EDIT_FILE STREW_SCRATCH_FOLDER "/edit_file_test.edits.jsonc"
#define GEMS                                                                                                           \
    "{'edits': 'edit_file_test.edits.jsonc', 'layout': {'type': 'drawn', 'map': ['S....E']}, 'entities': {'gem': "     \
    "{}}, 'rules': {'gems': {'on': 'floor', 'place': 'gem', 'chance': 0.8, 'yaw': [0, 360]}}}"

static void write_edits(const char *entries) {
    char text[4000];
    snprintf(text, sizeof text, "{'strew': 1, 'edits': {\n%s}}", entries);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    must_write_text(EDIT_FILE, text);
}

static void comments_outlast_every_change_of_their_entry(void **state) {
    (void)state;
    write_edits("// above\n'467737b15e544184': /* before */ {'rule': 'gems', // inside\n'at': '2,0', 'nudge': [0.1, "
                "/* among */ 0, 0]} /* between */, // after\n'0,0 to 1,0': {'reroll': 1 /* last */} // end\n");
    Cooked level = cook_text(0, GEMS);
    const StrewEdit edits[] = {{STREW_NUDGE, "467737b15e544184", .nudge = {0.1, 0, 0}},
                               {STREW_FREEZE, .target = "0,0 to 1,0"},
                               {STREW_DELETE, .target = "467737b15e544184"},
                               {STREW_CLEAR, .target = "467737b15e544184"},
                               {STREW_CLEAR, .target = "0,0 to 1,0"}};
    const char *comments[] = {"// above",      "/* before */", "// inside",  "/* among */",
                              "/* between */", "// after",     "/* last */", "// end"};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        must_edit(&level, NULL, edits[i]);
        for (size_t j = 0; j < sizeof comments / sizeof *comments; j++) {
            const char *found = strstr(must_read(EDIT_FILE, NULL), comments[j]);
            assert_true(found && !strstr(found + 1, comments[j]));
        }
    }
    assert_null(strstr(must_read(EDIT_FILE, NULL), "gems"));
    cooked_free(&level);
}

static void a_file_that_the_first_release_corrupted_opens(void **state) {
    (void)state;
    const char *level =
        "{'edits': 'edit_file_test.edits.jsonc', 'layout': {'type': 'rooms', 'start': 'a', 'rooms': {'a': 3}}, "
        "'entities': {'a': {'kind': 'room', 'cells': [2, 2], 'sockets': {'0,0/N': 'd', '0,0/W': 'd'}}, 'altar': "
        "{'kind': "
        "'prop'}, 'crate': {'kind': 'prop'}}, 'rules': {'altar': {'on': 'room', 'place': 'altar'}, 'crates': {'on': "
        "'floor', 'place': 'crate'}}}";
#define ALTAR "'4dd0d3899d8dc5c2': {'rule':'altar','at':'0,0','pin':{'place':'altar','by':'room 0,0'}},\n"
    remove(EDIT_FILE);
    Cooked plain = cook_text(0, "%s", level);
    write_edits(
        "'2afb00b4fa182227': {'rule':'crates','at':'1,1','pin':{'place':'crate','by':'room 0,0'}},\n" ALTAR ALTAR ALTAR
            ALTAR "'64930241c8d1e1ad': {'rule':'crates','at':'0,1','pin':{'place':'crate','by':'room 0,0'}},\n"
        "'748fe90a4d3b8b88': {'rule':'crates','at':'1,0','pin':{'place':'crate','by':'room 0,0'}},\n"
        "'room 0,0': {'freeze':true},\n");
    Cooked opened = cook_text(0, "%s", level);
    assert_int_equal(differences(&plain, &opened), 0);
    must_edit(&opened, NULL, (StrewEdit){STREW_DELETE, .target = "748fe90a4d3b8b88"});
    const char *altar = strstr(must_read(EDIT_FILE, NULL), "4dd0d3899d8dc5c2");
    assert_true(altar && !strstr(altar + 1, "4dd0d3899d8dc5c2"));
    Cooked edited = cook_text(0, "%s", level);
    assert_int_equal(differences(&plain, &edited), 1);
    cooked_free(&plain);
    cooked_free(&opened);
    cooked_free(&edited);
}

static void overlapping_freezes_of_the_first_release_are_cleared_one_by_one(void **state) {
    (void)state;
    write_edits(
        "'0,0 to 3,0': {'freeze':true}, '2,0 to 5,0': {'freeze':true},"
        "'396db7350ace8765': {'rule':'gems','at':'4,0','pin':{'place':'gem','yaw':132.60933,'by':'2,0 to 5,0'}},"
        "'467737b15e544184': {'rule':'gems','at':'2,0','pin':{'place':'gem','yaw':257.02005,'by':'0,0 to 3,0'},"
        "'nudge':[0.5,0,0]},"
        "'8542c77699a1c696': {'rule':'gems','at':'0,0','pin':{'place':'gem','yaw':49.541996,'by':'0,0 to 3,0'}},"
        "'ad8cd472c28b4797': {'rule':'gems','at':'3,0','pin':{'place':'gem','yaw':308.18912,'by':'0,0 to 3,0'}},"
        "'c5c29afae422c3f1': {'rule':'gems','at':'5,0','pin':{'place':'gem','yaw':201.56754,'by':'2,0 to 5,0'}},"
        "'e2abdc8b3b07176f': {'rule':'gems','at':'1,0','pin':{'place':'gem','yaw':327.17557,'by':'0,0 to 3,0'}},");
    Cooked before = cook_text(3, GEMS);
    assert_int_equal(before.count, 6);
    must_edit(&before, NULL, (StrewEdit){STREW_CLEAR, .target = "0,0 to 3,0"});
    Cooked after = cook_text(3, GEMS);
    assert_kept_only_east_of(&before, &after, 8);
    cooked_free(&before);
    cooked_free(&after);
}

static void a_nudge_of_the_first_release_moves_a_part_and_adds_nothing(void **state) {
    (void)state;
    const char *level =
        "{'edits': 'edit_file_test.edits.jsonc', 'layout': {'type': 'drawn', 'map': ['S....E']}, "
        "'entities': {'cup': {}, 'tray': {'parts': ['cup']}}, 'rules': {'trays': {'on': 'area', 'place': "
        "'tray', 'count': 2}}}";
    remove(EDIT_FILE);
    Cooked plain = cook_text(0, "%s", level);
    const Placed *cup = plain.placed;
    assert_string_equal(cup->entity, "cup");
    char key[17], entry[200];
    snprintf(key, sizeof key, "%016" PRIx64, cup->key);
    must_edit(&plain, NULL, (StrewEdit){STREW_DELETE, .target = key});
    const char *point = strstr(must_read(EDIT_FILE, NULL), "\"x ") + 1;
    snprintf(entry, sizeof entry, "'%s': {'rule': 'trays', 'at': '%.*s', 'nudge': [0, 1, 0]}", key,
             (int)strcspn(point, "\""), point);
    write_edits(entry);
    Cooked edited = cook_text(0, "%s", level);
    assert_int_equal(differences(&plain, &edited), 1);
    assert_near(cooked_find(&edited, cup->key)->position[1], cup->position[1] + 1, 1e-6);
    cooked_free(&plain);
    cooked_free(&edited);
}

enum { WRITERS = 4, TURNS = 12 };

static void delete_a_row(void *ruleset, int thread, int slot, int64_t writer) {
    (void)thread;
    (void)slot;
    for (int x = 0; x < TURNS; x++) {
        char cell[32];
        snprintf(cell, sizeof cell, "%d,%d", x, (int)writer);
        strew_text_free(strew_edit(ruleset, NULL, &(StrewEdit){STREW_DELETE, .target = cell}, NULL));
    }
}

static bool go_on(void *context, int slot, int64_t writer) {
    (void)context, (void)slot, (void)writer;
    return true;
}

static void writers_lose_no_edit(void **state) {
    (void)state;
    const char *level = "{'edits': 'edit_file_test.edits.jsonc', 'layout': {'type': 'maze', 'cells': 20}, 'entities': "
                        "{'c': {}}, 'rules': {'c': {'on': 'floor', 'place': 'c'}}}";
    remove(EDIT_FILE);
    Cooked before = cook_text(0, "%s", level);
    assert_true(strewi_parallel(WRITERS, &(Jobs){before.ruleset, WRITERS, delete_a_row, go_on}));
    Cooked after = cook_text(0, "%s", level);
    assert_int_equal(before.count - after.count, WRITERS * TURNS);
    cooked_free(&before);
    cooked_free(&after);
}

static void a_read_only_file_takes_no_edit(void **state) {
    (void)state;
    write_edits("");
    Cooked level = cook_text(0, GEMS);
    assert_int_equal(chmod(EDIT_FILE, 0444), 0);
    const char *messages = must_refuse_edit(&level, (StrewEdit){STREW_DELETE, .target = "2,0"});
    assert_int_equal(chmod(EDIT_FILE, 0644), 0);
    assert_contains(messages, "read-only");
    assert_null(strstr(must_read(EDIT_FILE, NULL), "delete"));
    cooked_free(&level);
}

#ifndef _WIN32
#include <unistd.h>

static void a_linked_file_stays_a_link(void **state) {
    (void)state;
    const char *real = STREW_SCRATCH_FOLDER "/edit_file_test.real";
    write_edits("");
    assert_int_equal(rename(EDIT_FILE, real), 0);
    assert_int_equal(symlink(real, EDIT_FILE), 0);
    Cooked level = cook_text(0, GEMS);
    must_edit(&level, NULL, (StrewEdit){STREW_DELETE, .target = "2,0"});
    struct stat facts;
    assert_true(lstat(EDIT_FILE, &facts) == 0 && S_ISLNK(facts.st_mode));
    remove(EDIT_FILE);
    assert_contains(must_read(real, NULL), "delete");
    cooked_free(&level);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_outlast_every_change_of_their_entry),
        cmocka_unit_test(a_file_that_the_first_release_corrupted_opens),
        cmocka_unit_test(overlapping_freezes_of_the_first_release_are_cleared_one_by_one),
        cmocka_unit_test(a_nudge_of_the_first_release_moves_a_part_and_adds_nothing),
        cmocka_unit_test(writers_lose_no_edit),
        cmocka_unit_test(a_read_only_file_takes_no_edit),
#ifndef _WIN32
        cmocka_unit_test(a_linked_file_stays_a_link),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
