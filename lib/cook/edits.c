#include "lib/cook/edits.h"

#include "lib/cook/steps.h"
#include "lib/sites/sites.h"

const Edit *strewi_edit_of(const Cook *cook, const Rows *rows, int row) {
    const Edits *edits = &cook->ruleset->edits;
    int index = table_get(&edits->indices, rows->keys[row]);
    const Edit *edit = index >= 0 ? &edits->edits.items[index] : NULL;
    /* Under another seed a point's key is on another spot, and that is no longer the thing that was edited. */
    return edit && edit->is_point && spot_distance(edit->spot, rows->sites[row].anchor) > 0.01 ? NULL : edit;
}

bool strewi_region_holds(const Cook *cook, const RegionName *region, const Site *site) {
    const Plan *plan = &cook->plan;
    Address first = region->first, last = region->last;
    if (region->kind == REGION_SHAPE)
        return region->shape >= 0 && strewi_shape_contains(&plan->shapes[region->shape], site->anchor);
    if (region->kind == REGION_ROOM) {
        int room = plan_room(plan, layout_index(&plan->grid, first.x, first.z, first.tier));
        return room >= 0 &&
               room == plan_room(plan, site->cell >= 0 ? site->cell
                                                       : strewi_plan_cell_at(plan, site->anchor, site->address.tier));
    }
    /* Walls on the rectangle's edge are in it. */
    double cell = cook->ruleset->grid.cell;
    Region ground = {{least_of(first.x, last.x) * cell, least_of(first.z, last.z) * cell},
                     {(most_of(first.x, last.x) + 1) * cell, (most_of(first.z, last.z) + 1) * cell}};
    ground = region_grow(ground, 1e-6);
    return region_holds(&ground, site->anchor) && site->address.tier >= least_of(first.tier, last.tier) &&
           site->address.tier <= most_of(first.tier, last.tier);
}

static bool applies(const Cook *cook, const RegionEdit *edit, const Stage *stage, const Site *site) {
    return (!edit->rule || strcmp(edit->rule, stage->rule->name) == 0) &&
           strewi_region_holds(cook, &edit->region, site);
}

bool strewi_edits_freeze(const Cook *cook, const Stage *stage, const Site *site) {
    const Edits *edits = &cook->ruleset->edits;
    for (int i = 0; i < edits->regions.count; i++)
        if (edits->regions.items[i].freeze && applies(cook, &edits->regions.items[i], stage, site))
            return true;
    return false;
}

uint64_t strewi_edits_reroll(const Cook *cook, const Stage *stage, const Site *site) {
    const Edits *edits = &cook->ruleset->edits;
    uint64_t salt = 0;
    for (int i = 0; i < edits->regions.count; i++)
        if (edits->regions.items[i].reroll && applies(cook, &edits->regions.items[i], stage, site))
            salt = hash_join(salt, (uint64_t)edits->regions.items[i].reroll);
    return salt;
}

uint64_t strewi_edited_draw_key(const Cook *cook, const Stage *stage, const Rows *rows, int row, int channel,
                                uint64_t key) {
    key ^= strewi_edits_reroll(cook, stage, &rows->sites[row]);
    const Edit *edit = channel == CHANNEL_SELECT ? NULL : strewi_edit_of(cook, rows, row);
    return edit && edit->reroll ? hash_join(~key, (uint64_t)edit->reroll) : key;
}

static bool is_pinned(const Cook *cook, const Rows *rows, int row) {
    const Edit *edit = strewi_edit_of(cook, rows, row);
    return edit && edit->pin.json;
}

void strewi_edits_narrow(Worker *worker, const Stage *stage, Rows *rows, int step) {
    const Cook *cook = worker->cook;
    bool by_chance = step >= STEP_AVOID && step <= STEP_FROZEN && (!stage->manual || stage->rule->mode == MODE_MANUAL);
    for (int row = 0; row < rows->count; row++) {
        const Edit *edit = rows->keep[row] ? NULL : strewi_edit_of(cook, rows, row);
        if (edit && edit->pin.json && by_chance &&
            !(stage->manual_part &&
              table_get(&stage->manual_part->chosen, row_draw_key(cook, stage, rows, row, CHANNEL_SELECT)) >= 0))
            rows->keep[row] = true;
        else if (edit && region_holds(&worker->window, rows->sites[row].anchor))
            worker->fates[edit - cook->ruleset->edits.edits.items] =
                most_of(worker->fates[edit - cook->ruleset->edits.edits.items], step + 1);
    }
}

