/* What becomes of the file that an output replaces. */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/file.h"
#include "base/files/outputs.h"
#include "base/files/placeholder.h"
#include "tests/arena_fixture.h"
#include "tests/support/files.h"
#include "tests/support/folders.h"

#define FOLDER STREW_SCRATCH_FOLDER "/outputs"

static Outputs new_outputs(void) {
    return (Outputs){strewi_arena_create(arena), .diagnostics = &diagnostics};
}

static bool add(Outputs *outputs, const char *path, const char *text) {
    Writer *writer = strewi_outputs_open(outputs, path);
    if (writer)
        write_text(writer, text);
    return writer != NULL;
}

static bool save(const char *path, const char *text) {
    Outputs outputs = new_outputs();
    bool saved = add(&outputs, path, text) && strewi_outputs_commit(&outputs);
    strewi_arena_destroy(outputs.arena);
    return saved;
}

static void a_read_only_file_stops_every_output(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    assert_true(save(FOLDER "/first", "old") && save(FOLDER "/second", "old"));
    Outputs outputs = new_outputs();
    assert_true(add(&outputs, FOLDER "/first", "new") && add(&outputs, FOLDER "/second", "new"));
    assert_int_equal(chmod(FOLDER "/second", 0444), 0);
    assert_false(strewi_outputs_commit(&outputs));
    strewi_arena_destroy(outputs.arena);
    assert_contains(diagnostics.items[0].message, "second\": it is read-only");

    outputs = new_outputs();
    assert_false(add(&outputs, FOLDER "/second", "new"));
    assert_string_equal(must_read(FOLDER "/first", NULL), "old");
    assert_string_equal(must_read(FOLDER "/second", NULL), "old");
    assert_string_equal(listing_of(arena, FOLDER), "first second ");
}

static void a_finished_writer_leaves_the_next_one_alone(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    Outputs first = new_outputs(), second = new_outputs();
    assert_true(add(&first, FOLDER "/file", "first") && strewi_outputs_commit(&first));
    assert_true(add(&second, FOLDER "/file", "second"));
    strewi_arena_destroy(first.arena);
    assert_true(strewi_outputs_commit(&second));
    assert_string_equal(must_read(FOLDER "/file", NULL), "second");
}

static void a_placeholder_replaces_nothing(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    assert_string_equal(strewi_placeholder_create(arena, FOLDER "/new/file", "first"), FOLDER "/new/file");
    assert_string_equal(strewi_placeholder_create(arena, FOLDER "/new/file", "second"), FOLDER "/new/file");
    assert_string_equal(must_read(FOLDER "/new/file", NULL), "first");
    assert_string_equal(listing_of(arena, FOLDER "/new"), "file ");
}

#ifndef _WIN32
#include <unistd.h>

static struct stat facts_of(const char *path) {
    struct stat facts;
    assert_int_equal(lstat(path, &facts), 0);
    return facts;
}

static void links_stay_and_their_target_is_replaced(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    strewi_folder_create(arena, FOLDER "/deep/links");
    assert_int_equal(symlink("deep/links", FOLDER "/shortcut"), 0);
    assert_int_equal(symlink("../real/file", FOLDER "/deep/links/near"), 0);
    assert_int_equal(symlink(FOLDER "/shortcut/near", FOLDER "/far"), 0);
    static const char *const texts[] = {"while it dangles", "once it exists"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        assert_true(save(FOLDER "/far", texts[i]));
        assert_string_equal(must_read(FOLDER "/deep/real/file", NULL), texts[i]);
        assert_true(S_ISLNK(facts_of(FOLDER "/far").st_mode) && S_ISLNK(facts_of(FOLDER "/shortcut/near").st_mode));
    }
    assert_string_equal(listing_of(arena, FOLDER "/deep/real"), "file ");

    Outputs outputs = new_outputs();
    assert_true(add(&outputs, FOLDER "/deep/real/file", ""));
    assert_false(add(&outputs, FOLDER "/far", ""));
    assert_contains(diagnostics.items[0].message, "two outputs");
    assert_int_equal(chmod(FOLDER "/deep/real/file", 0444), 0);
    assert_false(save(FOLDER "/far", ""));
    assert_contains(diagnostics.items[1].message, "far\": it is read-only");
    assert_int_equal(symlink("ring", FOLDER "/ring"), 0);
    assert_false(save(FOLDER "/ring", ""));
    assert_contains(diagnostics.items[2].message, "in a ring");
}

static void a_replaced_file_keeps_its_permissions(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    static const mode_t modes[] = {0600, 0666, 0750};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        must_write_text(FOLDER "/file", "old");
        assert_int_equal(chmod(FOLDER "/file", modes[i]), 0);
        bool is_given_away = chown(FOLDER "/file", 1234, 5678) == 0;
        assert_true(save(FOLDER "/file", "new"));
        struct stat facts = facts_of(FOLDER "/file");
        assert_int_equal(facts.st_mode & 0777, modes[i]);
        assert_true(!is_given_away || (facts.st_uid == 1234 && facts.st_gid == 5678));
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_read_only_file_stops_every_output),     TEST(a_finished_writer_leaves_the_next_one_alone),
        TEST(a_placeholder_replaces_nothing),
#ifndef _WIN32
        TEST(links_stay_and_their_target_is_replaced), TEST(a_replaced_file_keeps_its_permissions),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
