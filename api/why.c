#include "lib/explain/why.h"
#include "api/objects.h"

typedef struct {
    const Ruleset *ruleset;
    CookRequest request;
    const char *target;
    bool as_json;
} Question;

static bool answer(Writer *writer, Diagnostics *diagnostics, const void *context) {
    const Question *question = context;
    return strewi_why(writer, diagnostics, question->ruleset, &question->request, question->target, question->as_json);
}

char *strew_why(const StrewRuleset *ruleset, const StrewCookOptions *options, const char *target, bool as_json,
                StrewDiagnostics *diagnostics) {
    if (!ruleset)
        return NULL;
    return strewi_call_for_text(
        diagnostics, answer,
        &(Question){ruleset->ruleset, strewi_cook_request(ruleset->ruleset, options), target ? target : "", as_json});
}
