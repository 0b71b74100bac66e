/* "via": a path that is found. */
#include "geometry/landscape/road.h"
#include "geometry/polyline.h"
#include "registry/ruleset.h"
#include "registry/shapes/derived/derived.h"
#include "registry/shapes/drawing.h"

enum { MAX_WAYPOINTS = 10000 };

/* Metres. Without "flatten" nothing is dug, and this only lets a road pass over small bumps. */
#define SHALLOW_CUT 0.5
#define LEAST_CUT 3.0

static bool read_waypoints(Reader *reader, const WrittenShape *written, Vec2List *waypoints) {
    const Json *list = written->via;
    const Field field = {.name = "via", .type = &strewi_spot_type};
    if (list->count > MAX_WAYPOINTS)
        return strewi_error(reader->diagnostics, list->location, "these are over the limit of %d waypoints",
                            MAX_WAYPOINTS);
    for (int i = 0; i < list->count; i++) {
        Vec2 spot;
        if (!strewi_spot_type.read(reader, &field, &list->items[i], &spot))
            return false;
        if (!waypoints->count || vec2_distance(spot, waypoints->items[waypoints->count - 1]) > 0.01)
            PUSH(reader->arena, *waypoints, spot);
    }
    return true;
}

static bool link_road(Reader *reader, Recipe *recipe) {
    WrittenShape *written = &recipe->written;
    Vec2List *waypoints = &recipe->waypoints;
    if (!read_waypoints(reader, written, waypoints))
        return false;
    if (waypoints->count > 2 && vec2_distance(waypoints->items[0], waypoints->items[waypoints->count - 1]) <= 0.01) {
        waypoints->count--;
        written->closed = true;
    }
    if (waypoints->count < 2 + written->closed)
        return strewi_error(reader->diagnostics, written->via->location, "%s needs at least %d different waypoints",
                            written->closed ? "a closed road" : "a road", 2 + written->closed);
    const Field width = {"width", &strewi_number_type, .max = 1e4, .unit = "m"};
    return (!written->width || strewi_number_type.read(reader, &width, written->width, &recipe->unmade.width)) &&
           strewi_recipe_link_avoided(reader, recipe, 1U << SHAPE_POLYGON | 1U << SHAPE_PATH | 1U << SHAPE_POINTS);
}

static const char *spot_text(Arena *arena, Vec2 spot) {
    return strewi_format(arena, "[%s, %s]", NUMBER_TEXT(floor(spot.x * 10 + 0.5) / 10),
                         NUMBER_TEXT(floor(spot.z * 10 + 0.5) / 10));
}

static bool check_waypoints(const Making *making, const Recipe *recipe, const RoadRequest *request) {
    for (int i = 0; i < request->count; i++) {
        const Vec2 spot = request->waypoints[i];
        const int obstacle = strewi_road_obstacle(request, spot, -1e-6);
        if (obstacle >= 0)
            return strewi_error(
                making->diagnostics, recipe->written.via->location,
                "at its waypoint %s, \"%s\" would be too near \"%s\", which it avoids; move the waypoint",
                spot_text(making->arena, spot), recipe->unmade.name, request->avoid[obstacle].shape->name);
        if (request->terrain && strewi_shape_distance(request->terrain, spot, 1) > 1e-6)
            return strewi_error(making->diagnostics, recipe->written.via->location,
                                "the waypoint %s of \"%s\" is off the terrain \"%s\"; move it",
                                spot_text(making->arena, spot), recipe->unmade.name, request->terrain->name);
    }
    return true;
}

static bool report_no_road(const Making *making, const Recipe *recipe, const RoadRequest *request, const Road *road) {
    Arena *arena = making->arena;
    const char *within = request->grade > 0 && request->terrain
                             ? strewi_format(arena, " within a grade of %s degrees", NUMBER_TEXT(request->grade))
                             : "";
    return strewi_error(making->diagnostics, recipe->written.via->location,
                        "\"%s\" finds no way from %s to %s%s, and gets no nearer than %s; %s%s%smove or add a waypoint",
                        recipe->unmade.name, spot_text(arena, request->waypoints[road->leg]),
                        spot_text(arena, request->waypoints[(road->leg + 1) % request->count]), within,
                        spot_text(arena, road->nearest), *within ? "raise \"grade\", " : "",
                        !request->terrain  ? ""
                        : recipe->flattens ? "let it cut deeper with a wider \"flatten\", "
                                           : "let it cut and fill with \"flatten\", ",
                        request->avoid_count ? "avoid less, or "
                        : request->terrain   ? "or "
                                             : "");
}

/* Where nothing is dug, a turn that crosses the slope must go straight up it for a moment. */
static void warn_of_steep_ground(const Making *making, const RoadRequest *request, const Shape *shape) {
    const Outline *outline = &shape->outlines.items[0];
    const Polyline line = strewi_polyline_make(making->arena, outline->points, outline->count, false);
    const double stride = max_of(request->width, 4);
    double steepest = 0, where = 0;
    for (int i = 1; i * stride <= polyline_length(&line); i++) {
        const double rise = strewi_terrain_height(request->terrain, strewi_polyline_at(&line, i * stride), NULL) -
                            strewi_terrain_height(request->terrain, strewi_polyline_at(&line, (i - 1) * stride), NULL);
        where = fabs(rise) > steepest ? (i - 0.5) * stride : where;
        steepest = max_of(steepest, fabs(rise));
    }
    const int degrees = floor_to_int(yaw_towards(steepest, stride));
    if (degrees > request->grade)
        strewi_warning(making->diagnostics, shape->location,
                       "the ground under \"%s\" climbs at %d degrees near %s; add \"flatten\" to hold it to its grade",
                       shape->name, degrees, spot_text(making->arena, strewi_polyline_at(&line, where)));
}

static bool make_road(const Making *making, const Recipe *recipe, Shape *shape) {
    const WrittenShape *written = &recipe->written;
    RoadRequest request = {recipe->terrain >= 0 ? &making->shapes[recipe->terrain] : NULL,
                           recipe->waypoints.items,
                           recipe->waypoints.count,
                           written->closed,
                           shape->width,
                           written->grade,
                           recipe->flattens ? max_of(written->flatten, LEAST_CUT) : SHALLOW_CUT,
                           strewi_recipe_avoided(making, recipe, 0),
                           recipe->links.count};
    if (!check_waypoints(making, recipe, &request))
        return false;
    Drawing drawing = {.arena = strewi_arena_create(making->arena)};
    Road road = strewi_road_find(drawing.arena, &request);
    if (!road.points.count && !recipe->flattens) {
        request.deepest_cut = LEAST_CUT;
        road = strewi_road_find(drawing.arena, &request);
    }
    if (!road.points.count)
        return report_no_road(making, recipe, &request, &road);
    strewi_draw_spline(&drawing, road.points.items, road.points.count, written->closed);
    if (drawing.total > MAX_SHAPE_POINTS)
        return strewi_error(making->diagnostics, shape->location,
                            "this road has over the limit of %d points; shorten it", MAX_SHAPE_POINTS);
    Outline outline = drawing.strokes.items[0].outline;
    outline.points = strewi_copy(making->arena, outline.points, (size_t)outline.count * sizeof(Vec2));
    PUSH(making->arena, shape->outlines, outline);
    strewi_arena_destroy(drawing.arena);
    strewi_shape_finish(making->arena, shape, &(Vec2){0, 0});
    if (making->warns && request.terrain && request.grade > 0 && !recipe->flattens)
        warn_of_steep_ground(making, &request, shape);
    return true;
}

const Derivation strewi_road_derivation = {link_road, make_road, SHAPE_PATH};
