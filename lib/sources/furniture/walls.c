/* Sites along the edge of an area, which face into it: the closed sides of cells, or the outline of a polygon. They are
 * on the line of the wall, and an operation finds its real face. */
#include "lib/sources/furniture/furniture.h"

/* A straight stretch of the edge, from left to right in the frames of its sites. */
typedef struct {
    Site site; /* all but its place */
    Vec2 start, along;
    double length;
    bool corners[2];      /* a wall comes forward at that end, */
    bool takes_corner[2]; /* and a rule with no demand, which has one site in each corner, has it on this wall */
} Edge;

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const double step = scope->ruleset->grid.cell / sites_along(scope, scope->ruleset->grid.cell);
    (void)window;
    furniture_bound(scope, stage);
    /* A density is for the metre before the wall. */
    stage->site_area = stage->rule->against == AGAINST_CORNER ? 1 : step;
    stage->density = max_int(scope->plan->grid.tiers, 1) / (step * scope->ruleset->grid.cell);
}

/* For a part of an edge that has an address of its own. */
static void add_sites(Points *points, Bounds region, const Edge *edge, Range part, uint64_t id) {
    const Stage *stage = points->stage;
    const Rule *rule = stage->rule;
    const int count = sites_along(points->scope, part.max - part.min);
    const double step = (part.max - part.min) / count;
    for (int bay = 0; bay < count; bay++) {
        const double along = part.min + (bay + 0.5) * step;
        const Vec2 spot = vec2_plus(edge->start, edge->along, along);
        const int end = along < step ? 0 : along > edge->length - step ? 1 : -1;
        const bool is_corner = end >= 0 && edge->corners[end];
        const uint64_t key = stage_key(stage, hash_join(id, (uint64_t)bay));
        /* A wall with no corner still has one site, so that a room of such walls falls short of its demand. */
        const bool suits_corner = rule->has_count || rule->has_budget ? is_corner || (end == 0 && !edge->corners[1])
                                                                      : is_corner && edge->takes_corner[end];
        if (!bounds_contain(&region, spot) || !lists_key(points, key) ||
            (rule->against == AGAINST_CORNER && !suits_corner))
            continue;
        Site *site = points_add(points, key, NO_PICK);
        *site = edge->site;
        site->address.bay = bay;
        site->anchor = spot;
        site->position = (Point){spot.x, edge->site.position.y, spot.z};
        site->topology = is_corner ? TOPOLOGY_CORNER : TOPOLOGY_STRAIGHT;
        site->bays = count;
        site->width = (float)step;
        site->length = (float)edge->length;
        site->along = (float)along;
        if (stage->shape)
            strewi_site_ground(points->scope, stage, false, site);
    }
}

static bool is_walled(const Plan *plan, int cell, int side) {
    return plan_is_open(plan, cell) && !plan_is_stair(plan, cell) && !side_is_open(plan, cell, side) &&
           !plan_has_front_door(plan, cell, side);
}

/* The last cell, in a direction, of the wall that a cell has on a side. Returns how many cells on that is. */
static int follow_wall(const Plan *plan, int *cell, int side, int direction) {
    int count = 0;
    for (int next;
         side_is_open(plan, *cell, direction) && is_walled(plan, next = plan_beside(plan, *cell, direction), side) &&
         plan_room(plan, next) == plan_room(plan, *cell);
         count++)
        *cell = next;
    return count;
}

static void add_side(Points *points, Bounds region, Cell at, int cell, int side) {
    const Scope *scope = points->scope;
    const Plan *plan = scope->plan;
    const double size = plan->grid.cell;
    const int right = (side + 1) & 3;
    int ends[2] = {cell, cell};
    const int before = follow_wall(plan, &ends[0], side, opposite(right)),
              after = follow_wall(plan, &ends[1], side, right);
    const Point centre = layout_centre(&plan->grid, at);
    Edge edge = {.along = {step_x(right), step_z(right)}, (before + 1 + after) * size};
    edge.start = vec2_plus(vec2_plus(vec2_of(centre), (Vec2){step_x(side), step_z(side)}, size / 2), edge.along,
                           -(before + 0.5) * size);
    for (int end = 0; end < 2; end++) {
        edge.corners[end] = is_walled(plan, ends[end], end ? right : opposite(right));
        edge.takes_corner[end] =
            (int)(address_hash(address_of_cell(layout_cell(&plan->grid, ends[end])), 0) & 1) == (side & 1);
    }
    Site *site = &edge.site;
    site_begin(site, SITE_AGAINST, address_of_side(at, side), (Point){0, centre.y + scope->standing_height, 0},
               quaternion_from_turns(turns_to_face(opposite(side))));
    site->cell = cell;
    site->behind = plan_beside(plan, cell, side);
    site->block = plan_block(plan, site->behind);
    site->back = plan_is_open(plan, site->behind) ? BEHIND_FLOOR : site->block >= 0 ? BEHIND_BLOCK : BEHIND_NOTHING;
    site->run = hash_join(address_hash(address_of_cell(layout_cell(&plan->grid, ends[0])), site_salt(SITE_AGAINST)),
                          (uint64_t)side);
    add_sites(points, region, &edge, (Range){before * size, (before + 1) * size},
              hash_join(address_hash(address_of_cell(at), site_salt(SITE_AGAINST)), (uint64_t)side));
}

