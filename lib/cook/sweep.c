/* Cooking a few stages before the jobs, for what demands, zones and edits must know of the whole level. */
#include "lib/cook/windows.h"
#include "lib/operations/operations.h"

/* Regions that start in one window are cooked together. */
static Integers join_regions(Arena *arena, Bounds *regions, int count, double size) {
    Integers joined = {0};
    Table firsts = {0};
    for (int i = 0; i < count; i++) {
        if (bounds_are_empty(regions[i]))
            continue;
        uint64_t window = hash_pair(0, floor_to_int(regions[i].min.x / size), floor_to_int(regions[i].min.z / size));
        int first = table_get(&firsts, window);
        if (first >= 0) {
            regions[first] = bounds_union(regions[first], regions[i]);
        } else {
            strewi_table_set(arena, &firsts, window, i);
            PUSH(arena, joined, i);
        }
    }
    return joined;
}

static void cook_regions(Window *window, Arena *scratch, Bounds *regions, int count, const Wanted *wanted) {
    if (wanted->is_one_window) {
        for (int i = 0; i < count; i++)
            strewi_window_cook(window, regions[i], wanted);
        return;
    }
    double size = strewi_window_size(window, wanted);
    Integers joined = join_regions(scratch, regions, count, size);
    for (int i = 0; i < joined.count; i++) {
        Lattice lattice = strewi_lattice_over(regions[joined.items[i]], size);
        for (int64_t j = 0; j < lattice.width * lattice.depth && !window->failure; j++) {
            window->fates.count = 0;
            strewi_window_cook(window, bounds_intersection(lattice_square(&lattice, j), regions[joined.items[i]]),
                               wanted);
            for (int k = 0; wanted->fates && k < window->fates.count; k++)
                fate_join(&wanted->fates[window->fates.items[k].edit], window->fates.items[k].fate);
        }
    }
}

bool strewi_sweep(Cook *cook, const Bounds *regions, int count, Wanted wanted) {
    Window *window = cook->window;
    Arena *scratch = strewi_arena_create(cook->arena);
    for (int i = 0; i < wanted.count; i++)
        strewi_stage_compile(cook->scope, &cook->scope->stages.items[wanted.stages[i]]);
    strewi_window_involve(window, &wanted);
    /* What a sweep drops is counted again in the jobs. */
    Tally *tallies = ALLOCATE(scratch, Tally, window->involved.count);
    for (int i = 0; i < window->involved.count; i++) {
        tallies[i] = window->stages[window->involved.items[i]].tally;
        window->stages[window->involved.items[i]].tally = (Tally){0};
    }
    cook_regions(window, scratch, strewi_copy(scratch, regions, (size_t)count * sizeof(Bounds)), count, &wanted);
    if (wanted.tally)
        *wanted.tally = window->stages[wanted.stages[wanted.count - 1]].tally;
    for (int i = 0; i < window->involved.count; i++)
        window->stages[window->involved.items[i]].tally = tallies[i];
    strewi_arena_destroy(scratch);
    return !window->failure || strewi_error(cook->diagnostics, window->failure_location, "%s", window->failure);
}

bool strewi_stage_sweep(Cook *cook, Stage *stage, Bounds bounds, Wanted wanted) {
    wanted.stages = &stage->index;
    wanted.count = 1;
    bounds = bounds_intersection(bounds, stage->bounds);
    return strewi_sweep(cook, &bounds, 1, wanted);
}

bool strewi_pins_sweep(Cook *cook, Wanted wanted) {
    Arena *scratch = strewi_arena_create(cook->arena);
    ARRAY(Bounds) regions = {0};
    for (int i = 0; i < wanted.count; i++) {
        const Stage *stage = &cook->scope->stages.items[wanted.stages[i]];
        bool is_whole = stage->edits.pinned_anywhere && bounds_area(stage->bounds) < INFINITY;
        if (is_whole)
            PUSH(scratch, regions, stage->bounds);
        for (int j = 0; !is_whole && j < stage->rule->edits.count; j++) {
            const Edit *edit = scope_edit(cook->scope, stage->rule->edits.items[j]);
            Bounds bounds = bounds_intersection(strewi_edit_bounds(cook->scope, edit), stage->bounds);
            if (edit->is_pinned && bounds_area(bounds) < INFINITY)
                PUSH(scratch, regions, bounds);
        }
    }
    bool swept = strewi_sweep(cook, regions.items, regions.count, wanted);
    strewi_arena_destroy(scratch);
    return swept;
}
