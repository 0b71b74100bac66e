/* Following rows through the real steps, and saying what a step did. */
#include "lib/cook/demands.h"
#include "lib/edits/edits.h"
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

static bool is_at_address(const Worker *worker, const Stage *stage, const Site *site) {
    Address address = worker->watch->address;
    double cell = worker->cook->ruleset->grid.cell;
    if (site->address.kind == ADDRESS_POINT && address.kind == ADDRESS_CELL)
        return floor_to_int(site->anchor.x / cell) == address.x && floor_to_int(site->anchor.z / cell) == address.z &&
               site->address.tier == address.tier;
    for (int i = 0; i < strewi_site_span(worker->cook, stage, site); i++)
        if (strewi_address_names(address, strewi_site_address(worker->cook, stage, site, i), site->bays))
            return true;
    return false;
}

bool strewi_watch_sees(const Worker *worker, const Stage *stage, const Rows *rows, int row, int step) {
    const Watch *watch = worker->watch;
    const Site *site = &rows->sites[row];
    if (!watch || (watch->only_placed && step != STEP_COUNT && !(rows->picks[row].flags & PICK_PINNED)))
        return false;
    if (watch->kind == WATCH_ALL)
        return region_holds(&worker->window, site->anchor);
    bool seen = watch->kind == WATCH_ADDRESS
                    ? is_at_address(worker, stage, site)
                    : rows->keys[row] == watch->key ||
                          (step != STEP_COUNT &&
                           (row_draw_key(worker->cook, stage, rows, row, CHANNEL_SELECT) == watch->key ||
                            (step >= STEP_FROZEN && row_select_key(worker->cook, stage, rows, row) == watch->key)));
    return seen && (region_holds(&worker->window, site->anchor) || strewi_site_span(worker->cook, stage, site) > 1);
}

void strewi_watch_row(Worker *worker, const Stage *stage, const Rows *rows, int row, int step) {
    if (!strewi_watch_sees(worker, stage, rows, row, step))
        return;
    const Site *site = &rows->sites[row];
    Sighting sighting = {stage->index,    step,  row_rival(rows, row, step),
                         rows->keys[row], *site, .pick = rows->picks[row]};
    sighting.rank = rows->ranks[row];
    sighting.whole = row_whole_key(rows, row);
    sighting.wall = stage->rule->on == SITE_FACE ? worker->kept[site->host_stage].keys[site->item] : 0;
    sighting.variant_bits =
        draw_bits(stage->channels[CHANNEL_VARIANT], row_draw_key(worker->cook, stage, rows, row, CHANNEL_VARIANT));
    if (rows->posed && rows->keeps_draws && step == STEP_COUNT) {
        sighting.draws = rows->draws[row];
        sighting.pose = rows->poses[row];
        memcpy(sighting.data, row_data(rows, row), (size_t)rows->data_count * sizeof(float));
    }
    PUSH(worker->arena, worker->watch->sightings, sighting);
}

const char *strewi_place_text(Arena *arena, Place place) {
    return place.source ? strewi_format(arena, "%s:%d", place.source->path, strewi_place_line(place)) : "";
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
        [STEP_PIN] = "it is in the way of a pin",
        [STEP_OVERLAP] = "it would overlap something that blocks",
        [STEP_CROWD] = "it would be too near another of the same rule",
        [STEP_WAY] =
            "it would cut a way, or cover a stair, a key, the entry or the exit, or the middle of an open side"};
    if (step < STEP_CLAUSES)
        return strewi_format(arena, "it does not pass \"%s\" in \"where\"", stage->rule->where.items[step].name);
    if (step == STEP_OBJECTION)
        return strewi_objection_text((Objection)rival);
    if (rival >= 0 && (step == STEP_FROZEN || step == STEP_PIN))
        return strewi_format(arena, "%s, from %s", reasons[step],
                             strewi_place_text(arena, strewi_edit_in_way(cook, step, rival)));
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

const Sighting *strewi_watch_drop(Cook *cook, const Stage *stage, Region region, Watch watch) {
    cook->worker->watch = &watch;
    strewi_stage_sweep(cook, stage, region, (Wanted){.sites_only = watch.kind == WATCH_ADDRESS});
    cook->worker->watch = NULL;
    for (int i = watch.sightings.count - 1; i >= 0; i--)
        if (watch.sightings.items[i].stage == stage->index)
            return &watch.sightings.items[i];
    return NULL;
}

const char *strewi_watch_reason(Cook *cook, const Stage *stage, Region region, Watch watch) {
    const Sighting *drop = strewi_watch_drop(cook, stage, region, watch);
    return drop ? strewi_step_reason(cook->arena, cook, stage, drop->step, drop->rival) : NULL;
}

const char *strewi_site_name(Arena *arena, const Ruleset *ruleset, const Site *site) {
    if (site->address.kind != ADDRESS_POINT)
        return strewi_address_text(arena, ruleset, site->address);
    return strewi_format(arena, site->address.tier ? "x %s, z %s, tier %d" : "x %s, z %s", NUMBER_TEXT(site->anchor.x),
                         NUMBER_TEXT(site->anchor.z), site->address.tier);
}
