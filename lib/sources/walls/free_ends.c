/* The free end of a building is a wall between two outer corners that is no longer than either wall that it meets. */
#include "geometry/plane.h"
#include "lib/sources/walls/runs.h"

/* Degrees. The sides of a shape that turn by less are one wall here, as the streets of a town wander. */
#define SHARP_TURN 45

static bool filter_minds_caps(const Filter *filter) {
    for (int i = 0; i < filter->count; i++)
        if ((filter->items[i].fact == FACT_TOPOLOGY && filter->items[i].bits >> TOPOLOGY_CAP & 1) ||
            filter_minds_caps(&filter->items[i].inner))
            return true;
    return false;
}

static bool ruleset_minds_caps(const Ruleset *ruleset) {
    bool minds = false;
    for (int i = 0; i < ruleset->entity_count; i++)
        minds |= ruleset->entities[i].cap_pattern.count > 0;
    for (const Rule *rule = ruleset->rules.items; rule < ruleset->rules.items + ruleset->rules.count; rule++) {
        minds |= (rule->hosts.count && filter_minds_caps(&rule->where)) || filter_minds_caps(&rule->formulas.facts);
        for (int i = 0; rule->hosts.count && i < rule->place.map.count; i++)
            minds |= rule->place.map.items[i].topology == TOPOLOGY_CAP;
    }
    return minds;
}

static int index_beside(const Plan *plan, Cell cell, int side, int steps) {
    return layout_index(&plan->grid, cell.x + steps * step_x(side), cell.z + steps * step_z(side), cell.tier);
}

/* Whether a cell is solid, and has a wall on this side that does not stand against another building. */
static bool shows_wall(const Plan *plan, int cell, int side) {
    if (plan_block(plan, cell) < 0)
        return false;
    int other = plan_beside(plan, cell, side);
    return plan_is_open(plan, other) || (plan->ruleset->layout->outside && plan_block(plan, other) < 0);
}

static bool ends_grid_building(const Plan *plan, const Run *run) {
    const int behind = run_behind(&plan->grid, run), front = opposite(run->side);
    if (!shows_wall(plan, behind, front))
        return false;
    const Cell start = layout_cell(&plan->grid, behind);
    int ends[2], length = 1;
    for (int end = 0; end < 2; end++) {
        int along = (front + 1 + 2 * end) & 3, steps = 0;
        while (shows_wall(plan, index_beside(plan, start, along, steps + 1), front) && steps < run->whole)
            steps++;
        ends[end] = index_beside(plan, start, along, steps);
        length += steps;
    }
    for (int end = 0; end < 2; end++)
        for (int depth = 0; depth < length; depth++)
            if (!shows_wall(plan, index_beside(plan, layout_cell(&plan->grid, ends[end]), run->side, depth),
                            (front + 1 + 2 * end) & 3))
                return false;
    return true;
}

/* Positive at an outer corner. */
static double turn_at(const Outline *outline, int point) {
    double turn = strewi_turn_at(outline->points[(point + outline->count - 1) % outline->count], outline->points[point],
                                 outline->points[(point + 1) % outline->count]);
    return outline->inside_on_left ? turn : -turn;
}

/* Sets a flag for each point of a polygon's outline whose edge is on a free end. */
static void mark_outline(Arena *scratch, const Outline *outline, bool *flags) {
    Integers corners = {0};
    for (int point = 0; point < outline->count; point++)
        if (fabs(turn_at(outline, point)) >= SHARP_TURN)
            PUSH(scratch, corners, point);
    const int count = corners.count;
    double *lengths = ALLOCATE(scratch, double, count);
    for (int i = 0; count > 2 && i < count; i++)
        for (int edge = corners.items[i]; edge != corners.items[(i + 1) % count]; edge = (edge + 1) % outline->count)
            lengths[i] += vec2_distance(outline_edge(outline, edge).from, outline_edge(outline, edge).to);
    for (int i = 0; count > 2 && i < count; i++) {
        int next = (i + 1) % count;
        bool is_free = turn_at(outline, corners.items[i]) > 0 && turn_at(outline, corners.items[next]) > 0 &&
                       lengths[i] <= min_of(lengths[(i + count - 1) % count], lengths[next]) + 0.01;
        for (int edge = corners.items[i]; is_free && edge != corners.items[next]; edge = (edge + 1) % outline->count)
            flags[edge] = true;
    }
}

/* By the points of all of a polygon's outlines. */
static const bool *mark_shape(Arena *scratch, const Shape *shape) {
    int64_t count = 0;
    for (int i = 0; i < shape->outlines.count; i++)
        count += shape->outlines.items[i].count;
    bool *flags = ALLOCATE(scratch, bool, count);
    for (int i = 0, first = 0; i < shape->outlines.count; first += shape->outlines.items[i++].count)
        mark_outline(scratch, &shape->outlines.items[i], flags + first);
    return flags;
}

void strewi_runs_find_free_ends(Scope *scope, const Stage *stage, Runs *runs) {
    bool has_buildings = stage->shape ? stage->shape->type == SHAPE_POLYGON : scope->plan->block_of != NULL;
    if (!has_buildings || stage_has(stage, SITES_ARE_OPEN) || !ruleset_minds_caps(scope->ruleset))
        return;
    Arena *scratch = strewi_arena_create(scope->arena);
    const bool *sides = stage->shape ? mark_shape(scratch, stage->shape) : NULL;
    runs->free_ends = ALLOCATE(scope->arena, bool, runs->runs.count);
    for (int i = 0; i < runs->runs.count; i++) {
        const Run *run = &runs->runs.items[i];
        runs->free_ends[i] =
            sides ? sides[runs->lines.items[run->line].address.z] : ends_grid_building(scope->plan, run);
    }
    strewi_arena_destroy(scratch);
}
