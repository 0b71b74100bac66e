/* A plain depth-first search would try every place for the last piece before it moved the one that is in the way. So
 * the search is made in short rounds, each of which may move other pieces: first one at a time, then some, then all. */
#include "lib/clearance/furniture/arrangement.h"

#include "base/hash.h"

enum { MAX_STEPS = 4000, STEPS_FOR_A_DEMAND = 4, TRIES_ALONE = 4, TRIES_TOGETHER = 2 };

typedef struct {
    const Arrangement *arrangement;
    int round, attempts;
    int steps, last_step; /* so far, and of this round */
    int kept;             /* so many of the first demands stand as they did */
} Search;

static int tries_of(const Search *search, int demand) {
    const int count = search->arrangement->count, later = search->round - count;
    if (later < 0)
        return demand == count - 1 - search->round ? TRIES_ALONE : 0;
    const bool all = later >= count && later % 2;
    return all || hash_pair(0, search->round, demand) & 1 ? TRIES_TOGETHER : 0;
}

static bool place_from(Search *search, int demand) {
    const Arrangement *arrangement = search->arrangement;
    if (demand == arrangement->count)
        return true;
    const int tries = tries_of(search, demand);
    if (!tries && demand < search->kept)
        return place_from(search, demand + 1);
    for (int i = 0; (i < tries || !i) && search->steps < search->last_step; i++) {
        search->steps++;
        const bool is_met = arrangement->place(arrangement->context, demand, tries ? ++search->attempts : 0);
        search->kept = is_met && !tries && search->kept == demand ? demand + 1
                       : search->kept < demand                    ? search->kept
                                                                  : demand;
        if (is_met && place_from(search, demand + 1))
            return true;
    }
    return false;
}

bool strewi_arrangement_find(const Arrangement *arrangement) {
    for (Search search = {.arrangement = arrangement}; search.steps < MAX_STEPS; search.round++) {
        search.last_step = search.steps + STEPS_FOR_A_DEMAND * (arrangement->count + 1);
        if (place_from(&search, 0))
            return true;
    }
    return false;
}
