#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _FILE_OFFSET_BITS 64    /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/permissions.h"

#ifdef _WIN32
#include "base/files/file.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

bool strewi_file_is_read_only(Arena *arena, const char *path) {
    DWORD attributes = GetFileAttributesW(strewi_path_wide(arena, path));
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY;
}

void strewi_permissions_copy(Arena *arena, const char *old_path, FILE *file, const char *path) {
    (void)file;
    const wchar_t *old = strewi_path_wide(arena, old_path);
    DWORD size = 0;
    GetFileSecurityW(old, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    void *descriptor = ALLOCATE(arena, char, size);
    if (size && GetFileSecurityW(old, DACL_SECURITY_INFORMATION, descriptor, size, &size))
        SetFileSecurityW(strewi_path_wide(arena, path), DACL_SECURITY_INFORMATION, descriptor);
}
#else
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* The system lets root write to anything, so the bits count too. */
bool strewi_file_is_read_only(Arena *arena, const char *path) {
    (void)arena;
    struct stat facts;
    return stat(path, &facts) == 0 && (!(facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) ||
                                       (access(path, W_OK) != 0 && (errno == EACCES || errno == EROFS)));
}

void strewi_permissions_copy(Arena *arena, const char *old_path, FILE *file, const char *path) {
    (void)arena, (void)path;
    struct stat facts;
    if (stat(old_path, &facts) != 0)
        return;
    mode_t mode = facts.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
#ifndef __EMSCRIPTEN__
    /* Only root may give a file away. Where even the group cannot be kept, the new one gets what everybody had. */
    if (fchown(fileno(file), facts.st_uid, facts.st_gid) != 0 && fchown(fileno(file), (uid_t)-1, facts.st_gid) != 0)
        mode = (mode & (S_IRWXU | S_IRWXO)) | (mode & S_IRWXO) << 3;
#endif
    (void)fchmod(fileno(file), mode);
}
#endif
