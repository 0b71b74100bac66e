#include "base/diagnostics.h"

#include "base/text/characters.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIAGNOSTICS = 200, MAX_WARNINGS = 150, MESSAGE_SIZE = 2048, EXCERPT_REACH = 100 };

typedef struct {
    int line, column;
    char lines[4 * EXCERPT_REACH + 64];
} Excerpt;

/* Text from a user's file reaches a terminal, where control characters would act as commands. */
static void blank_control_characters(char *text, int length) {
    for (int i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || text[i] == 0x7f)
            text[i] = ' ';
}

static Excerpt excerpt_of(Location location) {
    const char *text = location.source->text;
    int size = location.source->size, offset = location.offset < size ? location.offset : size;
    int start = size >= 3 && offset >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    Excerpt excerpt = {.line = 1, .column = 1};
    for (int i = start; i < offset; i++) {
        excerpt.column += !continues_character(text[i]);
        if (text[i] == '\n') {
            excerpt.line++;
            excerpt.column = 1;
            start = i + 1;
        }
    }
    if (offset - start > EXCERPT_REACH)
        for (start = offset - EXCERPT_REACH; start < offset && continues_character(text[start]);)
            start++;
    int end = offset, indent = 0;
    while (end < size && end < offset + EXCERPT_REACH && text[end] != '\n' && text[end] != '\r')
        end++;
    while (end > offset && end < size && continues_character(text[end]))
        end--;
    for (int i = start; i < offset; i++)
        indent += !continues_character(text[i]);
    char line[2 * EXCERPT_REACH + 1] = "";
    memcpy(line, text + start, (size_t)(end - start));
    blank_control_characters(line, end - start);
    (void)snprintf(excerpt.lines, sizeof excerpt.lines, "  %s\n  %*s^\n", line, indent, "");
    return excerpt;
}

/* Counts an error, and returns whether there is room to list it or a warning. */
static bool admit(Diagnostics *diagnostics, bool is_error) {
    diagnostics->error_count += is_error;
    return !diagnostics->muted && diagnostics->count < (is_error ? MAX_DIAGNOSTICS : MAX_WARNINGS);
}

/* Lists a copy of an item whose `text` is `head` followed by `tail`. */
static void list(Diagnostics *diagnostics, Diagnostic item, const char *head, const char *tail) {
    size_t file_size = strlen(item.file) + 1, message_size = strlen(item.message) + 1;
    size_t text_size = strlen(head) + strlen(tail) + 1;
    if (!diagnostics->count && !diagnostics->items)
        diagnostics->items = calloc(MAX_DIAGNOSTICS, sizeof(Diagnostic));
    char *text = diagnostics->items ? malloc(text_size + file_size + message_size) : NULL;
    if (!text) {
        diagnostics->out_of_memory = true;
        return;
    }
    (void)snprintf(text, text_size, "%s%s", head, tail);
    for (int i = 0; i < diagnostics->count; i++)
        if (strcmp(diagnostics->items[i].text, text) == 0) {
            free(text);
            return;
        }
    item.file = memcpy(text + text_size, item.file, file_size);
    item.message = memcpy(text + text_size + file_size, item.message, message_size);
    item.text = text;
    diagnostics->items[diagnostics->count++] = item;
}

static void add(Diagnostics *diagnostics, bool is_error, Location location, const char *format, va_list arguments) {
    if (!admit(diagnostics, is_error))
        return;
    char message[MESSAGE_SIZE], position[32] = "";
    (void)vsnprintf(message, sizeof message, format, arguments);
    blank_control_characters(message, (int)strlen(message));
    const char *file = location.source ? location.source->path : "";
    Excerpt excerpt = {0};
    if (location.source && location.source->text) {
        excerpt = excerpt_of(location);
        (void)snprintf(position, sizeof position, ":%d:%d", excerpt.line, excerpt.column);
    }
    char rest[sizeof position + sizeof message + sizeof excerpt.lines + 16];
    (void)snprintf(rest, sizeof rest, "%s: %s: %s\n%s", position, is_error ? "error" : "warning", message,
                   excerpt.lines);
    list(diagnostics, (Diagnostic){is_error, file, excerpt.line, excerpt.column, message, NULL}, *file ? file : "strew",
         rest);
}

void strewi_diagnostics_copy(Diagnostics *diagnostics, const Diagnostic *item) {
    if (admit(diagnostics, item->is_error))
        list(diagnostics, *item, item->text, "");
}

void strewi_diagnostics_amend(Diagnostics *diagnostics, int index, const char *addition) {
    Diagnostic *item = &diagnostics->items[index];
    char message[2 * MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s%s", item->message, addition);
    blank_control_characters(message, (int)strlen(message));
    const char *found = strstr(item->text, item->message);
    size_t file_size = strlen(item->file) + 1, message_size = strlen(message) + 1,
           text_size = strlen(item->text) - strlen(item->message) + message_size;
    char *text = found ? malloc(text_size + file_size + message_size) : NULL;
    if (!text)
        return;
    (void)snprintf(text, text_size, "%.*s%s%s", (int)(found - item->text), item->text, message,
                   found + strlen(item->message));
    item->file = memcpy(text + text_size, item->file, file_size);
    item->message = memcpy(text + text_size + file_size, message, message_size);
    free(item->text);
    item->text = text;
}

int strewi_location_line(Location location) {
    return location.source && location.source->text ? excerpt_of(location).line : 1;
}

bool strewi_error(Diagnostics *diagnostics, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, true, location, format, arguments);
    va_end(arguments);
    return false;
}

void strewi_warning(Diagnostics *diagnostics, Location location, const char *format, ...) {
    diagnostics->warning_count++;
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, false, location, format, arguments);
    va_end(arguments);
}

void strewi_diagnostics_clear(Diagnostics *diagnostics) {
    for (int i = 0; i < diagnostics->count; i++)
        free(diagnostics->items[i].text);
    free(diagnostics->items);
    *diagnostics = (Diagnostics){0};
}

static void clear_list(void *diagnostics) {
    strewi_diagnostics_clear(diagnostics);
}

void strewi_diagnostics_clear_later(Arena *arena, Diagnostics *diagnostics) {
    strewi_arena_defer(arena, clear_list, diagnostics);
}
