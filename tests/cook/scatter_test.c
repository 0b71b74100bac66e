/* Scatter, walls and paths off the grid, judged through the public interface. */
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <stdio.h>

#define PI 3.14159265358979323846
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH(cooked, one) for (const Placed *one = (cooked).placed; one < (cooked).placed + (cooked).count; one++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define THINGS                                                                                                         \
    "'strew': 1, 'entities': {'dot': {'size': [0.1, 0.1, 0.1]}, 'mixed': {'variants': {'big': 1, 'small': 3}}, "       \
    "'big': {'size': [4, 1, 4]}, 'small': {'size': [1, 1, 1]}, 'Wall': {'kind': 'wall', 'size': [2, 3, 0.2]}, "        \
    "'Slit': {'kind': 'wall', 'size': [0.7, 3, 0.2]}, 'slab': {'kind': 'floor'}, "                                     \
    "'post': {'kind': 'cap', 'size': [0.4, 3, 0.4], 'trim': 0.3, 'angles': [60, 150]}, "                               \
    "'house': {'kind': 'prop', 'variants': ['hut', 'barn', 'hall']}, 'hut': {'kind': 'prop', 'size': [5, 4, 6]}, "     \
    "'barn': {'kind': 'prop', 'size': [8, 4, 7]}, 'hall': {'kind': 'prop', 'size': [11, 4, 5]}, "                      \
    "'gate': {'kind': 'door', 'size': [1, 2, 0.2]}, 'key': {'kind': 'key'}, 'poor': {'kind': 'zone'}}, "
#define FIELD "'field': {'polygon': [[0, 0], [100, 0], [100, 100], [0, 100]]}"
#define HILL                                                                                                           \
    "'land': {'terrain': 'noise', 'noise': 50, 'bounds': [[-100, -100], [100, 100]], 'height': 0, 'resolution': 0.5, " \
    "'hills': {'center': [0, 0], 'radius': 100, 'height': 40}}"

static double hill_height(double x, double z) {
    double t = fmax(1 - hypot(x, z) / 100, 0);
    return 40 * t * t * (3 - 2 * t);
}

typedef struct {
    double points[16][2];
    int count;
    char text[600];
} Polygon;

static double draw(uint32_t *state) {
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 8) / 16777216.0;
}

static Polygon random_polygon(uint32_t seed) {
    uint32_t state = seed * 2654435761U;
    Polygon polygon = {.count = 4 + (int)(seed % 11)};
    for (int i = 0, length = 0; i < polygon.count; i++) {
        double angle = (seed % 2 ? 2 : -2) * PI * (i + 0.6 * draw(&state)) / polygon.count,
               radius = 20 + 40 * draw(&state);
        int x = (int)(radius * cos(angle) * 10), z = (int)(radius * sin(angle) * 10);
        polygon.points[i][0] = x / 10.0;
        polygon.points[i][1] = z / 10.0;
        length += snprintf(polygon.text + length, sizeof polygon.text - (size_t)length, "[%de-1, %de-1],", x, z);
    }
    return polygon;
}

/* To the nearest edge: negative inside. */
static double signed_distance(const Polygon *polygon, const double at[3]) {
    double min = INFINITY, angle = 0;
    for (int i = 0; i < polygon->count; i++) {
        const double *a = polygon->points[i], *b = polygon->points[(i + 1) % polygon->count];
        double ax = a[0] - at[0], az = a[1] - at[2], bx = b[0] - at[0], bz = b[1] - at[2];
        double t =
            fmin(fmax((ax * (ax - bx) + az * (az - bz)) / ((ax - bx) * (ax - bx) + (az - bz) * (az - bz)), 0), 1);
        min = fmin(min, hypot(ax + t * (bx - ax), az + t * (bz - az)));
        angle += atan2(ax * bz - az * bx, ax * bx + az * bz);
    }
    return fabs(angle) > PI ? -min : min;
}

static double apart(const double a[3], const double b[3]) {
    return hypot(a[0] - b[0], a[2] - b[2]);
}

static bool is_of(const Placed *placed, const char *rule) {
    return strcmp(placed->rule, rule) == 0;
}

