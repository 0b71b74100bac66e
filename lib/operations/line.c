/* A pattern of furniture along a wall. It is laid on what is free between the real faces of the walls, and a demand
 * only takes a run on which all of its rigid pieces stand. */
#include "lib/clearance/furniture/berths.h"
#include "lib/clearance/furniture/polygon_rooms.h"
#include "lib/operations/operations.h"

/* Metres. */
#define SHORTEST_STRETCH 0.05

/* All that a pattern may lay, or only its fills. */
static Box bounds_of(const Scope *scope, const Rule *rule, bool only_fills) {
    Box box = box_empty();
    for (const Pattern *pattern = rule->pattern.items; pattern < rule->pattern.items + rule->pattern.count; pattern++)
        for (const PatternBlock *block = pattern->blocks; block < pattern->blocks + pattern->block_count; block++)
            for (int i = block->first; (block->is_fill || !only_fills) && i < block->first + block->count; i++) {
                const Entity *entity = scope_entity(scope, pattern->items[i].entity);
                Box own = strewi_variation_bounds(&rule->variation,
                                                  pattern->items[i].varies ? entity->family_bounds : entity->bounds);
                own.max.z -= rule_moves_sideways(rule) ? 0 : own.min.z;
                own.min.z -= rule_moves_sideways(rule) ? 0 : own.min.z;
                box = box_join(box, own);
            }
    return box;
}

/* Low fills go on under a window, so a tall rigid piece there is left for its clearance to judge. */
static Lining lining_of(Window *window, const Stage *stage, const Site *run, Box all, Box fills) {
    const Scope *scope = window->scope;
    const bool touches = !rule_moves_sideways(stage->rule);
    const double floor = touches && !stage->shape ? scope->standing_height : 0, ground = run->position.y + floor;
    const Berth berth = {
        strewi_frontage_of(run->position, run->rotation),
        {{0, 0}, {0, max_of(all.max.z, SHORTEST_STRETCH)}, {ground + fills.min.y, ground + fills.max.y}},
        .wall = {-run->width / 2, run->width / 2},
        .touches = true,
        .hangs = fills.min.y > scope->ruleset->agent.step,
        .landing_cell = stage->shape ? -1 : run->cell};
    Lining lining = {.floor = floor};
    lining.stretches = strewi_berth_stretches(window, stage, &berth, SHORTEST_STRETCH, &lining.count, &lining.face);
    lining.face = touches ? lining.face : 0;
    return lining;
}

void strewi_runs_line(Points *sites, Points *pieces) {
    const Stage *stage = sites->stage;
    const Box all = bounds_of(sites->scope, stage->rule, false), fills = bounds_of(sites->scope, stage->rule, true);
    strewi_points_begin(pieces, stage, NULL, WHOLE_SITES | COLUMN_RANK);
    points_need(sites, COLUMN_KEY | COLUMN_RANK);
    for (int row = 0; row < sites->count; row++) {
        const Site run = point_site(sites, row);
        const Lining lining = lining_of(sites->window, stage, &run, all, fills);
        sites->keep[row] = stage->source->line(sites, row, &lining, pieces);
    }
    if (!stage->rule->minds_neighbours)
        strewi_points_clip(pieces, points_share(sites)->cooked);
}

static void line(Points *points) {
    Points *sites = &points->window->spare;
    strewi_points_copy(sites, points);
    strewi_runs_line(sites, points);
    strewi_points_narrow(sites, STEP_SHORT_RUN);
}

/* A piece's place depends on all that is before its run. */
static double run_reach(const Stage *stage) {
    return stage->longest_run;
}

APPLIES(lines, stage_has(stage, SITES_LINE_WALLS))
const Operation strewi_line = {lines, line, .reach = run_reach};

static void drop_broken_runs(Points *points) {
    for (int row = 0, first, end; row < points->count; row = end) {
        int missing = site_rigid_count(&points->sites[row]);
        strewi_run_rows(points, row, &first, &end);
        for (int i = first; i < end; i++)
            missing -= site_is_rigid(&points->sites[i]);
        memset(points->keep + first, !missing, (size_t)(end - first));
    }
    strewi_points_narrow(points, STEP_BROKEN_RUN);
}

APPLIES(demands_runs, stage_has(stage, SITES_LINE_WALLS) && rule->has_count && !stage->manual)
const Operation strewi_drop_broken_runs = {demands_runs, drop_broken_runs, COLUMN_SITE, .reach = run_reach};

/* Otherwise a run that cuts a way could first take the corners from those beside it, and leave none whole. */
static void try_runs_alone(Points *points) {
    Points *alone = &points->window->spare;
    const bool is_on_grid = points->scope->plan->grid.cell_count;
    for (int row = 0, first, end; row < points->count; row = end) {
        strewi_run_rows(points, row, &first, &end);
        strewi_points_begin(alone, points->stage, NULL, points->columns);
        for (int i = first; i < end; i++)
            strewi_points_append(alone, points, i);
        if (points->stage->room_reach > 0)
            strewi_polygon_rooms_judge(alone);
        else if (is_on_grid)
            strewi_ways_judge(alone, NULL);
        else
            memset(alone->keep, true, (size_t)alone->count);
        memcpy(points->keep + first, alone->keep, (size_t)alone->count);
        memcpy(points->rivals + first, alone->rivals, (size_t)alone->count * sizeof *alone->rivals);
    }
    strewi_points_narrow(points, STEP_WAY);
}

const Operation strewi_try_runs_alone = {demands_runs, try_runs_alone,
                                         .reads = WHOLE_SITES | COLUMN_TRANSFORM | COLUMN_RANK | COLUMN_ANCHOR};
