/* Finds the junctions of lines as people draw them: lines cross without sharing a point, and stop a little short of
 * each other or overshoot. Whatever comes within half the wider street's width is taken to meet. */
#include "base/heap.h"
#include "lib/plan/streets/streets.h"

#include <stdlib.h>

typedef struct {
    Vec2 at;
    double reach; /* of the widest line that made it */
} Meeting;

typedef struct {
    Arena *scratch;
    double reach; /* the greatest */
    Segments lines;
    ARRAY(double) reaches; /* of each line: half its width */
    Integers loose_ends;   /* twice a line's index, plus one for its `to` */
    ARRAY(Meeting) junctions;
    Buckets index;
} Tracer;

/* A curve becomes straight streets, each as long as stays within a quarter of the reach. */
static void add_lines(Tracer *tracer, const Outline *outline, double reach) {
    enum { LONGEST_LOOK = 256 };
    int count = outline_edge_count(outline);
    if (!outline->closed)
        PUSH(tracer->scratch, tracer->loose_ends, 2 * tracer->lines.count);
    for (int from = 0, to; from < count; from = to) {
        bool fits = outline->smooth;
        for (to = from + 1; fits && to < count && to - from < LONGEST_LOOK; to += fits) {
            Segment chord = {outline->points[from], outline->points[(to + 1) % outline->count]};
            for (int i = from + 1; fits && i <= to; i++)
                fits = vec2_distance(segment_nearest(chord, outline->points[i]), outline->points[i]) < reach / 4;
        }
        PUSH(tracer->scratch, tracer->lines, (Segment){outline->points[from], outline->points[to % outline->count]});
        PUSH(tracer->scratch, tracer->reaches, reach);
    }
    if (!outline->closed)
        PUSH(tracer->scratch, tracer->loose_ends, 2 * tracer->lines.count - 1);
}

static void add_junction(Tracer *tracer, Vec2 spot, double reach) {
    BucketSearch search = buckets_search(&tracer->index, bounds_around(spot, tracer->reach));
    for (int other; (other = buckets_next(&search)) >= 0;) {
        Meeting *near = &tracer->junctions.items[other];
        if (vec2_distance(near->at, spot) <= max_of(near->reach, reach)) {
            near->reach = max_of(near->reach, reach);
            return;
        }
    }
    strewi_buckets_add(&tracer->index, tracer->junctions.count, bounds_around(spot, 0));
    PUSH(tracer->scratch, tracer->junctions, (Meeting){spot, reach});
}

/* Crossings come first and bends last, since the first of several near spots is the one that stays. */
static void find_junctions(Tracer *tracer) {
    const Segment *lines = tracer->lines.items;
    const double *reaches = tracer->reaches.items;
    BoxTree tree = strewi_tree_of_segments(tracer->scratch, lines, tracer->lines.count);
    for (int i = 0; i < tracer->lines.count && tracer->junctions.count <= MAX_JUNCTIONS; i++) {
        TreeSearch search = tree_search_along(&tree, lines[i], 0);
        Vec2 where;
        for (int other; (other = strewi_tree_next(&search)) >= 0;)
            if (other > i && !(other == i + 1 && vec2_equals(lines[i].to, lines[other].from)) &&
                strewi_segments_meet(lines[i], lines[other], &where))
                add_junction(tracer, where, max_of(reaches[i], reaches[other]));
    }
    for (int i = 0; i < tracer->loose_ends.count; i++) {
        int own = tracer->loose_ends.items[i] / 2;
        Vec2 end = tracer->loose_ends.items[i] % 2 ? lines[own].to : lines[own].from;
        TreeSearch search = tree_search(&tree, bounds_around(end, tracer->reach));
        for (int other; (other = strewi_tree_next(&search)) >= 0;) {
            double reach = max_of(reaches[own], reaches[other]);
            if (other != own && vec2_distance(segment_nearest(lines[other], end), end) <= reach)
                add_junction(tracer, segment_nearest(lines[other], end), reach);
        }
    }
    for (int i = 0; i < tracer->lines.count; i++) {
        add_junction(tracer, lines[i].from, reaches[i]);
        add_junction(tracer, lines[i].to, reaches[i]);
    }
}

static int compare_reading(const void *a, const void *b) {
    const Vec2 *first = &((const Meeting *)a)->at, *second = &((const Meeting *)b)->at;
    return vec2_order((Vec2){first->z, first->x}, (Vec2){second->z, second->x});
}

/* Joins the junctions along each line, and then drops those that no street reached. */
static StreetList join_junctions(Arena *arena, const Tracer *tracer, Location location, Streets *streets) {
    Vec2 *spots = ALLOCATE(tracer->scratch, Vec2, tracer->junctions.count);
    for (int i = 0; i < tracer->junctions.count; i++)
        spots[i] = tracer->junctions.items[i].at;
    BoxTree tree = strewi_tree_of_spots(tracer->scratch, &(Vec2List){spots, tracer->junctions.count, 0});
    int *numbers = ALLOCATE(tracer->scratch, int, tracer->junctions.count);
    StreetList list = {0};
    Heap along = {0};
    for (const Segment *line = tracer->lines.items; line < tracer->lines.items + tracer->lines.count; line++) {
        const double reach = tracer->reaches.items[line - tracer->lines.items];
        TreeSearch search = tree_search_along(&tree, *line, tracer->reach);
        for (int item; (item = strewi_tree_next(&search)) >= 0;) {
            Vec2 offset = {spots[item].x - line->from.x, spots[item].z - line->from.z};
            double distance = vec2_dot(offset, vec2_direction(line->from, line->to)) + 2 * tracer->reach;
            if (vec2_distance(segment_nearest(*line, spots[item]), spots[item]) <=
                max_of(reach, tracer->junctions.items[item].reach) * (1 + 1e-9))
                PUSH(tracer->scratch, along, (Ranked){(uint64_t)(distance * 1e6), item});
        }
        strewi_heap_order(&along);
        for (int last = -1; along.count;) {
            int next = strewi_heap_pop(&along);
            if (last >= 0) {
                PUSH(arena, list, (Street){{last, next}, 2 * reach, location});
                numbers[last] = numbers[next] = 1;
            }
            last = next;
        }
    }
    for (int i = 0; i < tracer->junctions.count; i++)
        if (numbers[i]) {
            numbers[i] = streets->junctions.count;
            PUSH(arena, streets->junctions, (Junction){.at = spots[i]});
        }
    for (int i = 0; i < 2 * list.count; i++)
        list.items[i / 2].ends[i % 2] = numbers[list.items[i / 2].ends[i % 2]];
    return list;
}

StreetList strewi_streets_trace(Arena *arena, const Shape *path, double width, Streets *streets) {
    Tracer tracer = {.scratch = strewi_arena_create(arena), .reach = (width > 0 ? width : path->width) / 2};
    for (int i = 0; i < path->outlines.count; i++)
        add_lines(&tracer, &path->outlines.items[i],
                  (width > 0 ? width : shape_line_width(path, &path->outlines.items[i])) / 2);
    tracer.index.arena = tracer.scratch;
    strewi_buckets_reset(&tracer.index, path->bounds, 2 * tracer.reach, 4 * tracer.lines.count + 1024);
    find_junctions(&tracer);
    StreetList list = {0};
    if (tracer.junctions.count) {
        qsort(tracer.junctions.items, (size_t)tracer.junctions.count, sizeof(Meeting), compare_reading);
        list = join_junctions(arena, &tracer, path->location, streets);
    }
    strewi_arena_destroy(tracer.scratch);
    return list;
}
