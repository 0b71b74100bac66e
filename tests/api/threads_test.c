/* Callers' threads load, cook and export at once. .ci/steps/faults runs this under ThreadSanitizer. */
#include "base/parallel.h"
#include "strew.h"
#include "tests/test.h"

#include <stdio.h>

enum { CALLERS = 4 };

typedef struct {
    const char *path;
    const StrewRuleset *shared;
    uint64_t hashes[CALLERS];
} Callers;

/* Half of the callers share a ruleset, and the others load their own. */
static void call(void *context, int thread, int slot, int64_t caller) {
    (void)thread;
    (void)slot;
    Callers *callers = context;
    char path[1024];
    (void)snprintf(path, sizeof path, STREW_SCRATCH_FOLDER "/threads/%d.glb", (int)caller);
    StrewRuleset *own = caller % 2 ? strew_load_file(callers->path, NULL, NULL) : NULL;
    StrewLevel *level = strew_cook_to_files(caller % 2 ? own : callers->shared, &(StrewCookOptions){.threads = 2},
                                            (const char *[]){path}, 1,
                                            &(StrewExportOptions){.instanced = true, .compress = true}, NULL);
    callers->hashes[caller] = level ? strew_level_hash(level) : 0;
    strew_level_free(level);
    strew_ruleset_free(own);
}

static bool go_on(void *context, int slot, int64_t caller) {
    (void)context, (void)slot, (void)caller;
    return true;
}

static void cooks_at_once_give_the_level_of_one_alone(void **state) {
    (void)state;
    static const char *const paths[] = {
        "tests/fixtures/format-1/level.jsonc", "api/templates/city.jsonc",  "api/templates/dungeon.jsonc",
        "api/templates/forest.jsonc",          "api/templates/rooms.jsonc", "tests/fuzz/cases/ruleset/streets.jsonc"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        StrewRuleset *ruleset = strew_load_file(paths[i], NULL, NULL);
        Callers callers = {paths[i], ruleset, {0}};
        assert_true(strewi_parallel(CALLERS, &(Jobs){&callers, CALLERS, call, go_on}));
        StrewLevel *alone = strew_cook(ruleset, &(StrewCookOptions){.threads = 1}, NULL);
        assert_non_null(alone);
        for (int caller = 0; caller < CALLERS; caller++)
            assert_int_equal(callers.hashes[caller], strew_level_hash(alone));
        strew_level_free(alone);
        strew_ruleset_free(ruleset);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cooks_at_once_give_the_level_of_one_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
