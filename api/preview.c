/* A cook for the viewer's server. */
#include "exporters/viewer/preview.h"
#include "api/objects.h"
#include "tools/about.h"

typedef struct {
    StrewPreview result; /* first, so that a pointer to it is one to the whole */
    Arena *arena;
} OwnedPreview;

typedef struct {
    const StrewLevel *earlier;
    bool with_changes;
    const Ruleset *ruleset;
    const StrewCookOptions *options;
    Diagnostics *diagnostics;
    StrewLevel *level;
    OwnedPreview *owned;
} Previewing;

static bool check_size(void *state, const Chunk *chunk) {
    (void)chunk;
    const Previewing *previewing = state;
    return strewi_preview_fits(previewing->diagnostics, previewing->level->level.placement_count);
}

static bool cook_level(Arena *arena, Diagnostics *diagnostics, void *context) {
    Previewing *previewing = context;
    CookRequest request = strewi_cook_request(previewing->ruleset, previewing->options);
    request.retained = strewi_retain(arena, previewing->earlier);
    previewing->diagnostics = diagnostics;
    return strewi_level_cook(arena, diagnostics, previewing->ruleset, request, (Sink){previewing, NULL, check_size},
                             &previewing->level);
}

static bool write_preview(Arena *arena, Diagnostics *diagnostics, void *context) {
    Previewing *previewing = context;
    const StrewLevel *level = previewing->level, *earlier = previewing->earlier;
    Export export = {arena,
                     diagnostics,
                     .path = "the preview",
                     .level = &level->level,
                     .kit = level->ruleset->kit,
                     .about = strewi_about(arena, level->ruleset, true)};
    Preview *preview = strewi_preview_begin(&export, true);
    for (int i = 0; i < level->retained->chunks.count; i++)
        if (!strewi_preview_add(preview, &level->retained->chunks.items[i]))
            return false;
    bool compares = previewing->with_changes && earlier && level_has_chunks(earlier);
    Diff diff = compares ? strewi_level_diff(arena, earlier, level) : (Diff){0};
    PreviewBytes bytes;
    if (!strewi_preview_end(preview, compares ? &diff : NULL, &bytes))
        return false;
    previewing->owned = ALLOCATE(arena, OwnedPreview, 1);
    *previewing->owned =
        (OwnedPreview){{bytes.bytes, bytes.size, bytes.size_without_meshes, bytes.meshes, previewing->level}, arena};
    return true;
}

StrewPreview *strew_preview(const StrewLevel *earlier, bool with_changes, const StrewRuleset *ruleset,
                            const StrewCookOptions *options, StrewDiagnostics *diagnostics) {
    Previewing previewing = {earlier, with_changes, ruleset ? ruleset->ruleset : NULL, .options = options};
    if (!ruleset || !strewi_call(diagnostics, cook_level, &previewing))
        return NULL;
    if (strewi_call(diagnostics, write_preview, &previewing))
        return &previewing.owned->result;
    strew_level_free(previewing.level);
    return NULL;
}

void strew_preview_free(StrewPreview *preview) {
    if (preview)
        strewi_arena_destroy(((OwnedPreview *)preview)->arena);
}
