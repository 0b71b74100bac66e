#include "level/packed.h"

#include "base/exact_floats.h"
#include "base/hash.h"

static inline const char *skip_space(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\r' || *text == '\t')
        text++;
    return text;
}

bool strewi_key_parse(const char *text, uint64_t *key) {
    /* Each digit's value plus one. */
    static const uint8_t digits[256] = {['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['a'] = 11,
                                        12,        13, 14, 15, 16, ['A'] = 11, 12, 13, 14, 15, 16};
    uint64_t value = 0;
    for (int i = 0; i < 16; i++) {
        unsigned digit = digits[(unsigned char)text[i]];
        if (!digit)
            return false;
        value = value << 4 | (digit - 1);
    }
    *key = value;
    return true;
}

static const char *parse_item(const char *text, PackedList *list, int index) {
    if (list->numbers)
        return strewi_parse_plain_float(text, &list->numbers[index]);
    return *text == '"' && strewi_key_parse(text + 1, &list->keys[index]) && text[17] == '"' ? text + 18 : NULL;
}

/* Returns the last character dealt with. */
static char *pack_list(Arena *arena, PackedLists *packed, char *opening, int offset) {
    const char *text = skip_space(opening + 1);
    char *closing = opening + 1 + strcspn(opening + 1, "[]{}");
    if (*closing != ']' || text == closing)
        return opening;
    PackedList list = {.count = 1};
    for (const char *comma = text; comma < closing; comma++)
        list.count += *comma == ',';
    if (*text == '"')
        list.keys = ALLOCATE(arena, uint64_t, list.count);
    else
        list.numbers = ALLOCATE(arena, float, list.count);
    for (int i = 0; i < list.count; i++) {
        text = parse_item(skip_space(text), &list, i);
        if (!text || *(text = skip_space(text)) != (i + 1 < list.count ? ',' : ']'))
            return opening;
        text++;
    }
    /* Line ends stay, so that a later syntax error has the right line. */
    for (char *blank = opening + 1; blank < closing; blank++)
        *blank = *blank == '\n' ? '\n' : ' ';
    strewi_table_set(arena, &packed->by_offset, hash_mix((uint64_t)offset), packed->lists.count);
    PUSH(arena, packed->lists, list);
    return closing - 1;
}

void strewi_lists_pack(Arena *arena, PackedLists *packed, char *text) {
    int depth = 0;
    bool in_batches = false;
    /* A slash starts a comment, which may hold anything. */
    for (char *cursor = text; *cursor && *cursor != '/'; cursor++) {
        if (*cursor == '"') {
            in_batches = depth == 1 ? strncmp(cursor, "\"batches\"", 9) == 0 : in_batches;
            for (cursor++; *cursor != '"'; cursor += *cursor == '\\' && cursor[1] ? 2 : 1)
                if (!*cursor)
                    return;
        } else if (*cursor == '[' || *cursor == '{') {
            if (++depth > 3 && in_batches && *cursor == '[')
                cursor = pack_list(arena, packed, cursor, (int)(cursor - text));
        } else if (*cursor == ']' || *cursor == '}') {
            depth--;
        }
    }
}

const PackedList *strewi_lists_find(const PackedLists *packed, const Json *list) {
    int index = table_get(&packed->by_offset, hash_mix((uint64_t)list->location.offset));
    return index < 0 ? NULL : &packed->lists.items[index];
}
