/* Cooking many seeds, each on one thread, and gathering them in order. Memory grows with the number of distinct
 * values and messages, not with the number of seeds. */
#include "tools/seeds/search.h"

#include "base/call.h"
#include "base/files/file.h"
#include "base/files/outputs.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "exporters/svg/sheet.h"
#include "tools/walk/walk.h"

#include <inttypes.h>

enum {
    DEFAULT_SEEDS = 1000,
    MAX_SEEDS = 100000000,
    DEFAULT_LISTED = 24,
    MAX_LISTED = 1000,
    MAX_JOB_SEEDS = 16,
    MIN_JOBS = 256
};

typedef struct {
    bool cooked;
    Diagnostics diagnostics;
    double *values;
    const char **absences;
} Outcome;

typedef struct {
    SeedSearch search;
    int job_seeds;
    Outcome *outcomes; /* `job_seeds` for each slot */
    ARRAY(Writer *) tables;
    int64_t job;  /* the finished job that is being gathered */
    int slot;     /* where its outcomes are */
    double share; /* the fraction of the seeds gathered so far */
    bool is_cancelled;
    Lookout lookout;
} Scheduler;

static SeedGroup *join_group(Arena *arena, SeedGroups *groups, uint64_t hash, int64_t seed) {
    int index = table_get(&groups->indices, hash);
    if (index < 0) {
        strewi_table_set(arena, &groups->indices, hash, index = groups->list.count);
        PUSH(arena, groups->list, (SeedGroup){.first_seed = seed});
    }
    groups->list.items[index].count++;
    return &groups->list.items[index];
}

/* Messages from one place count as the same if they differ only in numbers outside names, in plurals, and in their
 * examples and figures. */
static uint64_t hash_message(const Diagnostic *diagnostic) {
    uint64_t hash = hash_pair(hash_name(diagnostic->file), diagnostic->line, diagnostic->column);
    bool quoted = false;
    const char *end = strstr(diagnostic->message, "; for example");
    for (const char *letter = diagnostic->message; *letter && letter != end && (quoted || *letter != '('); letter++) {
        quoted ^= *letter == '"';
        if (quoted || !strchr("0123456789.,-s", *letter))
            hash = hash_join(hash, (unsigned char)*letter);
    }
    return hash;
}

static void add_message(Arena *arena, SeedGroups *groups, const Diagnostic *diagnostic, int64_t seed) {
    SeedGroup *group = join_group(arena, groups, hash_message(diagnostic), seed);
    /* A seed counts once however often it gives the message. `value` holds the last seed that was counted. */
    group->count -= group->text && group->value == (double)seed;
    group->value = (double)seed;
    if (group->text)
        return;
    group->text = strewi_format(arena, "%s", diagnostic->message);
    group->place = diagnostic->line
                       ? strewi_format(arena, "%s:%d:%d", diagnostic->file, diagnostic->line, diagnostic->column)
                       : "";
}

static void list_seed(SeedSearch *search, int64_t seed, const double *values) {
    int rank = search->listed.count, order = search->order;
    double sign = search->options.lowest_first ? -1 : 1;
    /* A level that lacks the measure comes last. */
    while (order >= 0 && rank && !isnan(values[order]) &&
           !(sign * search->listed.items[rank - 1].values[order] >= sign * values[order]))
        rank--;
    if (rank == search->options.listed)
        return;
    if (search->listed.count < search->options.listed)
        PUSH(search->arena, search->listed, (ListedSeed){0, ALLOCATE(search->arena, double, search->measures.count)});
    ListedSeed *items = search->listed.items, entry = {seed, items[search->listed.count - 1].values};
    memcpy(entry.values, values, (size_t)search->measures.count * sizeof *values);
    memmove(items + rank + 1, items + rank, (size_t)(search->listed.count - 1 - rank) * sizeof *items);
    items[rank] = entry;
}

