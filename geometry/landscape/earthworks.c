/* Moving the ground, a patch at a time. A sample is level with a shape if any of the six triangles round it may touch
 * that. Any other blends towards all the edges near it, and most towards the nearest, so no crease forms between two.
 */
#include "geometry/edge_index.h"
#include "geometry/landscape/grading.h"

/* Where two shapes need a sample, the higher rank has it. A pad's rank also grows with its depth. */
enum { RANK_POLYGON = 1, RANK_RIVER = 1 << 20, RANK_PATH, RANK_FIXED };

/* A straight part of a path's middle or of a polygon's outline; or, without a length, the inside of a polygon. */
typedef struct {
    Segment segment;
    double heights[2];
    double half;
    int work, rank;
} Edge;

typedef struct {
    int edge, next;
} Entry;

typedef struct {
    int x, z;
    int first, last; /* its entries, in the order of their edges, so that neighbours sum a shared sample alike */
} Parcel;

typedef struct {
    Grading grading;
    const Terrain *terrain;
    ARRAY(Edge) edges;
    ARRAY(Entry) entries;
    ARRAY(Parcel) parcels;
    Table parcel_indices;
} Survey;

typedef struct {
    int first_x, first_z, last_x, last_z;
} Span;

/* The samples within some bounds. */
static Span samples_within(const Terrain *terrain, Bounds bounds) {
    Span span = {-floor_to_int((terrain->origin.x - bounds.min.x) / terrain->step.x),
                 -floor_to_int((terrain->origin.z - bounds.min.z) / terrain->step.z),
                 floor_to_int((bounds.max.x - terrain->origin.x) / terrain->step.x),
                 floor_to_int((bounds.max.z - terrain->origin.z) / terrain->step.z)};
    return terrain->width ? (Span){max_int(span.first_x, 0), max_int(span.first_z, 0),
                                   min_int(span.last_x, terrain->width - 1), min_int(span.last_z, terrain->depth - 1)}
                          : span;
}

static Span patches_over(const Terrain *terrain, Bounds bounds) {
    const Span span = samples_within(terrain, bounds);
    if (span.first_x > span.last_x || span.first_z > span.last_z)
        return (Span){0, 0, -1, -1};
    const int least = terrain->width ? 0 : INT32_MIN;
    return (Span){max_int(patch_of(span.first_x - 1), least), max_int(patch_of(span.first_z - 1), least),
                  patch_of(span.last_x), patch_of(span.last_z)};
}

static bool has_room(const Survey *survey) {
    return survey->parcels.count <= MAX_PATCHES;
}

/* Notes that the last edge bears on some patches. */
static void enter(Survey *survey, Span span) {
    Arena *arena = survey->grading.arena;
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            int index = table_get(&survey->parcel_indices, patch_id(x, z));
            if (!has_room(survey))
                return;
            if (index < 0) {
                strewi_table_set(arena, &survey->parcel_indices, patch_id(x, z), index = survey->parcels.count);
                PUSH(arena, survey->parcels, (Parcel){x, z, survey->entries.count, -1});
            }
            Parcel *parcel = &survey->parcels.items[index];
            if (parcel->last >= 0 && survey->entries.items[parcel->last].edge == survey->edges.count - 1)
                continue;
            if (parcel->last >= 0)
                survey->entries.items[parcel->last].next = survey->entries.count;
            parcel->last = survey->entries.count;
            PUSH(arena, survey->entries, (Entry){survey->edges.count - 1, -1});
        }
}

static double edge_reach(const Survey *survey, const Edge *edge) {
    return edge->half + terrain_diagonal(survey->terrain) + survey->grading.works[edge->work].margin;
}

static void add_edge(Survey *survey, Edge edge) {
    const Segment line = edge.segment;
    const double longest = PATCH_SQUARES * min_of(survey->terrain->step.x, survey->terrain->step.z);
    const int parts = floor_to_int(vec2_distance(line.from, line.to) / longest) + 1;
    PUSH(survey->grading.arena, survey->edges, edge);
    for (int i = 0; i < parts && has_room(survey); i++) {
        const Segment part = {vec2_between(line.from, line.to, (double)i / parts),
                              vec2_between(line.from, line.to, (i + 1.0) / parts)};
        enter(survey, patches_over(survey->terrain, bounds_grow(segment_bounds(part), edge_reach(survey, &edge))));
    }
}

