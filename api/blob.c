/* Plan blobs. */
#include "api/blob.h"

size_t strew_level_blob(const StrewLevel *level, void *bytes, size_t capacity) {
    Blob blob = {level->level.seed, .level_hash = level->is_tile ? 0 : level->level.hash};
    if (level->ruleset->layout_type == &strewi_draft_layout)
        for (blob.moves = ((const DraftLayout *)level->ruleset->layout)->moves;
             blob.moves.count && blob.moves.items->json; blob.moves.count--)
            blob.moves.items++;
    if (bytes && capacity >= strewi_blob_size(&blob))
        strewi_blob_write(bytes, level->ruleset, &blob);
    return strewi_blob_size(&blob);
}

StrewLevel *strewi_blob_cook(Arena *arena, Diagnostics *diagnostics, const StrewLevel *earlier, const Ruleset *ruleset,
                             const Blob *blob, const StrewCookOptions *options) {
    StrewCookOptions seeded = options ? *options : (StrewCookOptions){0};
    seeded.has_seed = true;
    seeded.seed = blob->seed;
    /* Between whole levels their hash decides, which lets through new art that moves nothing. */
    if (blob->geometry_differs && (seeded.has_tile || !blob->level_hash)) {
        strewi_error(diagnostics, NOWHERE,
                     "the plan blob was made with other meshes or shape files; use the same ones at both ends");
        return NULL;
    }
    if (blob->moves.count && ruleset->layout_type == &strewi_draft_layout) {
        strewi_arena_hold(arena, ruleset->arena);
        ruleset = strewi_draft_with_moves(arena, ruleset, &blob->moves);
    }
    StrewLevel *level = strewi_level_keep(arena, diagnostics, earlier, ruleset, &seeded);
    if (!level || !blob->level_hash || level->is_tile || level->level.hash == blob->level_hash)
        return level;
    strewi_error(diagnostics, NOWHERE,
                 "the plan blob gives another level here than where it was made; use the same meshes, included files "
                 "and version of Strew at both ends");
    return NULL;
}

typedef struct {
    const Ruleset *ruleset;
    const void *bytes;
    size_t size;
    const StrewCookOptions *options;
    StrewLevel *level;
} BlobCall;

static bool cook_blob(Arena *arena, Diagnostics *diagnostics, void *context) {
    BlobCall *call = context;
    Blob blob;
    if (strewi_blob_read(arena, diagnostics, call->ruleset, call->bytes, call->size, &blob))
        call->level = strewi_blob_cook(arena, diagnostics, NULL, call->ruleset, &blob, call->options);
    return call->level != NULL;
}

StrewLevel *strew_cook_blob(const StrewRuleset *ruleset, const void *bytes, size_t size,
                            const StrewCookOptions *options, StrewDiagnostics *diagnostics) {
    BlobCall call = {ruleset ? ruleset->ruleset : NULL, bytes, size, options, NULL};
    return ruleset && strewi_call(diagnostics, cook_blob, &call) ? call.level : NULL;
}
