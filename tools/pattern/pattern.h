/* Fitting a pattern without a ruleset, and showing the result. */
#ifndef STREW_TOOLS_PATTERN_PATTERN_H
#define STREW_TOOLS_PATTERN_PATTERN_H

#include "base/diagnostics.h"
#include "base/text/writer.h"
#include "strew.h"

/* Writes the text of strew_pattern. Returns false after an error. */
bool strewi_write_pattern(Writer *writer, Diagnostics *diagnostics, const StrewPatternOptions *options);

#endif
