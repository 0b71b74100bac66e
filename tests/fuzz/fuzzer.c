/* libFuzzer's entry to the reader that STREW_READER names. scripts/fuzz builds and runs it. */
#include "base/hash.h"
#include "base/text/text.h"
#include "tests/support/readers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* A valid input may ask for hours of work, and a time-out must mean a hang. So two budgets end a level that is merely
 * huge. readers.c cancels a cook after a few calls of `progress`. Work that makes no such calls (loading, one dense
 * window, exporting) grows with its memory, so an input may hold only this much, and then Strew finds none left. */
enum { MAX_HELD_BYTES = 8 << 20 };

/* Of the whole process; 0 between inputs, when there is no limit. */
static size_t memory_limit;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's and the sanitizer's names */
size_t __sanitizer_get_current_allocated_bytes(void);
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size), *__wrap_realloc(void *old, size_t size);

static bool may_allocate(double size) {
    if (!memory_limit || (double)__sanitizer_get_current_allocated_bytes() + size <= (double)memory_limit)
        return true;
    errno = ENOMEM;
    return false;
}

void *__wrap_malloc(size_t size) {
    return may_allocate((double)size) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate((double)count * (double)size) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return may_allocate((double)size) ? __real_realloc(old, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bool is_in_number(uint8_t byte) {
    return (byte >= '0' && byte <= '9') || byte == '.' || byte == '-';
}

/* Nearly every change of bytes breaks the syntax, so most mutations put another number in place of one. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static const char *const numbers[] = {
        "0",        "1",      "2",       "3",    "4",     "7",          "16",          "64",    "255",  "1000",
        "10000",    "100000", "1000000", "-1",   "-3",    "-1000",      "-1000000",    "0.5",   "0.01", "0.001",
        "0.000001", "1e-30",  "1e9",     "3e38", "1e300", "2147483647", "-2147483648", "[0,1]", "[1,9]"};
    uint64_t bits = hash_mix(seed);
    size_t start = size ? (size_t)(bits >> 32) % size : 0, end;
    while (start < size && !is_in_number(bytes[start]))
        start++;
    for (end = start; end < size && is_in_number(bytes[end]);)
        end++;
    while (start && is_in_number(bytes[start - 1]))
        start--;
    const char *number = numbers[index_of(hash_mix(bits), COUNT_OF(numbers))];
    size_t length = strlen(number);
    if (bits % 3 == 0 || start == end || size + length > room)
        return LLVMFuzzerMutate(bytes, size, room);
    memmove(bytes + start + length, bytes + end, size - end);
    for (size_t i = 0; i < length; i++)
        bytes[start + i] = (uint8_t)number[i];
    return size + length - (end - start);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = getenv("STREW_READER"), *scratch = getenv("STREW_SCRATCH");
    int reader = name ? strewi_find_word(reader_names, name) : -1;
    if (reader < 0 || !scratch) {
        fputs("set STREW_READER to the name of a folder in tests/fuzz/cases, and STREW_SCRATCH to a folder\n", stderr);
        exit(2);
    }
    memory_limit = __sanitizer_get_current_allocated_bytes() + MAX_HELD_BYTES;
    feed_reader(reader, bytes, size, scratch);
    memory_limit = 0;
    return 0;
}
