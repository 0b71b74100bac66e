/* The sites of the pieces that have been laid on runs. */
#include "lib/points/draws.h"
#include "lib/sources/walls/laying.h"

static void stand_on_grid(const Laying *laying, const Station *station, Site *site) {
    Placer placer;
    set_placer(&placer, laying);
    int step = station->side * (laying->step_x + laying->step_z * laying->scope->plan->grid.width);
    site->position = station_position(&placer, station);
    site->anchor = vec2_of(site->position);
    site->address = address_unpack(station_address(&placer, station));
    site->cell += site->cell >= 0 ? step : 0;
    site->behind += site->behind >= 0 ? step : 0;
    site->width = station->slot.width;
}

static void describe(const Points *points, int first, int count, Site *sites) {
    const Stage *stage = points->stage;
    Laying laying = laying_of(points);
    Site shared;
    laying.minds_cells = true;
    laying.known_ends = 2;
    for (Site *site = sites; site < sites + count; site++, first++) {
        Item item = points->items[first];
        if (site == sites || item.span != laying.index) {
            begin_run(&laying, item.span);
            shared = strewi_run_site(points->scope, stage, laying.runs, laying.run);
            shared.run = site_id(points->scope, shared.address, stage->type);
            shared.host =
                strewi_site_draw_key(points->scope, stage, &shared, stage_key(stage, shared.run), CHANNEL_SELECT);
            shared.item = item.span;
            shared.storeys = (int16_t)laying.elevation->storeys;
        }
        const Station *station = &laying.elevation->stations[item.index];
        const int left = laying.ends[0].topology, right = laying.ends[1].topology;
        *site = shared;
        site->height = (float)laying.elevation->bands[station->band].height;
        site->stretch = station->slot.stretch;
        site->bays = station->bays;
        site->flags = points->flags[first] | (is_free_end(&laying) ? SITE_IS_CAP : 0);
        site->topology = (uint8_t)max_int(station->ends & 1 ? left : TOPOLOGY_STRAIGHT,
                                          station->ends & 2 ? right : TOPOLOGY_STRAIGHT);
        if (laying.line)
            strewi_station_stand(points->scope, stage, laying.line, laying.elevation, item.index, site);
        else
            stand_on_grid(&laying, station, site);
    }
}

bool strewi_line_piece(Window *window, const Stage *stage, int run, int storey, int bay, Site *site, Pick *pick) {
    Item item = {run, 0};
    uint8_t flags;
    const Points one = {.window = window, .scope = window->scope, .stage = stage, .items = &item, .flags = &flags};
    Laying laying = laying_of(&one);
    begin_run(&laying, run);
    const Elevation *elevation = laying.elevation;
    for (const Band *band = elevation->bands; band < elevation->bands + elevation->band_count; band++)
        if (band->storey == storey && bay < band->count) {
            const Station *station = &elevation->stations[item.index = band->first + bay];
            flags = laying.flags | (station->flags & laying.allowed_flags);
            describe(&one, 0, 1, site);
            *pick = station->pick;
            return true;
        }
    return false;
}

SpineSpan strewi_line_span(Window *window, const Stage *stage, const Site *site) {
    const Points one = {.window = window, .scope = window->scope, .stage = stage};
    Laying laying = laying_of(&one);
    begin_run(&laying, site->item);
    const Elevation *elevation = laying.elevation;
    for (const Band *band = elevation->bands; band < elevation->bands + elevation->band_count; band++)
        /* A gap has a bay, and no station. */
        for (int i = min_int(site->address.bay, band->count - 1); band->storey == site->address.storey && i >= 0; i--)
            if (address_unpack((PackedAddress){0, elevation->stations[band->first + i].detail}).bay ==
                site->address.bay)
                return station_span(laying.line, &elevation->stations[band->first + i]);
    return (SpineSpan){0};
}

static void make(Points *points, unsigned columns) {
    if (columns & COLUMN_RANK)
        strewi_points_rank_by_key(points);
}

const Describer strewi_piece_describer = {describe, make};
