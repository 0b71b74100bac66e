/* Thinning sites by their surroundings. It comes after the sites exist, so clearing one place moves nothing elsewhere.
 */
#include "lib/operations/figures.h"
#include "lib/operations/nearest.h"
#include "lib/operations/operations.h"
#include "lib/points/evaluate.h"

/* These numbers go into draws. */
enum { AVOID_SALT = 24, NEAR_SALT = 25, MASK_SALT = 26, CLUMP_SALT = 27 };

static inline Vec2 point_spot(const Points *points, int row) {
    return vec2_of(points->transforms[row].position);
}

static Bounds bounds_of(const Points *points) {
    Bounds bounds = bounds_nowhere();
    for (int row = 0; row < points->count; row++)
        bounds = bounds_union(bounds, bounds_around(point_spot(points, row), 1e-3));
    return bounds;
}

static void add_neighbour(void *claims, const Claim *claim) {
    strewi_claims_add(claims, claim, 0);
}

static const Claims *gather(Points *points, const Proximity *proximity, Bounds bounds) {
    Window *window = points->window;
    if (!window->neighbours) {
        window->neighbours = ALLOCATE(window->arena, Claims, 1);
        *window->neighbours = (Claims){window->arena, .buckets = {.arena = window->arena}};
    }
    strewi_claims_reset(window->neighbours, bounds, proximity->distance.max, points->count);
    strewi_placements_visit(points, proximity->rule_name, add_neighbour, window->neighbours);
    points_need(points, COLUMN_ADDRESS);
    return window->neighbours;
}

/* It stops at the first that is under `limit` at all. */
static double distance_to_placements(const Claims *claims, const Points *points, int row, double limit) {
    Vec2 spot = point_spot(points, row);
    BucketSearch search = buckets_search(&claims->buckets, bounds_around(spot, limit));
    double distance = limit;
    for (int i; distance >= limit && (i = buckets_next(&search)) >= 0;)
        if (claims->claims.items[i].tier == address_unpack(points->addresses[row]).tier)
            distance = strewi_claim_distance(&claims->claims.items[i], spot);
    return distance;
}

static uint64_t proximity_channel(const Stage *stage, const Proximity *proximity, bool is_near) {
    return hash_join(hash_join(stage->channels[CHANNEL_SELECT], is_near ? NEAR_SALT : AVOID_SALT),
                     hash_name(proximity->name));
}

/* Each site has its own margin, which makes the falloff. Nothing that is inside is ever far enough. */
static inline double margin_of(const Proximity *proximity, uint64_t channel, Points *points, int row) {
    const Range *range = &proximity->distance;
    if (proximity->formula)
        return max_of(formula_value(&(Rows){points, row, .count = 1}, proximity->formula), 0) + 1e-9;
    return range->min + (range->max - range->min) * unit_of(draw_bits(channel, points->keys[row])) + 1e-9;
}

/* Unmarks rows in `keep`. `bounds` hold every row. */
static void keep_by_distance(Points *points, const Proximity *proximity, bool is_near, Bounds bounds) {
    const Range *range = &proximity->distance;
    const Shape *shape = proximity->shape >= 0 ? &points->scope->plan->shapes[proximity->shape] : NULL;
    Bounds reach = shape ? bounds_grow(shape->bounds, range->max + 1e-3) : bounds_everywhere();
    if (!is_near && bounds_are_empty(bounds_intersection(reach, bounds)))
        return;
    const Claims *placements = shape ? NULL : gather(points, proximity, bounds);
    uint64_t channel = proximity_channel(points->stage, proximity, is_near);
    for (int row = 0; row < points->count; row++) {
        if (!bounds_contain(&reach, point_spot(points, row)) || !points->keep[row]) {
            points->keep[row] &= !is_near;
            continue;
        }
        double margin = margin_of(proximity, channel, points, row);
        double distance = shape ? strewi_shape_distance(shape, point_spot(points, row), margin)
                                : distance_to_placements(placements, points, row, margin);
        points->keep[row] = (distance < margin) == is_near;
    }
}

