/* Patterns such as `[A-B]2<A*>`: rigid blocks in square brackets, fills in angle brackets. */
#ifndef STREW_GRAMMAR_PATTERN_H
#define STREW_GRAMMAR_PATTERN_H

#include "base/text/json.h"

enum { MAX_REPEATS = 10000, LONGEST_PATTERN = 4096 };

typedef struct {
    const char *name;
    bool varies; /* written with a star */
    Location location;
    /* The parser leaves these two for the caller. */
    int entity;
    int64_t width; /* micrometres; 0 leaves the item out of every fit */
} PatternItem;

typedef struct {
    bool is_fill;
    int repeats;      /* 1 for a fill */
    int first, count; /* its items */
} PatternBlock;

typedef struct {
    PatternItem *items;
    PatternBlock *blocks;
    int item_count, block_count;
} Pattern;

/* Parses a JSON string. Returns false after an error, whose caret is inside the string. */
bool strewi_pattern_parse(Arena *arena, Diagnostics *diagnostics, const Json *string, Pattern *pattern);

#endif
