/* A level file, read back. */
#ifndef STREW_LEVEL_READ_H
#define STREW_LEVEL_READ_H

#include "level/level.h"

/* Entities have no model, surface or materials, `mesh` is as seen from the file's folder, and rooms and zones have
 * their entity's colour. The hash, count and totals are worked out afresh. */
typedef struct {
    Level level;
    ARRAY(Chunk) chunks;
    const uint64_t *surfaces; /* by entity, a hash of the triangles that the file holds; NULL if there was no file */
} LevelFile;

/* Returns NULL after an error. Warns if the file's hash is not that of its content. Unknown fields are skipped. */
const LevelFile *strewi_level_read(Arena *arena, Diagnostics *diagnostics, const char *path);

#endif
