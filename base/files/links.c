#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _FILE_OFFSET_BITS 64    /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/links.h"

#include "base/files/file.h"

#include <errno.h>
#include <string.h>

enum { LONGEST_PATH = 4096, LONGEST_CHAIN = 64 };

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <winioctl.h>

/* REPARSE_DATA_BUFFER as a symbolic link fills it, which only the driver kit declares. Offsets and sizes are bytes. */
typedef struct {
    ULONG tag;
    USHORT size, reserved, target_offset, target_size, shown_offset, shown_size;
    ULONG flags;
    wchar_t names[2 * LONGEST_PATH];
} ReparsePoint;

static const char *read_link(Arena *arena, const char *path) {
    const wchar_t *wide = strewi_path_wide(arena, path);
    /* Opening a plain file would keep another writer from replacing it. */
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return NULL;
    HANDLE handle = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    ReparsePoint point;
    DWORD size;
    bool is_link = DeviceIoControl(handle, FSCTL_GET_REPARSE_POINT, NULL, 0, &point, sizeof point, &size, NULL) &&
                   point.tag == IO_REPARSE_TAG_SYMLINK;
    CloseHandle(handle);
    char target[3 * LONGEST_PATH] = "";
    if (!is_link || !WideCharToMultiByte(CP_UTF8, 0, point.names + point.target_offset / 2, point.target_size / 2,
                                         target, sizeof target - 1, NULL, NULL))
        return NULL;
    /* An absolute target is in the kernel's form: \??\C:\file or \??\UNC\server\file. */
    if (strncmp(target, "\\??\\UNC\\", 8) == 0)
        return strewi_path_join(arena, "", strewi_format(arena, "//%s", target + 8));
    return strewi_path_join(arena, "", target + (strncmp(target, "\\??\\", 4) == 0 ? 4 : 0));
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || path[1] == ':';
}

static bool may_follow(const char *path) {
    (void)path;
    return true;
}
#else
#include <sys/stat.h>
#include <unistd.h>

static const char *read_link(Arena *arena, const char *path) {
    char target[LONGEST_PATH];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? strewi_copy(arena, target, (size_t)length) : NULL;
}

static bool is_absolute(const char *path) {
    return path[0] == '/';
}

/* Linux refuses to follow another user's link in a folder such as /tmp, and reading it must not get round that. */
static bool may_follow(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 || errno != EACCES;
}
#endif

const char *strewi_links_follow(Arena *arena, const char *path) {
    for (int i = 0; i < LONGEST_CHAIN; i++) {
        const char *target = read_link(arena, path);
        if (!target)
            return path;
        if (!may_follow(path))
            return NULL;
        /* Any ".." is left to the system, as the link's folder may be a link too. */
        int folder_length = is_absolute(target) ? 0 : (int)(strewi_path_name(path) - path);
        path = strewi_format(arena, "%.*s%s", folder_length, path, target);
    }
    errno = ELOOP;
    return NULL;
}
