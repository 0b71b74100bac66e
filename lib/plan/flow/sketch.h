/* Roughly where each room goes: a drawing of the graph without crossings, with space for every room and link. */
#ifndef STREW_LIB_PLAN_FLOW_SKETCH_H
#define STREW_LIB_PLAN_FLOW_SKETCH_H

#include "lib/plan/flow/embedding.h"
#include "lib/plan/flow/springs.h"

/* Sets the spots of `springs->discs`, one for each vertex, which have their radii and tiers. `links` has a spring for
 * each edge. */
void strewi_sketch(Springs *springs, const Graph *graph, const Embedding *embedding, const Spring *links, Dice *dice);

#endif
