/* What an action does to the rest of the level. */
#include "lib/editor/editor.h"
#include "lib/explain/candidates.h"

static void note_fates(void *context, Points *points) {
    (void)context;
    strewi_fates_note_placed(points);
}

static int index_before(const Editor *editor, const Edit *edit) {
    return editor->before.cook ? table_get(&editor->before.ruleset->edits.indices, edit->key) : -1;
}

/* A tile says nothing of the edits that it does not hold. */
static const char *loss_after(const Editor *editor, int index) {
    const Cook *cook = editor->after.cook;
    const Edit *edit = scope_edit(cook->scope, index);
    if (!cook->fates[index].seen && (cook->tiled || !strewi_rule_has_end(cook, &editor->request, edit->name_index)))
        return NULL;
    return strewi_fate_reason(cook, edit, cook->fates[index]);
}

/* Only round the edits that are now unused is the earlier version cooked. */
static void find_fates_before(const Editor *editor) {
    Cook *before = editor->before.cook;
    const Edits *edits = &editor->after.ruleset->edits;
    if (!before)
        return;
    bool *is_lost = ALLOCATE(before->arena, bool, before->ruleset->edits.edits.count);
    for (int i = 0; i < edits->edits.count; i++)
        if (index_before(editor, &edits->edits.items[i]) >= 0 && loss_after(editor, i))
            is_lost[index_before(editor, &edits->edits.items[i])] = true;

    for (const Stage *stage = before->scope->stages.items;
         stage < before->scope->stages.items + before->scope->stages.count; stage++) {
        ARRAY(Bounds) regions = {0};
        for (int i = 0; i < stage->rule->edits.count; i++) {
            int edit = stage->rule->edits.items[i];
            if (!is_lost[edit])
                continue;
            Bounds bounds =
                bounds_intersection(strewi_edit_bounds(before->scope, scope_edit(before->scope, edit)), stage->bounds);
            if (bounds_area(bounds) < INFINITY)
                PUSH(before->arena, regions, bounds);
        }
        if (regions.count)
            strewi_sweep(before, regions.items, regions.count,
                         (Wanted){&stage->index, 1, .visit = note_fates, .fates = before->fates});
    }
}

static bool was_lost(const Editor *editor, const Edit *edit) {
    const Cook *before = editor->before.cook;
    int index = index_before(editor, edit);
    if (index >= 0 && !scope_edit(before->scope, index)->is_point && edit->is_point)
        return false;
    /* An edit that another spot has taken the key of is in no index. */
    return table_get(&editor->after.ruleset->edits.indices, edit->key) !=
                   edit - editor->after.ruleset->edits.edits.items
               ? index >= 0 && scope_edit(before->scope, index)->json == NULL
               : index >= 0 && strewi_fate_reason(before, scope_edit(before->scope, index), before->fates[index]);
}

static void add_to_sum(void *sum, Points *points) {
    points_need(points, COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++)
        if (bounds_contain(&points->window->bounds, points->anchors[row]))
            *(uint64_t *)sum += hash_join(points->keys[row], (uint64_t)points->picks[row].entity);
}

/* Of what a rule's budget has bought. */
static uint64_t spending_hash(Cook *cook, const char *rule) {
    uint64_t sum = 0;
    for (Stage *stage = cook->scope->stages.items; stage < cook->scope->stages.items + cook->scope->stages.count;
         stage++)
        if (stage->rule->has_budget && strcmp(stage->rule->name, rule) == 0)
            strewi_stage_sweep(cook, stage, stage->bounds, (Wanted){.visit = add_to_sum, .context = &sum});
    return sum;
}

/* A budget that holds pins from other seeds can add up in more than one way, and a new pin may tip it to another. */
static bool keeps_budgets(const Editor *editor) {
    Cook *before = editor->before.cook, *after = editor->after.cook;
    for (const Stage *stage = before->scope->stages.items;
         stage < before->scope->stages.items + before->scope->stages.count; stage++)
        if (stage->rule->has_budget && stage->edits.pinned &&
            spending_hash(before, stage->rule->name) != spending_hash(after, stage->rule->name))
            return strewi_error(editor->after.diagnostics, NOWHERE,
                                "this edit cannot be made: beside its earlier pins, rule \"%s\" would spend its budget "
                                "on other things; clear one of those first",
                                stage->rule->name);
    return true;
}

bool strewi_verdict_cook(Editor *editor) {
    Cook *cook = editor->after.cook;
    ActionKind kind = editor->action->kind;
    if (!strewi_cook_windows(cook, &editor->request, strewi_request_bounds(cook->ruleset, &editor->request),
                             (Destination){0}))
        return false;
    find_fates_before(editor);
    for (int i = 0; i < cook->ruleset->edits.edits.count && kind != ACTION_CLEAR && kind != ACTION_UNDO; i++) {
        const Edit *edit = scope_edit(cook->scope, i);
        int step = cook->fates[i].step;
        bool is_pushed_out = step == STEP_LAYER || step == STEP_OVERLAP || step == STEP_CROWD || step == STEP_WAY;
        if (edit->is_pinned && cook->fates[i].seen && is_pushed_out && !was_lost(editor, edit))
            return strewi_error(editor->after.diagnostics, NOWHERE,
                                "this edit cannot be made: what is pinned%s%s, of rule \"%s\", would have to go, as %s",
                                edit->at ? " at " : "", edit->at ? edit->at : "", edit->rule, loss_after(editor, i));
    }
    return (kind != ACTION_PIN && kind != ACTION_FREEZE) || keeps_budgets(editor);
}

static bool has_message(const Diagnostics *diagnostics, const char *message) {
    for (int i = 0; i < diagnostics->count; i++)
        if (strcmp(diagnostics->items[i].message, message) == 0)
            return true;
    return false;
}

void strewi_verdict_warn(Editor *editor) {
    const Version *after = &editor->after;
    if (!after->cook || after->cook->has_failed)
        return;
    bool *is_known = ALLOCATE(after->arena, bool, after->ruleset->edits.edits.count);
    for (int i = 0; i < after->ruleset->edits.edits.count; i++)
        is_known[i] = !loss_after(editor, i) || was_lost(editor, scope_edit(after->cook->scope, i));
    strewi_edits_report(after->cook, is_known);
    for (int i = 0; i < after->diagnostics->count; i++) {
        const Diagnostic *item = &after->diagnostics->items[i];
        if (!item->is_error && !has_message(editor->before.diagnostics, item->message))
            strewi_diagnostics_copy(editor->diagnostics, item);
    }
}
