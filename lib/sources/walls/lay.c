/* Stamping elevations on runs. A row's item has its run as the span, and its station as the index. */
#include "lib/points/draws.h"
#include "lib/sources/walls/elevation.h"

typedef struct {
    Window *window;
    const Scope *scope;
    const Stage *stage;
    const Runs *runs;
    bool minds_cells, minds_ends, has_trims;

    /* Of the run that is being laid. */
    int index;
    const Run *run;
    const WallLine *line; /* NULL on the grid */
    const Elevation *elevation;
    double length, ground;
    Spot start; /* the rest is for the grid */
    int step_x, step_z;
    int cell, behind; /* only if it `minds_cells` */
    uint8_t flags;    /* what all of its pieces have */
    bool is_cramped;  /* its left end is in an inner corner */
    RunEnd ends[2];   /* only if it `minds_ends` */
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
                    stage->plain || has_trims,
                    has_trims,
                    .index = -1};
}

static double trim_of(const Scope *scope, Address corner) {
    return scope->trims.count ? most_of(table_get(&scope->trims, site_id(scope, corner, SITE_CORNER)), 0) / 1e4 : 0;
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
    laying->is_cramped |= (index == 0) & arms >> opposite(run->side);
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
    laying->is_cramped |= !index && topology == TOPOLOGY_INNER;
}

