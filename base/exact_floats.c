/* The idea is that of Schubfach (Giulietti, 2020). Let 10^-k be the largest power of ten below the gap between
 * neighbouring floats. Then k decimals always read back, and at most one number of k - 1 decimals does, which with its
 * trailing zeros removed is the shortest. The fraction is held in fixed point, where both the test of that number and
 * each group of three digits are one multiplication. */
#include "base/exact_floats.h"

#include "base/text/digits.h"

#include <math.h>

enum { FLOATS_AT_ONCE = 256, LONGEST_TEXT = 16, FRACTION_BITS = 54, MAX_FIXED_DECIMALS = 13, MAX_DECIMALS = 22 };
#define FIXED_ONE ((uint64_t)1 << FRACTION_BITS)

static const double powers_of_ten[MAX_DECIMALS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* For each number of decimals: its power of ten, and half of its last place in fixed point. */
#define PLACE(power)                                                                                                   \
    { power, FIXED_ONE / 2 / (power) }
static const struct {
    uint64_t power, half;
} places[MAX_FIXED_DECIMALS + 1] = {
    PLACE(1),           PLACE(10),           PLACE(100),           PLACE(1000),          PLACE(10000),
    PLACE(100000),      PLACE(1000000),      PLACE(10000000),      PLACE(100000000),     PLACE(1000000000),
    PLACE(10000000000), PLACE(100000000000), PLACE(1000000000000), PLACE(10000000000000)};

/* Writes the next three decimals and returns the rest. */
static inline uint64_t take_triple(char *text, uint64_t fraction) {
    put_triple(text, (size_t)(fraction * 1000 >> FRACTION_BITS));
    return fraction * 1000 % FIXED_ONE;
}

/* The gap to the next float down, which is the narrower side at a power of two, is 2 to the minus this. */
static inline int gap_bits_of(float magnitude) {
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    return 150 - (int)((bits - 1) >> 23);
}

/* The k above. 1233 / 4096 is the logarithm of two. */
static inline int decimals_for(int gap_bits) {
    return (gap_bits * 1233 >> 12) + 1;
}

/* Returns NULL for a value that is too large or too small for fixed point. May overwrite some bytes past its end. */
static inline char *put_float(char *text, float value) {
    float magnitude = fabsf(value);
    if (!(magnitude < 1e9F))
        return NULL;
    int32_t whole = (int32_t)magnitude;
    *text = '-';
    text = put_digits(text + (value < 0), (uint32_t)whole);
    if ((float)whole == magnitude)
        return text;
    int gap_bits = gap_bits_of(magnitude), decimals = decimals_for(gap_bits);
    if (decimals > MAX_FIXED_DECIMALS)
        return NULL;
    uint64_t fraction = (uint64_t)(int64_t)((magnitude - (float)whole) * (float)FIXED_ONE);
    /* A little under half the gap, so that a reader which rounds twice still arrives. */
    uint64_t power = places[decimals - 1].power, reach = power << (FRACTION_BITS - 1 - gap_bits);
    reach -= reach >> 16;
    decimals -= (fraction * power + reach) % FIXED_ONE < 2 * reach;
    fraction += places[decimals].half;

    *text++ = '.';
    fraction = take_triple(text + 6, take_triple(text + 3, take_triple(text, fraction)));
    if (decimals > 9)
        take_triple(text + 12, take_triple(text + 9, fraction));
    for (text += decimals; text[-1] == '0';)
        text--;
    return text;
}

static void write_extreme(Writer *writer, float value) {
    double magnitude = fabsf(value);
    int decimals = magnitude < 1 ? decimals_for(gap_bits_of(fabsf(value))) : MAX_DECIMALS + 1;
    if (decimals > MAX_DECIMALS)
        strewi_write_exact(writer, value);
    else
        strewi_write_format(writer, "%s0.%0*d", value < 0 ? "-" : "", decimals,
                            (int)floor(magnitude * powers_of_ten[decimals] + 0.5));
    write_text(writer, ",");
}

void strewi_write_exact_floats(Writer *writer, const float *values, int64_t count) {
    for (int64_t i = 0; i < count;) {
        char *start = strewi_writer_room(writer, (size_t)(FLOATS_AT_ONCE + 1) * 2 * LONGEST_TEXT), *text = start;
        int64_t end = i + FLOATS_AT_ONCE < count ? i + FLOATS_AT_ONCE : count;
        for (char *previous = NULL, *next; i < end; i++) {
            if (values[i] == 0) {
                *text = '0';
                next = text + 1;
            } else if (previous && values[i] == values[i - 1]) {
                /* Most scales are one number three times. */
                memmove(text, previous, LONGEST_TEXT);
                next = text + (text - previous) - 1;
            } else if (!(next = put_float(text, values[i]))) {
                break;
            }
            *next = ',';
            previous = text;
            text = next + 1;
        }
        writer->used += (size_t)(text - start);
        if (i < end)
            write_extreme(writer, values[i++]);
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
    if (text == start || digits >= 1000000000000000U || decimals > MAX_DECIMALS || (point && !decimals) ||
        *text == 'e' || *text == 'E')
        return NULL;
    double magnitude = (double)(int64_t)digits / powers_of_ten[decimals];
    *value = (float)(negative ? -magnitude : magnitude);
    return text;
}
