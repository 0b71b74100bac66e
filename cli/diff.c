#include "cli/command.h"

static int run_diff(Arguments *arguments) {
    return print_text(strew_diff(arguments_operand(arguments, 0), arguments_operand(arguments, 1),
                                 arguments_value(arguments, "--json") != NULL, arguments->diagnostics));
}

static const Option diff_options[] = {
    {"--json", NULL, "list every change, as JSON"},
    {NULL, NULL, NULL},
};

const Command diff_command = {"diff",
                              "OLD.json NEW.json [--json]",
                              "Show what was added, removed, swapped, moved or changed between two level files.",
                              2,
                              2,
                              diff_options,
                              "  strew cook crypt.jsonc -o old.json\n"
                              "  strew cook crypt.jsonc -o new.json --set rules.barrels.chance=0.4\n"
                              "  strew diff old.json new.json\n",
                              run_diff};
