/* Placements as seen from above. However many stream in, a bounded and even sample of each entity's is kept. */
#ifndef STREW_EXPORTERS_SVG_FOOTPRINTS_H
#define STREW_EXPORTERS_SVG_FOOTPRINTS_H

#include "exporters/exporter.h"
#include "exporters/svg/canvas.h"

typedef struct {
    uint64_t rank; /* from its place on the ground, so that a column of pieces counts once */
    Point position;
    Quaternion rotation;
    Vector scale;
} Footprint;

typedef struct {
    const LevelEntity *entity;
    Box bounds;     /* of its mesh as saved */
    bool is_ground; /* a surface that the cook laid, which is drawn by its outline */
    Color color;
    int64_t count;
    int halvings; /* of the share that is kept */
    ARRAY(Footprint) kept;
} FootprintLayer;

typedef struct {
    Arena *arena;
    const Level *level;
    FootprintLayer *layers; /* one for each entity */
    int kept_count, color_count;
    Bounds region; /* of all that was added */
} Footprints;

Footprints strewi_footprints_create(const Export *export);
void strewi_footprints_add(Footprints *footprints, const Chunk *chunk);
/* Draws those on a tier, or all if the level has no layout. */
void strewi_footprints_draw(const Footprints *footprints, const Canvas *canvas, int tier);

#endif
