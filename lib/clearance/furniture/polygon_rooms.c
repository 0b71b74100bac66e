/* Each room tries its candidates in rank order, on a bitmap of where the agent's middle can be. */
#include "lib/clearance/furniture/polygon_rooms.h"

#include "base/vectors.h"
#include "geometry/plane.h"
#include "lib/clearance/walkable/walkable.h"

#include <stdlib.h>

/* A polygon that is wider than so many bitmaps is open ground, and no room. */
enum { PIXELS_FOR_A_RADIUS = 4, WIDEST_ROOM = 24 };

typedef struct {
    int room, row;
    uint64_t rank, key;
} Trial;

typedef struct {
    Arena *arena;
    const Agent *agent;
    Raster raster;
    int count; /* of bitmaps */
    Bitmap *free, *tried, *reached;
    ClaimList goals; /* the gaps come first */
    bool has_gaps;
} Ground;

static double pixel_of(const Scope *scope) {
    return scope->ruleset->agent.radius / PIXELS_FOR_A_RADIUS;
}

void strewi_polygon_rooms_find(Scope *scope) {
    const Plan *plan = scope->plan;
    const Ruleset *ruleset = scope->ruleset;
    bool *is_furnished = ALLOCATE(scope->arena, bool, ruleset->shape_count);
    for (const Rule *rule = ruleset->rules.items; rule < ruleset->rules.items + ruleset->rules.count; rule++)
        if (rule->shape >= 0 && (rule->on == SITE_AGAINST || (rule->on == SITE_AREA && rule->keeps_clear > 0)))
            is_furnished[rule->shape] = ruleset->shapes[rule->shape].type == SHAPE_POLYGON;
    for (int shape = 0; shape < ruleset->shape_count; shape++)
        for (int i = 0; is_furnished[shape] && i < plan->shapes[shape].outlines.count; i++) {
            const Bounds bounds = plan->blocks.items[plan->first_blocks[shape] + i].bounds;
            const double width = max_of(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z);
            if (plan->shapes[shape].outlines.items[i].piece != i ||
                width > WIDEST_ROOM * BITMAP_PIXELS * pixel_of(scope))
                continue;
            PUSH(scope->arena, scope->polygon_rooms, plan->first_blocks[shape] + i);
            scope->widest_polygon_room = max_of(scope->widest_polygon_room, width);
        }
}

static const Outline *outline_of(const Plan *plan, const Block *room, int *index) {
    const Outline *outline = &plan->shapes[room->shape].outlines.items[*index];
    *index = outline->next - 1;
    return outline;
}

static int first_outline(const Plan *plan, const Block *room) {
    return (int)(room - plan->blocks.items) - plan->first_blocks[room->shape];
}

static bool room_holds(const Plan *plan, const Block *room, Vec2 spot) {
    bool is_inside = false;
    for (int next = bounds_contain(&room->bounds, spot) ? first_outline(plan, room) : -1; next >= 0;) {
        const Outline *outline = outline_of(plan, room, &next);
        for (int i = 0; i < outline->count; i++) {
            const Segment edge = outline_edge(outline, i);
            is_inside ^= (edge.from.z > spot.z) != (edge.to.z > spot.z) &&
                         (vec2_side(edge.from, edge.to, spot) > 0) == (edge.to.z > edge.from.z);
        }
    }
    return is_inside;
}

static void flood(Ground *ground, const Bitmap *free, const Claim *start) {
    const Raster *raster = &ground->raster;
    memset(ground->reached, 0xff, (size_t)ground->count * sizeof(Bitmap));
    strewi_raster_erase(raster, ground->reached, start, ground->agent->radius);
    for (int i = 0; i < ground->count * BITMAP_PIXELS; i++) {
        uint32_t *word = &ground->reached[i / BITMAP_PIXELS].rows[i % BITMAP_PIXELS];
        *word = spread_bits(~*word, free[i / BITMAP_PIXELS].rows[i % BITMAP_PIXELS]);
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = 0; i < ground->count; i++) {
            const Bitmap *beyond[4];
            for (int side = 0; side < 4; side++) {
                const int x = i % raster->width + step_x(side), z = i / raster->width + step_z(side);
                beyond[side] = x >= 0 && x < raster->width && z >= 0 && z < raster->depth
                                   ? &ground->reached[z * raster->width + x]
                                   : NULL;
            }
            grew |= strewi_bitmap_flood(&ground->reached[i], &free[i], beyond);
        }
    }
}

