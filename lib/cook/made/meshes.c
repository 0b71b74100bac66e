/* A level names its entities before its first chunk, so the stages that make meshes are cooked once ahead of the jobs.
 * Where a stage can name its meshes first, their triangles are made afterwards, on threads. */
#include "base/parallel.h"
#include "base/pulse.h"
#include "lib/cook/stages.h"
#include "lib/cook/windows.h"

/* In square metres: enough ground to be worth a job. It is taken to be at least so much for each mesh. */
#define JOB_AREA 10000.0
#define LEAST_MESH_AREA 20.0

/* What a thread keeps from job to job. The meshes stay in its root. */
typedef struct {
    Arena *arena;
    Window *window;
    bool is_spoilt;
} Maker;

typedef struct {
    struct Making *making;
    Maker *maker;
    int index;
    int64_t job;
    bool out_of_memory;
    const char *failure;
    Location failure_location;
} MeshJob;

typedef struct Making {
    Cook *cook;
    const CookRequest *request;
    Stage *stage;
    bool goes_on; /* past a mesh that cannot be made */
    Points named; /* the rows whose entities, from `first` on, have no triangles yet */
    int first, rows_in_a_job;
    Maker makers[MAX_THREADS];
    MeshJob jobs[MAX_THREADS * SLOTS_FOR_EACH_THREAD];
    Lookout lookout;
} Making;

static void name_meshes(void *context, Points *points) {
    Making *making = context;
    Scope *scope = making->cook->scope;
    Stage *stage = making->stage;
    if (points->stage != stage)
        return;
    points_need(points, COLUMN_KEY | COLUMN_ANCHOR | (stage->name_mesh ? WHOLE_SITES | COLUMN_TRANSFORM : 0));
    points->window->goes_on = making->goes_on;
    for (int row = 0; row < points->count; row++) {
        if (!bounds_contain(&points->window->bounds, points->anchors[row]) || points->picks[row].flags & PICK_GONE ||
            table_get(&stage->made, points->keys[row]) >= 0)
            continue;
        LevelEntity entity = scope->entities.items[points->picks[row].entity];
        if (!(stage->name_mesh ? stage->name_mesh : stage->make_mesh)(scope->arena, points, row, &entity))
            continue;
        /* Meshes of one name are alike. */
        const uint64_t name = hash_name(entity.name);
        if (table_get(&scope->made_names, name) < 0) {
            strewi_table_set(scope->arena, &scope->made_names, name, scope->entities.count);
            PUSH(scope->arena, scope->entities, entity);
            /* Only making a roof shows whether its outline has a sound one. */
            if (stage->name_mesh && (!making->request->only_names_meshes || stage->roofs))
                strewi_points_append(&making->named, points, row);
        }
        strewi_table_set(scope->arena, &stage->made, points->keys[row], table_get(&scope->made_names, name));
    }
    points->window->goes_on = true;
}

static void make_rows(void *context) {
    MeshJob *job = context;
    const Making *making = job->making;
    const Scope *scope = making->cook->scope;
    Maker *maker = job->maker;
    Window *window = maker->window =
        maker->window ? maker->window : strewi_window_create(strewi_arena_create(maker->arena), scope);
    Points rows = making->named;
    rows.window = window;
    window->goes_on = making->goes_on;
    window->points.stage = making->stage;
    window->failure = NULL;
    const int first = (int)job->job * making->rows_in_a_job;
    for (int row = first; row < min_int(first + making->rows_in_a_job, rows.count); row++) {
        LevelEntity entity = scope->entities.items[rows.picks[row].entity];
        if (making->stage->make_mesh(maker->arena, &rows, row, &entity))
            scope->entities.items[making->first + row] = entity;
    }
    job->failure = window->failure;
    job->failure_location = window->failure_location;
}

static bool job_goes_on(void *context) {
    const MeshJob *job = context;
    return strewi_lookout_goes_on(&job->making->lookout, job->index);
}

