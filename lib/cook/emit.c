#include "lib/cook/emit.h"

/* Two negative axes are a half turn, so any mirror can be moved to X, where every engine expects it. */
static void move_mirror_to_x(Pose *pose) {
    bool y = pose->scale.y < 0, z = pose->scale.z < 0;
    pose->rotation = quaternion_multiply(pose->rotation, (Quaternion){y && z, z && !y, y && !z, 0});
    pose->scale = vector(y != z ? -pose->scale.x : pose->scale.x, fabsf(pose->scale.y), fabsf(pose->scale.z));
}

static void grow_bin(Arena *arena, Bin *bin, uint32_t data) {
    Chunk *chunk = &bin->chunk;
    int capacity =
        chunk->count < bin->capacity ? bin->capacity : most_of(64, least_of(4 * bin->capacity, MOST_CHUNK_PLACEMENTS));
    if (capacity > bin->capacity) {
        chunk->keys = strewi_resize(arena, chunk->keys, capacity, sizeof(uint64_t));
        chunk->translations = strewi_resize(arena, chunk->translations, capacity, 3 * sizeof(float));
        chunk->rotations = strewi_resize(arena, chunk->rotations, capacity, 4 * sizeof(float));
        chunk->scales = strewi_resize(arena, chunk->scales, capacity, 3 * sizeof(float));
    }
    for (int i = 0; i < MOST_DATA_NAMES; i++) {
        if (bin->values[i] ? capacity > bin->capacity : data >> i & 1)
            bin->values[i] = strewi_resize(arena, bin->values[i], capacity, sizeof(float));
        chunk->data[i] = data >> i & 1 ? bin->values[i] : NULL;
    }
    bin->capacity = capacity;
}

static int begin_bin(Emitter *emitter, const Stage *stage, int entity, int material, bool mirrored) {
    Emitted *emitted = &emitter->stages[stage->index];
    int index = emitter->used++;
    if (index == emitter->bins.count)
        PUSH(emitter->window->arena, emitter->bins, (Bin){0});
    Bin *bin = &emitter->bins.items[index];
    bin->chunk.rule = stage->rule->name;
    bin->chunk.entity = entity;
    bin->chunk.material = material;
    bin->chunk.mirrored = mirrored;
    bin->chunk.count = 0;
    bin->next = -1;
    grow_bin(emitter->window->arena, bin, stage->rule->data);
    if (emitted->last)
        emitter->bins.items[emitted->last - 1].next = index;
    else
        emitted->first = index + 1;
    emitted->last = index + 1;
    return index;
}

/* What one stage's rows must share to go in one chunk. Never 0. */
static inline uint64_t kind_of(int entity, int material, bool mirrored) {
    return (uint64_t)(uint16_t)material << 33 | (uint64_t)(entity + 1) << 1 | mirrored;
}

/* Returns a bin with room for one more. */
static Bin *find_bin(Emitter *emitter, const Stage *stage, int entity, int material, bool mirrored) {
    uint64_t id = hash_mix((uint64_t)stage->index << 49 | kind_of(entity, material, mirrored));
    int index = table_get(&emitter->indices, id);
    if (index < 0 || emitter->bins.items[index].chunk.count == MOST_CHUNK_PLACEMENTS)
        strewi_table_set(emitter->window->arena, &emitter->indices, id,
                         index = begin_bin(emitter, stage, entity, material, mirrored));
    Bin *bin = &emitter->bins.items[index];
    if (bin->chunk.count == bin->capacity)
        grow_bin(emitter->window->arena, bin, stage->rule->data);
    return bin;
}

/* Lists the rows that show in `selection`, and returns their count. It also counts the stage's placements. */
static int select_rows(Points *points) {
    const Region bounds = points->window->bounds;
    points_need(points, points->is_owned ? 0 : COLUMN_ANCHOR);
    const Points own = *points;
    int count = 0, placed = 0;
    for (int row = 0; row < own.count; row++) {
        int is_owned = own.is_owned || region_holds(&bounds, own.anchors[row]), flags = own.picks[row].flags;
        own.selection[count] = row;
        count += is_owned & !(flags & PICK_GONE);
        placed += is_owned & !(flags & PICK_PART);
    }
    points_share(points)->tally.placed += placed;
    return count;
}

static void add_totals(Emitter *emitter, const Points *points, int count) {
    Emitted *emitted = &emitter->stages[points->stage->index];
    const int names = points->scope->ruleset->data_names.count;
    emitted->totals = emitted->totals ? emitted->totals : ALLOCATE(emitter->window->arena, ExactSum, names);
    RESERVE(emitter->window->arena, emitter->drawn, (int64_t)count + 1);
    /* A pin may be of an entity with data that its rule does not have. */
    for (int name = 0; name < names; name++) {
        if (!(points->stage->rule->own_data >> name & 1) && !points->stage->edits.pinned)
            continue;
        float *value = emitter->drawn.items;
        for (const int *row = points->selection, *end = row + count; row < end; row++) {
            *value = points->data[(ptrdiff_t)*row * names + name];
            value += points->drawn[*row] >> name & 1;
        }
        strewi_sum_add(&emitted->totals[name], emitter->drawn.items, (int)(value - emitter->drawn.items));
    }
}

