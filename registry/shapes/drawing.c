/* Turns curves into points: within a centimetre, and bending too little at each to count as a corner. */
#include "registry/shapes/shapes.h"

#define TOLERANCE 0.01
#define ARC_STEP 7.5
#define LEAST_COSINE 0.9957 /* of half a step and a bit: how far a curve's ends may point away from its chord */
#define SAME_SPOT 1e-6
enum { DEEPEST_HALVING = 10 };

void strewi_draw_line(Drawing *drawing, Spot to) {
    Spots *points = &drawing->points;
    if ((points->count && spot_distance(points->items[points->count - 1], to) < SAME_SPOT) ||
        drawing->total > MOST_SHAPE_POINTS)
        return;
    drawing->total++;
    PUSH(drawing->arena, *points, to);
}

static bool is_flat(const Spot curve[4]) {
    Segment chord = {curve[0], curve[3]};
    double bulge = greater(spot_distance(segment_nearest(chord, curve[1]), curve[1]),
                           spot_distance(segment_nearest(chord, curve[2]), curve[2]));
    if (!(bulge > TOLERANCE / 100))
        return true;
    Spot along = spot_direction(curve[0], curve[3]);
    Spot start = spot_direction(curve[0], curve[spot_equals(curve[0], curve[1]) ? 2 : 1]);
    Spot end = spot_direction(curve[spot_equals(curve[2], curve[3]) ? 1 : 2], curve[3]);
    return bulge * 0.75 < TOLERANCE && lesser(spot_dot(along, start), spot_dot(along, end)) > LEAST_COSINE;
}

static void halve(Drawing *drawing, const Spot curve[4], int depth) {
    if (depth == DEEPEST_HALVING || drawing->total > MOST_SHAPE_POINTS || is_flat(curve)) {
        strewi_draw_line(drawing, curve[3]);
        return;
    }
    Spot middle = spot_between(curve[1], curve[2], 0.5), halves[7] = {curve[0], spot_between(curve[0], curve[1], 0.5)};
    halves[6] = curve[3];
    halves[5] = spot_between(curve[2], curve[3], 0.5);
    halves[2] = spot_between(halves[1], middle, 0.5);
    halves[4] = spot_between(middle, halves[5], 0.5);
    halves[3] = spot_between(halves[2], halves[4], 0.5);
    drawing->curved = true;
    halve(drawing, halves, depth + 1);
    halve(drawing, halves + 3, depth + 1);
}

void strewi_draw_curve(Drawing *drawing, Spot first, Spot second, Spot to) {
    if (drawing->points.count)
        halve(drawing, (const Spot[4]){drawing->points.items[drawing->points.count - 1], first, second, to}, 0);
}

void strewi_draw_arc(Drawing *drawing, Spot center, Spot across, Spot along, double start, double sweep) {
    double first = sqrt(spot_dot(across, across)), second = sqrt(spot_dot(along, along));
    double radius = greater(first, second), roundness = greater(lesser(first, second) / radius, 0.05);
    /* A chord of a radians strays from its arc by radius * a^2 / 8. */
    double step = greater(lesser(sqrt(8 * TOLERANCE / radius) * 57.29, ARC_STEP * roundness), 0.1);
    int steps = 4 * -floor_to_int(-fabs(sweep) / step / 4);
    for (int i = 1; i < steps; i++) {
        double sine, cosine;
        sine_and_cosine(start + sweep * i / steps, &sine, &cosine);
        strewi_draw_line(drawing, spot_plus(spot_plus(center, across, cosine), along, sine));
    }
    drawing->curved = true;
}

/* The Bézier handle at `spot` towards `after` of a centripetal Catmull-Rom spline, which neither loops nor overshoots
 * (Yuksel, Schaefer and Keyser, 2011). */
static Spot handle(Spot before, Spot spot, Spot after) {
    double in = sqrt(spot_distance(before, spot)), out = sqrt(spot_distance(spot, after));
    if (in == 0)
        return spot_between(spot, after, 1.0 / 3);
    Spot ahead = spot_between(spot, after, in / (3 * (in + out)));
    return spot_plus(ahead, (Spot){spot.x - before.x, spot.z - before.z}, out * out / (3 * in * (in + out)));
}

void strewi_draw_spline(Drawing *drawing, const Spot *points, int count, bool closed) {
    strewi_draw_line(drawing, points[0]);
    for (int i = 0; i < count - !closed; i++) {
        Spot near[4];
        for (int j = 0; j < 4; j++)
            near[j] = points[closed ? (i + j - 1 + count) % count : least_of(most_of(i + j - 1, 0), count - 1)];
        strewi_draw_curve(drawing, handle(near[0], near[1], near[2]), handle(near[3], near[2], near[1]), near[2]);
    }
    drawing->curved = true;
    strewi_draw_end(drawing, closed);
}

void strewi_draw_end(Drawing *drawing, bool closed) {
    Spots *points = &drawing->points;
    /* Files round their numbers, so a line may miss its own start by a little. */
    if (points->count > 3 - closed &&
        spot_distance(points->items[0], points->items[points->count - 1]) < TOLERANCE / 10) {
        points->count--;
        closed = true;
    }
    if (points->count >= 2) {
        Outline outline = {.points = strewi_copy(drawing->arena, points->items, (size_t)points->count * sizeof(Spot)),
                           .count = points->count,
                           .closed = closed && points->count > 2,
                           .smooth = drawing->curved};
        PUSH(drawing->arena, drawing->strokes, (Stroke){outline, drawing->figure, drawing->place});
    }
    points->count = 0;
    drawing->curved = false;
}