static void keep_by_distances(Points *points, const Proximity *proximities, int count, bool is_near) {
    if (!count || !points->count)
        return;
    Bounds bounds = bounds_of(points);
    memset(points->keep, true, (size_t)points->count);
    for (int i = 0; i < count; i++)
        keep_by_distance(points, &proximities[i], is_near, bounds);
    strewi_points_narrow(points, is_near ? STEP_NEAR : STEP_AVOID);
}

typedef struct {
    double distance;
    const char *name; /* NULL if it is only known that nothing is nearer */
} Nearest;

static Nearest nearest_of_shape(Arena *arena, const Shape *shape, Vec2 spot) {
    double limit = 16, distance;
    while ((distance = strewi_shape_distance(shape, spot, limit)) >= limit && limit < 1e7)
        limit *= 4;
    return (Nearest){distance, distance < limit ? strewi_format(arena, "\"%s\"", shape->name) : NULL};
}

/* How far from a spot the window has all of a stage's placements. */
static double known_radius(const Window *window, const Stage *stage, Vec2 spot) {
    Bounds known = window->stages[stage->index].whole, all = stage->bounds;
    const double gaps[] = {known.min.x > all.min.x ? spot.x - known.min.x : INFINITY,
                           known.min.z > all.min.z ? spot.z - known.min.z : INFINITY,
                           known.max.x < all.max.x ? known.max.x - spot.x : INFINITY,
                           known.max.z < all.max.z ? known.max.z - spot.z : INFINITY};
    return min_of(min_of(gaps[0], gaps[1]), min_of(gaps[2], gaps[3])) - stage->reach;
}

static Nearest nearest_of_rule(Arena *arena, Points *points, int row, const Proximity *proximity) {
    const Window *window = points->window;
    double distance = INFINITY, known = INFINITY;
    for (const Stage *stage = points->scope->stages.items; stage < points->stage; stage++)
        if (stage->rule->name_index == proximity->rule_name)
            known =
                min_of(known, max_of(known_radius(window, stage, point_spot(points, row)), proximity->distance.max));
    const Claim *nearest = strewi_nearest_placement(points, row, proximity->rule_name, &distance);
    return nearest && distance <= known
               ? (Nearest){distance,
                           strewi_point_name(arena, window_hosts(window, nearest->stage), nearest->row, points->stage)}
               : (Nearest){known, NULL};
}

const char *strewi_distance_figures(Arena *arena, Points *points, int row, bool is_near) {
    const Proximities *all = is_near ? &points->stage->rule->near : &points->stage->rule->avoid;
    for (int i = 0; i < all->count; i++) {
        const Proximity *proximity = &all->items[i];
        const Range *range = &proximity->distance;
        double margin = margin_of(proximity, proximity_channel(points->stage, proximity, is_near), points, row);
        Nearest nearest =
            proximity->shape >= 0
                ? nearest_of_shape(arena, &points->scope->plan->shapes[proximity->shape], point_spot(points, row))
                : nearest_of_rule(arena, points, row, proximity);
        if ((nearest.name && nearest.distance < margin) == is_near)
            continue;
        return strewi_format(
            arena, "it is too %s %s, in \"%s\" (wanted %s %s m%s, found %s)", is_near ? "far from" : "near",
            nearest.name ? nearest.name : strewi_format(arena, "\"%s\"", proximity->name), is_near ? "near" : "avoid",
            is_near ? "at most" : "at least", FIGURE_TEXT(margin),
            range->min < range->max && !proximity->formula
                ? strewi_format(arena, " as drawn from %s to %s", NUMBER_TEXT(range->min), NUMBER_TEXT(range->max))
                : "",
            nearest.name
                ? nearest.distance > 0 ? strewi_format(arena, "%s m", FIGURE_TEXT(nearest.distance)) : "it inside"
            : nearest.distance < INFINITY ? strewi_format(arena, "none within %s m", FIGURE_TEXT(nearest.distance))
                                          : "none");
    }
    return NULL;
}

static uint64_t mask_channel(const Stage *stage, const Shape *mask) {
    return hash_join(hash_join(stage->channels[CHANNEL_SELECT], MASK_SALT), hash_name(mask->name));
}

