#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_lengths(const Arguments *arguments, StrewPatternOptions *options) {
    const char *text = arguments_value(arguments, "--length");
    if (!text)
        return !wrong_call(arguments, "--length is missing");
    const char *dots = strstr(text, "..");
    if (!dots)
        return arguments_value(arguments, "--step")
                   ? !wrong_call(arguments, "--step needs a range, as in --length 2..20")
                   : arguments_number(arguments, "--length", 0.001, 1e6, &options->length);
    char first[32];
    (void)snprintf(first, sizeof first, "%.*s", (int)(dots - text), text);
    if (!parse_number(first, &options->length) || !parse_number(dots + 2, &options->last_length) ||
        options->length < 0.001 || options->last_length < options->length || options->last_length > 1e6)
        return !wrong_call(arguments, "a range of lengths rises from 0.001 to at most 1000000, as in 2..20; not \"%s\"",
                           text);
    return arguments_number(arguments, "--step", 0.001, 1e6, &options->step);
}

static int run_pattern(Arguments *arguments) {
    StrewPatternOptions options = {arguments_operand(arguments, 0), .fit = arguments_value(arguments, "--fit"),
                                   .symmetric = arguments_value(arguments, "--symmetric") != NULL,
                                   .as_json = arguments_value(arguments, "--json") != NULL};
    if (!read_lengths(arguments, &options))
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
    options.fallbacks = arguments_all(arguments, "", &options.fallback_count) + 1;
    options.fallback_count--;
    if (status == EXIT_DONE)
        status = print_text(strew_pattern(&options, arguments->diagnostics));
    free(widths);
    return status;
}

static const Option pattern_options[] = {
    {"--length", "METRES", "the length of the run, or a range of them, as in 2..20"},
    {"--step", "METRES", "between the lengths of a range; by default 0.01"},
    {"--width", "NAME=METRES", "the width of one item; repeat it for each"},
    {"--fit", "FIT", "stretch, whole or space"},
    {"--symmetric", NULL, "the pattern runs from each end to the middle"},
    {"--json", NULL, "print the pieces as JSON"},
    {NULL, NULL, NULL},
};

const Command pattern_command = {"pattern",
                                 "PATTERN... --length L --width A=2... [OPTION]...",
                                 "Fit a pattern to a length and draw the result, or try it over a range of lengths.\n"
                                 "Of several patterns, the first whose rigid items fit is used.",
                                 1,
                                 64,
                                 pattern_options,
                                 "  strew pattern \"[A-B]2<A*>\" --length 10.5 --width A=2 --width B=1\n"
                                 "  strew pattern \"<A>[D]<A>\" \"<A>\" --length 1..12 --width A=2 --width D=3\n",
                                 run_pattern};
