/* A span is sampled closely, and then only those samples are kept that the others cannot stand in for. */
#include "geometry/plane.h"
#include "geometry/spine/spine.h"

/* Metres. What lies is lifted by more than a chord and a twist together can take away. */
#define TOLERANCE 0.01
#define LIFT 0.03
#define STANDING_STEP 0.25
#define LYING_STEP 0.5
#define SLOPE_REACH 1.0
/* Sections that are nearer would make slivers. */
#define LEAST_STEP 0.002

enum { MAX_STEPS_ALONG = 1024, MAX_STEPS_ACROSS = 64 };

typedef struct Sample {
    double distance, height;
    Vec2 spot, across;
    int edge;
    bool is_kept;
} Sample;

static double ground_under(const Profile *profile, Vec2 spot, Vec2 across) {
    if (!profile->terrain)
        return 0;
    const double width = profile->base.max - profile->base.min;
    const int steps = width > 0 ? min_int(floor_to_int(width / LYING_STEP) + 1, MAX_STEPS_ACROSS) : 0;
    double highest = -INFINITY;
    for (int i = 0; i <= steps; i++) {
        const double right = profile->base.min + (i ? width * i / steps : 0);
        highest = max_of(highest, strewi_terrain_height(profile->terrain, vec2_plus(spot, across, right), NULL));
    }
    return highest + (profile->lies ? LIFT : 0);
}

static double share_of_edge(const Spine *spine, int edge, double distance) {
    const double *ends = spine->line.distances + edge;
    return ends[1] > ends[0] ? (distance - ends[0]) / (ends[1] - ends[0]) : 0;
}

static Sample sample_on(const Spine *spine, int edge, double distance) {
    const double share = share_of_edge(spine, edge, distance);
    const Vec2 spot = vec2_between(spine->line.points[edge], spine->line.points[edge + 1], share),
               across = vec2_between(spine->joints[edge].across, spine->joints[edge + 1].across, share);
    return (Sample){distance, ground_under(&spine->profile, spot, across), spot, across, edge, false};
}

double strewi_spine_height(const Spine *spine, double distance) {
    return sample_on(spine, strewi_polyline_edge(&spine->line, distance), distance).height;
}

/* Goes up to SLOPE_REACH from a sample in the direction of `sign`, and round no corner. Returns how far it got. */
static double probe(const Spine *spine, const Sample *sample, int sign, double *height) {
    const double *distances = spine->line.distances;
    const int last = spine->line.count - 1;
    double distance = sample->distance, left = SLOPE_REACH;
    int edge = sample->edge;
    for (;;) {
        const int point = edge + (sign > 0);
        const double step = min_of(fabs(distances[point] - distance), left);
        distance += sign * step;
        left -= step;
        if (left <= 0 || spine->joints[point].is_corner)
            break;
        edge = (edge + sign + last) % last;
        distance = distances[edge + (sign < 0)];
    }
    *height = sample_on(spine, edge, distance).height;
    return SLOPE_REACH - left;
}

/* It does not depend on the piece, so the shading goes smoothly over a joint. */
static double slope_at(const Spine *spine, const Sample *sample) {
    if (!spine->profile.terrain)
        return 0;
    double behind, ahead;
    const double run = probe(spine, sample, -1, &behind) + probe(spine, sample, 1, &ahead);
    /* Between two corners that all but touch, the ground under a wide piece may jump. */
    return (ahead - behind) / max_of(run, STANDING_STEP);
}

static Vec2 heading_at(const Spine *spine, const Sample *sample) {
    const Vec2 *points = spine->line.points + sample->edge;
    Vec2 ends[2];
    for (int i = 0; i < 2; i++) {
        const SpineJoint *joint = &spine->joints[sample->edge + i];
        ends[i] = joint->is_corner ? vec2_direction(points[0], points[1]) : vec2_left(joint->across);
    }
    return vec2_direction((Vec2){0, 0},
                          vec2_between(ends[0], ends[1], share_of_edge(spine, sample->edge, sample->distance)));
}

