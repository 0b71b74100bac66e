/* Stacks, overrides, extras and roofs. */
#include "tests/support/walls.h"
#include "tests/test.h"

#define KIT                                                                                                            \
    "'Base': {'kind': 'wall', 'size': [3, 0.6, 0.3]}, 'Panel': {'kind': 'wall', 'size': [1.5, 2.9, 0.3]},"             \
    "'Window': {'kind': 'wall', 'size': [3, 2.9, 0.3], 'variants': {'Window': 1, 'Boarded': 1}}, 'Boarded': {'kind': " \
    "'wall', 'size': [3, 2.9, 0.3]},"                                                                                  \
    "'Balcony': {'kind': 'wall', 'size': [3, 2.9, 2]}, 'Blank': {'kind': 'wall', 'size': [3, 2.9, 0.3]}, 'Door': "     \
    "{'kind': 'wall', 'size': [3, 2.9, 0.3]},"                                                                         \
    "'Stair': {'kind': 'wall', 'size': [3, 2.9, 0.3]}, 'quoin': {'kind': 'cap', 'size': [0.4, 2.9, 0.4]}, 'nook': "    \
    "{'kind': 'cap', 'size': [0.4, 2.9, 0.4]},"                                                                        \
    "'Plinth': {'kind': 'storey', 'pattern': '<Base>'}, 'Flats': {'kind': 'storey', 'pattern': "                       \
    "'[Panel]<Window*>[Panel]'},"                                                                                      \
    "'Balconies': {'kind': 'storey', 'pattern': '<Balcony>'}, 'Plain': {'kind': 'storey', 'pattern': '<Window*>', "    \
    "'party': '<Blank>', 'cap': {'outer': 'quoin', 'inner': 'nook'}},"                                                 \
    "'roof': {'kind': 'floor'}, 'glow': {'kind': 'light'}"
#define STREET(rows, more, rules)                                                                                      \
    "{'grid': {'cell': 3}, 'layout': {'type': 'drawn', 'map': [" rows "]" more "}, 'entities': {" KIT                  \
    "}, 'rules': {" rules "}}"

static void walls_of_every_length_close_on_every_storey(void **state) {
    (void)state;
    char open[43] = "..", solid[43] = ".";
    for (int bays = 1; bays <= 40; bays++) {
        open[bays + 1] = solid[bays + 1] = '.';
        solid[bays] = '#';
        Cooked cooked = cook_text(
            bays,
            STREET("'%s', '%s', '%s'", "", "'w': {'on': 'wall', 'stack': '[Plinth]<Flats-Balconies>', 'height': 9.3}"),
            open, solid, open);
        for (int storey = 0; storey < 4; storey++)
            assert_closed(&cooked, storey ? storey * 2.9 : 0.3, 0, true);
        assert_int_equal(pieces_at(&cooked, 4, 9.31, 3, -1), 0);
        cooked_free(&cooked);
    }
}

#define THREE "'.........', '.aa.##.#.', '.bb.##.#.', '.........'"
#define LETTERS ", 'legend': {'a': {'cell': 'solid'}, 'b': {'cell': 'solid'}}"

static void raising_one_building_changes_no_other(void **state) {
    (void)state;
#define RAISED                                                                                                         \
    STREET(THREE, LETTERS ", 'buildings': {'4,1': %d}",                                                                \
           "'w': {'on': 'wall', 'stack': '[Plinth]<Plain>', 'storeys': [3, 9]}, 'roofs': {'on': 'block', 'place': "    \
           "'roof'}, 'lit': {'on': 'face', 'place': 'glow', 'chance': 0.3}")
    for (int seed = 0; seed < 6; seed++) {
        Cooked low = cook_text(seed, RAISED, 4), high = cook_text(seed, RAISED, 6);
        for (const Placed *placed = high.placed; placed < high.placed + high.count; placed++) {
            const Placed *before = cooked_find(&low, placed->key);
            bool above = placed->position[0] > 11.9 && placed->position[0] < 18.1 && placed->position[1] > 9.2 &&
                         placed->position[2] > 1 && placed->position[2] < 11;
            assert_true(above || (before && placed_same(before, placed, 0)));
        }
        assert_int_equal(cooked_count(&high, "w", NULL) - cooked_count(&low, "w", NULL), 2 * (8 + 4));
        cooked_free(&low);
        cooked_free(&high);
    }
}

