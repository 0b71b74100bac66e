/* Explaining a pattern that the parser has refused. tree-sitter's own error nodes carry no message, may span the whole
 * text, and lie in different places from one version to the next. */
#ifndef STREW_GRAMMAR_MISTAKE_H
#define STREW_GRAMMAR_MISTAKE_H

#include "base/arena.h"

typedef struct {
    int offset; /* in bytes */
    const char *message;
} Mistake;

/* Whether one UTF-8 character of `length` bytes, which is not a space, may be part of a name. */
typedef bool NameTest(void *context, const char *character, int length);

/* The first mistake in reading order. There is always a message. */
Mistake strewi_mistake_find(Arena *arena, const char *text, NameTest *is_name_character, void *context);

#endif
