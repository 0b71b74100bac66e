/* A stage's pins. They skip every step of chance, and are judged by what earlier stages have left and by one another.
 */
#include "lib/operations/edit/edit.h"

/* Of a rule's two stages, the manual one has a pin only while `at` names its site. */
static bool is_own(Points *points, int row) {
    const Stage *stage = points->stage, *manual = stage->manual ? stage : stage->manual_part;
    return stage->selection == SELECT_IN_SOURCE || stage->rule->mode != MODE_BOTH || !manual ||
           (table_get(&manual->chosen, strewi_point_select_key(points, row)) >= 0) == stage->manual;
}

static void set_aside(Points *sites) {
    Window *window = sites->window;
    const SiteSource *source = sites->stage->source;
    Points *points = stage_lays(sites->stage) ? &window->spare : sites;
    if (stage_has(sites->stage, SITES_LINE_WALLS))
        strewi_runs_line(sites, points);
    else if (points != sites)
        source->lay(sites, points_share(sites)->cooked, points);
    points_need(points, COLUMN_KEY | COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++) {
        const Edit *edit = point_edit(points, row);
        if (!edit || !edit->is_pinned || table_get(&window->pin_rows, edit->key) >= 0 ||
            (source->list_pinned && edit->is_point && vec2_distance(edit->spot, points->anchors[row]) > 0) ||
            !is_own(points, row))
            continue;
        strewi_table_set(window->arena, &window->pin_rows, edit->key, window->pins.count);
        points_need(points, PIN_COLUMNS);
        strewi_points_append(&window->pins, points, row);
    }
}

/* Sets aside the pinned ones among a source's sites, before anything can filter them. */
static void find_pins(Points *sites) {
    static const Operation *const draws[] = {&strewi_pick, &strewi_draw_constrained, &strewi_draw_variants};
    Window *window = sites->window;
    const Stage *stage = sites->stage;
    StageWindow *share = points_share(sites);
    strewi_points_begin(&window->pins, stage, NULL, PIN_COLUMNS);
    strewi_table_clear(&window->pin_rows);
    if (stage_lays(stage) && !strewi_pins_near(window->scope, stage, share->cooked))
        return;
    /* The rule was not written for all of these sites, so what it cannot do there is no fault of it. */
    const char *failure = window->failure;
    int64_t fell_back = share->tally.fell_back;
    window->failure = "";
    set_aside(sites);
    if (stage->source->list_pinned) {
        window->pinned_sites.scope = window->scope;
        window->pinned_sites.stage = stage;
        stage->source->list_pinned(&window->pinned_sites, share->cooked);
        set_aside(&window->pinned_sites);
    }
    for (int i = 0; i < COUNT_OF(draws) && window->pins.count; i++)
        operation_run(draws[i], &window->pins);
    points_forget(&window->pins, ~(unsigned)PIN_COLUMNS);
    share->tally.fell_back = fell_back;
    window->failure = failure;
}

APPLIES(has_pins, stage->edits.pinned)
const Operation strewi_find_pins = {has_pins, .run = find_pins};

static void drop_all(Points *points) {
    points->count = 0;
}

APPLIES(has_only_pins, stage->edits.only_pins)
const Operation strewi_only_pins = {has_only_pins, .run = drop_all};

/* Lets each pin start from what its site has really drawn, if that has got as far as its entity. */
static void match_pins(Points *points) {
    Window *window = points->window;
    points_need(points, window->pins.count ? PIN_COLUMNS : 0);
    for (int row = 0; window->pins.count && row < points->count; row++) {
        int pin = table_get(&window->pin_rows, points->keys[row]);
        if (pin >= 0 && vec2_distance(window->pins.anchors[pin], points->anchors[row]) == 0)
            strewi_points_set(&window->pins, pin, points, row);
    }
}

const Operation strewi_match_pins = {has_pins, .run = match_pins};

/* A cell's frame turns with its open sides, which a thing that does not join them need not follow. */
static void restore_frame(const Scope *scope, const Stage *stage, const Pin *pin, Site *site, const Pick *pick) {
    const Rule *rule = stage->rule;
    bool joins = scope_entity(scope, pick->entity)->open >= 0 || (rule->layer == LAYER_STRUCTURE && pick->open >= 0);
    if (pin->has_turns && !joins && stage_has(stage, SITES_ARE_CELLS)) {
        site->turns = (uint8_t)pin->turns;
        site->rotation = quaternion_from_turns(pin->turns);
    }
}

static Objection choose(const Scope *scope, const Stage *stage, Points *pins, int row) {
    const Edit *edit = point_edit(pins, row);
    Site *site = &pins->sites[row];
    Pick *pick = &pins->picks[row], drawn = *pick;
    int pinned = edit->keeps_draws || drawn.entity < 0 ? edit->pin.entity : -1;
    int entity = edit->entity >= 0 ? edit->entity : pinned >= 0 ? pinned : drawn.entity;
    pick->flags |= PICK_PINNED | (edit->deletes || site->deleted_by ? PICK_DELETED : 0);
    pins->ranks[row] = edit->json == NULL;
    if (entity < 0)
        return OBJECTION_NO_FIT;
    pick->entity = entity == drawn.entity
                       ? entity
                       : strewi_draw_some_entity(&(Rows){pins, row, .count = 1}, entity, false, edit->key);
    Objection objection = edit->entity < 0 && pick->entity != drawn.entity
                              ? strewi_pin_objection(scope, stage, site, drawn, pick->entity)
                              : NO_OBJECTION;
    pick->turns = strewi_turns_to_fit(scope, stage, site, pick);
    restore_frame(scope, stage, &edit->pin, site, pick);
    drawn.entity = drawn.entity >= 0 ? drawn.entity : pick->entity;
    return objection || edit->deletes ? objection : strewi_edit_objection(scope, stage, drawn, edit);
}

/* A wall piece is replaced once. A column's pieces may share one, if they are of one column. */
static void share_hosts(Window *window, Points *pins) {
    strewi_table_clear(&window->seen);
    for (int pass = 0; pass < 2; pass++)
        for (int row = 0; row < pins->count; row++) {
            uint64_t host = window->stages[pins->sites[row].host_stage].kept.keys[pins->sites[row].item];
            int first = table_get(&window->seen, host);
            if (!pins->keep[row] || pins->picks[row].flags & PICK_DELETED)
                continue;
            if (!pass && (first < 0 || pins->keys[row] < pins->keys[first]))
                strewi_table_set(window->arena, &window->seen, host, row);
            if (pass && first != row && pins->sites[first].address.side != pins->sites[row].address.side) {
                pins->keep[row] = false;
                pins->rivals[row] = OBJECTION_OVERRIDE;
            }
        }
}

/* Gives the pins their entities, and leaves out those that cannot have them. */
static void choose_pins(Points *pins) {
    for (int row = 0; row < pins->count; row++)
        pins->keep[row] = !(pins->rivals[row] = (int)choose(pins->scope, pins->stage, pins, row));
    if (pins->stage->rule->replaces)
        share_hosts(pins->window, pins);
    strewi_points_narrow(pins, STEP_OBJECTION);
}

const Operation strewi_choose_pins = {operation_always, choose_pins, .writes = PIN_COLUMNS};
