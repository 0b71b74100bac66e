/* The ground under flattened shapes, measured through its heights alone. */
#include "lib/cook/cook.h"
#include "tests/landscape/land.h"
#include "tests/support/cooking.h"

#define HILLS "'land': {'terrain': 'noise', 'noise': 80, 'bounds': [[0, 0], [200, 200]], 'height': 20, 'resolution': 1}"

/* From one side of the land to the other, through two spots on the way. */
static const char *random_road(uint64_t *state, const char *name, bool eastwards, double grade) {
    const char *points = "";
    for (int i = 0; i < 4; i++) {
        const double along = 20 + 85 * i, across = draw_between(state, 90, 210);
        points = strewi_format(arena, "%s[%g, %g],", points, eastwards ? along : across, eastwards ? across : along);
    }
    const double width = draw_between(state, 3, 9), margin = draw_between(state, 0, 8);
    return strewi_format(arena, "'%s': {'path': [%s], 'smooth': %s, 'width': %g, 'grade': %g, 'flatten': %g}", name,
                         points, draw_between(state, 0, 1) < 0.6 ? "true" : "false", width, grade, margin);
}

static void roads_are_level_across_and_keep_their_grade_where_they_cross(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(25); seed++) {
        uint64_t draws = (uint64_t)seed;
        double step;
        const char *land = random_land(&draws, &step);
        const double grade = draw_between(&draws, 2, 12);
        const char *first = random_road(&draws, "a", true, grade);
        const char *second = random_road(&draws, "b", seed % 4 == 0, grade);
        const Ruleset *ruleset = load_shapes(land, strewi_format(arena, "%s, %s", first, second));
        for (int i = 0; i < 2; i++) {
            const Shape *terrain = shape_named(ruleset, "land"), *road = shape_named(ruleset, i ? "a" : "b");
            /* Roads that overlap side by side may be a little steeper. */
            assert_between(steepest_grade(terrain, road), 0, 1.05 * grade);
            assert_between(greatest_tilt(terrain, road), 0, step * tan(grade * PI / 180));
        }
    }
}

static void roads_side_by_side_climb_together(void **state) {
    (void)state;
    const Ruleset *ruleset = load_shapes(
        "'land': {'terrain': 'noise', 'noise': 80, 'bounds': [[0, 0], [300, 100]], 'height': 0, 'resolution': 1,"
        "'hills': [{'center': [300, 50], 'radius': 300, 'height': 20}]}",
        "'road': {'path': [[0, 50], [300, 50]], 'width': 7, 'grade': 6.5, 'flatten': 3},"
        "'lane': {'path': [[0.4, 55], [300, 56]], 'width': 2, 'grade': 6.5, 'flatten': 3}");
    assert_near(height_at(shape_named(ruleset, "land"), (Vec2){5, 50}), 0, 0.5);
    assert_near(height_at(shape_named(ruleset, "land"), (Vec2){295, 50}), 20, 0.5);
    assert_between(greatest_tilt(shape_named(ruleset, "land"), shape_named(ruleset, "lane")), 0, 0.1);
}

static const char *house_at(Vec2 spot, double size, double margin) {
    return strewi_format(arena, "'house': {'polygon': [[%g, %g], [%g, %g], [%g, %g], [%g, %g]], 'flatten': %g}", spot.x,
                         spot.z, spot.x + size, spot.z + 0.3 * size, spot.x + 0.8 * size, spot.z + size,
                         spot.x + 0.3 * size, spot.z + 0.5 * size, margin);
}

static void a_house_is_level_and_moving_it_changes_only_its_margin(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(12); seed++) {
        uint64_t draws = (uint64_t)seed + 1000;
        double step;
        const char *land = random_land(&draws, &step);
        const char *rest =
            strewi_format(arena, "%s, %s, 'barn': {'circle': {'center': [150, 60], 'radius': 9}, 'flatten': 9}", land,
                          random_road(&draws, "road", true, 8));
        const double size = draw_between(&draws, 8, 60), margin = draw_between(&draws, 0, 10);
        const Vec2 spot = draw_spot(&draws, (Bounds){{60, 60}, {180, 180}});
        const Ruleset *before = load_shapes(rest, house_at(spot, size, margin));
        const Ruleset *after = load_shapes(rest, house_at((Vec2){spot.x + 7.3, spot.z - 4.1}, size, margin));
        const Shape *house = shape_named(before, "house"), *moved = shape_named(after, "house");
        Range floor = {INFINITY, -INFINITY};
        for (int i = 0; i < 6000; i++) {
            const Vec2 at = draw_spot(&draws, bounds_grow(house->bounds, i % 2 ? 40 : 0));
            const double height = height_at(shape_named(before, "land"), at), triangles = 2 * sqrt(2) * step;
            if (!is_within(house, at) && !is_within(moved, at) &&
                fmin(distance_to_outlines(house, at), distance_to_outlines(moved, at)) > margin + triangles)
                assert_near(height_at(shape_named(after, "land"), at), height, 0);
            if (is_within(house, at) && distance_to_outlines(shape_named(before, "road"), at) > 4.5 + triangles &&
                hypot(at.x - 150, at.z - 60) > 9 + triangles)
                floor = (Range){fmin(floor.min, height), fmax(floor.max, height)};
        }
        assert_true(floor.max - floor.min < 1e-4);
        assert_between(steepest_grade(shape_named(before, "land"), shape_named(before, "road")), 0, 8);
    }
}

