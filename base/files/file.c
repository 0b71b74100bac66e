#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _FILE_OFFSET_BITS 64    /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    bool exists, regular;
    uint64_t device, index;
    int64_t size;
} Status;

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <windows.h>

wchar_t *strewi_path_wide(Arena *arena, const char *path) {
    int length = MultiByteToWideChar(CP_UTF8, 0, path, -1, NULL, 0);
    wchar_t *wide = ALLOCATE(arena, wchar_t, length + 1);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    return wide;
}

static Status status_of(Arena *arena, const char *path) {
    HANDLE handle =
        CreateFileW(strewi_path_wide(arena, path), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return (Status){0};
    BY_HANDLE_FILE_INFORMATION facts = {0};
    bool on_disk = GetFileInformationByHandle(handle, &facts) && GetFileType(handle) == FILE_TYPE_DISK;
    CloseHandle(handle);
    return (Status){true, on_disk && !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY), facts.dwVolumeSerialNumber,
                    (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                    (int64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow};
}

static FILE *open_to_read(Arena *arena, const char *path) {
    return _wfopen(strewi_path_wide(arena, path), L"rb");
}

static void create_one_folder(Arena *arena, const char *path) {
    (void)_wmkdir(strewi_path_wide(arena, path));
}

static void *native(Arena *arena, const char *path) {
    return strewi_path_wide(arena, path);
}

static void remove_file(void *path) {
    (void)_wremove(path);
}

static void close_folder(void *search) {
    FindClose(search);
}

void strewi_folder_list(Arena *arena, const char *folder, Names *names) {
    WIN32_FIND_DATAW entry;
    Arena *holder = strewi_arena_create(arena);
    HANDLE search = FindFirstFileW(strewi_path_wide(holder, strewi_path_join(holder, folder, "*")), &entry);
    if (search != INVALID_HANDLE_VALUE) {
        strewi_arena_defer(holder, close_folder, search);
        do {
            char name[4 * MAX_PATH] = "";
            WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
            PUSH(arena, *names, strewi_copy(arena, name, strlen(name)));
        } while (FindNextFileW(search, &entry));
    }
    strewi_arena_destroy(holder);
}

FILE *strewi_file_create(Arena *arena, const char *path) {
    int descriptor =
        _wopen(strewi_path_wide(arena, path), _O_CREAT | _O_EXCL | _O_RDWR | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "w+b");
}

static bool seek(FILE *file, int64_t offset) {
    return _fseeki64(file, offset, SEEK_SET) == 0;
}

bool strewi_file_replace(Arena *arena, const char *from, const char *to) {
    enum { MAX_ATTEMPTS = 50, PAUSE_MILLISECONDS = 10 };
    const wchar_t *wide_from = strewi_path_wide(arena, from), *wide_to = strewi_path_wide(arena, to);
    /* It fails while anything has the file open, as a reader or a virus scanner does for a moment. */
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING))
            return true;
        Sleep(PAUSE_MILLISECONDS);
    }
    errno = EBUSY;
    return false;
}
#else
#include <dirent.h>

static char *native(Arena *arena, const char *path) {
    return strewi_copy(arena, path, strlen(path));
}

static Status status_of(Arena *arena, const char *path) {
    struct stat facts;
    if (stat(native(arena, path), &facts) != 0)
        return (Status){0};
    return (Status){true, S_ISREG(facts.st_mode), (uint64_t)facts.st_dev, (uint64_t)facts.st_ino, facts.st_size};
}

static FILE *open_to_read(Arena *arena, const char *path) {
    return fopen(native(arena, path), "rb");
}

static void create_one_folder(Arena *arena, const char *path) {
    (void)mkdir(native(arena, path), 0777);
}

static void remove_file(void *path) {
    (void)remove(path);
}

static void close_folder(void *folder) {
    (void)closedir(folder);
}

void strewi_folder_list(Arena *arena, const char *folder, Names *names) {
    Arena *holder = strewi_arena_create(arena);
    DIR *opened = opendir(*folder ? folder : ".");
    if (opened) {
        strewi_arena_defer(holder, close_folder, opened);
        for (const struct dirent *entry; (entry = readdir(opened));)
            PUSH(arena, *names, native(arena, entry->d_name));
    }
    strewi_arena_destroy(holder);
}

FILE *strewi_file_create(Arena *arena, const char *path) {
    return fopen(native(arena, path), "w+bx");
}

static bool seek(FILE *file, int64_t offset) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

bool strewi_file_replace(Arena *arena, const char *from, const char *to) {
    return rename(native(arena, from), native(arena, to)) == 0;
}
#endif

bool strewi_file_read_at(FILE *file, int64_t offset, void *bytes, size_t size) {
    return seek(file, offset) && fread(bytes, 1, size, file) == size;
}

bool strewi_file_write_at(FILE *file, int64_t offset, const void *bytes, size_t size) {
    return seek(file, offset) && fwrite(bytes, 1, size, file) == size;
}

