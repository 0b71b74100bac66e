/* Where the agent can stand. Recast finds the tops of solids that have headroom, links those that are within a step of
 * each other, and takes the agent's radius off every edge. Cracks and slopes are judged here, at the agent's own scale:
 * Recast would take each groove in a floor for a cliff. */
#include "base/pulse.h"
#include "tools/walk/tile.h"

#include <stdlib.h>

enum { BATCH_TRIANGLES = 256, GROUND_VOXELS = 8, NO_LOCK = -1 };

typedef struct {
    Tile *tile;
    Voxels *voxels;
    int count;
    float corners[BATCH_TRIANGLES][3][3];
    uint8_t areas[BATCH_TRIANGLES];
} Batch;

static void flush(Batch *batch) {
    Tile *tile = batch->tile;
    tile_require(tile,
                 tile->recast->add_triangles(batch->voxels, &batch->corners[0][0][0], batch->areas, batch->count));
    strewi_pulse(tile->arena, 64 * (int64_t)batch->count);
    batch->count = 0;
}

/* Either face of a triangle carries the agent, as kits have sheets, and mirrors turn them over. */
static void add_triangle(Batch *batch, const Point corners[3]) {
    const Tile *tile = batch->tile;
    Point normal = triangle_normal(corners);
    for (int i = 0; i < 3; i++) {
        Point local = point_minus(corners[i], tile->corner);
        /* Recast turns these into ints, and no level has a real triangle so far from its tile. */
        if (!(fabs(local.x) + fabs(local.y) + fabs(local.z) <
              1e8 * min_of(tile->scene->grid.voxel, tile->scene->grid.layer)))
            return;
        memcpy(batch->corners[batch->count][i], (float[]){(float)local.x, (float)local.y, (float)local.z},
               3 * sizeof(float));
    }
    bool is_steep = fabs(normal.y) <= tile->scene->min_level * sqrt(point_dot(normal, normal));
    batch->areas[batch->count++] = is_steep ? AREA_STEEP : AREA_GROUND;
    if (batch->count == BATCH_TRIANGLES)
        flush(batch);
}

static void add_town_ground(Batch *batch) {
    const Tile *tile = batch->tile;
    const Scene *scene = tile->scene;
    int stride = scene->terrain ? GROUND_VOXELS : scene->grid.width;
    double size = stride * (double)scene->grid.voxel;
    for (int z = 0; z * stride < scene->grid.width; z++)
        for (int x = 0; x * stride < scene->grid.width; x++) {
            Point corners[4];
            for (int i = 0; i < 4; i++) {
                Vec2 spot = {tile->corner.x + (x + (i & 1)) * size, tile->corner.z + (z + (i >> 1)) * size};
                corners[i] = (Point){spot.x, strewi_town_ground(scene, spot), spot.z};
            }
            add_triangle(batch, corners);
            add_triangle(batch, corners + 1);
        }
}

/* Of one lock's leaves, or of all that stays. They last as long as `arena`. */
static Voxels *make_voxels(Tile *tile, Arena *arena, int lock) {
    const Scene *scene = tile->scene;
    Batch *batch = ALLOCATE(arena, Batch, 1);
    batch->tile = tile;
    batch->voxels = tile->recast->create(&scene->grid);
    tile_require(tile, batch->voxels);
    strewi_arena_defer(arena, tile->recast->destroy, batch->voxels);
    if (scene->layout->junctions && lock == NO_LOCK)
        add_town_ground(batch);
    for (int i = 0; i < tile->contents->runs.count; i++) {
        TriangleRun run = tile->contents->runs.items[i];
        const Piece *piece = &scene->pieces.items[run.piece];
        const KitPrimitive *primitive = &piece->mesh->primitives[run.primitive];
        if ((piece->role == ROLE_LEAF ? piece->lock : NO_LOCK) != lock)
            continue;
        for (int index = 3 * run.first; index < 3 * (run.first + run.count); index += 3)
            add_triangle(batch,
                         (Point[]){piece_corner(piece, primitive, index), piece_corner(piece, primitive, index + 1),
                                   piece_corner(piece, primitive, index + 2)});
    }
    flush(batch);
    return batch->voxels;
}

static void find_spans(Tile *tile) {
    int count = tile->recast->find_spans(tile->voxels), width = tile->scene->grid.width;
    tile_require(tile, count >= 0);
    Spans *spans = &tile->spans;
    spans->first = strewi_resize(tile->arena, spans->first, (int64_t)width * width + 1, sizeof(int));
    spans->heights = strewi_resize(tile->arena, spans->heights, count + 1, sizeof(int));
    spans->links = strewi_resize(tile->arena, spans->links, count + 1, sizeof *spans->links);
    spans->areas = strewi_resize(tile->arena, spans->areas, count + 1, 1);
    tile->recast->read_spans(tile->voxels, spans);
}

static bool has_span_near(const Tile *tile, int column, int height) {
    for (int span = tile->spans.first[column]; span < tile->spans.first[column + 1]; span++)
        if (abs(tile->spans.heights[span] - height) <= tile->scene->grid.climb)
            return true;
    return false;
}

/* Fills a crack beside a span if it is no wider than the agent's radius. Returns whether it did. */
static bool bridge(Tile *tile, int x, int z, int height, bool southwards) {
    const VoxelGrid *grid = &tile->scene->grid;
    int east = !southwards, south = southwards, width = 1;
    for (;; width++) {
        int far_x = x + east * width, far_z = z + south * width;
        if (far_x == grid->width || far_z == grid->width)
            return false;
        if (has_span_near(tile, far_z * grid->width + far_x, height))
            break;
        if (width > tile->scene->radius ||
            !tile->recast->is_clear(tile->voxels, far_x, far_z, height - grid->climb, height + grid->headroom))
            return false;
    }
    for (int i = 1; i < width; i++)
        tile_require(tile, tile->recast->add_ground(tile->voxels, x + east * i, z + south * i, height));
    return width > 1;
}