static void add_level(SeedSearch *search, int64_t seed, const Outcome *outcome) {
    for (int i = 0; i < outcome->diagnostics.count; i++)
        add_message(search->arena, &search->warnings, &outcome->diagnostics.items[i], seed);
    for (int i = 0; i < search->measures.count; i++) {
        Measure *measure = &search->measures.items[i];
        uint64_t bits;
        memcpy(&bits, &outcome->values[i], sizeof bits);
        if (measure_is_used(measure) && !isnan(outcome->values[i]))
            join_group(search->arena, &measure->values, hash_mix(bits), seed)->value = outcome->values[i];
        if (outcome->absences[i])
            join_group(search->arena, &measure->absences, hash_name(outcome->absences[i]), seed)->text =
                outcome->absences[i];
    }
    bool matches = true, is_unmet = false;
    for (int i = 0; i < search->where.count; i++)
        matches &= strewi_query_passes(&search->where.items[i], outcome->values);
    for (int i = 0; i < search->require.count; i++) {
        Query *query = &search->require.items[i];
        if (strewi_query_passes(query, outcome->values))
            continue;
        is_unmet = true;
        if (!query->unmet.count++)
            query->unmet.first_seed = seed;
    }
    search->counts.matched += matches;
    search->counts.unmet += is_unmet;
    if (matches)
        list_seed(search, seed, outcome->values);
}

