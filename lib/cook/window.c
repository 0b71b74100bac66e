/* Cooking one window: the one pipeline that every placement goes through. */
#include "base/pulse.h"
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"
#include "lib/sites/sites.h"

enum { WINDOW_SITES = 2048, HALOS_ACROSS = 8, STEPS_FOR_A_SITE = 8 };

Worker *strewi_worker_create(Arena *arena, const Cook *cook, Watch *watch) {
    Worker *worker = ALLOCATE(arena, Worker, 1);
    Rows empty = {arena, .data_count = cook->ruleset->data_names.count, .keeps_draws = watch != NULL};
    Claims none = {arena, .buckets = {.arena = arena}};
    *worker = (Worker){arena, cook, .watch = watch, .obstacles = none, .nearby = none, .spaced = {.arena = arena}};
    worker->rows = worker->spare = worker->pins = worker->pinned_sites = empty;
    worker->fates = ALLOCATE(arena, Fate, cook->ruleset->edits.edits.count);
    worker->kept = ALLOCATE(arena, Rows, cook->stages.count);
    worker->regions = ALLOCATE(arena, Region, cook->stages.count);
    worker->whole_regions = ALLOCATE(arena, Region, cook->stages.count);
    worker->surroundings = ALLOCATE(arena, Region, cook->stages.count);
    worker->tallies = ALLOCATE(arena, Tally, cook->stages.count);
    for (int i = 0; i < cook->stages.count; i++)
        worker->kept[i] = empty;
    return worker;
}

void strewi_rows_narrow(Worker *worker, const Stage *stage, Rows *rows, int step) {
    int dropped = 0;
    if (stage->rule->edits.count && stage->edits.apply)
        strewi_edits_note_dropped(worker, stage, rows, step);
    for (int row = 0; row < rows->count; row++)
        if (!rows->keep[row])
            dropped += region_holds(&worker->window, rows->sites[row].anchor);
    worker->tallies[stage->index].dropped[step] += rows == &worker->pins ? 0 : dropped;
    for (int row = 0; worker->watch && row < rows->count; row++)
        if (!rows->keep[row])
            strewi_watch_row(worker, stage, rows, row, step);
    strewi_rows_compact(rows);
}

/* Verdicts in the halo lack their own surroundings, so nothing may rest on them. */
static void clip(Rows *rows, Region region) {
    for (int row = 0; row < rows->count; row++)
        rows->keep[row] = region_holds(&region, rows->sites[row].anchor);
    strewi_rows_compact(rows);
}

void strewi_step_pose(Worker *worker, const Stage *stage, Rows *rows) {
    strewi_step_vary(worker, stage, rows);
    if (stage->terrain)
        strewi_rows_ground(worker->cook, stage, rows);
    if (stage->is_wall || stage->rule->on == SITE_STAIR)
        strewi_step_passages(worker, stage, rows);
}

static void forget_obstacles(Worker *worker, const Stage *stage) {
    worker->obstacle_stages = stage->family;
    worker->obstacles.claims.count = 0;
    strewi_buckets_clear(&worker->obstacles.buckets);
}

