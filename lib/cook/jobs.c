#include "lib/cook/jobs.h"

#include "base/parallel.h"
#include "lib/cook/emit.h"

enum { JOB_PLACEMENTS = 16384, MOST_WINDOWS_ACROSS = 8 };

typedef struct {
    Integers stages;
    Region bounds;
    double window_size;
    Lattice jobs;
    int64_t first_job;
} Family;

/* What a thread keeps from job to job. It has a root of its own, as a tree of arenas belongs to one thread at a time. */
typedef struct {
    Arena *arena;
    Window *window;
 bool is_spoilt;
} Workshop;

/* A job from its start to its delivery, likewise with its own root. */
typedef struct {
    const struct Scheduler *scheduler;
    Arena *arena;
    Workshop *workshop; /* only while it is cooked */
 bool out_of_memory;
 const char *failure; /* as in a Window */
 Place failure_place;
 Emitter emitter;
    Watch watch; /* like the audience's, with this job's sightings */

    int64_t index;
    Job job;
    int *known;      /* by stage, as a keeper has set it */
    Integers wanted; /* the other stages */
    ARRAY(Yield) yields;
    ARRAY(Chunk) chunks;
    ARRAY(EditFate) fates;
} Worker;

typedef struct Scheduler {
    Cook *cook;
    const CookRequest *request;
    Audience audience;
    ARRAY(Family) families;
    int64_t job_count;
    Workshop *workshops;
 Worker *workers, *taken;
    bool going, found;
} Scheduler;

