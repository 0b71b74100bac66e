/* A plan of rooms while it grows. Each step can be undone, latest first. */
#ifndef STREW_LIB_PLAN_ROOMS_GROWTH_H
#define STREW_LIB_PLAN_ROOMS_GROWTH_H

#include "lib/plan/rooms/rooms.h"
#include "lib/plan/rooms/space.h"

/* The core, or one copy of a wing. */
typedef struct {
    const Section *section;
    int fillers;          /* still to place */
    double filler_weight; /* of all its fillers */
    int left, free_sockets;
    Integers guests; /* the quotas that grow from its sockets: its own rooms, and its wings' entrances */
} Branch;

/* How many rooms of one demand a branch is to get. */
typedef struct {
    const PrefabDemand *demand;
    const WrittenAddress *at; /* if it is one room placed by hand */
    int branch, host;         /* they differ for an entrance, and the start has no host */
    int wanted, max, placed;  /* fillers may take it from `wanted` up to `max` */
    uint64_t mates;           /* the names that would join one of its sockets */
    Integers sockets;         /* free ones that it might fit, newest last; some may have been used since */
} Quota;

typedef struct {
    PlacedSocket placed;
    int room;
    bool used;
} FreeSocket;

static inline Cell cell_beyond(PlacedSocket placed) {
    return cell_beside(placed.cell, placed.direction);
}

typedef struct {
    Piece piece;
    int quota, steps;
    int socket;                                  /* that it grew from; -1 for the start */
    int lowest, highest;                         /* the tiers of all rooms so far */
    int first_socket, first_strike, new_sockets; /* for undoing it */
} GrownRoom;

/* A socket that was struck off a quota's list at `position`. */
typedef struct {
    int quota, position, socket;
} Strike;

/* What became of the sockets whose names suit a demand, over the whole search. */
typedef struct {
    int64_t out_of_steps, unturnable, crowded;
    int64_t out_of_tiers; /* of the crowded ones, those that lead above or below the layout's tiers */
    int deepest;
    bool neglected; /* it has fallen behind the others */
    bool urgent;    /* it goes first whenever it can */
} Tally;

typedef struct {
    Arena *arena;
    const Rooms *layout;
    uint64_t seed, draws;
    int64_t work;
    ARRAY(Branch) branches;
    ARRAY(Quota) quotas;
    ARRAY(GrownRoom) rooms;
    ARRAY(FreeSocket) sockets;
    ARRAY(Strike) strikes;
    Space space;
    Tally *tallies; /* by demand */
    int total;
    bool outward; /* rooms are turned away from the start, so that a long line of them cannot wall itself in */
} Growth;

static inline uint64_t growth_bits(Growth *growth) {
    return hash_join(growth->seed, growth->draws++);
}

static inline bool quota_is_open(const Growth *growth, const Quota *quota) {
    return quota->placed < quota->wanted ||
           (quota->placed < quota->max && growth->branches.items[quota->branch].fillers > 0);
}

/* quotas.c */

/* Where in their ranges counts are drawn. */
typedef enum { LEAN_NOWHERE, LEAN_LOW, LEAN_LEAST, LEAN_MOST } Lean;
/* Draws the wings and the counts for an empty growth. Returns false if they cannot be made to meet "total". */
bool strewi_growth_draw_quotas(Growth *growth, Lean lean);

/* growth.c */

/* Places the start, and keeps the cells of rooms that are placed by hand. */
void strewi_growth_start(Growth *growth);
/* Places a room of the quota at one of its sockets, or else strikes that socket off its list. */
void strewi_growth_try(Growth *growth, int quota, int position);
/* Takes rooms away until `count`, at least 1, are left. */
void strewi_growth_rewind(Growth *growth, int count);

/* search.c */

/* Grows the rooms, in a child of the plan's arena. Returns false after an error; with "partial", that is a warning
 * instead, and the growth is the best that was found. */
bool strewi_rooms_search(Plan *plan, const Rooms *layout, Growth *growth);

/* explain.c: says which demand a growth that is stuck has not met, and why. */
const char *strewi_growth_explain(const Growth *growth, const Tally *tallies, int tries, Location *location);
/* Tells the plan why each demand of a finished growth that has no room has none. */
void strewi_growth_note_absences(const Growth *growth, Plan *plan);

#endif
