/* Lists of numbers, as the text formats write them. */
#ifndef STREW_EXPORTERS_TUPLES_H
#define STREW_EXPORTERS_TUPLES_H

#include "base/exact_floats.h"

/* "(1,2),(3,4)" for the brackets "()" and a width of 2. */
void strewi_write_tuples(Writer *writer, const char *brackets, const float *values, int width, int64_t count);
/* "1,2,3". */
void strewi_write_indices(Writer *writer, const uint32_t *values, int64_t count);
/* Keys in double quotes, with commas between them. */
void strewi_write_keys(Writer *writer, const uint64_t *keys, int count);
/* The same text `count` times, with commas between. */
void strewi_write_repeated(Writer *writer, const char *text, size_t size, int64_t count);

#endif
