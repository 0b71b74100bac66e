/* Seed search: cooking a range of seeds, and reporting how they fail and vary. */
#ifndef STREW_TOOLS_SEEDS_SEEDS_H
#define STREW_TOOLS_SEEDS_SEEDS_H

#include "base/text/writer.h"
#include "registry/ruleset.h"
#include "strew.h"

/* Writes the report of strew_seeds, and its files. The tile in `options` must be within the limits. `counts` may be
 * NULL. Returns false after an error. */
bool strewi_search_seeds(Writer *writer, Diagnostics *diagnostics, const Ruleset *ruleset,
                         const StrewSeedsOptions *options, StrewSeedCounts *counts);

#endif
