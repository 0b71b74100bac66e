/* Where a path really leads. */
#ifndef STREW_BASE_FILES_RESOLVE_H
#define STREW_BASE_FILES_RESOLVE_H

#include "base/arena.h"

/* The absolute path of an existing file or folder, with forward slashes and no links, "." or "..". An empty path is
 * the current folder. Returns NULL if nothing is there. The result is for comparing, not for messages. */
const char *strewi_path_resolve(Arena *arena, const char *path);
/* The current folder, as a path that can be opened from any other; "" if it has gone. */
const char *strewi_working_folder(Arena *arena);
/* The way from an existing folder to an existing file. Where there is none, as between two drives, `path` itself. */
const char *strewi_path_relative(Arena *arena, const char *folder, const char *path);

#endif