/* `wanted` is NULL for a stage that is only needed by another. */
static void cook_stage(Worker *worker, const Stage *stage, const Wanted *wanted) {
    bool sites_only = wanted && wanted->sites_only;
    const SiteSource *source = strewi_site_source(worker->cook, stage);
    Rows *rows = &worker->rows;
    Region region = worker->surroundings[stage->index];
    rows_clear(rows);
    rows_clear(&worker->pins);
    if (region_is_empty(region) || worker->failure)
        return;
    source->sites(worker, stage, region, rows);
    strewi_pulse(worker->arena, STEPS_FOR_A_SITE * ((int64_t)rows->count + 1));
    if (stage->edits.pinned && !sites_only)
        strewi_pins_find(worker, stage, region, rows);
    if (stage->edits.only_pins)
        rows_clear(rows);
    if (!stage->filtered)
        strewi_step_filter(worker, stage, rows);
    if (source->thin)
        source->thin(worker, stage, rows);
    /* A run is selected whole, and then each of its pieces may have to give way. */
    bool lays_runs = stage->lays && source == &strewi_run_source;
    if (!lays_runs)
        strewi_step_proximity(worker, stage, rows);
    if (!stage->selected)
        strewi_step_select(worker, stage, rows);
    if (sites_only)
        return;
    if (stage->lays) {
        rows_clear(&worker->spare);
        source->lay(worker, stage, region, rows, &worker->spare);
        rows_swap(rows, &worker->spare);
    }
    if (lays_runs)
        strewi_step_proximity(worker, stage, rows);
    strewi_step_choose(worker, stage, rows);
    strewi_pins_match(worker, rows);
    strewi_step_vacancy(worker, stage, rows);
    strewi_step_pose(worker, stage, rows);
    strewi_step_claims(worker, stage, rows);
    if (wanted && wanted->visit_unedited)
        wanted->visit_unedited(wanted->context, stage, rows);
    if (stage->edits.apply)
        strewi_edits_apply(worker, stage, rows);
    if (stage->rule->replaces) {
        strewi_faces_replace(worker, stage, rows);
        /* An override that waited for a prop comes after the walls were gathered, and those it replaces are gone. */
        if (rows->count && worker->obstacles.claims.count)
            forget_obstacles(worker, stage);
    }
    if (!region_covers(worker->regions[stage->index], region) || stage->minds_neighbours)
        clip(rows, worker->regions[stage->index]);
    for (int row = 0; stage->claims_layer && row < rows->count; row++)
        strewi_slots_hold(worker->arena, &worker->layers, stage->index, worker->cook, stage, rows, row);
    strewi_step_parts(worker, stage, rows);
}

/* Hundreds of stages may be kept, so a sparse one does not get the large buffers that its sites needed. */
static void keep_rows(Worker *worker, const Stage *stage) {
    Rows *kept = &worker->kept[stage->index];
    if (worker->rows.count > worker->rows.capacity / 8) {
        rows_swap(kept, &worker->rows);
        return;
    }
    for (int row = 0; row < worker->rows.count; row++)
        strewi_rows_append(kept, &worker->rows, row);
}

static void find_regions(Worker *worker, const Wanted *wanted) {
    const Stage *stages = worker->cook->stages.items;
    int first = stages[wanted->stages[0]].family, last = wanted->stages[wanted->count - 1];
    Region *regions = worker->regions, around = ground_nowhere();
    for (int i = first; i <= last; i++) {
        regions[i] = worker->whole_regions[i] = ground_nowhere();
        rows_clear(&worker->kept[i]);
    }
    for (int i = 0; i < wanted->count; i++)
        regions[wanted->stages[i]] = worker->whole_regions[wanted->stages[i]] = worker->window;
    double sizes = 0, expected = 0;
    for (int i = last; i >= first; i--) {
        Region cooked = worker->surroundings[i] = strewi_stage_surroundings(worker->cook, &stages[i], regions[i]);
        if (region_is_empty(cooked))
            continue;
        /* A space is judged whole, also beyond the stage's last sites. */
        cooked = region_join(
            cooked, strewi_stage_neighbourhood(worker->cook, &stages[i], region_meet(regions[i], stages[i].bounds)));
        for (const Need *need = stages[i].needs.items;
             stages[i].needs.count && need < stages[i].needs.items + stages[i].needs.count; need++) {
            /* Sites are selected before anything can be in their way. */
            if (need->as_obstacle && wanted->sites_only && i == last)
                continue;
            regions[need->stage] = region_join(regions[need->stage], region_grow(cooked, need->reach));
            if (!need->as_obstacle)
                worker->whole_regions[need->stage] =
                    region_join(worker->whole_regions[need->stage], region_grow(cooked, need->reach));
        }
        Region held = region_meet(regions[i], stages[i].bounds);
        if (stages[i].is_obstacle && !region_is_empty(held)) {
            around = region_join(around, held);
            sizes += region_area(held) * stages[i].density * stages[i].reach;
            expected += region_area(held) * stages[i].density;
        }
    }
    worker->obstacle_stages = first;
    strewi_claims_reset(&worker->obstacles, around, expected > 0 ? 2 * sizes / expected : 1,
                        floor_to_int(expected / 2));
}

