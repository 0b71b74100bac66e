/* Houses along a path. */
#include "lib/sources/paths/paths.h"

static double advance(Vec2 from, Vec2 to, Vec2 direction) {
    return vec2_dot((Vec2){to.x - from.x, to.z - from.z}, direction);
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
    return max_of(fabs(rule->variation.scale.axes[axis].min), fabs(rule->variation.scale.axes[axis].max));
}

/* -1 where no variant has a weight, which leaves the plot empty. Weights are worked out at about where it will be. */
static int draw_plot(const Roadway *roadway, const PatternItem *item, uint64_t bits, Vec2 spot, int left) {
    const Scope *scope = roadway->scope;
    const Stage *stage = roadway->stage;
    LoneSite lone;
    Site site = site_at(SITE_PATH, roadway->address, (Point){spot.x, 0, spot.z}, NO_ROTATION);
    if (stage->rule->formulas.has_weights)
        strewi_site_ground(scope, stage, roadway->needs_cell, &site);
    const Rows row = strewi_lone_site(&lone, roadway->points->window, stage, &site);
    lone.key = bits;
    const Constraints constraints = {
        .left = left >= 0 ? scope_entity(scope, left) : NULL, .distinct = stage->rule->distinct, .row = &row};
    const int entity = strewi_draw_entity(scope, item->entity, item->varies, bits, &constraints);
    return entity >= 0 ? entity
                       : strewi_draw_entity(scope, item->entity, item->varies, bits, &(Constraints){.row = &row});
}

/* Draws the pieces of a fit, each at its own width. The fills share what the rigid items leave, and each leaves out
 * what it has no room for. */
static int draw_plots(const Roadway *roadway, const Fit *fit, uint64_t id, const Polyline *front, Plot *plots) {
    const Stage *stage = roadway->stage;
    const double length = polyline_length(front);
    const Patterns *patterns = &stage->rule->pattern;
    const PatternBlock *last_fill = NULL;
    double scale = largest_scale(stage->rule, 0), spare = length, share = 0, used = 0;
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
        const double usual = scale * (double)item->width / MICROMETRES;
        const int entity = draw_plot(roadway, item, bits, strewi_polyline_at(front, min_of(used + usual / 2, length)),
                                     count ? plots[count - 1].entity : -1);
        double width = entity >= 0 ? scale * scope_entity(roadway->scope, entity)->level.size.x : usual;
        double reserved = fill ? 0 : usual;
        bool fits = width <= (fill ? min_of(share, spare) : spare + reserved) + 1e-6;
        spare += reserved - (fits ? width : 0);
        share -= fits && fill ? width : 0;
        used += fits ? width : 0;
        if (fits)
            plots[count++] = (Plot){entity, width};
    }
    return count;
}

/* The line of the houses' fronts. On the inside of a curve their backs have less room than their fronts, so there its
 * distances are those of the backs. */
static Polyline front_line(const Roadway *roadway, int hand, double from, double to) {
    const Polyline *middle = &roadway->middle;
    const Rule *rule = roadway->stage->rule;
    double depth = 0;
    for (int i = 0; i < rule->bases.count; i++) {
        Box bounds = scope_entity(roadway->scope, rule->bases.items[i].entity)->family_bounds;
        /* A straight front cuts across the curve, which sets a wide house back a little more. */
        depth = max_of(depth, largest_scale(rule, 2) * (bounds.max.z - bounds.min.z) +
                                  0.1 * largest_scale(rule, 0) * (bounds.max.x - bounds.min.x));
    }
    int first = strewi_polyline_edge(middle, from), count = strewi_polyline_edge(middle, to) - first + 2;
    Polyline front = {.points = ALLOCATE(roadway->scope->arena, Vec2, count),
                      .distances = ALLOCATE(roadway->scope->arena, double, count),
                      .count = count};
    Vec2 back = {0, 0};
    for (int i = 0; i < count; i++) {
        double distance = i == 0 ? from : i == count - 1 ? to : middle->distances[first + i];
        Vec2 heading, last = back;
        front.points[i] = strewi_path_beside(middle, distance, hand * roadway->offset, &heading);
        back = strewi_path_beside(middle, distance, hand * (roadway->offset + depth), &heading);
        if (i)
            front.distances[i] =
                front.distances[i - 1] +
                max_of(min_of(advance(front.points[i - 1], front.points[i], heading), advance(last, back, heading)), 0);
    }
    return front;
}

