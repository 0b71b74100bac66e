/* The windows of a settled cook, dealt out as jobs. Stages that need one another are a family and share windows. A job
 * is a square of one family's windows, and its chunks are what an engine culls together. */
#include "lib/cook/cook.h"

#include "base/parallel.h"
#include "base/pulse.h"
#include "lib/cook/emit.h"
#include "lib/cook/report.h"
#include "lib/cook/settle.h"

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
    bool out_of_memory;
    const struct Kitchen *kitchen;
    int64_t job;
} Slot;

typedef struct Kitchen {
    Cook *cook;
    const CookRequest *request;
    Sink sink;
    Level *level;
    ARRAY(Family) families;
    int64_t job_count;
    Slot *slots, *taken;
    bool going;
} Kitchen;

static void plan_jobs(Kitchen *kitchen, Family *family, Region region) {
    const Cook *cook = kitchen->cook;
    double yield = 0, size = family->window_size = strewi_window_size(cook, family->stages.items, family->stages.count);
    for (int i = 0; i < family->stages.count; i++) {
        const Stage *stage = &cook->stages.items[family->stages.items[i]];
        family->bounds = region_join(family->bounds, region_meet(stage->bounds, region));
        yield = greater(yield, stage->choosy ? 0 : stage->density * stage->rule->chance);
    }
    while (size < MOST_WINDOWS_ACROSS * family->window_size && 4 * size * size * yield < 2 * JOB_PLACEMENTS)
        size *= 2;
    family->jobs = strewi_windows(family->bounds, size);
    family->first_job = kitchen->job_count;
    kitchen->job_count += family->jobs.width * family->jobs.depth;
}

static bool find_families(Kitchen *kitchen, Region region) {
    Cook *cook = kitchen->cook;
    int *indices = ALLOCATE(cook->arena, int, cook->stages.count);
    kitchen->families.items = ALLOCATE(cook->arena, Family, cook->stages.count);
    for (int i = 0; i < cook->stages.count; i++) {
        const Stage *stage = &cook->stages.items[i];
        if (stage->rule->marks_zones)
            continue;
        if (region_area(region_meet(stage->bounds, region)) == INFINITY)
            return strewi_error(
                cook->diagnostics, rule_place(stage->rule, "on"),
                "rule \"%s\" scatters without end; give it a \"shape\", or cook one tile with --tile X,Z",
                stage->rule->name);
        indices[i] = stage->family == i ? kitchen->families.count : indices[stage->family];
        if (stage->family == i)
            kitchen->families.items[kitchen->families.count++].bounds = ground_nowhere();
        PUSH(cook->arena, kitchen->families.items[indices[i]].stages, i);
    }
    for (int i = 0; i < kitchen->families.count; i++)
        plan_jobs(kitchen, &kitchen->families.items[i], region);
    return true;
}

static void cook_job(void *context) {
    Slot *slot = context;
    const Kitchen *kitchen = slot->kitchen;
    const Family *family = &kitchen->families.items[kitchen->families.count - 1];
    while (family->first_job > slot->job)
        family--;
    if (!slot->emitter.worker)
        slot->emitter = (Emitter){strewi_worker_create(slot->arena, kitchen->cook), .origin = kitchen->level->origin};
    strewi_emitter_clear(&slot->emitter);
    Region region = region_meet(windows_at(&family->jobs, slot->job - family->first_job), family->bounds);
    Windows windows = strewi_windows(region, family->window_size);
    Wanted wanted = {family->stages.items, family->stages.count, .visit = strewi_emit, .context = &slot->emitter};
    for (int64_t i = 0; i < windows.width * windows.depth; i++)
        strewi_window_cook(slot->emitter.worker, region_meet(windows_at(&windows, i), region), &wanted);
}

static void make_job(void *context, int index, int64_t job) {
    Slot *slot = &((Kitchen *)context)->slots[index];
    slot->job = job;
    slot->arena = slot->arena ? slot->arena : strewi_arena_create(NULL);
    slot->out_of_memory = !slot->arena || !strewi_arena_try(slot->arena, cook_job, slot);
}

static void deliver(void *context) {
    Kitchen *kitchen = context;
    const Emitter *emitter = &kitchen->taken->emitter;
    const CookRequest *request = kitchen->request;
    if (emitter->worker->failure)
        kitchen->going =
            strewi_error(kitchen->cook->diagnostics, emitter->worker->failure_place, "%s", emitter->worker->failure);
    kitchen->level->progress = (double)(kitchen->taken->job + 1) / (double)kitchen->job_count;
    for (int i = 0; i < kitchen->level->data_count; i++)
        strewi_level_total(kitchen->level, i, emitter->drawn[i].items, emitter->drawn[i].count);
    for (int i = 0; i < emitter->used && kitchen->going; i++) {
        strewi_level_tally(kitchen->level, &emitter->bins.items[i].chunk);
        kitchen->going = kitchen->sink.chunk(kitchen->sink.state, &emitter->bins.items[i].chunk);
    }
    if (kitchen->going && request->progress)
        kitchen->going = request->progress(request->context, kitchen->level->progress);
}

