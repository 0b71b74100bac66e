#include "lib/cook/jobs.h"

#include "base/parallel.h"
#include "lib/cook/emit.h"
#include "lib/cook/shear.h"

#include <assert.h>

enum { JOB_PLACEMENTS = 16384, MAX_WINDOWS_ACROSS = 8 };

typedef struct {
    Integers stages;
    Bounds bounds;
    double window_size;
    Lattice jobs;
    int64_t first_job;
} Family;

/* What a thread keeps from job to job. It has a root of its own, as a tree of arenas belongs to one thread at a time.
 */
typedef struct {
    Arena *arena;
    Window *window;
    bool is_spoilt;
} ThreadState;

/* A job from its start to its delivery, likewise with its own root. */
typedef struct {
    const struct Scheduler *scheduler;
    Arena *arena;
    ThreadState *thread; /* only while it is cooked */
    bool out_of_memory;
    const char *failure; /* as in a Window */
    Location failure_location;
    const Stage *failed_stage;
    Emitter emitter;
    Watch watch; /* like the destination's, with this job's sightings */

    int64_t index;
    Job job;
    int *known;      /* by stage, as a cache has set it */
    Integers wanted; /* the other stages */
    ARRAY(StageOutput) outputs;
    ARRAY(Chunk) chunks;
    ARRAY(EditFate) fates;
} Worker;

typedef struct Scheduler {
    Cook *cook;
    const CookRequest *request;
    Destination destination;
    ARRAY(Family) families;
    int64_t job_count;
    ThreadState *threads;
    Worker *workers, *taken;
    bool going, found;
} Scheduler;

static void plan_jobs(Scheduler *scheduler, Family *family, Bounds region) {
    const Cook *cook = scheduler->cook;
    Wanted wanted = {family->stages.items, .count = family->stages.count};
    family->first_job = scheduler->job_count;
    family->bounds = bounds_nowhere();
    if (!wanted.count)
        return;
    strewi_window_involve(cook->window, &wanted);
    double output = 0, size = family->window_size = strewi_window_size(cook->window, &wanted);
    for (int i = 0; i < wanted.count; i++) {
        const Stage *stage = &cook->scope->stages.items[wanted.stages[i]];
        family->bounds = bounds_union(family->bounds, bounds_intersection(stage->bounds, region));
        output = max_of(output, stage->has_chosen ? 0 : stage_ground_density(stage) * stage->rule->chance);
    }
    while (size < MAX_WINDOWS_ACROSS * family->window_size && 4 * size * size * output < 2 * JOB_PLACEMENTS)
        size *= 2;
    family->jobs = strewi_lattice_over(family->bounds, size);
    scheduler->job_count += family->jobs.width * family->jobs.depth;
}

/* The first stage of a family stands for it. */
static int first_of_family(int *earlier, int stage) {
    while (earlier[stage] != stage)
        stage = earlier[stage] = earlier[earlier[stage]];
    return stage;
}

static void find_families(Scheduler *scheduler, Arena *scratch, Bounds region) {
    const Scope *scope = scheduler->cook->scope;
    const Watch *watch = scheduler->destination.watch;
    int *earlier = ALLOCATE(scratch, int, scope->stages.count), *indices = ALLOCATE(scratch, int, scope->stages.count);
    for (int i = 0; i < scope->stages.count; i++) {
        earlier[i] = i;
        for (int j = 0; j < scope->stages.items[i].needs.count; j++) {
            int own = first_of_family(earlier, i),
                other = first_of_family(earlier, scope->stages.items[i].needs.items[j].stage);
            earlier[max_int(own, other)] = min_int(own, other);
        }
    }
    for (int i = 0; i < scope->stages.count; i++) {
        const Stage *stage = &scope->stages.items[i];
        int first = first_of_family(earlier, i);
        indices[i] = first == i ? scheduler->families.count : indices[first];
        if (first == i)
            PUSH(scratch, scheduler->families, (Family){0});
        assert(indices[i] < scheduler->families.count && scheduler->families.items);
        double area = bounds_area(bounds_intersection(stage->bounds, region));
        if ((!stage->rule->marks_zones || (watch && !watch->only_placed)) && area > 0 && area < INFINITY)
            PUSH(scratch, scheduler->families.items[indices[i]].stages, i);
    }
    for (int i = 0; i < scheduler->families.count; i++)
        plan_jobs(scheduler, &scheduler->families.items[i], region);
}

static void find_job(Worker *worker) {
    const Scheduler *scheduler = worker->scheduler;
    const Family *family = scheduler->families.items;
    for (int count = scheduler->families.count; count > 1; count -= count / 2)
        family += family[count / 2].first_job <= worker->index ? count / 2 : 0;
    Job *job = &worker->job;
    job->bounds = bounds_intersection(lattice_square(&family->jobs, worker->index - family->first_job), family->bounds);
    job->window_size = family->window_size;
    job->stages.count = 0;
    for (int i = 0; i < family->stages.count; i++)
        if (!bounds_are_empty(
                bounds_intersection(scheduler->cook->scope->stages.items[family->stages.items[i]].bounds, job->bounds)))
            PUSH(worker->arena, job->stages, family->stages.items[i]);
}

