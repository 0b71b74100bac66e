#include "lib/points/window.h"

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
    for (int row = 0; row < points->count; row++)
        if (!points->keep[row] && is_its_row(point_edit(points, row), points, row))
            strewi_fate_note(points, row, (Fate){step, .rival = point_rival(points, row, step)});
}

static int count_owned_drops(Points *points) {
    const Bounds bounds = points->window->bounds;
    int count = 0;
    points_need(points, COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++)
        count += !points->keep[row] & bounds_contain(&bounds, points->anchors[row]);
    return count;
}

void strewi_points_narrow(Points *points, int step) {
    Window *window = points->window;
    if (!points->count || !memchr(points->keep, false, (size_t)points->count))
        return;
    int kept = strewi_points_select(points);
    if (points != &window->pins)
        points_share(points)->tally.dropped[step] +=
            points->is_owned ? points->count - kept : count_owned_drops(points);
    if (points->stage->rule->edits.count && points->stage->edits.apply)
        note_dropped(points, step);
    if (window->observer.dropped)
        window->observer.dropped(window->observer.context, points, step);
    strewi_points_gather(points, kept);
}

void strewi_tally_add(Tally *sum, const Tally *tally) {
    for (int step = 0; step < STEP_COUNT; step++)
        sum->dropped[step] += tally->dropped[step];
    sum->placed += tally->placed;
    sum->fell_back += tally->fell_back;
}

void strewi_run_rows(const Points *pieces, int row, int *first, int *end) {
    for (*first = row; *first > 0 && pieces->sites[*first - 1].run == pieces->sites[row].run;)
        --*first;
    for (*end = row; *end < pieces->count && pieces->sites[*end].run == pieces->sites[row].run &&
                     !(pieces->picks[*end].flags & PICK_PART);)
        ++*end;
}
