/* A spool is a Writer for a part of a file that must wait for another part. It starts in memory, as {arena}, and moves
 * to a scratch file beside the output once it is large, so memory stays flat. */
#ifndef STREW_EXPORTERS_SPOOL_H
#define STREW_EXPORTERS_SPOOL_H

#include "exporters/exporter.h"

/* Call after each chunk. Returns false after an error. */
bool strewi_spool_settle(const Export *export, Writer *spool);

/* Copies the first `size` bytes of `from` to `offset` in the file `to`: its end, or over bytes that it has. The two may
 * be one writer. A failure of either is reported when `to` is committed. */
void strewi_spool_copy(Writer *to, int64_t offset, Writer *from, int64_t size);

static inline void strewi_spool_append(Writer *to, Writer *spool) {
    strewi_spool_copy(to, writer_size(to), spool, writer_size(spool));
}

#endif
