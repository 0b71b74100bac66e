/* The public calls whose work is done in tools/. */
#include "api/objects.h"
#include "tools/depfile.h"
#include "tools/pattern/pattern.h"
#include "tools/schema/schema.h"
#include "tools/seeds/seeds.h"

static bool write_stats(Writer *writer, Diagnostics *diagnostics, const void *context) {
    (void)diagnostics;
    const StrewLevel *level = context;
    strewi_write_stats(writer, level->ruleset, &level->level, &level->reports, &level->load);
    return true;
}

char *strew_level_stats(const StrewLevel *level) {
    return strewi_call_for_text(NULL, write_stats, level);
}

static bool write_depfile(Writer *writer, Diagnostics *diagnostics, const void *depfile) {
    return strewi_write_depfile(writer, diagnostics, depfile);
}

bool strew_depfile(const StrewRuleset *ruleset, const char *path, const char *const *targets, int target_count,
                   StrewDepfileReader reader, StrewDiagnostics *diagnostics) {
    char *text = ruleset ? strewi_call_for_text(diagnostics, write_depfile,
                                                &(Depfile){ruleset->ruleset, path, targets, target_count, reader})
                         : NULL;
    bool written = text != NULL;
    strew_text_free(text);
    return written;
}

static bool write_pattern(Writer *writer, Diagnostics *diagnostics, const void *options) {
    return strewi_write_pattern(writer, diagnostics, options);
}

char *strew_pattern(const StrewPatternOptions *options, StrewDiagnostics *diagnostics) {
    return strewi_call_for_text(diagnostics, write_pattern, options ? options : &(StrewPatternOptions){0});
}

typedef struct {
    const Ruleset *ruleset;
    const StrewSeedsOptions *options;
    StrewSeedCounts *counts;
} SeedsRequest;

static bool search_seeds(Writer *writer, Diagnostics *diagnostics, const void *context) {
    const SeedsRequest *request = context;
    CookRequest tile = strewi_cook_request(request->ruleset, &request->options->cook);
    tile.seed = 0; /* The search checks its whole range of seeds. */
    return strewi_request_check(diagnostics, &tile) &&
           strewi_search_seeds(writer, diagnostics, request->ruleset, request->options, request->counts);
}

char *strew_seeds(const StrewRuleset *ruleset, const StrewSeedsOptions *options, StrewSeedCounts *counts,
                  StrewDiagnostics *diagnostics) {
    const StrewSeedsOptions defaults = {0};
    return ruleset ? strewi_call_for_text(diagnostics, search_seeds,
                                          &(SeedsRequest){ruleset->ruleset, options ? options : &defaults, counts})
                   : NULL;
}

typedef struct {
    StrewSchemaForm form;
    const char *path;
} SchemaRequest;

static bool write_schema(Writer *writer, Diagnostics *diagnostics, const void *context) {
    const SchemaRequest *request = context;
    return strewi_write_schema(writer, diagnostics, request->form, request->path);
}

char *strew_schema(StrewSchemaForm form, const char *path, StrewDiagnostics *diagnostics) {
    return strewi_call_for_text(diagnostics, write_schema, &(SchemaRequest){form, path});
}
