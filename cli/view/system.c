/* What watching and viewing need that standard C lacks. */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _DARWIN_C_SOURCE        /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "cli/view/view.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <shellapi.h>

/* Windows counts tenths of microseconds from 1601. */
static int64_t nanoseconds_of(FILETIME time) {
    return (((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) - 116444736000000000) * 100;
}

/* The command's manifest makes these narrow calls take UTF-8. */
Stamp stamp_of(const char *path) {
    WIN32_FILE_ATTRIBUTE_DATA facts;
    if (!GetFileAttributesExA(path, GetFileExInfoStandard, &facts))
        return (Stamp){0};
    return (Stamp){nanoseconds_of(facts.ftLastWriteTime), (int64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow, 1};
}

int64_t nanoseconds_now(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds_of(now);
}

void sleep_milliseconds(int64_t milliseconds) {
    Sleep((DWORD)milliseconds);
}

void open_in_browser(const char *url) {
    ShellExecuteA(NULL, "open", url, NULL, NULL, SW_SHOWNORMAL);
}

/* Here every thread's stack may grow as far as the first's. */
void call_with_full_stack(void *(*work)(void *context), void *context) {
    work(context);
}
#else
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

extern char **environ;

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static int64_t nanoseconds_of(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

Stamp stamp_of(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return (Stamp){0};
    return (Stamp){nanoseconds_of(facts.st_mtim), facts.st_size, (int64_t)facts.st_ino | INT64_MIN};
}

int64_t nanoseconds_now(void) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return nanoseconds_of(now);
}

void sleep_milliseconds(int64_t milliseconds) {
    nanosleep(&(struct timespec){(time_t)(milliseconds / 1000), (long)(milliseconds % 1000 * 1000000)}, NULL);
}

void open_in_browser(const char *url) {
#ifdef __APPLE__
    char program[] = "open";
#else
    char program[] = "xdg-open";
    /* Without a desktop, a text browser would take over the terminal. */
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
        return;
#endif
    pid_t child;
    (void)posix_spawnp(&child, program, NULL, NULL, (char *[]){program, (char *)url, NULL}, environ);
}

void call_with_full_stack(void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20);
    if (pthread_create(&thread, &attributes, work, context) == 0)
        pthread_join(thread, NULL);
    else
        work(context);
    pthread_attr_destroy(&attributes);
}
#endif
