#include "lib/cook/watch.h"

#include "lib/cook/reasons/outcomes.h"
#include "lib/cook/windows.h"
#include "lib/operations/operations.h"
#include "lib/points/evaluate.h"
#include "lib/sources/patterns.h"
#include "lib/sources/slabs/roofs.h"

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
    sighting.variant_bits = row_bits(one_row(points, row), CHANNEL_VARIANT);
    if (step == STEP_COUNT) {
        sighting.draws = sighting.pick.flags & (PICK_PINNED | PICK_PART) || variation_poses(&stage->rule->variation)
                             ? points->draws[row]
                             : (Draws){.scale = vector(1, 1, 1)};
        if (stage_is_fitted(stage))
            sighting.draws.offset = points->draws[row].offset;
        sighting.transform = points->transforms[row];
        memcpy(sighting.data, point_data(points, row),
               (size_t)points->scope->ruleset->data_names.count * sizeof(float));
    }
    return sighting;
}

static void add_trace(Watch *watch, const Rows *row, uint64_t key, const CompiledFormula *compiled) {
    Arena *arena = watch->arena ? watch->arena : row->points->window->arena;
    Trace trace = {row->points->stage->index, key, .formula = compiled->formula};
    trace.value = strewi_formula_trace(arena, row, compiled, &trace.text);
    PUSH(arena, watch->traces, trace);
}

void strewi_watch_formula(void *context, const Rows *rows, const CompiledFormula *compiled) {
    Watch *watch = context;
    Points *points = rows->points;
    if (!points->stage || rows->key)
        return;
    points_need(points, COLUMN_KEY | (watch->kind == WATCH_KEY ? 0 : COLUMN_SITE));
    for (int i = 0; i < rows->count; i++) {
        const Rows row = rows_within(*rows, i, 1);
        const uint64_t key = points->keys[row_at(rows, i)];
        if (watch->kind == WATCH_KEY ? key == watch->key : is_at_address(watch, points, row_at(rows, i)))
            add_trace(watch, &row, key, compiled);
    }
}

/* A building's height is worked out long before its pieces are seen. */
static void trace_height(Watch *watch, const Points *points, const Sighting *sighting) {
    LoneSite lone;
    Rows building;
    const CompiledFormula *compiled =
        strewi_height_formula(points->window, points->stage, sighting->site.block, &lone, &building);
    if (compiled && watch->kind != WATCH_ALL)
        add_trace(watch, &building, sighting->key, compiled);
}

/* And so is the form of its roof. */
static void trace_roof(Watch *watch, const Points *points, const Sighting *sighting) {
    const Rule *rule = points->stage->rule;
    LoneSite lone;
    const Rows building = strewi_roof_row(&lone, points->window, points->stage, &sighting->site, sighting->key);
    for (int setting = SETTING_HEIGHT; setting < ALL_SETTINGS && watch->kind != WATCH_ALL; setting++)
        if (rule->variation.formulas[setting])
            add_trace(watch, &building, sighting->key,
                      formulas_find(&rule->formulas, rule->variation.formulas[setting]));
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
            (points->stage->rule->has_pitch ? trace_roof : trace_height)(watch, points, &sighting);
        }
}

void strewi_watch_join(Arena *arena, Watch *watch, const Watch *other) {
    for (int i = 0; i < other->sightings.count; i++) {
        Sighting sighting = other->sightings.items[i];
        sighting.reason = sighting.reason ? strewi_format(arena, "%s", sighting.reason) : NULL;
        PUSH(arena, watch->sightings, sighting);
    }
    for (int i = 0; i < other->traces.count; i++) {
        Trace trace = other->traces.items[i];
        trace.text = strewi_format(arena, "%s", trace.text);
        PUSH(arena, watch->traces, trace);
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
