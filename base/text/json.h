/* JSON with comments and trailing commas, as a tree that remembers where each value was written. */
#ifndef STREW_BASE_TEXT_JSON_H
#define STREW_BASE_TEXT_JSON_H

#include "base/diagnostics.h"

typedef enum { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonType;

typedef struct Json {
    JsonType type;
    int count;          /* of items */
    struct Json *items; /* an array's or object's values, in written order */
    const char *key;    /* NULL outside an object */
    const char *text;   /* of a string: UTF-8 with no NUL inside */
    double number;      /* finite; 0 or 1 for a boolean; for a ruleset's formula, a hash of its params' values */
    Location location, key_location;
    int end; /* the offset after the value, in the source of `place` */
} Json;

/* Returns NULL after an error: bad syntax, text that is not UTF-8, or nesting past 64. A byte order mark is
 * allowed. A field written twice is an error too, but the tree is still returned so that more can be reported.
 * The source must outlive the tree. */
Json *strewi_json_parse(Arena *arena, Diagnostics *diagnostics, const Source *source);

/* The same, but a field may be repeated with an equal value. The tree has each copy. */
Json *strewi_json_parse_with_repeats(Arena *arena, Diagnostics *diagnostics, const Source *source);

/* For files too large to hold as a tree; see json_walk.h. Checks the encoding and the order of tokens, and returns the
 * text with its comments and trailing commas blanked, or NULL after an error. The source must have a NUL after it. */
const char *strewi_json_check(Arena *arena, Diagnostics *diagnostics, const Source *source);
/* The tree of one value in such a text. NULL after an error. */
Json *strewi_json_parse_at(Arena *arena, Diagnostics *diagnostics, const char *checked, Location location);
/* Whether so many bytes are one finite number. */
bool strewi_json_parse_number(Arena *arena, const char *text, size_t length, double *number);

/* The field with exactly this key. NULL if it is missing, or if `object` is NULL or not an object. */
Json *strewi_json_get(const Json *object, const char *key);
/* Adds a copy of `value` as the last item of an array (`key` NULL) or object, and returns it. It copies the item
 * list, so it is for small edits. */
Json *strewi_json_append(Arena *arena, Json *parent, const char *key, Json value);
/* An object in a value's place, whose one field is that value. */
const Json *strewi_json_wrap(Arena *arena, const char *field, const Json *value);
/* Where byte `index` of a string's text was written, allowing for escapes. */
Location strewi_json_location_within(const Json *string, int index);
/* The order of an object's fields does not count. */
bool strewi_json_equal(const Json *a, const Json *b);
/* Of a tree as it is written, but for its spacing and comments. `json` may be NULL. */
uint64_t strewi_json_hash(const Json *json);

/* "a number", "a list" and so on, for messages. */
const char *strewi_json_type_name(JsonType type);

#endif
