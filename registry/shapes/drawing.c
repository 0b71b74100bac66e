/* Turns curves into points: within a centimetre, and bending too little at each to count as a corner. */
#include "registry/shapes/drawing.h"

#define TOLERANCE 0.01
#define ARC_STEP 7.5
#define MIN_COSINE 0.9957 /* of half a step and a bit: how far a curve's ends may point away from its chord */
#define SAME_SPOT 1e-6
enum { DEEPEST_HALVING = 10 };

void strewi_draw_line(Drawing *drawing, Vec2 to) {
    Vec2List *points = &drawing->points;
    if ((points->count && vec2_distance(points->items[points->count - 1], to) < SAME_SPOT) ||
        drawing->total > MAX_SHAPE_POINTS)
        return;
    drawing->total++;
    PUSH(drawing->arena, *points, to);
}

static bool is_flat(const Vec2 curve[4]) {
    Segment chord = {curve[0], curve[3]};
    double bulge = max_of(vec2_distance(segment_nearest(chord, curve[1]), curve[1]),
                          vec2_distance(segment_nearest(chord, curve[2]), curve[2]));
    if (!(bulge > TOLERANCE / 100))
        return true;
    Vec2 along = vec2_direction(curve[0], curve[3]);
    Vec2 start = vec2_direction(curve[0], curve[vec2_equals(curve[0], curve[1]) ? 2 : 1]);
    Vec2 end = vec2_direction(curve[vec2_equals(curve[2], curve[3]) ? 1 : 2], curve[3]);
    return bulge * 0.75 < TOLERANCE && min_of(vec2_dot(along, start), vec2_dot(along, end)) > MIN_COSINE;
}

static void halve(Drawing *drawing, const Vec2 curve[4], int depth) {
    if (depth == DEEPEST_HALVING || drawing->total > MAX_SHAPE_POINTS || is_flat(curve)) {
        strewi_draw_line(drawing, curve[3]);
        return;
    }
    Vec2 middle = vec2_between(curve[1], curve[2], 0.5), halves[7] = {curve[0], vec2_between(curve[0], curve[1], 0.5)};
    halves[6] = curve[3];
    halves[5] = vec2_between(curve[2], curve[3], 0.5);
    halves[2] = vec2_between(halves[1], middle, 0.5);
    halves[4] = vec2_between(middle, halves[5], 0.5);
    halves[3] = vec2_between(halves[2], halves[4], 0.5);
    drawing->curved = true;
    halve(drawing, halves, depth + 1);
    halve(drawing, halves + 3, depth + 1);
}

void strewi_draw_curve(Drawing *drawing, Vec2 first, Vec2 second, Vec2 to) {
    if (drawing->points.count)
        halve(drawing, (const Vec2[4]){drawing->points.items[drawing->points.count - 1], first, second, to}, 0);
}

void strewi_draw_arc(Drawing *drawing, Vec2 center, Vec2 across, Vec2 along, double start, double sweep) {
    double first = sqrt(vec2_dot(across, across)), second = sqrt(vec2_dot(along, along));
    double radius = max_of(first, second), roundness = max_of(min_of(first, second) / radius, 0.05);
    /* A chord of a radians strays from its arc by radius * a^2 / 8. */
    double step = max_of(min_of(sqrt(8 * TOLERANCE / radius) * 57.29, ARC_STEP * roundness), 0.1);
    int steps = 4 * -floor_to_int(-fabs(sweep) / step / 4);
    for (int i = 1; i < steps; i++) {
        double sine, cosine;
        sine_and_cosine(start + sweep * i / steps, &sine, &cosine);
        strewi_draw_line(drawing, vec2_plus(vec2_plus(center, across, cosine), along, sine));
    }
    drawing->curved = true;
}

void strewi_draw_rounded(Drawing *drawing, const Affine *frame, Bounds box, Vec2 radii) {
    if (bounds_are_empty(box))
        return;
    Vec2 half = {(box.max.x - box.min.x) / 2, (box.max.z - box.min.z) / 2};
    radii = radii.x > 0 && radii.z > 0 ? (Vec2){min_of(radii.x, half.x), min_of(radii.z, half.z)} : (Vec2){0, 0};
    for (int corner = 0; corner < 4; corner++) {
        bool east = corner == 1 || corner == 2, south = corner >= 2;
        Affine round = affine_within(frame, (Affine){{radii.x, 0},
                                                     {0, radii.z},
                                                     {east ? box.max.x - radii.x : box.min.x + radii.x,
                                                      south ? box.max.z - radii.z : box.min.z + radii.z}});
        static const Vec2 ends[5] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}};
        strewi_draw_line(drawing, affine_apply(&round, ends[corner]));
        if (radii.x > 0)
            strewi_draw_arc(drawing, round.origin, round.across, round.down, 180 + 90 * corner, 90);
        strewi_draw_line(drawing, affine_apply(&round, ends[corner + 1]));
    }
}

/* The Bézier handle at `spot` towards `after` of a centripetal Catmull-Rom spline, which neither loops nor overshoots
 * (Yuksel, Schaefer and Keyser, 2011). */
static Vec2 handle(Vec2 before, Vec2 spot, Vec2 after) {
    double in = sqrt(vec2_distance(before, spot)), out = sqrt(vec2_distance(spot, after));
    if (in == 0)
        return vec2_between(spot, after, 1.0 / 3);
    Vec2 ahead = vec2_between(spot, after, in / (3 * (in + out)));
    return vec2_plus(ahead, (Vec2){spot.x - before.x, spot.z - before.z}, out * out / (3 * in * (in + out)));
}

void strewi_draw_spline(Drawing *drawing, const Vec2 *points, int count, bool closed) {
    strewi_draw_line(drawing, points[0]);
    for (int i = 0; i < count - !closed; i++) {
        Vec2 near[4];
        for (int j = 0; j < 4; j++)
            near[j] = points[closed ? (i + j - 1 + count) % count : min_int(max_int(i + j - 1, 0), count - 1)];
        strewi_draw_curve(drawing, handle(near[0], near[1], near[2]), handle(near[3], near[2], near[1]), near[2]);
    }
    drawing->curved = true;
    strewi_draw_end(drawing, closed);
}

void strewi_draw_end(Drawing *drawing, bool closed) {
    Vec2List *points = &drawing->points;
    /* Files round their numbers, so a line may miss its own start by a little. */
    if (points->count > 3 - closed &&
        vec2_distance(points->items[0], points->items[points->count - 1]) < TOLERANCE / 10) {
        points->count--;
        closed = true;
    }
    if (points->count >= 2) {
        Outline outline = {.points = strewi_copy(drawing->arena, points->items, (size_t)points->count * sizeof(Vec2)),
                           .count = points->count,
                           .closed = closed && points->count > 2,
                           .smooth = drawing->curved};
        PUSH(drawing->arena, drawing->strokes,
             (Stroke){outline, drawing->figure, drawing->features.count - 1, drawing->fill, drawing->location});
    }
    points->count = 0;
    drawing->curved = false;
}
