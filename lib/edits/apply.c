/* The edit operation. Each test for a winner that must go is the one that it would have lost by, had the pin come
 * first. */
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"
#include "lib/sites/sites.h"

static bool is_pinned(const Rows *rows, int row) {
    return rows->picks[row].flags & PICK_PINNED;
}

/* A pin takes the row of what its site has drawn, as a wall's pieces must stay in their order. If it cannot stand, that
 * stays only where it would leave a hole. */
static void merge_pins(Worker *worker, const Stage *stage, Rows *rows) {
    const Cook *cook = worker->cook;
    Rows *pins = &worker->pins;
    bool has_own_spots = stage->rule->on == SITE_AREA || stage->rule->on == SITE_PATH;
    strewi_table_clear(&worker->pin_rows);
    for (int pin = 0; pin < pins->count; pin++) {
        strewi_table_set(worker->arena, &worker->pin_rows, pins->keys[pin], pin);
        pins->keep[pin] = true;
    }
    for (int row = 0; row < rows->count; row++) {
        int edit = has_own_spots ? table_get(&cook->ruleset->edits.indices, rows->keys[row])
                                 : edit_index(cook, rows->keys[row], rows->sites[row].anchor);
        int pin = edit >= 0 ? table_get(&worker->pin_rows, rows->keys[row]) : -1;
        rows->keep[row] = edit < 0 || !cook_edit(cook, edit)->is_pinned || (stage_is_certain(stage) && !has_own_spots);
        rows->rivals[row] = edit;
        if (pin >= 0 && pins->keep[pin]) {
            strewi_rows_set(rows, row, pins, pin);
            rows->keep[row] = true;
            pins->keep[pin] = false;
        }
    }
    strewi_rows_narrow(worker, stage, rows, STEP_PIN);
    for (int pin = 0; pin < pins->count; pin++)
        if (pins->keep[pin])
            strewi_rows_append(rows, pins, pin);
}

static void delete_row(Worker *worker, const Stage *stage, Rows *rows, int row, const Edit *edit) {
    Objection objection = strewi_edit_objection(worker->cook, stage, &rows->sites[row], rows->picks[row], edit);
    if (objection)
        WORKER_FAIL(worker, edit_place(edit), "this edit at %s cannot be made: %s",
                    site_name(worker, &rows->sites[row]), strewi_objection_text(objection));
    rows->picks[row].flags |= PICK_DELETED;
}

void strewi_part_edit(Worker *worker, const Stage *stage, Rows *rows, int row, const Pin *pin) {
    const Cook *cook = worker->cook;
    const Edit *edit = row_edit(cook, rows, row);
    Pick *pick = &rows->picks[row];
    if (edit && edit->deletes)
        delete_row(worker, stage, rows, row, edit);
    Objection objection = edit ? strewi_edit_objection(cook, stage, &rows->sites[row], *pick, edit) : NO_OBJECTION;
    if (objection) {
        strewi_edit_note(worker, rows, row, (Fate){STEP_OBJECTION, stage->index, .rival = (int)objection});
        return;
    }
    int entity = edit && edit->entity >= 0 ? edit->entity : pin ? pin->entity : -1;
    if (entity >= 0 && entity != pick->entity)
        pick->entity = strewi_draw_entity(cook, entity, false, rows->keys[row], NULL);
    pick->flags |= pin || (edit && edit->is_pinned) ? PICK_PINNED : 0;
}

static void keep_out_of_frozen(Worker *worker, const Stage *stage, Rows *rows) {
    for (int row = 0; row < rows->count; row++) {
        rows->rivals[row] = is_pinned(rows, row) ? -1 : strewi_frozen_by(worker->cook, stage, &rows->sites[row]);
        rows->keep[row] = rows->rivals[row] < 0;
    }
    strewi_rows_narrow(worker, stage, rows, STEP_FROZEN);
}

/* The edit that keeps an override off a wall piece, or -1. `worker->seen` has the pieces that pins replace. */
static int guard_of(const Worker *worker, const Stage *stage, const Rows *hosts, int host) {
    int replacer = table_get(&worker->seen, hosts->keys[host]);
    if (replacer >= 0)
        return stage->lays ? -1 : replacer;
    return (hosts->picks[host].flags & (PICK_PINNED | PICK_REPLACED)) == PICK_PINNED && !stage->manual
               ? table_get(&worker->cook->ruleset->edits.indices, hosts->keys[host])
               : -1;
}

static void keep_off_pinned_walls(Worker *worker, const Stage *stage, Rows *rows) {
    strewi_table_clear(&worker->seen);
    for (int row = 0; row < rows->count; row++)
        if ((rows->picks[row].flags & (PICK_PINNED | PICK_DELETED)) == PICK_PINNED)
            strewi_table_set(worker->arena, &worker->seen,
                             worker->kept[rows->sites[row].host_stage].keys[rows->sites[row].item],
                             table_get(&worker->cook->ruleset->edits.indices, rows->keys[row]));
    for (int row = 0; row < rows->count; row++) {
        const Rows *hosts = &worker->kept[rows->sites[row].host_stage];
        rows->rivals[row] = -1;
        worker->numbers.count = 0;
        if (!(rows->picks[row].flags & (PICK_PINNED | PICK_DELETED)))
            strewi_faces_covered(worker, stage, &rows->sites[row]);
        for (int i = 0; i < worker->numbers.count && rows->rivals[row] < 0; i++)
            rows->rivals[row] = guard_of(worker, stage, hosts, worker->numbers.items[i]);
        rows->keep[row] = rows->rivals[row] < 0;
    }
    strewi_rows_narrow(worker, stage, rows, STEP_PIN);
}

