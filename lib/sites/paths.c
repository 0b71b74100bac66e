/* Sites along a path or round a polygon: at a fixed step, or pieces packed along the frontage. */
#include "lib/cook/steps.h"
#include "lib/sites/runs.h"

enum { MOST_PATH_SITES = 50000000 };

typedef struct {
    Cook *cook;
    const Stage *stage;
    Rows *rows;
    Course middle;
    Address address;
    double offset; /* from the middle to the sites */
} Roadway;

static Spot beside(const Course *course, double distance, double right, Spot *heading) {
    double length = course_length(course), near = lesser(0.05, length / 2);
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
static bool is_clear(const Roadway *roadway, double from, double to, int hand, double depth) {
    const Rule *rule = roadway->stage->rule;
    const Shape *shape = roadway->stage->shape;
    double clearance = strewi_written(rule->variation.json, "clearance") ? rule->clearance : shape->width / 2,
           half = shape->width / 2;
    int count = floor_to_int((to - from + 2 * clearance) / greater(half, 0.25)) + 1;
    for (int i = 0; i <= count && hand && shape->type == SHAPE_PATH && half > 0; i++) {
        double distance = from - clearance + (to - from + 2 * clearance) * i / count;
        Spot heading;
        if (distance < 0 || distance > course_length(&roadway->middle))
            continue;
        if ((clearance > 0 &&
             !keeps_margin(roadway, beside(&roadway->middle, distance, hand * 1.2 * half, &heading), 0.2 * half)) ||
            (distance >= from && distance <= to &&
             !keeps_margin(roadway, beside(&roadway->middle, distance, hand * (roadway->offset + depth), &heading),
                           lesser(rule->setback + depth, clearance))))
            return false;
    }
    return true;
}

/* `hand` is 1 on the right, -1 on the left and 0 in the middle. */
static Site *add_site(const Roadway *roadway, int bay, int hand, Spot spot, Spot heading, Pick pick) {
    Address address = roadway->address;
    address.bay = 2 * bay + (hand > 0);
    Quaternion along = strewi_rotation_along((Spot){0, 0}, heading);
    Site *site = rows_add(roadway->rows, stage_key(roadway->stage, site_id(roadway->cook, address, SITE_PATH)), pick);
    *site = site_at(SITE_PATH, address, (Point){spot.x, 0, spot.z},
                    quaternion_multiply(along, quaternion_from_turns(hand + 1)));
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
        if ((rule->side != ROADSIDE_ALTERNATE || (bay & 1) == (hand > 0)) &&
            is_clear(roadway, distance, distance, hand, 0))
            add_site(roadway, bay, hand, spot, heading, NO_PICK);
    }
}

typedef struct {
    int entity;
    bool is_fill;
    double width;
} Plot;

static bool in_fill(const Patterns *patterns, const PatternItem *item) {
    for (const Pattern *pattern = patterns->items; pattern < patterns->items + patterns->count; pattern++)
        for (const PatternBlock *block = pattern->blocks; block < pattern->blocks + pattern->block_count; block++)
            for (int i = 0; i < block->count; i++)
                if (&pattern->items[block->first + i] == item)
                    return block->is_fill;
    return true;
}

/* Draws the pieces of a fit, each at its own width, and leaves out those of fills that no longer have room. */
static int draw_plots(const Roadway *roadway, const Fit *fit, int hand, double length, Plot *plots, double *used) {
    const Stage *stage = roadway->stage;
    uint64_t run = hash_join(site_id(roadway->cook, roadway->address, SITE_PATH), (uint64_t)(hand > 0));
    double scale =
        greater(fabs(stage->rule->variation.scale.axes[0].least), fabs(stage->rule->variation.scale.axes[0].most));
    int count = 0;
    *used = 0;
    for (int i = 0; i < fit->count; i++)
        *used += fit->pieces[i].item && !in_fill(&stage->rule->pattern, fit->pieces[i].item)
                     ? scale * (double)fit->pieces[i].item->width / MICROMETRES
                     : 0;
    for (int i = 0; i < fit->count; i++) {
        const PatternItem *item = fit->pieces[i].item;
        uint64_t bits = draw_bits(stage->channels[CHANNEL_VARIANT], hash_join(run, (uint64_t)i));
        Constraints constraints = {.left = count ? cook_entity(roadway->cook, plots[count - 1].entity) : NULL,
                                   .distinct = stage->rule->distinct};
        int entity = item ? strewi_draw_entity(roadway->cook, item->entity, item->varies, bits, &constraints) : -1;
        if (item && entity < 0)
            entity = strewi_draw_entity(roadway->cook, item->entity, item->varies, bits, NULL);
        if (entity < 0)
            continue;
        Plot plot = {entity, in_fill(&stage->rule->pattern, item),
                     scale * cook_entity(roadway->cook, entity)->level.size.x};
        double added = plot.width - (plot.is_fill ? 0 : scale * (double)item->width / MICROMETRES);
        if (*used + added <= length) {
            *used += added;
            plots[count++] = plot;
        } else if (!plot.is_fill) {
            *used += added - plot.width;
        }
    }
    return count;
}

