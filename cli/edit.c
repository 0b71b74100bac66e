#include "cli/command.h"

#include <stdio.h>
#include <string.h>

static int read_action(const Arguments *arguments, StrewEdit *edit) {
    static const struct {
        const char *name;
        StrewAction action;
        int values;
    } actions[] = {{"delete", STREW_DELETE, 0}, {"swap", STREW_SWAP, 1},  {"nudge", STREW_NUDGE, 3},
                   {"turn", STREW_NUDGE, 1},    {"pin", STREW_PIN, 0},    {"reroll", STREW_REROLL, 0},
                   {"freeze", STREW_FREEZE, 0}, {"clear", STREW_CLEAR, 0}};
    int count;
    const char *const *words = arguments_all(arguments, "", &count);
    *edit = (StrewEdit){.target = words[1], .rule = arguments_value(arguments, "--rule")};
    for (size_t i = 0; i < sizeof actions / sizeof actions[0]; i++) {
        if (strcmp(actions[i].name, words[2]) != 0)
            continue;
        if (count != 3 + actions[i].values)
            return wrong_call(arguments, "%s takes %d value%s", words[2], actions[i].values,
                              actions[i].values == 1 ? "" : "s");
        edit->action = actions[i].action;
        edit->entity = edit->action == STREW_SWAP ? words[3] : NULL;
        for (int j = 0; edit->action == STREW_NUDGE && j < actions[i].values; j++)
            if (!parse_number(words[3 + j], actions[i].values == 1 ? &edit->turn : &edit->nudge[j]))
                return wrong_call(arguments, "\"%s\" is not a number", words[3 + j]);
        return EXIT_DONE;
    }
    return wrong_call(
        arguments, "there is no action \"%s\"; use delete, swap, nudge, turn, pin, reroll, freeze or clear", words[2]);
}

static int run_edit(Arguments *arguments) {
    StrewCookOptions options;
    StrewEdit edit;
    if (!read_cook_options(arguments, &options) || read_action(arguments, &edit) != EXIT_DONE)
        return EXIT_WRONG_CALL;
    StrewRuleset *ruleset = load_ruleset(arguments);
    Progress progress;
    progress_begin(&progress, "cooking", &options);
    char *undo = strew_edit(ruleset, &options, &edit, arguments->diagnostics);
    progress_end(&progress);
    print_diagnostics(arguments);
    int status = undo ? EXIT_DONE : EXIT_WRONG_INPUT;
    if (undo)
        printf(strcmp(undo, "{}") != 0 ? "wrote %s\n" : "%s has this edit already\n",
               strew_ruleset_edits_path(ruleset));
    strew_text_free(undo);
    strew_ruleset_free(ruleset);
    return status;
}

static const Option edit_options[] = {
    {"--rule", "NAME", "edit only what this rule has at the address or in the region"},
    SEED_OPTION,
    SET_OPTION,
    {"--tile", "X,Z", "look for a key, and check the level, in this square of the world only"},
    {NULL, NULL, NULL}};

const Command edit_command = {
    "edit",
    "RULESET KEY|ADDRESS|REGION|layout ACTION [OPTION]...",
    "Change one placement or a region by hand, in the ruleset's edit file.\n"
    "For a key or an address: delete, swap ENTITY, nudge X Y Z, turn DEGREES, pin, reroll or clear.\n"
    "For a region (\"room 3,4\", \"3,4 to 6,8\" or \"shape NAME\"): freeze, reroll or clear.\n"
    "For \"layout\": freeze, which gives every seed the plan of this one, or clear.",
    3,
    6,
    edit_options,
    "  strew edit level.jsonc 03b1f09a77c2d4e5 swap Cracked\n  strew edit level.jsonc 3,4/N delete --rule torches\n  "
    "strew edit level.jsonc \"room "
    "3,4\" reroll --rule props\n",
    run_edit};
