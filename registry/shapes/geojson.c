/* Draws the polygons and lines of a GeoJSON file (RFC 7946). North in the file is north here, which is -Z. */
#include "registry/shapes/shapes.h"

#include <string.h>

#define EQUATOR_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 0.00669437999014
#define RADIANS (3.14159265358979323846 / 180)

typedef struct {
    Reader *reader;
    const WrittenShape *written;
    Drawing *drawing; /* NULL on the first pass, which measures the whole file */
    Bounds bounds;
    Vec2 origin, scale;
    bool *matched; /* by item of `pick` */
    Names names;
} Walk;

static bool malformed(const Walk *walk, const Json *json, const char *wanted) {
    return strewi_error(walk->reader->diagnostics, json->location, "GeoJSON needs %s here; export the file again",
                        wanted);
}

static bool walk_line(Walk *walk, const Json *line, bool closed) {
    for (const Json *position = line->items; position && position < line->items + line->count; position++) {
        if (position->type != JSON_ARRAY || position->count < 2 || position->items[0].type != JSON_NUMBER ||
            position->items[1].type != JSON_NUMBER)
            return malformed(walk, position, "a position of two or three numbers");
        Vec2 spot = {position->items[0].number, position->items[1].number};
        if (walk->drawing)
            strewi_draw_line(walk->drawing,
                             (Vec2){(spot.x - walk->origin.x) * walk->scale.x + walk->written->offset.x,
                                    (walk->origin.z - spot.z) * walk->scale.z + walk->written->offset.z});
        else
            walk->bounds = bounds_union(walk->bounds, (Bounds){spot, spot});
    }
    if (walk->drawing) {
        walk->drawing->location = line->location;
        strewi_draw_end(walk->drawing, closed);
    }
    return true;
}

/* `depth` counts the lists above the lines. */
static bool walk_coordinates(Walk *walk, const Json *list, int depth, bool closed) {
    if (list->type != JSON_ARRAY)
        return malformed(walk, list, "a list");
    if (depth == 0)
        return walk_line(walk, list, closed);
    if (walk->drawing)
        walk->drawing->figure++;
    for (int i = 0; i < list->count; i++)
        if (!walk_coordinates(walk, &list->items[i], depth - 1, closed))
            return false;
    return true;
}

static const char *text_of(Arena *arena, const Json *json) {
    return !json                        ? NULL
           : json->type == JSON_STRING  ? json->text
           : json->type == JSON_NUMBER  ? strewi_format(arena, "%s", NUMBER_TEXT(json->number))
           : json->type == JSON_BOOLEAN ? (json->number != 0 ? "true" : "false")
                                        : NULL;
}

static bool same_value(Arena *arena, const Json *value, const Json *wanted) {
    if (value && value->type == JSON_NUMBER && wanted->type == JSON_NUMBER)
        return value->number == wanted->number;
    const char *text = text_of(arena, value);
    return text && strcmp(text, text_of(arena, wanted)) == 0;
}

static bool is_picked(Walk *walk, const Json *feature) {
    Arena *arena = walk->reader->arena;
    const Json *properties = strewi_json_get(feature, "properties"), *pick = walk->written->pick;
    const Json *names[] = {strewi_written(properties, "name"), strewi_json_get(feature, "id"),
                           strewi_written(properties, "id")};
    bool picked = false;
    for (int i = 0; i < pick->count; i++) {
        const Json *item = &pick->items[i];
        const char *equals = item->type == JSON_STRING ? strchr(item->text, '=') : NULL;
        bool matches =
            equals &&
            same_value(arena,
                       strewi_json_get(properties, strewi_copy(arena, item->text, (size_t)(equals - item->text))),
                       &(Json){.type = JSON_STRING, .text = equals + 1});
        for (int j = 0; j < COUNT_OF(names); j++)
            matches |= same_value(arena, names[j], item);
        walk->matched[i] |= matches;
        picked |= matches;
    }
    for (int j = 0; j < COUNT_OF(names); j++)
        if (names[j] && names[j]->type == JSON_STRING)
            PUSH(arena, walk->names, names[j]->text);
    return picked;
}

