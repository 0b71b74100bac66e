#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "cli/heap.h"

#include <stdint.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>

/* A tenth of a large cook would go into mapping fresh memory in small pages. A small one ends before the large pages
 * begin. */
void heap_prepare(void) {
    enum { LARGE_PAGE = 2 << 20, FIRST_SMALL = 512 << 10, ADVISED = 12 * LARGE_PAGE };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 16 * LARGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 16 * LARGE_PAGE);
    char *heap = malloc(FIRST_SMALL + LARGE_PAGE + ADVISED);
    if (heap)
        madvise(heap + FIRST_SMALL + -(uintptr_t)(heap + FIRST_SMALL) % LARGE_PAGE, ADVISED, MADV_HUGEPAGE);
    free(heap);
}
#else
void heap_prepare(void) {
}
#endif
