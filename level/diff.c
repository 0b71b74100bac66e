#include "level/diff.h"

#include "base/hash.h"
#include "base/table.h"

#include <stdlib.h>

/* Floats about two different origins round differently. */
#define METRES_BETWEEN_ORIGINS 1e-3

typedef struct {
    int chunk, index;
    int next; /* the next with the same key, or -1 */
    bool paired;
} Earlier;

typedef struct {
    Arena *arena;
    Diff diff;
    Table rules, keys;
    Table shared; /* 1 for each chunk whose placements both levels hold, and 0 for the earlier level's others */
    Earlier *earlier;
    int earlier_count;
    int data_after[MAX_DATA_NAMES]; /* for each earlier name its later index, or -1 */
    double shift[3], tolerance;
} Comparison;

static RuleChanges *rule_of(Comparison *comparison, const Chunk *chunk) {
    uint64_t hash = hash_name(chunk->rule);
    if (table_get(&comparison->rules, hash) < 0) {
        strewi_table_set(comparison->arena, &comparison->rules, hash, comparison->diff.rules.count);
        PUSH(comparison->arena, comparison->diff.rules, (RuleChanges){.name = chunk->rule});
    }
    return &comparison->diff.rules.items[table_get(&comparison->rules, hash)];
}

static uint64_t memory_id(const Chunk *chunk) {
    return hash_mix((uintptr_t)chunk->keys);
}

static bool is_shared(const Comparison *comparison, const Chunk *chunk) {
    return table_get(&comparison->shared, memory_id(chunk)) > 0;
}

static void find_shared(Comparison *comparison, Arena *scratch) {
    const LevelFile *before = comparison->diff.before, *after = comparison->diff.after;
    for (int i = 0; i < before->chunks.count; i++)
        strewi_table_set(scratch, &comparison->shared, memory_id(&before->chunks.items[i]), 0);
    for (int i = 0; i < after->chunks.count; i++)
        if (table_get(&comparison->shared, memory_id(&after->chunks.items[i])) == 0)
            strewi_table_set(scratch, &comparison->shared, memory_id(&after->chunks.items[i]), 1);
}

static void index_earlier(Comparison *comparison, Arena *scratch) {
    const LevelFile *file = comparison->diff.before;
    for (int chunk = 0; chunk < file->chunks.count; chunk++)
        comparison->earlier_count +=
            is_shared(comparison, &file->chunks.items[chunk]) ? 0 : file->chunks.items[chunk].count;
    int next = comparison->earlier_count;
    comparison->earlier = ALLOCATE(scratch, Earlier, next);
    for (int chunk = file->chunks.count - 1; chunk >= 0; chunk--) {
        if (is_shared(comparison, &file->chunks.items[chunk]))
            continue;
        for (int i = file->chunks.items[chunk].count - 1; i >= 0; i--) {
            uint64_t hash = hash_mix(file->chunks.items[chunk].keys[i]);
            comparison->earlier[--next] = (Earlier){chunk, i, table_get(&comparison->keys, hash), false};
            strewi_table_set(scratch, &comparison->keys, hash, next);
        }
    }
}

static PlacementIndex take_earlier(Comparison *comparison, Arena *scratch, uint64_t key) {
    int found = table_get(&comparison->keys, hash_mix(key));
    if (found < 0 || comparison->earlier[found].paired)
        return (PlacementIndex){0};
    Earlier *earlier = &comparison->earlier[found];
    earlier->paired = true;
    if (earlier->next >= 0)
        strewi_table_set(scratch, &comparison->keys, hash_mix(key), earlier->next);
    return (PlacementIndex){&comparison->diff.before->chunks.items[earlier->chunk], earlier->index};
}

static bool same_entity(const Diff *diff, int before, int after) {
    if (before < 0 || after < 0)
        return before == after;
    return strcmp(diff->before->level.entities[before].name, diff->after->level.entities[after].name) == 0;
}

static int source_of(const Level *level, int entity) {
    return level->entities[entity].bent.source ? level->entities[entity].bent.source_index : entity;
}

static bool same_transform(const Comparison *comparison, PlacementIndex before, PlacementIndex after) {
    bool same = true, same_rotation = true, opposite_rotation = true;
    for (int i = 0; i < 3; i++) {
        double from = before.chunk->translations[before.index * 3 + i];
        same &=
            fabs(after.chunk->translations[after.index * 3 + i] + comparison->shift[i] - from) <= comparison->tolerance;
        same &= before.chunk->scales[before.index * 3 + i] == after.chunk->scales[after.index * 3 + i];
    }
    for (int i = 0; i < 4; i++) {
        float from = before.chunk->rotations[before.index * 4 + i], to = after.chunk->rotations[after.index * 4 + i];
        same_rotation &= from == to;
        opposite_rotation &= from == -to;
    }
    return same && (same_rotation || opposite_rotation);
}

