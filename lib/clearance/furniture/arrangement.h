/* Meeting the demands of one room together, by bounded backtracking. */
#ifndef STREW_LIB_CLEARANCE_FURNITURE_ARRANGEMENT_H
#define STREW_LIB_CLEARANCE_FURNITURE_ARRANGEMENT_H

#include <stdbool.h>

typedef struct {
    int count; /* of demands, in the order in which they compete. The last is the one that fell short */
    /* Places a demand, given where those before it now are, and returns whether it is met. Attempt 0 keeps what it can
     * of how the room was, and each other attempt tries its sites in another order. */
    bool (*place)(void *context, int demand, int attempt);
    void *context;
} Arrangement;

/* Returns whether every demand is met, as it was last placed. It changes as few as it easily can, and gives up after a
 * fixed number of steps. */
bool strewi_arrangement_find(const Arrangement *arrangement);

#endif
