/* Heights of a terrain. Each square of a lattice is two triangles that meet on the diagonal from north-east to
 * south-west. */
#include "geometry/forms.h"

/* Farther than any shape reaches. */
#define BORDER (4 * FARTHEST_SPOT)

static Vector normal_of_slopes(double east, double south) {
    double scale = 1 / sqrt(east * east + south * south + 1);
    return vector((float)(0 - east * scale), (float)scale, (float)(0 - south * scale));
}

static double lattice_height(const Shape *shape, Spot spot, Vector *normal) {
    const Terrain *terrain = shape->terrain;
    double x = lesser(greater((spot.x - shape->bounds.least.x) / terrain->step.x, 0), terrain->width - 1);
    double z = lesser(greater((spot.z - shape->bounds.least.z) / terrain->step.z, 0), terrain->depth - 1);
    int column = least_of((int)x, terrain->width - 2), row = least_of((int)z, terrain->depth - 2);
    const float *north = terrain->heights + (ptrdiff_t)row * terrain->width + column, *south = north + terrain->width;
    x -= column;
    z -= row;
    int far = x + z > 1;
    const float *edge = far ? south : north;
    double eastwards = (double)edge[1] - edge[0], southwards = (double)south[far] - north[far];
    if (normal)
        *normal = normal_of_slopes(eastwards / terrain->step.x, southwards / terrain->step.z);
    return edge[far] + eastwards * (x - far) + southwards * (z - far);
}

static Spot corner_of(const Vector facet[3], int corner) {
    return (Spot){facet[corner % 3].x, facet[corner % 3].z};
}

static bool facet_holds(const Vector facet[3], Spot spot) {
    for (int i = 0; i < 3; i++) {
        /* Two triangles judge their shared edge from the same end, so that nothing falls between them. */
        Spot a = corner_of(facet, i), b = corner_of(facet, i + 1);
        if (spot_order(a, b) < 0 ? spot_side(a, b, spot) > 0 : spot_side(b, a, spot) < 0)
            return false;
    }
    return true;
}

static Spot facet_nearest(const Vector facet[3], Spot spot) {
    if (facet_holds(facet, spot))
        return spot;
    Spot nearest = corner_of(facet, 0);
    for (int i = 0; i < 3; i++) {
        Spot other = segment_nearest((Segment){corner_of(facet, i), corner_of(facet, i + 1)}, spot);
        nearest = spot_distance(other, spot) < spot_distance(nearest, spot) ? other : nearest;
    }
    return nearest;
}

static double square_to_facet(const void *terrain, int item, Spot spot) {
    double distance = spot_distance(facet_nearest(((const Terrain *)terrain)->facets[item], spot), spot);
    return distance * distance;
}

static double facet_height(const Vector facet[3], Spot spot, Vector *normal) {
    Spot a = corner_of(facet, 0), b = corner_of(facet, 1), c = corner_of(facet, 2);
    double area = spot_side(a, b, c), to_b = (double)facet[1].y - facet[0].y, to_c = (double)facet[2].y - facet[0].y;
    double east = (to_b * (c.z - a.z) - to_c * (b.z - a.z)) / area;
    double south = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / area;
    if (normal)
        *normal = normal_of_slopes(east, south);
    return facet[0].y + east * (spot.x - a.x) + south * (spot.z - a.z);
}

static double mesh_height(const Terrain *terrain, Spot spot, Vector *normal) {
    int top = -1;
    double highest = -INFINITY, limit = INFINITY;
    TreeSearch search = tree_search(&terrain->tree, (Region){spot, spot});
    for (int item; (item = strewi_tree_next(&search)) >= 0;) {
        double height =
            facet_holds(terrain->facets[item], spot) ? facet_height(terrain->facets[item], spot, NULL) : -INFINITY;
        top = height > highest ? item : top;
        highest = greater(height, highest);
    }
    if (top < 0) {
        top = most_of(strewi_tree_nearest(&terrain->tree, spot, &limit, square_to_facet, terrain), 0);
        spot = facet_nearest(terrain->facets[top], spot);
    }
    return facet_height(terrain->facets[top], spot, normal);
}

double strewi_terrain_height(const Shape *terrain, Spot spot, Vector *normal) {
    return terrain->terrain->facets ? mesh_height(terrain->terrain, spot, normal)
                                    : lattice_height(terrain, spot, normal);
}

