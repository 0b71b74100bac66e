/* Cancelling work that writes files, at each moment that it offers. */
#include "base/parallel.h"
#include "strew.h"
#include "tests/arena_fixture.h"
#include "tests/support/files.h"
#include "tests/support/folders.h"

#define FOLDER STREW_SCRATCH_FOLDER "/cancel"

static bool count_down(void *calls_left, double share) {
    assert_between(share, 0, 1);
    return --*(int *)calls_left != 0;
}

static StrewRuleset *load_dungeon(const char *set) {
    StrewRuleset *ruleset = strew_load_file("api/templates/dungeon.jsonc", &(StrewLoadOptions){&set, 1}, NULL);
    assert_non_null(ruleset);
    return ruleset;
}

static void assert_cancelled(StrewDiagnostics *said) {
    assert_contains(strew_diagnostic(said, strew_diagnostic_count(said) - 1).message, "cancelled");
    assert_string_equal(listing_of(arena, FOLDER), "old.csv ");
    assert_string_equal(must_read(FOLDER "/old.csv", NULL), "old");
    strew_diagnostics_free(said);
}

static void an_export_can_be_cancelled_while_it_writes(void **state) {
    (void)state;
    StrewRuleset *ruleset = load_dungeon("layout.cells=[40,40]");
    const char *paths[] = {FOLDER "/old.csv", FOLDER "/new.glb", FOLDER "/new.json"};
    int left = 0;
    StrewCookOptions options = {.threads = 1, .progress = count_down, .context = &left};
    strew_level_free(strew_cook(ruleset, &options, NULL));
    int calls_of_the_cook = -left, calls = 1;
    for (;; calls++) {
        must_empty(arena, FOLDER);
        must_write_text(paths[0], "old");
        left = calls;
        StrewDiagnostics *said = strew_diagnostics_create();
        StrewLevel *level = strew_cook_to_files(ruleset, &options, paths, 3,
                                                &(StrewExportOptions){.merge = true, .overlay = true}, said);
        if (level) {
            strew_level_free(level);
            strew_diagnostics_free(said);
            break;
        }
        assert_cancelled(said);
    }
    assert_int_equal(left, 1);
    assert_true(calls > calls_of_the_cook + 1);
    strew_ruleset_free(ruleset);
}

static bool refuse(void *last_share, double share) {
    *(double *)last_share = share;
    return false;
}

static bool refuse_second_time_at_the_end(void *calls_left, double share) {
    return share < 1 || count_down(calls_left, share);
}

static void a_search_can_be_cancelled_within_a_seed_and_while_it_draws(void **state) {
    (void)state;
    StrewRuleset *ruleset = load_dungeon("seed=1");
    const char *paths[] = {FOLDER "/old.csv", FOLDER "/new.svg"};
    must_empty(arena, FOLDER);
    must_write_text(paths[0], "old");
    double share = -1;
    int left = 2;
    const StrewCookOptions cooks[] = {{.threads = 1, .progress = refuse, .context = &share},
                                      {.threads = 3, .progress = refuse_second_time_at_the_end, .context = &left}};
    for (int i = 0; i < COUNT_OF(cooks); i++) {
        StrewDiagnostics *said = strew_diagnostics_create();
        assert_null(
            strew_seeds(ruleset, &(StrewSeedsOptions){cooks[i], 6, .paths = paths, .path_count = 2}, NULL, said));
        assert_cancelled(said);
    }
    assert_near(share, 0, 0);
    strew_ruleset_free(ruleset);
}

typedef struct {
    Lookout lookout;
    int calls_left;
} Endless;

static void make_first_forever(void *context, int thread, int slot, int64_t job) {
    (void)thread;
    while (job == 0 && strewi_lookout_goes_on(&((Endless *)context)->lookout, slot))
        continue;
}

static bool take_none(void *context, int slot, int64_t job) {
    (void)slot, (void)job;
    ((Endless *)context)->calls_left = -1;
    return false;
}

static bool endless_goes_on(void *context) {
    return --((Endless *)context)->calls_left > 0;
}

static void a_lookout_stops_an_endless_job_on_any_thread(void **state) {
    (void)state;
    for (int i = 0; i < 40; i++) {
        Endless endless = {{endless_goes_on, NULL}, 5};
        assert_false(strewi_parallel_with_lookout(1 + i % 8, &(Jobs){&endless, 8, make_first_forever, take_none},
                                                  &endless.lookout));
        assert_int_equal(endless.calls_left, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(an_export_can_be_cancelled_while_it_writes),
                                       TEST(a_search_can_be_cancelled_within_a_seed_and_while_it_draws),
                                       TEST(a_lookout_stops_an_endless_job_on_any_thread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
