/* Makes a polygon or path from written points, a circle or a file. */
#include "registry/shapes/points/points.h"

static bool draw_points(Reader *reader, const WrittenShape *written, const Json *list, const char *name,
                        Drawing *drawing) {
    const Field field = {.name = name, .type = &strewi_spot_type};
    bool is_area = !written->path;
    if (list->type != JSON_ARRAY)
        return strewi_error(reader->diagnostics, list->location, "each line of \"%s\" must be a list of points", name);
    drawing->location = list->location;
    for (int i = 0; i < list->count; i++) {
        Vec2 spot;
        if (!strewi_spot_type.read(reader, &field, &list->items[i], &spot))
            return false;
        strewi_draw_line(drawing, vec2_plus(written->offset, spot, written->scale));
    }
    int before = drawing->strokes.count;
    strewi_draw_end(drawing, is_area || written->closed);
    if (drawing->total > MAX_SHAPE_POINTS)
        return true;
    if (drawing->strokes.count == before || (is_area && !drawing->strokes.items[before].outline.closed))
        return strewi_error(reader->diagnostics, list->location, "%s needs at least %d different points",
                            is_area ? "an outline" : "a path", is_area ? 3 : 2);
    if (written->smooth) {
        Outline through = drawing->strokes.items[--drawing->strokes.count].outline;
        strewi_draw_spline(drawing, through.points, through.count, through.closed);
    }
    return true;
}

static bool draw_lists(Reader *reader, const WrittenShape *written, const Json *json, Drawing *drawing) {
    if (!json || !json->count)
        return true;
    bool several = json->items[0].count && json->items[0].items[0].type == JSON_ARRAY, drawn = true;
    for (int i = 0; i < (several ? json->count : 1); i++)
        drawn &= draw_points(reader, written, several ? &json->items[i] : json, json->key, drawing);
    return drawn;
}

static void draw_circle(const WrittenShape *written, Drawing *drawing) {
    Vec2 center = vec2_plus(written->offset, written->circle.center, written->scale);
    double radius = written->circle.radius * written->scale;
    drawing->location = written->circle.json->location;
    strewi_draw_line(drawing, (Vec2){center.x + radius, center.z});
    strewi_draw_arc(drawing, center, (Vec2){radius, 0}, (Vec2){0, radius}, 0, 360);
    strewi_draw_end(drawing, true);
}

static bool draw_file(Reader *reader, const WrittenShape *written, Drawing *drawing) {
    static const char *const special[] = {"bounds", "units", "origin"};
    static const struct {
        const char *noun, *takes[3];
        bool (*draw)(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing);
    } formats[] = {[MAP_SVG] = {"an SVG", {"bounds"}, strewi_svg_draw},
                   [MAP_GEOJSON] = {"GeoJSON", {"units", "origin"}, strewi_geojson_draw},
                   [MAP_TILED] = {"a Tiled map", {NULL}, strewi_tiled_draw},
                   [MAP_CSV] = {"CSV", {"units", "origin"}, strewi_csv_draw},
                   [MAP_HOUDINI] = {"a .geo", {NULL}, strewi_houdini_draw}};
    MapFile *file = strewi_map_file(reader, written->file);
    if (!file)
        return false;
    if (file->format == MAP_OTHER)
        return strewi_error(reader->diagnostics, written->file->location,
                            "a shape's \"file\" must be an .svg, .geojson, .tmx, .tmj, .csv or .geo; for an image or a "
                            "mesh, use \"mask\" or "
                            "\"terrain\"");
    for (int i = 0; i < COUNT_OF(special); i++)
        if (shape_has(written, special[i]) && strewi_find_word(formats[file->format].takes, special[i]) < 0)
            return strewi_error(reader->diagnostics, strewi_location_of(written->json, special[i]),
                                "\"%s\" does not go with %s; remove it", special[i], formats[file->format].noun);
    if (written->points && (written->points->type == JSON_ARRAY || file->format == MAP_SVG))
        return strewi_error(reader->diagnostics, written->points->location,
                            file->format == MAP_SVG ? "an SVG has no points; remove this"
                                                    : "a list of points does not go with a \"file\"; remove one");
    drawing->has_only_points = written->points != NULL;
    return formats[file->format].draw(reader, written, file, drawing);
}

