/* The promise that a town can be walked and finished, over many seeds, and the verifier that judges it.
 *
 * STREW_SEEDS sets how many seeds each ruleset gets, and an argument such as "the_*" picks tests. */
#include "tests/support/verifier.h"
#include "tests/test.h"

#define RADIUS 0.4
#define HEIGHT 1.8

/* Takes more fields of the layout, and more rules. */
#define TOWN                                                                                                           \
    "{'grid': {'cell': 21}, 'layout': {'type': 'streets', 'cells': [4, 4], 'jitter': 1, 'loops': 0.4, 'width': 5, "    \
    "%s},"                                                                                                             \
    "'entities': {'Wall': {'kind': 'wall', 'size': [3, 3, 0.3]}, 'gate': {'kind': 'door', 'size': [5, 3, 0.3]},"       \
    "'key': {'kind': 'key'}, 'lamp': {'kind': 'prop', 'size': [0.3, 4, 0.3]},"                                         \
    "'cart': {'kind': 'prop', 'size': [3.5, 1.2, 1.5]}},"                                                              \
    "'locks': {'gates': {'door': 'gate', 'key': 'key', 'count': 2}},"                                                  \
    "'rules': {'walls': {'on': 'wall', 'pattern': '<Wall>'}, %s}}"
#define WALLED "'setback': 1, 'outer': 8"
#define CLUTTER                                                                                                        \
    "'lamps': {'on': 'path', 'place': 'lamp', 'step': 6, 'setback': -1},"                                              \
    "'carts': {'on': 'area', 'shape': 'streets', 'place': 'cart', 'yaw': [0, 360], 'density': 0.3}"

static int seed_count(void) {
    const char *text = getenv("STREW_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : 6;
}

static const char *first_fault(const Subject *subject, bool is_walled) {
    const char *fault = verify_plan(subject);
    fault = fault ? fault : verify_streets(subject);
    return fault || !is_walled ? fault : verify_walled_town(subject);
}

/* Frees `first`. */
static void verify_seeds(Cooked first, const char *folder, bool is_walled, const char *prop) {
    Shapes *shapes = shapes_measure(&first, folder, HEIGHT);
    int props = 0;
    for (int seed = 0; seed < seed_count(); seed++) {
        Cooked cooked = cook_again(&first, seed);
        Subject subject = subject_of(&cooked, shapes, RADIUS);
        const char *fault = first_fault(&subject, is_walled);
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
                 true, "lantern");
}

static void a_walled_town_full_of_carts_can_be_finished(void **state) {
    (void)state;
    verify_seeds(cook_text(0, TOWN, WALLED, CLUTTER), STREW_SCRATCH_FOLDER, true, "cart");
}

/* Without `outer`, nothing keeps the agent from walking round a gate on the rim. */
static void the_streets_of_an_open_town_can_be_walked(void **state) {
    (void)state;
    verify_seeds(cook_text(0, TOWN, "'setback': 0", CLUTTER), STREW_SCRATCH_FOLDER, false, "cart");
}

/* The cook never leaves a wall piece out, so this ruleset really gives a blocked town. */
static void a_wall_across_a_street_is_found(void **state) {
    (void)state;
    for (int z = 0; z <= 20; z += 20) {
        Cooked cooked = cook_text(0,
                                  "{'layout': {'type': 'streets', 'width': 5, 'junctions': [[0, 0], [40, 3], [70, "
                                  "-9]], 'streets': [[0, 1, 2]]},"
                                  "'shapes': {'line': {'path': [[20, %d], [22, %d]]}}, 'entities': {'Wall': {'kind': "
                                  "'wall', 'size': [3, 3, 0.3]}},"
                                  "'rules': {'barrier': {'on': 'wall', 'shape': 'line', 'pattern': '<Wall>'}}}",
                                  z - 6, z + 9);
        Shapes *shapes = shapes_measure(&cooked, STREW_SCRATCH_FOLDER, HEIGHT);
        Subject subject = subject_of(&cooked, shapes, RADIUS);
        if (z)
            assert_null(verify_streets(&subject));
        else
            assert_contains(verify_streets(&subject), "an open street is cut");
        subject_free(&subject);
        shapes_free(shapes);
        cooked_free(&cooked);
    }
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
    /* A subject has room for only one more solid, so the other replaces a wall. */
    Solid *halves[] = {first_solid(subject, SOLID_WALL), &subject->solids[subject->solid_count++]};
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
    first_solid(subject, SOLID_DOOR)->bottom = HEIGHT;
}

static void move_a_gate(Subject *subject) {
    slide(first_solid(subject, SOLID_DOOR), 1);
}

static void move_a_key(Subject *subject) {
    slide(first_solid(subject, SOLID_PICKUP), 5);
}

static void span_the_street_but_not_its_setbacks(Subject *subject) {
    first_solid(subject, SOLID_DOOR)->half_width = subject->street_width / 2 - 0.1;
}

static void remove_the_walls_beside_a_gate(Subject *subject) {
    const Solid *gate = first_solid(subject, SOLID_DOOR);
    for (Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        if (solid->type == SOLID_WALL && hypot(solid->x - gate->x, solid->z - gate->z) < 7)
            solid->top = 0;
}

static void towns_that_are_broken_on_purpose_are_rejected(void **state) {
    (void)state;
    static const struct {
        void (*change)(Subject *subject);
        const char *(*verify)(const Subject *subject);
        const char *fault; /* NULL if the town is still sound */
    } cases[] = {{leave_too_narrow_a_gap, verify_streets, "an open street is cut"},
                 {leave_just_enough_of_a_gap, verify_streets, NULL},
                 {turn_a_gate, verify_streets, "does not stand across"},
                 {shorten_a_gate, verify_streets, "does not stand across"},
                 {lift_a_gate, verify_streets, "does not stand across"},
                 {move_a_gate, verify_streets, "not where its lock says"},
                 {move_a_key, verify_streets, "not where its lock says"},
                 {span_the_street_but_not_its_setbacks, verify_walled_town, "walked"},
                 {remove_the_walls_beside_a_gate, verify_walled_town, "walked"}};
    Cooked cooked = cook_text(1, TOWN, WALLED, "");
    Shapes *shapes = shapes_measure(&cooked, STREW_SCRATCH_FOLDER, HEIGHT);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        Subject subject = subject_of(&cooked, shapes, RADIUS);
        assert_null(cases[i].verify(&subject));
        cases[i].change(&subject);
        const char *fault = cases[i].verify(&subject);
        if (cases[i].fault ? !fault || !strstr(fault, cases[i].fault) : fault != NULL)
            fail_msg("case %d gave: %s", (int)i, fault ? fault : "no fault");
        subject_free(&subject);
    }
    shapes_free(shapes);
    cooked_free(&cooked);
}

int main(int count, char **words) {
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_town_can_be_finished), cmocka_unit_test(a_walled_town_full_of_carts_can_be_finished),
        cmocka_unit_test(the_streets_of_an_open_town_can_be_walked), cmocka_unit_test(a_wall_across_a_street_is_found),
        cmocka_unit_test(towns_that_are_broken_on_purpose_are_rejected)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
