/* Comparing two level files. */
#include "level/diff.h"
#include "api/objects.h"

typedef struct {
    const char *old_path, *new_path;
    bool as_json;
} DiffRequest;

static bool write_diff(Writer *writer, Diagnostics *diagnostics, const void *context) {
    const DiffRequest *request = context;
    if (!request->old_path || !request->new_path)
        return strewi_error(diagnostics, NOWHERE, "a path is missing; give two level files");
    const LevelFile *before = strewi_level_read(writer->arena, diagnostics, request->old_path);
    const LevelFile *after = strewi_level_read(writer->arena, diagnostics, request->new_path);
    if (!before || !after)
        return false;
    Diff diff = strewi_diff_levels(writer->arena, before, after);
    (request->as_json ? strewi_diff_write_json : strewi_diff_write_text)(writer, &diff);
    return true;
}

char *strew_diff(const char *old_path, const char *new_path, bool as_json, StrewDiagnostics *diagnostics) {
    return strewi_call_for_text(diagnostics, write_diff, &(DiffRequest){old_path, new_path, as_json});
}
