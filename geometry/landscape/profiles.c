/* The heights along paths. Stations that must be at one height, as where paths cross, are tied. The least and the
 * greatest profile within the grade that pass over and under the ground are then found on that graph, and their mean is
 * the profile whose deepest cut or fill is least. */
#include "base/heap.h"
#include "geometry/landscape/grading.h"

enum { MAX_STATIONS = 16000000, STATIONS_IN_REACH = 3 };

/* Without a grade, a path regains the ground after a landing at this slope, or this much faster than the ground. */
#define EASY_SLOPE 0.2
#define CATCHING_UP 1.5
#define PARALLEL_SINE 0.05

typedef struct {
    Grading *grading;
    Arena *arena;
    Station *stations;
    int count;
    double *runs;  /* from each station to the next of its line: the part in which it may climb */
    double *rises; /* and by how much */
    int *groups;   /* an earlier station at the same height, or itself */
    int *fellows;  /* the next of its group, in a ring */
    bool *is_fixed;
} Network;

static double station_spacing(const GradedLine *line) {
    return max_of(line->reach, line->work->margin / 2) / STATIONS_IN_REACH;
}

static bool add_line(Grading *grading, const Earthwork *work, const Outline *outline) {
    const double half = shape_line_width(work->shape, outline) / 2;
    GradedLine line = {
        work, grading->stations.count, 0, outline->closed, half, half + terrain_diagonal(grading->terrain->terrain)};
    double along = 0;
    PUSH(grading->arena, grading->stations, (Station){outline->points[0], .line = grading->lines.count});
    for (int i = 0; i < outline_edge_count(outline); i++) {
        const Segment edge = outline_edge(outline, i);
        const double length = vec2_distance(edge.from, edge.to);
        const int parts = floor_to_int(length / station_spacing(&line)) + 1;
        if (parts > MAX_STATIONS - grading->stations.count)
            return false;
        for (int part = 1; part <= parts; part++)
            PUSH(grading->arena, grading->stations,
                 (Station){part < parts ? vec2_between(edge.from, edge.to, (double)part / parts) : edge.to,
                           along + length * part / parts, .line = grading->lines.count});
        along += length;
    }
    line.count = grading->stations.count - line.first;
    PUSH(grading->arena, grading->lines, line);
    return true;
}

static const GradedLine *line_of(const Network *network, int station) {
    return &network->grading->lines.items[network->stations[station].line];
}

static bool is_last(const Network *network, int station) {
    return station + 1 == network->count || network->stations[station + 1].line != network->stations[station].line;
}

static bool is_first(const Network *network, int station) {
    return !station || is_last(network, station - 1);
}

static bool is_end(const Network *network, int station) {
    return !line_of(network, station)->closed && (is_first(network, station) || is_last(network, station));
}

static Vec2 heading_at(const Network *network, int station) {
    const Station *from = &network->stations[station - is_last(network, station)];
    return vec2_direction(from->spot, from[1].spot);
}

/* Takes a length from the runs on one side of a station. */
static void shorten_runs(const Network *network, int station, int direction, double length) {
    const GradedLine *line = line_of(network, station);
    const int edges = line->count - 1;
    int edge = station - line->first - (direction < 0);
    for (double passed = 0; length > 0 && passed < 2 * line->reach; edge += direction) {
        if (!line->closed && (edge < 0 || edge >= edges))
            return;
        const int from = line->first + (edge % edges + edges) % edges;
        const double taken = min_of(network->runs[from], length);
        network->runs[from] -= taken;
        length -= taken;
        passed += network->stations[from + 1].along - network->stations[from].along;
    }
}

/* The grade holds along the inner edge too, so a path climbs less in a bend, and a corner is a landing. */
static void find_runs(const Network *network) {
    for (int i = 0; i < network->count; i++)
        network->runs[i] = is_last(network, i) ? 0 : network->stations[i + 1].along - network->stations[i].along;
    for (int i = 0; i < network->count; i++) {
        const GradedLine *line = line_of(network, i);
        if (is_end(network, i) || is_last(network, i))
            continue;
        const int before = is_first(network, i) ? i + line->count - 1 : i - 1;
        const double length = landing_length(line->reach, heading_at(network, before), heading_at(network, i));
        shorten_runs(network, i, -1, length);
        shorten_runs(network, i, 1, length);
    }
}

static int group_of(const Network *network, int station) {
    int *groups = network->groups;
    while (groups[station] != station)
        station = groups[station] = groups[groups[station]];
    return station;
}

static void tie(const Network *network, int a, int b) {
    const int first = group_of(network, a), second = group_of(network, b), fellow = network->fellows[first];
    if (first == second)
        return;
    network->groups[max_int(first, second)] = min_int(first, second);
    network->fellows[first] = network->fellows[second];
    network->fellows[second] = fellow;
}

