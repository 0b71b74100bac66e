/* A cook, with what it has to say about its rules, its edits and any failure. */
#ifndef STREW_LIB_EXPLAIN_REPORT_H
#define STREW_LIB_EXPLAIN_REPORT_H

#include "lib/cook/cook.h"

/* What became of one rule's sites. */
typedef struct {
    const char *rule;
    int64_t placed;
    struct {
        const char *reason;
        int64_t count;
    } * drops; /* in the order of the steps */
    int drop_count;
} RuleReport;

typedef ARRAY(RuleReport) RuleReports;

/* Prepares and cooks a level, reports on each rule by name, and warns of what a user would not expect. `arena` keeps
 * what `level` points to. Returns false after an error, or if the sink or `progress` said to stop. */
bool strewi_cook(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request, Sink sink,
                 Level *level, RuleReports *reports);

/* Prepares a cook that has failed again, to go on past its errors, which are not listed. Returns NULL if there is no
 * plan, or if `progress` said to stop. */
Cook *strewi_cook_salvage(Arena *arena, const Ruleset *ruleset, const CookRequest *request);

/* edits.c */

/* Why an edit is not used, or NULL if it is. */
const char *strewi_fate_reason(const Cook *cook, const Edit *edit, Fate fate);

/* Warns of each edit that the whole level did not use. With `is_known`, only of the placements that it does not mark.
 */
void strewi_edits_report(Cook *cook, const bool *is_known);

/* blame.c: for a cook that has just failed with the errors from `first` on. If the level cooks without its edits, adds
 * an error at the one that it fails by. That takes a cook for each halving of the edits. */
void strewi_edits_blame(Arena *arena, Diagnostics *diagnostics, int first, const Ruleset *ruleset,
                        const CookRequest *request);

#endif
