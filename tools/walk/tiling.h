/* The graphs of a whole scene, and playing the level on them. */
#ifndef STREW_TOOLS_WALK_TILING_H
#define STREW_TOOLS_WALK_TILING_H

#include "tools/walk/tile.h"

typedef struct {
    const Scene *scene;
    Graph graphs[BUILD_COUNT];
    ARRAY(float) corners;    /* of the navmesh's triangles, from the scene's corner */
    Integers triangle_nodes; /* slim ones */
} Tiling;

static inline Point tiling_position(const Tiling *tiling, Build build, int node) {
    return point_plus(tiling->scene->corner, tiling->graphs[build].nodes.items[node].position);
}

/* tiling.c: builds every tile, and joins their graphs. Returns false if memory ran out or `progress` said to stop. */
bool strewi_tiling_build(Tiling *tiling, Diagnostics *diagnostics, const StrewWalkOptions *options);

enum { UNREACHED = -2, SEEDED = -1 };

/* What the slim agent did not get to. */
typedef struct {
    int target;
    bool is_late; /* a key that it got to, but only through the key's own door */
} Miss;

/* How the stout agent got behind a shut door. */
typedef struct {
    int lock;
    Integers way; /* its nodes */
    int leak;     /* the first step after the last that was on the floor of an opened region */
} Bypass;

typedef struct {
    const int *from; /* for each slim node, the one that it was reached from; or UNREACHED or SEEDED */
    int goal_count;
    ARRAY(Miss) misses;
    ARRAY(Bypass) bypasses;
} Verdict;

/* play.c */
Verdict strewi_play(const Tiling *tiling);

/* faults.c: puts a verdict into words, which live in `arena`. */
void strewi_describe_faults(Arena *arena, const Tiling *tiling, const Verdict *verdict, Walk *walk);

#endif