/* The neighbour of a station that is nearer to a spot, or else the station itself. */
static int nearer_neighbour(const Network *network, int station, Vec2 spot) {
    const GradedLine *line = line_of(network, station);
    const int around = line->closed ? line->count - 1 : 0;
    const int before = is_first(network, station) ? station + around - (around > 0) : station - 1;
    const int after = is_last(network, station) ? station - around + (around > 0) : station + 1;
    const double own = vec2_distance(network->stations[station].spot, spot);
    return vec2_distance(network->stations[before].spot, spot) < own  ? before
           : vec2_distance(network->stations[after].spot, spot) < own ? after
                                                                      : station;
}

/* How near a station must be to the nearest of another way to share its height. */
static double tie_distance(const Network *network, int station, int other) {
    const double own = line_of(network, station)->reach, reach = line_of(network, other)->reach;
    Vec2 heading = heading_at(network, station), onward = heading_at(network, other);
    if (is_end(network, station))
        return own + reach;
    if (!is_end(network, other))
        return reach + own * fabs(vec2_dot(heading, onward)) + station_spacing(line_of(network, station));
    /* Where one line goes on as another, there is only a corner. */
    const Vec2 way = vec2_direction(network->stations[station].spot, network->stations[other].spot);
    heading = vec2_plus((Vec2){0, 0}, heading, vec2_dot(heading, way) < 0 ? -1 : 1);
    onward = vec2_plus((Vec2){0, 0}, onward, is_first(network, other) ? 1 : -1);
    return landing_length(max_of(own, reach), heading, onward) + station_spacing(line_of(network, station)) / 2;
}

/* Where two ways overlap at an angle, both can only be level across if neither climbs. So a station is also tied to the
 * part of the other way that its own width lies along. */
static void tie_across(const Network *network, int station, int other) {
    const Vec2 spot = network->stations[station].spot, left = vec2_left(heading_at(network, station));
    /* Side by side, two ways climb together, so their ties must not join into a chain. */
    if (fabs(vec2_dot(left, heading_at(network, other))) < PARALLEL_SINE && !is_end(network, station) &&
        !is_end(network, other)) {
        if (nearer_neighbour(network, station, network->stations[other].spot) == station)
            tie(network, station, other);
        return;
    }
    tie(network, station, other);
    for (int hand = -1; hand <= 1; hand += 2) {
        const Vec2 edge = vec2_plus(spot, left, hand * line_of(network, station)->reach);
        for (int foot = other, next; (next = nearer_neighbour(network, foot, edge)) != foot;)
            tie(network, station, foot = next);
    }
}

static void tie_crossings(const Network *network) {
    const Grading *grading = network->grading;
    double widest = 0;
    for (int i = 0; i < grading->lines.count; i++)
        widest = max_of(widest, grading->lines.items[i].reach);
    for (int i = 0; i < network->count; i++) {
        const Vec2 spot = network->stations[i].spot;
        const GradedLine *line = line_of(network, i);
        TreeSearch search =
            tree_search(&grading->tree, bounds_around(spot, line->reach + widest + station_spacing(line)));
        for (int other; (other = strewi_tree_next(&search)) >= 0;)
            /* A river passes under a road. */
            if (other != i && (line->work->level < 0) == (line_of(network, other)->work->level < 0) &&
                nearer_neighbour(network, other, spot) == other &&
                vec2_distance(spot, network->stations[other].spot) <= tie_distance(network, i, other))
                tie_across(network, i, other);
    }
}

static bool is_pinned(const Network *network, int station) {
    return is_first(network, station) || is_last(network, station) || network->fellows[station] != station ||
           network->is_fixed[station];
}

/* The integral of the heights up to a place, from that up to the station `edge`, which it moves there. */
static double integral_at(const double *places, const double *heights, const double *sums, int last, double place,
                          int *edge) {
    while (*edge + 1 < last && places[*edge + 1] <= place)
        ++*edge;
    while (*edge > 0 && places[*edge] > place)
        --*edge;
    const double run = places[*edge + 1] - places[*edge], into = place - places[*edge];
    return sums[*edge] +
           into * (heights[*edge] + (run > 0 ? (heights[*edge + 1] - heights[*edge]) * into / run / 2 : 0));
}

/* Each station takes the mean about it, measured in runs. The span shrinks towards a pinned station, which keeps that
 * where it is and makes no slope steeper. */
static void smooth_stretch(const Network *network, int first, int last, double *spare) {
    const GradedLine *line = line_of(network, first);
    const int count = last - first + 1;
    double *places = spare, *heights = places + count, *sums = heights + count;
    places[0] = sums[0] = 0;
    for (int i = 0; i < count; i++)
        heights[i] = network->stations[first + i].height;
    for (int i = 1; i < count; i++) {
        places[i] = places[i - 1] + network->runs[first + i - 1];
        sums[i] = sums[i - 1] + network->runs[first + i - 1] * (heights[i - 1] + heights[i]) / 2;
    }
    for (int i = 1, behind = 0, ahead = 0; i < count - 1; i++) {
        const double span = min_of(2 * line->reach, min_of(places[i], places[count - 1] - places[i]));
        if (span > 1e-3)
            network->stations[first + i].height =
                (integral_at(places, heights, sums, count - 1, places[i] + span, &ahead) -
                 integral_at(places, heights, sums, count - 1, places[i] - span, &behind)) /
                (2 * span);
    }
}

