/* A spool is a Writer for a part of a file that must wait for another part. It starts in memory, as {arena}, and moves
 * to a scratch file beside the output once it is large, so memory stays flat. */
#ifndef STREW_EXPORTERS_SPOOL_H
#define STREW_EXPORTERS_SPOOL_H

#include "exporters/exporter.h"

/* Call after each chunk. Returns false after an error. */
bool strewi_spool_spill(const Export *export, Writer *spool);

static inline void strewi_spool_append(Writer *to, Writer *spool) {
    strewi_write_from(to, spool, 0, writer_size(spool));
}

#endif
