#include "geometry/polyline.h"

Polyline strewi_polyline_make(Arena *arena, const Vec2 *points, int count, bool reversed) {
    Polyline line = {
        .points = ALLOCATE(arena, Vec2, count), .distances = ALLOCATE(arena, double, count), .count = count};
    for (int i = 0; i < count; i++) {
        line.points[i] = points[reversed ? count - 1 - i : i];
        line.distances[i] = i ? line.distances[i - 1] + vec2_distance(line.points[i - 1], line.points[i]) : 0;
    }
    return line;
}

Polyline strewi_polyline_of_outline(Arena *arena, const Outline *outline, bool reversed) {
    Vec2 *points = ALLOCATE(arena, Vec2, outline->count + 1);
    for (int i = 0; i <= outline->count; i++)
        points[i] = outline->points[i < outline->count ? i : 0];
    return strewi_polyline_make(arena, points, outline->count + outline->closed, reversed);
}

int strewi_polyline_edge(const Polyline *line, double distance) {
    int first = 0, last = line->count - 1;
    while (last - first > 1) {
        int middle = (first + last) / 2;
        *(line->distances[middle] <= distance ? &first : &last) = middle;
    }
    return first;
}

Vec2 strewi_polyline_at(const Polyline *line, double distance) {
    int first = strewi_polyline_edge(line, distance), last = first + 1;
    double length = line->distances[last] - line->distances[first],
           share = length > 0 ? (distance - line->distances[first]) / length : 0;
    Vec2 from = line->points[first], to = line->points[last];
    return (Vec2){from.x + (to.x - from.x) * share, from.z + (to.z - from.z) * share};
}

Quaternion strewi_rotation_along(Vec2 from, Vec2 to) {
    /* Half-way between +X and the direction, which needs no angle. */
    double length = vec2_distance(from, to), w = length + (to.x - from.x), y = from.z - to.z,
           norm = sqrt(w * w + y * y);
    return norm > 1e-7 * length ? (Quaternion){0, (float)(y / norm), 0, (float)(w / norm)}
                                : quaternion_from_turns(length > 0 ? 2 : 0);
}

Quaternion strewi_rotation_down(double run, double fall) {
    Quaternion turn = strewi_rotation_along((Vec2){0, 0}, (Vec2){run, fall});
    return (Quaternion){0, 0, turn.y, turn.w};
}
