/* A terrain as the images that engines build their own from: docs/ground.md. */
#ifndef STREW_EXPORTERS_HEIGHTMAP_HEIGHTMAP_H
#define STREW_EXPORTERS_HEIGHTMAP_HEIGHTMAP_H

#include "exporters/exporter.h"
#include "level/terrain.h"

typedef struct Heightmap {
    Export export;
    const struct Engine *engine;
    bool is_png;
    const LevelTerrain *terrain;
    SampleGrid grid;
    Range heights;       /* of the values 0 and 65,535 */
    const char *folder;  /* of the side files, as seen from the heightmap */
    const char **images; /* by layer, likewise */
} Heightmap;

typedef struct Engine {
    const char *name;
    int most_squares; /* along a side */
    bool runs_west;   /* its rows start in the east */
    /* Raises the squares across and down, which are within the limit, to the nearest size that it takes. */
    void (*fit)(int *across, int *down, bool is_square);
    /* Adds its fields to a JSON object, and lines to what is printed. */
    void (*describe)(const Heightmap *heightmap, Writer *json, Writer *notes);
} Engine;

/* engines.c */
extern const Engine strewi_unreal_landscape, strewi_unity_terrain;

#endif
