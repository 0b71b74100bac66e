/* Random points over an area. They arrive one by one on a fixed lattice of the world, so a higher density only adds. */
#include "base/vectors.h"
#include "geometry/poisson.h"
#include "lib/sources/sources.h"

#define LATTICE 8.0 /* metres; changing it changes every scatter */

enum { POINT_COLUMNS = COLUMN_ADDRESS | COLUMN_ANCHOR | COLUMN_KEY | COLUMN_RANK, DARTS_AT_ONCE = 512 };

typedef struct {
    bool is_over_cells; /* it has no shape, and a point stands on the floor of its tier */
    bool needs_cell;
} Scatter;

/* The least that "spacing": "size" keeps between two. */
static double least_size(const Scope *scope, const Rule *rule) {
    double min = INFINITY;
    for (int i = 0; i < scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        double own = entity->spacing > 0 ? entity->spacing : entity->level.size.x;
        min = rule->places[i] && own > 0 ? min_of(min, own) : min;
    }
    return min * min_of(fabs(rule->variation.scale.axes[0].min), fabs(rule->variation.scale.axes[0].max));
}

/* With a "spacing" alone, there are enough darts that few gaps for the smallest variant are left. */
double strewi_arrival_density(const Scope *scope, const Rule *rule) {
    bool is_demanded = rule->has_count || rule->has_budget;
    if (rule->density > 0 || (!rule->spacing.by_size && (rule->spacing.distance <= 0 || is_demanded)))
        return rule->density;
    double min = rule->spacing.by_size ? least_size(scope, rule) : rule->spacing.distance;
    return min_of(4 / (min * min), 1e4);
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Rule *rule = stage->rule;
    const LevelLayout *grid = &scope->plan->grid;
    Scatter *scatter = stage->state = ALLOCATE(window->arena, Scatter, 1);
    *scatter = (Scatter){!stage->shape && grid->cell_count, strewi_rule_needs_cell(rule)};
    stage->bounds = stage->shape       ? stage->shape->bounds
                    : grid->cell_count ? strewi_plan_bounds(scope->plan)
                                       : bounds_everywhere();
    stage->area = stage->shape       ? strewi_shape_area(stage->shape)
                  : grid->cell_count ? grid->cell_count * grid->cell * grid->cell
                                     : INFINITY;
    stage->density = rule_packs(rule) ? 0.75 / (rule->spacing.distance * rule->spacing.distance)
                                      : strewi_arrival_density(scope, rule);
}

static inline PackedAddress point_address(int x, int z, int bay, int tier) {
    return address_pack((Address){x, z, bay, ANY_INDEX, (uint8_t)tier, ADDRESS_POINT, 0});
}

static inline Point point_position(const Points *points, int row) {
    Vec2 anchor = points->anchors[row];
    return (Point){anchor.x, address_unpack(points->addresses[row]).tier * points->scope->plan->grid.height, anchor.z};
}

static void describe(const Points *points, int first, int count, Site *sites) {
    const Scatter *scatter = points->stage->state;
    const Plan *plan = points->scope->plan;
    for (Site *site = sites; site < sites + count; site++, first++) {
        *site =
            site_at(SITE_AREA, address_unpack(points->addresses[first]), point_position(points, first), NO_ROTATION);
        if (scatter->is_over_cells)
            site_set_cell(plan, site, strewi_plan_cell_at(plan, site->anchor, site->address.tier));
        else
            strewi_site_ground(points->scope, points->stage, scatter->needs_cell, site);
    }
}

static void make(Points *points, unsigned columns) {
    const Stage *stage = points->stage;
    if (!strewi_points_add_columns(points, columns & COLUMN_TRANSFORM))
        return;
    Transform *frames = points->transforms;
    for (int row = 0, count = points->count; row < count; row++)
        transform_set(&frames[row], point_position(points, row), turned_transform(0));
    if (!((const Scatter *)stage->state)->is_over_cells &&
        (stage->terrain || (stage->shape && stage->shape->level != 0)))
        for (int row = 0; row < points->count; row++)
            strewi_frame_ground(stage, &frames[row].position, &frames[row].rotation);
}

static const Describer describer = {describe, make};

static inline void add_point(Points *points, PackedAddress address, Vec2 spot, uint64_t key, uint64_t rank) {
    if (points->count == points->capacity)
        strewi_points_reserve(points, (int64_t)points->count + 1);
    int row = points->count++;
    points->addresses[row] = address;
    points->anchors[row] = spot;
    points->keys[row] = key;
    points->ranks[row] = rank;
}

/* Over the layout, only the points on open cells stay. So it is for what blocks in a cave, as the ways are judged
 * by cells. */
