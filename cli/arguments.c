/* Reading the command line. */
#include "cli/command.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int wrong_call(const Arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\nusage: strew %s %s; see strew %s --help\n", arguments->command->name,
            arguments->command->operands, arguments->command->name);
    return EXIT_WRONG_CALL;
}

void print_help(const Command *command) {
    printf("usage: strew %s %s\n\n%s\n", command->name, command->operands, command->summary);
    for (const Option *option = command->options; option && option->name; option++)
        printf("%s  %s %-*s %s\n", option == command->options ? "\noptions:\n" : "", option->name,
               20 - (int)strlen(option->name), option->value ? option->value : "", option->help);
    printf("\nexamples:\n%s", command->examples);
}

static const Option *find_option(const Command *command, const char *word, size_t length) {
    for (const Option *option = command->options; option && option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, word, length) == 0)
            return option;
    return NULL;
}

int arguments_parse(Arguments *arguments, int count, char **words) {
    const Command *command = arguments->command;
    int operands = 0;
    for (int i = 0, options_ended = false; i < count; i++) {
        const char *word = words[i], *name = "", *value = word;
        /* A negative number, or an address that starts with one, is an operand. */
        bool is_option = !options_ended && word[0] == '-' && word[1] && (word[1] < '0' || word[1] > '9');
        if (is_option && strcmp(word, "--") == 0) {
            options_ended = true;
            continue;
        }
        if (is_option && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)) {
            print_help(command);
            return EXIT_DONE;
        }
        if (is_option) {
            size_t length = strcspn(word, "=");
            const Option *option = find_option(command, word, length);
            if (!option)
                return wrong_call(arguments, "%s has no option %.*s", command->name, (int)length, word);
            if (option->value ? !word[length] && i + 1 == count : word[length])
                return wrong_call(arguments, option->value ? "%s needs a value" : "%s takes no value", option->name);
            name = option->name;
            value = !option->value ? "" : word[length] ? word + length + 1 : words[++i];
        } else if (++operands > command->max_operands) {
            return wrong_call(arguments, "\"%s\" is one argument too many", word);
        }
        arguments->names[arguments->count] = name;
        arguments->values[arguments->count++] = value;
    }
    return operands < command->min_operands ? wrong_call(arguments, "an argument is missing") : -1;
}

const char *const *arguments_all(const Arguments *arguments, const char *name, int *count) {
    *count = 0;
    for (int i = 0; i < arguments->count; i++)
        if (strcmp(arguments->names[i], name) == 0)
            arguments->matches[(*count)++] = arguments->values[i];
    return arguments->matches;
}

const char *arguments_value(const Arguments *arguments, const char *name) {
    for (int i = arguments->count - 1; i >= 0; i--)
        if (strcmp(arguments->names[i], name) == 0)
            return arguments->values[i];
    return NULL;
}

const char *arguments_operand(const Arguments *arguments, int index) {
    for (int i = 0; i < arguments->count; i++)
        if (!*arguments->names[i] && !index--)
            return arguments->values[i];
    return NULL;
}

bool arguments_integer(const Arguments *arguments, const char *name, int64_t min, int64_t max, int64_t *value) {
    const char *text = arguments_value(arguments, name);
    if (!text)
        return true;
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return (*text && !*end && !errno && *value >= min && *value <= max) ||
           !wrong_call(arguments, "%s takes a whole number from %.0f to %.0f, not \"%s\"", name, (double)min,
                       (double)max, text);
}

bool parse_number(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return *text && !*end && isfinite(*value);
}

bool arguments_number(const Arguments *arguments, const char *name, double min, double max, double *value) {
    const char *text = arguments_value(arguments, name);
    return !text || (parse_number(text, value) && *value >= min && *value <= max) ||
           !wrong_call(arguments, "%s takes a number from %g to %g, not \"%s\"", name, min, max, text);
}