double strewi_terrain_distance(const Shape *terrain, Spot spot, double limit) {
    double square = limit * limit;
    int facet = strewi_tree_nearest(&terrain->terrain->tree, spot, &square, square_to_facet, terrain->terrain);
    return facet < 0 ? limit : sqrt(square);
}

Vector strewi_terrain_shading(const Shape *terrain, Spot spot) {
    Spot step = terrain->terrain->step;
    Region near = {{spot.x - step.x, spot.z - step.z}, {spot.x + step.x, spot.z + step.z}};
    double east = strewi_terrain_height(terrain, (Spot){near.most.x, spot.z}, NULL) -
                  strewi_terrain_height(terrain, (Spot){near.least.x, spot.z}, NULL);
    double south = strewi_terrain_height(terrain, (Spot){spot.x, near.most.z}, NULL) -
                   strewi_terrain_height(terrain, (Spot){spot.x, near.least.z}, NULL);
    near = region_meet(near, terrain->bounds);
    return normal_of_slopes(east / greater(near.most.x - near.least.x, step.x),
                            south / greater(near.most.z - near.least.z, step.z));
}

/* Squares are numbered from 0 for the border to `samples` for the other border. */
static int square_at(double value, double least, double step, int samples) {
    return least_of(most_of(floor_to_int((value - least) / step) + 1, 0), samples);
}

static double square_start(int square, double least, double step, int samples) {
    return square == 0 ? -BORDER : square > samples ? BORDER : least + (square - 1) * step;
}

void strewi_terrain_facets(Arena *arena, const Shape *shape, const Spot corners[3], Integers *facets) {
    const Terrain *terrain = shape->terrain;
    Region box = region_join(segment_bounds((Segment){corners[0], corners[1]}), region_around(corners[2], 0));
    facets->count = 0;
    if (terrain->facets) {
        TreeSearch search = tree_search(&terrain->tree, box);
        for (int item; (item = strewi_tree_next(&search)) >= 0;)
            PUSH(arena, *facets, item);
        return;
    }
    Spot least = shape->bounds.least, step = terrain->step;
    int last_row = square_at(box.most.z, least.z, step.z, terrain->depth);
    for (int row = square_at(box.least.z, least.z, step.z, terrain->depth); row <= last_row; row++) {
        double north = square_start(row, least.z, step.z, terrain->depth), west = INFINITY, east = -INFINITY;
        double south = square_start(row + 1, least.z, step.z, terrain->depth);
        for (int i = 0; i < 6; i++) {
            Spot a = corners[i / 2], b = corners[(i / 2 + 1) % 3];
            if (a.z == b.z || greater(a.z, b.z) < north || lesser(a.z, b.z) > south)
                continue;
            double x = spot_between(a, b, lesser(greater(((i % 2 ? south : north) - a.z) / (b.z - a.z), 0), 1)).x;
            west = lesser(west, x);
            east = greater(east, x);
        }
        int first = 2 * (row * (terrain->width + 1) + square_at(west, least.x, step.x, terrain->width));
        int last = 2 * (row * (terrain->width + 1) + square_at(east, least.x, step.x, terrain->width)) + 1;
        for (int facet = first; facet <= last; facet++)
            PUSH(arena, *facets, facet);
    }
}

void strewi_terrain_facet(const Shape *shape, int facet, Point corners[3]) {
    static const int8_t steps[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 1}, {1, 0}, {0, 1}}};
    const Terrain *terrain = shape->terrain;
    for (int i = 0; i < 3; i++) {
        if (terrain->facets) {
            corners[i] = point_plus((Point){0, 0, 0}, terrain->facets[facet][i]);
            continue;
        }
        int column = facet / 2 % (terrain->width + 1) + steps[facet % 2][i][0];
        int row = facet / 2 / (terrain->width + 1) + steps[facet % 2][i][1];
        ptrdiff_t sample = (ptrdiff_t)(least_of(most_of(row, 1), terrain->depth) - 1) * terrain->width +
                           least_of(most_of(column, 1), terrain->width) - 1;
        corners[i] = (Point){square_start(column, shape->bounds.least.x, terrain->step.x, terrain->width),
                             terrain->heights[sample],
                             square_start(row, shape->bounds.least.z, terrain->step.z, terrain->depth)};
    }
}
