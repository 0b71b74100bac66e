/* Sites along a path or round a polygon: at a fixed step, or pieces packed along the frontage. */
#include "lib/sources/paths/paths.h"

enum { MAX_PATH_SITES = 50000000 };

Vec2 strewi_path_beside(const Polyline *line, double distance, double right, Vec2 *heading) {
    double length = polyline_length(line), near = min_of(HEADING_REACH, length / 2);
    Vec2 from = strewi_polyline_at(line, max_of(distance - near, 0)),
         to = strewi_polyline_at(line, min_of(distance + near, length));
    Vec2 spot = strewi_polyline_at(line, distance);
    double chord = max_of(vec2_distance(from, to), 1e-9);
    *heading = (Vec2){(to.x - from.x) / chord, (to.z - from.z) / chord};
    return (Vec2){spot.x - heading->z * right, spot.z + heading->x * right};
}

/* Whether a spot that is `margin` from its own path's edge is no nearer another's, nor its own round a bend. */
static bool keeps_margin(const Roadway *roadway, Vec2 spot, double margin) {
    return margin <= 0 || strewi_shape_distance(roadway->stage->shape, spot, margin) >= 0.9 * margin;
}

/* Probes just off the edge, before and after the site, find any path that joins there. */
static bool is_clear(const Roadway *roadway, double distance, int hand) {
    const Rule *rule = roadway->stage->rule;
    double half = roadway->width / 2, clearance = rule->has_clearance ? rule->clearance : half;
    const Shape *shape = roadway->stage->shape;
    if (shape->point_marks &&
        strewi_shape_has_opening_near(shape, strewi_polyline_at(&roadway->middle, distance), max_of(clearance, 1e-3)))
        return false;
    if (!hand || half <= 0)
        return true;
    Vec2 heading;
    int count = floor_to_int(2 * clearance / max_of(half, 0.25)) + 1;
    for (int i = 0; i <= count && clearance > 0; i++) {
        double probe =
            min_of(max_of(distance + clearance * (2.0 * i / count - 1), 0), polyline_length(&roadway->middle));
        if (!keeps_margin(roadway, strewi_path_beside(&roadway->middle, probe, hand * 1.2 * half, &heading),
                          0.2 * half))
            return false;
    }
    return rule->setback < 0 ||
           roadway_distance(roadway, strewi_path_beside(&roadway->middle, distance, hand * roadway->offset, &heading),
                            roadway->offset) >= 0.99 * (half + min_of(rule->setback, clearance));
}

Site *strewi_path_add_site(const Roadway *roadway, int bay, int hand, Vec2 spot, Vec2 heading, Pick pick) {
    Address address = roadway->address;
    address.bay = 2 * bay + (hand > 0);
    Quaternion along = strewi_rotation_along((Vec2){0, 0}, heading);
    /* In the middle, a single piece faces along the path, and a pattern lies along it. */
    int turns = !hand && roadway->stage->rule->pattern.count ? 0 : hand + 1;
    Site *site = strewi_listed_add(roadway->points,
                                   site_at(SITE_PATH, address, (Point){spot.x, 0, spot.z},
                                           quaternion_multiply(along, quaternion_from_turns(turns))),
                                   0, pick);
    site->run = path_run(roadway, hand);
    site->length = (float)polyline_length(&roadway->middle);
    strewi_site_ground(roadway->scope, roadway->stage, roadway->needs_cell, site);
    return site;
}

static void add_steps(const Roadway *roadway, int hand) {
    const Rule *rule = roadway->stage->rule;
    for (int bay = 0; (bay + 0.5) * rule->step <= polyline_length(&roadway->middle); bay++) {
        double distance = (bay + 0.5) * rule->step;
        Vec2 heading, spot = strewi_path_beside(&roadway->middle, distance, hand * roadway->offset, &heading);
        if ((rule->side != ROADSIDE_ALTERNATE || (bay & 1) == (hand > 0)) && is_clear(roadway, distance, hand))
            strewi_path_add_site(roadway, bay, hand, spot, heading, NO_PICK);
    }
}

/* How many parts a stretch of the frontage is probed in. */
static int probe_count(const Roadway *roadway, double length) {
    return floor_to_int(length / max_of(roadway->width / 8, 0.1)) + 1;
}

/* The parts of a stretch of the frontage that are too near a line of the path. */
static Breaks find_openings(const Roadway *roadway, int hand, double from, double length, Arena *arena) {
    Breaks openings = {0};
    int count = probe_count(roadway, length);
    for (int i = 0; i <= count; i++) {
        if (is_clear(roadway, from + length * i / count, hand))
            continue;
        double start = from + length * max_int(i - 1, 0) / count, end = from + length * min_int(i + 1, count) / count;
        if (openings.count && openings.items[openings.count - 1].to >= start)
            openings.items[openings.count - 1].to = end;
        else
            PUSH(arena, openings, (Break){.from = start, .to = end});
    }
    return openings;
}

static void add_frontage(const Roadway *roadway, int hand, double from, double length, bool spaced, int *bay) {
    Arena *scratch = strewi_arena_create(roadway->scope->arena);
    Breaks breaks = find_openings(roadway, hand, from, length, scratch);
    breaks = spaced ? breaks : strewi_path_close_bends(roadway, hand, scratch, breaks);
    int count = probe_count(roadway, length);
    const bool bends = roadway->stage->rule->bend;
    if (bends)
        strewi_path_add_bent(roadway, hand, &breaks, bay);
    for (int i = 0; !bends && i <= breaks.count; i++) {
        Break before = i ? breaks.items[i - 1] : (Break){.to = from},
              after = i < breaks.count ? breaks.items[i] : (Break){.from = from + length * count / count};
        if (after.from <= before.to + 1e-6)
            continue;
        if (spaced)
            strewi_path_add_plots(roadway, hand, before.to, after.from, bay);
        else
            strewi_path_add_slots(roadway, hand, before, after, bay);
    }
    strewi_arena_destroy(scratch);
}

