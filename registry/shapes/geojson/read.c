/* Reads a GeoJSON file in one pass, without a tree. Properties stay in the text until they are asked for. */
#include "registry/shapes/geojson/geojson.h"

enum { MAX_POSITIONS = 4 * MAX_SHAPE_POINTS, MAX_FEATURES = 4000000 };

static const char *const type_names[] = {
    "Point",        "MultiPoint",         "LineString", "MultiLineString",   "Polygon",
    "MultiPolygon", "GeometryCollection", "Feature",    "FeatureCollection", NULL};
typedef enum { POINT, POINTS, LINE, LINES, POLYGON, POLYGONS, GEOMETRIES, FEATURE, FEATURES } Type;

typedef struct {
    Arena *arena, *scratch;
    GeoFile *file;
    const JsonWalk *json;
    int figure;
    bool has_failed;
} Scan;

static Location location_at(const Scan *scan, int offset) {
    return (Location){scan->json->source, offset};
}

static bool is_within_limit(Scan *scan, int at, int count, int limit, const char *nouns) {
    if (count >= limit && !scan->has_failed)
        scan->has_failed = !strewi_error(scan->json->diagnostics, location_at(scan, at),
                                         "this file has over the limit of %d %s; export a smaller area", limit, nouns);
    return !scan->has_failed;
}

static int add_fault(Scan *scan, int at, const char *wanted) {
    if (is_within_limit(scan, at, scan->file->faults.count, MAX_FEATURES, "faults"))
        PUSH(scan->arena, scan->file->faults, (GeoFault){at, wanted});
    return 0;
}

/* These three return the next token, or 0 after a fault. */
static int read_position(Scan *scan, int start) {
    const JsonWalk *json = scan->json;
    int at = json_token(json, start + 1);
    Vec2 position;
    if (json->text[start] != '[' || !strewi_json_number(scan->scratch, json, &at, &position.x) ||
        !strewi_json_number(scan->scratch, json, &at, &position.z))
        return add_fault(scan, start, "a position of two or three numbers");
    if (!is_within_limit(scan, start, scan->file->positions.count, MAX_POSITIONS, "positions"))
        return 0;
    PUSH(scan->arena, scan->file->positions, position);
    while (!json_is_end(json, at))
        at = strewi_json_skip(json, at);
    return json_token(json, at + 1);
}

static int read_part(Scan *scan, int start, GeoPartKind kind, bool is_bare) {
    GeoFile *file = scan->file;
    GeoPart part = {kind, scan->figure, file->positions.count, .offset = start, .feature = -1};
    int at = json_token(scan->json, start + 1);
    if (is_bare && !json_is_end(scan->json, at)) {
        at = read_position(scan, start);
    } else {
        while (at && !json_is_end(scan->json, at))
            at = read_position(scan, at);
        at = at ? json_token(scan->json, at + 1) : 0;
    }
    part.count = file->positions.count - part.first;
    if (part.count)
        PUSH(scan->arena, file->parts, part);
    return at;
}

/* `depth` counts the lists above the runs of positions. */
static int read_coordinates(Scan *scan, int at, Type type, int depth, bool is_first) {
    if (scan->json->text[at] != '[')
        return add_fault(scan, at, "a list");
    scan->figure += depth == 1 || type < LINES;
    if (!depth)
        return read_part(scan, at,
                         type < LINE      ? GEO_POINTS
                         : type < POLYGON ? GEO_LINE
                         : is_first       ? GEO_WALL
                                          : GEO_COURTYARD,
                         type == POINT);
    int first = at = json_token(scan->json, at + 1);
    while (at && !json_is_end(scan->json, at))
        at = read_coordinates(scan, at, type, depth - 1, at == first);
    return at ? json_token(scan->json, at + 1) : 0;
}

static int read_geometry(Scan *scan, int at, Type type) {
    GeoFile *file = scan->file;
    int parts = file->parts.count, positions = file->positions.count;
    int next = read_coordinates(scan, at, type, type == POLYGONS ? 2 : type >= LINES, true);
    if (next)
        return next;
    file->parts.count = parts;
    file->positions.count = positions;
    return strewi_json_skip(scan->json, at);
}

