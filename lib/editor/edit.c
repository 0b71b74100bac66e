#include "base/files/file.h"
#include "base/files/lock.h"
#include "base/pulse.h"
#include "lib/cook/jobs.h"
#include "lib/editor/editor.h"

/* A text editor takes no lock, so it may save the file while the level cooks. Then the action is made afresh. */
enum { MAX_ATTEMPTS = 4 };

/* Of the targets that are not keys, only a region has a space in its name. */
static bool is_address(const char *target) {
    return strpbrk(target, ",/") && !strchr(target, ' ');
}

static bool try_file(Editor *editor) {
    return strewi_version_read(editor, &editor->after, strewi_edit_file_text(&editor->file)) &&
           strewi_version_prepare(editor, &editor->after) && strewi_verdict_cook(editor);
}

/* Several edits may each break a level, and it must be possible to take them back one by one. */
static bool try_taking_back(Editor *editor) {
    if (!editor->has_changed || try_file(editor))
        return true;
    Cook *before = editor->before.cook;
    if (before && editor->after.diagnostics->error_count)
        strewi_cook_windows(before, &editor->request, strewi_request_bounds(before->ruleset, &editor->request),
                            (Destination){0});
    return (editor->after.diagnostics->error_count && editor->before.diagnostics->error_count &&
            (editor->after.ruleset || !editor->before.ruleset)) ||
           strewi_version_fail(editor, &editor->after);
}

static bool report_no_entry(const Editor *editor, const char *name) {
    const Ruleset *ruleset = editor->before.ruleset;
    uint64_t key;
    int index = ruleset && target_is_key(name, &key) ? table_get(&ruleset->edits.indices, key) : -1;
    if (index >= 0)
        return strewi_error(editor->diagnostics, NOWHERE,
                            "%s has no edit of its own, and is pinned by that of \"%s\"; clear that to free it", name,
                            ruleset->edits.edits.items[index].entry->key);
    return strewi_error(editor->diagnostics, NOWHERE, "\"%s\" has no edit for \"%s\"", editor->file.source.path, name);
}

static bool clear(Editor *editor) {
    const char *target = editor->action->target;
    const char *name = is_address(target)    ? strewi_edited_at(editor)
                       : strchr(target, ' ') ? strewi_region_entry(editor)
                                             : target;
    if (!name)
        return false;
    if (!strewi_edit_file_get(&editor->file, name))
        return report_no_entry(editor, name);
    editor_set(editor, name, JSON_NONE);
    strewi_region_thaw(editor, name);
    return try_taking_back(editor);
}

static bool undo_changes(Editor *editor) {
    const char *text = editor->action->undo ? editor->action->undo : "";
    const Source source = {"undo", text, (int)min_of((double)strlen(text), INT32_MAX)};
    Diagnostics muted = {.muted = true};
    const Json *changes = strewi_json_parse(editor->arena, &muted, strewi_copy(editor->arena, &source, sizeof source));
    if (muted.error_count || changes->type != JSON_OBJECT)
        return strewi_error(editor->diagnostics, NOWHERE,
                            "this is not what an earlier edit returned, so it cannot be undone");
    for (const Json *pair = changes->items; pair < changes->items + changes->count; pair++) {
        const Json *entry = strewi_edit_file_get(&editor->file, pair->key);
        if (pair->type != JSON_ARRAY || pair->count != 2 ||
            !strewi_json_equal(entry ? entry : &JSON_NONE, &pair->items[1]))
            return strewi_error(editor->diagnostics, NOWHERE,
                                "the edit of \"%s\" has been changed since, so this is not undone; change it in \"%s\"",
                                pair->key, editor->file.source.path);
        editor_set(editor, pair->key, pair->items[0]);
    }
    return try_taking_back(editor);
}

static bool freeze_layout(Editor *editor) {
    if (editor->action->kind != ACTION_FREEZE || editor->action->rule)
        return strewi_error(editor->diagnostics, NOWHERE,
                            "the layout can only be frozen or cleared, for all rules; to re-roll it, change the seed");
    Json entry = {.type = JSON_OBJECT};
    strewi_field_set(editor->arena, &entry, "freeze", JSON_TRUE);
    strewi_field_set(editor->arena, &entry, "seed",
                     json_number((double)planned_seed(editor->before.ruleset, editor->request.seed)));
    editor_set(editor, LAYOUT_EDIT_NAME, entry);
    return !editor->has_changed || try_file(editor) || strewi_version_fail(editor, &editor->after);
}

static bool cook_before(Editor *editor) {
    Version *before = &editor->before;
    bool cooked = strewi_version_read(editor, before, &editor->file.source) && strewi_version_prepare(editor, before);
    if (!before->ruleset || editor->action->kind == ACTION_UNDO)
        return cooked;
    strewi_edits_upgrade(editor);
    if (!editor->file.changes.count)
        return cooked;
    return strewi_version_read(editor, before, strewi_edit_file_text(&editor->file)) &&
           strewi_version_prepare(editor, before);
}

static bool act(Editor *editor) {
    const Action *action = editor->action;
    bool takes_back = action->kind == ACTION_CLEAR || action->kind == ACTION_UNDO;
    uint64_t key;
    if (!cook_before(editor) && !(takes_back && editor->before.diagnostics->error_count))
        return strewi_version_fail(editor, &editor->before);
    if (takes_back)
        return action->kind == ACTION_CLEAR ? clear(editor) : undo_changes(editor);
    if (strewi_same_word(action->target, LAYOUT_EDIT_NAME))
        return freeze_layout(editor);
    return target_is_key(action->target, &key) || is_address(action->target) ? strewi_placement_edit(editor)
                                                                             : strewi_region_edit(editor);
}

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const CookRequest *request;
    const char *path;
    bool is_locked;
} Locking;

static void take_lock(void *context) {
    Locking *locking = context;
    locking->is_locked = strewi_file_lock(locking->arena, locking->diagnostics, locking->path);
}

static bool keeps_waiting(void *context) {
    const CookRequest *request = ((const Locking *)context)->request;
    return !request->progress || request->progress(request->context, 0);
}

bool strewi_edit(Writer *undo, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                 const Action *action) {
    if (!ruleset->edits.path)
        return strewi_error(diagnostics, NOWHERE, "this ruleset has no file for its edits; give it \"edits\"");
    if (action->kind != ACTION_UNDO && !action->target)
        return strewi_error(diagnostics, NOWHERE, "an edit needs a key, an address or a region");
    const char *path = strewi_path_join(undo->arena, strewi_ruleset_base(undo->arena, ruleset), ruleset->edits.path);
    Locking locking = {undo->arena, diagnostics, request, path, false};
    if (!strewi_with_pulse(undo->arena, take_lock, keeps_waiting, &locking) || !locking.is_locked)
        return false;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        Arena *arena = strewi_arena_create(undo->arena);
        Editor editor = {arena,    diagnostics, ruleset,
                         *request, action,      .file = {arena, diagnostics, .source = {.path = path}}};
        if (!strewi_edit_file_open(&editor.file) || !act(&editor))
            return false;
        if (!editor.has_changed) {
            write_text(undo, "{}");
            return true;
        }
        if (!strewi_edit_file_is_stale(&editor.file)) {
            strewi_verdict_warn(&editor);
            return strewi_edit_file_commit(&editor.file, undo);
        }
        strewi_arena_destroy(arena);
    }
    return strewi_error(diagnostics, NOWHERE, "another program keeps saving \"%s\", so the edit was not made", path);
}
