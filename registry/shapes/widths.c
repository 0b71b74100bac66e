/* The width of a path, and of each of its lines. */
#include "registry/shapes/drawing.h"
#include "registry/shapes/properties.h"

static bool keep_widths(Reader *reader, const Field *field, const Json *json, void *value) {
    bool is_several = json->type == JSON_ARRAY || json->type == JSON_OBJECT, valid = true;
    if (is_several ? !json->count : json->type != JSON_NUMBER)
        return strewi_reject(reader, field, json);
    Field one = *field;
    one.type = &strewi_number_type;
    one.min = is_several ? 0.01 : 0;
    for (int i = 0; i < (is_several ? json->count : 1); i++)
        valid &= strewi_number_type.read(reader, &one, is_several ? &json->items[i] : json, &(double){0});
    *(const Json **)value = valid ? json : NULL;
    return valid;
}
const FieldType strewi_widths_type = {"a number, a list of them, or {class: number}",
                                      SCHEMA_EITHER(SCHEMA_SEVERAL(SCHEMA_NUMBER), SCHEMA_MAP(SCHEMA_NUMBER)),
                                      keep_widths};

/* The more exact class wins, so that their written order plays no part. */
typedef enum { MATCH_NONE, MATCH_ALL, MATCH_PROPERTY, MATCH_VALUE, MATCH_NAME } Match;

static bool has_value(Lookup *lookup, int feature, const char *wanted) {
    const char *text = strewi_lookup_text(lookup, feature);
    return text &&
           (strcmp(text, wanted) == 0 || strewi_lookup_number(lookup, text) == strewi_lookup_number(lookup, wanted));
}

/* Returns whether any line is of the class. */
static bool apply_class(Drawing *drawing, const MapFile *file, const Json *width, Match *matches) {
    const char *equals = strchr(width->key, '=');
    const Match match = strcmp(width->key, "*") == 0   ? MATCH_ALL
                        : !equals                      ? MATCH_NAME
                        : strcmp(equals + 1, "*") == 0 ? MATCH_PROPERTY
                                                       : MATCH_VALUE;
    Lookup property = {drawing->arena, file,
                       .name =
                           equals ? strewi_copy(drawing->arena, width->key, (size_t)(equals - width->key)) : "name"};
    Lookup id = {drawing->arena, file, .name = "id"};
    bool is_used = false;
    for (int i = 0; i < drawing->strokes.count; i++) {
        Outline *line = &drawing->strokes.items[i].outline;
        const int feature = drawing->features.items[drawing->strokes.items[i].feature];
        if (match == MATCH_PROPERTY ? !strewi_lookup_text(&property, feature)
            : match == MATCH_VALUE  ? !has_value(&property, feature, equals + 1)
                                    : match == MATCH_NAME && !has_value(&property, feature, width->key) &&
                                         !has_value(&id, feature, width->key))
            continue;
        is_used = true;
        if (match > matches[i] || (match == matches[i] && width->number > line->width)) {
            matches[i] = match;
            line->width = width->number;
        }
    }
    return is_used;
}

static bool apply_classes(Reader *reader, const WrittenShape *written, Drawing *drawing, const char *name) {
    const Json *widths = written->width;
    if (!written->file)
        return strewi_error(reader->diagnostics, widths->location,
                            "typed lines have no classes; write one width, or a list with one for each line");
    Match *matches = ALLOCATE(drawing->arena, Match, drawing->strokes.count);
    for (int i = 0; i < widths->count; i++)
        if (!apply_class(drawing, strewi_map_file(reader, written->file), &widths->items[i], matches))
            strewi_warning(reader->diagnostics, widths->items[i].key_location,
                           "no line of \"%s\" is \"%s\", so none has this width", name, widths->items[i].key);
    int left = 0;
    for (int i = 0; i < drawing->strokes.count; i++)
        left += matches[i] == MATCH_NONE;
    return !left || strewi_error(reader->diagnostics, widths->location,
                                 "%d of the %d lines of \"%s\" %s in none of these classes; add a width for \"*\"",
                                 left, drawing->strokes.count, name, left == 1 ? "is" : "are");
}

static bool apply_list(Reader *reader, const WrittenShape *written, Drawing *drawing, const char *name) {
    const Json *widths = written->width;
    if (written->file)
        return strewi_error(reader->diagnostics, widths->location,
                            "a file's lines take their widths by class, as in {\"highway=primary\": 12, \"*\": 6}");
    if (widths->count != drawing->strokes.count)
        return strewi_error(reader->diagnostics, widths->location,
                            "\"%s\" has %d line%s and %d width%s; write one for each line, or one number for all", name,
                            drawing->strokes.count, drawing->strokes.count == 1 ? "" : "s", widths->count,
                            widths->count == 1 ? "" : "s");
    for (int i = 0; i < widths->count; i++)
        drawing->strokes.items[i].outline.width = widths->items[i].number;
    return true;
}

bool strewi_drawing_widths(Reader *reader, const WrittenShape *written, Drawing *drawing, Shape *path) {
    const Json *widths = written->width;
    if (!widths || widths->type == JSON_NUMBER) {
        path->width = widths ? widths->number : min_of(drawing->width, 1e4);
        return true;
    }
    if (!(widths->type == JSON_ARRAY ? apply_list : apply_classes)(reader, written, drawing, path->name))
        return false;
    for (int i = 0; i < drawing->strokes.count; i++)
        path->width = max_of(path->width, drawing->strokes.items[i].outline.width);
    return true;
}
