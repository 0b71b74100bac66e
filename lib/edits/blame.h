/* Finding the hand edit that a level fails by. */
#ifndef STREW_LIB_EDITS_BLAME_H
#define STREW_LIB_EDITS_BLAME_H

#include "lib/cook/cook.h"

/* For a cook that has just failed with the errors from `first` on: if the level cooks without its edits, adds an error
 * at the one that it fails by. That takes a cook for each halving of the edits. */
void strewi_edits_blame(Arena *arena, Diagnostics *diagnostics, int first, const Ruleset *ruleset,
                        const CookRequest *request);

#endif
