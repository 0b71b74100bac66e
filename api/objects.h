/* What is behind the public types, and how a public call runs. */
#ifndef STREW_API_OBJECTS_H
#define STREW_API_OBJECTS_H

#include "base/call.h"
#include "base/files/outputs.h"
#include "base/text/writer.h"
#include "level/diff.h"
#include "lib/cook/retained/retained.h"
#include "lib/explain/report.h"
#include "strew.h"
#include "tools/stats.h"

struct StrewDiagnostics {
    Diagnostics list;
    char *tried_inputs; /* of the last load that failed, as strewi_inputs_text gives them; or NULL */
};

struct StrewRuleset {
    Arena *arena;
    const Ruleset *ruleset;
};

struct StrewLevel {
    Arena *arena;
    const Ruleset *ruleset;
    Level level;
    RuleReports reports;
    bool is_tile;
    const char *export_notes; /* or NULL */
    const Retained *retained; /* NULL if it was only streamed */

    Load load; /* of all chunks, kept or not */
};

/* Whether it has all of its chunks. Otherwise it counts as having none. */
static inline bool level_has_chunks(const StrewLevel *level) {
    return level->retained && !level->retained->is_partial;
}

/* Runs the body of a public call, as strewi_call_in_arena does. */
Arena *strewi_call(StrewDiagnostics *diagnostics, CallBody body, void *context);

/* The same for a body that writes text. Returns that for strew_text_free, or NULL. */
typedef bool (*TextBody)(Writer *writer, Diagnostics *diagnostics, const void *context);
char *strewi_call_for_text(StrewDiagnostics *diagnostics, TextBody body, const void *context);

/* Paths as a JSON list of absolute ones, for strew_text_free; or NULL. */
char *strewi_inputs_text(Names inputs);

/* Calls `work`, and meanwhile reports `share` to the progress of `options`, which may be NULL, at each pulse in the
 * tree of `root`. Returns what `work` did, or false after an error if it was cancelled. `work` must not cook. */
bool strewi_with_progress(Arena *root, Diagnostics *diagnostics, const StrewCookOptions *options, double share,
                          bool (*work)(void *context), void *context);

CookRequest strewi_cook_request(const Ruleset *ruleset, const StrewCookOptions *options);
/* Returns false after an error, if its seed or its tile is past the limits. */
bool strewi_request_check(Diagnostics *diagnostics, const CookRequest *request);
/* Cooks into a new level in a call's arena, and hands its chunks on. `made` is set before the first of them. */
bool strewi_level_cook(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, CookRequest request, Sink sink,
                       StrewLevel **made);
/* The same, keeping its chunks. `earlier` may be NULL. Returns NULL after an error. */
StrewLevel *strewi_level_keep(Arena *arena, Diagnostics *diagnostics, const StrewLevel *earlier, const Ruleset *ruleset,
                              const StrewCookOptions *options);
/* What a request needs to keep its chunks, and to take over those of `earlier`, which may be NULL. */
Retained *strewi_retain(Arena *arena, const StrewLevel *earlier);

/* Gives an error and returns false for a level that was streamed. `use` ends "it has no batches to". */
bool strewi_require_chunks(Diagnostics *diagnostics, const StrewLevel *level, const char *use);
/* Of levels that have their chunks. A NULL `earlier` is an empty level. */
Diff strewi_level_diff(Arena *arena, const StrewLevel *earlier, const StrewLevel *level);
StrewChanges strewi_list_changes(Arena *arena, const Diff *diff);

#endif
