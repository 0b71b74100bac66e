/* A stage's pins. They skip every step of chance, and are judged by what earlier stages have left and by one another.
 */
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"
#include "lib/sites/sites.h"

/* Of a rule's two stages, the manual one has a pin only while `at` names its site. */
static bool is_own(const Cook *cook, const Stage *stage, const Rows *rows, int row) {
    const Stage *manual = stage->manual ? stage : stage->manual_part;
    return stage->selected || stage->rule->mode != MODE_BOTH || !manual ||
           (table_get(&manual->chosen, row_select_key(cook, stage, rows, row)) >= 0) == stage->manual;
}

static void set_aside(Worker *worker, const Stage *stage, const Rows *rows, bool exactly) {
    for (int row = 0; row < rows->count; row++) {
        const Edit *edit = row_edit(worker->cook, rows, row);
        if (!edit || !edit->is_pinned || table_get(&worker->pin_rows, edit->key) >= 0 ||
            (exactly && edit->is_point && spot_distance(edit->spot, rows->sites[row].anchor) > 0) ||
            !is_own(worker->cook, stage, rows, row))
            continue;
        strewi_table_set(worker->arena, &worker->pin_rows, edit->key, worker->pins.count);
        strewi_rows_append(&worker->pins, rows, row);
    }
}

static void set_aside_sites(Worker *worker, const Stage *stage, Region region, const Rows *sites) {
    const SiteSource *source = strewi_site_source(worker->cook, stage);
    if (stage->lays) {
        rows_clear(&worker->spare);
        source->lay(worker, stage, region, sites, &worker->spare);
    }
    set_aside(worker, stage, stage->lays ? &worker->spare : sites, source->pinned_sites != NULL);
}

void strewi_pins_find(Worker *worker, const Stage *stage, Region region, const Rows *sites) {
    const SiteSource *source = strewi_site_source(worker->cook, stage);
    strewi_table_clear(&worker->pin_rows);
    if (stage->lays && !strewi_pins_near(worker->cook, stage, region))
        return;
    /* The rule was not written for all of these sites, so what it cannot do there is no fault of it. */
    const char *failure = worker->failure;
    int64_t fell_back = worker->tallies[stage->index].fell_back;
    worker->failure = "";
    set_aside_sites(worker, stage, region, sites);
    if (source->pinned_sites) {
        rows_clear(&worker->pinned_sites);
        source->pinned_sites(worker, stage, region, &worker->pinned_sites);
        set_aside_sites(worker, stage, region, &worker->pinned_sites);
    }
    strewi_draw_entities(worker, stage, &worker->pins);
    worker->tallies[stage->index].fell_back = fell_back;
    worker->failure = failure;
}

void strewi_pins_match(Worker *worker, const Rows *rows) {
    for (int row = 0; worker->pins.count && row < rows->count; row++) {
        int pin = table_get(&worker->pin_rows, rows->keys[row]);
        if (pin >= 0 && spot_distance(worker->pins.sites[pin].anchor, rows->sites[row].anchor) == 0)
            strewi_rows_set(&worker->pins, pin, rows, row);
    }
}

/* A cell's frame turns with its open sides, which a thing that does not join them need not follow. */
static void restore_frame(const Cook *cook, const Stage *stage, const Pin *pin, Site *site, const Pick *pick) {
    const Rule *rule = stage->rule;
    bool joins = cook_entity(cook, pick->entity)->open >= 0 || (rule->layer == LAYER_STRUCTURE && pick->open >= 0);
    if (pin->has_turns && !joins && stage_is_on_cells(cook, stage)) {
        site->turns = (uint8_t)pin->turns;
        site->rotation = quaternion_from_turns(pin->turns);
    }
}

static Objection choose(const Cook *cook, const Stage *stage, Rows *pins, int row) {
    const Edit *edit = row_edit(cook, pins, row);
    Site *site = &pins->sites[row];
    Pick *pick = &pins->picks[row], drawn = *pick;
    int pinned = edit->keeps_draws || drawn.entity < 0 ? edit->pin.entity : -1;
    int entity = edit->entity >= 0 ? edit->entity : pinned >= 0 ? pinned : drawn.entity;
    pick->flags |= PICK_PINNED | (edit->deletes || site->deleted_by ? PICK_DELETED : 0);
    pins->ranks[row] = edit->json == NULL;
    if (entity < 0)
        return OBJECTION_NO_FIT;
    pick->entity = entity == drawn.entity ? entity : strewi_draw_entity(cook, entity, false, edit->key, NULL);
    Objection objection = edit->entity < 0 && pick->entity != drawn.entity
                              ? strewi_pin_objection(cook, stage, site, drawn, pick->entity)
                              : NO_OBJECTION;
    strewi_turn_to_fit(cook, stage, pins, row);
    restore_frame(cook, stage, &edit->pin, site, pick);
    drawn.entity = drawn.entity >= 0 ? drawn.entity : pick->entity;
    return objection || edit->deletes ? objection : strewi_edit_objection(cook, stage, site, drawn, edit);
}

/* A wall piece is replaced once. A column's pieces may share one, if they are of one column. */
static void share_hosts(Worker *worker, Rows *pins) {
    strewi_table_clear(&worker->seen);
    for (int pass = 0; pass < 2; pass++)
        for (int row = 0; row < pins->count; row++) {
            uint64_t host = worker->kept[pins->sites[row].host_stage].keys[pins->sites[row].item];
            int first = table_get(&worker->seen, host);
            if (!pins->keep[row] || pins->picks[row].flags & PICK_DELETED)
                continue;
            if (!pass && (first < 0 || pins->keys[row] < pins->keys[first]))
                strewi_table_set(worker->arena, &worker->seen, host, row);
            if (pass && first != row && pins->sites[first].address.side != pins->sites[row].address.side) {
                pins->keep[row] = false;
                pins->rivals[row] = OBJECTION_OVERRIDE;
            }
        }
}

void strewi_pins_place(Worker *worker, const Stage *stage) {
    Rows *pins = &worker->pins;
    if (!pins->count)
        return;
    for (int row = 0; row < pins->count; row++)
        pins->keep[row] = !(pins->rivals[row] = (int)choose(worker->cook, stage, pins, row));
    if (stage->rule->replaces)
        share_hosts(worker, pins);
    strewi_rows_narrow(worker, stage, pins, STEP_OBJECTION);
    strewi_step_vacancy(worker, stage, pins);
    strewi_step_pose(worker, stage, pins);
    strewi_step_pin_claims(worker, stage, pins);
}

bool strewi_pins_sweep(Cook *cook, Wanted wanted) {
    Arena *scratch = strewi_arena_create(cook->arena);
    ARRAY(Region) regions = {0};
    for (int i = 0; i < wanted.count; i++) {
        const Stage *stage = &cook->stages.items[wanted.stages[i]];
        bool is_whole = stage->edits.pinned_anywhere && region_area(stage->bounds) < INFINITY;
        if (is_whole)
            PUSH(scratch, regions, stage->bounds);
        for (int j = 0; !is_whole && j < stage->rule->edits.count; j++) {
            const Edit *edit = cook_edit(cook, stage->rule->edits.items[j]);
            Region bounds = region_meet(strewi_edit_bounds(cook, edit), stage->bounds);
            if (edit->is_pinned && region_area(bounds) < INFINITY)
                PUSH(scratch, regions, bounds);
        }
    }
    bool swept = strewi_sweep(cook, regions.items, regions.count, wanted);
    strewi_arena_destroy(scratch);
    return swept;
}