static bool take_job(void *context, int index, int64_t job) {
    (void)job;
    Kitchen *kitchen = context;
    Slot *slot = kitchen->taken = &kitchen->slots[index];
    if (slot->out_of_memory || !strewi_arena_try(kitchen->cook->arena, deliver, kitchen))
        kitchen->cook->diagnostics->out_of_memory = true;
    return kitchen->going &= !kitchen->cook->diagnostics->out_of_memory;
}

static bool cook_windows(Kitchen *kitchen) {
    Cook *cook = kitchen->cook;
    double sites = 0;
    for (int i = 0; i < cook->stages.count; i++)
        sites += cook->stages.items[i].rule->marks_zones
                     ? 0
                     : region_area(cook->stages.items[i].bounds) * cook->stages.items[i].density;
    /* Starting a thread takes about as long as a few thousand sites. */
    int threads = kitchen->request->threads > 0 ? least_of(kitchen->request->threads, MOST_THREADS)
                  : sites < JOB_PLACEMENTS      ? 1
                                                : strewi_core_count();
    kitchen->slots = ALLOCATE(cook->arena, Slot, (int64_t)threads * SLOTS_FOR_EACH_THREAD);
    for (int i = 0; i < threads * SLOTS_FOR_EACH_THREAD; i++)
        kitchen->slots[i].kitchen = kitchen;
    int edit_count = cook->ruleset->edits.edits.count,
        *fates = cook->worker->fates = ALLOCATE(cook->arena, int, edit_count);
    bool done = strewi_parallel(threads, &(Jobs){kitchen, kitchen->job_count, make_job, take_job});
    for (const Slot *slot = kitchen->slots; slot < kitchen->slots + (ptrdiff_t)threads * SLOTS_FOR_EACH_THREAD;
         slot++) {
        for (int i = 0; done && slot->emitter.worker && i < cook->stages.count; i++)
            strewi_tally_add(&cook->worker->tallies[i], &slot->emitter.worker->tallies[i]);
        for (int i = 0; done && slot->emitter.worker && i < edit_count; i++)
            fates[i] = most_of(fates[i], slot->emitter.worker->fates[i]);
        strewi_arena_destroy(slot->arena);
    }
    return done;
}

Region strewi_request_region(const Ruleset *ruleset, const CookRequest *request) {
    if (!request->has_tile)
        return ground_everywhere();
    return (Region){{request->tile_x * ruleset->tile, request->tile_z * ruleset->tile},
                    {(request->tile_x + 1.0) * ruleset->tile, (request->tile_z + 1.0) * ruleset->tile}};
}

/* All that comes before the first job. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Ruleset *ruleset;
    const CookRequest *request;
    Cook *cook; /* NULL after an error */
} Preparation;

static void prepare(void *context) {
    Preparation *preparation = context;
    const CookRequest *request = preparation->request;
    Cook *cook =
        strewi_cook_plan(preparation->arena, preparation->diagnostics, preparation->ruleset, NULL, request->seed);
    if (!cook)
        return;
    cook->tiled = request->has_tile;
    if (request->plan)
        *request->plan = &cook->plan;
    if (request->plan_only || strewi_cook_settle(cook))
        preparation->cook = cook;
}

static bool preparation_goes_on(void *context) {
    const CookRequest *request = ((const Preparation *)context)->request;
    return !request->progress || request->progress(request->context, 0);
}

bool strewi_cook(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request, Sink sink,
                 Level *level, RuleReports *reports) {
    Preparation preparation = {arena, diagnostics, ruleset, request, NULL};
    if (!strewi_with_pulse(arena, prepare, preparation_goes_on, &preparation) || !preparation.cook)
        return false;
    Cook *cook = preparation.cook;
    Region region = strewi_request_region(ruleset, request);
    *level = (Level){request->seed,
                     request->has_tile ? (Point){region.least.x, 0, region.least.z} : (Point){0, 0, 0},
                     cook->entities.items,
                     cook->entities.count,
                     ruleset->data_names.items,
                     ruleset->data_names.count,
                     .layout = cook->plan.grid};
    strewi_level_hash_layout(level);
    Kitchen kitchen = {cook, request, sink, level, .going = true};
    if ((!request->plan_only && !find_families(&kitchen, region)) || !sink.begin(sink.state, level) ||
        !cook_windows(&kitchen))
        return false;
    if (!request->plan_only)
        strewi_report(cook, reports);
    return true;
}
