/* Following symbolic links by hand, which a rename does not do. */
#ifndef STREW_BASE_FILES_LINKS_H
#define STREW_BASE_FILES_LINKS_H

#include "base/arena.h"

/* The path of the file that a write to `path` would reach: `path` itself unless its last part is a link. That file
 * need not exist, nor its folder. Returns NULL, with errno set, if the links form a ring or may not be followed. */
const char *strewi_links_follow(Arena *arena, const char *path);

#endif
