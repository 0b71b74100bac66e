#include "geometry/poisson.h"
#include "tests/arena_fixture.h"

#include "base/hash.h"

#define PI 3.14159265358979323846

static int compare_points(const void *a, const void *b) {
    Vec2 first = ((const SpacedPoint *)a)->spot, second = ((const SpacedPoint *)b)->spot;
    return first.x != second.x ? (first.x > second.x) - (first.x < second.x)
                               : (first.z > second.z) - (first.z < second.z);
}

static SpacedField sorted_field(uint64_t channel, double spacing, Bounds region) {
    SpacedField field = {.arena = arena};
    strewi_spaced_points(&field, channel, spacing, region);
    qsort(field.points.items, (size_t)field.points.count, sizeof(SpacedPoint), compare_points);
    return field;
}

static void points_keep_their_distance_as_floats_and_pack_tightly(void **state) {
    (void)state;
    static const double spacings[] = {1, 0.013, 1.024, 5, 37.5}, starts[] = {-100, 3790, 3790, -4000, 0};
    for (int round = 0; round < COUNT_OF(spacings); round++) {
        double spacing = spacings[round], start = starts[round] * spacing, side = 210 * spacing;
        Bounds region = {{start, start}, {start + side, start + side}};
        SpacedField field = sorted_field(hash_mix((uint64_t)round), spacing, region);
        const SpacedPoint *points = field.points.items;
        double min = INFINITY;
        for (int i = 0; i < field.points.count; i++) {
            assert_true(bounds_contain(&region, points[i].spot));
            for (int j = i + 1; j < field.points.count && points[j].spot.x - points[i].spot.x < spacing * 1.01; j++)
                min = fmin(min, hypot((double)(float)points[j].spot.x - (float)points[i].spot.x,
                                      (double)(float)points[j].spot.z - (float)points[i].spot.z));
        }
        assert_between(min, spacing, spacing * 1.01);
        assert_between(field.points.count * PI * spacing * spacing / 4 / (side * side), 0.56, 0.6);
    }
}

static void any_window_is_exactly_its_part_of_the_whole(void **state) {
    (void)state;
    SpacedField whole = sorted_field(9, 2, (Bounds){{-300, -300}, {300, 300}});
    for (uint64_t round = 0; round < 60; round++) {
        Vec2 corner = {unit_of(hash_join(round, 1)) * 400 - 300, unit_of(hash_join(round, 2)) * 400 - 300};
        double max = round % 2 ? 200 : 6;
        Bounds window = {
            corner, {corner.x + unit_of(hash_join(round, 3)) * max, corner.z + unit_of(hash_join(round, 4)) * max}};
        SpacedField part = sorted_field(9, 2, window);
        int next = 0;
        for (int i = 0; i < whole.points.count; i++)
            if (bounds_contain(&window, whole.points.items[i].spot)) {
                assert_true(next < part.points.count);
                assert_memory_equal(&part.points.items[next++], &whole.points.items[i], sizeof(SpacedPoint));
            }
        assert_int_equal(next, part.points.count);
    }
}

static void each_point_has_a_cell_of_its_own(void **state) {
    (void)state;
    enum { SIDE = 80 };
    static bool taken[SIDE][SIDE];
    SpacedField field = sorted_field(1, 1, (Bounds){{0, 0}, {50, 50}});
    for (const SpacedPoint *point = field.points.items; point < field.points.items + field.points.count; point++) {
        assert_between(point->x, 0, SIDE - 1);
        assert_between(point->z, 0, SIDE - 1);
        assert_false(taken[point->z][point->x]);
        taken[point->z][point->x] = true;
    }
}

/* A lattice that showed would be a strong wave of its own period. */
static void the_lattice_does_not_show(void **state) {
    (void)state;
    SpacedField field = sorted_field(4, 1, (Bounds){{0, 0}, {150, 150}});
    for (int period = 7000; period < 7150; period += 5) {
        double sums[2] = {0, 0};
        for (int i = 0; i < field.points.count; i++) {
            sums[0] += cos(field.points.items[i].spot.x * 2e4 * PI / period);
            sums[1] += sin(field.points.items[i].spot.x * 2e4 * PI / period);
        }
        assert_between(hypot(sums[0], sums[1]) / field.points.count, 0, 0.05);
    }
}

/* Every build, with or without vectors, must give these. */
static void the_field_is_the_same_everywhere(void **state) {
    (void)state;
    SpacedField field = sorted_field(7, 1, (Bounds){{-50, -50}, {50, 50}});
    uint64_t hash = strewi_hash_bytes(field.points.items, (size_t)field.points.count * sizeof(SpacedPoint));
    assert_int_equal(hash >> 32, 0xf2fe8c38);
    assert_true(sorted_field(8, 1, (Bounds){{-50, -50}, {50, 50}}).points.items[0].spot.z !=
                field.points.items[0].spot.z);
    assert_int_equal(sorted_field(7, 1, bounds_nowhere()).points.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(points_keep_their_distance_as_floats_and_pack_tightly),
        TEST(any_window_is_exactly_its_part_of_the_whole),
        TEST(each_point_has_a_cell_of_its_own),
        TEST(the_lattice_does_not_show),
        TEST(the_field_is_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