static void party_walls_are_blank_up_to_the_lower_roof(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, STREET(THREE, LETTERS ", 'buildings': {'a': 5, 'b': 2}",
                  "'w': {'on': 'wall', 'stack': '<Plain>', 'storeys': 1}, 'roofs': {'on': 'block', 'place': 'roof'}"));
    assert_int_equal(cooked_count(&cooked, NULL, "Blank"), 2 * 2);
    int quoins = 0;
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++) {
        bool on_party_line =
            fabs(placed->position[2] - 6) < 1e-4 && placed->position[0] > 2 && placed->position[0] < 10;
        if (strcmp(placed->entity, "Blank") == 0)
            assert_true(on_party_line && placed->position[1] < 5.7);
        if (on_party_line && strcmp(placed->entity, "quoin") == 0) {
            assert_between(placed->position[1], 5.79, 11.7);
            quoins++;
        }
        if (strcmp(placed->entity, "roof") == 0 && placed->position[0] < 9)
            assert_near(placed->position[1], placed->position[2] < 6 ? 14.5 : 5.8, 1e-4);
    }
    assert_int_equal(quoins, 2 * 3);
    for (int storey = 0; storey < 6; storey++) {
        assert_int_equal(pieces_at(&cooked, 4, storey * 2.9 + 1, 6, 2), storey < 5);
        assert_int_equal(pieces_at(&cooked, 4, storey * 2.9 + 1, 6, 0), 0);
    }
    cooked_free(&cooked);
}

static void no_two_balconies_meet_in_an_inner_corner(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, STREET("'#####', '#...#', '#...#', '#...#', '#####'", "",
                                        "'w': {'on': 'wall', 'stack': '[Plain]<Balconies>', 'storeys': 3}"));
    for (int corner = 0; corner < 4; corner++)
        assert_int_equal(pieces_at(&cooked, corner & 1 ? 11.5 : 3.5, 4, corner & 2 ? 11.5 : 3.5, -1), 1);
    assert_int_equal(cooked_count(&cooked, NULL, "Balcony"), 2 * 4 * 2);
    assert_int_equal(cooked_count(&cooked, NULL, "nook"), 4);
    assert_closed(&cooked, 4, 0, true);
    cooked_free(&cooked);
}

#define BLOCK(rules)                                                                                                   \
    STREET("'%s', '%s', '%s'", "",                                                                                     \
           "'w': {'on': 'wall', 'stack': '[Plinth]<Plain>', 'storeys': 5, 'where': {'behind': 'block'}}, " rules)

static void lengthening_a_wall_keeps_its_overrides(void **state) {
    (void)state;
#define OVERRIDES                                                                                                      \
    BLOCK("'door': {'on': 'face', 'place': 'Door', 'at': ['2,2/N']}, 'stairs': {'on': 'face', 'stack': "               \
          "'[Base-Door]<Stair>', 'same': 'column', 'at': ['3,2/N']}")
    Cooked shorter = cook_text(0, OVERRIDES, "......", ".####.", "......"),
           longer = cook_text(0, OVERRIDES, ".........", ".#######.", ".........");
    Cooked plain = cook_text(0, BLOCK(""), "......", ".####.", "......");
    assert_int_equal(cooked_count(&shorter, "door", NULL), 1);
    assert_int_equal(cooked_count(&shorter, "stairs", "Stair"), 3);
    assert_int_equal(shorter.count, plain.count);
    for (const Placed *placed = shorter.placed; placed < shorter.placed + shorter.count; placed++) {
        const Placed *other = cooked_find(placed->rule[0] == 'w' ? &plain : &longer, placed->key);
        assert_true(other && placed_same(placed, other, 0));
        if (strcmp(placed->entity, "Door") == 0)
            assert_true(fabs(placed->position[1] - 0.6) < 1e-4 &&
                        placed->position[0] == (placed->rule[0] == 'd' ? 7.5 : 10.5));
    }
    for (int i = 0; i < 4 * 5; i++)
        assert_int_equal(pieces_at(&shorter, 4 + i % 4 * 3, 0.3 + (i >> 2) * 2.9, 6, 2), 1);
    cooked_free(&shorter);
    cooked_free(&longer);
    cooked_free(&plain);
}

