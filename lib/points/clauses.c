#include "lib/points/clauses.h"

#include "base/vectors.h"
#include "lib/points/evaluate.h"

KERNEL void mark_each(const double *restrict values, int count, uint8_t *restrict marks) {
    for (int i = 0; i < count; i++)
        marks[i] = values[i] != 0;
}

WIDEST_BUILD(mark_all, mark_each, (const double *values, int count, uint8_t *marks), (values, count, marks))

void strewi_clause_test(Points *points, const Clause *clause) {
    EACH_BATCH(points, batch) {
        double values[DRAWS_AT_ONCE];
        strewi_evaluate(&batch, clause->test, values);
        mark_all(values, batch.count, (uint8_t *)points->keep + batch.first);
    }
}

bool strewi_site_passes(Window *window, const Stage *stage, const Clause *clause, const Site *site, uint64_t key) {
    LoneSite lone;
    const Rows row = strewi_lone_site(&lone, window, stage, site);
    double passes;
    lone.key = key;
    strewi_evaluate(&row, clause->test, &passes);
    return passes != 0;
}

int strewi_failed_clause(Window *window, const Stage *stage, const Filter *filter, const Site *site) {
    LoneSite lone;
    const Rows row = strewi_lone_site(&lone, window, stage, site);
    for (int i = 0; i < filter->count; i++) {
        const CompiledFormula *test = filter->items[i].test;
        double passes = 1;
        if (test->formula && stage)
            lone.key = stage_key(stage, site_id(window->scope, site->address, stage->type));
        if (!test->measures_placements)
            strewi_evaluate(&row, test, &passes);
        if (passes == 0)
            return clause_step(filter, &filter->items[i]);
    }
    return -1;
}

static const char *finding_of(Arena *arena, const Rows *row, const Clause *clause, bool is_barred) {
    const char *trace;
    if (clause->fact == FACT_IF) {
        strewi_formula_trace(arena, row, clause->test, &trace);
        return trace;
    }
    const char *wanted = strewi_wanted_text(arena, row->points->scope, clause),
               *found = strewi_fact_text(arena, row, clause);
    return strewi_format(arena, "wanted %s%s, found %s", is_barred ? "anything but " : "",
                         wanted ? wanted : "one of an empty list", found ? found : "none");
}

/* Adds each fact that helps to keep a clause from passing, or with `is_barred` from failing. `name` goes unsaid. */
static const char *add_findings(Arena *arena, const char *text, const Rows *row, const Clause *clause, bool is_barred,
                                const char *name) {
    if ((fabs(strewi_formula_trace(arena, row, clause->test, NULL)) > 0) != is_barred)
        return text;
    if (clause->fact < FACT_NOT || clause->fact == FACT_IF)
        return strewi_format(arena, "%s%s%s%s", text ? text : "", text ? "; " : "",
                             clause->name == name ? "" : strewi_format(arena, "\"%s\": ", clause->name),
                             finding_of(arena, row, clause, is_barred));
    for (int i = 0; i < clause->inner.count; i++)
        text = add_findings(arena, text, row, &clause->inner.items[i], is_barred != (clause->fact == FACT_NOT), name);
    return text;
}

const char *strewi_clause_figures(Arena *arena, Points *points, int row, int step) {
    const Filter *where = &points->stage->rule->where;
    const Rows own = one_row(points, row);
    /* The last step is also that of any further clauses. */
    for (const Clause *clause = where->items + step; clause < where->items + where->count; clause++) {
        const char *findings = add_findings(arena, NULL, &own, clause, false, clause->name);
        if (findings)
            return strewi_format(arena, "it does not pass \"%s\" in \"where\" (%s)", clause->name, findings);
        if (step < STEP_CLAUSES - 1)
            break;
    }
    return NULL;
}
