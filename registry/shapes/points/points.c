/* Makes a shape of points that are typed, or drawn from a file. */
#include "registry/shapes/points/points.h"

/* To a millionth, as saving a file again may change the last digits. */
static uint64_t join_rounded(uint64_t hash, double value) {
    return hash_number(hash, floor(value * 1e6 + 0.5));
}

void strewi_draw_point(Drawing *drawing, const WrittenShape *written, Vec2 position, Vec2 spot, double height) {
    double own_height = written->heights ? height * written->scale : NAN;
    if (!(fabs(spot.x) <= FARTHEST_SPOT && fabs(spot.z) <= FARTHEST_SPOT) || fabs(own_height) > FARTHEST_SPOT) {
        note_flaw(drawing, FLAW_FAR_POINT, drawing->location);
        return;
    }
    if (++drawing->total > MAX_SHAPE_POINTS)
        return;
    uint64_t place = join_rounded(join_rounded(0, position.x), position.z);
    drawing->point_bounds =
        bounds_union(drawing->marks.count ? drawing->point_bounds : bounds_nowhere(), (Bounds){spot, spot});
    PUSH(drawing->arena, drawing->marks,
         (Mark){spot, own_height, isnan(height) ? place : join_rounded(place, height), drawing->features.count - 1,
                drawing->location.offset});
}

static bool check_points(Reader *reader, const WrittenShape *written, Drawing *drawing, const Shape *shape) {
    static const char *const for_outlines[] = {"width", "closed"};
    for (int i = 0; i < COUNT_OF(for_outlines); i++)
        if (shape_has(written, for_outlines[i]))
            return strewi_error(reader->diagnostics, strewi_location_of(written->json, for_outlines[i]),
                                "\"%s\" does not go with points; remove it", for_outlines[i]);
    if (drawing->total > MAX_SHAPE_POINTS)
        return strewi_error(reader->diagnostics, shape->location,
                            "this shape has over the limit of %d points; split it", MAX_SHAPE_POINTS);
    /* A stray point is the file's fault, but most of them are the ruleset's. */
    if (drawing->flaws[FLAW_FAR_POINT].count > (written->file ? drawing->marks.count : 0)) {
        drawing->flaws[FLAW_FAR_POINT].count = 0;
        return strewi_error(reader->diagnostics, drawing->flaws[FLAW_FAR_POINT].first,
                            "this point is over the limit of 1000 km from the origin; check the %s of \"%s\"",
                            written->file ? "\"scale\", and for a map the \"units\" and \"origin\"," : "\"scale\"",
                            shape->name);
    }
    return drawing->marks.count ||
           strewi_error(reader->diagnostics, shape->location, "this shape has no points; add or pick some");
}

bool strewi_drawing_points(Reader *reader, const WrittenShape *written, const MapFile *file, Drawing *drawing,
                           Shape *shape) {
    if (!check_points(reader, written, drawing, shape))
        return false;
    Arena *arena = reader->arena;
    const int count = shape->point_count = drawing->marks.count;
    PointSet *points = ALLOCATE(arena, PointSet, 1);
    *points = (PointSet){count, ALLOCATE(arena, Vec2, count), .heights = ALLOCATE(arena, double, count)};
    shape->point_ids = strewi_point_ids(reader, file, drawing);
    int *features = ALLOCATE(arena, int, count);
    for (int i = 0; i < count; i++) {
        const Mark *mark = &drawing->marks.items[i];
        points->spots[i] = mark->spot;
        points->heights[i] = mark->height;
        features[i] = mark->feature;
    }
    if (file) {
        strewi_shape_set_features(arena, shape, features);
        strewi_features_keep(reader, file, drawing, shape);
    }
    strewi_points_finish(arena, shape, points);
    return true;
}

static bool draw_typed(Reader *reader, const WrittenShape *written, const Json *point, Drawing *drawing) {
    bool is_sound = point->type == JSON_ARRAY && (point->count == 2 || point->count == 3);
    for (int i = 0; is_sound && i < point->count; i++)
        is_sound = point->items[i].type == JSON_NUMBER;
    if (!is_sound)
        return strewi_error(reader->diagnostics, point->location,
                            "a point must be [x, z], which stands on the terrain, or [x, y, z]");
    Vec2 position = {point->items[0].number, point->items[point->count - 1].number};
    drawing->location = point->location;
    strewi_draw_point(drawing, written, position, vec2_plus(written->offset, position, written->scale),
                      point->count == 3 ? point->items[1].number : NAN);
    return true;
}

bool strewi_points_read(Reader *reader, const WrittenShape *written, Shape *shape) {
    const Json *list = written->points;
    if (list->type != JSON_ARRAY)
        return strewi_error(reader->diagnostics, list->location,
                            "without a \"file\", \"points\" must be a list, as in [[10, 25], [30, 2, 40]]");
    Drawing drawing = {.arena = strewi_arena_create(reader->arena)};
    bool is_single = list->count && list->items[0].type == JSON_NUMBER, drawn = true;
    for (int i = 0; i < (is_single ? 1 : list->count); i++)
        drawn &= draw_typed(reader, written, is_single ? list : &list->items[i], &drawing);
    drawn = drawn && strewi_drawing_points(reader, written, NULL, &drawing, shape);
    strewi_arena_destroy(drawing.arena);
    return drawn;
}