static void the_ground_blends_back_without_a_step(void **state) {
    (void)state;
    const Shape *old = shape_named(load_shapes(HILLS, ""), "land");
    const Shape *land = shape_named(
        load_shapes(HILLS,
                    "'pad': {'polygon': [[80, 80], [120, 80], [120, 120], [80, 120]], 'level': 6, 'flatten': 20}"),
        "land");
    assert_near(height_at(land, (Vec2){141, 100}), height_at(old, (Vec2){141, 100}), 0);
    assert_true(fabs(height_at(land, (Vec2){135, 100}) - height_at(old, (Vec2){135, 100})) > 0.05);
    for (int x = 100; x < 150; x++)
        assert_near(height_at(land, (Vec2){x, 100}), height_at(land, (Vec2){x + 1, 100}), 1.2);
}

static void a_negative_level_carves_a_bed_that_a_road_crosses_above(void **state) {
    (void)state;
    const char *river = "'river': {'path': [[100, 0], [100, 200]], 'width': 6, 'level': -3, 'flatten': 4}";
    const Shape *old = shape_named(load_shapes(HILLS, ""), "land");
    const Ruleset *ruleset = load_shapes(
        HILLS,
        strewi_format(arena, "%s, 'road': {'path': [[0, 100], [200, 100]], 'width': 5, 'grade': 20, 'flatten': 2}",
                      river));
    const Shape *land = shape_named(ruleset, "land");
    for (int z = 10; z < 200; z += 20)
        assert_near(height_at(land, (Vec2){102, z}), height_at(old, (Vec2){100, z}) - 3, 2);
    assert_near(height_at(land, (Vec2){100, 100}), height_at(old, (Vec2){100, 100}), 1);
    Cooked cooked = cook_text(
        0,
        "{'shapes': {" HILLS ", %s}, 'entities': {'stone': {'size': [1, 1, 1]}},"
        "'rules': {'stones': {'on': 'path', 'shape': 'river', 'place': 'stone', 'step': 20, 'side': 'center'}}}",
        river);
    assert_int_equal(cooked.count, 10);
    for (const Placed *stone = cooked.placed; stone < cooked.placed + cooked.count; stone++)
        assert_near(stone->position[1], height_at(land, (Vec2){stone->position[0], stone->position[2]}), 1e-4);
    cooked_free(&cooked);
}

static void what_lies_within_a_levelled_square_takes_its_height(void **state) {
    (void)state;
    const Shape *land = shape_named(
        load_shapes(HILLS, "'square': {'circle': {'center': [100, 100], 'radius': 70}, 'flatten': 5},"
                           "'house': {'circle': {'center': [140, 100], 'radius': 8}, 'flatten': 5},"
                           "'pool': {'circle': {'center': [70, 100], 'radius': 8}, 'level': -2, 'flatten': 0}"),
        "land");
    const double square = height_at(land, (Vec2){100, 100});
    assert_near(height_at(land, (Vec2){140, 100}), square, 1e-5);
    assert_near(height_at(land, (Vec2){77.9, 100}), square - 2, 1e-5);
}

static const Shape *planned_land(const Ruleset *ruleset, int64_t seed, const Plan **plan) {
    const CookRequest request = {seed, .plan_only = true, .plan = plan};
    assert_non_null(strewi_cook_prepare(arena, &diagnostics, ruleset, &request));
    return &(*plan)->shapes[only_terrain(ruleset)];
}

static void a_grid_is_flattened_into_the_terrain_and_a_road_comes_to_meet_it(void **state) {
    (void)state;
    const Ruleset *ruleset =
        load_ruleset("'layout': {'type': 'maze', 'cells': [9, 7], 'flatten': 6},"
                     "'shapes': {'land': {'terrain': 'noise', 'noise': 50, 'height': [-2, 8], 'resolution': 1.5},"
                     "'road': {'path': [[30, 10], [150, 10]], 'width': 4, 'grade': 5, 'flatten': 3}}");
    const Plan *plan;
    const Shape *land = planned_land(ruleset, 3, &plan);
    uint64_t draws = 0;
    for (int i = 0; i < 2000; i++)
        assert_near(height_at(land, draw_spot(&draws, (Bounds){{0, 0}, {36, 28}})), -0.02, 1e-6);
    assert_near(height_at(land, (Vec2){-10, 5}), height_at(shape_named(ruleset, "land"), (Vec2){-10, 5}), 0);
    assert_between(steepest_grade(land, shape_named(ruleset, "road")), 0, 5);
}