static void points_stay_inside_and_keep_their_distance(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 20; seed++) {
        Polygon polygon = random_polygon(seed);
        Cooked cooked =
            cook_text(seed,
                      "{" THINGS
                      "'shapes': {'yard': {'polygon': [%s], 'holes': [[-4, -4], [4, -4], [4, 4], [-4, 4]]}}, 'rules': {"
                      "'packed': {'on': 'area', 'shape': 'yard', 'place': 'dot', 'spacing': 3},"
                      "'thinned': {'on': 'area', 'shape': 'yard', 'place': 'dot', 'spacing': 3, 'density': 0.2},"
                      "'sized': {'on': 'area', 'shape': 'yard', 'place': 'mixed', 'spacing': 'size', 'density': 0.2, "
                      "'scale': [0.5, 1]}}}",
                      polygon.text);
        assert_true(cooked_count(&cooked, "packed", NULL) > cooked_count(&cooked, "thinned", NULL));
        assert_true(cooked_count(&cooked, "thinned", NULL) > 20 && cooked_count(&cooked, "sized", "big") > 5);
        EACH(cooked, a) {
            assert_true(signed_distance(&polygon, a->position) < 1e-4);
            assert_true(fmax(fabs(a->position[0]), fabs(a->position[2])) > 4 - 1e-4);
            for (const Placed *b = cooked.placed; b < a; b++)
                if (is_of(b, a->rule))
                    assert_true(apart(a->position, b->position) >
                                (is_of(a, "sized") ? (a->size[0] * a->scale[0] + b->size[0] * b->scale[0]) / 2 : 3) -
                                    1e-4);
        }
        cooked_free(&cooked);
    }
}

static void density_and_packing_are_as_asked(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(1, "{" THINGS "'shapes': {" FIELD
                     "}, 'rules': {'loose': {'on': 'area', 'shape': 'field', 'place': 'dot', 'density': 0.7},"
                     "'packed': {'on': 'area', 'shape': 'field', 'place': 'dot', 'spacing': 1}}}");
    assert_near(cooked_count(&cooked, "loose", NULL), 7000, 100);
    assert_between(cooked_count(&cooked, "packed", NULL) * PI / 4 / 1e4, 0.55, 0.6);
    cooked_free(&cooked);
}

static void clearing_ground_moves_no_tree_elsewhere(void **state) {
    (void)state;
    static const char *const ways[] = {"'spacing': 2", "'density': 0.3", "'density': 0.3, 'clump': {'radius': [5, 9]}"};
    for (int i = 0; i < 3; i++) {
        Cooked both[2];
        for (int cleared = 0; cleared < 2; cleared++)
            both[cleared] = cook_text(i,
                                      "{" THINGS "'shapes': {" FIELD
                                      ", 'plot': {'circle': {'center': [40, 40], 'radius': 10}}}, 'rules': {'trees': "
                                      "{'on': 'area', 'shape': 'field', 'place': 'mixed', 'yaw': [0, 360], %s%s}}}",
                                      ways[i], cleared ? ", 'avoid': {'plot': [2, 22]}" : "");
        int fringe[2][2] = {{0}};
        EACH(both[0], tree) {
            const Placed *after = cooked_find(&both[1], tree->key);
            double distance = apart(tree->position, (double[3]){40, 0, 40}) - 10;
            assert_true(after ? placed_same(tree, after, 0) && distance > 1.98 : distance < 22);
            fringe[distance > 12][after != NULL] += distance > 2 && distance < 22;
        }
        EACH(both[1], tree)
        assert_non_null(cooked_find(&both[0], tree->key));
        assert_true(fringe[0][0] > fringe[0][1] && fringe[0][1] > 0 && fringe[1][1] > fringe[1][0]);
        cooked_free(&both[0]);
        cooked_free(&both[1]);
    }
}