static bool is_reached(const Ground *ground, const Claim *goal) {
    return strewi_raster_has_any(&ground->raster, ground->reached, goal, ground->agent->radius);
}

static int count_pixels(const Ground *ground, const Bitmap *bitmaps) {
    int count = 0;
    for (int i = 0; i < ground->count * BITMAP_PIXELS; i++)
        count += count_bits(bitmaps[i / BITMAP_PIXELS].rows[i % BITMAP_PIXELS]);
    return count;
}

/* With no gap to start from, the goals must be in the larger part of the room. */
static bool joins_goals(Ground *ground, const Bitmap *free) {
    bool joins = true;
    if (ground->goals.count)
        flood(ground, free, &ground->goals.items[0]);
    for (int i = 0; i < ground->goals.count; i++)
        joins &= is_reached(ground, &ground->goals.items[i]);
    return joins && (ground->has_gaps || !ground->goals.count ||
                     2 * count_pixels(ground, ground->reached) >= count_pixels(ground, free));
}

static void draw_outlines(Ground *ground, const Plan *plan, const Block *room, double margin) {
    memset(ground->tried, 0xff, (size_t)ground->count * sizeof(Bitmap));
    memset(ground->free, 0, (size_t)ground->count * sizeof(Bitmap));
    for (int pass = 0; pass < 2; pass++)
        for (int next = first_outline(plan, room); next >= 0;) {
            const Outline *outline = outline_of(plan, room, &next);
            for (int i = 0; i < outline->count; i++) {
                const Segment edge = outline_edge(outline, i);
                const Claim line = claim_between(edge.from, edge.to);
                const Vec2 inside = vec2_plus(line.centre, vec2_left(vec2_direction(edge.from, edge.to)),
                                              (outline->inside_on_left ? 1 : -1) * margin);
                const Claim start = claim_between(inside, inside);
                if (!pass)
                    strewi_raster_erase(&ground->raster, ground->tried, &line, margin);
                else if (room_holds(plan, room, inside) &&
                         !strewi_raster_has_any(&ground->raster, ground->free, &start, margin)) {
                    flood(ground, ground->tried, &start);
                    for (int j = 0; j < ground->count * BITMAP_PIXELS; j++)
                        ground->free[j / BITMAP_PIXELS].rows[j % BITMAP_PIXELS] |=
                            ground->reached[j / BITMAP_PIXELS].rows[j % BITMAP_PIXELS];
                }
            }
        }
}

/* A goal that is out of reach already is no candidate's fault. */
static void add_goal(Ground *ground, const Plan *plan, const Block *room, const Claim *clearing) {
    const Claim goal = goal_claim(clearing, ground->agent);
    if (!room_holds(plan, room, goal.centre))
        return;
    PUSH(ground->arena, ground->goals, goal);
    ground->goals.count -= !joins_goals(ground, ground->free);
}

static void add_gap(Ground *ground, const Plan *plan, const Block *room, Claim gap) {
    const double depth = gap.half_depth + ground->agent->radius;
    gap.half_depth = (float)ground->agent->radius;
    gap.is_clearing = true;
    for (int way = -1; way <= 1; way += 2) {
        Claim before = gap;
        before.centre = (Vec2){gap.centre.x - gap.axis_z * depth * way, gap.centre.z + gap.axis_x * depth * way};
        ground->has_gaps = true;
        add_goal(ground, plan, room, &before);
    }
    ground->has_gaps = ground->goals.count;
}

