/* Describing every field of rulesets and edit files, from the tables that read them. */
#ifndef STREW_TOOLS_SCHEMA_SCHEMA_H
#define STREW_TOOLS_SCHEMA_SCHEMA_H

#include "base/diagnostics.h"
#include "base/text/writer.h"
#include "strew.h"

/* Writes the text of strew_schema, and saves it unless `path` is NULL. Returns false after an error. */
bool strewi_write_schema(Writer *writer, Diagnostics *diagnostics, StrewSchemaForm form, const char *path);

#endif
