#include "registry/fields.h"

#include "base/hash.h"

#include <stdlib.h>

bool strewi_reject(Reader *reader, const Field *field, const Json *json) {
    if (json->type == JSON_STRING && json->text[0] != '=' && strstr(field->type->description, "a formula"))
        return strewi_error(reader->diagnostics, json->location,
                            "\"%s\" must be %s, not \"%s\"; a formula starts with =", field->name,
                            field->type->description, json->text);
    const char *found = json->type == JSON_STRING   ? strewi_format(reader->arena, "\"%s\"", json->text)
                        : json->type == JSON_NUMBER ? strewi_format(reader->arena, "%s", NUMBER_TEXT(json->number))
                        : json->type == JSON_ARRAY  ? strewi_format(reader->arena, "this list of %d", json->count)
                                                    : strewi_json_type_name(json->type);
    return strewi_error(reader->diagnostics, json->location, "\"%s\" must be %s, not %s", field->name,
                        field->type->description, found);
}

Json *strewi_written(const Json *object, const char *name) {
    for (int i = 0; object && object->type == JSON_OBJECT && i < object->count; i++)
        if (strewi_same_word(object->items[i].key, name))
            return &object->items[i];
    return NULL;
}

Location strewi_location_of(const Json *object, const char *name) {
    const Json *field = strewi_written(object, name);
    return field ? field->location : !object ? NOWHERE : object->key ? object->key_location : object->location;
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

int strewi_namespace_require(Reader *reader, const Namespace *names, const char *name, Location location) {
    int index = strewi_namespace_find(names, name);
    if (index >= 0)
        return index;
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; i < names->count && reader->diagnostics->error_count < 200; i++)
        strewi_suggestion_offer(&suggestion, names->items[i]->key);
    strewi_error(reader->diagnostics, location, "there is no %s \"%s\"%s", names->noun, name,
                 suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion) : "; register it first");
    return -1;
}

int strewi_read_word(Reader *reader, const char *const *words, const char *word, Location location, const char *what) {
    int index = strewi_find_word(words, word);
    if (index >= 0)
        return index;
    Suggestion suggestion = {.misspelt = word};
    for (int i = 0; words[i]; i++)
        strewi_suggestion_offer(&suggestion, words[i]);
    strewi_error(reader->diagnostics, location, "\"%s\" is not known for \"%s\"%s", word, what,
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
    const char *owner = schema->name;
    for (const Schema *layer = schema; layer; layer = layer->base)
        for (int i = 0; i < layer->field_count; i++) {
            strewi_suggestion_offer(&suggestion, layer->fields[i].name);
            PUSH(reader->arena, names, layer->fields[i].name);
        }
    PUSH(reader->arena, names, NULL);
    strewi_error(reader->diagnostics, item->key_location, "unknown %s field \"%s\"%s", owner, item->key,
                 suggestion.best
                     ? strewi_suggestion_text(reader->arena, &suggestion)
                     : strewi_format(reader->arena, "; use %s", strewi_list_words(reader->arena, names.items)));
}

void strewi_read_object(Reader *reader, const Schema *schema, const Json *json, void *object) {
    memcpy(object, defaults_of(reader, schema), schema->size);
    if (!json)
        return;
    if (json->type != JSON_OBJECT && schema->shorthand)
        json = strewi_json_wrap(reader->arena, schema->shorthand, json);
    *(const Json **)object = json;
    if (json->type != JSON_OBJECT) {
        strewi_error(reader->diagnostics, json->location, "this %s must be an object, as in { ... }, not %s",
                     schema->name, strewi_json_type_name(json->type));
        return;
    }
    int errors = reader->diagnostics->error_count;
    for (const Json *item = json->items; item < json->items + json->count; item++) {
        const Field *field = strewi_find_field(schema, item->key);
        const Json *first = field ? strewi_written(json, item->key) : NULL;
        if (!field)
            report_unknown(reader, schema, item);
        else if (strcmp(first->key, item->key) != 0)
            strewi_error(reader->diagnostics, item->key_location, "\"%s\" is written twice here; remove one",
                         field->name);
        else
            field->type->read(reader, field, item, (char *)object + field->offset);
    }
    /* A required field that was misspelt has had its message. */
    for (const Schema *layer = schema; layer && errors == reader->diagnostics->error_count; layer = layer->base)
        for (const Field *field = layer->fields; field < layer->fields + layer->field_count; field++)
            if (field->required && !strewi_written(json, field->name))
                strewi_error(reader->diagnostics, strewi_location_of(json, field->name), "this %s needs \"%s\": %s",
                             schema->name, field->name, field->type->description);
}
