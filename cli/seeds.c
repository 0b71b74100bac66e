#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Moves an option's values into `*spare`, as arguments_all holds one list at a time. */
static const char *const *keep_values(const Arguments *arguments, const char *name, const char ***spare, int *count) {
    const char *const *values = arguments_all(arguments, name, count);
    memcpy((void *)*spare, (const void *)values, (size_t)*count * sizeof *values);
    *spare += *count;
    return *spare - *count;
}

static bool read_seeds_options(const Arguments *arguments, StrewSeedsOptions *options, double *allowed) {
    const char *highest = arguments_value(arguments, "--highest"), *lowest = arguments_value(arguments, "--lowest");
    int64_t count = 1000, listed = 0;
    if (!read_cook_options(arguments, &options->cook) ||
        !arguments_integer(arguments, "--count", 1, 100000000, &count) ||
        !arguments_integer(arguments, "--list", 1, 1000, &listed) ||
        !arguments_number(arguments, "--max-failures", 0, 100, allowed))
        return false;
    options->count = (int)count;
    options->listed = (int)listed;
    options->order = lowest ? lowest : highest;
    options->lowest_first = lowest != NULL;
    options->plan_only = arguments_value(arguments, "--plan-only") != NULL;
    options->walk = arguments_value(arguments, "--walk") != NULL;
    options->as_json = arguments_value(arguments, "--json") != NULL;
    return !highest || !lowest || !wrong_call(arguments, "give either --highest or --lowest");
}

/* What fails the command although the search ran, or NULL. */
static const char *find_shortfall(const StrewSeedsOptions *options, StrewSeedCounts counts, double allowed) {
    return counts.failed == options->count                    ? "every seed failed"
           : 100.0 * counts.failed > allowed * options->count ? "more seeds failed than --max-failures allows"
           : counts.unmet                                     ? "not every seed meets --require"
           : !counts.matched ? "no seed meets --where; try more with --count, or ask for less"
                             : NULL;
}

static int run_seeds(Arguments *arguments) {
    StrewSeedsOptions options = {0};
    double allowed = 100;
    if (!read_seeds_options(arguments, &options, &allowed))
        return EXIT_WRONG_CALL;
    const char **lists = calloc((size_t)arguments->count, sizeof *lists), **spare = lists;
    if (!lists)
        return EXIT_WRONG_INPUT;
    options.where = keep_values(arguments, "--where", &spare, &options.where_count);
    options.require = keep_values(arguments, "--require", &spare, &options.require_count);
    options.paths = keep_values(arguments, "-o", &spare, &options.path_count);
    StrewRuleset *ruleset = load_ruleset(arguments);
    StrewSeedCounts counts = {0};
    Progress progress;
    progress_begin(&progress, "cooking seeds", &options.cook);
    char *report = strew_seeds(ruleset, &options, &counts, arguments->diagnostics);
    progress_end(&progress);
    print_diagnostics(arguments);
    int status = print_text(report);
    const char *shortfall = status == EXIT_DONE ? find_shortfall(&options, counts, allowed) : NULL;
    if (shortfall) {
        (void)fflush(stdout);
        fprintf(stderr, "error: %s\n", shortfall);
    }
    strew_ruleset_free(ruleset);
    free((void *)lists);
    return shortfall ? EXIT_WRONG_INPUT : status;
}

static const Option seeds_options[] = {
    {"--count", "N", "how many seeds to cook; by default 1000"},
    {"--seed", "N", "the first of them; by default 0"},
    {"--where", "QUERY", "list the seeds that meet this, as in \"route >= 60\"; may be repeated"},
    {"--highest", "MEASURE", "list the seeds that have the most of this"},
    {"--lowest", "MEASURE", "list the seeds that have the least of this"},
    {"--list", "N", "how many seeds to list and draw; by default 24"},
    {"-o", "FILE", "a .svg of the listed seeds' plans, or a .csv of every seed; may be repeated"},
    {"--max-failures", "PERCENT", "exit with 1 if more than this share of the seeds fail"},
    {"--require", "QUERY", "exit with 1 unless every seed that cooks meets this; may be repeated"},
    {"--walk", NULL, "fail each seed in which `strew check --walk` finds a fault"},
    {"--plan-only", NULL, "skip the rules, which is faster but misses their unmet demands"},
    {"--json", NULL, "print the report as JSON"},
    SET_OPTION,
    {"--tile", "X,Z", "cook only this square of each world"},
    THREADS_OPTION,
    {NULL, NULL, NULL},
};

const Command seeds_command = {
    "seeds",
    "RULESET [--count N] [OPTION]...",
    "Cook many seeds: how often they fail and why, how the levels vary, and which ones meet a query.\n"
    "Measures: route, backtracking, dead_ends, rooms, locks, cells, warnings, placements, triangles,\n"
    "draw_calls, room.NAME, depth.NAME, rule.NAME, entity.NAME, data.NAME",
    1,
    1,
    seeds_options,
    "  strew seeds level.jsonc --count 10000\n"
    "  strew seeds level.jsonc --where \"route >= 60 and room.shop = 2\" -o plans.svg\n"
    "  strew seeds level.jsonc --max-failures 0 --require \"backtracking < 200\"\n",
    run_seeds};
