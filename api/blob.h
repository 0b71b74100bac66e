/* What cooking from a blob and resuming a draft share. */
#ifndef STREW_API_BLOB_H
#define STREW_API_BLOB_H

#include "api/objects.h"
#include "lib/blob/blob.h"

/* Cooks the blob's seed and moves into a level that keeps its chunks, and checks its hashes. `earlier` and `options`
 * may be NULL. Returns NULL after an error. */
StrewLevel *strewi_blob_cook(Arena *arena, Diagnostics *diagnostics, const StrewLevel *earlier, const Ruleset *ruleset,
                             const Blob *blob, const StrewCookOptions *options);

#endif
