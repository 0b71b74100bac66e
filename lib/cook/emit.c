#include "lib/cook/emit.h"

#include "base/vectors.h"
#include "lib/points/bent.h"

#include <assert.h>

/* Rows come in a few kinds. Each pass over so many of them finds one kind, which is then copied in one go. */
enum { WORDS_AT_ONCE = 4, ROWS_AT_ONCE = 64 * WORDS_AT_ONCE };

/* What one stage's rows must share to go in one chunk. */
typedef uint64_t Kind;
#define NOT_SHOWN UINT64_MAX

/* Two negative axes are a half turn, so any mirror can be moved to X, where every engine expects it. */
static void move_mirror_to_x(Transform *transform) {
    bool y = transform->scale.y < 0, z = transform->scale.z < 0;
    transform->rotation = quaternion_multiply(transform->rotation, (Quaternion){y && z, z && !y, y && !z, 0});
    transform->scale =
        vector(y != z ? -transform->scale.x : transform->scale.x, fabsf(transform->scale.y), fabsf(transform->scale.z));
}

/* Marks the rows that show in `keep`. It also counts the stage's placements. */
static void mark_shown(Points *points) {
    if (points->is_owned)
        memset(points->keep, true, (size_t)points->count);
    else
        strewi_points_mark_within(points, points->window->bounds);
    int placed = strewi_points_count_marked(points);
    for (int row = 0, count = picks_may_be_flagged(points) ? points->count : 0; row < count; row++) {
        placed -= points->keep[row] & ((points->picks[row].flags & PICK_PART) != 0);
        points->keep[row] &= !(points->picks[row].flags & PICK_GONE);
    }
    points_share(points)->tally.placed += placed;
}

KERNEL void list_each_own(const Points *points, int name, float *restrict values) {
    const ptrdiff_t count = points->count, stride = points->scope->ruleset->data_names.count;
    const float *restrict data = points->data + name;
    const uint32_t *restrict drawn = points->drawn;
    const uint8_t *restrict shows = (const uint8_t *)points->keep;
    for (ptrdiff_t row = 0; row < count; row++) {
        float value = data[row * stride];
        values[row] = shows[row] & drawn[row] >> name ? value : 0;
    }
}

WIDEST_BUILD(list_own_values, list_each_own, (const Points *points, int name, float *values), (points, name, values))

static void add_totals(Emitter *emitter, const Points *points) {
    Emitted *emitted = &emitter->stages[points->stage->index];
    const int names = points->scope->ruleset->data_names.count;
    emitted->totals = emitted->totals ? emitted->totals : ALLOCATE(emitter->arena, ExactSum, names);
    RESERVE(emitter->arena, emitter->drawn, points->count);
    /* A pin may be of an entity with data that its rule does not have. */
    for (int name = 0; name < names; name++)
        if (points->stage->rule->own_data >> name & 1 || points->stage->edits.pinned) {
            list_own_values(points, name, emitter->drawn.items);
            strewi_sum_add(&emitted->totals[name], emitter->drawn.items, points->count);
        }
}

/* Unmarks what has nothing to show, and brings the rest into the pose of its mesh file. */
static void prepare_meshes(Points *points) {
    for (int row = 0; row < points->count; row++) {
        if (!points->keep[row])
            continue;
        Pick *pick = &points->picks[row];
        const int shown = point_shown_entity(points, row);
        Transform *transform = &points->transforms[row];
        points->keep[row] = shown != pick->entity || scope_entity(points->scope, shown)->appears;
        *transform = points->scope->entities.items[shown].bent.source ? strewi_point_bend_frame(points, row)
                                                                      : point_mesh_transform(points, row);
        if (transform->scale.y < 0 || transform->scale.z < 0)
            move_mirror_to_x(transform);
        pick->flags |= transform->scale.x < 0 ? PICK_MIRRORED : 0;
        pick->entity = shown;
    }
}

