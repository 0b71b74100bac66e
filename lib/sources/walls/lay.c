/* Stamping elevations on runs. A row's item has its run as the span, and its station as the index. */
#include "base/vectors.h"
#include "lib/points/draws.h"
#include "lib/sources/walls/elevation.h"

#include <limits.h>

enum { FEW_SIDES = 32, STAMPS_AT_ONCE = 128 };

typedef struct {
    Window *window;
    const Scope *scope;
    const Stage *stage;
    const Runs *runs;
    bool minds_cells, has_trims;
    bool is_plain;  /* the elevation of a run of the grid follows from its length alone */
    int known_ends; /* none, the left one, or both */

    const Elevation *by_sides[FEW_SIDES]; /* those met so far, if nothing else decides them */

    /* Of the run that is being laid. */
    int index;
    const Run *run;
    const WallLine *line; /* NULL on the grid */
    const Elevation *elevation;
    double length, ground;
    Vec2 start; /* the rest is for the grid */
    int step_x, step_z;
    int cell, behind;      /* only if it `minds_cells` */
    uint8_t flags;         /* what all of its pieces have */
    uint8_t allowed_flags; /* of a station's: SITE_CRAMPED only if its left end is in an inner corner */
    RunEnd ends[2];        /* only the `known_ends` */
} Laying;

static Laying laying_of(const Points *points) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Runs *runs = stage->state;
    bool has_trims = scope->trims.count || runs->has_trims;
    return (Laying){points->window,
                    scope,
                    stage,
                    runs,
                    stage->rule->stack.count || scope->plan->region_of || has_trims,
                    has_trims,
                    !has_trims && !stage->rule->stack.count && !stage->rule->true_widths,
                    has_trims ? 2 : stage->plain != NULL,
                    .index = -1};
}

static double trim_of(const Scope *scope, Address corner) {
    return scope->trims.count ? max_int(table_get(&scope->trims, site_id(scope, corner, SITE_CORNER)), 0) / 1e4 : 0;
}

static void find_grid_end(Laying *laying, int index) {
    const Scope *scope = laying->scope;
    const Run *run = laying->run;
    RunEnd *end = &laying->ends[index];
    Cell vertex = side_start(
        (Cell){run->x + index * run->count * laying->step_x, run->z + index * run->count * laying->step_z, run->tier},
        run->side);
    int at = vertex_index(scope, vertex.x, vertex.z, vertex.tier);
    int arms =
        vertex_arms(scope->walls, scope->walls->natural, at, 0) | vertex_arms(scope->walls, scope->walls->taken, at, 0);
    enum { C = TOPOLOGY_CORNER, E = TOPOLOGY_CAP, S = TOPOLOGY_STRAIGHT };
    static const uint8_t topologies[16] = {C, E, E, C, E, S, C, C, E, C, S, C, C, C, C, C};
    end->topology = topologies[arms];
    laying->allowed_flags |= (uint8_t)(((index == 0) & arms >> opposite(run->side)) * SITE_CRAMPED);
    end->trim = trim_of(scope, (Address){vertex.x, vertex.z, ANY_INDEX, ANY_INDEX, run->tier, ADDRESS_CORNER, 0});
    int behind =
        laying->behind + index * (run->count - 1) * (laying->step_x + laying->step_z * scope->plan->grid.width);
    end->has_corner = laying->runs->has_trims &&
                      strewi_grid_corner(scope, vertex, plan_block(scope->plan, laying->behind), behind, &end->corner);
}

static void find_line_end(Laying *laying, int index) {
    const WallLine *line = laying->line;
    const Shape *shape = laying->stage->shape;
    RunEnd *end = &laying->ends[index];
    *end = (RunEnd){.topology = TOPOLOGY_STRAIGHT};
    if (line->corners[index] < 0)
        return;
    int side = line->corners[shape->type == SHAPE_POLYGON && !shape->outlines.items[line->outline].inside_on_left];
    end->corner = strewi_shape_corner(laying->scope, laying->stage, line->outline, line->corners[index],
                                      line->address.z - side + line->corners[index]);
    int topology = end->corner.topology;
    end->topology = topology == TOPOLOGY_END ? TOPOLOGY_CAP
                    : topology == TOPOLOGY_I ? TOPOLOGY_STRAIGHT
                                             : TOPOLOGY_CORNER;
    end->has_corner = topology != TOPOLOGY_I;
    end->trim = trim_of(laying->scope, end->corner.address);
    laying->allowed_flags |= !index && topology == TOPOLOGY_INNER ? SITE_CRAMPED : 0;
}

static bool is_free_end(const Laying *laying) {
    return laying->runs->free_ends && laying->runs->free_ends[laying->index];
}

