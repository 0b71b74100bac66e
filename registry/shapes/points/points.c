/* Makes a shape of points that are typed, or drawn from a file, and gives each an id that outlasts edits to the others.
 */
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

/* A spreadsheet saves 007 as 7. It leaves longer numbers alone only as text. */
static uint64_t id_hash(Lookup *lookup, const char *text) {
    enum { EXACT_DIGITS = 15 };
    double number = strlen(text) <= EXACT_DIGITS ? strewi_lookup_number(lookup, text) : NAN;
    return isnan(number) ? hash_name(text) : hash_number(1, number);
}

/* Points that share an id are told apart by their places too, all of them, so that their order plays no part. */
static void read_ids(Reader *reader, const MapFile *file, const Drawing *drawing, uint64_t *ids) {
    Lookup lookup = {strewi_arena_create(drawing->arena), file, .name = drawing->id_name ? drawing->id_name : "id"};
    const Mark *marks = drawing->marks.items;
    bool *is_shared = ALLOCATE(lookup.scratch, bool, drawing->marks.count), has_warned = false;
    Table firsts = {0};
    const char *text = NULL;
    for (int i = 0; i < drawing->marks.count; i++) {
        if (!i || marks[i].feature != marks[i - 1].feature)
            text = strewi_lookup_text(&lookup, drawing->features.items[marks[i].feature]);
        if (!text)
            continue;
        int first = table_get(&firsts, ids[i] = id_hash(&lookup, text));
        if (first < 0) {
            strewi_table_set(lookup.scratch, &firsts, ids[i], i);
            continue;
        }
        is_shared[i] = is_shared[first] = true;
        if (!has_warned && marks[i].feature != marks[first].feature) {
            has_warned = true;
            strewi_warning(reader->diagnostics, (Location){&file->source, marks[i].offset},
                           "an earlier point also has the id \"%s\", so both lose their hand edits if they move; give "
                           "each its own",
                           text);
        }
    }
    for (int i = 0; i < drawing->marks.count; i++)
        ids[i] = is_shared[i] ? hash_join(ids[i], marks[i].place) : ids[i];
    strewi_arena_destroy(lookup.scratch);
}

static void number_twins(Arena *arena, uint64_t *ids, int count) {
    Arena *scratch = strewi_arena_create(arena);
    Table twins = {0};
    for (int i = 0; i < count; i++) {
        int earlier = table_get(&twins, ids[i]) + 1;
        strewi_table_set(scratch, &twins, ids[i], earlier);
        ids[i] = earlier ? hash_join(ids[i], (uint64_t)earlier) : ids[i];
    }
    strewi_arena_destroy(scratch);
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
    shape->point_ids = ALLOCATE(arena, uint64_t, count);
    int *features = ALLOCATE(arena, int, count);
    for (int i = 0; i < count; i++) {
        const Mark *mark = &drawing->marks.items[i];
        points->spots[i] = mark->spot;
        points->heights[i] = mark->height;
        shape->point_ids[i] = mark->place;
        features[i] = mark->feature;
    }
    if (file) {
        read_ids(reader, file, drawing, shape->point_ids);
        strewi_shape_set_features(arena, shape, features);
        strewi_features_keep(reader, file, drawing, shape);
    }
    number_twins(drawing->arena, shape->point_ids, count);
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
