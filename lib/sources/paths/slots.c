/* Pieces that meet end to end along a path, such as a fence. */
#include "lib/sources/paths/paths.h"

/* The pieces between two breaks. */
typedef struct {
    const Roadway *roadway;
    int hand;
    Break before, after;
    Fit fit;
} Frontage;

/* From the end of a piece that the path comes to first. */
static Segment piece_ends(const Frontage *frontage, int index) {
    const Roadway *roadway = frontage->roadway;
    const Piece *piece = &frontage->fit.pieces[index];
    double start = frontage->before.to + (double)piece->start / MICROMETRES,
           end = start + (double)piece->width / MICROMETRES, right = frontage->hand * roadway->offset;
    Vec2 heading;
    return (Segment){frontage->before.is_joined && !piece->start
                         ? frontage->before.joint
                         : strewi_path_beside(&roadway->middle, start, right, &heading),
                     frontage->after.is_joined && piece->start + piece->width == frontage->fit.length
                         ? frontage->after.joint
                         : strewi_path_beside(&roadway->middle, end, right, &heading)};
}

typedef struct {
    double ground, run, fall, length;
} Slope;

static Slope slope_of(const Frontage *frontage, int index) {
    const Shape *terrain = frontage->roadway->stage->terrain;
    Segment ends = piece_ends(frontage, index);
    double first = strewi_terrain_height(terrain, ends.from, NULL),
           last = strewi_terrain_height(terrain, ends.to, NULL);
    double run = vec2_distance(ends.from, ends.to), fall = first - last;
    return (Slope){(first + last) / 2, run, fall, max_of(sqrt(run * run + fall * fall), 1e-9)};
}

/* At the joint before a piece. */
static double overlap_before(const Frontage *frontage, int index, double height) {
    if (index <= 0 || index >= frontage->fit.count)
        return 0;
    Slope before = slope_of(frontage, index - 1), after = slope_of(frontage, index);
    return crest_overlap(before.fall / before.length, after.fall / after.length, height);
}

/* A sloped piece runs from the ground at one end to the ground at the other, and leans to neither side. */
static void tilt(const Frontage *frontage, int index, double height, Site *site) {
    Segment ends = piece_ends(frontage, index);
    Slope slope = slope_of(frontage, index);
    Quaternion along =
        quaternion_multiply(strewi_rotation_along(ends.from, ends.to), strewi_rotation_down(slope.run, slope.fall));
    double first = overlap_before(frontage, index, height), last = overlap_before(frontage, index + 1, height);
    site->position.y = frontage->roadway->stage->shape->level + slope.ground;
    site->position = point_plus(site->position, quaternion_rotate(along, vector((float)(last - first) / 2, 0, 0)));
    site->rotation = quaternion_multiply(along, quaternion_from_turns(frontage->hand > 0 ? 2 : 0));
    site->width = (float)(slope.length + first + last);
}

Fit strewi_path_fit(const Roadway *roadway, int hand, int64_t length, int bay, const int **variants) {
    const Stage *stage = roadway->stage;
    const Rule *rule = stage->rule;
    Window *window = roadway->points->window;
    Site run = site_at(SITE_PATH, roadway->address, (Point){0, 0, 0}, NO_ROTATION);
    run.run = path_run(roadway, hand);
    run.address.bay = bay;
    *variants = NULL;
    return rule->true_widths ? *strewi_pattern_fit_variants(window, stage, &rule->pattern, length, &run, variants)
                             : *strewi_pattern_fit(window, stage, &rule->pattern, rule->fit, length);
}

void strewi_path_add_slots(const Roadway *roadway, int hand, Break before, Break after, int *bay) {
    const Stage *stage = roadway->stage;
    const Rule *rule = stage->rule;
    const int64_t length = (int64_t)((after.from - before.to) * MICROMETRES) + 1;
    const int *variants;
    Frontage frontage = {roadway, hand, before, after, strewi_path_fit(roadway, hand, length, *bay, &variants)};
    for (int i = 0; i < frontage.fit.count; i++, ++*bay) {
        Pick pick = strewi_piece_pick(roadway->scope, stage, &frontage.fit.pieces[i], variants ? variants[i] : -1);
        Segment ends = piece_ends(&frontage, i);
        if (pick.entity < 0 || vec2_distance(ends.from, ends.to) < 1e-6)
            continue;
        Site *site = strewi_path_add_site(roadway, *bay, hand, vec2_between(ends.from, ends.to, 0.5),
                                          vec2_direction(ends.from, ends.to), pick);
        site->width = (float)vec2_distance(ends.from, ends.to);
        site->flags |= SITE_IS_SLOT | SITE_FOLLOWS;
        if (stage->terrain && rule->follow == FOLLOW_SLOPED && rule->align <= 0)
            tilt(&frontage, i, scope_entity(roadway->scope, pick.entity)->level.size.y, site);
    }
}
