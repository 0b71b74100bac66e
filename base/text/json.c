/* cJSON parses the text with its comments and trailing commas blanked, so offsets do not move. It keeps
 * values in written order, so one cursor walking the text beside its tree recovers every position. */
#include "base/text/json.h"

#include "base/hash.h"
#include "base/table.h"
#include "base/text/text.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <math.h>

enum { DEEPEST_NESTING = 64 };

typedef struct {
    Arena *arena, *scratch;
    Diagnostics *diagnostics;
    const Source *source;
    const char *text; /* the source's own, until something must be blanked */
    char *copy;
    int cursor;
    Table keys;
    bool allows_repeats;
} Parser;

static bool fail(const Parser *parser, int offset, const char *message) {
    return strewi_error(parser->diagnostics, (Location){parser->source, offset}, "%s", message);
}

static bool is_one_of(char character, const char *set) {
    return character && strchr(set, character);
}

static void blank(Parser *parser, int start, size_t length) {
    if (!parser->copy)
        parser->text = parser->copy = strewi_copy(parser->scratch, parser->text, (size_t)parser->source->size);
    memset(parser->copy + start, ' ', length);
}

static bool check_encoding(const Parser *parser) {
    const Source *source = parser->source;
    for (int i = 0, length; i < source->size; i += length) {
        length = (unsigned char)source->text[i] < 0x80
                     ? 1
                     : strewi_character_length(source->text + i, (size_t)(source->size - i));
        if (!length || !source->text[i]) {
            /* The excerpt stops before the bytes that cannot be shown. */
            Source readable = {source->path, source->text, i};
            return strewi_error(parser->diagnostics, (Location){&readable, i},
                                "this file is not UTF-8 text; save it with the encoding UTF-8");
        }
    }
    return true;
}

/* Returns the offset after the string that opens at `start`, or 0 after an error. */
static int check_string(const Parser *parser, int start) {
    const char *text = parser->text;
    for (int i = start + 1;; i++) {
        if (text[i] == '"')
            return i + 1;
        if (!text[i] || text[i] == '\n' || text[i] == '\r')
            return fail(parser, start, "this string has no closing quote on its line");
        if (text[i] != '\\')
            continue;
        i++;
        bool code = text[i] == 'u' && strspn(text + i + 1, "0123456789abcdefABCDEF") >= 4;
        if (code ? strncmp(text + i, "u0000", 5) == 0 : !is_one_of(text[i], "\"\\/bfnrt"))
            return fail(parser, i - 1, "this backslash starts no valid escape; in a path, write / or \\\\");
    }
}

/* Returns the offset after the comment that opens at `start`, or 0 after an error. */
static int blank_comment(Parser *parser, int start) {
    const char *text = parser->text + start;
    size_t length = strcspn(text, "\r\n");
    if (text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        if (!end)
            return fail(parser, start, "this comment is never closed; end it with */");
        length = (size_t)(end + 2 - text);
    }
    blank(parser, start, length);
    return start + (int)length;
}

static bool is_word_character(char character) {
    return (character >= '0' && character <= '9') || (character > ' ' && character != ',' && character != ']' &&
                                                      (character == '.' || !strchr("\"{}[:/", character)));
}

/* What may come next, at one level of nesting. */
typedef enum { EXPECT_VALUE, EXPECT_KEY, EXPECT_COLON, EXPECT_COMMA } Expected;

static bool fail_unexpected(const Parser *parser, int offset, Expected expected, char closer) {
    const char *text = parser->text + offset;
    if (*text == '\'' || strncmp(text, "\xe2\x80\x9c", 3) == 0 || strncmp(text, "\xe2\x80\x9d", 3) == 0)
        return fail(parser, offset, "strings need straight double quotes, as in \"name\"");
    if (expected == EXPECT_KEY)
        return fail(parser, offset, "expected a field name in double quotes, or }");
    if (expected == EXPECT_COLON)
        return fail(parser, offset, "expected : after the field name");
    if (expected == EXPECT_VALUE)
        return fail(parser, offset, "expected a value: a number, a string in double quotes, true, false, [ or {");
    return fail(parser, offset,
                closer == '}'   ? "expected , or }; is a comma missing before this?"
                : closer == ']' ? "expected , or ]; is a comma missing before this?"
                                : "unexpected text after the end; is there a } too many before this?");
}

/* Blanks what cJSON does not take. cJSON gives a syntax error no message and a place that may be off by one, so the
 * order of tokens is checked here too. */
