/* What the viewer needs to know of a ruleset, beyond the level that it cooks. */
#ifndef STREW_API_ABOUT_H
#define STREW_API_ABOUT_H

#include "registry/ruleset.h"

/* JSON: an `About` of viewer/src/level/preview.ts. Params may hold paths, so a page that is passed on goes without. */
const char *strewi_about(Arena *arena, const Ruleset *ruleset, bool with_params);

#endif
