/* A cook for the viewer's server. */
#include "exporters/viewer/preview.h"
#include "api/objects.h"
#include "lib/explain/candidates.h"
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
    Failure failure;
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
    request.failure = &previewing->failure;
    previewing->diagnostics = diagnostics;
    return strewi_level_cook(arena, diagnostics, previewing->ruleset, request, (Sink){previewing, NULL, check_size},
                             &previewing->level);
}

static Preview *begin_preview(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const Level *level) {
    Export export = {arena,          diagnostics,         .path = "the preview",
                     .level = level, .kit = ruleset->kit, .about = strewi_about(arena, ruleset, true)};
    return strewi_preview_begin(&export, true);
}

static bool end_preview(Arena *arena, Previewing *previewing, Preview *preview, const Diff *diff, const char *failure) {
    PreviewBytes bytes;
    if (!strewi_preview_end(preview, diff, failure, &bytes))
        return false;
    previewing->owned = ALLOCATE(arena, OwnedPreview, 1);
    *previewing->owned =
        (OwnedPreview){{bytes.bytes, bytes.size, bytes.size_without_meshes, bytes.meshes, previewing->level}, arena};
    return true;
}

static bool write_preview(Arena *arena, Diagnostics *diagnostics, void *context) {
    Previewing *previewing = context;
    const StrewLevel *level = previewing->level, *earlier = previewing->earlier;
    Preview *preview = begin_preview(arena, diagnostics, level->ruleset, &level->level);
    for (int i = 0; i < level->retained->chunks.count; i++)
        if (!strewi_preview_add(preview, &level->retained->chunks.items[i]))
            return false;
    bool compares = previewing->with_changes && earlier && level_has_chunks(earlier);
    Diff diff = compares ? strewi_level_diff(arena, earlier, level) : (Diff){0};
    return end_preview(arena, previewing, preview, compares ? &diff : NULL, NULL);
}

typedef struct {
    const Cook *cook;
    Preview *preview;
} Salvage;

static bool begin_salvage(void *state, const Level *level) {
    Salvage *salvage = state;
    salvage->preview = begin_preview(salvage->cook->arena, salvage->cook->diagnostics, salvage->cook->ruleset, level);
    return true;
}

static bool add_salvage(void *state, const Chunk *chunk) {
    return strewi_preview_add(((Salvage *)state)->preview, chunk);
}

/* The error has been given, and whatever else goes wrong only leaves the page without a preview. */
static bool write_failure(Arena *arena, Diagnostics *diagnostics, void *context) {
    (void)diagnostics;
    Previewing *previewing = context;
    CookRequest request = strewi_cook_request(previewing->ruleset, previewing->options);
    request.delivers = true;
    Cook *cook = strewi_cook_salvage(arena, previewing->ruleset, &request);
    Salvage salvage = {cook, NULL};
    Writer failure = {.arena = arena};
    Level level;
    if (!cook || !strewi_cook_level(cook, &request, (Sink){&salvage, begin_salvage, add_salvage}, &level) ||
        !strewi_failure_write(&failure, cook, &request))
        return false;
    strewi_write(&failure, "", 1);
    previewing->level = NULL;
    return end_preview(arena, previewing, salvage.preview, NULL, failure.bytes);
}

StrewPreview *strew_preview(const StrewLevel *earlier, bool with_changes, const StrewRuleset *ruleset,
                            const StrewCookOptions *options, StrewDiagnostics *diagnostics) {
    Previewing previewing = {earlier, with_changes, ruleset ? ruleset->ruleset : NULL, .options = options};
    if (!ruleset)
        return NULL;
    if (!strewi_call(diagnostics, cook_level, &previewing))
        return (previewing.failure.is_known || previewing.failure.is_in_plan) &&
                       strewi_call(diagnostics, write_failure, &previewing)
                   ? &previewing.owned->result
                   : NULL;
    if (strewi_call(diagnostics, write_preview, &previewing))
        return &previewing.owned->result;
    strew_level_free(previewing.level);
    return NULL;
}

void strew_preview_free(StrewPreview *preview) {
    if (preview)
        strewi_arena_destroy(((OwnedPreview *)preview)->arena);
}