static void streets_are_flattened_and_their_junctions_stand_on_the_new_ground(void **state) {
    (void)state;
    const Ruleset *ruleset = load_ruleset(
        "'grid': {'cell': 36}, 'shapes': {" HILLS "},"
        "'layout': {'type': 'streets', 'cells': [5, 5], 'width': 5, 'loops': 0.5, 'flatten': 3, 'grade': 7}");
    for (int seed = 0; seed < seed_count(5); seed++) {
        const Plan *plan;
        const Shape *land = planned_land(ruleset, seed, &plan), *streets = &plan->shapes[ruleset->streets_shape];
        assert_between(steepest_grade(land, streets), 1, 7);
        assert_between(greatest_tilt(land, streets), 0, 0.08);
        for (int cell = 0; cell < plan->grid.cell_count; cell++)
            assert_near(plan->grid.junctions[cell].y, height_at(land, vec2_of(plan->grid.junctions[cell])), 1e-6);
    }
}

#define WORLD                                                                                                          \
    "{'tile': 64, 'shapes': {'land': {'terrain': 'noise', 'noise': 90, 'height': 15, 'resolution': 1%s},"              \
    "'road': {'path': [[-60, -50], [10, 5], [60, -30]], 'smooth': true, 'width': 6, 'grade': 5, 'flatten': 5}},"       \
    "'entities': {'tuft': {'size': [0.2, 0.2, 0.2]}},"                                                                 \
    "'rules': {'tufts': {'on': 'area', 'shape': 'land', 'place': 'tuft', 'density': 0.2, 'align': 1}}}"

static void the_tiles_of_an_endless_terrain_are_those_of_one_with_bounds(void **state) {
    (void)state;
    Cooked whole = cook_text(0, WORLD, ", 'bounds': [[-128, -128], [128, 128]]");
    int count = 0;
    for (int i = 0; i < 16; i++) {
        Cooked tile =
            try_cook(&(StrewCookOptions){.has_tile = true, .tile_x = i % 4 - 2, .tile_z = i / 4 - 2}, WORLD, "");
        assert_part_of(&tile, &whole, 1e-4);
        count += tile.count;
        cooked_free(&tile);
    }
    assert_int_equal(count, whole.count);
    cooked_free(&whole);
    assert_refused("without end", WORLD, "");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'a': {'circle': 5, 'flatten': 2}", "\"flatten\" does nothing without a terrain"},
        {HILLS ", 'a': {'circle': 5, 'flatten': 2, 'grade': 3}", "\"grade\" does not go with a circle"},
        {HILLS ", 'a': {'path': [[0, 0], [9, 9]], 'grade': 3}", "\"grade\" does nothing without \"flatten\""},
        {HILLS ", 'a': {'points': [[0, 0]], 'flatten': 3}", "does not go with a list of points"},
        {HILLS ", 'a': {'circle': 5, 'flatten': 2}, 'sea': {'terrain': 'noise', 'noise': 9, 'height': 1}",
         "several terrains"},
        {"'sea': {'terrain': 'noise', 'noise': 9, 'height': 1}, 'a': {'circle': 90000, 'flatten': 2}",
         "over the limit"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(error_in(cases[i][0]), cases[i][1]);
    const Ruleset *two = load_shapes(HILLS, "'a': {'circle': 5, 'level': 9, 'flatten': 2, 'terrain': 'sea'},"
                                            "'sea': {'terrain': 'noise', 'noise': 9, 'height': 0}");
    assert_near(height_at(shape_named(two, "sea"), (Vec2){0, 0}), 9, 1e-6);
    assert_refused("exactly one terrain", "{'layout': {'type': 'maze', 'cells': [3, 3], 'flatten': 1}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(roads_are_level_across_and_keep_their_grade_where_they_cross),
        TEST(roads_side_by_side_climb_together),
        TEST(a_house_is_level_and_moving_it_changes_only_its_margin),
        TEST(the_ground_blends_back_without_a_step),
        TEST(a_negative_level_carves_a_bed_that_a_road_crosses_above),
        TEST(what_lies_within_a_levelled_square_takes_its_height),
        TEST(a_grid_is_flattened_into_the_terrain_and_a_road_comes_to_meet_it),
        TEST(streets_are_flattened_and_their_junctions_stand_on_the_new_ground),
        TEST(the_tiles_of_an_endless_terrain_are_those_of_one_with_bounds),
        TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