/* At each of the spine's points, and at even steps between those. */
static void take_samples(CurveScratch *scratch, const Spine *spine, double from, double to) {
    const double *distances = spine->line.distances;
    const double step = max_of(spine->profile.lies ? LYING_STEP : STANDING_STEP, (to - from) / MAX_STEPS_ALONG);
    const double slack = min_of((to - from) / 4, 1e-5);
    int edge = strewi_polyline_edge(&spine->line, from + slack);
    scratch->samples.count = 0;
    PUSH(scratch->arena, scratch->samples, sample_on(spine, edge, from));
    for (double start = from;; edge++) {
        const bool is_last = edge == spine->line.count - 2 || distances[edge + 1] >= to - slack;
        const double end = is_last ? to : distances[edge + 1];
        if (!is_last && (end < start + LEAST_STEP || end > to - LEAST_STEP))
            continue;
        const double first = max_of(start, distances[edge]);
        const int steps = floor_to_int((end - first) / step) + 1;
        for (int i = 1; i < steps; i++)
            PUSH(scratch->arena, scratch->samples, sample_on(spine, edge, first + (end - first) * i / steps));
        PUSH(scratch->arena, scratch->samples, sample_on(spine, edge, end));
        if (is_last)
            return;
        start = end;
    }
}

/* How far a sample's section is from where the two round it would put it. */
static double error_of(const Sample *first, const Sample *sample, const Sample *last, double depth) {
    const double share = (sample->distance - first->distance) / (last->distance - first->distance);
    return max_of(vec2_distance(sample->spot, vec2_between(first->spot, last->spot, share)) +
                      depth * vec2_distance(sample->across, vec2_between(first->across, last->across, share)),
                  fabs(sample->height - first->height - (last->height - first->height) * share));
}

/* A strip that turns as it climbs is a helix, and flat triangles across it miss that by this much. */
static double twist_of(const Sample *first, const Sample *last, double depth) {
    return fabs(last->height - first->height) / (last->distance - first->distance) * depth *
           vec2_distance(first->across, last->across) / 2;
}

/* As Douglas and Peucker do, without their recursion: a stretch is split at its worst sample until it is good. */
static void keep_needed(Sample *samples, int count, double depth) {
    samples[0].is_kept = samples[count - 1].is_kept = true;
    for (Sample *first = samples; first < samples + count - 1;) {
        Sample *last = first + 1, *worst = NULL;
        while (!last->is_kept)
            last++;
        double largest = TOLERANCE;
        for (Sample *sample = first + 1; sample < last; sample++) {
            const double error = error_of(first, sample, last, depth);
            worst = error > largest ? sample : worst;
            largest = max_of(largest, error);
        }
        if (!worst && last - first > 1 && twist_of(first, last, depth) > TOLERANCE)
            worst = first + (last - first) / 2;
        if (worst)
            worst->is_kept = true;
        else
            first = last;
    }
}

/* `axis` is the frame's X in the world. */
static Vector within(Vec2 axis, Vec2 level, double height, double sign) {
    return vector((float)(sign * vec2_dot(level, axis)) + 0.0F, (float)(sign * height) + 0.0F,
                  (float)(sign * (level.z * axis.x - level.x * axis.z)) + 0.0F);
}

Curve strewi_spine_curve(CurveScratch *scratch, SpineSpan span, const Transform *frame, float width) {
    const Spine *spine = span.spine;
    const double sign = span.to > span.from ? 1 : -1, y = frame->rotation.y, w = frame->rotation.w;
    const Vec2 axis = {(w * w - y * y) / (w * w + y * y), -2 * w * y / (w * w + y * y)};
    take_samples(scratch, spine, min_of(span.from, span.to), max_of(span.from, span.to));
    Sample *samples = scratch->samples.items;
    const int count = scratch->samples.count;
    const double middle = (samples[0].height + samples[count - 1].height) / 2;
    keep_needed(samples, count, spine->profile.depth);
    scratch->sections.count = 0;
    for (int i = 0; i < count; i++) {
        const Sample *sample = &samples[sign > 0 ? i : count - 1 - i];
        if (!sample->is_kept)
            continue;
        const Vec2 spot = {sample->spot.x - frame->position.x, sample->spot.z - frame->position.z};
        PUSH(scratch->arena, scratch->sections,
             (CrossSection){(float)(width * ((sample->distance - span.from) / (span.to - span.from) - 0.5)),
                            within(axis, spot, sample->height - middle, 1), within(axis, sample->across, 0, sign),
                            within(axis, heading_at(spine, sample), slope_at(spine, sample), sign)});
    }
    return (Curve){scratch->sections.items, scratch->sections.count, spine->profile.lies};
}
