#include "lib/cook/jobs.h"

#include "base/parallel.h"
#include "lib/cook/emit.h"
#include "lib/cook/report.h"
#include "lib/edits/edits.h"

enum { JOB_PLACEMENTS = 16384, MOST_WINDOWS_ACROSS = 8 };

typedef struct {
    Integers stages;
    Region bounds;
    double window_size;
    Windows jobs;
    int64_t first_job;
} Family;

/* Each has a root of its own, as a tree of arenas belongs to one thread at a time. */
typedef struct {
    Arena *arena;
    Emitter emitter;
    Watch watch; /* like the audience's, with this job's sightings */
    bool out_of_memory;
    const struct Scheduler *scheduler;
    int64_t job;
} Slot;

typedef struct Scheduler {
    Cook *cook;
    const CookRequest *request;
    Audience audience;
    ARRAY(Family) families;
    int64_t job_count;
    Slot *slots, *taken;
    bool going, found;
} Scheduler;

static void plan_jobs(Scheduler *scheduler, Family *family, Region region) {
    const Cook *cook = scheduler->cook;
    family->first_job = scheduler->job_count;
    if (!family->stages.count)
        return;
    double yield = 0, size = family->window_size = strewi_window_size(cook, family->stages.items, family->stages.count);
    for (int i = 0; i < family->stages.count; i++) {
        const Stage *stage = &cook->stages.items[family->stages.items[i]];
        family->bounds = region_join(family->bounds, region_meet(stage->bounds, region));
        yield = greater(yield, stage->choosy ? 0 : stage->density * stage->rule->chance);
    }
    while (size < MOST_WINDOWS_ACROSS * family->window_size && 4 * size * size * yield < 2 * JOB_PLACEMENTS)
        size *= 2;
    family->jobs = strewi_windows(family->bounds, size);
    scheduler->job_count += family->jobs.width * family->jobs.depth;
}

static void find_families(Scheduler *scheduler, Region region) {
    Cook *cook = scheduler->cook;
    const Watch *watch = scheduler->audience.watch;
    int *indices = ALLOCATE(cook->arena, int, cook->stages.count);
    scheduler->families.items = ALLOCATE(cook->arena, Family, cook->stages.count);
    for (int i = 0; i < cook->stages.count; i++) {
        const Stage *stage = &cook->stages.items[i];
        if (stage->rule->marks_zones && (!watch || watch->only_placed))
            continue;
        indices[i] = stage->family == i ? scheduler->families.count : indices[stage->family];
        if (stage->family == i)
            scheduler->families.items[scheduler->families.count++].bounds = ground_nowhere();
        if (region_area(region_meet(stage->bounds, region)) < INFINITY)
            PUSH(cook->arena, scheduler->families.items[indices[i]].stages, i);
    }
    for (int i = 0; i < scheduler->families.count; i++)
        plan_jobs(scheduler, &scheduler->families.items[i], region);
}

static void visit_rows(void *context, const Stage *stage, const Rows *rows) {
    Slot *slot = context;
    Worker *worker = slot->emitter.worker;
    if (stage->rule->edits.count)
        strewi_edits_note_placed(worker, stage, rows);
    for (int row = 0; worker->watch && row < rows->count; row++)
        strewi_watch_row(worker, stage, rows, row, STEP_COUNT);
    if (slot->scheduler->audience.level)
        strewi_emit(&slot->emitter, stage, rows);
}

static void cook_job(void *context) {
    Slot *slot = context;
    const Scheduler *scheduler = slot->scheduler;
    const Audience *audience = &scheduler->audience;
    const Family *family = &scheduler->families.items[scheduler->families.count - 1];
    while (family->first_job > slot->job)
        family--;
    if (!slot->emitter.worker)
        slot->emitter =
            (Emitter){strewi_worker_create(slot->arena, scheduler->cook, audience->watch ? &slot->watch : NULL),
                      .origin = audience->level ? audience->level->origin : (Point){0, 0, 0}};
    strewi_emitter_clear(&slot->emitter);
    slot->watch.sightings.count = 0;
    Region region = region_meet(windows_at(&family->jobs, slot->job - family->first_job), family->bounds);
    Windows windows = strewi_windows(region, family->window_size);
    Wanted wanted = {family->stages.items, family->stages.count, .visit = visit_rows, .context = slot};
    for (int64_t i = 0; i < windows.width * windows.depth; i++)
        strewi_window_cook(slot->emitter.worker, region_meet(windows_at(&windows, i), region), &wanted);
}

