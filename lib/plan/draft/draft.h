/* The layout `draft`: a bounded grid of modules that fills as the player opens doors. All that happens follows from the
 * seed and the moves. A spot is a module's place, in reading order and then upwards; a door is a spot and one of its
 * ways. */
#ifndef STREW_LIB_PLAN_DRAFT_DRAFT_H
#define STREW_LIB_PLAN_DRAFT_DRAFT_H

#include "lib/plan/prefab/module.h"

enum { MAX_OFFERS = 16 };

typedef enum {
    DOOR_OPEN,
    DOOR_CLOSED, /* it faces an empty spot */
    DOOR_LOCKED, /* so does this, and opening it uses up a key */
    DOOR_BLOCKADE,
    DOOR_GOAL, /* the goal's, until a door meets it and its lever is pulled */
    DOOR_NONE
} DoorState;
/* Ends with NULL in place of DOOR_NONE. */
extern const char *const strewi_door_state_names[];

/* An entry of "rooms". Its count is the copies in the deck. */
typedef struct {
    RoomDemand room;
    double weight;
    int keys;
    const Prefab *prefab;
} Card;

typedef struct {
    const Json *json;
    Reference room;
    WrittenAddress at;
    const Json *levers;
    const char
        *lever_rooms[WAY_COUNT]; /* by side: the name or type of the room with its lever, or NULL if it needs none */
    Names random_levers; /* in place of those: the names or types of the rooms whose levers each open any one door */
} Goal;

typedef struct {
    const Json *json; /* NULL for a move that was not written */
    WrittenAddress door;
    const char *room; /* the name to take, or NULL for the offer of index `take` */
    int take;
} Move;
typedef ARRAY(Move) Moves;

/* A room that is there before the first move. */
typedef struct {
    const Prefab *prefab;
    const Card *card; /* NULL for the start and the goal */
    int spot;
} FixedRoom;

typedef struct {
    PrefabLayout prefabs;
    int cells[2], tiers, offer, keys;
    double locked;
    Reference start;
    WrittenAddress at;
    ARRAY(Card) cards;
    Goal goal;
    struct DoorPools {
        const Json *json;
        Pool by_state[DOOR_NONE];
    } doors;
    Moves moves;

    ARRAY(FixedRoom) fixed; /* the start first */
    int goal_spot;          /* or -1 */
} DraftLayout;

static inline int draft_spot_count(const DraftLayout *draft) {
    return draft->cells[0] * draft->cells[1] * draft->tiers;
}

/* -1 off the grid. */
static inline int draft_spot(const DraftLayout *draft, Cell place) {
    bool inside = place.x >= 0 && place.x < draft->cells[0] && place.z >= 0 && place.z < draft->cells[1] &&
                  place.tier >= 0 && place.tier < draft->tiers;
    return inside ? (place.tier * draft->cells[1] + place.z) * draft->cells[0] + place.x : -1;
}

static inline Cell draft_place(const DraftLayout *draft, int spot) {
    int row = spot / draft->cells[0];
    return (Cell){spot % draft->cells[0], row % draft->cells[1], row / draft->cells[1]};
}

extern const LayoutType strewi_draft_layout;
extern const Schema strewi_draft_schema;
void strewi_draft_check(Reader *reader, Layout *layout);

/* Whether a room has a lever that may open this side of the goal. */
bool strewi_room_has_lever(const Ruleset *ruleset, const Goal *goal, const Prefab *prefab, int side);

/* A copy of a draft's ruleset with more moves after its own. */
const Ruleset *strewi_draft_with_moves(Arena *arena, const Ruleset *ruleset, const Moves *moves);

/* game.c */

typedef struct {
    const Prefab *prefab; /* NULL while it is empty */
    const Card *card;
    int orientation;
    int steps; /* from the start, or -1 if the player cannot get there yet */
} Module;

typedef struct {
    Arena *arena;
    const Ruleset *ruleset;
    const DraftLayout *layout;
    uint64_t seed;
    Module *modules; /* by spot */
    Integers filled; /* the spots, in the order that they were filled */
    int *copies;     /* by card: how many are left in the deck */
    int keys;
    bool pulled[WAY_COUNT]; /* the goal's levers, by side */
    Integers queue;
} Game;

typedef struct {
    const Card *card;
    int orientation;
} Offer;

/* `seed` is the plan's. */
Game strewi_game_start(Arena *arena, const Ruleset *ruleset, const DraftLayout *layout, uint64_t seed);
/* The module of a spot that is filled, in its place. */
Piece strewi_game_piece(const Game *game, int spot);
/* The spot beyond a way, or -1 off the grid. */
int strewi_game_beside(const Game *game, int spot, int direction);
DoorState strewi_game_door(const Game *game, int spot, int direction);
/* Whether the player can get to the door, and it is closed or there is a key for it. */
bool strewi_game_may_open(const Game *game, int spot, int direction);
/* What a closed or locked door would offer, best draw first. Returns the count. */
int strewi_game_offers(const Game *game, int spot, int direction, Offer offers[MAX_OFFERS]);
/* Makes a move. Returns false after an error, and then nothing has changed. */
bool strewi_game_play(Game *game, Diagnostics *diagnostics, const Move *move);

/* Makes the layout's moves. Returns false after an error. */
bool strewi_game_replay(Game *game, Diagnostics *diagnostics);

/* outlook.c */

typedef enum { OUTCOME_OPEN, OUTCOME_WON, OUTCOME_LOST } Outcome;
typedef struct {
    Outcome outcome;
    int reached;   /* a mask of the goal's sides whose doors the player can walk up to */
    int reachable; /* with those that further moves may still lead to */
} Outlook;
Outlook strewi_game_outlook(const Game *game);

#endif
