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

static Bin *find_bin(Emitter *emitter, const Stage *stage, int entity, int material, bool mirrored, int data_count) {
    Arena *arena = emitter->worker->arena;
    const Rule *rule = stage->rule;
    uint64_t rule_index = (uint64_t)(rule - emitter->worker->cook->ruleset->rules.items);
    uint64_t id = (rule_index << 49 | (uint64_t)(uint16_t)material << 33 | (uint64_t)entity << 1 | mirrored) *
                  0x9e3779b97f4a7c15U;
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
enum { RECENT_BINS = 32 };

static inline Bin *recent_bin(Emitter *emitter, int index, int entity, int material, bool mirrored) {
    Bin *bin = index ? &emitter->bins.items[index - 1] : NULL;
    return bin && bin->chunk.entity == entity && bin->chunk.material == material && bin->chunk.mirrored == mirrored &&
                   bin->chunk.count < bin->capacity
               ? bin
               : NULL;
}

void strewi_emit(void *context, const Stage *stage, const Rows *rows) {
    Emitter *emitter = context;
    Worker *worker = emitter->worker;
    const Region window = worker->window;
    const Point origin = emitter->origin;
    int placed = 0, recent[RECENT_BINS] = {0};
    for (int row = 0; row < rows->count; row++) {
        const Pick *pick = &rows->picks[row];
        const Entity *entity = cook_entity(worker->cook, pick->entity);
        if (!region_holds(&window, rows->sites[row].anchor))
            continue;
        placed += !(pick->flags & PICK_PART);
        if (pick->flags & PICK_EDITED && !(pick->flags & PICK_REPLACED) && !rows->sites[row].on_deleted)
            worker->fates[table_get(&worker->cook->ruleset->edits.indices, rows->keys[row])] = STEP_COUNT + 1;
        for (int i = 0; pick->drawn && i < rows->data_count; i++)
            if (pick->drawn >> i & 1 && !(pick->flags & PICK_GONE))
                PUSH(worker->arena, emitter->drawn[i], row_data(rows, row)[i]);
        int shown = stage->first_surface && !(pick->flags & PICK_PART) ? stage->first_surface + rows->sites[row].item
                    : entity->appears                                  ? pick->entity
                                                                       : -1;
        if (shown < 0 || pick->flags & PICK_GONE)
            continue;
        const Pose *pose = &rows->poses[row];
        Pose imported;
        if (entity->import.changes || pose->scale.y < 0 || pose->scale.z < 0) {
            imported = entity->import.changes ? strewi_pose_within(pose, entity->import.translation,
                                                                   entity->import.rotation, entity->import.factors)
                                              : *pose;
            if (imported.scale.y < 0 || imported.scale.z < 0)
                move_mirror_to_x(&imported);
            pose = &imported;
        }
        int *remembered = &recent[(unsigned)shown % RECENT_BINS];
        Bin *bin = recent_bin(emitter, *remembered, shown, pick->material, pose->scale.x < 0);
        if (!bin) {
            bin = find_bin(emitter, stage, shown, pick->material, pose->scale.x < 0, rows->data_count);
            *remembered = (int)(bin - emitter->bins.items) + 1;
        }
        Chunk *chunk = &bin->chunk;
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
    worker->tallies[stage->index].placed += placed;
}

void strewi_emitter_clear(Emitter *emitter) {
    emitter->used = 0;
    for (int i = 0; i < MOST_DATA_NAMES; i++)
        emitter->drawn[i].count = 0;
    strewi_table_clear(&emitter->indices);
}