static void make_job(void *context, int index, int64_t job) {
    Slot *slot = &((Scheduler *)context)->slots[index];
    slot->job = job;
    slot->arena = slot->arena ? slot->arena : strewi_arena_create(NULL);
    slot->out_of_memory = !slot->arena || !strewi_arena_try(slot->arena, cook_job, slot);
}

static void deliver_chunks(Scheduler *scheduler, double progress) {
    const Emitter *emitter = &scheduler->taken->emitter;
    Level *level = scheduler->audience.level;
    Sink sink = scheduler->audience.sink;
    level->progress = progress;
    for (int i = 0; i < level->data_count; i++)
        strewi_level_total(level, i, emitter->drawn[i].items, emitter->drawn[i].count);
    for (int i = 0; i < emitter->used && scheduler->going; i++) {
        strewi_level_tally(level, &emitter->bins.items[i].chunk);
        scheduler->going = sink.chunk(sink.state, &emitter->bins.items[i].chunk);
    }
}

static void deliver(void *context) {
    Scheduler *scheduler = context;
    const Slot *slot = scheduler->taken;
    const Worker *worker = slot->emitter.worker;
    const CookRequest *request = scheduler->request;
    Watch *watch = scheduler->audience.watch;
    double progress = (double)(slot->job + 1) / (double)scheduler->job_count;
    if (worker->failure) {
        scheduler->going = strewi_error(scheduler->cook->diagnostics, worker->failure_place, "%s", worker->failure);
        scheduler->cook->has_failed = true;
    }
    if (scheduler->audience.level)
        deliver_chunks(scheduler, progress);
    for (int i = 0; watch && i < slot->watch.sightings.count; i++)
        PUSH(scheduler->cook->arena, watch->sightings, slot->watch.sightings.items[i]);
    if (scheduler->going && request->progress)
        scheduler->going = request->progress(request->context, progress);
    scheduler->found = watch && watch->stops && watch->sightings.count;
}

static bool take_job(void *context, int index, int64_t job) {
    (void)job;
    Scheduler *scheduler = context;
    Slot *slot = scheduler->taken = &scheduler->slots[index];
    if (slot->out_of_memory || !strewi_arena_try(scheduler->cook->arena, deliver, scheduler))
        scheduler->cook->diagnostics->out_of_memory = true;
    scheduler->going &= !scheduler->cook->diagnostics->out_of_memory;
    return scheduler->going && !scheduler->found;
}

static int thread_count(const Cook *cook, const CookRequest *request) {
    double sites = 0;
    for (int i = 0; i < cook->stages.count; i++)
        sites += cook->stages.items[i].rule->marks_zones
                     ? 0
                     : region_area(cook->stages.items[i].bounds) * cook->stages.items[i].density;
    /* Starting a thread takes about as long as a few thousand sites. */
    return request->threads > 0     ? least_of(request->threads, MOST_THREADS)
           : sites < JOB_PLACEMENTS ? 1
                                    : strewi_core_count();
}

bool strewi_cook_windows(Cook *cook, const CookRequest *request, Region region, Audience audience) {
    Scheduler scheduler = {cook, request, audience, .going = true};
    find_families(&scheduler, region);
    int threads = thread_count(cook, request), slot_count = threads * SLOTS_FOR_EACH_THREAD;
    scheduler.slots = ALLOCATE(cook->arena, Slot, slot_count);
    for (Slot *slot = scheduler.slots; slot < scheduler.slots + slot_count; slot++) {
        slot->scheduler = &scheduler;
        slot->watch = audience.watch ? *audience.watch : (Watch){0};
        memset(&slot->watch.sightings, 0, sizeof slot->watch.sightings);
    }
    strewi_parallel(threads, &(Jobs){&scheduler, scheduler.job_count, make_job, take_job});
    for (const Slot *slot = scheduler.slots; slot < scheduler.slots + slot_count; slot++) {
        const Worker *worker = scheduler.going && !scheduler.found ? slot->emitter.worker : NULL;
        for (int i = 0; worker && i < cook->stages.count; i++)
            strewi_tally_add(&cook->worker->tallies[i], &worker->tallies[i]);
        for (int i = 0; worker && i < cook->ruleset->edits.edits.count; i++)
            fate_join(&cook->fates[i], worker->fates[i]);
        strewi_arena_destroy(slot->arena);
    }
    return scheduler.going;
}
