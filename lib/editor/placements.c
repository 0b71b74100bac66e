/* The actions on one placement. */
#include "lib/editor/editor.h"
#include "lib/explain/why.h"
#include "lib/operations/figures.h"

enum { MAX_LISTED = 8, MAX_REROLLS = 24 };

static const Rule *rule_of(const Cook *cook, const Sighting *sighting) {
    return cook->scope->stages.items[sighting->stage].rule;
}

/* The placements that an address or a key could mean. */
typedef struct {
    const Editor *editor;
    Table seen;
    const char *list;
    int count;
} Matches;

static bool add_match(Matches *matches, uint64_t key, const char *rule, const char *what) {
    Arena *arena = matches->editor->arena;
    const char *wanted = matches->editor->action->rule;
    if ((wanted && strcmp(wanted, rule) != 0) || table_get(&matches->seen, key) >= 0)
        return false;
    strewi_table_set(arena, &matches->seen, key, 0);
    if (++matches->count <= MAX_LISTED)
        matches->list = strewi_format(arena, "%s%s %s (%s, from rule %s)", matches->list, matches->count > 1 ? "," : "",
                                      strewi_key_text(arena, key), what, rule);
    return true;
}

static bool check_one_match(const Matches *matches, const char *noun) {
    const Editor *editor = matches->editor;
    const Action *action = editor->action;
    if (matches->count > 1)
        return strewi_error(editor->diagnostics, NOWHERE,
                            "%s has %d %ss; name the rule, a closer address or one key:%s%s", action->target,
                            matches->count, noun, matches->list, matches->count > MAX_LISTED ? " and more" : "");
    return matches->count ||
           strewi_error(editor->diagnostics, NOWHERE, "%s has no %s at %s",
                        action->rule ? strewi_format(editor->arena, "rule \"%s\"", action->rule) : "this level", noun,
                        action->target);
}

static bool is_there(const Sighting *sighting) {
    return sighting->step == STEP_COUNT && !(sighting->pick.flags & PICK_REPLACED) && !sighting->site.deleted_by;
}

/* A pin that was left out can still be moved to where it fits, or swapped for something that does. */
static bool is_rescuable(const Editor *editor, const Sighting *sighting) {
    const Json *entry = strewi_edit_file_get(&editor->file, strewi_key_text(editor->arena, sighting->key));
    return sighting->step < STEP_COUNT && entry &&
           (strewi_written(entry, "pin") || strewi_written(entry, "nudge") || strewi_written(entry, "swap"));
}

static bool watch_target(Editor *editor, Watch *watch) {
    Cook *cook = editor->before.cook;
    if (!strewi_watch_aim(editor->arena, editor->diagnostics, cook->ruleset, editor->action->target, watch))
        return false;
    watch->stops = watch->kind == WATCH_KEY;
    return strewi_watch_cook(cook, &editor->request, watch) || strewi_version_fail(editor, &editor->before);
}

/* The one placement that a key or an address names, or NULL after an error. At an address, a composite stands for its
 * parts. */
static const Sighting *find_placement(Editor *editor) {
    const Cook *cook = editor->before.cook;
    Watch watch = {.only_placed = true};
    Matches matches = {editor, .list = ""};
    const Sighting *found = NULL;
    if (!watch_target(editor, &watch))
        return NULL;
    for (int rescues = 0; rescues < 2 && !found; rescues++)
        for (int i = 0; i < watch.sightings.count; i++) {
            const Sighting *sighting = &watch.sightings.items[i];
            if (!(rescues ? is_rescuable(editor, sighting) : is_there(sighting)))
                continue;
            if (watch.kind == WATCH_KEY)
                return sighting;
            const char *what = strewi_format(
                editor->arena, "%s at %s",
                sighting->pick.entity < 0 ? "nothing" : scope_entity(cook->scope, sighting->pick.entity)->level.name,
                strewi_site_name(editor->arena, cook->ruleset, &sighting->site));
            if (!(sighting->pick.flags & PICK_PART) &&
                add_match(&matches, sighting->key, rule_of(cook, sighting)->name, what))
                found = sighting;
        }
    if (watch.kind == WATCH_KEY)
        strewi_error(editor->diagnostics, NOWHERE, "this level has no placement with the key %s",
                     editor->action->target);
    return watch.kind == WATCH_ADDRESS && check_one_match(&matches, "placement") ? found : NULL;
}

