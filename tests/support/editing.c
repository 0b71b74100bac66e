#include "tests/support/editing.h"

#include "tests/test.h"

#include <stdio.h>

static const char *edit_with_outcome(const Cooked *cooked, const StrewCookOptions *options, StrewEdit edit,
                                     bool is_made) {
    static char messages[8000];
    StrewDiagnostics *list = strew_diagnostics_create();
    char *undo = strew_edit(cooked->ruleset, options, &edit, list);
    messages[0] = 0;
    for (int i = 0; i < strew_diagnostic_count(list); i++)
        snprintf(messages + strlen(messages), sizeof messages - strlen(messages), "%s", strew_diagnostic(list, i).text);
    strew_diagnostics_free(list);
    if ((undo != NULL) != is_made)
        fail_msg("the edit of %s was %s\n%s", edit.target, undo ? "made" : "refused", messages);
    strew_text_free(undo);
    return messages;
}

const char *must_edit(const Cooked *cooked, const StrewCookOptions *options, StrewEdit edit) {
    return edit_with_outcome(cooked, options, edit, true);
}

const char *must_refuse_edit(const Cooked *cooked, StrewEdit edit) {
    return edit_with_outcome(cooked, NULL, edit, false);
}

int differences(const Cooked *a, const Cooked *b) {
    int count = 0;
    for (int i = 0; i < a->count; i++)
        count += !cooked_find(b, a->placed[i].key) || !placed_same(&a->placed[i], cooked_find(b, a->placed[i].key), 0);
    for (int i = 0; i < b->count; i++)
        count += !cooked_find(a, b->placed[i].key);
    return count;
}

void assert_kept_only_east_of(const Cooked *before, const Cooked *after, double x) {
    for (const Placed *placed = before->placed; placed < before->placed + before->count; placed++) {
        const Placed *there = cooked_find(after, placed->key);
        assert_int_equal(there && placed_same(placed, there, 0), placed->position[0] > x);
    }
}