static bool same_data(const Comparison *comparison, PlacementIndex before, PlacementIndex after) {
    int unmatched = 0;
    for (int i = 0; i < comparison->diff.after->level.data_count; i++)
        unmatched += after.chunk->data[i] != NULL;
    for (int i = 0; i < comparison->diff.before->level.data_count; i++) {
        if (!before.chunk->data[i])
            continue;
        const float *later = comparison->data_after[i] < 0 ? NULL : after.chunk->data[comparison->data_after[i]];
        if (!later || later[after.index] != before.chunk->data[i][before.index])
            return false;
        unmatched--;
    }
    return !unmatched;
}

bool strewi_diff_is_reshaped(const Diff *diff, const Change *change) {
    return diff->before->surfaces && diff->after->surfaces &&
           diff->before->surfaces[change->before.chunk->entity] != diff->after->surfaces[change->after.chunk->entity];
}

/* CHANGE_KINDS if there is none. */
static ChangeKind kind_of(const Comparison *comparison, Change change) {
    if (!change.before.chunk)
        return CHANGE_ADDED;
    const Diff *diff = &comparison->diff;
    const int before = change.before.chunk->entity, after = change.after.chunk->entity;
    if (!same_entity(diff, source_of(&diff->before->level, before), source_of(&diff->after->level, after)) ||
        !same_entity(diff, change.before.chunk->material, change.after.chunk->material))
        return CHANGE_SWAPPED;
    /* A piece that is bent otherwise has another name. */
    if (!same_entity(diff, before, after) || !same_transform(comparison, change.before, change.after))
        return CHANGE_MOVED;
    return same_data(comparison, change.before, change.after) && !strewi_diff_is_reshaped(diff, &change) ? CHANGE_KINDS
                                                                                                         : CHANGE_DATA;
}

static void record(Comparison *comparison, RuleChanges *rule, ChangeKind kind, Change change) {
    if (kind == CHANGE_KINDS) {
        rule->unchanged++;
        comparison->diff.unchanged++;
        return;
    }
    PUSH(comparison->arena, rule->changes[kind], change);
    comparison->diff.counts[kind]++;
    comparison->diff.change_count++;
}

static void prepare(Comparison *comparison, const Level *before, const Level *after) {
    comparison->shift[0] = after->origin.x - before->origin.x;
    comparison->shift[1] = after->origin.y - before->origin.y;
    comparison->shift[2] = after->origin.z - before->origin.z;
    for (int i = 0; i < 3; i++)
        comparison->tolerance = comparison->shift[i] != 0 ? METRES_BETWEEN_ORIGINS : comparison->tolerance;
    for (int i = 0; i < before->data_count; i++) {
        comparison->data_after[i] = -1;
        for (int j = 0; j < after->data_count; j++)
            if (strcmp(before->data_names[i], after->data_names[j]) == 0)
                comparison->data_after[i] = j;
    }
}

static uint64_t layout_hash(const LevelFile *file) {
    Level level = {.layout = file->level.layout};
    strewi_level_hash_layout(&level);
    return level.hash;
}

static int compare_rules(const void *a, const void *b) {
    return strcmp(((const RuleChanges *)a)->name, ((const RuleChanges *)b)->name);
}

static int compare_changes(const void *a, const void *b) {
    uint64_t first = ((const Change *)a)->key, second = ((const Change *)b)->key;
    return (first > second) - (first < second);
}

static void sort(Diff *diff) {
    if (diff->rules.count)
        qsort(diff->rules.items, (size_t)diff->rules.count, sizeof(RuleChanges), compare_rules);
    for (int i = 0; i < diff->rules.count; i++)
        for (int kind = 0; kind < CHANGE_KINDS; kind++)
            if (diff->rules.items[i].changes[kind].count)
                qsort(diff->rules.items[i].changes[kind].items, (size_t)diff->rules.items[i].changes[kind].count,
                      sizeof(Change), compare_changes);
}

Diff strewi_diff_levels(Arena *arena, const LevelFile *before, const LevelFile *after) {
    Comparison comparison = {.arena = arena, .diff = {.before = before, .after = after}};
    Arena *scratch = strewi_arena_create(arena);
    prepare(&comparison, &before->level, &after->level);
    find_shared(&comparison, scratch);
    index_earlier(&comparison, scratch);
    for (int i = 0; i < after->chunks.count; i++) {
        const Chunk *chunk = &after->chunks.items[i];
        RuleChanges *rule = rule_of(&comparison, chunk);
        int shared = is_shared(&comparison, chunk) ? chunk->count : 0;
        rule->unchanged += shared;
        comparison.diff.unchanged += shared;
        for (int j = shared; j < chunk->count; j++) {
            Change change = {chunk->keys[j], take_earlier(&comparison, scratch, chunk->keys[j]), {chunk, j}};
            record(&comparison, rule, kind_of(&comparison, change), change);
        }
    }
    for (int i = 0; i < comparison.earlier_count; i++) {
        Earlier earlier = comparison.earlier[i];
        const Chunk *chunk = &before->chunks.items[earlier.chunk];
        if (!earlier.paired)
            record(&comparison, rule_of(&comparison, chunk), CHANGE_REMOVED,
                   (Change){.key = chunk->keys[earlier.index], .before = {chunk, earlier.index}});
    }
    strewi_arena_destroy(scratch);
    comparison.diff.layout_changed = layout_hash(before) != layout_hash(after);
    sort(&comparison.diff);
    return comparison.diff;
}