static bool is_at(const Ruleset *ruleset, const Edit *edit, Address address) {
    if (edit->has_address)
        return strewi_address_names(address, edit->address, 0);
    return edit->is_point && address.kind == ADDRESS_CELL && address.tier == edit->tier &&
           address.x == floor_to_int(edit->spot.x / ruleset->grid.cell) &&
           address.z == floor_to_int(edit->spot.z / ruleset->grid.cell);
}

/* An edit can be why its placement is left out or its level fails, so its own address is asked first. */
const char *strewi_edited_at(Editor *editor) {
    const Ruleset *ruleset = editor->before.ruleset;
    Watch watch = {0};
    Matches matches = {editor, .list = ""};
    const char *found = NULL;
    if (!strewi_watch_aim(editor->arena, editor->diagnostics, editor->loaded, editor->action->target, &watch))
        return NULL;
    for (int by_sightings = 0; ruleset && by_sightings <= (editor->before.cook != NULL) && !found; by_sightings++) {
        if (by_sightings && !watch_target(editor, &watch))
            return NULL;
        for (int i = 0; i < (by_sightings ? watch.sightings.count : ruleset->edits.edits.count); i++) {
            int index = by_sightings ? table_get(&ruleset->edits.indices, watch.sightings.items[i].key) : i;
            const Edit *edit = index >= 0 ? &ruleset->edits.edits.items[index] : NULL;
            if (edit && edit->json && (by_sightings || is_at(ruleset, edit, watch.address)) &&
                strewi_edit_file_get(&editor->file, edit->json->key) &&
                add_match(&matches, edit->key, edit->rule, edit->at ? edit->at : "no address"))
                found = edit->json->key;
        }
    }
    return check_one_match(&matches, "edit") ? found : NULL;
}

/* A placement that is being edited. */
typedef struct {
    Editor *editor;
    const char *name; /* its key */
    Scene scene;      /* all that is anchored where it is */
    const Sighting *sighting;
    Json entry;
    Vector moved;
} Target;

static Bounds anchor_of(const Sighting *sighting) {
    return bounds_around(sighting->site.anchor, 1e-6);
}

/* The placement's entry so far. One that was left behind on another spot is not its own. */
static Json entry_of(const Target *target) {
    const Editor *editor = target->editor;
    const Edits *edits = &editor->before.ruleset->edits;
    const Json *old = strewi_edit_file_get(&editor->file, target->name);
    int index = edit_index(editor->before.cook->scope, target->sighting->key, target->sighting->site.anchor);
    if (old && index >= 0 && edits->edits.items[index].json)
        return *old;
    return strewi_entry_of(editor->arena, editor->before.cook, target->sighting);
}

static void record_pin(Target *target, const Scene *scene, const Sighting *sighting) {
    Arena *arena = target->editor->arena;
    Items hosts = {0};
    if (sighting->step < STEP_COUNT)
        return;
    strewi_pins_add_hosts(scene, sighting, &hosts);
    strewi_field_set(arena, &target->entry, "pin", strewi_own_pin(scene, sighting, true));
    strewi_field_set(arena, &target->entry, "pins", strewi_items_object(arena, hosts));
}

static double number_at(const Json *object, const char *name, int index) {
    const Json *value = strewi_written(object, name);
    return value && index < item_count(value) ? item_at(value, index)->number : 0;
}

static bool refuse(const Editor *editor, const char *reason) {
    return strewi_error(editor->after.diagnostics, NOWHERE, "this edit cannot be made: %s", reason);
}

/* Cooks the entry, first round its placement, and sets `scene` to what is there now. Returns false after an error in
 * the list of `after`. With `redraws`, the placement is pinned but has the seed's draws. */
static bool try_entry(Target *target, bool redraws, Scene *scene) {
    Editor *editor = target->editor;
    Version *after = &editor->after;
    const Sighting *was = target->sighting;
    editor_set(editor, target->name, target->entry);
    if (!strewi_version_read(editor, after, strewi_edit_file_text(&editor->file)))
        return false;
    int index = table_get(&after->ruleset->edits.indices, was->key);
    Edit *edit = &after->ruleset->edits.edits.items[index];
    edit->keeps_draws &= !redraws;
    edit->parts = redraws ? NULL : edit->parts;
    if (!strewi_version_prepare(editor, after) || !strewi_scene_cook(editor, after, anchor_of(was), scene))
        return false;
    const Sighting *now = scene_find(scene, was->key);
    const char *loss = strewi_fate_reason(after->cook, edit, after->cook->fates[index]);
    if (editor->action->kind != ACTION_DELETE && (loss || !now))
        return refuse(editor, loss ? loss : "it would vanish");
    bool stays = editor->action->kind == ACTION_NUDGE || editor->action->kind == ACTION_PIN;
    if (stays && was->step == STEP_COUNT &&
        vec2_distance(vec2_of(point_plus(was->transform.position, target->moved)), vec2_of(now->transform.position)) >
            0.01)
        return refuse(editor, "it would jump elsewhere");
    return strewi_verdict_cook(editor);
}

