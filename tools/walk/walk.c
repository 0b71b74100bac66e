#include "tools/walk/walk.h"

#include "base/pulse.h"
#include "tools/walk/tiling.h"

typedef struct {
    Arena *arena; /* of the result */
    Diagnostics *diagnostics;
    const WalkRequest *request;
    Scene scene;
    Tiling tiling;
    bool is_built;
    double share;
    Walk *walk;
} Walker;

bool strewi_walk_check(Diagnostics *diagnostics, const Ruleset *ruleset, bool is_tile) {
    if (!strewi_recast())
        return strewi_error(
            diagnostics, NOWHERE,
            "this Strew was built without Recast, so it cannot walk a level; install Recast (on Debian, "
            "librecast-dev) and build Strew again");
    if (!ruleset->has_layout)
        return strewi_error(diagnostics, NOWHERE, "a walk starts at the entry, and this ruleset has no \"layout\"");
    return !is_tile || strewi_error(diagnostics, NOWHERE, "a walk needs the whole level; leave out the tile");
}

static void build_scene(void *context) {
    Walker *walker = context;
    walker->is_built = strewi_scene_build(&walker->scene, walker->diagnostics, walker->request);
}

/* Of what the agent does not reach, only the plan's floors are of interest: not roofs, nor the ground outside. */
static void add_triangles(const Walker *walker, const Verdict *verdict) {
    const Tiling *tiling = &walker->tiling;
    Navmesh *navmesh = &walker->walk->navmesh;
    Point corner = walker->scene.corner, offset = point_minus(corner, walker->request->level->origin);
    const double shifts[3] = {offset.x, offset.y, offset.z};
    for (int i = 0; i < tiling->triangle_nodes.count; i++) {
        const float *corners = tiling->corners.items + 9 * (ptrdiff_t)i;
        int node = tiling->triangle_nodes.items[i];
        bool is_reached = verdict->from[node] != UNREACHED;
        strewi_pulse(walker->arena, 16);
        if (!is_reached && strewi_scene_floor_cell(&walker->scene, tiling_position(tiling, SLIM, node)) < 0)
            continue;
        PUSH(walker->arena, navmesh->reached, is_reached);
        for (int j = 0; j < 9; j++)
            PUSH(walker->arena, navmesh->corners, (float)(corners[j] + shifts[j % 3]));
    }
}

static void judge(void *context) {
    Walker *walker = context;
    Verdict verdict = strewi_play(&walker->tiling);
    walker->walk = ALLOCATE(walker->arena, Walk, 1);
    walker->walk->goal_count = verdict.goal_count;
    walker->walk->voxel = walker->scene.grid.voxel;
    strewi_describe_faults(walker->arena, &walker->tiling, &verdict, walker->walk);
    add_triangles(walker, &verdict);
}

static bool goes_on(void *context) {
    const Walker *walker = context;
    const StrewWalkOptions *options = &walker->request->options;
    return !options->progress || options->progress(options->context, walker->share);
}

Walk *strewi_walk(Arena *arena, Diagnostics *diagnostics, const WalkRequest *request) {
    Walker walker = {arena, diagnostics, request, .scene = {.arena = strewi_arena_create(arena)}};
    walker.tiling.scene = &walker.scene;
    int errors = diagnostics->error_count;
    bool is_done = strewi_with_pulse(arena, build_scene, goes_on, &walker) && walker.is_built &&
                   strewi_tiling_build(&walker.tiling, diagnostics, &request->options);
    walker.share = 1;
    is_done = is_done && strewi_with_pulse(arena, judge, goes_on, &walker);
    strewi_arena_destroy(walker.scene.arena);
    if (!is_done && errors == diagnostics->error_count && !diagnostics->out_of_memory)
        strewi_error(diagnostics, NOWHERE, "the walk was cancelled");
    return is_done ? walker.walk : NULL;
}
