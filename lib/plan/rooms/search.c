/* The search for a plan that meets every demand. Rooms are added greedily, each demand in proportion to what is left of
 * it. When nothing more fits, the last 1, 2, 1, 4, 1, 2, 1, 8... rooms are taken back, which spends equal work on
 * mistakes of every age (as in Luby, Sinclair and Zuckerman's restarts, 1993), and growth goes on under a freshly drawn
 * tactic that favours the demands that fell behind. Taking back every room draws the counts again. */
#include "lib/plan/rooms/growth.h"

#include "base/pulse.h"

#include <stdlib.h>

enum { BASE_BUDGET = 6000000, BUDGET_FOR_A_ROOM = 600, NEAREST_CANDIDATES = 12, STEPS_FOR_A_ROOM = 64 };

typedef struct {
    int spare;              /* a room that leads nowhere waits until its branch has this many free sockets */
    bool hurries;           /* grows straight towards a demand that no socket has reached */
    bool follows_one_spine; /* grows from the newest socket, and hangs rooms that lead nowhere on the others while there
                               is space */
} Tactic;

typedef enum { TURN_URGENT, TURN_NORMAL, TURN_LAST, TURN_NEVER } Turn;

static bool is_tooth(const Quota *quota, Tactic tactic) {
    return tactic.follows_one_spine && !quota->at && !demand_leads_on(quota->demand) && quota->placed < quota->wanted;
}

static Turn turn_of(const Growth *growth, const Quota *quota, Tactic tactic) {
    if (!quota->sockets.count || !quota_is_open(growth, quota))
        return TURN_NEVER;
    const Branch *host = &growth->branches.items[quota->host];
    if (is_tooth(quota, tactic))
        return quota->sockets.count > 1 ? TURN_URGENT : TURN_LAST;
    if (quota->at || growth->tallies[quota->demand->index].urgent)
        return TURN_URGENT;
    /* A wing starts from the rim of a finished core. */
    bool waits = quota->host != quota->branch ? host->left > 0
                                              : !demand_leads_on(quota->demand) && host->free_sockets < tactic.spare;
    return waits ? TURN_LAST : TURN_NORMAL;
}

static double weight_of(const Growth *growth, const Quota *quota) {
    const Branch *branch = &growth->branches.items[quota->branch];
    double weight = max_int(quota->wanted - quota->placed, 0);
    return quota->demand->weight > 0 ? weight + branch->fillers * quota->demand->weight / branch->filler_weight
                                     : weight;
}

/* An urgent demand that is waiting for the plan to get farther, or NULL. */
static const Quota *find_target(const Growth *growth) {
    for (const Quota *quota = growth->quotas.items; quota < growth->quotas.items + growth->quotas.count; quota++)
        if (quota->placed < quota->wanted && !quota->sockets.count &&
            (quota->at || (quota->demand->room.steps.min > 0 && growth->tallies[quota->demand->index].urgent)))
            return quota;
    return NULL;
}

static int newest_socket(const Quota *quota) {
    return quota->sockets.items[quota->sockets.count - 1];
}

/* Returns -1 if no quota has a socket left. In a hurry, only rooms that lead on from the newest socket are drawn. */
static int draw_quota(Growth *growth, Tactic tactic, bool hurried) {
    int chosen = -1;
    int64_t best = INT64_MAX;
    double sum = 0, unit = unit_of(growth_bits(growth));
    for (int i = 0; i < growth->quotas.count; i++) {
        const Quota *quota = &growth->quotas.items[i];
        Turn turn = turn_of(growth, quota, tactic);
        if (turn == TURN_NEVER)
            continue;
        int64_t rank = (int64_t)turn << 32;
        if (hurried && turn != TURN_URGENT && demand_leads_on(quota->demand))
            rank = ((int64_t)TURN_NORMAL << 32) - 1 - newest_socket(quota);
        if (rank > best)
            continue;
        double weight = weight_of(growth, quota);
        sum = (rank < best ? 0 : sum) + weight;
        best = rank;
        /* One draw serves every step: the part of it that a step did not use is stretched back to 0 to 1. */
        double share = weight / sum;
        chosen = unit < share || share >= 1 ? i : chosen;
        unit = share >= 1 ? unit : unit < share ? unit / share : (unit - share) / (1 - share);
    }
    growth->work += growth->quotas.count / 4;
    return chosen;
}

static int nearest_position(const Growth *growth, const Quota *quota, const Quota *target) {
    Piece piece = piece_by_hand(target->demand->prefab, *target->at);
    const Socket *socket = &piece.prefab->sockets.items[growth->rooms.count % piece.prefab->sockets.count];
    Cell goal = cell_beyond(piece_socket(&piece, socket));
    int nearest = 0, min = INT32_MAX;
    for (int i = max_int(quota->sockets.count - NEAREST_CANDIDATES, 0); i < quota->sockets.count; i++) {
        Cell cell = cell_beyond(growth->sockets.items[quota->sockets.items[i]].placed);
        int distance = abs(cell.x - goal.x) + abs(cell.z - goal.z) + abs(cell.tier - goal.tier);
        nearest = distance < min ? i : nearest;
        min = min_int(min, distance);
    }
    return nearest;
}

static int draw_position(Growth *growth, const Quota *quota, const Quota *target, Tactic tactic) {
    int newest = quota->sockets.count - 1;
    uint64_t bits = growth_bits(growth);
    if (target && target->at)
        return nearest_position(growth, quota, target);
    if (is_tooth(quota, tactic))
        return max_int(newest - 1, 0);
    return target || tactic.follows_one_spine || unit_of(bits << 32) >= growth->layout->branching
               ? newest
               : index_of(bits, newest + 1);
}