static void make_unless_cancelled(void *context) {
    MeshJob *job = context;
    strewi_with_pulse(job->maker->arena, make_rows, job_goes_on, job);
}

static void make_job(void *context, int thread, int slot, int64_t index) {
    Making *making = context;
    Maker *maker = &making->makers[thread];
    MeshJob *job = &making->jobs[slot];
    *job = (MeshJob){making, maker, slot, .job = index};
    maker->arena = maker->arena ? maker->arena : strewi_arena_create(NULL);
    job->out_of_memory = maker->is_spoilt =
        maker->is_spoilt || !maker->arena || !strewi_arena_try(maker->arena, make_unless_cancelled, job);
}

static bool take_job(void *context, int slot, int64_t index) {
    (void)index;
    Making *making = context;
    const MeshJob *job = &making->jobs[slot];
    making->cook->diagnostics->out_of_memory |= job->out_of_memory;
    if (job->failure) {
        strewi_cook_fails(making->cook, making->stage, NULL);
        strewi_error(making->cook->diagnostics, job->failure_location, "%s", job->failure);
    }
    return !job->out_of_memory && !job->failure;
}

static bool cook_goes_on(void *context) {
    const CookRequest *request = ((const Making *)context)->request;
    return !request->progress || request->progress(request->context, 0);
}

static void destroy_makers(void *makers) {
    for (int i = 0; i < MAX_THREADS; i++)
        strewi_arena_destroy(((Maker *)makers)[i].arena);
}

static bool make_named(Making *making) {
    const int asked = making->request->threads;
    making->rows_in_a_job = 1 + (int)(JOB_AREA / max_of(making->stage->made_area, LEAST_MESH_AREA));
    const int count = (making->named.count + making->rows_in_a_job - 1) / making->rows_in_a_job;
    const int threads = min_int(asked > 0 ? min_int(asked, MAX_THREADS) : count > 1 ? strewi_core_count() : 1, count);
    making->lookout = (Lookout){.goes_on = cook_goes_on};
    return !count ||
           strewi_parallel_with_lookout(threads, &(Jobs){making, count, make_job, take_job}, &making->lookout);
}

static bool make_stage(Making *making, Stage *stage, Bounds bounds) {
    Cook *cook = making->cook;
    const Integers stages = strewi_stage_with_overrides(cook->arena, cook->scope, stage);
    making->stage = stage;
    making->first = cook->scope->entities.count;
    strewi_points_begin(&making->named, stage, NULL, WHOLE_SITES | COLUMN_ANCHOR | COLUMN_TRANSFORM);
    return strewi_sweep(cook, &bounds, 1,
                        (Wanted){stages.items, stages.count, .visit = name_meshes, .context = making}) &&
           make_named(making);
}

bool strewi_meshes_make(Cook *cook, const CookRequest *request) {
    Scope *scope = cook->scope;
    Window *window = cook->window;
    /* The jobs will meet any other error again, and report it. */
    const bool went_on = window->goes_on;
    const Stage *failed = window->failed_stage;
    window->goes_on = true;
    Making *making = NULL;
    for (Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++) {
        const Bounds bounds = bounds_intersection(strewi_request_bounds(cook->ruleset, request), stage->bounds);
        if (!stage->make_mesh || bounds_are_empty(bounds) || bounds_area(bounds) == INFINITY)
            continue;
        if (!making) {
            making = ALLOCATE(scope->arena, Making, 1);
            *making = (Making){cook,
                               request,
                               .goes_on = went_on,
                               {.window = strewi_window_create(strewi_arena_create(scope->arena), scope)}};
            strewi_arena_defer(scope->arena, destroy_makers, making->makers);
        }
        if (!make_stage(making, stage, bounds))
            return false;
    }
    for (int i = 0; making && i < MAX_THREADS; i++)
        strewi_arena_destroy(making->makers[i].window ? making->makers[i].window->arena : NULL);
    strewi_arena_destroy(making ? making->named.window->arena : NULL);
    window->goes_on = went_on;
    window->failed_stage = failed;
    return true;
}
