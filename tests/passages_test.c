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
    const char *closing[] = {", 'scale': [1, 0.5, 1]", ", 'scale': [0.2, 1, 1]", ", 'offset': [2.5, 0, 0]",
                             ", 'yaw': 90"};
    for (int i = 0; i < 4; i++)
        assert_refused("leaves no gap for the agent", HALL, closing[i], "");
    Cooked cooked = cook_text(0, HALL, ", 'yaw': 180, 'scale': [1, 0.8, 2], 'offset': [0.2, 0, 0.1]", "");
    assert_int_equal(cooked_count(&cooked, "frames", NULL), 2);
    cooked_free(&cooked);
}

static void a_posed_wall_leaves_no_hole_round_a_lock(void **state) {
    (void)state;
    const char *opening[] = {", 'scale': 0.5", ", 'yaw': 90", ", 'offset': [0, 0, 1.2]", ", 'offset': [0, 2, 0]"};
    for (int i = 0; i < 4; i++)
        assert_refused("leaves a hole that leads round a lock", BEND, "4", opening[i], "");
    assert_refused("spaces between the pieces", BEND, "3.1", ", 'fit': 'space'", "");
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_override_takes_a_doorway_only_if_the_agent_fits_it),
                                       cmocka_unit_test(a_posed_frame_keeps_its_gap),
                                       cmocka_unit_test(a_posed_wall_leaves_no_hole_round_a_lock),
                                       cmocka_unit_test(a_skin_replaces_no_wall_that_is_seen_from_both_sides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
