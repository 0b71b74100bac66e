/* Joining patches and cells, and searching them. */
#include "base/heap.h"
#include "base/pulse.h"
#include "lib/clearance/proof/state.h"

enum { SQUARES_FOR_AN_ARENA = 256 };

static int root_of(int *parents, int cell) {
    while (parents[cell] != cell)
        cell = parents[cell] = parents[parents[cell]];
    return cell;
}

/* A cell's parent always comes before it, so one more pass turns parents into numbers. */
void strewi_groups_find(Proof *proof) {
    static const int earlier[] = {WEST, NORTH, DOWN};
    const Plan *plan = proof->plan;
    const int count = plan_is_square(plan) ? plan->grid.cell_count : 0;
    int *parents = proof->groups = strewi_resize(proof->arena, NULL, count + 1, sizeof(int));
    for (int cell = 0; cell < count; cell++) {
        const int ways = proof->cell_marks[cell] & CELL_IN_DOUBT ? 0 : plan->grid.cells[cell];
        int root = parents[cell] = ways & CELL_OPEN ? cell : -1;
        for (int i = 0; ways & (OPEN_WEST | OPEN_NORTH | OPEN_DOWN) && i < COUNT_OF(earlier); i++) {
            int other = ways >> earlier[i] & 1 ? plan_through(plan, cell, earlier[i]) : -1;
            if (other < 0 || parents[other] < 0)
                continue;
            other = root_of(parents, other);
            parents[max_int(root, other)] = min_int(root, other);
            root = min_int(root, other);
        }
    }
    for (int cell = 0; cell < count; cell++)
        parents[cell] = parents[cell] == cell ? proof->group_count++ : parents[cell] < 0 ? -1 : parents[parents[cell]];
}

static void join(const Proof *proof, Graph *graph, int a, int b) {
    for (int i = 0; i < 2; i++) {
        int *first = &graph->first_links[i ? a : b];
        PUSH(proof->arena, graph->links, (BucketEntry){i ? b : a, *first});
        *first = graph->links.count;
    }
}

static bool bitmaps_touch(const Bitmap *a, const Bitmap *b) {
    uint32_t shared = 0;
    for (int z = 0; z < BITMAP_PIXELS; z++)
        shared |= b->rows[z] & (a->rows[z] | a->rows[z] << 1 | a->rows[z] >> 1 | a->rows[max_int(z - 1, 0)] |
                                a->rows[min_int(z + 1, BITMAP_PIXELS - 1)]);
    return shared;
}

/* The way to blame a solid for follows the plan, and does not go through its walls. */
static void join_squares(const Proof *proof, Graph *graph, int own, int other, int side) {
    const int cell = proof->squares.items[own].cell, beyond = proof->squares.items[other].cell;
    const bool is_planned = cell == beyond || (cell >= 0 && side_is_open(proof->plan, cell, side));
    const Patch *patches = graph->patches.items;
    for (int i = graph->first_patches[own]; i < graph->first_patches[own + 1]; i++)
        for (int j = graph->first_patches[other]; j < graph->first_patches[other + 1] && patches[i].edges[side]; j++)
            if (patches[i].edges[side] & patches[j].edges[opposite(side)] &&
                (is_planned || (patches[i].standing < 0 && patches[j].standing < 0)))
                join(proof, graph, i, j);
}

/* A cell that is not in doubt is only sure to be entered at its gates, and only sure not to be from another region. */
static void join_group(const Proof *proof, Graph *graph, int index, int side) {
    const Plan *plan = proof->plan;
    const Square *square = &proof->squares.items[index];
    const int other = square->cell >= 0 ? plan_beside(plan, square->cell, side) : -1;
    if (other < 0 || proof->groups[other] < 0)
        return;
    const Cell at = layout_cell(&plan->grid, square->cell);
    const int x = square->x - at.x * proof->divisions, z = square->z - at.z * proof->divisions;
    if ((side & 1 ? x : z) != (side == EAST || side == SOUTH ? proof->divisions - 1 : 0))
        return;
    const int middle = (proof->divisions - 2 * (side & 1 ? z : x)) * BITMAP_PIXELS / 2;
    uint32_t gate = middle >= 0 && middle <= BITMAP_PIXELS ? (uint32_t)((uint64_t)3 << middle >> 1) : 0;
    if (graph->kind == DOORS_SHUT)
        gate = side_is_open(plan, square->cell, side) || plan->region_of[other] == plan->region_of[square->cell]
                   ? UINT32_MAX
                   : 0;
    else if (!side_is_open(plan, square->cell, side) || !strewi_side_has_gate(proof->scope, square->cell, side))
        gate = 0;
    for (int i = graph->first_patches[index]; i < graph->first_patches[index + 1]; i++)
        if (graph->patches.items[i].edges[side] & gate)
            join(proof, graph, i, graph->patches.count + proof->groups[other]);
}

static int centre_node(const Proof *proof, const Graph *graph, int cell) {
    const Vec2 centre = vec2_of(layout_position(&proof->plan->grid, cell));
    return strewi_target_nearest(proof, graph,
                                 &(Target){TARGET_KEY, claim_between(centre, centre), proof->agent->radius, cell,
                                           layout_cell(&proof->plan->grid, cell).tier, -1});
}

