/* Lines in the ground plane, a tree that finds them, and what can be made of closed outlines. */
#ifndef STREW_GEOMETRY_PLANE_H
#define STREW_GEOMETRY_PLANE_H

#include "base/hash.h"
#include "geometry/shape.h"

typedef ARRAY(Vec2) Vec2List;

typedef struct {
    Vec2 from, to;
} Segment;
typedef ARRAY(Segment) Segments;

static inline bool vec2_equals(Vec2 a, Vec2 b) {
    return a.x == b.x && a.z == b.z;
}

/* To the centimetre: a name for a thing that lasts while it stays put. */
static inline uint64_t vec2_hash(Vec2 spot) {
    return hash_pair(0, floor_to_int(spot.x * 100 + 0.5), floor_to_int(spot.z * 100 + 0.5));
}

/* West to east, then north to south: the order of every sweep. */
static inline int vec2_order(Vec2 a, Vec2 b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.z > b.z) - (a.z < b.z);
}

static inline Vec2 vec2_plus(Vec2 spot, Vec2 direction, double distance) {
    return (Vec2){spot.x + direction.x * distance, spot.z + direction.z * distance};
}

static inline Vec2 vec2_between(Vec2 a, Vec2 b, double fraction) {
    return (Vec2){a.x + (b.x - a.x) * fraction, a.z + (b.z - a.z) * fraction};
}

/* Of unit length, or zero if the spots are one. */
static inline Vec2 vec2_direction(Vec2 from, Vec2 to) {
    double length = vec2_distance(from, to);
    return length > 0 ? (Vec2){(to.x - from.x) / length, (to.z - from.z) / length} : (Vec2){0, 0};
}

static inline double vec2_dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.z * b.z;
}

/* A direction turned a quarter to the left, as seen from above: east becomes north. */
static inline Vec2 vec2_left(Vec2 direction) {
    return (Vec2){direction.z, -direction.x};
}

/* Twice the triangle's area: positive if `spot` is to the right of the line from `from` to `to`. */
static inline double vec2_side(Vec2 from, Vec2 to, Vec2 spot) {
    return (to.x - from.x) * (spot.z - from.z) - (to.z - from.z) * (spot.x - from.x);
}

static inline Bounds segment_bounds(Segment segment) {
    return bounds_union((Bounds){segment.from, segment.from}, (Bounds){segment.to, segment.to});
}

static inline Vec2 segment_nearest(Segment segment, Vec2 spot) {
    Vec2 along = {segment.to.x - segment.from.x, segment.to.z - segment.from.z};
    double reach = vec2_dot(along, (Vec2){spot.x - segment.from.x, spot.z - segment.from.z});
    double whole = vec2_dot(along, along);
    return reach <= 0 ? segment.from : reach >= whole ? segment.to : vec2_plus(segment.from, along, reach / whole);
}

static inline int outline_edge_count(const Outline *outline) {
    return outline->count - !outline->closed;
}

static inline Segment outline_edge(const Outline *outline, int edge) {
    return (Segment){outline->points[edge], outline->points[edge + 1 < outline->count ? edge + 1 : 0]};
}

static inline Bounds outline_bounds(const Outline *outline) {
    Bounds bounds = bounds_nowhere();
    for (int i = 0; i < outline->count; i++)
        bounds = bounds_union(bounds, (Bounds){outline->points[i], outline->points[i]});
    return bounds;
}

/* Whether two segments share a spot, and if so one such spot. */
bool strewi_segments_meet(Segment a, Segment b, Vec2 *where);
/* Positive if the inside is on the right. */
double strewi_outline_area(const Outline *outline);
double strewi_outline_length(const Outline *outline);
/* Degrees by which the way from `before` through `spot` to `after` turns: positive to the left. */
double strewi_turn_at(Vec2 before, Vec2 spot, Vec2 after);

/* Nested boxes round items that never change. Node 1 is the root, and the items are the `count` nodes from
 * `first_leaf`. Nodes under an empty one are not set. */
typedef struct {
    Bounds *nodes;
    int *items;
    int count, first_leaf;
} BoxTree;

/* Sorts entries that are in the order of their lower halves by their upper halves. `spare` has room for as many. */
void strewi_entries_sort(uint64_t *entries, uint64_t *spare, int count);

/* As qsort, for items that start with a Vec2 and that `compare` orders by its x first. */
void strewi_sort_by_spot(Arena *arena, void *items, int count, size_t size, int (*compare)(const void *, const void *));

BoxTree strewi_tree_build(Arena *arena, const Bounds *boxes, int count);
BoxTree strewi_tree_of_segments(Arena *arena, const Segment *segments, int count);
BoxTree strewi_tree_of_spots(Arena *arena, const Vec2List *spots);

