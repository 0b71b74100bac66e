/* What a search of seeds found, as text or JSON. */
#include "tools/seeds/search.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_SHOWN_MESSAGES = 20 };

/* A measure over the seeds that cooked. */
typedef struct {
    SeedGroup min, max;
    double low, median, high; /* with 5%, 50% and 95% of the seeds at or below them */
    double mean;
    int present; /* seeds in which it is not 0 */
} Summary;

static int by_value(const void *a, const void *b) {
    double first = ((const SeedGroup *)a)->value, second = ((const SeedGroup *)b)->value;
    return (first > second) - (first < second);
}

static int commonest_first(const void *a, const void *b) {
    const SeedGroup *first = a, *second = b;
    if (first->count != second->count)
        return second->count - first->count;
    if (first->first_seed != second->first_seed)
        return first->first_seed < second->first_seed ? -1 : 1;
    int order = strcmp(first->text, second->text);
    return order || !first->place ? order : strcmp(first->place, second->place);
}

static void sort_groups(SeedGroups *groups, int (*compare)(const void *, const void *)) {
    if (groups->list.count)
        qsort(groups->list.items, (size_t)groups->list.count, sizeof(SeedGroup), compare);
}

static int cooked_count(const SeedSearch *search) {
    return search->options.count - search->counts.failed;
}

static Summary summarize(const Measure *measure) {
    const SeedGroup *groups = measure->values.list.items;
    Summary summary = {groups[0], .max = groups[measure->values.list.count - 1]};
    int64_t below = 0, total = 0;
    for (int i = 0; i < measure->values.list.count; i++)
        total += groups[i].count;
    for (int i = 0; i < measure->values.list.count; i++) {
        summary.low = 20 * below < total ? groups[i].value : summary.low;
        summary.median = 2 * below < total ? groups[i].value : summary.median;
        summary.high = 20 * below < 19 * total ? groups[i].value : summary.high;
        summary.mean += groups[i].value * groups[i].count;
        summary.present += groups[i].value != 0 ? groups[i].count : 0;
        below += groups[i].count;
    }
    summary.mean /= (double)total;
    summary.present = measure->kind >= MEASURE_NODE_DEPTH ? (int)total : summary.present;
    return summary;
}

#define ROUNDED(value) NUMBER_TEXT(floor(100 * (value) + 0.5) / 100)

/* Never rounds to 0% or 100%. */
static const char *percent(const SeedSearch *search, int count, int total) {
    double share = 100.0 * count / total;
    return count && share < 0.01            ? "<0.01%"
           : count < total && share > 99.99 ? ">99.99%"
                                            : strewi_format(search->arena, "%s%%", ROUNDED(share));
}

const char *strewi_seeds_caption(const SeedSearch *search, const ListedSeed *listed) {
    const char *caption = "";
    for (int requested = 1; requested >= 0 && !*caption; requested--)
        for (int i = 0; i < search->measures.count; i++)
            if (requested ? search->measures.items[i].is_requested : i <= MEASURE_BACKTRACKING)
                caption = strewi_format(search->arena, "%s%s%s %s", caption, *caption ? ", " : "",
                                        search->measures.items[i].name,
                                        isnan(listed->values[i]) ? "none" : NUMBER_TEXT(listed->values[i]));
    return caption;
}

static void write_messages(Writer *writer, const SeedSearch *search, const char *heading, const SeedGroups *groups) {
    if (groups->list.count)
        strewi_write_format(writer, "\n%s:\n", heading);
    for (int i = 0; i < min_int(groups->list.count, MAX_SHOWN_MESSAGES); i++) {
        const SeedGroup *group = &groups->list.items[i];
        strewi_write_format(writer, "  %d seed%s (%s), such as %" PRId64 "%s%s\n    %s\n", group->count,
                            group->count == 1 ? "" : "s", percent(search, group->count, search->options.count),
                            group->first_seed, *group->place ? ", at " : "", group->place, group->text);
    }
    if (groups->list.count > MAX_SHOWN_MESSAGES)
        strewi_write_format(writer, "  and %d more; --json lists all\n", groups->list.count - MAX_SHOWN_MESSAGES);
}