static void plan_jobs(Scheduler *scheduler, Family *family, Region region) {
    const Cook *cook = scheduler->cook;
    Wanted wanted = {family->stages.items, .count = family->stages.count};
    family->first_job = scheduler->job_count;
    family->bounds = ground_nowhere();
    if (!wanted.count)
        return;
    strewi_window_involve(cook->window, &wanted);
    double yield = 0, size = family->window_size = strewi_window_size(cook->window, &wanted);
    for (int i = 0; i < wanted.count; i++) {
        const Stage *stage = &cook->scope->stages.items[wanted.stages[i]];
        family->bounds = region_join(family->bounds, region_meet(stage->bounds, region));
        yield = greater(yield, stage->has_chosen ? 0 : stage->density * stage->rule->chance);
    }
    while (size < MOST_WINDOWS_ACROSS * family->window_size && 4 * size * size * yield < 2 * JOB_PLACEMENTS)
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

static void find_families(Scheduler *scheduler, Arena *scratch, Region region) {
    const Scope *scope = scheduler->cook->scope;
    const Watch *watch = scheduler->audience.watch;
    int *earlier = ALLOCATE(scratch, int, scope->stages.count), *indices = ALLOCATE(scratch, int, scope->stages.count);
    for (int i = 0; i < scope->stages.count; i++) {
        earlier[i] = i;
        for (int j = 0; j < scope->stages.items[i].needs.count; j++) {
            int own = first_of_family(earlier, i),
                other = first_of_family(earlier, scope->stages.items[i].needs.items[j].stage);
            earlier[most_of(own, other)] = least_of(own, other);
        }
    }
    for (int i = 0; i < scope->stages.count; i++) {
        const Stage *stage = &scope->stages.items[i];
        int first = first_of_family(earlier, i);
        indices[i] = first == i ? scheduler->families.count : indices[first];
        if (first == i)
            PUSH(scratch, scheduler->families, (Family){0});
        double area = region_area(region_meet(stage->bounds, region));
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
    job->bounds = region_meet(lattice_square(&family->jobs, worker->index - family->first_job), family->bounds);
    job->window_size = family->window_size;
    job->stages.count = 0;
    for (int i = 0; i < family->stages.count; i++)
        if (!region_is_empty(
                region_meet(scheduler->cook->scope->stages.items[family->stages.items[i]].bounds, job->bounds)))
            PUSH(worker->arena, job->stages, family->stages.items[i]);
}

static void find_wanted(Worker *worker) {
    const Keeper *keeper = worker->scheduler->audience.keeper;
    Job *job = &worker->job;
    if (keeper && job->stages.count) {
        Wanted all = {job->stages.items, .count = job->stages.count};
        strewi_window_involve(worker->workshop->window, &all);
        job->reach = strewi_window_reach(worker->workshop->window, job->bounds, &all);
        keeper->recall(keeper->state, job, &worker->workshop->window->involved, worker->known);
    }
    worker->wanted.count = 0;
    for (int i = 0; i < job->stages.count; i++)
        if (!keeper || worker->known[job->stages.items[i]] < 0) {
            PUSH(worker->arena, worker->wanted, job->stages.items[i]);
            worker->workshop->window->stages[job->stages.items[i]].tally = (Tally){0};
        }
}

static void visit(void *context, Points *points) {
    Worker *worker = context;
    strewi_fates_note_placed(points);
    if (worker->scheduler->audience.watch)
        strewi_watch_points(&worker->watch, points, STEP_COUNT);
    if (worker->scheduler->audience.level)
        strewi_emit(&worker->emitter, points);
}

/* The chunks are hashed here, on the worker's thread and while they are in its cache. */
static void list_yields(Worker *worker) {
    const Emitter *emitter = &worker->emitter;
    const Window *window = worker->workshop->window;
    worker->yields.count = worker->chunks.count = worker->fates.count = 0;
    RESERVE(worker->arena, worker->chunks, emitter->used + 1);
    RESERVE(worker->arena, worker->fates, window->fates.count + 1);
    for (int i = 0; i < worker->wanted.count; i++) {
        int stage = worker->wanted.items[i];
        Yield yield = {stage,
                       worker->chunks.items + worker->chunks.count,
                       .tally = window->stages[stage].tally,
                       emitter->stages[stage].totals,
                       worker->fates.items + worker->fates.count,
                       0};
        for (int bin = emitter->stages[stage].first - 1; bin >= 0;
             bin = emitter->bins.items[bin].next, yield.chunk_count++) {
            worker->chunks.items[worker->chunks.count++] = emitter->bins.items[bin].chunk;
            yield.hash += strewi_chunk_hash(worker->scheduler->audience.level, &emitter->bins.items[bin].chunk);
        }
        for (int j = 0; window->scope->stages.items[stage].rule->edits.count && j < window->fates.count; j++)
            if (window->fates.items[j].fate.stage == stage) {
                worker->fates.items[worker->fates.count++] = window->fates.items[j];
                yield.fate_count++;
            }
        PUSH(worker->arena, worker->yields, yield);
    }
}

static void cook_job(void *context) {
    Worker *worker = context;
    Workshop *workshop = worker->workshop;
    const Audience *audience = &worker->scheduler->audience;
    const Scope *scope = worker->scheduler->cook->scope;
    if (!worker->emitter.stages) {
        worker->known = ALLOCATE(worker->arena, int, scope->stages.count);
        worker->emitter = (Emitter){worker->arena, audience->level ? audience->level->origin : (Point){0, 0, 0},
                                    .stages = ALLOCATE(worker->arena, Emitted, scope->stages.count)};
        worker->watch.arena = worker->arena;
    }
    Window *window = workshop->window = workshop->window ? workshop->window : strewi_window_create(workshop->arena, scope);
    window->observer = watch_observer(audience->watch ? &worker->watch : NULL);
    window->keeps_draws = audience->watch;
    strewi_emitter_clear(&worker->emitter, scope, &worker->wanted);
    worker->watch.sightings.count = window->fates.count = 0;
    find_job(worker);
    find_wanted(worker);
    Wanted wanted = {worker->wanted.items, worker->wanted.count, .visit = visit, .context = worker};
    Lattice windows = strewi_lattice_over(worker->job.bounds, worker->job.window_size);
    strewi_window_involve(window, &wanted);
    for (int64_t i = 0; wanted.count && i < windows.width * windows.depth; i++)
        strewi_window_cook(window, region_meet(lattice_square(&windows, i), worker->job.bounds), &wanted);
    list_yields(worker);
    worker->failure = window->failure;
    worker->failure_place = window->failure_place;
    
}

static void cook_in_workshop(void *context) {
    Worker *worker = context;
    if (!strewi_arena_try(worker->workshop->arena, cook_job, worker))
        strewi_arena_exhausted(worker->arena);
}

static void make_job(void *context, int thread, int slot, int64_t job) {
    const Scheduler *scheduler = context;
    Worker *worker = &scheduler->workers[slot];
    Workshop *workshop = worker->workshop = &scheduler->workshops[thread];
    worker->index = job;
    worker->arena = worker->arena ? worker->arena : strewi_arena_create(NULL);
    workshop->arena = workshop->arena ? workshop->arena : strewi_arena_create(NULL);
    /* Memory may run out in either tree. A window that was left half-way is not used again. */
    worker->out_of_memory = workshop->is_spoilt = workshop->is_spoilt || !worker->arena || !workshop->arena || !strewi_arena_try(worker->arena, cook_in_workshop, worker);
}

static void deliver_yield(Scheduler *scheduler, const Yield *yield) {
    Cook *cook = scheduler->cook;
    Level *level = scheduler->audience.level;
    Sink sink = scheduler->audience.sink;
    strewi_tally_add(&cook->window->stages[yield->stage].tally, &yield->tally);
    for (int i = 0; i < yield->fate_count; i++)
        fate_join(&cook->fates[yield->fates[i].edit], yield->fates[i].fate);
    if (!level)
        return;
    level->hash += yield->hash;
    for (int i = 0; yield->totals && i < level->data_count; i++)
        strewi_level_total(level, i, &yield->totals[i]);
    for (int i = 0; i < yield->chunk_count && scheduler->going; i++) {
        level->placement_count += yield->chunks[i].count;
        scheduler->going = sink.chunk(sink.state, &yield->chunks[i]);
    }
}

static void deliver(void *context) {
    Scheduler *scheduler = context;
    const Worker *worker = scheduler->taken;
    const CookRequest *request = scheduler->request;
    const Keeper *keeper = scheduler->audience.keeper;
    Watch *watch = scheduler->audience.watch;
    double progress = (double)(worker->index + 1) / (double)scheduler->job_count;
    if (worker->failure) { scheduler->going = strewi_error(scheduler->cook->diagnostics, worker->failure_place, "%s", worker->failure);
        scheduler->cook->has_failed = true;
    }
    if (scheduler->audience.level)
        scheduler->audience.level->progress = progress;
    for (int i = 0, next = 0; i < worker->job.stages.count && scheduler->going; i++) {
        int stage = worker->job.stages.items[i], known = keeper ? worker->known[stage] : -1;
        const Yield *fresh = known < 0 ? &worker->yields.items[next++] : NULL;
        Yield yield = keeper ? keeper->keep(keeper->state, &worker->job, stage, fresh, known) : *fresh;
        deliver_yield(scheduler, &yield);
    }
    for (int i = 0; watch && i < worker->watch.sightings.count; i++)
        PUSH(scheduler->cook->arena, watch->sightings, worker->watch.sightings.items[i]);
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
                     : region_area(cook->scope->stages.items[i].bounds) * cook->scope->stages.items[i].density;
    /* Starting a thread takes about as long as a few thousand sites. */
    return request->threads > 0     ? least_of(request->threads, MOST_THREADS)
           : sites < JOB_PLACEMENTS ? 1
                                    : strewi_core_count();
}

bool strewi_cook_windows(Cook *cook, const CookRequest *request, Region region, Audience audience) {
    Scheduler scheduler = {cook, request, audience, .going = true};
    Arena *scratch = strewi_arena_create(cook->arena);
    find_families(&scheduler, scratch, region);
    int threads = thread_count(cook, request), count = threads * SLOTS_FOR_EACH_THREAD;
    scheduler.workshops = ALLOCATE(scratch, Workshop, threads);
 scheduler.workers = ALLOCATE(scratch, Worker, count);
    for (Worker *worker = scheduler.workers; worker < scheduler.workers + count; worker++) {
        worker->scheduler = &scheduler;
        worker->watch = audience.watch ? *audience.watch : (Watch){0};
        memset(&worker->watch.sightings, 0, sizeof worker->watch.sightings);
    }
    strewi_parallel(threads, &(Jobs){&scheduler, scheduler.job_count, make_job, take_job});
    for (int i = 0; i < count; i++)
        strewi_arena_destroy(scheduler.workers[i].arena);
 for (int i = 0; i < threads; i++)
 strewi_arena_destroy(scheduler.workshops[i].arena);
    strewi_arena_destroy(scratch);
    return scheduler.going;
}
