/* The idea is that of Schubfach (Giulietti, 2020). Let 10^-k be the largest power of ten below the gap between
 * neighbouring floats. Then k decimals always read back, and at most one number of k - 1 decimals does, which with its
 * trailing zeros removed is the shortest. A double has bits enough to try that one directly. */
#include "base/exact_floats.h"

#include <math.h>

enum { FLOATS_AT_ONCE = 256, MOST_DECIMALS = 22 };

static const double powers_of_ten[MOST_DECIMALS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
#define EACH_BYTE(value) (0x0101010101010101U * (value))

/* Eight decimal digits, one a byte, the first in the lowest. Each step halves all groups of digits at once. */
static inline uint64_t spread_digits(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t upper = fours * 10486 >> 20 & 0x7f0000007fU, pairs = upper | (fours - upper * 100) << 16;
    uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000fU;
    return tens | (pairs - tens * 10) << 8;
}

/* Stores all eight; the caller moves on by as many as it wants. */
static inline void store_digits(char *text, uint64_t digits) {
    digits += EACH_BYTE('0');
    const char bytes[8] = {(char)digits,         (char)(digits >> 8),  (char)(digits >> 16), (char)(digits >> 24),
                           (char)(digits >> 32), (char)(digits >> 40), (char)(digits >> 48), (char)(digits >> 56)};
    memcpy(text, bytes, sizeof bytes);
}

/* Up to the last that is not zero. */
static inline int count_digits(uint64_t digits) {
    uint64_t flags = (digits + EACH_BYTE(0x7f)) >> 7 & EACH_BYTE(1);
    flags |= flags >> 8;
    flags |= flags >> 16;
    flags |= flags >> 32;
    return (int)(flags * EACH_BYTE(1) >> 56);
}

/* Below 100,000,000. */
static inline char *put_whole(char *text, uint32_t value) {
    if (value < 10) {
        *text = (char)('0' + value);
        return text + 1;
    }
    int length = 2 + (value >= 100) + (value >= 1000) + (value >= 10000);
    if (value >= 100000)
        length += 1 + (value >= 1000000) + (value >= 10000000);
    store_digits(text, spread_digits(value) >> (64 - 8 * length));
    return text + length;
}

/* The digits of `fraction` / 10^decimals after the point. `fraction` is from 1 to below 10^9. */
static inline char *put_fraction(char *text, uint32_t fraction, int decimals) {
    if (decimals > 8) {
        memset(text, '0', 16);
        text += decimals - 8;
        text[-1] = (char)('0' + fraction / 100000000);
        fraction %= 100000000;
    } else {
        fraction *= (uint32_t)powers_of_ten[8 - decimals];
    }
    uint64_t digits = spread_digits(fraction);
    store_digits(text, digits);
    return text + count_digits(digits);
}

/* Returns NULL for a value that is too large or too small for this method. */
static inline char *put_float(char *text, float value) {
    double magnitude = fabsf(value);
    if (!(magnitude < 1e8))
        return NULL;
    uint32_t whole = (uint32_t)(int32_t)magnitude, bits;
    *text = '-';
    text = put_whole(text + (value < 0), whole);
    if (whole == magnitude)
        return text;

    /* The gap to the next float down is 2^-gap_bits: the narrower side, at a power of two. */
    memcpy(&bits, &value, sizeof bits);
    int gap_bits = 150 - (int)(((bits & 0x7fffffffU) - 1) >> 23);
    int decimals = (gap_bits * 1233 >> 12) + 1;
    if (decimals > MOST_DECIMALS)
        return NULL;
    uint64_t gap_pattern = (uint64_t)(1023 - gap_bits) << 52;
    double gap, scaled = (magnitude - whole) * powers_of_ten[decimals - 1];
    memcpy(&gap, &gap_pattern, sizeof gap);
    int32_t shorter = (int32_t)(scaled + 0.5),
            longer = (int32_t)(scaled * 10 + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
    /* A little under half the gap, so that a reader which rounds twice still arrives. */
    bool fits = fabs(scaled - shorter) < gap * 0.49999 * powers_of_ten[decimals - 1];
    *text = '.';
    return put_fraction(text + 1, (uint32_t)(longer + fits * (shorter * 10 - longer)), decimals);
}

void strewi_write_exact_floats(Writer *writer, const float *values, int64_t count) {
    for (int64_t i = 0; i < count;) {
        char *start = strewi_writer_room(writer, (size_t)FLOATS_AT_ONCE * 40), *text = start, *next;
        int64_t end = i + FLOATS_AT_ONCE < count ? i + FLOATS_AT_ONCE : count;
        for (; i < end && (next = put_float(text, values[i])); i++) {
            *next = ',';
            text = next + 1;
        }
        writer->used += (size_t)(text - start);
        if (i < end) {
            strewi_write_exact(writer, values[i++]);
            write_text(writer, ",");
        }
    }
    writer->used -= count > 0;
}

/* Up to fifteen digits and these powers of ten are exact doubles, so their quotient is rounded once (Clinger, 1990). */
const char *strewi_parse_plain_float(const char *text, float *value) {
    bool negative = *text == '-';
    const char *start = text + negative, *point = NULL;
    uint64_t digits = 0;
    for (text = start; digits < 1000000000000000U; text++) {
        if (*text >= '0' && *text <= '9')
            digits = digits * 10 + (uint64_t)(*text - '0');
        else if (*text == '.' && !point && text > start)
            point = text;
        else
            break;
    }
    ptrdiff_t decimals = point ? text - point - 1 : 0;
    if (text == start || digits >= 1000000000000000U || decimals > MOST_DECIMALS || (point && !decimals) ||
        *text == 'e' || *text == 'E')
        return NULL;
    double magnitude = (double)(int64_t)digits / powers_of_ten[decimals];
    *value = (float)(negative ? -magnitude : magnitude);
    return text;
}
