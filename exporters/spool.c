#include "exporters/spool.h"

enum { LARGEST_IN_MEMORY = 1 << 19 };

bool strewi_spool_spill(const Export *export, Writer *spool) {
    if (spool->file || spool->used <= LARGEST_IN_MEMORY)
        return true;
    spool->file = strewi_outputs_scratch(export->outputs, export->path);
    return spool->file != NULL;
}