static void enter_inside(Survey *survey, const Shape *polygon, Span span) {
    const int width = span.last_x - span.first_x, depth = span.last_z - span.first_z;
    if (width < 0 || depth < 0 || !has_room(survey))
        return;
    const Cover cover = strewi_shape_cover(
        polygon,
        (Bounds){terrain_sample_spot(survey->terrain, span.first_x * PATCH_SQUARES, span.first_z * PATCH_SQUARES),
                 terrain_sample_spot(survey->terrain, (span.last_x + 1) * PATCH_SQUARES,
                                     (span.last_z + 1) * PATCH_SQUARES)});
    if (cover == COVER_ALL || (cover == COVER_PART && !width && !depth)) {
        enter(survey, span);
    } else if (cover == COVER_PART) {
        Span first = span, second = span;
        if (width > depth)
            second.first_x = (first.last_x = span.first_x + width / 2) + 1;
        else
            second.first_z = (first.last_z = span.first_z + depth / 2) + 1;
        enter_inside(survey, polygon, first);
        enter_inside(survey, polygon, second);
    }
}

static Edge edge_of_pad(const Survey *survey, int work, int outline, Segment segment) {
    const Earthwork *own = &survey->grading.works[work];
    const Pad *pad = &survey->grading.pads[work][own->shape->outlines.items[outline].piece];
    return (Edge){segment, {pad->height, pad->height}, 0, work, own->is_fixed ? RANK_FIXED : RANK_POLYGON + pad->depth};
}

static void add_polygon(Survey *survey, int work) {
    const Shape *shape = survey->grading.works[work].shape;
    for (int i = 0; i < shape->outlines.count; i++)
        for (int j = 0; j < shape->outlines.items[i].count; j++)
            add_edge(survey, edge_of_pad(survey, work, i, outline_edge(&shape->outlines.items[i], j)));
    PUSH(survey->grading.arena, survey->edges, (Edge){.work = work});
    if (shape->outlines.count)
        enter_inside(survey, shape, patches_over(survey->terrain, shape->bounds));
}

static void add_line(Survey *survey, int work, const GradedLine *line) {
    const Station *from = &survey->grading.stations.items[line->first];
    for (int i = 1; i < line->count; i++, from++)
        add_edge(survey, (Edge){{from->spot, from[1].spot},
                                {from->height, from[1].height},
                                line->half,
                                work,
                                line->work->level < 0 ? RANK_RIVER : RANK_PATH});
}

/* Returns the earthwork that passes the limit, or -1. */
static int survey_works(Survey *survey) {
    const Grading *grading = &survey->grading;
    for (int work = 0, line = 0; work < grading->work_count; work++) {
        if (grading->works[work].shape->type == SHAPE_POLYGON)
            add_polygon(survey, work);
        for (; line < grading->lines.count && grading->lines.items[line].work == &grading->works[work]; line++)
            add_line(survey, work, &grading->lines.items[line]);
        if (!has_room(survey))
            return work;
    }
    return -1;
}

/* What the edges ask of one sample. */
typedef struct {
    int rank;               /* of the shape that it is level with, or 0 */
    double distance, level; /* to the nearest edge of that rank, and its height there */
    double share;           /* how far it leaves the old ground, from 0 to 1 */
    double weight, sum;     /* of the heights that it blends towards */
} Sample;

static void level_with(Sample *sample, int rank, double distance, double height) {
    if (rank > sample->rank || (rank == sample->rank && distance < sample->distance))
        *sample = (Sample){rank, distance, .level = height};
}

static void apply_edge(const Survey *survey, const Edge *edge, const Parcel *parcel, Sample (*samples)[PATCH_SAMPLES]) {
    const Terrain *terrain = survey->terrain;
    const double reach = edge_reach(survey, edge), margin = survey->grading.works[edge->work].margin;
    const Vec2 from = edge->segment.from, along = vec2_plus(edge->segment.to, from, -1), step = terrain->step;
    const double inverse = 1 / vec2_dot(along, along);
    const Span span = samples_within(terrain, bounds_grow(segment_bounds(edge->segment), reach));
    const int west = parcel->x * PATCH_SQUARES, north = parcel->z * PATCH_SQUARES;
    for (int row = max_int(span.first_z, north); row <= min_int(span.last_z, north + PATCH_SQUARES); row++)
        for (int column = max_int(span.first_x, west); column <= min_int(span.last_x, west + PATCH_SQUARES); column++) {
            Sample *sample = &samples[row - north][column - west];
            const Vec2 offset = vec2_plus(terrain_sample_spot(terrain, column, row), from, -1);
            const double t = min_of(max_of(vec2_dot(offset, along) * inverse, 0), 1);
            const Vec2 gap = vec2_plus(offset, along, -t);
            if (vec2_dot(gap, gap) > reach * reach || sample->rank > edge->rank)
                continue;
            const double distance = max_of(sqrt(vec2_dot(gap, gap)), 1e-9), x = gap.x * step.x, z = gap.z * step.z;
            /* How far the sample's triangles reach towards the edge. */
            const double triangles = max_of(max_of(fabs(x), fabs(z)), fabs(x - z)) / distance;
            const double beyond = distance - edge->half - triangles;
            const double height = edge->heights[0] + (edge->heights[1] - edge->heights[0]) * t;
            if (beyond <= 1e-6) {
                level_with(sample, edge->rank, distance - edge->half, height);
            } else if (beyond < margin && !sample->rank) {
                const double left = 1 - beyond / margin, share = left * left * (3 - 2 * left);
                const double weight = share * share / (beyond * beyond);
                sample->share = max_of(sample->share, share);
                sample->weight += weight;
                sample->sum += weight * height;
            }
        }
}

