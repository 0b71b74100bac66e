#include "cli/command.h"

#include <stdio.h>

static int run_kit(Arguments *arguments) {
    const char *path = arguments_value(arguments, "-o");
    char *draft = strew_kit(arguments_operand(arguments, 0), path, arguments->diagnostics);
    print_diagnostics(arguments);
    if (!draft || !path)
        return print_text(draft);
    strew_text_free(draft);
    printf("%s: drafted; check what it marks as guessed, then include it in a ruleset\n", path);
    return EXIT_DONE;
}

static const Option kit_options[] = {{"-o", "FILE", "save the draft as this new file; otherwise it is printed"},
                                     {NULL, NULL, NULL}};

const Command kit_command = {"kit",
                             "FOLDER [-o FILE]",
                             "Draft a kit description from a folder of .glb or .gltf pieces.\n"
                             "Sizes are measured. Kinds, pivots, fronts and open sides are guessed from shapes and "
                             "colours.",
                             1,
                             1,
                             kit_options,
                             "  strew kit downloads/dungeon -o dungeon.kit.jsonc\n",
                             run_kit};