static bool is_in_table(const Measure *measure, MeasureKind table) {
    MeasureKind kind = measure->kind == MEASURE_ROOM || measure->kind == MEASURE_RULE ? measure->kind : MEASURE_ROUTE;
    return measure_is_used(measure) && kind == table;
}

static int name_width(const SeedSearch *search) {
    int width = 0;
    for (int i = 0; i < search->measures.count; i++)
        if (measure_is_used(&search->measures.items[i]))
            width = max_int(width, (int)strlen(search->measures.items[i].name));
    return min_int(width, 40);
}

static void write_figures(Writer *writer, const SeedSearch *search) {
    int width = name_width(search);
    strewi_write_format(writer, "\n%-*s %8s %8s %8s %10s %8s %8s  seeds of the least and most\n", width, "", "least",
                        "5%", "median", "mean", "95%", "most");
    for (const Measure *measure = search->measures.items; measure < search->measures.items + search->measures.count;
         measure++) {
        if (!is_in_table(measure, MEASURE_ROUTE))
            continue;
        if (!measure->values.list.count) {
            strewi_write_format(writer, "%-*s %8s\n", width, measure->name, "none");
            continue;
        }
        Summary summary = summarize(measure);
        strewi_write_format(writer, "%-*s %8s %8s %8s %10s %8s %8s", width, measure->name, ROUNDED(summary.min.value),
                            ROUNDED(summary.low), ROUNDED(summary.median), ROUNDED(summary.mean), ROUNDED(summary.high),
                            ROUNDED(summary.max.value));
        if (measure->values.list.count > 1)
            strewi_write_format(writer, "  %" PRId64 ", %" PRId64, summary.min.first_seed, summary.max.first_seed);
        write_text(writer, "\n");
    }
}

/* How often each room appears, or each rule places something. */
static void write_appearances(Writer *writer, const SeedSearch *search, MeasureKind kind) {
    int width = name_width(search), rows = 0;
    for (const Measure *measure = search->measures.items; measure < search->measures.items + search->measures.count;
         measure++) {
        if (!is_in_table(measure, kind))
            continue;
        if (!rows++)
            strewi_write_format(writer, "\n%-*s %8s %8s %8s %10s\n", width, "", "appears", "least", "most", "mean");
        Summary summary = summarize(measure);
        strewi_write_format(writer, "%-*s %8s %8s %8s %10s\n", width, measure->name,
                            percent(search, summary.present, cooked_count(search)), NUMBER_TEXT(summary.min.value),
                            NUMBER_TEXT(summary.max.value), ROUNDED(summary.mean));
        for (int i = 0; i < measure->absences.list.count; i++) {
            const SeedGroup *group = &measure->absences.list.items[i];
            strewi_write_format(writer, "  missing from %s, such as seed %" PRId64 ": %s\n",
                                percent(search, group->count, cooked_count(search)), group->first_seed, group->text);
        }
    }
}

static void write_text_report(Writer *writer, const SeedSearch *search) {
    const StrewSeedsOptions *options = &search->options;
    strewi_write_format(writer, "seeds %" PRId64 " to %" PRId64 "%s: %d cooked, %d failed (%s)\n", options->cook.seed,
                        options->cook.seed + options->count - 1, options->plan_only ? ", plans only" : "",
                        cooked_count(search), search->counts.failed,
                        percent(search, search->counts.failed, options->count));
    write_messages(writer, search, "failures", &search->failures);
    write_messages(writer, search, "warnings", &search->warnings);
    if (!cooked_count(search))
        return;
    write_figures(writer, search);
    write_appearances(writer, search, MEASURE_ROOM);
    write_appearances(writer, search, MEASURE_RULE);
    for (int i = 0; i < search->require.count; i++) {
        const Query *query = &search->require.items[i];
        strewi_write_format(writer, "%srequired %s: ", i ? "" : "\n", query->text);
        if (query->unmet.count)
            strewi_write_format(writer, "not met by %d (%s), such as seed %" PRId64 "\n", query->unmet.count,
                                percent(search, query->unmet.count, options->count), query->unmet.first_seed);
        else
            write_text(writer, "met\n");
    }
    if (!search->where.count && search->order < 0)
        return;
    strewi_write_format(writer, "\nmatching seeds: %d (%s)\n", search->counts.matched,
                        percent(search, search->counts.matched, options->count));
    for (int i = 0; i < search->listed.count; i++)
        strewi_write_format(writer, "  seed %" PRId64 ": %s\n", search->listed.items[i].seed,
                            strewi_seeds_caption(search, &search->listed.items[i]));
    if (search->counts.matched > search->listed.count)
        strewi_write_format(writer, "  and %d more\n", search->counts.matched - search->listed.count);
}