static bool are_shown_as_they_are(const Emitter *emitter, const Points *points) {
    const Stage *stage = points->stage;
    const Range *scale = stage->rule->variation.scale.axes;
    Emitted *emitted = &emitter->stages[stage->index];
    if (!emitted->is_known) {
        emitted->is_known = true;
        emitted->is_plain = !stage->make_mesh && !stage->rule->has_parts && !stage->edits.pinned &&
                            !stage_has(stage, SITES_ARE_PLANNED) && scale[1].min >= 0 && scale[2].min >= 0 &&
                            scale[0].min >= 0;
        for (int i = 0; i < points->scope->ruleset->entity_count; i++)
            emitted->is_plain &= !stage->rule->holds[i] || (scope_entity(points->scope, i)->appears &&
                                                            !scope_entity(points->scope, i)->import.changes);
    }
    return emitted->is_plain;
}

/* There is room for one more scale, as a scale is stored as four floats. */
static void grow_bin(Arena *arena, Bin *bin, int needed, uint32_t data) {
    Chunk *chunk = &bin->chunk;
    int capacity = needed <= bin->capacity ? bin->capacity : max_int(needed, min_int(4 * needed, MAX_CHUNK_PLACEMENTS));
    if (capacity > bin->capacity) {
        chunk->keys = strewi_resize(arena, chunk->keys, capacity, sizeof(uint64_t));
        chunk->translations = strewi_resize(arena, chunk->translations, capacity, 3 * sizeof(float));
        chunk->rotations = strewi_resize(arena, chunk->rotations, capacity, 4 * sizeof(float));
        chunk->scales = strewi_resize(arena, chunk->scales, capacity + 1, 3 * sizeof(float));
    }
    for (int i = 0; i < MAX_DATA_NAMES; i++) {
        if (bin->values[i] ? capacity > bin->capacity : data >> i & 1)
            bin->values[i] = strewi_resize(arena, bin->values[i], capacity, sizeof(float));
        chunk->data[i] = data >> i & 1 ? bin->values[i] : NULL;
    }
    bin->capacity = capacity;
}

static int begin_bin(Emitter *emitter, const Stage *stage, const Pick *pick) {
    Emitted *emitted = &emitter->stages[stage->index];
    int index = emitter->used++;
    if (index == emitter->bins.count)
        PUSH(emitter->arena, emitter->bins, (Bin){0});
    Bin *bin = &emitter->bins.items[index];
    bin->chunk.rule = stage->rule->name;
    bin->chunk.entity = pick->entity;
    bin->chunk.material = pick->material;
    bin->chunk.mirrored = pick->flags & PICK_MIRRORED;
    bin->chunk.count = 0;
    bin->next = -1;
    if (emitted->last)
        emitter->bins.items[emitted->last - 1].next = index;
    else
        emitted->first = index + 1;
    emitted->last = index + 1;
    return index;
}

/* Returns the chunk for a kind, with room for so many more. */
static Chunk *find_chunk(Emitter *emitter, const Stage *stage, const Pick *pick, Kind kind, int count) {
    uint64_t id = hash_join(kind, (uint64_t)stage->index);
    int index = table_get(&emitter->indices, id);
    if (index < 0 || emitter->bins.items[index].chunk.count + count > MAX_CHUNK_PLACEMENTS)
        strewi_table_set(emitter->arena, &emitter->indices, id, index = begin_bin(emitter, stage, pick));
    Bin *bin = &emitter->bins.items[index];
    if (!bin->chunk.count || bin->chunk.count + count > bin->capacity)
        grow_bin(emitter->arena, bin, bin->chunk.count + count, stage->rule->data);
    return &bin->chunk;
}

KERNEL Kind kind_of(const Pick *pick) {
    static const Pick shared = {-1, -1, .flags = PICK_MIRRORED};
    Kind bytes, mask;
    memcpy(&bytes, pick, sizeof bytes);
    memcpy(&mask, &shared, sizeof mask);
    return bytes & mask;
}

/* A bit for each of 64 rows. */
KERNEL uint64_t find_alike(const Kind *kinds, Kind kind) {
    uint64_t alike = 0;
    for (uint64_t i = 0; i < 64; i++)
        alike |= (uint64_t)(kinds[i] == kind) << i;
    return alike;
}

