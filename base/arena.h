/* Memory that is freed all at once.
 *
 * Arenas form trees. An allocation never returns NULL: when memory runs out, control leaves through the
 * strewi_arena_try that is running on the tree's root, and whoever owns the root destroys it. Code that holds
 * anything else across an allocation (a file, a library's object) registers it with strewi_arena_defer.
 * A tree belongs to one thread at a time. */
#ifndef STREW_BASE_ARENA_H
#define STREW_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(position, first) __attribute__((format(printf, position, first)))
#else
#define PRINTF_LIKE(position, first)
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct Arena Arena;

/* A child is destroyed with its parent, or earlier by hand. With no parent, returns NULL if memory ran out. */
Arena *strewi_arena_create(Arena *parent);
/* Runs deferred calls, newest first, then frees everything. NULL is allowed. */
void strewi_arena_destroy(Arena *arena);
/* Keeps `held` until `holder` is destroyed, even if it or its parent is destroyed first. Nothing may be allocated in it
 * after that. Its holders may belong to different threads. */
void strewi_arena_hold(Arena *holder, Arena *held);

/* Calls `work`. Returns false if it was cut short because memory ran out in the tree of `arena`. Calls nest. */
bool strewi_arena_try(Arena *arena, void (*work)(void *context), void *context);
/* Leaves as a failed allocation does: for libraries that report running out of memory. */
_Noreturn void strewi_arena_exhausted(Arena *arena);
/* Calls `release(object)` when the arena is destroyed, or at once if there is no memory to note that. */
void strewi_arena_defer(Arena *arena, void (*release)(void *object), void *object);

/* Zeroed and aligned for any scalar. A count of zero is allowed. */
void *strewi_allocate(Arena *arena, int64_t count, size_t size);
#define ALLOCATE(arena, Type, count) ((Type *)strewi_allocate(arena, count, sizeof(Type)))

/* Not zeroed. For a block of megabytes that will be filled, which the system may then map in large pages. */
void *strewi_allocate_large(Arena *arena, size_t size);

/* Like realloc: `memory` is NULL or an earlier result for the same arena. New bytes are not zeroed. */
void *strewi_resize(Arena *arena, void *memory, int64_t count, size_t size);

/* A copy of `size` bytes with a NUL after them. */
void *strewi_copy(Arena *arena, const void *bytes, size_t size);

/* A growing array; all zeros is an empty one. Always grow it in the same arena. */
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        int count, capacity;                                                                                           \
    }
typedef ARRAY(int) Integers;

void strewi_integers_sort(Integers *integers);

void *strewi_array_grow(Arena *arena, void *items, int *capacity, int64_t needed, size_t size);

/* Makes room for `needed` items in all. Pointers into the array go stale. */
#define RESERVE(arena, array, needed)                                                                                  \
    ((needed) > (array).capacity ? (void)((array).items = strewi_array_grow(                                           \
                                              arena, (array).items, &(array).capacity, needed,                         \
                                              sizeof((array).items[0]))) /* NOLINT(bugprone-sizeof-expression) */      \
                                 : (void)0)

/* Appends a value, which must not itself read or grow the array. */
#define PUSH(arena, array, ...)                                                                                        \
    (RESERVE(arena, array, (int64_t)(array).count + 1), (void)((array).items[(array).count++] = (__VA_ARGS__)))

#endif
