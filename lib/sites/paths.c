/* Sites along a path or round a polygon: at a fixed step, or pieces packed along the frontage. */
#include "geometry/plane.h"
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"
#include "lib/sites/runs.h"

enum { MOST_PATH_SITES = 50000000 };
/* Metres either way from a spot that its heading is taken over. */
#define HEADING_REACH 0.05

typedef struct {
    Cook *cook;
    const Stage *stage;
    Rows *rows;
    Course middle;
    Address address;
    double offset; /* from the middle to the sites */
} Roadway;

static Spot beside(const Course *course, double distance, double right, Spot *heading) {
    double length = course_length(course), near = lesser(HEADING_REACH, length / 2);
    Spot from = strewi_course_at(course, greater(distance - near, 0)),
         to = strewi_course_at(course, lesser(distance + near, length));
    Spot spot = strewi_course_at(course, distance);
    double chord = greater(spot_distance(from, to), 1e-9);
    *heading = (Spot){(to.x - from.x) / chord, (to.z - from.z) / chord};
    return (Spot){spot.x - heading->z * right, spot.z + heading->x * right};
}

/* Whether a spot that is `margin` from its own path's edge is no nearer another's, nor its own round a bend. */
static bool keeps_margin(const Roadway *roadway, Spot spot, double margin) {
    return margin <= 0 || strewi_shape_distance(roadway->stage->shape, spot, margin) >= 0.9 * margin;
}

/* Probes just off the edge, before and after the site, find any path that joins there. */
static bool is_clear(const Roadway *roadway, double distance, int hand) {
    const Rule *rule = roadway->stage->rule;
    const Shape *shape = roadway->stage->shape;
    double half = shape->width / 2,
           clearance = strewi_written(rule->variation.json, "clearance") ? rule->clearance : half;
    if (!hand || half <= 0)
        return true;
    Spot heading;
    int count = floor_to_int(2 * clearance / greater(half, 0.25)) + 1;
    for (int i = 0; i <= count && clearance > 0; i++) {
        double probe =
            lesser(greater(distance + clearance * (2.0 * i / count - 1), 0), course_length(&roadway->middle));
        if (!keeps_margin(roadway, beside(&roadway->middle, probe, hand * 1.2 * half, &heading), 0.2 * half))
            return false;
    }
    return rule->setback < 0 ||
           strewi_shape_edge_distance(shape, beside(&roadway->middle, distance, hand * roadway->offset, &heading),
                                      roadway->offset) >= 0.99 * (half + lesser(rule->setback, clearance));
}

static double advance(Spot from, Spot to, Spot direction) {
    return spot_dot((Spot){to.x - from.x, to.z - from.z}, direction);
}

/* `hand` is 1 on the right, -1 on the left and 0 in the middle. */
static Site *add_site(const Roadway *roadway, int bay, int hand, Spot spot, Spot heading, Pick pick) {
    Address address = roadway->address;
    address.bay = 2 * bay + (hand > 0);
    Quaternion along = strewi_rotation_along((Spot){0, 0}, heading);
    /* In the middle, a single piece faces along the path, and a pattern lies along it. */
    int turns = !hand && roadway->stage->rule->pattern.count ? 0 : hand + 1;
    Site *site = rows_add(roadway->rows, stage_key(roadway->stage, site_id(roadway->cook, address, SITE_PATH)), pick);
    *site = site_at(SITE_PATH, address, (Point){spot.x, 0, spot.z},
                    quaternion_multiply(along, quaternion_from_turns(turns)));
    site->run = hash_join(site_id(roadway->cook, roadway->address, SITE_PATH), (uint64_t)(hand > 0));
    site->length = (float)course_length(&roadway->middle);
    strewi_site_ground(roadway->cook, roadway->stage, site);
    return site;
}

static void add_steps(const Roadway *roadway, int hand) {
    const Rule *rule = roadway->stage->rule;
    for (int bay = 0; (bay + 0.5) * rule->step <= course_length(&roadway->middle); bay++) {
        double distance = (bay + 0.5) * rule->step;
        Spot heading, spot = beside(&roadway->middle, distance, hand * roadway->offset, &heading);
        if ((rule->side != ROADSIDE_ALTERNATE || (bay & 1) == (hand > 0)) && is_clear(roadway, distance, hand))
            add_site(roadway, bay, hand, spot, heading, NO_PICK);
    }
}

typedef struct {
    int entity;
    double width;
} Plot;

