/* Floors, walls and corners of the grid: closed, and turned the right way. */
#include "tests/support/walls.h"
#include "tests/test.h"

#define PIECES                                                                                                         \
    "'A': {'kind': 'wall', 'size': [1.3, 4, 0.2], 'variants': ['A', 'C']}, 'B': {'kind': 'wall', 'size': [0.7, 4, "    \
    "0.2]}, 'C': {'kind': 'wall', 'size': [2.9, 4, 0.2]}"

static void every_wall_is_covered_once(void **state) {
    (void)state;
    static const char *const rules[] = {
        "'w': {'on': 'wall', 'pattern': '[A-B]2<A*>'}",
        "'w': {'on': 'wall', 'pattern': ['<A>[C]<B>', '<B>'], 'symmetric': true}",
        "'w': {'on': 'wall', 'pattern': '<C-A>', 'fit': 'whole', 'filler': 'B'}",
        "'w': {'on': 'wall', 'place': 'A*'}, 'near': {'on': 'wall', 'pattern': '<C>', 'where': {'steps': [0, 9]}},"
        "'some': {'on': 'wall', 'pattern': '<B>', 'chance': 0.3}, 'two': {'on': 'wall', 'pattern': '<B-C>', 'count': "
        "2, 'at': [0]},"
        "'swaps': {'on': 'face', 'place': 'C', 'chance': 0.3}"};
    for (int seed = 0; seed < 16; seed++) {
        int sides = 1 + seed / 8;
        Cooked cooked = cook_text(seed,
                                  "{'defaults': {'sides': %d}, 'layout': {'type': 'maze', 'cells': [7, 5], 'loops': "
                                  "0.2, 'walls': '%s'}, 'entities': {" PIECES "}, 'rules': {%s}}",
                                  sides, seed & 4 ? "blocks" : "thin", rules[seed & 3]);
        assert_closed(&cooked, 2, 0, sides == 1 || seed & 4);
        cooked_free(&cooked);
    }
}

static void a_run_reads_left_to_right_from_its_front(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, "{'layout': {'type': 'drawn', 'map': ['..', '..']}, 'entities': {" PIECES
                                 "}, 'rules': {'w': {'on': 'wall', 'pattern': '[B]<A>'}}}");
    static const double lefts[4][2] = {{0.35, 0}, {8, 0.35}, {7.65, 8}, {0, 7.65}};
    int found = 0;
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        for (int i = 0; i < 4 && strcmp(placed->entity, "B") == 0; i++)
            found |= (fabs(placed->position[0] - lefts[i][0]) + fabs(placed->position[2] - lefts[i][1]) < 1e-4) << i;
    assert_int_equal(found, 15);
    cooked_free(&cooked);
}

/* The sides that a placed piece has open, from those that it was modelled with. */
static int turned_sides(const Placed *placed, const char *open) {
    int mask = 0;
    for (; *open; open++) {
        double point[3];
        placed_point(placed, (*open == 'E') - (*open == 'W'), 0, (*open == 'S') - (*open == 'N'), point);
        double x = point[0] - placed->position[0], z = point[2] - placed->position[2];
        mask |= z < -0.9 ? STREW_NORTH : x > 0.9 ? STREW_EAST : z > 0.9 ? STREW_SOUTH : x < -0.9 ? STREW_WEST : 16;
    }
    return mask;
}

/* Each is named for its open sides. Those with no `open` have the defaults. */
#define TILES                                                                                                          \
    "'S': {}, 'NS': {}, 'ES': {}, 'ESW': {}, 'NESW': {}, 'W': {'open': 'W'}, 'EW': {'open': 'EW'}, 'NW': {'open': "    \
    "'NW'}, 'NES': {'open': 'NES'}, 'bend': {'variants': ['ES', 'NW']}"

static void tiles_are_turned_to_their_cells(void **state) {
    (void)state;
    for (int seed = 0; seed < 6; seed++) {
        Cooked cooked = cook_text(
            seed,
            "{'defaults': {'kind': 'floor'}, 'layout': {'type': 'maze', 'cells': 12, 'loops': 0.3}, 'entities': {" TILES
            "}, 'rules': {'tiles': {'on': '%s', 'place': %s}}}",
            seed & 2 ? "ceiling" : "floor",
            seed & 1 ? "{'U': 'S', 'I': 'NS', 'L': 'ES', 'T': 'ESW', 'X': 'NESW'}"
                     : "{'U': 'W', 'I': 'EW', 'L': 'bend', 'T': 'NES', 'X': 'NESW'}");
        assert_int_equal(cooked.count, 144);
        for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++) {
            int cell = (int)(placed->position[2] / 4) * 12 + (int)(placed->position[0] / 4);
            assert_int_equal(turned_sides(placed, placed->entity), strew_layout(cooked.level).cells[cell] & 15);
            assert_near(placed->position[1], seed & 2 ? 4 : 0, 0);
        }
        cooked_free(&cooked);
    }
}

static void a_missing_shape_is_an_error_unless_one_stands_in(void **state) {
    (void)state;
#define CORRIDOR                                                                                                       \
    "{'defaults': {'kind': 'floor'}, 'layout': {'type': 'drawn', 'map': ['...']}, 'entities': {" TILES                 \
    "}, 'rules': {'tiles': {'on': 'floor', 'place': {'I': 'NS'%s}}}}"
    assert_refused("cell 0,0 needs a piece of shape U", CORRIDOR, "");
    Cooked cooked = cook_text(0, CORRIDOR, ", 'U': 'EW'");
    assert_int_equal(cooked.count, 3);
    for (int i = 0; i < cooked.count; i++)
        assert_int_equal(turned_sides(&cooked.placed[i], cooked.placed[i].entity), STREW_EAST | STREW_WEST);
    cooked_free(&cooked);
}

