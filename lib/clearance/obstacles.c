/* The solids of earlier stages, found by place. Most pieces of a long wall are never near a prop, so a span of pieces
 * is one obstacle, and a piece is only measured when a search comes near it. */
#include "lib/clearance/clearance.h"
#include "lib/points/host_mesh.h"
#include "lib/points/source.h"

enum { SHORTEST_SPAN = 4, LONGEST_SPAN = 64, STRIDE = 4 };

typedef struct {
    Bounds bounds;
    int stage, first, end; /* its rows */
    int claim;             /* of a single row, or -1 for a span */
    int search;            /* the last that met it */
    float reach[2];        /* of a span: from an anchor to the farthest point of its piece, along X and Z */
    float bottom, top;     /* of a span they are NaN until they are measured */
} Obstacle;

typedef struct Obstacles {
    ARRAY(Obstacle) items;
    ClaimList claims, found;
    Buckets buckets;
    int gathered;     /* so many of the window's stages are among the items, or waiting */
    Integers waiting; /* the stages that no search has come near yet */
    int laid_for;     /* the count of items when the buckets were laid out */
    int searches;
} Obstacles;

void strewi_obstacles_clear(Window *window) {
    Obstacles *obstacles = window->obstacles;
    if (obstacles)
        obstacles->items.count = obstacles->claims.count = obstacles->gathered = obstacles->laid_for =
            obstacles->searches = obstacles->waiting.count = 0;
}

/* A row that stands this high is above every later claim, whatever it is. */
static double height_out_of_the_way(const Stage *stage) {
    const Rule *rule = stage->rule;
    return stage->highest - 2 * min_of(rule->bounds.min.y - rule->variation.offset[1].min, 0) + rule->edited_reach;
}

static void add_rows(Obstacles *obstacles, const Points *points, int first, int end) {
    Arena *arena = points->window->arena;
    double too_high = height_out_of_the_way(points->stage);
    for (int row = first; row < end; row++) {
        if (points->transforms[row].position.y >= too_high && !(points->picks[row].flags & PICK_PART))
            continue;
        RESERVE(arena, obstacles->claims, (int64_t)obstacles->claims.count + MAX_SOLID_CLAIMS);
        for (int count = strewi_solid_claims(points, row, obstacles->claims.items + obstacles->claims.count); count;
             count--) {
            int claim = obstacles->claims.count++;
            PUSH(arena, obstacles->items,
                 (Obstacle){claim_bounds(&obstacles->claims.items[claim], 0), points->stage->index, row, row + 1,
                            .claim = claim, .bottom = obstacles->claims.items[claim].bottom,
                            .top = obstacles->claims.items[claim].top});
        }
    }
}

/* Adds the span that starts at a row, and returns the row after it. */
static int add_span(Obstacles *obstacles, const Points *points, int first, int end) {
    const double too_high = height_out_of_the_way(points->stage);
    const int span = points->items[first].span;
    const Range *rise = &points->stage->rule->variation.offset[1];
    const bool may_tilt = !stage_stays_square(points->stage), only_rises = !may_tilt && rise->min == rise->max;
    Bounds anchors = bounds_nowhere();
    float widest = 2; /* a stage's reach allows for so much */
    int row = first, low_end = first;
    for (end = min_int(end, first + LONGEST_SPAN); row < end && points->items[row].span == span; row++) {
        if (points->transforms[row].position.y >= too_high) {
            while (only_rises && row + STRIDE < end && points->items[row + STRIDE].span == span)
                row += STRIDE;
            continue;
        }
        anchors = bounds_union(anchors, (Bounds){points->anchors[row], points->anchors[row]});
        /* A tilt turns the stretch of a storey sideways. */
        const Vector scale = points->transforms[row].scale;
        widest = (float)max_of(widest, max_of(fabsf(scale.x), may_tilt ? 2 * fabsf(scale.y) : 0));
        low_end = row + 1;
    }
    const Box *bounds = &points->stage->rule->bounds;
    const float along = (float)points->stage->reach * widest / 2 + 1e-3F,
                across = (float)min_of(along, may_tilt ? INFINITY
                                                       : max_of(-bounds->min.z, bounds->max.z) +
                                                             points->stage->rule->keeps_clear + 1e-3);
    const bool is_turned = fabsf(fabsf(points->transforms[first].rotation.y) - 0.7F) < 0.1F;
    const float reach[2] = {is_turned ? across : along, is_turned ? along : across};
    if (low_end - first < SHORTEST_SPAN)
        add_rows(obstacles, points, first, low_end);
    else
        PUSH(points->window->arena, obstacles->items,
             (Obstacle){bounds_grow_by(anchors, reach[0], reach[1]),
                        points->stage->index,
                        first,
                        low_end,
                        -1,
                        0,
                        {reach[0], reach[1]},
                        NAN,
                        NAN});
    return row;
}

static void add_stage(Obstacles *obstacles, const Points *points) {
    int row = 0, wholes = points->count;
    while (wholes && points->picks[wholes - 1].flags & PICK_PART)
        wholes--;
    while (row < wholes && points->columns & COLUMN_ITEM && stage_lays(points->stage))
        row = add_span(obstacles, points, row, wholes);
    if (row < points->count)
        add_rows(obstacles, points, row, points->count);
}

