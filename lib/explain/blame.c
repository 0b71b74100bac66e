/* Finding the hand edit that a level fails by. */
#include "lib/cook/jobs.h"
#include "lib/explain/report.h"

typedef enum { COOKS, FAILS, UNKNOWN } Outcome;

static Outcome cook_with_first(Arena *arena, const Ruleset *ruleset, const CookRequest *request, int count) {
    Arena *scratch = strewi_arena_create(arena);
    Diagnostics muted = {.muted = true};
    Json entries = *ruleset->edits.entries;
    entries.count = count;
    const Ruleset *fewer = strewi_ruleset_with_edits(scratch, &muted, ruleset, &entries);
    Cook *cook = fewer ? strewi_cook_prepare(scratch, &muted, fewer, request) : NULL;
    bool cooked = cook && (request->plan_only ||
                           strewi_cook_windows(cook, request, strewi_request_bounds(fewer, request), (Destination){0}));
    strewi_arena_destroy(scratch);
    return cooked ? COOKS : muted.error_count ? FAILS : UNKNOWN;
}

void strewi_edits_blame(Arena *arena, Diagnostics *diagnostics, int first, const Ruleset *ruleset,
                        const CookRequest *request) {
    const Json *entries = ruleset->edits.entries;
    while (first < diagnostics->count && !diagnostics->items[first].is_error)
        first++;
    if (!entries || !entries->count || first >= diagnostics->count ||
        strcmp(diagnostics->items[first].file, entries->location.source->path) == 0)
        return;
    CookRequest plain = *request;
    plain.plan = NULL;
    plain.planned = NULL;
    plain.watch = NULL;
    plain.retained = NULL;
    plain.failure = NULL;
    if (cook_with_first(arena, ruleset, &plain, 0) != COOKS)
        return;
    int cooks = 0, fails = entries->count;
    while (fails - cooks > 1) {
        int middle = cooks + (fails - cooks) / 2;
        Outcome outcome = cook_with_first(arena, ruleset, &plain, middle);
        if (outcome == UNKNOWN)
            return;
        *(outcome == COOKS ? &cooks : &fails) = middle;
    }
    strewi_error(diagnostics, entries->items[cooks].key_location,
                 "this edit causes that error; change the ruleset to suit it, or take it back with strew edit RULESET "
                 "\"%s\" clear",
                 entries->items[cooks].key);
}