/* Adds the rows from `first` on that have a bit in `rows`. */
KERNEL void copy_rows(const Points *points, ptrdiff_t first, uint64_t rows, Point origin, Chunk *chunk) {
    const ptrdiff_t used = chunk->count, stride = points->scope->ruleset->data_names.count;
    const Transform *restrict transforms = points->transforms + first;
    const uint64_t *restrict own_keys = points->keys + first;
    uint64_t *restrict key = chunk->keys + used;
    float *restrict translation = chunk->translations + 3 * used, *restrict rotation = chunk->rotations + 4 * used,
                    *restrict scale = chunk->scales + 3 * used;
    for (uint64_t left = rows; left; left &= left - 1, translation += 3, rotation += 4, scale += 3) {
        const Transform *transform = &transforms[lowest_bit(left)];
        assert((transform->scale.x < 0) == chunk->mirrored);
        *key++ = own_keys[lowest_bit(left)];
        translation[0] = (float)(transform->position.x - origin.x);
        translation[1] = (float)(transform->position.y - origin.y);
        translation[2] = (float)(transform->position.z - origin.z);
        memcpy(rotation, &transform->rotation, 4 * sizeof(float));
        memcpy(scale, (const char *)transform + offsetof(Transform, scale), 4 * sizeof(float));
    }
    _Static_assert(offsetof(Transform, scale) + 4 * sizeof(float) <= sizeof(Transform), "the fourth float is padding");
    for (ptrdiff_t name = 0; name < stride; name++) {
        if (!chunk->data[name])
            continue;
        const float *restrict values = points->data + first * stride + name;
        float *restrict value = chunk->data[name] + used;
        for (uint64_t left = rows; left; left &= left - 1)
            *value++ = values[lowest_bit(left) * stride];
    }
    chunk->count = (int)(key - chunk->keys);
}

KERNEL void fill_bins(Emitter *emitter, const Points *points, int first) {
    const int count = min_int(points->count - first, ROWS_AT_ONCE), words = (count + 63) / 64;
    const Pick *restrict picks = points->picks + first;
    const uint8_t *restrict shows = (const uint8_t *)points->keep + first;
    Kind kinds[ROWS_AT_ONCE];
    uint64_t left[WORDS_AT_ONCE], alike[WORDS_AT_ONCE];
    for (int i = 0; i < count; i++)
        kinds[i] = kind_of(&picks[i]) | ((Kind)shows[i] - 1);
    for (int i = count; i < 64 * words; i++)
        kinds[i] = NOT_SHOWN;
    for (ptrdiff_t word = 0; word < words; word++)
        left[word] = ~find_alike(kinds + 64 * word, NOT_SHOWN);
    for (ptrdiff_t word = 0; word < words; word++)
        while (left[word]) {
            const ptrdiff_t row = 64 * word + lowest_bit(left[word]);
            int found = 0;
            for (ptrdiff_t i = word; i < words; i++) {
                left[i] &= ~(alike[i] = find_alike(kinds + 64 * i, kinds[row]));
                found += count_bits(alike[i]);
            }
            Chunk *chunk = find_chunk(emitter, points->stage, &picks[row], kinds[row], found);
            for (ptrdiff_t i = word; i < words; i++)
                copy_rows(points, first + 64 * i, alike[i], emitter->origin, chunk);
        }
}

WIDEST_BUILD(fill_all_bins, fill_bins, (Emitter * emitter, const Points *points, int first), (emitter, points, first))

void strewi_emit(Emitter *emitter, Points *points) {
    if (!points->count)
        return;
    points_need(points, points->stage->rule->data ? COLUMN_DATA : 0);
    mark_shown(points);
    if (points->columns & COLUMN_DRAWN)
        add_totals(emitter, points);
    if (!are_shown_as_they_are(emitter, points))
        prepare_meshes(points);
    for (int first = 0; first < points->count; first += ROWS_AT_ONCE)
        fill_all_bins(emitter, points, first);
}

void strewi_emitter_clear(Emitter *emitter, const Scope *scope, const Integers *stages) {
    emitter->used = 0;
    strewi_table_clear(&emitter->indices);
    for (int i = 0; i < stages->count; i++) {
        Emitted *emitted = &emitter->stages[stages->items[i]];
        emitted->first = emitted->last = 0;
        if (emitted->totals)
            memset(emitted->totals, 0, (size_t)scope->ruleset->data_names.count * sizeof(ExactSum));
    }
}
