/* Turning an artist's action into entries of the edit file. */
#include "api/objects.h"
#include "base/file.h"
#include "lib/cook/edits.h"
#include "lib/cook/why.h"
#include "registry/edit_file.h"

#include <inttypes.h>

typedef struct {
    const Ruleset *ruleset;
    CookRequest request;
    const StrewEdit *action;
} Request;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const StrewEdit *action;
    EditFile file;
    const Cook *cook;
} Editor;

static Json text_value(const char *text) {
    return (Json){JSON_STRING, .text = text};
}

static Json number_value(double number) {
    return (Json){JSON_NUMBER, .number = number};
}

/* The fewest digits that read back as the same float. */
static Json float_value(float number) {
    double scale = 1;
    for (int digits = 0; digits < 13 && (float)(floor(number * scale + 0.5) / scale) != number; digits++)
        scale *= 10;
    return number_value(scale < 1e13 ? floor(number * scale + 0.5) / scale : number);
}

static Json vector_value(Arena *arena, Vector value) {
    Json list = {.type = JSON_ARRAY};
    for (int axis = 0; axis < 3; axis++)
        strewi_json_append(arena, &list, NULL, float_value(value.raw[axis]));
    return list;
}

/* A value of type null removes the field. */
static void set_field(Arena *arena, Json *object, const char *name, Json value) {
    Json changed = {.type = JSON_OBJECT};
    for (int i = 0; i < object->count; i++)
        if (!strewi_same_word(object->items[i].key, name))
            strewi_json_append(arena, &changed, object->items[i].key, object->items[i]);
    if (value.type != JSON_NULL)
        strewi_json_append(arena, &changed, name, value);
    *object = changed;
}

static double number_at(const Json *object, const char *name, int index) {
    const Json *value = strewi_written(object, name);
    return value && index < item_count(value) ? item_at(value, index)->number : 0;
}

static Json pin_of(const Editor *editor, const Sighting *sighting, const char *region) {
    Arena *arena = editor->arena;
    const Cook *cook = editor->cook;
    const Draws *draws = &sighting->draws;
    Json pin = {.type = JSON_OBJECT}, data = {.type = JSON_OBJECT};
    set_field(arena, &pin, "place", text_value(cook_entity(cook, sighting->pick.entity)->level.name));
    if (glms_vec3_norm2(draws->offset) > 0)
        set_field(arena, &pin, "offset", vector_value(arena, draws->offset));
    if (draws->yaw != 0)
        set_field(arena, &pin, "yaw", float_value(draws->yaw));
    if (cook->stages.items[sighting->stage].has_footprints && !(sighting->pick.flags & PICK_PART))
        set_field(arena, &pin, "turns", number_value(sighting->site.turns));
    if (glms_vec3_norm2(draws->rotate) > 0)
        set_field(arena, &pin, "rotate", vector_value(arena, draws->rotate));
    if (draws->scale.x != 1 || draws->scale.y != 1 || draws->scale.z != 1)
        set_field(arena, &pin, "scale", vector_value(arena, draws->scale));
    if (sighting->pick.material >= 0)
        set_field(arena, &pin, "material", text_value(cook_entity(cook, sighting->pick.material)->level.name));
    for (int i = 0; i < cook->ruleset->data_names.count; i++)
        if (cook->stages.items[sighting->stage].rule->data >> i & 1)
            strewi_json_append(arena, &data, cook->ruleset->data_names.items[i], float_value(sighting->data[i]));
    if (data.count)
        set_field(arena, &pin, "data", data);
    if (sighting->pick.flags & PICK_PART)
        set_field(arena, &pin, "part", (Json){JSON_BOOLEAN, .number = 1});
    if (region)
        set_field(arena, &pin, "by", text_value(region));
    return pin;
}

/* A pinned point is made from this text, so it has every digit. */
static const char *place_of(const Editor *editor, const Site *site) {
    if (site->address.kind != ADDRESS_POINT)
        return strewi_site_name(editor->arena, editor->cook->ruleset, site);
    Writer writer = {.arena = editor->arena};
    write_text(&writer, "x ");
    strewi_write_exact(&writer, site->anchor.x);
    write_text(&writer, ", z ");
    strewi_write_exact(&writer, site->anchor.z);
    if (site->address.tier)
        strewi_write_format(&writer, ", tier %d", site->address.tier);
    return strewi_copy(editor->arena, writer.bytes, writer.used);
}

static const char *key_text(Arena *arena, uint64_t key) {
    return strewi_format(arena, "%016" PRIx64, key);
}