static const char *member_text(const Scan *scan, int object, const char *key) {
    int value = object ? strewi_json_find(scan->scratch, scan->json, object, key) : 0;
    return value ? strewi_json_scalar(scan->scratch, scan->json, value) : NULL;
}

/* PostGIS writes one on each geometry. */
static void read_crs(Scan *scan, int at) {
    GeoFile *file = scan->file;
    if (scan->json->text[at] == 'n')
        return;
    int properties = strewi_json_find(scan->scratch, scan->json, at, "properties");
    const char *type = member_text(scan, at, "type"), *code = member_text(scan, properties, "code");
    const char *names[] = {strewi_json_scalar(scan->scratch, scan->json, at),
                           member_text(scan, properties, "name"),
                           member_text(scan, properties, "urn"),
                           member_text(scan, properties, "href"),
                           type && code ? strewi_format(scan->scratch, "%s:%s", type, code) : NULL,
                           "without a name"};
    const char *const *name = names;
    while (!*name)
        name++;
    if (!file->crs_name) {
        file->crs_name = strewi_copy(scan->arena, *name, strlen(*name));
        file->crs_offset = at;
    } else if (strcmp(*name, file->crs_name) != 0 &&
               strewi_crs_named(*name).code != strewi_crs_named(file->crs_name).code) {
        scan->has_failed = !strewi_error(scan->json->diagnostics, location_at(scan, at),
                                         "this \"crs\" is %s, but an earlier one is %s; export the file with one",
                                         *name, file->crs_name);
    }
}

static int type_at(const Scan *scan, int at) {
    for (int type = 0; type_names[type]; type++)
        if (strewi_json_says(scan->scratch, scan->json, at, type_names[type]))
            return type;
    const char *word = strewi_json_scalar(scan->scratch, scan->json, at);
    return word ? strewi_find_word(type_names, word) : -1;
}

static int read_object(Scan *scan, int start, bool is_listed);

static int read_objects(Scan *scan, int at, bool are_features) {
    if (scan->json->text[at] != '[') {
        add_fault(scan, at, "a list");
        return strewi_json_skip(scan->json, at);
    }
    for (at = json_token(scan->json, at + 1); !scan->has_failed && !json_is_end(scan->json, at);)
        at = read_object(scan, at, are_features);
    return scan->has_failed ? at : json_token(scan->json, at + 1);
}

/* Returns the next token. */
static int read_object(Scan *scan, int start, bool is_listed) {
    static const char *const keys[] = {"type", "coordinates", "geometry",   "properties",
                                       "id",   "features",    "geometries", "crs"};
    enum { TYPE, COORDINATES, GEOMETRY, PROPERTIES, ID, FEATURE_LIST, GEOMETRY_LIST, CRS };
    const JsonWalk *json = scan->json;
    GeoFile *file = scan->file;
    if (json->text[start] != '{') {
        if (json->text[start] != 'n')
            add_fault(scan, start, "an object");
        return strewi_json_skip(json, start);
    }
    GeoFeature feature = {.first_part = file->parts.count, .first_fault = file->faults.count};
    int type = -1, waiting = 0, at = json_token(json, start + 1);
    bool has_content = false;
    while (!scan->has_failed && !json_is_end(json, at)) {
        int key = 0, value = strewi_json_skip(json, at);
        while (key < COUNT_OF(keys) && !strewi_json_says(scan->scratch, json, at, keys[key]))
            key++;
        type = key == TYPE ? type_at(scan, value) : type;
        feature.id = key == ID ? value : feature.id;
        feature.properties = key == PROPERTIES ? value : feature.properties;
        waiting = key == COORDINATES && type < 0 ? value : waiting;
        has_content |= key == COORDINATES || key == FEATURE_LIST || key == GEOMETRY_LIST;
        if (key == CRS)
            read_crs(scan, value);
        at = key == COORDINATES && type >= 0 && type <= POLYGONS ? read_geometry(scan, value, (Type)type)
             : key == GEOMETRY                                   ? read_object(scan, value, false)
             : key == FEATURE_LIST || key == GEOMETRY_LIST       ? read_objects(scan, value, key == FEATURE_LIST)
                                                                 : strewi_json_skip(json, value);
    }
    if (type < 0 && file->parts.count == feature.first_part)
        add_fault(scan, start, "an object whose \"type\" is a feature or a geometry");
    else if (type >= 0 && type != FEATURE && !has_content)
        add_fault(scan, start,
                  type == FEATURES     ? "\"features\""
                  : type == GEOMETRIES ? "\"geometries\""
                                       : "\"coordinates\"");
    else if (waiting && type >= 0 && type <= POLYGONS)
        read_geometry(scan, waiting, (Type)type);
    feature.end_part = file->parts.count;
    feature.end_fault = file->faults.count;
    if (type != FEATURES && (is_listed || feature.id || feature.properties) &&
        is_within_limit(scan, start, file->features.count, MAX_FEATURES, "features"))
        PUSH(scan->arena, file->features, feature);
    return scan->has_failed ? at : json_token(json, at + 1);
}

