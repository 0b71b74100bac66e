/* What can be measured of a level, and queries on that. */
#include "base/call.h"
#include "base/hash.h"
#include "lib/cook/retained/retained.h"
#include "lib/plan/plan.h"
#include "tools/seeds/search.h"
#include "tools/stats.h"
#include "tools/walk/walk.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4 };
enum { MOST_REPORTED_NODES = 24 };

static void add_measure(SeedSearch *search, MeasureKind kind, const char *name, int index, bool is_reported) {
    const char *prefix = kind == MEASURE_DATA         ? "data."
                         : kind == MEASURE_RULE       ? "rule."
                         : kind == MEASURE_ENTITY     ? "entity."
                         : kind >= MEASURE_NODE_DEPTH ? "depth."
                         : kind >= MEASURE_ROOM       ? "room."
                                                      : "";
    name = strewi_format(search->arena, "%s%s", prefix, name);
    if (table_get(&search->measure_indices, hash_name(name)) >= 0)
        return;
    strewi_table_set(search->arena, &search->measure_indices, hash_name(name), search->measures.count);
    PUSH(search->arena, search->measures, (Measure){name, kind, index, .is_reported = is_reported});
}

static bool needs_rules(MeasureKind kind) {
    return kind >= MEASURE_PLACEMENTS && kind < MEASURE_ROOM;
}

static void list_measures(SeedSearch *search) {
    static const char *const names[] = {"route", "backtracking", "dead_ends",  "rooms",     "locks",
                                        "cells", "warnings",     "placements", "triangles", "draw_calls"};
    const Ruleset *ruleset = search->ruleset;
    bool whole = !search->options.plan_only;
    for (int i = 0; i < COUNT_OF(names); i++)
        add_measure(search, (MeasureKind)i, names[i], 0,
                    needs_rules((MeasureKind)i) ? whole : i != MEASURE_WARNINGS && ruleset->has_layout);
    for (int i = 0; i < ruleset->data_names.count; i++)
        if (i != ruleset->lock_datum)
            add_measure(search, MEASURE_DATA, ruleset->data_names.items[i], i, whole);
    int room_count = ruleset->layout ? ruleset->layout->rooms.count : 0;
    for (int i = 0; ruleset->layout && i < ruleset->layout->nodes.count; i++)
        add_measure(search, MEASURE_NODE_DEPTH, ruleset->layout->nodes.items[i]->key, i,
                    ruleset->layout->nodes.count <= MOST_REPORTED_NODES);
    for (int i = 0; i < 2 * room_count; i++) {
        int index = ruleset->layout->rooms.items[i % room_count].entity;
        const Entity *room = &ruleset->entities[index];
        add_measure(search, i < room_count ? MEASURE_ROOM : MEASURE_ROOM_TYPE,
                    i < room_count ? room->level.name : room->type, index, i < room_count);
        add_measure(search, i < room_count ? MEASURE_ROOM_DEPTH : MEASURE_TYPE_DEPTH,
                    i < room_count ? room->level.name : room->type, index, false);
    }
    for (int i = 0; i < ruleset->rules.count; i++)
        if (!ruleset->rules.items[i].marks_zones)
            add_measure(search, MEASURE_RULE, ruleset->rules.items[i].name, 0, whole);
    for (int i = 0; i < ruleset->entity_count; i++)
        add_measure(search, MEASURE_ENTITY, ruleset->entities[i].level.name, i, false);
}

