#include "lib/cook/emit.h"

#include "lib/cook/steps.h"

/* Two negative axes are a half turn, so any mirror can be moved to X, where every engine expects it. */
static void move_mirror_to_x(Pose *pose) {
    bool y = pose->scale.y < 0, z = pose->scale.z < 0;
    pose->rotation = quaternion_multiply(pose->rotation, (Quaternion){y && z, z && !y, y && !z, 0});
    pose->scale = vector(y != z ? -pose->scale.x : pose->scale.x, fabsf(pose->scale.y), fabsf(pose->scale.z));
}

static void grow_bin(Arena *arena, Bin *bin, int data_count) {
    Chunk *chunk = &bin->chunk;
    bin->capacity =
        chunk->count < bin->capacity ? bin->capacity : most_of(64, least_of(4 * bin->capacity, MOST_CHUNK_PLACEMENTS));
    chunk->keys = strewi_resize(arena, chunk->keys, bin->capacity, sizeof(uint64_t));
    chunk->translations = strewi_resize(arena, chunk->translations, bin->capacity, 3 * sizeof(float));
    chunk->rotations = strewi_resize(arena, chunk->rotations, bin->capacity, 4 * sizeof(float));
    chunk->scales = strewi_resize(arena, chunk->scales, bin->capacity, 3 * sizeof(float));
    for (int i = 0; i < data_count; i++) {
        if (bin->values[i] || bin->data >> i & 1)
            bin->values[i] = strewi_resize(arena, bin->values[i], bin->capacity, sizeof(float));
        chunk->data[i] = bin->data >> i & 1 ? bin->values[i] : NULL;
    }
}

/* What one rule's rows must share to go in one chunk. Never 0. */
static inline uint64_t kind_of(int entity, int material, bool mirrored) {
    return (uint64_t)(uint16_t)material << 33 | (uint64_t)(entity + 1) << 1 | mirrored;
}

static Bin *find_bin(Emitter *emitter, const Stage *stage, int entity, int material, bool mirrored, int data_count) {
    Arena *arena = emitter->worker->arena;
    const Rule *rule = stage->rule;
    uint64_t rule_index = (uint64_t)(rule - emitter->worker->cook->ruleset->rules.items);
    uint64_t id = (rule_index << 49 | kind_of(entity, material, mirrored)) * 0x9e3779b97f4a7c15U;
    id = id >> 32 | id << 32;
    int index = table_get(&emitter->indices, id);
    if (index < 0 || emitter->bins.items[index].chunk.count == MOST_CHUNK_PLACEMENTS) {
        strewi_table_set(arena, &emitter->indices, id, index = emitter->used++);
        if (index == emitter->bins.count)
            PUSH(arena, emitter->bins, (Bin){0});
        Bin *bin = &emitter->bins.items[index];
        bin->chunk.rule = rule->name;
        bin->chunk.entity = entity;
        bin->chunk.material = material;
        bin->chunk.mirrored = mirrored;
        bin->chunk.count = 0;
        bin->data = rule->data;
        grow_bin(arena, bin, data_count);
    }
    Bin *bin = &emitter->bins.items[index];
    if (bin->chunk.count == bin->capacity)
        grow_bin(arena, bin, data_count);
    return bin;
}

/* Rows come in a few kinds, so the bins of the last few are remembered. */
enum { RECENT_KINDS = 32 };

typedef struct {
    uint64_t kind;
    Bin *bin;
} Recent;

/* For the rows that `keep` marks, notes the data that counts in the level's totals. */
static void note_rows(Emitter *emitter, const Rows *rows) {
    Worker *worker = emitter->worker;
    for (int i = 0; i < rows->data_count; i++) {
        RESERVE(worker->arena, emitter->drawn[i], (int64_t)emitter->drawn[i].count + rows->count);
        const Rows own = *rows;
        int count = emitter->drawn[i].count;
        for (int row = 0; row < own.count; row++)
            if (own.picks[row].drawn >> i & 1 && !(own.picks[row].flags & PICK_GONE) && own.keep[row])
                emitter->drawn[i].items[count++] = row_data(&own, row)[i];
        emitter->drawn[i].count = count;
    }
}

static inline void add_to_chunk(Chunk *chunk, const Rows *rows, int row, const Pose *pose, Point origin) {
    ptrdiff_t index = chunk->count++;
    chunk->keys[index] = rows->keys[row];
    chunk->translations[3 * index] = (float)(pose->position.x - origin.x);
    chunk->translations[3 * index + 1] = (float)(pose->position.y - origin.y);
    chunk->translations[3 * index + 2] = (float)(pose->position.z - origin.z);
    memcpy(chunk->rotations + 4 * index, &pose->rotation, 4 * sizeof(float));
    memcpy(chunk->scales + 3 * index, pose->scale.raw, 3 * sizeof(float));
    for (int i = 0; i < rows->data_count; i++)
        if (chunk->data[i])
            chunk->data[i][index] = row_data(rows, row)[i];
}

void strewi_emit(void *context, const Stage *stage, const Rows *rows) {
    Emitter *emitter = context;
    Worker *worker = emitter->worker;
    /* Copies, which the compiler need not read again after each store. */
    const Rows own = *rows;
    const Region window = worker->window;
    const Point origin = emitter->origin;
    const Entity *entities = worker->cook->ruleset->entities;
    const int first_surface = stage->first_surface;
    const bool all_owned = stage->rule->on == SITE_AREA && region_covers(window, worker->regions[stage->index]);
    Recent recent[RECENT_KINDS] = {0};
    int placed = 0;
    for (int row = 0; row < own.count; row++) {
        const Pick pick = own.picks[row];
        if (!(own.keep[row] = all_owned || region_holds(&window, own.sites[row].anchor)))
            continue;
        const Entity *entity = &entities[pick.entity];
        bool is_surface = first_surface && !(pick.flags & PICK_PART);
        placed += !(pick.flags & PICK_PART);
        if (pick.flags & PICK_GONE || !(entity->appears || is_surface))
            continue;
        const Pose *pose = &own.poses[row];
        Pose imported;
        if (entity->import.changes || lesser(pose->scale.y, pose->scale.z) < 0) {
            imported = entity->import.changes ? strewi_pose_within(pose, entity->import.translation,
                                                                   entity->import.rotation, entity->import.factors)
                                              : *pose;
            if (imported.scale.y < 0 || imported.scale.z < 0)
                move_mirror_to_x(&imported);
            pose = &imported;
        }
        int shown = is_surface ? first_surface + own.sites[row].item : pick.entity;
        bool mirrored = pose->scale.x < 0;
        uint64_t kind = kind_of(shown, pick.material, mirrored);
        Recent *last = &recent[(unsigned)shown % RECENT_KINDS];
        if (!last->bin || last->kind != kind || last->bin->chunk.count == last->bin->capacity) {
            const Bin *bins = emitter->bins.items;
            Bin *bin = find_bin(emitter, stage, shown, pick.material, mirrored, own.data_count);
            if (bins != emitter->bins.items)
                memset(recent, 0, sizeof recent);
            *last = (Recent){kind, bin};
        }
        add_to_chunk(&last->bin->chunk, &own, row, pose, origin);
    }
    worker->tallies[stage->index].placed += placed;
    note_rows(emitter, rows);
}

void strewi_emitter_clear(Emitter *emitter) {
    emitter->used = 0;
    for (int i = 0; i < MOST_DATA_NAMES; i++)
        emitter->drawn[i].count = 0;
    strewi_table_clear(&emitter->indices);
}
