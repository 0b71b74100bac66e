/* Undirected graphs. Each edge is two halves, 2 * edge + end, and a half leads away from the vertex at that end. */
#ifndef STREW_LIB_PLAN_FLOW_GRAPH_H
#define STREW_LIB_PLAN_FLOW_GRAPH_H

#include "base/arena.h"
#include "base/hash.h"

typedef struct {
    int count;      /* of vertices */
    Integers tails; /* the vertex of each half */
    int *firsts;    /* for each vertex and one more, where its halves start in `halves` */
    int *halves;
} Graph;

static inline int graph_edge_count(const Graph *graph) {
    return graph->tails.count / 2;
}

static inline int graph_tail(const Graph *graph, int half) {
    return graph->tails.items[half];
}

static inline int graph_head(const Graph *graph, int half) {
    return graph->tails.items[half ^ 1];
}

/* These two need the graph to be indexed. */
static inline int graph_degree(const Graph *graph, int vertex) {
    return graph->firsts[vertex + 1] - graph->firsts[vertex];
}

static inline int graph_half(const Graph *graph, int vertex, int index) {
    return graph->halves[graph->firsts[vertex] + index];
}

void strewi_graph_add(Arena *arena, Graph *graph, int from, int to);
/* Call it once all edges are added. */
void strewi_graph_index(Arena *arena, Graph *graph);
/* The vertices that can be reached from `first`, nearest first, without those that are `barred`, which may be NULL. */
Integers strewi_graph_reach(Arena *arena, const Graph *graph, int first, const bool *barred);
/* The vertices of a shortest cycle through one, in order; none if it is on no cycle. */
Integers strewi_graph_cycle(Arena *arena, const Graph *graph, int vertex);

/* The draws of a search, which are keyed by their turn. */
typedef struct {
    uint64_t channel, turn;
} Dice;

static inline uint64_t dice_bits(Dice *dice) {
    return hash_join(dice->channel, dice->turn++);
}

static inline int dice_index(Dice *dice, int count) {
    return index_of(dice_bits(dice), count);
}

static inline double dice_unit(Dice *dice) {
    return unit_of(dice_bits(dice));
}

#endif
