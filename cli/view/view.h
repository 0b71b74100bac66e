/* What `strew view` and `strew cook --watch` are made of. */
#ifndef STREW_CLI_VIEW_VIEW_H
#define STREW_CLI_VIEW_VIEW_H

#include "cli/command.h"

/* system.c */

/* Whatever tells one version of a file from another. All zeros for a missing file. */
typedef struct {
    int64_t modified; /* nanoseconds since 1970 */
    int64_t size, identity;
} Stamp;

Stamp stamp_of(const char *path);
int64_t nanoseconds_now(void);
void sleep_milliseconds(int64_t milliseconds);
/* Asks the desktop to show a page, by its address or its file. It may not. */
void open_in_browser(const char *url);
/* Calls `work` where it has as much stack as a program's first thread, if that can be had, and waits for it. */
void call_with_full_stack(void *(*work)(void *context), void *context);

/* watch.c */

/* A ruleset that is kept up to date with its files. Set `arguments`, and zero the rest. */
typedef struct {
    const Arguments *arguments;
    StrewRuleset *ruleset;         /* NULL if it has errors */
    StrewDiagnostics *diagnostics; /* from loading it */
    bool is_current;
    char *params;
    struct WatchedFile *files;
    size_t file_count;
    int64_t retry_time;
} Watch;

/* Loads it for the first time, and prints the diagnostics. If there is no such file, ends the watch and fails. */
bool watch_begin(Watch *watch);
/* Loads the first operand, unless nothing has changed. `params` has a line for each --set to add, and may be "". */
const StrewRuleset *watch_load(Watch *watch, const char *params);
/* Whether a file has changed since the last call or load. If so, it returns once the saving seems to be over. */
bool watch_look(Watch *watch);
/* How long to wait between looks. */
int64_t watch_interval(const Watch *watch);
void watch_end(Watch *watch);
/* Calls `cook` now and after each change, until the program is ended. Returns only if there is no such ruleset. */
int watch_and_cook(const Arguments *arguments, int (*cook)(void *context, const StrewRuleset *ruleset), void *context);

/* server.c */

/* Serves the viewer until the program is ended. A negative port means the usual one or else any, and 0 any. */
int serve_viewer(const Arguments *arguments, const StrewCookOptions *options, int port, bool opens_browser);

/* view.c */

/* The viewer's page. Returns NULL after saying why this build has none. */
const char *require_viewer_page(void);
/* Gives the options the page if an output needs it. Returns false after a message. */
bool add_viewer_page(const Arguments *arguments, StrewExportOptions *options);

#endif