static void corner_pieces_point_along_their_walls(void **state) {
    (void)state;
    for (int seed = 0; seed < 6; seed++) {
        Cooked cooked = cook_text(
            seed,
            "{'layout': {'type': 'maze', 'cells': 9, 'loops': 0.2, 'walls': '%s'}, 'defaults': {'kind': 'cap', 'size': "
            "[0.1, 0.1, 0.1]},"
            "'entities': {" TILES
            ", 'Wall': {'kind': 'wall', 'size': [4, 4, 0.2]}}, 'rules': {'w': {'on': 'wall', 'place': 'Wall'},"
            "'caps': {'on': 'corner', 'place': {'end': 'W', 'outer': 'ES', 'inner': 'NW', 'T': 'NES', 'X': 'NESW'}}}}",
            seed & 1 ? "blocks" : "thin");
        int corners = 0;
        for (int i = 0; i < 100; i++) {
            int column = i % 10, row = i / 10;
            double x = column * 4.0, z = row * 4.0;
            int arms = pieces_at(&cooked, x, 2, z - 1, -1) | pieces_at(&cooked, x + 1, 2, z, -1) << 1 |
                       pieces_at(&cooked, x, 2, z + 1, -1) << 2 | pieces_at(&cooked, x - 1, 2, z, -1) << 3;
            corners += arms != 0 && arms != 5 && arms != 10;
            for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
                if (placed->position[0] == x && placed->position[2] == z)
                    assert_int_equal(turned_sides(placed, placed->entity), arms);
        }
        assert_int_equal(cooked_count(&cooked, "caps", NULL), corners);
        cooked_free(&cooked);
    }
}

static void caps_trim_their_runs(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, "{'layout': {'type': 'drawn', 'map': ['...']}, 'entities': {" PIECES
                     ", 'post': {'kind': 'cap', 'trim': 0.5}},"
                     "'rules': {'w': {'on': 'wall', 'place': 'A'}, 'posts': {'on': 'corner', 'place': 'post'}}}");
    for (int i = 0; i < 4; i++) {
        assert_int_equal(pieces_at(&cooked, i & 1 ? 11.51 : 0.49, 1, i & 2 ? 4 : 0, -1), 0);
        assert_int_equal(pieces_at(&cooked, i & 1 ? 11.49 : 0.51, 1, i & 2 ? 4 : 0, -1), 1);
    }
    cooked_free(&cooked);
}

static void a_site_holds_one_structural_piece(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, "{'defaults': {'kind': 'floor'}, 'layout': {'type': 'maze', 'cells': 10}, 'entities': "
                                 "{'plain': {}, 'worn': {}, 'end': {}, 'big': {'cells': [2, 1]}},"
                                 "'rules': {'a': {'on': 'floor', 'place': 'plain'}, 'b': {'on': 'floor', 'place': "
                                 "'worn', 'chance': 0.3, 'priority': 1},"
                                 "'c': {'on': 'floor', 'place': 'end', 'where': {'topology': 'U'}}, 'd': {'on': "
                                 "'floor', 'place': 'big', 'count': 5}}}");
    assert_int_equal(cooked.count, 100 - 5);
    assert_true(cooked_count(&cooked, NULL, "worn") > 10 && cooked_count(&cooked, NULL, "end") > 0);
    cooked_free(&cooked);
}

static void anchors_and_every_count_in_reading_order(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, "{'grid': {'cell': 2}, 'layout': {'type': 'drawn', 'map': ['#...', '....']}, 'entities': {'pot': {}},"
           "'rules': {'at': {'on': 'floor', 'place': 'pot', 'at': [3, -1]}, 'every': {'on': 'floor', 'place': 'pot', "
           "'every': [3, 1]}}}");
    int at = 0, every = 0;
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        *(placed->rule[0] == 'a' ? &at : &every) |=
            1 << ((int)placed->position[2] / 2 * 4 + (int)placed->position[0] / 2);
    assert_int_equal(at, 1 << 4 | 1 << 7);
    assert_int_equal(every, 1 << 2 | 1 << 5);
    cooked_free(&cooked);
}

static void mirrors_come_out_on_x(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, "{'layout': {'type': 'drawn', 'map': ['.']}, 'entities': {'arm': {}, 'pair': "
                                 "{'parts': [{'place': 'arm', 'offset': [1, 0, 2], 'yaw': 30, 'scale': [1, 2, 3]}]}},"
                                 "'rules': {'it': {'on': 'floor', 'place': 'pair', 'scale': [1, 1, -1]}}}");
    double point[3];
    assert_int_equal(cooked.count, 1);
    assert_true(strew_batch(cooked.level, 0).mirrored && cooked.placed->scale[0] < 0 && cooked.placed->scale[2] > 0);
    placed_point(cooked.placed, 1, 1, 1, point);
    assert_near(point[0], 2 + 1 + sqrt(3) / 2 + 1.5, 1e-5);
    assert_near(point[1], 2, 1e-5);
    assert_near(point[2], 2 - (2 - 0.5 + 3 * sqrt(3) / 2), 1e-5);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_wall_is_covered_once),
        cmocka_unit_test(a_run_reads_left_to_right_from_its_front),
        cmocka_unit_test(tiles_are_turned_to_their_cells),
        cmocka_unit_test(a_missing_shape_is_an_error_unless_one_stands_in),
        cmocka_unit_test(corner_pieces_point_along_their_walls),
        cmocka_unit_test(caps_trim_their_runs),
        cmocka_unit_test(a_site_holds_one_structural_piece),
        cmocka_unit_test(anchors_and_every_count_in_reading_order),
        cmocka_unit_test(mirrors_come_out_on_x),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
