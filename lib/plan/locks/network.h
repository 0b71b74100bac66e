/* Minimum cuts of the plan, by maximum flow. A side that can take a door carries one unit, and any other way carries
 * any amount. Locks have few doors, so a few searches find the flow. */
#ifndef STREW_LIB_PLAN_LOCKS_NETWORK_H
#define STREW_LIB_PLAN_LOCKS_NETWORK_H

#include "lib/plan/locks/locks.h"

/* Of a lock that is drawn or suggested. */
enum { MAX_CUT_DOORS = 8 };

typedef struct {
    const Plan *plan;
    Arena *arena;
    const LockDemand *demand; /* every door must pass its "where"; or NULL */
    CellTest test;
    Integers sources;
    bool *is_sink; /* by cell */
    int value;     /* of the flow so far */
    int64_t work;  /* cells visited */

    int way_count;
    int8_t *flows;   /* for each way out of each cell */
    uint16_t *fixed; /* for each cell, its ways that no cut may take */
    int *first_ties; /* for each cell, an index into `ties` plus one */
    ARRAY(BucketEntry) ties;
    int *visits, *previous, search;
    Integers queue, carrying;
    int head, scanned; /* of the queue */
} Network;

/* It has no sources or sinks yet. No cut will be one that a secret door or a shortcut leads round. */
Network strewi_network_make(Arena *arena, const Plan *plan, CellTest test, bool flows_to_entry);
/* No later cut takes these doors, or passes between them. */
void strewi_network_contract(Network *network, Doors doors);
/* Nothing flows through these doors, and no cut lists them. */
void strewi_network_remove(Network *network, Doors doors);
/* Makes the flow as large as it can be. Returns false if that is 0, or over `limit`. */
bool strewi_network_saturate(Network *network, int limit);
/* After that: the next of a chain of minimum cuts that share no door, from the sources on. Each door leads towards the
 * sinks. Returns false at the end. */
bool strewi_network_next_cut(Network *network, Doors *doors);
/* Takes the flow back to 0. */
void strewi_network_drain(Network *network);

/* Whether a cut's doors stand in straight rows from wall to wall. */
bool strewi_cut_is_straight(const Plan *plan, Doors doors);

#endif
