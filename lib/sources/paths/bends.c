/* Inside a bend, the line beside a path runs past itself and doubles back. That loop is a fold. It is found as the part
 * round a corner that comes too near the path, and whose two ends are at one spot. */
#include "lib/sources/paths/paths.h"

/* Of the least turn that makes a fold. */
#define STRAIGHT_COSINE 0.9976

static Vec2 beside(const Roadway *roadway, int hand, double distance, Vec2 *heading) {
    return strewi_path_beside(&roadway->middle, distance, hand * roadway->offset, heading);
}

static double distance_to_path(const Roadway *roadway, int hand, double distance) {
    Vec2 heading;
    return roadway_distance(roadway, beside(roadway, hand, distance, &heading), roadway->offset);
}

static bool keeps_offset(const Roadway *roadway, int hand, double distance) {
    return distance_to_path(roadway, hand, distance) >= 0.99 * roadway->offset;
}

static bool turns_towards(const Polyline *line, int point, int hand) {
    return hand * vec2_side(line->points[point - 1], line->points[point], line->points[point + 1]) > 1e-9;
}

static bool is_seam(const Roadway *roadway, Break fold) {
    return fold.from <= 0 || fold.to >= polyline_length(&roadway->middle);
}

static double search_step(const Roadway *roadway) {
    return max_of(roadway->offset / 8, HEADING_REACH);
}

/* From a distance that is too near, the first in the direction of `sign` that is not; or the end of the line. */
static double edge_of_fold(const Roadway *roadway, int hand, double inside, int sign) {
    const double length = polyline_length(&roadway->middle);
    double outside = inside;
    do {
        inside = outside;
        outside = min_of(max_of(inside + sign * search_step(roadway), 0), length);
    } while (outside != inside && !keeps_offset(roadway, hand, outside));
    for (int i = 0; i < 8; i++) {
        double middle = (inside + outside) / 2;
        *(keeps_offset(roadway, hand, middle) ? &outside : &inside) = middle;
    }
    return outside;
}

/* Moves the ends of a part that is too near to where they meet. Returns false if they do not, as at a junction. */
static bool meet(const Roadway *roadway, int hand, Break *fold) {
    Vec2 in, out, before, after;
    Vec2 first = beside(roadway, hand, fold->from, &in), second = beside(roadway, hand, fold->to, &out);
    beside(roadway, hand, max_of(fold->from - HEADING_REACH, 0), &before);
    beside(roadway, hand, min_of(fold->to + HEADING_REACH, polyline_length(&roadway->middle)), &after);
    if (vec2_distance(first, second) > 0.3 * roadway->offset + HEADING_REACH ||
        vec2_dot(before, after) > STRAIGHT_COSINE)
        return false;
    Vec2 between = {second.x - first.x, second.z - first.z};
    double sine = vec2_dot(in, vec2_left(out)), across = vec2_dot(between, vec2_left(out));
    fold->joint = fabs(across) < 0.3 * roadway->offset * fabs(sine) ? vec2_plus(first, in, across / sine)
                                                                    : vec2_between(first, second, 0.5);
    fold->from += vec2_dot((Vec2){fold->joint.x - first.x, fold->joint.z - first.z}, in);
    fold->to += vec2_dot((Vec2){fold->joint.x - second.x, fold->joint.z - second.z}, out);
    fold->is_joined = true;
    return true;
}

/* Where a closed line starts and ends, as two breaks with one joint. They are empty unless it folds there. */
static bool find_seam(const Roadway *roadway, int hand, Break *start, Break *end) {
    const double length = polyline_length(&roadway->middle);
    Break seam = {.from = length};
    if (keeps_offset(roadway, hand, 0) && keeps_offset(roadway, hand, length)) {
        Vec2 heading, first = beside(roadway, hand, length, &heading), second = beside(roadway, hand, 0, &heading);
        Vec2 corner = roadway->middle.points[0];
        if (vec2_distance(first, second) < 0.02)
            return false;
        seam.joint = vec2_plus(corner, vec2_direction(corner, vec2_between(first, second, 0.5)), roadway->offset);
        seam.is_joined = true;
    } else {
        seam = (Break){.from = edge_of_fold(roadway, hand, length, -1), .to = edge_of_fold(roadway, hand, 0, 1)};
        if (seam.from <= seam.to || !meet(roadway, hand, &seam))
            return false;
    }
    *start = (Break){0, max_of(seam.to, 0), seam.joint, true};
    *end = (Break){min_of(seam.from, length), length, seam.joint, true};
    return true;
}

/* How far from a point of the line its fold, if it has one, is sure to go. At the very tip of a hairpin, what is beside
 * one leg is as far beyond the other, and so does not come too near it. */
static double sure_reach(const Roadway *roadway, int point) {
    const Polyline *middle = &roadway->middle;
    double cosine = vec2_dot(vec2_direction(middle->points[point - 1], middle->points[point]),
                             vec2_direction(middle->points[point], middle->points[point + 1]));
    double reach = cosine < 0 ? roadway->offset / 2 * sqrt((1 - cosine) / max_of(1 + cosine, 1e-12)) : 0;
    return min_of(max_of(reach, HEADING_REACH), min_of(middle->distances[point] - middle->distances[point - 1],
                                                       middle->distances[point + 1] - middle->distances[point]));
}

