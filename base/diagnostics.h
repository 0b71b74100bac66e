/* Errors and warnings, each tied to a place in a user's file.
 *
 * A message starts in lower case, says what is wrong, then after a semicolon what to do, and has no full stop.
 * The list owns its memory, so it outlives any arena and can record that memory ran out. */
#ifndef STREW_BASE_DIAGNOSTICS_H
#define STREW_BASE_DIAGNOSTICS_H

#include "base/arena.h"

/* A file or an argument. `text` is NULL for a binary file, whose places then have no line. */
typedef struct {
    const char *path, *text;
    int size;
} Source;

/* A byte in a source. With no source, the message stands alone. */
typedef struct {
    const Source *source;
    int offset;
} Location;
#define NOWHERE ((Location){NULL, 0})

typedef struct {
    bool is_error;
    const char *file; /* "" if there is none */
    int line, column; /* from 1, counting characters; 0 if there is none */
    const char *message;
    char *text; /* ready to print: place, message, source line and caret, ending in a newline */
} Diagnostic;

/* All zeros is an empty list. Repeats of a diagnostic are dropped, as is everything past the first 200. */
typedef struct {
    Diagnostic *items;
    int count;
    int error_count;   /* every error reported, listed or not: compare before and after to see if a step failed */
    int warning_count; /* likewise */
    bool out_of_memory;
    bool muted;   /* for a trial: errors are counted, and nothing is listed */
    bool goes_on; /* for a look at what has failed: work that can go on after an error does */
} Diagnostics;

/* Returns false, so that a failing function can return the call. */
bool strewi_error(Diagnostics *diagnostics, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
void strewi_warning(Diagnostics *diagnostics, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
/* Adds to the end of a listed item's message. */
void strewi_diagnostics_amend(Diagnostics *diagnostics, int index, const char *addition);
/* Adds an item of another list. */
void strewi_diagnostics_copy(Diagnostics *diagnostics, const Diagnostic *item);
void strewi_diagnostics_clear(Diagnostics *diagnostics);
/* Clears the list when the arena is destroyed. */
void strewi_diagnostics_clear_later(Arena *arena, Diagnostics *diagnostics);
/* The line of a place, from 1. */
int strewi_location_line(Location location);

#endif