/* Returns -1 after an error. */
static int request_measure(SeedSearch *search, const char *name, Location location) {
    int index = table_get(&search->measure_indices, hash_name(name));
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; index < 0 && i < search->measures.count; i++) {
        const char *known = search->measures.items[i].name;
        strewi_suggestion_offer(&suggestion, known);
        index = i < MEASURE_DATA && strewi_same_word(known, name) ? i : -1;
    }
    if (index < 0) {
        strewi_error(
            search->diagnostics, location, "there is no measure \"%s\"%s", name,
            suggestion.best
                ? strewi_suggestion_text(search->arena, &suggestion)
                : "; use route, backtracking, dead_ends, rooms, locks, cells, warnings, placements, triangles, "
                  "draw_calls, or room., depth., rule., entity. or data. and a name from the ruleset");
        return -1;
    }
    if (search->options.plan_only && needs_rules(search->measures.items[index].kind)) {
        strewi_error(search->diagnostics, location, "\"%s\" is not known from the plan alone; leave out --plan-only",
                     name);
        return -1;
    }
    search->measures.items[index].is_requested = true;
    return index;
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

static Location location_in(const Source *source, const char *text) {
    return (Location){source, (int)(text - source->text)};
}

/* Returns the text after it, or NULL after an error. */
static const char *read_comparison(SeedSearch *search, const Source *source, const char *text, Comparison *comparison) {
    static const char *const signs[] = {"<", "=", "<=", ">", "!=", ">=", "==", NULL};
    const char *sign = text + strcspn(text, "<>=!"), *end = sign;
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    size_t sign_length = strspn(sign, "<>=!");
    int index = strewi_find_word(signs, strewi_copy(search->arena, sign, sign_length));
    if (index < 0 || end == text) {
        strewi_error(search->diagnostics, location_in(source, sign),
                     "expected a measure, one of < <= = != >= > and a number, as in route >= 60");
        return NULL;
    }
    comparison->passes = signs[index + 1] ? (unsigned)index + 1 : EQUAL;
    comparison->measure =
        request_measure(search, strewi_copy(search->arena, text, (size_t)(end - text)), location_in(source, text));
    const char *digits = skip_spaces(sign + sign_length);
    size_t length = strspn(digits, "+-.0123456789eE");
    const Source written = {"", strewi_copy(search->arena, digits, length), (int)length};
    const Json *number = strewi_json_parse(search->arena, &(Diagnostics){.muted = true}, &written);
    if (!number) {
        strewi_error(search->diagnostics, location_in(source, digits), "expected a number, as in route >= 60");
        return NULL;
    }
    comparison->value = number->number;
    return comparison->measure < 0 ? NULL : skip_spaces(digits + length);
}

static bool read_query(SeedSearch *search, const char *text, Queries *queries) {
    Query query = {.text = text ? text : ""};
    const Source source = {"query", query.text, (int)strlen(query.text)};
    Comparison comparison = {0};
    for (text = query.text; (text = read_comparison(search, &source, skip_spaces(text), &comparison)) != NULL;) {
        PUSH(search->arena, query.comparisons, comparison);
        if (!*text) {
            PUSH(search->arena, *queries, query);
            return true;
        }
        const char *word = strewi_copy(search->arena, text, strcspn(text, " \t"));
        comparison.follows_or = strewi_same_word(word, "or");
        if (!comparison.follows_or && !strewi_same_word(word, "and"))
            return strewi_error(search->diagnostics, location_in(&source, text),
                                "expected \"and\", \"or\" or the end of the query");
        text += strlen(word);
    }
    return false;
}

bool strewi_seeds_prepare(SeedSearch *search) {
    const StrewSeedsOptions *options = &search->options;
    list_measures(search);
    search->order = options->order ? request_measure(search, options->order, NOWHERE) : -1;
    bool read = !options->order || search->order >= 0;
    for (int i = 0; i < options->where_count; i++)
        read &= read_query(search, options->where[i], &search->where);
    for (int i = 0; i < options->require_count; i++)
        read &= read_query(search, options->require[i], &search->require);
    return read;
}

bool strewi_query_passes(const Query *query, const double *values) {
    bool passes = true;
    for (int i = 0; i < query->comparisons.count; i++) {
        const Comparison *comparison = &query->comparisons.items[i];
        if (comparison->follows_or && passes)
            return true;
        double value = values[comparison->measure];
        passes = (passes || comparison->follows_or) && !isnan(value) &&
                 comparison->passes & (value < comparison->value   ? LESS
                                       : value > comparison->value ? GREATER
                                                                   : EQUAL);
    }
    return passes;
}

