#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

static int run_pattern(Arguments *arguments) {
    StrewPatternOptions options = {arguments_operand(arguments, 0), .fit = arguments_value(arguments, "--fit"),
                                   .symmetric = arguments_value(arguments, "--symmetric") != NULL,
                                   .as_json = arguments_value(arguments, "--json") != NULL};
    if (!arguments_value(arguments, "--length"))
        return wrong_call(arguments, "--length is missing");
    if (!arguments_number(arguments, "--length", 0.001, 1e6, &options.length))
        return EXIT_WRONG_CALL;
    const char *const *texts = arguments_all(arguments, "--width", &options.width_count);
    StrewWidth *widths = calloc((size_t)options.width_count + 1, sizeof *widths);
    int status = widths ? EXIT_DONE : EXIT_WRONG_INPUT;
    for (int i = 0; i < options.width_count && status == EXIT_DONE; i++) {
        char *equals = strrchr(texts[i], '=');
        if (!equals || equals == texts[i] || !parse_number(equals + 1, &widths[i].width))
            status = wrong_call(arguments, "--width takes a name and metres, as in A=2, not \"%s\"", texts[i]);
        else
            *equals = '\0'; /* the program owns its arguments */
        widths[i].name = texts[i];
    }
    options.widths = widths;
    if (status == EXIT_DONE)
        status = print_text(strew_pattern(&options, arguments->diagnostics));
    free(widths);
    return status;
}

static const Option pattern_options[] = {
    {"--length", "METRES", "the length of the run"},
    {"--width", "NAME=METRES", "the width of one item; repeat it for each"},
    {"--fit", "FIT", "stretch, whole or space"},
    {"--symmetric", NULL, "the pattern runs from each end to the middle"},
    {"--json", NULL, "print the pieces as JSON"},
    {NULL, NULL, NULL},
};

const Command pattern_command = {"pattern",
                                 "PATTERN --length L --width A=2... [OPTION]...",
                                 "Fit a pattern to a length and draw the result.",
                                 1,
                                 1,
                                 pattern_options,
                                 "  strew pattern \"[A-B]2<A*>\" --length 10.5 --width A=2 --width B=1\n",
                                 run_pattern};
