/* A complete binary tree of boxes over items sorted along a Z-order curve. It needs no pointers and no stack. */
#include "geometry/plane.h"

/* Puts a zero bit before each of 16. */
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

/* By their upper 32 bits, a byte at a time, which keeps equal ones in order. */
static void sort_entries(uint64_t *entries, uint64_t *spare, int count) {
    for (int shift = 32; shift < 64; shift += 8) {
        int starts[257] = {0};
        for (int i = 0; i < count; i++)
            starts[(entries[i] >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < count; i++)
            spare[starts[entries[i] >> shift & 255]++] = entries[i];
        memcpy(entries, spare, (size_t)count * sizeof *entries);
    }
}

BoxTree strewi_tree_build(Arena *arena, const Region *boxes, int count) {
    BoxTree tree = {.count = count, .first_leaf = 1, .items = ALLOCATE(arena, int, count)};
    while (tree.first_leaf < count)
        tree.first_leaf *= 2;
    tree.nodes = ALLOCATE(arena, Region, 2 * (int64_t)tree.first_leaf);
    Region all = ground_nowhere();
    for (int i = 0; i < count; i++)
        all = region_join(all, boxes[i]);
    double scale = UINT16_MAX / greater(greater(all.most.x - all.least.x, all.most.z - all.least.z), 1e-9);
    Arena *scratch = strewi_arena_create(arena);
    uint64_t *order = ALLOCATE(scratch, uint64_t, 2 * (int64_t)count);
    for (int i = 0; i < count; i++) {
        Spot centre = spot_between(boxes[i].least, boxes[i].most, 0.5);
        order[i] = spread_bits((uint16_t)floor_to_int((centre.x - all.least.x) * scale)) << 32 |
                   spread_bits((uint16_t)floor_to_int((centre.z - all.least.z) * scale)) << 33 | (uint32_t)i;
    }
    sort_entries(order, order + count, count);
    for (int i = 0; i < tree.first_leaf; i++) {
        if (i < count)
            tree.items[i] = (int)(uint32_t)order[i];
        tree.nodes[tree.first_leaf + i] = i < count ? boxes[tree.items[i]] : ground_nowhere();
    }
    for (int node = tree.first_leaf - 1; node > 0; node--)
        tree.nodes[node] = region_join(tree.nodes[2 * node], tree.nodes[2 * node + 1]);
    strewi_arena_destroy(scratch);
    return tree;
}

BoxTree strewi_tree_of_segments(Arena *arena, const Segment *segments, int count) {
    Arena *scratch = strewi_arena_create(arena);
    Region *boxes = ALLOCATE(scratch, Region, count);
    for (int i = 0; i < count; i++)
        boxes[i] = segment_bounds(segments[i]);
    BoxTree tree = strewi_tree_build(arena, boxes, count);
    strewi_arena_destroy(scratch);
    return tree;
}

BoxTree strewi_tree_of_spots(Arena *arena, const Spots *spots) {
    Region *boxes = ALLOCATE(arena, Region, spots->count);
    for (int i = 0; i < spots->count; i++)
        boxes[i] = (Region){spots->items[i], spots->items[i]};
    return strewi_tree_build(arena, boxes, spots->count);
}

static bool touches(const TreeSearch *search, Region box) {
    if (box.least.x > search->region.most.x || box.most.x < search->region.least.x ||
        box.least.z > search->region.most.z || box.most.z < search->region.least.z || box.least.x > box.most.x)
        return false;
    Segment line = search->line;
    if (spot_equals(line.from, line.to))
        return true;
    double slack = search->margin + 1e-7;
    return fabs(spot_side(line.from, line.to, spot_between(box.least, box.most, 0.5))) <=
           fabs(line.to.x - line.from.x) * ((box.most.z - box.least.z) / 2 + slack) +
               fabs(line.to.z - line.from.z) * ((box.most.x - box.least.x) / 2 + slack);
}

int strewi_tree_next(TreeSearch *search) {
    const BoxTree *tree = search->tree;
    int node = search->node, found = -1;
    while (node && found < 0) {
        if (touches(search, tree->nodes[node])) {
            if (node < tree->first_leaf) {
                node *= 2;
                continue;
            }
            found = tree->items[node - tree->first_leaf];
        }
        while (node & 1)
            node /= 2;
        node += node > 0;
    }
    search->node = node;
    return found;
}

static double square_to_box(const Region *box, Spot spot) {
    double x = greater(greater(box->least.x - spot.x, spot.x - box->most.x), 0);
    double z = greater(greater(box->least.z - spot.z, spot.z - box->most.z), 0);
    return x * x + z * z;
}

int strewi_tree_nearest(const BoxTree *tree, Spot spot, double *limit,
                        double (*measure)(const void *context, int item, Spot spot), const void *context) {
    struct {
        int node;
        double square;
    } pending[34];
    int count = 1, nearest = -1;
    pending[0].node = 1;
    pending[0].square = square_to_box(&tree->nodes[1], spot);
    while (count--) {
        int node = pending[count].node;
        if (pending[count].square >= *limit)
            continue;
        if (node >= tree->first_leaf) {
            int item = tree->items[node - tree->first_leaf];
            double square = measure(context, item, spot);
            nearest = square < *limit ? item : nearest;
            *limit = lesser(square, *limit);
            continue;
        }
        const double squares[2] = {square_to_box(&tree->nodes[2 * node], spot),
                                   square_to_box(&tree->nodes[2 * node + 1], spot)};
        int nearer = squares[1] < squares[0];
        for (int i = 1; i >= 0; i--) {
            pending[count].node = 2 * node + (nearer ^ i);
            pending[count++].square = squares[nearer ^ i];
        }
    }
    return nearest;
}
