#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/signals.h"

#if defined(_WIN32) || defined(__EMSCRIPTEN__)
void strewi_signals_postpone(Arena *arena) {
    (void)arena;
}
#else
#include <signal.h>

static void restore_mask(void *mask) {
    (void)pthread_sigmask(SIG_SETMASK, mask, NULL);
}

void strewi_signals_postpone(Arena *arena) {
    sigset_t endings, *before = ALLOCATE(arena, sigset_t, 1);
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    if (pthread_sigmask(SIG_BLOCK, &endings, before) == 0)
        strewi_arena_defer(arena, restore_mask, before);
}
#endif
