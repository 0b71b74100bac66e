/* Following rows through the real steps, and saying what a step did. */
#include "lib/cook/demands.h"
#include "lib/cook/edits.h"
#include "lib/sites/sites.h"

bool strewi_address_names(Address written, Address address, int bays) {
    int bay = written.bay < 0 && written.bay != ANY_INDEX ? written.bay + bays : written.bay;
    written = address_canonical(written);
    address = address_canonical(address);
    return written.kind == address.kind && written.x == address.x && written.z == address.z &&
           written.tier == address.tier && written.side == address.side &&
           (bay == ANY_INDEX || address.bay == ANY_INDEX || bay == address.bay) &&
           (written.storey == ANY_INDEX || address.storey == ANY_INDEX || written.storey == address.storey);
}

void strewi_watch_row(Worker *worker, const Stage *stage, const Rows *rows, int row, int step) {
    Watch *watch = worker->watch;
    const Site *site = &rows->sites[row];
    bool seen = watch->by_key &&
                (rows->keys[row] == watch->key ||
                 (step != STEP_COUNT && row_draw_key(worker->cook, stage, rows, row, CHANNEL_SELECT) == watch->key));
    for (int i = 0; !watch->by_key && !seen && i < strewi_site_span(worker->cook, stage, site); i++)
        seen = strewi_address_names(watch->address, strewi_site_address(worker->cook, stage, site, i), site->bays);
    if (!watch->by_key && site->address.kind == ADDRESS_POINT && watch->address.kind == ADDRESS_CELL) {
        double cell = worker->cook->ruleset->grid.cell;
        seen = floor_to_int(site->anchor.x / cell) == watch->address.x &&
               floor_to_int(site->anchor.z / cell) == watch->address.z && site->address.tier == watch->address.tier;
    }
    if (watch->region)
        seen = step == STEP_COUNT && strewi_region_holds(worker->cook, watch->region, site);
    if (!seen || (!region_holds(&worker->window, site->anchor) && strewi_site_span(worker->cook, stage, site) == 1))
        return;
    Sighting sighting = {stage->index,    step,  step == STEP_LAYER || step == STEP_OVERLAP ? rows->rivals[row] : -1,
                         rows->keys[row], *site, .pick = rows->picks[row]};
    sighting.rank = rows->ranks[row];
    sighting.variant_bits =
        draw_bits(stage->channels[CHANNEL_VARIANT], row_draw_key(worker->cook, stage, rows, row, CHANNEL_VARIANT));
    if (rows->posed && rows->keeps_draws) {
        sighting.draws = rows->draws[row];
        sighting.pose = rows->poses[row];
        memcpy(sighting.data, row_data(rows, row), (size_t)rows->data_count * sizeof(float));
    }
    PUSH(worker->arena, watch->sightings, sighting);
}

const char *strewi_step_reason(Arena *arena, const Cook *cook, const Stage *stage, int step, int rival) {
    static const char *const reasons[STEP_COUNT] = {
        [STEP_AVOID] = "it is too near something in \"avoid\"",
        [STEP_NEAR] = "it is too far from something in \"near\"",
        [STEP_MASK] = "its draw is above the \"mask\"",
        [STEP_CLUMP] = "it is outside every \"clump\"",
        [STEP_CHANCE] = "its draw is above the \"chance\"",
        [STEP_DEMAND] = "it is not among those that \"at\", \"every\", \"count\" or \"budget\" takes",
        [STEP_MAP] = "\"place\" has no piece that fits it",
        [STEP_FOOTPRINT] = "there are not enough free cells for the entity's \"cells\"",
        [STEP_LAYER] = "it already holds an entity of the same layer",
        [STEP_FROZEN] = "it is in a frozen region",
        [STEP_OVERLAP] = "it would overlap something that blocks",
        [STEP_CROWD] = "it would be too near another of the same rule",
        [STEP_WAY] =
            "it would cut a way, or cover a stair, a key, the entry or the exit, or the middle of an open side"};
    if (step < STEP_CLAUSES)
        return strewi_format(arena, "it does not pass \"%s\" in \"where\"", stage->rule->where.items[step].name);
    if (step == STEP_MAP && stage->rule->replaces && !stage->rule->place.map.count)
        return "it would lead round a lock, close a doorway, or have one side where the wall is seen from both";
    return rival >= 0
               ? strewi_format(arena, "%s, from rule \"%s\"", reasons[step], cook->stages.items[rival].rule->name)
               : reasons[step];
}

int strewi_last_step(const Tally *tally) {
    int step = STEP_COUNT - 1;
    while (step >= 0 && !tally->dropped[step])
        step--;
    return step;
}

const char *strewi_watch_reason(Cook *cook, const Stage *stage, Region region, Watch watch) {
    cook->worker->watch = &watch;
    strewi_stage_sweep(cook, stage, region, (Wanted){.sites_only = !watch.by_key});
    cook->worker->watch = NULL;
    for (int i = watch.sightings.count - 1; i >= 0; i--)
        if (watch.sightings.items[i].stage == stage->index)
            return strewi_step_reason(cook->arena, cook, stage, watch.sightings.items[i].step,
                                      watch.sightings.items[i].rival);
    return NULL;
}

static void watch_placed(void *context, const Stage *stage, const Rows *rows) {
    for (int row = 0; row < rows->count; row++)
        strewi_watch_row(context, stage, rows, row, STEP_COUNT);
}

bool strewi_watch_sweep(Cook *cook, Region bounds) {
    Worker *worker = cook->worker;
    Integers family = {0};
    worker->watch = cook->watch;
    for (int first = 0; first < cook->stages.count; first++) {
        Region region = ground_nowhere();
        family.count = 0;
        for (int i = first; i < cook->stages.count && cook->stages.items[first].family == first; i++)
            if (cook->stages.items[i].family == first) {
                PUSH(cook->arena, family, i);
                region = region_join(region, region_meet(cook->stages.items[i].bounds, bounds));
            }
        if (!family.count || region_area(region) == INFINITY)
            continue;
        Windows windows = strewi_windows(region, strewi_window_size(cook, family.items, family.count));
        for (int64_t i = 0; i < windows.width * windows.depth; i++)
            strewi_window_cook(worker, region_meet(windows_at(&windows, i), region),
                               &(Wanted){family.items, family.count, .visit = watch_placed, .context = worker});
    }
    worker->watch = NULL;
    return !worker->failure || strewi_error(cook->diagnostics, worker->failure_place, "%s", worker->failure);
}

const char *strewi_site_name(Arena *arena, const Ruleset *ruleset, const Site *site) {
    if (site->address.kind != ADDRESS_POINT)
        return strewi_address_text(arena, ruleset, site->address);
    return strewi_format(arena, site->address.tier ? "x %s, z %s, tier %d" : "x %s, z %s", NUMBER_TEXT(site->anchor.x),
                         NUMBER_TEXT(site->anchor.z), site->address.tier);
}
