/* Sites all over an area, for what stands free or hangs from the ceiling. Those in rows go first, and then
 * those in the middle of a room. */
#include "lib/sources/furniture/furniture.h"

/* In the agent's heights: farther from a wall is no better than this. */
#define AMPLE_SPACE 1.25

/* An even number, so that the middle of every rectangular room has a site. */
static int sites_across_a_cell(const Scope *scope) {
    return min_int((sites_along(scope, scope->ruleset->grid.cell) + 1) & ~1, 16);
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const double step = scope->ruleset->grid.cell / sites_across_a_cell(scope);
    (void)window;
    furniture_bound(scope, stage);
    stage->site_area = step * step;
    stage->density = (stage->shape ? 1 : scope->plan->grid.tiers) / stage->site_area;
}

/* Whether a coordinate is on one of as many evenly spread lines as an extent has room for. All are in steps from one
 * site to the next. */
static bool is_on_line(double coordinate, Range extent, double least_pitch) {
    const int length = floor_to_int(extent.max - extent.min + 0.5);
    const int lines = max_int(length / (floor_to_int(max_of(min_of(least_pitch, length) - 1e-3, 0)) + 1), 1),
              pitch = max_int(length / lines, 1);
    const int from_first = floor_to_int(coordinate - extent.min + 0.5) - (length - (lines - 1) * pitch) / 2;
    return from_first >= 0 && from_first % pitch == 0 && from_first / pitch < lines;
}

/* Several pieces stand in rows, with aisles between their seats. The rows do not depend on how many there are, so that
 * one more moves no other. */
static bool is_in_row(const Scope *scope, const Rule *rule, Bounds room, Vec2 spot) {
    const Agent *agent = &scope->ruleset->agent;
    if (rule->has_count && rule->count.max <= 1)
        return false;
    const double step = scope->ruleset->grid.cell / sites_across_a_cell(scope),
                 gap = 2 * rule->seating + max_of(2 * agent->radius, rule->keeps_clear),
                 least =
                     max_of(rule->spacing.distance, rule->against == AGAINST_CEILING ? AMPLE_SPACE * agent->height : 0);
    const double pitches[] = {max_of(rule->bounds.max.x - rule->bounds.min.x + gap, least) / step,
                              max_of(rule->bounds.max.z - rule->bounds.min.z + gap, least) / step};
    const int turns = turns_in(room);
    return is_on_line(spot.x / step, (Range){room.min.x / step, room.max.x / step}, pitches[turns]) &&
           is_on_line(spot.z / step, (Range){room.min.z / step, room.max.z / step}, pitches[!turns]);
}

static void describe(const Points *points, int first, int count, Site *sites) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Plan *plan = scope->plan;
    for (Site *site = sites; site < sites + count; site++, first++) {
        const Address address = address_unpack(points->addresses[first]);
        const int cell = stage->shape ? -1 : layout_index(&plan->grid, address.x, address.z, address.tier);
        const Vec2 spot = points->anchors[first];
        const Bounds room = room_bounds(scope, stage, cell);
        site_begin(site, SITE_AGAINST, address,
                   (Point){spot.x, address.tier * plan->grid.height + scope->standing_height, spot.z},
                   quaternion_from_turns(turns_in(room)));
        if (stage->shape)
            strewi_site_ground(scope, stage, plan->grid.cell_count && strewi_rule_needs_cell(stage->rule), site);
        else
            site_set_cell(plan, site, cell);
        site->turns = 0;
        site->item = is_in_row(scope, stage->rule, room, spot);
    }
}

static void add_cell(Points *points, Bounds region, Cell at) {
    const Stage *stage = points->stage;
    const int across = sites_across_a_cell(points->scope);
    const double size = points->scope->ruleset->grid.cell;
    strewi_points_reserve(points, (int64_t)points->count + (int64_t)across * across);
    for (int bay = 0; bay < across * across; bay++) {
        const int column = bay % across, row = bay / across;
        const Vec2 spot = {(at.x + (double)column / across) * size, (at.z + (double)row / across) * size};
        if (!bounds_contain(&region, spot) || (stage->shape && !strewi_shape_contains(stage->shape, spot)))
            continue;
        const PackedAddress address =
            address_pack((Address){at.x, at.z, bay, ANY_INDEX, (uint8_t)at.tier, ADDRESS_CELL, 0});
        const uint64_t key = stage_key(stage, packed_address_hash(address, site_salt(SITE_AGAINST)));
        if (!lists_key(points, key))
            continue;
        points->addresses[points->count] = address;
        points->anchors[points->count] = spot;
        points->keys[points->count++] = key;
    }
}

static void list(Points *points, Bounds region) {
    static const Describer describer = {describe, NULL};
    const Stage *stage = points->stage;
    const Plan *plan = points->scope->plan;
    const double size = points->scope->ruleset->grid.cell;
    strewi_points_begin(points, stage, &describer, COLUMN_ADDRESS | COLUMN_ANCHOR | COLUMN_KEY);
    for (int tier = 0; tier < (stage->shape ? 1 : plan->grid.tiers); tier++)
        for (int z = floor_to_int(region.min.z / size - 1e-9); z * size < region.max.z; z++)
            for (int x = floor_to_int(region.min.x / size - 1e-9); x * size < region.max.x; x++) {
                if (stage->shape || lists_cell(points, layout_index(&plan->grid, x, z, tier)))
                    add_cell(points, region, (Cell){x, z, tier});
            }
}

/* Straight on from a site to the edge of its room, or `limit`. */
static double space_towards(const Plan *plan, const Site *site, int direction, double limit) {
    const Vec2 centre = vec2_of(layout_position(&plan->grid, site->cell));
    double space = plan->grid.cell / 2 + (centre.x - site->anchor.x) * step_x(direction) +
                   (centre.z - site->anchor.z) * step_z(direction);
    for (int cell = site->cell, next; space < limit && side_is_open(plan, cell, direction); cell = next) {
        next = plan_beside(plan, cell, direction);
        if (!plan_is_open(plan, next) || plan_is_stair(plan, next) || plan_room(plan, next) != plan_room(plan, cell))
            break;
        space += plan->grid.cell;
    }
    return min_of(space, limit);
}

static void prefer(Points *points) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const double unit = scope->ruleset->agent.height, ample = AMPLE_SPACE * unit;
    points_need(points, COLUMN_SITE);
    for (int row = 0; row < points->count; row++) {
        const Site *site = &points->sites[row];
        const Bounds room = room_bounds(scope, stage, site->cell);
        double space = stage->shape ? strewi_shape_edge_distance(stage->shape, site->anchor, ample) : ample;
        for (int direction = 0; !stage->shape && direction < 4; direction++)
            space = space_towards(scope->plan, site, direction, space);
        /* Where there is space to spare, the draw counts for more. */
        const double off_centre = min_of(vec2_distance(site->anchor, vec2_between(room.min, room.max, 0.5)) / unit, 1);
        const double draw = stage->rule->against == AGAINST_CEILING ? 0.01 : 0.4;
        const double score = 3 * (ample - space) / unit + 0.5 * off_centre + draw * unit_of(points->ranks[row]);
        points->ranks[row] = rank_of_score(score + (site_is_in_row(site) ? 0 : 8));
    }
}

const SiteSource strewi_middle_source = {prepare, list, .prefer = prefer};
