#include "registry/fields.h"

#include "base/hash.h"
#include "level/level.h"

#include <stdlib.h>

bool strewi_reject(Reader *reader, const Field *field, const Json *json) {
    const char *found = json->type == JSON_STRING   ? strewi_format(reader->arena, "\"%s\"", json->text)
                        : json->type == JSON_NUMBER ? strewi_format(reader->arena, "%s", NUMBER_TEXT(json->number))
                        : json->type == JSON_ARRAY  ? strewi_format(reader->arena, "this list of %d", json->count)
                                                    : strewi_json_type_name(json->type);
    return strewi_error(reader->diagnostics, json->place, "\"%s\" must be %s, not %s", field->name,
                        field->type->description, found);
}

Json *strewi_written(const Json *object, const char *name) {
    for (int i = 0; object && object->type == JSON_OBJECT && i < object->count; i++)
        if (strewi_same_word(object->items[i].key, name))
            return &object->items[i];
    return NULL;
}

Place strewi_place_of(const Json *object, const char *name) {
    const Json *field = strewi_written(object, name);
    return field ? field->place : !object ? NOWHERE : object->key ? object->key_place : object->place;
}

static int compare_keys(const void *a, const void *b) {
    const Json *first = *(const Json *const *)a, *second = *(const Json *const *)b;
    int order = strcmp(first->key, second->key);
    return order ? order : (first > second) - (first < second);
}

Namespace strewi_namespace(Arena *arena, const char *noun, const Json *object) {
    Namespace names = {.noun = noun, .count = object && object->type == JSON_OBJECT ? object->count : 0};
    names.items = ALLOCATE(arena, const Json *, names.count);
    for (int i = 0; i < names.count; i++)
        names.items[i] = &object->items[i];
    qsort(names.items, (size_t)names.count, sizeof(const Json *), compare_keys);
    for (int i = 0; i < names.count; i++)
        strewi_table_set(arena, &names.indices, hash_name(names.items[i]->key), i);
    return names;
}

int strewi_namespace_find(const Namespace *names, const char *name) {
    return table_get(&names->indices, hash_name(name));
}

int strewi_namespace_require(Reader *reader, const Namespace *names, const char *name, Place place) {
    int index = strewi_namespace_find(names, name);
    if (index >= 0)
        return index;
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; i < names->count && reader->diagnostics->error_count < 200; i++)
        strewi_suggestion_offer(&suggestion, names->items[i]->key);
    strewi_error(reader->diagnostics, place, "there is no %s \"%s\"%s", names->noun, name,
                 suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion) : "; register it first");
    return -1;
}

int strewi_read_word(Reader *reader, const char *const *words, const char *word, Place place, const char *what) {
    int index = strewi_find_word(words, word);
    if (index >= 0)
        return index;
    Suggestion suggestion = {.misspelt = word};
    for (int i = 0; words[i]; i++)
        strewi_suggestion_offer(&suggestion, words[i]);
    strewi_error(reader->diagnostics, place, "\"%s\" is not known for \"%s\"%s", word, what,
                 suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion)
                                 : strewi_format(reader->arena, "; use %s", strewi_list_words(reader->arena, words)));
    return -1;
}

static const void *defaults_of(Reader *reader, const Schema *schema) {
    uint64_t hash = hash_name(schema->name);
    int index = table_get(&reader->default_indices, hash);
    if (index >= 0)
        return reader->defaults.items[index];
    char *object = strewi_allocate(reader->arena, 1, schema->size);
    for (const Schema *layer = schema; layer; layer = layer->base)
        for (const Field *field = layer->fields; field < layer->fields + layer->field_count; field++) {
            if (field->type == &strewi_object_type) {
                strewi_read_object(reader, field->detail, NULL, object + field->offset);
            } else if (field->fallback) {
                Source *source = ALLOCATE(reader->arena, Source, 1);
                *source = (Source){"default", field->fallback, (int)strlen(field->fallback)};
                const Json *json = strewi_json_parse(reader->arena, reader->diagnostics, source);
                field->type->read(reader, field, json, object + field->offset);
            }
        }
    strewi_table_set(reader->arena, &reader->default_indices, hash, reader->defaults.count);
    PUSH(reader->arena, reader->defaults, object);
    return object;
}

