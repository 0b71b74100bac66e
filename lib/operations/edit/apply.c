/* The edit operation. Each test for a winner that must go is the one that it would have lost by, had the pin come
 * first. */
#include "lib/clearance/clearance.h"
#include "lib/operations/edit/edit.h"

#include <assert.h>

static bool is_pinned(const Points *points, int row) {
    return points->picks[row].flags & PICK_PINNED;
}

/* A pin takes the row of what its site has drawn, as a wall's pieces must stay in their order. If it cannot stand, that
 * stays only where it would leave a hole. */
static void merge_pins(Points *points) {
    const Scope *scope = points->scope;
    Window *window = points->window;
    const Stage *stage = points->stage;
    Points *pins = &window->pins;
    bool has_own_spots = stage_has(stage, SITES_ARE_LOOSE);
    if (pins->count) {
        unsigned columns = PIN_COLUMNS | COLUMN_TRANSFORM | (window->keeps_draws ? COLUMN_DRAWS : 0);
        points_need(points, columns);
        points_forget(points, ~columns);
        points->describer = NULL;
    }
    strewi_table_clear(&window->pin_rows);
    for (int pin = 0; pin < pins->count; pin++) {
        strewi_table_set(window->arena, &window->pin_rows, pins->keys[pin], pin);
        pins->keep[pin] = true;
    }
    for (int row = 0; row < points->count; row++) {
        int edit = has_own_spots ? table_get(&scope->ruleset->edits.indices, points->keys[row])
                                 : edit_index(scope, points->keys[row], points->anchors[row]);
        int pin = edit >= 0 ? table_get(&window->pin_rows, points->keys[row]) : -1;
        points->keep[row] =
            edit < 0 || !scope_edit(scope, edit)->is_pinned || (stage_is_certain(stage) && !has_own_spots);
        points->rivals[row] = edit;
        if (pin >= 0 && pins->keep[pin]) {
            strewi_points_set(points, row, pins, pin);
            points->keep[row] = true;
            pins->keep[pin] = false;
        }
    }
    strewi_points_narrow(points, STEP_PIN);
    for (int pin = 0; pin < pins->count; pin++)
        if (pins->keep[pin])
            strewi_points_append(points, pins, pin);
}

static void delete_row(Points *points, int row, const Edit *edit) {
    Window *window = points->window;
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    Site site = point_site(points, row);
    Objection objection = strewi_edit_objection(scope, stage, points->picks[row], edit);
    if (objection)
        WINDOW_FAIL(window, edit_location(edit), "this edit at %s cannot be made: %s", site_name(window, &site),
                    strewi_objection_text(objection));
    points->picks[row].flags |= PICK_DELETED;
}

void strewi_part_edit(const Rows *part, const Pin *pin) {
    Points *points = part->points;
    const int row = part->first;
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Edit *edit = point_edit(points, row);
    Pick *pick = &points->picks[row];
    /* What is edited by hand is there, whatever the weights say. */
    if (pick->entity < 0)
        pick->entity = strewi_draw_some_entity(part, pick->base, true, points->keys[row]);
    if (edit && edit->deletes)
        delete_row(points, row, edit);
    Objection objection = edit ? strewi_edit_objection(scope, stage, *pick, edit) : NO_OBJECTION;
    if (objection) {
        strewi_fate_note(points, row, (Fate){STEP_OBJECTION, .rival = (int)objection});
        return;
    }
    int fault = edit ? table_get(&stage->left_out, ~edit->key) : -1;
    if (fault >= 0) {
        strewi_fate_note(points, row, (Fate){STEP_WAY, .rival = fault});
        return;
    }
    int entity = edit && edit->entity >= 0 ? edit->entity : pin ? pin->entity : -1;
    if (entity >= 0 && entity != pick->entity)
        pick->entity = strewi_draw_some_entity(part, entity, false, points->keys[row]);
    pick->flags |= pin || (edit && edit->is_pinned) ? PICK_PINNED : 0;
}

