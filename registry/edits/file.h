/* Changing an edit file in place. Only the named entries are touched, and every comment stays. */
#ifndef STREW_REGISTRY_EDITS_FILE_H
#define STREW_REGISTRY_EDITS_FILE_H

#include "base/table.h"
#include "base/text/writer.h"

/* Set the first two fields and the source's path, then open it. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Source source;
    bool exists;
    const Json *entries; /* as the file had them */
    Table indices;
    ARRAY(Json) changes; /* new entries, with null for one to remove */
    Table change_indices;
} EditFile;

/* Returns false after an error. */
bool strewi_edit_file_open(EditFile *file);
/* The entry for a key or a region, with the changes so far; or NULL. */
const Json *strewi_edit_file_get(const EditFile *file, const char *target);
/* Notes a change. A value of type null removes the entry. Returns whether that makes a difference. */
bool strewi_edit_file_set(EditFile *file, const char *target, Json value);
/* The text that the file will have. Returns NULL after an error. */
const Source *strewi_edit_file_text(const EditFile *file);
/* Whether someone has saved the file since it was opened. */
bool strewi_edit_file_is_stale(const EditFile *file);
/* Replaces the file in one step, and writes to `undo` each changed target with [its old entry, its new one]. Returns
 * false after an error. */
bool strewi_edit_file_commit(const EditFile *file, Writer *undo);

#endif