const Field *strewi_find_field(const Schema *schema, const char *name) {
    for (; schema; schema = schema->base)
        for (int i = 0; i < schema->field_count; i++)
            if (strewi_same_word(schema->fields[i].name, name))
                return &schema->fields[i];
    return NULL;
}

static void report_unknown(Reader *reader, const Schema *schema, const Json *item) {
    Suggestion suggestion = {.misspelt = item->key};
    Names names = {0};
    for (const Schema *layer = schema; layer; layer = layer->base)
        for (int i = 0; i < layer->field_count; i++) {
            strewi_suggestion_offer(&suggestion, layer->fields[i].name);
            PUSH(reader->arena, names, layer->fields[i].name);
        }
    PUSH(reader->arena, names, NULL);
    strewi_error(reader->diagnostics, item->key_place, "unknown %s field \"%s\"%s", schema->name, item->key,
                 suggestion.best
                     ? strewi_suggestion_text(reader->arena, &suggestion)
                     : strewi_format(reader->arena, "; use %s", strewi_list_words(reader->arena, names.items)));
}

void strewi_read_object(Reader *reader, const Schema *schema, const Json *json, void *object) {
    memcpy(object, defaults_of(reader, schema), schema->size);
    if (!json)
        return;
    if (json->type != JSON_OBJECT && schema->shorthand) {
        Json *whole = ALLOCATE(reader->arena, Json, 1);
        *whole = (Json){.type = JSON_OBJECT, .key = json->key, .place = json->place, .key_place = json->key_place};
        strewi_json_append(reader->arena, whole, schema->shorthand, *json);
        json = whole;
    }
    *(const Json **)object = json;
    if (json->type != JSON_OBJECT) {
        strewi_error(reader->diagnostics, json->place, "this %s must be an object, as in { ... }, not %s", schema->name,
                     strewi_json_type_name(json->type));
        return;
    }
    int errors = reader->diagnostics->error_count;
    for (const Json *item = json->items; item < json->items + json->count; item++) {
        const Field *field = strewi_find_field(schema, item->key);
        const Json *first = field ? strewi_written(json, item->key) : NULL;
        if (!field)
            report_unknown(reader, schema, item);
        else if (strcmp(first->key, item->key) != 0)
            strewi_error(reader->diagnostics, item->key_place, "\"%s\" is written twice here; remove one", field->name);
        else
            field->type->read(reader, field, item, (char *)object + field->offset);
    }
    /* A required field that was misspelt has had its message. */
    for (const Schema *layer = schema; layer && errors == reader->diagnostics->error_count; layer = layer->base)
        for (const Field *field = layer->fields; field < layer->fields + layer->field_count; field++)
            if (field->required && !strewi_written(json, field->name))
                strewi_error(reader->diagnostics, strewi_place_of(json, field->name), "this %s needs \"%s\": %s",
                             schema->name, field->name, field->type->description);
}

static bool read_scalar(Reader *reader, const Field *field, const Json *json, bool whole, double *value) {
    if (json->type != JSON_NUMBER || (whole && json->number != floor(json->number)))
        return strewi_reject(reader, field, json);
    bool limited = field->least != 0 || field->most != 0;
    double least = limited ? field->least : -1e9, most = limited ? field->most : 1e9;
    if (json->number < least || json->number > most)
        return strewi_error(reader->diagnostics, json->place, "\"%s\" must be from %s to %s, not %s", field->name,
                            NUMBER_TEXT(least), NUMBER_TEXT(most), NUMBER_TEXT(json->number));
    *value = json->number;
    return true;
}

