/* Follows a ruleset's files by polling. The system's own notices stop after the first save that replaces a file. */
#include "cli/view/view.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MILLISECOND = 1000000,
    QUIET_MILLISECONDS = 3,   /* with no more writing, after which a save is taken to be over */
    EMPTY_MILLISECONDS = 100, /* the same for a file that is empty or gone, as it is half-way through a save */
    LONGEST_SAVE_MILLISECONDS = 1000,
    RETRY_MILLISECONDS = 400
};

typedef struct WatchedFile {
    char *path;
    Stamp stamp;
} WatchedFile;

static void *require(void *memory) {
    if (!memory) {
        fputs("error: there is not enough memory\n", stderr);
        exit(EXIT_WRONG_INPUT);
    }
    return memory;
}

static char *copy_text(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(require(malloc(size)), text, size);
}

static int compare_files(const void *a, const void *b) {
    return strcmp(((const WatchedFile *)a)->path, ((const WatchedFile *)b)->path);
}

/* The ruleset, its edit file even if there is none yet, and all that was read; then NULL. */
static const char *input_of(const Watch *watch, int index) {
    if (index == 0)
        return arguments_operand(watch->arguments, 0);
    if (!watch->ruleset)
        return NULL;
    return index == 1 ? strew_ruleset_edits_path(watch->ruleset) : strew_ruleset_input(watch->ruleset, index - 2);
}

/* Files are only ever added: a ruleset with errors does not say what it was read from. */
static void follow_inputs(Watch *watch, int64_t load_time) {
    size_t known = watch->file_count;
    int count = 1;
    while (input_of(watch, count))
        count++;
    watch->files = require(realloc(watch->files, (known + (size_t)count) * sizeof *watch->files));
    for (int i = 0; i < count; i++) {
        WatchedFile file = {.path = (char *)input_of(watch, i)};
        if (bsearch(&file, watch->files, known, sizeof file, compare_files))
            continue;
        file = (WatchedFile){copy_text(file.path), stamp_of(file.path)};
        /* It may have been read before this change. */
        if (file.stamp.modified >= load_time && file.stamp.modified <= nanoseconds_now())
            file.stamp.modified = 0;
        watch->files[watch->file_count++] = file;
    }
    qsort(watch->files, watch->file_count, sizeof *watch->files, compare_files);
}

static void load(Watch *watch) {
    StrewLoadOptions options;
    const char *const *given = arguments_all(watch->arguments, "--set", &options.set_count);
    char *lines = copy_text(watch->params);
    const char **sets = require(calloc((size_t)options.set_count + strlen(lines) + 1, sizeof *sets));
    memcpy((void *)sets, given, (size_t)options.set_count * sizeof *sets);
    for (char *line = lines, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        *end = '\0';
        sets[options.set_count++] = line;
    }
    options.sets = sets;

    int64_t started = nanoseconds_now();
    strew_ruleset_free(watch->ruleset);
    watch->diagnostics = require(strew_diagnostics_create());
    watch->ruleset = strew_load_file(input_of(watch, 0), &options, watch->diagnostics);
    watch->is_current = true;
    watch->retry_time = started + 10 * (nanoseconds_now() - started) + (int64_t)RETRY_MILLISECONDS * MILLISECOND;
    follow_inputs(watch, started);
    free((void *)sets);
    free(lines);
}

const StrewRuleset *watch_load(Watch *watch, const char *params) {
    if (!watch->is_current || strcmp(params, watch->params) != 0) {
        free(watch->params);
        watch->params = copy_text(params);
        strew_diagnostics_free(watch->diagnostics);
        load(watch);
    }
    return watch->ruleset;
}

/* Returns 0 if no stamp has changed, or else how long to wait for more. */
static int restamp(Watch *watch) {
    int wait = 0;
    for (size_t i = 0; i < watch->file_count; i++) {
        Stamp stamp = stamp_of(watch->files[i].path);
        if (wait < EMPTY_MILLISECONDS && memcmp(&stamp, &watch->files[i].stamp, sizeof stamp) != 0)
            wait = stamp.size ? QUIET_MILLISECONDS : EMPTY_MILLISECONDS;
        watch->files[i].stamp = stamp;
    }
    return wait;
}

/* The cure for an error may be a file that is not followed yet, such as a missing mesh. Only loading again can tell. */
static bool retry(Watch *watch) {
    StrewDiagnostics *before = watch->diagnostics;
    load(watch);
    int count = strew_diagnostic_count(before);
    bool same = count == strew_diagnostic_count(watch->diagnostics);
    for (int i = 0; same && i < count; i++)
        same = strcmp(strew_diagnostic(before, i).text, strew_diagnostic(watch->diagnostics, i).text) == 0;
    strew_diagnostics_free(before);
    return !same;
}

bool watch_look(Watch *watch) {
    int waited = 0;
    for (int wait; waited < LONGEST_SAVE_MILLISECONDS && (wait = restamp(watch)) != 0; waited += wait)
        sleep_milliseconds(wait);
    if (waited)
        watch->is_current = false;
    return waited || (watch->is_current && !watch->ruleset && nanoseconds_now() > watch->retry_time && retry(watch));
}

int64_t watch_interval(const Watch *watch) {
    return 10 + (int64_t)watch->file_count / 10;
}

void watch_end(Watch *watch) {
    for (size_t i = 0; i < watch->file_count; i++)
        free(watch->files[i].path);
    free(watch->files);
    free(watch->params);
    strew_ruleset_free(watch->ruleset);
    strew_diagnostics_free(watch->diagnostics);
}

static void print_load_diagnostics(const Watch *watch) {
    for (int i = 0; i < strew_diagnostic_count(watch->diagnostics); i++)
        fputs(strew_diagnostic(watch->diagnostics, i).text, stderr);
}

bool watch_begin(Watch *watch) {
    watch_load(watch, "");
    print_load_diagnostics(watch);
    if (stamp_of(input_of(watch, 0)).identity)
        return true;
    watch_end(watch);
    return false;
}

int watch_and_cook(const Arguments *arguments, int (*cook)(void *context, const StrewRuleset *ruleset), void *context) {
    Watch watch = {.arguments = arguments};
    if (!watch_begin(&watch))
        return EXIT_WRONG_INPUT;
    for (;;) {
        bool cooked = cook(context, watch.ruleset) == EXIT_DONE;
        (void)fflush(stdout);
        fprintf(stderr, "%swaiting for changes; Ctrl+C stops\n", cooked ? "" : "nothing was written; ");
        while (!watch_look(&watch))
            sleep_milliseconds(watch_interval(&watch));
        watch_load(&watch, "");
        print_load_diagnostics(&watch);
    }
}
