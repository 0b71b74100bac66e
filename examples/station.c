/* Cooks a level at run time, as a game does when a run starts: station RULESET [SEED]. It lists the rooms, and what an
 * engine would draw and spawn. */
#include "strew.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void list_rooms(const StrewLevel *level) {
    StrewLayout layout = strew_layout(level);
    for (int i = 0; i < layout.room_count; i++) {
        StrewArea room = strew_room(level, i);
        printf("room  %s, %d cells\n", room.entity, room.cell_count);
    }
}

static void list_batch(const StrewLevel *level, StrewBatch batch) {
    StrewEntity entity = strew_entity(level, batch.entity);
    if (!entity.is_actor && entity.index_count)
        printf("draw  %d of %s, %d triangles each\n", batch.count, entity.name, entity.index_count / 3);
    /* A key outlasts changes to the rules, so a save game can remember an actor by it. */
    for (size_t i = 0; entity.is_actor && i < (size_t)batch.count; i++)
        printf("spawn %s at %g, %g, %g, key %016" PRIx64 "\n", entity.name, batch.translations[3 * i],
               batch.translations[3 * i + 1], batch.translations[3 * i + 2], batch.keys[i]);
}

int main(int count, char **words) {
    /* Load once, when the game starts. */
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    StrewRuleset *ruleset = strew_load_file(count > 1 ? words[1] : "examples/station.jsonc", NULL, diagnostics);

    /* Cook for each run. */
    StrewCookOptions options = {.has_seed = count > 2, .seed = count > 2 ? strtoll(words[2], NULL, 10) : 0};
    StrewLevel *level = strew_cook(ruleset, &options, diagnostics);
    for (int i = 0; i < strew_diagnostic_count(diagnostics); i++)
        fputs(strew_diagnostic(diagnostics, i).text, stderr);
    if (level) {
        list_rooms(level);
        for (int i = 0; i < strew_batch_count(level); i++)
            list_batch(level, strew_batch(level, i));
        printf("hash  %016" PRIx64 "\n", strew_level_hash(level));
    }

    int status = level ? 0 : 1;
    strew_level_free(level);
    strew_ruleset_free(ruleset);
    strew_diagnostics_free(diagnostics);
    return status;
}
