/* The union of many figures. Those whose boxes touch form a cluster, such as a terrace of houses, and each cluster is
 * judged and merged alone, while it is in the processor's cache. A figure whose box touches many others, such as a
 * town's boundary, is wide, and is judged by its outlines, or it would make one cluster of the town. */
#include "geometry/forms.h"
#include "geometry/merge/merge.h"

/* A narrow figure's box touches at most so many, counting its own. */
enum { MOST_NEIGHBOURS = 16 };

typedef struct {
    Arena *scratch;
    const Figure *figures;
    int count;
    int *heads;   /* by figure: an earlier one of its cluster, or itself for the first */
    int *nexts;   /* by figure: the next of its cluster, or 0 */
    bool *buried; /* by head: its cluster lies deep in the ground of another, and adds nothing */
} Clusters;

static void copy_outlines(Arena *arena, const Figure *figures, int count, Shape *shape) {
    shape->type = SHAPE_POLYGON;
    for (const Figure *figure = figures; figure < figures + count; figure++)
        for (int i = 0; i < figure->count; i++) {
            Outline outline = figure->outlines[i];
            outline.points = strewi_copy(arena, outline.points, (size_t)outline.count * sizeof(Vec2));
            PUSH(arena, shape->outlines, outline);
        }
}

static int head_of(int *heads, int figure) {
    while (heads[figure] != figure)
        figure = heads[figure] = heads[heads[figure]];
    return figure;
}

static void join(int *heads, int a, int b) {
    int first = head_of(heads, a), second = head_of(heads, b);
    heads[max_int(first, second)] = min_int(first, second);
}

static Bounds box_of(const Figure *figure) {
    Bounds box = bounds_nowhere();
    for (int i = 0; i < figure->count; i++)
        box = bounds_union(box, outline_bounds(&figure->outlines[i]));
    return box;
}

/* The search for the figures that can change one another. */
typedef struct {
    Clusters *clusters;
    double margin;
    Bounds *boxes; /* by figure, grown by the margin */
    BoxTree tree;
    bool *wide; /* by figure */
    int64_t pairs_left;
} Survey;

/* It stops counting at a wide one. */
static int count_touched(const Survey *survey, int figure) {
    TreeSearch search = tree_search(&survey->tree, survey->boxes[figure]);
    int touched = 0;
    while (touched <= MOST_NEIGHBOURS && strewi_tree_next(&search) >= 0)
        touched++;
    return touched;
}

static void join_narrow(const Survey *survey, int figure) {
    TreeSearch search = tree_search(&survey->tree, survey->boxes[figure]);
    for (int other; (other = strewi_tree_next(&search)) >= 0;)
        if (!survey->wide[other])
            join(survey->clusters->heads, figure, other);
}

/* A wide figure joins only the narrow ones that its outlines come near. A cluster with a figure that it buries then
 * either holds it too, or is buried whole. */
static void join_wide(Survey *survey, int figure) {
    Clusters *clusters = survey->clusters;
    Arena *scratch = strewi_arena_create(clusters->scratch);
    Shape shape = {0};
    copy_outlines(scratch, &clusters->figures[figure], 1, &shape);
    bool is_indexed = strewi_shape_finish(scratch, &shape, &(Vec2){0, 0});
    TreeSearch search = tree_search(&survey->tree, survey->boxes[figure]);
    for (int other; (other = strewi_tree_next(&search)) >= 0; survey->pairs_left--) {
        Cover cover = is_indexed && !survey->wide[other]
                          ? strewi_outlines_cover(&shape, bounds_grow(survey->boxes[other], survey->margin))
                          : COVER_PART;
        clusters->buried[other] |= cover == COVER_ALL;
        if (cover == COVER_PART)
            join(clusters->heads, figure, other);
    }
    strewi_arena_destroy(scratch);
}

