/* Thinning sites by their surroundings. It comes after the sites exist, so clearing one place moves nothing elsewhere.
 */
#include "lib/clearance/clearance.h"
#include "lib/operations/figures.h"
#include "lib/operations/nearest.h"
#include "lib/operations/operations.h"
#include "lib/points/evaluate.h"

/* These numbers go into draws. */
enum { AVOID_SALT = 24, NEAR_SALT = 25, MASK_SALT = 26, CLUMP_SALT = 27 };

static inline Vec2 point_spot(const Points *points, int row) {
    return vec2_of(points->transforms[row].position);
}

/* Furniture is measured from its footprint, and all else from its pivot. */
static inline bool has_footprint(const Points *points) {
    return stage_has(points->stage, SITES_ARE_FURNITURE);
}

static inline Bounds row_bounds(const Points *points, int row, double margin) {
    if (!has_footprint(points))
        return bounds_around(point_spot(points, row), margin);
    const Claim claim = strewi_point_claim(points, row);
    return claim_bounds(&claim, margin);
}

static inline double distance_to_claim(const Points *points, int row, const Claim *other) {
    if (!has_footprint(points))
        return strewi_claim_distance(other, point_spot(points, row));
    const Claim claim = strewi_point_claim(points, row);
    return strewi_footprint_distance(&claim, other);
}

/* A shape only knows its distance to a spot, so a footprint is measured from a lattice of those. */
static inline double distance_to_shape(const Points *points, int row, const Shape *shape, double limit) {
    enum { HALF = 4 };
    if (!has_footprint(points))
        return strewi_shape_distance(shape, point_spot(points, row), limit);
    const Claim claim = strewi_point_claim(points, row);
    for (int i = -HALF; i <= HALF; i++)
        for (int j = -HALF; j <= HALF && limit > 0; j++) {
            const double x = (double)claim.half_width * i / HALF, z = (double)claim.half_depth * j / HALF;
            const Vec2 spot = {claim.centre.x + x * claim.axis_x - z * claim.axis_z,
                               claim.centre.z + x * claim.axis_z + z * claim.axis_x};
            limit = min_of(limit, strewi_shape_distance(shape, spot, limit));
        }
    return limit;
}

static Bounds bounds_of(const Points *points) {
    Bounds bounds = bounds_nowhere();
    for (int row = 0; row < points->count; row++)
        bounds = bounds_union(bounds, row_bounds(points, row, 1e-3));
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
    strewi_placements_visit(points, proximity, add_neighbour, window->neighbours);
    points_need(points, COLUMN_ADDRESS);
    return window->neighbours;
}

/* It stops at the first that is under `limit` at all. */
static double distance_to_placements(const Claims *claims, const Points *points, int row, double limit) {
    BucketSearch search = buckets_search(&claims->buckets, row_bounds(points, row, limit));
    double distance = limit;
    for (int i; distance >= limit && (i = buckets_next(&search)) >= 0;)
        if (claims->claims.items[i].tier == address_unpack(points->addresses[row]).tier)
            distance = distance_to_claim(points, row, &claims->claims.items[i]);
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
    Bounds reach =
        shape ? bounds_grow(shape->bounds, range->max + 1e-3 + (has_footprint(points) ? 2 * points->stage->reach : 0))
              : bounds_everywhere();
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
        double distance = shape ? distance_to_shape(points, row, shape, margin)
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

static Nearest nearest_of_shape(Arena *arena, const Shape *shape, const Points *points, int row) {
    double limit = 16, distance;
    while ((distance = distance_to_shape(points, row, shape, limit)) >= limit && limit < 1e7)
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

typedef struct {
    const Points *points;
    int row;
    double distance;
    Claim claim;
} Closest;

static void note_if_closer(void *context, const Claim *claim) {
    Closest *closest = context;
    const double distance = distance_to_claim(closest->points, closest->row, claim);
    if (claim->tier == address_unpack(closest->points->addresses[closest->row]).tier &&
        (distance < closest->distance || (distance == closest->distance && claim->key < closest->claim.key))) {
        closest->distance = distance;
        closest->claim = *claim;
    }
}

static Nearest nearest_of_rule(Arena *arena, Points *points, int row, const Proximity *proximity) {
    const Window *window = points->window;
    double distance = INFINITY, known = INFINITY;
    for (const Stage *stage = points->scope->stages.items; stage < points->stage; stage++)
        if (strewi_measures_to(points->scope->ruleset, points->stage->rule, proximity, stage->rule))
            known =
                min_of(known, max_of(known_radius(window, stage, point_spot(points, row)), proximity->distance.max));
    Closest closest = {points, row, .distance = INFINITY};
    const Claim *nearest = NULL;
    if (has_footprint(points)) {
        points_need(points, COLUMN_ADDRESS);
        strewi_placements_visit(points, proximity, note_if_closer, &closest);
        distance = closest.distance;
        nearest = distance < INFINITY ? &closest.claim : NULL;
    } else {
        nearest = strewi_nearest_placement(points, row, proximity, &distance);
    }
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
        Nearest nearest = proximity->shape >= 0
                              ? nearest_of_shape(arena, &points->scope->plan->shapes[proximity->shape], points, row)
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

/* A window does not know what is near the far end of a run, so that must not change its draws. */
static bool draws_first(const Rule *rule) {
    return rule->draws_along_path && !rule->has_count && !rule->at.count && !rule->every[0];
}

APPLIES(thins_runs, thins(rule) && draws_first(rule))
const Operation strewi_thin_runs = {thins_runs, thin, .reads = COLUMN_KEY | COLUMN_TRANSFORM};

APPLIES(thins_sites, thins(rule) && !has_pieces(stage) && !draws_first(rule) &&
                         !stage_has(stage, SITES_ARE_FURNITURE | SITES_ARE_CUT))
const Operation strewi_thin_sites = {thins_sites, thin, .reads = COLUMN_KEY | COLUMN_TRANSFORM};

APPLIES(thins_pieces, thins(rule) && has_pieces(stage))
const Operation strewi_thin_pieces = {thins_pieces, thin, .reads = COLUMN_KEY | COLUMN_TRANSFORM};

/* Furniture is measured from where it has come to stand. */
APPLIES(thins_furniture, thins(rule) && stage_has(stage, SITES_ARE_FURNITURE))
const Operation strewi_thin_furniture = {thins_furniture, thin, .reads = COLUMN_KEY | COLUMN_TRANSFORM};