static void keep_on_floors(Points *points) {
    const Plan *plan = points->scope->plan;
    const Shape *shape = points->stage->shape;
    const bool is_in_cave = shape && shape->is_cave && points->stage->rule->blocks;
    if (!((const Scatter *)points->stage->state)->is_over_cells && !is_in_cave)
        return;
    for (int row = 0; row < points->count; row++) {
        int cell = strewi_plan_cell_at(plan, points->anchors[row],
                                       is_in_cave ? shape->tier : address_unpack(points->addresses[row]).tier);
        points->keep[row] = plan_is_open(plan, cell) && !plan_is_stair(plan, cell);
    }
    points_compact(points);
}

static uint64_t tier_hash(uint64_t hash, int tier) {
    return hash_join(hash, (uint64_t)tier);
}

static void add_packed(Points *points, Bounds region, int tier, bool covered) {
    const Stage *stage = points->stage;
    Window *window = points->window;
    uint64_t channel = tier_hash(stage->channels[CHANNEL_SELECT], tier), hash = tier_hash(stage->hash, tier);
    if (!window->spaced) {
        window->spaced = ALLOCATE(window->arena, SpacedField, 1);
        window->spaced->arena = window->arena;
    }
    strewi_spaced_points(window->spaced, channel, stage->rule->spacing.distance, region);
    for (int i = 0; i < window->spaced->points.count; i++) {
        SpacedPoint point = window->spaced->points.items[i];
        uint64_t key = hash_pair(hash, point.x, point.z);
        if (covered || strewi_shape_contains(stage->shape, point.spot))
            add_point(points, point_address(point.x, point.z, 0, tier), point.spot, key, draw_bits(channel, key));
    }
}

static inline Bounds square_at(int x, int z) {
    return (Bounds){{x * LATTICE, z * LATTICE}, {(x + 1) * LATTICE, (z + 1) * LATTICE}};
}

/* Its upper half is the point's turn in its square, and its lower a share of one more. */
KERNEL uint64_t arrival_of(uint32_t bay, uint64_t bits) {
    return (uint64_t)bay << 32 | bits * 0x9e3779b97f4a7c15U >> 32;
}

/* How many points must be expected in a square for this one to come. */
static inline double arrival_time(uint64_t arrival) {
    return (double)(uint32_t)(arrival >> 32) + (double)(uint32_t)arrival * 0x1p-32;
}

KERNEL Vec2 spot_in(int x, int z, uint64_t bits) {
    return (Vec2){x * LATTICE + (double)(uint32_t)bits * (LATTICE * 0x1p-32),
                  z * LATTICE + (double)(uint32_t)(bits >> 32) * (LATTICE * 0x1p-32)};
}

/* A point of a re-rolled region moves within its square and that region, so that none enters or leaves. */
static Vec2 reroll_spot(const Scope *scope, const Stage *stage, Address address, uint64_t key) {
    enum { MAX_TRIES = 32 };
    uint64_t bits = draw_bits(stage->channels[CHANNEL_SELECT], key);
    Site site = site_at(SITE_AREA, address, (Point){0, 0, 0}, NO_ROTATION);
    Vec2 spot = site.anchor = spot_in(address.x, address.z, bits);
    uint64_t salt = stage->edits.rerolled ? strewi_reroll_salt(scope, stage, &site) : 0;
    for (int attempt = 0; salt && attempt < MAX_TRIES; attempt++) {
        site.anchor = spot_in(address.x, address.z, bits = hash_join(bits, salt));
        if (strewi_reroll_salt(scope, stage, &site) == salt)
            return site.anchor;
    }
    return spot;
}

/* Each key comes as the hash of its square. */
KERNEL void throw_each(const PackedAddress *restrict addresses, int count, uint64_t channel, uint64_t *restrict keys,
                       Vec2 *restrict anchors, uint64_t *restrict ranks) {
    for (int row = 0; row < count; row++) {
        uint64_t place = addresses[row].place, bay = addresses[row].detail >> 32;
        uint64_t bits = draw_bits(channel, keys[row] = hash_join(keys[row], bay));
        Vec2 spot = spot_in((int32_t)(place >> 32), (int32_t)place, bits);
        anchors[row].x = spot.x;
        anchors[row].z = spot.z;
        ranks[row] = arrival_of((uint32_t)bay, bits);
    }
}

WIDEST_BUILD(throw_all, throw_each,
             (const PackedAddress *addresses, int count, uint64_t channel, uint64_t *keys, Vec2 *anchors,
              uint64_t *ranks),
             (addresses, count, channel, keys, anchors, ranks))

/* The rows from `first` on have only their addresses so far, and `keep` marks those whose squares are inside the shape.
 */
typedef struct {
    Points *points;
    Bounds region;
    double expected; /* in a square */
    int first;
    bool are_certain; /* all of them will stay */
} Darts;

