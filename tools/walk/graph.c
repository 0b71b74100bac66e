/* A tile's standing room as a graph. Verdicts rest on this, and not on Recast's polygons, whose simplified outlines may
 * close a passage. */
#include "tools/walk/tile.h"

#include <stdlib.h>

enum { NODE_VOXELS = 16, SEARCHED_VOXELS = 2 };

typedef struct {
    int span, x, z;
} Spot;
typedef ARRAY(Spot) Spots;

static void add_edge(Tile *tile, Graph *graph, int from, int to) {
    for (int i = graph->edges.count - 1; i >= 0 && graph->edges.items[i].from == from; i--)
        if (graph->edges.items[i].to == to)
            return;
    PUSH(tile->arena, graph->edges, (Pair){from, to});
}

/* Makes a node of all that a span is linked to in the square whose first voxel is at `left`, `top`. */
static void add_node(Tile *tile, Build build, Spot first, int left, int top, Spots *stack) {
    static const int east[4] = {-1, 0, 1, 0}, south[4] = {0, 1, 0, -1};
    const Scene *scene = tile->scene;
    const int *doors = tile->doors[build], door = doors ? doors[first.span] : 0;
    Graph *graph = &tile->graphs[build];
    int *nodes = tile->nodes[build], node = nodes[first.span] = graph->nodes.count, nearest = INT32_MAX;
    Spot middle = first;
    PUSH(tile->arena, *stack, first);
    while (stack->count) {
        Spot spot = stack->items[--stack->count];
        int distance = abs(spot.x - left - NODE_VOXELS / 2) + abs(spot.z - top - NODE_VOXELS / 2);
        if (distance < nearest) {
            nearest = distance;
            middle = spot;
        }
        for (int side = 0; side < 4; side++) {
            Spot next = {tile->spans.links[spot.span][side], spot.x + east[side], spot.z + south[side]};
            if (next.span < 0 || nodes[next.span] == node || !tile->areas[build][next.span])
                continue;
            if (nodes[next.span] >= 0) {
                add_edge(tile, graph, node, nodes[next.span]);
            } else if ((unsigned)(next.x - left) < NODE_VOXELS && (unsigned)(next.z - top) < NODE_VOXELS &&
                       (!doors || doors[next.span] == door)) {
                nodes[next.span] = node;
                PUSH(tile->arena, *stack, next);
            }
        }
    }
    Vector position = vector((float)(tile->corner.x - scene->corner.x + (middle.x + 0.5) * scene->grid.voxel),
                             (float)tile->spans.heights[middle.span] * scene->grid.layer,
                             (float)(tile->corner.z - scene->corner.z + (middle.z + 0.5) * scene->grid.voxel));
    PUSH(tile->arena, graph->nodes, (Node){position, door - 1, tile->nodes[SLIM][middle.span]});
}

static void add_square(Tile *tile, Build build, int left, int top, Spots *stack) {
    const Spans *spans = &tile->spans;
    for (int z = top; z < top + NODE_VOXELS; z++)
        for (int x = left, column = z * tile->scene->grid.width + left; x < left + NODE_VOXELS; x++, column++)
            for (int span = spans->first[column]; span < spans->first[column + 1]; span++)
                if (tile->areas[build][span] && tile->nodes[build][span] < 0)
                    add_node(tile, build, (Spot){span, x, z}, left, top, stack);
}

static void add_portals(Tile *tile, Build build, int side) {
    const Spans *spans = &tile->spans;
    int border = tile->scene->border, width = tile->scene->grid.width;
    int across = border + (side == LINK_SOUTH || side == LINK_EAST ? TILE_VOXELS - 1 : 0);
    for (int along = border; along < border + TILE_VOXELS; along++) {
        int column = side == LINK_WEST || side == LINK_EAST ? along * width + across : across * width + along;
        for (int span = spans->first[column]; span < spans->first[column + 1]; span++)
            if (tile->nodes[build][span] >= 0)
                PUSH(tile->arena, tile->portals[build][side],
                     (Portal){along, spans->heights[span], tile->nodes[build][span]});
    }
}

void strewi_tile_link(Tile *tile) {
    int border = tile->scene->border;
    Spots stack = {0};
    for (Build build = 0; build < BUILD_COUNT; build++) {
        tile->nodes[build] = strewi_resize(tile->arena, NULL, tile->spans.count + 1, sizeof(int));
        memset(tile->nodes[build], -1, (size_t)tile->spans.count * sizeof(int));
        for (int top = border; top < border + TILE_VOXELS; top += NODE_VOXELS)
            for (int left = border; left < border + TILE_VOXELS; left += NODE_VOXELS)
                add_square(tile, build, left, top, &stack);
        for (int side = 0; side < 4; side++)
            add_portals(tile, build, side);
    }
}

/* The slim node of the span nearest to a triangle's middle. */
static int node_under(const Tile *tile, const float *corners) {
    const VoxelGrid *grid = &tile->scene->grid;
    int middle[3], node = -1, nearest = grid->headroom;
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = floor_to_int((corners[axis] + corners[3 + axis] + corners[6 + axis]) / 3 /
                                    (axis == 1 ? grid->layer : grid->voxel));
    for (int z = max_int(middle[2] - SEARCHED_VOXELS, 0); z <= min_int(middle[2] + SEARCHED_VOXELS, grid->width - 1);
         z++)
        for (int x = max_int(middle[0] - SEARCHED_VOXELS, 0);
             x <= min_int(middle[0] + SEARCHED_VOXELS, grid->width - 1); x++)
            for (int span = tile->spans.first[z * grid->width + x]; span < tile->spans.first[z * grid->width + x + 1];
                 span++) {
                int distance = abs(x - middle[0]) + abs(tile->spans.heights[span] - middle[1]) + abs(z - middle[2]);
                if (tile->nodes[SLIM][span] >= 0 && distance < nearest) {
                    nearest = distance;
                    node = tile->nodes[SLIM][span];
                }
            }
    return node;
}

void strewi_tile_triangulate(Tile *tile) {
    if (!tile->graphs[SLIM].nodes.count)
        return;
    int count = tile->triangle_count = tile->recast->triangulate(tile->voxels, tile->areas[SLIM], tile->scene->border);
    tile_require(tile, count >= 0);
    tile->corners = ALLOCATE(tile->arena, float, 9 * (int64_t)count);
    tile->triangle_nodes = ALLOCATE(tile->arena, int, count);
    tile->recast->read_triangles(tile->voxels, tile->corners);
    for (int i = 0; i < count; i++)
        tile->triangle_nodes[i] = node_under(tile, tile->corners + 9 * (ptrdiff_t)i);
}
