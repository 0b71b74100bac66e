/* Changing an edit file in place. Only the named entries are touched, so comments and all else stay as they were typed.
 */
#ifndef STREW_REGISTRY_EDIT_FILE_H
#define STREW_REGISTRY_EDIT_FILE_H

#include "base/table.h"
#include "base/writer.h"

/* Set the first three fields, then open it. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Source source;       /* its path */
    const Json *entries; /* as the file has them now; NULL if there is no file */
    Table indices;
    Json changes; /* an object of new entries, with null for one to remove */
    int capacity;
} EditFile;

/* Returns false after an error. */
bool strewi_edit_file_open(EditFile *file);
/* The entry for a key or a region, or NULL. */
const Json *strewi_edit_file_get(const EditFile *file, const char *target);
/* Notes a change, one for each target. A value of type null removes the entry. */
void strewi_edit_file_set(EditFile *file, const char *target, Json value);
/* Replaces the file in one step, and writes to `undo` each changed target with [its old entry, its new one]. Returns
 * false after an error. */
bool strewi_edit_file_commit(EditFile *file, Writer *undo);

#endif