static const Elevation *find_own_elevation(const Laying *laying, RunShape shape) {
    Site site = strewi_run_site(laying->scope, laying->stage, laying->runs, laying->run);
    site.run = site_id(laying->scope, site.address, laying->stage->type);
    shape.run = &site;
    return elevation_of(laying->window, laying->stage, &shape);
}

static const Elevation *find_elevation(const Laying *laying) {
    const Plan *plan = laying->scope->plan;
    const WallLine *line = laying->line;
    RunShape shape = {laying->run->count, laying->length, NULL, -1,
                      .ends = laying->has_trims || line ? laying->ends : NULL};
    if (laying->stage->rule->stack.count) {
        shape.stack = stack_of(laying->window, laying->stage, line ? line->block : plan_block(plan, laying->behind));
        shape.hidden = plan_block(plan, laying->cell) >= 0
                           ? scope_building(laying->scope, plan_block(plan, laying->cell)).top
                           : -1;
        shape.is_free_end = is_free_end(laying);
    }
    return laying->stage->rule->true_widths ? find_own_elevation(laying, shape)
                                            : elevation_of(laying->window, laying->stage, &shape);
}

static void begin_line(Laying *laying) {
    laying->length = polyline_length(&laying->line->path);
    laying->flags = strewi_run_site(laying->scope, laying->stage, laying->runs, laying->run).flags;
    laying->cell = laying->behind = -1;
    for (int end = 0; end < 2; end++)
        find_line_end(laying, end);
}

KERNEL void begin_run(Laying *laying, int index) {
    const LevelLayout *grid = &laying->scope->plan->grid;
    const Run *run = laying->run = &laying->runs->runs.items[laying->index = index];
    const int side = run->side;
    laying->line = run->count ? NULL : &laying->runs->lines.items[run->line];
    Cell start = side_start((Cell){run->x, run->z, 0}, side);
    laying->start = (Vec2){start.x * grid->cell, start.z * grid->cell};
    laying->step_x = step_x((side + 1) & 3);
    laying->step_z = step_z((side + 1) & 3);
    laying->length = run->count * grid->cell;
    laying->ground = run->tier * grid->height;
    laying->flags = run->both * SITE_HAS_BACK;
    laying->allowed_flags = (uint8_t)~SITE_CRAMPED;
    if (laying->line)
        begin_line(laying);
    else if (laying->minds_cells) {
        laying->cell = layout_index(grid, run->x, run->z, run->tier);
        laying->behind = run_behind(grid, run);
    }
    for (int end = 0; !laying->line && end < laying->known_ends; end++)
        find_grid_end(laying, end);
    bool is_plain = run->count && run->count < FEW_SIDES && laying->is_plain;
    laying->elevation =
        is_plain && laying->by_sides[run->count] ? laying->by_sides[run->count] : find_elevation(laying);
    laying->by_sides[is_plain ? run->count : 0] = laying->elevation;
}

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

/* Where a station is on a run of the grid. */
typedef struct {
    Vec2 start, direction;
    double ground;
    uint64_t place, step; /* as in a PackedAddress, but with Z_BIAS, so that adding never carries from z into x */
    uint64_t detail;
} Placer;

#define Z_BIAS ((uint64_t)1 << 31)

static inline void set_placer(Placer *placer, const Laying *laying) {
    const Run *run = laying->run;
    placer->start = laying->start;
    placer->direction = (Vec2){laying->step_x, laying->step_z};
    placer->ground = laying->ground;
    placer->place = pack_place(run->x, run->z) ^ Z_BIAS;
    placer->step = ((uint64_t)laying->step_x << 32) + (uint64_t)laying->step_z;
    placer->detail = address_pack((Address){.tier = run->tier, .kind = ADDRESS_SIDE, .side = run->side & 3}).detail;
}

static inline Point station_position(const Placer *placer, const Station *station) {
    return (Point){placer->start.x + placer->direction.x * station->middle, placer->ground + station->bottom,
                   placer->start.z + placer->direction.z * station->middle};
}

static inline PackedAddress station_address(const Placer *placer, const Station *station) {
    return (PackedAddress){(placer->place + (uint64_t)station->side * placer->step) ^ Z_BIAS,
                           placer->detail | station->detail};
}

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

static void make(Points *points, unsigned columns) {
    if (columns & COLUMN_RANK)
        strewi_points_rank_by_key(points);
}

static const Describer describer = {describe, make};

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
    strewi_points_begin(pieces, stage, &describer, is_on_grid ? GRID_PIECE_COLUMNS : PIECE_COLUMNS);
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