static void filters_and_alignment_follow_the_terrain(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        2, "{" THINGS "'shapes': {" HILL ", 'spring': {'circle': {'center': [30, 0], 'radius': 1}}}, 'rules': {"
           "'steep': {'on': 'area', 'shape': 'land', 'place': 'dot', 'density': 0.02, 'where': {'slope': [25, 90]}, "
           "'align': 1},"
           "'high': {'on': 'area', 'shape': 'land', 'place': 'dot', 'density': 0.05, 'where': {'altitude': [30, 99]}},"
           "'reeds': {'on': 'area', 'shape': 'land', 'place': 'dot', 'density': 0.5, 'near': {'spring': 5}},"
           "'moved': {'on': 'area', 'shape': 'land', 'place': 'dot', 'density': 0.01, 'offset': [[-5, 5], 0, 3], "
           "'align': 0.5},"
           "'sunk': {'on': 'area', 'shape': 'land', 'place': 'big', 'density': 0.005, 'yaw': [0, 360], 'follow': "
           "'stepped'}}}");
    static const char *const rules[] = {"steep", "high", "reeds", "moved", "sunk"};
    for (int i = 0; i < 5; i++)
        assert_true(cooked_count(&cooked, rules[i], NULL) > 30);
    EACH(cooked, one) {
        const double *at = one->position;
        double point[3], highest = -INFINITY;
        for (int corner = 0; corner < 4; corner++) {
            placed_point(one, one->size[0] * (corner % 2 - 0.5), 0, one->size[2] * ((corner >> 1) - 0.5), point);
            highest = fmax(highest, point[1] - hill_height(point[0], point[2]));
        }
        assert_near(is_of(one, "sunk") ? highest : at[1] - hill_height(at[0], at[2]), 0, 0.02);
        double t = 1 - hypot(at[0], at[2]) / 100, slope = atan(2.4 * t * (1 - t)) * 180 / PI;
        placed_point(one, 0, 1, 0, point);
        if (is_of(one, "steep"))
            assert_true(slope > 24.5 && fabs(acos(point[1] - at[1]) * 180 / PI - slope) < 0.5 &&
                        hypot(point[0], point[2]) > hypot(at[0], at[2]));
        assert_true(!is_of(one, "high") || (at[1] >= 30 && apart(point, at) == 0));
        assert_true(!is_of(one, "reeds") || apart(at, (double[3]){30, 0, 0}) < 6.001);
    }
    cooked_free(&cooked);
}

static void end_of(const Placed *piece, int end, double world[3]) {
    placed_point(piece, piece->size[0] * (end - 0.5), 0, 0, world);
}

/* Over a crest the feet of two pieces cross, so that their tops meet. */
static bool tops_meet(const Placed *left, const Placed *right) {
    double end[3], start[3];
    placed_point(left, left->size[0] / 2, left->size[1], 0, end);
    placed_point(right, -right->size[0] / 2, right->size[1], 0, start);
    return apart(end, start) < 0.01;
}

/* Each piece's right end is some other's left end, or else just `trim` from a cap. Returns the length that they cover.
 */
static double check_closed(const Cooked *cooked, double trim) {
    double length = 0;
    EACH(*cooked, piece) {
        if (!is_of(piece, "walls"))
            continue;
        double start[3], end[3], next[3];
        int joints = 0, caps = 0;
        end_of(piece, 0, start);
        end_of(piece, 1, end);
        EACH(*cooked, other) {
            end_of(other, 0, next);
            if (is_of(other, "walls") && (apart(end, next) < 1e-3 || tops_meet(piece, other))) {
                joints++;
                length -= apart(end, next);
            }
            caps += is_of(other, "caps") && fabs(apart(end, other->position) - trim) < 1e-3;
        }
        assert_true(joints == 1 || (joints == 0 && caps > 0));
        length += apart(start, end);
    }
    return length;
}

static void walls_close_round_any_polygon_and_face_out(void **state) {
    (void)state;
    static const char *const follows[] = {"level", "stepped", "sloped"};
    for (uint32_t seed = 0; seed < 18; seed++) {
        Polygon polygon = random_polygon(seed);
        Cooked cooked =
            cook_text(seed,
                      "{" THINGS "'shapes': {" HILL ", 'yard': {'polygon': [%s]}}, 'rules': {"
                      "'walls': {'on': 'wall', 'shape': 'yard', 'pattern': '<Wall>[Slit]<Wall>', 'follow': '%s'},"
                      "'caps': {'on': 'corner', 'shape': 'yard', 'place': 'post'}}}",
                      polygon.text, follows[seed % 3]);
        double perimeter = 0;
        int fitting = 0;
        for (int i = 0; i < polygon.count; i++) {
            const double *a = polygon.points[i], *b = polygon.points[(i + 1) % polygon.count],
                         *c = polygon.points[(i + 2) % polygon.count];
            double turn = remainder(atan2(c[1] - b[1], c[0] - b[0]) - atan2(b[1] - a[1], b[0] - a[0]), 2 * PI) *
                          (seed % 2 ? 180 : -180) / PI;
            fitting += turn >= 30 && turn <= 120;
            perimeter += hypot(b[0] - a[0], b[1] - a[1]);
        }
        assert_int_equal(cooked_count(&cooked, "caps", NULL), fitting);
        assert_near(check_closed(&cooked, 0.3), perimeter - 0.6 * fitting, 0.01);
        EACH(cooked, piece) {
            double point[3];
            placed_point(piece, 0, 0, 0.01, point);
            assert_true(!is_of(piece, "walls") || signed_distance(&polygon, point) > 0.009);
            for (int end = 0; end < 2 && is_of(piece, "walls"); end++) {
                end_of(piece, end, point);
                assert_between(point[1] - hill_height(point[0], point[2]), seed % 3 == 2 ? -0.05 : -40, 0.02);
            }
        }
        cooked_free(&cooked);
    }
}

