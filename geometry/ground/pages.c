#include "geometry/ground/pages.h"

/* An endless lattice is numbered with ints. */
#define FARTHEST_SQUARE 1e9
/* Degrees: more than a normal's floats can be out by. */
#define SLOPE_SLACK 1e-4

static Vector normal_of_slopes(double east, double south) {
    const double scale = 1 / sqrt(east * east + south * south + 1);
    return vector((float)(0 - east * scale), (float)scale, (float)(0 - south * scale));
}

/* In samples from the lattice's origin. */
static double place_of(const Terrain *terrain, int axis, double value) {
    const double place =
        axis ? (value - terrain->origin.z) / terrain->step.z : (value - terrain->origin.x) / terrain->step.x;
    return min_of(max_of(place, -FARTHEST_SQUARE), FARTHEST_SQUARE);
}

int strewi_square_at(const Terrain *terrain, int axis, double value) {
    const int samples = axis ? terrain->depth : terrain->width, square = floor_to_int(place_of(terrain, axis, value));
    return samples ? min_int(max_int(square, -1), samples - 1) : square;
}

Pages strewi_pages_begin(Arena *arena, const Shape *terrain, Bounds region) {
    const Terrain *lattice = terrain->terrain;
    const int column = strewi_square_at(lattice, 0, region.min.x) - 2,
              row = strewi_square_at(lattice, 1, region.min.z) - 2;
    return (Pages){arena, terrain,
                   .wanted = {column, row, strewi_square_at(lattice, 0, region.max.x) + 3 - column,
                              strewi_square_at(lattice, 1, region.max.z) + 3 - row}};
}

static Page *load(Pages *pages, int column, int row) {
    const SampleWindow *wanted = &pages->wanted;
    Page *page = ALLOCATE(pages->arena, Page, 1);
    const int west = max_int(column, wanted->column) - 1, north = max_int(row, wanted->row) - 1;
    page->column = column;
    page->row = row;
    page->samples =
        (SampleWindow){west, north, min_int(column + PAGE_SQUARES, wanted->column + wanted->width) + 2 - west,
                       min_int(row + PAGE_SQUARES, wanted->row + wanted->depth) + 2 - north};
    page->heights = ALLOCATE(pages->arena, float, (int64_t)page->samples.width * page->samples.depth);
    strewi_terrain_samples(pages->shape, page->samples, page->heights);
    return page;
}

Page *strewi_page_find(Pages *pages, int column, int row) {
    column -= column & (PAGE_SQUARES - 1);
    row -= row & (PAGE_SQUARES - 1);
    const uint64_t id = hash_pair(0, column, row);
    int index = table_get(&pages->indices, id);
    if (index < 0) {
        Page *page = load(pages, column, row);
        strewi_table_set(pages->arena, &pages->indices, id, index = pages->pages.count);
        PUSH(pages->arena, pages->pages, page);
    }
    return pages->last = pages->pages.items[index];
}

Vector strewi_half_normal(const Terrain *terrain, const float *north, ptrdiff_t stride, int half) {
    const float *edge = north + half * stride;
    return normal_of_slopes(((double)edge[1] - edge[0]) / terrain->step.x,
                            ((double)north[stride + half] - north[half]) / terrain->step.z);
}

GroundExtent strewi_squares_extent(const Terrain *terrain, SampleWindow squares, const float *north, ptrdiff_t stride) {
    const double across = 1 / terrain->step.x, down = 1 / terrain->step.z;
    Range heights = {INFINITY, -INFINITY}, rises = heights; /* the squares of those, for each metre */
    for (int row = 0; row < squares.depth; row++, north += stride) {
        const float *south = north + stride;
        for (int i = 0; i < squares.width; i++) {
            const double a = north[i], b = north[i + 1], c = south[i], d = south[i + 1];
            const double top = (b - a) * across, left = (c - a) * down, foot = (d - c) * across, right = (d - b) * down;
            const double near = top * top + left * left, far = foot * foot + right * right;
            rises = (Range){min_of(rises.min, min_of(near, far)), max_of(rises.max, max_of(near, far))};
            heights = (Range){min_of(heights.min, min_of(min_of(a, b), min_of(c, d))),
                              max_of(heights.max, max_of(max_of(a, b), max_of(c, d)))};
        }
    }
    return (GroundExtent){{{square_start(terrain, 0, squares.column), square_start(terrain, 1, squares.row)},
                           {square_start(terrain, 0, squares.column + squares.width),
                            square_start(terrain, 1, squares.row + squares.depth)}},
                          heights,
                          {max_of(yaw_towards(sqrt(rises.min), 1) - SLOPE_SLACK, 0),
                           min_of(yaw_towards(sqrt(rises.max), 1) + SLOPE_SLACK, 90)}};
}

GroundExtent strewi_page_extent(const Pages *pages, const Page *page) {
    const SampleWindow squares = {page->samples.column + 1, page->samples.row + 1, page->samples.width - 3,
                                  page->samples.depth - 3};
    return strewi_squares_extent(pages->shape->terrain, squares, page_sample(page, squares.column, squares.row),
                                 page->samples.width);
}

/* Returns how far into its square a value is, which is kept on the lattice. */
static double share_of(const Terrain *terrain, int axis, double value, int *square) {
    const int samples = axis ? terrain->depth : terrain->width;
    double place = place_of(terrain, axis, value);
    place = samples ? min_of(max_of(place, 0), samples - 1) : place;
    *square = floor_to_int(place);
    return place - *square;
}

double strewi_pages_height(Pages *pages, Vec2 spot) {
    int column, row;
    const double x = share_of(pages->shape->terrain, 0, spot.x, &column),
                 z = share_of(pages->shape->terrain, 1, spot.z, &row);
    const Page *page = page_at(pages, column, row);
    return height_in_square(page_sample(page, column, row), page->samples.width, x, z);
}

Vector strewi_pages_shading(Pages *pages, Vec2 spot) {
    const Terrain *terrain = pages->shape->terrain;
    const Vec2 step = terrain->step;
    int column, row;
    const double x = share_of(terrain, 0, spot.x, &column), z = share_of(terrain, 1, spot.z, &row);
    if (terrain->width && (column < 1 || row < 1 || column > terrain->width - 3 || row > terrain->depth - 3))
        return strewi_terrain_shading(pages->shape, spot);
    const Page *page = page_at(pages, column, row);
    const ptrdiff_t stride = page->samples.width;
    const float *north = page_sample(page, column, row);
    return normal_of_slopes(
        (height_in_square(north + 1, stride, x, z) - height_in_square(north - 1, stride, x, z)) / (2 * step.x),
        (height_in_square(north + stride, stride, x, z) - height_in_square(north - stride, stride, x, z)) /
            (2 * step.z));
}
