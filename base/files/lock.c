/* A rename puts a new file in the place of the old, so the lock is on the folder. While that is missing, it is on the
 * nearest folder above it. Such a holder goes on to make the folder, where a second writer could then lock; so whoever
 * finds no file yet also waits for the folders above. Waits only go upwards, and so cannot form a ring. */
#ifndef _WIN32
#define _DEFAULT_SOURCE      /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _DARWIN_C_SOURCE     /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _FILE_OFFSET_BITS 64 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/lock.h"

#include "base/files/file.h"
#include "base/files/links.h"
#include "base/pulse.h"

#include <errno.h>
#include <string.h>

enum { PAUSE_MILLISECONDS = 5, STEPS_IN_A_PAUSE = 1 << 19 };

/* Each platform has `try_lock`. It returns 0 and holds the lock as long as `holder`, or EAGAIN if another has it, or
 * the errno of a failure. `is_held` only looks. */
#if defined(__EMSCRIPTEN__)
static int try_lock(Arena *holder, const char *folder) {
    (void)holder;
    (void)folder;
    return 0;
}

static bool is_held(Arena *scratch, const char *folder) {
    return try_lock(scratch, folder) != 0;
}

static void pause_briefly(void) {
}
#elif defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { MAX_DENIALS = 100 };

static void pause_briefly(void) {
    Sleep(PAUSE_MILLISECONDS);
}

/* A folder cannot be locked here. A file in it stands in, which the system deletes when its one handle closes. */
static HANDLE open_lock_file(Arena *arena, const char *folder, DWORD disposition) {
    const wchar_t *wide = strewi_path_wide(arena, strewi_path_join(arena, folder, ".strew-lock"));
    return CreateFileW(wide, GENERIC_WRITE | DELETE, 0, NULL, disposition,
                       FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

static void release(void *handle) {
    CloseHandle(handle);
}

static int try_lock(Arena *holder, const char *folder) {
    /* A file that is being deleted is denied just as a forbidden one is, but only for a moment. */
    for (int denials = 0; denials < MAX_DENIALS; denials++) {
        HANDLE handle = open_lock_file(holder, folder, OPEN_ALWAYS);
        if (handle != INVALID_HANDLE_VALUE) {
            strewi_arena_defer(holder, release, handle);
            return 0;
        }
        DWORD error = GetLastError();
        if (error != ERROR_ACCESS_DENIED && error != ERROR_DELETE_PENDING)
            return error == ERROR_SHARING_VIOLATION ? EAGAIN : error == ERROR_WRITE_PROTECT ? EROFS : EIO;
        pause_briefly();
    }
    return EACCES;
}

static bool is_held(Arena *scratch, const char *folder) {
    HANDLE handle = open_lock_file(scratch, folder, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    release(handle);
    return false;
}
#else
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

static void pause_briefly(void) {
    (void)nanosleep(&(struct timespec){0, PAUSE_MILLISECONDS * 1000000L}, NULL);
}

/* Closing alone would leave the lock with any child that was forked meanwhile. */
static void release(void *object) {
    const int *descriptor = object;
    (void)flock(*descriptor, LOCK_UN);
    (void)close(*descriptor);
}

/* Unlike the locks of fcntl, those of flock belong to one opening, and so hold between threads. */
static int try_flock(Arena *holder, const char *folder, int kind) {
    int *descriptor = ALLOCATE(holder, int, 1);
    *descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0)
        return errno;
    strewi_arena_defer(holder, release, descriptor);
    return flock(*descriptor, kind | LOCK_NB) == 0 ? 0 : errno == EWOULDBLOCK || errno == EINTR ? EAGAIN : errno;
}

static int try_lock(Arena *holder, const char *folder) {
    return try_flock(holder, folder, LOCK_EX);
}

static bool is_held(Arena *scratch, const char *folder) {
    return try_flock(scratch, folder, LOCK_SH) == EAGAIN;
}
#endif

static bool is_held_above(Arena *arena, const char *folder) {
    Arena *scratch = strewi_arena_create(arena);
    bool held = false;
    while (!held) {
        const char *above = strewi_path_join(scratch, folder, "..");
        if (!strewi_file_is_special(scratch, above) || strewi_file_same(scratch, above, folder))
            break;
        held = is_held(scratch, above);
        folder = above;
    }
    strewi_arena_destroy(scratch);
    return held;
}

static int try_lock_file(Arena *holder, const char *path) {
    const char *file = strewi_links_follow(holder, path);
    if (!file)
        return errno;
    const char *folder = strewi_nearest_folder(holder, file);
    int error = try_lock(holder, folder);
    if (error)
        return error;
    bool folder_was_made = strcmp(folder, strewi_nearest_folder(holder, file)) != 0;
    return folder_was_made || (!strewi_file_exists(holder, file) && is_held_above(holder, folder)) ? EAGAIN : 0;
}

bool strewi_file_lock(Arena *arena, Diagnostics *diagnostics, const char *path) {
    /* A wait inside the system could not be cancelled. */
    for (;;) {
        Arena *holder = strewi_arena_create(arena);
        int error = try_lock_file(holder, strewi_path_join(holder, "", path));
        if (!error)
            return true;
        strewi_arena_destroy(holder);
        if (error != EAGAIN)
            return strewi_error(diagnostics, NOWHERE, "cannot lock \"%s\" for writing: %s", path,
                                strewi_file_problem(error));
        pause_briefly();
        strewi_pulse(arena, STEPS_IN_A_PAUSE);
    }
}
