#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): madvise */

#include "base/arena.h"

#include "base/pulse.h"

#include <assert.h>
#include <limits.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

/* C11's own atomics are missing from MSVC. */
#ifdef _MSC_VER
#include <intrin.h>
#define FETCH_AND_ADD(counter, amount) _InterlockedExchangeAdd(counter, amount)
#else
#define FETCH_AND_ADD(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_ACQ_REL)
#endif

/* Under a sanitizer every allocation is a block of its own, so that overruns are seen. */
#ifdef STREW_SEPARATE_ALLOCATIONS
enum { LARGEST_SHARED = 0 };
#else
enum { LARGEST_SHARED = 4096 };
#endif
enum { SHARED_BLOCK_SIZE = 32768, ALIGNMENT = 16, STEPS_IN_A_PULSE = 1 << 19 };

typedef struct Block {
    _Alignas(ALIGNMENT) struct Block *next;
    struct Block **link;
} Block;

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *object);
    void *object;
} Deferred;

typedef struct {
    bool (*goes_on)(void *context);
    void *context;
    int64_t steps;
    bool cancelled;
} Pulse;

struct Arena {
    Arena *root, *children, *sibling, **link;
    Block *blocks;
    Deferred *deferred;
    char *cursor;
    size_t remaining;
    jmp_buf *escape;
    Pulse pulse;
    long holders;
};

Arena *strewi_arena_create(Arena *parent) {
    Arena *arena = calloc(1, sizeof *arena);
    if (!arena) {
        if (parent)
            strewi_arena_exhausted(parent);
        return NULL;
    }
    arena->root = parent ? parent->root : arena;
    if (parent) {
        arena->sibling = parent->children;
        if (arena->sibling)
            arena->sibling->link = &arena->sibling;
        arena->link = &parent->children;
        parent->children = arena;
    }
    return arena;
}

static void release_arena(void *object) {
    Arena *arena = object;
    if (FETCH_AND_ADD(&arena->holders, -1) > 0)
        return;
    for (Arena *child = arena->children, *next; child; child = next) {
        next = child->sibling;
        strewi_arena_destroy(child);
    }
    for (Deferred *deferred = arena->deferred, *next; deferred; deferred = next) {
        next = deferred->next;
        deferred->release(deferred->object);
        free(deferred);
    }
    for (Block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    free(arena);
}

void strewi_arena_destroy(Arena *arena) {
    if (!arena)
        return;
    if (arena->link) {
        *arena->link = arena->sibling;
        if (arena->sibling)
            arena->sibling->link = arena->link;
        arena->link = NULL;
    }
    release_arena(arena);
}

void strewi_arena_hold(Arena *holder, Arena *held) {
    FETCH_AND_ADD(&held->holders, 1);
    strewi_arena_defer(holder, release_arena, held);
}

bool strewi_arena_try(Arena *arena, void (*work)(void *context), void *context) {
    Arena *root = arena->root;
    jmp_buf escape, *outer = root->escape;
    root->escape = &escape;
    if (setjmp(escape)) {
        root->escape = outer;
        return false;
    }
    work(context);
    root->escape = outer;
    return true;
}

_Noreturn void strewi_arena_exhausted(Arena *arena) {
    assert(arena->root->escape);
    longjmp(*arena->root->escape, 1);
}

bool strewi_with_pulse(Arena *arena, void (*work)(void *context), bool (*goes_on)(void *context), void *context) {
    Arena *root = arena->root;
    root->pulse = (Pulse){goes_on, context, 0, false};
    bool done = strewi_arena_try(root, work, context);
    root->pulse.goes_on = NULL;
    if (!done && !root->pulse.cancelled)
        strewi_arena_exhausted(root);
    return done;
}

void strewi_pulse(Arena *arena, int64_t steps) {
    Pulse *pulse = &arena->root->pulse;
    if (!pulse->goes_on || (pulse->steps += steps) < STEPS_IN_A_PULSE)
        return;
    pulse->steps = 0;
    pulse->cancelled = !pulse->goes_on(pulse->context);
    if (pulse->cancelled)
        strewi_arena_exhausted(arena);
}

void strewi_arena_defer(Arena *arena, void (*release)(void *object), void *object) {
    Deferred *deferred = malloc(sizeof *deferred);
    if (!deferred) {
        release(object);
        strewi_arena_exhausted(arena);
    }
    *deferred = (Deferred){arena->deferred, release, object};
    arena->deferred = deferred;
}

static size_t byte_count(Arena *arena, int64_t count, size_t size) {
    if (count < 0 || (size && (uint64_t)count > (SIZE_MAX / 2) / size))
        strewi_arena_exhausted(arena);
    return (size_t)count * size;
}

/* Points a new or moved block's neighbours at it. */
static void *link_block(Block *block) {
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
    return block + 1;
}

static void *adopt_block(Arena *arena, Block *block) {
    if (!block)
        strewi_arena_exhausted(arena);
    *block = (Block){arena->blocks, &arena->blocks};
    return link_block(block);
}

void *strewi_allocate(Arena *arena, int64_t count, size_t size) {
    size_t bytes = byte_count(arena, count, size);
    if (bytes + 1 > LARGEST_SHARED)
        return adopt_block(arena, calloc(1, sizeof(Block) + bytes));
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes >= arena->remaining) {
        arena->cursor = adopt_block(arena, malloc(sizeof(Block) + SHARED_BLOCK_SIZE));
        arena->remaining = SHARED_BLOCK_SIZE;
    }
    void *memory = memset(arena->cursor, 0, bytes);
    arena->cursor += bytes;
    arena->remaining -= bytes;
    return memory;
}

void *strewi_allocate_large(Arena *arena, size_t size) {
#ifdef MADV_HUGEPAGE
    /* Mapping fresh memory in small pages takes longer than cooking what fills it. */
    enum { LARGE_PAGE = 2 << 20 };
    if (size >= LARGE_PAGE && LARGEST_SHARED) {
        char *memory = strewi_resize(arena, NULL, 1, size + LARGE_PAGE);
        memory += -(uintptr_t)memory % LARGE_PAGE;
        madvise(memory, size, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return strewi_resize(arena, NULL, 1, size);
}

void *strewi_resize(Arena *arena, void *memory, int64_t count, size_t size) {
    size_t bytes = sizeof(Block) + byte_count(arena, count, size);
    if (!memory)
        return adopt_block(arena, malloc(bytes));
    Block *block = realloc((Block *)memory - 1, bytes);
    if (!block)
        strewi_arena_exhausted(arena);
    return link_block(block);
}

void *strewi_copy(Arena *arena, const void *bytes, size_t size) {
    char *copy = strewi_allocate(arena, (int64_t)size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *strewi_array_grow(Arena *arena, void *items, int *capacity, int64_t needed, size_t size) {
    if (needed > INT_MAX)
        strewi_arena_exhausted(arena);
    int64_t grown = (int64_t)*capacity * 2 + 8;
    if (grown < needed || grown > INT_MAX)
        grown = needed;
    items = strewi_resize(arena, items, grown, size);
    *capacity = (int)grown;
    return items;
}

static int compare_integers(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

void strewi_integers_sort(Integers *integers) {
    if (integers->count > 1)
        qsort(integers->items, (size_t)integers->count, sizeof(int), compare_integers);
}
