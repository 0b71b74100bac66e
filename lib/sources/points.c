/* A site at each point of a shape. Its address has the point's index, and its key the point's id. */
#include "geometry/forms.h"
#include "lib/sources/sources.h"

enum { POINT_COLUMNS = COLUMN_ADDRESS | COLUMN_ANCHOR | COLUMN_KEY };

static void prepare(Scope *scope, Window *window, Stage *stage) {
    (void)window;
    /* A lone point would else seem dense, and make every window that needs it tiny. */
    stage->bounds = bounds_grow(stage->shape->bounds, scope->ruleset->grid.cell);
    stage->density = stage->shape->points->count / bounds_area(stage->bounds);
}

static void keep_own_height(const Shape *shape, int point, Point *position) {
    if (shape_keeps_height(shape, point))
        position->y = shape->points->heights[point] + shape->level;
}

static void describe(const Points *points, int first, int count, Site *sites) {
    const Stage *stage = points->stage;
    const bool needs_cell = points->scope->plan->grid.cell_count && strewi_rule_needs_cell(stage->rule);
    for (Site *site = sites; site < sites + count; site++, first++) {
        Vec2 anchor = points->anchors[first];
        site_begin(site, SITE_POINT, address_unpack(points->addresses[first]), (Point){anchor.x, 0, anchor.z},
                   NO_ROTATION);
        strewi_site_ground(points->scope, stage, needs_cell, site);
        keep_own_height(stage->shape, site->address.z, &site->position);
    }
}

static void make(Points *points, unsigned columns) {
    if (!strewi_points_add_columns(points, columns & COLUMN_TRANSFORM))
        return;
    for (int row = 0; row < points->count; row++) {
        Transform *frame = &points->transforms[row];
        transform_set(frame, (Point){points->anchors[row].x, 0, points->anchors[row].z}, turned_transform(0));
        strewi_frame_ground(points->stage, &frame->position, &frame->rotation);
        keep_own_height(points->stage->shape, address_unpack(points->addresses[row]).z, &frame->position);
    }
}

/* Neighbours are far apart in a file's order. Short loops of their own let the processor wait for many at once. */
static void list(Points *points, Bounds region) {
    static const Describer describer = {describe, make};
    const Stage *stage = points->stage;
    const Shape *shape = stage->shape;
    Integers *found = &points->window->numbers;
    found->count = 0;
    TreeSearch search = tree_search(&shape->points->tree, region);
    for (int point; (point = strewi_tree_next(&search)) >= 0;)
        PUSH(points->window->arena, *found, point);
    strewi_points_begin(points, stage, &describer, POINT_COLUMNS);
    strewi_points_reserve(points, found->count);
    points->count = found->count;
    for (int row = 0; row < found->count; row++)
        points->anchors[row] = shape->points->spots[found->items[row]];
    for (int row = 0; row < found->count; row++) {
        Address address = {stage->rule->shape, found->items[row], ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0};
        points->addresses[row] = address_pack(address);
        points->keys[row] = stage_key(stage, site_id(points->scope, address, SITE_POINT));
    }
    strewi_points_clip(points, region);
}

const SiteSource strewi_point_source = {prepare, .list = list};