static void a_drawn_curve_keeps_its_sharp_corners(void **state) {
    (void)state;
    must_write_text(STREW_SCRATCH_FOLDER "/scatter-apse.svg", "<svg><path d='M0 20V0A10 10 0 0 1 20 0V20z'/></svg>");
    Cooked cooked = cook_text(0, "{" THINGS "'shapes': {'apse': {'file': 'scatter-apse.svg'}}, 'rules': {"
                                 "'walls': {'on': 'wall', 'shape': 'apse', 'pattern': '<Wall>'}, 'caps': {'on': "
                                 "'corner', 'shape': 'apse', 'place': 'post'},"
                                 "'roof': {'on': 'block', 'shape': 'apse', 'place': 'slab'}}}");
    assert_int_equal(cooked_count(&cooked, "caps", NULL), 2);
    assert_near(check_closed(&cooked, 0.3), 60 + 10 * PI - 1.2, 0.1);
    EACH(cooked, one)
    assert_near(one->position[1], is_of(one, "roof") ? 3 : 0, 1e-6);
    cooked_free(&cooked);
}

static void lamps_keep_their_step_side_and_clearance(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, "{" THINGS "'shapes': {'road': {'width': 4, 'path': [[[0, 0], [100, 0]], [[54, 0], [54, 9]]]}}, 'rules': {"
           "'lamps': {'on': 'path', 'shape': 'road', 'place': 'dot', 'step': 10, 'side': 'alternate', 'setback': 1}}}");
    int count = 0;
    EACH(cooked, lamp) {
        double front[3];
        if (lamp->position[2] > 4)
            continue;
        int step = (int)(lamp->position[0] / 10);
        placed_point(lamp, 0, 0, 3, front);
        assert_near(apart(lamp->position, (double[3]){10 * step + 5, 0, step % 2 ? 3 : -3}), 0, 1e-4);
        assert_near(apart(front, (double[3]){10 * step + 5, 0, 0}), 0, 1e-4);
        assert_int_not_equal(step, 5);
        count++;
    }
    assert_int_equal(count, 9);
    cooked_free(&cooked);
}

static void houses_pack_a_frontage_with_no_two_alike(void **state) {
    (void)state;
    for (int seed = 0; seed < 10; seed++) {
        Cooked cooked = cook_text(
            seed, "{" THINGS
                  "'shapes': {'ring': {'circle': 40}, 'road': {'width': 4, 'path': [[100, 0], [250, 0]]}}, 'rules': {"
                  "'row': {'on': 'path', 'shape': 'road', 'side': 'left', 'pattern': '<house*>', 'distinct': true, "
                  "'setback': 2},"
                  "'centred': {'on': 'path', 'shape': 'road', 'side': 'right', 'pattern': '<hut>[hall]<hut>'},"
                  "'bend': {'on': 'path', 'shape': 'ring', 'side': 'left', 'pattern': '<house*>', 'setback': 3}}}");
        double row = 0, bend = 0, corner[3];
        EACH(cooked, house) {
            assert_true(house->scale[0] == 1);
            row += is_of(house, "row") ? house->size[0] : 0;
            bend += is_of(house, "bend") ? house->size[0] : 0;
            placed_point(house, house->size[0] / 2, 0, house->size[2] / 2, corner);
            if (is_of(house, "bend"))
                assert_near(hypot(corner[0], corner[2]), 37, 0.05);
            else if (is_of(house, "row"))
                assert_near(corner[2], -4, 1e-4);
            else if (strcmp(house->entity, "hall") == 0)
                assert_near(house->position[0], 175, 3);
            EACH(cooked, other) {
                double gap = fabs(other->position[0] - house->position[0]) - (other->size[0] + house->size[0]) / 2;
                if (other != house && is_of(house, "row") && is_of(other, "row"))
                    assert_true(gap > -1e-4 && (gap > 4.9 || strcmp(house->entity, other->entity) != 0));
            }
        }
        assert_between(row, 141, 150);
        assert_between(bend, 2 * PI * 28 - 5, 2 * PI * 30);
        cooked_free(&cooked);
    }
}