/* The fill that an item is in, or NULL if it is rigid. */
static const PatternBlock *fill_of(const Patterns *patterns, const PatternItem *item) {
    for (const Pattern *pattern = patterns->items; pattern < patterns->items + patterns->count; pattern++)
        for (const PatternBlock *block = pattern->blocks; block < pattern->blocks + pattern->block_count; block++)
            for (int i = 0; i < block->count; i++)
                if (&pattern->items[block->first + i] == item)
                    return block->is_fill ? block : NULL;
    return NULL;
}

static double largest_scale(const Rule *rule, int axis) {
    return greater(fabs(rule->variation.scale.axes[axis].least), fabs(rule->variation.scale.axes[axis].most));
}

/* Draws the pieces of a fit, each at its own width. The fills share what the rigid items leave, and each leaves out
 * what it has no room for. */
static int draw_plots(const Roadway *roadway, const Fit *fit, uint64_t id, double length, Plot *plots) {
    const Stage *stage = roadway->stage;
    const Patterns *patterns = &stage->rule->pattern;
    const PatternBlock *last_fill = NULL;
    double scale = largest_scale(stage->rule, 0), spare = length, share = 0;
    int count = 0, fills = 0;
    for (const Piece *piece = fit->pieces; fit->count && piece < fit->pieces + fit->count; piece++) {
        const PatternBlock *fill = fill_of(patterns, piece->item);
        spare -= piece->item && !fill ? scale * (double)piece->item->width / MICROMETRES : 0;
        fills += fill && fill != last_fill;
        last_fill = fill ? fill : last_fill;
    }
    last_fill = NULL;
    for (int i = 0; i < fit->count; i++) {
        const PatternItem *item = fit->pieces[i].item;
        if (!item)
            continue;
        const PatternBlock *fill = fill_of(patterns, item);
        if (fill && fill != last_fill && fills > 0) {
            share = spare / fills--;
            last_fill = fill;
        }
        uint64_t bits = draw_bits(stage->channels[CHANNEL_VARIANT], hash_join(id, (uint64_t)i));
        Constraints constraints = {.left = count ? cook_entity(roadway->cook, plots[count - 1].entity) : NULL,
                                   .distinct = stage->rule->distinct};
        int entity = strewi_draw_entity(roadway->cook, item->entity, item->varies, bits, &constraints);
        if (entity < 0)
            entity = strewi_draw_entity(roadway->cook, item->entity, item->varies, bits, NULL);
        double width = scale * cook_entity(roadway->cook, entity)->level.size.x;
        double reserved = fill ? 0 : scale * (double)item->width / MICROMETRES;
        bool fits = width <= (fill ? lesser(share, spare) : spare + reserved) + 1e-6;
        spare += reserved - (fits ? width : 0);
        share -= fits && fill ? width : 0;
        if (fits)
            plots[count++] = (Plot){entity, width};
    }
    return count;
}

/* The line of the houses' fronts. On the inside of a curve their backs have less room than their fronts, so there its
 * distances are those of the backs. */
static Course front_line(const Roadway *roadway, int hand, double from, double to) {
    const Course *middle = &roadway->middle;
    const Rule *rule = roadway->stage->rule;
    double depth = 0;
    for (int i = 0; i < rule->bases.count; i++) {
        Box bounds = cook_entity(roadway->cook, rule->bases.items[i].entity)->family_bounds;
        /* A straight front cuts across the curve, which sets a wide house back a little more. */
        depth = greater(depth, largest_scale(rule, 2) * (bounds.most.z - bounds.least.z) +
                                   0.1 * largest_scale(rule, 0) * (bounds.most.x - bounds.least.x));
    }
    int first = strewi_course_edge(middle, from), count = strewi_course_edge(middle, to) - first + 2;
    Course front = {.points = ALLOCATE(roadway->cook->arena, Spot, count),
                    .distances = ALLOCATE(roadway->cook->arena, double, count),
                    .count = count};
    Spot back = {0, 0};
    for (int i = 0; i < count; i++) {
        double distance = i == 0 ? from : i == count - 1 ? to : middle->distances[first + i];
        Spot heading, last = back;
        front.points[i] = beside(middle, distance, hand * roadway->offset, &heading);
        back = beside(middle, distance, hand * (roadway->offset + depth), &heading);
        if (i)
            front.distances[i] =
                front.distances[i - 1] +
                greater(lesser(advance(front.points[i - 1], front.points[i], heading), advance(last, back, heading)),
                        0);
    }
    return front;
}

