#include "exporters/spool.h"

#include "base/file.h"

#include <errno.h>

enum { LARGEST_IN_MEMORY = 1 << 19, COPIED_AT_ONCE = 1 << 17 };

bool strewi_spool_settle(const Export *export, Writer *spool) {
    if (spool->file || spool->used <= LARGEST_IN_MEMORY)
        return true;
    spool->file = strewi_outputs_scratch(export->outputs, export->path);
    return spool->file != NULL;
}

static void put(Writer *to, int64_t offset, const char *bytes, size_t size) {
    if (offset == writer_size(to))
        strewi_write(to, bytes, size);
    else
        strewi_writer_patch(to, offset, bytes, size);
}

void strewi_spool_copy(Writer *to, int64_t offset, Writer *from, int64_t size) {
    if (!from->file) {
        put(to, offset, from->bytes, (size_t)size);
        return;
    }
    Arena *scratch = strewi_arena_create(from->arena);
    char *piece = ALLOCATE(scratch, char, COPIED_AT_ONCE);
    strewi_writer_flush(from);
    for (int64_t done = 0; done < size && !from->error && !to->error; done += COPIED_AT_ONCE) {
        size_t length = size - done < COPIED_AT_ONCE ? (size_t)(size - done) : COPIED_AT_ONCE;
        if (strewi_file_seek(from->file, done) && fread(piece, 1, length, from->file) == length &&
            strewi_file_seek(from->file, from->flushed))
            put(to, offset + done, piece, length);
        else
            from->error = EIO;
    }
    to->error = to->error ? to->error : from->error;
    strewi_arena_destroy(scratch);
}
