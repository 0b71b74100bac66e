/* A level's statistics: what its chunks cost to draw, summed as they are cooked, and the text of --stats. */
#ifndef STREW_TOOLS_STATS_H
#define STREW_TOOLS_STATS_H

#include "base/text/writer.h"
#include "kit/kit.h"
#include "level/level.h"
#include "lib/explain/report.h"

enum { HEAVIEST_CHUNKS = 10 };

/* A draw call is one material of an instanced chunk, or of one actor. */
typedef struct {
    int64_t instances, triangles, draw_calls;
} Cost;

typedef struct {
    Cost cost;
    const char *rule;
    int entity;
    Vec2 middle; /* in the world */
} HeavyChunk;

/* The rendering load of a set of chunks. Start it zeroed. */
typedef struct {
    int64_t chunk_count;
    Cost total, max;
    HeavyChunk heaviest[HEAVIEST_CHUNKS]; /* most triangles first; an entry without triangles is unused */
} Load;

void strewi_load_add(Load *load, const Level *level, const Kit *kit, const Chunk *chunk);
void strewi_write_stats(Writer *writer, const Ruleset *ruleset, const Level *level, const RuleReports *reports,
                        const Load *load);

#endif