typedef struct {
    const SeedSearch *search;
    int64_t seed;
    double *values;
    const char **absences;
    const Plan *plan;
    Level level;
    RuleReports reports;
    Load load;
    int warnings;
    int64_t *placed; /* by entity */
    int *rooms;      /* by entity */
    bool (*progress)(void *context, double share);
    void *context;
} Trial;

static bool accept_level(void *state, const Level *level) {
    (void)state, (void)level;
    return true;
}

static bool count_chunk(void *state, const Chunk *chunk) {
    Trial *trial = state;
    strewi_load_add(&trial->load, &trial->level, trial->search->ruleset->kit, chunk);
    const Bent *bent = &trial->level.entities[chunk->entity].bent;
    const int entity = bent->source ? bent->source_index : chunk->entity;
    if (entity < trial->search->ruleset->entity_count)
        trial->placed[entity] += chunk->count;
    return true;
}

/* The `steps` of the nearest cell of the nearest such room. */
static double depth_of(const Plan *plan, const Measure *measure) {
    const Entity *entities = plan->ruleset->entities;
    int least = INT32_MAX;
    for (int i = 0; i < plan->rooms.count; i++) {
        const Room *room = &plan->rooms.items[i];
        const Integers *cells = &plan->grid.rooms.items[i].cells;
        const bool counts = measure->kind == MEASURE_NODE_DEPTH ? room->node == measure->index
                            : measure->kind == MEASURE_ROOM_DEPTH
                                ? room->entity == measure->index
                                : strcmp(entities[room->entity].type, entities[measure->index].type) == 0;
        for (int j = 0; counts && j < cells->count; j++)
            if (strewi_plan_steps(plan, cells->items[j]) >= 0)
                least = min_int(least, strewi_plan_steps(plan, cells->items[j]));
    }
    return least < INT32_MAX ? (double)least : (double)NAN;
}

static double value_of(const Trial *trial, const Measure *measure) {
    const Ruleset *ruleset = trial->search->ruleset;
    const Level *level = &trial->level;
    const LevelLayout *layout = &level->layout;
    int count = 0;
    switch (measure->kind) {
    case MEASURE_ROUTE:
        return max_int(layout->route.count - 1, 0);
    case MEASURE_BACKTRACKING:
        return layout->backtracking;
    case MEASURE_DEAD_ENDS:
        return layout->dead_ends;
    case MEASURE_ROOMS:
        return layout->rooms.count;
    case MEASURE_LOCKS:
        return layout->locks.count;
    case MEASURE_CELLS:
        for (int i = 0; i < layout->cell_count; i++)
            count += (layout->cells[i] & CELL_OPEN) != 0;
        return count;
    case MEASURE_WARNINGS:
        return trial->warnings;
    case MEASURE_PLACEMENTS:
        return (double)level->placement_count;
    case MEASURE_TRIANGLES:
        return (double)trial->load.total.triangles;
    case MEASURE_DRAW_CALLS:
        return (double)trial->load.total.draw_calls;
    case MEASURE_DATA:
        return level->totals[measure->index];
    case MEASURE_ENTITY:
        return (double)trial->placed[measure->index];
    case MEASURE_ROOM:
        return trial->rooms[measure->index];
    case MEASURE_ROOM_TYPE:
        for (int i = 0; i < trial->plan->rooms.count; i++)
            count += strcmp(ruleset->entities[trial->plan->rooms.items[i].entity].type,
                            ruleset->entities[measure->index].type) == 0;
        return count;
    case MEASURE_NODE_DEPTH:
    case MEASURE_ROOM_DEPTH:
    case MEASURE_TYPE_DEPTH:
        return depth_of(trial->plan, measure);
    default:
        return 0; /* MEASURE_RULE is filled in from the rule's report */
    }
}

