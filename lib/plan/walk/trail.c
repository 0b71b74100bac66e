/* Where a walk's modules go. The walk may step back on itself; the dead ends are added after it. */
#include "lib/plan/walk/walk.h"

#include "base/pulse.h"

enum { MAX_IDLE_STEPS = 256, MAX_ATTEMPTS = 100000, STEP_BUDGET = 20000000 };

typedef struct {
    Trail *trail;
    Arena *arena;
    uint64_t seed;
    int64_t steps;
    Integers spots; /* scratch */
    bool *is_dead_end;
} Walker;

static uint64_t next_bits(Walker *walker) {
    return hash_join(walker->seed, (uint64_t)walker->steps++);
}

static int spot_beside(const Trail *trail, int spot, int direction, int rows) {
    int x = spot % trail->width + step_x(direction), z = spot / trail->width + step_z(direction);
    return x >= 0 && x < trail->width && z >= 0 && z < rows ? z * trail->width + x : -1;
}

int strewi_trail_neighbour(const Trail *trail, int spot, int direction) {
    int next = spot_beside(trail, spot, direction, trail->depth);
    return next >= 0 && trail->taken[next] ? next : -1;
}

/* The start has the bottom row to itself. */
static int step(const Trail *trail, int spot, int direction) {
    return spot_beside(trail, spot, direction, trail->depth - 1);
}

static void take(Walker *walker, int spot) {
    walker->trail->taken[spot] = true;
    PUSH(walker->arena, walker->trail->laid, spot);
}

static bool has_free_side(const Trail *trail, int spot) {
    for (int direction = 0; direction < 4; direction++)
        if (step(trail, spot, direction) >= 0 && !trail->taken[step(trail, spot, direction)])
            return true;
    return false;
}

static void wander(Walker *walker, int count) {
    Trail *trail = walker->trail;
    Integers *edge = &walker->spots;
    int spot = trail->laid.items[0] - trail->width;
    edge->count = 0;
    for (int idle = 0; trail->laid.count <= count; idle++) {
        if (!trail->taken[spot]) {
            take(walker, spot);
            PUSH(walker->arena, *edge, spot);
            idle = 0;
            continue;
        }
        /* Finding the last free spots by chance would take time that grows with the square of the count. */
        if (idle > MAX_IDLE_STEPS) {
            while (!has_free_side(trail, edge->items[edge->count - 1]))
                edge->count--;
            spot = edge->items[edge->count - 1];
        }
        int next = step(trail, spot, (int)(next_bits(walker) & 3));
        spot = next < 0 ? spot : next;
    }
}

static bool suits_dead_end(const Walker *walker, int spot) {
    int touching = 0;
    for (int direction = 0; direction < 4; direction++) {
        int next = strewi_trail_neighbour(walker->trail, spot, direction);
        touching += next < 0 ? 0 : walker->is_dead_end[next] ? 2 : 1;
    }
    return !walker->trail->taken[spot] && touching == 1;
}

/* Returns how many it added. */
static int add_dead_ends(Walker *walker, int count) {
    Trail *trail = walker->trail;
    Integers *spots = &walker->spots;
    spots->count = 0;
    for (int i = 1; i < trail->laid.count; i++)
        for (int direction = 0; direction < 4; direction++) {
            int spot = step(trail, trail->laid.items[i], direction);
            if (spot >= 0 && suits_dead_end(walker, spot))
                PUSH(walker->arena, *spots, spot);
        }
    int added = 0;
    while (added < count && spots->count) {
        int *drawn = &spots->items[index_of(next_bits(walker), spots->count)], spot = *drawn;
        *drawn = spots->items[--spots->count];
        if (!suits_dead_end(walker, spot))
            continue;
        take(walker, spot);
        walker->is_dead_end[spot] = true;
        added++;
    }
    return added;
}

bool strewi_trail_lay(Plan *plan, const Walk *walk, Trail *trail) {
    int size = walk->cells[0] * walk->cells[1], max_added = 0, attempts = 0;
    *trail = (Trail){walk->cells[0], walk->cells[1], ALLOCATE(plan->arena, bool, size), {0}};
    Walker walker = {trail, plan->arena, plan_channel(plan, "walk"), 0, {0}, ALLOCATE(plan->arena, bool, size)};
    for (; attempts < MAX_ATTEMPTS && (attempts < 3 || walker.steps < STEP_BUDGET); attempts++) {
        /* Drawing the counts again only now and then keeps them even over their ranges. */
        uint64_t bits = hash_join(plan_channel(plan, "modules"), (uint64_t)attempts / 64);
        int modules = draw_whole(walk->modules, bits);
        Range ends = {walk->dead_ends.min, min_of(walk->dead_ends.max, modules - 1)};
        int dead_ends =
            attempts < 2 || walker.steps < STEP_BUDGET / 2 ? draw_whole(ends, hash_mix(bits)) : (int)ends.min;
        for (; trail->laid.count; trail->laid.count--) {
            int spot = trail->laid.items[trail->laid.count - 1];
            trail->taken[spot] = walker.is_dead_end[spot] = false;
        }
        take(&walker, size - trail->width + trail->width / 2);
        wander(&walker, modules - dead_ends);
        int added = add_dead_ends(&walker, dead_ends);
        if (added == dead_ends)
            return true;
        strewi_pulse(plan->arena, trail->laid.count);
        max_added = max_int(max_added, added);
    }
    return strewi_error(plan->diagnostics, strewi_location_of(walk->prefabs.layout.json, "dead_ends"),
                        "none of %d walks left places for %d dead end%s touching just one module; the best had %d, so "
                        "%smake \"cells\" larger",
                        attempts, (int)walk->dead_ends.min, walk->dead_ends.min > 1 ? "s, each" : "", max_added,
                        fewer_or(walk->dead_ends.min));
}
