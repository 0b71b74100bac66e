/* A plan in a few bytes. A cook is repeatable, so a blob holds no cells: only the seed, a draft's moves, and hashes
 * that tell whether the other end has the same ruleset and geometry, and came to the same level. */
#ifndef STREW_LIB_BLOB_BLOB_H
#define STREW_LIB_BLOB_BLOB_H

#include "lib/plan/draft/draft.h"

typedef struct {
    int64_t seed;
    uint64_t level_hash;   /* 0 if it is not known */
    Moves moves;           /* after those that the ruleset has, each by the index of its offer */
    bool geometry_differs; /* of one that was read: it was made with other meshes or shape files */
} Blob;

size_t strewi_blob_size(const Blob *blob);
/* Writes that many bytes, the same on every platform. */
void strewi_blob_write(uint8_t *bytes, const Ruleset *ruleset, const Blob *blob);
/* Returns false after an error: the bytes are damaged, or were written for another ruleset. */
bool strewi_blob_read(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const uint8_t *bytes, size_t size,
                      Blob *blob);

#endif
