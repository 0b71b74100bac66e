/* A file that stands in for a missing one, so that a build tool has something to follow. */
#ifndef STREW_BASE_FILES_PLACEHOLDER_H
#define STREW_BASE_FILES_PLACEHOLDER_H

#include "base/arena.h"

/* Creates the file at `path`, or where its links lead, with `text` in it. It appears whole, never replaces a file, and
 * is dated to just before the last change of its folder. Any number of threads and processes may try at once. Returns
 * the path to follow: `path` if a file is there now, or else the nearest folder, which changes when one is made. */
const char *strewi_placeholder_create(Arena *arena, const char *path, const char *text);

#endif
