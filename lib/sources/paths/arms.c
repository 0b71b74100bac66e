/* A kit's junction has square arms, and the streets that meet there seldom do. So what is laid along a street starts at
 * the end of the arm, and eases onto the street's own line. */
#include "lib/sources/paths/paths.h"

enum { EASE_STEPS = 12 };
/* In widths of the street. */
#define EASE_LENGTH 2.0
/* The share of that which is straight. The first chord of a curve would not head quite as the arm does. */
#define LEAD 0.01

/* From the arm of the junction at `from`, as a cubic Bézier curve. Returns the number of points. */
static int ease(const Plan *plan, Vec2 from, Vec2 to, double arm, double length, Vec2 *points) {
    const int cell = strewi_plan_cell_at(plan, from, 0);
    const Vec2 out = strewi_junction_arm(plan, cell, strewi_plan_way(plan, cell, strewi_plan_cell_at(plan, to, 0)));
    const Vec2 heading = vec2_direction(from, to);
    const Vec2 start = vec2_plus(from, out, arm + LEAD * length), end = vec2_plus(from, heading, arm + length);
    const Vec2 first = vec2_plus(start, out, length / 3), second = vec2_plus(end, heading, -length / 3);
    const int steps = vec2_distance(out, heading) < 1e-6 ? 1 : EASE_STEPS;
    *points++ = vec2_plus(from, out, arm);
    for (int i = 0; i <= steps; i++) {
        const double share = (double)i / steps;
        const Vec2 middle = vec2_between(first, second, share);
        points[i] = vec2_between(vec2_between(vec2_between(start, first, share), middle, share),
                                 vec2_between(middle, vec2_between(second, end, share), share), share);
    }
    return steps + 2;
}

Polyline strewi_street_between_arms(const Scope *scope, const Outline *street, double width, double arm) {
    const Vec2 from = street->points[0], to = street->points[1];
    const double room = vec2_distance(from, to) - 2 * arm;
    if (room < 0.01)
        return (Polyline){0};
    const double length = min_of(EASE_LENGTH * width, 0.49 * room);
    Vec2 *points = ALLOCATE(scope->arena, Vec2, 2 * (EASE_STEPS + 2)), last[EASE_STEPS + 2];
    int count = ease(scope->plan, from, to, arm, length, points);
    for (int i = ease(scope->plan, to, from, arm, length, last); i--;)
        points[count++] = last[i];
    return strewi_polyline_make(scope->arena, points, count, false);
}
