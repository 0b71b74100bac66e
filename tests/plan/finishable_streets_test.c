/* The promise that a town can be walked and finished, over many seeds, and the verifier that judges it.
 *
 * STREW_SEEDS sets how many seeds each ruleset gets, and an argument such as "the_*" picks tests. */
#include "tests/support/verifier.h"
#include "tests/test.h"

#define RADIUS 0.4
#define HEIGHT 1.8

/* Takes more fields of the layout and of the ruleset, and more rules. */
#define TOWN                                                                                                           \
    "{'grid': {'cell': 21}, 'layout': {'type': 'streets', 'cells': [4, 4], 'jitter': 1, 'loops': 0.4, 'width': 5, "    \
    "%s},%s"                                                                                                           \
    "'entities': {'Wall': {'kind': 'wall', 'size': [3, 3, 0.3]}, 'gate': {'kind': 'door', 'size': [5, 3, 0.3]},"       \
    "'key': {'kind': 'key'}, 'earth': {'kind': 'floor'}, 'lamp': {'kind': 'prop', 'size': [0.3, 4, 0.3]},"             \
    "'cart': {'kind': 'prop', 'size': [3.5, 1.2, 1.5]}},"                                                              \
    "'locks': {'gates': {'door': 'gate', 'key': 'key', 'count': 2}},"                                                  \
    "'rules': {'walls': {'on': 'wall', 'pattern': '<Wall>'}, %s}}"
#define WALLED "'setback': 1, 'outer': 8"
#define LAMPS "'lamps': {'on': 'path', 'place': 'lamp', 'step': 6, 'setback': -1},"
#define CLUTTER                                                                                                        \
    LAMPS                                                                                                              \
    "'carts': {'on': 'area', 'shape': 'streets', 'place': 'cart', 'yaw': [0, 360], 'density': 0.3}"

