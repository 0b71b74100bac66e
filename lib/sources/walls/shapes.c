/* The runs along the sides of a shape. */
#include "geometry/plane.h"
#include "lib/sources/walls/runs.h"

double strewi_wall_ground(const Stage *stage, double level_ground, Vec2 spot) {
    return stands_level(stage) ? level_ground : stage->shape->level + strewi_terrain_height(stage->terrain, spot, NULL);
}

/* The corner that the side from a point runs to; the point itself if there is no other. */
static int next_corner(const Outline *outline, int point) {
    int next = (point + 1) % outline->count;
    while (next != point && !strewi_outline_has_corner(outline, next))
        next = (next + 1) % outline->count;
    return next;
}

int strewi_side_before(const Outline *outline, int point) {
    int before = point;
    do
        before = (before + outline->count - 1) % outline->count;
    while (before != point && !strewi_outline_has_corner(outline, before));
    return before;
}

/* A side runs from corner to corner, or all round a curve that has none. */
static bool side_starts(const Outline *outline, int point) {
    return strewi_outline_has_corner(outline, point) ? outline->closed || point < outline->count - 1
                                                     : point == 0 && next_corner(outline, 0) == 0;
}

/* Its ends are mitred with the sides beyond its corners. */
static const Spine *spine_of(const Scope *scope, const Stage *stage, const Outline *outline, const WallLine *line,
                             bool reversed) {
    const Vec2 *beyond[2] = {NULL, NULL};
    for (int end = 0; end < 2 && line->corners[end] >= 0; end++) {
        const int point = line->corners[end] + (end == reversed ? -1 : 1);
        if (outline->closed || (point >= 0 && point < outline->count))
            beyond[end] = &outline->points[(point + outline->count) % outline->count];
    }
    const Spine spine = strewi_spine_make(scope->arena, &line->path, line->corners[0] < 0, beyond[0], beyond[1],
                                          strewi_stage_profile(scope, stage, false));
    return strewi_copy(scope->arena, &spine, sizeof spine);
}

/* A polygon's has the outside on its right, unless it is lined or a cave. */
static WallLine side_line(const Scope *scope, const Stage *stage, const Outline *outline, int side) {
    Arena *arena = scope->arena;
    bool reversed = stage->shape->type == SHAPE_POLYGON &&
                    outline->inside_on_left == (stage_has(stage, SITES_LINE_WALLS) || stage->shape->is_cave);
    int end = next_corner(outline, side), count = (end - side - 1 + outline->count) % outline->count + 2;
    Vec2 *points = ALLOCATE(arena, Vec2, count);
    for (int i = 0; i < count; i++)
        points[i] = outline->points[(side + i) % outline->count];
    WallLine line = {strewi_polyline_make(arena, points, count, reversed), .corners = {-1, -1}, .behind = -1};
    if (strewi_outline_has_corner(outline, side)) {
        line.corners[reversed] = side;
        line.corners[!reversed] = end;
    }
    line.spine = stage->rule->bend ? spine_of(scope, stage, outline, &line, reversed) : NULL;
    return line;
}

/* Whether an outline of the blocks has a side with neither a street nor another building in front of it. */
static bool fronts_the_country(const Plan *plan, const Shape *blocks, const Outline *outline) {
    const Shape *streets = &plan->shapes[plan->ruleset->streets_shape];
    const double step = 0.05, reach = plan_widest_side(plan) / 2 + 2 * step;
    for (int i = 0; i < outline->count; i++) {
        Segment edge = outline_edge(outline, i);
        Vec2 front = vec2_plus(vec2_between(edge.from, edge.to, 0.5), vec2_left(vec2_direction(edge.from, edge.to)),
                               outline->inside_on_left ? -step : step);
        if (!strewi_shape_contains(blocks, front) &&
            strewi_shape_line_distance(streets, streets->width, front, reach) >= reach)
            return true;
    }
    return false;
}

bool strewi_piece_is_sealed(const Scope *scope, const Stage *stage, int piece) {
    const Plan *plan = scope->plan;
    const Shape *shape = stage->shape;
    if (!plan->region_of || stage->rule->shape != scope->ruleset->blocks_shape)
        return false;
    /* Were two lots of the outer ring buried, the agent could leave the town by one and come back by the other. */
    if (stage->terrain && scope->ruleset->layout->lot[0] &&
        fronts_the_country(plan, shape, &shape->outlines.items[piece]))
        return true;
    int first = -1;
    for (int i = piece; i >= 0; i = shape->outlines.items[i].next - 1)
        for (int j = 0; j < shape->outlines.items[i].count; j++) {
            int cell = strewi_plan_cell_at(plan, shape->outlines.items[i].points[j], 0);
            first = first < 0 ? cell : first;
            if (parts_regions(plan, first, cell))
                return true;
        }
    return false;
}

void strewi_shape_runs(Window *window, const Stage *stage, Runs *runs) {
    const Scope *scope = window->scope;
    const Shape *shape = stage->shape;
    for (int i = 0, first = 0; i < shape->outlines.count; first += shape->outlines.items[i++].count) {
        const Outline *outline = &shape->outlines.items[i];
        int piece = shape->type == SHAPE_POLYGON ? outline->piece : i;
        double ground = stands_level(stage) ? strewi_block_ground(shape, piece, stage->terrain) : 0;
        bool is_sealed = strewi_piece_is_sealed(scope, stage, piece);
        for (int side = 0; side < outline->count; side++) {
            Address address = {stage->rule->shape, first + side, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0};
            if (!side_starts(outline, side) || outline_has_opening(outline, side) ||
                (stage->rule->is_wall &&
                 table_get(&scope->walls->taken_sides, site_id(scope, address, SITE_WALL)) >= 0))
                continue;
            WallLine line = side_line(scope, stage, outline, side);
            line.address = address;
            line.outline = i;
            line.is_sealed = is_sealed;
            line.block = scope->plan->first_blocks[stage->rule->shape] + piece;
            line.ground = ground;
            line.cell = strewi_plan_cell_of_shape(scope->plan, shape,
                                                  strewi_polyline_at(&line.path, polyline_length(&line.path) / 2));
            strewi_line_offer(window, stage, runs, line);
        }
    }
}
