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

static void list(Points *points, Bounds region) {
    static const Describer describer = {describe, make};
    const Stage *stage = points->stage;
    const PointSet *set = stage->shape->points;
    strewi_points_begin(points, stage, &describer, POINT_COLUMNS);
    TreeSearch search = tree_search(&set->tree, region);
    for (int point; (point = strewi_tree_next(&search)) >= 0;) {
        if (!bounds_contain(&region, set->spots[point]))
            continue;
        if (points->count == points->capacity)
            strewi_points_reserve(points, (int64_t)points->count + 1);
        Address address = {stage->rule->shape, point, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0};
        points->addresses[points->count] = address_pack(address);
        points->anchors[points->count] = set->spots[point];
        points->keys[points->count++] = stage_key(stage, site_id(points->scope, address, SITE_POINT));
    }
}

const SiteSource strewi_point_source = {prepare, .list = list};