static void smooth(const Network *network, double *spare) {
    for (int first = 0, last = 1; last < network->count; last++) {
        if (!is_pinned(network, last))
            continue;
        if (last > first + 1)
            smooth_stretch(network, first, last, spare);
        first = last;
    }
}

static void find_rises(const Network *network) {
    for (int i = 0; i < network->count; i++) {
        const Station *station = &network->stations[i];
        if (is_last(network, i))
            continue;
        const double grade = line_of(network, i)->work->grade;
        const double ground = fabs(station[1].height - station->height) / (station[1].along - station->along);
        network->rises[i] =
            network->runs[i] * (grade > 0 ? slope_of_grade(grade) : max_of(CATCHING_UP * ground, EASY_SLOPE));
    }
}

static void offer(Arena *arena, Heap *heap, double *values, int station, double value) {
    if (value >= values[station])
        return;
    values[station] = value;
    strewi_heap_push(arena, heap, (Ranked){heap_rank(value), station});
}

/* The greatest profile within the grade that is nowhere above the heights; or with a `sign` of -1, the least that is
 * nowhere below them. */
static double *envelope(const Network *network, double sign, bool of_fixed) {
    Arena *scratch = strewi_arena_create(network->arena);
    double *values = ALLOCATE(network->arena, double, network->count);
    bool *is_done = ALLOCATE(scratch, bool, network->count);
    Heap heap = {0};
    for (int i = 0; i < network->count; i++) {
        values[i] = of_fixed && !network->is_fixed[i] ? INFINITY : sign * network->stations[i].height;
        if (values[i] < INFINITY)
            PUSH(scratch, heap, (Ranked){heap_rank(values[i]), i});
    }
    strewi_heap_order(&heap);
    while (heap.count) {
        const int station = strewi_heap_pop(&heap);
        if (is_done[station])
            continue;
        is_done[station] = true;
        offer(scratch, &heap, values, network->fellows[station], values[station]);
        if (!is_last(network, station))
            offer(scratch, &heap, values, station + 1, values[station] + network->rises[station]);
        if (!is_first(network, station))
            offer(scratch, &heap, values, station - 1, values[station] + network->rises[station - 1]);
    }
    strewi_arena_destroy(scratch);
    for (int i = 0; i < network->count; i++)
        values[i] *= sign;
    return values;
}

static void keep_grade(const Network *network) {
    const double *under = envelope(network, 1, false), *over = envelope(network, -1, false);
    const double *highest = envelope(network, 1, true), *lowest = envelope(network, -1, true);
    for (int i = 0; i < network->count; i++)
        network->stations[i].height = min_of(max_of((under[i] + over[i]) / 2, lowest[i]), highest[i]);
}

static void meet_fixed_polygons(const Network *network) {
    const Grading *grading = network->grading;
    for (const Earthwork *work = grading->works; work < grading->works + grading->work_count; work++)
        for (int i = 0; work->is_fixed && i < network->count; i++) {
            const GradedLine *line = line_of(network, i);
            if (line->work->level < 0 ||
                strewi_shape_distance(work->shape, network->stations[i].spot, line->reach) >= line->reach)
                continue;
            network->is_fixed[i] = true;
            network->stations[i].height = work->level;
        }
}

static void grade_network(Grading *grading) {
    Arena *scratch = strewi_arena_create(grading->arena);
    const int count = grading->stations.count;
    const Network network = {grading,
                             scratch,
                             grading->stations.items,
                             count,
                             ALLOCATE(scratch, double, count),
                             ALLOCATE(scratch, double, count),
                             ALLOCATE(scratch, int, count),
                             ALLOCATE(scratch, int, count),
                             ALLOCATE(scratch, bool, count)};
    double *spare = ALLOCATE(scratch, double, 3 * (int64_t)count);
    Vec2List spots = {0};
    for (int i = 0; i < count; i++) {
        Station *station = &network.stations[i];
        station->height =
            strewi_terrain_height(grading->terrain, station->spot, NULL) + line_of(&network, i)->work->level;
        network.groups[i] = network.fellows[i] = i;
        PUSH(scratch, spots, station->spot);
    }
    grading->tree = strewi_tree_of_spots(grading->arena, &spots);
    find_runs(&network);
    smooth(&network, spare);
    tie_crossings(&network);
    find_rises(&network);
    meet_fixed_polygons(&network);
    keep_grade(&network);
    smooth(&network, spare);
    strewi_arena_destroy(scratch);
}

int strewi_profiles_find(Grading *grading) {
    for (int i = 0; i < grading->work_count; i++) {
        const Shape *shape = grading->works[i].shape;
        for (int j = 0; shape->type == SHAPE_PATH && j < shape->outlines.count; j++)
            if (!add_line(grading, &grading->works[i], &shape->outlines.items[j]))
                return i;
    }
    grade_network(grading);
    return -1;
}