void strewi_edits_select(Worker *worker, const Stage *stage, Rows *rows) {
    const Rule *rule = stage->rule;
    /* Structure and locks are still placed, so that a frozen region stays closed if the plan changes under it. */
    bool exempt = stage->manual || rule->marks_zones || rule->origin != ORIGIN_WRITTEN || stage->lays ||
                  (rule->layer == LAYER_STRUCTURE && rule->chance == 1 && !rule->replaces) || rule->on == SITE_ENTRY ||
                  rule->on == SITE_EXIT || rule->on == SITE_STAIR;
    for (int row = 0; row < rows->count; row++) {
        rows->ranks[row] = is_pinned(worker->cook, rows, row) ? 0 : rows->ranks[row];
        rows->keep[row] = exempt || !strewi_edits_freeze(worker->cook, stage, &rows->sites[row]);
    }
    strewi_rows_narrow(worker, stage, rows, STEP_FROZEN);
}

void strewi_edit_choose(Worker *worker, const Stage *stage, Rows *rows, int row) {
    const Edit *edit = strewi_edit_of(worker->cook, rows, row);
    Pick *pick = &rows->picks[row];
    if (!edit)
        return;
    const char *objection = strewi_edit_objection(worker->cook, stage, &rows->sites[row], *pick, edit);
    if (objection)
        WORKER_FAIL(worker, edit->json->key_place, "this edit at %s cannot be made: %s",
                    site_name(worker, &rows->sites[row]), objection);
    bool pin_seals =
        edit->pin.entity < 0 ||
        !(rows->sites[row].flags & SITE_SEALED &&
          entity_lets_through(worker->cook, cook_entity(worker->cook, edit->pin.entity), &rows->sites[row]));
    /* A pinned tile would not follow a change of its cell's shape. */
    bool pin_fits = pick->open < 0 || edit->pin.entity < 0 ||
                    (pick->base >= 0 && strewi_in_family(worker->cook, (Reference){true, true, pick->base, NOWHERE},
                                                         cook_entity(worker->cook, edit->pin.entity)));
    int entity = edit->entity >= 0 ? edit->entity : pin_seals && pin_fits ? edit->pin.entity : -1;
    if (entity >= 0)
        pick->entity = strewi_draw_entity(worker->cook, entity, false, edit->key, NULL);
    pick->flags |= PICK_EDITED | (edit->deletes ? PICK_DELETED : 0);
    rows->ranks[row] = edit->deletes ? rows->ranks[row] : 0;
}

void strewi_edit_draws(const Cook *cook, const Edit *edit, Rows *rows, int row, Draws *draws) {
    const Pin *pin = &edit->pin;
    if (pin->json) {
        *draws = (Draws){pin->offset, pin->rotate, pin->scale, (float)pin->yaw};
        rows->picks[row].material = (int16_t)pin->material_entity;
        for (int i = 0; i < rows->data_count; i++) {
            const Json *value = strewi_json_get(pin->data, cook->ruleset->data_names.items[i]);
            if (value && value->type == JSON_NUMBER && i != cook->ruleset->lock_datum)
                row_data(rows, row)[i] = (float)lesser(greater(value->number, -1e30), 1e30);
        }
    }
}

void strewi_edits_report(Cook *cook) {
    const Edits *edits = &cook->ruleset->edits;
    for (int i = 0; i < edits->edits.count; i++) {
        const Edit *edit = &edits->edits.items[i];
        const Stage *stage = NULL;
        for (int j = 0; j < cook->stages.count && cook->worker->fates[i] <= STEP_COUNT; j++)
            stage = cook->stages.items[j].rule->name_index == edit->name_index ? &cook->stages.items[j] : stage;
        if (cook->worker->fates[i] <= STEP_COUNT)
            strewi_warning(cook->diagnostics, edit->json->key_place,
                           "this edit of rule \"%s\"%s%s is not used, as %s; it is kept", edit->rule,
                           edit->at ? " at " : "", edit->at ? edit->at : "",
                           !stage ? "there is no such rule"
                           : !cook->worker->fates[i]
                               ? "its placement has gone"
                               : strewi_step_reason(cook->arena, cook, stage, cook->worker->fates[i] - 1, -1));
    }
    for (int i = 0; i < edits->regions.count; i++) {
        const RegionName *region = &edits->regions.items[i].region;
        if (region->kind == REGION_SHAPE
                ? region->shape < 0
                : region->kind == REGION_ROOM &&
                      plan_room(&cook->plan, layout_index(&cook->plan.grid, region->first.x, region->first.z,
                                                          region->first.tier)) < 0)
            strewi_warning(cook->diagnostics, edits->regions.items[i].json->key_place,
                           "this edit is not used, as there is no such %s; it is kept",
                           region->kind == REGION_SHAPE ? "shape" : "room");
    }
}
