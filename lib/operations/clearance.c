/* The operations that ask lib/clearance for a verdict. */
#include "lib/clearance/furniture/polygon_rooms.h"
#include "lib/operations/operations.h"

enum { PLACED = COLUMN_KEY | COLUMN_PICK | COLUMN_TRANSFORM };

static void keep_clear(Points *points) {
    strewi_obstacles_judge(points);
    strewi_points_narrow(points, STEP_OVERLAP);
}

APPLIES(blocks, rule->blocks && !stage->proven)
const Operation strewi_keep_clear = {blocks, keep_clear, .reads = PLACED};

/* It reaches as far as the spaces that a row is in, which strewi_stage_neighbourhood allows for. */
static void keep_ways(Points *points) {
    strewi_ways_judge(points, NULL);
    strewi_points_narrow(points, STEP_WAY);
}

APPLIES(may_cut_ways, blocks(scope, stage) && scope->plan->grid.cell_count)
const Operation strewi_keep_ways = {may_cut_ways, keep_ways, .reads = PLACED | COLUMN_RANK};

static void keep_room_ways(Points *points) {
    strewi_polygon_rooms_judge(points);
    strewi_points_narrow(points, STEP_WAY);
}

static double room_reach(const Stage *stage) {
    return stage->room_reach;
}

APPLIES(may_cut_room_ways, blocks(scope, stage) && stage->room_reach > 0)
const Operation strewi_keep_room_ways = {may_cut_room_ways, keep_room_ways, PLACED | COLUMN_RANK | COLUMN_ANCHOR,
                                         .reach = room_reach};

static void give_way(Points *points) {
    for (int row = 0; row < points->count; row++) {
        uint64_t key = points->picks[row].flags & PICK_PINNED ? ~points->keys[row] : points->keys[row];
        points->rivals[row] = table_get(&points->stage->left_out, key);
        points->keep[row] = points->rivals[row] < 0;
    }
    strewi_points_narrow(points, STEP_WAY);
}

APPLIES(was_in_the_way, stage->left_out.count)
const Operation strewi_give_way = {was_in_the_way, give_way, .reads = COLUMN_KEY | COLUMN_PICK};

bool strewi_part_gives_way(Points *points, int row) {
    const Observer *observer = &points->window->observer;
    const int fault = table_get(&points->stage->left_out, points->keys[row]);
    if (fault < 0)
        return false;
    Tally *tally = &points_share(points)->tally;
    const bool is_owned = bounds_contain(&points->window->bounds, points->anchors[row]);
    tally->dropped[STEP_WAY] += is_owned;
    tally->kinds[step_kinds(STEP_WAY)][fault] += is_owned;
    if (observer->dropped) {
        memset(points->keep, true, (size_t)row);
        points->keep[row] = false;
        points->rivals[row] = fault;
        observer->dropped(observer->context, points, STEP_WAY);
    }
    points->count--;
    return true;
}

APPLIES(climbs, stage_has(stage, SITES_CLIMB))
const Operation strewi_check_ladders = {climbs, strewi_ladders_check, .reads = COLUMN_SITE | COLUMN_PICK};
