/* One stream of chunks into any number of files. */
#include "api/objects.h"
#include "exporters/exporter.h"
#include "level/overlay.h"
#include "tools/about.h"

enum { MAX_KEPT_BYTES = 1 << 30 };

typedef struct {
    const Format *format;
    Export export;
    void *state;
} File;

typedef struct {
    const Ruleset *ruleset;
    const StrewCookOptions *cook_options;
    const char *const *paths;
    int count;
    StrewExportOptions options;
    const StrewLevel *cooked; /* NULL to cook it */
    bool keeps;
    const StrewLevel *earlier;
    StrewLevel *level;
    File *files;
    Arena *root;
    Diagnostics *diagnostics;
    const Chunk *chunk; /* the one that is being written */
} Exporting;

static bool begin_files(void *state, const Level *level) {
    const Exporting *exporting = state;
    for (File *file = exporting->files; file < exporting->files + exporting->count; file++) {
        file->export.level = level;
        if (!(file->state = file->format->begin(&file->export)))
            return false;
    }
    return true;
}

/* One chunk of merged meshes, or the end of a file, can take longer than the whole cook. */
static bool write_unless_cancelled(Exporting *exporting, bool (*write)(void *exporting)) {
    return strewi_with_progress(exporting->root, exporting->diagnostics, exporting->cook_options,
                                exporting->level ? exporting->level->level.progress : 0, write, exporting);
}

static bool write_to_each_file(void *context) {
    const Exporting *exporting = context;
    for (File *file = exporting->files; file < exporting->files + exporting->count; file++)
        if (!file->format->chunk(file->state, exporting->chunk))
            return false;
    return true;
}

static bool write_chunk(void *state, const Chunk *chunk) {
    Exporting *exporting = state;
    exporting->chunk = chunk;
    return write_unless_cancelled(exporting, write_to_each_file);
}

static bool end_files(void *context) {
    const Exporting *exporting = context;
    for (File *file = exporting->files; file < exporting->files + exporting->count; file++)
        if (!file->format->end(file->state))
            return false;
    return true;
}

static bool replay(const StrewLevel *level, Diagnostics *diagnostics, Sink sink) {
    if (!strewi_require_chunks(diagnostics, level, "export; use strew_cook or strew_cook_to_files"))
        return false;
    bool going = sink.begin(sink.state, &level->level);
    for (int i = 0; going && i < level->retained->chunks.count; i++)
        going = sink.chunk(sink.state, &level->retained->chunks.items[i]);
    return going;
}

static bool export_level(Arena *root, Diagnostics *diagnostics, void *context) {
    Exporting *exporting = context;
    const Ruleset *ruleset = exporting->ruleset;
    const StrewExportOptions *options = &exporting->options;
    if (!(options->simplify >= 0 && options->simplify <= 1) ||
        (options->godot_version && options->godot_version != 3 && options->godot_version != 4))
        return strewi_error(diagnostics, NOWHERE, "\"simplify\" must be from 0 to 1, and the Godot version 3 or 4");
    exporting->root = root;
    exporting->diagnostics = diagnostics;
    int errors = diagnostics->error_count;
    Arena *arena = strewi_arena_create(root);
    Outputs *outputs = ALLOCATE(arena, Outputs, 1);
    *outputs = (Outputs){arena, diagnostics, .inputs = strewi_ruleset_inputs(arena, ruleset)};
    exporting->files = ALLOCATE(arena, File, exporting->count);
    Writer notes = {.arena = root};
    bool reads_meshes = options->all_meshes || exporting->keeps;
    for (int i = 0; i < exporting->count; i++) {
        exporting->files[i].export =
            (Export){arena,
                     diagnostics,
                     outputs,
                     exporting->paths[i],
                     .kit = ruleset->kit,
                     .kit_base = strewi_ruleset_base(arena, ruleset),
                     .options = {options->instanced, options->compress, options->merge, options->lods,
                                 options->simplify, .godot_version = options->godot_version}};
        exporting->files[i].export.options.viewer_page = options->viewer_page;
        exporting->files[i].export.about = options->viewer_page ? strewi_about(arena, ruleset, false) : NULL;
        if (!(exporting->files[i].format = strewi_format_for(arena, diagnostics, exporting->paths[i])))
            return false;
        exporting->files[i].export.notes = &notes;
        reads_meshes |= strewi_format_reads_meshes(exporting->files[i].format);
    }
    Sink sink = {exporting, begin_files, write_chunk};
    sink = options->overlay ? strewi_overlay_sink(arena, sink) : sink;
    CookRequest request = strewi_cook_request(ruleset, exporting->cook_options);
    request.only_names_meshes = !reads_meshes;
    if (exporting->keeps) {
        request.retained = strewi_retain(root, exporting->earlier);
        request.retained->limit = MAX_KEPT_BYTES;
    }
    bool done = exporting->cooked ? replay(exporting->cooked, diagnostics, sink)
                                  : strewi_level_cook(root, diagnostics, ruleset, request, sink, &exporting->level);
    if (done && options->overlay)
        strewi_overlay_finish(sink);
    done = done && errors == diagnostics->error_count && write_unless_cancelled(exporting, end_files) &&
           strewi_outputs_commit(outputs);
    if (done && exporting->level && notes.used)
        exporting->level->export_notes = strewi_copy(root, notes.bytes, notes.used);
    strewi_arena_destroy(arena);
    return done;
}

bool strew_export(const StrewLevel *level, const char *const *paths, int path_count, const StrewExportOptions *options,
                  StrewDiagnostics *diagnostics) {
    Exporting exporting = {level ? level->ruleset : NULL,
                           NULL,
                           paths,
                           path_count,
                           options ? *options : (StrewExportOptions){0},
                           .cooked = level};
    Arena *arena = level ? strewi_call(diagnostics, export_level, &exporting) : NULL;
    bool done = arena != NULL;
    strewi_arena_destroy(arena);
    return done;
}

static StrewLevel *cook_to_files(const StrewRuleset *ruleset, const StrewExportOptions *options, Exporting exporting,
                                 StrewDiagnostics *diagnostics) {
    exporting.ruleset = ruleset ? ruleset->ruleset : NULL;
    exporting.options = options ? *options : (StrewExportOptions){0};
    return ruleset && strewi_call(diagnostics, export_level, &exporting) ? exporting.level : NULL;
}

StrewLevel *strew_cook_to_files(const StrewRuleset *ruleset, const StrewCookOptions *options, const char *const *paths,
                                int path_count, const StrewExportOptions *export_options,
                                StrewDiagnostics *diagnostics) {
    return cook_to_files(ruleset, export_options, (Exporting){.cook_options = options, paths, path_count}, diagnostics);
}

StrewLevel *strew_recook_to_files(const StrewLevel *earlier, const StrewRuleset *ruleset,
                                  const StrewCookOptions *options, const char *const *paths, int path_count,
                                  const StrewExportOptions *export_options, StrewDiagnostics *diagnostics) {
    return cook_to_files(ruleset, export_options,
                         (Exporting){.cook_options = options, paths, path_count, .keeps = true, earlier}, diagnostics);
}

const char *strew_export_notes(const StrewLevel *level) {
    return level && level->export_notes ? level->export_notes : "";
}

static bool find_format(Arena *arena, Diagnostics *diagnostics, void *path) {
    return strewi_format_for(arena, diagnostics, *(const char **)path) != NULL;
}

bool strew_format_known(const char *path, StrewDiagnostics *diagnostics) {
    Arena *arena = strewi_call(diagnostics, find_format, &path);
    bool known = arena != NULL;
    strewi_arena_destroy(arena);
    return known;
}
