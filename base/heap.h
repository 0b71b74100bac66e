/* Takes items in rank order without sorting those that are never taken. */
#ifndef STREW_BASE_HEAP_H
#define STREW_BASE_HEAP_H

#include "base/arena.h"

#include <string.h>

typedef struct {
    uint64_t rank;
    int item;
} Ranked;

/* Fill it as an array, order it once, then pop. */
typedef ARRAY(Ranked) Heap;

/* Ranks in the order of their numbers. */
static inline uint64_t heap_rank(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

void strewi_heap_order(Heap *heap);
/* Adds to a heap that is in order. */
void strewi_heap_push(Arena *arena, Heap *heap, Ranked ranked);
/* Removes and returns the item of least rank, or on a tie the least item. The heap must not be empty. */
int strewi_heap_pop(Heap *heap);

#endif
