/* Formulas in random rulesets: tiles are the whole, threads agree, and `why` answers. STREW_FIRST_SEED and STREW_SEEDS
 * pick other rulesets than the quick share. */
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/support/random_levels.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

enum { QUICK_SHARE = 14 };

static void require(const RandomLevel *level, int seed, bool holds, const char *what, const char *detail) {
    if (holds)
        return;
    RandomLevel saved = *level;
    restore_quotes(saved.text);
    must_write_text(STREW_SCRATCH_FOLDER "/mixtures_failure.txt", saved.text);
    fail_msg("seed %d: %s: %s", seed, what, detail);
}

static void check_tiles(const RandomLevel *level, int seed, const Cooked *whole, double size) {
    int min[2] = {0}, max[2] = {0}, count = 0;
    for (int i = 0; i < 2 * whole->count; i++) {
        const int tile = (int)floor(whole->placed[i / 2].position[i % 2 ? 2 : 0] / size);
        min[i % 2] = tile < min[i % 2] ? tile : min[i % 2];
        max[i % 2] = tile > max[i % 2] ? tile : max[i % 2];
    }
    for (int x = min[0] - 1; x <= max[0] + 1; x++)
        for (int z = min[1] - 1; z <= max[1] + 1; z++) {
            Cooked tile = cook_ruleset(whole->ruleset, &(StrewCookOptions){true, seed, 1, true, x, .tile_z = z});
            for (const Placed *placed = tile.placed; placed < tile.placed + tile.count; placed++) {
                const Placed *other = cooked_find(whole, placed->key);
                if (other && placed_same(placed, other, 1e-4))
                    continue;
                char detail[200];
                snprintf(detail, sizeof detail, "%016" PRIx64 " of %s in %d,%d", placed->key, placed->rule, x, z);
                require(level, seed, false, "a tile differs from the whole", detail);
            }
            count += tile.count;
            cooked_free(&tile);
        }
    require(level, seed, count == whole->count, "the tiles lack a part of the whole", "");
}

static void check_why(const RandomLevel *level, int seed, const Cooked *whole) {
    for (int i = 0; i < whole->count; i += 1 + whole->count / 3) {
        char key[20];
        snprintf(key, sizeof key, "%016" PRIx64, whole->placed[i].key);
        char *text = strew_why(whole->ruleset, &(StrewCookOptions){true, seed, .threads = 1}, key, false, NULL);
        require(level, seed, text && strstr(text, whole->placed[i].rule), "why does not know", key);
        strew_text_free(text);
    }
}

static int setting(const char *name, int otherwise) {
    const char *written = getenv(name);
    return written ? (int)strtol(written, NULL, 10) : otherwise;
}

static void any_mix_of_formulas_cooks_alike_in_tiles_and_threads(void **state) {
    (void)state;
    const int first = setting("STREW_FIRST_SEED", 0), count = setting("STREW_SEEDS", QUICK_SHARE);
    int levels = 0;
    for (int seed = first; seed < first + count; seed++) {
        static RandomLevel level;
        Dice dice = {(uint64_t)seed};
        (seed % 2 ? random_town : random_level)(&dice, "no-such.edits.jsonc", &level);
        Cooked plain = try_cook(&(StrewCookOptions){true, seed, .threads = 1}, "%s", level.text);
        random_formulas_add(&dice, &level);
        Cooked whole = try_cook(&(StrewCookOptions){true, seed, .threads = 1}, "%s", level.text);
        require(&level, seed, whole.ruleset || !plain.ruleset, "it does not load", whole.messages);
        if (whole.level) {
            Cooked shared = cook_ruleset(whole.ruleset, &(StrewCookOptions){true, seed, .threads = 3});
            require(&level, seed, strew_level_hash(shared.level) == strew_level_hash(whole.level), "threads differ",
                    "");
            check_tiles(&level, seed, &whole, seed % 2 ? 40 : 12);
            check_why(&level, seed, &whole);
            cooked_free(&shared);
            levels++;
        }
        cooked_free(&whole);
        cooked_free(&plain);
    }
    print_message("%d of %d rulesets cook\n", levels, count);
    assert_true(levels >= count * 3 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_mix_of_formulas_cooks_alike_in_tiles_and_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