static bool read_boolean(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_BOOLEAN)
        return strewi_reject(reader, field, json);
    *(bool *)value = json->number != 0;
    return true;
}
const FieldType strewi_boolean_type = {"true or false", "\"type\":\"boolean\"", read_boolean};

static bool read_toggle(Reader *reader, const Field *field, const Json *json, void *value) {
    bool set = false, read = read_boolean(reader, field, json, &set);
    *(int *)value = set;
    return read;
}
const FieldType strewi_toggle_type = {"true or false", "\"type\":\"boolean\"", read_toggle};

static bool read_integer(Reader *reader, const Field *field, const Json *json, void *value) {
    double number = *(int *)value;
    bool read = read_scalar(reader, field, json, true, &number);
    *(int *)value = (int)number;
    return read;
}
const FieldType strewi_integer_type = {"a whole number", SCHEMA_WHOLE, read_integer};

static bool read_seed(Reader *reader, const Field *field, const Json *json, void *value) {
    /* Past this, two written seeds could become one double. */
    const Field limited = {.name = field->name, .type = field->type, .least = 1 - 0x1p53, .most = 0x1p53 - 1};
    double number = 0;
    bool read = read_scalar(reader, &limited, json, true, &number);
    *(int64_t *)value = (int64_t)number;
    return read;
}
const FieldType strewi_seed_type = {"a whole number", "\"type\":\"integer\"", read_seed};

static bool read_number(Reader *reader, const Field *field, const Json *json, void *value) {
    return read_scalar(reader, field, json, false, value);
}
const FieldType strewi_number_type = {"a number", SCHEMA_NUMBER, read_number};

static bool read_two(Reader *reader, const Field *field, const Json *json, bool whole, Range *two) {
    if (json->type == JSON_ARRAY && json->count != 2)
        return strewi_reject(reader, field, json);
    return read_scalar(reader, field, item_at(json, 0), whole, &two->least) &&
           read_scalar(reader, field, item_at(json, 1), whole, &two->most);
}

static bool read_any_range(Reader *reader, const Field *field, const Json *json, bool whole, Range *value) {
    Range range = {0};
    if (!read_two(reader, field, json, whole, &range))
        return false;
    if (range.least > range.most)
        return strewi_error(reader->diagnostics, json->place, "a range starts with its smaller end; write [%s, %s]",
                            NUMBER_TEXT(range.most), NUMBER_TEXT(range.least));
    *value = range;
    return true;
}

static bool read_range(Reader *reader, const Field *field, const Json *json, void *value) {
    return read_any_range(reader, field, json, false, value);
}
const FieldType strewi_range_type = {"a number or [min, max]", SCHEMA_RANGE(SCHEMA_NUMBER), read_range};

static bool read_whole_range(Reader *reader, const Field *field, const Json *json, void *value) {
    return read_any_range(reader, field, json, true, value);
}
const FieldType strewi_whole_range_type = {"a whole number or [min, max]", SCHEMA_RANGE(SCHEMA_WHOLE),
                                           read_whole_range};

static bool read_pair(Reader *reader, const Field *field, const Json *json, void *value) {
    Range two = {0};
    if (!read_two(reader, field, json, true, &two))
        return false;
    ((int *)value)[0] = (int)two.least;
    ((int *)value)[1] = (int)two.most;
    return true;
}
const FieldType strewi_pair_type = {"[width, depth] in whole numbers", SCHEMA_RANGE(SCHEMA_WHOLE), read_pair};

static bool read_vector(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_ARRAY || json->count != 3)
        return strewi_reject(reader, field, json);
    for (int axis = 0; axis < 3; axis++) {
        double number = 0;
        if (!read_scalar(reader, field, &json->items[axis], false, &number))
            return false;
        ((Vector *)value)->raw[axis] = (float)number;
    }
    return true;
}
const FieldType strewi_vector_type = {"three numbers, [x, y, z]", SCHEMA_TUPLE(3, SCHEMA_NUMBER), read_vector};

