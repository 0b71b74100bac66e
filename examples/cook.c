/* Cooks a small maze from text, and reads its instance buffers. */
#include "strew.h"

#include <stdio.h>

static const char text[] = "{ \"strew\": 1, \"layout\": { \"type\": \"maze\", \"cells\": [8, 8] },"
                           "  \"entities\": { \"slab\": { \"kind\": \"floor\" }, \"Wall\": { \"kind\": \"wall\" } },"
                           "  \"rules\": { \"ground\": { \"on\": \"floor\", \"place\": \"slab\" },"
                           "               \"walls\": { \"on\": \"wall\", \"pattern\": \"<Wall>\" } } }";

int main(void) {
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    StrewRuleset *ruleset = strew_load_memory(text, sizeof text - 1, "maze.jsonc", NULL, diagnostics);
    StrewLevel *level = strew_cook(ruleset, &(StrewCookOptions){.has_seed = true, .seed = 7}, diagnostics);
    for (int i = 0; i < strew_diagnostic_count(diagnostics); i++)
        fputs(strew_diagnostic(diagnostics, i).text, stderr);

    for (int i = 0; level && i < strew_batch_count(level); i++) {
        StrewBatch batch = strew_batch(level, i);
        const float *first = batch.translations;
        printf("%d of %s, the first at %g, %g, %g\n", batch.count, strew_entity(level, batch.entity).name, first[0],
               first[1], first[2]);
    }

    int status = level ? 0 : 1;
    strew_level_free(level);
    strew_ruleset_free(ruleset);
    strew_diagnostics_free(diagnostics);
    return status;
}