static void keep_out_of_frozen(Points *points) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    points_need(points, COLUMN_SITE);
    for (int row = 0; row < points->count; row++) {
        points->rivals[row] = is_pinned(points, row) ? -1 : strewi_frozen_by(scope, stage, &points->sites[row]);
        points->keep[row] = points->rivals[row] < 0;
    }
    strewi_points_narrow(points, STEP_FROZEN);
}

/* The edit that keeps an override off a wall piece, or -1. `window->seen` has the pieces that pins replace. */
static int guard_of(const Window *window, const Stage *stage, const Points *hosts, int host) {
    int replacer = table_get(&window->seen, hosts->keys[host]);
    if (replacer >= 0)
        return stage_lays(stage) ? -1 : replacer;
    return (hosts->picks[host].flags & (PICK_PINNED | PICK_REPLACED)) == PICK_PINNED && !stage->manual
               ? table_get(&window->scope->ruleset->edits.indices, hosts->keys[host])
               : -1;
}

static void keep_off_pinned_walls(Points *points) {
    Window *window = points->window;
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    points_need(points, COLUMN_SITE);
    strewi_table_clear(&window->seen);
    for (int row = 0; row < points->count; row++)
        if ((points->picks[row].flags & (PICK_PINNED | PICK_DELETED)) == PICK_PINNED)
            strewi_table_set(window->arena, &window->seen,
                             window->stages[points->sites[row].host_stage].kept.keys[points->sites[row].item],
                             table_get(&scope->ruleset->edits.indices, points->keys[row]));
    for (int row = 0; row < points->count; row++) {
        const Points *hosts = &window->stages[points->sites[row].host_stage].kept;
        points->rivals[row] = -1;
        window->numbers.count = 0;
        if (!(points->picks[row].flags & (PICK_PINNED | PICK_DELETED)))
            strewi_faces_covered(window, stage, &points->sites[row]);
        for (int i = 0; i < window->numbers.count && points->rivals[row] < 0; i++)
            points->rivals[row] = guard_of(window, stage, hosts, window->numbers.items[i]);
        points->keep[row] = points->rivals[row] < 0;
    }
    strewi_points_narrow(points, STEP_PIN);
}

static void keep_off_reserved_slots(Points *points) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Reservations *reserved = scope->reservations;
    for (int row = 0; row < points->count; row++) {
        uint64_t slot = is_pinned(points, row) ? 0 : strewi_held_slot(&reserved->slot_stages, points, row);
        int holder = slot ? table_get(&reserved->slot_stages, slot) : -1;
        points->keep[row] = holder <= stage->index || !strewi_share_layer(&scope->stages.items[holder], stage);
        points->rivals[row] = slot ? table_get(&reserved->slot_edits, slot) : -1;
    }
    strewi_points_narrow(points, STEP_PIN);
}

static int reserved_over(const Scope *scope, const Stage *stage, const Claim *claim) {
    assert(scope->reservations);
    BucketSearch search = buckets_search(&scope->reservations->buckets, claim_bounds(claim, 0));
    for (int i; (i = buckets_next(&search)) >= 0;) {
        const Reservation *other = &scope->reservations->items.items[i];
        if (other->claim.stage > stage->index && other->host != claim->key && claims_conflict(&other->claim, claim))
            return other->edit;
    }
    return -1;
}

/* A composite may be solid only in its parts, which are made here just to be measured. */
static void keep_out_of_reserved_space(Points *points) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    int count = points->count;
    if (stage->rule->has_parts)
        operation_run(&strewi_add_parts, points);
    for (int row = 0; row < count; row++)
        points->keep[row] = true;
    for (int row = 0; row < points->count; row++) {
        int whole = row < count ? row : points->picks[row].whole;
        Claim claims[MAX_SOLID_CLAIMS];
        int claim_count = is_pinned(points, whole) ? 0 : strewi_solid_claims(points, row, claims);
        for (int i = 0; i < claim_count && points->keep[whole]; i++)
            points->keep[whole] = (points->rivals[whole] = reserved_over(scope, stage, &claims[i])) < 0;
    }
    points->count = count;
    strewi_points_narrow(points, STEP_PIN);
}