static bool read_ranges(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_ARRAY || json->count != 3)
        return strewi_reject(reader, field, json);
    bool read = true;
    for (int axis = 0; axis < 3; axis++)
        read &= read_range(reader, field, &json->items[axis], (Range *)value + axis);
    return read;
}
const FieldType strewi_ranges_type = {"[x, y, z], each a number or [min, max]",
                                      SCHEMA_TUPLE(3, SCHEMA_RANGE(SCHEMA_NUMBER)), read_ranges};

static bool read_text(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_STRING)
        return strewi_reject(reader, field, json);
    *(const char **)value = json->text;
    return true;
}
const FieldType strewi_text_type = {"a string", "\"type\":\"string\"", read_text};

static bool read_word(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_STRING)
        return strewi_error(reader->diagnostics, json->place, "\"%s\" must be %s", field->name,
                            strewi_list_words(reader->arena, field->detail));
    int index = strewi_read_word(reader, field->detail, json->text, json->place, field->name);
    if (index >= 0)
        *(int *)value = index;
    return index >= 0;
}
const FieldType strewi_word_type = {"a word", SCHEMA_WORD, read_word};

static bool read_color(Reader *reader, const Field *field, const Json *json, void *value) {
    size_t digits = json->type == JSON_STRING && json->text[0] == '#' ? strlen(json->text + 1) : 0;
    if ((digits != 3 && digits != 6 && digits != 8) || strspn(json->text + 1, "0123456789abcdefABCDEF") != digits)
        return strewi_reject(reader, field, json);
    float channels[4] = {1, 1, 1, 1};
    for (size_t i = 0, width = digits == 3 ? 1 : 2; i * width < digits; i++) {
        const char pair[3] = {json->text[1 + i * width], json->text[(i + 1) * width], '\0'};
        channels[i] = (float)strtol(pair, NULL, 16) / 255;
    }
    *(Color *)value = (Color){channels[0], channels[1], channels[2], channels[3]};
    return true;
}
const FieldType strewi_color_type = {
    "a colour, \"#rrggbb\" or \"#rrggbbaa\"",
    SCHEMA_TYPE(
        "string") ",\"format\":\"color-hex\",\"pattern\":\"^\\\\x23([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$\"",
    read_color};

static bool read_free_object(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_OBJECT)
        return strewi_reject(reader, field, json);
    *(const Json **)value = json;
    return true;
}
const FieldType strewi_free_object_type = {"an object", "\"type\":\"object\"", read_free_object};

static bool read_nested(Reader *reader, const Field *field, const Json *json, void *value) {
    strewi_read_object(reader, field->detail, json, value);
    return true;
}
const FieldType strewi_object_type = {"an object", SCHEMA_OBJECT, read_nested};

static bool read_several(Reader *reader, const Field *field, const Json *json, void *value) {
    const Schema *schema = field->detail;
    bool named = field->type == &strewi_map_type;
    if (named && json->type != JSON_OBJECT)
        return strewi_reject(reader, field, json);
    Namespace names = strewi_namespace(reader->arena, "", named ? json : NULL);
    ARRAY(char) list = {.count = named ? names.count : item_count(json)};
    list.capacity = list.count + 1;
    list.items = strewi_resize(reader->arena, NULL, list.capacity, schema->size);
    for (int i = 0; i < list.count; i++)
        strewi_read_object(reader, schema, named ? names.items[i] : item_at(json, i),
                           list.items + (size_t)i * schema->size);
    memcpy(value, &list, sizeof list);
    return true;
}
const FieldType strewi_list_type = {"a list", SCHEMA_SEVERAL(SCHEMA_OBJECT), read_several};
const FieldType strewi_map_type = {"an object of named entries", SCHEMA_MAP(SCHEMA_OBJECT), read_several};
