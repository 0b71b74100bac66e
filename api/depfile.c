/* A ruleset's inputs as a rule for Make and Ninja. */
#include "api/objects.h"
#include "base/file.h"
#include "base/placeholder.h"

typedef struct {
    const Ruleset *ruleset;
    const char *path;
    const char *const *targets;
    int target_count;
    StrewDepfileReader reader;
} Depfile;

/* Both take a backslash before a space, # or colon, and $$ for a dollar. Other signs mean something only to Make, and
 * Ninja keeps a backslash before them. Make looks for = and ; before it expands anything, so a call hides them. */
static void write_path(Writer *writer, StrewDepfileReader reader, const char *path, bool is_target) {
    path = strewi_path_join(writer->arena, "", path);
    bool for_make = reader != STREW_NINJA;
    for (const char *letter = path; *letter; letter++) {
        bool is_drive = letter == path + 1 && letter[1] == '/';
        if (for_make && (*letter == '=' || *letter == ';')) {
            write_text(writer, *letter == '=' ? "$(strip =)" : "$(strip \\;)");
            continue;
        }
        if (*letter == ' ' || *letter == '#' || (*letter == ':' && !is_drive) ||
            (for_make && *letter == (is_target ? '%' : '|')) || (reader == STREW_MAKE && strchr("*?[", *letter)))
            write_text(writer, "\\");
        strewi_write(writer, *letter == '$' ? "$$" : letter, *letter == '$' ? 2 : 1);
    }
}

/* Make alone can be told of a file that may come to exist. Its function would split a name at these signs. */
static bool can_await(StrewDepfileReader reader, const char *path) {
    return reader == STREW_MAKE && !strpbrk(path, "\t\r\n,(){}#:;|");
}

/* The edit file's path, if the ruleset was loaded without one; otherwise NULL. */
static const char *missing_edit_file(Arena *arena, const Ruleset *ruleset) {
    for (int i = 0; ruleset->edits.path && i < ruleset->inputs.count; i++)
        if (strcmp(ruleset->inputs.items[i], ruleset->edits.path) == 0)
            return NULL;
    return ruleset->edits.path ? strewi_path_join(arena, strewi_ruleset_base(arena, ruleset), ruleset->edits.path)
                               : NULL;
}

static bool write_depfile(Writer *writer, Diagnostics *diagnostics, const void *context) {
    const Depfile *depfile = context;
    if (depfile->path ? depfile->target_count < 1 : depfile->target_count != 0)
        return strewi_error(diagnostics, NOWHERE, "a depfile needs a path and at least one target");
    Names listed = strewi_ruleset_inputs(writer->arena, depfile->ruleset), *inputs = &listed;
    const char *edits = missing_edit_file(writer->arena, depfile->ruleset);
    bool awaits_edits = edits && can_await(depfile->reader, edits) && !strewi_file_exists(writer->arena, edits);
    /* Ninja takes a missing input for a changed one, and a folder changes with each output that is written in it. */
    if (edits && !awaits_edits)
        PUSH(writer->arena, listed, strewi_placeholder_create(writer->arena, edits, EMPTY_EDIT_FILE));
    if (!depfile->path)
        return true;
    for (int i = 0; i < depfile->target_count + inputs->count; i++)
        if (strpbrk(i < inputs->count ? inputs->items[i] : depfile->targets[i - inputs->count], "\t\r\n"))
            return strewi_error(diagnostics, NOWHERE,
                                "a depfile cannot hold a path with a tab or a line break; rename that file");
    for (int i = 0; i < depfile->target_count; i++) {
        if (strewi_file_same(writer->arena, depfile->path, depfile->targets[i]))
            return strewi_error(diagnostics, NOWHERE, "\"%s\" is an output too; give the depfile its own name",
                                depfile->path);
        write_text(writer, i ? " " : "");
        write_path(writer, depfile->reader, depfile->targets[i], true);
    }
    write_text(writer, ":");
    for (int i = 0; i < inputs->count; i++) {
        write_text(writer, " \\\n  ");
        write_path(writer, depfile->reader, inputs->items[i], false);
    }
    if (awaits_edits) {
        write_text(writer, " \\\n  $(if $(wildcard ");
        write_path(writer, STREW_MAKE, edits, false);
        write_text(writer, "),");
        write_path(writer, STREW_MAKE, edits, false);
        write_text(writer, ")");
    }
    write_text(writer, "\n");
    /* With an empty rule, an input that has gone makes Make cook again where it would stop. */
    for (int i = 0; depfile->reader != STREW_NINJA && i < inputs->count; i++) {
        write_path(writer, depfile->reader, inputs->items[i], true);
        write_text(writer, ":\n");
    }
    return strewi_save(writer, diagnostics, *inputs, depfile->path);
}

bool strew_depfile(const StrewRuleset *ruleset, const char *path, const char *const *targets, int target_count,
                   StrewDepfileReader reader, StrewDiagnostics *diagnostics) {
    char *text = ruleset ? strewi_call_for_text(diagnostics, write_depfile,
                                                &(Depfile){ruleset->ruleset, path, targets, target_count, reader})
                         : NULL;
    bool written = text != NULL;
    strew_text_free(text);
    return written;
}