static void find_clusters(Clusters *clusters, double margin) {
    Arena *scratch = strewi_arena_create(clusters->scratch);
    int count = clusters->count, *heads = clusters->heads = ALLOCATE(clusters->scratch, int, count);
    bool *buried = clusters->buried = ALLOCATE(clusters->scratch, bool, count);
    /* Figures that are heaped on one another have too many pairs to list, and are then all one cluster. */
    Survey survey = {clusters, margin, ALLOCATE(scratch, Bounds, count), .wide = ALLOCATE(scratch, bool, count),
                     .pairs_left = 64 * (int64_t)count};
    for (int i = 0; i < count; i++) {
        survey.boxes[i] = bounds_grow(box_of(&clusters->figures[i]), margin);
        heads[i] = i;
    }
    survey.tree = strewi_tree_build(scratch, survey.boxes, count);
    const int *order = survey.tree.items;
    bool *alone = ALLOCATE(scratch, bool, count);
    for (int i = 0; i < count; i++) {
        const int touched = count_touched(&survey, order[i]);
        survey.wide[order[i]] = touched > MOST_NEIGHBOURS;
        alone[i] = touched == 1;
    }
    for (int i = 0; i < count && survey.pairs_left >= 0; i++)
        if (survey.wide[order[i]])
            join_wide(&survey, order[i]);
        else if (!alone[i])
            join_narrow(&survey, order[i]);
    clusters->nexts = ALLOCATE(clusters->scratch, int, count);
    for (int i = count - 1; i > 0; i--) {
        int head = heads[i] = survey.pairs_left < 0 ? 0 : head_of(heads, i);
        if (head != i) {
            clusters->nexts[i] = clusters->nexts[head];
            clusters->nexts[head] = i;
            buried[head] &= buried[i];
        }
    }
    strewi_arena_destroy(scratch);
}

static void list_outlines(const Clusters *clusters, int head, Outlines *outlines) {
    outlines->count = 0;
    int figure = head;
    do {
        for (int i = 0; i < clusters->figures[figure].count; i++)
            PUSH(clusters->scratch, *outlines, clusters->figures[figure].outlines[i]);
        figure = clusters->nexts[figure];
    } while (figure);
}

/* A figure that lies on another would turn into a hole of it. */
static bool are_apart(const Clusters *clusters) {
    Outlines alone = {0}, together = {0};
    for (int head = 0; head < clusters->count; head++) {
        if (clusters->buried[head])
            return false;
        if (clusters->heads[head] != head || !clusters->nexts[head])
            continue;
        list_outlines(clusters, head, &alone);
        list_outlines(clusters, head, &together);
        if (!strewi_outlines_nest(clusters->scratch, together.items, together.count))
            return false;
        for (int i = 0; i < alone.count; i++)
            if (alone.items[i].inside_on_left != together.items[i].inside_on_left)
                return false;
    }
    return true;
}

static bool merge_clusters(const Clusters *clusters, Merge *merge, Shape *shape) {
    Outlines outlines = {0};
    Segments loops = {0};
    bool smooth = false;
    for (int head = 0; head < clusters->count; head++) {
        if (clusters->heads[head] != head)
            continue;
        list_outlines(clusters, head, &outlines);
        loops.count = 0;
        for (int i = 0; i < outlines.count; i++) {
            const Outline *outline = &outlines.items[i];
            strewi_edges_add_loop(clusters->scratch, &loops, outline->points, outline->count,
                                  outline->inside_on_left == (strewi_outline_area(outline) > 0));
            smooth |= outline->smooth;
        }
        if (!clusters->buried[head] && !strewi_merge_add(merge, &loops))
            return false;
    }
    strewi_merge_finish(merge, shape);
    for (int i = 0; i < shape->outlines.count; i++)
        shape->outlines.items[i].smooth = smooth;
    return true;
}

static void keep_apart(Arena *arena, const Clusters *clusters, Shape *shape) {
    copy_outlines(arena, clusters->figures, clusters->count, shape);
    bool *outers = ALLOCATE(clusters->scratch, bool, shape->outlines.count);
    for (int i = 0, first = 0; i < clusters->count; first += clusters->figures[i++].count)
        if (clusters->figures[i].count == 1)
            outers[first] = true;
    strewi_shape_finish_sound(arena, shape, outers);
}

bool strewi_figures_unite(Arena *arena, const Figure *figures, int count, int max_crossings, Shape *shape) {
    Clusters clusters = {strewi_arena_create(arena), figures, .count = count};
    Merge merge = {arena, clusters.scratch, FILL_POSITIVE, .crossings_left = max_crossings};
    for (const Figure *figure = figures; figure < figures + count; figure++)
        for (const Outline *outline = figure->outlines; outline < figure->outlines + figure->count; outline++)
            for (int i = 0; i < outline->count; i++)
                strewi_merge_fit(&merge, outline_edge(outline, i));
    find_clusters(&clusters, MERGE_REACH * merge.unit / 2);
    const bool apart = are_apart(&clusters), united = apart || merge_clusters(&clusters, &merge, shape);
    if (apart)
        keep_apart(arena, &clusters, shape);
    strewi_arena_destroy(clusters.scratch);
    return united;
}
