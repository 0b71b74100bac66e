/* A flow's graph as it lies on the level, for the plan and the viewer to draw. */
#ifndef STREW_LEVEL_FLOW_GRAPH_H
#define STREW_LEVEL_FLOW_GRAPH_H

#include "level/level.h"

/* Of several doors on a link, the later kind counts. */
typedef enum { WAY_OPEN, WAY_LOCKED, WAY_SHORTCUT, WAY_SECRET, WAY_KIND_COUNT } WayKind;

extern const char *const strewi_way_names[WAY_KIND_COUNT];

typedef struct {
    const char *label; /* its node's name, and in a row of rooms its number from 1 */
    int cell;          /* the one nearest its room's middle */
} FlowNode;

typedef struct {
    WayKind kind;
    int nodes[2];
    Integers cells; /* from one node's cell to the other's, where the way turns or changes its tier */
} FlowWay;

/* A node for each room and a way for each of the layout's `room_links`. Other layouts have none. */
typedef struct {
    ARRAY(FlowNode) nodes;
    ARRAY(FlowWay) ways;
} FlowGraph;

FlowGraph strewi_flow_graph(Arena *arena, const LevelLayout *layout);

#endif