/* Formulas need no escaping: no name or message starts with a character that begins one in a spreadsheet. */
static void write_csv_text(Writer *table, const char *text) {
    bool quoted = strpbrk(text, "\",\r\n") != NULL;
    write_text(table, quoted ? ",\"" : ",");
    for (; *text; text++)
        strewi_write(table, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    write_text(table, quoted ? "\"" : "");
}

/* Writes the header row if `outcome` is NULL. */
static void write_csv_row(Writer *table, const SeedSearch *search, int64_t seed, const Outcome *outcome,
                          const char *error) {
    outcome ? strewi_write_format(table, "%" PRId64, seed) : write_text(table, "seed");
    for (int i = 0; i < search->measures.count; i++)
        if (measure_is_used(&search->measures.items[i]))
            write_csv_text(table, !outcome                                        ? search->measures.items[i].name
                                  : outcome->cooked && !isnan(outcome->values[i]) ? NUMBER_TEXT(outcome->values[i])
                                                                                  : "");
    write_csv_text(table, error);
    write_text(table, "\n");
}

static int seeds_in_job(const Scheduler *scheduler, int64_t job) {
    return min_int(scheduler->job_seeds, scheduler->search.options.count - (int)job * scheduler->job_seeds);
}

static bool report_progress(void *context) {
    Scheduler *scheduler = context;
    const StrewCookOptions *options = &scheduler->search.options.cook;
    scheduler->is_cancelled = options->progress && !options->progress(options->context, scheduler->share);
    return !scheduler->is_cancelled || strewi_error(scheduler->search.diagnostics, NOWHERE, "the search was cancelled");
}

typedef struct {
    const Lookout *lookout;
    int slot;
    bool is_stopped;
} Job;

static bool job_progress(void *context, double share) {
    (void)share;
    Job *job = context;
    job->is_stopped = !strewi_lookout_goes_on(job->lookout, job->slot);
    return !job->is_stopped;
}

static void make_job(void *context, int thread, int slot, int64_t index) {
    (void)thread;
    const Scheduler *scheduler = context;
    const StrewCookOptions *options = &scheduler->search.options.cook;
    Job job = {&scheduler->lookout, slot, false};
    for (int i = 0; i < seeds_in_job(scheduler, index) && !job.is_stopped; i++) {
        Outcome *outcome = &scheduler->outcomes[slot * scheduler->job_seeds + i];
        strewi_diagnostics_clear(&outcome->diagnostics);
        outcome->cooked = strewi_seeds_measure(&scheduler->search, options->seed + index * scheduler->job_seeds + i,
                                               &outcome->diagnostics, outcome->values, outcome->absences,
                                               options->progress ? job_progress : NULL, &job);
    }
}

static void gather_job(void *context) {
    Scheduler *scheduler = context;
    SeedSearch *search = &scheduler->search;
    for (int i = 0; i < seeds_in_job(scheduler, scheduler->job); i++) {
        const Outcome *outcome = &scheduler->outcomes[scheduler->slot * scheduler->job_seeds + i];
        const Diagnostics *list = &outcome->diagnostics;
        int64_t seed = search->options.cook.seed + scheduler->job * scheduler->job_seeds + i;
        const Diagnostic *error = NULL;
        for (int j = list->count - 1; j >= 0; j--)
            error = list->items[j].is_error ? &list->items[j] : error;
        if (outcome->cooked) {
            add_level(search, seed, outcome);
        } else if (error && !list->out_of_memory) {
            search->counts.failed++;
            add_message(search->arena, &search->failures, error, seed);
        } else {
            strewi_arena_exhausted(search->arena);
        }
        for (int j = 0; j < scheduler->tables.count; j++)
            write_csv_row(scheduler->tables.items[j], search, seed, outcome, error ? error->message : "");
    }
}

static bool take_job(void *context, int slot, int64_t job) {
    Scheduler *scheduler = context;
    const SeedSearch *search = &scheduler->search;
    scheduler->slot = slot;
    scheduler->job = job;
    if (!strewi_arena_try(search->arena, gather_job, scheduler)) {
        search->diagnostics->out_of_memory = true;
        return false;
    }
    scheduler->share = (double)(job * scheduler->job_seeds + seeds_in_job(scheduler, job)) / search->options.count;
    return report_progress(scheduler);
}

static bool cook_seeds(Scheduler *scheduler) {
    const SeedSearch *search = &scheduler->search;
    int count = search->options.count, wanted = search->options.cook.threads;
    int threads = wanted > 0 ? min_int(wanted, MAX_THREADS) : strewi_core_count();
    /* Seeds are batched, as a small level cooks in about the time that it takes to pass a job between threads. */
    scheduler->job_seeds = max_int(min_int(count / MIN_JOBS, MAX_JOB_SEEDS), 1);
    int outcome_count = threads * SLOTS_FOR_EACH_THREAD * scheduler->job_seeds;
    scheduler->outcomes = ALLOCATE(search->arena, Outcome, outcome_count);
    for (Outcome *outcome = scheduler->outcomes; outcome < scheduler->outcomes + outcome_count; outcome++) {
        outcome->values = ALLOCATE(search->arena, double, search->measures.count);
        outcome->absences = ALLOCATE(search->arena, const char *, search->measures.count);
        strewi_diagnostics_clear_later(search->arena, &outcome->diagnostics);
    }
    scheduler->lookout.goes_on = report_progress;
    const Jobs jobs = {scheduler, (count + scheduler->job_seeds - 1) / scheduler->job_seeds, make_job, take_job};
    return strewi_parallel_with_lookout(threads, &jobs, &scheduler->lookout);
}

typedef struct {
    Scheduler *scheduler;
    int64_t seed;
    const char *caption, *card;
} Drawing;

static bool drawing_progress(void *scheduler, double share) {
    (void)share;
    return report_progress(scheduler);
}

/* Which seeds are listed is known only at the end, so their plans are made again. */
static bool draw_card(Arena *arena, Diagnostics *diagnostics, void *context) {
    Drawing *drawing = context;
    if (!report_progress(drawing->scheduler))
        return false;
    const LevelLayout *layout = strewi_seeds_layout(arena, diagnostics, drawing->scheduler->search.ruleset,
                                                    drawing->seed, drawing_progress, drawing->scheduler);
    if (!layout)
        return false;
    drawing->card =
        strewi_svg_card(arena, layout, strewi_format(arena, "seed %" PRId64, drawing->seed), drawing->caption);
    return true;
}

static void destroy_arena(void *arena) {
    strewi_arena_destroy(arena);
}

static bool write_sheet(Writer *sheet, Scheduler *scheduler) {
    const SeedSearch *search = &scheduler->search;
    const char **cards = ALLOCATE(search->arena, const char *, search->listed.count);
    for (int i = 0; i < search->listed.count; i++) {
        Drawing drawing = {scheduler, search->listed.items[i].seed,
                           strewi_seeds_caption(search, &search->listed.items[i]), NULL};
        Arena *scratch = strewi_arena_create(search->arena), *own = strewi_call_in_arena(NULL, draw_card, &drawing);
        if (scheduler->is_cancelled)
            return false;
        if (!own)
            strewi_arena_exhausted(search->arena);
        strewi_arena_defer(scratch, destroy_arena, own);
        cards[i] = strewi_copy(search->arena, drawing.card, strlen(drawing.card));
        strewi_arena_destroy(scratch);
    }
    const char *title = strewi_path_name(search->ruleset->json->location.source->path);
    for (int i = 0; i < search->where.count; i++)
        title = strewi_format(search->arena, "%s%s %s", title, i ? ";" : ":", search->where.items[i].text);
    strewi_svg_sheet(sheet, title, cards, search->listed.count);
    return true;
}

static bool check_options(SeedSearch *search) {
    StrewSeedsOptions *options = &search->options;
    const Ruleset *ruleset = search->ruleset;
    options->cook.seed = options->cook.has_seed ? options->cook.seed : 0;
    options->listed = options->listed ? options->listed : DEFAULT_LISTED;
    options->count = options->count ? options->count : DEFAULT_SEEDS;
    if (options->count < 1 || options->count > MAX_SEEDS || options->listed < 1 || options->listed > MAX_LISTED)
        return strewi_error(search->diagnostics, NOWHERE, "try from 1 to %d seeds, and list from 1 to %d", MAX_SEEDS,
                            MAX_LISTED);
    if (options->cook.seed < -LARGEST_SEED || options->cook.seed > LARGEST_SEED - (options->count - 1))
        return strewi_error(search->diagnostics, NOWHERE, "seeds go no farther from 0 than %" PRId64 "; start nearer",
                            LARGEST_SEED);
    for (int i = 0; i < options->path_count; i++) {
        const char *extension = strewi_path_extension(options->paths[i]);
        if (!strewi_same_word(extension, ".csv") && !strewi_same_word(extension, ".svg"))
            return strewi_error(search->diagnostics, NOWHERE, "cannot write \"%s\"; seeds go to a .svg or a .csv",
                                options->paths[i]);
        if (strewi_same_word(extension, ".svg") && !ruleset->has_layout)
            return strewi_error(search->diagnostics, NOWHERE,
                                "a contact sheet shows plans, and this ruleset has no \"layout\"; leave out \"%s\"",
                                options->paths[i]);
    }
    if (options->walk && options->plan_only)
        return strewi_error(search->diagnostics, NOWHERE, "a walk needs what the rules place; leave out --plan-only");
    if (options->walk && !strewi_walk_check(search->diagnostics, ruleset, options->cook.has_tile))
        return false;
    const Json *kept = ruleset->layout ? strewi_written(ruleset->layout->json, "seed") : NULL;
    if (kept)
        strewi_warning(search->diagnostics, kept->location,
                       "with this, every seed has the same plan; to vary it, add --set layout.seed=null");
    return true;
}

bool strewi_search_seeds(Writer *writer, Diagnostics *diagnostics, const Ruleset *ruleset,
                         const StrewSeedsOptions *options, StrewSeedCounts *counts) {
    Scheduler scheduler = {.search = {writer->arena, diagnostics, ruleset, .options = *options}};
    SeedSearch *search = &scheduler.search;
    if (!check_options(search) || !strewi_seeds_prepare(search))
        return false;
    Outputs outputs = {writer->arena, diagnostics, .inputs = strewi_ruleset_inputs(writer->arena, ruleset)};
    ARRAY(Writer *) sheets = {0};
    for (int i = 0; i < options->path_count; i++) {
        Writer *file = strewi_outputs_open(&outputs, options->paths[i]);
        if (!file)
            return false;
        if (strewi_same_word(strewi_path_extension(options->paths[i]), ".svg")) {
            PUSH(writer->arena, sheets, file);
        } else {
            PUSH(writer->arena, scheduler.tables, file);
            write_csv_row(file, search, 0, NULL, "error");
        }
    }
    if (!cook_seeds(&scheduler))
        return false;
    for (int i = 0; i < sheets.count; i++)
        if (!write_sheet(sheets.items[i], &scheduler))
            return false;
    strewi_seeds_report(writer, search);
    if (counts)
        *counts = search->counts;
    return strewi_outputs_commit(&outputs);
}
