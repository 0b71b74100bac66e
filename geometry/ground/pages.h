/* The samples of a lattice terrain, fetched a page at a time, so that only the ground that is used is paid for. */
#ifndef STREW_GEOMETRY_GROUND_PAGES_H
#define STREW_GEOMETRY_GROUND_PAGES_H

#include "geometry/ground/cut.h"
#include "geometry/terrain.h"

enum { PAGE_SQUARES = 16 };

/* Pages lie on one grid, so a square is in the same one whoever asks. */
typedef struct {
    int column, row;      /* of its first square */
    SampleWindow samples; /* that it has: those of its wanted squares, and one more all round */
    float *heights;
    /* For whoever uses it, and at first all zeros: a word for the page, and one for the corner and the flags of each
     * square. */
    int verdict;
    uint32_t corners[PAGE_SQUARES][PAGE_SQUARES];
    uint8_t flags[PAGE_SQUARES][PAGE_SQUARES];
} Page;

typedef struct {
    Arena *arena;
    const Shape *shape;
    SampleWindow wanted; /* squares; no other may be asked for */
    ARRAY(Page *) pages;
    Table indices;
    Page *last;
} Pages;

/* For the squares that touch a finite region, and those within two of them. */
Pages strewi_pages_begin(Arena *arena, const Shape *terrain, Bounds region);

Page *strewi_page_find(Pages *pages, int column, int row);

static inline Page *page_at(Pages *pages, int column, int row) {
    Page *last = pages->last;
    return last && (unsigned)(column - last->column) < PAGE_SQUARES && (unsigned)(row - last->row) < PAGE_SQUARES
               ? last
               : strewi_page_find(pages, column, row);
}

static inline const float *page_sample(const Page *page, int column, int row) {
    return page->heights + (ptrdiff_t)(row - page->samples.row) * page->samples.width + (column - page->samples.column);
}

/* Along X for axis 0, and along Z for 1. A lattice with ends has a border of large squares that carry its edges
 * outwards: -1, and the one that starts at its last sample. */
int strewi_square_at(const Terrain *terrain, int axis, double value);

static inline double square_start(const Terrain *terrain, int axis, int square) {
    const int samples = axis ? terrain->depth : terrain->width;
    /* Farther than any shape reaches. */
    if (samples && (square < 0 || square >= samples))
        return square < 0 ? -4e6 : 4e6;
    return axis ? terrain->origin.z + square * terrain->step.z : terrain->origin.x + square * terrain->step.x;
}

/* Of a lattice's triangle, 0 for the north-west half of a square and 1 for the other. `north` is the square's first
 * sample, in rows of `stride`. */
Vector strewi_half_normal(const Terrain *terrain, const float *north, ptrdiff_t stride, int half);

/* So far across and down such a square. */
static inline double height_in_square(const float *north, ptrdiff_t stride, double x, double z) {
    const int far = x + z > 1;
    const float *edge = north + far * stride;
    return edge[far] + ((double)edge[1] - edge[0]) * (x - far) + ((double)north[stride + far] - north[far]) * (z - far);
}

/* Of some squares, whose first sample is `north`, in rows of `stride`. */
GroundExtent strewi_squares_extent(const Terrain *terrain, SampleWindow squares, const float *north, ptrdiff_t stride);

/* Of a page's wanted squares. */
GroundExtent strewi_page_extent(const Pages *pages, const Page *page);

/* As strewi_terrain_height and strewi_terrain_shading, for a spot in the region. */
double strewi_pages_height(Pages *pages, Vec2 spot);
Vector strewi_pages_shading(Pages *pages, Vec2 spot);

#endif
