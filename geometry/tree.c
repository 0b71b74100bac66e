/* A complete binary tree of boxes over items sorted along a Z-order curve. It needs no pointers and no stack. */
#include "geometry/plane.h"

#include <stdlib.h>

/* Puts a zero bit before each of 16. */
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

/* A few by insertion, and more a byte at a time. */
void strewi_entries_sort(uint64_t *entries, uint64_t *spare, int count) {
    enum { FEW = 48 };
    for (int i = 1; count <= FEW && i < count; i++) {
        uint64_t entry = entries[i];
        int place = i;
        for (; place && entries[place - 1] > entry; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
    for (int shift = 32; count > FEW && shift < 64; shift += 8) {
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

/* By x in linear time, which leaves only ties to be compared. */
void strewi_sort_by_spot(Arena *arena, void *items, int count, size_t size,
                         int (*compare)(const void *, const void *)) {
    if (count < 2)
        return;
    Arena *scratch = strewi_arena_create(arena);
    const char *unsorted = strewi_copy(scratch, items, (size_t)count * size);
    uint64_t *order = strewi_resize(scratch, NULL, 2 * (int64_t)count, sizeof *order);
    double west = INFINITY, east = -INFINITY;
    for (int i = 0; i < count; i++) {
        west = min_of(west, ((const Vec2 *)(unsorted + (size_t)i * size))->x);
        east = max_of(east, ((const Vec2 *)(unsorted + (size_t)i * size))->x);
    }
    const double scale = INT32_MAX / max_of(east - west, 1e-9);
    for (int i = 0; i < count; i++)
        order[i] =
            (uint64_t)(int64_t)((((const Vec2 *)(unsorted + (size_t)i * size))->x - west) * scale) << 32 | (uint32_t)i;
    strewi_entries_sort(order, order + count, count);
    char *sorted = items;
    for (int first = 0, end = 0; first < count; first = end) {
        bool is_sorted = true;
        for (; end < count && order[end] >> 32 == order[first] >> 32; end++) {
            char *item = memcpy(sorted + (size_t)end * size, unsorted + (uint32_t)order[end] * size, size);
            is_sorted = is_sorted && (end == first || compare(item - size, item) <= 0);
        }
        if (!is_sorted)
            qsort(sorted + (size_t)first * size, (size_t)(end - first), size, compare);
    }
    strewi_arena_destroy(scratch);
}

BoxTree strewi_tree_build(Arena *arena, const Bounds *boxes, int count) {
    BoxTree tree = {.count = count, .first_leaf = 1, .items = ALLOCATE(arena, int, count)};
    while (tree.first_leaf < count)
        tree.first_leaf *= 2;
    tree.nodes = strewi_resize(arena, NULL, 2 * (int64_t)tree.first_leaf, sizeof(Bounds));
    Bounds all = bounds_nowhere();
    for (int i = 0; i < count; i++)
        all = bounds_union(all, boxes[i]);
    double scale = UINT16_MAX / max_of(max_of(all.max.x - all.min.x, all.max.z - all.min.z), 1e-9);
    Arena *scratch = strewi_arena_create(arena);
    uint64_t *order = strewi_resize(scratch, NULL, 2 * (int64_t)count + 1, sizeof *order);
    for (int i = 0; i < count; i++) {
        Vec2 centre = vec2_between(boxes[i].min, boxes[i].max, 0.5);
        order[i] = spread_bits((uint16_t)floor_to_int((centre.x - all.min.x) * scale)) << 32 |
                   spread_bits((uint16_t)floor_to_int((centre.z - all.min.z) * scale)) << 33 | (uint32_t)i;
    }
    strewi_entries_sort(order, order + count, count);
    for (int i = 0; i < count; i++) {
        tree.items[i] = (int)(uint32_t)order[i];
        tree.nodes[tree.first_leaf + i] = boxes[tree.items[i]];
    }
    /* Of the empty nodes, a search only comes to those whose parents hold something. */
    for (int first = tree.first_leaf, end = first + count; first > 0; first /= 2, end = (end + 1) / 2) {
        for (int node = first; first < tree.first_leaf && node < end; node++)
            tree.nodes[node] = bounds_union(tree.nodes[2 * node], tree.nodes[2 * node + 1]);
        if (end & 1)
            tree.nodes[end] = bounds_nowhere();
    }
    strewi_arena_destroy(scratch);
    return tree;
}

BoxTree strewi_tree_of_segments(Arena *arena, const Segment *segments, int count) {
    Arena *scratch = strewi_arena_create(arena);
    Bounds *boxes = ALLOCATE(scratch, Bounds, count);
    for (int i = 0; i < count; i++)
        boxes[i] = segment_bounds(segments[i]);
    BoxTree tree = strewi_tree_build(arena, boxes, count);
    strewi_arena_destroy(scratch);
    return tree;
}

BoxTree strewi_tree_of_spots(Arena *arena, const Vec2List *spots) {
    Bounds *boxes = ALLOCATE(arena, Bounds, spots->count);
    for (int i = 0; i < spots->count; i++)
        boxes[i] = (Bounds){spots->items[i], spots->items[i]};
    return strewi_tree_build(arena, boxes, spots->count);
}

/* Whether the whole line through a segment touches a box that is grown by `margin`. */
static inline bool passes_by(Segment line, Bounds box, double margin) {
    double slack = margin + 1e-7;
    return fabs(vec2_side(line.from, line.to, vec2_between(box.min, box.max, 0.5))) <=
           fabs(line.to.x - line.from.x) * ((box.max.z - box.min.z) / 2 + slack) +
               fabs(line.to.z - line.from.z) * ((box.max.x - box.min.x) / 2 + slack);
}

static bool touches(const TreeSearch *search, Bounds box) {
    /* One branch for all five, as none of them can be foreseen. */
    if ((box.min.x > search->region.max.x) | (box.max.x < search->region.min.x) | (box.min.z > search->region.max.z) |
        (box.max.z < search->region.min.z) | (box.min.x > box.max.x))
        return false;
    return vec2_equals(search->line.from, search->line.to) || passes_by(search->line, box, search->margin);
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

typedef struct {
    const BoxTree *tree;
    const Segment *segments;
    double margin;
    bool (*visit)(void *context, int first, int second);
    void *context;
} Pairing;

static inline bool are_near(const Bounds *a, const Bounds *b, double margin) {
    return (a->min.x - margin <= b->max.x) & (b->min.x - margin <= a->max.x) & (a->min.z - margin <= b->max.z) &
           (b->min.z - margin <= a->max.z);
}

/* The pairs between two nodes whose boxes are near. The larger is opened. A leaf's own line rules out more than its
 * box does, which keeps a long slanting segment from being paired with all that lies beside it. */
static bool pair_nodes(const Pairing *pairing, int a, int b) {
    const BoxTree *tree = pairing->tree;
    const Bounds *nodes = tree->nodes;
    if (a >= tree->first_leaf && b >= tree->first_leaf) {
        const int first = tree->items[a - tree->first_leaf], second = tree->items[b - tree->first_leaf];
        return pairing->visit(pairing->context, min_int(first, second), max_int(first, second));
    }
    const bool opens_a =
        b >= tree->first_leaf ||
        (a < tree->first_leaf && nodes[a].max.x - nodes[a].min.x + nodes[a].max.z - nodes[a].min.z >
                                     nodes[b].max.x - nodes[b].min.x + nodes[b].max.z - nodes[b].min.z);
    const int opened = opens_a ? a : b, other = opens_a ? b : a;
    if (other >= tree->first_leaf && opened < tree->first_leaf / 4 &&
        !passes_by(pairing->segments[tree->items[other - tree->first_leaf]], nodes[opened], pairing->margin))
        return true;
    for (int child = 2 * opened; child < 2 * opened + 2; child++)
        if (are_near(&nodes[child], &nodes[other], pairing->margin) && !pair_nodes(pairing, child, other))
            return false;
    return true;
}

bool strewi_tree_pairs(const BoxTree *tree, const Segment *segments, double margin,
                       bool (*visit)(void *context, int first, int second), void *context) {
    const Pairing pairing = {tree, segments, margin, visit, context};
    for (int first = tree->first_leaf, end = first + tree->count; first > 1; first /= 2, end = (end + 1) / 2)
        for (int node = first; node + 1 < end; node += 2)
            if (are_near(&tree->nodes[node], &tree->nodes[node + 1], margin) && !pair_nodes(&pairing, node, node + 1))
                return false;
    return true;
}

static double square_to_box(const Bounds *box, Vec2 spot) {
    double x = max_of(max_of(box->min.x - spot.x, spot.x - box->max.x), 0);
    double z = max_of(max_of(box->min.z - spot.z, spot.z - box->max.z), 0);
    return x * x + z * z;
}

int strewi_tree_nearest(const BoxTree *tree, Vec2 spot, double *limit,
                        double (*measure)(const void *context, int item, Vec2 spot), const void *context) {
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
            *limit = min_of(square, *limit);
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
