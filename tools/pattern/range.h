/* Fitting patterns to every length of a range. */
#ifndef STREW_TOOLS_PATTERN_RANGE_H
#define STREW_TOOLS_PATTERN_RANGE_H

#include "base/text/writer.h"
#include "grammar/fit.h"

static inline const char *name_of(const Piece *piece) {
    return piece->item ? piece->item->name : "filler";
}

/* Summarises the fits from the request's length to `last`, both included. Lengths are micrometres, and a `step` of 0
 * picks a default for the range. Returns false after an error. */
bool strewi_pattern_range(Writer *writer, Diagnostics *diagnostics, FitRequest request, int64_t last, int64_t step,
                          bool as_json);

#endif