/* Each stretch between junctions is packed on its own, and for houses each between corners too. */
static void add_frontages(const Roadway *roadway, int hand) {
    const Polyline *middle = &roadway->middle;
    const Rule *rule = roadway->stage->rule;
    bool spaced = !rule->bend && (rule->fit == FIT_DEFAULT || rule->fit == FIT_SPACE);
    int bay = 0;
    for (int first = 0, last = 1; last < middle->count; last++) {
        if (last < middle->count - 1 && !(spaced && fabs(strewi_turn_at(middle->points[last - 1], middle->points[last],
                                                                        middle->points[last + 1])) > GENTLE_TURN))
            continue;
        double from = middle->distances[first] + (first ? HEADING_REACH : 0);
        double length = middle->distances[last] - (last < middle->count - 1 ? HEADING_REACH : 0) - from;
        if (length > 0)
            add_frontage(roadway, hand, from, length, spaced, &bay);
        first = last;
    }
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Shape *shape = stage->shape;
    const Rule *rule = stage->rule;
    Roadway roadway = {scope, stage, strewi_listed_begin(window, stage), strewi_rule_needs_cell(rule),
                       .is_closed = false};
    const bool meets_arms = rule->shape == scope->ruleset->streets_shape && !plan_is_square(scope->plan) &&
                            rule->side == ROADSIDE_CENTER && rule->clearance > 0;
    double total = 0;
    stage->spans.count = 0;
    roadway.spans = &stage->spans;
    for (int i = 0, first = 0; i < shape->outlines.count; first += shape->outlines.items[i++].count) {
        const Outline *outline = &shape->outlines.items[i];
        /* A polygon is walked with its outside on the right. */
        roadway.middle =
            strewi_polyline_of_outline(scope->arena, outline, shape->type == SHAPE_POLYGON && !outline->inside_on_left);
        roadway.width = shape_line_width(shape, outline);
        roadway.offset = roadway.width / 2 + rule->setback;
        if (meets_arms)
            roadway.middle = strewi_street_between_arms(scope, outline, roadway.width, rule->clearance);
        if (!roadway.middle.count)
            continue;
        roadway.is_closed = outline->closed;
        roadway.address = (Address){rule->shape, first, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0};
        total += polyline_length(&roadway.middle);
        if (total / (rule->step > 0 ? rule->step : 0.1) > MAX_PATH_SITES) {
            WINDOW_FAIL(window, rule_location(rule, "step"),
                        "rule \"%s\" would have over %d sites along its path; take longer steps", rule->name,
                        MAX_PATH_SITES);
            break;
        }
        int side = shape->type == SHAPE_POLYGON && !rule->has_side ? ROADSIDE_RIGHT : rule->side;
        for (int hand = -1; hand <= 1; hand++)
            if (hand ? side != ROADSIDE_CENTER && side != (hand > 0 ? ROADSIDE_LEFT : ROADSIDE_RIGHT)
                     : side == ROADSIDE_CENTER)
                (rule->pattern.count ? add_frontages : add_steps)(&roadway, hand);
    }
    strewi_listed_end(stage);
    for (int i = 0; i < rule->edits.count; i++)
        if (scope_edit(scope, rule->edits.items[i])->pin.has_spot)
            stage->bounds =
                bounds_union(stage->bounds, bounds_around(scope_edit(scope, rule->edits.items[i])->spot, 1));
}

static void list(Points *points, Bounds region) {
    (points->stage->rule->draws_along_path ? strewi_listed_list_runs : strewi_listed_list)(points, region);
}

/* Each seed packs a frontage anew. A pinned plot stays where it was, as long as the path is as near as it could be. */
static void list_pinned(Points *points, Bounds region) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    Integers *edits = &points->window->numbers;
    double front = stage->shape->width / 2 + stage->rule->setback;
    double nearest = stage->rule->side == ROADSIDE_CENTER ? 0 : min_of(front, stage->shape->width / 2) - 0.01,
           farthest = fabs(front) + stage->reach;
    strewi_points_begin(points, stage, NULL, WHOLE_SITES);
    strewi_pinned_points(scope, stage, region, points->window->arena, edits);
    for (int i = 0; i < edits->count; i++) {
        const Edit *edit = scope_edit(scope, edits->items[i]);
        double distance = strewi_shape_line_distance(stage->shape, stage->shape->width, edit->spot, farthest);
        if (!edit->has_address || edit->address.kind != ADDRESS_SHAPE || distance < nearest || distance >= farthest)
            continue;
        int entity = edit->pin.entity >= 0 ? edit->pin.entity : edit->entity;
        Site *site = points_add(points, edit->key, entity >= 0 ? pick_of(scope->ruleset, entity, false) : NO_PICK);
        *site = site_at(SITE_PATH, edit->address, (Point){edit->spot.x, 0, edit->spot.z},
                        quaternion_from_yaw(edit->pin.heading));
        site->width = entity >= 0 ? scope_entity(scope, entity)->level.size.x : 0;
        strewi_site_ground(scope, stage, strewi_rule_needs_cell(stage->rule), site);
    }
}

const SiteSource strewi_path_source = {prepare, list, .list_pinned = list_pinned, .span = strewi_path_span};
