/* Rulesets of many formulas keep their levels. .ci/levels.sh holds the cross builds to the same. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#define FOLDER STREW_SOURCE_FOLDER "/tests/fixtures/formulas/"

static void assert_hash(const char *path, uint64_t hash) {
    Cooked cooked = cook_file(path, NULL, NULL);
    assert_string_equal(cooked.messages, "");
    assert_int_equal(strew_level_hash(cooked.level), hash);
    cooked_free(&cooked);
}

static void formulas_keep_their_levels(void **state) {
    (void)state;
    assert_hash(FOLDER "bits.jsonc", 0x3d2348dad14ca57aU);
    assert_hash(FOLDER "hillside.jsonc", 0x16b016c44ce265b1U);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(formulas_keep_their_levels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
