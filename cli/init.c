#include "cli/command.h"
#include "cli/interrupt.h"

#include <ctype.h>
#include <stdio.h>

static int run_init(Arguments *arguments) {
    const char *name = arguments_operand(arguments, 0), *path = arguments_value(arguments, "-o");
    name = name ? name : "dungeon";
    char *text = strew_init(name, NULL, arguments->diagnostics), usual_path[64];
    if (!text)
        return EXIT_WRONG_CALL;
    strew_text_free(text);
    (void)snprintf(usual_path, sizeof usual_path, "%s.jsonc", name);
    for (char *letter = usual_path; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    path = path ? path : usual_path;
    interrupt_hold();
    text = strew_init(name, path, arguments->diagnostics);
    interrupt_release();
    if (!text)
        return EXIT_WRONG_INPUT;
    strew_text_free(text);
    printf("%s: written; look at it with strew view, or export it with strew cook\n", path);
    return EXIT_DONE;
}

static const Option init_options[] = {{"-o", "FILE", "the new file; by default TEMPLATE.jsonc in the current folder"},
                                      {NULL, NULL, NULL}};

const Command init_command = {"init",
                              "[TEMPLATE] [-o FILE]",
                              "Write a small ruleset to start from. It needs no meshes, and overwrites nothing.\n"
                              "Templates: dungeon (the default), city, rooms, forest",
                              0,
                              1,
                              init_options,
                              "  strew init city\n  strew view city.jsonc\n",
                              run_init};
