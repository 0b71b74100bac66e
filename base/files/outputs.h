/* The files of one export. Each is written under a temporary name, and none replaces an older file until all are
 * whole. Whatever was not committed is deleted with the arena.
 *
 * A symbolic link stays, and the file that it leads to is replaced. A replaced file keeps its permissions. */
#ifndef STREW_BASE_FILES_OUTPUTS_H
#define STREW_BASE_FILES_OUTPUTS_H

#include "base/text/text.h"
#include "base/text/writer.h"

typedef struct {
    const char *path, *temporary;
    const char *target; /* `path`, or where its links lead */
    bool *is_disowned;  /* `temporary` was never made, or has been moved to `target` */
    Writer writer;
} Output;

/* Set the first three fields and zero the rest. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Names inputs; /* files that must not be overwritten */
    ARRAY(Output *) files;
    Writer *memory; /* if set, it takes the place of a format's one file */
} Outputs;

/* Starts a file, making its folder if need be. Returns NULL after an error: the path is an input, is taken by another
 * output, is read-only, or cannot be written. */
Writer *strewi_outputs_open(Outputs *outputs, const char *path);
/* Ends a file early, so that an export of thousands keeps few open. A failure is reported by the commit. */
void strewi_outputs_close(Writer *writer);
/* A file beside `path` to write and read back, which is deleted with the arena. Returns NULL after an error. */
FILE *strewi_outputs_scratch(Outputs *outputs, const char *path);
/* Puts every file in its place. Returns false after an error. */
bool strewi_outputs_commit(Outputs *outputs);

/* Saves what a writer holds in memory as a file, unless that is one of `inputs`. Returns false after an error. */
bool strewi_save(const Writer *text, Diagnostics *diagnostics, Names inputs, const char *path);

#endif
