/* Whatever a rule does to a wall piece, doorways stay open and the walls round a lock stay shut. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#define HALL                                                                                                           \
    "{'layout': {'type': 'drawn', 'map': ['S.rE'], 'legend': {'r': 'hall'}}, 'entities': {'hall': {'kind': 'room'},"   \
    "'Wall': {'kind': 'wall'}, 'Frame': {'kind': 'wall', 'gap': [2, 2.5]}, 'Arch': {'kind': 'wall', 'gap': [3, 3]},"   \
    "'Hatch': {'kind': 'wall', 'gap': [2, 1]}, 'Boarded': {'kind': 'wall'}}, 'rules': {'walls': {'on': 'wall',"        \
    "'place': 'Wall'}, 'frames': {'on': 'doorway', 'place': 'Frame'%s}%s}}"
#define BEND                                                                                                           \
    "{'layout': {'type': 'drawn', 'map': ['+-+-+-+', '|S . .|', '+-+-+ +', '|E . .|', '+-+-+-+']},"                    \
    "'locks': {'iron': {'door': 'gate', 'key': 'key', 'at': [{'door': '2,0/S', 'key': '1,0'}]}},"                      \
    "'entities': {'gate': {'kind': 'door'}, 'key': {'kind': 'key'}, 'Skin': {'kind': 'wall', 'sides': 1},"             \
    "'Wall': {'kind': 'wall', 'size': [%s, 4, 0.3]}}, 'rules': {'walls': {'on': 'wall', 'pattern': '<Wall>'%s}%s}}"

static int frames_left_by(const char *override) {
    Cooked cooked = cook_text(0, HALL, "", override);
    int count = cooked_count(&cooked, "frames", NULL);
    assert_int_equal(cooked_count(&cooked, "walls", NULL), 0);
    cooked_free(&cooked);
    return count;
}

static void an_override_takes_a_doorway_only_if_the_agent_fits_it(void **state) {
    (void)state;
    assert_int_equal(frames_left_by(", 'over': {'on': 'face', 'place': 'Boarded'}"), 2);
    assert_int_equal(frames_left_by(", 'over': {'on': 'face', 'place': 'Hatch'}"), 2);
    assert_int_equal(frames_left_by(", 'over': {'on': 'face', 'stack': '<Boarded>'}"), 2);
    assert_int_equal(frames_left_by(", 'over': {'on': 'face', 'place': 'Arch'}"), 0);
    assert_refused("close a doorway", HALL, "", ", 'over': {'on': 'face', 'place': 'Boarded', 'at': ['1,0/E']}");
}

static void a_posed_frame_keeps_its_gap(void **state) {
    (void)state;
    assert_refused("puts \"Frame\" at 2,0/W, where it would cut a way", HALL, ", 'scale': [1, 0.5, 1]", "");
    /* The agent goes past these. */
    const char *aside[] = {", 'scale': [0.2, 1, 1]", ", 'offset': [2.5, 0, 0]", ", 'yaw': 90"};
    for (int i = 0; i < 3; i++) {
        Cooked cooked = cook_text(0, HALL, aside[i], "");
        assert_int_equal(cooked_count(&cooked, "frames", NULL), 2);
        cooked_free(&cooked);
    }

    Cooked cooked = cook_text(0, HALL, ", 'yaw': 180, 'scale': [1, 0.8, 2], 'offset': [0.2, 0, 0.1]", "");
    assert_int_equal(cooked_count(&cooked, "frames", NULL), 2);
    cooked_free(&cooked);
}

static void a_posed_wall_leaves_no_hole_round_a_lock(void **state) {
    (void)state;
    const char *opening[] = {", 'scale': 0.5", ", 'yaw': 25", ", 'offset': [0, 0, 1.2]", ", 'offset': [0, 2, 0]"};
    for (int i = 0; i < 4; i++)
        assert_refused("leaves a hole that leads round a lock", BEND, "4", opening[i], "");
    assert_refused("leaves a hole that leads round a lock", BEND, "3.1", ", 'fit': 'space'", "");
    Cooked cooked = cook_text(0, BEND, "3.8", ", 'fit': 'space', 'yaw': [-2, 2], 'offset': [0, [-0.1, 0.1], 0.2]", "");
    assert_int_equal(cooked_count(&cooked, "walls", NULL), 12);
    cooked_free(&cooked);
}

