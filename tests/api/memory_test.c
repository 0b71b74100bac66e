/* Fails each allocation in turn. The call must then say that memory ran out and keep nothing, or give its usual result.
 */
#include "strew.h"
#include "tests/support/files.h"
#include "tests/test.h"

#ifdef STREW_WRAPS_ALLOCATION
#include <cjson/cJSON.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>

#define FOLDER STREW_SCRATCH_FOLDER "/memory"
#define FIXTURE "tests/fixtures/format-1/level.jsonc"

static int64_t allocations, failing = -1, live;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size), *__wrap_realloc(void *old, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

static bool succeeds(int added) {
    if (allocations++ == failing) {
        errno = ENOMEM;
        return false;
    }
    live += added;
    return true;
}

void *__wrap_malloc(size_t size) {
    return succeeds(1) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return succeeds(1) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return succeeds(!old) ? __real_realloc(old, size) : NULL;
}

void __wrap_free(void *memory) {
    live -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Returns a number that stands for its result, or 0 if it failed. */
typedef uint64_t (*Call)(const void *input, StrewDiagnostics *diagnostics);

static const StrewCookOptions one_thread = {.threads = 1};

static void fail_each_allocation(Call call, const void *input) {
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    int64_t held = live;
    allocations = 0;
    uint64_t usual = call(input, diagnostics);
    if (!usual)
        fail_msg("%s", strew_diagnostic(diagnostics, 0).text);
    int64_t count = allocations, refusals = 0;
#ifdef STREW_SEPARATE_ALLOCATIONS
    /* Here arenas allocate every object apart, and a call is slow. */
    int64_t stride = 1 + count / 60;
#else
    int64_t stride = 1;
#endif
    for (int64_t turn = 0; turn < count; turn += stride) {
        strew_diagnostics_clear(diagnostics);
        assert_int_equal(live, held);
        allocations = 0;
        failing = turn;
        uint64_t result = call(input, diagnostics);
        failing = -1;
        if (result)
            assert_int_equal(result, usual);
        else
            assert_contains(strew_diagnostic(diagnostics, strew_diagnostic_count(diagnostics) - 1).message,
                            "not enough memory");
        refusals += !result;
    }
    assert_true(refusals > count / stride / 2);
    strew_diagnostics_free(diagnostics);
    assert_int_equal(live, held - 1);
}

static uint64_t take_text(char *text) {
    uint64_t size = text ? strlen(text) + 1 : 0;
    strew_text_free(text);
    return size;
}

static uint64_t take_level(StrewLevel *level) {
    uint64_t hash = level ? strew_level_hash(level) : 0;
    strew_level_free(level);
    return hash;
}

static uint64_t load(const void *path, StrewDiagnostics *diagnostics) {
    StrewRuleset *ruleset = strew_load_file(path, NULL, diagnostics);
    int64_t turn = failing, counted = allocations;
    failing = -1;
    /* A failure that was passed over shows in the level. */
    uint64_t hash = ruleset ? take_level(strew_cook(ruleset, &one_thread, NULL)) : 0;
    failing = turn;
    allocations = counted;
    strew_ruleset_free(ruleset);
    return hash;
}

static uint64_t cook(const void *ruleset, StrewDiagnostics *diagnostics) {
    return take_level(strew_cook(ruleset, &one_thread, diagnostics));
}

static uint64_t explain(const void *ruleset, StrewDiagnostics *diagnostics) {
    return take_text(strew_why(ruleset, &one_thread, "1,1", false, diagnostics));
}

static uint64_t read_fact(const void *ruleset, StrewDiagnostics *diagnostics) {
    StrewFactValues *fact = strew_fact_values(ruleset, &one_thread, "topology", diagnostics);
    uint64_t count = fact ? (uint64_t)fact->count : 0;
    strew_fact_values_free(fact);
    return count;
}

static uint64_t search(const void *ruleset, StrewDiagnostics *diagnostics) {
    StrewSeedCounts counts = {0};
    uint64_t size = take_text(strew_seeds(ruleset, &(StrewSeedsOptions){one_thread, .count = 2}, &counts, diagnostics));
    return size ? 1 + (uint64_t)counts.failed : 0;
}

static uint64_t export_all(const void *level, StrewDiagnostics *diagnostics) {
    static const char *const paths[] = {FOLDER "/a.glb", FOLDER "/b.usda", FOLDER "/c.tscn", FOLDER "/d.geo",
                                        FOLDER "/e.csv", FOLDER "/f.svg",  FOLDER "/g.strew"};
    return strew_export(level, paths, 7, &(StrewExportOptions){.compress = true, .overlay = true}, diagnostics);
}

static uint64_t compare(const void *path, StrewDiagnostics *diagnostics) {
    return take_text(strew_diff(path, path, true, diagnostics));
}

typedef struct {
    const StrewRuleset *ruleset;
    StrewEdit edit;
} Editing;

static void write_edits(const char *text) {
    FILE *file = fopen(FOLDER "/memory.edits.jsonc", "wb");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static uint64_t edit(const void *input, StrewDiagnostics *diagnostics) {
    const Editing *editing = input;
    write_edits("{\"edits\": {\"1,0 to 2,0\": {\"freeze\": true}, \"e2abdc8b3b07176f\": {\"rule\": \"gems\", \"at\": "
                "\"1,0\", \"pin\": {\"place\": \"gem\", \"by\": \"1,0 to 2,0\"}}}}");
    return take_text(strew_edit(editing->ruleset, &one_thread, &editing->edit, diagnostics));
}

static void editing_survives(void **state) {
    (void)state;
    const char *text =
        "{\"strew\": 1, \"edits\": \"memory.edits.jsonc\", \"layout\": {\"type\": \"maze\", \"cells\": 3}, "
        "\"entities\": {\"gem\": {\"kind\": \"prop\", \"size\": [0.4, 0.4, 0.4]}}, \"rules\": {\"rocks\": {\"on\": "
        "\"area\", \"place\": "
        "\"gem\", \"count\": 2}, \"gems\": {\"on\": \"floor\", \"place\": \"gem\", \"chance\": 0.8}}}";
    const StrewEdit edits[] = {{STREW_NUDGE, "e2abdc8b3b07176f", .nudge = {0.1, 0, 0}},
                               {STREW_FREEZE, .target = "1,0 to 2,2"},
                               {STREW_REROLL, .target = "0,0 to 1,1"},
                               {STREW_CLEAR, .target = "1,0 to 2,0"}};
    must_write_text(FOLDER "/memory.edits.jsonc", "{\"edits\": {}}");
    StrewRuleset *ruleset = strew_load_memory(text, strlen(text), FOLDER "/memory.jsonc", NULL, NULL);
    assert_non_null(ruleset);
    for (int i = 0; i < 4; i++)
        fail_each_allocation(edit, &(Editing){ruleset, edits[i]});
    strew_ruleset_free(ruleset);
}

static void loading_survives(void **state) {
    (void)state;
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, __wrap_free});
    fail_each_allocation(load, FIXTURE);
    cJSON_InitHooks(NULL);
}

static void cooking_survives(void **state) {
    (void)state;
    static const char *const paths[] = {FIXTURE, "tests/fuzz/cases/ruleset/rooms.jsonc",
                                        "tests/fuzz/cases/ruleset/streets.jsonc",
                                        "tests/fuzz/cases/ruleset/terrain.jsonc"};
    for (int i = 0; i < 4; i++) {
        StrewRuleset *ruleset = strew_load_file(paths[i], NULL, NULL);
        assert_non_null(ruleset);
        fail_each_allocation(cook, ruleset);
        if (i == 0) {
            fail_each_allocation(explain, ruleset);
            fail_each_allocation(read_fact, ruleset);
            fail_each_allocation(search, ruleset);
        }
        strew_ruleset_free(ruleset);
    }
}

static void exporting_survives_and_leaves_no_part_files(void **state) {
    (void)state;
    StrewRuleset *ruleset = strew_load_file(FIXTURE, NULL, NULL);
    StrewLevel *level = strew_cook(ruleset, &one_thread, NULL);
    assert_non_null(level);
    fail_each_allocation(export_all, level);
    fail_each_allocation(compare, FOLDER "/g.strew");
    DIR *folder = opendir(FOLDER);
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        assert_null(strstr(entry->d_name, ".part"));
    closedir(folder);
    strew_level_free(level);
    strew_ruleset_free(ruleset);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(loading_survives), cmocka_unit_test(cooking_survives),
                                       cmocka_unit_test(editing_survives),
                                       cmocka_unit_test(exporting_survives_and_leaves_no_part_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
static void allocations_fail_in_turn(void **state) {
    (void)state;
    print_message("skipped: this build cannot wrap malloc\n");
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(allocations_fail_in_turn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
