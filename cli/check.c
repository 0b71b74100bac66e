#include "cli/command.h"

#include <stdio.h>

enum { MAX_PRINTED_FAULTS = 20 };

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static StrewWalk *walk_level(const Arguments *arguments, const StrewLevel *level, StrewCookOptions cook, double voxel) {
    Progress progress;
    progress_begin(&progress, "walking", &cook);
    StrewWalkOptions options = {voxel, .threads = cook.threads, .progress = cook.progress, .context = cook.context};
    options.paths = arguments_all(arguments, "-o", &options.path_count);
    StrewWalk *walk = strew_walk(level, &options, arguments->diagnostics);
    progress_end(&progress);
    return walk;
}

static void print_faults(const StrewWalk *walk) {
    for (int i = 0; i < walk->fault_count && i < MAX_PRINTED_FAULTS; i++)
        fputs(walk->faults[i].text, stderr);
    if (walk->fault_count > MAX_PRINTED_FAULTS)
        fprintf(stderr, "and %d more; -o plan.svg shows them all\n", walk->fault_count - MAX_PRINTED_FAULTS);
}

/* Unmet demands and empty rules only show in a cook, so it does one and writes no level. */
static int run_check(Arguments *arguments) {
    StrewCookOptions options;
    bool walks = arguments_value(arguments, "--walk") != NULL;
    double voxel = 0;
    if (!read_cook_options(arguments, &options) || !arguments_number(arguments, "--voxel", 0.00001, 1000, &voxel))
        return EXIT_WRONG_CALL;
    if (!walks && (voxel > 0 || arguments_value(arguments, "-o")))
        return wrong_call(arguments, "%s goes with --walk", voxel > 0 ? "--voxel" : "-o");
    StrewRuleset *ruleset = load_ruleset(arguments);
    Progress progress;
    progress_begin(&progress, "checking", &options);
    StrewLevel *level = walks ? strew_cook(ruleset, &options, arguments->diagnostics)
                              : strew_cook_to_files(ruleset, &options, NULL, 0, NULL, arguments->diagnostics);
    progress_end(&progress);
    StrewWalk *walk = level && walks ? walk_level(arguments, level, options, voxel) : NULL;
    int warnings = strew_diagnostic_count(arguments->diagnostics);
    bool passes = walks ? walk && !walk->fault_count : level != NULL;
    print_diagnostics(arguments);
    if (walk)
        print_faults(walk);
    if (passes)
        printf("%s: no errors, %d warning%s\n", arguments_operand(arguments, 0), warnings, plural(warnings));
    if (passes && walk)
        printf("the agent reaches %d goal%s%s\n", walk->goal_count, plural(walk->goal_count),
               strew_layout(level).lock_count ? ", and can walk round no lock" : "");
    strew_walk_free(walk);
    strew_level_free(level);
    strew_ruleset_free(ruleset);
    return passes ? EXIT_DONE : EXIT_WRONG_INPUT;
}

static const Option check_options[] = {
    SEED_OPTION,
    SET_OPTION,
    {"--tile", "X,Z", "check only this square of the world"},
    {"--walk", NULL, "also play the level on a navmesh of its real triangles"},
    {"-o", "FILE", "with --walk: the navmesh as a .glb or .gltf, or on the plan as a .svg; may be repeated"},
    {"--voxel", "METRES", "with --walk: the width of a voxel; by default about a seventh of the agent's radius"},
    THREADS_OPTION,
    {NULL, NULL, NULL},
};

const Command check_command = {"check",
                               "RULESET [--walk] [OPTION]...",
                               "Report every error and warning of a ruleset, and write no level.",
                               1,
                               1,
                               check_options,
                               "  strew check level.jsonc\n"
                               "  strew check level.jsonc --walk -o plan.svg\n",
                               run_check};