static bool check_size(Reader *reader, const Drawing *drawing, const Shape *shape) {
    if (drawing->total > MAX_SHAPE_POINTS)
        return strewi_error(reader->diagnostics, shape->location,
                            "this shape has over the limit of %d points; simplify it", MAX_SHAPE_POINTS);
    if (!drawing->strokes.count)
        return strewi_error(reader->diagnostics, shape->location,
                            "this shape has no lines or outlines; draw or pick some");
    for (const Stroke *stroke = drawing->strokes.items; stroke < drawing->strokes.items + drawing->strokes.count;
         stroke++)
        for (int i = 0; i < stroke->outline.count; i++)
            if (!(fabs(stroke->outline.points[i].x) <= FARTHEST_SPOT &&
                  fabs(stroke->outline.points[i].z) <= FARTHEST_SPOT))
                return strewi_error(
                    reader->diagnostics, stroke->location,
                    "this reaches over the limit of 1000 km from the origin; check the \"scale\" of \"%s\"",
                    shape->name);
    return true;
}

/* Where a file has both closed figures and open lines, what it shows as filled decides. */
static ShapeType type_of(const WrittenShape *written, const Drawing *drawing) {
    bool has_open = false, has_area = false;
    for (const Stroke *stroke = drawing->strokes.items; stroke < drawing->strokes.items + drawing->strokes.count;
         stroke++) {
        has_open |= !stroke->outline.closed;
        has_area |= stroke->outline.closed && (stroke->fill.is_area || written->closed);
    }
    return written->path || shape_has(written, "width") || (has_open && !has_area) ? SHAPE_PATH : SHAPE_POLYGON;
}

static void leave_out_lines(Reader *reader, const WrittenShape *written, Drawing *drawing, const char *name) {
    Stroke *strokes = drawing->strokes.items;
    bool is_mixed = false;
    for (int i = 0; i < drawing->strokes.count; i++)
        is_mixed |= !strokes[i].outline.closed;
    int kept = 0;
    Location first = NOWHERE;
    for (int i = 0; i < drawing->strokes.count; i++)
        if (strokes[i].outline.count > 2 && (!is_mixed || written->closed || strokes[i].fill.is_area)) {
            strokes[i].outline.closed = true;
            strokes[kept++] = strokes[i];
        } else if (!first.source) {
            first = strokes[i].location;
        }
    int lines = drawing->strokes.count - kept;
    drawing->strokes.count = kept;
    if (lines && !written->closed)
        strewi_warning(reader->diagnostics, first,
                       "\"%s\" is a polygon, and leaves out %s; \"pick\" one kind, or add \"width\" for a path of all "
                       "or \"closed\" for a polygon of all",
                       name,
                       lines == 1 ? "this line"
                                  : strewi_format(drawing->arena, "%d lines, of which this is the first", lines));
}

static bool report_crossing(Reader *reader, const char *name, const Stroke *strokes, int count, Vec2 crossing) {
    Location location = NOWHERE;
    int involved = 0;
    for (int i = 0; i < count; i++)
        for (int edge = 0; edge < strokes[i].outline.count; edge++)
            if (vec2_distance(segment_nearest(outline_edge(&strokes[i].outline, edge), crossing), crossing) < 1e-5) {
                location = strokes[i].location;
                involved++;
                break;
            }
    return strewi_error(reader->diagnostics, location,
                        involved > 1 ? "two outlines of \"%s\" cross or touch at [%s, %s]; move them apart"
                                     : "the outline of \"%s\" crosses itself at [%s, %s]; reorder or move its points",
                        name, NUMBER_TEXT(crossing.x), NUMBER_TEXT(crossing.z));
}

/* For paths, and for polygons that were typed: whoever can reorder the points should learn of a slip. */
static bool finish_unmended(Reader *reader, const Drawing *drawing, int solid_count, Shape *shape) {
    const Stroke *strokes = drawing->strokes.items;
    int count = drawing->strokes.count;
    for (int i = 0; i < count; i++) {
        Outline outline = strokes[i].outline;
        outline.points = strewi_copy(reader->arena, outline.points, (size_t)outline.count * sizeof(Vec2));
        PUSH(reader->arena, shape->outlines, outline);
    }
    Vec2 crossing;
    if (!strewi_shape_finish(reader->arena, shape, &crossing))
        return report_crossing(reader, shape->name, strokes, count, crossing);
    for (int i = solid_count; i < count; i++)
        if (shape->outlines.items[i].piece == i)
            return strewi_error(reader->diagnostics, strokes[i].location,
                                "this hole is not inside the ground of \"%s\"; move it there", shape->name);
    return true;
}

