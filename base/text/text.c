#include "base/text/text.h"

#include "base/text/characters.h"
#include "base/text/digits.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *strewi_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = ALLOCATE(arena, char, (int64_t)length + 1);
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

/* Inlined with constant arguments, so that the divisions become multiplications. */
static inline char *put_fixed(char *text, double magnitude, uint64_t unit, int decimals) {
    uint64_t scaled = (uint64_t)(int64_t)(magnitude * (double)unit + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
    text = put_digits(text, scaled / unit);
    if (scaled % unit == 0)
        return text;
    *text++ = '.';
    uint64_t fraction = scaled % unit * ((decimals > 6 ? 1000000000000U : 1000000U) / unit);
    put_six_digits(decimals > 6 ? put_six_digits(text, (uint32_t)(fraction / 1000000)) : text,
                   (uint32_t)(fraction % 1000000));
    for (text += decimals; text[-1] == '0';)
        text--;
    return text;
}

char *strewi_put_number(char *text, double value) {
    double magnitude = fabs(value);
    if (!(magnitude >= 5e-11) || isinf(magnitude)) {
        *text = '0';
        return text + 1;
    }
    *text = '-';
    text += value < 0;
    if (magnitude >= 1e14 && (magnitude > 0x1p53 || floor(magnitude) != magnitude)) {
        int exponent = 0;
        for (; magnitude >= 1e14; exponent++)
            magnitude /= 10;
        text = put_digits(text, (uint64_t)magnitude);
        for (; text[-1] == '0'; text--)
            exponent++;
        *text++ = 'e';
        return put_digits(text, (uint64_t)exponent);
    }
    if ((double)(int64_t)magnitude == magnitude)
        return put_digits(text, (uint64_t)(int64_t)magnitude);
    if (magnitude < 0.01)
        return put_fixed(text, magnitude, 10000000000U, 10);
    return magnitude < 10 ? put_fixed(text, magnitude, 1000000, 6) : put_fixed(text, magnitude, 10000, 4);
}

const char *strewi_number_text(char *text, double value) {
    *strewi_put_number(text, value) = '\0';
    return text;
}

bool strewi_same_word(const char *a, const char *b) {
    for (; *a && lower_case(*a) == lower_case(*b); a++)
        b++;
    return !*a && !*b;
}

int strewi_find_word(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (strewi_same_word(words[i], word))
            return i;
    return -1;
}

const char *strewi_list_words(Arena *arena, const char *const *words) {
    const char *list = words[0] ? words[0] : "";
    for (int i = 1; words[0] && words[i]; i++)
        list = strewi_format(arena, "%s%s%s", list, words[i + 1] ? ", " : " or ", words[i]);
    return list;
}

int strewi_character_length(const char *text, size_t available) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (available && bytes[0] < 0x80)
        return 1;
    if (!available || bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    int length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if ((size_t)length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t min[] = {0, 0, 0x80, 0x800, 0x10000};
    return code >= min[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

enum { LONGEST_SUGGESTION = 96 };

/* Edits, counting a swap of neighbours as one and letter case as none. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i && j) {
                best = above[j - 1] + (lower_case(a[i - 1]) != lower_case(b[j - 1]));
                best = above[j] + 1 < best ? above[j] + 1 : best;
                best = row[j - 1] + 1 < best ? row[j - 1] + 1 : best;
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] && two_above[j - 2] + 1 < best)
                best = two_above[j - 2] + 1;
            row[j] = best;
        }
    }
    return rows[a_length % 3][b_length];
}

void strewi_suggestion_offer(Suggestion *suggestion, const char *name) {
    size_t length = strlen(suggestion->misspelt), name_length = strlen(name);
    if (length > LONGEST_SUGGESTION || name_length > LONGEST_SUGGESTION)
        return;
    int distance = edit_distance(suggestion->misspelt, (int)length, name, (int)name_length);
    if (distance > ((int)length + 1) / 3)
        return;
    if (!suggestion->best || distance < suggestion->distance ||
        (distance == suggestion->distance && strcmp(name, suggestion->best) < 0)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

const char *strewi_suggestion_text(Arena *arena, const Suggestion *suggestion) {
    return suggestion->best ? strewi_format(arena, "; did you mean \"%s\"?", suggestion->best) : "";
}