/* Adds rooms until all are placed or none fits. */
static void grow(Growth *growth, Tactic tactic) {
    while (growth->rooms.count < growth->total) {
        strewi_pulse(growth->arena, STEPS_FOR_A_ROOM);
        const Quota *target = tactic.hurries ? find_target(growth) : NULL;
        int index = draw_quota(growth, tactic, target != NULL), count = growth->rooms.count;
        if (index < 0)
            return;
        const Quota *quota = &growth->quotas.items[index];
        /* Only every other room, or the plan would be one straight line. */
        growth->outward = (tactic.follows_one_spine || (target && !target->at)) && growth_bits(growth) & 1;
        /* The demand is drawn once, not for each socket, or large rooms would be passed over for small ones. */
        do
            strewi_growth_try(growth, index, draw_position(growth, quota, target, tactic));
        while (!target && !tactic.follows_one_spine && growth->rooms.count == count && quota->sockets.count);
    }
}

static Tactic draw_tactic(Growth *growth, bool follows_one_spine) {
    static const int spares[] = {2, 4, 12, INT32_MAX};
    double done = (double)growth->rooms.count / growth->total;
    for (const Quota *quota = growth->quotas.items; quota < growth->quotas.items + growth->quotas.count; quota++)
        if (quota->placed < quota->wanted &&
            (!quota->placed || 1 - (double)quota->placed / quota->wanted > 2 * (1 - done)))
            growth->tallies[quota->demand->index].neglected = true;
    for (Tally *tally = growth->tallies; tally < growth->tallies + growth->layout->demand_count; tally++)
        tally->urgent = tally->neglected && growth_bits(growth) & 3;
    growth->work += growth->layout->demand_count / 4;
    uint64_t bits = growth_bits(growth);
    return (Tactic){spares[bits & 3], (bits >> 2 & 3) != 0, follows_one_spine};
}

typedef struct {
    Growth *growth;
    int tries;
    int stop_at;            /* the try to stop after, or 0 */
    int best_try, shortest; /* the try that left fewest rooms unplaced, and how many */
} Search;

static bool is_over(const Search *search) {
    const Growth *growth = search->growth;
    int64_t budget = BASE_BUDGET + (int64_t)growth->total * (BUDGET_FOR_A_ROOM + 8 * growth->quotas.count);
    return search->stop_at ? search->tries == search->stop_at : growth->work > budget;
}

/* Grows and takes back under one draw of the counts. Returns true when the search has ended, well or not. */
static bool descend(Search *search, Tactic *tactic) {
    Growth *growth = search->growth;
    strewi_growth_start(growth);
    for (int failures = 0, max_rooms = 0;;) {
        grow(growth, *tactic);
        search->tries++;
        int count = growth->rooms.count;
        if (growth->total - count < search->shortest) {
            search->shortest = growth->total - count;
            search->best_try = search->tries;
        }
        if (count == growth->total || is_over(search))
            return true;
        failures = count > max_rooms ? 1 : failures + 1;
        max_rooms = max_int(max_rooms, count);
        *tactic = draw_tactic(growth, tactic->follows_one_spine);
        int back = failures & -failures;
        if (back >= count)
            return false;
        strewi_growth_rewind(growth, count - back);
    }
}

static void run(Search *search, const Plan *plan, const Rooms *layout) {
    static const Lean leans[] = {LEAN_NOWHERE, LEAN_LOW, LEAN_NOWHERE, LEAN_MOST, LEAN_LOW, LEAN_LEAST};
    enum { PLAIN_DESCENTS = 2, EVEN_DRAWS = 4, MAX_DRAWS = 100000 };
    Growth *growth = search->growth;
    Growth fresh = {.layout = layout,
                    .seed = plan_channel(plan, "rooms"),
                    .tallies = ALLOCATE(plan->arena, Tally, layout->demand_count)};
    Tactic tactic = {4, true, false};
    for (int draw = 0; search->tries || draw < MAX_DRAWS; draw++) {
        strewi_arena_destroy(growth->arena);
        *growth = fresh;
        growth->arena = strewi_arena_create(plan->arena);
        /* Combing pays only if it is kept up, so it lasts for a whole descent. */
        tactic.follows_one_spine = draw >= PLAIN_DESCENTS && growth_bits(growth) & 1;
        Lean lean = draw < EVEN_DRAWS ? LEAN_NOWHERE : leans[draw % COUNT_OF(leans)];
        if (strewi_growth_draw_quotas(growth, lean) ? descend(search, &tactic) : !search->stop_at && is_over(search))
            return;
        fresh.draws = growth->draws;
        fresh.work = growth->work + 200; /* for the new arena */
    }
}

bool strewi_rooms_search(Plan *plan, const Rooms *layout, Growth *growth) {
    *growth = (Growth){0};
    Search search = {.growth = growth, .shortest = INT32_MAX};
    run(&search, plan, layout);
    if (!search.shortest)
        return true;
    if (!search.tries)
        return strewi_error(
            plan->diagnostics, strewi_location_of(layout->core.json, "total"),
            "no draw of the wings and counts came to this total; widen it, or add a room with a \"weight\"");
    /* The search repeats itself exactly, so its best plan need not have been kept. */
    const Tally *tallies = growth->tallies;
    Search again = {.growth = growth, .stop_at = search.best_try, .shortest = INT32_MAX};
    run(&again, plan, layout);
    Location location;
    const char *text = strewi_growth_explain(growth, tallies, search.tries, &location);
    if (!layout->partial)
        return strewi_error(plan->diagnostics, location,
                            "%s; to see the best plan, set \"partial\": true in the layout", text);
    strewi_warning(plan->diagnostics, location, "%s", text);
    return true;
}