static bool walk_object(Walk *walk, const Json *object) {
    static const char *const types[] = {
        "LineString",         "MultiLineString", "Polygon", "MultiPolygon", "FeatureCollection",
        "GeometryCollection", "Feature",         "Point",   "MultiPoint",   NULL};
    static const char *const members[] = {"coordinates", "coordinates", "coordinates", "coordinates",
                                          "features",    "geometries",  "geometry"};
    enum { LINE, LINES, POLYGON, POLYGONS, FEATURES, GEOMETRIES, FEATURE };
    const Json *word = strewi_json_get(object, "type");
    int type = word && word->type == JSON_STRING ? strewi_find_word(types, word->text) : -1;
    if (type < 0)
        return malformed(walk, word ? word : object, "an object whose \"type\" is a feature or a geometry");
    if (type > FEATURE)
        return true;
    const Json *inner = strewi_json_get(object, members[type]);
    if (!inner || (type != FEATURE && inner->type != JSON_ARRAY))
        return malformed(walk, object, strewi_format(walk->reader->arena, "\"%s\"", members[type]));
    if (type <= POLYGONS)
        return walk_coordinates(walk, inner, (type + 1) / 2, type >= POLYGON);
    if (type == FEATURE)
        return (walk->drawing && walk->written->pick && !is_picked(walk, object)) || inner->type == JSON_NULL ||
               walk_object(walk, inner);
    for (int i = 0; i < inner->count; i++)
        if (!walk_object(walk, &inner->items[i]))
            return false;
    return true;
}

/* Degrees are laid flat about the origin with the radii of the WGS 84 ellipsoid there. */
static void choose_projection(Walk *walk) {
    Bounds bounds = walk->bounds;
    bool on_globe = bounds_cover((Bounds){{-180, -90}, {180, 90}}, bounds);
    bool degrees =
        walk->written->units == UNITS_DEGREES || (walk->written->units == UNITS_DEFAULT && on_globe &&
                                                  bounds.max.x - bounds.min.x < 1 && bounds.max.z - bounds.min.z < 1);
    if (shape_has(walk->written, "origin"))
        walk->origin = walk->written->origin;
    else if (degrees || !bounds_cover(bounds_around((Vec2){0, 0}, 1e5), bounds))
        walk->origin = vec2_between(bounds.min, bounds.max, 0.5);
    walk->scale = (Vec2){walk->written->scale, walk->written->scale};
    if (degrees) {
        double sine, cosine;
        sine_and_cosine(min_of(max_of(walk->origin.z, -90), 90), &sine, &cosine);
        double squeeze = 1 - ECCENTRICITY_SQUARED * sine * sine, across = EQUATOR_RADIUS / sqrt(squeeze) * RADIANS;
        walk->scale.x *= across * cosine;
        walk->scale.z *= across * (1 - ECCENTRICITY_SQUARED) / squeeze;
    }
}

bool strewi_geojson_draw(Reader *reader, const WrittenShape *written, const Source *source, Drawing *drawing) {
    const Json *root = strewi_json_parse(reader->arena, reader->diagnostics, source), *pick = written->pick;
    Walk walk = {.reader = reader,
                 .written = written,
                 .bounds = bounds_nowhere(),
                 .matched = ALLOCATE(reader->arena, bool, pick ? pick->count : 0)};
    if (!root || !walk_object(&walk, root))
        return false;
    choose_projection(&walk);
    walk.drawing = drawing;
    bool drawn = walk_object(&walk, root);
    for (int i = 0; pick && i < pick->count; i++)
        drawn &= walk.matched[i] || strewi_pick_missed(reader, &pick->items[i], source, &walk.names);
    return drawn;
}
