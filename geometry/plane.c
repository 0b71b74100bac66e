#include "geometry/plane.h"

#include <string.h>

static bool lies_on(Segment segment, Vec2 spot, double side) {
    return side == 0 && bounds_cover(segment_bounds(segment), (Bounds){spot, spot});
}

bool strewi_segments_meet(Segment a, Segment b, Vec2 *where) {
    const Vec2 ends[4] = {b.from, b.to, a.from, a.to};
    double sides[4];
    for (int i = 0; i < 4; i++) {
        Segment other = i < 2 ? a : b;
        sides[i] = vec2_side(other.from, other.to, ends[i]);
        if (lies_on(other, ends[i], sides[i])) {
            *where = ends[i];
            return true;
        }
    }
    /* Rounding can give the pieces of one straight line any sides, so their boxes have the last word. */
    Bounds shared = bounds_intersection(segment_bounds(a), segment_bounds(b));
    if (sides[0] * sides[1] >= 0 || sides[2] * sides[3] >= 0 || shared.min.x > shared.max.x ||
        shared.min.z > shared.max.z)
        return false;
    *where = vec2_between(a.from, a.to, sides[2] / (sides[2] - sides[3]));
    return true;
}

double strewi_outline_area(const Outline *outline) {
    double twice = 0;
    for (int i = 2; i < outline->count; i++)
        twice += vec2_side(outline->points[0], outline->points[i - 1], outline->points[i]);
    return twice / 2;
}

double strewi_outline_length(const Outline *outline) {
    double length = 0;
    for (int i = 0; i < outline_edge_count(outline); i++)
        length += vec2_distance(outline_edge(outline, i).from, outline_edge(outline, i).to);
    return length;
}

double strewi_turn_at(Vec2 before, Vec2 spot, Vec2 after) {
    Vec2 in = {spot.x - before.x, spot.z - before.z}, out = {after.x - spot.x, after.z - spot.z};
    return yaw_towards(vec2_dot(vec2_left(in), out), vec2_dot(in, out));
}

bool strewi_outline_has_corner(const Outline *outline, int point) {
    const Vec2 *points = outline->points;
    int count = outline->count;
    if (outline->marks)
        return outline->marks[point] & POINT_IS_CORNER;
    return !outline->smooth || (!outline->closed && (point == 0 || point == count - 1)) ||
           fabs(strewi_turn_at(points[(point + count - 1) % count], points[point], points[(point + 1) % count])) >
               GENTLE_TURN;
}

int strewi_sweep_position(const Segment *segments, const Integers *active, Vec2 spot) {
    int low = 0, high = active->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        Segment segment = segments[active->items[middle]];
        /* A mask, as no branch could be foreseen. */
        int is_north = -(int)(vec2_side(segment.from, segment.to, spot) > 0);
        low += (middle + 1 - low) & is_north;
        high = middle + ((high - middle) & is_north);
    }
    return low;
}

void strewi_sweep_splice(Arena *arena, Integers *active, int position, int removed, const int *items, int added) {
    RESERVE(arena, *active, active->count + added + 1);
    if (added != removed)
        memmove(active->items + position + added, active->items + position + removed,
                (size_t)(active->count - position - removed) * sizeof(int));
    for (int i = 0; i < added; i++)
        active->items[position + i] = items[i];
    active->count += added - removed;
}
