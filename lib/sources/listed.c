#include "lib/sources/sources.h"

enum { LISTED_COLUMNS = WHOLE_SITES | COLUMN_DATA, SITES_IN_A_BUCKET = 8 };

typedef struct {
    Points points;
    Buckets buckets;
} Listed;

Points *strewi_listed_begin(Window *window, Stage *stage) {
    Listed *listed = stage->state = ALLOCATE(window->arena, Listed, 1);
    *listed = (Listed){.points = {.window = window}, {.arena = window->arena}};
    strewi_points_begin(&listed->points, stage, NULL, LISTED_COLUMNS);
    return &listed->points;
}

Site *strewi_listed_add(Points *points, Site site, uint64_t id, Pick pick) {
    const Stage *stage = points->stage;
    Site *added =
        points_add(points, stage_key(stage, id ? id : site_id(points->scope, site.address, stage->type)), pick);
    *added = site;
    memset(point_data(points, points->count - 1), 0, (size_t)points->scope->ruleset->data_names.count * sizeof(float));
    return added;
}

void strewi_listed_end(Stage *stage) {
    Listed *listed = stage->state;
    const Points *points = &listed->points;
    stage->bounds = bounds_nowhere();
    for (int i = 0; i < points->count; i++) {
        stage->bounds =
            bounds_union(stage->bounds, bounds_around(points->sites[i].anchor, points->scope->ruleset->grid.cell));
        stage_allow_for(stage, points->sites[i].flags & SITE_IS_SLOT ? points->sites[i].width / 2 : 0);
    }
    stage->density = points->count ? points->count / bounds_area(stage->bounds) : 0;
    strewi_buckets_reset(&listed->buckets, stage->bounds, 1, points->count / SITES_IN_A_BUCKET + 1);
    for (int i = points->count - 1; i >= 0; i--)
        strewi_buckets_add(&listed->buckets, i, bounds_around(points->sites[i].anchor, 0));
}

void strewi_listed_list(Points *points, Bounds region) {
    const Listed *listed = points->stage->state;
    BucketSearch search = buckets_search(&listed->buckets, region);
    strewi_points_begin(points, points->stage, NULL, LISTED_COLUMNS);
    for (int row; (row = buckets_next(&search)) >= 0;)
        if (bounds_contain(&region, listed->points.sites[row].anchor))
            strewi_points_append(points, &listed->points, row);
}

void strewi_listed_list_runs(Points *points, Bounds region) {
    const Listed *listed = points->stage->state;
    Integers *rows = &points->window->numbers;
    BucketSearch search = buckets_search(&listed->buckets, region);
    rows->count = 0;
    for (int row; (row = buckets_next(&search)) >= 0;)
        if (bounds_contain(&region, listed->points.sites[row].anchor))
            PUSH(points->window->arena, *rows, row);
    strewi_integers_sort(rows);
    strewi_points_begin(points, points->stage, NULL, LISTED_COLUMNS);
    for (int i = 0, row = 0, end = 0; i < rows->count; i++) {
        if (rows->items[i] >= end)
            strewi_run_rows(&listed->points, rows->items[i], &row, &end);
        for (; row < end; row++)
            strewi_points_append(points, &listed->points, row);
    }
}
