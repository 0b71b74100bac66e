/* Stamping elevations on runs. */
#include "lib/sources/walls/laying.h"

#include <limits.h>

enum { STAMPS_AT_ONCE = 128 };

/* Whether an opening anywhere in this stretch of a run would lead round a lock. */
static inline bool is_sealed(const Laying *laying, double from, double to) {
    const Plan *plan = laying->scope->plan;
    if (!plan->region_of || stage_has(laying->stage, SITES_ARE_OPEN))
        return false;
    if (laying->line || laying->cell < 0 || !plan_is_open(plan, laying->behind))
        return laying->line && laying->line->is_sealed;
    int step = laying->step_x + laying->step_z * plan->grid.width;
    for (int i = (int)((from + 1e-3) / plan->grid.cell); i < laying->run->count && i * plan->grid.cell < to - 1e-3; i++)
        if (parts_regions(plan, laying->cell + i * step, laying->behind + i * step))
            return true;
    return false;
}

static void check_holes(const Laying *laying, const Band *band) {
    Window *window = laying->window;
    const Rule *rule = laying->stage->rule;
    const Fit *fit = band->fit;
    Site site = strewi_run_site(laying->scope, laying->stage, laying->runs, laying->run);
    site.address.storey = (int16_t)band->storey;
    for (int i = 0; band->count < fit->count && i < fit->count; i++)
        if (!fit->pieces[i].item)
            WINDOW_FAIL(window, rule_location(rule, "fit"),
                        "whole pieces leave %s m of the run at %s open; give the rule a \"filler\", or another \"fit\"",
                        NUMBER_TEXT((double)fit->pieces[i].width / MICROMETRES), site_name(window, &site));
}

enum {
    PIECE_COLUMNS = COLUMN_ITEM | COLUMN_ANCHOR | COLUMN_FLAGS | COLUMN_PICK,
    GRID_PIECE_COLUMNS = PIECE_COLUMNS | COLUMN_ADDRESS | COLUMN_SLOT | COLUMN_TRANSFORM
};

/* Consecutive stations of a run of the grid, and the rows that they become. */
typedef struct {
    Placer placer;
    const Station *stations;
    const Transform *frame;
    int first, end; /* its first station, and the row after its last */
    int span;
    uint8_t flags, allowed_flags;
} Stamp;

/* No processor can predict where a stamp ends. That costs less if many are ready than if each has yet to be found. */
typedef struct {
    Points *pieces;
    int count, end;
    Stamp items[STAMPS_AT_ONCE];
} Stamps;

static void print_stamps(Stamps *stamps) {
    strewi_points_reserve(stamps->pieces, stamps->end);
    const Points own = *stamps->pieces;
    ptrdiff_t row = own.count;
    for (const Stamp *stamp = stamps->items; stamp < stamps->items + stamps->count; stamp++) {
        const Station *stations = stamp->stations + stamp->first;
        const Placer placer = stamp->placer;
        const ptrdiff_t first = row, end = stamp->end;
        for (const Station *station = stations; row < end; row++, station++) {
            const Point position = station_position(&placer, station);
            own.addresses[row] = station_address(&placer, station);
            own.anchors[row] = vec2_of(position);
            transform_set(&own.transforms[row], position, stamp->frame);
            own.items[row] = (Item){stamp->span, stamp->first + (int)(row - first)};
            own.picks[row] = station->pick;
            own.slots[row] = station->slot;
            own.flags[row] = stamp->flags | (station->flags & stamp->allowed_flags);
        }
    }
    stamps->pieces->count = stamps->end;
    stamps->count = 0;
}

KERNEL void stamp(const Laying *laying, int first, int end, Stamps *stamps) {
    if (stamps->end > INT_MAX - (end - first))
        strewi_arena_exhausted(laying->window->arena);
    Stamp *added = &stamps->items[stamps->count];
    set_placer(&added->placer, laying);
    added->stations = laying->elevation->stations;
    added->frame = turned_transform(turns_to_face(opposite(laying->run->side)));
    added->first = first;
    added->end = stamps->end += end - first;
    added->span = laying->index;
    added->flags = laying->flags;
    added->allowed_flags = laying->allowed_flags;
    stamps->count += first < end;
    if (stamps->count == STAMPS_AT_ONCE)
        print_stamps(stamps);
}

/* Adds the stations of a band on a line: all of them, or those whose anchors `clip` holds. */
static void stamp_on_line(const Laying *laying, const Band *band, const Bounds *clip, Points *pieces) {
    strewi_points_reserve(pieces, pieces->count + (int64_t)band->count);
    for (int i = band->first; i < band->first + band->count; i++) {
        const Station *station = &laying->elevation->stations[i];
        int row = pieces->count;
        Vec2 left, right;
        pieces->items[row] = (Item){laying->index, i};
        pieces->anchors[row] = station_anchor(laying->line, station, &left, &right);
        pieces->picks[row] = station->pick;
        pieces->flags[row] = (uint8_t)(laying->flags | (station->flags & laying->allowed_flags));
        pieces->count += !clip || bounds_contain(clip, pieces->anchors[row]);
    }
}

