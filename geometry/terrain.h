/* A terrain: heights on a lattice, or the triangles of a mesh that can be seen from above. Each square of a lattice is
 * two triangles that meet on the diagonal from north-east to south-west. */
#ifndef STREW_GEOMETRY_TERRAIN_H
#define STREW_GEOMETRY_TERRAIN_H

#include "base/table.h"
#include "geometry/noise.h"
#include "geometry/plane.h"

/* Level within its first radius, and easing down to nothing at its second. */
typedef struct {
    Vec2 center;
    Range radius;
    double height;
} Hill;

/* What turns noise, or a heightmap's values, into metres. */
typedef struct {
    Noise noise; /* without octaves for a heightmap */
    uint64_t channel;
    Range height;
    ARRAY(Hill) hills;
    double level;
} Landform;

/* The squares along a side of a patch. */
enum { PATCH_BITS = 5, PATCH_SQUARES = 1 << PATCH_BITS, PATCH_SAMPLES = PATCH_SQUARES + 1 };

/* A part of a lattice that has been cut and filled. It shares its last row and column with its neighbours. */
typedef struct {
    float heights[PATCH_SAMPLES][PATCH_SAMPLES];
} TerrainPatch;

typedef struct Terrain {
    Vec2 origin; /* of a lattice: where its sample 0, 0 is. Of a mesh: what its facets are measured from */
    Vec2 step;

    int width, depth; /* samples; 0 for an endless lattice and for a mesh */
    Landform landform;
    float *heights; /* before any cut or fill; NULL where there are too many to keep, so that each is worked out */
    ARRAY(const TerrainPatch *) patches;
    Table patch_indices; /* by patch_id */
    uint64_t patch_hash; /* of all their heights */

    Vector (*facets)[3]; /* anticlockwise from above */
    int facet_count;
    BoxTree tree;
    double area;
} Terrain;

static inline bool terrain_is_endless(const Terrain *terrain) {
    return !terrain->width && !terrain->facets;
}

/* The patch, along one axis, of the square that starts at a sample. */
static inline int patch_of(int sample) {
    return (sample - (sample & (PATCH_SQUARES - 1))) / PATCH_SQUARES;
}

static inline uint64_t patch_id(int x, int z) {
    return hash_pair(0, x, z);
}

/* So many samples from this one on, eastwards and southwards. */
typedef struct {
    int column, row, width, depth;
} SampleWindow;

static inline Vec2 terrain_sample_spot(const Terrain *terrain, int column, int row) {
    return (Vec2){terrain->origin.x + column * terrain->step.x, terrain->origin.z + row * terrain->step.z};
}

/* Fills `heights` with a lattice's samples, row by row from the north. Beyond an edge they are that edge's. */
void strewi_terrain_samples(const Shape *shape, SampleWindow window, float *heights);
/* Fills `heights` from the landform, for a lattice that has ends. For a heightmap they must hold its values, from 0 to
 * 1. */
void strewi_terrain_raise(const Terrain *terrain, float *heights);

/* Near the height of the triangles, and quicker where samples are not kept. */
double strewi_terrain_rough_height(const Shape *shape, Vec2 spot);
/* Heights that all of a terrain keeps within: those that its landform allows, and those of its cuts and fills. */
Range strewi_terrain_range(const Shape *shape);

/* How far a spot is from a mesh's ground, or `limit` if it is farther. */
double strewi_terrain_distance(const Shape *terrain, Vec2 spot, double limit);
/* Of a mesh, anticlockwise from above. */
void strewi_terrain_facet(const Shape *shape, int facet, Point corners[3]);
/* The normal for smooth shading. */
Vector strewi_terrain_shading(const Shape *terrain, Vec2 spot);

#endif