static bool prepare(Parser *parser) {
    /* Only what lies behind is blanked, so this text serves to the end. */
    const char *text = parser->text;
    int openers[DEEPEST_NESTING + 1] = {0}, depth = 0, comma = -1, i = 0;
    Expected expected = EXPECT_VALUE;
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) {
        blank(parser, 0, 3);
        i = 3;
    }
    while (text[i]) {
        if (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
            i++;
            continue;
        }
        char token = text[i], closer = (char)(!depth ? '\0' : text[openers[depth]] == '{' ? '}' : ']');
        int next = i + 1;
        if (token == '/' && is_one_of(text[i + 1], "/*")) {
            next = blank_comment(parser, i);
        } else if (token == closer && (expected == EXPECT_COMMA || expected == EXPECT_KEY ||
                                       (expected == EXPECT_VALUE && closer == ']'))) {
            if (expected != EXPECT_COMMA && comma > openers[depth])
                blank(parser, comma, 1);
            depth--;
            expected = EXPECT_COMMA;
        } else if (token == ',' && expected == EXPECT_COMMA && depth) {
            comma = i;
            expected = closer == '}' ? EXPECT_KEY : EXPECT_VALUE;
        } else if (token == ':' && expected == EXPECT_COLON) {
            expected = EXPECT_VALUE;
        } else if (token == '"' && (expected == EXPECT_KEY || expected == EXPECT_VALUE)) {
            next = check_string(parser, i);
            expected = expected == EXPECT_KEY ? EXPECT_COLON : EXPECT_COMMA;
        } else if ((token == '{' || token == '[') && expected == EXPECT_VALUE) {
            if (depth == DEEPEST_NESTING)
                return fail(parser, i, "this is nested more than 64 deep");
            openers[++depth] = i;
            expected = token == '{' ? EXPECT_KEY : EXPECT_VALUE;
        } else if (expected == EXPECT_VALUE && ((token >= '0' && token <= '9') || is_one_of(token, "-tfn"))) {
            while (is_word_character(text[next]))
                next++;
            expected = EXPECT_COMMA;
        } else {
            return fail_unexpected(parser, i, expected, closer);
        }
        if (!next)
            return false;
        i = next;
    }
    if (depth)
        return fail(parser, openers[depth], "this bracket is never closed");
    return expected == EXPECT_COMMA || fail(parser, 0, "there is nothing here; expected JSON");
}

static Location next_token(Parser *parser) {
    const char *text = parser->text;
    int start = parser->cursor + (int)strspn(text + parser->cursor, " \t\r\n,:"), end = start + 1;
    if (text[start] == '"') {
        while (text[end] != '"')
            end += text[end] == '\\' ? 2 : 1;
        end++;
    } else if (text[start] != '{' && text[start] != '[') {
        while (is_word_character(text[end]))
            end++;
    }
    parser->cursor = end;
    return (Location){parser->source, start};
}

static void check_duplicates(Parser *parser, const Json *object) {
    for (int i = 0; i < object->count; i++) {
        const Json *field = &object->items[i];
        uint64_t hash = hash_join(hash_name(field->key), (uint64_t)object->location.offset);
        int first = table_get(&parser->keys, hash);
        if (first >= 0 && !(parser->allows_repeats && strewi_json_equal(&object->items[first], field)))
            strewi_error(parser->diagnostics, field->key_location, "\"%s\" is written twice here; remove or rename one",
                         field->key);
        strewi_table_set(parser->scratch, &parser->keys, hash, i);
    }
}

static void lower(Parser *parser, const cJSON *node, Json *json) {
    if (node->string) {
        json->key = strewi_copy(parser->arena, node->string, strlen(node->string));
        json->key_location = next_token(parser);
    }
    json->location = next_token(parser);
    if (cJSON_IsString(node)) {
        json->type = JSON_STRING;
        json->text = strewi_copy(parser->arena, node->valuestring, strlen(node->valuestring));
    } else if (cJSON_IsNumber(node)) {
        json->type = JSON_NUMBER;
        if (isfinite(node->valuedouble))
            json->number = node->valuedouble;
        else
            fail(parser, json->location.offset, "this number is too large");
    } else if (cJSON_IsBool(node)) {
        json->type = JSON_BOOLEAN;
        json->number = cJSON_IsTrue(node) ? 1 : 0;
    } else if (!cJSON_IsNull(node)) {
        json->type = cJSON_IsArray(node) ? JSON_ARRAY : JSON_OBJECT;
        json->items = ALLOCATE(parser->arena, Json, cJSON_GetArraySize(node));
        for (const cJSON *child = node->child; child; child = child->next)
            lower(parser, child, &json->items[json->count++]);
        if (json->type == JSON_OBJECT)
            check_duplicates(parser, json);
        parser->cursor += (int)strcspn(parser->text + parser->cursor, "]}") + 1;
    }
    json->end = parser->cursor;
}

static void release_tree(void *tree) {
    cJSON_Delete(tree);
}

/* The value at the cursor. */
static Json *parse_value(Parser *parser) {
    const char *start = parser->text + parser->cursor, *end = start;
    errno = 0;
    cJSON *tree = cJSON_ParseWithLengthOpts(start, (size_t)(parser->source->size - parser->cursor) + 1, &end, false);
    if (tree)
        strewi_arena_defer(parser->scratch, release_tree, tree);
    else if (errno == ENOMEM) /* cJSON itself does not tell that from bad syntax */
        strewi_arena_exhausted(parser->arena);
    if (!tree || is_word_character(*end)) {
        fail(parser, (int)(end - parser->text),
             *end == '\\'
                 ? "this escape is half of a surrogate pair; type the character itself"
                 : "this is not a valid value; write a number such as 1.5, a string in double quotes, true or false");
        return NULL;
    }
    Json *json = ALLOCATE(parser->arena, Json, 1);
    lower(parser, tree, json);
    return json;
}

