/* The operations that change what a row is: laying makes sites into pieces, and clipping leaves out the halo. */
#include "lib/operations/operations.h"

/* The sites are few, and copying them leaves the large columns where they are. */
static void lay(Points *points) {
    Points *sites = &points->window->spare;
    strewi_points_copy(sites, points);
    points->stage->source->lay(sites, points_share(sites)->cooked, points);
}

APPLIES(lays, stage_lays(stage) && !stage_has(stage, SITES_LINE_WALLS))
const Operation strewi_lay = {lays, .run = lay};

/* The rest of a run was only there for the draws. */
static void clip_runs(Points *points) {
    strewi_points_clip(points, points_share(points)->cooked);
}

APPLIES(draws_along_path, rule->draws_along_path)
const Operation strewi_clip_runs = {draws_along_path, .run = clip_runs};

/* Verdicts in the halo lack their own surroundings, so nothing may rest on them. */
static void clip(Points *points) {
    const StageWindow *share = points_share(points);
    if (bounds_cover(share->needed, share->cooked) && !points->stage->rule->minds_neighbours)
        return;
    strewi_points_clip(points, share->needed);
    points->is_owned = bounds_cover(points->window->bounds, share->needed);
}

const Operation strewi_clip = {operation_always, .run = clip};
