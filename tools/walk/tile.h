/* One tile of a scene: its voxels, where the agent can stand on them, and the graph of those places. */
#ifndef STREW_TOOLS_WALK_TILE_H
#define STREW_TOOLS_WALK_TILE_H

#include "tools/walk/scene.h"

/* Connected standing room in a square of a few voxels. */
typedef struct {
    Vector position; /* of a span near its middle, from the scene's corner */
    int door;        /* the lock whose door must be open to stand there, or -1 */
    int slim;        /* of a stout node, the slim one that holds it */
} Node;

typedef struct {
    int from, to;
} Pair;
typedef ARRAY(Pair) Pairs;

typedef struct {
    ARRAY(Node) nodes;
    Pairs edges;   /* each is listed one way round */
    Pairs touches; /* from a target to a node that it is reached from */
} Graph;

/* A span on the rim of a tile. */
typedef struct {
    int along, height, node;
} Portal;
typedef ARRAY(Portal) Portals;

typedef struct {
    Arena *arena;
    const Scene *scene;
    const Recast *recast;
    const TileContents *contents;
    Point corner;
    Voxels *voxels;
    Spans spans;
    /* For each build, then each span. */
    uint8_t *areas[BUILD_COUNT];
    int *doors[BUILD_COUNT]; /* a lock's index plus one, or 0; NULL if no door is near */
    int *nodes[BUILD_COUNT]; /* or -1 */

    Graph graphs[BUILD_COUNT];
    Portals portals[BUILD_COUNT][4]; /* by side, in the order of links; sorted by `along` */
    int triangle_count;
    float *corners;      /* nine for each triangle, from the tile's corner */
    int *triangle_nodes; /* slim ones, or -1 */
} Tile;

static inline void tile_require(const Tile *tile, bool has_memory) {
    if (!has_memory)
        strewi_arena_exhausted(tile->arena);
}

/* standing.c: fills the spans, and their areas and doors. */
void strewi_tile_find_standing_room(Tile *tile);

/* graph.c: fills the nodes, graphs and portals; and after that, the triangles. */
void strewi_tile_link(Tile *tile);
void strewi_tile_triangulate(Tile *tile);

/* reach.c: adds the graphs' touches. */
void strewi_tile_touch_targets(Tile *tile);

#endif
