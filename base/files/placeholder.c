/* The date matters. Ninja 1.12 and later run a command again if an input is newer than the command's start, so it
 * cannot be now. If the file was deleted, all that was built from it is stale, so it cannot be long ago. The folder's
 * last change lies between the two, less a moment: Ninja marks the start by creating a file, perhaps in that folder. */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _DARWIN_C_SOURCE        /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _FILE_OFFSET_BITS 64    /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/placeholder.h"

#include "base/files/file.h"
#include "base/files/links.h"
#include "base/files/lock.h"
#include "base/files/outputs.h"
#include "base/files/permissions.h"

/* More than one tick of any system's clock for files. */
enum { MOMENT_NANOSECONDS = 20000000 };

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef FILETIME Date;

static bool choose_date(Arena *arena, const char *path, Date *date) {
    WIN32_FILE_ATTRIBUTE_DATA facts = {0};
    bool found = GetFileAttributesExW(strewi_path_wide(arena, path), GetFileExInfoStandard, &facts);
    /* In tenths of microseconds. */
    uint64_t time = ((uint64_t)facts.ftLastWriteTime.dwHighDateTime << 32 | facts.ftLastWriteTime.dwLowDateTime) -
                    MOMENT_NANOSECONDS / 100;
    *date = (Date){(DWORD)time, (DWORD)(time >> 32)};
    return found;
}

/* Here a folder's read-only mark only means that it has an icon. */
static bool takes_files(Arena *arena, const char *folder) {
    (void)arena, (void)folder;
    return true;
}

static void put_in_place(Arena *arena, Output *output, Date date) {
    const wchar_t *temporary = strewi_path_wide(arena, output->temporary);
    HANDLE handle = CreateFileW(temporary, FILE_WRITE_ATTRIBUTES, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (handle != INVALID_HANDLE_VALUE) {
        SetFileTime(handle, NULL, NULL, &date);
        CloseHandle(handle);
    }
    *output->is_disowned = MoveFileExW(temporary, strewi_path_wide(arena, output->target), 0);
}
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

typedef struct timespec Date;

static bool choose_date(Arena *arena, const char *path, Date *date) {
    (void)arena;
    struct stat facts = {0};
    bool found = stat(path, &facts) == 0;
    *date = facts.st_mtim;
    date->tv_nsec -= MOMENT_NANOSECONDS;
    if (date->tv_nsec < 0) {
        date->tv_nsec += 1000000000;
        date->tv_sec--;
    }
    return found;
}

static bool takes_files(Arena *arena, const char *folder) {
    return !strewi_file_is_read_only(arena, folder);
}

/* A hard link never replaces a file, not even one that a text editor has just saved. Some file systems have none. */
static void put_in_place(Arena *arena, Output *output, Date date) {
#ifdef __EMSCRIPTEN__
    /* Under Node.js, Emscripten 3.1.6 would set a date centuries ahead. */
    (void)date;
#else
    (void)utimensat(AT_FDCWD, output->temporary, (const Date[]){date, date}, 0);
#endif
    if (link(output->temporary, output->target) != 0 && !strewi_file_exists(arena, output->target))
        *output->is_disowned = strewi_file_replace(arena, output->temporary, output->target);
}
#endif

static void create(Arena *arena, const char *path, const char *text, Date date) {
    Diagnostics unheard = {.muted = true};
    if (!strewi_file_lock(arena, &unheard, path) || strewi_file_exists(arena, path))
        return;
    Outputs outputs = {strewi_arena_create(arena), .diagnostics = &unheard};
    Writer *writer = strewi_outputs_open(&outputs, path);
    if (!writer)
        return;
    write_text(writer, text);
    strewi_outputs_close(writer);
    if (!writer->error)
        put_in_place(arena, outputs.files.items[0], date);
}

const char *strewi_placeholder_create(Arena *arena, const char *path, const char *text) {
    const char *target = strewi_links_follow(arena, path);
    const char *folder = strewi_nearest_folder(arena, target ? target : path);
    Date date;
    if (!strewi_file_exists(arena, path) && choose_date(arena, folder, &date) && takes_files(arena, folder)) {
        Arena *scratch = strewi_arena_create(arena);
        create(scratch, path, text, date);
        strewi_arena_destroy(scratch);
    }
    return strewi_file_exists(arena, path) ? path : folder;
}
