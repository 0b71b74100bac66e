/* Every example and every ruleset that the manual shows. */
#include "base/files/file.h"
#include "tests/arena_fixture.h"
#include "tests/support/cooking.h"
#include "tests/support/files.h"

#include <inttypes.h>

#define EXAMPLES STREW_SOURCE_FOLDER "/examples/"

static Names list_examples(bool with_kits) {
    Names all = {0}, examples = {0};
    strewi_folder_list(arena, EXAMPLES, &all);
    for (int i = 0; i < all.count; i++) {
        if (strcmp(strewi_path_extension(all.items[i]), ".jsonc") != 0 || strstr(all.items[i], ".edits."))
            continue;
        const char *text = must_read(strewi_format(arena, EXAMPLES "%s", all.items[i]), NULL);
        if ((strstr(text, ".kit.jsonc") || strstr(text, "$kits")) == with_kits)
            PUSH(arena, examples, all.items[i]);
    }
    assert_true(examples.count > 0);
    return examples;
}

/* Tiles are made small enough to cut through rooms, walls and halos. */
static void assert_tiles_are_the_whole(const char *path, const Cooked *whole) {
    double min[2] = {INFINITY, INFINITY}, max[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < 2 * whole->count; i++) {
        min[i & 1] = fmin(min[i & 1], whole->placed[i / 2].position[i & 1 ? 2 : 0]);
        max[i & 1] = fmax(max[i & 1], whole->placed[i / 2].position[i & 1 ? 2 : 0]);
    }
    int size = (int)(fmax(max[0] - min[0], max[1] - min[1]) / 2.3) + 1, count = 0;
    StrewRuleset *ruleset =
        strew_load_file(path, &(StrewLoadOptions){(const char *[]){strewi_format(arena, "tile=%d", size)}, 1}, NULL);
    /* The chunks of ground and paving follow the tiles. */
    Cooked chunked = cook_ruleset(ruleset, NULL);
    whole = &chunked;
    for (int z = (int)floor(min[1] / size - 0.2); z <= (int)floor(max[1] / size + 0.2); z++)
        for (int x = (int)floor(min[0] / size - 0.2); x <= (int)floor(max[0] / size + 0.2); x++) {
            Cooked tile = cook_ruleset(ruleset, &(StrewCookOptions){.has_tile = true, .tile_x = x, .tile_z = z});
            for (int i = 0; i < tile.count; i++)
                if (!cooked_find(whole, tile.placed[i].key) ||
                    !placed_same(&tile.placed[i], cooked_find(whole, tile.placed[i].key), 1e-3))
                    fail_msg("%s: tile %d,%d differs in rule %s", path, x, z, tile.placed[i].rule);
            count += tile.count;
            cooked_free(&tile);
        }
    assert_int_equal(count, whole->count);
    cooked_free(&chunked);
    strew_ruleset_free(ruleset);
}

static void check_examples(bool with_kits) {
    const char *hashes = must_read(EXAMPLES "hashes.txt", NULL);
    Names examples = list_examples(with_kits);
    for (int i = 0; i < examples.count; i++) {
        const char *path = strewi_format(arena, EXAMPLES "%s", examples.items[i]);
        Cooked cooked = cook_file(path, NULL, NULL);
        const char *line =
            strewi_format(arena, "%016" PRIx64 "  %s", strew_level_hash(cooked.level), examples.items[i]);
        if (!strstr(hashes, line))
            fail_msg("examples/hashes.txt lacks \"%s\"; if users gain by this change, run scripts/hashes and say so in "
                     "CHANGELOG.md",
                     line);
        assert_string_equal(cooked.messages, "");
        assert_tiles_are_the_whole(path, &cooked);
        cooked_free(&cooked);
    }
}

static void greybox_examples_keep_their_levels_whole_and_in_tiles(void **state) {
    (void)state;
    check_examples(false);
}

static void kit_examples_keep_their_levels_whole_and_in_tiles(void **state) {
    (void)state;
    skip_without_shared();
    check_examples(true);
}

/* A block is a whole ruleset if it has a format version and rules. One that sizes its tiles may have no end. */
static int cook_blocks(const char *page, char *text) {
    int count = 0;
    for (char *end; (text = strstr(text, "```jsonc")) && (end = strstr(text += 8, "```")); text = end + 3) {
        *end = '\0';
        if (!strstr(text, "\"strew\": 1") || !strstr(text, "\"rules\""))
            continue;
        StrewDiagnostics *list = strew_diagnostics_create();
        StrewRuleset *ruleset = strew_load_memory(text, strlen(text), page, NULL, list);
        bool in_tiles = strstr(text, "\n  \"tile\": ") != NULL;
        for (int seed = 0; seed < 5; seed++)
            strew_level_free(strew_cook(
                ruleset, &(StrewCookOptions){.has_seed = seed > 0, .seed = seed, .has_tile = in_tiles}, list));
        if (strew_diagnostic_count(list))
            fail_msg("%s", strew_diagnostic(list, 0).text);
        strew_ruleset_free(ruleset);
        strew_diagnostics_free(list);
        count++;
    }
    return count;
}

static void check_links(const char *page, const char *text) {
    for (; (text = strstr(text, "](")); text += 2) {
        const char *path = strewi_path_join(arena, strewi_path_folder(arena, page),
                                            strewi_copy(arena, text + 2, strcspn(text + 2, "#)")));
        if (text[2] != '#' && strncmp(text + 2, "http", 4) != 0 && !strewi_file_exists(arena, path))
            fail_msg("%s links to %s, which is missing", page, path);
    }
}

static void the_manual_cooks_and_its_links_lead_somewhere(void **state) {
    (void)state;
    Names pages = {0};
    strewi_folder_list(arena, STREW_SOURCE_FOLDER "/docs", &pages);
    PUSH(arena, pages, "../README.md");
    int count = 0;
    for (int i = 0; i < pages.count; i++) {
        const char *page = strewi_format(arena, STREW_SOURCE_FOLDER "/docs/%s", pages.items[i]);
        if (strcmp(strewi_path_extension(page), ".md") != 0)
            continue;
        check_links(page, must_read(page, NULL));
        count += cook_blocks(page, must_read(page, NULL));
    }
    assert_true(count >= 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(greybox_examples_keep_their_levels_whole_and_in_tiles),
        TEST(kit_examples_keep_their_levels_whole_and_in_tiles),
        TEST(the_manual_cooks_and_its_links_lead_somewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