/* The placement's entry so far. One that was left behind on another spot is not its own. */
static Json entry_of(const Editor *editor, const Sighting *sighting) {
    const Json *old = strewi_edit_file_get(&editor->file, key_text(editor->arena, sighting->key));
    const char *place = place_of(editor, &sighting->site);
    const Json *old_place = strewi_written(old, "at");
    if (old && old->type == JSON_OBJECT &&
        (sighting->site.address.kind != ADDRESS_POINT || sighting->pick.flags & PICK_EDITED ||
         (old_place && old_place->text && strcmp(old_place->text, place) == 0)))
        return *old;
    Json entry = {.type = JSON_OBJECT};
    set_field(editor->arena, &entry, "rule", text_value(editor->cook->stages.items[sighting->stage].rule->name));
    set_field(editor->arena, &entry, "at", text_value(place));
    return entry;
}

static bool find_swap(const Editor *editor, Edit *edit) {
    const Ruleset *ruleset = editor->cook->ruleset;
    Suggestion suggestion = {.misspelt = editor->action->entity ? editor->action->entity : ""};
    for (int i = 0; i < ruleset->entity_count; i++) {
        if (ruleset->entities[i].is_zone)
            continue;
        strewi_suggestion_offer(&suggestion, ruleset->entities[i].level.name);
        edit->entity = strcmp(ruleset->entities[i].level.name, suggestion.misspelt) == 0 ? i : edit->entity;
    }
    return edit->entity >= 0 || strewi_error(editor->diagnostics, NOWHERE, "there is no entity \"%s\" to swap in%s",
                                             suggestion.misspelt, strewi_suggestion_text(editor->arena, &suggestion));
}

static bool edit_placement(Editor *editor, const Sighting *sighting) {
    Arena *arena = editor->arena;
    const StrewEdit *action = editor->action;
    const Json none = {.type = JSON_NULL};
    Json entry = entry_of(editor, sighting);
    Edit edit = {.entity = -1, .deletes = action->action == STREW_DELETE};
    if (action->action == STREW_DELETE) {
        set_field(arena, &entry, "delete", (Json){JSON_BOOLEAN, .number = 1});
    } else if (action->action == STREW_SWAP) {
        if (!find_swap(editor, &edit))
            return false;
        set_field(arena, &entry, "swap", text_value(action->entity));
    } else if (action->action == STREW_NUDGE) {
        for (int axis = 0; axis < 3; axis++) {
            double sum = number_at(&entry, "nudge", axis) + action->nudge[axis];
            if (!(fabs(sum) <= 1e3 && fabs(action->turn) <= 1e6))
                return strewi_error(editor->diagnostics, NOWHERE, "a placement may be nudged by 1000 m in all");
            edit.nudge.raw[axis] = (float)(floor(sum * 1e4 + 0.5) / 1e4);
        }
        edit.turn = fmod(floor((number_at(&entry, "turn", 0) + action->turn) * 1e4 + 0.5) / 1e4, 360);
        set_field(arena, &entry, "nudge", glms_vec3_norm2(edit.nudge) > 0 ? vector_value(arena, edit.nudge) : none);
        set_field(arena, &entry, "turn", edit.turn != 0 ? number_value(edit.turn) : none);
    } else if (action->action == STREW_PIN) {
        set_field(arena, &entry, "pin", pin_of(editor, sighting, NULL));
    } else if (action->action == STREW_REROLL) {
        if (strewi_written(&entry, "pin"))
            return strewi_error(editor->diagnostics, NOWHERE,
                                "this placement is pinned, so it keeps its draws; clear its edit first");
        set_field(arena, &entry, "swap", none);
        set_field(arena, &entry, "reroll", number_value(number_at(&entry, "reroll", 0) + 1));
    } else {
        return strewi_error(editor->diagnostics, NOWHERE, "only a region can be frozen; pin a single placement");
    }
    const char *objection = strewi_edit_objection(editor->cook, &editor->cook->stages.items[sighting->stage],
                                                  &sighting->site, sighting->pick, &edit);
    strewi_edit_file_set(&editor->file, key_text(arena, sighting->key), entry.count > 2 ? entry : none);
    return !objection || strewi_error(editor->diagnostics, NOWHERE, "this edit cannot be made: %s", objection);
}