/* Whether the rim of a plot keeps its setback from every line of the path. */
static bool plot_is_clear(const Roadway *roadway, Spot front, Spot heading, int hand, double width, double depth) {
    const Shape *shape = roadway->stage->shape;
    double least = lesser(roadway->offset, shape->width / 2 + 0.5 * roadway->stage->rule->setback) - 0.01;
    int steps = least_of(floor_to_int(greater(width, depth) / greater(least, 0.5)) + 2, 64);
    for (int i = 0; hand && least > 0 && i < 4 * (steps + 1); i++) {
        double share = (double)(i >> 2) / steps, across = i & 1 ? share : i >> 1 & 1, back = i & 1 ? i >> 1 & 1 : share;
        Spot spot =
            spot_plus(spot_plus(front, heading, (across - 0.5) * width), spot_left(heading), -hand * back * depth);
        if (strewi_shape_edge_distance(shape, spot, least) < least)
            return false;
    }
    return true;
}

/* Pieces keep their true widths and share the slack, so the fit is only asked for their order. It is made generous, as
 * variants may be narrower than their base. */
static void add_plots(const Roadway *roadway, int hand, double from, double to, int *bay) {
    Cook *cook = roadway->cook;
    const Rule *rule = roadway->stage->rule;
    Course front = front_line(roadway, hand, from, to);
    double length = course_length(&front), gap = length, distance = 0;
    FitRequest request = {rule->pattern.items,
                          rule->pattern.count,
                          FIT_SPACE,
                          rule->symmetric,
                          (int64_t)(length * 2 / lesser(greater(largest_scale(rule, 0), 0.01), 1) * MICROMETRES) + 1,
                          0};
    Fit fit = strewi_cached_fit(cook->worker, roadway->stage, request);
    Plot *plots = ALLOCATE(cook->arena, Plot, fit.count);
    int count =
        draw_plots(roadway, &fit, hash_pair(site_id(cook, roadway->address, SITE_PATH), hand, *bay), length, plots);
    for (int i = 0; i < count; i++)
        gap -= plots[i].width;
    for (int i = 0; i < count; i++, ++*bay) {
        double width = plots[i].width, start = distance + gap / count / 2;
        distance += width + gap / count;
        Spot left = strewi_course_at(&front, start), right = strewi_course_at(&front, start + width);
        Spot heading = spot_direction(left, right), away = spot_plus((Spot){0, 0}, spot_left(heading), -hand);
        /* Outside a curve the front touches the line at its middle, and inside one at its ends. */
        Spot spot = strewi_course_at(&front, start + width / 2);
        double share = width / greater(spot_distance(left, right), width);
        spot = spot_plus(spot, away, greater(advance(spot, spot_between(left, right, 0.5), away), 0) * share * share);
        Box bounds = cook_entity(cook, plots[i].entity)->bounds;
        double scale = largest_scale(rule, 2);
        if (spot_equals(left, right) ||
            !plot_is_clear(roadway, spot, heading, hand, width, scale * (bounds.most.z - bounds.least.z)))
            continue;
        Site *site = add_site(roadway, *bay, hand, spot_plus(spot, away, scale * bounds.most.z), heading,
                              pick_of(plots[i].entity, false));
        site->width = (float)width;
    }
}

/* Pieces that are stretched to meet, such as a fence. */
static void add_slots(const Roadway *roadway, int hand, double from, double to, int *bay) {
    const Rule *rule = roadway->stage->rule;
    FitRequest request = {rule->pattern.items,
                          rule->pattern.count,
                          rule->fit,
                          rule->symmetric,
                          (int64_t)((to - from) * MICROMETRES) + 1,
                          0};
    Fit fit = strewi_cached_fit(roadway->cook->worker, roadway->stage, request);
    for (int i = 0; i < fit.count; i++, ++*bay) {
        const Piece *piece = &fit.pieces[i];
        Pick pick = piece->item          ? pick_of(piece->item->entity, piece->item->varies)
                    : rule->filler.given ? pick_of(rule->filler.entity, rule->filler.varies)
                                         : NO_PICK;
        double start = from + (double)piece->start / MICROMETRES, end = start + (double)piece->width / MICROMETRES;
        Spot heading, left = beside(&roadway->middle, start, hand * roadway->offset, &heading);
        Spot right = beside(&roadway->middle, end, hand * roadway->offset, &heading);
        if (pick.entity < 0 || spot_distance(left, right) < 1e-6)
            continue;
        Site *site = add_site(roadway, *bay, hand, spot_between(left, right, 0.5), spot_direction(left, right), pick);
        site->width = (float)spot_distance(left, right);
        site->flags |= SITE_IS_SLOT | SITE_FOLLOWS;
    }
}

