/* A level's terrains, as they are after every cut and fill, for formats that write them as images. Nothing is worked
 * out until one asks. */
#ifndef STREW_LEVEL_TERRAIN_H
#define STREW_LEVEL_TERRAIN_H

#include "level/level.h"

/* Squares over some ground, with a sample at each of their corners. */
typedef struct {
    Bounds bounds;
    int across, down;
} SampleGrid;

/* Along X for axis 0, and along Z for 1. Grids that meet have exactly the same samples on their edge. */
static inline double grid_place(const SampleGrid *grid, int axis, double sample) {
    const double min = axis ? grid->bounds.min.z : grid->bounds.min.x,
                 max = axis ? grid->bounds.max.z : grid->bounds.max.x;
    const int count = axis ? grid->down : grid->across;
    return sample * 2 < count ? min + sample * ((max - min) / count) : max - (count - sample) * ((max - min) / count);
}

/* The floor of one rule. */
typedef struct {
    const char *name; /* NULL for the ground that no floor covers */
    Color color;
} TerrainLayer;

enum { MAX_TERRAIN_LAYERS = 256 };

/* For one thread. */
typedef struct LevelTerrain {
    const char *name;
    Bounds bounds; /* of the tile if the level is one, and otherwise its own, which may be endless */
    bool is_tile;
    Vec2 step;                  /* between its own samples */
    Range heights;              /* of all of it, so the same for each tile */
    ARRAY(TerrainLayer) layers; /* from the top down; the same for each tile. Past the limit they cannot be sampled */

    /* Fills `heights` with so many rows of samples. Unless `layers` is NULL, it holds the top layer at the middle of
     * each square of the grid and of a ring round it, row by row; the squares south of those rows are filled in, and
     * with row 0 those north of it. */
    void (*sample)(const struct LevelTerrain *terrain, const SampleGrid *grid, int row, int count, double *heights,
                   uint8_t *layers);
    void *state;
} LevelTerrain;

typedef ARRAY(LevelTerrain) LevelTerrains;

typedef struct TerrainSource {
    LevelTerrains (*open)(const struct TerrainSource *source, Arena *arena);
} TerrainSource;

#endif
