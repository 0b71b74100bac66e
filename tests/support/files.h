/* Whole files in tests. Each call fails the test if it cannot be done. */
#ifndef STREW_TESTS_SUPPORT_FILES_H
#define STREW_TESTS_SUPPORT_FILES_H

#include <stddef.h>

/* The bytes and then a NUL, which last until the program ends. `size` may be NULL. */
char *must_read(const char *path, int *size);
/* Both replace the file, and make its folder if need be. */
void must_write(const char *path, const void *bytes, size_t size);
void must_write_text(const char *path, const char *text);

#endif
