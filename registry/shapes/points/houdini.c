/* The points of Houdini's JSON .geo, with their attributes as properties. Its maps are lists of keys and values in
 * turn. An attribute is a pair of them, a heading and a body, and its values stay in the text until they are asked for.
 */
#include "base/text/json_walk.h"
#include "registry/shapes/points/points.h"

enum { MAX_WIDTH = 4, MAX_ATTRIBUTES = 4096 };

typedef struct {
    const char *name;
    int body;
    int width;
} Attribute;

typedef struct HoudiniFile {
    JsonWalk json;
    int count;
    ARRAY(Attribute) attributes;
    int *places[3];   /* the tokens of each point's x, y and z */
    double origin[3]; /* that Strew measured them from */
} HoudiniFile;

/* These four give a token, or -1 if there is none, and take -1 too. */
static int first_item(const JsonWalk *json, int list) {
    int item = list >= 0 && json->text[list] == '[' ? json_token(json, list + 1) : -1;
    return item < 0 || json_is_end(json, item) ? -1 : item;
}

static int next_item(const JsonWalk *json, int item) {
    item = item < 0 ? -1 : strewi_json_skip(json, item);
    return item < 0 || json_is_end(json, item) ? -1 : item;
}

static int nth_item(const JsonWalk *json, int list, int index) {
    int item = first_item(json, list);
    while (index-- > 0)
        item = next_item(json, item);
    return item;
}

static int value_of(Arena *scratch, const JsonWalk *json, int map, const char *key) {
    for (int item = first_item(json, map); item >= 0; item = next_item(json, next_item(json, item)))
        if (strewi_json_says(scratch, json, item, key))
            return next_item(json, item);
    return -1;
}

/* NaN if there is none. */
static double number_at(Arena *scratch, const JsonWalk *json, int at) {
    double number;
    return at >= 0 && strewi_json_number(scratch, json, &at, &number) ? number : NAN;
}

/* -1 unless it is a whole number up to `max`. */
static int count_at(Arena *scratch, const JsonWalk *json, int at, int max) {
    double number = number_at(scratch, json, at);
    return number >= 0 && number <= max && number == floor(number) ? (int)number : -1;
}

/* Each page holds one slice of the tuples after another, and only one tuple of a slice that is the same throughout it.
 */
static void read_pages(Arena *scratch, const JsonWalk *json, int values, int width, int component, int count,
                       int *tokens) {
    int page_size = count_at(scratch, json, value_of(scratch, json, values, "pagesize"), INT32_MAX / 2);
    int packing = first_item(json, value_of(scratch, json, values, "packing"));
    int flag_lists = value_of(scratch, json, values, "constantpageflags");
    int slices[MAX_WIDTH], flags[MAX_WIDTH], slice_count = 0;
    for (int left = width; left > 0; left -= slices[slice_count++], packing = next_item(json, packing)) {
        slices[slice_count] = packing < 0 ? left : count_at(scratch, json, packing, left);
        flags[slice_count] = first_item(json, nth_item(json, flag_lists, slice_count));
        if (slices[slice_count] < 1 || page_size < 1)
            return;
    }
    int item = first_item(json, value_of(scratch, json, values, "rawpagedata"));
    for (int first = 0; first < count && item >= 0; first += page_size)
        for (int slice = 0, own = component; slice < slice_count; own -= slices[slice++]) {
            bool is_constant =
                flags[slice] >= 0 && (json->text[flags[slice]] == 't' || json->text[flags[slice]] == '1');
            flags[slice] = next_item(json, flags[slice]);
            for (int point = first; point < min_int(first + page_size, count); point++)
                for (int i = 0; i < slices[slice]; i++) {
                    bool repeats = is_constant && point > first;
                    if (i == own)
                        tokens[point] = repeats ? tokens[first] : item;
                    item = repeats ? item : next_item(json, item);
                }
        }
}

