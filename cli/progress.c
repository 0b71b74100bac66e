/* Showing how far a long job has got, and cancelling it. */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "cli/interrupt.h"
#include "cli/view/view.h"

#include <stdio.h>

#ifdef _WIN32
#include <io.h>
#define ERRORS_GO_TO_TERMINAL() _isatty(_fileno(stderr))
#else
#include <unistd.h>
#define ERRORS_GO_TO_TERMINAL() isatty(STDERR_FILENO)
#endif

enum { SECOND = 1000000000, LINE_WIDTH = 48 };

static void show_progress(Progress *progress, double share) {
    int64_t now = nanoseconds_now();
    if (now < progress->next_time || share <= 0)
        return;
    progress->next_time = now + SECOND / 10;
    progress->is_shown = true;
    char line[LINE_WIDTH + 1];
    (void)snprintf(line, sizeof line, "%s: %d%%, about %.0f s left", progress->what, (int)(100 * share),
                   (double)(now - progress->start_time) / SECOND * (1 - share) / share);
    fprintf(stderr, "\r%-*s", LINE_WIDTH, line);
}

static bool follow_progress(void *context, double share) {
    Progress *progress = context;
    if (progress->what)
        show_progress(progress, share);
    return !interrupt_is_pending();
}

void progress_begin(Progress *progress, const char *what, StrewCookOptions *options) {
    int64_t now = nanoseconds_now();
    *progress = (Progress){ERRORS_GO_TO_TERMINAL() ? what : NULL, now, now + SECOND / 2, false};
    options->progress = follow_progress;
    options->context = progress;
    interrupt_hold();
}

void progress_end(const Progress *progress) {
    if (progress->is_shown)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    interrupt_release();
}