static bool commit_entry(Target *target) {
    Editor *editor = target->editor;
    Scene scene;
    editor_set(editor, target->name, target->entry);
    return !editor->has_changed || try_entry(target, false, &scene) || strewi_version_fail(editor, &editor->after);
}

static bool delete_placement(Target *target) {
    Editor *editor = target->editor;
    const Sighting *sighting = target->sighting;
    const Stage *stage = &editor->before.cook->scope->stages.items[sighting->stage];
    const Rule *rule = stage->rule;
    Objection objection = sighting->step < STEP_COUNT
                              ? NO_OBJECTION
                              : strewi_edit_objection(editor->before.cook->scope, stage, sighting->pick,
                                                      &(Edit){.deletes = true, .entity = -1});
    if (objection)
        return strewi_error(editor->diagnostics, NOWHERE, "this edit cannot be made: %s",
                            strewi_objection_text(objection));
    strewi_field_set(editor->arena, &target->entry, "delete", JSON_TRUE);
    if (!commit_entry(target))
        return false;
    const char *demand = stage->manual                       ? "at"
                         : rule->has_count                   ? "count"
                         : rule->has_budget                  ? "budget"
                         : stage_has(stage, SITES_ARE_GATES) ? "on"
                                                             : NULL;
    if (demand && editor->has_changed && !stage_lays(stage) && !(sighting->pick.flags & PICK_PART))
        strewi_warning(editor->diagnostics, rule_location(rule, demand),
                       "rule \"%s\" demands the placement that is now deleted, and does not make up for it",
                       rule->name);
    return true;
}

static bool nudge_placement(Target *target) {
    Editor *editor = target->editor;
    const Action *action = editor->action;
    Vector nudge;
    for (int axis = 0; axis < 3; axis++) {
        double old = number_at(&target->entry, "nudge", axis), sum = old + action->nudge[axis];
        if (!(fabs(sum) <= 1e3 && fabs(action->turn) <= 1e6))
            return strewi_error(editor->diagnostics, NOWHERE, "a placement may be nudged by 1000 m in all");
        nudge.raw[axis] = (float)(floor(sum * 1e4 + 0.5) / 1e4);
        target->moved.raw[axis] = nudge.raw[axis] - (float)old;
    }
    double turn = fmod(floor((number_at(&target->entry, "turn", 0) + action->turn) * 1e4 + 0.5) / 1e4, 360);
    strewi_field_set(editor->arena, &target->entry, "nudge",
                     glms_vec3_norm2(nudge) > 0 ? strewi_vector_json(editor->arena, nudge) : JSON_NONE);
    strewi_field_set(editor->arena, &target->entry, "turn", turn != 0 ? json_number(turn) : JSON_NONE);
    record_pin(target, &target->scene, target->sighting);
    return commit_entry(target);
}

/* Returns NULL after an error. */
static const Entity *entity_to_swap_in(const Editor *editor) {
    const Ruleset *ruleset = editor->loaded;
    Suggestion suggestion = {.misspelt = editor->action->entity ? editor->action->entity : ""};
    for (int i = 0; i < ruleset->entity_count; i++) {
        if (ruleset->entities[i].is_zone)
            continue;
        if (strcmp(ruleset->entities[i].level.name, suggestion.misspelt) == 0)
            return &ruleset->entities[i];
        strewi_suggestion_offer(&suggestion, ruleset->entities[i].level.name);
    }
    strewi_error(editor->diagnostics, NOWHERE, "there is no entity \"%s\" to swap in%s", suggestion.misspelt,
                 strewi_suggestion_text(editor->arena, &suggestion));
    return NULL;
}