static void find_wanted(Worker *worker) {
    const OutputCache *cache = worker->scheduler->destination.cache;
    Job *job = &worker->job;
    if (cache && job->stages.count) {
        Wanted all = {job->stages.items, .count = job->stages.count};
        strewi_window_involve(worker->thread->window, &all);
        job->reach = strewi_window_reach(worker->thread->window, job->bounds, &all);
        cache->recall(cache->state, job, &worker->thread->window->involved, worker->known);
    }
    worker->wanted.count = 0;
    for (int i = 0; i < job->stages.count; i++)
        if (!cache || worker->known[job->stages.items[i]] < 0) {
            PUSH(worker->arena, worker->wanted, job->stages.items[i]);
            worker->thread->window->stages[job->stages.items[i]].tally = (Tally){0};
        }
}

static void visit(void *context, Points *points) {
    Worker *worker = context;
    strewi_fates_note_placed(points);
    strewi_shear_check(points);
    if (worker->scheduler->destination.watch)
        strewi_watch_points(&worker->watch, points, STEP_COUNT);
    if (worker->scheduler->destination.level)
        strewi_emit(&worker->emitter, points);
}

/* The chunks are hashed here, on the worker's thread and while they are in its cache. */
static void list_outputs(Worker *worker) {
    const Emitter *emitter = &worker->emitter;
    const Window *window = worker->thread->window;
    worker->outputs.count = worker->chunks.count = worker->fates.count = 0;
    RESERVE(worker->arena, worker->chunks, emitter->used + 1);
    RESERVE(worker->arena, worker->fates, window->fates.count + 1);
    for (int i = 0; i < worker->wanted.count; i++) {
        int stage = worker->wanted.items[i];
        StageOutput output = {stage,
                              worker->chunks.items + worker->chunks.count,
                              .tally = window->stages[stage].tally,
                              emitter->stages[stage].totals,
                              worker->fates.items + worker->fates.count,
                              0};
        for (int bin = emitter->stages[stage].first - 1; bin >= 0;
             bin = emitter->bins.items[bin].next, output.chunk_count++) {
            worker->chunks.items[worker->chunks.count++] = emitter->bins.items[bin].chunk;
            output.hash += strewi_chunk_hash(worker->scheduler->destination.level, &emitter->bins.items[bin].chunk);
        }
        for (int j = 0; window->scope->stages.items[stage].rule->edits.count && j < window->fates.count; j++)
            if (window->fates.items[j].fate.stage == stage) {
                worker->fates.items[worker->fates.count++] = window->fates.items[j];
                output.fate_count++;
            }
        PUSH(worker->arena, worker->outputs, output);
    }
}

static void cook_job(void *context) {
    Worker *worker = context;
    ThreadState *thread = worker->thread;
    const Destination *destination = &worker->scheduler->destination;
    const Scope *scope = worker->scheduler->cook->scope;
    if (!worker->emitter.stages) {
        worker->known = ALLOCATE(worker->arena, int, scope->stages.count);
        worker->emitter = (Emitter){worker->arena, destination->level ? destination->level->origin : (Point){0, 0, 0},
                                    .stages = ALLOCATE(worker->arena, Emitted, scope->stages.count)};
        worker->watch.arena = worker->arena;
    }
    Window *window = thread->window = thread->window ? thread->window : strewi_window_create(thread->arena, scope);
    window->observer = watch_observer(destination->watch ? &worker->watch : NULL);
    window->keeps_draws = destination->watch;
    window->goes_on = worker->scheduler->cook->diagnostics->goes_on;
    strewi_emitter_clear(&worker->emitter, scope, &worker->wanted);
    worker->watch.sightings.count = worker->watch.traces.count = window->fates.count = 0;
    find_job(worker);
    find_wanted(worker);
    Wanted wanted = {worker->wanted.items, worker->wanted.count, .visit = visit, .context = worker};
    Lattice windows = strewi_lattice_over(worker->job.bounds, worker->job.window_size);
    strewi_window_involve(window, &wanted);
    for (int64_t i = 0; wanted.count && i < windows.width * windows.depth; i++)
        strewi_window_cook(window, bounds_intersection(lattice_square(&windows, i), worker->job.bounds), &wanted);
    list_outputs(worker);
    worker->failure = window->failure;
    worker->failure_location = window->failure_location;
    worker->failed_stage = window->failed_stage;
}

static void cook_on_thread(void *context) {
    Worker *worker = context;
    if (!strewi_arena_try(worker->thread->arena, cook_job, worker))
        strewi_arena_exhausted(worker->arena);
}

static void make_job(void *context, int thread_index, int slot, int64_t job) {
    const Scheduler *scheduler = context;
    Worker *worker = &scheduler->workers[slot];
    ThreadState *thread = worker->thread = &scheduler->threads[thread_index];
    worker->index = job;
    worker->arena = worker->arena ? worker->arena : strewi_arena_create(NULL);
    thread->arena = thread->arena ? thread->arena : strewi_arena_create(NULL);
    /* Memory may run out in either tree. A window that was left half-way is not used again. */
    worker->out_of_memory = thread->is_spoilt = thread->is_spoilt || !worker->arena || !thread->arena ||
                                                !strewi_arena_try(worker->arena, cook_on_thread, worker);
}

