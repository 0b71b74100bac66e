#include "api/objects.h"
#include "lib/explain/readings.h"

static bool write_facts(Writer *writer, Diagnostics *diagnostics, const void *ruleset) {
    (void)diagnostics;
    strewi_facts_write(writer, ruleset);
    return true;
}

char *strew_facts(const StrewRuleset *ruleset, StrewDiagnostics *diagnostics) {
    return ruleset ? strewi_call_for_text(diagnostics, write_facts, ruleset->ruleset) : NULL;
}

typedef struct {
    StrewFactValues result; /* first, so that a pointer to it is one to the whole */
    Arena *arena;
} OwnedValues;

typedef struct {
    const Ruleset *ruleset;
    CookRequest request;
    const char *name;
    OwnedValues *owned;
} Question;

static bool read_fact(Arena *arena, Diagnostics *diagnostics, void *context) {
    Question *question = context;
    Readings readings = {0};
    if (!strewi_request_check(diagnostics, &question->request) ||
        !strewi_readings_take(arena, diagnostics, question->ruleset, &question->request, question->name, &readings))
        return false;
    question->owned = ALLOCATE(arena, OwnedValues, 1);
    *question->owned = (OwnedValues){
        {readings.keys.items, readings.values.items, readings.keys.count, readings.texts.items, readings.texts.count},
        arena};
    return true;
}

StrewFactValues *strew_fact_values(const StrewRuleset *ruleset, const StrewCookOptions *options, const char *name,
                                   StrewDiagnostics *diagnostics) {
    if (!ruleset)
        return NULL;
    Question question = {ruleset->ruleset, strewi_cook_request(ruleset->ruleset, options), name ? name : "", NULL};
    return strewi_call(diagnostics, read_fact, &question) ? &question.owned->result : NULL;
}

void strew_fact_values_free(StrewFactValues *values) {
    if (values)
        strewi_arena_destroy(((OwnedValues *)values)->arena);
}
