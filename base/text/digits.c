#include "base/text/digits.h"

#define TEN(a) a "0" a "1" a "2" a "3" a "4" a "5" a "6" a "7" a "8" a "9"
#define HUNDRED(a)                                                                                                     \
    TEN(a "0") TEN(a "1") TEN(a "2") TEN(a "3") TEN(a "4") TEN(a "5") TEN(a "6") TEN(a "7") TEN(a "8") TEN(a "9")
const char strewi_decimal_triples[] = HUNDRED("0") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4") HUNDRED("5")
    HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9");

#define SIXTEEN(a) TEN(a) a "a" a "b" a "c" a "d" a "e" a "f"
#define FOUR_ROWS(a, b, c, d) SIXTEEN(a) SIXTEEN(b) SIXTEEN(c) SIXTEEN(d)
const char strewi_hexadecimal_pairs[] = FOUR_ROWS("0", "1", "2", "3") FOUR_ROWS("4", "5", "6", "7")
    FOUR_ROWS("8", "9", "a", "b") FOUR_ROWS("c", "d", "e", "f");

char *strewi_put_millions(char *text, uint64_t value) {
    return put_six_digits(put_digits(text, value / 1000000), (uint32_t)(value % 1000000));
}
