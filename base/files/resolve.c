#ifndef _WIN32
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/resolve.h"

#include "base/files/file.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 4096 };

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { ROOT_SLASHES = 3 }; /* as in /Device/HarddiskVolume1/ */

const char *strewi_path_resolve(Arena *arena, const char *path) {
    wchar_t wide[LONGEST_PATH];
    char resolved[3 * LONGEST_PATH];
    if (!MultiByteToWideChar(CP_UTF8, 0, *path ? path : ".", -1, wide, LONGEST_PATH))
        return NULL;
    HANDLE handle = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(handle, wide, LONGEST_PATH, VOLUME_NAME_NT);
    CloseHandle(handle);
    if (!length || length >= LONGEST_PATH ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, resolved, sizeof resolved, NULL, NULL))
        return NULL;
    return strewi_path_join(arena, "", resolved);
}

const char *strewi_working_folder(Arena *arena) {
    wchar_t wide[LONGEST_PATH];
    char folder[3 * LONGEST_PATH];
    DWORD length = GetCurrentDirectoryW(LONGEST_PATH, wide);
    bool found =
        length && length < LONGEST_PATH && WideCharToMultiByte(CP_UTF8, 0, wide, -1, folder, sizeof folder, NULL, NULL);
    return found ? strewi_path_join(arena, "", folder) : "";
}
#else
#include <limits.h>

enum { ROOT_SLASHES = 1 };

#ifdef PATH_MAX
_Static_assert(PATH_MAX <= LONGEST_PATH, "realpath may write PATH_MAX bytes");
#endif

const char *strewi_path_resolve(Arena *arena, const char *path) {
    char resolved[LONGEST_PATH];
    return realpath(*path ? path : ".", resolved) ? strewi_copy(arena, resolved, strlen(resolved)) : NULL;
}

const char *strewi_working_folder(Arena *arena) {
    const char *folder = strewi_path_resolve(arena, "");
    return folder ? folder : "";
}
#endif

const char *strewi_path_relative(Arena *arena, const char *folder, const char *path) {
    const char *from = strewi_path_resolve(arena, folder), *to = strewi_path_resolve(arena, path);
    if (!from || !to)
        return path;
    from = strewi_path_join(arena, from, "");
    size_t shared = 0;
    int shared_slashes = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
        shared_slashes += from[i] == '/';
    }
    if (shared_slashes < ROOT_SLASHES)
        return path;
    const char *relative = to + shared;
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        relative = strewi_format(arena, "../%s", relative);
    return relative;
}
