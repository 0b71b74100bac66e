/* Draws the polygons, lines or points that a shape picks from a GeoJSON file. North in the file is north here, which is
 * -Z. */
#include "registry/shapes/geojson/geojson.h"
#include "registry/shapes/points/points.h"

/* An item of `pick`. */
typedef struct {
    const char *text;
    const char *key, *value; /* of `key=value`; else NULL */
    bool is_matched;
} Wish;

typedef struct {
    Reader *reader;
    Arena *scratch;
    const WrittenShape *written;
    const GeoFile *file;
    bool *parts, *faults; /* whether each is picked */
} Picking;

/* A number is the same however it is written. */
static bool has_value(const Picking *picking, int at, const char *text) {
    const JsonWalk *json = &picking->file->json;
    double value, wanted;
    if (!at || json->text[at] == '"')
        return at && strewi_json_says(picking->scratch, json, at, text);
    if (json->text[at] == 't' || json->text[at] == 'f')
        return strcmp(text, json->text[at] == 't' ? "true" : "false") == 0;
    return strewi_json_number(picking->scratch, json, &at, &value) &&
           strewi_json_parse_number(picking->scratch, text, strlen(text), &wanted) && value == wanted;
}

/* QGIS writes every column for every feature, with null or "" where it has no value. */
static bool has_any_value(const Picking *picking, int at) {
    const char *text = picking->file->json.text + at;
    return at && *text != 'n' && strncmp(text, "\"\"", 2) != 0;
}

