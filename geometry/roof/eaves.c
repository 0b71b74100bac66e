/* The sides of a footprint. A wall that a map draws with several points is one eave, and so has one face or gable
 * (Douglas and Peucker, 1973, between the points that are plainly corners). */
#include "geometry/roof/roofer.h"

static double square_to_chord(Vec2 from, Vec2 to, Vec2 spot) {
    const Vec2 gap = vec2_minus(spot, segment_nearest((Segment){from, to}, spot));
    return vec2_dot(gap, gap);
}

/* Marks what is needed between two marked spots. `to` may be past the end, and then counts on from the start. */
static void mark_between(Roofer *roofer, int from, int to, double slack) {
    const Vec2 *spots = roofer->spots.items;
    const int count = roofer->spots.count;
    Integers *ends = &roofer->pending;
    ends->count = 0;
    PUSH(roofer->arena, *ends, to);
    while (ends->count) {
        const int end = ends->items[ends->count - 1];
        int farthest = -1;
        double most = slack * slack;
        for (int i = from + 1; i < end; i++) {
            const double square = square_to_chord(spots[from % count], spots[end % count], spots[i % count]);
            farthest = square > most ? i : farthest;
            most = max_of(square, most);
        }
        if (farthest >= 0) {
            roofer->marks.items[farthest % count] = true;
            PUSH(roofer->arena, *ends, farthest);
        } else {
            from = end;
            ends->count--;
        }
    }
}

/* Returns how many spots it has marked. */
static int mark_corners(Roofer *roofer, double slack) {
    const Vec2 *spots = roofer->spots.items;
    const int count = roofer->spots.count;
    int *marks = roofer->marks.items, marked = 0, first = 0;
    for (int i = 0, before = count - 1; i < count; before = i++) {
        marks[i] = square_to_chord(spots[before], spots[i + 1 < count ? i + 1 : 0], spots[i]) > slack * slack;
        marked += marks[i];
        first = vec2_order(spots[i], spots[first]) < 0 ? i : first;
    }
    if (marked == count)
        return count;
    while (marked && !marks[first])
        first = (first + 1) % count;
    marks[first] = true;
    for (int from = first, to = first + 1; to <= first + count; to++)
        if (marks[to % count]) {
            mark_between(roofer, from, to, slack);
            from = to;
        }
    marked = 0;
    for (int i = 0; i < count; i++)
        marked += marks[i];
    return marked;
}

static void add_outline(Roofer *roofer, const Outline *outline, Vec2 pivot, double slack) {
    const int count = outline->count, first = roofer->eaves.count;
    RESERVE(roofer->arena, roofer->spots, count);
    RESERVE(roofer->arena, roofer->marks, count);
    RESERVE(roofer->arena, roofer->eaves, (int64_t)first + count);
    roofer->spots.count = count;
    /* Either way round, the first eave is the outline's first side. */
    for (int i = 0; i < count; i++)
        roofer->spots.items[i] = vec2_minus(outline->points[!outline->inside_on_left ? i
                                                            : i < 2                  ? 1 - i
                                                                                     : count + 1 - i],
                                            pivot);
    /* The points of a curve are a centimetre from straight by design. */
    const bool is_sliver = mark_corners(roofer, outline->smooth ? slack / 16 : slack) < 3;
    Eave *eaves = roofer->eaves.items;
    int end = first;
    for (int i = 0; i < count; i++)
        if (roofer->marks.items[i] || is_sliver)
            eaves[end++].spot = roofer->spots.items[i];
    for (int i = first; i < end; i++) {
        Eave *eave = &eaves[i];
        eave->before = i > first ? i - 1 : end - 1;
        eave->after = i + 1 < end ? i + 1 : first;
        eave->length = vec2_distance(eave->spot, eaves[eave->after].spot);
        eave->along =
            vec2_plus((Vec2){0, 0}, vec2_minus(eaves[eave->after].spot, eave->spot), 1 / max_of(eave->length, 1e-100));
        roofer->extent = max_of(roofer->extent, max_of(fabs(eave->spot.x), fabs(eave->spot.z)));
    }
    roofer->eaves.count = end;
}

void strewi_eaves_trace(Roofer *roofer, const Shape *polygon, int piece, Vec2 pivot, double slack) {
    const Outline *outlines = polygon->outlines.items;
    roofer->eaves.count = 0;
    roofer->extent = 0;
    for (int i = piece; i >= 0; i = outlines[i].next - 1)
        add_outline(roofer, &outlines[i], pivot, slack);
}
