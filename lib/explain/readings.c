#include "lib/explain/readings.h"

#include "lib/cook/windows.h"
#include "lib/explain/report.h"
#include "lib/points/facts.h"

static Filter list_facts(Arena *arena, const Ruleset *ruleset) {
    unsigned sites = 0;
    for (int i = 0; i < ruleset->rules.count; i++)
        sites |= 1U << ruleset->rules.items[i].on;
    Filter facts = {0};
    for (int fact = 0; fact < FACT_NOT; fact++)
        if (strewi_fact_sites((Fact)fact) & sites)
            strewi_fact_clauses(arena, ruleset, (Fact)fact, &facts);
    return facts;
}

void strewi_facts_write(Writer *writer, const Ruleset *ruleset) {
    const Filter facts = list_facts(writer->arena, ruleset);
    write_text(writer, "[");
    for (int i = 0; i < facts.count; i++) {
        const Field *field = &strewi_filter_schema.fields[facts.items[i].fact];
        write_text(writer, i ? ",\n{\"name\":" : "{\"name\":");
        strewi_write_string(writer, facts.items[i].name);
        write_text(writer, ",\"unit\":");
        strewi_write_string(writer, field->unit ? field->unit : "");
        write_text(writer, ",\"help\":");
        strewi_write_string(writer, field->help);
        write_text(writer, "}");
    }
    write_text(writer, "]\n");
}

typedef struct {
    Arena *arena; /* of the readings */
    Readings *readings;
    Input input;
    Table text_indices;
} Gauge;

/* NaN for no text. */
static double index_of_text(Gauge *gauge, Arena *arena, const char *text) {
    if (!text)
        return NAN;
    const uint64_t id = hash_name(text);
    int index = table_get(&gauge->text_indices, id);
    if (index < 0) {
        strewi_table_set(arena, &gauge->text_indices, id, index = gauge->readings->texts.count);
        PUSH(gauge->arena, gauge->readings->texts, strewi_format(gauge->arena, "%s", text));
    }
    return index;
}

/* NaN where there is none. The row's own frame has been posed by now, so its site is read apart from it. */
static double read_row(Gauge *gauge, Arena *scratch, const Points *points, int row) {
    const Site *site = &points->sites[row];
    const Clause *clause = &gauge->input.clause;
    LoneSite lone;
    const Rows own = strewi_lone_site(&lone, points->window, points->stage, site);
    lone.host = points->hosts[row];
    if (points->columns & COLUMN_CONTACT)
        lone.contact = points->contacts[row];
    /* A message names a building by the cell at hand, which would make many of one. */
    if (clause->fact == FACT_BLOCK)
        return index_of_text(gauge, points->window->arena,
                             site->block < 0 ? NULL : strewi_format(scratch, "building %d", site->block + 1));
    const FactType type = strewi_fact_type(clause->fact);
    if (type == FACT_IS_MATCHED || type == FACT_IS_FLAG)
        return index_of_text(gauge, points->window->arena, strewi_fact_text(scratch, &own, clause));
    double value;
    strewi_fact_read(&own, &gauge->input, &value);
    return value;
}

static bool is_shown(const Points *points, int row) {
    const Pick *pick = &points->picks[row];
    return bounds_contain(&points->window->bounds, points->anchors[row]) && !(pick->flags & PICK_GONE) &&
           ((rule_makes_slabs(points->stage->rule) && !(pick->flags & PICK_PART)) ||
            scope_entity(points->scope, pick->entity)->appears);
}

static void read_rows(void *context, Points *points) {
    Gauge *gauge = context;
    Arena *scratch = strewi_arena_create(points->window->arena);
    points_need(points, COLUMN_SITE | COLUMN_ANCHOR);
    points_need(points, COLUMN_HOST);
    for (int row = 0; row < points->count; row++) {
        const double value = is_shown(points, row) ? read_row(gauge, scratch, points, row) : NAN;
        if (isnan(value))
            continue;
        PUSH(gauge->arena, gauge->readings->keys, points->keys[row]);
        PUSH(gauge->arena, gauge->readings->values, value);
    }
    strewi_arena_destroy(scratch);
}

static bool find_fact(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const char *name,
                      Clause *clause) {
    const Filter facts = list_facts(arena, ruleset);
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; i < facts.count; i++) {
        *clause = facts.items[i];
        if (strcmp(clause->name, name) == 0)
            return true;
        strewi_suggestion_offer(&suggestion, clause->name);
    }
    return strewi_error(diagnostics, NOWHERE, "no site of this ruleset has the fact \"%s\"%s", name,
                        strewi_suggestion_text(arena, &suggestion));
}

static bool read_stages(Gauge *gauge, Cook *cook, const CookRequest *request) {
    const Bounds region = strewi_request_bounds(cook->ruleset, request);
    for (int i = 0, count = cook->scope->stages.count; i < count; i++) {
        Stage *stage = &cook->scope->stages.items[i];
        if (strewi_fact_sites(gauge->input.clause.fact) >> stage->type & 1 && !stage->rule->marks_zones &&
            bounds_area(bounds_intersection(stage->bounds, region)) < INFINITY)
            strewi_stage_sweep(cook, stage, region, (Wanted){.visit = read_rows, .context = gauge});
        if (request->progress && !request->progress(request->context, (i + 1.0) / count))
            return false;
    }
    return true;
}

bool strewi_readings_take(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                          const char *name, Readings *readings) {
    Arena *scratch = strewi_arena_create(arena);
    Gauge gauge = {arena, readings, .input = {.type = INPUT_FACT}};
    if (!find_fact(scratch, diagnostics, ruleset, name, &gauge.input.clause))
        return false;
    const int errors = diagnostics->error_count;
    Cook *cook = strewi_cook_prepare(scratch, diagnostics, ruleset, request);
    if (cook)
        cook->window->goes_on = true;
    else if (diagnostics->error_count > errors)
        cook = strewi_cook_salvage(scratch, ruleset, request);
    const bool is_read = cook && read_stages(&gauge, cook, request);
    strewi_arena_destroy(scratch);
    return is_read;
}
