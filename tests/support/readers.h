/* Gives any bytes to one of Strew's readers, and then uses what it read: cooks it, exports it and reads that back. The
 * fuzzer and the tests of the cases that it found share this. */
#ifndef STREW_TESTS_SUPPORT_READERS_H
#define STREW_TESTS_SUPPORT_READERS_H

#include <stdbool.h>
#include <stddef.h>

/* Each is also a folder of tests/fuzz/cases. The list ends with NULL. */
extern const char *const reader_names[];

/* Returns whether the bytes were accepted. Aborts if they were refused without an error, or gave a level that cannot be
 * read back. Files go in the folder `scratch`, which must exist. */
bool feed_reader(int reader, const void *bytes, size_t size, const char *scratch);

#endif
