#include "base/text/writer.h"

#include "base/files/file.h"
#include "base/files/reserve.h"
#include "base/pulse.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

enum { NUMBERS_AT_ONCE = 256, SMALLEST_RESERVING = 1 << 20, MAX_RESERVED_AHEAD = 16 << 20 };

static void note(Writer *writer, bool succeeded) {
    if (!succeeded && !writer->error)
        writer->error = errno ? errno : EIO;
}

static size_t at_most(int64_t size, size_t max) {
    return size <= 0 ? 0 : (uint64_t)size < max ? (size_t)size : max;
}

/* From `offset` to the end of its block. */
static size_t rest_of_block(int64_t offset) {
    return WRITER_BLOCK_SIZE - (size_t)(offset % WRITER_BLOCK_SIZE);
}

static void reserve_up_to(Writer *writer, int64_t end) {
    if (!writer->reserves || end <= writer->reserved || end <= SMALLEST_RESERVING)
        return;
    int64_t start = writer->reserved ? writer->reserved : writer->flushed;
    writer->reserved = end + (int64_t)at_most(3 * end, MAX_RESERVED_AHEAD);
    strewi_reserve_space(writer->file, start, writer->reserved - start);
}

static void write_file(Writer *writer, int64_t offset, const void *bytes, size_t size) {
    if (!size || writer->error)
        return;
    reserve_up_to(writer, offset + (int64_t)size);
    note(writer, strewi_file_write_at(writer->file, offset, bytes, size));
}

void strewi_writer_forget(Writer *writer, size_t size) {
    writer->used -= size;
    writer->flushed += (int64_t)size;
    if (writer->used)
        memmove(writer->bytes, writer->bytes + size, writer->used);
}

static void flush_first(Writer *writer, size_t size) {
    write_file(writer, writer->flushed, writer->bytes, size);
    strewi_writer_forget(writer, size);
    strewi_pulse(writer->arena, (int64_t)size);
}

void strewi_writer_flush(Writer *writer) {
    if (writer->file)
        flush_first(writer, writer->used);
}

char *strewi_writer_make_room(Writer *writer, size_t size) {
    if (writer->file && writer->used >= rest_of_block(writer->flushed))
        flush_first(writer, writer->used - (size_t)(writer_size(writer) % WRITER_BLOCK_SIZE));
    if (size >= writer->capacity - writer->used) {
        /* A file's buffer is no larger than it must be, since fresh memory costs more than writing it out does. */
        size_t capacity = !writer->file ? writer->capacity * 2 + 256 + size
                                        : WRITER_BLOCK_SIZE + 1 + (writer->used + size > WRITER_BLOCK_SIZE ? size : 0);
        writer->bytes = strewi_resize(writer->arena, writer->bytes, (int64_t)capacity, 1);
        writer->capacity = capacity;
    }
    return writer->bytes + writer->used;
}

/* Makes room for as much of `size` as fits in the file's current block, and returns how much that is. */
static size_t room_for_part(Writer *writer, int64_t size) {
    size_t part = at_most(size, writer->file ? rest_of_block(writer_size(writer)) : SIZE_MAX);
    strewi_writer_make_room(writer, part);
    return part;
}

void strewi_write_in_parts(Writer *writer, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        part = room_for_part(writer, (int64_t)(size - done));
        memcpy(writer->bytes + writer->used, (const char *)bytes + done, part);
        writer->used += part;
    }
}

static void read_back(Writer *writer, int64_t offset, char *bytes, size_t size) {
    size_t in_file = at_most(writer->flushed - offset, size);
    if (in_file && !writer->error)
        note(writer, strewi_file_read_at(writer->file, offset, bytes, in_file));
    if (in_file < size)
        memcpy(bytes + in_file, writer->bytes + (offset + (int64_t)in_file - writer->flushed), size - in_file);
}

void strewi_write_from(Writer *writer, Writer *from, int64_t offset, int64_t size) {
    for (int64_t end = offset + size; offset < end;) {
        size_t part = room_for_part(writer, end - offset);
        read_back(from, offset, writer->bytes + writer->used, part);
        writer->used += part;
        offset += (int64_t)part;
    }
    writer->error = writer->error ? writer->error : from->error;
}

void strewi_writer_patch(Writer *writer, int64_t offset, const void *bytes, size_t size) {
    size_t in_file = at_most(writer->flushed - offset, size);
    write_file(writer, offset, bytes, in_file);
    if (in_file < size)
        memcpy(writer->bytes + (offset + (int64_t)in_file - writer->flushed), (const char *)bytes + in_file,
               size - in_file);
    strewi_pulse(writer->arena, (int64_t)in_file);
}