/* Leaves out of the selection what has nothing to show, and brings the rest into the pose of its mesh file. */
static int prepare_meshes(Points *points, int count) {
    int shown = 0;
    for (int i = 0; i < count; i++) {
        int row = points->selection[shown] = points->selection[i];
        Pick *pick = &points->picks[row];
        const Entity *entity = scope_entity(points->scope, pick->entity);
        Pose *pose = &points->transforms[row];
        bool is_surface = points->stage->first_surface && !(pick->flags & PICK_PART);
        shown += entity->appears || is_surface;
        if (entity->import.changes)
            *pose =
                strewi_pose_within(pose, entity->import.translation, entity->import.rotation, entity->import.factors);
        if (pose->scale.y < 0 || pose->scale.z < 0)
            move_mirror_to_x(pose);
        if (is_surface)
            pick->entity = points->stage->first_surface + points->sites[row].item;
    }
    return shown;
}

static bool are_shown_as_they_are(const Emitter *emitter, const Points *points) {
    const Stage *stage = points->stage;
    const Range *scale = stage->rule->variation.scale.axes;
    Emitted *emitted = &emitter->stages[stage->index];
    if (!emitted->is_known) {
        emitted->is_known = true;
        emitted->is_plain = !stage->first_surface && !stage->rule->has_parts && !stage->edits.pinned &&
                            scale[1].least >= 0 && scale[2].least >= 0 && scale[0].least >= 0;
        for (int i = 0; i < points->scope->ruleset->entity_count; i++)
            emitted->is_plain &= !stage->rule->holds[i] || (scope_entity(points->scope, i)->appears &&
                                                            !scope_entity(points->scope, i)->import.changes);
    }
    return emitted->is_plain;
}

/* Rows come in a few kinds, so the bins of the last few are at hand. */
enum { RECENT_KINDS = 32 };

typedef struct {
    uint64_t kind;
    Bin *bin;
} Recent;

static void fill_bins(Emitter *emitter, const Points *points, int count) {
    /* Copies, which the compiler need not read again after each store. */
    const Points own = *points;
    const Point origin = emitter->origin;
    const int stride = own.scope->ruleset->data_names.count;
    int names[MOST_DATA_NAMES], name_count = 0;
    for (int i = 0; i < stride; i++)
        if (own.stage->rule->data >> i & 1)
            names[name_count++] = i;
    Recent recent[RECENT_KINDS] = {0};
    for (int i = 0; i < count; i++) {
        const ptrdiff_t row = own.selection[i];
        const Pose *pose = &own.transforms[row];
        const int entity = own.picks[row].entity, material = own.picks[row].material;
        const uint64_t kind = kind_of(entity, material, pose->scale.x < 0);
        Recent *last = &recent[(unsigned)(entity + 7 * material) % RECENT_KINDS];
        if (last->kind != kind || last->bin->chunk.count == last->bin->capacity) {
            const Bin *bins = emitter->bins.items;
            Bin *bin = find_bin(emitter, own.stage, entity, material, pose->scale.x < 0);
            if (bins != emitter->bins.items)
                memset(recent, 0, sizeof recent);
            *last = (Recent){kind, bin};
        }
        Chunk *chunk = &last->bin->chunk;
        const ptrdiff_t index = chunk->count++;
        float *translation = chunk->translations + 3 * index, *rotation = chunk->rotations + 4 * index,
              *scale = chunk->scales + 3 * index;
        chunk->keys[index] = own.keys[row];
        translation[0] = (float)(pose->position.x - origin.x);
        translation[1] = (float)(pose->position.y - origin.y);
        translation[2] = (float)(pose->position.z - origin.z);
        memcpy(rotation, &pose->rotation, 4 * sizeof(float));
        memcpy(scale, pose->scale.raw, 3 * sizeof(float));
        for (int j = 0; j < name_count; j++)
            chunk->data[names[j]][index] = own.data[row * stride + names[j]];
    }
}

void strewi_emit(Emitter *emitter, Points *points) {
    int count = select_rows(points);
    points_need(points, points->stage->rule->data ? COLUMN_DATA : 0);
    if (points->columns & COLUMN_DRAWN)
        add_totals(emitter, points, count);
    fill_bins(emitter, points, are_shown_as_they_are(emitter, points) ? count : prepare_meshes(points, count));
}

void strewi_emitter_clear(Emitter *emitter, const Integers *stages) {
    emitter->used = 0;
    strewi_table_clear(&emitter->indices);
    for (int i = 0; i < stages->count; i++) {
        Emitted *emitted = &emitter->stages[stages->items[i]];
        emitted->first = emitted->last = 0;
        if (emitted->totals)
            memset(emitted->totals, 0, (size_t)emitter->window->scope->ruleset->data_names.count * sizeof(ExactSum));
    }
}