static Ground ground_of(Arena *arena, Points *points, const Block *room, double floor) {
    const Scope *scope = points->scope;
    const Agent *agent = &scope->ruleset->agent;
    const double pixel = pixel_of(scope), side = pixel * BITMAP_PIXELS;
    const Bounds bounds = room->bounds;
    Ground ground = {arena, agent,
                     .raster = {bounds.min, pixel, floor_to_int((bounds.max.x - bounds.min.x) / side) + 1,
                                floor_to_int((bounds.max.z - bounds.min.z) / side) + 1}};
    ground.count = ground.raster.width * ground.raster.depth;
    ground.free = ALLOCATE(arena, Bitmap, 3 * (int64_t)ground.count);
    ground.tried = ground.free + ground.count;
    ground.reached = ground.tried + ground.count;
    draw_outlines(&ground, scope->plan, room, agent->radius - pixel / 2);
    const ClaimList *near = strewi_obstacles_find(points->window, points->stage, bounds);
    for (int i = 0; i < near->count; i++)
        if (!near->items[i].passable && claim_in_way(&near->items[i], floor, 0, agent))
            strewi_raster_erase(&ground.raster, ground.free, &near->items[i],
                                agent->radius + (near->items[i].structural ? -pixel : pixel) / 2);
    for (int i = 0; i < near->count; i++)
        if (near->items[i].passable && near->items[i].structural && claim_in_way(&near->items[i], floor, 0, agent))
            add_gap(&ground, scope->plan, room, near->items[i]);
    for (int i = 0; i < near->count; i++)
        if (near->items[i].is_clearing && near->items[i].is_goal)
            add_goal(&ground, scope->plan, room, &near->items[i]);
    return ground;
}

static WayFault try_row(Ground *ground, const Points *points, int row, double floor) {
    const Claim claim = strewi_point_claim(points, row);
    const size_t size = (size_t)ground->count * sizeof(Bitmap);
    Claim clearing;
    memcpy(ground->tried, ground->free, size);
    if (!claim.passable && claim_in_way(&claim, floor, 0, ground->agent))
        strewi_raster_erase(&ground->raster, ground->tried, &claim, ground->agent->radius + ground->raster.pixel / 2);
    if (!joins_goals(ground, ground->tried))
        return WAY_FENCES_GOAL;
    if (strewi_point_clearing(points, row, &clearing) && clearing.is_goal) {
        PUSH(ground->arena, ground->goals, goal_claim(&clearing, ground->agent));
        if (!joins_goals(ground, ground->tried)) {
            ground->goals.count--;
            return WAY_OUT_OF_REACH;
        }
    }
    memcpy(ground->free, ground->tried, size);
    return NO_WAY_FAULT;
}

static int compare_trials(const void *a, const void *b) {
    const Trial *first = a, *second = b;
    if (first->room != second->room)
        return first->room < second->room ? -1 : 1;
    return first->rank != second->rank ? first->rank < second->rank ? -1 : 1
                                       : (first->key > second->key) - (first->key < second->key);
}

void strewi_polygon_rooms_judge(Points *points) {
    const Scope *scope = points->scope;
    const Plan *plan = scope->plan;
    Arena *scratch = strewi_arena_create(points->window->arena);
    const Bounds near = bounds_grow(points_share(points)->cooked, points->stage->reach);
    ARRAY(Trial) trials = {0};
    memset(points->keep, true, (size_t)points->count);
    for (int i = 0; i < scope->polygon_rooms.count; i++) {
        const Block *room = &plan->blocks.items[scope->polygon_rooms.items[i]];
        /* What is against a wall is anchored on the outline. */
        const Bounds ground = bounds_grow(room->bounds, 1e-3);
        for (int row = bounds_are_empty(bounds_intersection(near, room->bounds)) ? points->count : 0;
             row < points->count; row++)
            if (bounds_contain(&ground, points->anchors[row]) && point_blocks(points, row) &&
                room_holds(plan, room, strewi_point_claim(points, row).centre))
                PUSH(scratch, trials,
                     (Trial){scope->polygon_rooms.items[i], row, points->ranks[row], points->keys[row]});
    }
    if (trials.count)
        qsort(trials.items, (size_t)trials.count, sizeof(Trial), compare_trials);
    for (int first = 0, i = 0; first < trials.count; first = i) {
        const Block *room = &plan->blocks.items[trials.items[first].room];
        const double floor =
            strewi_block_ground(&plan->shapes[room->shape], first_outline(plan, room), points->stage->terrain);
        Arena *own = strewi_arena_create(scratch);
        Ground ground = ground_of(own, points, room, floor);
        for (; i < trials.count && trials.items[i].room == trials.items[first].room; i++) {
            const int row = trials.items[i].row;
            points->rivals[row] = points->keep[row] ? (int)try_row(&ground, points, row, floor) : points->rivals[row];
            points->keep[row] = points->rivals[row] == NO_WAY_FAULT;
        }
        strewi_arena_destroy(own);
    }
    strewi_arena_destroy(scratch);
}
