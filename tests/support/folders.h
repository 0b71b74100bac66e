/* Folders in tests. */
#ifndef STREW_TESTS_SUPPORT_FOLDERS_H
#define STREW_TESTS_SUPPORT_FOLDERS_H

#include "base/arena.h"

/* Makes a folder, or removes all that an earlier run left in it. */
void must_empty(Arena *arena, const char *folder);
/* The names in a folder, sorted, each with a space after it. */
const char *listing_of(Arena *arena, const char *folder);

#endif
