#include "geometry/triangles/tree.h"

#include "geometry/plane.h"

#include <limits.h>

enum { CURVE_STEPS = 1 << 10 };

/* Puts two zero bits before each of ten. */
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 16) & 0x030000ffU;
    bits = (bits | bits << 8) & 0x0300f00fU;
    bits = (bits | bits << 4) & 0x030c30c3U;
    return (bits | bits << 2) & 0x09249249U;
}

static inline void read_corners(const TriangleList *list, ptrdiff_t triangle, Vector corners[3]) {
    for (int i = 0; i < 3; i++)
        memcpy(corners[i].raw, list->positions + (ptrdiff_t)3 * list->indices[3 * triangle + i], sizeof corners[i].raw);
}

/* Sets the normal, and returns the area. */
static double measure(Triangle *triangle) {
    double sides[2][3], cross[3], square = 0;
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < 3; axis++)
            sides[side][axis] = (double)triangle->corners[side + 1].raw[axis] - triangle->corners[0].raw[axis];
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        cross[axis] = sides[0][next] * sides[1][last] - sides[0][last] * sides[1][next];
        square += cross[axis] * cross[axis];
    }
    double length = sqrt(square), inverse = length > 0 ? 1 / length : 0;
    triangle->normal = vector((float)(cross[0] * inverse), (float)(cross[1] * inverse), (float)(cross[2] * inverse));
    return length / 2;
}

/* Returns an entry for each triangle, in the order of a Z-order curve through their middles, with its number in the
 * lower half. */
static uint64_t *sort_triangles(Arena *arena, const TriangleList *lists, int count, int total) {
    uint64_t *order = strewi_resize(arena, NULL, 2 * (int64_t)total, sizeof *order);
    Box box = box_empty();
    Vector corners[3];
    for (int i = 0; i < count; i++)
        for (int j = 0; j < lists[i].count; j++) {
            read_corners(&lists[i], j, corners);
            box = box_join(box, box_of_corners(corners));
        }
    double scale = (CURVE_STEPS - 1) / max_of(glms_vec3_max(glms_vec3_sub(box.max, box.min)), 1e-9);
    for (int i = 0, number = 0; i < count; i++)
        for (int j = 0; j < lists[i].count; j++, number++) {
            read_corners(&lists[i], j, corners);
            order[number] = (uint64_t)number;
            for (int axis = 0; axis < 3; axis++) {
                double middle =
                    ((double)corners[0].raw[axis] + corners[1].raw[axis] + corners[2].raw[axis]) * (1.0 / 3);
                order[number] |= spread_bits((uint64_t)(int)((middle - box.min.raw[axis]) * scale)) << (32 + axis);
            }
        }
    strewi_entries_sort(order, order + total, total);
    return order;
}

/* `ends` has, for each list, the number after its last triangle. */
static int list_of(const int *ends, int count, int number) {
    int first = 0;
    for (; count > 1; count -= count / 2)
        first += ends[first + count / 2 - 1] <= number ? count / 2 : 0;
    return first;
}

static void add_triangle(TriangleTree *tree, const TriangleList *list, int index, int number) {
    Triangle *triangle = &tree->triangles[tree->count];
    read_corners(list, index, triangle->corners);
    triangle->number = number;
    double area = measure(triangle);
    tree->indices[number] = area > 0 ? tree->count : -1;
    if (area <= 0)
        return;
    Vector size = glms_vec3_abs(triangle->normal);
    tree->max_normal = glms_vec3_maxv(tree->max_normal, size);
    tree->shadow = glms_vec3_add(tree->shadow, glms_vec3_scale(size, (float)area));
    tree->areas[tree->count + 1] = tree->areas[tree->count] + area;
    tree->count++;
}

static inline void grow_box(Box *box, const Vector *corner) {
    for (int axis = 0; axis < 3; axis++) {
        box->min.raw[axis] = glm_min(box->min.raw[axis], corner->raw[axis]);
        box->max.raw[axis] = glm_max(box->max.raw[axis], corner->raw[axis]);
    }
}

