/* A tree of boxes over the triangles of a mesh, in three dimensions. */
#ifndef STREW_GEOMETRY_TRIANGLES_TREE_H
#define STREW_GEOMETRY_TRIANGLES_TREE_H

#include "base/arena.h"
#include "base/space/transform.h"

/* Indexed triangles, whose front faces wind anticlockwise. */
typedef struct {
    const float *positions;
    const uint32_t *indices;
    int count;
} TriangleList;

typedef struct {
    Vector corners[3], normal;
    int number; /* among those of all the lists, as they were given */
} Triangle;

/* A complete binary tree. Triangles that have no area are left out, and neighbours in space are mostly neighbours in
 * `triangles`. */
typedef struct {
    Triangle *triangles;
    double *areas; /* of all the triangles before each, and last of them all */
    int *indices;  /* by number: into `triangles`, or -1 */
    Box *boxes;    /* by node, but for the leaves */
    int count, number_count, first_leaf;
    Box box;
    Vector max_normal; /* the largest size that each part of a normal has */
    Vector shadow;     /* the areas of the triangles as seen along each axis, added up */
} TriangleTree;

TriangleTree strewi_triangle_tree_build(Arena *arena, const TriangleList *lists, int count);

/* It has the triangles from `first` on: `size` of them, or as many as there are. */
typedef struct {
    int index, first, size;
} TriangleNode;

static inline TriangleNode triangle_root(const TriangleTree *tree) {
    return (TriangleNode){1, 0, tree->first_leaf};
}

/* `half` is 0 or 1. A node whose `first` is not under the tree's count is empty, and has no box. */
static inline TriangleNode triangle_child(TriangleNode node, int half) {
    return (TriangleNode){2 * node.index + half, node.first + half * (node.size / 2), node.size / 2};
}

static inline Box box_of_corners(const Vector corners[3]) {
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        const float a = corners[0].raw[axis], b = corners[1].raw[axis], c = corners[2].raw[axis];
        box.min.raw[axis] = glm_min(a, glm_min(b, c));
        box.max.raw[axis] = glm_max(a, glm_max(b, c));
    }
    return box;
}

static inline Box triangle_node_box(const TriangleTree *tree, TriangleNode node) {
    return node.size > 1 ? tree->boxes[node.index] : box_of_corners(tree->triangles[node.first].corners);
}

/* Whether a spot is behind the triangles in most of the six directions along the axes. So a mesh need not be closed,
 * and may be of pieces that overlap. */
bool strewi_triangles_enclose(const TriangleTree *tree, Vector spot);

#endif
