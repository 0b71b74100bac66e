/* Bytes of UTF-8 text. Unlike those of <ctype.h>, these ignore the locale: only ASCII has letters and digits. */
#ifndef STREW_BASE_TEXT_CHARACTERS_H
#define STREW_BASE_TEXT_CHARACTERS_H

#include <stdbool.h>

static inline bool is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool is_letter_or_digit(char character) {
    return is_letter(character) || is_digit(character);
}

static inline char lower_case(char character) {
    return (char)(is_letter(character) ? character | ' ' : character);
}

static inline char upper_case(char character) {
    return (char)(is_letter(character) ? character & ~' ' : character);
}

/* Its value, or -1. */
static inline int hexadecimal_digit(char character) {
    char letter = lower_case(character);
    return is_digit(character) ? character - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* Whether a byte is one of a character's other than its first. */
static inline bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static inline int count_characters(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += !continues_character(*text);
    return count;
}

#endif
