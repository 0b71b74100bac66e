/* The long lists of a level file's batches, read straight into arrays. As nodes of a tree they would take thirty times
 * the memory. Private to level/. */
#ifndef STREW_LEVEL_PACKED_H
#define STREW_LEVEL_PACKED_H

#include "base/table.h"
#include "base/text/json.h"

/* One of the two arrays is NULL. */
typedef struct {
    float *numbers;
    uint64_t *keys;
    int count;
} PackedList;

/* Start with all zeros. */
typedef struct {
    ARRAY(PackedList) lists;
    Table by_offset;
} PackedLists;

/* Takes each plain list of numbers or of keys below "batches" out of `text`, and leaves an empty list of the same
 * length. Whatever is unusual or wrong stays for the JSON parser. */
void strewi_lists_pack(Arena *arena, PackedLists *packed, char *text);
/* What was taken from this list, or NULL. */
const PackedList *strewi_lists_find(const PackedLists *packed, const Json *list);

/* Reads sixteen hexadecimal digits. */
bool strewi_key_parse(const char *text, uint64_t *key);

#endif
