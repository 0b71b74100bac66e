/* A cook for the viewer's server. */
#include "exporters/viewer/preview.h"
#include "api/about.h"
#include "api/objects.h"

typedef struct {
    StrewPreview result; /* first, so that a pointer to it is one to the whole */
    Arena *arena;
} OwnedPreview;

typedef struct {
    const Ruleset *ruleset;
    const StrewCookOptions *options;
    Export export;
    Preview *preview;
    OwnedPreview *owned;
} Previewing;

static bool begin_preview(void *state, const Level *level) {
    Previewing *previewing = state;
    previewing->export.level = level;
    previewing->preview = strewi_preview_begin(&previewing->export, true);
    return true;
}

static bool add_chunk(void *state, const Chunk *chunk) {
    return strewi_preview_add(((Previewing *)state)->preview, chunk);
}

static bool cook_preview(Arena *arena, Diagnostics *diagnostics, void *context) {
    Previewing *previewing = context;
    const Ruleset *ruleset = previewing->ruleset;
    previewing->export = (Export){arena, diagnostics, .path = "the preview", .kit = ruleset->kit,
                                  .about = strewi_about(arena, ruleset, true)};
    StrewLevel *level;
    PreviewBytes bytes;
    if (!strewi_level_cook(arena, diagnostics, ruleset, strewi_cook_request(ruleset, previewing->options),
                           (Sink){previewing, begin_preview, add_chunk}, &level) ||
        !strewi_preview_end(previewing->preview, &bytes))
        return false;
    previewing->owned = ALLOCATE(arena, OwnedPreview, 1);
    *previewing->owned = (OwnedPreview){{bytes.bytes, bytes.size, bytes.size_without_meshes, bytes.meshes}, arena};
    return true;
}

StrewPreview *strew_preview(const StrewRuleset *ruleset, const StrewCookOptions *options,
                            StrewDiagnostics *diagnostics) {
    Previewing previewing = {.ruleset = ruleset ? ruleset->ruleset : NULL, .options = options};
    return ruleset && strewi_call(diagnostics, cook_preview, &previewing) ? &previewing.owned->result : NULL;
}

void strew_preview_free(StrewPreview *preview) {
    if (preview)
        strewi_arena_destroy(((OwnedPreview *)preview)->arena);
}
