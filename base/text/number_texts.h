/* Remembers the text of recent floats. Most levels lie on a lattice, so their coordinates and turns repeat. */
#ifndef STREW_BASE_TEXT_NUMBER_TEXTS_H
#define STREW_BASE_TEXT_NUMBER_TEXTS_H

#include "base/text/text.h"

#include <string.h>

enum { NUMBER_SLOT_BITS = 10 };

typedef struct {
    char text[11];
    uint8_t length;
    uint32_t bits; /* of the float */
} NumberSlot;

/* A float has one slot, and takes it from whichever had it before. */
typedef struct {
    NumberSlot slots[1 << NUMBER_SLOT_BITS];
} NumberTexts;

static inline NumberTexts *new_number_texts(Arena *arena) {
    NumberTexts *numbers = ALLOCATE(arena, NumberTexts, 1);
    /* Every slot starts with the bits of zero, which are looked for only in this one. */
    numbers->slots[0] = (NumberSlot){"0", 1, 0};
    return numbers;
}

/* As strewi_put_number. */
static inline char *put_remembered(char *text, NumberTexts *numbers, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    NumberSlot *slot = &numbers->slots[bits * 0x9e3779b1U >> (32 - NUMBER_SLOT_BITS)];
    if (slot->bits == bits) {
        size_t length = slot->length;
        memcpy(text, slot, sizeof *slot);
        return text + length;
    }
    char *end = strewi_put_number(text, value);
    if ((size_t)(end - text) <= sizeof slot->text) {
        memcpy(slot->text, text, sizeof slot->text);
        slot->length = (uint8_t)(end - text);
        slot->bits = bits;
    }
    return end;
}

#endif
