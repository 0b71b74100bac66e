/* What the commands share. A command is a file here and a row in main.c. */
#ifndef STREW_CLI_COMMAND_H
#define STREW_CLI_COMMAND_H

#include "strew.h"

enum { EXIT_DONE, EXIT_WRONG_INPUT, EXIT_WRONG_CALL };

typedef struct {
    const char *name;  /* "--seed" */
    const char *value; /* its value's name in the help, or NULL if it takes none */
    const char *help;
} Option;

/* A parsed command line. */
typedef struct {
    const struct Command *command;
    int count;
    const char **names, **values;  /* for each argument; the name is "" for one that is not an option */
    const char **matches;          /* scratch for arguments_all */
    StrewDiagnostics *diagnostics; /* printed when the command ends */
} Arguments;

typedef struct Command {
    const char *name, *operands, *summary;
    int min_operands, max_operands;
    const Option *options; /* ends with a NULL name */
    const char *examples;
    int (*run)(Arguments *arguments);
} Command;

extern const Command view_command;
extern const Command why_command, edit_command;
extern const Command cook_command, check_command, pattern_command;
extern const Command kit_command;
extern const Command diff_command;
extern const Command seeds_command, init_command, schema_command;

#define SEED_OPTION                                                                                                    \
    { "--seed", "N", "use this seed in place of the ruleset's" }
#define SET_OPTION                                                                                                     \
    { "--set", "a.b=JSON", "change one field of the ruleset; may be repeated" }
#define THREADS_OPTION                                                                                                 \
    { "--threads", "N", "how many threads to use; by default one for each core" }

/* Fills in the arguments after the command's name. Returns an exit status if the command should not run, else -1. */
int arguments_parse(Arguments *arguments, int count, char **words);
/* The last value of an option, "" for one without a value, or NULL if it was not given. */
const char *arguments_value(const Arguments *arguments, const char *name);
/* Every value of an option, or with "" the operands. The list is valid until the next call. */
const char *const *arguments_all(const Arguments *arguments, const char *name, int *count);
const char *arguments_operand(const Arguments *arguments, int index);
/* These leave `value` alone if the option was not given. They return false after a message. */
bool arguments_integer(const Arguments *arguments, const char *name, int64_t min, int64_t max, int64_t *value);
bool arguments_number(const Arguments *arguments, const char *name, double min, double max, double *value);
/* Reads a whole text as a finite number. */
bool parse_number(const char *text, double *value);
/* Says what is wrong with the call. Returns EXIT_WRONG_CALL. */
int wrong_call(const Arguments *arguments, const char *format, ...);
void print_help(const Command *command);

/* Prints the diagnostics so far to standard error, and clears them. */
void print_diagnostics(const Arguments *arguments);
/* Prints and frees a call's text. Returns the exit status, which is for wrong input if the text is NULL. */
int print_text(char *text);
/* Loads the first operand, with any --set. */
StrewRuleset *load_ruleset(const Arguments *arguments);
/* Reads --seed, --threads and --tile. Returns false after a message. */
bool read_cook_options(const Arguments *arguments, StrewCookOptions *options);

/* A line on standard error that counts up during a long job, if that is a terminal. */
typedef struct {
    const char *what;
    int64_t start_time, next_time;
    bool is_shown;
} Progress;

/* Hooks it into the options; with a NULL `what` it shows nothing. It must last until progress_end, which wipes the
 * line. Between the two, Ctrl+C cancels the job, which so removes its unfinished files, and progress_end then ends the
 * program. Any thread may call them. */
void progress_begin(Progress *progress, const char *what, StrewCookOptions *options);
void progress_end(const Progress *progress);

#endif
