/* Sizes the voxels, and sorts the scene into tiles. */
#include "tools/walk/scene.h"

#include "base/pulse.h"

#include <assert.h>

enum { MAX_TILES = 8192, MAX_TRIANGLES = 1000000000, MAX_HEADROOM = 200 };
/* In voxels. A triangle fills each voxel that it touches, which can bring an obstacle nearer by a diagonal, and Recast
 * counts distances from the last free voxel. */
#define VOXEL_LOSS 2.42
/* Recast's distances are up to this much too long, between the axes and the diagonals. */
#define DISTANCE_ERROR 1.12
/* Metres. The cook measures headroom from the tier, if the floor is no thicker than this. */
#define THIN_FLOOR 0.05
#define DEFAULT_RADIUS (5 + VOXEL_LOSS)

static bool size_voxels(Scene *scene, Diagnostics *diagnostics, double voxel) {
    double radius = scene->agent->radius;
    if (voxel != 0 && !(voxel >= radius / 40 && voxel <= radius / 4))
        return strewi_error(diagnostics, NOWHERE, "a voxel must be from %s to %s m wide, for an agent of radius %s m",
                            NUMBER_TEXT(radius / 40), NUMBER_TEXT(radius / 4), NUMBER_TEXT(radius));
    double voxels = voxel > 0 ? radius / voxel : DEFAULT_RADIUS;
    scene->grid.voxel = (float)(radius / voxels);
    scene->radius = floor_to_int(voxels);
    scene->radii[SLIM] = floor_to_int(voxels - VOXEL_LOSS + 1e-6);
    scene->radii[STOUT] = floor_to_int(DISTANCE_ERROR * voxels + 0.5);
    /* A span depends on the edges within the agent's radius, and those on the cracks and slopes near them. */
    scene->border = scene->radii[STOUT] + scene->radius + 3;
    scene->grid.width = TILE_VOXELS + 2 * scene->border;
    return true;
}

static void size_layers(Scene *scene, Range heights) {
    const Agent *agent = scene->agent;
    double layer = max_of(min_of(agent->step / 16, agent->height / 72), agent->height / MAX_HEADROOM), sine, cosine;
    layer = max_of(layer, (heights.max - heights.min + 4 * max_of(scene->layout->height, agent->height)) / MAX_LAYERS);
    scene->grid.layer = (float)layer;
    /* Tops are rounded up and undersides down, and a floor at a round height should not lie between two layers. */
    scene->grid.climb = floor_to_int(agent->step / layer + 1 - 1e-6);
    scene->grid.headroom =
        max_int(floor_to_int((agent->height - min_of(THIN_FLOOR, agent->height / 10)) / layer) - 2, 3);
    scene->corner.y = (heights.min + heights.max - (MAX_LAYERS + 0.74) * layer) / 2;
    sine_and_cosine(agent->slope, &sine, &cosine);
    scene->max_rise = sine / cosine * scene->grid.voxel / layer;
    scene->min_level = cosine - 1e-4;
}

/* The plan and all that is sought, with enough ground round them to walk round the outside. Returns their heights. */
static Range find_bounds(Scene *scene) {
    const LevelLayout *layout = scene->layout;
    Bounds bounds = bounds_nowhere();
    Range heights = {INFINITY, -INFINITY};
    for (int i = 0; i < (layout->junctions ? layout->cell_count : 2); i++) {
        Point point = layout_position(layout, layout->junctions ? i : i * (layout->cell_count - 1));
        bounds = bounds_union(bounds, bounds_around(vec2_of(point), plan_widest_side(scene->plan) / 2));
        heights = (Range){min_of(heights.min, point.y), max_of(heights.max, point.y)};
    }
    bounds = bounds_union(bounds, scene->town);
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count; piece++) {
        Range own;
        bounds = bounds_union(bounds, strewi_box_bounds(&piece->matrix, piece->box, &own));
        heights = (Range){min_of(heights.min, own.min), max_of(heights.max, own.min)};
    }
    scene->bounds = bounds_grow(bounds, 10 * scene->agent->radius);
    return heights;
}

static bool count_tiles(Scene *scene, Diagnostics *diagnostics) {
    Bounds *bounds = &scene->bounds;
    double size = TILE_VOXELS * (double)scene->grid.voxel;
    double width = bounds->max.x - bounds->min.x, depth = bounds->max.z - bounds->min.z;
    double columns = floor(width / size) + 1, rows = floor(depth / size) + 1;
    if (!(columns * rows * scene->layout->tiers <= MAX_TILES))
        return strewi_error(diagnostics, NOWHERE,
                            "this level is too large to walk: %s by %s m on %d tier%s makes %s tiles of %s m, and the "
                            "limit is %d; walk a smaller layout, or use larger voxels",
                            NUMBER_TEXT(floor(width)), NUMBER_TEXT(floor(depth)), scene->layout->tiers,
                            scene->layout->tiers == 1 ? "" : "s", NUMBER_TEXT(columns * rows * scene->layout->tiers),
                            NUMBER_TEXT(floor(size * 10 + 0.5) / 10), MAX_TILES);
    scene->columns = (int)columns;
    scene->rows = (int)rows;
    scene->corner.x = bounds->min.x;
    scene->corner.z = bounds->min.z;
    *bounds = bounds_grow((Bounds){bounds->min, {bounds->min.x + columns * size, bounds->min.z + rows * size}},
                          scene->border * (double)scene->grid.voxel);
    scene->tiles = ALLOCATE(scene->arena, TileContents, (int64_t)scene->columns * scene->rows);
    return true;
}

