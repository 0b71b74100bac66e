/* The plan as a tree from the entry, and the locks that are being placed on it. */
#ifndef STREW_LIB_PLAN_LOCKS_TREE_H
#define STREW_LIB_PLAN_LOCKS_TREE_H

#include "lib/plan/locks/locks.h"

/* A door is known by the cell behind it, whose parent is the cell before it. */
typedef struct {
    const LockDemand *demand;
    const ManualLock *manual; /* NULL for a random one */
    uint64_t channel;
    int door, key; /* -1 until placed */
} Draft;

/* Bits of Tree.flags. */
enum {
    TREE_BRIDGE = 1,   /* the side to its parent is the only way to it */
    TREE_DOOR = 2,     /* that side has a door */
    TREE_KEY = 4,      /* it has a key */
    TREE_SHUT_OFF = 8, /* it is behind a door that is off the route */
    TREE_LEADS_ON = 16 /* the way to a key or door goes through it */
};

typedef struct {
    Plan *plan;
    Arena *arena;
    CellTest test;
    int *parents;
    int *forks; /* for each cell, the index on the route at which the way to it turns off */
    uint8_t *flags;
    int *by_fork, *fork_starts; /* the cells sorted by fork, and where each fork's begin */
    ARRAY(Draft) drafts;
} Tree;

static inline bool tree_passes(const Tree *tree, const Filter *filter, int cell) {
    return !filter->count || tree->test.passes(tree->test.context, filter, cell);
}

/* How many locks of a demand are being placed. */
static inline int tree_count_drafts(const Tree *tree, const LockDemand *demand) {
    int count = 0;
    for (int i = 0; i < tree->drafts.count; i++)
        count += tree->drafts.items[i].demand == demand;
    return count;
}

/* Fills all but `drafts`, given the first three fields. */
void strewi_tree_grow(Tree *tree);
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
Hindrance strewi_tree_hindrance(const Tree *tree, const LockDemand *demand, int cell);
/* Reports that every side of a `stretch`, such as "on the way to the exit", is hindered. Returns false. */
bool strewi_hindrance_report(const Tree *tree, const LockDemand *demand, Hindrance hindrance, const char *stretch);
/* Reports that no cell before a door can hold its key. They fork before `end`. Returns false. */
bool strewi_key_report(const Tree *tree, const Draft *draft, int end);
/* Whether a random door of this demand may stand before `cell`. */
bool strewi_tree_takes_door(const Tree *tree, const LockDemand *demand, int cell);
/* The best free cell for a key among those whose fork is from `first` up to but not including `end`, or -1. */
int strewi_tree_find_key(const Tree *tree, const Draft *draft, int first, int end);

/* Places the doors and keys that are written, each of which must be able to hold one. Returns false after an error. */
bool strewi_locks_place_manual(Tree *tree);
/* Places the other doors that the exit needs, and the keys of all doors on the route. Returns false after an error. */
bool strewi_locks_place_required(Tree *tree);
/* Places the other optional doors, and the keys of all doors off the route. Returns false after an error. */
bool strewi_locks_place_optional(Tree *tree);
/* Once the locks are recorded, in the drafts' order: reports manual ones that break the level. */
bool strewi_locks_check_manual(const Tree *tree);

#endif