/* The token of one component for each point, or -1 where the file has too few. */
static int *read_values(Arena *arena, const JsonWalk *json, int values, int width, int component, int count) {
    int *tokens = memset(ALLOCATE(arena, int, count), -1, (size_t)count * sizeof(int));
    int tuple = first_item(json, value_of(arena, json, values, "tuples"));
    for (int i = 0; i < count && tuple >= 0; i++, tuple = next_item(json, tuple))
        tokens[i] = json->text[tuple] == '[' ? nth_item(json, tuple, component) : width == 1 ? tuple : -1;
    if (!count || tokens[0] >= 0)
        return tokens;
    int item = first_item(json, nth_item(json, value_of(arena, json, values, "arrays"), component));
    for (int i = 0; i < count && item >= 0; i++, item = next_item(json, item))
        tokens[i] = item;
    if (tokens[0] < 0)
        read_pages(arena, json, values, width, component, count, tokens);
    return tokens;
}

/* A string's value is an index into a list, or -1 for an empty one. */
static int *read_component(Arena *arena, const JsonWalk *json, const Attribute *attribute, int component, int count) {
    int values = value_of(arena, json, attribute->body, "values");
    if (values >= 0)
        return read_values(arena, json, values, attribute->width, component, count);
    Integers strings = {0};
    for (int item = first_item(json, value_of(arena, json, attribute->body, "strings")); item >= 0;
         item = next_item(json, item))
        PUSH(arena, strings, item);
    int *tokens =
        read_values(arena, json, value_of(arena, json, attribute->body, "indices"), attribute->width, component, count);
    for (int i = 0; i < count; i++) {
        int index = count_at(arena, json, tokens[i], strings.count - 1);
        tokens[i] = index >= 0 && strings.items ? strings.items[index] : -1;
    }
    return tokens;
}

/* Its name is NULL if it is of no use: an array, a dictionary or a matrix. */
static Attribute attribute_at(Arena *arena, const JsonWalk *json, int pair) {
    int heading = first_item(json, pair), body = next_item(json, heading);
    int name = value_of(arena, json, heading, "name"), type = value_of(arena, json, heading, "type");
    int width = count_at(arena, json, value_of(arena, json, body, "size"), MAX_WIDTH);
    bool is_plain = name >= 0 && type >= 0 && width > 0 &&
                    (strewi_json_says(arena, json, type, "numeric") || strewi_json_says(arena, json, type, "string"));
    return (Attribute){is_plain ? strewi_json_scalar(arena, json, name) : NULL, body, width};
}

static const Attribute *find_attribute(const HoudiniFile *file, const char *name) {
    for (int i = 0; i < file->attributes.count; i++)
        if (strcmp(file->attributes.items[i].name, name) == 0)
            return &file->attributes.items[i];
    return NULL;
}

static void read_origin(Arena *arena, HoudiniFile *file, int root, int classes) {
    const JsonWalk *json = &file->json;
    int info = value_of(arena, json, root, "info"),
        software = info < 0 ? 0 : strewi_json_find(arena, json, info, "software");
    if (!software || !strewi_json_says(arena, json, software, "Strew"))
        return;
    Attribute origin = attribute_at(arena, json, first_item(json, value_of(arena, json, classes, "globalattributes")));
    for (int axis = 0; axis < 3 && origin.name && origin.width == 3 && strcmp(origin.name, "origin") == 0; axis++)
        file->origin[axis] = number_at(arena, json, *read_component(arena, json, &origin, axis, 1));
}

