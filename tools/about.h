/* What the viewer needs to know of a ruleset, beyond the level that it cooks. */
#ifndef STREW_TOOLS_ABOUT_H
#define STREW_TOOLS_ABOUT_H

#include "registry/ruleset.h"

/* JSON: an `About` of viewer/src/level/preview.ts. Params may hold private paths, so an exported page
 * leaves them out. */
const char *strewi_about(Arena *arena, const Ruleset *ruleset, bool with_params);

#endif
