#include "cli/command.h"

static int run_why(Arguments *arguments) {
    StrewCookOptions options;
    if (!read_cook_options(arguments, &options))
        return EXIT_WRONG_CALL;
    StrewRuleset *ruleset = load_ruleset(arguments);
    char *answer = strew_why(ruleset, &options, arguments_operand(arguments, 1),
                             arguments_value(arguments, "--json") != NULL, arguments->diagnostics);
    bool has_failed = false;
    for (int i = 0; i < strew_diagnostic_count(arguments->diagnostics); i++)
        has_failed |= strew_diagnostic(arguments->diagnostics, i).is_error;
    print_diagnostics(arguments);
    int status = print_text(answer);
    strew_ruleset_free(ruleset);
    return has_failed ? EXIT_WRONG_INPUT : status;
}

static const Option why_options[] = {
    SEED_OPTION,
    SET_OPTION,
    {"--tile", "X,Z", "look for a key or a rule's sites in this square of the world only"},
    {"--json", NULL, "print the answer as JSON"},
    {NULL, NULL, NULL}};

const Command why_command = {
    "why",
    "RULESET KEY|ADDRESS|RULE [OPTION]...",
    "Explain a placement, what is and is not at an address, or what became of a rule's sites.\n"
    "It also answers for a level that fails to cook.\nA cell's walls are at its "
    "sides, as in 3,4/N, and its posts at its corners, as in 3,4/NW.",
    2,
    2,
    why_options,
    "  strew why level.jsonc 03b1f09a77c2d4e5\n  strew why level.jsonc 3,4/N\n  strew why level.jsonc chests\n",
    run_why};
