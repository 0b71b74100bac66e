/* What differs between two cooked levels. */
#include "api/objects.h"

static const LevelFile *file_of(Arena *arena, const StrewLevel *level) {
    LevelFile *file = ALLOCATE(arena, LevelFile, 1);
    if (level)
        *file = (LevelFile){level->level, {level->retained->chunks.items, level->retained->chunks.count, 0}, NULL};
    return file;
}

Diff strewi_level_diff(Arena *arena, const StrewLevel *earlier, const StrewLevel *level) {
    return strewi_diff_levels(arena, file_of(arena, earlier), file_of(arena, level));
}

StrewChanges strewi_list_changes(Arena *arena, const Diff *diff) {
    uint64_t *removed = ALLOCATE(arena, uint64_t, diff->change_count - diff->counts[CHANGE_ADDED]);
    StrewAdded *added = ALLOCATE(arena, StrewAdded, diff->change_count - diff->counts[CHANGE_REMOVED]);
    StrewChanges changes = {removed, added, 0, 0};
    for (int rule = 0; rule < diff->rules.count; rule++)
        for (int kind = 0; kind < CHANGE_KINDS; kind++)
            for (int i = 0; i < diff->rules.items[rule].changes[kind].count; i++) {
                const Change *change = &diff->rules.items[rule].changes[kind].items[i];
                if (change->before.chunk)
                    removed[changes.removed_count++] = change->key;
                if (change->after.chunk)
                    added[changes.added_count++] = (StrewAdded){
                        change->key, (int)(change->after.chunk - diff->after->chunks.items), change->after.index};
            }
    return changes;
}

typedef struct {
    StrewChanges result; /* first, so that a pointer to it is one to the whole */
    Arena *arena;
} OwnedChanges;

typedef struct {
    const StrewLevel *earlier, *level;
    OwnedChanges *owned;
} Comparing;

static bool compare(Arena *arena, Diagnostics *diagnostics, void *context) {
    static const char use[] = "compare; use strew_cook or strew_recook";
    Comparing *comparing = context;
    if (!strewi_require_chunks(diagnostics, comparing->level, use) ||
        (comparing->earlier && !strewi_require_chunks(diagnostics, comparing->earlier, use)))
        return false;
    Arena *scratch = strewi_arena_create(arena);
    Diff diff = strewi_level_diff(scratch, comparing->earlier, comparing->level);
    comparing->owned = ALLOCATE(arena, OwnedChanges, 1);
    *comparing->owned = (OwnedChanges){strewi_list_changes(arena, &diff), arena};
    strewi_arena_destroy(scratch);
    return true;
}

StrewChanges *strew_changes(const StrewLevel *earlier, const StrewLevel *level, StrewDiagnostics *diagnostics) {
    Comparing comparing = {earlier, level, NULL};
    return level && strewi_call(diagnostics, compare, &comparing) ? &comparing.owned->result : NULL;
}

void strew_changes_free(StrewChanges *changes) {
    if (changes)
        strewi_arena_destroy(((OwnedChanges *)changes)->arena);
}
