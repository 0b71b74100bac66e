/* The heights of the pieces of polygons. Each depends only on the ground, on its own street and on what it lies within,
 * so moving one house changes no other's. */
#include "geometry/edge_index.h"
#include "geometry/landscape/grading.h"

double strewi_outline_ground(const Outline *outline, const Shape *terrain) {
    enum { MAX_SAMPLES = 256 };
    double sum = 0;
    for (int i = 0; i < outline_edge_count(outline); i++) {
        const Segment edge = outline_edge(outline, i);
        const double length = vec2_distance(edge.from, edge.to);
        const int samples = min_int(floor_to_int(length / terrain_diagonal(terrain->terrain) / 2) + 1, MAX_SAMPLES);
        for (int j = 0; j < samples; j++)
            sum += length / samples *
                   strewi_terrain_height(terrain, vec2_between(edge.from, edge.to, (j + 0.5) / samples), NULL);
    }
    return sum / strewi_outline_length(outline);
}

typedef struct {
    const Grading *grading;
    const Shape *path;
} Street;

static double square_to_station(const void *context, int item, Vec2 spot) {
    const Street *street = context;
    const Station *station = &street->grading->stations.items[item];
    const Vec2 gap = vec2_plus(station->spot, spot, -1);
    return street->grading->lines.items[station->line].work->shape == street->path ? vec2_dot(gap, gap) : INFINITY;
}

static bool is_graded(const Grading *grading, const Shape *path) {
    for (int i = 0; i < grading->work_count; i++)
        if (grading->works[i].shape == path)
            return true;
    return false;
}

static double street_height(const Grading *grading, const Shape *path, const Outline *lot) {
    const Vec2 spot = strewi_shape_nearest(path, vec2_between(lot->points[0], lot->points[1], 0.5));
    if (!is_graded(grading, path))
        return strewi_terrain_height(grading->terrain, spot, NULL);
    const Street street = {grading, path};
    return grading->stations
        .items[strewi_tree_nearest(&grading->tree, spot, &(double){INFINITY}, square_to_station, &street)]
        .height;
}

static bool lies_within(const Outline *outline, const Shape *polygon) {
    for (int i = 0; i < outline->count; i++)
        if (!strewi_shape_contains(polygon, outline->points[i]))
            return false;
    return true;
}

/* A house on a levelled square stands on that, and a pool is sunk into it. `tree` is of the earthworks' bounds. */
static const Pad *find_pad(Grading *grading, const BoxTree *tree, int work, int piece) {
    const Earthwork *own = &grading->works[work];
    const Outline *outline = &own->shape->outlines.items[piece];
    Pad *pad = &grading->pads[work][piece];
    if (pad->is_known)
        return pad;
    const Pad *around = NULL;
    TreeSearch search = tree_search(tree, bounds_around(outline->points[0], 0));
    for (int other; !own->is_fixed && (other = strewi_tree_next(&search)) >= 0;) {
        const Shape *shape = grading->works[other].shape;
        if (other == work || shape->type != SHAPE_POLYGON || !lies_within(outline, shape))
            continue;
        const int owner = shape->index->owners[strewi_edge_nearest(shape->index, outline->points[0])];
        const int outer = shape->outlines.items[owner].piece;
        const double area = grading->pads[other][outer].area;
        if (area > pad->area && (!around || area < around->area))
            around = find_pad(grading, tree, other, outer);
    }
    pad->height = own->level + (own->is_fixed ? 0
                                : around      ? around->height
                                : own->front  ? street_height(grading, own->front, outline)
                                              : strewi_outline_ground(outline, grading->terrain));
    pad->depth = around ? around->depth + 1 : 0;
    pad->is_known = true;
    return pad;
}

void strewi_pads_find(Grading *grading) {
    Bounds *boxes = ALLOCATE(grading->arena, Bounds, grading->work_count);
    grading->pads = ALLOCATE(grading->arena, Pad *, grading->work_count);
    for (int i = 0; i < grading->work_count; i++) {
        const Shape *shape = grading->works[i].shape;
        const int count = shape->type == SHAPE_POLYGON ? shape->outlines.count : 0;
        boxes[i] = shape->bounds;
        grading->pads[i] = ALLOCATE(grading->arena, Pad, count);
        for (int j = 0; j < count; j++)
            grading->pads[i][j].area = fabs(strewi_outline_area(&shape->outlines.items[j]));
    }
    const BoxTree tree = strewi_tree_build(grading->arena, boxes, grading->work_count);
    for (int i = 0; i < grading->work_count; i++) {
        const Shape *shape = grading->works[i].shape;
        for (int j = 0; shape->type == SHAPE_POLYGON && j < shape->outlines.count; j++)
            if (shape->outlines.items[j].piece == j)
                find_pad(grading, &tree, i, j);
    }
}
