/* Buffered bytes and text, kept in memory or written to a file. */
#ifndef STREW_BASE_TEXT_WRITER_H
#define STREW_BASE_TEXT_WRITER_H

#include "base/text/digits.h"
#include "base/text/json.h"

#include <stdio.h>
#include <string.h>

/* A file system takes whole, aligned blocks in half the time of odd ones, which pays for copying into them. */
enum { WRITER_BLOCK_SIZE = 1 << 18 };

/* {arena} alone writes to memory: `bytes` then holds all `used` bytes. A failed write to a file sets `error` and is
 * reported when the file is committed, so callers check nothing. Writing to a file counts as work for base/pulse.h. */
typedef struct {
    Arena *arena;
    FILE *file;
    char *bytes;
    size_t used, capacity;
    int64_t flushed;  /* bytes that have left the buffer */
    int error;        /* the first errno */
    bool reserves;    /* set it to take disk space ahead once the file is large: see base/files/reserve.h */
    int64_t reserved; /* where that space ends */
} Writer;

static inline int64_t writer_size(const Writer *writer) {
    return writer->flushed + (int64_t)writer->used;
}

void strewi_writer_flush(Writer *writer);
/* Drops the first `size` bytes of the buffer, which the caller has put in their place. They still count. */
void strewi_writer_forget(Writer *writer, size_t size);

/* The parts of the next two that run when the buffer is full. */
char *strewi_writer_make_room(Writer *writer, size_t size);
void strewi_write_in_parts(Writer *writer, const void *bytes, size_t size);

/* Makes room for `size` more bytes and returns where they go. The caller then adds what it wrote to `used`. */
static inline char *strewi_writer_room(Writer *writer, size_t size) {
    return size < writer->capacity - writer->used ? writer->bytes + writer->used
                                                  : strewi_writer_make_room(writer, size);
}

/* Takes what was put in the room, up to `end`. */
static inline void writer_advance(Writer *writer, const char *end) {
    writer->used = (size_t)(end - writer->bytes);
}

/* The last byte stays in the buffer, so it can be taken back. */
static inline void strewi_write(Writer *writer, const void *bytes, size_t size) {
    if (size && size < writer->capacity - writer->used) {
        memcpy(writer->bytes + writer->used, bytes, size);
        writer->used += size;
    } else {
        strewi_write_in_parts(writer, bytes, size);
    }
}

/* Appends `size` bytes that were written to `from` at `offset`. The two may be one writer. A failure of either is
 * reported when `writer` is committed. */
void strewi_write_from(Writer *writer, Writer *from, int64_t offset, int64_t size);
/* Overwrites bytes that were written before. */
void strewi_writer_patch(Writer *writer, int64_t offset, const void *bytes, size_t size);
/* Moves everything from `offset` on up by `size` bytes. The gap holds stale bytes until it is patched. */
void strewi_writer_open_gap(Writer *writer, int64_t offset, int64_t size);

static inline void write_text(Writer *writer, const char *text) {
    strewi_write(writer, text, strlen(text));
}

static inline void write_digits(Writer *writer, uint64_t value) {
    writer_advance(writer, put_digits(strewi_writer_room(writer, WHOLE_TEXT_SIZE), value));
}

/* As printf, with no %f or %g: see strewi_format. */
void strewi_write_format(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
/* About seven significant digits: see strewi_put_number. */
void strewi_write_number(Writer *writer, double value);
/* The same for each value, with commas between them. */
void strewi_write_floats(Writer *writer, const float *values, int64_t count);
/* Digits that read back as exactly this value. Slow. */
void strewi_write_exact(Writer *writer, double value);
/* Sixteen hexadecimal digits. */
void strewi_write_key(Writer *writer, uint64_t key);
/* Bytes as base64, with padding. */
void strewi_write_base64(Writer *writer, const void *bytes, size_t size);
/* In double quotes, escaped for JSON. */
void strewi_write_string(Writer *writer, const char *text);
/* A whole tree on one line, with exact numbers. */
void strewi_write_json(Writer *writer, const Json *json);

#endif
