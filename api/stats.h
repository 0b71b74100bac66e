/* What a level's chunks cost to draw, gathered as they stream past. */
#ifndef STREW_API_STATS_H
#define STREW_API_STATS_H

#include "kit/kit.h"
#include "level/level.h"

enum { HEAVIEST_CHUNKS = 10 };

/* A draw call is one material of an instanced chunk, or of one actor. */
typedef struct {
    int64_t instances, triangles, draw_calls;
} Cost;

typedef struct {
    Cost cost;
    const char *rule;
    int entity;
    Spot middle; /* in the world */
} HeavyChunk;

/* All zeros is that of no chunks. */
typedef struct {
    int64_t chunk_count;
    Cost total, most;
    HeavyChunk heaviest[HEAVIEST_CHUNKS]; /* by triangles; those that have none are unused */
} Load;

void strewi_load_add(Load *load, const Level *level, const Kit *kit, const Chunk *chunk);

#endif