static void a_skin_replaces_no_wall_that_is_seen_from_both_sides(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, BEND, "4", "", ", 'skins': {'on': 'face', 'place': 'Skin'}");
    assert_int_equal(cooked_count(&cooked, "walls", NULL), 2);
    assert_int_equal(cooked_count(&cooked, "skins", NULL), 10);
    cooked_free(&cooked);
}

#define LOCKED                                                                                                         \
    "{'layout': {'type': 'drawn', 'map': ['+-+-+-+', '|S . .|', '+-+-+ +', '|E . .|', '+-+-+-+']},"                    \
    "'locks': {'iron': {'door': 'gate', 'key': 'key', 'at': [{'door': '2,0/S', 'key': '1,0'}]}},"                      \
    "'entities': {'key': {'kind': 'key'}, 'Wall': {'kind': 'wall'}, 'leaf': {'kind': 'door', 'size': [1.2, 2, 0.1]},"  \
    "'Frame': {'kind': 'wall', 'gap': 1.2}, 'Arch': {'kind': 'wall', 'gap': 3.5, 'instead': 'Wall'}, 'torch': {},"     \
    "'Half': {'kind': 'wall', 'size': [2, 4, 0.2], 'gap': 1.2}, 'rock': {'kind': 'prop', 'size': [3.5, 1, 3.5]},"      \
    "'gate': {'kind': 'door', 'parts': [%s]}%s}, 'rules': {%s}}"

/* How much of its side of 4 m the leaf shuts. */
static double leaf_width(const char *parts, const char *rules) {
    Cooked cooked = cook_text(0, LOCKED, parts, "", rules);
    double width = 0;
    for (int i = 0; i < cooked.count; i++)
        width +=
            strcmp(cooked.placed[i].entity, "leaf") == 0 ? cooked.placed[i].size[0] * cooked.placed[i].scale[0] : 0;
    cooked_free(&cooked);
    return width;
}

static void a_door_covers_the_opening_that_is_really_there(void **state) {
    (void)state;
    assert_near(leaf_width("'leaf'", "'a': {'on': 'doorway', 'place': 'Frame'}"), 1.2, 1e-3);
    assert_near(leaf_width("'leaf'", "'a': {'on': 'doorway', 'pattern': '<Half>'}"), 3.2, 1e-3);
    assert_near(leaf_width("'leaf'", "'a': {'on': 'doorway', 'place': 'Frame', 'offset': [1, 0, 0]}"), 4, 1e-3);
    assert_near(leaf_width("'leaf'", "'a': {'on': 'doorway', 'place': 'Frame'}, 'b': {'on': 'face', 'place': 'Arch'}"),
                3.5, 1e-3);
    assert_near(
        leaf_width("'leaf', {'place': 'torch', 'offset': [1.5, 0, 0]}, {'place': 'torch', 'offset': [-1.5, 0, 0]}", ""),
        4, 1e-3);
    assert_refused("the door \"gate\" at 2,0/S leaves a hole that leads round a lock", LOCKED, "'Arch', 'leaf'", "",
                   "");
}