/* It follows the polygon's edges. Along a row, a piece can only end where those have levelled a sample. */
static void apply_inside(const Survey *survey, int work, const Parcel *parcel, Sample (*samples)[PATCH_SAMPLES]) {
    const Shape *shape = survey->grading.works[work].shape;
    const Span span = samples_within(survey->terrain, shape->bounds);
    const int west = parcel->x * PATCH_SQUARES, north = parcel->z * PATCH_SQUARES;
    for (int row = max_int(span.first_z, north); row <= min_int(span.last_z, north + PATCH_SQUARES); row++) {
        Edge pad = {0};
        for (int column = max_int(span.first_x, west); column <= min_int(span.last_x, west + PATCH_SQUARES); column++) {
            Sample *sample = &samples[row - north][column - west];
            const Vec2 spot = terrain_sample_spot(survey->terrain, column, row);
            if (!strewi_shape_contains(shape, spot)) {
                pad.rank = 0;
                continue;
            }
            if (!pad.rank || sample->rank)
                pad = edge_of_pad(survey, work, shape->index->owners[strewi_edge_nearest(shape->index, spot)],
                                  (Segment){spot, spot});
            level_with(sample, pad.rank, -1, pad.heights[0]);
        }
    }
}

/* Returns whether any sample has changed. */
static bool dig(const Survey *survey, const Parcel *parcel, Sample (*samples)[PATCH_SAMPLES], TerrainPatch *patch) {
    memset(samples, 0, PATCH_SAMPLES * sizeof *samples);
    for (int entry = parcel->first; entry >= 0; entry = survey->entries.items[entry].next) {
        const Edge *edge = &survey->edges.items[survey->entries.items[entry].edge];
        if (edge->rank)
            apply_edge(survey, edge, parcel, samples);
        else
            apply_inside(survey, edge->work, parcel, samples);
    }
    strewi_terrain_samples(
        survey->grading.terrain,
        (SampleWindow){parcel->x * PATCH_SQUARES, parcel->z * PATCH_SQUARES, PATCH_SAMPLES, PATCH_SAMPLES},
        &patch->heights[0][0]);
    bool has_changed = false;
    for (int row = 0; row < PATCH_SAMPLES; row++)
        for (int column = 0; column < PATCH_SAMPLES; column++) {
            const Sample *sample = &samples[row][column];
            float *height = &patch->heights[row][column];
            if (sample->rank)
                *height = (float)sample->level;
            else if (sample->weight > 0)
                *height = (float)(*height + (sample->sum / sample->weight - *height) * sample->share);
            has_changed |= sample->rank || sample->weight > 0;
        }
    return has_changed;
}

static Terrain *dig_all(Arena *arena, const Survey *survey) {
    Terrain *terrain = strewi_copy(arena, survey->terrain, sizeof *terrain);
    Sample(*samples)[PATCH_SAMPLES] = strewi_allocate(survey->grading.arena, PATCH_SAMPLES, sizeof *samples);
    for (const Parcel *parcel = survey->parcels.items; parcel < survey->parcels.items + survey->parcels.count;
         parcel++) {
        TerrainPatch patch;
        if (!dig(survey, parcel, samples, &patch))
            continue;
        strewi_table_set(arena, &terrain->patch_indices, patch_id(parcel->x, parcel->z), terrain->patches.count);
        PUSH(arena, terrain->patches, strewi_copy(arena, &patch, sizeof patch));
        terrain->patch_hash += hash_join(patch_id(parcel->x, parcel->z), strewi_hash_bytes(&patch, sizeof patch));
    }
    return terrain;
}

Terrain *strewi_terrain_flatten(Arena *arena, const Shape *terrain, const Earthwork *works, int count, int *culprit) {
    Survey survey = {{strewi_arena_create(arena), terrain, works, .work_count = count}, .terrain = terrain->terrain};
    *culprit = strewi_profiles_find(&survey.grading);
    if (*culprit < 0) {
        strewi_pads_find(&survey.grading);
        *culprit = survey_works(&survey);
    }
    Terrain *flattened = *culprit < 0 ? dig_all(arena, &survey) : NULL;
    strewi_arena_destroy(survey.grading.arena);
    return flattened;
}
