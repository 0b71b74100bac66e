/* Steps that several commands take. */
#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>

/* A level file must hold its seed exactly, as a JSON number. */
#define LARGEST_SEED 9007199254740991

void print_diagnostics(const Arguments *arguments) {
    for (int i = 0; i < strew_diagnostic_count(arguments->diagnostics); i++)
        fputs(strew_diagnostic(arguments->diagnostics, i).text, stderr);
    strew_diagnostics_clear(arguments->diagnostics);
}

int print_text(char *text) {
    if (!text)
        return EXIT_WRONG_INPUT;
    fputs(text, stdout);
    strew_text_free(text);
    return EXIT_DONE;
}

StrewRuleset *load_ruleset(const Arguments *arguments) {
    StrewLoadOptions options;
    options.sets = arguments_all(arguments, "--set", &options.set_count);
    return strew_load_file(arguments_operand(arguments, 0), &options, arguments->diagnostics);
}

static bool parse_tile(const char *text, StrewCookOptions *options) {
    char *comma, *end;
    long x = strtol(text, &comma, 10), z = strtol(comma + (*comma == ','), &end, 10);
    options->tile_x = (int)x;
    options->tile_z = (int)z;
    return comma > text && *comma == ',' && end > comma + 1 && !*end && x > -1000000 && x < 1000000 && z > -1000000 &&
           z < 1000000;
}

bool read_cook_options(const Arguments *arguments, StrewCookOptions *options) {
    const char *tile = arguments_value(arguments, "--tile");
    int64_t threads = 0;
    *options = (StrewCookOptions){.has_seed = arguments_value(arguments, "--seed") != NULL, .has_tile = tile != NULL};
    if (!arguments_integer(arguments, "--seed", -LARGEST_SEED, LARGEST_SEED, &options->seed) ||
        !arguments_integer(arguments, "--threads", 1, 1024, &threads))
        return false;
    options->threads = (int)threads;
    return !tile || parse_tile(tile, options) ||
           !wrong_call(arguments, "--tile takes X,Z, two whole numbers under a million, not \"%s\"", tile);
}