const char *strewi_mask_figures(Arena *arena, Points *points, int row) {
    const Integers *masks = &points->stage->rule->masks;
    for (int i = 0; i < masks->count; i++) {
        const Shape *mask = &points->scope->plan->shapes[masks->items[i]];
        double draw = unit_of(draw_bits(mask_channel(points->stage, mask), points->keys[row])),
               value = strewi_mask_value(mask, points->scope->seed, point_spot(points, row));
        if (draw >= value)
            return strewi_format(arena, "its draw is above the \"mask\" \"%s\" (wanted under %s, drew %s)", mask->name,
                                 NUMBER_TEXT(floor(value * 1e4) / 1e4), NUMBER_TEXT(-floor(-draw * 1e4) / 1e4));
    }
    return NULL;
}

static void keep_by_mask(Points *points, const Shape *mask) {
    uint64_t channel = mask_channel(points->stage, mask);
    for (int row = 0; row < points->count; row++)
        points->keep[row] = unit_of(draw_bits(channel, points->keys[row])) <
                            strewi_mask_value(mask, points->scope->seed, point_spot(points, row));
    strewi_points_narrow(points, STEP_MASK);
}

/* Clumps arrive on a lattice as wide as the largest, so only nine cells can reach a site. */
static void keep_in_clumps(Points *points) {
    const Stage *stage = points->stage;
    enum { MAX_IN_A_CELL = 64 };
    const Clump *clump = &stage->rule->clump;
    double size = clump->radius.max, mean = (clump->radius.min + clump->radius.max) / 2;
    double expected =
        min_of((clump->density > 0 ? clump->density : 0.4 / (3.14 * mean * mean)) * size * size, MAX_IN_A_CELL);
    uint64_t channel = hash_join(stage->channels[CHANNEL_SELECT], CLUMP_SALT);
    for (int row = 0; row < points->count; row++) {
        Vec2 spot = point_spot(points, row);
        double draw = unit_of(draw_bits(channel, points->keys[row]));
        bool kept = false;
        for (int i = 0; i < 9 && !kept; i++) {
            int x = floor_to_int(spot.x / size) + i % 3 - 1, z = floor_to_int(spot.z / size) + i / 3 - 1;
            for (int slot = 0; slot < expected && !kept; slot++) {
                uint64_t bits = hash_join(hash_pair(channel, x, z), (uint64_t)slot);
                Vec2 centre = {(x + unit_of(bits << 16)) * size, (z + unit_of(bits << 32)) * size};
                double share = vec2_distance(spot, centre) /
                               (clump->radius.min + (size - clump->radius.min) * unit_of(bits << 48));
                kept = slot + unit_of(bits) < expected && draw < 1 - share * share;
            }
        }
        points->keep[row] = kept;
    }
    strewi_points_narrow(points, STEP_CLUMP);
}

static void thin(Points *points) {
    const Rule *rule = points->stage->rule;
    keep_by_distances(points, rule->avoid.items, rule->avoid.count, false);
    keep_by_distances(points, rule->near.items, rule->near.count, true);
    for (int i = 0; i < rule->masks.count; i++)
        keep_by_mask(points, &points->scope->plan->shapes[rule->masks.items[i]]);
    if (rule->clump.json)
        keep_in_clumps(points);
}

static bool thins(const Rule *rule) {
    return rule->avoid.count || rule->near.count || rule->masks.count || rule->clump.json;
}

/* A run is selected whole, and then each of its pieces may have to give way. */
static bool has_pieces(const Stage *stage) {
    return stage_lays(stage) && stage_has(stage, SITES_ARE_SIDES);
}

APPLIES(thins_sites, thins(rule) && !has_pieces(stage) && !stage_has(stage, SITES_ARE_FURNITURE))
const Operation strewi_thin_sites = {thins_sites, thin, .reads = COLUMN_KEY | COLUMN_TRANSFORM};

APPLIES(thins_pieces, thins(rule) && has_pieces(stage))
const Operation strewi_thin_pieces = {thins_pieces, thin, .reads = COLUMN_KEY | COLUMN_TRANSFORM};

/* Furniture is measured from where it has come to stand. */
APPLIES(thins_furniture, thins(rule) && stage_has(stage, SITES_ARE_FURNITURE))
const Operation strewi_thin_furniture = {thins_furniture, thin, .reads = COLUMN_KEY | COLUMN_TRANSFORM};