#define TOWN_RULES                                                                                                     \
    "'rules': {'walls': {'on': 'wall', 'stack': '<Wall>', 'storeys': [1, 3]}, 'homes': {'on': 'path', 'step': 5, "     \
    "'place': 'mixed'}}"

static void a_town_has_closed_walls_and_gates_from_block_to_block(void **state) {
    (void)state;
    for (int seed = 0; seed < 5; seed++) {
        Cooked cooked = cook_text(seed, "{" THINGS "'grid': {'cell': 24}, 'layout': {'type': 'streets', 'cells': 4, "
                                        "'width': 4, 'setback': 1, 'loops': 0.4, 'outer': 6},"
                                        "'locks': {'gates': {'door': 'gate', 'key': 'key', 'count': 2}}, 'rules': "
                                        "{'walls': {'on': 'wall', 'pattern': '<Wall>'},"
                                        "'quarter': {'on': 'entry', 'place': 'poor', 'spread': 2}, 'beggars': {'on': "
                                        "'floor', 'place': 'dot', 'where': {'zone': 'poor'}},"
                                        "'ends': {'on': 'floor', 'place': 'small', 'where': {'topology': 'U'}}}}");
        assert_true(check_closed(&cooked, 0) > 500);
        assert_int_equal(cooked_count(&cooked, "gates", NULL), 4);
        assert_int_equal(cooked_count(&cooked, "beggars", NULL), strew_zone(cooked.level, 0).cell_count);
        assert_int_equal(cooked_count(&cooked, "ends", NULL), strew_layout(cooked.level).dead_ends);
        EACH(cooked, gate)
        assert_true(strcmp(gate->entity, "gate") != 0 || fabs(gate->scale[0] - 6.0) < 1e-4);
        cooked_free(&cooked);
    }
}

static void closing_a_street_changes_only_the_blocks_beside_it(void **state) {
    (void)state;
    for (int seed = 0; seed < 5; seed++) {
        Cooked both[2];
        for (int closed = 0; closed < 2; closed++)
            both[closed] = cook_text(
                seed,
                "{" THINGS
                "'grid': {'cell': 24}, 'layout': {'type': 'streets', 'cells': 6, 'width': 4, 'loops': 1%s}, " TOWN_RULES
                "}",
                closed ? ", 'closed': '1,1/E'" : "");
        int far = 0;
        for (int i = 0; i < 2; i++)
            EACH(both[i], one) {
                const Placed *other = cooked_find(&both[!i], one->key);
                bool is_far = apart(one->position, (double[3]){48, 0, 36}) > 36;
                assert_true(!is_far || (other && placed_same(one, other, 0)));
                far += is_far;
            }
        assert_true(far > 2000 && both[0].count != both[1].count);
        cooked_free(&both[0]);
        cooked_free(&both[1]);
    }
}

static void a_path_with_no_shape_follows_the_corridors(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, "{'layout': {'type': 'drawn', 'map': ['......rr', '.#####rr', '.#######'],"
                     "            'legend': {'r': 'hall'}},"
                     " 'entities': {'hall': {'kind': 'room'}, 'lamp': {}}, 'rules': {'lamps': {'on': 'path',"
                     " 'place': 'lamp', 'step': 4, 'side': 'alternate', 'setback': 0.5}}}");
    static const double expected[][3] = {{4, 0, -0.5}, {8, 0, 4.5},   {12, 0, -0.5},
                                         {16, 0, 4.5}, {20, 0, -0.5}, {-0.5, 0, 8}};
    int found = 0;
    EACH(cooked, lamp)
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        found += apart(lamp->position, expected[i]) < 1e-4;
    assert_int_equal(found, 6);
    assert_int_equal(cooked.count, 6);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_stay_inside_and_keep_their_distance),
        cmocka_unit_test(density_and_packing_are_as_asked),
        cmocka_unit_test(clearing_ground_moves_no_tree_elsewhere),
        cmocka_unit_test(filters_and_alignment_follow_the_terrain),
        cmocka_unit_test(walls_close_round_any_polygon_and_face_out),
        cmocka_unit_test(a_drawn_curve_keeps_its_sharp_corners),
        cmocka_unit_test(lamps_keep_their_step_side_and_clearance),
        cmocka_unit_test(a_path_with_no_shape_follows_the_corridors),
        cmocka_unit_test(houses_pack_a_frontage_with_no_two_alike),
        cmocka_unit_test(a_town_has_closed_walls_and_gates_from_block_to_block),
        cmocka_unit_test(closing_a_street_changes_only_the_blocks_beside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
