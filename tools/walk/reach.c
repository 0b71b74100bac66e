/* From which nodes of a tile each target is reached. */
#include "base/pulse.h"
#include "tools/walk/tile.h"

typedef struct {
    Point corners[3];
} Triangle;

typedef struct {
    Tile *tile;
    Bounds *run_bounds;
    int *last_zones[BUILD_COUNT]; /* for each node, the last zone that it touched, plus one */
    const Zone *zone;
    Bounds bounds;
    bool has_screens;
    ARRAY(Triangle) screens; /* of the structure and the shut doors near the zone */
} Reach;

static Point cross(Point a, Point b) {
    return triangle_normal((Point[]){{0, 0, 0}, a, b});
}

/* Moeller and Trumbore's test. Edges count, so that no line slips between two triangles. */
static bool crosses(const Triangle *triangle, Point from, Point to) {
    const double slack = 1e-6;
    Point line = point_minus(to, from), start = point_minus(from, triangle->corners[0]);
    Point first = point_minus(triangle->corners[1], triangle->corners[0]);
    Point second = point_minus(triangle->corners[2], triangle->corners[0]);
    Point normal = cross(line, second), other = cross(start, first);
    double determinant = point_dot(first, normal);
    if (fabs(determinant) < 1e-12)
        return false;
    double u = point_dot(start, normal) / determinant, v = point_dot(line, other) / determinant;
    double share = point_dot(second, other) / determinant;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && share > 0 && share < 0.99;
}

static void find_screens(Reach *reach) {
    const Tile *tile = reach->tile;
    for (int i = 0; i < tile->contents->runs.count; i++) {
        TriangleRun run = tile->contents->runs.items[i];
        const Piece *piece = &tile->scene->pieces.items[run.piece];
        if (piece->role == ROLE_PROP || !bounds_meet(reach->run_bounds[i], reach->bounds) ||
            piece == reach->zone->piece)
            continue;
        for (int index = 3 * run.first; index < 3 * (run.first + run.count); index += 3) {
            Triangle triangle;
            Bounds bounds = bounds_nowhere();
            for (int j = 0; j < 3; j++) {
                triangle.corners[j] = piece_corner(piece, &piece->mesh->primitives[run.primitive], index + j);
                bounds = bounds_union(bounds, bounds_around(vec2_of(triangle.corners[j]), 0));
            }
            if (bounds_meet(bounds, reach->bounds))
                PUSH(tile->arena, reach->screens, triangle);
        }
        strewi_pulse(tile->arena, run.count);
    }
    reach->has_screens = true;
}

static bool reaches(Reach *reach, Point feet) {
    const Zone *zone = reach->zone;
    const double height = reach->tile->scene->agent->height;
    if (zone->reach == 0) {
        Point offset = point_minus(strewi_zone_nearest(zone, feet), feet);
        return point_dot(offset, offset) < 1e-8;
    }
    Point middle = {feet.x, feet.y + height / 2, feet.z}, nearest = strewi_zone_nearest(zone, middle);
    if (vec2_distance(vec2_of(nearest), vec2_of(middle)) > zone->reach ||
        fabs(nearest.y - middle.y) > height / 2 + zone->reach)
        return false;
    if (reach->tile->scene->targets.items[zone->target].type == TARGET_DOOR)
        return true;
    /* A flat thing may lie below the bumps of its floor, so the line ends above it. */
    nearest.y = nearest.y < middle.y ? min_of(nearest.y + height / 2, middle.y) : nearest.y;
    if (!reach->has_screens)
        find_screens(reach);
    strewi_pulse(reach->tile->arena, reach->screens.count);
    for (int i = 0; i < reach->screens.count; i++)
        if (crosses(&reach->screens.items[i], middle, nearest)) {
            /* It will most likely hide the zone from the next span too. */
            Triangle screen = reach->screens.items[i];
            reach->screens.items[i] = reach->screens.items[0];
            reach->screens.items[0] = screen;
            return false;
        }
    return true;
}

static void try_column(Reach *reach, int x, int z, int mark) {
    Tile *tile = reach->tile;
    const VoxelGrid *grid = &tile->scene->grid;
    for (int span = tile->spans.first[z * grid->width + x]; span < tile->spans.first[z * grid->width + x + 1]; span++) {
        bool is_new[BUILD_COUNT];
        for (Build build = 0; build < BUILD_COUNT; build++)
            is_new[build] = tile->nodes[build][span] >= 0 && reach->last_zones[build][tile->nodes[build][span]] != mark;
        Point feet = {tile->corner.x + (x + 0.5) * grid->voxel,
                      tile->corner.y + tile->spans.heights[span] * (double)grid->layer,
                      tile->corner.z + (z + 0.5) * grid->voxel};
        if (!(is_new[SLIM] || is_new[STOUT]) || !reaches(reach, feet))
            continue;
        for (Build build = 0; build < BUILD_COUNT; build++)
            if (is_new[build]) {
                reach->last_zones[build][tile->nodes[build][span]] = mark;
                PUSH(tile->arena, tile->graphs[build].touches, (Pair){reach->zone->target, tile->nodes[build][span]});
            }
    }
}

static int voxel_at(const Scene *scene, double offset) {
    return min_int(max_int(floor_to_int(offset / scene->grid.voxel), 0), scene->grid.width - 1);
}

void strewi_tile_touch_targets(Tile *tile) {
    const Scene *scene = tile->scene;
    const TileContents *contents = tile->contents;
    Reach reach = {.tile = tile, ALLOCATE(tile->arena, Bounds, contents->runs.count)};
    for (int i = 0; contents->zones.count && i < contents->runs.count; i++) {
        const Piece *piece = &scene->pieces.items[contents->runs.items[i].piece];
        reach.run_bounds[i] = strewi_box_bounds(&piece->matrix, piece->box, NULL);
    }
    for (Build build = 0; build < BUILD_COUNT; build++)
        reach.last_zones[build] = ALLOCATE(tile->arena, int, tile->graphs[build].nodes.count);
    for (int i = 0; i < contents->zones.count; i++) {
        const Zone *zone = reach.zone = &scene->zones.items[contents->zones.items[i]];
        Bounds bounds = reach.bounds = bounds_grow(strewi_box_bounds(&zone->frame, zone->box, NULL), zone->reach);
        reach.has_screens = false;
        reach.screens.count = 0;
        int last_x = voxel_at(scene, bounds.max.x - tile->corner.x),
            last_z = voxel_at(scene, bounds.max.z - tile->corner.z);
        for (int z = voxel_at(scene, bounds.min.z - tile->corner.z); z <= last_z; z++)
            for (int x = voxel_at(scene, bounds.min.x - tile->corner.x); x <= last_x; x++)
                try_column(&reach, x, z, i + 1);
        strewi_pulse(tile->arena, 1024);
    }
}