static bool edit_region(Editor *editor) {
    Arena *arena = editor->arena;
    const StrewEdit *action = editor->action;
    const Watch *watch = editor->cook->watch;
    const Json *old = strewi_edit_file_get(&editor->file, action->target);
    Json entry = old && old->type == JSON_OBJECT ? *old : (Json){.type = JSON_OBJECT};
    const Json *old_rule = strewi_written(old, "rule");
    if (action->action != STREW_FREEZE && action->action != STREW_REROLL)
        return strewi_error(editor->diagnostics, NOWHERE,
                            "a region can be frozen or re-rolled; other edits take a key or an address");
    if (old && strcmp(old_rule && old_rule->text ? old_rule->text : "", action->rule ? action->rule : "") != 0)
        return strewi_error(
            editor->diagnostics, old->key_place,
            "this region already has an edit for other rules; clear it first, or name the region in another way");
    if (old && action->action == STREW_REROLL && strewi_written(old, "freeze"))
        return strewi_error(editor->diagnostics, old->key_place, "this region is frozen; clear its edit first");
    int count = 0;
    for (int i = 0; i < watch->sightings.count; i++) {
        const Sighting *sighting = &watch->sightings.items[i];
        const Rule *rule = editor->cook->stages.items[sighting->stage].rule;
        if (rule->marks_zones || sighting->pick.flags & PICK_REPLACED ||
            (action->rule && strcmp(action->rule, rule->name) != 0))
            continue;
        count++;
        Json pinned = entry_of(editor, sighting);
        if (action->action == STREW_FREEZE && !strewi_written(&pinned, "pin")) {
            set_field(arena, &pinned, "pin", pin_of(editor, sighting, action->target));
            strewi_edit_file_set(&editor->file, key_text(arena, sighting->key), pinned);
        }
    }
    set_field(arena, &entry, action->action == STREW_FREEZE ? "freeze" : "reroll",
              action->action == STREW_FREEZE ? (Json){JSON_BOOLEAN, .number = 1}
                                             : number_value(number_at(&entry, "reroll", 0) + 1));
    set_field(arena, &entry, "rule", action->rule ? text_value(action->rule) : (Json){.type = JSON_NULL});
    strewi_edit_file_set(&editor->file, action->target, entry);
    return count || old ||
           strewi_error(editor->diagnostics, NOWHERE, "%s nothing in \"%s\"",
                        action->rule ? strewi_format(arena, "rule \"%s\" has", action->rule) : "there is",
                        action->target);
}

/* A region takes with it the pins that froze it. */
static bool clear_entry(Editor *editor, const char *target) {
    if (!strewi_edit_file_get(&editor->file, target))
        return strewi_error(editor->diagnostics, NOWHERE, "\"%s\" has no edit for \"%s\"", editor->file.source.path,
                            target);
    strewi_edit_file_set(&editor->file, target, (Json){.type = JSON_NULL});
    for (int i = 0; i < editor->file.entries->count; i++) {
        Json entry = editor->file.entries->items[i];
        const Json *by = strewi_written(strewi_written(&entry, "pin"), "by");
        if (!by || !by->text || strcmp(by->text, target) != 0)
            continue;
        set_field(editor->arena, &entry, "pin", (Json){.type = JSON_NULL});
        strewi_edit_file_set(&editor->file, editor->file.entries->items[i].key,
                             entry.count > 2 ? entry : (Json){.type = JSON_NULL});
    }
    return true;
}

static bool restore_entries(Editor *editor) {
    const char *text = editor->action->undo ? editor->action->undo : "";
    const Source source = {"undo", text, (int)lesser((double)strlen(text), INT32_MAX)};
    int errors = editor->diagnostics->error_count;
    const Json *changes =
        strewi_json_parse(editor->arena, editor->diagnostics, strewi_copy(editor->arena, &source, sizeof source));
    if (errors != editor->diagnostics->error_count || changes->type != JSON_OBJECT)
        return strewi_error(editor->diagnostics, NOWHERE,
                            "this is not what an earlier edit returned, so it cannot be undone");
    for (const Json *pair = changes->items; pair < changes->items + changes->count; pair++) {
        const Json *entry = strewi_edit_file_get(&editor->file, pair->key);
        if (pair->type != JSON_ARRAY || pair->count != 2 ||
            !strewi_json_equal(entry ? entry : &(Json){.type = JSON_NULL}, &pair->items[1]))
            return strewi_error(editor->diagnostics, NOWHERE,
                                "the edit of \"%s\" has been changed since, so this is not undone; change it in \"%s\"",
                                pair->key, editor->file.source.path);
        strewi_edit_file_set(&editor->file, pair->key, pair->items[0]);
    }
    return true;
}

/* The one placement that a key or an address names, or NULL after an error. At an address, a composite stands for its
 * parts. */