static bool is_slash(char character) {
    return character == '/' || character == '\\';
}

const char *strewi_path_join(Arena *arena, const char *folder, const char *path) {
    bool alone = !*folder || is_slash(path[0]) || (path[0] && path[1] == ':');
    bool separated = alone || is_slash(folder[strlen(folder) - 1]);
    char *joined = strewi_format(arena, "%s%s%s", alone ? "" : folder, separated ? "" : "/", path);
    for (char *slash = joined; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return joined;
}

const char *strewi_path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_slash(name[-1]))
        name--;
    return name;
}

const char *strewi_path_folder(Arena *arena, const char *path) {
    size_t length = (size_t)(strewi_path_name(path) - path);
    return strewi_copy(arena, path, length > 1 ? length - 1 : length);
}

const char *strewi_path_extension(const char *path) {
    const char *dot = strrchr(strewi_path_name(path), '.');
    return dot ? dot : "";
}

const char *strewi_file_problem(int error) {
    switch (error) {
    case ENOENT:
    case ENOTDIR:
        return "its folder does not exist";
    case EACCES:
    case EPERM:
    case EROFS:
        return "permission is denied";
    case EBUSY:
        return "it is read-only or open in another program";
    case ENOSPC:
    case EFBIG:
        return "the disk is full";
    case ELOOP:
        return "its symbolic links lead round in a ring";
    case ENOLCK:
        return "its file system has no locks";
    case ENAMETOOLONG:
        return "the name is too long";
    default:
        return "the system reports a failure";
    }
}

static const char *describe_missing(Arena *arena, const char *path) {
    Names names = {0};
    const char *folder = strewi_path_folder(arena, path);
    strewi_folder_list(arena, folder, &names);
    const char *missing = path;
    /* The first folder that is missing may be misspelt, or differ in case from one made on Windows. */
    while (!names.count && *folder && strlen(folder) < strlen(missing)) {
        missing = folder;
        folder = strewi_path_folder(arena, missing);
        strewi_folder_list(arena, folder, &names);
    }
    Suggestion suggestion = {.misspelt = strewi_path_name(missing)};
    for (int i = 0; i < names.count; i++)
        strewi_suggestion_offer(&suggestion, names.items[i]);
    if (missing != path)
        return strewi_format(arena, "there is no folder \"%s\"%s", missing, strewi_suggestion_text(arena, &suggestion));
    return strewi_format(arena, "there is no such file%s", strewi_suggestion_text(arena, &suggestion));
}

char *strewi_file_read(Arena *arena, const char *path, int64_t size_limit, int *size, const char **problem) {
    Status status = status_of(arena, path);
    if (!status.regular || status.size > size_limit || status.size >= INT32_MAX) {
        *problem = !status.exists    ? describe_missing(arena, path)
                   : !status.regular ? "it is a folder or a device, not a file"
                                     : strewi_format(arena, "it is over the limit of %d MB", (int)(size_limit >> 20));
        return NULL;
    }
    char *bytes = ALLOCATE(arena, char, status.size + 1);
    FILE *file = open_to_read(arena, path);
    bool whole = file && fread(bytes, 1, (size_t)status.size, file) == (size_t)status.size;
    *problem = whole ? NULL : strewi_file_problem(errno);
    if (file)
        (void)fclose(file);
    *size = (int)status.size;
    return whole ? bytes : NULL;
}

bool strewi_file_exists(Arena *arena, const char *path) {
    return status_of(arena, path).exists;
}

bool strewi_file_same(Arena *arena, const char *a, const char *b) {
    Status first = status_of(arena, a), second = first.exists ? status_of(arena, b) : first;
    return first.exists && second.exists && first.device == second.device && first.index == second.index;
}

bool strewi_file_is_special(Arena *arena, const char *path) {
    Status status = status_of(arena, path);
    return status.exists && !status.regular;
}

const char *strewi_nearest_folder(Arena *arena, const char *path) {
    for (;;) {
        const char *folder = strewi_path_folder(arena, path);
        if (!*folder)
            return ".";
        if (strlen(folder) == strlen(path) || strewi_file_is_special(arena, folder))
            return folder;
        path = folder;
    }
}

void strewi_folder_create(Arena *arena, const char *folder) {
    for (size_t i = 1, length = strlen(folder); i <= length; i++)
        if (i == length || is_slash(folder[i]))
            create_one_folder(arena, strewi_copy(arena, folder, i));
}

typedef struct {
    void *path;
    const bool *is_disowned;
} Removal;

static void remove_if_owned(void *object) {
    const Removal *removal = object;
    if (!*removal->is_disowned)
        remove_file(removal->path);
}

void strewi_file_remove_later(Arena *arena, const char *path, const bool *is_disowned) {
    Removal *removal = ALLOCATE(arena, Removal, 1);
    *removal = (Removal){native(arena, path), is_disowned};
    strewi_arena_defer(arena, remove_if_owned, removal);
}