static bool read_file(Arena *arena, Diagnostics *diagnostics, const Source *source, HoudiniFile *file) {
    if (source->text[strspn(source->text, "\xef\xbb\xbf \t\r\n")] != '[')
        return strewi_error(diagnostics, (Location){source, 0},
                            "this is not Houdini's JSON geometry; save it from Houdini with a name that ends in .geo");
    const JsonWalk *json = &file->json;
    file->json = (JsonWalk){diagnostics, source, strewi_json_check(arena, diagnostics, source)};
    if (!json->text)
        return false;
    int root = json_token(json, 0), count = value_of(arena, json, root, "pointcount");
    file->count = count_at(arena, json, count, MAX_SHAPE_POINTS);
    if (file->count < 0)
        return strewi_error(diagnostics, (Location){source, max_int(count, root)},
                            "a .geo needs a \"pointcount\" within the limit of %d; save it again, or split it",
                            MAX_SHAPE_POINTS);
    int classes = value_of(arena, json, root, "attributes");
    for (int pair = first_item(json, value_of(arena, json, classes, "pointattributes")); pair >= 0;
         pair = next_item(json, pair)) {
        Attribute attribute = attribute_at(arena, json, pair);
        if (file->attributes.count == MAX_ATTRIBUTES)
            return strewi_error(diagnostics, (Location){source, pair},
                                "this is past the limit of %d point attributes; delete some", MAX_ATTRIBUTES);
        if (attribute.name)
            PUSH(arena, file->attributes, attribute);
    }
    const Attribute *place = find_attribute(file, "P");
    if (!place || place->width < 3)
        return !file->count || strewi_error(diagnostics, (Location){source, max_int(classes, root)},
                                            "these points have no attribute \"P\"; save the file again from Houdini");
    for (int axis = 0; axis < 3; axis++)
        file->places[axis] = read_component(arena, json, place, axis, file->count);
    read_origin(arena, file, root, classes);
    return true;
}

/* The components of a tuple are named as in VEX: `N.x`, `orient.w`, `Cd.r`. */
static const int *read_column(const Lookup *lookup, const HoudiniFile *file) {
    for (int i = 0; i < file->attributes.count; i++) {
        const Attribute *attribute = &file->attributes.items[i];
        for (int j = 0; j < (attribute->width > 1 ? 2 * attribute->width : 1); j++)
            if (lookup_matches(lookup, attribute->width > 1
                                           ? strewi_format(lookup->scratch, "%s.%c", attribute->name, "xrygzbwa"[j])
                                           : attribute->name))
                return read_component(lookup->scratch, &file->json, attribute, j / 2, file->count);
    }
    return NULL;
}

const char *strewi_houdini_property(Lookup *lookup, int feature) {
    const HoudiniFile *file = lookup->file->houdini;
    if (!lookup->has_searched)
        lookup->tokens = read_column(lookup, file);
    lookup->has_searched = true;
    return lookup->tokens && lookup->tokens[feature] >= 0
               ? strewi_json_scalar(lookup->scratch, &file->json, lookup->tokens[feature])
               : NULL;
}

static const HoudiniFile *read_once(Reader *reader, MapFile *source) {
    if (!source->tried_table) {
        Arena *arena = strewi_map_files(reader)->arena;
        HoudiniFile *file = ALLOCATE(arena, HoudiniFile, 1);
        source->houdini = read_file(arena, reader->diagnostics, &source->source, file) ? file : NULL;
    }
    source->tried_table = true;
    return source->houdini;
}

bool strewi_houdini_draw(Reader *reader, const WrittenShape *written, MapFile *source, Drawing *drawing) {
    const HoudiniFile *file = read_once(reader, source);
    if (!file)
        return false;
    drawing->has_only_points = true;
    drawing->id_name = find_attribute(file, "id") ? "id" : "key";
    if (!file->count)
        return true;
    const bool *picked = strewi_rows_pick(reader, written, source, file->count, drawing->arena);
    for (int point = 0; picked && point < file->count; point++) {
        double place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] = file->origin[axis] + number_at(drawing->arena, &file->json, file->places[axis][point]);
        if (isnan(place[0] + place[1] + place[2]))
            return strewi_error(reader->diagnostics,
                                (Location){&source->source, max_int(find_attribute(file, "P")->body, 0)},
                                "\"P\" has no three numbers for point %d; save the file again from Houdini", point);
        if (!picked[point])
            continue;
        Vec2 position = {place[0], place[2]};
        draw_feature(drawing, point);
        drawing->location = (Location){&source->source, file->places[0][point]};
        strewi_draw_point(drawing, written, position, vec2_plus(written->offset, position, written->scale), place[1]);
    }
    return picked != NULL;
}