static const Sighting *find_placement(const Editor *editor) {
    enum { MOST_LISTED = 8 };
    const Cook *cook = editor->cook;
    const Watch *watch = cook->watch;
    const char *rule = editor->action->rule, *target = editor->action->target, *list = "";
    const Sighting *found = NULL;
    /* An edit can be why its placement is left out, and must still be found to be cleared. */
    bool clears = editor->action->action == STREW_CLEAR;
    Table seen = {0};
    int count = 0;
    for (int i = 0; i < watch->sightings.count; i++) {
        const Sighting *sighting = &watch->sightings.items[i];
        const Rule *own = cook->stages.items[sighting->stage].rule;
        bool is_there = clears ? table_get(&cook->ruleset->edits.indices, sighting->key) >= 0
                               : sighting->step == STEP_COUNT && !(sighting->pick.flags & PICK_REPLACED) &&
                                     !sighting->site.on_deleted;
        if (!is_there || table_get(&seen, sighting->key) >= 0)
            continue;
        if (watch->by_key)
            return sighting;
        if (own->marks_zones || (sighting->pick.flags & PICK_PART && !clears) || (rule && strcmp(rule, own->name) != 0))
            continue;
        strewi_table_set(editor->arena, &seen, sighting->key, i);
        found = sighting;
        if (++count <= MOST_LISTED)
            list = strewi_format(editor->arena, "%s%s %s (%s at %s, from rule %s)", list, count > 1 ? "," : "",
                                 key_text(editor->arena, sighting->key),
                                 sighting->pick.entity < 0 ? "nothing"
                                                           : cook_entity(cook, sighting->pick.entity)->level.name,
                                 strewi_site_name(editor->arena, cook->ruleset, &sighting->site), own->name);
    }
    if (count > 1)
        strewi_error(editor->diagnostics, NOWHERE,
                     "%s has %d placements; name the rule, a closer address or one key:%s%s", target, count, list,
                     count > MOST_LISTED ? " and more" : "");
    else if (!count)
        strewi_error(editor->diagnostics, NOWHERE, "%s has no %s %s %s",
                     rule && !watch->by_key ? strewi_format(editor->arena, "rule \"%s\"", rule) : "this level",
                     clears ? "edit" : "placement", watch->by_key ? "with the key" : "at", target);
    return count == 1 ? found : NULL;
}

/* Stands for the edits that change what is drawn. */
static uint64_t hash_redraws(const Json *entries) {
    uint64_t sum = 0;
    for (int i = 0; entries && i < entries->count; i++) {
        const Json *entry = &entries->items[i], *swap = strewi_written(entry, "swap");
        double reroll = lesser(fabs(number_at(entry, "reroll", 0)), 1e18);
        if (reroll > 0 || (swap && swap->text))
            sum +=
                hash_join(hash_name(entry->key), (uint64_t)reroll + (swap && swap->text ? hash_name(swap->text) : 0));
    }
    return sum;
}

static bool edit_level(Editor *editor) {
    bool pins = editor->action->action == STREW_PIN || editor->action->action == STREW_FREEZE;
    if (pins && hash_redraws(editor->cook->ruleset->edits.entries) != hash_redraws(editor->file.entries))
        return strewi_error(editor->diagnostics, NOWHERE,
                            "the edits have changed since the ruleset was loaded, so this would pin what is no longer "
                            "there; load it again");
    if (editor->cook->watch->region)
        return edit_region(editor);
    const Sighting *sighting = find_placement(editor);
    return sighting &&
           (editor->action->action == STREW_CLEAR ? clear_entry(editor, key_text(editor->arena, sighting->key))
                                                  : edit_placement(editor, sighting));
}

static bool make_edit(Writer *undo, Diagnostics *diagnostics, const void *context) {
    const Request *request = context;
    const StrewEdit *action = request->action;
    if (!request->ruleset->edits.path)
        return strewi_error(diagnostics, NOWHERE, "this ruleset has no file for its edits; give it \"edits\"");
    const char *path =
        strewi_path_join(undo->arena, strewi_ruleset_base(undo->arena, request->ruleset), request->ruleset->edits.path);
    Editor editor = {undo->arena, diagnostics, action, .file = {undo->arena, diagnostics, .source = {.path = path}}};
    if (action->action != STREW_UNDO && !action->target)
        return strewi_error(diagnostics, NOWHERE, "an edit needs a key, an address or a region");
    bool cooks = action->action != STREW_UNDO && (action->action != STREW_CLEAR || target_is_address(action->target));
    if (cooks && !(editor.cook = strewi_watch_target(undo->arena, diagnostics, request->ruleset, &request->request,
                                                     action->target, true)))
        return false;
    /* The file is read last, to keep whatever was typed into it meanwhile. */
    return strewi_edit_file_open(&editor.file) &&
           (cooks                           ? edit_level(&editor)
            : action->action == STREW_CLEAR ? clear_entry(&editor, action->target)
                                            : restore_entries(&editor)) &&
           strewi_edit_file_commit(&editor.file, undo);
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
