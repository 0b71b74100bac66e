/* What a file that is replaced must hand on, and whether it may be replaced at all. */
#ifndef STREW_BASE_FILES_PERMISSIONS_H
#define STREW_BASE_FILES_PERMISSIONS_H

#include "base/arena.h"

#include <stdio.h>

/* Whether the file exists and this user may not write to it, or it is marked so that nobody should. */
bool strewi_file_is_read_only(Arena *arena, const char *path);
/* Gives `file`, which is open at `path`, the permissions of `old_path` if that exists, and also its owner and group, as
 * far as the system allows. */
void strewi_permissions_copy(Arena *arena, const char *old_path, FILE *file, const char *path);

#endif