void strewi_window_cook(Worker *worker, Region window, const Wanted *wanted) {
    const Stage *stages = worker->cook->stages.items;
    worker->window = window;
    find_regions(worker, wanted);
    strewi_table_clear(&worker->layers);
    for (int i = stages[wanted->stages[0]].family, next = 0; next < wanted->count; i++) {
        if (region_is_empty(worker->regions[i]))
            continue;
        bool is_wanted = i == wanted->stages[next];
        cook_stage(worker, &stages[i], is_wanted ? wanted : NULL);
        if (stages[i].feeds && !(is_wanted && wanted->count == 1))
            keep_rows(worker, &stages[i]);
        else if (is_wanted && wanted->visit)
            wanted->visit(wanted->context, &stages[i], &worker->rows);
        next += is_wanted;
    }
    /* These come last, as an override may have replaced some of their rows. */
    for (int i = 0; i < wanted->count && wanted->count > 1; i++)
        if (stages[wanted->stages[i]].feeds)
            wanted->visit(wanted->context, &stages[wanted->stages[i]], &worker->kept[wanted->stages[i]]);
}

double strewi_window_size(const Cook *cook, const int *stages, int count) {
    const Stage *all = cook->stages.items;
    double density = 1e-12, depth = 0, least = 0x1p-6;
    for (int i = all[stages[0]].family; i <= stages[count - 1]; i++) {
        if (all[i].family != all[stages[0]].family)
            continue;
        /* Packed points need a wide halo of their own, and scattered ones are made a lattice cell at a time. */
        density = greater(density, rule_packs(all[i].rule) ? all[i].density / 8 : all[i].density);
        least = all[i].rule->on == SITE_AREA && !rule_packs(all[i].rule) ? 8 : least;
    }
    for (int i = 0; i < count; i++)
        depth = greater(depth, all[stages[i]].depth);
    double size = least;
    while (size * size * density < WINDOW_SITES / 2.0 || size < HALOS_ACROSS * depth)
        size *= 2;
    return size;
}

double strewi_sites_at_once(const Stage *stage) {
    double side = HALOS_ACROSS * stage->depth;
    return stage->density * lesser(region_area(stage->bounds), side * side);
}

Windows strewi_windows(Region bounds, double size) {
    if (region_is_empty(bounds))
        return (Windows){size, 0, 0, 0, 0};
    double x = floor(bounds.least.x / size), z = floor(bounds.least.z / size);
    return (Windows){size, (int64_t)x, (int64_t)z, (int64_t)(ceil(bounds.most.x / size) - x),
                     (int64_t)(ceil(bounds.most.z / size) - z)};
}

/* Regions that start in one window are cooked together. */
static Integers join_regions(Arena *arena, Region *regions, int count, double size) {
    Integers joined = {0};
    Table firsts = {0};
    for (int i = 0; i < count; i++) {
        if (region_is_empty(regions[i]))
            continue;
        uint64_t window =
            hash_pair(0, floor_to_int(regions[i].least.x / size), floor_to_int(regions[i].least.z / size));
        int first = table_get(&firsts, window);
        if (first >= 0) {
            regions[first] = region_join(regions[first], regions[i]);
        } else {
            strewi_table_set(arena, &firsts, window, i);
            PUSH(arena, joined, i);
        }
    }
    return joined;
}

bool strewi_sweep(Cook *cook, const Region *regions, int count, Wanted wanted) {
    Worker *worker = cook->worker;
    int last = wanted.stages[wanted.count - 1];
    double size = strewi_window_size(cook, wanted.stages, wanted.count);
    /* What a sweep drops is counted again when the windows are cooked. */
    Tally *tallies = worker->tallies;
    Arena *scratch = strewi_arena_create(cook->arena);
    worker->tallies = ALLOCATE(scratch, Tally, last + 1);
    Region *own = count ? strewi_copy(scratch, regions, (size_t)count * sizeof(Region)) : NULL;
    Integers joined = join_regions(scratch, own, count, size);
    for (int i = 0; i < joined.count; i++) {
        Windows windows = strewi_windows(own[joined.items[i]], size);
        for (int64_t j = 0; j < windows.width * windows.depth && !worker->failure; j++)
            strewi_window_cook(worker, region_meet(windows_at(&windows, j), own[joined.items[i]]), &wanted);
    }
    if (wanted.tally)
        *wanted.tally = worker->tallies[last];
    worker->tallies = tallies;
    strewi_arena_destroy(scratch);
    return !worker->failure || strewi_error(cook->diagnostics, worker->failure_place, "%s", worker->failure);
}

bool strewi_stage_sweep(Cook *cook, const Stage *stage, Region bounds, Wanted wanted) {
    wanted.stages = &stage->index;
    wanted.count = 1;
    bounds = region_meet(bounds, stage->bounds);
    return strewi_sweep(cook, &bounds, 1, wanted);
}
