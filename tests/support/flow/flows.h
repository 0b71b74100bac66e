/* Random flows, and a judge that rebuilds the graph from a plan's cells. It shares no code with the layout. */
#ifndef STREW_TESTS_SUPPORT_FLOW_FLOWS_H
#define STREW_TESTS_SUPPORT_FLOW_FLOWS_H

#include "tests/support/prefab_judge.h"

typedef struct {
    const char *rooms; /* as JSON, from the kit in kit.c */
    int min_count, max_count;
    int tier;      /* or -1 */
    double chance; /* 0 stands for 1 */
} TestNode;

/* Node i is called "n" and i, and the entry is in node 0. */
typedef struct {
    ARRAY(TestNode) nodes;
    Integers links; /* in pairs */
    int shortest, longest;
    int tiers; /* or 0 */
} TestFlow;

typedef enum {
    GRAPH_GRID,      /* a random tree of a square grid, and more of its edges */
    GRAPH_TRIANGLES, /* the same with one diagonal in each square */
    GRAPH_CACTUS,    /* cycles and single links that hang from any earlier node */
    GRAPH_EARS,      /* paths added round the outside, and then trees */
    GRAPH_PLANAR_KINDS,
    GRAPH_CROSSED = GRAPH_PLANAR_KINDS /* a grid with both diagonals, which is seldom planar */
} GraphKind;

/* Its nodes all have these rooms, and at most four links. */
TestFlow random_flow(Arena *arena, GraphKind kind, int nodes, int cycles, const char *rooms, uint64_t seed);
/* A ruleset, with `rest` among its sections. */
const char *flow_text(Arena *arena, const TestFlow *flow, const char *rest);

typedef struct {
    int links, corridors, corridor_cells, bends, stairs, wide_doorways;
} FlowTally;

/* Fails the test unless the cells have exactly the flow's links, of allowed lengths and between sockets that join, and
 * the plan's own list of links agrees with them. */
FlowTally judge_flow(Arena *arena, const TestFlow *flow, const Plan *plan);

/* The kit. */
typedef struct {
    int x, z, tier;
    char side;
    const char *name;
    int width;
} TestSocket;

typedef struct {
    const char *name, *cells;
    int width, depth;
    TestSocket sockets[7]; /* up to the first without a name */
} TestRoom;

/* It ends with a room without a name. */
extern const TestRoom test_rooms[];

#endif
