/* A piece is first split wherever its stencil's edge is known to run. What is still in doubt is halved down to the
 * stencil's detail and sampled at its corners; where those disagree, the edge is found on two sides by bisection, and
 * the chord between is taken if the edge keeps close to it. Halves that come out alike are put together again. */
#include "geometry/ground/cut.h"
#include "geometry/edge_index.h"

enum {
    BISECTIONS = 20,
    MAX_DEPTH = 96,
    MAX_EDGES_IN_A_PIECE = 8, /* past that it is halved first, which keeps the splits few and shallow */
    MAX_SAMPLED = 16,
    MAX_SAMPLES_ACROSS = 256,
    STEPS_OF_DETAIL = 32
};

/* Metres. A corner this near to a cut is on it. */
#define ON_CUT 1e-6
/* A measure is rounded to this before it is compared. */
#define ON_THRESHOLD 1e-4
/* From a known edge to where the ground beside it is sampled. */
#define INSET 2e-3

typedef struct {
    Cutter *cutter;
    const Stencil *stencil;
    Vector normal;
    double slope, detail;
} Job;

/* The ground where the sum of its factors times X, Y and Z is `value`. */
typedef struct {
    double factors[3], value, tolerance;
} Knife;

static Cover stencil_cover(const Stencil *stencil, const GroundExtent *extent) {
    return stencil->holds ? stencil->cover(stencil->context, extent) : COVER_ALL;
}

Cover strewi_layer_cover(Layer layer, const GroundExtent *extent) {
    Cover all = COVER_ALL;
    for (int i = layer.count - 1; i >= 0; i--) {
        const Cover cover = stencil_cover(&layer.stencils[i], extent);
        if (cover == (i == layer.count - 1 ? COVER_NONE : COVER_ALL))
            return COVER_NONE;
        all = cover == COVER_PART ? COVER_PART : all;
    }
    return all;
}

bool strewi_layer_holds(Layer layer, Point spot, Vector normal) {
    for (int i = 0; i < layer.count; i++) {
        const Stencil *stencil = &layer.stencils[i];
        if ((!stencil->holds || stencil->holds(stencil->context, spot, normal)) != (i == layer.count - 1))
            return false;
    }
    return true;
}

static const Point *corners_of(const Job *job, Shard piece) {
    return job->cutter->corners.items + piece.first;
}

static GroundExtent extent_of(const Job *job, Shard piece) {
    GroundExtent extent = {bounds_nowhere(), {INFINITY, -INFINITY}, {job->slope, job->slope}};
    for (const Point *corner = corners_of(job, piece), *end = corner + piece.count; corner < end; corner++) {
        extent.bounds = bounds_union(extent.bounds, bounds_around(vec2_of(*corner), 0));
        extent.heights = (Range){min_of(extent.heights.min, corner->y), max_of(extent.heights.max, corner->y)};
    }
    return extent;
}