static void random_columns_stay_closed(void **state) {
    (void)state;
    for (int seed = 0; seed < 8; seed++) {
        Cooked cooked = cook_text(
            seed, "{'grid': {'cell': 6}, 'layout': {'type': 'maze', 'cells': 7, 'walls': 'blocks'}, 'entities': {" KIT
                  "}, 'rules': {"
                  "'w': {'on': 'wall', 'stack': '<Flats>', 'storeys': 3}, 'stairs': {'on': 'face', 'stack': "
                  "'[Door]<Stair>', 'count': 9, 'where': {'entity': 'Window*'}}}}");
        assert_int_equal(cooked_count(&cooked, NULL, "Door"), 9);
        assert_int_equal(cooked_count(&cooked, NULL, "Stair"), 18);
        for (int storey = 0; storey < 3; storey++)
            assert_closed(&cooked, 1 + storey * 2.9, 0, true);
        cooked_free(&cooked);
    }
}

static void overrides_on_a_polygon_count_from_either_end(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, "{'shapes': {'tower': {'polygon': [[0, 0], [15, 0], [15, 9], [0, 9]]}}, 'entities': {" KIT "}, 'rules': {"
           "'w': {'on': 'wall', 'shape': 'tower', 'stack': '<Plain>', 'storeys': 2}, 'first': {'on': 'face', 'place': "
           "'Door', 'at': ['tower/2/0']},"
           "'last': {'on': 'face', 'place': 'Door', 'at': ['tower/2/-2/1']}}}");
    assert_int_equal(cooked_count(&cooked, NULL, "Door"), 2);
    assert_int_equal(cooked_count(&cooked, NULL, "quoin"), 8);
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        if (strcmp(placed->entity, "Door") == 0) {
            assert_near(placed->position[0], placed->rule[0] == 'f' ? 1.5 : 10.5, 1e-4);
            assert_near(placed->position[1], placed->rule[0] == 'f' ? 0 : 2.9, 1e-4);
            assert_near(placed->position[2], 9, 1e-4);
        }
    cooked_free(&cooked);
}

static void a_style_holds_for_its_group(void **state) {
    (void)state;
    static const char *const groups[] = {"column", "storey", "block"};
    for (int group = 0; group < 3; group++) {
        Cooked cooked = cook_text(2,
                                  STREET("'.............', '.#.#.#.#.#.#.', '.#.#.#.#.#.#.', '.............'", "",
                                         "'w': {'on': 'wall', 'stack': '<Window*>', 'storeys': 4, 'same': {'variant': "
                                         "'%s'}, 'where': {'behind': 'block'}}"),
                                  groups[group]);
        assert_between(cooked_count(&cooked, NULL, "Boarded"), 1, cooked.count - 1);
        for (const Placed *a = cooked.placed; a < cooked.placed + cooked.count; a++)
            for (const Placed *b = cooked.placed; b < a; b++) {
                bool one_block = (int)((a->position[0] - 1) / 6) == (int)((b->position[0] - 1) / 6);
                if (group == 0 ? a->position[0] == b->position[0] && a->position[2] == b->position[2]
                               : one_block && (group == 2 || a->position[1] == b->position[1]))
                    assert_string_equal(a->entity, b->entity);
            }
        cooked_free(&cooked);
    }
}

