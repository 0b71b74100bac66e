/* The caves of a map: each patch of a letter that has `hollow`. */
#include "lib/plan/cave/cave.h"
#include "lib/plan/maze/maze.h"

/* The entry or the exit is part of a patch that lies all round it. */
static bool is_in_patch(const Plan *plan, const Maze *maze, int cell, double hollow) {
    const Symbol *symbol = symbol_at(maze, cell);
    if (symbol->hollow > 0 || !(symbol->entry || symbol->exit))
        return symbol->hollow == hollow && plan_has_floor(plan, cell);
    for (unsigned ways = plan->grid.cells[cell] & OPEN_SIDES; ways; ways &= ways - 1)
        if (symbol_at(maze, plan_through(plan, cell, lowest_way(ways)))->hollow != hollow)
            return false;
    return true;
}

void strewi_map_hollow(Plan *plan, const Maze *maze) {
    Arena *scratch = strewi_arena_create(plan->arena);
    bool *is_seen = NULL;
    Integers cells = {0};
    for (int first = 0; maze->drawing && first < plan->grid.cell_count; first++) {
        const double hollow = symbol_at(maze, first)->hollow;
        if (hollow <= 0 || !plan_has_floor(plan, first) || (is_seen && is_seen[first]))
            continue;
        const int room = plan_room(plan, first);
        is_seen = is_seen ? is_seen : ALLOCATE(scratch, bool, plan->grid.cell_count);
        is_seen[first] = true;
        cells.count = 0;
        PUSH(scratch, cells, first);
        for (int head = 0; head < cells.count; head++)
            for (unsigned ways = plan->grid.cells[cells.items[head]] & OPEN_SIDES; ways; ways &= ways - 1) {
                const int next = plan_through(plan, cells.items[head], lowest_way(ways));
                if (!is_seen[next] && plan_room(plan, next) == room && is_in_patch(plan, maze, next, hollow)) {
                    is_seen[next] = true;
                    PUSH(scratch, cells, next);
                }
            }
        strewi_cave_hollow(plan, cells.items, cells.count,
                           (CaveStyle){hollow, 0, 0, USUAL_CHAMBER, room >= 0 ? plan->rooms.items[room].middle : -1});
    }
    strewi_arena_destroy(scratch);
}