static void add_cells(Points *points, Bounds region) {
    const Plan *plan = points->scope->plan;
    const CellSpan span = strewi_cell_span(&plan->grid, bounds_grow(region, 1e-3), 0);
    for (int tier = 0; tier < plan->grid.tiers; tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x; x++) {
                const int cell = layout_index(&plan->grid, x, z, tier);
                for (int side = lists_cell(points, cell) ? 0 : 4; side < 4; side++)
                    if (is_walled(plan, cell, side))
                        add_side(points, region, (Cell){x, z, tier}, cell, side);
            }
}

/* Whether the outline turns towards its inside at a point, by enough to make a corner. */
static bool is_inner_corner(const Outline *outline, int point) {
    const Vec2 *points = outline->points;
    const Vec2 before = vec2_direction(points[(point + outline->count - 1) % outline->count], points[point]),
               after = vec2_direction(points[point], points[(point + 1) % outline->count]);
    return vec2_dot(vec2_left(before), after) * (outline->inside_on_left ? 1 : -1) > 0 &&
           vec2_dot(before, after) < 0.75;
}

static void add_outline(Points *points, Bounds region, int index, int first) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Outline *outline = &stage->shape->outlines.items[index];
    for (int i = 0; i < outline_edge_count(outline); i++) {
        /* The inside is out of the wall, which is on the right of a site's X. */
        const int next = (i + 1) % outline->count,
                  ends[] = {outline->inside_on_left ? next : i, outline->inside_on_left ? i : next};
        const Vec2 from = outline->points[ends[0]], to = outline->points[ends[1]];
        if (bounds_are_empty(bounds_intersection(bounds_grow(segment_bounds((Segment){from, to}), 1e-3), region)))
            continue;
        Edge edge = {.start = from,
                     vec2_direction(from, to),
                     vec2_distance(from, to),
                     {is_inner_corner(outline, ends[0]), is_inner_corner(outline, ends[1])},
                     {true, false}};
        const Address address = {stage->rule->shape, first + i, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0};
        site_begin(&edge.site, SITE_AGAINST, address, (Point){0, 0, 0},
                   quaternion_from_yaw(yaw_towards(-edge.along.z, edge.along.x)));
        edge.site.back = BEHIND_NOTHING;
        edge.site.block = scope->plan->first_blocks[stage->rule->shape] + outline->piece;
        edge.site.run = site_id(scope, address, SITE_AGAINST);
        /* A curve has no ends for a piece to stop at. */
        edge.site.flags =
            strewi_outline_has_corner(outline, i) && strewi_outline_has_corner(outline, next) ? 0 : SITE_FOLLOWS;
        add_sites(points, region, &edge, (Range){0, edge.length}, edge.site.run);
    }
}

static void list(Points *points, Bounds region) {
    const Shape *shape = points->stage->shape;
    strewi_points_begin(points, points->stage, NULL, WHOLE_SITES);
    if (!shape)
        add_cells(points, region);
    for (int i = 0, first = 0; shape && i < shape->outlines.count; first += shape->outlines.items[i++].count)
        if (!bounds_are_empty(bounds_intersection(
                bounds_grow(
                    points->scope->plan->blocks.items[points->scope->plan->first_blocks[points->stage->rule->shape] + i]
                        .bounds,
                    1e-3),
                region)))
            add_outline(points, region, i, first);
}

/* A wardrobe is, and a sofa with a lamp beside it is not. */
static bool is_tall(const Rule *rule, const Agent *agent) {
    const Vector size = glms_vec3_sub(rule->bounds.max, rule->bounds.min);
    return rule->hang.max <= 0 && size.y > 0.6 * agent->height && size.y > 1.5 * size.z &&
           size.y > min_of(size.x, agent->height);
}

/* People put tall things in corners, and low ones and pictures in the middle of a long wall. So the two largest come to
 * face each other across the room. */
static void prefer(Points *points) {
    const Rule *rule = points->stage->rule;
    const Agent *agent = &points->scope->ruleset->agent;
    const bool stands_tall = is_tall(rule, agent);
    for (int row = 0; row < points->count; row++) {
        const Site *site = &points->sites[row];
        const Vector along = quaternion_rotate(site->rotation, vector(1, 0, 0));
        const bool is_across =
            (fabsf(along.z) > fabsf(along.x)) != turns_in(room_bounds(points->scope, points->stage, site->cell));
        double score = 5;
        if (site->topology == TOPOLOGY_CORNER && rule->hang.max <= 0)
            score = stands_tall ? 0 : 1.6;
        else if (site_is_midway(site))
            score = (stands_tall ? 2 : 0) + (is_across ? 0.7 : 0);
        points->ranks[row] =
            rank_of_score(score + unit_of(points->ranks[row]) + 2 / (1 + site->length / agent->height));
    }
}

const SiteSource strewi_wall_side_source = {prepare, list, .prefer = prefer};
