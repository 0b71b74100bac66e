/* What keeping a secret from other users needs of the system. */
#ifdef _WIN32
#define _CRT_RAND_S /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#else
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _DARWIN_C_SOURCE  /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "cli/view/access.h"
#include "cli/view/view.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { MAX_TRIES = 50, RETRY_MILLISECONDS = 20 };

/* Unlike rand, this asks the system. */
bool draw_random_bytes(uint8_t bytes[TOKEN_BYTES]) {
    for (int i = 0; i < TOKEN_BYTES; i++) {
        unsigned number;
        if (rand_s(&number) != 0)
            return false;
        bytes[i] = (uint8_t)number;
    }
    return true;
}

/* What is made in the user's local folder inherits its rights, which shut other users out. */
bool find_private_folder(char folder[PATH_SIZE]) {
    char base[PATH_SIZE];
    DWORD length = GetEnvironmentVariableA(STATE_VARIABLE, base, PATH_SIZE);
    return length > 0 && length < PATH_SIZE && snprintf(folder, PATH_SIZE, "%s\\strew", base) < PATH_SIZE &&
           (CreateDirectoryA(folder, NULL) || GetLastError() == ERROR_ALREADY_EXISTS);
}

/* The file is not shared, which is its lock. */
static HANDLE open_alone(const char *path) {
    for (int tries = 1;; tries++) {
        HANDLE file =
            CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
        if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_SHARING_VIOLATION || tries == MAX_TRIES)
            return file;
        sleep_milliseconds(RETRY_MILLISECONDS);
    }
}

bool recall_private_bytes(const char *path, uint8_t bytes[TOKEN_BYTES]) {
    HANDLE file = open_alone(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    uint8_t kept[TOKEN_BYTES];
    DWORD size = 0;
    bool is_kept = ReadFile(file, kept, TOKEN_BYTES, &size, NULL) && size == TOKEN_BYTES;
    if (is_kept)
        memcpy(bytes, kept, TOKEN_BYTES);
    else
        is_kept = SetFilePointer(file, 0, NULL, FILE_BEGIN) == 0 && WriteFile(file, bytes, TOKEN_BYTES, &size, NULL) &&
                  size == TOKEN_BYTES;
    CloseHandle(file);
    return is_kept;
}

bool find_full_path(const char *path, char full[PATH_SIZE]) {
    DWORD length = GetFullPathNameA(path, PATH_SIZE, full, NULL);
    if (length == 0 || length >= PATH_SIZE)
        return false;
    for (char *letter = full; *letter; letter++)
        *letter = *letter >= 'A' && *letter <= 'Z' ? (char)(*letter - 'A' + 'a') : *letter;
    return true;
}

/* Here only an administrator can read another user's command lines. */
bool open_in_browser_privately(const char *url, const char *page_path) {
    (void)page_path;
    open_in_browser(url);
    return true;
}
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BROWSER_START_MILLISECONDS = 60000 };

bool draw_random_bytes(uint8_t bytes[TOKEN_BYTES]) {
    int source = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    bool is_drawn = read(source, bytes, TOKEN_BYTES) == TOKEN_BYTES;
    close(source);
    return is_drawn;
}

static const char *folder_variable(const char *name) {
    const char *folder = getenv(name);
    return folder && folder[0] == '/' ? folder : NULL;
}

/* Whether it is the user's, and grants none of the `barred` rights. */
static bool is_own(const struct stat *facts, mode_t barred) {
    return facts->st_uid == geteuid() && !(facts->st_mode & barred);
}

bool find_private_folder(char folder[PATH_SIZE]) {
    const char *state = folder_variable(STATE_VARIABLE), *base = state ? state : folder_variable("HOME");
    struct stat facts;
    /* Under sudo the home may be another user's, who could not use the folders that root made in it. */
    if (!base || (!state && (stat(base, &facts) != 0 || !is_own(&facts, 0))) ||
        snprintf(folder, PATH_SIZE, "%s%s/strew", base, state ? "" : "/.local/state") >= PATH_SIZE)
        return false;
    for (char *slash = folder; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        (void)mkdir(folder, S_IRWXU);
    }
    (void)mkdir(folder, S_IRWXU);
    return stat(folder, &facts) == 0 && S_ISDIR(facts.st_mode) && is_own(&facts, S_IWGRP | S_IWOTH);
}

/* Returns -1 on failure. A file that others could read is replaced, since they may have it open already. */
static int open_private(const char *path) {
    struct stat facts;
    if (lstat(path, &facts) == 0 && !is_own(&facts, S_IRWXG | S_IRWXO))
        (void)unlink(path);
    int file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0 || (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && is_own(&facts, S_IRWXG | S_IRWXO)))
        return file;
    close(file);
    return -1;
}

bool recall_private_bytes(const char *path, uint8_t bytes[TOKEN_BYTES]) {
    int file = open_private(path);
    if (file < 0)
        return false;
    /* Where a disk has no locks, the worst is that one of two first runs is forgotten. */
    (void)fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
    uint8_t kept[TOKEN_BYTES];
    bool is_kept = read(file, kept, TOKEN_BYTES) == TOKEN_BYTES;
    if (is_kept)
        memcpy(bytes, kept, TOKEN_BYTES);
    else
        is_kept = pwrite(file, bytes, TOKEN_BYTES, 0) == TOKEN_BYTES;
    return close(file) == 0 && is_kept;
}

bool find_full_path(const char *path, char full[PATH_SIZE]) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (snprintf(full, PATH_SIZE, "%.*s.", (int)(name - path), path) >= PATH_SIZE)
        return false;
    char *folder = realpath(full, NULL);
    bool is_found = folder && snprintf(full, PATH_SIZE, "%s/%s", folder, name) < PATH_SIZE;
    free(folder);
    return is_found;
}

/* Any user can read a program's arguments, so the browser gets a private page that leads on to the address. */
bool open_in_browser_privately(const char *url, const char *page_path) {
    int file = open_private(page_path);
    if (file < 0)
        return false;
    bool is_written = ftruncate(file, 0) == 0 && dprintf(file,
                                                         "<!doctype html>\n<title>Strew</title>\n"
                                                         "<meta http-equiv=\"refresh\" content=\"0; url=%s\">\n",
                                                         url) > 0;
    is_written &= close(file) == 0;
    if (is_written) {
        open_in_browser(page_path);
        sleep_milliseconds(BROWSER_START_MILLISECONDS);
    }
    (void)unlink(page_path);
    return is_written;
}
#endif
