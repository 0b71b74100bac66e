/* Patterns and stacks, fitted to their lengths. A window remembers each result, as a level has few different ones. */
#ifndef STREW_LIB_SOURCES_PATTERNS_H
#define STREW_LIB_SOURCES_PATTERNS_H

#include "grammar/fit.h"
#include "lib/points/variants.h"
#include "lib/points/window.h"

enum { RECENT_STACKS = 1024 };

typedef struct PatternCache {
    Arena *arena;
    Table indices;
    ARRAY(const void *) items;
    size_t size;
    struct {
        int stage, block;
        const struct Stack *stack; /* or NULL */
    } recent[RECENT_STACKS];       /* by block */
} PatternCache;

/* What the window has remembered under an id, or NULL. */
static inline const void *pattern_recall(const Window *window, uint64_t id) {
    int index = window->patterns ? table_get(&window->patterns->indices, id) : -1;
    return index >= 0 ? window->patterns->items.items[index] : NULL;
}

/* Zeroed memory that lasts until the next window. It is remembered under `id`, unless that is 0. */
void *strewi_pattern_remember(Window *window, uint64_t id, size_t size);

/* Between windows: forgets everything, if that has grown large. */
void strewi_patterns_trim(Window *window);

/* The pieces of a pattern along a length in micrometres. Too many fail the window. */
const Fit *strewi_pattern_fit(Window *window, const Stage *stage, const Patterns *patterns, int mode, int64_t length);

/* The same for a rule with `true_widths`, on the run, storey and bay of a site. Sets `variants` to one for each piece,
 * whose width that has; or to -1 for the filler. */
const Fit *strewi_pattern_fit_variants(Window *window, const Stage *stage, const Patterns *patterns, int64_t length,
                                       const Site *run, const int **variants);

/* Fails the window if a fit has too many pieces. */
void strewi_fit_check(Window *window, const Stage *stage, const Fit *fit);

/* What a piece is made of: its item, or the rule's filler, or nothing. With a `variant` from 0, the pick has that and
 * its base, and what is drawn in its place will be as wide. */
Pick strewi_piece_pick(const Scope *scope, const Stage *stage, const Piece *piece, int variant);

typedef struct {
    int entity;
    bool varies; /* a plain piece that is still to be drawn */
    double bottom, height;
    float stretch;
} Storey;

typedef struct Stack {
    uint64_t id; /* stacks with one id are alike */
    double height;
    bool fell_back;
    bool varies; /* some storey is drawn for each building */
    int count;
    Storey storeys[];
} Stack;

/* The stack of a stage on a building, which may be -1: as high as `height`, or if that is 0 as its rule draws
 * it, and no lower than a lock needs. */
const Stack *strewi_stack_of(Window *window, const Stage *stage, int block, double height);

/* The formula that gives a building its storeys or its height, or NULL. It sets `row` to the building's site. */
const CompiledFormula *strewi_height_formula(Window *window, const Stage *stage, int block, LoneSite *lone, Rows *row);

/* The stack as its rule draws it. Each wall and corner of a building asks, so the last answers are at hand. */
static inline const Stack *stack_of(Window *window, const Stage *stage, int block) {
    const int slot = (block + 257 * stage->index) & (RECENT_STACKS - 1);
    PatternCache *cache = window->patterns;
    if (cache && cache->recent[slot].stack && cache->recent[slot].stage == stage->index &&
        cache->recent[slot].block == block)
        return cache->recent[slot].stack;
    const Stack *stack = strewi_stack_of(window, stage, block, 0);
    cache = window->patterns;
    cache->recent[slot].stage = stage->index;
    cache->recent[slot].block = block;
    cache->recent[slot].stack = stack->count ? stack : NULL;
    return stack;
}

/* For when a building's least height has changed. */
void strewi_stacks_forget(Window *window);

#endif
