#include "lib/editor/edit.h"
#include "api/objects.h"

typedef struct {
    const Ruleset *ruleset;
    CookRequest request;
    const StrewEdit *edit;
} Request;

static bool make_edit(Writer *undo, Diagnostics *diagnostics, const void *context) {
    static const ActionKind kinds[] = {
        [STREW_DELETE] = ACTION_DELETE, [STREW_SWAP] = ACTION_SWAP,     [STREW_NUDGE] = ACTION_NUDGE,
        [STREW_PIN] = ACTION_PIN,       [STREW_REROLL] = ACTION_REROLL, [STREW_FREEZE] = ACTION_FREEZE,
        [STREW_CLEAR] = ACTION_CLEAR,   [STREW_UNDO] = ACTION_UNDO};
    const Request *request = context;
    const StrewEdit *edit = request->edit;
    if ((unsigned)edit->action > STREW_UNDO)
        return strewi_error(diagnostics, NOWHERE, "there is no action of the number %d", (int)edit->action);
    Action action = {kinds[edit->action], edit->target, edit->entity, edit->rule, edit->undo, .turn = edit->turn};
    memcpy(action.nudge, edit->nudge, sizeof action.nudge);
    int errors = diagnostics->error_count;
    if (strewi_request_check(diagnostics, &request->request) &&
        strewi_edit(undo, diagnostics, request->ruleset, &request->request, &action))
        return true;
    if (errors == diagnostics->error_count && !diagnostics->out_of_memory)
        strewi_error(diagnostics, NOWHERE, "the edit was cancelled");
    return false;
}

char *strew_edit(const StrewRuleset *ruleset, const StrewCookOptions *options, const StrewEdit *edit,
                 StrewDiagnostics *diagnostics) {
    if (!ruleset || !edit)
        return NULL;
    return strewi_call_for_text(diagnostics, make_edit,
                                &(Request){ruleset->ruleset, strewi_cook_request(ruleset->ruleset, options), edit});
}

const char *strew_ruleset_edits_path(const StrewRuleset *ruleset) {
    return ruleset->ruleset->edits.path;
}
