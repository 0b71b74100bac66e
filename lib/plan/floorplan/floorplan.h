/* The layout `floorplan`: a footprint that is divided among rooms, with doorways, stairs and a front door. */
#ifndef STREW_LIB_PLAN_FLOORPLAN_FLOORPLAN_H
#define STREW_LIB_PLAN_FLOORPLAN_FLOORPLAN_H

#include "lib/plan/plan.h"

enum { MAX_FLOORPLAN_CELLS = 4000000, MAX_FLOORPLAN_ROOMS = 100000, MAX_ROOM_TYPES = 256 };

/* An entry of "rooms". */
typedef struct {
    const Json *json; /* its key is the entity's name */
    Range count, tier;
    double share;
    int min_cells[2]; /* once checked, the shorter side is first */
    bool exterior;
    const Json *written_joins; /* or NULL */

    /* Derived. */
    int entity;
    Integers joins; /* types, the best first: as written, or else those that lead to other rooms */
    bool is_named;  /* by another's written "joins" */
    int hall_count; /* the tiers on which one of them is the hall */
} RoomType;

typedef struct {
    Layout layout;
    Footprint footprint; /* once checked, it has every tier, also if it comes from a shape */
    const char *shape;
    int tiers, front;
    Reference entrance;
    ARRAY(RoomType) rooms;

    /* Derived. */
    int first_x, first_z;
    int areas[MAX_TIERS]; /* in cells */
    int halls[MAX_TIERS]; /* the type of the room that the stairs stand in */
    int entrance_type;    /* or -1 */
    Integers order;       /* of the types: each comes after one that it is entered from */
    bool has_fixed_front; /* the front door may face no other way */
    Vec2 frontage[2];     /* the ends of a shape's side 0, if the front door is to be on it; else equal */
} Floorplan;

extern const Schema strewi_floorplan_schema;
extern const LayoutType strewi_floorplan_layout;

void strewi_floorplan_check(Reader *reader, Layout *layout);
/* Settles the footprint, the tiers, their areas and the front. Returns false after an error. */
bool strewi_floorplan_read_footprint(Reader *reader, Floorplan *floorplan);
/* Settles the rooms' joins and order, and the halls. Returns false after an error. */
bool strewi_floorplan_link_rooms(Reader *reader, Floorplan *floorplan);

static inline bool type_joins(const RoomType *type, int other) {
    for (int i = 0; i < type->joins.count; i++)
        if (type->joins.items[i] == other)
            return true;
    return false;
}

static inline bool type_may_be_on(const RoomType *type, int tier) {
    return tier >= type->tier.min && tier <= type->tier.max;
}

static inline int type_min_area(const RoomType *type) {
    return type->min_cells[0] * type->min_cells[1];
}

#endif
