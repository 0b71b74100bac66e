/* Whole numbers and keys as text. Each function adds no NUL and returns the end of its text. Digits are copied four
 * bytes at a time, so up to DIGITS_OVERRUN bytes past that end may be overwritten. */
#ifndef STREW_BASE_TEXT_DIGITS_H
#define STREW_BASE_TEXT_DIGITS_H

#include <stdint.h>
#include <string.h>

enum { DIGITS_OVERRUN = 3, WHOLE_TEXT_SIZE = 20 + DIGITS_OVERRUN, KEY_TEXT_SIZE = 16 };

/* "000001002" and so on to 999. */
extern const char strewi_decimal_triples[];
/* "000102" and so on to ff. */
extern const char strewi_hexadecimal_pairs[];

/* Exactly three digits, of a value below 1000. */
static inline char *put_triple(char *text, size_t value) {
    memcpy(text, strewi_decimal_triples + value * 3, 4);
    return text + 3;
}

/* The same without leading zeros. */
static inline char *put_leading_triple(char *text, size_t value) {
    size_t zeros = (size_t)(value < 100) + (value < 10);
    memcpy(text, strewi_decimal_triples + value * 3 + zeros, 4);
    return text + 3 - zeros;
}

/* Exactly six digits, of a value below a million. */
static inline char *put_six_digits(char *text, uint32_t value) {
    return put_triple(put_triple(text, value / 1000), value % 1000);
}

/* The rare part of put_digits. */
char *strewi_put_millions(char *text, uint64_t value);

static inline char *put_digits(char *text, uint64_t value) {
    if (value < 1000)
        return put_leading_triple(text, (size_t)value);
    if (value >= 1000000)
        return strewi_put_millions(text, value);
    return put_triple(put_leading_triple(text, (uint32_t)value / 1000), (uint32_t)value % 1000);
}

/* Sixteen hexadecimal digits, and nothing past them. */
static inline char *put_key(char *text, uint64_t key) {
    for (int i = 7; i >= 0; i--, key >>= 8)
        memcpy(text + i * 2, strewi_hexadecimal_pairs + (key & 255) * 2, 2);
    return text + KEY_TEXT_SIZE;
}

#endif
