#include "base/writer.h"

#include "base/file.h"
#include "base/pulse.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

enum { FILE_BUFFER_SIZE = 1 << 18, NUMBERS_AT_ONCE = 256 };

static void note(Writer *writer, bool succeeded) {
    if (!succeeded && !writer->error)
        writer->error = errno ? errno : EIO;
}

static void write_through(Writer *writer, const void *bytes, size_t size) {
    note(writer, writer->error || !size || fwrite(bytes, 1, size, writer->file) == size);
    writer->flushed += (int64_t)size;
}

void strewi_writer_flush(Writer *writer) {
    if (writer->file) {
        write_through(writer, writer->bytes, writer->used);
        int64_t size = (int64_t)writer->used;
        writer->used = 0;
        strewi_pulse(writer->arena, size);
    }
}

char *strewi_writer_room(Writer *writer, size_t size) {
    if (writer->used + size >= writer->capacity)
        strewi_writer_flush(writer);
    if (writer->used + size >= writer->capacity) {
        size_t capacity = (writer->file ? FILE_BUFFER_SIZE : writer->capacity * 2 + 256) + size;
        writer->bytes = strewi_resize(writer->arena, writer->bytes, (int64_t)capacity, 1);
        writer->capacity = capacity;
    }
    return writer->bytes + writer->used;
}

/* A file system takes whole, aligned blocks in half the time of odd ones, which pays for the copy. */
void strewi_write(Writer *writer, const void *bytes, size_t size) {
    while (size) {
        size_t block = writer->file ? FILE_BUFFER_SIZE - (size_t)(writer_size(writer) % FILE_BUFFER_SIZE) : SIZE_MAX;
        size_t part = size < block ? size : block;
        memcpy(strewi_writer_room(writer, part), bytes, part);
        writer->used += part;
        bytes = (const char *)bytes + part;
        size -= part;
        if (part == block)
            strewi_writer_flush(writer);
    }
}

void strewi_writer_patch(Writer *writer, int64_t offset, const void *bytes, size_t size) {
    if (!writer->file) {
        memcpy(writer->bytes + offset, bytes, size);
        return;
    }
    strewi_writer_flush(writer);
    note(writer, strewi_file_seek(writer->file, offset) && fwrite(bytes, 1, size, writer->file) == size &&
                     strewi_file_seek(writer->file, writer->flushed));
    strewi_pulse(writer->arena, (int64_t)size);
}

void strewi_writer_open_gap(Writer *writer, int64_t offset, int64_t size) {
    if (!writer->file) {
        strewi_writer_room(writer, (size_t)size);
        memmove(writer->bytes + offset + size, writer->bytes + offset, writer->used - (size_t)offset);
        writer->used += (size_t)size;
        return;
    }
    strewi_writer_flush(writer);
    char *piece = strewi_writer_room(writer, FILE_BUFFER_SIZE);
    for (int64_t end = writer->flushed; end > offset && !writer->error;) {
        size_t length = end - offset < FILE_BUFFER_SIZE ? (size_t)(end - offset) : FILE_BUFFER_SIZE;
        end -= (int64_t)length;
        note(writer, strewi_file_seek(writer->file, end) && fread(piece, 1, length, writer->file) == length &&
                         strewi_file_seek(writer->file, end + size) &&
                         fwrite(piece, 1, length, writer->file) == length);
        strewi_pulse(writer->arena, (int64_t)length);
    }
    writer->flushed += size;
    note(writer, strewi_file_seek(writer->file, writer->flushed));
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
    char *text = strewi_writer_room(writer, NUMBER_TEXT_SIZE);
    writer->used += (size_t)(strewi_put_number(text, value) - text);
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
    char *text = strewi_writer_room(writer, 16);
    for (int i = 15; i >= 0; i--, key >>= 4)
        text[i] = "0123456789abcdef"[key & 15];
    writer->used += 16;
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
    if (json->type != JSON_NUMBER || (json->number < 0x1p53 && json->number > -0x1p53) || !json->place.source ||
        !json->place.source->text)
        return 0;
    const char *text = json->place.source->text + json->place.offset;
    size_t size = strspn(text, "-0123456789");
    return size == strspn(text, "-+0123456789.eE") ? size : 0;
}

void strewi_write_json(Writer *writer, const Json *json) {
    size_t digits = long_integer_size(json);
    if (json->type == JSON_STRING) {
        strewi_write_string(writer, json->text);
    } else if (digits) {
        strewi_write(writer, json->place.source->text + json->place.offset, digits);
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
