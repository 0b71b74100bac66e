#include "lib/cook/windows.h"

#include "base/pulse.h"
#include "lib/clearance/clearance.h"
#include "lib/cook/reasons/reasons.h"
#include "lib/cook/stages.h"
#include "lib/operations/nearest.h"
#include "lib/operations/operations.h"
#include "lib/points/made.h"
#include "lib/sources/patterns.h"

enum { STEPS_FOR_A_SITE = 8 };

static void involve(Window *window, int stage) {
    if (!window->stages[stage].is_involved)
        PUSH(window->arena, window->involved, stage);
    window->stages[stage].is_involved = true;
}

void strewi_window_involve(Window *window, const Wanted *wanted) {
    Integers *involved = &window->involved;
    involved->count = 0;
    for (int i = 0; i < wanted->count; i++)
        involve(window, wanted->stages[i]);
    for (int i = 0; i < involved->count; i++) {
        const Stage *stage = &window->scope->stages.items[involved->items[i]];
        for (int j = 0; j < stage->needs.count; j++)
            involve(window, stage->needs.items[j].stage);
    }
    for (int i = 0; i < involved->count; i++)
        window->stages[involved->items[i]].is_involved = false;
    strewi_integers_sort(involved);
}

/* Passes a stage's region on to the stages that it needs. Returns all the ground that it looks at. */
static Bounds spread_needs(Window *window, const Stage *stage, bool sites_only) {
    StageWindow *share = &window->stages[stage->index];
    Bounds own = bounds_intersection(share->needed, stage->bounds);
    if (bounds_are_empty(own))
        return share->cooked = bounds_nowhere();
    Bounds judged = strewi_stage_neighbourhood(window->scope, stage, own);
    share->cooked = bounds_intersection(bounds_grow(judged, stage->halo), stage->bounds);
    /* A space is judged whole, also beyond the stage's last sites. */
    Bounds seen = bounds_union(share->cooked, judged);
    for (const Need *need = stage->needs.items; stage->needs.count && need < stage->needs.items + stage->needs.count;
         need++) {
        StageWindow *other = &window->stages[need->stage];
        /* Sites are selected before anything can be in their way. */
        if (need->as_obstacle && sites_only)
            continue;
        other->needed = bounds_union(other->needed, bounds_grow(seen, need->reach));
        if (!need->as_obstacle)
            other->whole = bounds_union(other->whole, bounds_grow(seen, need->reach));
    }
    return bounds_grow(seen, stage->reach);
}

Bounds strewi_window_reach(Window *window, Bounds bounds, const Wanted *wanted) {
    const Integers *involved = &window->involved;
    Bounds reach = bounds;
    for (int i = 0; i < involved->count; i++) {
        StageWindow *share = &window->stages[involved->items[i]];
        share->needed = share->whole = bounds_nowhere();
        share->kept.count = 0;
        share->is_deferred = false;
    }
    for (int i = 0; i < wanted->count; i++) {
        window->stages[wanted->stages[i]].needed = bounds;
        window->stages[wanted->stages[i]].whole = wanted->as_obstacles ? bounds_nowhere() : bounds;
    }
    for (int i = involved->count - 1; i >= 0; i--)
        reach = bounds_union(reach, spread_needs(window, &window->scope->stages.items[involved->items[i]],
                                                 wanted->sites_only && i == involved->count - 1));
    return reach;
}

/* `wanted` is NULL for a stage that is only needed by another. */
static void cook_stage(Points *points, const Stage *stage, const Wanted *wanted) {
    Window *window = points->window;
    Bounds region = window->stages[stage->index].cooked;
    bool sites_only = wanted && wanted->sites_only;
    window->pins.count = 0;
    strewi_nearest_forget(window);
    points->scope = window->scope;
    points->stage = stage;
    stage->source->list(points, region);
    /* A run that is laid is listed wherever it touches. */
    points->is_owned = bounds_cover(window->bounds, region) &&
                       !(stage_lays(stage) && stage_has(stage, SITES_ARE_SIDES)) && !stage->rule->draws_along_path;
    strewi_pulse(window->arena, STEPS_FOR_A_SITE * ((int64_t)points->count + 1));
    strewi_operations_run(points, sites_only ? PHASE_FILTER : PHASE_FIND_PINS, sites_only ? PHASE_SELECT : PHASE_PLACE);
    if (sites_only)
        return;
    points_need(points, COLUMN_KEY | COLUMN_PICK | COLUMN_TRANSFORM);
    if (wanted && wanted->visit_unedited)
        wanted->visit_unedited(wanted->context, points);
    strewi_operations_run(points, PHASE_FINISH, PHASE_FINISH);
}

/* Hundreds of stages may be kept, so a sparse one does not get the large columns that its sites needed. A dense one
 * does, and is cooked in those from then on. */
