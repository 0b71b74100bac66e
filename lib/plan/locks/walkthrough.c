/* One way to finish the level: for each door that the exit needs, fetch its key and go through. */
#include "lib/plan/locks/locks.h"

typedef struct {
    Plan *plan;
    uint16_t *shut; /* for each cell, its sides whose doors are still locked */
    int *visits;    /* the last search that reached each cell */
    int search;
    Integers queue;
    bool *opened; /* by region */
    int cell, steps;
} Walker;

static int find_visited(const Walker *walker, Doors targets) {
    EACH_DOOR (door, targets)
        if (walker->visits[door->between[0]] == walker->search)
            return door->between[0];
    return -1;
}

/* Walks up to the nearest of some doors. A search stops there, so a level's legs together cost about one pass over it.
 */
static void walk_to_door(Walker *walker, Doors targets) {
    const Plan *plan = walker->plan;
    walker->queue.count = 0;
    PUSH(plan->arena, walker->queue, walker->cell);
    walker->visits[walker->cell] = ++walker->search;
    for (int head = 0; head < walker->queue.count && find_visited(walker, targets) < 0; walker->steps++)
        for (int end = walker->queue.count; head < end; head++) {
            int cell = walker->queue.items[head];
            for (unsigned ways = plan_ways(plan, cell) & ~walker->shut[cell]; ways; ways &= ways - 1) {
                int next = plan_through(plan, cell, lowest_way(ways));
                if (walker->visits[next] != walker->search) {
                    walker->visits[next] = walker->search;
                    PUSH(plan->arena, walker->queue, next);
                }
            }
        }
    walker->cell = max_int(find_visited(walker, targets), 0);
}

static void walk_to(Walker *walker, int cell) {
    walk_to_door(walker, (Doors){&(Door){{cell, cell}}, 1, 1});
}

static void open_way_to(Walker *walker, int cell, Integers *pending) {
    Plan *plan = walker->plan;
    int first = pending->count;
    for (int region = plan->region_of[cell]; region > 0 && !walker->opened[region];) {
        PUSH(plan->arena, *pending, region - 1);
        region = plan_region_before(plan, region);
    }
    while (pending->count > first) {
        int index = pending->items[--pending->count];
        const Lock *lock = &plan->grid.locks.items[index];
        if (walker->opened[index + 1])
            continue;
        open_way_to(walker, lock->key, pending);
        walk_to(walker, lock->key);
        PUSH(plan->arena, plan->grid.walkthrough, (WalkthroughStep){false, index, walker->steps});
        walk_to_door(walker, lock->doors);
        PUSH(plan->arena, plan->grid.walkthrough, (WalkthroughStep){true, index, walker->steps});
        walker->opened[index + 1] = true;
        EACH_DOOR (door, lock->doors)
            for (int i = 0; i < 2; i++)
                walker->shut[door->between[i]] &=
                    (uint16_t) ~(1 << strewi_plan_way(plan, door->between[i], door->between[!i]));
    }
}

static int count_dead_ends(const Plan *plan) {
    int count = 0;
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        if (!plan_is_stair(plan, cell) && plan_room(plan, cell) < 0)
            count += count_sides(plan->grid.cells[cell]) == 1;
    return count;
}

void strewi_walkthrough_find(Plan *plan) {
    LevelLayout *grid = &plan->grid;
    grid->dead_ends = count_dead_ends(plan);
    if (!plan->region_of)
        return;
    Walker walker = {.plan = plan,
                     .shut = strewi_copy(plan->arena, plan->doors, (size_t)grid->cell_count * sizeof *plan->doors),
                     .visits = ALLOCATE(plan->arena, int, grid->cell_count),
                     .opened = ALLOCATE(plan->arena, bool, grid->locks.count + 1),
                     .cell = grid->entry};
    Integers pending = {0};
    open_way_to(&walker, grid->exit, &pending);
    walk_to(&walker, grid->exit);
    grid->backtracking = walker.steps - (grid->route.count - 1);
}
