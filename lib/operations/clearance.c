/* The operations that ask lib/clearance for a verdict. */
#include "lib/clearance/clearance.h"
#include "lib/operations/operations.h"

enum { PLACED = COLUMN_KEY | COLUMN_PICK | COLUMN_TRANSFORM };

static void keep_clear(Points *points) {
    strewi_obstacles_judge(points);
    strewi_points_narrow(points, STEP_OVERLAP);
}

APPLIES(blocks, rule->blocks && !stage->proven)
const Operation strewi_keep_clear = {blocks, keep_clear, .reads = PLACED};

/* It reaches as far as the spaces that a row is in, which strewi_stage_neighbourhood allows for. */
static void keep_ways(Points *points) {
    strewi_ways_judge(points, NULL);
    strewi_points_narrow(points, STEP_WAY);
}

APPLIES(may_cut_ways, blocks(scope, stage) && scope->plan->grid.cell_count)
const Operation strewi_keep_ways = {may_cut_ways, keep_ways, .reads = PLACED | COLUMN_RANK};

APPLIES(has_passages, rule->is_wall &&stage_has(stage, SITES_HAVE_SLOTS) &&
                          (scope->plan->region_of || stage_has(stage, SITES_ARE_OPEN) || rule->replaces))
const Operation strewi_check_passages = {has_passages, strewi_passages_check,
                                         .reads = COLUMN_FLAGS | COLUMN_PICK | COLUMN_TRANSFORM};

APPLIES(climbs, stage_has(stage, SITES_CLIMB))
const Operation strewi_check_ladders = {climbs, strewi_ladders_check, .reads = COLUMN_SITE | COLUMN_PICK};