static void cook_and_keep(Window *window, const Stage *stage, const Wanted *wanted) {
    StageWindow *share = &window->stages[stage->index];
    Points *points = &window->points;
    share->kept.window = window;
    if (share->is_dense)
        points_swap(&share->kept, points);
    cook_stage(points, stage, wanted);
    points_need(points, COLUMN_ANCHOR);
    share->is_dense |= points->count > points->max_capacity / 8;
    if (share->is_dense)
        points_swap(&share->kept, points);
    else
        strewi_points_copy(&share->kept, points);
}

static void hand_over(void *window, Points *points) {
    Points *kept = window_hosts(window, points->stage->index);
    points_need(points, COLUMN_ANCHOR);
    points_swap(kept, points);
    points->window = kept->window;
    kept->window = window;
}

/* An operation of the window is under way, so another window does the work. */
static void cook_deferred(Window *window, int stage) {
    Window *helper = window->helper =
        window->helper ? window->helper : strewi_window_create(window->arena, window->scope);
    Wanted wanted = {&stage, 1, .as_obstacles = true, .visit = hand_over, .context = window};
    helper->goes_on = window->goes_on;
    window->stages[stage].is_deferred = false;
    strewi_window_involve(helper, &wanted);
    strewi_window_cook(helper, window->stages[stage].needed, &wanted);
    if (helper->failure)
        WINDOW_FAIL(window, helper->failure_location, "%s", helper->failure);
    helper->failure = NULL;
}

static bool can_wait(const Window *window, const Stage *stage) {
    return stage->source->may_touch && !stage->needs.count && !stage->edits.apply &&
           bounds_are_empty(window->stages[stage->index].whole);
}

void strewi_window_cook(Window *window, Bounds bounds, const Wanted *wanted) {
    const Integers *involved = &window->involved;
    window->bounds = bounds;
    window->cook_deferred = cook_deferred;
    window->explain = strewi_drop_reason;
    window->measure = strewi_nearest_measure;
    strewi_window_reach(window, bounds, wanted);
    strewi_table_clear(&window->layers);
    strewi_obstacles_clear(window);
    strewi_patterns_trim(window);
    strewi_window_meshes_trim(window);
    for (int i = 0, next = 0; i < involved->count && !window->failure; i++) {
        const Stage *stage = &window->scope->stages.items[involved->items[i]];
        bool is_wanted = next < wanted->count && stage->index == wanted->stages[next];
        next += is_wanted;
        StageWindow *share = &window->stages[stage->index];
        if (bounds_are_empty(share->cooked))
            continue;
        share->is_deferred = !is_wanted && can_wait(window, stage);
        if (share->is_deferred)
            continue;
        if (stage->links.feeds && i < involved->count - 1) {
            cook_and_keep(window, stage, is_wanted ? wanted : NULL);
            continue;
        }
        cook_stage(&window->points, stage, is_wanted ? wanted : NULL);
        if (is_wanted && wanted->visit && !window->failure)
            wanted->visit(wanted->context, &window->points);
    }
    /* These come last, as an override may have replaced some of their rows. */
    for (int i = 0; i < wanted->count && wanted->visit && !window->failure; i++)
        if (window->stages[wanted->stages[i]].kept.count)
            wanted->visit(wanted->context, &window->stages[wanted->stages[i]].kept);
}

double strewi_window_size(const Window *window, const Wanted *wanted) {
    const Stage *stages = window->scope->stages.items;
    double density = 1e-12, depth = 0, size = 0x1p-6;
    for (int i = 0; i < window->involved.count; i++) {
        const Stage *stage = &stages[window->involved.items[i]];
        /* Packed points need a wide halo of their own, and scattered ones are made a lattice square at a time. */
        density = max_of(density, rule_packs(stage->rule) ? stage->density / 8 : stage_ground_density(stage));
        size = stage_has(stage, SITES_ARRIVE) && !rule_packs(stage->rule) ? 8 : size;
    }
    for (int i = 0; i < wanted->count; i++)
        depth = max_of(depth, stages[wanted->stages[i]].depth);
    while (size * size * density < MIN_SITES || size < MIN_HALOS * depth)
        size *= 2;
    return size;
}

double strewi_sites_at_once(const Stage *stage) {
    double side = 2 * MIN_HALOS * stage->depth;
    return stage_ground_density(stage) * min_of(bounds_area(stage->bounds), side * side);
}

Lattice strewi_lattice_over(Bounds bounds, double size) {
    if (bounds_are_empty(bounds))
        return (Lattice){size, 0, 0, 0, 0};
    double x = floor(bounds.min.x / size), z = floor(bounds.min.z / size);
    return (Lattice){size, (int64_t)x, (int64_t)z, (int64_t)(ceil(bounds.max.x / size) - x),
                     (int64_t)(ceil(bounds.max.z / size) - z)};
}
