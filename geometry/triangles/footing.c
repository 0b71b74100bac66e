#include "geometry/triangles/footing.h"

/* Metres. What only touches the box does not cut into it, and rounding opens no seam between two triangles. */
#define TOUCH 5e-4
#define SEAM 1e-5

/* Each of the six sides of a box can add a corner to a triangle, and rounding may add more. */
enum { LAST_SAMPLE = FOOTING_SAMPLES - 1, MAX_CORNERS = 16 };

typedef struct {
    double corners[MAX_CORNERS][3];
    int count;
} Facet;

typedef struct {
    Footing *footing;
    const TriangleTree *tree;
    const Affine *affine;
    double min[3], max[3]; /* of all the space that matters */
    double cut;
} Search;

/* Keeps the part where `sign` times a coordinate is at least `limit`. */
static void clip(Facet *facet, int axis, double sign, double limit) {
    const Facet whole = *facet;
    facet->count = 0;
    for (int i = 0; i < whole.count && facet->count < MAX_CORNERS - 1; i++) {
        const double *from = whole.corners[i], *to = whole.corners[i + 1 < whole.count ? i + 1 : 0];
        const double first = sign * from[axis] - limit, second = sign * to[axis] - limit;
        if (first >= 0)
            memcpy(facet->corners[facet->count++], from, sizeof whole.corners[i]);
        if ((first >= 0) == (second >= 0))
            continue;
        for (int j = 0; j < 3; j++)
            facet->corners[facet->count][j] = from[j] + (to[j] - from[j]) * (first / (first - second));
        facet->count++;
    }
}

static void span_of(const Facet *facet, int axis, double *min, double *max) {
    *min = INFINITY;
    *max = -INFINITY;
    for (int i = 0; i < facet->count; i++) {
        *min = min_of(*min, facet->corners[i][axis]);
        *max = max_of(*max, facet->corners[i][axis]);
    }
}

static void clip_between(Facet *facet, int axis, double min, double max) {
    double low, high;
    span_of(facet, axis, &low, &high);
    facet->count = low > max || high < min ? 0 : facet->count;
    if (facet->count && low < min)
        clip(facet, axis, 1, min);
    if (facet->count && high > max)
        clip(facet, axis, -1, -max);
}

/* The first and last samples between two coordinates, on a side that reaches `half` each way. */
static bool samples_between(double half, double min, double max, int *first, int *last) {
    const double scale = LAST_SAMPLE / (2 * half);
    *first = -floor_to_int(-min_of(max_of((min - SEAM + half) * scale, 0), FOOTING_SAMPLES));
    *last = floor_to_int(max_of(min_of((max + SEAM + half) * scale, LAST_SAMPLE), -1));
    return *first <= *last;
}

static void hold_up(Search *search, const Facet *facet) {
    double near, far;
    int first_row, last_row, first, last;
    span_of(facet, 2, &near, &far);
    if (!samples_between(search->max[2], near, far, &first_row, &last_row))
        return;
    for (int row = first_row; row <= last_row; row++) {
        const double z = min_of(max_of(search->max[2] * (row * (2.0 / LAST_SAMPLE) - 1), near), far);
        double left = INFINITY, right = -INFINITY;
        for (int i = 0, previous = facet->count - 1; i < facet->count; previous = i++) {
            const double *from = facet->corners[previous], *to = facet->corners[i];
            if ((from[2] < z && to[2] < z) || (from[2] > z && to[2] > z))
                continue;
            const double x = from[2] == to[2] ? to[0] : from[0] + (to[0] - from[0]) * (z - from[2]) / (to[2] - from[2]);
            left = min_of(left, x);
            right = max_of(right, x);
        }
        if (samples_between(search->max[0], left, right, &first, &last))
            search->footing->held[row] |= UINT32_MAX >> (LAST_SAMPLE - last + first) << first;
    }
}

static void add_triangle(Search *search, const Triangle *triangle) {
    const Footing *footing = search->footing;
    Facet facet = {.count = 3};
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double *row = search->affine->rows[axis];
            const Vector corner = triangle->corners[i];
            facet.corners[i][axis] = row[0] * corner.x + row[1] * corner.y + row[2] * corner.z + row[3];
        }
    Facet under = facet;
    clip_between(&under, 1, -footing->below, footing->above);
    if (under.count)
        hold_up(search, &under);
    clip_between(&facet, 1, footing->above, footing->height - TOUCH);
    clip_between(&facet, 0, search->min[0], search->max[0]);
    clip_between(&facet, 2, search->min[2], search->max[2]);
    double low, high;
    span_of(&facet, 1, &low, &high);
    search->cut = min_of(search->cut, low);
}

static bool is_near(const Search *search, Box box) {
    for (int axis = 0; axis < 3; axis++) {
        const double *row = search->affine->rows[axis];
        double min = row[3], max = row[3];
        for (int i = 0; i < 3; i++) {
            min += min_of(row[i] * box.min.raw[i], row[i] * box.max.raw[i]);
            max += max_of(row[i] * box.min.raw[i], row[i] * box.max.raw[i]);
        }
        if (min > search->max[axis] + SEAM || max < search->min[axis] - SEAM)
            return false;
    }
    return true;
}

static void add_node(Search *search, TriangleNode node) {
    if (node.first >= search->tree->count || !is_near(search, triangle_node_box(search->tree, node)))
        return;
    if (node.size == 1)
        add_triangle(search, &search->tree->triangles[node.first]);
    for (int half = 0; node.size > 1 && half < 2; half++)
        add_node(search, triangle_child(node, half));
}

double strewi_footing_add(Footing *footing, const TriangleTree *tree, const Affine *affine) {
    const double x = max_of(footing->half_width - TOUCH, SEAM), z = max_of(footing->half_depth - TOUCH, SEAM);
    Search search = {footing, tree, affine, {-x, -footing->below, -z}, {x, max_of(footing->height, footing->above), z},
                     INFINITY};
    add_node(&search, triangle_root(tree));
    return search.cut;
}

bool strewi_footing_holds(const Footing *footing) {
    const uint32_t *held = footing->held, corners = 1U | 1U << LAST_SAMPLE;
    bool holds = (held[0] & held[LAST_SAMPLE] & corners) == corners;
    for (int row = 0; row < FOOTING_SAMPLES && holds; row++) {
        const uint32_t near = held[max_int(row - 1, 0)] | held[row] | held[min_int(row + 1, LAST_SAMPLE)];
        holds = (near | near << 1 | near >> 1) == UINT32_MAX;
    }
    return holds;
}

double strewi_footing_share(const Footing *footing) {
    int count = 0;
    for (int row = 0; row < FOOTING_SAMPLES; row++)
        for (uint32_t bits = footing->held[row]; bits; bits &= bits - 1)
            count++;
    return (double)count / (FOOTING_SAMPLES * FOOTING_SAMPLES);
}