static bool bridge_cracks(Tile *tile) {
    const Spans *spans = &tile->spans;
    bool bridged = false;
    for (int z = 0, column = 0, width = tile->scene->grid.width; z < width; z++)
        for (int x = 0; x < width; x++, column++)
            for (int span = spans->first[column]; span < spans->first[column + 1]; span++) {
                if (spans->links[span][LINK_EAST] < 0)
                    bridged |= bridge(tile, x, z, spans->heights[span], false);
                if (spans->links[span][LINK_SOUTH] < 0)
                    bridged |= bridge(tile, x, z, spans->heights[span], true);
            }
    return bridged;
}

/* Follows links both ways along an axis, for the agent's radius or while the spans are steep. Returns the height
 * between the two ends. */
static int measure_rise(const Tile *tile, int span, int axis, bool only_steep, int *length) {
    const Spans *spans = &tile->spans;
    int ends[2] = {span, span};
    *length = 0;
    for (int end = 0; end < 2; end++)
        for (int i = 0; i < tile->scene->radius; i++, ++*length) {
            int next = spans->links[ends[end]][axis + 2 * end];
            if (next < 0 || (only_steep && spans->areas[next] != AREA_STEEP))
                break;
            ends[end] = next;
        }
    return abs(spans->heights[ends[0]] - spans->heights[ends[1]]);
}

/* Steep faces stop the agent if together they are higher than a step, or as wide as it is. Level treads stop it if they
 * rise by more than a step above the steepest slope. */
static bool is_too_steep(const Tile *tile, int span) {
    const Scene *scene = tile->scene;
    const Spans *spans = &tile->spans;
    int length, width = 0;
    for (int axis = 0; axis < 2; axis++) {
        if (spans->areas[span] == AREA_STEEP) {
            if (measure_rise(tile, span, axis, true, &length) > scene->grid.climb)
                return true;
            width += length;
        }
        int next = spans->links[span][axis];
        if (next >= 0 && abs(spans->heights[next] - spans->heights[span]) > scene->max_rise &&
            measure_rise(tile, span, axis, false, &length) > scene->grid.climb + scene->max_rise * length + 1)
            return true;
    }
    return width == 4 * scene->radius;
}

static uint8_t *erode(const Tile *tile, Arena *arena, const uint8_t *areas, Build build) {
    uint8_t *eroded = strewi_copy(arena, areas, (size_t)tile->spans.count);
    tile_require(tile, tile->recast->erode(tile->voxels, eroded, tile->scene->radii[build]));
    return eroded;
}

/* Marks the standing room that a shut door takes away. What two doors take is never used. */
static void mark_door(Tile *tile, const uint8_t *open, int lock) {
    const VoxelGrid *grid = &tile->scene->grid;
    const Spans *spans = &tile->spans;
    Arena *arena = strewi_arena_create(tile->arena);
    const Voxels *leaves = make_voxels(tile, arena, lock);
    uint8_t *shut = strewi_copy(arena, open, (size_t)spans->count);
    for (int z = 0, column = 0; z < grid->width; z++)
        for (int x = 0; x < grid->width; x++, column++)
            for (int span = spans->first[column]; span < spans->first[column + 1]; span++)
                if (!tile->recast->is_clear(leaves, x, z, spans->heights[span] + grid->climb,
                                            spans->heights[span] + grid->headroom))
                    shut[span] = AREA_NONE;
    for (Build build = 0; build < BUILD_COUNT; build++) {
        const uint8_t *left = erode(tile, arena, shut, build);
        int *doors = tile->doors[build] =
            tile->doors[build] ? tile->doors[build] : ALLOCATE(tile->arena, int, spans->count);
        for (int span = 0; span < spans->count; span++)
            if (tile->areas[build][span] && !left[span]) {
                tile->areas[build][span] = doors[span] ? AREA_NONE : AREA_DOOR;
                doors[span] = lock + 1;
            }
    }
    strewi_arena_destroy(arena);
}

void strewi_tile_find_standing_room(Tile *tile) {
    tile->voxels = make_voxels(tile, tile->arena, NO_LOCK);
    find_spans(tile);
    /* The second round fills the holes where two cracks cross. */
    for (int round = 0; round < 2 && bridge_cracks(tile); round++)
        find_spans(tile);
    uint8_t *open = ALLOCATE(tile->arena, uint8_t, tile->spans.count);
    for (int span = 0; span < tile->spans.count; span++)
        open[span] = is_too_steep(tile, span) ? AREA_NONE : AREA_GROUND;
    for (Build build = 0; build < BUILD_COUNT; build++)
        tile->areas[build] = erode(tile, tile->arena, open, build);
    Table marked = {0};
    for (int i = 0; i < tile->contents->runs.count; i++) {
        const Piece *piece = &tile->scene->pieces.items[tile->contents->runs.items[i].piece];
        uint64_t hash = hash_mix((uint64_t)piece->lock);
        if (piece->role == ROLE_LEAF && table_get(&marked, hash) < 0) {
            strewi_table_set(tile->arena, &marked, hash, 0);
            mark_door(tile, open, piece->lock);
        }
    }
}
