/* Placements become chunks: in the mesh file's own pose, relative to the origin, and sorted by what draws them. */
#ifndef STREW_LIB_COOK_EMIT_H
#define STREW_LIB_COOK_EMIT_H

#include "lib/cook/worker.h"

typedef struct {
    Chunk chunk;
    uint32_t data; /* a bit for each data name */
    int capacity;
    float *values[MOST_DATA_NAMES]; /* the memory behind the chunk's data, which stays when the bin is reused */
} Bin;

/* Start with {worker, origin}. */
typedef struct {
    Worker *worker;
    Point origin;
    ARRAY(Bin) bins; /* the first `used` hold placements, in the order in which they were begun */
    int used;
    Table indices;
    ARRAY(float) drawn[MOST_DATA_NAMES]; /* the values that count in the level's totals */
} Emitter;

/* Adds the rows that the worker's window owns. It is a `visit` of Wanted, whose context is the emitter. */
void strewi_emit(void *context, const Stage *stage, const Rows *rows);
/* Empties the bins and keeps their memory. */
void strewi_emitter_clear(Emitter *emitter);

#endif
