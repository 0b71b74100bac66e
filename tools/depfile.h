/* A ruleset's inputs as a rule for Make and Ninja. */
#ifndef STREW_TOOLS_DEPFILE_H
#define STREW_TOOLS_DEPFILE_H

#include "base/text/writer.h"
#include "registry/ruleset.h"
#include "strew.h"

/* The arguments of strew_depfile. */
typedef struct {
    const Ruleset *ruleset;
    const char *path;
    const char *const *targets;
    int target_count;
    StrewDepfileReader reader;
} Depfile;

/* Builds the text in `writer` and saves it. Returns false after an error. */
bool strewi_write_depfile(Writer *writer, Diagnostics *diagnostics, const Depfile *depfile);

#endif