typedef struct {
    const BoxTree *tree;
    Bounds region;
    Segment line;
    double margin;
    int node;
} TreeSearch;

/* Finds the items whose boxes touch a region, edges included. */
static inline TreeSearch tree_search(const BoxTree *tree, Bounds region) {
    return (TreeSearch){.tree = tree, .region = region, .node = 1};
}

/* Finds the items whose boxes, grown by `margin`, touch a segment. */
static inline TreeSearch tree_search_along(const BoxTree *tree, Segment line, double margin) {
    return (TreeSearch){tree, bounds_grow(segment_bounds(line), margin), line, margin, 1};
}

/* Each item once, and then -1. */
int strewi_tree_next(TreeSearch *search);

/* Visits, once each and the lower first, the pairs of a tree's segments that may come within `margin` of each other
 * along both axes. Stops, and returns false, when `visit` does. */
bool strewi_tree_pairs(const BoxTree *tree, const Segment *segments, double margin,
                       bool (*visit)(void *context, int first, int second), void *context);

/* The item with the least `measure`, or -1 if none is under `*limit`, which it lowers. `measure` gives the square of a
 * distance to something in the item's box, and `*limit` is such a square too. */
int strewi_tree_nearest(const BoxTree *tree, Vec2 spot, double *limit,
                        double (*measure)(const void *context, int item, Vec2 spot), const void *context);

/* How many of a sweep's `active` segments, which run in sweep order and are sorted from north to south, pass north of
 * the spot. */
int strewi_sweep_position(const Segment *segments, const Integers *active, Vec2 spot);
/* Replaces `removed` items at `position` by `added` others. */
void strewi_sweep_splice(Arena *arena, Integers *active, int position, int removed, const int *items, int added);

/* Adds a closed loop's edges, turned if need be so that the loop counts once for the ground inside it, or with `hole`
 * once against it. */
void strewi_edges_add_loop(Arena *arena, Segments *edges, const Vec2 *points, int count, bool hole);
/* Adds the rectangle within `reach` of a segment. Its ends have points in their middles, for joints to share. */
void strewi_edges_add_band(Arena *arena, Segments *edges, Segment line, double reach, bool hole);
/* Adds loops that cover all within a reach of a path's lines, with round joints and ends. A narrower line's reach is
 * less by half the difference. */
void strewi_edges_add_stroke(Arena *arena, Segments *edges, const Shape *path, double widest_reach);
/* The same ground in far fewer edges where lines end on one point. They share a joint there, so its arc has other
 * points. */
void strewi_edges_add_network(Arena *arena, Segments *edges, const Shape *path, double widest_reach);
/* Makes `shape` the finished polygon of the ground that the loops count for, however they overlap. Points move by up to
 * a quarter of a millimetre, or more if an edge is over 4 km long. Insides are on the right. */
void strewi_shape_merge(Arena *arena, const Segments *loops, Shape *shape);

typedef ARRAY(Outline) Outlines;
/* Which counts of the loops round a spot make it ground. */
typedef enum { FILL_POSITIVE, FILL_NONZERO, FILL_EVEN_ODD } FillRule;

/* Adds the outlines of the ground that a rule fills, as strewi_shape_merge makes them. Returns false, and adds none, if
 * the loops cross more than `max_crossings` times. */
bool strewi_loops_fill(Arena *arena, const Segments *loops, FillRule rule, int max_crossings, Outlines *outlines);

/* A run of outlines that make a sound polygon together, each with its `inside_on_left`. */
typedef struct {
    Outline *outlines;
    int count;
    int feature; /* of its file */
} Figure;

/* Makes `shape` the finished polygon of the figures' union. If no two touch or overlap it has copies of their outlines,
 * and otherwise what strewi_shape_merge would give, in time that grows only with the number of figures. Returns false
 * if they cross more than `max_crossings` times. */
bool strewi_figures_unite(Arena *arena, const Figure *figures, int count, int max_crossings, Shape *shape);

/* Whether closed outlines neither cross nor touch. If so each gets its `piece`, `next` and `inside_on_left`. */
bool strewi_outlines_nest(Arena *arena, Outline *outlines, int count);
/* As strewi_shape_finish, for a polygon whose outlines are known not to cross. `outers` marks some that are no holes.
 */
void strewi_shape_finish_sound(Arena *arena, Shape *polygon, const bool *outers);
/* Whether a closed outline anywhere turns right back along itself. */
bool strewi_outline_has_spike(const Outline *outline);

/* Adds the corners of triangles that cover a finished polygon's piece, or all with -1, anticlockwise from above. */
void strewi_triangulate(Arena *arena, const Shape *polygon, int piece, Vec2List *corners);

#endif
