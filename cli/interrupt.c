/* A handler notes the request and then counts the writers; a writer counts itself and then looks for a request. So at
 * least one of the two sees the other. */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "cli/interrupt.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static volatile LONG writers, request;

static long add_writers(int count) {
    return InterlockedExchangeAdd(&writers, count) + count;
}

bool interrupt_is_pending(void) {
    return InterlockedOr(&request, 0) != 0;
}

/* It runs on a thread of its own, and Windows ends the program when it returns. */
static BOOL WINAPI note_request(DWORD event) {
    (void)event;
    InterlockedExchange(&request, 1);
    while (add_writers(0))
        Sleep(1);
    return FALSE;
}

void interrupt_install(void) {
    SetConsoleCtrlHandler(note_request, TRUE);
}

static void end_program(void) {
    Sleep(INFINITE);
}

static void await_end(void) {
    Sleep(INFINITE);
}
#else
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

static atomic_int writers, request;

static long add_writers(int count) {
    return atomic_fetch_add(&writers, count) + count;
}

bool interrupt_is_pending(void) {
    return atomic_load(&request) != 0;
}

/* A shell stops a script only if its command died of the signal. */
static void end_program(void) {
    int number = atomic_load(&request);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    (void)signal(number, SIG_DFL);
    (void)pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(number);
    /* The first process of a container outlives that. */
    _exit(128 + number);
}

static void await_end(void) {
    for (;;)
        pause();
}

static void note_request(int number) {
    atomic_store(&request, number);
    if (!add_writers(0))
        end_program();
}

void interrupt_install(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_request, .sa_flags = SA_RESTART}, before;
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            (void)sigaction(numbers[i], &action, NULL);
}
#endif

void interrupt_hold(void) {
    add_writers(1);
    if (interrupt_is_pending())
        interrupt_release();
}

void interrupt_release(void) {
    long others = add_writers(-1);
    if (interrupt_is_pending())
        others ? await_end() : end_program();
}