static void write_json_groups(Writer *writer, const char *name, const SeedGroups *groups) {
    strewi_write_format(writer, "\"%s\": [", name);
    for (int i = 0; i < groups->list.count; i++) {
        const SeedGroup *group = &groups->list.items[i];
        strewi_write_format(writer, "%s\n    {\"count\": %d, \"seed\": %" PRId64 ", \"message\": ", i ? "," : "",
                            group->count, group->first_seed);
        strewi_write_string(writer, group->text);
        if (group->place) {
            write_text(writer, ", \"place\": ");
            strewi_write_string(writer, group->place);
        }
        write_text(writer, "}");
    }
    write_text(writer, "]");
}

static void write_json_measure(Writer *writer, const Measure *measure) {
    Summary summary = summarize(measure);
    strewi_write_string(writer, measure->name);
    strewi_write_format(writer,
                        ": {\"least\": %s, \"low\": %s, \"median\": %s, \"mean\": %s, \"high\": %s, \"most\": %s, "
                        "\"least_seed\": %" PRId64 ", \"most_seed\": %" PRId64 ", \"appears\": %d",
                        NUMBER_TEXT(summary.min.value), NUMBER_TEXT(summary.low), NUMBER_TEXT(summary.median),
                        NUMBER_TEXT(summary.mean), NUMBER_TEXT(summary.high), NUMBER_TEXT(summary.max.value),
                        summary.min.first_seed, summary.max.first_seed, summary.present);
    if (measure->kind == MEASURE_ROOM) {
        write_text(writer, ", ");
        write_json_groups(writer, "missing", &measure->absences);
    }
    write_text(writer, "}");
}

static void write_json_report(Writer *writer, const SeedSearch *search) {
    strewi_write_format(writer, "{\"first\": %" PRId64 ", \"count\": %d, \"failed\": %d, \"matched\": %d,\n ",
                        search->options.cook.seed, search->options.count, search->counts.failed,
                        search->counts.matched);
    write_json_groups(writer, "failures", &search->failures);
    write_text(writer, ",\n ");
    write_json_groups(writer, "warnings", &search->warnings);
    write_text(writer, ",\n \"measures\": {");
    for (int i = 0, written = 0; i < search->measures.count; i++)
        if (search->measures.items[i].values.list.count) {
            write_text(writer, written++ ? ",\n  " : "\n  ");
            write_json_measure(writer, &search->measures.items[i]);
        }
    write_text(writer, "},\n \"required\": [");
    for (int i = 0; i < search->require.count; i++) {
        const Query *query = &search->require.items[i];
        write_text(writer, i ? ", {\"query\": " : "{\"query\": ");
        strewi_write_string(writer, query->text);
        strewi_write_format(writer, ", \"unmet\": %d, \"seed\": %s}", query->unmet.count,
                            query->unmet.count ? strewi_format(search->arena, "%" PRId64, query->unmet.first_seed)
                                               : "null");
    }
    write_text(writer, "],\n \"seeds\": [");
    for (int i = 0; i < search->listed.count; i++)
        strewi_write_format(writer, "%s%" PRId64, i ? ", " : "", search->listed.items[i].seed);
    write_text(writer, "]}\n");
}

void strewi_seeds_report(Writer *writer, SeedSearch *search) {
    sort_groups(&search->failures, commonest_first);
    sort_groups(&search->warnings, commonest_first);
    for (int i = 0; i < search->measures.count; i++) {
        sort_groups(&search->measures.items[i].values, by_value);
        sort_groups(&search->measures.items[i].absences, commonest_first);
    }
    (search->options.as_json ? write_json_report : write_text_report)(writer, search);
}