static void deliver_output(Scheduler *scheduler, const StageOutput *output) {
    Cook *cook = scheduler->cook;
    Level *level = scheduler->destination.level;
    Sink sink = scheduler->destination.sink;
    strewi_tally_add(&cook->window->stages[output->stage].tally, &output->tally);
    for (int i = 0; i < output->fate_count; i++)
        fate_join(&cook->fates[output->fates[i].edit], fate_kept(cook->arena, output->fates[i].fate));
    if (!level)
        return;
    level->hash += output->hash;
    for (int i = 0; output->totals && i < level->data_count; i++)
        strewi_level_total(level, i, &output->totals[i]);
    for (int i = 0; i < output->chunk_count && scheduler->going; i++) {
        level->placement_count += output->chunks[i].count;
        scheduler->going = sink.chunk(sink.state, &output->chunks[i]);
    }
}

static void deliver(void *context) {
    Scheduler *scheduler = context;
    const Worker *worker = scheduler->taken;
    const CookRequest *request = scheduler->request;
    const OutputCache *cache = scheduler->destination.cache;
    Watch *watch = scheduler->destination.watch;
    double progress = (double)(worker->index + 1) / (double)scheduler->job_count;
    if (worker->failed_stage)
        strewi_cook_fails(scheduler->cook, worker->failed_stage, NULL);
    if (worker->failure) {
        scheduler->going = strewi_error(scheduler->cook->diagnostics, worker->failure_location, "%s", worker->failure);
        scheduler->cook->has_failed = true;
    }
    if (scheduler->destination.level)
        scheduler->destination.level->progress = progress;
    for (int i = 0, next = 0; i < worker->job.stages.count && scheduler->going; i++) {
        int stage = worker->job.stages.items[i], known = cache ? worker->known[stage] : -1;
        const StageOutput *fresh = known < 0 ? &worker->outputs.items[next++] : NULL;
        StageOutput output = cache ? cache->keep(cache->state, &worker->job, stage, fresh, known) : *fresh;
        deliver_output(scheduler, &output);
    }
    if (watch)
        strewi_watch_join(watch->arena ? watch->arena : scheduler->cook->arena, watch, &worker->watch);
    if (scheduler->going && request->progress)
        scheduler->going = request->progress(request->context, progress);
    scheduler->found = watch && watch->stops && watch->sightings.count;
}

static bool take_job(void *context, int slot, int64_t job) {
    (void)job;
    Scheduler *scheduler = context;
    Worker *worker = scheduler->taken = &scheduler->workers[slot];
    if (worker->out_of_memory || !strewi_arena_try(scheduler->cook->arena, deliver, scheduler))
        scheduler->cook->diagnostics->out_of_memory = true;
    scheduler->going &= !scheduler->cook->diagnostics->out_of_memory;
    return scheduler->going && !scheduler->found;
}

static int thread_count(const Cook *cook, const CookRequest *request) {
    double sites = 0;
    for (int i = 0; i < cook->scope->stages.count; i++)
        sites += cook->scope->stages.items[i].rule->marks_zones
                     ? 0
                     : bounds_area(cook->scope->stages.items[i].bounds) *
                           stage_ground_density(&cook->scope->stages.items[i]);
    /* Starting a thread takes about as long as a few thousand sites. */
    return request->threads > 0     ? min_int(request->threads, MAX_THREADS)
           : sites < JOB_PLACEMENTS ? 1
                                    : strewi_core_count();
}

bool strewi_cook_windows(Cook *cook, const CookRequest *request, Bounds region, Destination destination) {
    Scheduler scheduler = {cook, request, destination, .going = true};
    Arena *scratch = strewi_arena_create(cook->arena);
    find_families(&scheduler, scratch, region);
    int threads = thread_count(cook, request), count = threads * SLOTS_FOR_EACH_THREAD;
    scheduler.threads = ALLOCATE(scratch, ThreadState, threads);
    scheduler.workers = ALLOCATE(scratch, Worker, count);
    for (Worker *worker = scheduler.workers; worker < scheduler.workers + count; worker++) {
        worker->scheduler = &scheduler;
        worker->watch = destination.watch ? *destination.watch : (Watch){0};
        memset(&worker->watch.sightings, 0, sizeof worker->watch.sightings);
        memset(&worker->watch.traces, 0, sizeof worker->watch.traces);
    }
    strewi_parallel(threads, &(Jobs){&scheduler, scheduler.job_count, make_job, take_job});
    for (int i = 0; i < count; i++)
        strewi_arena_destroy(scheduler.workers[i].arena);
    for (int i = 0; i < threads; i++)
        strewi_arena_destroy(scheduler.threads[i].arena);
    strewi_arena_destroy(scratch);
    return scheduler.going;
}