/* Folds with no room for a piece between them are one. */
static void add_fold(const Roadway *roadway, Arena *arena, Breaks *folds, Break fold) {
    Break *last = folds->count ? &folds->items[folds->count - 1] : NULL;
    if (!last || fold.from > last->to + 2 * search_step(roadway)) {
        PUSH(arena, *folds, fold);
        return;
    }
    if (!is_seam(roadway, *last))
        last->joint = is_seam(roadway, fold) ? fold.joint : vec2_between(last->joint, fold.joint, 0.5);
    last->to = fold.to;
}

static void find_folds(const Roadway *roadway, int hand, Arena *arena, Breaks *folds) {
    const Polyline *middle = &roadway->middle;
    Break start = {0}, end = {.from = polyline_length(middle)};
    bool has_seam = roadway->is_closed && find_seam(roadway, hand, &start, &end);
    if (has_seam)
        PUSH(arena, *folds, start);
    double done = start.to;
    for (int i = 1; i < middle->count - 1 && middle->distances[i] < end.from; i++) {
        double at = middle->distances[i];
        if (at <= done || !turns_towards(middle, i, hand))
            continue;
        double reach = sure_reach(roadway, i);
        if (keeps_offset(roadway, hand, at - reach))
            continue;
        Break fold = {.from = edge_of_fold(roadway, hand, at - reach, -1),
                      .to = edge_of_fold(roadway, hand, at + reach, 1)};
        done = fold.to;
        if (!is_seam(roadway, fold) && meet(roadway, hand, &fold))
            add_fold(roadway, arena, folds, fold);
    }
    if (has_seam)
        add_fold(roadway, arena, folds, end);
}

/* Whether the line turns within reach of the probes that made an opening. */
static bool bends_near(const Roadway *roadway, Break opening) {
    const Polyline *middle = &roadway->middle;
    double reach = roadway->stage->rule->clearance + roadway->width + roadway->offset;
    bool bends = roadway->is_closed && (opening.from < reach || opening.to > polyline_length(middle) - reach);
    for (int i = strewi_polyline_edge(middle, opening.from - reach) + 1;
         !bends && i < middle->count - 1 && middle->distances[i] < opening.to + reach; i++)
        bends = turns_towards(middle, i, 1) || turns_towards(middle, i, -1);
    return bends;
}

/* Whether no other line, nor a far part of this one, needs an opening. The folds start at `first`. */
static bool is_only_a_bend(const Roadway *roadway, int hand, Break opening, const Breaks *folds, int first) {
    const double step = search_step(roadway);
    if (!bends_near(roadway, opening))
        return false;
    for (int i = 0; opening.from + i * step <= opening.to; i++) {
        double distance = opening.from + i * step;
        while (first < folds->count && folds->items[first].to + step < distance)
            first++;
        /* A bend that is too gentle to be found as a fold comes a little nearer, and so does the swing round a corner.
         */
        if ((first == folds->count || distance < folds->items[first].from - step) &&
            strewi_polyline_edge(&roadway->middle, distance - HEADING_REACH) ==
                strewi_polyline_edge(&roadway->middle, distance + HEADING_REACH) &&
            distance_to_path(roadway, hand, distance) < 0.8 * roadway->offset)
            return false;
    }
    return true;
}

/* An opening swallows the breaks that it touches. */
static void add_break(Arena *arena, Breaks *breaks, Break added) {
    Break *last = breaks->count ? &breaks->items[breaks->count - 1] : NULL;
    if (last && added.from <= last->to)
        *last = (Break){.from = min_of(last->from, added.from), .to = max_of(last->to, added.to)};
    else
        PUSH(arena, *breaks, added);
}

Breaks strewi_path_close_bends(const Roadway *roadway, int hand, Arena *arena, Breaks openings) {
    const Box *piece = &roadway->stage->rule->bounds;
    Breaks folds = {0}, breaks = {0};
    if (!hand || roadway->offset <= 0)
        return openings;
    find_folds(roadway, hand, arena, &folds);
    for (int i = 0, next = 0; i <= openings.count; i++) {
        Break opening = i < openings.count ? openings.items[i] : (Break){.from = INFINITY, .to = INFINITY};
        bool stays = i < openings.count && !is_only_a_bend(roadway, hand, opening, &folds, max_int(next - 1, 0));
        for (; next < folds.count && folds.items[next].to < opening.from; next++) {
            /* A piece bridges a short fold that has made no opening. */
            Break fold = folds.items[next];
            if (fold.to - fold.from > (piece->max.x - piece->min.x) / 2 || is_seam(roadway, fold))
                add_break(arena, &breaks, fold);
        }
        if (stays)
            add_break(arena, &breaks, opening);
        for (; next < folds.count && folds.items[next].from <= opening.to; next++)
            add_break(arena, &breaks, folds.items[next]);
    }
    return breaks;
}
