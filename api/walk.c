/* Walking a level, and writing what was found. */
#include "tools/walk/walk.h"
#include "api/objects.h"
#include "exporters/navmesh.h"
#include "tools/walk/recast.h"

/* The public struct comes first, so that strew_walk_free can find the rest. */
typedef struct {
    StrewWalk walk;
    Arena *arena;
} OwnedWalk;

typedef struct {
    const StrewLevel *level;
    StrewWalkOptions options;
    OwnedWalk *result;
} Walking;

static StrewFault *list_faults(Arena *arena, const Walk *walk) {
    _Static_assert(sizeof(Point) == 3 * sizeof(double), "a way is handed out as it is");
    StrewFault *faults = ALLOCATE(arena, StrewFault, walk->faults.count);
    Diagnostics *printer = ALLOCATE(arena, Diagnostics, 1);
    strewi_diagnostics_clear_later(arena, printer);
    for (int i = 0; i < walk->faults.count; i++) {
        const FaultMark *mark = &walk->navmesh.marks.items[i];
        faults[i] = walk->faults.items[i].fault;
        faults[i].way = (const double *)mark->way.items;
        faults[i].way_count = mark->way.count;
        strewi_error(printer, walk->faults.items[i].location, "%s", faults[i].message);
        if (!printer->count)
            strewi_arena_exhausted(arena);
        faults[i].text = strewi_format(arena, "%s", printer->items[0].text);
        strewi_diagnostics_clear(printer);
    }
    return faults;
}

static bool write_files(Arena *root, Diagnostics *diagnostics, const WalkRequest *request, const Walk *walk) {
    Arena *arena = strewi_arena_create(root);
    Outputs *outputs = ALLOCATE(arena, Outputs, 1);
    *outputs = (Outputs){arena, diagnostics, .inputs = strewi_ruleset_inputs(arena, request->ruleset)};
    bool is_done = true;
    for (int i = 0; is_done && i < request->options.path_count; i++) {
        Export export = {arena,
                         diagnostics,
                         outputs,
                         request->options.paths[i],
                         request->level,
                         request->ruleset->kit,
                         .navmesh = &walk->navmesh};
        is_done = strewi_navmesh_write(&export, request->chunks, request->chunk_count);
    }
    is_done = is_done && strewi_outputs_commit(outputs);
    strewi_arena_destroy(arena);
    return is_done;
}

static bool walk_level(Arena *arena, Diagnostics *diagnostics, void *context) {
    Walking *walking = context;
    const StrewLevel *level = walking->level;
    if (!strewi_walk_check(diagnostics, level->ruleset, level->is_tile) ||
        !strewi_require_chunks(diagnostics, level, "walk on; use strew_cook"))
        return false;
    for (int i = 0; i < walking->options.path_count; i++)
        if (!strewi_navmesh_format_known(diagnostics, walking->options.paths[i]))
            return false;
    WalkRequest request = {level->ruleset,
                           level->retained->cook->plan,
                           &level->level,
                           level->retained->chunks.items,
                           level->retained->chunks.count,
                           walking->options};
    request.options.navmesh |= request.options.path_count > 0;
    const Walk *walk = strewi_walk(arena, diagnostics, &request);
    if (!walk)
        return false;
    if (level->ruleset->arena)
        strewi_arena_hold(arena, level->ruleset->arena);
    walking->result = ALLOCATE(arena, OwnedWalk, 1);
    *walking->result =
        (OwnedWalk){{list_faults(arena, walk), walk->faults.count, walk->goal_count, walk->voxel,
                     walk->navmesh.reached.count, walk->navmesh.corners.items, walk->navmesh.reached.items},
                    arena};
    return write_files(arena, diagnostics, &request, walk);
}

bool strew_can_walk(void) {
    return strewi_recast() != NULL;
}

StrewWalk *strew_walk(const StrewLevel *level, const StrewWalkOptions *options, StrewDiagnostics *diagnostics) {
    Walking walking = {level, options ? *options : (StrewWalkOptions){0}, NULL};
    return level && strewi_call(diagnostics, walk_level, &walking) ? &walking.result->walk : NULL;
}

void strew_walk_free(StrewWalk *walk) {
    if (walk)
        strewi_arena_destroy(((OwnedWalk *)walk)->arena);
}
