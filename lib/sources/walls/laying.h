/* What laying a run needs to know of it: its ends, its elevation and where that stands. A row's item has its run as the
 * span, and its station as the index. It is all inline, as it is done for every run of a level. */
#ifndef STREW_LIB_SOURCES_WALLS_LAYING_H
#define STREW_LIB_SOURCES_WALLS_LAYING_H

#include "base/vectors.h"
#include "lib/sources/walls/elevation.h"

enum { FEW_SIDES = 32 };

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

static inline Laying laying_of(const Points *points) {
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

static inline double trim_of(const Scope *scope, Address corner) {
    return scope->trims.count ? max_int(table_get(&scope->trims, site_id(scope, corner, SITE_CORNER)), 0) / 1e4 : 0;
}

static inline void find_grid_end(Laying *laying, int index) {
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

static inline void find_line_end(Laying *laying, int index) {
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

static inline bool is_free_end(const Laying *laying) {
    return laying->runs->free_ends && laying->runs->free_ends[laying->index];
}

static inline const Elevation *find_own_elevation(const Laying *laying, RunShape shape) {
    Site site = strewi_run_site(laying->scope, laying->stage, laying->runs, laying->run);
    site.run = site_id(laying->scope, site.address, laying->stage->type);
    shape.run = &site;
    return elevation_of(laying->window, laying->stage, &shape);
}

static inline const Elevation *find_elevation(const Laying *laying) {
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

static inline void begin_line(Laying *laying) {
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

/* pieces.c */
extern const Describer strewi_piece_describer;

#endif