/* The first station of a band that is past an edge, for a run that goes from `start` in the direction of `sign`. */
static inline int station_past(const Laying *laying, const Band *band, double start, double sign, double edge) {
    const Station *stations = laying->elevation->stations + band->first;
    /* Pieces are of much the same width, so this is seldom more than one off. */
    int past = (int)min_of(max_of((edge - start) * sign / laying->length * band->count + 0.5, 0), band->count);
    while (past > 0 && (start + sign * stations[past - 1].middle < edge) != (sign > 0))
        past--;
    while (past < band->count && (start + sign * stations[past].middle < edge) == (sign > 0))
        past++;
    return band->first + past;
}

static void stamp_band(const Laying *laying, const Band *band, Bounds region, Stamps *stamps) {
    /* A draw that looks at its neighbours needs the whole storey. */
    const bool clips = !laying->stage->rule->minds_neighbours, along_x = laying->step_x;
    if (laying->line) {
        stamp_on_line(laying, band, clips ? &region : NULL, stamps->pieces);
        stamps->end = stamps->pieces->count;
        return;
    }
    const Vec2 start = laying->start;
    const double sign = laying->step_x + laying->step_z, from = along_x ? start.x : start.z;
    const double min = along_x ? region.min.x : region.min.z, max = along_x ? region.max.x : region.max.z;
    if (!clips)
        stamp(laying, band->first, band->first + band->count, stamps);
    else if (bounds_contain(&region, along_x ? (Vec2){min, start.z} : (Vec2){start.x, min}))
        stamp(laying, station_past(laying, band, from, sign, sign > 0 ? min : max),
              station_past(laying, band, from, sign, sign > 0 ? max : min), stamps);
}

/* Holds the anchors of the run's pieces. */
static inline Bounds run_bounds(const Laying *laying) {
    Vec2 start = laying->start,
         end = {start.x + laying->step_x * laying->length, start.z + laying->step_z * laying->length};
    return laying->line ? bounds_everywhere()
                        : (Bounds){{min_of(start.x, end.x), min_of(start.z, end.z)},
                                   {max_of(start.x, end.x) + 1e-6, max_of(start.z, end.z) + 1e-6}};
}

/* `upper` is the region for the storeys that are too high to be in the way of anything. */
KERNEL void stamp_run(const Laying *laying, Bounds region, Bounds upper, Stamps *stamps) {
    const Elevation *elevation = laying->elevation;
    const Rule *rule = laying->stage->rule;
    Bounds bounds = run_bounds(laying);
    if (!laying->line && bounds_cover(upper, bounds) && !elevation->has_holes) {
        stamp(laying, 0, elevation->count, stamps);
        return;
    }
    double lowest = laying->ground + 2 * min_of(rule->bounds.min.y, 0) - rule->edited_reach;
    for (const Band *band = elevation->bands; band < elevation->bands + elevation->band_count; band++) {
        Bounds own = lowest + band->bottom >= laying->stage->highest ? upper : region;
        if (bounds_are_empty(bounds_intersection(own, bounds)))
            continue;
        if (elevation->has_holes)
            check_holes(laying, band);
        stamp_band(laying, band, own, stamps);
    }
}

static void mark_sealed(const Laying *laying, int first, Points *pieces) {
    for (int row = first; row < pieces->count; row++) {
        const Station *station = &laying->elevation->stations[pieces->items[row].index];
        const Band *band = &laying->elevation->bands[station->band];
        bool is_low = !band->is_aloft ||
                      (laying->line && laying->stage->terrain &&
                       strewi_station_meets_ground(laying->scope, laying->stage, laying->line, station, band->height));
        if (is_low && is_sealed(laying, station->from, station->from + station->slot.width))
            pieces->flags[row] |= SITE_SEALED;
    }
}

void strewi_runs_lay(Points *sites, Bounds region, Points *pieces) {
    const Stage *stage = sites->stage;
    StageWindow *share = points_share(sites);
    Laying laying = laying_of(sites);

    bool is_on_grid = !laying.runs->lines.count,
         lays_all = !is_on_grid || !stage->rule->stack.count || bounds_cover(share->whole, share->needed);
    Bounds upper = lays_all ? region : bounds_intersection(region, share->whole);
    strewi_points_begin(pieces, stage, &strewi_piece_describer, is_on_grid ? GRID_PIECE_COLUMNS : PIECE_COLUMNS);
    pieces->is_owned = !stage->rule->minds_neighbours && bounds_cover(sites->window->bounds, region);
    pieces->fill_their_slots = is_on_grid && !stage->edits.pinned;
    Stamps stamps;
    stamps.pieces = pieces;
    stamps.count = stamps.end = 0;
    for (int row = 0; row < sites->count; row++) {
        int first = stamps.end;
        begin_run(&laying, sites->items[row].span);
        stamp_run(&laying, region, upper, &stamps);
        pieces->fill_their_slots &= laying.elevation->fills_its_slots;
        if (is_sealed(&laying, 0, laying.length)) {
            print_stamps(&stamps);
            mark_sealed(&laying, first, pieces);
        }
        if (laying.elevation->fell_back && bounds_contain(&sites->window->bounds, point_site(sites, row).anchor))
            share->tally.fell_back += laying.elevation->fell_back;
    }
    print_stamps(&stamps);
}