static void what_is_never_left_out_must_leave_a_way(void **state) {
    (void)state;
    assert_refused("rule \"a\" puts \"post\" at 2,1/NW, where it would cut a way", LOCKED, "'leaf'",
                   ", 'post': {'kind': 'cap'}", "'a': {'on': 'corner', 'place': 'post', 'scale': 12}");
    assert_refused("rule \"a\" puts \"rock\" at", LOCKED, "'leaf'",
                   ", 'Heap': {'kind': 'wall', 'parts': ['Wall', 'rock']}", "'a': {'on': 'wall', 'place': 'Heap'}");
    assert_refused("rule \"a\" puts \"rock\" at", LOCKED, "'leaf'",
                   ", 'heap': {'kind': 'floor', 'size': [4, 0.05, 4], 'parts': ['rock']}",
                   "'a': {'on': 'floor', 'place': 'heap'}");
    assert_refused("would cut a way", LOCKED, "'leaf'", ", 'heap': {'kind': 'decor', 'parts': ['rock']}",
                   "'a': {'on': 'floor', 'place': 'heap', 'at': ['2,1']}");
    const char *tower =
        "{'layout': {'type': 'rooms', 'start': 'tower'}, 'entities': {'flight': {'kind': 'stair'}, 'rungs': {},"
        "'tower': {'kind': 'room', 'cells': [1, 1, 2], 'sockets': {'0,0/N': 'a', '0,0,1/N': 'a'}}}, 'rules': {'a': "
        "{'on': 'stair', 'place': %s}}}";
    assert_refused("only for a ladder", tower, "'flight'");
    Cooked cooked = cook_text(0, tower, "{'ladder': 'rungs', 'other': 'flight'}");
    assert_int_equal(cooked_count(&cooked, "a", "rungs"), 1);
    cooked_free(&cooked);
}

static void no_arch_leads_round_a_lock_on_a_sill_or_through_a_block(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, LOCKED, "'leaf'", ", 'Sill': {'kind': 'wall', 'size': [4, 0.1, 0.3]}",
                              "'a': {'on': 'wall', 'stack': '[Sill]<Arch>', 'storeys': 2}");
    assert_int_equal(cooked_count(&cooked, "a", "Wall"), 2);
    cooked_free(&cooked);
    const char *town = "{'grid': {'cell': 20}, 'layout': {'type': 'streets', 'cells': 2, 'width': 5, 'outer': 6}, %s "
                       "'entities': {'gate': {'kind': 'door'}, 'key': {'kind': 'key'},"
                       "'Wall': {'kind': 'wall'}, 'Arch': {'kind': 'wall', 'gap': 3, 'instead': 'Wall'}}, 'rules': "
                       "{'a': {'on': 'wall', 'pattern': '<Arch>'}}}";
    for (int locked = 0; locked < 2; locked++) {
        cooked = cook_text(0, town, locked ? "'locks': {'iron': {'door': 'gate', 'key': 'key'}}," : "");
        assert_int_equal(cooked_count(&cooked, "a", "Wall") > 0, locked);
        cooked_free(&cooked);
    }
}

static void no_plug_leads_round_a_lock(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        1, "{'layout': {'type': 'rooms', 'start': 'c', 'rooms': {'d': 4}, 'branching': 1, 'sockets': {'*': {'plug': "
           "'Arch'}}},"
           "'locks': {'iron': {'door': 'gate', 'key': 'key'}}, 'kinds': {'cell': {'kind': 'room', 'cells': [1, 1], "
           "'sockets': {'0,0/N': 'a', '0,0/E': 'a', '0,0/S': 'a', '0,0/W': 'a'}}},"
           "'entities': {'c': {'kind': 'cell'}, 'd': {'kind': 'cell'}, 'gate': {'kind': 'door'}, 'key': {'kind': "
           "'key'}, 'Wall': {'kind': 'wall'}, 'Arch': {'kind': 'wall', 'gap': 2, 'instead': 'Wall'}}}");
    assert_int_equal(cooked_count(&cooked, NULL, "Wall"), 1);
    assert_int_equal(cooked_count(&cooked, NULL, "Arch"), 10);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_plug_leads_round_a_lock),
                                       cmocka_unit_test(a_door_covers_the_opening_that_is_really_there),
                                       cmocka_unit_test(what_is_never_left_out_must_leave_a_way),
                                       cmocka_unit_test(no_arch_leads_round_a_lock_on_a_sill_or_through_a_block),
                                       cmocka_unit_test(an_override_takes_a_doorway_only_if_the_agent_fits_it),
                                       cmocka_unit_test(a_posed_frame_keeps_its_gap),
                                       cmocka_unit_test(a_posed_wall_leaves_no_hole_round_a_lock),
                                       cmocka_unit_test(a_skin_replaces_no_wall_that_is_seen_from_both_sides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
