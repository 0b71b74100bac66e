#include "lib/cook/watch.h"

#include "lib/cook/reasons/outcomes.h"
#include "lib/cook/windows.h"
#include "lib/operations/operations.h"

bool strewi_address_names(Address written, Address address, int bays) {
    int bay = written.bay < 0 && written.bay != ANY_INDEX ? written.bay + bays : written.bay;
    written = address_canonical(written);
    address = address_canonical(address);
    return written.kind == address.kind && written.x == address.x && written.z == address.z &&
           written.tier == address.tier && written.side == address.side &&
           (bay == ANY_INDEX || address.bay == ANY_INDEX || bay == address.bay) &&
           (written.storey == ANY_INDEX || address.storey == ANY_INDEX || written.storey == address.storey);
}

static bool is_at_address(const Watch *watch, const Points *points, int row) {
    const Site *site = &points->sites[row];
    Address address = watch->address, own;
    double cell = points->scope->ruleset->grid.cell;
    if (site->address.kind == ADDRESS_POINT && address.kind == ADDRESS_CELL)
        return floor_to_int(site->anchor.x / cell) == address.x && floor_to_int(site->anchor.z / cell) == address.z &&
               site->address.tier == address.tier;
    for (int i = 0, count = 1; i < count; i++) {
        count = site_addresses(points->scope, points->stage, site, i, &own);
        if (strewi_address_names(address, own, site->bays))
            return true;
    }
    return false;
}

static bool has_key(const Watch *watch, Points *points, int row, int step) {
    return points->keys[row] == watch->key ||
           (step != STEP_COUNT && (point_draw_key(points, row, CHANNEL_SELECT) == watch->key ||
                                   (step >= STEP_FROZEN && strewi_point_select_key(points, row) == watch->key)));
}

static bool sees(const Watch *watch, Points *points, int row, int step) {
    if (watch->only_placed && step != STEP_COUNT && !(points->picks[row].flags & PICK_PINNED))
        return false;
    if (watch->kind != WATCH_ALL &&
        !(watch->kind == WATCH_KEY ? has_key(watch, points, row, step) : is_at_address(watch, points, row)))
        return false;
    /* Any window that a run or a room crosses may be the only one that is cooked. */
    Site site = point_site(points, row);
    return bounds_contain(&points->window->bounds, site.anchor) ||
           (watch->kind != WATCH_ALL && site_addresses(points->scope, points->stage, &site, 0, &(Address){0}) > 1);
}

static Sighting sighting_of(Points *points, int row, int step) {
    const Stage *stage = points->stage;
    points_need(points, COLUMN_RANK | COLUMN_DATA | COLUMN_DRAWN);
    Sighting sighting = {stage->index,
                         step,
                         point_rival(points, row, step),
                         points->keys[row],
                         point_site(points, row),
                         points->picks[row],
                         .rank = points->ranks[row],
                         .whole = point_whole_key(points, row),
                         .drawn = points->drawn[row]};
    if (stage_has(stage, SITES_ARE_FACES | SITES_ARE_ON_MESHES)) {
        const Points *hosts = window_hosts(points->window, sighting.site.host_stage);
        sighting.wall = hosts->keys[sighting.site.item];
        sighting.host_anchor = hosts->anchors[sighting.site.item];
    }
    strewi_points_draw(points, CHANNEL_VARIANT, 0, row, 1, &sighting.variant_bits);
    if (step == STEP_COUNT) {
        sighting.draws = sighting.pick.flags & (PICK_PINNED | PICK_PART)
                             ? points->draws[row]
                             : strewi_point_draws(points, row, &stage->rule->variation, 0);
        sighting.transform = points->transforms[row];
        memcpy(sighting.data, point_data(points, row),
               (size_t)points->scope->ruleset->data_names.count * sizeof(float));
    }
    return sighting;
}

void strewi_watch_points(void *context, Points *points, int step) {
    Watch *watch = context;
    if (watch->only_placed && step != STEP_COUNT && !points->stage->edits.pinned)
        return;
    points_need(points, COLUMN_KEY | COLUMN_PICK | (watch->kind == WATCH_KEY ? 0 : COLUMN_SITE));
    for (int row = 0; row < points->count; row++)
        if ((step == STEP_COUNT || !points->keep[row]) && sees(watch, points, row, step)) {
            Arena *arena = watch->arena ? watch->arena : points->window->arena;
            Sighting sighting = sighting_of(points, row, step);
            sighting.reason = step < STEP_COUNT ? strewi_drop_reason(arena, points, row, step) : NULL;
            PUSH(arena, watch->sightings, sighting);
        }
}

int strewi_last_step(const Tally *tally) {
    int step = STEP_COUNT - 1;
    while (step >= 0 && !tally->dropped[step])
        step--;
    return step;
}

const Sighting *strewi_watch_drop(Cook *cook, Stage *stage, Bounds region, Watch watch) {
    watch.arena = cook->arena;
    if (watch.kind == WATCH_ADDRESS)
        strewi_source_observe(cook, stage, watch_observer(&watch));
    cook->window->observer = watch_observer(&watch);
    strewi_stage_sweep(cook, stage, region, (Wanted){.sites_only = watch.kind == WATCH_ADDRESS});
    cook->window->observer = (Observer){0};
    for (int i = watch.sightings.count - 1; i >= 0; i--)
        if (watch.sightings.items[i].stage == stage->index)
            return &watch.sightings.items[i];
    return NULL;
}

const char *strewi_watch_reason(Cook *cook, Stage *stage, Bounds region, Watch watch) {
    /* What is too far off must be cooked to be measured. */
    const Sighting *drop = strewi_watch_drop(cook, stage, bounds_grow(region, stage->rule->near.count ? 64 : 0), watch);
    return drop ? drop->reason : NULL;
}
