/* Flows and caves where they meet tiles, blobs, terrain and the retained cook. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#define LEVEL                                                                                                          \
    "{'tile': 48, 'layout': {'type': 'flow', 'entry': 'start', 'exit': 'boss', 'corridors': [0, %d], 'flatten': 6,"    \
    "'nodes': {'start': 'cell', 'hub': 'hall', 'west': {'room': 'cell', 'count': [1, 2]}, 'east': 'grotto', 'boss': "  \
    "'hall'},"                                                                                                         \
    "'links': [['start', 'hub', 'west', 'boss'], ['hub', 'east', 'boss']]},"                                           \
    "'locks': {'iron': {'door': 'door', 'key': 'key', 'at': [{'door': ['west-boss', 'east-boss'], 'key': '%s'}]}},"    \
    "'shapes': {'land': {'terrain': 'noise', 'noise': 40, 'bounds': [[-96, -96], [96, 96]], 'height': [-2, 2], "       \
    "'resolution': 4}},"                                                                                               \
    "'entities': {'cell': {'kind': 'room', 'cells': [2, 2]}, 'hall': {'kind': 'room', 'cells': [3, 4]},"               \
    "'grotto': {'kind': 'room', 'cells': [7, 7], 'hollow': %g}, 'slab': {'kind': 'floor'}, 'Wall': {'kind': 'wall'},"  \
    "'door': {'kind': 'door'}, 'key': {'kind': 'key'}, 'moss': {'size': [0.1, 0.1, 0.1]}},"                            \
    "'rules': {'floors': {'on': 'floor', 'place': 'slab'}, 'walls': {'on': 'wall', 'pattern': '<Wall>'},"              \
    "'rock': {'on': 'wall', 'shape': 'cave', 'pattern': '<Wall>'},"                                                    \
    "'grass': {'on': 'area', 'shape': 'land', 'place': 'moss', 'density': 0.02},"                                      \
    "'moss': {'on': 'floor', 'place': 'moss', 'where': {'node': '%s'}}}}"

static void a_retained_cook_follows_each_change(void **state) {
    (void)state;
    StrewLevel *kept = NULL;
    /* Each step changes one thing: the filter, the key, the cave, the corridors or the seed. */
    for (int step = 0; step < 16; step++) {
        const int64_t seed = step / 5;
        Cooked fresh = cook_text(seed, LEVEL, (step + 1) / 5 % 2 ? 5 : 8, (step + 3) / 5 % 2 ? "west" : "east",
                                 (step + 2) / 5 % 2 ? 0.5 : 0.7, (step + 4) / 5 % 2 ? "hub" : "east");
        StrewLevel *again = strew_recook(kept, fresh.ruleset, &(StrewCookOptions){true, seed, .threads = 1}, NULL);
        assert_non_null(again);
        assert_true(cooked_count(&fresh, "moss", NULL) > 0 && cooked_count(&fresh, "rock", NULL) > 0);
        assert_true(strew_level_hash(again) == strew_level_hash(fresh.level));
        strew_level_free(kept);
        cooked_free(&fresh);
        kept = again;
    }
    strew_level_free(kept);
}

static void tiles_and_a_blob_give_the_whole(void **state) {
    (void)state;
    Cooked whole = cook_text(5, LEVEL, 8, "east", 0.6, "hub");
    int count = 0;
    for (int i = 0; i < 64; i++) {
        Cooked tile =
            cook_ruleset(whole.ruleset, &(StrewCookOptions){true, 5, 1, true, i % 8 - 4, .tile_z = i / 8 - 4});
        assert_part_of(&tile, &whole, 1e-4);
        count += tile.count;
        cooked_free(&tile);
    }
    assert_int_equal(count, whole.count);
    uint8_t blob[256];
    const size_t size = strew_level_blob(whole.level, blob, sizeof blob);
    StrewLevel *opened = strew_cook_blob(whole.ruleset, blob, size, NULL, NULL);
    assert_non_null(opened);
    assert_true(strew_level_hash(opened) == strew_level_hash(whole.level));
    strew_level_free(opened);
    cooked_free(&whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_retained_cook_follows_each_change),
                                       cmocka_unit_test(tiles_and_a_blob_give_the_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
