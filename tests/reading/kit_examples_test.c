/* The kit descriptions under examples/kits, and the examples that are built from them. */
#include "base/files/file.h"
#include "tests/arena_fixture.h"
#include "tests/support/cooking.h"

enum { SEEDS = 10, BUILDINGS = 12 };
#define EXAMPLES STREW_SOURCE_FOLDER "/examples/"

static Cooked cook_example(const char *name, const char *set, int seed) {
    return cook_file(strewi_format(arena, EXAMPLES "%s", name), set,
                     &(StrewCookOptions){.has_seed = true, .seed = seed});
}

static void every_kit_description_loads(void **state) {
    (void)state;
    skip_without_shared();
    Names names = {0};
    strewi_folder_list(arena, EXAMPLES "kits", &names);
    int count = 0;
    for (int i = 0; i < names.count; i++) {
        if (!strstr(names.items[i], ".kit.jsonc"))
            continue;
        Cooked cooked = cook_example(strewi_format(arena, "kits/%s", names.items[i]), NULL, 0);
        count += strew_entity_count(cooked.level) > 0;
        cooked_free(&cooked);
    }
    assert_true(count >= 7);
}

static void the_dungeon_has_its_doors_and_chests(void **state) {
    (void)state;
    skip_without_shared();
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_example("dungeon.jsonc", NULL, seed);
        assert_int_equal(cooked_count(&cooked, "floors", NULL) + cooked_count(&cooked, "boards", NULL), 12 * 9);
        assert_true(cooked_count(&cooked, "doors", "leaf") == 2 && cooked_count(&cooked, "chests", NULL) == 2);
        cooked_free(&cooked);
    }
}

/* The sides that each tile is modelled open on, as the kits' files have them. */
static void road_tiles_meet_their_neighbours_in_either_kit(void **state) {
    (void)state;
    skip_without_shared();
    static const char *const sets[] = {NULL, "include=[\"" EXAMPLES "kits/kaykit-city.kit.jsonc\"]"};
    static const struct {
        const char *entity, *open[2];
    } tiles[] = {{"road", {"EW", "NS"}},  {"zebra", {"EW", "NS"}},          {"bend", {"WS", "ES"}},
                 {"tee", {"EWS", "NSE"}}, {"crossroads", {"NESW", "NESW"}}, {"dead_end", {"E", "S"}}};
    for (int run = 0; run < SEEDS; run++) {
        Cooked cooked = cook_example("roads.jsonc", sets[run % 2], run);
        StrewLayout layout = strew_layout(cooked.level);
        for (const Placed *tile = cooked.placed; tile < cooked.placed + cooked.count; tile++)
            for (int i = 0; i < COUNT_OF(tiles); i++) {
                if (strcmp(tile->entity, tiles[i].entity) != 0)
                    continue;
                int open = 0, cell = (int)(tile->position[2] / 8) * layout.width + (int)(tile->position[0] / 8);
                for (const char *side = tiles[i].open[run % 2]; *side; side++) {
                    double at[3];
                    placed_point(tile, (*side == 'E') - (*side == 'W'), 0, (*side == 'S') - (*side == 'N'), at);
                    double x = at[0] - tile->position[0], z = at[2] - tile->position[2];
                    open |= x > 1 ? STREW_EAST : x < -1 ? STREW_WEST : z > 1 ? STREW_SOUTH : STREW_NORTH;
                }
                assert_int_equal(open, layout.cells[cell] & 15);
            }
        assert_int_equal(cooked_count(&cooked, "roads", NULL) + cooked_count(&cooked, "lawns", NULL), 15 * 11);
        cooked_free(&cooked);
    }
}

static void more_lit_windows_only_add_to_the_district(void **state) {
    (void)state;
    skip_without_shared();
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked dim = cook_example("district.jsonc", NULL, seed),
               bright = cook_example("district.jsonc", "params.lit=0.4", seed);
        assert_int_equal(cooked_count(&dim, "entrances", "Entrance"), BUILDINGS);
        assert_between(cooked_count(&dim, "escapes", NULL), BUILDINGS * 4, BUILDINGS * 8);
        assert_true(bright.count > dim.count);
        for (const Placed *old = dim.placed; old < dim.placed + dim.count; old++) {
            const Placed *kept = cooked_find(&bright, old->key);
            assert_true(kept && placed_same(old, kept, 0));
        }
        cooked_free(&dim);
        cooked_free(&bright);
    }
}

/* In the kit's files, a panel's decorated side is towards its origin, 0.45 from the panel. */
static void village_walls_face_outwards_under_whole_roofs(void **state) {
    (void)state;
    skip_without_shared();
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_example("village.jsonc", NULL, seed);
        StrewLayout layout = strew_layout(cooked.level);
        int solid = 0;
        for (int cell = 0; cell < layout.width * layout.depth; cell++)
            solid += layout.cells[cell] == STREW_SOLID;
        assert_int_equal(cooked_count(&cooked, "roofs", NULL), solid);
        assert_int_equal(cooked_count(&cooked, "bridges", NULL), 2);
        for (const Placed *wall = cooked.placed; wall < cooked.placed + cooked.count; wall++)
            for (int inside = 0; inside < 2 && !strcmp(wall->rule, "houses"); inside++) {
                double at[3];
                placed_point(wall, -0.45 * inside, 0, 0, at);
                assert_true(layout.cells[(int)(at[2] / 3) * layout.width + (int)(at[0] / 3)] &
                            (inside ? STREW_SOLID : STREW_OPEN));
            }
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_kit_description_loads), TEST(the_dungeon_has_its_doors_and_chests),
                                       TEST(road_tiles_meet_their_neighbours_in_either_kit),
                                       TEST(more_lit_windows_only_add_to_the_district),
                                       TEST(village_walls_face_outwards_under_whole_roofs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
