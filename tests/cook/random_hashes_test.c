/* A ruleset and a seed keep their level. The examples show that for a dozen rulesets, and this for hundreds that mix
 * features at random. With STREW_WRITE_HASHES set, it writes the file afresh. */
#include "tests/support/cooking.h"
#include "tests/support/random_levels.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define HASHES STREW_SOURCE_FOLDER "/tests/fixtures/random-hashes.txt"

enum { RULESETS = 480 };

static void random_rulesets_keep_their_levels(void **state) {
    (void)state;
    bool writes = getenv("STREW_WRITE_HASHES") != NULL;
    FILE *file = fopen(HASHES, writes ? "wb" : "r");
    assert_non_null(file);
    int cooked_levels = 0;
    for (int i = 0; i < RULESETS; i++) {
        static RandomLevel level;
        char line[64], expected[64];
        (i % 3 ? random_town : random_level)(&(Dice){(uint64_t)i}, "no-such.edits.jsonc", &level);
        Cooked cooked = try_cook(&(StrewCookOptions){.has_seed = true, .seed = i}, "%s", level.text);
        snprintf(line, sizeof line, "%016" PRIx64 " %d\n", cooked.level ? strew_level_hash(cooked.level) : 0, i);
        cooked_levels += cooked.level != NULL;
        if (writes)
            fputs(line, file);
        else if (!fgets(expected, sizeof expected, file) || strncmp(line, expected, 16) != 0)
            fail_msg("this ruleset has another level with seed %d:\n%s\n%s", i, level.text, cooked.messages);
        cooked_free(&cooked);
    }
    assert_int_equal(fclose(file), 0);
    assert_between(cooked_levels, 0.9 * RULESETS, RULESETS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_rulesets_keep_their_levels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
