#include "cli/command.h"

#include <stdio.h>

/* Unmet demands and empty rules only show in a cook, so it does one and writes nothing. */
static int run_check(Arguments *arguments) {
    StrewCookOptions options;
    if (!read_cook_options(arguments, &options))
        return EXIT_WRONG_CALL;
    StrewRuleset *ruleset = load_ruleset(arguments);
    Progress progress;
    progress_begin(&progress, "checking", &options);
    StrewLevel *level = strew_cook_to_sink(ruleset, &options, NULL, NULL, arguments->diagnostics);
    progress_end(&progress);
    int warnings = strew_diagnostic_count(arguments->diagnostics), status = level ? EXIT_DONE : EXIT_WRONG_INPUT;
    print_diagnostics(arguments);
    if (level)
        printf("%s: no errors, %d warning%s\n", arguments_operand(arguments, 0), warnings, warnings == 1 ? "" : "s");
    strew_level_free(level);
    strew_ruleset_free(ruleset);
    return status;
}

static const Option check_options[] = {
    SEED_OPTION, SET_OPTION, {"--tile", "X,Z", "check only this square of the world"}, {NULL, NULL, NULL}};

const Command check_command = {"check",
                               "RULESET [OPTION]...",
                               "Report every error and warning of a ruleset, and write nothing.",
                               1,
                               1,
                               check_options,
                               "  strew check level.jsonc\n",
                               run_check};