/* Names a format that is often taken for GeoJSON. Returns false if it did. */
static bool check_format(const Scan *scan, int root) {
    static const struct {
        const char *key, *value, *format;
    } others[] = {{"type", "Topology", "TopoJSON"},
                  {"geometryType", NULL, "Esri JSON"},
                  {"elements", NULL, "the raw JSON of OpenStreetMap"}};
    for (int i = 0; i < COUNT_OF(others); i++) {
        int at = strewi_json_find(scan->scratch, scan->json, root, others[i].key);
        if (at && (!others[i].value || strewi_json_says(scan->scratch, scan->json, at, others[i].value)))
            return strewi_error(scan->json->diagnostics, location_at(scan, at), "this is %s; export it as GeoJSON",
                                others[i].format);
    }
    return true;
}

/* A feature comes after those that it holds. */
static void link_features(GeoFile *file) {
    for (int i = 0; i < file->features.count; i++) {
        const GeoFeature *feature = &file->features.items[i];
        for (int j = feature->first_part; j < feature->end_part; j++) {
            GeoPart *part = &file->parts.items[j];
            if (part->feature < 0 || !file->features.items[part->feature].properties)
                part->feature = i;
        }
    }
}

void strewi_geojson_bound(GeoFile *file) {
    file->has_only_points = true;
    for (int i = 0; i < file->parts.count; i++)
        file->has_only_points &= file->parts.items[i].kind == GEO_POINTS;
    file->bounds = bounds_nowhere();
    for (int i = 0; i < file->parts.count; i++) {
        const GeoPart *part = &file->parts.items[i];
        for (int j = part->first; j < part->first + part->count && (part->kind != GEO_POINTS || file->has_only_points);
             j++)
            file->bounds = bounds_union(file->bounds, (Bounds){file->positions.items[j], file->positions.items[j]});
    }
}

static const GeoFile *read_file(Arena *arena, Diagnostics *diagnostics, const Source *source) {
    GeoFile *file = ALLOCATE(arena, GeoFile, 1);
    file->json = (JsonWalk){diagnostics, source, strewi_json_check(arena, diagnostics, source)};
    if (!file->json.text)
        return NULL;
    Scan scan = {arena, strewi_arena_create(arena), file, .json = &file->json};
    int root = json_token(scan.json, 0);
    if (file->json.text[root] == '[')
        read_objects(&scan, root, true);
    else
        read_object(&scan, root, false);
    if (!scan.has_failed && !file->parts.count)
        scan.has_failed = !check_format(&scan, root);
    strewi_arena_destroy(scan.scratch);
    if (!scan.has_failed && !file->parts.count && file->faults.count)
        scan.has_failed = !strewi_error(diagnostics, location_at(&scan, file->faults.items->offset),
                                        "GeoJSON needs %s here; export the file again", file->faults.items->wanted);
    link_features(file);
    strewi_geojson_bound(file);
    return scan.has_failed ? NULL : file;
}

const GeoFile *strewi_geojson_read(Reader *reader, MapFile *source) {
    if (!source->tried_geojson)
        source->geojson = read_file(strewi_map_files(reader)->arena, reader->diagnostics, &source->source);
    source->tried_geojson = true;
    return source->geojson;
}