/* Pieces keep their true widths and share the slack, so the fit is only asked for their order. It is made generous, as
 * variants may be narrower than their base. */
static void add_frontage(const Roadway *roadway, int hand, double from, double to, int *bay) {
    Cook *cook = roadway->cook;
    const Rule *rule = roadway->stage->rule;
    bool spaced = rule->fit == FIT_DEFAULT || rule->fit == FIT_SPACE;
    double length = to - from, used = length, distance = from;
    FitRequest request = {rule->pattern.items,
                          rule->pattern.count,
                          spaced ? FIT_SPACE : rule->fit,
                          rule->symmetric,
                          (int64_t)(length * (spaced ? 2 : 1) * MICROMETRES) + 1,
                          0};
    Fit fit = strewi_cached_fit(cook->worker, roadway->stage, request, rule_place(rule, "pattern"));
    Plot *plots = ALLOCATE(cook->arena, Plot, fit.count);
    int count = spaced ? draw_plots(roadway, &fit, hand, length, plots, &used) : fit.count;
    double gap = count ? (length - used) / count : 0;
    for (int i = 0; i < count; i++, ++*bay) {
        const PatternItem *item = fit.pieces[i].item;
        Pick pick = spaced               ? pick_of(plots[i].entity, false)
                    : item               ? pick_of(item->entity, item->varies)
                    : rule->filler.given ? pick_of(rule->filler.entity, rule->filler.varies)
                                         : NO_PICK;
        double width = spaced ? plots[i].width : (double)fit.pieces[i].width / MICROMETRES, start = distance + gap / 2;
        distance += width + gap;
        if (pick.entity < 0)
            continue;
        Box bounds = cook_entity(cook, pick.entity)->bounds;
        double scale = fabs(rule->variation.scale.axes[2].most), depth = scale * (bounds.most.z - bounds.least.z),
               front = hand && spaced ? scale * bounds.most.z : 0;
        Spot heading, left = beside(&roadway->middle, start, hand * roadway->offset, &heading),
                      right = beside(&roadway->middle, start + width, hand * roadway->offset, &heading);
        double chord = spot_distance(left, right);
        if (chord < 1e-6 || !is_clear(roadway, start + width / 2, start + width / 2, hand, depth))
            continue;
        heading = (Spot){(right.x - left.x) / chord, (right.z - left.z) / chord};
        Spot spot = {(left.x + right.x) / 2 - heading.z * hand * front,
                     (left.z + right.z) / 2 + heading.x * hand * front};
        Site *site = add_site(roadway, *bay, hand, spot, heading, pick);
        site->rotation = hand ? site->rotation : strewi_rotation_along(left, right);
        site->width = (float)chord;
        site->flags |= spaced ? 0 : SITE_IS_SLOT | SITE_FOLLOWS;
    }
}

/* Each stretch between junctions is packed on its own. */
static void add_frontages(const Roadway *roadway, int hand) {
    double length = course_length(&roadway->middle), start = 0;
    int count = floor_to_int(length / greater(roadway->stage->shape->width / 8, 0.1)) + 1, bay = 0;
    for (int i = 0; i <= count; i++) {
        double distance = length * i / count;
        bool clear = is_clear(roadway, distance, distance, hand, 0);
        double end = clear ? distance : length * (i - 1) / count;
        if ((!clear || i == count) && end > start)
            add_frontage(roadway, hand, start, end, &bay);
        start = clear ? start : length * (i + 1) / count;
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
}

const SiteSource strewi_path_source = {list_path_sites, strewi_listed_sites, NULL, NULL};