static Json *parse(Arena *arena, Diagnostics *diagnostics, const Source *source, bool allows_repeats) {
    Parser parser = {arena, strewi_arena_create(arena), diagnostics, source, .allows_repeats = allows_repeats};
    /* The source may be part of a longer text, with no NUL after it. */
    parser.text = parser.copy = strewi_copy(parser.scratch, source->text, (size_t)source->size);
    Json *json = check_encoding(&parser) && prepare(&parser) ? parse_value(&parser) : NULL;
    strewi_arena_destroy(parser.scratch);
    return json;
}

const char *strewi_json_check(Arena *arena, Diagnostics *diagnostics, const Source *source) {
    Parser parser = {arena, arena, diagnostics, source, .text = source->text};
    return check_encoding(&parser) && prepare(&parser) ? parser.text : NULL;
}

Json *strewi_json_parse_at(Arena *arena, Diagnostics *diagnostics, const char *checked, Location location) {
    Parser parser = {arena,   strewi_arena_create(arena), diagnostics, location.source,
                     checked, .cursor = location.offset};
    Json *json = parse_value(&parser);
    strewi_arena_destroy(parser.scratch);
    return json;
}

Json *strewi_json_parse(Arena *arena, Diagnostics *diagnostics, const Source *source) {
    return parse(arena, diagnostics, source, false);
}

Json *strewi_json_parse_with_repeats(Arena *arena, Diagnostics *diagnostics, const Source *source) {
    return parse(arena, diagnostics, source, true);
}

bool strewi_json_parse_number(Arena *arena, const char *text, size_t length, double *number) {
    const char *end = text;
    errno = 0;
    cJSON *node = cJSON_ParseWithLengthOpts(text, length, &end, false);
    if (!node && errno == ENOMEM)
        strewi_arena_exhausted(arena);
    bool is_number = node && cJSON_IsNumber(node) && end == text + length && isfinite(node->valuedouble);
    if (is_number)
        *number = node->valuedouble;
    cJSON_Delete(node);
    return is_number;
}

Json *strewi_json_get(const Json *object, const char *key) {
    for (int i = 0; object && object->type == JSON_OBJECT && i < object->count; i++)
        if (strcmp(object->items[i].key, key) == 0)
            return &object->items[i];
    return NULL;
}

Json *strewi_json_append(Arena *arena, Json *parent, const char *key, Json value) {
    Json *items = ALLOCATE(arena, Json, parent->count + 1);
    for (int i = 0; i < parent->count; i++)
        items[i] = parent->items[i];
    value.key = key;
    items[parent->count] = value;
    parent->items = items;
    return &items[parent->count++];
}

Location strewi_json_location_within(const Json *string, int index) {
    Location location = string->location;
    const char *written = location.source ? location.source->text : NULL;
    if (!written || location.offset >= location.source->size || written[location.offset] != '"')
        return location;
    location.offset++;
    for (int i = 0; i < index && string->text[i] && written[location.offset] != '"';) {
        bool escape = written[location.offset] == '\\', code = escape && written[location.offset + 1] == 'u';
        int length = code ? strewi_character_length(string->text + i, 4) : 1;
        location.offset += code ? (length == 4 ? 12 : 6) : 1 + escape;
        i += length;
    }
    return location;
}

const char *strewi_json_type_name(JsonType type) {
    static const char *const names[] = {"null", "true or false", "a number", "a string", "a list", "an object"};
    return names[type];
}

bool strewi_json_equal(const Json *a, const Json *b) {
    bool same = a->type == b->type && a->count == b->count && a->number == b->number &&
                (a->type != JSON_STRING || strcmp(a->text, b->text) == 0);
    for (int i = 0; same && i < a->count; i++) {
        bool in_step = a->type != JSON_OBJECT || strcmp(a->items[i].key, b->items[i].key) == 0;
        const Json *other = in_step ? &b->items[i] : strewi_json_get(b, a->items[i].key);
        same = other && strewi_json_equal(&a->items[i], other);
    }
    return same;
}

const Json *strewi_json_wrap(Arena *arena, const char *field, const Json *value) {
    Json *whole = ALLOCATE(arena, Json, 1);
    *whole = (Json){
        .type = JSON_OBJECT, .key = value->key, .location = value->location, .key_location = value->key_location};
    strewi_json_append(arena, whole, field, *value);
    return whole;
}

uint64_t strewi_json_hash(const Json *json) {
    if (!json)
        return 0;
    uint64_t hash =
        hash_join(hash_number(json->type == JSON_STRING ? hash_name(json->text) : 0, json->number), json->type);
    for (int i = 0; i < json->count; i++)
        hash = hash_join(hash + (json->items[i].key ? hash_name(json->items[i].key) : 0),
                         strewi_json_hash(&json->items[i]));
    return hash;
}
