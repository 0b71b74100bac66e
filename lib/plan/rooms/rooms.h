/* The layout `rooms`: prefabs that grow from a start room through their sockets. */
#ifndef STREW_LIB_PLAN_ROOMS_ROOMS_H
#define STREW_LIB_PLAN_ROOMS_ROOMS_H

#include "lib/plan/prefab/assembly.h"

enum { MAX_ROOMS = 1000000, MAX_QUOTAS = 20000, ANY_STEPS = 1000000000 };

typedef struct {
    RoomDemand room;
    double weight; /* above 0 for a filler */
    bool dead_end;
    const Prefab *prefab;
    int index; /* among all of the layout's demands, entrances included */
} PrefabDemand;
typedef ARRAY(PrefabDemand) PrefabDemands;

/* A wing, or the core, whose entrance is the start. */
typedef struct Section {
    const Json *json;
    Reference first_room, zone;
    PrefabDemands rooms;
    Range count, total, steps;
    const char *from;

    PrefabDemand entrance;
    bool has_total;
    int parent; /* an earlier section, or -1 for the core */
    Range size; /* of one, in rooms, not counting the wings that grow from it */
} Section;

typedef struct {
    PrefabLayout prefabs;
    Section core;
    ARRAY(Section) wings;
    WrittenAddress at;
    int cells[2], tiers;
    double loops, branching;
    bool partial;

    ARRAY(Section *) sections; /* the core, then each wing after the one that it grows from */
    int demand_count;
    Piece start;
    bool has_fixed_tiers; /* something is placed by hand, so nothing may go below tier 0 */
} Rooms;

extern const LayoutType strewi_rooms_layout;
extern const Schema strewi_rooms_schema;
void strewi_rooms_check(Reader *reader, Layout *layout);

/* Whether other rooms can grow from it. */
static inline bool demand_leads_on(const PrefabDemand *demand) {
    return !demand->dead_end && demand->prefab->sockets.count > 1;
}

static inline Piece piece_by_hand(const Prefab *prefab, WrittenAddress at) {
    return piece_at(prefab, prefab->orientations[0], (Cell){at.address.x, at.address.z, at.address.tier});
}

/* Whether the piece keeps within the layout's "cells". */
bool strewi_rooms_hold(const Rooms *rooms, const Piece *piece);
/* Reports what no search could meet: a socket with no mate, too few sockets, too little depth or area. */
void strewi_rooms_check_demands(Reader *reader, const Rooms *rooms);

#endif
