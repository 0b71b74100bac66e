/* Putting a graph's rooms and links on cells. */
#ifndef STREW_LIB_PLAN_FLOW_SEARCH_H
#define STREW_LIB_PLAN_FLOW_SEARCH_H

#include "base/heap.h"
#include "lib/plan/flow/board.h"

typedef struct {
    Stand stand;
    int choice;   /* the one of its node's rooms that it has drawn, and takes if it can */
    Vec2 spot;    /* of its middle in the sketch */
    int tier;     /* that it keeps to if it can */
    int rank;     /* in the order of placing */
    int hanging;  /* it and all beyond it, if only its first link leads there; else 0 */
    int failures; /* how often it found no place */
    int lifts;    /* how often it was taken back */
} SearchRoom;

typedef struct {
    const Port *ports[2]; /* while only one room is placed, the port that it keeps free for this link */
    Integers cells;       /* a corridor from its first room to its second, and then any that widen it */
    int length;           /* of the former */
    bool needs_stairs;
} SearchLink;

enum { MAX_FLOODS = 24 };

typedef struct {
    Arena *arena; /* of one attempt */
    const Flow *flow;
    const RoomGraph *graph;
    Dice dice;
    Board board;
    SearchRoom *rooms;
    SearchLink *links;
    Flood floods[MAX_FLOODS];
    Integers costs, picks; /* scratch for place.c */
    ARRAY(struct Want) wants;
} Search;

/* place.c: puts a room near its spot, with its links to the rooms that are placed. Returns false if it found no place.
 */
bool strewi_search_place(Search *search, int room);
/* Takes a room back, with its links. */
void strewi_search_lift(Search *search, int room);

/* search.c: fills `search`, whose memory is under `arena`. Returns false after an error. */
bool strewi_flow_search(Plan *plan, Arena *arena, const Flow *flow, const RoomGraph *graph, Search *search);

static inline Vec2 stand_middle(const Stand *stand) {
    return (Vec2){stand->corner.x + 0.5 * stand->pose->width, stand->corner.z + 0.5 * stand->pose->depth};
}

#endif
