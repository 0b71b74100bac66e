/* What became of each edit, and the warnings for those that were not used. */
#include "lib/clearance/clearance.h"
#include "lib/cook/watch.h"
#include "lib/explain/report.h"
#include "lib/operations/figures.h"

static const char *drop_reason(const Cook *cook, Fate fate) {
    return fate.reason ? fate.reason
                       : strewi_step_reason(cook->arena, cook->scope, &cook->scope->stages.items[fate.stage], fate.step,
                                            fate.rival);
}

static const char *pin_loss(const Cook *cook, const Edit *edit, Fate fate) {
    /* A pin that could not stand has reserved nothing, and may then first meet what has taken its place. */
    const Fate *alone =
        cook->scope->reservations ? &cook->scope->reservations->fates[edit - cook->ruleset->edits.edits.items] : NULL;
    fate = alone && alone->seen && alone->step < STEP_COUNT ? *alone : fate;
    if (fate.step == STEP_FOOTPRINT)
        return "its place has left the plan, which no longer has all of its cells";
    if (fate.step != STEP_LAYER)
        return drop_reason(cook, fate);
    const Stage *rival = &cook->scope->stages.items[fate.rival];
    return strewi_format(cook->arena, "it would overlap %s, from rule \"%s\"", strewi_pin_obstacle_text(rival),
                         rival->rule->name);
}

/* Why something that a pin stands on was left out, or NULL. */
static const char *host_loss(const Cook *cook, const Edit *edit) {
    for (int i = 0; i < edit->pins.count; i++) {
        uint64_t key;
        int host =
            target_is_key(edit->pins.items[i].json->key, &key) ? table_get(&cook->ruleset->edits.indices, key) : -1;
        if (host >= 0 && cook->fates[host].seen && cook->fates[host].step < STEP_COUNT)
            return strewi_format(cook->arena, "what it stands on is left out: %s",
                                 pin_loss(cook, scope_edit(cook->scope, host), cook->fates[host]));
    }
    return NULL;
}

static bool is_enabled(const Ruleset *ruleset, int name_index) {
    for (int i = 0; i < ruleset->rules.count; i++)
        if (ruleset->rules.items[i].name_index == name_index)
            return true;
    return false;
}

const char *strewi_fate_reason(const Cook *cook, const Edit *edit, Fate fate) {
    if (edit->name_index < 0)
        return "there is no such rule";
    if (!fate.seen && !is_enabled(cook->ruleset, edit->name_index))
        return "that rule is not enabled";
    if (!fate.seen && !edit->is_pinned)
        return "its placement has gone";
    if (!fate.seen) {
        const char *loss = host_loss(cook, edit);
        return loss ? loss : "its place has left the plan";
    }
    if (fate.step < STEP_COUNT)
        return edit->is_pinned ? pin_loss(cook, edit, fate) : drop_reason(cook, fate);
    /* What a region or a guest has pinned may be replaced or deleted since, and nobody misses it. */
    if (!edit->json || edit->deletes)
        return NULL;
    return fate.is_replaced     ? "it would overlap structure, as an override has replaced it"
           : fate.is_on_deleted ? "a hand edit deletes what it stands on"
                                : NULL;
}

/* The pins of one region that were lost for one reason. */
typedef struct {
    const Edit *first;
    const char *reason;
    int count;
} Loss;

static void warn_of_edit(Cook *cook, const Edit *edit, const char *reason, int others) {
    strewi_warning(
        cook->diagnostics, edit_location(edit), "this %s of rule \"%s\"%s%s is not used, as %s; it is kept%s",
        edit->json ? "edit" : "pin", edit->rule, edit->at ? " at " : "", edit->at ? edit->at : "", reason,
        others ? strewi_format(cook->arena, ". The same goes for %d more in \"%s\"", others, edit->entry->key) : "");
}

static void warn_of_placements(Cook *cook, const bool *is_known) {
    const Edits *edits = &cook->ruleset->edits;
    ARRAY(Loss) losses = {0};
    Table indices = {0};
    for (int i = 0; i < edits->edits.count; i++) {
        const Edit *edit = scope_edit(cook->scope, i);
        const char *reason = is_known && is_known[i] ? NULL : strewi_fate_reason(cook, edit, cook->fates[i]);
        uint64_t guest;
        if (reason && edit->json)
            warn_of_edit(cook, edit, reason, 0);
        /* A host takes its guest with it, which is reported. */
        if (!reason || edit->json || (target_is_key(edit->entry->key, &guest) && cook->fates[i].step != STEP_OBJECTION))
            continue;
        /* Figures differ from pin to pin, and the first stand for all. */
        Fate fate = cook->fates[i];
        uint64_t id = hash_join(hash_name(edit->entry->key),
                                fate.reason ? hash_pair(0, fate.step, fate.rival) : hash_name(reason));
        if (table_get(&indices, id) < 0) {
            strewi_table_set(cook->arena, &indices, id, losses.count);
            PUSH(cook->arena, losses, (Loss){edit, reason, 0});
        }
        losses.items[table_get(&indices, id)].count++;
    }
    for (int i = 0; i < losses.count; i++)
        warn_of_edit(cook, losses.items[i].first, losses.items[i].reason, losses.items[i].count - 1);
}

void strewi_edits_report(Cook *cook, const bool *is_known) {
    const Edits *edits = &cook->ruleset->edits;
    warn_of_placements(cook, is_known);
    for (int i = 0; i < edits->regions.count && !is_known; i++) {
        const RegionEdit *edit = &edits->regions.items[i];
        if (bounds_are_empty(strewi_region_bounds(cook->scope, &edit->region)))
            strewi_warning(cook->diagnostics, edit->json->key_location, "%s, as there is no such %s; it is kept",
                           edit->pins.count ? "only the pins of this edit are used" : "this edit is not used",
                           edit->region.kind == REGION_SHAPE ? "shape" : "room");
    }
}
