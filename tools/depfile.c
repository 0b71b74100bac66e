#include "tools/depfile.h"

#include "base/files/file.h"
#include "base/files/outputs.h"
#include "base/files/placeholder.h"

/* Make and Ninja both read a backslash before a space, # or colon, and $$ for a dollar. Other characters are special
 * only to Make, and Ninja would take a backslash before them literally. Make looks for = and ; before it expands
 * anything, so they are wrapped in $(strip). */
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

/* Only Make can depend on a file that may not exist yet, through $(wildcard), which splits a name at these characters.
 */
static bool can_use_wildcard(StrewDepfileReader reader, const char *path) {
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

bool strewi_write_depfile(Writer *writer, Diagnostics *diagnostics, const Depfile *depfile) {
    if (depfile->path ? depfile->target_count < 1 : depfile->target_count != 0)
        return strewi_error(diagnostics, NOWHERE, "a depfile needs a path and at least one target");
    Names listed = strewi_ruleset_inputs(writer->arena, depfile->ruleset), *inputs = &listed;
    const char *edits = missing_edit_file(writer->arena, depfile->ruleset);
    bool uses_wildcard = edits && can_use_wildcard(depfile->reader, edits) && !strewi_file_exists(writer->arena, edits);
    /* Ninja treats a missing input as changed, so an empty edit file is created. Depending on its folder would not do,
     * as each output written there changes the folder. */
    if (edits && !uses_wildcard)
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
    if (uses_wildcard) {
        write_text(writer, " \\\n  $(if $(wildcard ");
        write_path(writer, STREW_MAKE, edits, false);
        write_text(writer, "),");
        write_path(writer, STREW_MAKE, edits, false);
        write_text(writer, ")");
    }
    write_text(writer, "\n");
    /* An empty rule for each input makes Make cook again, instead of failing, when that input is deleted. */
    for (int i = 0; depfile->reader != STREW_NINJA && i < inputs->count; i++) {
        write_path(writer, depfile->reader, inputs->items[i], true);
        write_text(writer, ":\n");
    }
    return strewi_save(writer, diagnostics, *inputs, depfile->path);
}