static void close_lines(const WrittenShape *written, Drawing *drawing) {
    for (Stroke *stroke = drawing->strokes.items; stroke < drawing->strokes.items + drawing->strokes.count; stroke++)
        stroke->outline.closed |= written->closed && stroke->outline.count > 2;
}

static bool draw_shape(Reader *reader, const WrittenShape *written, Drawing *drawing, Shape *shape) {
    if (written->circle.json)
        draw_circle(written, drawing);
    if (!(written->file ? draw_file(reader, written, drawing)
                        : draw_lists(reader, written, written->path ? written->path : written->polygon, drawing)))
        return false;
    if (!shape_has(written, "level") && drawing->level != 0) {
        shape->level = drawing->level;
        shape->written_hash = hash_number(shape->written_hash, shape->level);
    }
    if (drawing->has_only_points || drawing->marks.count || drawing->flaws[FLAW_FAR_POINT].count)
        return strewi_drawing_points(reader, written, strewi_map_file(reader, written->file), drawing, shape);
    if (shape_has(written, "heights"))
        return strewi_error(reader->diagnostics, strewi_location_of(written->json, "heights"),
                            "\"heights\" only goes with points; remove it, or add \"points\": true");
    int solid_count = drawing->strokes.count;
    if (!draw_lists(reader, written, written->holes, drawing) || !check_size(reader, drawing, shape))
        return false;
    close_lines(written, drawing);
    shape->type = type_of(written, drawing);
    if (shape->type == SHAPE_PATH && !strewi_drawing_widths(reader, written, drawing, shape))
        return false;
    if (shape->type == SHAPE_PATH || !written->file)
        return finish_unmended(reader, drawing, solid_count, shape);
    leave_out_lines(reader, written, drawing, shape->name);
    return strewi_drawing_fill(reader, drawing, shape);
}

bool strewi_outlines_read(Reader *reader, const WrittenShape *written, Shape *shape) {
    Drawing drawing = {.arena = strewi_arena_create(reader->arena)};
    bool drawn = draw_shape(reader, written, &drawing, shape);
    strewi_flaws_report(reader, &drawing, shape->name);
    strewi_arena_destroy(drawing.arena);
    return drawn;
}

static void learn_features(Reader *reader, const WrittenShape *written, Drawing *drawing, Shape *shape) {
    close_lines(written, drawing);
    if (shape->type == SHAPE_POLYGON) {
        leave_out_lines(reader, written, drawing, shape->name);
        strewi_drawing_part(reader->arena, drawing, shape);
        return;
    }
    int *features = ALLOCATE(reader->arena, int, drawing->strokes.count);
    for (int i = 0; i < drawing->strokes.count; i++)
        features[i] = drawing->strokes.items[i].feature;
    strewi_shape_set_features(reader->arena, shape, features);
}

const ShapeFeatures *strewi_shape_features(Reader *reader, const Json *json, Shape *shape) {
    if (!strewi_written(json, "file"))
        return NULL;
    MapFiles *files = strewi_map_files(reader);
    for (int i = 0; i < files->features.count; i++)
        if (files->features.items[i]->shape == shape)
            return files->features.items[i];
    /* Its warnings were given when it was first drawn. */
    Reader quiet = *reader;
    quiet.diagnostics = &(Diagnostics){.muted = true};
    WrittenShape written;
    strewi_read_object(&quiet, &strewi_shape_schema, json, &written);
    Drawing drawing = {.arena = strewi_arena_create(files->arena)};
    draw_file(&quiet, &written, &drawing);
    if (!shape->features)
        learn_features(&quiet, &written, &drawing, shape);
    const ShapeFeatures *features =
        strewi_features_keep(reader, strewi_map_file(&quiet, written.file), &drawing, shape);
    strewi_arena_destroy(drawing.arena);
    return features;
}