static int seed_count(void) {
    const char *text = getenv("STREW_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : 6;
}

/* Frees `first`. */
static void verify_seeds(Cooked first, const char *folder, const char *prop) {
    Shapes *shapes = shapes_measure(&first, folder, HEIGHT);
    int props = 0;
    for (int seed = 0; seed < seed_count(); seed++) {
        Cooked cooked = cook_again(&first, seed);
        Subject subject = subject_of(&cooked, shapes, RADIUS);
        const char *fault = verify_ways(&subject);
        if (fault)
            fail_msg("seed %d: %s", seed, fault);
        assert_true(subject.lock_count >= 1);
        props += cooked_count(&cooked, NULL, prop);
        subject_free(&subject);
        cooked_free(&cooked);
    }
    assert_true(props >= 5 * seed_count());
    shapes_free(shapes);
    cooked_free(&first);
}

static void the_old_town_can_be_finished(void **state) {
    (void)state;
    skip_without_shared();
    verify_seeds(cook_file(STREW_SOURCE_FOLDER "/examples/old-town.jsonc", NULL, NULL), STREW_SOURCE_FOLDER "/examples",
                 "lantern");
}

static void a_walled_town_full_of_carts_can_be_finished(void **state) {
    (void)state;
    verify_seeds(cook_text(0, TOWN, WALLED, "", CLUTTER), STREW_SCRATCH_FOLDER, "cart");
}

#define HILL                                                                                                           \
    "'shapes': {'hill': {'terrain': 'noise', 'noise': 60, 'resolution': 3, 'bounds': [[-30, -30], [114, 114]], "       \
    "'height': 10}},"
#define ON_HILL "'land': {'on': 'floor', 'shape': 'hill', 'place': 'earth'}," CLUTTER

static void a_town_on_a_hill_can_be_finished(void **state) {
    (void)state;
    verify_seeds(cook_text(0, TOWN, WALLED, HILL, ON_HILL), STREW_SCRATCH_FOLDER, "cart");
}

static Solid *first_solid(Subject *subject, SolidType type) {
    Solid *solid = subject->solids;
    while (solid < subject->solids + subject->solid_count && solid->type != type)
        solid++;
    assert_true(solid < subject->solids + subject->solid_count);
    return solid;
}

static void slide(Solid *solid, double metres) {
    solid->x += metres * solid->axis_x;
    solid->z += metres * solid->axis_z;
}

/* Puts two props where a gate is, with a gap between them. */
static void barricade(Subject *subject, double gap) {
    Solid prop = *first_solid(subject, SOLID_DOOR);
    prop.type = SOLID_PROP;
    prop.lock = 0;
    /* A subject has room for only one more solid, so the other replaces a lamp. */
    Solid *halves[] = {first_solid(subject, SOLID_PROP), &subject->solids[subject->solid_count++]};
    for (int i = 0; i < 2; i++) {
        *halves[i] = prop;
        slide(halves[i], (i ? 1 : -1) * (prop.half_width + gap / 2));
    }
}

static void leave_too_narrow_a_gap(Subject *subject) {
    barricade(subject, RADIUS);
}

static void leave_just_enough_of_a_gap(Subject *subject) {
    barricade(subject, 2 * RADIUS);
}

static void turn_a_gate(Subject *subject) {
    Solid *gate = first_solid(subject, SOLID_DOOR), old = *gate;
    gate->axis_x = -old.axis_z;
    gate->axis_z = old.axis_x;
}

static void shorten_a_gate(Subject *subject) {
    first_solid(subject, SOLID_DOOR)->half_width = 1.5;
}

static void lift_a_gate(Subject *subject) {
    first_solid(subject, SOLID_DOOR)->bottom = HEIGHT + 0.1;
}

static void move_a_gate(Subject *subject) {
    slide(first_solid(subject, SOLID_DOOR), 2);
}

static void wall_in_a_key(Subject *subject) {
    first_solid(subject, SOLID_PICKUP)->x = -5;
}

static void leave_the_setbacks_open(Subject *subject) {
    first_solid(subject, SOLID_DOOR)->half_width = subject->street_width / 2 - 0.3;
}

static void remove_the_walls_beside_a_gate(Subject *subject) {
    const Solid *gate = first_solid(subject, SOLID_DOOR);
    for (Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        if (solid->type == SOLID_WALL && hypot(solid->x - gate->x, solid->z - gate->z) < 7)
            solid->top = 0;
}

static void bury_the_walls(Subject *subject) {
    for (Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        solid->top = solid->type == SOLID_WALL ? solid->bottom + 0.1 : solid->top;
}

static void make_every_slope_too_steep(Subject *subject) {
    subject->slope = 0;
}

static void towns_that_are_broken_on_purpose_are_rejected(void **state) {
    (void)state;
    static const struct {
        void (*change)(Subject *subject);
        const char *fault; /* NULL if the town is still sound */
        bool is_on_hill;
    } cases[] = {{leave_too_narrow_a_gap, "out of reach", false},
                 {leave_just_enough_of_a_gap, NULL, false},
                 {turn_a_gate, "walked around", false},
                 {shorten_a_gate, "walked around", false},
                 {lift_a_gate, "walked around", false},
                 {move_a_gate, "walked around", false},
                 {wall_in_a_key, "key is out of reach", false},
                 {leave_the_setbacks_open, "walked around", false},
                 {remove_the_walls_beside_a_gate, "walked around", false},
                 {bury_the_walls, "walked around", true},
                 {make_every_slope_too_steep, "out of reach", true}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        Cooked cooked =
            cases[i].is_on_hill ? cook_text(1, TOWN, WALLED, HILL, ON_HILL) : cook_text(1, TOWN, WALLED, "", LAMPS);
        Shapes *shapes = shapes_measure(&cooked, STREW_SCRATCH_FOLDER, HEIGHT);
        Subject subject = subject_of(&cooked, shapes, RADIUS);
        assert_null(verify_ways(&subject));
        cases[i].change(&subject);
        const char *fault = verify_ways(&subject);
        if (cases[i].fault ? !fault || !strstr(fault, cases[i].fault) : fault != NULL)
            fail_msg("case %d gave: %s", (int)i, fault ? fault : "no fault");
        subject_free(&subject);
        shapes_free(shapes);
        cooked_free(&cooked);
    }
}

int main(int count, char **words) {
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_old_town_can_be_finished),
                                       cmocka_unit_test(a_walled_town_full_of_carts_can_be_finished),
                                       cmocka_unit_test(a_town_on_a_hill_can_be_finished),
                                       cmocka_unit_test(towns_that_are_broken_on_purpose_are_rejected)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