static void more_lit_windows_only_add(void **state) {
    (void)state;
#define LIT                                                                                                            \
    "{'grid': {'cell': 9}, 'layout': {'type': 'maze', 'cells': 9, 'walls': 'blocks'}, 'entities': {" KIT               \
    "}, 'rules': {'w': {'on': 'wall', 'stack': '<Flats>', 'storeys': 5, 'data': {'lit': {'chance': %s}, 'room': "      \
    "{'whole': [0, 3]}}},"                                                                                             \
    "'lights': {'on': 'placement', 'place': 'glow', 'where': {'entity': 'Window', 'data.lit': 1}, 'offset': [0, 1, "   \
    "0.5]}}}"
    Cooked dim = cook_text(1, LIT, "0.3"), bright = cook_text(1, LIT, "0.4");
    int lit = 0;
    for (const Placed *placed = dim.placed; placed < dim.placed + dim.count; placed++) {
        const Placed *other = cooked_find(&bright, placed->key);
        assert_true(other && other->data[0] >= placed->data[0] && other->data[1] == placed->data[1]);
        lit += strcmp(placed->entity, "Window") == 0 && placed->data[0] == 1;
    }
    assert_int_equal(cooked_count(&dim, "lights", NULL), lit);
    assert_near((double)lit / cooked_count(&dim, NULL, "Window"), 0.3, 0.06);
    assert_near((double)cooked_count(&bright, "lights", NULL) / cooked_count(&dim, NULL, "Window"), 0.4, 0.06);
    cooked_free(&dim);
    cooked_free(&bright);
}

static void faces_filter_by_storey_facing_length_and_topology(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0,
                  BLOCK("'top': {'on': 'face', 'place': 'glow', 'where': {'storey': -1, 'facing': 'S'}}, 'gable': "
                        "{'on': 'face', 'place': 'glow', 'where': {'length': [0, 4], 'storey': [1, 2]}},"
                        "'ends': {'on': 'face', 'place': 'glow', 'where': {'topology': 'corner', 'entity': 'Base'}}"),
                  "......", ".####.", "......");
    assert_int_equal(cooked_count(&cooked, "top", NULL), 4);
    assert_int_equal(cooked_count(&cooked, "gable", NULL), 4);
    assert_int_equal(cooked_count(&cooked, "ends", NULL), 6);
    cooked_free(&cooked);
}

static void storeys_switch_ceilings_and_themselves(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, "{'layout': {'type': 'drawn', 'map': ['..']}, 'entities': {" KIT
                                 ", 'Hall': {'kind': 'storey', 'pattern': '<Window>', 'ceiling': true}, 'Off': "
                                 "{'kind': 'storey', 'pattern': '<Door>', 'enabled': false}},"
                                 "'rules': {'w': {'on': 'wall', 'stack': '[Plinth-Off]<Hall-Flats>', 'storeys': 4}, "
                                 "'top': {'on': 'ceiling', 'place': 'roof'}}}");
    assert_int_equal(cooked_count(&cooked, NULL, "Door"), 0);
    assert_int_equal(cooked_count(&cooked, "top", NULL), 4);
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        if (placed->rule[0] == 't')
            assert_true(fabs(placed->position[1] - 3.5) < 1e-4 || fabs(placed->position[1] - 9.3) < 1e-4);
    cooked_free(&cooked);
}

static void roofs_are_tiled_from_eight_neighbours(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, "{'grid': {'cell': 1}, 'defaults': {'kind': 'floor'}, 'layout': {'type': 'drawn', 'map': "
                     "['#####.', '#####.', '#####.', '###...', '###...']},"
                     "'entities': {'hip': {}, 'slope': {}, 'valley': {}, 'ridge': {}, 'gable': {}, 'bend': {}},"
                     "'rules': {'roofs': {'on': 'block', 'rise': 1, 'place': {'outer': 'hip', 'side': 'slope', "
                     "'inner': 'valley', 'I': 'ridge', 'U': 'gable', 'L': 'bend'}}}}");
    static const char *const names[] = {"hip", "slope", "valley", "ridge", "gable", "bend"};
    static const int counts[] = {5, 10, 1, 2, 2, 1};
    for (int i = 0; i < 6; i++)
        assert_int_equal(cooked_count(&cooked, NULL, names[i]), counts[i]);
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++) {
        double low[3];
        placed_point(placed, -1, 0, -1, low);
        assert_near(placed->position[1], strchr("rgb", placed->entity[0]) != NULL, 0);
        /* A valley's missing neighbour is to its north-west as modelled. */
        if (placed->entity[0] == 'v')
            assert_true(fabs(low[0] - 3.5) < 1e-4 && fabs(low[2] - 3.5) < 1e-4);
    }
    cooked_free(&cooked);
}

