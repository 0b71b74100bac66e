/* Which way round a connected graph's cycles lie in the plane. */
#ifndef STREW_LIB_PLAN_FLOW_EMBEDDING_H
#define STREW_LIB_PLAN_FLOW_EMBEDDING_H

#include "lib/plan/flow/graph.h"

/* A biconnected component: one edge that is on no cycle, or cycles that share edges. */
typedef struct {
    int anchor;        /* the vertex that it hangs from */
    Integers vertices; /* its others, in an order that closes one cycle after another */
    Integers edges;
    int weight;     /* its vertices and all that hang from them */
    int generation; /* how many components lie between it and the root */
    int first_face, face_count;
    int outer_face; /* which has the anchor on it, unless this is the first component */
} Component;

typedef struct {
    int root;
    ARRAY(Component) components; /* by generation, and at each anchor the heaviest first */
    ARRAY(Integers) faces;       /* the halves round each */
    int *face_of;                /* by half */
    bool *is_crossing;           /* by edge: it is left out, as it must cross others */
} Embedding;

/* Keeps what is heavy to the outside where there is a choice, and draws among equals. An edge that is `loose`, which
 * may be NULL, is the first to be left out. */
Embedding strewi_embed(Arena *arena, const Graph *graph, const bool *loose, Dice *dice);
/* None if the graph is planar. Otherwise the five or six vertices where a least part that is not planar branches. */
Integers strewi_embedding_obstruction(Arena *arena, const Graph *graph);

/* flips.c: gathers the weights of a component's vertices in as few faces as it can. It must be the last with faces. */
void strewi_embedding_flip(Arena *arena, const Graph *graph, Embedding *embedding, const Component *component,
                           const double *weights);

#endif