/* Whether the rim of a plot keeps its setback from every line of the path. */
static bool plot_is_clear(const Roadway *roadway, Vec2 front, Vec2 heading, int hand, double width, double depth) {
    double min = min_of(roadway->offset, roadway->width / 2 + 0.5 * roadway->stage->rule->setback) - 0.01;
    int steps = min_int(floor_to_int(max_of(width, depth) / max_of(min, 0.5)) + 2, 64);
    for (int i = 0; hand && min > 0 && i < 4 * (steps + 1); i++) {
        double share = (double)(i >> 2) / steps, across = i & 1 ? share : i >> 1 & 1, back = i & 1 ? i >> 1 & 1 : share;
        Vec2 spot =
            vec2_plus(vec2_plus(front, heading, (across - 0.5) * width), vec2_left(heading), -hand * back * depth);
        if (roadway_distance(roadway, spot, min) < min)
            return false;
    }
    return true;
}

/* Pieces keep their true widths and share the slack, so the fit is only asked for their order. It is made generous, as
 * variants may be narrower than their base. */
void strewi_path_add_plots(const Roadway *roadway, int hand, double from, double to, int *bay) {
    Scope *scope = roadway->scope;
    const Rule *rule = roadway->stage->rule;
    Polyline front = front_line(roadway, hand, from, to);
    double length = polyline_length(&front), gap = length, distance = 0;
    int64_t generous = (int64_t)(length * 2 / min_of(max_of(largest_scale(rule, 0), 0.01), 1) * MICROMETRES) + 1;
    Fit fit = *strewi_pattern_fit(roadway->points->window, roadway->stage, &rule->pattern, FIT_SPACE, generous);
    Plot *plots = ALLOCATE(scope->arena, Plot, fit.count);
    int count =
        draw_plots(roadway, &fit, hash_pair(site_id(scope, roadway->address, SITE_PATH), hand, *bay), &front, plots);
    for (int i = 0; i < count; i++)
        gap -= plots[i].width;
    for (int i = 0; i < count; i++, ++*bay) {
        double width = plots[i].width, start = distance + gap / count / 2;
        distance += width + gap / count;
        if (plots[i].entity < 0)
            continue;
        Vec2 left = strewi_polyline_at(&front, start), right = strewi_polyline_at(&front, start + width);
        Vec2 heading = vec2_direction(left, right), away = vec2_plus((Vec2){0, 0}, vec2_left(heading), -hand);
        /* Outside a curve the front touches the line at its middle, and inside one at its ends. */
        Vec2 spot = strewi_polyline_at(&front, start + width / 2);
        double share = width / max_of(vec2_distance(left, right), width);
        spot = vec2_plus(spot, away, max_of(advance(spot, vec2_between(left, right, 0.5), away), 0) * share * share);
        Box bounds = scope_entity(scope, plots[i].entity)->bounds;
        double scale = largest_scale(rule, 2);
        if (vec2_equals(left, right) ||
            !plot_is_clear(roadway, spot, heading, hand, width, scale * (bounds.max.z - bounds.min.z)))
            continue;
        Site *site = strewi_path_add_site(roadway, *bay, hand, vec2_plus(spot, away, scale * bounds.max.z), heading,
                                          pick_of(scope->ruleset, plots[i].entity, false));
        site->width = (float)width;
    }
}