static void keep_off_reserved_slots(Worker *worker, const Stage *stage, Rows *rows) {
    const Cook *cook = worker->cook;
    const Reservations *reserved = cook->reservations;
    for (int row = 0; row < rows->count; row++) {
        uint64_t slot = is_pinned(rows, row) ? 0 : strewi_held_slot(cook, stage, &reserved->slot_stages, rows, row);
        int holder = slot ? table_get(&reserved->slot_stages, slot) : -1;
        rows->keep[row] = holder <= stage->index || !strewi_share_layer(cook->stages.items[holder].rule, stage->rule);
        rows->rivals[row] = slot ? table_get(&reserved->slot_edits, slot) : -1;
    }
    strewi_rows_narrow(worker, stage, rows, STEP_PIN);
}

static int reserved_over(const Cook *cook, const Stage *stage, const Claim *claim) {
    BucketSearch search = buckets_search(&cook->reservations->buckets, claim_region(claim, 0));
    for (int i; (i = buckets_next(&search)) >= 0;) {
        const Reservation *other = &cook->reservations->items.items[i];
        if (other->claim.stage > stage->index && other->host != claim->key &&
            strewi_claims_overlap(&other->claim, claim))
            return other->edit;
    }
    return -1;
}

/* A composite may be solid only in its parts, which are made here just to be measured. */
static void keep_out_of_reserved_space(Worker *worker, const Stage *stage, Rows *rows) {
    int count = rows->count;
    strewi_step_parts(worker, stage, rows);
    for (int row = 0; row < count; row++)
        rows->keep[row] = true;
    for (int row = 0; row < rows->count; row++) {
        int whole = row < count ? row : rows->picks[row].whole;
        Claim claims[MOST_SOLID_CLAIMS];
        int claim_count = is_pinned(rows, whole) ? 0 : strewi_solid_claims(worker->cook, stage, rows, row, claims);
        for (int i = 0; i < claim_count && rows->keep[whole]; i++)
            rows->keep[whole] = (rows->rivals[whole] = reserved_over(worker->cook, stage, &claims[i])) < 0;
    }
    rows->count = count;
    strewi_rows_narrow(worker, stage, rows, STEP_PIN);
}

static void keep_ways_round_pins(Worker *worker, const Stage *stage, Rows *rows, Region region) {
    const Reservations *reserved = worker->cook->reservations;
    strewi_ways_begin(worker, stage, rows);
    if (reserved && !stage_is_structure(stage)) {
        BucketSearch search = buckets_search(&reserved->buckets, region);
        for (int i; (i = buckets_next(&search)) >= 0;) {
            const Reservation *other = &reserved->items.items[i];
            Region shared = region_meet(region, claim_region(&other->claim, 1e-6));
            if (other->claim.stage > stage->index && !other->is_on_gate && !region_is_empty(shared) &&
                buckets_is_at(&search, shared.least))
                PUSH(worker->arena, worker->nearby.claims, other->claim);
        }
    }
    strewi_ways_judge(worker, stage, rows, true);
    strewi_rows_narrow(worker, stage, rows, STEP_PIN);
}

static void give_way(Worker *worker, const Stage *stage, Rows *rows) {
    const Cook *cook = worker->cook;
    Region region = region_grow(worker->surroundings[stage->index], stage->reach);
    if (stage->edits.frozen && !stage_is_certain(stage))
        keep_out_of_frozen(worker, stage, rows);
    if (stage->rule->replaces)
        keep_off_pinned_walls(worker, stage, rows);
    if (cook->reservations && cook->reservations->slot_stages.count && stage_yields_slots(stage))
        keep_off_reserved_slots(worker, stage, rows);
    if (!stage_is_structure(stage) && stage->is_obstacle && strewi_reserved_near(cook, stage, region))
        keep_out_of_reserved_space(worker, stage, rows);
    if (worker->pins.count)
        strewi_step_crowd_pins(worker, stage, rows);
    if (!stage->blocks || !cook->plan.grid.cell_count || cook->plan.grid.junctions || !rows->count)
        return;
    region = strewi_ways_surroundings(cook, worker->surroundings[stage->index], stage->reach);
    if (worker->pins.count || strewi_reserved_near(cook, stage, region))
        keep_ways_round_pins(worker, stage, rows, region);
}

void strewi_edits_apply(Worker *worker, const Stage *stage, Rows *rows) {
    if (stage->edits.pinned) {
        strewi_pins_place(worker, stage);
        merge_pins(worker, stage, rows);
    }
    for (int row = 0; stage->rule->edits.count && row < rows->count; row++) {
        const Edit *edit = row_edit(worker->cook, rows, row);
        if (edit && edit->deletes)
            delete_row(worker, stage, rows, row, edit);
    }
    /* The trial of a proven stage has left only those that need not. */
    if (!stage->proven)
        give_way(worker, stage, rows);
}
