/* Laying a pattern along a length. Lengths are whole micrometres, so a run is covered exactly. */
#ifndef STREW_GRAMMAR_FIT_H
#define STREW_GRAMMAR_FIT_H

#include "grammar/pattern.h"

enum { MICROMETRES = 1000000, MAX_PIECES = 4000000 };

typedef enum {
    FIT_DEFAULT, /* whole where that comes out exact, otherwise stretch */
    FIT_STRETCH,
    FIT_WHOLE,
    FIT_SPACE
} FitMode;
/* The words for FitMode, ending with NULL. */
extern const char *const strewi_fit_names[];

typedef struct {
    const PatternItem *item; /* NULL for what `whole` leaves over, which goes to a filler */
    int64_t start, width;
} Piece;

typedef struct {
    const Pattern *patterns; /* the first whose rigid items fit is used */
    int pattern_count;
    int mode;       /* a FitMode */
    bool symmetric; /* the pattern runs from each end to the middle; mirrored widths agree within a micrometre */
    int64_t length; /* above 0 and at most 1e12, as are widths */
    int item_count; /* above 0: lay exactly this many items at their own widths, and ignore `length` and `mode` */
} FitRequest;

typedef struct {
    Piece *pieces; /* in order along the run */
    int count;
    int64_t length;
    bool fell_back; /* no pattern's rigid items fitted, so the last one's first fill took the whole run */
    bool too_many;  /* it would take more than MAX_PIECES, and has none */
} Fit;

/* As docs/patterns.md describes. Every piece has a width, and but for the gaps of `space` they cover the length
 * exactly. Pieces point into the patterns. If no item has a width, no item is laid. */
Fit strewi_fit(Arena *arena, const FitRequest *request);

#endif