static bool is_naming(const Picking *picking, int key) {
    static const char *const keys[] = {"name", "Name", "NAME", "id", "Id", "ID", "@id"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (strewi_json_says(picking->scratch, &picking->file->json, key, keys[i]))
            return true;
    return false;
}

/* The first key of a feature's properties, or 0. */
static int first_key(const JsonWalk *json, const GeoFeature *feature) {
    return feature->properties && json->text[feature->properties] == '{' ? json_token(json, feature->properties + 1)
                                                                         : 0;
}

static bool has_property(const Picking *picking, int key, int value, const Wish *wish) {
    return wish->key && strewi_json_says(picking->scratch, &picking->file->json, key, wish->key) &&
           (strcmp(wish->value, "*") == 0 ? has_any_value(picking, value) : has_value(picking, value, wish->value));
}

/* Goes through an object's members from `key` on. Some exports of OpenStreetMap keep theirs under "tags". */
static bool match_properties(const Picking *picking, int key, Wish *wishes, int count) {
    const JsonWalk *json = &picking->file->json;
    bool picked = false;
    for (int value; key && !json_is_end(json, key); key = strewi_json_skip(json, value)) {
        value = strewi_json_skip(json, key);
        bool names = is_naming(picking, key);
        for (Wish *wish = wishes; wish < wishes + count; wish++)
            if ((names && has_value(picking, value, wish->text)) || has_property(picking, key, value, wish))
                picked = wish->is_matched = true;
        if (json->text[value] == '{' && strewi_json_says(picking->scratch, json, key, "tags"))
            picked |= match_properties(picking, json_token(json, value + 1), wishes, count);
    }
    return picked;
}

static bool is_picked(const Picking *picking, const GeoFeature *feature, Wish *wishes, int count) {
    bool picked = match_properties(picking, first_key(&picking->file->json, feature), wishes, count);
    for (Wish *wish = wishes; wish < wishes + count; wish++)
        if (has_value(picking, feature->id, wish->text))
            picked = wish->is_matched = true;
    return picked;
}

/* Offers what the file does have: names, or for `key=value` that key's values and all keys. */
static bool report_miss(const Picking *picking, const Json *item, const Wish *wish) {
    enum { MAX_OFFERED = 20000 };
    const JsonWalk *json = &picking->file->json;
    Arena *scratch = picking->scratch;
    Names names = {0}, keys = {0};
    for (int i = 0; i < min_int(picking->file->features.count, MAX_OFFERED); i++) {
        const GeoFeature *feature = &picking->file->features.items[i];
        for (int key = first_key(json, feature), value; key && !json_is_end(json, key);
             key = strewi_json_skip(json, value)) {
            value = strewi_json_skip(json, key);
            const char *field = strewi_json_scalar(scratch, json, key),
                       *text = strewi_json_scalar(scratch, json, value);
            if (field && text && (wish->key ? strcmp(field, wish->key) == 0 : is_naming(picking, key)))
                PUSH(scratch, names, wish->key ? strewi_format(scratch, "%s=%s", field, text) : text);
            else if (field && keys.count < MAX_OFFERED)
                PUSH(scratch, keys, strewi_format(scratch, "%s=*", field));
        }
        const char *id = feature->id && !wish->key ? strewi_json_scalar(scratch, json, feature->id) : NULL;
        if (id)
            PUSH(scratch, names, id);
    }
    for (int i = 0; i < keys.count; i++)
        PUSH(scratch, names, keys.items[i]);
    return strewi_pick_missed(picking->reader, item, json->source, &names);
}

static bool pick_features(Picking *picking) {
    const GeoFile *file = picking->file;
    const Json *pick = picking->written->pick;
    picking->parts = memset(ALLOCATE(picking->scratch, bool, file->parts.count), !pick, (size_t)file->parts.count);
    picking->faults = memset(ALLOCATE(picking->scratch, bool, file->faults.count), !pick, (size_t)file->faults.count);
    if (!pick)
        return true;
    Wish *wishes = ALLOCATE(picking->scratch, Wish, pick->count);
    for (int i = 0; i < pick->count; i++) {
        const char *text = wishes[i].text = strewi_pick_text(picking->scratch, &pick->items[i]),
                   *equals = strchr(text, '=');
        if (equals) {
            wishes[i].key = strewi_copy(picking->scratch, text, (size_t)(equals - text));
            wishes[i].value = equals + 1;
        }
    }
    for (int i = 0; i < file->features.count; i++) {
        const GeoFeature *feature = &file->features.items[i];
        if (is_picked(picking, feature, wishes, pick->count)) {
            memset(picking->parts + feature->first_part, true, (size_t)(feature->end_part - feature->first_part));
            memset(picking->faults + feature->first_fault, true, (size_t)(feature->end_fault - feature->first_fault));
        }
    }
    for (int i = 0; i < pick->count; i++)
        if (!wishes[i].is_matched)
            return report_miss(picking, &pick->items[i], &wishes[i]);
    return true;
}

/* Returns whether it made a stroke. */
static bool draw_part(const GeoFile *file, const GeoPart *part, const Projection *projection, Drawing *drawing) {
    const Vec2 *positions = file->positions.items + part->first;
    bool is_ring = part->kind != GEO_LINE;
    int before = drawing->strokes.count;
    drawing->figure = part->figure;
    draw_feature(drawing, part->feature);
    drawing->location = (Location){file->json.source, part->offset};
    drawing->fill = (Fill){FILL_POSITIVE, part->kind == GEO_COURTYARD, is_ring};
    for (int i = 0; i < part->count; i++)
        strewi_draw_line(drawing, strewi_project(projection, positions[i]));
    int distinct = drawing->points.count;
    strewi_draw_end(drawing, is_ring);
    if (!is_ring || drawing->total > MAX_SHAPE_POINTS)
        return drawing->strokes.count > before;
    if (drawing->strokes.count == before || !drawing->strokes.items[before].outline.closed) {
        note_flaw(drawing, FLAW_NO_AREA, drawing->location);
        drawing->strokes.count = before;
        return false;
    }
    if (distinct < part->count)
        note_flaw(drawing, FLAW_REPEAT, drawing->location);
    if (drawing->strokes.items[before].outline.count == distinct)
        note_flaw(drawing, FLAW_OPEN, drawing->location);
    return true;
}

static Bounds bounds_of(const Stroke *strokes, int count) {
    Bounds bounds = bounds_nowhere();
    for (const Stroke *stroke = strokes; stroke < strokes + count; stroke++)
        bounds = bounds_union(bounds, outline_bounds(&stroke->outline));
    return bounds;
}

/* Draws the picked figures that are within reach, and returns their bounds. */
static Bounds draw_figures(const Picking *picking, const Projection *projection, Drawing *drawing, int *figure_count) {
    const GeoFile *file = picking->file;
    const GeoPart *parts = file->parts.items;
    Bounds all = bounds_nowhere();
    for (int first = 0, end = 0; first < file->parts.count; first = end) {
        while (end < file->parts.count && parts[end].figure == parts[first].figure)
            end++;
        if (!picking->parts[first] || parts[first].kind == GEO_POINTS)
            continue;
        int before = drawing->strokes.count;
        for (int i = first; i < end && parts[first].kind != GEO_COURTYARD; i++)
            if (!draw_part(file, &parts[i], projection, drawing) && parts[i].kind == GEO_WALL)
                break;
        if (drawing->strokes.count == before)
            continue;
        Bounds bounds = bounds_of(drawing->strokes.items + before, drawing->strokes.count - before);
        ++*figure_count;
        if (bounds_cover(bounds_around((Vec2){0, 0}, FARTHEST_SPOT), bounds)) {
            all = bounds_union(all, bounds);
        } else {
            note_flaw(drawing, FLAW_FAR, drawing->strokes.items[before].location);
            drawing->strokes.count = before;
        }
    }
    return all;
}

/* Few positions have a third number, so it stays in the text. */
static double altitude_at(const Picking *picking, int position) {
    const JsonWalk *json = &picking->file->json;
    int third = strewi_json_skip(json, strewi_json_skip(json, json_token(json, position + 1)));
    double altitude;
    return strewi_json_number(picking->scratch, json, &third, &altitude) ? altitude : NAN;
}

static void draw_points(const Picking *picking, const GeoPart *part, const Projection *projection, Drawing *drawing) {
    const GeoFile *file = picking->file;
    int at = json_token(&file->json, part->offset + 1);
    at = file->json.text[at] == '[' ? at : part->offset;
    draw_feature(drawing, part->feature);
    for (int i = 0; i < part->count; i++) {
        Vec2 position = file->positions.items[part->first + i];
        at = i ? strewi_json_skip(&file->json, at) : at;
        drawing->location = (Location){file->json.source, at};
        strewi_draw_point(drawing, picking->written, position, strewi_project(projection, position),
                          altitude_at(picking, at));
    }
}

static bool picks_only_points(const Picking *picking) {
    for (int i = 0; i < picking->file->parts.count; i++)
        if (picking->parts[i] && picking->file->parts.items[i].kind != GEO_POINTS)
            return false;
    return true;
}

static bool draw_picked(const Picking *picking, Drawing *drawing) {
    const GeoFile *file = picking->file;
    for (int i = 0; i < file->faults.count; i++)
        if (picking->faults[i])
            note_flaw(drawing, FLAW_MALFORMED, (Location){file->json.source, file->faults.items[i].offset});
    Projection projection;
    if (!file->positions.count)
        return true;
    if (!strewi_projection_choose(picking->reader, picking->written, file, &projection))
        return false;
    if (drawing->has_only_points || picks_only_points(picking)) {
        for (int i = 0; i < file->parts.count; i++)
            if (picking->parts[i] && file->parts.items[i].kind == GEO_POINTS)
                draw_points(picking, &file->parts.items[i], &projection, drawing);
        strewi_projection_warn(picking->reader, picking->written, &projection, drawing->point_bounds);
        return true;
    }
    int figure_count = 0;
    strewi_projection_warn(picking->reader, picking->written, &projection,
                           draw_figures(picking, &projection, drawing, &figure_count));
    /* A stray figure is the file's fault, but most of them are the ruleset's. */
    if (drawing->flaws[FLAW_FAR].count <= figure_count / 2)
        return true;
    drawing->flaws[FLAW_FAR].count = 0;
    return strewi_error(picking->reader->diagnostics, drawing->flaws[FLAW_FAR].first,
                        "read in %s, this reaches over the limit of 1000 km from the origin; check the \"units\", "
                        "\"origin\" and \"scale\" of \"%s\"",
                        projection.from.kind == CRS_DEGREES ? "degrees"
                        : projection.from.code              ? "its \"crs\""
                                                            : "metres",
                        picking->written->json->key);
}

bool strewi_geojson_draw(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing) {
    Picking picking = {reader, strewi_arena_create(reader->arena), written, .file = strewi_geojson_read(reader, file)};
    bool drawn = picking.file && pick_features(&picking) && draw_picked(&picking, drawing);
    strewi_arena_destroy(picking.scratch);
    return drawn;
}
