/* The types of field that many tables share. A type that one table alone uses is beside that table. */
#include "level/level.h"
#include "registry/formulas/formula.h"

#include <stdlib.h>
#include <string.h>

static bool read_scalar(Reader *reader, const Field *field, const Json *json, bool whole, double *value) {
    Json constant = {JSON_NUMBER, .location = json->location};
    if (is_formula(json) && reader->document) {
        if (!strewi_formula_constant(reader, field, json, &constant.number))
            return false;
        constant.number =
            whole ? strewi_node_value(&(ProgramNode){.kind = OPERATOR_ROUND}, constant.number, 0, 0) : constant.number;
        json = &constant;
    }
    if (json->type != JSON_NUMBER || (whole && json->number != floor(json->number)))
        return strewi_reject(reader, field, json);
    bool limited = field->min != 0 || field->max != 0;
    double min = limited ? field->min : -1e9, max = limited ? field->max : 1e9;
    if (json->number < min || json->number > max)
        return strewi_error(reader->diagnostics, json->location, "\"%s\" must be from %s to %s, not %s", field->name,
                            NUMBER_TEXT(min), NUMBER_TEXT(max), NUMBER_TEXT(json->number));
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
    const Field limited = {
        .name = field->name, .type = field->type, .min = (double)-LARGEST_SEED, .max = (double)LARGEST_SEED};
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
    return read_scalar(reader, field, item_at(json, 0), whole, &two->min) &&
           read_scalar(reader, field, item_at(json, 1), whole, &two->max);
}

static bool read_any_range(Reader *reader, const Field *field, const Json *json, bool whole, Range *value) {
    Range range = {0};
    if (!read_two(reader, field, json, whole, &range))
        return false;
    if (range.min > range.max)
        return strewi_error(reader->diagnostics, json->location, "a range starts with its smaller end; write [%s, %s]",
                            NUMBER_TEXT(range.max), NUMBER_TEXT(range.min));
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
    ((int *)value)[0] = (int)two.min;
    ((int *)value)[1] = (int)two.max;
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
        return strewi_error(reader->diagnostics, json->location, "\"%s\" must be %s", field->name,
                            strewi_list_words(reader->arena, field->detail));
    int index = strewi_read_word(reader, field->detail, json->text, json->location, field->name);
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
