#include "cli/command.h"

#include "cli/interrupt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Command *const commands[] = {
    &init_command, &cook_command, &view_command,  &check_command,   &diff_command,   &kit_command,
    &why_command,  &edit_command, &seeds_command, &pattern_command, &schema_command, NULL,
};

static void print_overview(FILE *stream) {
    fputs("Strew turns a ruleset and a glTF kit into a level.\n\nusage: strew COMMAND ...\n\n", stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-8s %.*s\n", (*command)->name, (int)strcspn((*command)->summary, "\n"),
                (*command)->summary);
    fputs("\nstrew COMMAND --help shows a command's options and examples, and strew --version the version.\n"
          "Exit status: 0 done, 1 the input is wrong or cannot be met, 2 the call is wrong.\n",
          stream);
}

static const Command *find_command(const char *name) {
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static int run(const Command *command, int count, char **words) {
    const char **lists = calloc(3 * (size_t)count + 3, sizeof *lists);
    Arguments arguments = {command, 0, lists, .diagnostics = strew_diagnostics_create()};
    int status = EXIT_WRONG_INPUT;
    if (lists && arguments.diagnostics) {
        arguments.values = lists + count + 1;
        arguments.matches = arguments.values + count + 1;
        status = arguments_parse(&arguments, count, words);
        status = status < 0 ? command->run(&arguments) : status;
        print_diagnostics(&arguments);
    } else {
        fputs("error: there is not enough memory\n", stderr);
    }
    strew_diagnostics_free(arguments.diagnostics);
    free((void *)lists);
    if (fflush(stdout) == 0 || status != EXIT_DONE)
        return status;
    fputs("error: cannot write to standard output\n", stderr);
    return EXIT_WRONG_INPUT;
}

int main(int count, char **words) {

    interrupt_install();
    const char *name = count > 1 ? words[1] : "";
    if (strcmp(name, "--version") == 0) {
        printf("strew %s\n", strew_version());
        return EXIT_DONE;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        const Command *topic = count > 2 ? find_command(words[2]) : NULL;
        topic ? print_help(topic) : print_overview(stdout);
        return EXIT_DONE;
    }
    const Command *command = count > 1 ? find_command(name) : NULL;
    if (command)
        return run(command, count - 2, words + 2);
    if (*name)
        fprintf(stderr, "error: there is no command \"%s\"\n\n", name);
    print_overview(stderr);
    return EXIT_WRONG_CALL;
}
