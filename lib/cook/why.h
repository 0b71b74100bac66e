/* Why a placement is there, or why not. Nothing is stored: the level is cooked again with a watch on. */
#ifndef STREW_LIB_COOK_WHY_H
#define STREW_LIB_COOK_WHY_H

#include "base/writer.h"
#include "lib/cook/cook.h"
#include "lib/cook/worker.h"

/* Of the targets that are not keys, only a region has a space in its name. */
static inline bool target_is_address(const char *target) {
    return strpbrk(target, ",/") && !strchr(target, ' ');
}

/* Cooks with a watch on a key or an address, or with `regions` also on a region, and returns the cook, whose `watch`
 * has the sightings. Returns NULL after an error. */
Cook *strewi_watch_target(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                          const char *target, bool regions);

/* Writes the answer for a key or an address, as text or as JSON. Returns false after an error. */
bool strewi_why(Writer *writer, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                const char *target, bool as_json);

#endif