/* Pins what a trial has drawn, which changes nothing. */
static bool keep_trial(Target *target, const Scene *scene) {
    record_pin(target, scene, scene_find(scene, target->sighting->key));
    editor_set(target->editor, target->name, target->entry);
    return true;
}

static bool swap_placement(Target *target) {
    Editor *editor = target->editor;
    const Json *old = strewi_written(&target->entry, "swap");
    Scene scene;
    const Entity *entity = entity_to_swap_in(editor);
    if (!entity)
        return false;
    record_pin(target, &target->scene, target->sighting);
    if (old && strcmp(old->text, editor->action->entity) == 0)
        return commit_entry(target);
    strewi_field_set(editor->arena, &target->entry, "swap", json_text(editor->action->entity));
    Sighting swapped = *target->sighting;
    const Scope *scope = editor->before.cook->scope;
    const Stage *stage = &scope->stages.items[swapped.stage];
    const bool is_furniture =
        stage_has(stage, SITES_ARE_FURNITURE) && swapped.step == STEP_COUNT && !(swapped.pick.flags & PICK_PART);
    if (is_furniture)
        swapped.draws.offset =
            strewi_furniture_offset(stage->rule, &swapped.draws, scope_entity(scope, swapped.pick.entity), entity);
    /* The new entity draws its own data and parts. */
    if (swapped.step == STEP_COUNT)
        strewi_field_set(editor->arena, &target->entry, "pin", strewi_own_pin(&target->scene, &swapped, false));
    /* Furniture looks for its place again if it belongs in a corner, or does not fit where the old piece stood. */
    const bool is_made =
        (!(is_furniture && stage->rule->against == AGAINST_CORNER) && try_entry(target, false, &scene)) ||
        (is_furniture && try_entry(target, true, &scene));
    return is_made ? keep_trial(target, &scene) : strewi_version_fail(editor, &editor->after);
}

/* A draw with which it would not fit is passed over. */
static bool reroll_placement(Target *target) {
    Editor *editor = target->editor;
    bool is_pinned = target->sighting->pick.flags & PICK_PINNED;
    double first = number_at(&target->entry, "reroll", 0) + 1;
    if (is_pinned)
        record_pin(target, &target->scene, target->sighting);
    strewi_field_set(editor->arena, &target->entry, "swap", JSON_NONE);
    for (int attempt = 0; attempt < MAX_REROLLS && (!attempt || editor->after.diagnostics->error_count); attempt++) {
        Scene scene;
        strewi_field_set(editor->arena, &target->entry, "reroll", json_number(first + attempt));
        if (try_entry(target, is_pinned, &scene))
            return !is_pinned || keep_trial(target, &scene);
    }
    return strewi_version_fail(editor, &editor->after);
}

static bool act(Target *target) {
    Editor *editor = target->editor;
    ActionKind kind = editor->action->kind;
    if (kind != ACTION_DELETE && target->sighting->pick.flags & PICK_DELETED)
        return strewi_error(editor->diagnostics, NOWHERE, "this placement is deleted; clear its edit first");
    if (kind == ACTION_PIN)
        record_pin(target, &target->scene, target->sighting);
    return kind == ACTION_DELETE   ? delete_placement(target)
           : kind == ACTION_NUDGE  ? nudge_placement(target)
           : kind == ACTION_SWAP   ? swap_placement(target)
           : kind == ACTION_REROLL ? reroll_placement(target)
                                   : commit_entry(target);
}

bool strewi_placement_edit(Editor *editor) {
    if (editor->action->kind == ACTION_FREEZE)
        return strewi_error(editor->diagnostics, NOWHERE, "only a region can be frozen; pin a single placement");
    const Sighting *found = find_placement(editor);
    if (!found)
        return false;
    Target target = {editor, .name = strewi_key_text(editor->arena, found->key)};
    if (!strewi_scene_cook(editor, &editor->before, anchor_of(found), &target.scene))
        return strewi_version_fail(editor, &editor->before);
    target.sighting = scene_find(&target.scene, found->key) ? scene_find(&target.scene, found->key) : found;
    target.entry = entry_of(&target);
    const Json *old = strewi_edit_file_get(&editor->file, target.name);
    Json replaced = old && old->items != target.entry.items ? *old : JSON_NONE;
    if (!act(&target))
        return false;
    if (replaced.type != JSON_NULL)
        strewi_warning(editor->diagnostics, replaced.key_location,
                       "this edit was for the point that had the same key under another seed, and the new one takes "
                       "its place");
    return true;
}