/* Each stretch between junctions is packed on its own, and for houses each between corners too. */
static void add_frontages(const Roadway *roadway, int hand) {
    const Course *middle = &roadway->middle;
    bool spaced = roadway->stage->rule->fit == FIT_DEFAULT || roadway->stage->rule->fit == FIT_SPACE;
    int bay = 0;
    for (int first = 0, last = 1; last < middle->count; last++) {
        if (last < middle->count - 1 && !(spaced && fabs(strewi_turn_at(middle->points[last - 1], middle->points[last],
                                                                        middle->points[last + 1])) > GENTLE_TURN))
            continue;
        double from = middle->distances[first] + (first ? HEADING_REACH : 0), start = from;
        double length = middle->distances[last] - (last < middle->count - 1 ? HEADING_REACH : 0) - from;
        int count = floor_to_int(length / greater(roadway->stage->shape->width / 8, 0.1)) + 1;
        for (int i = 0; length > 0 && i <= count; i++) {
            double distance = from + length * i / count;
            bool clear = is_clear(roadway, distance, hand);
            double end = clear ? distance : from + length * (i - 1) / count;
            if ((!clear || i == count) && end > start)
                (spaced ? add_plots : add_slots)(roadway, hand, start, end, &bay);
            start = clear ? start : from + length * (i + 1) / count;
        }
        first = last;
    }
}

static void list_path_sites(Cook *cook, Stage *stage) {
    const Shape *shape = stage->shape;
    const Rule *rule = stage->rule;
    Roadway roadway = {cook, stage, strewi_listed_begin(cook, stage), .offset = shape->width / 2 + rule->setback};
    double total = 0;
    for (int i = 0, first = 0; i < shape->outlines.count; first += shape->outlines.items[i++].count) {
        const Outline *outline = &shape->outlines.items[i];
        Spot *points = ALLOCATE(cook->arena, Spot, outline->count + 1);
        for (int j = 0; j <= outline->count; j++)
            points[j] = outline->points[j % outline->count];
        /* A polygon is walked with its outside on the right. */
        roadway.middle = strewi_course_make(cook->arena, points, outline->count + outline->closed,
                                            shape->type == SHAPE_POLYGON && !outline->inside_on_left);
        roadway.address = (Address){rule->shape, first, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0};
        total += course_length(&roadway.middle);
        if (total / (rule->step > 0 ? rule->step : 0.1) > MOST_PATH_SITES) {
            strewi_error(cook->diagnostics, rule_place(rule, "step"),
                         "rule \"%s\" would have over %d sites along its path; take longer steps", rule->name,
                         MOST_PATH_SITES);
            break;
        }
        int side =
            shape->type == SHAPE_POLYGON && !strewi_written(rule->variation.json, "side") ? ROADSIDE_RIGHT : rule->side;
        for (int hand = -1; hand <= 1; hand++)
            if (hand ? side != ROADSIDE_CENTER && side != (hand > 0 ? ROADSIDE_LEFT : ROADSIDE_RIGHT)
                     : side == ROADSIDE_CENTER)
                (rule->pattern.count ? add_frontages : add_steps)(&roadway, hand);
    }
    strewi_listed_end(cook, stage);
    for (int i = 0; i < rule->edits.count; i++)
        if (cook_edit(cook, rule->edits.items[i])->pin.has_spot)
            stage->bounds = region_join(stage->bounds, region_around(cook_edit(cook, rule->edits.items[i])->spot, 1));
}

/* Each seed packs a frontage anew. A pinned plot stays where it was, as long as the path is as near as it could be. */
static void add_pinned_plots(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    const Cook *cook = worker->cook;
    double front = stage->shape->width / 2 + stage->rule->setback;
    double nearest = stage->rule->side == ROADSIDE_CENTER ? 0 : lesser(front, stage->shape->width / 2) - 0.01,
           farthest = fabs(front) + stage->reach;
    strewi_pinned_points(worker, stage, region);
    for (int i = 0; i < worker->numbers.count; i++) {
        const Edit *edit = cook_edit(cook, worker->numbers.items[i]);
        double distance = strewi_shape_edge_distance(stage->shape, edit->spot, farthest);
        if (!edit->has_address || edit->address.kind != ADDRESS_SHAPE || distance < nearest || distance >= farthest)
            continue;
        int entity = edit->pin.entity >= 0 ? edit->pin.entity : edit->entity;
        Site *site = rows_add(rows, edit->key, entity >= 0 ? pick_of(entity, false) : NO_PICK);
        *site = site_at(SITE_PATH, edit->address, (Point){edit->spot.x, 0, edit->spot.z},
                        quaternion_from_yaw(edit->pin.heading));
        site->width = entity >= 0 ? cook_entity(cook, entity)->level.size.x : 0;
        strewi_site_ground(cook, stage, site);
    }
}

const SiteSource strewi_path_source = {list_path_sites, strewi_listed_sites, .pinned_sites = add_pinned_plots};