static inline void begin_run(Laying *laying, int index) {
    const Scope *scope = laying->scope;
    const Plan *plan = scope->plan;
    const Run *run = laying->run = &laying->runs->runs.items[laying->index = index];
    const WallLine *line = laying->line = run->count ? NULL : &laying->runs->lines.items[run->line];
    Cell start = side_start((Cell){run->x, run->z, 0}, run->side);
    laying->start = (Spot){start.x * plan->grid.cell, start.z * plan->grid.cell};
    laying->step_x = step_x((run->side + 1) & 3);
    laying->step_z = step_z((run->side + 1) & 3);
    laying->length = line ? polyline_length(&line->path) : run->count * plan->grid.cell;
    laying->ground = run->tier * plan->grid.height;
    laying->flags = line ? strewi_run_site(scope, laying->stage, laying->runs, run).flags : run->both * SITE_HAS_BACK;
    laying->is_cramped = false;
    if (laying->minds_cells) {
        laying->cell = line ? -1 : layout_index(&plan->grid, run->x, run->z, run->tier);
        laying->behind = line ? -1 : run_behind(&plan->grid, run);
    }
    for (int end = 0; (laying->minds_ends || line) && end < 2; end++)
        (line ? find_line_end : find_grid_end)(laying, end);

    RunShape shape = {run->count, laying->length, NULL, -1, laying->has_trims || line ? laying->ends : NULL};
    if (laying->stage->rule->stack.count) {
        shape.stack =
            strewi_stack_of(laying->window, laying->stage, line ? line->block : plan_block(plan, laying->behind), 0);
        shape.hidden =
            plan_block(plan, laying->cell) >= 0 ? scope_building(scope, plan_block(plan, laying->cell)).top : -1;
    }
    laying->elevation = elevation_of(laying->window, laying->stage, &shape);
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

static void check_band(const Laying *laying, const Band *band) {
    Window *window = laying->window;
    const Rule *rule = laying->stage->rule;
    const Fit *fit = band->fit;
    Site site = strewi_run_site(laying->scope, laying->stage, laying->runs, laying->run);
    site.address.storey = (int16_t)band->storey;
    if (stage_has(laying->stage, SITES_ARE_OPEN) && rule->is_wall && band->storey <= 0)
        strewi_doorway_check_fit(window, laying->stage, &site, fit);
    for (int i = 0; rule->fit == FIT_SPACE && rule->is_wall && !band->is_aloft && i <= fit->count; i++) {
        double from = i ? (double)(fit->pieces[i - 1].start + fit->pieces[i - 1].width) / MICROMETRES : 0;
        double to = (double)(i < fit->count ? fit->pieces[i].start : band->length) / MICROMETRES;
        /* A space at an end meets that of the next run. */
        if (to - from >= (i && i < fit->count ? 2 : 1) * laying->scope->ruleset->agent.radius &&
            is_sealed(laying, band->offset + from, band->offset + to))
            WINDOW_FAIL(window, rule_place(rule, "fit"),
                        "the spaces between the pieces at %s lead round a lock; use another \"fit\"",
                        site_name(window, &site));
    }
    for (int i = 0; band->count < fit->count && i < fit->count; i++)
        if (!fit->pieces[i].item)
            WINDOW_FAIL(window, rule_place(rule, "fit"),
                        "whole pieces leave %s m of the run at %s open; give the rule a \"filler\", or another \"fit\"",
                        NUMBER_TEXT((double)fit->pieces[i].width / MICROMETRES), site_name(window, &site));
}

/* Where a station is on a run of the grid. */
typedef struct {
    Spot start, direction;
    double ground;
    int x, z, step_x, step_z;
    uint64_t detail;
} Placer;

static inline Placer placer_of(const Laying *laying) {
    const Run *run = laying->run;
    Address address = {.tier = run->tier, .kind = ADDRESS_SIDE, .side = run->side & 3};
    return (Placer){laying->start,  {laying->step_x, laying->step_z}, laying->ground, run->x, run->z, laying->step_x,
                    laying->step_z, address_pack(address).detail};
}

static inline Point station_position(const Placer *placer, const Station *station) {
    return (Point){placer->start.x + placer->direction.x * station->middle, placer->ground + station->bottom,
                   placer->start.z + placer->direction.z * station->middle};
}

static inline PackedAddress station_address(const Placer *placer, const Station *station) {
    return (PackedAddress){
        pack_place(placer->x + station->side * placer->step_x, placer->z + station->side * placer->step_z),
        placer->detail | station->detail};
}

/* Sets the two ends of a station on a line, and returns its anchor. */
static Spot station_chord(const WallLine *line, const Station *station, Spot *left, Spot *right) {
    *left = strewi_polyline_at(&line->path, station->from);
    *right = strewi_polyline_at(&line->path, station->from + station->width);
    return (Spot){(left->x + right->x) / 2, (left->z + right->z) / 2};
}

static void stand_on_line(const Laying *laying, const Station *station, Site *site) {
    const Stage *stage = laying->stage;
    Spot left, right;
    site->anchor = station_chord(laying->line, station, &left, &right);
    site->rotation = strewi_rotation_along(left, right);
    double ground = laying->line->ground, chord = spot_distance(left, right);
    if (stage->shape && !stands_level(stage)) {
        double first = strewi_wall_ground(stage, 0, left), last = strewi_wall_ground(stage, 0, right);
        bool sloped = stage->rule->follow == FOLLOW_SLOPED;
        ground = lesser(sloped ? (first + last) / 2 : lesser(first, last), strewi_wall_ground(stage, 0, site->anchor));
        Quaternion roll = strewi_rotation_along((Spot){0, 0}, (Spot){chord, first - last});
        site->rotation =
            sloped ? quaternion_multiply(site->rotation, (Quaternion){0, 0, roll.y, roll.w}) : site->rotation;
        chord = sloped ? sqrt(chord * chord + (first - last) * (first - last)) : chord;
    }
    site->position = (Point){site->anchor.x, station->bottom + ground, site->anchor.z};
    site->width = (float)chord;
    site->address = address_unpack((PackedAddress){0, station->detail});
    site->address = (Address){laying->line->address.x,   laying->line->address.z,    site->address.bay,
                              site->address.storey,      laying->line->address.tier, laying->line->address.kind,
                              laying->line->address.side};
}

static void stand_on_grid(const Laying *laying, const Station *station, Site *site) {
    Placer placer = placer_of(laying);
    int step = station->side * (laying->step_x + laying->step_z * laying->scope->plan->grid.width);
    site->position = station_position(&placer, station);
    site->anchor = spot_of(site->position);
    site->address = address_unpack(station_address(&placer, station));
    site->cell += site->cell >= 0 ? step : 0;
    site->behind += site->behind >= 0 ? step : 0;
    site->width = station->slot.width;
}

static void describe(const Points *points, int first, int count, Site *sites) {
    const Stage *stage = points->stage;
    Laying laying = laying_of(points);
    Site shared;
    laying.minds_cells = laying.minds_ends = true;
    for (Site *site = sites; site < sites + count; site++, first++) {
        Item item = points->items[first];
        if (site == sites || item.span != laying.index) {
            begin_run(&laying, item.span);
            shared = strewi_run_site(points->scope, stage, laying.runs, laying.run);
            shared.run = site_id(points->scope, shared.address, stage->type);
            shared.host =
                strewi_site_draw_key(points->scope, stage, &shared, stage_key(stage, shared.run), CHANNEL_SELECT);
            shared.storeys = (int16_t)laying.elevation->storeys;
        }
        const Station *station = &laying.elevation->stations[item.index];
        const int left = laying.ends[0].topology, right = laying.ends[1].topology;
        *site = shared;
        site->height = (float)laying.elevation->bands[station->band].height;
        site->stretch = station->slot.stretch;
        site->bays = station->bays;
        site->flags = points->flags[first];
        site->topology = (uint8_t)most_of(station->ends & 1 ? left : TOPOLOGY_STRAIGHT,
                                          station->ends & 2 ? right : TOPOLOGY_STRAIGHT);
        (laying.line ? stand_on_line : stand_on_grid)(&laying, station, site);
    }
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

/* Adds consecutive stations: all of them, or those whose anchors `clip` holds. */
static inline void stamp(const Laying *laying, int first, int end, const Region *clip, Points *pieces) {
    if (pieces->count + (int64_t)end - first > pieces->capacity)
        strewi_points_reserve(pieces, pieces->count + (int64_t)end - first);
    const Station *stations = laying->elevation->stations;
    const WallLine *line = laying->line;
    const Placer placer = placer_of(laying);
    const Quaternion rotation = quaternion_from_turns(turns_to_face(opposite(laying->run->side)));
    const int span = laying->index, flags = laying->flags, allowed = laying->is_cramped ? ~0 : ~SITE_CRAMPED;
    Item *items = pieces->items;
    Spot *anchors = pieces->anchors;
    Pick *picks = pieces->picks;
    uint8_t *all_flags = pieces->flags;
    PackedAddress *addresses = pieces->addresses;
    Slot *slots = pieces->slots;
    Pose *transforms = pieces->transforms;
    int row = pieces->count;
    for (int i = first; i < end; i++) {
        const Station *station = &stations[i];
        Point position = station_position(&placer, station);
        Spot left, right, anchor = line ? station_chord(line, station, &left, &right) : spot_of(position);
        items[row] = (Item){span, i};
        anchors[row] = anchor;
        picks[row] = station->pick;
        all_flags[row] = (uint8_t)(flags | (station->flags & allowed));
        if (!line) {
            addresses[row] = station_address(&placer, station);
            slots[row] = station->slot;
            transforms[row] = (Pose){position, rotation, vector(1, 1, 1)};
        }
        row += !clip || region_holds(clip, anchor);
    }
    pieces->count = row;
}

/* The first station of a band whose middle is at least so far along. */
static int station_from(const Laying *laying, const Band *band, double distance) {
    int first = band->first;
    for (int end = first + band->count; first < end;) {
        int middle = (first + end) / 2;
        if (laying->elevation->stations[middle].middle < distance)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void stamp_band(const Laying *laying, const Band *band, Region region, Points *pieces) {
    enum { FEW_STATIONS = 16 };
    int first = band->first, end = first + band->count;
    /* A draw that looks at its neighbours needs the whole storey. */
    bool clips = !laying->stage->rule->minds_neighbours;
    if (clips && !laying->line && band->count > FEW_STATIONS) {
        int sign = laying->step_x + laying->step_z;
        double start = laying->step_x ? laying->start.x : laying->start.z;
        double one = ((laying->step_x ? region.least.x : region.least.z) - start) * sign;
        double other = ((laying->step_x ? region.most.x : region.most.z) - start) * sign;
        first = station_from(laying, band, lesser(one, other) - 1e-3);
        end = station_from(laying, band, greater(one, other) + 1e-3);
    }
    stamp(laying, first, end, clips ? &region : NULL, pieces);
}

/* Holds the anchors of the run's pieces. */
static inline Region run_bounds(const Laying *laying) {
    Spot start = laying->start,
         end = {start.x + laying->step_x * laying->length, start.z + laying->step_z * laying->length};
    return laying->line ? ground_everywhere()
                        : (Region){{lesser(start.x, end.x), lesser(start.z, end.z)},
                                   {greater(start.x, end.x) + 1e-6, greater(start.z, end.z) + 1e-6}};
}

/* `upper` is the region for the storeys that are too high to be in the way of anything. */
static inline void stamp_run(const Laying *laying, Region region, Region upper, Points *pieces) {
    const Elevation *elevation = laying->elevation;
    const Rule *rule = laying->stage->rule;
    Region bounds = run_bounds(laying);
    if (region_covers(upper, bounds) && !elevation->needs_checks) {
        stamp(laying, 0, elevation->count, NULL, pieces);
        return;
    }
    double lowest = laying->ground + 2 * lesser(rule->bounds.least.y, 0) - rule->edited_reach;
    for (const Band *band = elevation->bands; band < elevation->bands + elevation->band_count; band++) {
        Region own = lowest + band->bottom >= laying->stage->highest ? upper : region;
        if (region_is_empty(region_meet(own, bounds)))
            continue;
        if (elevation->needs_checks)
            check_band(laying, band);
        stamp_band(laying, band, own, pieces);
    }
}

static void mark_sealed(const Laying *laying, int first, Points *pieces) {
    for (int row = first; row < pieces->count; row++) {
        const Station *station = &laying->elevation->stations[pieces->items[row].index];
        if (!laying->elevation->bands[station->band].is_aloft &&
            is_sealed(laying, station->from, station->from + station->slot.width))
            pieces->flags[row] |= SITE_SEALED;
    }
}

void strewi_runs_lay(Points *sites, Region region, Points *pieces) {
    const Stage *stage = sites->stage;
    StageWindow *share = points_share(sites);
    Laying laying = laying_of(sites);
    bool is_on_grid = !laying.runs->lines.count,
         lays_all = !is_on_grid || !stage->rule->stack.count || region_covers(share->whole, share->needed);
    Region upper = lays_all ? region : region_meet(region, share->whole);
    strewi_points_begin(pieces, stage, &describer, is_on_grid ? GRID_PIECE_COLUMNS : PIECE_COLUMNS);
    pieces->is_owned = !stage->rule->minds_neighbours && region_covers(sites->window->bounds, region);
    for (int row = 0; row < sites->count; row++) {
        int first = pieces->count;
        begin_run(&laying, sites->items[row].span);
        stamp_run(&laying, region, upper, pieces);
        if (is_sealed(&laying, 0, laying.length))
            mark_sealed(&laying, first, pieces);
        if (laying.elevation->fell_back && region_holds(&sites->window->bounds, point_site(sites, row).anchor))
            share->tally.fell_back += laying.elevation->fell_back;
    }
}