static void join_stairs(const Proof *proof, Graph *graph) {
    const LevelLayout *grid = &proof->plan->grid;
    for (const Stair *stair = grid->stairs.items; grid->stairs.count && stair < grid->stairs.items + grid->stairs.count;
         stair++) {
        int flight = centre_node(proof, graph, stair->flight), well = centre_node(proof, graph, stair->well);
        int missing = graph->node_count - 1 - (int)(stair - grid->stairs.items);
        if (flight < 0 || well < 0 || flight == well)
            continue;
        if (proof->cell_marks[stair->flight] & CELL_HAS_STAIR) {
            join(proof, graph, flight, well);
        } else if (graph->kind == DOORS_OPEN_WITH_SOLIDS) {
            join(proof, graph, flight, missing);
            join(proof, graph, missing, well);
        }
    }
}

static void find_all_patches(const Proof *proof, Graph *graph, const Graph *alike) {
    Arena *scratch = NULL;
    for (int i = 0; i < proof->squares.count; i++) {
        if (i % SQUARES_FOR_AN_ARENA == 0) {
            strewi_arena_destroy(scratch);
            scratch = strewi_arena_create(proof->arena);
            strewi_pulse(proof->arena, (int64_t)SQUARES_FOR_AN_ARENA * BITMAP_PIXELS);
        }
        graph->first_patches[i] = graph->patches.count;
        if (!alike || proof->squares.items[i].has_changes)
            strewi_patches_find(proof, i, graph, scratch);
        else
            for (int j = alike->first_patches[i]; j < alike->first_patches[i + 1]; j++)
                PUSH(proof->arena, graph->patches, alike->patches.items[j]);
    }
    graph->first_patches[proof->squares.count] = graph->patches.count;
    strewi_arena_destroy(scratch);
}

Graph strewi_graph_make(const Proof *proof, GraphKind kind, const bool *ajar, const Graph *alike) {
    Graph graph = {kind, ajar, .first_patches = ALLOCATE(proof->arena, int, proof->squares.count + 1)};
    find_all_patches(proof, &graph, alike);
    graph.node_count = graph.patches.count + proof->group_count + proof->plan->grid.stairs.count;
    graph.first_links = ALLOCATE(proof->arena, int, graph.node_count);
    graph.previous = ALLOCATE(proof->arena, int, graph.node_count);
    graph.costs =
        memset(ALLOCATE(proof->arena, uint64_t, graph.node_count), 0xff, (size_t)graph.node_count * sizeof(uint64_t));
    for (int i = 0; i < proof->squares.count; i++) {
        const Square *square = &proof->squares.items[i];
        for (int side = 0; side < 4; side++) {
            int other = side == EAST || side == SOUTH
                            ? square_at(proof, square->x + step_x(side), square->z + step_z(side), square->tier)
                            : -1;
            if (other >= 0)
                join_squares(proof, &graph, i, other, side);
            else
                join_group(proof, &graph, i, side);
        }
        for (int a = graph.first_patches[i]; a < graph.first_patches[i + 1] && graph.patches.items[a].standing >= 0;
             a++)
            for (int b = a + 1; b < graph.first_patches[i + 1]; b++)
                if (bitmaps_touch(graph.patches.items[a].bitmap, graph.patches.items[b].bitmap))
                    join(proof, &graph, a, b);
    }
    join_stairs(proof, &graph);
    return graph;
}

/* Any number of one standing cost less than one of the next, nearly. Keys settle ties, whatever order the solids came
 * in. */
static uint64_t cost_of_step(const Proof *proof, const Graph *graph, int from, int to) {
    enum { BITS_FOR_A_STANDING = 8, TIE_BITS = 8 };
    const Patch *patch = to < graph->patches.count ? &graph->patches.items[to] : NULL;
    const int standing = node_standing(proof, graph, to);
    if (standing < 0 || (patch && patch->placement >= 0 && from < graph->patches.count &&
                         graph->patches.items[from].placement == patch->placement))
        return 0;
    uint64_t tie =
        patch && patch->placement >= 0 ? proof->placements.items[patch->placement].own_key >> (64 - TIE_BITS) : 0;
    return ((uint64_t)4 << TIE_BITS << BITS_FOR_A_STANDING * standing) + tie;
}

void strewi_graph_search(const Proof *proof, Graph *graph, int start) {
    Arena *scratch = strewi_arena_create(proof->arena);
    Heap waiting = {0};
    Integers level = {0}; /* nodes that cost as much as the last one taken */
    graph->costs[start] = cost_of_step(proof, graph, graph->node_count, start);
    graph->previous[start] = -1;
    PUSH(scratch, level, start);
    for (int head = 0; head < level.count || waiting.count;) {
        const int node = head < level.count ? level.items[head++] : strewi_heap_pop(&waiting);
        for (int link = graph->first_links[node]; link; link = graph->links.items[link - 1].next) {
            const int next = graph->links.items[link - 1].item;
            const uint64_t step = cost_of_step(proof, graph, node, next), cost = graph->costs[node] + step;
            if (cost >= graph->costs[next] || cost < step)
                continue;
            graph->costs[next] = cost;
            graph->previous[next] = node;
            if (step)
                strewi_heap_push(scratch, &waiting, (Ranked){cost, next});
            else
                PUSH(scratch, level, next);
        }
    }
    strewi_arena_destroy(scratch);
}
