/* Each bent piece has a mesh of its own, and an engine is slow with thousands of those. So the pieces of one rule,
 * source, material and data are joined into one mesh for each square of the ground. */
#ifndef STREW_EXPORTERS_BENT_JOIN_H
#define STREW_EXPORTERS_BENT_JOIN_H

#include "base/table.h"
#include "exporters/bent/spline.h"
#include "exporters/exporter.h"

/* All zeros is an empty one. */
typedef struct {
    ARRAY(struct PieceGroup) groups;
    Table indices;
    bool minds_splines; /* pieces whose splines fit differently are kept apart */
} Joiner;

/* Takes a chunk of bent pieces, and returns false for any other. */
bool strewi_joiner_add(Joiner *joiner, const Export *export, const Chunk *chunk);

typedef struct {
    Chunk chunk;   /* one placement, which has the least key of its pieces */
    SplineFit fit; /* of each piece, if the joiner minds that */
} JoinedChunk;

/* A source's mesh, still straight, with enough vertices along one of its axes for a spline mesh to bend it. */
typedef struct {
    int entity, material, axis;
} SlicedMesh;

typedef struct {
    const Level *level; /* a copy that has more entities, for these */
    ARRAY(JoinedChunk) chunks;
    ARRAY(SlicedMesh) sliced; /* if the joiner minds splines */
} Joined;

Joined strewi_joiner_end(Joiner *joiner, const Export *export);

#endif