/* From the leaves up, and only for nodes that are not empty. */
static void fill_boxes(TriangleTree *tree) {
    for (int size = 2; size <= tree->first_leaf; size *= 2)
        for (TriangleNode node = {tree->first_leaf / size, 0, size}; node.first < tree->count;
             node.index++, node.first += size) {
            const TriangleNode second = triangle_child(node, 1);
            Box *box = &tree->boxes[node.index];
            *box = triangle_node_box(tree, triangle_child(node, 0));
            if (second.first >= tree->count)
                continue;
            const Box other = triangle_node_box(tree, second);
            grow_box(box, &other.min);
            grow_box(box, &other.max);
        }
}

TriangleTree strewi_triangle_tree_build(Arena *arena, const TriangleList *lists, int count) {
    Arena *scratch = strewi_arena_create(arena);
    int *ends = ALLOCATE(scratch, int, count), total = 0;
    for (int i = 0; i < count; i++) {
        if (lists[i].count > INT_MAX / 4 - total)
            strewi_arena_exhausted(arena);
        ends[i] = total += lists[i].count;
    }
    TriangleTree tree = {strewi_resize(arena, NULL, total, sizeof(Triangle)), ALLOCATE(arena, double, total + 1),
                         ALLOCATE(arena, int, total), .number_count = total, .first_leaf = 1};
    const uint64_t *order = sort_triangles(scratch, lists, count, total);
    for (int i = 0; i < total; i++) {
        int number = (int)(uint32_t)order[i], list = list_of(ends, count, number);
        add_triangle(&tree, &lists[list], number - (ends[list] - lists[list].count), number);
    }
    strewi_arena_destroy(scratch);
    while (tree.first_leaf < tree.count)
        tree.first_leaf *= 2;
    tree.boxes = strewi_resize(arena, NULL, tree.first_leaf, sizeof(Box));
    fill_boxes(&tree);
    tree.box = tree.count ? triangle_node_box(&tree, triangle_root(&tree)) : box_empty();
    return tree;
}

/* A line through a spot, along an axis. */
typedef struct {
    Vector spot;
    int axis;
    int exits[2]; /* less entries, on the way back from the spot and on the way forward */
} Probe;

static void cross_triangle(Probe *probe, const Triangle *triangle) {
    const int along = probe->axis, first = (along + 1) % 3, second = (along + 2) % 3;
    double offsets[3][3], sum = 0, distance = 0;
    int positive = 0, negative = 0;
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            offsets[i][axis] = (double)triangle->corners[i].raw[axis] - probe->spot.raw[axis];
    for (int i = 0; i < 3; i++) {
        const double *from = offsets[(i + 1) % 3], *to = offsets[(i + 2) % 3];
        double weight = from[first] * to[second] - from[second] * to[first];
        /* A line through an edge counts as passing a little to one side, so it meets one of the two triangles. */
        double side = weight != 0                  ? weight
                      : from[second] != to[second] ? from[second] - to[second]
                                                   : to[first] - from[first];
        positive += side > 0;
        negative += side < 0;
        sum += weight;
        distance += weight * offsets[i][along];
    }
    if (positive < 3 && negative < 3)
        return;
    bool is_ahead = distance * sum > 0;
    probe->exits[is_ahead] += is_ahead == (positive == 3) ? 1 : -1;
}

static void cross_node(const TriangleTree *tree, TriangleNode node, Probe *probe) {
    if (node.first >= tree->count)
        return;
    Box box = triangle_node_box(tree, node);
    for (int axis = 0; axis < 3; axis++)
        if (axis != probe->axis &&
            (probe->spot.raw[axis] < box.min.raw[axis] || probe->spot.raw[axis] > box.max.raw[axis]))
            return;
    if (node.size == 1)
        cross_triangle(probe, &tree->triangles[node.first]);
    for (int half = 0; node.size > 1 && half < 2; half++)
        cross_node(tree, triangle_child(node, half), probe);
}

bool strewi_triangles_enclose(const TriangleTree *tree, Vector spot) {
    enum { DIRECTIONS = 6, MOST = 4 };
    for (int axis = 0; axis < 3; axis++)
        if (!(spot.raw[axis] > tree->box.min.raw[axis] && spot.raw[axis] < tree->box.max.raw[axis]))
            return false;
    int votes = 0;
    for (int axis = 0; axis < 3 && votes < MOST && votes + DIRECTIONS - 2 * axis >= MOST; axis++) {
        Probe probe = {spot, axis, {0, 0}};
        cross_node(tree, triangle_root(tree), &probe);
        votes += (probe.exits[0] > 0) + (probe.exits[1] > 0);
    }
    return votes >= MOST;
}
