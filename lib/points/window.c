#include "lib/points/window.h"

#include "lib/points/refusal.h"

Window *strewi_window_create(Arena *arena, const Scope *scope) {
    Window *window = ALLOCATE(arena, Window, 1);
    *window = (Window){arena, scope, .stages = ALLOCATE(arena, StageWindow, scope->stages.count)};
    window->points.window = window->pins.window = window->spare.window = window->pinned_sites.window = window;
    return window;
}

void strewi_fate_note(Points *points, int row, Fate fate) {
    Window *window = points->window;
    int edit = edit_index(points->scope, points->keys[row], points->anchors[row]);
    if (edit < 0 || !bounds_contain(&window->bounds, points->anchors[row]))
        return;
    Bounds bounds = strewi_edit_bounds(points->scope, scope_edit(points->scope, edit));
    fate.seen = true;
    fate.stage = points->stage->index;
    fate.is_astray = !bounds_contain(&bounds, points->anchors[row]);
    PUSH(window->arena, window->fates, (EditFate){edit, fate});
}

/* A pin's site also goes through the steps of chance, and what becomes of it there does not matter. */
static bool is_its_row(const Edit *edit, const Points *points, int row) {
    return edit && (!edit->is_pinned || (points->columns & COLUMN_PICK && points->picks[row].flags & PICK_PINNED));
}

void strewi_fates_note_placed(Points *points) {
    if (!points->stage->rule->edits.count)
        return;
    points_need(points, COLUMN_KEY | COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++) {
        const Edit *edit = point_edit(points, row);
        if (edit && (edit->deletes || is_its_row(edit, points, row)))
            strewi_fate_note(points, row,
                             (Fate){STEP_COUNT, .rival = -1, .is_replaced = points->picks[row].flags & PICK_REPLACED,
                                    .is_on_deleted = point_site(points, row).deleted_by != 0});
    }
}

static void note_dropped(Points *points, int step) {
    points_need(points, COLUMN_KEY | COLUMN_ANCHOR);
    Window *window = points->window;
    for (int row = 0; row < points->count; row++)
        if (!points->keep[row] && is_its_row(point_edit(points, row), points, row) &&
            bounds_contain(&window->bounds, points->anchors[row]))
            strewi_fate_note(
                points, row,
                (Fate){step, .rival = point_rival(points, row, step),
                       .reason = window->explain ? window->explain(window->arena, points, row, step) : NULL});
}

static int count_owned_drops(Points *points) {
    const Bounds bounds = points->window->bounds;
    int count = 0;
    points_need(points, COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++)
        count += !points->keep[row] & bounds_contain(&bounds, points->anchors[row]);
    return count;
}

static void tally_rigid_drops(Points *points, Tally *tally) {
    for (int row = 0; row < points->count; row++)
        if (!points->keep[row] && site_is_rigid(&points->sites[row]) &&
            bounds_contain(&points->window->bounds, points->sites[row].anchor)) {
            tally->rigid_lost++;
            tally->rigid_entity = max_int(tally->rigid_entity, points->picks[row].entity);
        }
}

static void tally_drops(Points *points, int step, int kept) {
    Tally *tally = &points_share(points)->tally;
    const Bounds bounds = points->window->bounds;
    int count = points->is_owned ? points->count - kept : count_owned_drops(points);
    tally->dropped[step] += count;
    if (count && step >= tally->last_step) {
        tally->last_step = step + 1;
        tally->last_window = bounds;
    }
    if (stage_has(points->stage, SITES_LINE_WALLS) && step >= STEP_OVERLAP && step <= STEP_WAY)
        tally_rigid_drops(points, tally);
    for (int row = 0; step_has_kinds(step) && row < points->count; row++)
        if (!points->keep[row] && (points->is_owned || bounds_contain(&bounds, points->anchors[row])))
            tally->kinds[step_kinds(step)][points->rivals[row]]++;
}

void strewi_points_narrow(Points *points, int step) {
    Window *window = points->window;
    if (!points->count || !memchr(points->keep, false, (size_t)points->count))
        return;
    for (int row = 0; step == STEP_MAP && row < points->count; row++)
        if (!points->keep[row])
            points->rivals[row] = (int)strewi_point_refusal(points, row, points->picks[row].entity >= 0);
    int kept = strewi_points_select(points);
    if (points != &window->pins)
        tally_drops(points, step, kept);
    if (points->stage->rule->edits.count && points->stage->edits.apply)
        note_dropped(points, step);
    if (window->observer.dropped)
        window->observer.dropped(window->observer.context, points, step);
    strewi_points_gather(points, kept);
}

void strewi_tally_add(Tally *sum, const Tally *tally) {
    for (int step = 0; step < STEP_COUNT; step++)
        sum->dropped[step] += tally->dropped[step];
    for (int step = 0; step < STEPS_WITH_KINDS; step++)
        for (int kind = 0; kind < MAX_KINDS; kind++)
            sum->kinds[step][kind] += tally->kinds[step][kind];
    if (tally->last_step > sum->last_step) {
        sum->last_step = tally->last_step;
        sum->last_window = tally->last_window;
    }
    sum->placed += tally->placed;
    sum->fell_back += tally->fell_back;
    sum->rigid_lost += tally->rigid_lost;
    sum->rigid_entity = max_int(sum->rigid_entity, tally->rigid_entity);
}

void strewi_run_rows(const Points *pieces, int row, int *first, int *end) {
    for (*first = row; *first > 0 && pieces->sites[*first - 1].run == pieces->sites[row].run;)
        --*first;
    for (*end = row; *end < pieces->count && pieces->sites[*end].run == pieces->sites[row].run &&
                     !(pieces->picks[*end].flags & PICK_PART);)
        ++*end;
}
