/* pow, with the same bits on every platform. */
#ifndef STREW_GRAMMAR_FORMULA_POWER_H
#define STREW_GRAMMAR_FORMULA_POWER_H

/* Small whole exponents multiply, and others are within about 1e-13 of the true value, relatively. A negative base has
 * only whole powers. */
double strewi_power(double base, double exponent);

#endif