#define ENDS_KIT                                                                                                       \
    "'Wall': {'kind': 'wall', 'size': [3, 3, 0.3]}, 'Oriel': {'kind': 'wall', 'size': [1.5, 3, 0.3]},"                 \
    "'Ground': {'kind': 'storey', 'pattern': '<Wall>'}, 'flag': {'size': [0.1, 0.1, 0.1], 'blocking': false},"         \
    "'Upper': {'kind': 'storey', 'pattern': '<Wall>', 'cap_pattern': '<Oriel>'}, 'lamp': {'kind': 'light'}"
#define ENDS_RULES(shape)                                                                                              \
    "'w': {'on': 'wall', 'stack': '[Ground]<Upper>', 'storeys': 2, 'where': {'behind': 'block'}" shape "},"            \
    "'flags': {'on': 'face', 'place': 'flag', 'where': {'topology': 'cap', 'storey': 0}},"                             \
    "'others': {'on': 'face', 'place': 'flag', 'where': {'topology': {'not': 'cap'}, 'storey': 0}},"                   \
    "'corners': {'on': 'face', 'place': 'flag', 'where': {'topology': 'corner', 'storey': 0}},"                        \
    "'mapped': {'on': 'face', 'place': {'cap': 'lamp', 'corner': 'flag'}, 'where': {'storey': 0}}"

/* Both buildings are an L, whose wings end at x = 15 and, two pieces wide, at z = 15. */
static void the_wings_of_a_building_end_in_caps(void **state) {
    (void)state;
    const char *const texts[] = {
        "{'grid': {'cell': 3}, 'layout': {'type': 'drawn', 'map': ['......', '.####.', '.##...', '.##...', '.##...', "
        "'......']}, 'entities': {" ENDS_KIT "}, 'rules': {" ENDS_RULES("") "}}",
        "{'shapes': {'l': {'polygon': [[3, 3], [15, 3], [15, 6], [9, 6], [9, 15], [3, 15]]}}, 'entities': {" ENDS_KIT
        "}, 'rules': {" ENDS_RULES(", 'shape': 'l'") "}}"};
    for (int i = 0; i < 2; i++) {
        Cooked cooked = cook_text(0, "%s", texts[i]);
        for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++) {
            bool is_at_end = placed->position[0] == 15 || placed->position[2] == 15;
            if (!strcmp(placed->rule, "flags") || !strcmp(placed->entity, "lamp") || !strcmp(placed->entity, "Oriel"))
                assert_true(is_at_end);
            if (!strcmp(placed->rule, "w") && is_at_end)
                assert_string_equal(placed->entity, placed->position[1] > 0 ? "Oriel" : "Wall");
        }
        assert_int_equal(cooked_count(&cooked, "flags", NULL), 3);
        assert_int_equal(cooked_count(&cooked, "others", NULL), 13);
        assert_int_equal(cooked_count(&cooked, "corners", NULL), 11);
        assert_int_equal(cooked_count(&cooked, "mapped", "lamp"), 3);
        assert_int_equal(cooked_count(&cooked, "w", "Oriel"), 6);
        cooked_free(&cooked);
    }
}