static int find_measure(Arena *arena, const SeedSearch *search, const char *prefix, const char *name) {
    return table_get(&search->measure_indices, hash_name(strewi_format(arena, "%s%s", prefix, name)));
}

/* The first fault fails the seed, in words that let the seeds with the same one be counted together. */
static bool walk_seed(Arena *arena, Diagnostics *diagnostics, const Trial *trial, const Retained *retained) {
    WalkRequest request = {
        trial->search->ruleset, trial->plan,
        &trial->level,          retained->chunks.items,
        retained->chunks.count, {.threads = 1, .progress = trial->progress, .context = trial->context}};
    const Walk *walk = strewi_walk(arena, diagnostics, &request);
    return walk && (!walk->faults.count ||
                    strewi_error(diagnostics, walk->faults.items[0].location, "%s", walk->faults.items[0].summary));
}

static bool try_seed(Arena *arena, Diagnostics *diagnostics, void *context) {
    Trial *trial = context;
    const SeedSearch *search = trial->search;
    const Ruleset *ruleset = search->ruleset;
    const StrewCookOptions *options = &search->options.cook;
    CookRequest request = {trial->seed,         1,
                           options->has_tile,   options->tile_x,
                           options->tile_z,     search->options.plan_only,
                           trial->progress,     trial->context,
                           .plan = &trial->plan};
    if (search->options.walk) {
        request.retained = ALLOCATE(arena, Retained, 1);
        request.retained->arena = arena;
    }
    trial->placed = ALLOCATE(arena, int64_t, ruleset->entity_count);
    trial->rooms = ALLOCATE(arena, int, ruleset->entity_count);
    if (!strewi_cook(arena, diagnostics, ruleset, &request, (Sink){trial, accept_level, count_chunk}, &trial->level,
                     &trial->reports) ||
        (search->options.walk && !walk_seed(arena, diagnostics, trial, request.retained)))
        return false;
    trial->warnings = diagnostics->count;
    const Plan *plan = trial->plan;
    for (int i = 0; i < plan->rooms.count; i++)
        trial->rooms[plan->rooms.items[i].entity]++;
    for (int i = 0; i < search->measures.count; i++) {
        trial->values[i] =
            measure_is_used(&search->measures.items[i]) ? value_of(trial, &search->measures.items[i]) : 0;
        trial->absences[i] = NULL;
    }
    for (int i = 0; i < trial->reports.count; i++) {
        const RuleReport *report = &trial->reports.items[i];
        int index = find_measure(arena, search, "rule.", report->rule);
        if (index >= 0)
            trial->values[index] = (double)report->placed;
    }
    for (int i = 0; i < plan->absences.count; i++) {
        Absence absence = plan->absences.items[i];
        int index = find_measure(arena, search, "room.", ruleset->entities[absence.entity].level.name);
        if (index >= 0 && !trial->rooms[absence.entity])
            trial->absences[index] = absence.reason;
    }
    return true;
}

bool strewi_seeds_measure(const SeedSearch *search, int64_t seed, Diagnostics *diagnostics, double *values,
                          const char **absences, bool (*progress)(void *context, double share), void *context) {
    Trial trial = {search, seed, values, .absences = absences, .progress = progress, .context = context};
    Arena *arena = strewi_call_in_arena(diagnostics, try_seed, &trial);
    bool cooked = arena != NULL;
    strewi_arena_destroy(arena);
    return cooked;
}

const LevelLayout *strewi_seeds_layout(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int64_t seed,
                                       bool (*progress)(void *context, double share), void *context) {
    CookRequest request = {seed, 1, .plan_only = true, .progress = progress, .context = context};
    Level *level = ALLOCATE(arena, Level, 1);
    return strewi_cook(arena, diagnostics, ruleset, &request, (Sink){.begin = accept_level}, level, &(RuleReports){0})
               ? &level->layout
               : NULL;
}
