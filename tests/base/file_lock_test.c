/* The lock that writers of one file take. */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/file.h"
#include "base/files/lock.h"
#include "base/files/outputs.h"
#include "base/parallel.h"
#include "base/pulse.h"
#include "tests/arena_fixture.h"
#include "tests/support/files.h"
#include "tests/support/folders.h"

/* Beside the scratch folder, which other tests lock when they edit. */
#define FOLDER STREW_SCRATCH_FOLDER "_of_file_lock"

enum { WRITERS = 4, TURNS = 25 };

static void take_lock(void *path) {
    Arena *holder = strewi_arena_create(arena);
    assert_true(strewi_file_lock(holder, &diagnostics, path));
    strewi_arena_destroy(holder);
}

static bool give_up(void *context) {
    (void)context;
    return false;
}

static bool is_free(const char *path) {
    return strewi_with_pulse(arena, take_lock, give_up, (void *)path);
}

static Arena *hold(const char *path) {
    Arena *holder = strewi_arena_create(arena);
    assert_true(strewi_file_lock(holder, &diagnostics, path));
    return holder;
}

static void append_letter(const char *path) {
    Diagnostics own = {0};
    Outputs outputs = {strewi_arena_create(NULL), .diagnostics = &own};
    if (strewi_file_lock(outputs.arena, &own, path)) {
        int size;
        const char *problem, *text = strewi_file_read(outputs.arena, path, 1 << 20, &size, &problem);
        Writer *writer = strewi_outputs_open(&outputs, path);
        if (writer) {
            strewi_write_format(writer, "%sx", text ? text : "");
            strewi_outputs_commit(&outputs);
        }
    }
    strewi_arena_destroy(outputs.arena);
    strewi_diagnostics_clear(&own);
}

static void append_letters(void *path, int thread, int slot, int64_t writer) {
    (void)thread;
    (void)slot, (void)writer;
    for (int i = 0; i < TURNS; i++)
        append_letter(path);
}

static bool go_on(void *context, int slot, int64_t writer) {
    (void)context, (void)slot, (void)writer;
    return true;
}

static void threads_lose_no_write(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    char path[] = FOLDER "/new/folder/letters";
    assert_true(strewi_parallel(WRITERS, &(Jobs){path, WRITERS, append_letters, go_on}));
    assert_int_equal(strlen(must_read(path, NULL)), WRITERS * TURNS);
    assert_string_equal(listing_of(arena, FOLDER "/new/folder"), "letters ");
    assert_string_equal(listing_of(arena, FOLDER), "new ");
}

static void a_lock_holds_while_its_folder_is_made_and_leaves_nothing(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    strewi_arena_destroy(hold(FOLDER "/new/file"));
    assert_string_equal(listing_of(arena, FOLDER), "");

    Arena *holder = hold(FOLDER "/new/file");
    assert_false(is_free(FOLDER "/new/file"));
    strewi_folder_create(arena, FOLDER "/new");
    assert_false(is_free(FOLDER "/new/file"));
    strewi_arena_destroy(holder);
    assert_true(is_free(FOLDER "/new/file"));
}

static void a_lock_outlasts_the_file_and_covers_every_spelling(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    must_write_text(FOLDER "/one/file", "old");
    hold(FOLDER "/one/file");
    must_write_text(FOLDER "/one/file", "new");
    assert_false(is_free(FOLDER "/one/../one/./file"));
    assert_false(is_free(FOLDER "\\one\\file"));
    must_write_text(FOLDER "/other/file", "");
    assert_true(is_free(FOLDER "/other/file"));
}

#ifndef _WIN32
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void links_share_the_lock_of_their_target(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    strewi_folder_create(arena, FOLDER "/links");
    strewi_folder_create(arena, FOLDER "/real");
    assert_int_equal(symlink("../real/file", FOLDER "/links/first"), 0);
    assert_int_equal(symlink("first", FOLDER "/links/second"), 0);
    assert_int_equal(symlink("ring", FOLDER "/links/ring"), 0);
    hold(FOLDER "/links/second");
    assert_false(is_free(FOLDER "/real/file"));
    assert_false(strewi_file_lock(arena, &diagnostics, FOLDER "/links/ring"));
    assert_contains(diagnostics.items[0].message, "ring");
}

/* Starts a process that takes the lock if it is given a path, and then waits to be killed. */
static pid_t start_child(const char *path) {
    int ends[2];
    char ready = 0;
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        if ((!path || strewi_file_lock(arena, &diagnostics, path)) && write(ends[1], &ready, 1) == 1)
            pause();
        _exit(1);
    }
    assert_true(child > 0);
    close(ends[1]);
    assert_int_equal(read(ends[0], &ready, 1), 1);
    close(ends[0]);
    return child;
}

static void end_child(pid_t child) {
    assert_int_equal(kill(child, SIGKILL), 0);
    assert_int_equal(waitpid(child, NULL, 0), child);
}

static void a_lock_ends_with_its_process_and_not_with_a_child(void **state) {
    (void)state;
    must_empty(arena, FOLDER);
    pid_t child = start_child(FOLDER "/file");
    bool was_free = is_free(FOLDER "/file");
    end_child(child);
    assert_false(was_free);
    assert_string_equal(listing_of(arena, FOLDER), "");

    Arena *holder = hold(FOLDER "/file");
    child = start_child(NULL);
    strewi_arena_destroy(holder);
    was_free = is_free(FOLDER "/file");
    end_child(child);
    assert_true(was_free);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(threads_lose_no_write),
        TEST(a_lock_holds_while_its_folder_is_made_and_leaves_nothing),
        TEST(a_lock_outlasts_the_file_and_covers_every_spelling),
#ifndef _WIN32
        TEST(links_share_the_lock_of_their_target),
        TEST(a_lock_ends_with_its_process_and_not_with_a_child),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