void strewi_writer_open_gap(Writer *writer, int64_t offset, int64_t size) {
    if (!writer->file) {
        strewi_writer_room(writer, (size_t)size);
        memmove(writer->bytes + offset + size, writer->bytes + offset, writer->used - (size_t)offset);
        writer->used += (size_t)size;
        return;
    }
    strewi_writer_flush(writer);
    char *piece = strewi_writer_room(writer, WRITER_BLOCK_SIZE);
    for (int64_t end = writer->flushed; end > offset && !writer->error;) {
        size_t length = at_most(end - offset, (size_t)((end + size - 1) % WRITER_BLOCK_SIZE) + 1);
        end -= (int64_t)length;
        read_back(writer, end, piece, length);
        write_file(writer, end + size, piece, length);
        strewi_pulse(writer->arena, (int64_t)length);
    }
    writer->flushed += size;
}

void strewi_write_format(Writer *writer, const char *format, ...) {
    for (size_t room = 256;;) {
        char *text = strewi_writer_room(writer, room);
        va_list arguments;
        va_start(arguments, format);
        size_t length = (size_t)vsnprintf(text, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            writer->used += length;
            return;
        }
        room = length + 1;
    }
}

void strewi_write_number(Writer *writer, double value) {
    writer_advance(writer, strewi_put_number(strewi_writer_room(writer, NUMBER_TEXT_SIZE), value));
}

void strewi_write_floats(Writer *writer, const float *values, int64_t count) {
    for (int64_t i = 0; i < count;) {
        char *start = strewi_writer_room(writer, (size_t)NUMBERS_AT_ONCE * NUMBER_TEXT_SIZE), *text = start;
        for (int64_t end = i + NUMBERS_AT_ONCE; i < end && i < count; i++) {
            text = strewi_put_number(text, values[i]);
            *text++ = ',';
        }
        writer->used += (size_t)(text - start) - (i == count);
    }
}

void strewi_write_exact(Writer *writer, double value) {
    char text[NUMBER_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, NULL) != value)
        (void)snprintf(text, sizeof text, "%.17g", value);
    /* Both calls used the host's decimal point, which may be any bytes. */
    size_t whole = strspn(text, "-0123456789"), point = strcspn(text + whole, "0123456789e");
    strewi_write(writer, text, whole);
    write_text(writer, point ? "." : "");
    write_text(writer, text + whole + point);
}

void strewi_write_key(Writer *writer, uint64_t key) {
    writer_advance(writer, put_key(strewi_writer_room(writer, KEY_TEXT_SIZE), key));
}

void strewi_write_string(Writer *writer, const char *text) {
    write_text(writer, "\"");
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
            plain++;
        strewi_write(writer, text, plain);
        text += plain;
        if (*text == '"' || *text == '\\')
            strewi_write_format(writer, "\\%c", *text++);
        else if (*text)
            strewi_write_format(writer, "\\u%04x", (unsigned)*text++);
    }
    write_text(writer, "\"");
}

/* The length as written of a whole number that no double holds, such as an engine's id; otherwise 0. */
static size_t long_integer_size(const Json *json) {
    if (json->type != JSON_NUMBER || (json->number < 0x1p53 && json->number > -0x1p53) || !json->location.source ||
        !json->location.source->text)
        return 0;
    const char *text = json->location.source->text + json->location.offset;
    size_t size = strspn(text, "-0123456789");
    return size == strspn(text, "-+0123456789.eE") ? size : 0;
}

void strewi_write_json(Writer *writer, const Json *json) {
    size_t digits = long_integer_size(json);
    if (json->type == JSON_STRING) {
        strewi_write_string(writer, json->text);
    } else if (digits) {
        strewi_write(writer, json->location.source->text + json->location.offset, digits);
    } else if (json->type == JSON_NUMBER) {
        strewi_write_exact(writer, json->number);
    } else if (json->type == JSON_NULL || json->type == JSON_BOOLEAN) {
        write_text(writer, json->type == JSON_NULL ? "null" : json->number != 0 ? "true" : "false");
    } else {
        write_text(writer, json->type == JSON_ARRAY ? "[" : "{");
        for (int i = 0; i < json->count; i++) {
            write_text(writer, i ? "," : "");
            if (json->type == JSON_OBJECT) {
                strewi_write_string(writer, json->items[i].key);
                write_text(writer, ":");
            }
            strewi_write_json(writer, &json->items[i]);
        }
        write_text(writer, json->type == JSON_ARRAY ? "]" : "}");
    }
}

void strewi_write_base64(Writer *writer, const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint8_t group[3] = {0};
        size_t count = size - at < 3 ? size - at : 3;
        memcpy(group, (const uint8_t *)bytes + at, count);
        uint32_t bits = (uint32_t)group[0] << 16 | (uint32_t)group[1] << 8 | group[2];
        char text[] = "====";
        for (size_t i = 0; i <= count; i++)
            text[i] = digits[bits >> (18 - 6 * i) & 63];
        strewi_write(writer, text, 4);
    }
}
