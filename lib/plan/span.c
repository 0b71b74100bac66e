/* Kruskal's method over the loose sides: after rooms, stairs or drawn cells are added to a maze, it makes the whole a
 * tree again, as far as fixed sides allow, while changing few walls. */
#include "base/heap.h"
#include "lib/plan/maze/maze.h"

static int find_root(int *parents, int cell) {
    while (parents[cell] != cell)
        cell = parents[cell] = parents[parents[cell]];
    return cell;
}

static bool unite(int *parents, int a, int b) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[max_int(a, b)] = min_int(a, b);
    return a != b;
}

/* A street that was cut at one end becomes part of the block again. */
static void close_side(Plan *plan, int cell, int direction) {
    int ends[2] = {cell, plan_through(plan, cell, direction)};
    strewi_plan_set_side(plan, cell, direction, false);
    for (int i = 0; i < 2 && plan->thick; i++) {
        Cell at = layout_cell(&plan->grid, ends[i]);
        if (at.x & at.z & 1 || !(plan->loose[ends[i]] & LOOSE_CELL) || plan_room(plan, ends[i]) >= 0 ||
            count_sides(plan->grid.cells[ends[i]]) > 1)
            continue;
        if (plan->grid.cells[ends[i]] & OPEN_SIDES)
            strewi_plan_set_side(plan, ends[i], lowest_way(plan->grid.cells[ends[i]]), false);
        plan->grid.cells[ends[i]] = CELL_SOLID;
    }
}

static void keep_or_close(Plan *plan, int *parents, uint8_t *done, int cell) {
    done[cell] = 1;
    for (int direction = 0; direction < 4; direction++) {
        if (!((plan->grid.cells[cell] & plan->loose[cell]) >> direction & 1))
            continue;
        int other = plan_through(plan, cell, direction);
        if (done[other] && !unite(parents, cell, other))
            close_side(plan, cell, direction);
    }
}

static void join_parts(Plan *plan, Arena *scratch, int *parents) {
    Heap passages = {0};
    uint64_t channel = plan_channel(plan, "joins");
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        for (int direction = EAST; direction <= SOUTH; direction++) {
            int other = plan->loose[cell] >> direction & 1 ? plan_through(plan, cell, direction) : -1;
            if (other < 0 || (!plan->thick && find_root(parents, cell) == find_root(parents, other)))
                continue;
            other = strewi_plan_passage(plan, cell, direction);
            if (other >= 0 && find_root(parents, cell) != find_root(parents, other))
                PUSH(scratch, passages,
                     (Ranked){draw_bits(channel, side_hash(layout_cell(&plan->grid, cell), direction)),
                              cell * 4 + direction});
        }
    strewi_heap_order(&passages);
    while (passages.count) {
        int item = strewi_heap_pop(&passages), other = strewi_plan_passage(plan, item / 4, item % 4);
        if (other >= 0 && unite(parents, item / 4, other))
            strewi_plan_open_passage(plan, item / 4, item % 4);
    }
}

void strewi_maze_span(Plan *plan, bool measured) {
    const LevelLayout *grid = &plan->grid;
    Arena *scratch = strewi_arena_create(plan->arena);
    int *parents = ALLOCATE(scratch, int, grid->cell_count);
    uint8_t *done = ALLOCATE(scratch, uint8_t, grid->cell_count);
    for (int cell = 0; cell < grid->cell_count; cell++)
        parents[cell] = cell;
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (unsigned ways = grid->cells[cell] & ~(plan->loose[cell] & OPEN_SIDES) & (OPEN_EAST | OPEN_SOUTH | OPEN_UP);
             ways; ways &= ways - 1)
            unite(parents, cell, plan_through(plan, cell, lowest_way(ways)));
    for (int i = 0; measured && i < plan->order.count; i++)
        keep_or_close(plan, parents, done, plan->order.items[i]);
    for (int cell = 0; cell < grid->cell_count; cell++)
        if (!done[cell])
            keep_or_close(plan, parents, done, cell);
    join_parts(plan, scratch, parents);
    strewi_arena_destroy(scratch);
}
