/* Which of a file's features a part of a shape came from. A polygon's features may touch and overlap, which its own
 * index does not allow, so their edges have a second one. */
#include "geometry/edge_index.h"
#include "geometry/forms.h"

typedef struct {
    Bounds bounds;
    double area;
    int outline;
} Piece;

typedef struct FeatureIndex {
    const int *features; /* by point or outline */
    const ShapeIndex *edges;
    Piece *pieces;
    BoxTree tree; /* of the pieces */
} FeatureIndex;

void strewi_shape_set_features(Arena *arena, Shape *shape, const int *features) {
    shape->features = ALLOCATE(arena, FeatureIndex, 1);
    *shape->features = (FeatureIndex){features, .edges = shape->index};
}

void strewi_shape_part(Arena *arena, Shape *shape, const Figure *figures, int count) {
    Arena *scratch = strewi_arena_create(arena);
    ARRAY(Bounds) boxes = {0};
    ARRAY(Piece) pieces = {0};
    Integers features = {0};
    shape->outlines.items = NULL;
    shape->outlines.count = shape->outlines.capacity = 0;
    for (const Figure *figure = figures; figure < figures + count; figure++) {
        const int first = shape->outlines.count;
        /* Only a figure that was traced afresh lacks its nesting. */
        strewi_outlines_nest(scratch, figure->outlines, figure->count);
        for (int i = 0; i < figure->count; i++) {
            Outline outline = figure->outlines[i];
            outline.points = strewi_copy(arena, outline.points, (size_t)outline.count * sizeof(Vec2));
            if (outline.piece == i) {
                PUSH(scratch, boxes, outline_bounds(&outline));
                PUSH(arena, pieces, (Piece){outline_bounds(&outline), fabs(strewi_outline_area(&outline)), first + i});
            }
            outline.piece += first;
            outline.next += outline.next ? first : 0;
            PUSH(arena, shape->outlines, outline);
            PUSH(arena, features, figure->feature);
        }
    }
    shape->features = ALLOCATE(arena, FeatureIndex, 1);
    *shape->features =
        (FeatureIndex){features.items, strewi_edges_index(arena, shape->outlines.items, shape->outlines.count),
                       pieces.items, strewi_tree_build(arena, boxes.items, boxes.count)};
    strewi_arena_destroy(scratch);
}

int strewi_shape_feature_of(const Shape *shape, int part) {
    return shape->features ? shape->features->features[part] : -1;
}

static bool passes_east_of(Segment edge, Vec2 spot) {
    return edge_spans(edge, spot.z) && spot.x < edge_x_at(edge, spot.z);
}

/* A ray goes east to the piece's rim, and counts the edges that are the piece's own. A plain house has fewer of them
 * than a search of the tree has steps. */
static bool piece_holds(const Shape *shape, const Piece *piece, Vec2 spot) {
    enum { FEW_EDGES = 32 };
    const Outline *outline = &shape->outlines.items[piece->outline];
    bool is_odd = false;
    if (!outline->next && outline->count <= FEW_EDGES) {
        for (int i = 0; i < outline->count; i++)
            is_odd ^= passes_east_of(outline_edge(outline, i), spot);
        return is_odd;
    }
    const ShapeIndex *index = shape->features->edges;
    TreeSearch search = tree_search(&index->tree, (Bounds){spot, {piece->bounds.max.x, spot.z}});
    for (int item; (item = strewi_tree_next(&search)) >= 0;)
        is_odd ^= shape->outlines.items[index->owners[item]].piece == piece->outline &&
                  passes_east_of(index->edges[item], spot);
    return is_odd;
}

static const Piece *least_piece_at(const Shape *shape, Vec2 spot) {
    const FeatureIndex *index = shape->features;
    TreeSearch search = tree_search(&index->tree, (Bounds){spot, spot});
    const Piece *least = NULL;
    for (int item; (item = strewi_tree_next(&search)) >= 0;) {
        const Piece *piece = &index->pieces[item];
        if ((!least || piece->area < least->area || (piece->area == least->area && piece < least)) &&
            piece_holds(shape, piece, spot))
            least = piece;
    }
    return least;
}

int strewi_shape_feature_at(const Shape *shape, Vec2 spot) {
    const FeatureIndex *index = shape->features;
    if (!index)
        return -1;
    if (shape->points) {
        int point = strewi_point_nearest(shape->points, spot, INFINITY);
        return point < 0 ? -1 : index->features[point];
    }
    const Piece *piece = index->pieces ? least_piece_at(shape, spot) : NULL;
    if (piece)
        return index->features[piece->outline];
    int edge = strewi_edge_nearest(index->edges, spot);
    return edge < 0 ? -1 : index->features[index->edges->owners[edge]];
}
