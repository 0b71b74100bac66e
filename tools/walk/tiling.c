/* Tiles are built on any thread, and joined in reading order. Only their graphs are kept. */
#include "tools/walk/tiling.h"

#include "base/parallel.h"
#include "base/pulse.h"

#include <stdlib.h>

typedef struct {
    Tile tile; /* its arena is a root, or NULL */
    const Lookout *lookout;
    int index;
    bool has_navmesh, is_built;
} Slot;

typedef struct {
    Tiling *tiling;
    const StrewWalkOptions *options;
    Slot *slots;
    int slot_count;
    const Tile *finished;
    int done;
    Portals (*southern)[BUILD_COUNT]; /* of the last tile in each column */
    Portals eastern[BUILD_COUNT];     /* of the last tile */
    Lookout lookout;
    bool is_exhausted;
} Tiler;

static void build_tile(void *context) {
    Slot *slot = context;
    Tile *tile = &slot->tile;
    if (!tile->contents->runs.count && !tile->scene->layout->junctions)
        return;
    strewi_tile_find_standing_room(tile);
    strewi_tile_link(tile);
    strewi_tile_touch_targets(tile);
    if (slot->has_navmesh)
        strewi_tile_triangulate(tile);
}

static bool tile_goes_on(void *context) {
    const Slot *slot = context;
    return strewi_lookout_goes_on(slot->lookout, slot->index);
}

static void build_unless_stopped(void *context) {
    Slot *slot = context;
    slot->is_built = strewi_with_pulse(slot->tile.arena, build_tile, tile_goes_on, slot);
}

static void make_tile(void *context, int thread, int index, int64_t job) {
    (void)thread;
    const Tiler *tiler = context;
    const Scene *scene = tiler->tiling->scene;
    Slot *slot = &tiler->slots[index];
    strewi_arena_destroy(slot->tile.arena);
    *slot = (Slot){{strewi_arena_create(NULL), scene, strewi_recast(), &scene->tiles[job],
                    .corner = strewi_tile_corner(scene, (int)job)},
                   &tiler->lookout,
                   index,
                   tiler->options->navmesh,
                   false};
    if (slot->tile.arena)
        strewi_arena_try(slot->tile.arena, build_unless_stopped, slot);
}

/* `own` counts its nodes from `first`. */
static void join_portals(const Scene *scene, Graph *graph, const Portals *known, const Portals *own, int first) {
    Pair last = {-1, -1};
    for (int i = 0, start = 0; i < own->count; i++) {
        Portal portal = own->items[i];
        while (start < known->count && known->items[start].along < portal.along)
            start++;
        for (int j = start; j < known->count && known->items[j].along == portal.along; j++) {
            Pair edge = {known->items[j].node, first + portal.node};
            if (abs(known->items[j].height - portal.height) <= scene->grid.climb &&
                (edge.from != last.from || edge.to != last.to))
                PUSH(scene->arena, graph->edges, last = edge);
        }
    }
}

static void keep_portals(Arena *arena, Portals *kept, const Portals *own, int first) {
    kept->count = 0;
    for (int i = 0; i < own->count; i++)
        PUSH(arena, *kept, (Portal){own->items[i].along, own->items[i].height, first + own->items[i].node});
}

static void add_graph(Tiler *tiler, Build build, int first_slim) {
    const Scene *scene = tiler->tiling->scene;
    const Graph *own = &tiler->finished->graphs[build];
    const Portals *portals = tiler->finished->portals[build];
    Graph *graph = &tiler->tiling->graphs[build];
    int first = graph->nodes.count, column = tiler->done % scene->columns;
    for (int i = 0; i < own->nodes.count; i++) {
        Node node = own->nodes.items[i];
        node.slim = node.slim < 0 ? -1 : first_slim + node.slim;
        PUSH(scene->arena, graph->nodes, node);
    }
    for (int i = 0; i < own->edges.count; i++)
        PUSH(scene->arena, graph->edges, (Pair){first + own->edges.items[i].from, first + own->edges.items[i].to});
    for (int i = 0; i < own->touches.count; i++)
        PUSH(scene->arena, graph->touches, (Pair){own->touches.items[i].from, first + own->touches.items[i].to});
    if (column)
        join_portals(scene, graph, &tiler->eastern[build], &portals[LINK_WEST], first);
    join_portals(scene, graph, &tiler->southern[column][build], &portals[LINK_NORTH], first);
    keep_portals(scene->arena, &tiler->eastern[build], &portals[LINK_EAST], first);
    keep_portals(scene->arena, &tiler->southern[column][build], &portals[LINK_SOUTH], first);
}

static void add_tile(void *context) {
    Tiler *tiler = context;
    Tiling *tiling = tiler->tiling;
    const Tile *tile = tiler->finished;
    Arena *arena = tiling->scene->arena;
    int first_slim = tiling->graphs[SLIM].nodes.count;
    for (Build build = 0; build < BUILD_COUNT; build++)
        add_graph(tiler, build, first_slim);
    Point offset = point_minus(tile->corner, tiling->scene->corner);
    const float shifts[3] = {(float)offset.x, 0, (float)offset.z};
    for (int i = 0; i < tile->triangle_count; i++) {
        if (tile->triangle_nodes[i] < 0)
            continue;
        PUSH(arena, tiling->triangle_nodes, first_slim + tile->triangle_nodes[i]);
        for (int j = 0; j < 9; j++)
            PUSH(arena, tiling->corners, tile->corners[9 * i + j] + shifts[j % 3]);
    }
}

static bool report_progress(void *context) {
    const Tiler *tiler = context;
    const Scene *scene = tiler->tiling->scene;
    return !tiler->options->progress ||
           tiler->options->progress(tiler->options->context, (double)tiler->done / scene->columns / scene->rows);
}

static bool take_tile(void *context, int slot, int64_t job) {
    (void)job;
    Tiler *tiler = context;
    tiler->finished = &tiler->slots[slot].tile;
    tiler->is_exhausted =
        !tiler->slots[slot].is_built || !strewi_arena_try(tiler->tiling->scene->arena, add_tile, tiler);
    tiler->done++;
    return !tiler->is_exhausted && report_progress(tiler);
}

bool strewi_tiling_build(Tiling *tiling, Diagnostics *diagnostics, const StrewWalkOptions *options) {
    const Scene *scene = tiling->scene;
    int threads = options->threads > 0 ? min_int(options->threads, MAX_THREADS) : strewi_core_count();
    Tiler tiler = {tiling, options, .slot_count = threads * SLOTS_FOR_EACH_THREAD,
                   .lookout = {.goes_on = report_progress}};
    tiler.slots = ALLOCATE(scene->arena, Slot, tiler.slot_count);
    tiler.southern = strewi_allocate(scene->arena, scene->columns, sizeof *tiler.southern);
    const Jobs jobs = {&tiler, (int64_t)scene->columns * scene->rows, make_tile, take_tile};
    bool is_done = strewi_parallel_with_lookout(threads, &jobs, &tiler.lookout);
    for (int i = 0; i < tiler.slot_count; i++)
        strewi_arena_destroy(tiler.slots[i].tile.arena);
    diagnostics->out_of_memory |= tiler.is_exhausted;
    return is_done;
}