static void keep_ways_round_pins(Points *points, Bounds region) {
    Window *window = points->window;
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Reservations *reserved = scope->reservations;
    Arena *scratch = strewi_arena_create(window->arena);
    ClaimList given = {0};
    points_need(points, COLUMN_RANK);
    if (reserved && !stage_is_structure(stage)) {
        BucketSearch search = buckets_search(&reserved->buckets, region);
        for (int i; (i = buckets_next(&search)) >= 0;) {
            const Reservation *other = &reserved->items.items[i];
            Bounds shared = bounds_intersection(region, claim_bounds(&other->claim, 1e-6));
            if (other->claim.stage > stage->index && !other->is_on_gate && !bounds_are_empty(shared) &&
                buckets_is_at(&search, shared.min))
                PUSH(scratch, given, other->claim);
        }
    }
    strewi_ways_judge(points, &given);
    strewi_arena_destroy(scratch);
    strewi_points_narrow(points, STEP_PIN);
}

static void give_way(Points *points) {
    Window *window = points->window;
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    Bounds region = bounds_grow(window->stages[stage->index].cooked, stage->reach);
    if (stage->edits.frozen && !stage_is_certain(stage) &&
        strewi_regions_near(scope, stage->rule->minds_neighbours ? bounds_everywhere() : region))
        keep_out_of_frozen(points);
    if (stage->rule->replaces)
        keep_off_pinned_walls(points);
    if (scope->reservations && scope->reservations->slot_stages.count && stage_yields_slots(stage))
        keep_off_reserved_slots(points);
    if (!stage_is_structure(stage) && stage->links.is_obstacle && strewi_reserved_near(scope, stage, region))
        keep_out_of_reserved_space(points);
    if (window->pins.count)
        strewi_crowd_round_pins(points);
    if (!stage->rule->blocks || !scope->plan->grid.cell_count || !plan_is_square(scope->plan) || !points->count)
        return;
    region = strewi_ways_surroundings(scope, window->stages[stage->index].cooked, stage->reach);
    if (window->pins.count || strewi_reserved_near(scope, stage, region))
        keep_ways_round_pins(points, region);
}

static void apply(Points *points) {
    Window *window = points->window;
    const Stage *stage = points->stage;
    if (stage->edits.pinned) {
        if (window->pins.count)
            strewi_operations_run(&window->pins, PHASE_PLACE_PINS, PHASE_PLACE_PINS);
        merge_pins(points);
    }
    for (int row = 0; stage->rule->edits.count && row < points->count; row++) {
        const Edit *edit = point_edit(points, row);
        if (edit && edit->deletes)
            delete_row(points, row, edit);
    }
    /* The trial of a proven stage has left only those that need not. */
    if (!stage->proven)
        give_way(points);
}

APPLIES(is_edited, stage->edits.apply)
const Operation strewi_apply_edits = {is_edited, apply, COLUMN_KEY | COLUMN_ANCHOR,
                                      .writes = COLUMN_PICK | COLUMN_TRANSFORM};

static void inherit_deletion(Points *points) {
    for (int row = 0; row < points->count; row++)
        points->picks[row].flags |=
            window_hosts(points->window, points->hosts[row].stage)->picks[points->hosts[row].row].flags & PICK_DELETED;
}

APPLIES(may_lose_hosts, stage_has(stage, SITES_ARE_HOSTED) && scope->edit_index)
const Operation strewi_inherit_deletion = {may_lose_hosts, inherit_deletion, COLUMN_HOST, .writes = COLUMN_PICK};

/* What was re-rolled by hand does not lose its new space to another of its rule. */
static void favour_rerolled(Points *points) {
    for (int row = 0; row < points->count; row++) {
        const Edit *edit = point_edit(points, row);
        points->ranks[row] = edit && edit->reroll && !edit->deletes ? 0 : points->ranks[row];
    }
}

APPLIES(is_rerolled, stage->edits.rerolled && rule->edits.count)
const Operation strewi_favour_rerolled = {is_rerolled, favour_rerolled, COLUMN_KEY | COLUMN_ANCHOR,
                                          .writes = COLUMN_RANK};
