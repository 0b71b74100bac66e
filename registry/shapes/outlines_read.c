/* Makes a polygon or path from written points, a circle or a file. */
#include "registry/shapes/shapes.h"

#include "base/files/file.h"

#include <string.h>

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
    const Source *source = strewi_shape_file(reader, written->file);
    if (!source)
        return false;
    const char *extension = strewi_path_extension(source->path);
    bool svg = strewi_same_word(extension, ".svg");
    if (!svg && !strewi_same_word(extension, ".geojson") && !strewi_same_word(extension, ".json"))
        return strewi_error(reader->diagnostics, written->file->location,
                            "a shape's \"file\" must be an .svg or .geojson; for an image or a mesh, use \"mask\" or "
                            "\"terrain\"");
    const char *stray = !svg ? "bounds" : shape_has(written, "units") ? "units" : "origin";
    if (shape_has(written, stray))
        return strewi_error(reader->diagnostics, strewi_location_of(written->json, stray),
                            "\"%s\" does not go with %s; remove it", stray, svg ? "an SVG" : "GeoJSON");
    return (svg ? strewi_svg_draw : strewi_geojson_draw)(reader, written, source, drawing);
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

static bool infer_type(Reader *reader, const WrittenShape *written, Drawing *drawing, Shape *shape) {
    const Stroke *open = NULL, *closed = NULL;
    for (Stroke *stroke = drawing->strokes.items; stroke < drawing->strokes.items + drawing->strokes.count; stroke++) {
        stroke->outline.closed |= written->closed && stroke->outline.count > 2;
        *(stroke->outline.closed ? &closed : &open) = stroke;
    }
    bool has_width = shape_has(written, "width");
    shape->type = written->path || has_width || open ? SHAPE_PATH : SHAPE_POLYGON;
    shape->width = shape->type == SHAPE_POLYGON ? 0 : has_width ? written->width : min_of(drawing->width, 1e4);
    if (written->file && !has_width && open && closed)
        return strewi_error(
            reader->diagnostics, open->location,
            "this line is open, but others of \"%s\" are closed; \"pick\" one kind, or add \"width\" for "
            "a path or \"closed\" for a polygon",
            shape->name);
    return true;
}

static void take_outlines(Arena *arena, const Stroke *strokes, int count, Shape *shape) {
    for (int i = 0; i < count; i++)
        PUSH(arena, shape->outlines, strokes[i].outline);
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

/* Judges each figure alone, which tells its holes from its pieces. */
static bool judge_figures(Reader *reader, Drawing *drawing, const char *name) {
    Stroke *strokes = drawing->strokes.items;
    bool sound = true;
    for (int first = 0, end = 0; first < drawing->strokes.count; first = end) {
        while (end < drawing->strokes.count && strokes[end].figure == strokes[first].figure)
            end++;
        Arena *scratch = strewi_arena_create(reader->arena);
        Shape figure = {.type = SHAPE_POLYGON};
        Vec2 crossing;
        take_outlines(scratch, strokes + first, end - first, &figure);
        if (!strewi_shape_finish(scratch, &figure, &crossing))
            sound = report_crossing(reader, name, strokes + first, end - first, crossing);
        for (int i = first; i < end; i++)
            strokes[i].outline = figure.outlines.items[i - first];
        strewi_arena_destroy(scratch);
    }
    return sound;
}

/* Figures that overlap, touch or lie on one another become one, as they look in the file. */
static void merge_figures(Arena *arena, const Drawing *drawing, Shape *shape) {
    Arena *scratch = strewi_arena_create(arena);
    Segments loops = {0};
    bool smooth = false;
    for (int i = 0; i < drawing->strokes.count; i++) {
        const Outline *outline = &drawing->strokes.items[i].outline;
        strewi_edges_add_loop(scratch, &loops, outline->points, outline->count,
                              outline->inside_on_left == (strewi_outline_area(outline) > 0));
        smooth |= outline->smooth;
    }
    strewi_shape_merge(arena, &loops, shape);
    for (int i = 0; i < shape->outlines.count; i++)
        shape->outlines.items[i].smooth = smooth;
    strewi_arena_destroy(scratch);
}

static bool finish_polygon(Reader *reader, Drawing *drawing, int solid_count, Shape *shape) {
    const Stroke *strokes = drawing->strokes.items;
    int count = drawing->strokes.count;
    bool several = count > 1 && strokes[0].figure != strokes[count - 1].figure;
    if (several && !judge_figures(reader, drawing, shape->name))
        return false;
    Vec2 crossing;
    bool apart = strewi_shape_finish(reader->arena, shape, &crossing);
    for (int i = 0; several && i < count; i++)
        apart &= shape->outlines.items[i].inside_on_left == strokes[i].outline.inside_on_left;
    if (!apart && !several)
        return report_crossing(reader, shape->name, strokes, count, crossing);
    if (!apart)
        merge_figures(reader->arena, drawing, shape);
    for (int i = solid_count; i < count; i++)
        if (shape->outlines.items[i].piece == i)
            return strewi_error(reader->diagnostics, strokes[i].location,
                                "this hole is not inside the ground of \"%s\"; move it there", shape->name);
    return true;
}

bool strewi_outlines_read(Reader *reader, const WrittenShape *written, Shape *shape) {
    Drawing drawing = {.arena = reader->arena};
    if (written->circle.json)
        draw_circle(written, &drawing);
    if (!(written->file ? draw_file(reader, written, &drawing)
                        : draw_lists(reader, written, written->path ? written->path : written->polygon, &drawing)))
        return false;
    int solid_count = drawing.strokes.count;
    if (!draw_lists(reader, written, written->holes, &drawing) || !check_size(reader, &drawing, shape) ||
        !infer_type(reader, written, &drawing, shape))
        return false;
    take_outlines(reader->arena, drawing.strokes.items, drawing.strokes.count, shape);
    return shape->type == SHAPE_PATH ? strewi_shape_finish(reader->arena, shape, &(Vec2){0, 0})
                                     : finish_polygon(reader, &drawing, solid_count, shape);
}
