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

/* A magnitude of `whole` + `fraction` / 10^decimals. There are at least 8 decimals, and the fraction is below 10^9. */
typedef struct {
    uint32_t whole, fraction;
    int decimals; /* over MOST_DECIMALS for a value that is too large or too small for this method */
} Decimal;

static inline Decimal decimal_of(float value) {
    static const uint32_t to_eight_decimals[MOST_DECIMALS + 1] = {
        100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    float magnitude = fabsf(value);
    if (!(magnitude < 1e8F))
        return (Decimal){0, 0, MOST_DECIMALS + 1};
    int32_t whole = (int32_t)magnitude;
    if ((float)whole == magnitude)
        return (Decimal){(uint32_t)whole, 0, 8};

    /* The gap to the next float down is 2^-gap_bits: the narrower side, at a power of two. */
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    int gap_bits = 150 - (int)((bits - 1) >> 23), decimals = (gap_bits * 1233 >> 12) + 1;
    if (decimals > MOST_DECIMALS)
        return (Decimal){0, 0, decimals};
    uint64_t gap_pattern = (uint64_t)(1023 - gap_bits) << 52;
    double gap, scaled = (magnitude - (float)whole) * powers_of_ten[decimals - 1];
    memcpy(&gap, &gap_pattern, sizeof gap);
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings) */
    int32_t shorter = (int32_t)(scaled + 0.5), longer = (int32_t)(scaled * 10 + 0.5);
    /* A little under half the gap, so that a reader which rounds twice still arrives. A branch would be mispredicted.
     */
    uint32_t fits = 0U - (fabs(scaled - shorter) < gap * 0.49999 * powers_of_ten[decimals - 1]);
    uint32_t fraction = ((uint32_t)shorter * 10 & fits) | ((uint32_t)longer & ~fits);
    return (Decimal){(uint32_t)whole, fraction * to_eight_decimals[decimals], decimals < 8 ? 8 : decimals};
}

/* A Decimal's two parts, spread into digits. */
typedef struct {
    uint64_t whole, fraction;
    int whole_length, fraction_length;
} Digits;

static inline Digits digits_of(Decimal decimal) {
    Digits digits = {decimal.whole, 0, 1, 0};
    if (decimal.whole >= 10) {
        digits.whole_length = 2 + (decimal.whole >= 100) + (decimal.whole >= 1000) + (decimal.whole >= 10000);
        if (decimal.whole >= 100000)
            digits.whole_length += 1 + (decimal.whole >= 1000000) + (decimal.whole >= 10000000);
        digits.whole = spread_digits(decimal.whole) >> (64 - 8 * digits.whole_length);
    }
    if (decimal.fraction) {
        digits.fraction = spread_digits(decimal.fraction - decimal.fraction / 100000000 * 100000000);
        digits.fraction_length = count_digits(digits.fraction);
    }
    return digits;
}

static inline char *put_decimal(char *text, bool negative, Decimal decimal, const Digits *digits) {
    *text = '-';
    store_digits(text + negative, digits->whole);
    text += negative + digits->whole_length;
    *text = '.';
    text += decimal.fraction != 0;
    if (decimal.decimals > 8) {
        memset(text, '0', 16);
        text += decimal.decimals - 8;
        text[-1] = (char)('0' + decimal.fraction / 100000000);
    }
    store_digits(text, digits->fraction);
    return text + digits->fraction_length;
}

/* In passes, because the steps for one value wait on each other while those of several can overlap. */
static void write_some(Writer *writer, const float *values, int count) {
    Decimal decimals[FLOATS_AT_ONCE];
    Digits digits[FLOATS_AT_ONCE];
    int distinct[FLOATS_AT_ONCE], distinct_count = 0;
    for (int i = 0; i < count; i++) {
        /* Most scales are one number three times. */
        if (!i || values[i] != values[i - 1])
            decimals[distinct_count++] = decimal_of(values[i]);
        distinct[i] = distinct_count - 1;
    }
    for (int i = 0; i < distinct_count; i++)
        digits[i] = digits_of(decimals[i]);
    for (int i = 0; i < count;) {
        char *start = strewi_writer_room(writer, (size_t)count * 40), *text = start;
        for (; i < count && decimals[distinct[i]].decimals <= MOST_DECIMALS; i++) {
            text = put_decimal(text, values[i] < 0, decimals[distinct[i]], &digits[distinct[i]]);
            *text++ = ',';
        }
        writer->used += (size_t)(text - start);
        if (i < count) {
            strewi_write_exact(writer, values[i++]);
            write_text(writer, ",");
        }
    }
}

void strewi_write_exact_floats(Writer *writer, const float *values, int64_t count) {
    for (int64_t i = 0; i < count; i += FLOATS_AT_ONCE)
        write_some(writer, values + i, count - i < FLOATS_AT_ONCE ? (int)(count - i) : FLOATS_AT_ONCE);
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
