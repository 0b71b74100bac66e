/* Heights and triangles of a terrain. */
#include "geometry/forms.h"

/* An endless lattice is numbered with ints. */
#define FARTHEST_SAMPLE 1e9

static Vector normal_of_slopes(double east, double south) {
    double scale = 1 / sqrt(east * east + south * south + 1);
    return vector((float)(0 - east * scale), (float)scale, (float)(0 - south * scale));
}

/* The corners of a square: its north-west one, and how far on the south-west one is. */
typedef struct {
    const float *north;
    ptrdiff_t stride;
} Square;

static Square square_of(const Shape *shape, int column, int row, float spare[4]) {
    const Terrain *terrain = shape->terrain;
    const int patch =
        terrain->patches.count ? table_get(&terrain->patch_indices, patch_id(patch_of(column), patch_of(row))) : -1;
    if (patch >= 0)
        return (Square){
            &terrain->patches.items[patch]->heights[row & (PATCH_SQUARES - 1)][column & (PATCH_SQUARES - 1)],
            PATCH_SAMPLES};
    if (terrain->heights)
        return (Square){terrain->heights + (ptrdiff_t)row * terrain->width + column, terrain->width};
    strewi_terrain_samples(shape, (SampleWindow){column, row, 2, 2}, spare);
    return (Square){spare, 2};
}

/* In samples from the lattice's origin. It is kept on the lattice, and `square` gets the first sample of its square. */
static double lattice_place(double metres, double step, int samples, int *square) {
    const double place =
        min_of(max_of(metres / step, samples ? 0 : -FARTHEST_SAMPLE), samples ? samples - 1 : FARTHEST_SAMPLE);
    *square = samples ? min_int((int)place, samples - 2) : floor_to_int(place);
    return place;
}

static double lattice_height(const Shape *shape, Vec2 spot, Vector *normal) {
    const Terrain *terrain = shape->terrain;
    int column, row;
    double x = lattice_place(spot.x - terrain->origin.x, terrain->step.x, terrain->width, &column);
    double z = lattice_place(spot.z - terrain->origin.z, terrain->step.z, terrain->depth, &row);
    float spare[4];
    const Square square = square_of(shape, column, row, spare);
    const float *north = square.north, *south = north + square.stride;
    x -= column;
    z -= row;
    int far = x + z > 1;
    const float *edge = far ? south : north;
    double eastwards = (double)edge[1] - edge[0], southwards = (double)south[far] - north[far];
    if (normal)
        *normal = normal_of_slopes(eastwards / terrain->step.x, southwards / terrain->step.z);
    return edge[far] + eastwards * (x - far) + southwards * (z - far);
}

static Vec2 corner_of(const Vector facet[3], int corner) {
    return (Vec2){facet[corner % 3].x, facet[corner % 3].z};
}

static bool facet_holds(const Vector facet[3], Vec2 spot) {
    for (int i = 0; i < 3; i++) {
        /* Two triangles judge their shared edge from the same end, so that nothing falls between them. */
        Vec2 a = corner_of(facet, i), b = corner_of(facet, i + 1);
        if (vec2_order(a, b) < 0 ? vec2_side(a, b, spot) > 0 : vec2_side(b, a, spot) < 0)
            return false;
    }
    return true;
}

static Vec2 facet_nearest(const Vector facet[3], Vec2 spot) {
    if (facet_holds(facet, spot))
        return spot;
    Vec2 nearest = corner_of(facet, 0);
    for (int i = 0; i < 3; i++) {
        Vec2 other = segment_nearest((Segment){corner_of(facet, i), corner_of(facet, i + 1)}, spot);
        nearest = vec2_distance(other, spot) < vec2_distance(nearest, spot) ? other : nearest;
    }
    return nearest;
}

static Vec2 among_facets(const Terrain *terrain, Vec2 spot) {
    return vec2_plus(spot, terrain->origin, -1);
}

static double square_to_facet(const void *terrain, int item, Vec2 spot) {
    spot = among_facets(terrain, spot);
    double distance = vec2_distance(facet_nearest(((const Terrain *)terrain)->facets[item], spot), spot);
    return distance * distance;
}

static double facet_height(const Vector facet[3], Vec2 spot, Vector *normal) {
    Vec2 a = corner_of(facet, 0), b = corner_of(facet, 1), c = corner_of(facet, 2);
    double area = vec2_side(a, b, c), to_b = (double)facet[1].y - facet[0].y, to_c = (double)facet[2].y - facet[0].y;
    double east = (to_b * (c.z - a.z) - to_c * (b.z - a.z)) / area;
    double south = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / area;
    if (normal)
        *normal = normal_of_slopes(east, south);
    return facet[0].y + east * (spot.x - a.x) + south * (spot.z - a.z);
}

