#include "grammar/formula/power.h"

#include "base/space/transform.h"

#define LOG_OF_2 0.69314718055994530942

enum { MAX_PRODUCTS = 64 };

static double two_to(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Of a finite value above 0: its exponent, and the series of 2 atanh for a mantissa near 1. */
static double binary_logarithm(double value) {
    const int lift = value < 1 ? 64 : 0;
    uint64_t bits;
    value *= two_to(lift);
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> 52) - 1023 - lift;
    bits = (bits & 0xfffffffffffffU) | 0x3ff0000000000000U;
    memcpy(&value, &bits, sizeof value);
    if (value > 1.4142) {
        value /= 2;
        exponent++;
    }
    double ratio = (value - 1) / (value + 1), sum = 0;
    for (int power = 21; power > 0; power -= 2)
        sum = 1.0 / power + ratio * ratio * sum;
    return exponent + 2 / LOG_OF_2 * ratio * sum;
}

static double binary_exponential(double exponent) {
    exponent = min_of(max_of(exponent, -2000), 2000);
    int whole = floor_to_int(exponent + 0.5);
    double rest = (exponent - whole) * LOG_OF_2, sum = 1;
    for (int power = 14; power > 0; power--)
        sum = 1 + sum * rest * (1.0 / power);
    return sum * two_to(whole / 2) * two_to(whole - whole / 2);
}

double strewi_power(double base, double exponent) {
    const bool is_whole = exponent == floor(exponent);
    if (isnan(base) || isnan(exponent) || (base < 0 && !is_whole))
        return NAN;
    if (is_whole && fabs(exponent) <= MAX_PRODUCTS) {
        double product = 1;
        for (int left = (int)fabs(exponent); left; left /= 2) {
            product *= left % 2 ? base : 1;
            base *= base;
        }
        return exponent < 0 ? 1 / product : product;
    }
    const double size = fabs(base), sign = base < 0 && exponent / 2 != floor(exponent / 2) ? -1 : 1;
    if (size == 0 || size == INFINITY)
        return (size > 1) == (exponent > 0) ? sign * INFINITY : 0;
    return size == 1         ? sign
           : exponent == 0.5 ? sqrt(base)
                             : sign * binary_exponential(exponent * binary_logarithm(size));
}