static Point between(Point a, Point b, double share) {
    return (Point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

static Point middle_of(const Point *corners, int count) {
    Point middle = corners[0];
    for (int i = 1; i < count; i++)
        middle = between(middle, corners[i], 1.0 / (i + 1));
    return middle;
}

static bool holds(const Job *job, Point spot) {
    return job->stencil->holds(job->stencil->context, spot, job->normal);
}

static Cover settle(const Job *job, Shard piece, bool is_inside) {
    piece.is_inside = is_inside;
    PUSH(job->cutter->arena, job->cutter->shards, piece);
    return is_inside ? COVER_ALL : COVER_NONE;
}

static double side_of(const Knife *knife, Point point) {
    const double side =
        knife->factors[0] * point.x + knife->factors[1] * point.y + knife->factors[2] * point.z - knife->value;
    return fabs(side) > knife->tolerance ? side : 0;
}

static bool knife_parts(const Knife *knife, const Point *corners, int count) {
    bool below = false, above = false;
    for (int i = 0; i < count; i++) {
        const double side = side_of(knife, corners[i]);
        below |= side < 0;
        above |= side > 0;
    }
    return below && above;
}

static Knife knife_across(int axis, double value, double tolerance) {
    return (Knife){{axis == 0, axis == 1, axis == 2}, value, tolerance};
}

static Knife knife_along(Segment edge) {
    const Vec2 left = vec2_left(vec2_direction(edge.from, edge.to));
    return (Knife){{left.x, 0, left.z}, vec2_dot(left, edge.from), ON_CUT};
}

static Knife halving_knife(Bounds bounds) {
    const Vec2 middle = vec2_between(bounds.min, bounds.max, 0.5);
    return bounds.max.x - bounds.min.x >= bounds.max.z - bounds.min.z ? knife_across(0, middle.x, ON_CUT)
                                                                      : knife_across(2, middle.z, ON_CUT);
}

/* For a segment whose line parts the piece. */
static bool reaches_into(Segment edge, const Point *corners, int count) {
    for (int i = 0; i < count; i++) {
        const Vec2 from = vec2_of(corners[i]), to = vec2_of(corners[(i + 1) % count]);
        if (!vec2_equals(from, to) && vec2_side(from, to, edge.from) >= 0 && vec2_side(from, to, edge.to) >= 0)
            return false;
    }
    return true;
}

static double size_of(Bounds bounds) {
    return max_of(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z);
}

static bool find_knife(const Job *job, Shard piece, Bounds bounds, Knife *knife) {
    const Stencil *stencil = job->stencil;
    const Point *corners = corners_of(job, piece);
    int found = 0;
    for (int i = 0; i < stencil->shapes.count && found <= MAX_EDGES_IN_A_PIECE; i++) {
        const ShapeIndex *index = stencil->shapes.items[i]->index;
        TreeSearch search = tree_search(&index->tree, bounds);
        for (int item; found <= MAX_EDGES_IN_A_PIECE && (item = strewi_tree_next(&search)) >= 0;) {
            const Knife along = knife_along(index->edges[item]);
            if (knife_parts(&along, corners, piece.count) && reaches_into(index->edges[item], corners, piece.count))
                *knife = found++ ? *knife : along;
        }
    }
    if (found > MAX_EDGES_IN_A_PIECE && size_of(bounds) > INSET)
        *knife = halving_knife(bounds);
    for (int i = 0; !found && i < stencil->thresholds.count; i++) {
        *knife = knife_across(stencil->thresholds.items[i].axis, stencil->thresholds.items[i].value, ON_THRESHOLD);
        found = knife_parts(knife, corners, piece.count);
    }
    return found;
}

/* The part that is on one side of a knife. */
static Shard half_of(const Job *job, Shard piece, const Knife *knife, double sign) {
    Cutter *cutter = job->cutter;
    RESERVE(cutter->arena, cutter->corners, cutter->corners.count + 2 * piece.count);
    const Point *corners = corners_of(job, piece);
    Point *kept = cutter->corners.items + cutter->corners.count;
    Shard half = {cutter->corners.count, 0, false};
    for (int i = 0; i < piece.count; i++) {
        const Point a = corners[i], b = corners[(i + 1) % piece.count];
        const double first = side_of(knife, a), second = side_of(knife, b);
        if (first * sign >= 0)
            kept[half.count++] = a;
        if (first * second < 0)
            kept[half.count++] = point_at_zero(a, first, b, second);
    }
    cutter->corners.count += half.count;
    return half;
}

static Cover sort(const Job *job, Shard piece, int depth);

static Cover sort_halves(const Job *job, Shard piece, const Knife *knife, int depth) {
    Cutter *cutter = job->cutter;
    const int corners = cutter->corners.count, shards = cutter->shards.count;
    const Cover first = sort(job, half_of(job, piece, knife, -1), depth + 1);
    const Cover second = sort(job, half_of(job, piece, knife, 1), depth + 1);
    if (first != second || first == COVER_PART)
        return COVER_PART;
    cutter->corners.count = corners;
    cutter->shards.count = shards;
    return settle(job, piece, first == COVER_ALL);
}

/* Where the edge crosses the side from one corner to the next, found between the samples that stand for them. */
static Point find_crossing(const Job *job, const Point *corners, const Point *samples, int inside, int outside) {
    Range shares = {0, 1};
    for (int i = 0; i < BISECTIONS; i++) {
        const double share = (shares.min + shares.max) / 2;
        *(holds(job, between(samples[inside], samples[outside], share)) ? &shares.min : &shares.max) = share;
    }
    return shares.min == 0   ? corners[inside]
           : shares.max == 1 ? corners[outside]
                             : between(corners[inside], corners[outside], (shares.min + shares.max) / 2);
}

/* The inside is on the left of the chord. */
static bool edge_follows(const Job *job, Point from, Point to) {
    const double tolerance = job->detail / STEPS_OF_DETAIL;
    if (vec2_distance(vec2_of(from), vec2_of(to)) < tolerance)
        return true;
    const Vec2 left = vec2_left(vec2_direction(vec2_of(from), vec2_of(to)));
    const Point middle = between(from, to, 0.5);
    const Point step = {left.x * tolerance,
                        -(job->normal.x * left.x + job->normal.z * left.z) / job->normal.y * tolerance,
                        left.z * tolerance};
    return holds(job, (Point){middle.x + step.x, middle.y + step.y, middle.z + step.z}) &&
           !holds(job, (Point){middle.x - step.x, middle.y - step.y, middle.z - step.z});
}

static Shard corners_between(const Job *job, Shard piece, Point start, int first, int end, Point finish) {
    Cutter *cutter = job->cutter;
    Shard shard = {cutter->corners.count, 0, false};
    PUSH(cutter->arena, cutter->corners, start);
    for (int i = first; i != end; i = (i + 1) % piece.count) {
        const Point corner = corners_of(job, piece)[i];
        PUSH(cutter->arena, cutter->corners, corner);
    }
    PUSH(cutter->arena, cutter->corners, finish);
    shard.count = cutter->corners.count - shard.first;
    return shard;
}

static double double_area(const Point *corners, int count) {
    double area = 0;
    for (int i = 2; i < count; i++)
        area -= vec2_side(vec2_of(corners[0]), vec2_of(corners[i - 1]), vec2_of(corners[i]));
    return area;
}

/* A corner on a known edge could be taken for either side of it, so the samples keep a little within the piece. */
static void place_samples(const Job *job, const Point *corners, int count, Point middle, Point *samples) {
    double share = 0;
    if (job->stencil->shapes.count || job->stencil->thresholds.count) {
        double around = 0;
        for (int i = 0; i < count; i++)
            around += vec2_distance(vec2_of(corners[i]), vec2_of(corners[(i + 1) % count]));
        share = min_of(INSET * around / max_of(double_area(corners, count), 1e-30), 0.5);
    }
    for (int i = 0; i < count; i++)
        samples[i] = between(corners[i], middle, share);
}

/* Returns false if the edge is too intricate for a piece of this size. */
static bool march(const Job *job, Shard piece, double size, Cover *cover) {
    if (piece.count < 1 || piece.count > MAX_SAMPLED)
        return false;
    const Point *corners = corners_of(job, piece), middle = middle_of(corners, piece.count);
    Point samples[MAX_SAMPLED];
    bool held[MAX_SAMPLED];
    int changes = 0, first_in = 0, first_out = 0;
    place_samples(job, corners, piece.count, middle, samples);
    for (int i = 0; i < piece.count; i++)
        held[i] = holds(job, samples[i]);
    for (int i = 0; i < piece.count; i++)
        if (held[i] != held[(i + piece.count - 1) % piece.count]) {
            changes++;
            *(held[i] ? &first_in : &first_out) = i;
        }
    if (!changes) {
        if (job->stencil->looks_closer && size > job->detail / 3)
            return false;
        const bool is_inside = holds(job, middle);
        if (is_inside != held[0])
            return false;
        *cover = settle(job, piece, is_inside);
        return true;
    }
    if (changes > 2)
        return false;
    const Point entry = find_crossing(job, corners, samples, first_in, (first_in + piece.count - 1) % piece.count);
    const Point exit = find_crossing(job, corners, samples, (first_out + piece.count - 1) % piece.count, first_out);
    if (!edge_follows(job, exit, entry))
        return false;
    const Shard inside = corners_between(job, piece, entry, first_in, first_out, exit);
    const Shard outside = corners_between(job, piece, exit, first_out, first_in, entry);
    const bool has_inside = double_area(corners_of(job, inside), inside.count) > 1e-9;
    if (!has_inside || double_area(corners_of(job, outside), outside.count) <= 1e-9) {
        *cover = settle(job, piece, has_inside);
        return true;
    }
    settle(job, inside, true);
    settle(job, outside, false);
    *cover = COVER_PART;
    return true;
}

/* Adds the shards of a piece, and returns COVER_PART unless that is the piece itself. */
static Cover sort(const Job *job, Shard piece, int depth) {
    const Stencil *stencil = job->stencil;
    const GroundExtent extent = extent_of(job, piece);
    Cover cover = stencil->is_exact ? COVER_PART : stencil_cover(stencil, &extent);
    if (cover != COVER_PART)
        return settle(job, piece, cover == COVER_ALL);
    Knife knife;
    if (depth < MAX_DEPTH && find_knife(job, piece, extent.bounds, &knife))
        return sort_halves(job, piece, &knife, depth);
    if (depth < MAX_DEPTH && !stencil->is_exact) {
        const double size = size_of(extent.bounds);
        if (size < job->detail * 1.25 && march(job, piece, size, &cover))
            return cover;
        knife = halving_knife(extent.bounds);
        if (size > job->detail / STEPS_OF_DETAIL)
            return sort_halves(job, piece, &knife, depth);
    }
    return settle(job, piece, holds(job, middle_of(corners_of(job, piece), piece.count)));
}

void strewi_cut(Cutter *cutter, const Point *corners, int count, Vector normal) {
    RESERVE(cutter->arena, cutter->corners, count);
    memcpy(cutter->corners.items, corners, (size_t)count * sizeof(Point));
    cutter->corners.count = count;
    cutter->shards.count = 0;
    Job job = {cutter, .normal = normal, slope_of_normal(normal)};
    const Shard whole = {0, count, false};
    const double finest = max_of(cutter->finest, size_of(extent_of(&job, whole).bounds) / MAX_SAMPLES_ACROSS);
    PUSH(cutter->arena, cutter->shards, whole);
    for (int i = 0; i < cutter->layer.count; i++) {
        const int left = cutter->shards.count;
        job.stencil = &cutter->layer.stencils[i];
        job.detail = max_of(job.stencil->detail, finest);
        for (int j = 0; j < left; j++)
            if (job.stencil->holds)
                sort(&job, cutter->shards.items[j], 0);
            else
                settle(&job, cutter->shards.items[j], true);
        int kept = 0;
        for (int j = left; j < cutter->shards.count; j++)
            if (cutter->shards.items[j].is_inside == (i == cutter->layer.count - 1))
                cutter->shards.items[kept++] = cutter->shards.items[j];
        cutter->shards.count = kept;
    }
}