static void index_obstacles(Obstacles *obstacles, int first) {
    int count = obstacles->items.count;
    if (count > 4 * obstacles->laid_for) {
        Bounds all = bounds_nowhere();
        double sizes = 0;
        for (const Obstacle *item = obstacles->items.items; item < obstacles->items.items + count; item++) {
            all = bounds_union(all, item->bounds);
            sizes += max_of(item->bounds.max.x - item->bounds.min.x, item->bounds.max.z - item->bounds.min.z);
        }
        strewi_buckets_reset(&obstacles->buckets, bounds_grow(all, 1e-3), sizes / count + 1e-3,
                             2 * min_int(count, 1 << 24) + 16);
        obstacles->laid_for = count;
        first = 0;
    }
    for (int i = first; i < count; i++)
        strewi_buckets_add(&obstacles->buckets, i, obstacles->items.items[i].bounds);
}

static Obstacles *gather(Window *window, const Stage *stage, Bounds region) {
    if (!window->obstacles) {
        window->obstacles = ALLOCATE(window->arena, Obstacles, 1);
        window->obstacles->buckets.arena = window->arena;
    }
    Obstacles *obstacles = window->obstacles;
    Integers *waiting = &obstacles->waiting;
    int first = obstacles->items.count;
    for (int index; (index = window->involved.items[obstacles->gathered]) < stage->index; obstacles->gathered++)
        if ((window_hosts(window, index)->count || window->stages[index].is_deferred) &&
            window->scope->stages.items[index].links.is_obstacle)
            PUSH(window->arena, *waiting, index);
    for (int i = 0; i < waiting->count; i++) {
        const Stage *other = &window->scope->stages.items[waiting->items[i]];
        if (other->source->may_touch && !other->source->may_touch(window->scope, other, region))
            continue;
        if (window->stages[other->index].is_deferred)
            window->cook_deferred(window, other->index);
        add_stage(obstacles, window_hosts(window, other->index));
        waiting->items[i--] = waiting->items[--waiting->count];
    }
    if (obstacles->items.count > first)
        index_obstacles(obstacles, first);
    return obstacles;
}

static inline bool bounds_touch(Bounds a, Bounds b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.z <= b.max.z) & (b.min.z <= a.max.z);
}

static void find_in_span(Obstacles *obstacles, const Points *points, const Obstacle *span, Bounds region) {
    Bounds near = bounds_grow_by(region, span->reach[0], span->reach[1]);
    int rows[LONGEST_SPAN] = {0}, count = 0;
    for (int row = span->first; row < span->end; row++) {
        rows[count] = row;
        count += bounds_contain(&near, points->anchors[row]);
    }
    for (int i = 0; i < count; i++) {
        Claim claims[MAX_SOLID_CLAIMS];
        for (int j = points->picks[rows[i]].flags & PICK_REPLACED ? 0 : strewi_solid_claims(points, rows[i], claims);
             j--;)
            if (bounds_touch(region, claim_bounds(&claims[j], 0)))
                PUSH(points->window->arena, obstacles->found, claims[j]);
    }
}

static void measure_span(const Points *points, Obstacle *span) {
    span->bottom = INFINITY;
    span->top = -INFINITY;
    for (int row = span->first; row < span->end; row++) {
        Claim claims[MAX_SOLID_CLAIMS];
        for (int i = strewi_solid_claims(points, row, claims); i--;) {
            span->bottom = (float)min_of(span->bottom, claims[i].bottom);
            span->top = (float)max_of(span->top, claims[i].top);
        }
    }
}

const ClaimList *strewi_obstacles_between(Window *window, const Stage *stage, Bounds region, Range heights) {
    /* On one tier most spans are at the heights that are asked for, so measuring them would not pay. */
    const bool has_tiers = window->scope->plan->grid.tiers > 1;
    Obstacles *obstacles = gather(window, stage, region);
    obstacles->found.count = 0;
    if (!obstacles->items.count)
        return &obstacles->found;
    BucketSearch search = buckets_search(&obstacles->buckets, region);
    obstacles->searches++;
    for (int i; (i = buckets_next(&search)) >= 0;) {
        Obstacle *obstacle = &obstacles->items.items[i];
        if (obstacle->bottom > heights.max || obstacle->top < heights.min ||
            !(bounds_touch(region, obstacle->bounds) & (obstacle->search != obstacles->searches)))
            continue;
        const Points *points = window_hosts(window, obstacle->stage);
        obstacle->search = obstacles->searches;
        if (has_tiers && isnan(obstacle->bottom))
            measure_span(points, obstacle);
        if (obstacle->claim < 0)
            find_in_span(obstacles, points, obstacle, region);
        else if (!(points->picks[obstacle->first].flags & PICK_REPLACED))
            PUSH(window->arena, obstacles->found, obstacles->claims.items[obstacle->claim]);
    }
    return &obstacles->found;
}

const ClaimList *strewi_obstacles_find(Window *window, const Stage *stage, Bounds region) {
    return strewi_obstacles_between(window, stage, region, (Range){-INFINITY, INFINITY});
}

/* Of several rivals the latest is named, so that the answer does not depend on the window. */
static int find_rival(Points *points, int row, const Claim *claim) {
    const ClaimList *near = strewi_obstacles_between(points->window, points->stage, claim_bounds(claim, 0),
                                                     (Range){claim->bottom, claim->top});
    int rival = -1;
    for (int i = 0; i < near->count; i++) {
        const Claim *other = &near->items[i];
        if (other->stage > rival && claims_conflict(claim, other) && !strewi_point_is_on(points, row, other->key))
            rival = other->stage;
    }
    return rival;
}

void strewi_obstacles_judge(Points *points) {
    for (int row = 0; row < points->count; row++) {
        Claim claim = strewi_point_claim(points, row);
        int rival = point_blocks(points, row) ? find_rival(points, row, &claim) : -1;
        if (rival < 0 && point_blocks(points, row) && strewi_point_clearing(points, row, &claim))
            rival = find_rival(points, row, &claim);
        points->rivals[row] = rival;
        points->keep[row] = rival < 0;
    }
}
