/* A level names its entities before its first chunk, so the stages that make meshes are cooked once ahead of the jobs.
 */
#include "lib/cook/stages.h"
#include "lib/cook/windows.h"

typedef struct {
    Scope *scope;
    Stage *stage;
    bool only_names;
    bool goes_on; /* past a mesh that cannot be made */
} Making;

static void make_meshes(void *context, Points *points) {
    const Making *making = context;
    Scope *scope = making->scope;
    Stage *stage = making->stage;
    if (points->stage != stage)
        return;
    points_need(points, COLUMN_KEY | COLUMN_ANCHOR);
    points->window->goes_on = making->goes_on;
    for (int row = 0; row < points->count; row++) {
        if (!bounds_contain(&points->window->bounds, points->anchors[row]) || points->picks[row].flags & PICK_GONE ||
            table_get(&stage->made, points->keys[row]) >= 0)
            continue;
        LevelEntity entity = scope->entities.items[points->picks[row].entity];
        if (!(making->only_names && stage->name_mesh ? stage->name_mesh : stage->make_mesh)(scope->arena, points, row,
                                                                                            &entity))
            continue;
        /* Meshes of one name are alike. */
        const uint64_t name = hash_name(entity.name);
        if (table_get(&scope->made_names, name) < 0) {
            strewi_table_set(scope->arena, &scope->made_names, name, scope->entities.count);
            PUSH(scope->arena, scope->entities, entity);
        }
        strewi_table_set(scope->arena, &stage->made, points->keys[row], table_get(&scope->made_names, name));
    }
    points->window->goes_on = true;
}

bool strewi_meshes_make(Cook *cook, Bounds region, bool only_names) {
    Scope *scope = cook->scope;
    Window *window = cook->window;
    /* The jobs will meet any other error again, and report it. */
    const bool went_on = window->goes_on;
    const Stage *failed = window->failed_stage;
    window->goes_on = true;
    for (Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++) {
        const Bounds bounds = bounds_intersection(region, stage->bounds);
        if (!stage->make_mesh || bounds_are_empty(bounds) || bounds_area(bounds) == INFINITY)
            continue;
        const Integers stages = strewi_stage_with_overrides(cook->arena, scope, stage);
        if (!strewi_sweep(cook, &bounds, 1,
                          (Wanted){stages.items, stages.count, .visit = make_meshes,
                                   .context = &(Making){scope, stage, only_names, went_on}}))
            return false;
    }
    window->goes_on = went_on;
    window->failed_stage = failed;
    return true;
}