Point strewi_tile_corner(const Scene *scene, int tile) {
    int x = tile % scene->columns * TILE_VOXELS - scene->border,
        z = tile / scene->columns * TILE_VOXELS - scene->border;
    return (Point){scene->corner.x + x * (double)scene->grid.voxel, scene->corner.y,
                   scene->corner.z + z * (double)scene->grid.voxel};
}

/* Both ends are included. */
typedef struct {
    int first_x, first_z, last_x, last_z;
} TileRange;

static TileRange tiles_under(const Scene *scene, Bounds bounds) {
    double size = TILE_VOXELS * (double)scene->grid.voxel;
    bounds = bounds_grow(bounds, scene->border * (double)scene->grid.voxel);
    return (TileRange){max_int(floor_to_int((bounds.min.x - scene->corner.x) / size), 0),
                       max_int(floor_to_int((bounds.min.z - scene->corner.z) / size), 0),
                       min_int(floor_to_int((bounds.max.x - scene->corner.x) / size), scene->columns - 1),
                       min_int(floor_to_int((bounds.max.z - scene->corner.z) / size), scene->rows - 1)};
}

/* Returns how many triangles that adds to all tiles. */
static int64_t add_run(Scene *scene, TriangleRun run, TileRange range) {
    int64_t added = 0;
    for (int z = range.first_z; z <= range.last_z; z++)
        for (int x = range.first_x; x <= range.last_x; x++, added += run.count) {
            TileContents *tile = &scene->tiles[z * scene->columns + x];
            RESERVE(scene->arena, tile->runs, tile->runs.count + 1);
            assert(tile->runs.items);
            TriangleRun *last = &tile->runs.items[max_int(tile->runs.count - 1, 0)];
            if (tile->runs.count && last->piece == run.piece && last->primitive == run.primitive &&
                last->first + last->count == run.first)
                last->count += run.count;
            else
                tile->runs.items[tile->runs.count++] = run;
        }
    strewi_pulse(scene->arena, 8);
    return added;
}

/* A piece that covers many tiles, such as a town's paving, is sorted triangle by triangle. */
static int64_t sort_piece(Scene *scene, int index) {
    const Piece *piece = &scene->pieces.items[index];
    TileRange range = tiles_under(scene, strewi_box_bounds(&piece->matrix, piece->box, NULL));
    bool is_large = range.last_x > range.first_x + 1 || range.last_z > range.first_z + 1;
    int64_t added = 0;
    for (int i = 0; i < piece->mesh->primitive_count; i++) {
        const KitPrimitive *primitive = &piece->mesh->primitives[i];
        int count = primitive->corners == 3 ? primitive->index_count / 3 : 0;
        if (count && !is_large)
            added += add_run(scene, (TriangleRun){index, i, 0, count}, range);
        for (int triangle = 0; is_large && triangle < count; triangle++) {
            Bounds bounds = bounds_nowhere();
            for (int j = 0; j < 3; j++)
                bounds =
                    bounds_union(bounds, bounds_around(vec2_of(piece_corner(piece, primitive, 3 * triangle + j)), 0));
            added += add_run(scene, (TriangleRun){index, i, triangle, 1}, tiles_under(scene, bounds));
        }
    }
    return added;
}

static bool sort_into_tiles(Scene *scene, Diagnostics *diagnostics) {
    int64_t triangles = 0;
    for (int i = 0; i < scene->pieces.count; i++)
        if (scene->pieces.items[i].mesh && scene->pieces.items[i].role &&
            (triangles += sort_piece(scene, i)) > MAX_TRIANGLES)
            return strewi_error(diagnostics, NOWHERE,
                                "this level is too large to walk: its tiles hold over %d solid triangles; walk a "
                                "smaller layout",
                                MAX_TRIANGLES);
    for (int i = 0; i < scene->zones.count; i++) {
        const Zone *zone = &scene->zones.items[i];
        TileRange range =
            tiles_under(scene, bounds_grow(strewi_box_bounds(&zone->frame, zone->box, NULL), zone->reach));
        for (int z = range.first_z; z <= range.last_z; z++)
            for (int x = range.first_x; x <= range.last_x; x++)
                PUSH(scene->arena, scene->tiles[z * scene->columns + x].zones, i);
    }
    return true;
}

bool strewi_scene_build(Scene *scene, Diagnostics *diagnostics, const WalkRequest *request) {
    const Ruleset *ruleset = scene->ruleset = request->ruleset;
    scene->plan = request->plan;
    scene->layout = &request->level->layout;
    scene->agent = &ruleset->agent;
    if (scene->layout->junctions && only_terrain(ruleset) >= 0)
        scene->terrain = &scene->plan->shapes[only_terrain(ruleset)];
    scene->town = bounds_nowhere();
    for (int i = 0; scene->layout->junctions && i < 2; i++) {
        const Shape *shape = &scene->plan->shapes[i ? ruleset->blocks_shape : ruleset->streets_shape];
        scene->town = shape->outlines.count ? bounds_union(scene->town, shape->bounds) : scene->town;
    }
    if (!size_voxels(scene, diagnostics, request->options.voxel))
        return false;
    strewi_scene_add_sought(scene, request);
    size_layers(scene, find_bounds(scene));
    if (!count_tiles(scene, diagnostics))
        return false;
    strewi_scene_find_ways(scene);
    strewi_scene_add_solids(scene, request);
    strewi_scene_add_stand_ins(scene);
    strewi_scene_add_targets(scene);
    return sort_into_tiles(scene, diagnostics);
}