static void throw_darts(Darts *darts) {
    Points *points = darts->points;
    const Stage *stage = points->stage;
    int first = darts->first, end = points->count;
    throw_all(points->addresses + first, end - first, stage->channels[CHANNEL_SELECT], points->keys + first,
              points->anchors + first, points->ranks + first);
    for (int row = first; stage->edits.rerolled && row < end; row++)
        points->anchors[row] =
            reroll_spot(points->scope, stage, address_unpack(points->addresses[row]), points->keys[row]);
    if (!darts->are_certain) {
        const Points own = *points;
        int count = first;
        for (int row = first; row < end; row++) {
            bool stays =
                (arrival_time(own.ranks[row]) < darts->expected) & bounds_contain(&darts->region, own.anchors[row]);
            if (!own.keep[row] && stays)
                stays = strewi_shape_contains(stage->shape, own.anchors[row]);
            own.addresses[count] = own.addresses[row];
            own.anchors[count] = own.anchors[row];
            own.keys[count] = own.keys[row];
            own.ranks[count] = own.ranks[row];
            count += stays;
        }
        points->count = count;
    }
    darts->first = points->count;
    darts->are_certain = true;
}

static void add_arrivals(Points *points, Bounds region, int tier, bool covered) {
    const Stage *stage = points->stage;
    Darts darts = {points, region, stage->density * LATTICE * LATTICE, points->count, true};
    const int count = -floor_to_int(-darts.expected);
    const uint64_t hash = tier_hash(stage->hash, tier);
    for (int z = floor_to_int(region.min.z / LATTICE); z * LATTICE < region.max.z; z++)
        for (int x = floor_to_int(region.min.x / LATTICE); x * LATTICE < region.max.x; x++) {
            /* Asking about a whole square only pays if it has several points. */
            Cover cover = covered              ? COVER_ALL
                          : darts.expected < 2 ? COVER_PART
                                               : strewi_shape_cover(stage->shape, square_at(x, z));
            bool is_certain = cover == COVER_ALL && count == darts.expected && bounds_cover(region, square_at(x, z));
            uint64_t square = hash_pair(hash, x, z);
            for (int bay = 0; cover != COVER_NONE && bay < count;) {
                int row = points->count, end = row + min_int(count - bay, DARTS_AT_ONCE);
                if (end > points->capacity)
                    strewi_points_reserve(points, end);
                PackedAddress *restrict addresses = points->addresses;
                uint64_t *restrict keys = points->keys;
                bool *restrict keep = points->keep;
                for (points->count = end; row < end; row++, bay++) {
                    addresses[row] = point_address(x, z, bay, tier);
                    keys[row] = square;
                    keep[row] = cover == COVER_ALL;
                }
                darts.are_certain &= is_certain;
                if (end - darts.first >= DARTS_AT_ONCE)
                    throw_darts(&darts);
            }
        }
    throw_darts(&darts);
}

static double density_for(const Points *points, int row) {
    enum { MAX_BAYS = 1 << 20 };
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const uint64_t key = points->keys[row];
    const Site own = point_site(points, row), *site = &own;
    Address address = site->address;
    address.x = floor_to_int(site->anchor.x / LATTICE);
    address.z = floor_to_int(site->anchor.z / LATTICE);
    uint64_t square = hash_pair(tier_hash(stage->hash, address.tier), address.x, address.z);
    bool is_there = vec2_distance(reroll_spot(scope, stage, address, key), site->anchor) == 0;
    for (uint32_t bay = 0; bay < MAX_BAYS && is_there; bay++)
        if (hash_join(square, bay) == key)
            return arrival_time(arrival_of(bay, draw_bits(stage->channels[CHANNEL_SELECT], key))) / (LATTICE * LATTICE);
    return 0;
}

static void list_pinned(Points *points, Bounds region) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    Integers *edits = &points->window->numbers;
    strewi_points_begin(points, stage, &describer, POINT_COLUMNS);
    strewi_pinned_points(scope, stage, region, points->window->arena, edits);
    for (int i = 0; i < edits->count; i++) {
        const Edit *edit = scope_edit(scope, edits->items[i]);
        if (edit->tier < max_int(scope->plan->grid.tiers, 1) &&
            (!stage->shape || strewi_shape_contains(stage->shape, edit->spot)))
            add_point(points, point_address(0, 0, 0, edit->tier), edit->spot, edit->key, 0);
    }
    keep_on_floors(points);
}

static void list(Points *points, Bounds region) {
    const Stage *stage = points->stage;
    Cover cover = stage->shape ? strewi_shape_cover(stage->shape, region) : COVER_ALL;
    strewi_points_begin(points, stage, &describer, POINT_COLUMNS);
    for (int tier = 0; cover != COVER_NONE && tier < (stage->shape ? 1 : max_int(points->scope->plan->grid.tiers, 1));
         tier++)
        (rule_packs(stage->rule) ? add_packed : add_arrivals)(points, region, tier, cover == COVER_ALL);
    keep_on_floors(points);
}

static double arrival(const Points *points, int row) {
    return arrival_time(points->ranks[row]) / (LATTICE * LATTICE);
}

const SiteSource strewi_area_source = {prepare, list, .list_pinned = list_pinned, .arrival = arrival,
                                       .density_for = density_for};
