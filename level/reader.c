#include "level/reader.h"

#include "base/text/text.h"

static const Json nothing[4] = {{.text = ""}, {.text = ""}, {.text = ""}, {.text = ""}};

void strewi_level_damaged(LevelReader *reader, const Json *json, const char *problem) {
    if (!reader->failed)
        strewi_error(reader->diagnostics, json->location, "%s; the level file is damaged, so cook it again", problem);
    reader->failed = true;
}

const Json *strewi_level_typed(LevelReader *reader, const Json *json, JsonType type) {
    if (json->type == type)
        return json;
    if (!reader->failed)
        strewi_level_damaged(reader, json,
                             strewi_format(reader->arena, "expected %s, not %s", strewi_json_type_name(type),
                                           strewi_json_type_name(json->type)));
    return nothing;
}

const Json *strewi_level_optional(LevelReader *reader, const Json *object, const char *key, JsonType type) {
    const Json *json = strewi_json_get(object, key);
    return json ? strewi_level_typed(reader, json, type) : nothing;
}

const Json *strewi_level_required(LevelReader *reader, const Json *object, const char *key, JsonType type) {
    if (!reader->failed && !strewi_json_get(strewi_level_typed(reader, object, JSON_OBJECT), key))
        strewi_level_damaged(reader, object, strewi_format(reader->arena, "\"%s\" is missing here", key));
    return strewi_level_optional(reader, object, key, type);
}

int strewi_level_integer(LevelReader *reader, const Json *json, int min, int max) {
    double value = strewi_level_typed(reader, json, JSON_NUMBER)->number;
    if (value >= min && value <= max && value == (int)value)
        return (int)value;
    if (!reader->failed)
        strewi_level_damaged(reader, json,
                             strewi_format(reader->arena, "expected a whole number from %d to %d", min, max));
    return min;
}

const Json *strewi_level_tuple(LevelReader *reader, const Json *list, int count) {
    if (strewi_level_typed(reader, list, JSON_ARRAY)->count == count)
        return list->items;
    if (!reader->failed)
        strewi_level_damaged(reader, list, strewi_format(reader->arena, "expected a list of %d", count));
    return nothing;
}

Point strewi_level_point(LevelReader *reader, const Json *list) {
    const Json *items = strewi_level_tuple(reader, list, 3);
    for (int i = 0; i < 3; i++)
        strewi_level_typed(reader, &items[i], JSON_NUMBER);
    return (Point){items[0].number, items[1].number, items[2].number};
}
