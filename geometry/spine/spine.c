#include "geometry/spine/spine.h"

#include "geometry/plane.h"

/* Metres from a gentle turn over which pieces are eased into it, on an edge that is long enough to be straight. */
#define EASING 4.0

static Vec2 right_of(Vec2 direction) {
    return (Vec2){-direction.z, direction.x};
}

static SpineJoint joint_at(Vec2 before, Vec2 spot, Vec2 after) {
    const Vec2 in = vec2_direction(before, spot), out = vec2_direction(spot, after), sum = {in.x + out.x, in.z + out.z};
    const double length = sqrt(vec2_dot(sum, sum)), scale = min_of(2 / length, MITRE_LIMIT) / length;
    return (SpineJoint){length > 1e-9 ? right_of((Vec2){sum.x * scale, sum.z * scale}) : in,
                        fabs(strewi_turn_at(before, spot, after)) > GENTLE_TURN};
}

static SpineJoint end_joint(const Polyline *line, bool is_last, const Vec2 *beyond) {
    const Vec2 *edge = line->points + (is_last ? line->count - 2 : 0);
    if (!beyond)
        return (SpineJoint){right_of(vec2_direction(edge[0], edge[1])), true};
    const SpineJoint joint = is_last ? joint_at(edge[0], edge[1], *beyond) : joint_at(*beyond, edge[0], edge[1]);
    return (SpineJoint){joint.across, true};
}

/* How far along an edge a joint's slant is felt. Over twice its reach, the inner side keeps half of its length. */
static double slant_reach(SpineJoint joint, Vec2 direction, double depth) {
    const double slant = fabs(vec2_dot(joint.across, direction));
    return slant < 1e-9 ? 0 : max_of(2 * depth * slant, joint.is_corner ? 0.01 : EASING);
}

static void add_point(Spine *spine, Vec2 spot, double distance, SpineJoint joint) {
    const int point = spine->line.count++;
    spine->line.points[point] = spot;
    spine->line.distances[point] = distance;
    spine->joints[point] = joint;
}

/* Between the slants of its two ends, an edge is crossed at a right angle, so that pieces there are straight. */
static void add_edge(Spine *spine, const Polyline *line, int edge, SpineJoint end) {
    const Vec2 from = line->points[edge], to = line->points[edge + 1], direction = vec2_direction(from, to);
    const double start = line->distances[edge], stop = line->distances[edge + 1];
    const double first = slant_reach(spine->joints[spine->line.count - 1], direction, spine->profile.depth),
                 last = slant_reach(end, direction, spine->profile.depth);
    const SpineJoint square = {right_of(direction), false};
    if (first > 0 && start + first + 0.01 < stop - last)
        add_point(spine, vec2_plus(from, direction, first), start + first, square);
    if (last > 0 && start + first + 0.01 < stop - last)
        add_point(spine, vec2_plus(to, direction, -last), stop - last, square);
    add_point(spine, to, stop, end);
}

Spine strewi_spine_make(Arena *arena, const Polyline *line, bool is_closed, const Vec2 *before, const Vec2 *after,
                        Profile profile) {
    const int last = line->count - 1;
    const int64_t capacity = 3 * (int64_t)line->count;
    const Vec2 *points = line->points;
    Spine spine = {{ALLOCATE(arena, Vec2, capacity), ALLOCATE(arena, double, capacity), 0},
                   ALLOCATE(arena, SpineJoint, capacity),
                   is_closed,
                   profile};
    add_point(&spine, points[0], 0,
              is_closed ? joint_at(points[last - 1], points[0], points[1]) : end_joint(line, false, before));
    for (int i = 1; i < last; i++)
        add_edge(&spine, line, i - 1, joint_at(points[i - 1], points[i], points[i + 1]));
    add_edge(&spine, line, last - 1, is_closed ? spine.joints[0] : end_joint(line, true, after));
    return spine;
}