static double mesh_height(const Terrain *terrain, Vec2 spot, Vector *normal) {
    int top = -1;
    double highest = -INFINITY, limit = INFINITY;
    TreeSearch search = tree_search(&terrain->tree, (Bounds){spot, spot});
    Vec2 own = among_facets(terrain, spot);
    for (int item; (item = strewi_tree_next(&search)) >= 0;) {
        double height =
            facet_holds(terrain->facets[item], own) ? facet_height(terrain->facets[item], own, NULL) : -INFINITY;
        top = height > highest ? item : top;
        highest = max_of(height, highest);
    }
    if (top < 0) {
        top = max_int(strewi_tree_nearest(&terrain->tree, spot, &limit, square_to_facet, terrain), 0);
        own = facet_nearest(terrain->facets[top], own);
    }
    return facet_height(terrain->facets[top], own, normal);
}

double strewi_terrain_height(const Shape *terrain, Vec2 spot, Vector *normal) {
    return terrain->terrain->facets ? mesh_height(terrain->terrain, spot, normal)
                                    : lattice_height(terrain, spot, normal);
}

/* A sample along a line, and the triangle of a lattice that it is on. */
typedef struct {
    int index, column, row;
    int half; /* -1 where the ground need not be one plane: on a mesh, or off the lattice */
} Sounding;

typedef struct {
    const Shape *shape;
    Segment line;
    int samples;
    double lowest;
} Survey;

static Sounding sound(Survey *survey, int index) {
    const Terrain *terrain = survey->shape->terrain;
    const Vec2 spot = vec2_between(survey->line.from, survey->line.to, (double)index / survey->samples);
    Sounding sounding = {index, .half = -1};
    survey->lowest = min_of(survey->lowest, strewi_terrain_height(survey->shape, spot, NULL));
    if (terrain->facets || !bounds_contain(&survey->shape->bounds, spot))
        return sounding;
    const double x = lattice_place(spot.x - terrain->origin.x, terrain->step.x, terrain->width, &sounding.column),
                 z = lattice_place(spot.z - terrain->origin.z, terrain->step.z, terrain->depth, &sounding.row);
    sounding.half = (x - sounding.column) + (z - sounding.row) > 1;
    return sounding;
}

/* Between two samples on one triangle, none is lower. */
static void sound_between(Survey *survey, Sounding first, Sounding last) {
    if (last.index - first.index < 2 ||
        (first.half >= 0 && first.half == last.half && first.column == last.column && first.row == last.row))
        return;
    const Sounding middle = sound(survey, (first.index + last.index) / 2);
    sound_between(survey, first, middle);
    sound_between(survey, middle, last);
}

double strewi_terrain_lowest(const Shape *terrain, Vec2 from, Vec2 to, int samples) {
    Survey survey = {terrain, {from, to}, samples, INFINITY};
    const Sounding first = sound(&survey, 0);
    sound_between(&survey, first, sound(&survey, samples - 1));
    return survey.lowest;
}

Relief strewi_terrain_relief(const Shape *terrain, Point from, Point to) {
    enum { SAMPLES_IN_A_METRE = 4, MIN_SAMPLES = 8, MAX_SAMPLES = 4096 };
    int count = (int)min_of(vec2_distance(vec2_of(from), vec2_of(to)) * SAMPLES_IN_A_METRE + MIN_SAMPLES, MAX_SAMPLES);
    Relief relief = {INFINITY, -INFINITY};
    for (int i = 0; i <= count; i++) {
        double share = (double)i / count;
        double above = strewi_terrain_height(terrain, vec2_between(vec2_of(from), vec2_of(to), share), NULL) -
                       (from.y + (to.y - from.y) * share);
        relief = (Relief){min_of(relief.lowest, above), max_of(relief.highest, above)};
    }
    return relief;
}

double strewi_terrain_distance(const Shape *terrain, Vec2 spot, double limit) {
    double square = limit * limit;
    int facet = strewi_tree_nearest(&terrain->terrain->tree, spot, &square, square_to_facet, terrain->terrain);
    return facet < 0 ? limit : sqrt(square);
}

Vector strewi_terrain_shading(const Shape *terrain, Vec2 spot) {
    Vec2 step = terrain->terrain->step;
    Bounds near = {{spot.x - step.x, spot.z - step.z}, {spot.x + step.x, spot.z + step.z}};
    double east = strewi_terrain_height(terrain, (Vec2){near.max.x, spot.z}, NULL) -
                  strewi_terrain_height(terrain, (Vec2){near.min.x, spot.z}, NULL);
    double south = strewi_terrain_height(terrain, (Vec2){spot.x, near.max.z}, NULL) -
                   strewi_terrain_height(terrain, (Vec2){spot.x, near.min.z}, NULL);
    near = bounds_intersection(near, terrain->bounds);
    return normal_of_slopes(east / max_of(near.max.x - near.min.x, step.x),
                            south / max_of(near.max.z - near.min.z, step.z));
}

void strewi_terrain_facet(const Shape *shape, int facet, Point corners[3]) {
    const Terrain *terrain = shape->terrain;
    for (int i = 0; i < 3; i++)
        corners[i] = point_plus((Point){terrain->origin.x, 0, terrain->origin.z}, terrain->facets[facet][i]);
}
