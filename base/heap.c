#include "base/heap.h"

static bool comes_before(Ranked a, Ranked b) {
    return a.rank != b.rank ? a.rank < b.rank : a.item < b.item;
}

static void sink(Heap *heap, int index) {
    Ranked *items = heap->items, moving = items[index];
    while (index < heap->count / 2) {
        int child = 2 * index + 1;
        child += child + 1 < heap->count && comes_before(items[child + 1], items[child]);
        if (!comes_before(items[child], moving))
            break;
        items[index] = items[child];
        index = child;
    }
    items[index] = moving;
}

void strewi_heap_order(Heap *heap) {
    for (int i = heap->count / 2 - 1; i >= 0; i--)
        sink(heap, i);
}

int strewi_heap_pop(Heap *heap) {
    int item = heap->items[0].item;
    heap->items[0] = heap->items[--heap->count];
    sink(heap, 0);
    return item;
}

void strewi_heap_push(Arena *arena, Heap *heap, Ranked ranked) {
    PUSH(arena, *heap, ranked);
    int index = heap->count - 1;
    for (; index && comes_before(ranked, heap->items[(index - 1) / 2]); index = (index - 1) / 2)
        heap->items[index] = heap->items[(index - 1) / 2];
    heap->items[index] = ranked;
}
