/* Placements become chunks: in the mesh file's own pose, relative to the origin, and sorted by what draws them. */
#ifndef STREW_LIB_COOK_EMIT_H
#define STREW_LIB_COOK_EMIT_H

#include "lib/points/window.h"

typedef struct {
    Chunk chunk;
    int capacity;
    int next;                      /* the stage's next bin, or -1 */
    float *values[MAX_DATA_NAMES]; /* the memory behind the chunk's data, which stays when the bin is reused */
} Bin;

/* What one stage has emitted. */
typedef struct {
    int first, last;         /* its bins, plus one; or 0 */
    ExactSum *totals;        /* by data name, of the values that count in the level's; or NULL */
    bool is_known, is_plain; /* whether all of its rows show, in the pose that they have */
} Emitted;

/* Start with {arena, origin, and `stages` zeroed for each of the scope's}. */
typedef struct {
    Arena *arena;
    Point origin;
    Emitted *stages;
    ARRAY(Bin) bins; /* the first `used` hold placements */
    int used;
    Table indices;
    ARRAY(float) drawn;

} Emitter;

/* Adds the rows that the window owns. It changes them, so it must be the last to read them. */
void strewi_emit(Emitter *emitter, Points *points);

/* Empties the bins of these stages, which must be all that have any, and keeps their memory. */
void strewi_emitter_clear(Emitter *emitter, const Scope *scope, const Integers *stages);

#endif
