/* A box that goes evenly from the bounds of some starts to the bounds of their ends holds the points all the way
 * (Saltenis and others, "Indexing the positions of continuously moving objects", 2000). */
#include "geometry/roof/motion.h"

MotionTree strewi_motion_tree_build(Arena *arena, const Segment *ways, int count) {
    Bounds *boxes = ALLOCATE(arena, Bounds, count);
    for (int i = 0; i < count; i++)
        boxes[i] = bounds_around(ways[i].from, 0);
    MotionTree tree = {strewi_tree_build(arena, boxes, count), NULL};
    const int leaves = tree.starts.first_leaf;
    tree.ends = ALLOCATE(arena, Bounds, 2 * (int64_t)leaves);
    for (int i = 0; i < leaves; i++)
        tree.ends[leaves + i] = i < count ? bounds_around(ways[tree.starts.items[i]].to, 0) : bounds_nowhere();
    for (int node = leaves - 1; node > 0; node--)
        tree.ends[node] = bounds_union(tree.ends[2 * node], tree.ends[2 * node + 1]);
    return tree;
}

static double farthest_along(const Bounds *box, Vec2 normal) {
    return max_of(box->min.x * normal.x, box->max.x * normal.x) + max_of(box->min.z * normal.z, box->max.z * normal.z);
}

static bool may_enter(const Bounds *start, const Bounds *end, const MovingLimit limits[4]) {
    double from = 0, until = 1;
    if (start->min.x > start->max.x)
        return false;
    for (const MovingLimit *limit = limits; limit < limits + 4; limit++) {
        const double first = farthest_along(start, limit->normal) - limit->least[0],
                     last = farthest_along(end, limit->normal) - limit->least[1];
        if (first < 0 && last < 0)
            return false;
        if (first < 0)
            from = max_of(from, first / (first - last));
        else if (last < 0)
            until = min_of(until, first / (first - last));
    }
    return from <= until;
}

void strewi_motion_tree_find(Arena *arena, const MotionTree *tree, const MovingLimit limits[4], Integers *found) {
    for (int node = 1; node;) {
        if (may_enter(&tree->starts.nodes[node], &tree->ends[node], limits)) {
            if (node < tree->starts.first_leaf) {
                node *= 2;
                continue;
            }
            PUSH(arena, *found, tree->starts.items[node - tree->starts.first_leaf]);
        }
        while (node & 1)
            node /= 2;
        node += node > 0;
    }
}
