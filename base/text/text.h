/* UTF-8 strings: building, comparing and suggesting. Nothing here depends on the locale. */
#ifndef STREW_BASE_TEXT_TEXT_H
#define STREW_BASE_TEXT_TEXT_H

#include "base/arena.h"

#include <string.h>

typedef ARRAY(const char *) Names;

/* As sprintf. The locale would change %f and %g, so pass numbers as NUMBER_TEXT(value) to %s. */
char *strewi_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* These two add no NUL, and return the end. */
static inline char *put_bytes(char *text, const char *bytes, size_t size) {
    memcpy(text, bytes, size); /* NOLINT(bugprone-not-null-terminated-result) */
    return text + size;
}

static inline char *put_text(char *text, const char *piece) {
    return put_bytes(text, piece, strlen(piece));
}

enum { NUMBER_TEXT_SIZE = 40 };
/* Writes a number with about seven significant digits, no exponent below 1e14 and no trailing zeros. Needs
 * NUMBER_TEXT_SIZE bytes, adds no NUL and returns the end. */
char *strewi_put_number(char *text, double value);
/* The same with a NUL; returns `text`. */
const char *strewi_number_text(char *text, double value);
#define NUMBER_TEXT(value) strewi_number_text((char[NUMBER_TEXT_SIZE]){0}, value)

/* Equal but for the case of ASCII letters: how fixed words are compared. */
bool strewi_same_word(const char *a, const char *b);
/* The index of `word` in a list that ends with NULL, ignoring case, or -1. */
int strewi_find_word(const char *const *words, const char *word);
/* "a, b or c", from a list that ends with NULL. */
const char *strewi_list_words(Arena *arena, const char *const *words);

/* The length in bytes of the UTF-8 character at `text`, or 0 if it is malformed or longer than `available`. */
int strewi_character_length(const char *text, size_t available);

/* Finds the known name nearest to a misspelt one. Start with {misspelt}, then offer each name. */
typedef struct {
    const char *misspelt, *best;
    int distance;
} Suggestion;
void strewi_suggestion_offer(Suggestion *suggestion, const char *name);
/* `; did you mean "best"?`, or "" if nothing was near. */
const char *strewi_suggestion_text(Arena *arena, const Suggestion *suggestion);

#endif
