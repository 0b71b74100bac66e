#include "cli/command.h"
#include "cli/interrupt.h"

static int run_schema(Arguments *arguments) {
    const char *path = arguments_value(arguments, "-o");
    StrewSchemaForm form = arguments_value(arguments, "--markdown") ? STREW_REFERENCE
                           : arguments_value(arguments, "--edits")  ? STREW_EDITS_SCHEMA
                                                                    : STREW_RULESET_SCHEMA;
    interrupt_hold();
    char *text = strew_schema(form, path, arguments->diagnostics);
    interrupt_release();
    if (!text || !path)
        return print_text(text);
    strew_text_free(text);
    return EXIT_DONE;
}

static const Option schema_options[] = {
    {"-o", "FILE", "save it as this file; otherwise it is printed"},
    {"--edits", NULL, "the schema of edit files"},
    {"--markdown", NULL, "the fields of rulesets and edit files as a reference page"},
    {NULL, NULL, NULL},
};

const Command schema_command = {"schema",
                                "[OPTION]...",
                                "Print a JSON Schema, with which editors complete and check rulesets.\n"
                                "Save it, and name it in a ruleset: \"$schema\": \"./strew.schema.json\"",
                                0,
                                0,
                                schema_options,
                                "  strew schema -o strew.schema.json\n  strew schema --markdown\n",
                                run_schema};
