#include "lib/sources/sources.h"

#include "lib/points/bent.h"

#include <assert.h>

typedef enum { PITCHED, ON_TERRAIN_OR_PATH, ON_SHAPE, ON_GRAPH, BY_WALLS, ELSEWHERE } Ground;

enum {
    TILES = SITES_TILE | SITES_HAVE_ARMS,
    FLOORS = TILES | SITES_ARE_UNDERFOOT | SITES_ARE_ON_FLOORS,
    WALLS = SITES_ARE_SIDES | SITES_ARE_FILTERED | SITES_FOLLOW_WALLS
};

/* The first row that suits a rule is its source. */
static const struct {
    SiteType type;
    Ground ground;
    const SiteSource *source;
    unsigned traits;
} sources[] = {
    {SITE_FLOOR, ON_TERRAIN_OR_PATH, &strewi_layer_source, TILES | SITES_ARE_CUT},
    {SITE_FLOOR, ON_SHAPE, &strewi_slab_source, TILES},
    {SITE_FLOOR, ON_GRAPH, &strewi_junction_source, FLOORS},
    {SITE_FLOOR, ELSEWHERE, &strewi_cell_source, FLOORS | SITES_ARE_CELLS},
    {SITE_CEILING, ON_GRAPH, &strewi_junction_source, TILES},
    {SITE_CEILING, ELSEWHERE, &strewi_cell_source, TILES | SITES_ARE_CELLS | SITES_ARE_STACKED | SITES_FOLLOW_WALLS},
    {SITE_BLOCK, PITCHED, &strewi_roof_source, TILES | SITES_FOLLOW_WALLS},
    {SITE_BLOCK, ON_SHAPE, &strewi_slab_source, TILES | SITES_FOLLOW_WALLS},
    {SITE_BLOCK, ELSEWHERE, &strewi_cell_source, TILES | SITES_ARE_CELLS | SITES_FOLLOW_WALLS},
    {SITE_WALL, ON_SHAPE, &strewi_run_source, WALLS},
    {SITE_WALL, ELSEWHERE, &strewi_run_source, WALLS | SITES_ARE_SQUARE},
    {SITE_DOORWAY, ELSEWHERE, &strewi_run_source, WALLS | SITES_ARE_OPEN | SITES_HAVE_SLOTS},
    {SITE_CORNER, ELSEWHERE, &strewi_corner_source, SITES_ARE_JOINTS | SITES_HAVE_ARMS | SITES_FOLLOW_WALLS},
    {SITE_FACE, ELSEWHERE, &strewi_face_source, SITES_ARE_HOSTED | SITES_ARE_FACES},
    {SITE_PLACEMENT, ELSEWHERE, &strewi_placement_source, SITES_ARE_HOSTED | SITES_MAY_TILT},
    {SITE_ROOM, ELSEWHERE, &strewi_room_source, SITES_ARE_ON_FLOORS},
    {SITE_STAIR, ELSEWHERE, &strewi_stair_source, SITES_CLIMB},
    {SITE_MARKER, ELSEWHERE, &strewi_marker_source, SITES_FURNISH_ROOMS},
    {SITE_ENTRY, ELSEWHERE, &strewi_gate_source, SITES_ARE_GATES | SITES_ARE_ON_FLOORS},
    {SITE_EXIT, ELSEWHERE, &strewi_gate_source, SITES_ARE_GATES | SITES_ARE_ON_FLOORS},
    {SITE_ROUTE, ELSEWHERE, &strewi_route_source, SITES_ARE_ON_FLOORS},
    {SITE_AREA, ELSEWHERE, &strewi_area_source, SITES_ARE_LOOSE | SITES_ARRIVE | SITES_ARE_ON_FLOORS},
    {SITE_PATH, ELSEWHERE, &strewi_path_source, SITES_ARE_LOOSE | SITES_HAVE_SLOTS},
    {SITE_POINT, ELSEWHERE, &strewi_point_source, SITES_ARE_LOOSE},
    {SITE_SURFACE, ELSEWHERE, &strewi_surface_source,
     SITES_ARE_HOSTED | SITES_ARE_ON_MESHES | SITES_ARE_LOOSE | SITES_ARRIVE},
    {SITE_AGAINST, BY_WALLS, &strewi_wall_side_source, SITES_ARE_FURNITURE},
    {SITE_AGAINST, ELSEWHERE, &strewi_middle_source, SITES_ARE_FURNITURE},
    {SITE_AROUND, ELSEWHERE, &strewi_around_source, SITES_ARE_FURNITURE | SITES_ARE_HOSTED},
    {SITE_FIXTURE, ELSEWHERE, &strewi_fixture_source, SITES_ARE_PLANNED | SITES_HAVE_SLOTS | SITES_FOLLOW_WALLS},
};

/* The streets of a grid are as flat as its tiles. Where it has none, or paving is draped along them, they lie on the
 * terrain. */
static bool has_flat_streets(const Plan *plan) {
    const Ruleset *ruleset = plan->ruleset;
    bool is_tiled = false, is_draped = false;
    for (const Rule *rule = ruleset->rules.items; rule < ruleset->rules.items + ruleset->rules.count; rule++) {
        is_tiled |= rule->on == SITE_FLOOR && rule->shape < 0 && rule->layer == LAYER_STRUCTURE;
        is_draped |= rule->on == SITE_FLOOR && rule->shape == ruleset->streets_shape && rule->terrain >= 0;
    }
    return plan_is_square(plan) && is_tiled && !is_draped;
}

void strewi_source_bind(const Ruleset *ruleset, const Plan *plan, Stage *stage) {
    const Rule *rule = stage->rule;
    Ground ground = rule_backs_onto_walls(rule)  ? BY_WALLS
                    : rule->has_pitch            ? PITCHED
                    : rule_is_cut(ruleset, rule) ? ON_TERRAIN_OR_PATH
                    : stage->shape               ? ON_SHAPE
                    : plan_is_square(plan)       ? ELSEWHERE
                                                 : ON_GRAPH;
    int row = 0;
    while ((int)sources[row].type != rule->on || (sources[row].ground != ground && sources[row].ground != ELSEWHERE)) {
        row++;
        assert(row < COUNT_OF(sources));
    }
    if (stage->shape && !rule->has_terrain &&
        (stage->shape->is_cave || (rule->shape == ruleset->streets_shape && has_flat_streets(plan))))
        stage->terrain = NULL;
    stage->source = sources[row].source;
    stage->type = sources[row].type;
    stage->coverage = 1;
    stage->site_area = ruleset->grid.cell * ruleset->grid.cell / max_int(rule->divide[0] * rule->divide[1], 1);
    stage->traits = sources[row].traits | (rule->replaces ? SITES_HAVE_SLOTS : 0) |
                    (strewi_lines_walls(ruleset, plan, stage) ? SITES_LINE_WALLS : 0) |
                    (rule_lays(rule) && stage->source->lay ? SITES_ARE_LAID | SITES_HAVE_SLOTS : 0) |
                    (rule->bend ? SITES_BEND : 0);
    stage->make_mesh = rule->bend ? strewi_point_bend_mesh : NULL;
}

Bounds strewi_plan_bounds(const Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    Bounds bounds = {
        {grid->first_x * grid->cell, grid->first_z * grid->cell},
        {(grid->first_x + grid->width + 0.001) * grid->cell, (grid->first_z + grid->depth + 0.001) * grid->cell}};
    return grid->cell_count ? bounds : bounds_nowhere();
}
