/* Recast behind a C interface, for one square tile of voxels. Positions are in metres from the tile's lowest corner,
 * and heights in layers. A call that returns false or NULL has run out of memory. */
#ifndef STREW_TOOLS_WALK_RECAST_H
#define STREW_TOOLS_WALK_RECAST_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where two areas merge, the higher number stays. */
enum { AREA_NONE = 0, AREA_STEEP = 1, AREA_DOOR = 2, AREA_GROUND = 63, MAX_LAYERS = 8000 };
/* Recast's order of a span's neighbours. */
enum { LINK_WEST, LINK_SOUTH, LINK_EAST, LINK_NORTH };

typedef struct {
    int width;          /* in voxels */
    float voxel, layer; /* a voxel's width and height */
    int headroom, climb;
} VoxelGrid;

/* The tops of solids that have headroom, column by column in reading order. */
typedef struct {
    int count;
    int *first; /* for each column, and one more */
    int *heights;
    int (*links)[4]; /* the span that one step leads to, or -1 */
    uint8_t *areas;
} Spans;

typedef struct Voxels Voxels;

typedef struct {
    Voxels *(*create)(const VoxelGrid *grid);
    void (*destroy)(void *voxels);
    /* Takes nine floats and an area for each. */
    bool (*add_triangles)(Voxels *voxels, const float *corners, const uint8_t *areas, int count);
    bool (*add_ground)(Voxels *voxels, int x, int z, int height);
    /* Whether a column has nothing solid between two heights. */
    bool (*is_clear)(const Voxels *voxels, int x, int z, int low, int high);
    /* Finds the spans, for the calls below. Returns their count, or -1. */
    int (*find_spans)(Voxels *voxels);
    void (*read_spans)(const Voxels *voxels, Spans *spans);
    /* Clears the areas of spans within `radius` voxels of an edge. */
    bool (*erode)(Voxels *voxels, uint8_t *areas, int radius);
    /* Makes the navmesh of these areas, less a border of voxels. Returns its count of triangles, or -1. */
    int (*triangulate)(Voxels *voxels, const uint8_t *areas, int border);
    void (*read_triangles)(const Voxels *voxels, float *corners);
} Recast;

/* NULL in a build without Recast. */
const Recast *strewi_recast(void);

#ifdef __cplusplus
}
#endif

#endif
