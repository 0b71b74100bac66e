/* A prefab in each of its orientations, as rows of bits and a list of the places where a link may leave it. */
#ifndef STREW_LIB_PLAN_FLOW_POSES_H
#define STREW_LIB_PLAN_FLOW_POSES_H

#include "lib/plan/prefab/prefab.h"

/* A socket, or an outer side of a room that has none. Its cell counts from the pose's north-west corner. */
typedef struct {
    const Socket *socket; /* or NULL */
    Cell cell;            /* of a wide one, the northmost or westmost */
    uint8_t direction, climbs_towards;
    uint8_t cost; /* a door looks best in the middle of its wall, and worst in a corner */
    int width;
} Port;

/* A word of a pose's rows has so many cells, so that it can be shifted within a byte. */
enum { POSE_WORD_CELLS = 56 };

typedef struct {
    uint64_t cells;
    Cell first;
} PoseWord;

typedef struct {
    int width, depth;
    ARRAY(PoseWord) words; /* all that it claims */
    ARRAY(Port) ports;
    int orientations[ORIENTATION_COUNT], orientation_count; /* that all have these cells and ports */
} Pose;

typedef struct {
    const Prefab *prefab;
    Pose items[ORIENTATION_COUNT];
    int count;
    int port_count;
    int lowest_floor, highest_floor;
    uint64_t names; /* of its sockets */
    bool has_side_port, has_hatch;
} Poses;

Poses strewi_poses_find(Arena *arena, const Prefab *prefab);

static inline Cell cell_plus(Cell a, Cell b) {
    return (Cell){a.x + b.x, a.z + b.z, a.tier + b.tier};
}

#endif
