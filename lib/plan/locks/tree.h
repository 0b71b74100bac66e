/* The plan as a tree from the entry, and the locks that are being placed on it. */
#ifndef STREW_LIB_PLAN_LOCKS_TREE_H
#define STREW_LIB_PLAN_LOCKS_TREE_H

#include "lib/plan/locks/locks.h"

/* A lock is known by the cell behind its first door, whose parent is the cell before that. */
typedef struct {
    const LockDemand *demand;
    const ManualLock *manual; /* NULL for a random one */
    uint64_t channel;
    int door, key; /* -1 until placed */
    Doors written;
} Draft;

/* Several doors that may part the level together. The cells behind the others hang from the one behind the first, so
 * in the tree the cut is one side. */
typedef struct {
    Doors doors; /* once it holds, they lead away from the entry */
    enum { CUT_UNMET, CUT_WAITING, CUT_HOLDS, CUT_FAILS } state;
} Cut;

/* Bits of Tree.flags. */
enum {
    TREE_BRIDGE = 1,    /* the side to its parent, with the rest of its cut, is the only way to it */
    TREE_DOOR = 2,      /* that side has a door */
    TREE_KEY = 4,       /* it has a key */
    TREE_SHUT_OFF = 8,  /* it is behind a door that is off the route */
    TREE_LEADS_ON = 16, /* the way to a key or door goes through it */
    TREE_ROUTE = 32,    /* the way to the exit does */
    TREE_BY_CUT = 64    /* one of its sides is in a cut */
};

typedef struct {
    Plan *plan;
    Arena *arena;
    CellTest test;
    ARRAY(Draft) drafts;
    ARRAY(Cut) cuts;
    Table cuts_by_side; /* passage_hash to an index */

    /* With no cuts, these three are the plan's order, route and steps. */
    Integers order, route; /* parents come first */
    int *depths;
    int *parents;
    int *forks; /* for each cell, the index on the route at which the way to it turns off */
    uint8_t *flags;
    int *by_fork, *fork_starts; /* the cells sorted by fork, and where each fork's begin */
} Tree;

static inline bool tree_passes(const Tree *tree, const Filter *filter, int cell) {
    return !filter->count || tree->test.passes(tree->test.context, filter, cell);
}

static inline bool tree_is_route(const Tree *tree, int cell) {
    return tree->flags[cell] & TREE_ROUTE;
}

/* Whether the cell on one side passes the demand's "where". */
static inline bool door_passes(CellTest test, const LockDemand *demand, const Door *door) {
    return !demand->where.count || test.passes(test.context, &demand->where, door->between[1]) ||
           test.passes(test.context, &demand->where, door->between[0]);
}

/* The field that makes a lock one that the exit does not need. */
static inline const char *optional_word(const LockDemand *demand) {
    return demand->secret ? "secret" : "optional";
}

/* How many locks of a demand are being placed. */
static inline int tree_count_drafts(const Tree *tree, const LockDemand *demand) {
    int count = 0;
    for (int i = 0; i < tree->drafts.count; i++)
        count += tree->drafts.items[i].demand == demand;
    return count;
}

/* The tree keeps the doors, and may turn them. */
void strewi_tree_add_cut(Tree *tree, Doors doors);
/* cuts.c: adds cuts of up to so many doors, for the drafts whose doors are not written. Another `variation`, 0 or 1,
 * finds others. */
void strewi_tree_find_cuts(Tree *tree, int max_doors, int variation);
/* Fills in the rest, once the tree has its drafts and cuts. */
void strewi_tree_grow(Tree *tree);
/* The doors of the side before a cell: those of its cut, or else one, which is kept in `single`. */
Doors strewi_tree_doors(const Tree *tree, int cell, Door *single);
/* Marks the cells behind each door that is off the route. */
void strewi_tree_shut_off(Tree *tree);
/* What keeps a random door from the side before a cell. Of all sides, the one that gets farthest gives the cause. */
typedef enum {
    HINDRANCE_WHERE,
    HINDRANCE_NO_SIDE, /* it is inside a room, or at a stair */
    HINDRANCE_LOOP,
    HINDRANCE_OVERLAP, /* another street covers the middle of its own */
    HINDRANCE_NAMED,
    HINDRANCE_STARTS,
    HINDRANCE_DOOR,
    NO_HINDRANCE
} Hindrance;
/* Of one door between neighbours. It `cuts` if the doors of its lock do. */
Hindrance strewi_door_hindrance(const Plan *plan, const Door *door, bool cuts);
Hindrance strewi_tree_hindrance(const Tree *tree, const LockDemand *demand, int cell);
/* Reports that every side of a `stretch`, such as "on the way to the exit", is hindered. Returns false. */
bool strewi_hindrance_report(const Tree *tree, const LockDemand *demand, Hindrance hindrance, const char *stretch);
/* Reports that no cell before a door can hold its key. They fork before `end`. Returns false. */
bool strewi_key_report(const Tree *tree, const Draft *draft, int end);
/* Whether a random door of this demand may stand before `cell`. */
bool strewi_tree_takes_door(const Tree *tree, const LockDemand *demand, int cell);
/* How much a draft's key would like a cell; 0 if the cell is not free. */
double strewi_tree_key_score(const Tree *tree, const Draft *draft, int cell);
/* The best free cell for a key among those whose fork is from `first` up to but not including `end`, or -1. */
int strewi_tree_find_key(const Tree *tree, const Draft *draft, int first, int end);

/* Reports how the written doors of a draft can be walked round, or why else they are no cut. Returns false. */
bool strewi_way_round_report(const Tree *tree, const Draft *draft);

/* Reports written doors whose sides can hold none. It needs no more of the tree than its drafts. */
bool strewi_locks_check_sides(const Tree *tree);
/* Places the doors and keys that are written, each of which must be able to hold one. Returns false after an error. */
bool strewi_locks_place_manual(Tree *tree);
/* Places the other doors that the exit needs, and the keys of all doors on the route. Returns false after an error. */
bool strewi_locks_place_required(Tree *tree);
/* Places the other optional doors, and the keys of all doors off the route. Returns false after an error. */
bool strewi_locks_place_optional(Tree *tree);
/* Once the locks are recorded, in the drafts' order: reports manual ones that break the level. */
bool strewi_locks_check_manual(const Tree *tree);

#endif
