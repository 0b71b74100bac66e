/* One attempt at a floor plan. Its steps are declared in the order in which they run. */
#ifndef STREW_LIB_PLAN_FLOORPLAN_BUILDING_H
#define STREW_LIB_PLAN_FLOORPLAN_BUILDING_H

#include "lib/plan/floorplan/storey.h"

/* A room that is still to be given its cells. */
typedef struct {
    int type, tier;
    double target;   /* the cells that its share comes to */
    int parent;      /* the room of its tier that it has a doorway to and is laid beside, or -1 */
    bool is_passage; /* it is there to lead to others, so it may be long, narrow and branched */
} Space;

/* The cells of a rectangle that can be reached from one of them without leaving it. A room has one or more. */
typedef struct {
    Rectangle rectangle;
    int first; /* a cell of the storey */
    int space;
    int parent; /* as in Space, for a room's first piece; the room itself for the others */
    bool is_passage;
} RoomPiece;

/* What a room could not be given. */
typedef enum { LACK_SPACE, LACK_OUTSIDE_WALL, LACK_DOORWAY, LACK_FRONT_DOOR, LACK_STAIRS, LACK_COUNT } Lack;

/* What all attempts share. */
typedef struct {
    const Floorplan *floorplan;
    const Ruleset *ruleset;
    Storey *storeys;
    uint64_t channel, draws;
    int64_t work, work_limit; /* in rooms that were weighed for a place */
    int (*lacks)[LACK_COUNT]; /* for each type, how often each ended a try */
} Search;

typedef struct {
    Arena *arena;
    Search *search;
    double heat; /* from 0 to 1: how far choices stray from what looks best */
    int front;

    ARRAY(Space) spaces;       /* by tier, and then in the order of their types */
    int firsts[MAX_TIERS + 1]; /* of each tier's spaces */
    int halls[MAX_TIERS];
    int entrance; /* or -1 */

    Rectangle stairwell; /* what each hall must hold; empty on one tier */
    Side flights[2];     /* from the even tiers and from the odd ones, by their cells in a storey */

    ARRAY(RoomPiece) pieces;
    double cost;
    int *owners; /* for each cell of the grid, its space plus one */

    ARRAY(Side) doorways, spare_doorways; /* the second are not needed, and make loops */
    Side front_door;
} Building;

static inline uint64_t search_draw(Search *search) {
    return hash_join(search->channel, search->draws++);
}

static inline double search_unit(Search *search) {
    return unit_of(search_draw(search));
}

/* Both ends are included. */
static inline int search_between(Search *search, int min, int max) {
    return min + index_of(search_draw(search), max - min + 1);
}

static inline const RoomType *space_type(const Building *building, int space) {
    return &building->search->floorplan->rooms.items[building->spaces.items[space].type];
}

/* Returns false. */
static inline bool building_lacks(const Building *building, int space, Lack lack) {
    building->search->lacks[building->spaces.items[space].type][lack]++;
    return false;
}

/* Why rooms could not be put on tiers. */
typedef struct {
    int type; /* -1 if they could */
    int tier; /* that has too few cells, or -1 if no way leads to the room */
    int min_area;
} Misfit;

/* Makes so many spaces of each type, and gives them their tiers and targets. It needs no storeys. */
Misfit strewi_building_list_spaces(Building *building, const int *counts);
/* Draws each space's parent on one tier. Returns the one that has none, or -1 after noting a lack. */
int strewi_building_draw_access(Building *building, int tier);
/* Whether the tiers have the cells in common that stairs take. */
bool strewi_stairwell_fits(const Floorplan *floorplan);
/* Draws the stairwell, which must fit, and marks its stairs on the storeys. */
void strewi_building_draw_stairwell(Building *building);
/* Adds the pieces of one tier, the best of so many tries, and their cost. Returns false after noting a lack. */
bool strewi_building_divide(Building *building, int tier, int tries);
/* Gives every cell its owner, and every space the parent that its pieces have. Returns false after noting a lack. */
bool strewi_building_paint(Building *building);
/* Returns false after noting a lack. */
bool strewi_building_place_doorways(Building *building);

#endif