static void the_tips_of_a_maze_of_blocks_are_caps(void **state) {
    (void)state;
#define MAZE                                                                                                           \
    "{'grid': {'cell': %d}, 'layout': {%s}, 'entities': {" ENDS_KIT "}, 'rules': {'w': {'on': 'wall', 'pattern': "     \
    "'<Wall>'}, 'flags': {'on': 'face', 'place': 'flag', 'where': {'topology': 'cap', 'length': [0, 4], 'behind': "    \
    "'block'}}}}"
    for (int seed = 0; seed < 5; seed++) {
        Cooked blocks = cook_text(seed, MAZE, 3, "'type': 'maze', 'cells': [13, 13], 'walls': 'blocks', 'lot': 2");
        StrewLayout layout = strew_layout(blocks.level);
        int tips = 0;
        for (int cell = layout.width; cell < layout.width * (layout.depth - 1); cell++) {
            const uint8_t *at = layout.cells + cell;
            int open = !!(at[-1] & STREW_OPEN) + !!(at[1] & STREW_OPEN) + !!(at[-layout.width] & STREW_OPEN) +
                       !!(at[layout.width] & STREW_OPEN);
            tips += !(*at & STREW_OPEN) && open == 3;
        }
        assert_true(tips > 3);
        assert_int_equal(cooked_count(&blocks, "flags", NULL), tips);
        Cooked town = cook_text(seed, MAZE, 4, "'type': 'streets', 'cells': [6, 6], 'jitter': 0, 'outer': 2");
        layout = strew_layout(town.level);
        tips = 0;
        for (int cell = 0; cell < 30; cell++) {
            const int first = layout.cells[cell], across = cell % 6 < 5 ? layout.cells[cell + 7] : 0;
            tips +=
                !!(first & STREW_EAST) + !!(first & STREW_SOUTH) + !!(across & STREW_NORTH) + !!(across & STREW_WEST) ==
                3;
        }
        assert_true(tips > 3);
        assert_int_equal(cooked_count(&town, "flags", NULL), tips);
        cooked_free(&blocks);
        cooked_free(&town);
    }
}

static void assert_keys_differ(const Cooked *cooked) {
    for (int i = 1; i < cooked->count; i++)
        assert_true(cooked->placed[i].key != cooked->placed[i - 1].key);
}

/* Bay 40 of the ground floor and bay 40 of the next are 60 m apart. */
static void columns_on_a_long_wall_have_keys_of_their_own(void **state) {
    (void)state;
    const char *const selections[] = {"'chance': 0.3", "'chance': 0.3, 'where': {'entity': ['Window', 'Panel']}",
                                      "'at': ['s/0/40']"};
    for (int i = 0; i < 3; i++) {
        Cooked cooked =
            cook_text(1,
                      "{'tile': 40, 'shapes': {'s': {'polygon': [[0, 0], [900, 0], [0, 300]]}}, 'entities': "
                      "{" KIT "}, 'rules': {'w': {'on': 'wall', 'shape': 's', 'stack': '[Window*]<Panel>', "
                      "'storeys': 3}, 'shafts': {'on': 'face', 'stack': '<Stair>', %s}}}",
                      selections[i]);
        assert_keys_differ(&cooked);
        assert_between(cooked_count(&cooked, "shafts", NULL), i < 2 ? 300 : 3, i < 2 ? 3000 : 3);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_of_every_length_close_on_every_storey),
        cmocka_unit_test(raising_one_building_changes_no_other),
        cmocka_unit_test(party_walls_are_blank_up_to_the_lower_roof),
        cmocka_unit_test(no_two_balconies_meet_in_an_inner_corner),
        cmocka_unit_test(lengthening_a_wall_keeps_its_overrides),
        cmocka_unit_test(random_columns_stay_closed),
        cmocka_unit_test(overrides_on_a_polygon_count_from_either_end),
        cmocka_unit_test(a_style_holds_for_its_group),
        cmocka_unit_test(more_lit_windows_only_add),
        cmocka_unit_test(faces_filter_by_storey_facing_length_and_topology),
        cmocka_unit_test(the_wings_of_a_building_end_in_caps),
        cmocka_unit_test(the_tips_of_a_maze_of_blocks_are_caps),
        cmocka_unit_test(columns_on_a_long_wall_have_keys_of_their_own),
        cmocka_unit_test(storeys_switch_ceilings_and_themselves),
        cmocka_unit_test(roofs_are_tiled_from_eight_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
