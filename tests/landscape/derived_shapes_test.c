/* Roads that are found, contours and lots, judged by plain geometry. */
#include "tests/landscape/land.h"
#include "tests/support/cooking.h"

#define PLAIN "'land': {'terrain': 'noise', 'noise': 80, 'bounds': [[0, 0], [300, 300]], 'height': 0}"

/* In degrees for each metre. */
static double sharpest_turn(const Outline *line) {
    const Paces paces = pace_out(line, 2);
    double least = 1;
    for (int i = 1; i < paces.count + line->closed; i++) {
        const Vec2 a = paces.items[i - 1].heading, b = paces.items[i % paces.count].heading;
        least = fmin(least, a.x * b.x + a.z * b.z);
    }
    return acos(least) * 180 / PI / 2;
}

static double length_of(const Outline *line) {
    return 0.25 * pace_out(line, 0.25).count;
}

static void a_found_road_is_smooth_and_keeps_its_waypoints_grade_and_distance(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(20); seed++) {
        uint64_t draws = (uint64_t)seed;
        double step;
        const char *land = random_land(&draws, &step);
        const double grade = draw_between(&draws, 5, 12), width = draw_between(&draws, 4, 8);
        Vec2 stops[3];
        for (int i = 0; i < 3; i++)
            stops[i] = draw_spot(&draws, (Bounds){{50 + 80 * i, i == 1 ? 220 : 40}, {90 + 80 * i, i == 1 ? 250 : 70}});
        const Ruleset *ruleset = load_shapes(
            land,
            strewi_format(arena,
                          "'lake': {'circle': {'center': [110, 145], 'radius': 35}},"
                          "'road': {'via': [[%.17g, %.17g], [%.17g, %.17g], [%.17g, %.17g]], 'width': %g, 'grade': %g,"
                          "'flatten': 4, 'avoid': {'lake': 5}, 'closed': %s}",
                          stops[0].x, stops[0].z, stops[1].x, stops[1].z, stops[2].x, stops[2].z, width, grade,
                          seed % 4 ? "false" : "true"));
        const Shape *road = shape_named(ruleset, "road"), *terrain = shape_named(ruleset, "land");
        const Shape *old = shape_named(load_shapes(land, ""), "land");
        const Paces paces = pace_out(&road->outlines.items[0], 1);
        for (int i = 0; i < 3; i++)
            assert_near(distance_to_outlines(road, stops[i]), 0, 0.02);
        assert_between(steepest_grade(terrain, road), 0, grade);
        assert_between(sharpest_turn(&road->outlines.items[0]), 0, 20);
        for (const Pace *pace = paces.items; pace < paces.items + paces.count; pace++) {
            assert_true(hypot(pace->spot.x - 110, pace->spot.z - 145) > 35 + 5 + width / 2 - 0.02);
            assert_near(height_at(terrain, pace->spot), height_at(old, pace->spot), 12);
        }
    }
}

static void on_a_plain_a_road_is_straight(void **state) {
    (void)state;
    const Shape *road = shape_named(load_shapes(PLAIN, "'road': {'via': [[10, 20], [290, 83]], 'width': 5}"), "road");
    assert_near(length_of(&road->outlines.items[0]), hypot(280, 63), 0.3);
}

static void a_road_climbs_a_narrow_slope_in_hairpins_that_keep_apart(void **state) {
    (void)state;
    const Ruleset *ruleset = load_shapes(
        "'land': {'terrain': 'noise', 'noise': 80, 'bounds': [[0, 0], [140, 240]], 'height': 0, 'resolution': 1,"
        "'hills': [{'center': [70, -5000], 'radius': [5020, 5220], 'height': 55}]}",
        "'road': {'via': [[70, 230], [70, 10]], 'width': 5, 'grade': 7, 'flatten': 4}");
    const Shape *road = shape_named(ruleset, "road");
    const Paces paces = pace_out(&road->outlines.items[0], 1);
    int hairpins = 0;
    double way = 0;
    for (int i = 0; i < paces.count; i++) {
        const Pace pace = paces.items[i];
        hairpins += way * pace.heading.x < -0.7;
        way = fabs(pace.heading.x) > 0.7 ? copysign(1, pace.heading.x) : way;
        assert_between(pace.spot.x, 2.5, 137.5);
        for (int j = i + 25; j < paces.count; j++)
            assert_true(hypot(pace.spot.x - paces.items[j].spot.x, pace.spot.z - paces.items[j].spot.z) > 8);
    }
    assert_between(hairpins, 2, 8);
    assert_between(steepest_grade(shape_named(ruleset, "land"), road), 5, 7);
    assert_between(greatest_tilt(shape_named(ruleset, "land"), road), 0, 0.05);
}

static void a_contour_holds_what_is_above_its_value(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        uint64_t draws = (uint64_t)seed;
        double step;
        const char *land = random_land(&draws, &step);
        const double value = height_at(shape_named(load_shapes(land, ""), "land"), (Vec2){150, 150});
        const Ruleset *ruleset = load_shapes(
            land,
            strewi_format(
                arena,
                "'woods': {'noise': 50}, 'wood': {'contour': 'woods', 'value': 0.6, 'bounds': [[0, 0], [300, 300]]},"
                "'shore': {'contour': 'land', 'value': %.9g, 'invert': %s, 'bounds': [[0, 0], [300, 300]]}",
                value, seed % 2 ? "true" : "false"));
        const Shape *shore = shape_named(ruleset, "shore"), *wood = shape_named(ruleset, "wood");
        int wrong = 0;
        for (int i = 0; i < 150; i++) {
            const Vec2 spot = draw_spot(&draws, (Bounds){{0, 0}, {300, 300}});
            const double above = height_at(shape_named(ruleset, "land"), spot) - value;
            const double beyond = strewi_mask_value(shape_named(ruleset, "woods"), 0, spot) - 0.6;
            wrong += fabs(above) > 0.1 && is_within(shore, spot) != ((above > 0) != seed % 2);
            wrong += fabs(beyond) > 0.03 && is_within(wood, spot) != (beyond > 0);
        }
        assert_int_equal(wrong, 0);
    }
}

static void a_shoreline_is_one_run_of_wall(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, "{'shapes': {'land': {'terrain': 'noise', 'noise': 80, 'bounds': [[0, 0], [200, 200]], 'height': 0, "
           "'resolution': 2,"
           "'hills': [{'center': [100, 100], 'radius': 80, 'height': 20}]}, 'shore': {'contour': 'land', 'value': 10}},"
           "'entities': {'Wall': {'kind': 'wall', 'size': [2, 1, 0.2]}},"
           "'rules': {'wall': {'on': 'wall', 'shape': 'shore', 'pattern': '<Wall>'}}}");
    assert_near(cooked.count, PI * 40, 1);
    for (int i = 0; i < cooked.count; i++)
        assert_near(hypot(cooked.placed[i].position[0] - 100, cooked.placed[i].position[2] - 100), 40, 0.1);
    cooked_free(&cooked);
}

static void judge_lots(const Shape *lots, const Shape *town, const Shape *road, double inset) {
    for (const Outline *lot = lots->outlines.items; lot < lots->outlines.items + lots->outlines.count; lot++) {
        const Vec2 *at = lot->points, front = {(at[0].x + at[1].x) / 2, (at[0].z + at[1].z) / 2};
        assert_int_equal(lot->count, 4);
        assert_between(hypot(at[1].x - at[0].x, at[1].z - at[0].z), 10 - 2 * inset - 0.01, 16 - 2 * inset);
        assert_between(hypot(at[2].x - at[1].x, at[2].z - at[1].z), (18 - 2 * inset) / 2 - 0.01, 18 - 2 * inset + 0.01);
        assert_true(distance_to_outlines(road, front) < road->width / 2 + inset + 11);
        const Paces rim = pace_out(lot, 1);
        for (const Pace *pace = rim.items; pace < rim.items + rim.count; pace++) {
            assert_true(is_within(town, pace->spot) || distance_to_outlines(town, pace->spot) < 1e-3);
            assert_true(distance_to_outlines(road, pace->spot) > road->width / 2 + inset - 1e-3);
            for (const Outline *other = lots->outlines.items; other < lot; other++)
                if (hypot(other->points[0].x - pace->spot.x, other->points[0].z - pace->spot.z) < 30)
                    assert_true(!winding(other->points, 4, pace->spot) &&
                                distance_to_outlines(&(Shape){.outlines = {(Outline *)other, 1, 1}}, pace->spot) >
                                    2 * inset - 1e-3);
        }
    }
}

static void lots_line_their_streets_and_overlap_nothing(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(15); seed++) {
        uint64_t draws = (uint64_t)seed;
        const double inset = seed % 3 ? draw_between(&draws, 0.1, 2) : 0;
        const char *lines = "";
        for (int i = 0; i < 8; i++) {
            const double along = 65.0 * (i % 4), across = draw_between(&draws, 60, 140);
            lines = strewi_format(arena, "%s%s[%g, %g],%s", lines, i % 4 ? "" : "[", i < 4 ? along : across,
                                  i < 4 ? across : along, i % 4 == 3 ? "]," : "");
        }
        const Ruleset *ruleset = load_shapes(
            "'town': {'polygon': [[10, 5], [190, 20], [170, 190], [5, 170]], 'holes': [[40, 70], [60, 70], [50, 100]]}",
            strewi_format(arena,
                          "'road': {'path': [%s], 'width': 6, 'smooth': %s},"
                          "'lots': {'lots': 'town', 'front': 'road', 'width': [10, 16], 'depth': 18, 'inset': %.9g}",
                          lines, seed % 2 ? "true" : "false", inset));
        assert_between(shape_named(ruleset, "lots")->outlines.count, 22, 80);
        judge_lots(shape_named(ruleset, "lots"), shape_named(ruleset, "town"), shape_named(ruleset, "road"), inset);
    }
}

#define VILLAGE                                                                                                        \
    "'seed': %d, 'shapes': {'land': {'terrain': 'noise', 'noise': 90, 'bounds': [[0, 0], [120, 80]], 'height': 12, "   \
    "'resolution': 1},"                                                                                                \
    "'road': {'path': [[5, 40], [115, 40]], 'width': 6, 'flatten': 3}, 'woods': {'noise': 30}, 'wood': {'contour': "   \
    "'woods'},"                                                                                                        \
    "'lots': {'lots': 'land', 'front': 'road', 'width': [10, 16], 'depth': 14, 'inset': 2, 'flatten': 2%s}},"          \
    "'entities': {'Wall': {'kind': 'wall', 'size': [2, 3, 0.2]}, 'tuft': {'size': [0.2, 0.2, 0.2]}},"                  \
    "'rules': {'walls': {'on': 'wall', 'shape': 'lots', 'stack': '<Wall>', 'storeys': 1},"                             \
    "'tufts': {'on': 'area', 'shape': 'wood', 'place': 'tuft', 'density': 0.1}}"

static void a_seed_for_the_cook_makes_the_shapes_that_it_would_in_the_ruleset(void **state) {
    (void)state;
    Cooked given = cook_text(7, "{" VILLAGE "}", 0, ""), written = try_cook(NULL, "{" VILLAGE "}", 7, ""),
           other = cook_again(&given, 8);
    assert_true(given.count > 300);
    assert_true(strew_level_hash(given.level) == strew_level_hash(written.level));
    assert_true(cooked_count(&other, "walls", NULL) != cooked_count(&given, "walls", NULL));
    Cooked kept = cook_text(1, "{" VILLAGE "}", 0, ", 'seed': 4"), again = cook_again(&kept, 2);
    for (int i = 0; i < kept.count; i++)
        if (strcmp(kept.placed[i].rule, "walls") == 0)
            assert_true(placed_same(&kept.placed[i], cooked_find(&again, kept.placed[i].key), 0));
    Cooked *all[] = {&again, &kept, &other, &written, &given};
    for (int i = 0; i < COUNT_OF(all); i++)
        cooked_free(all[i]);
}

static void a_lot_is_as_high_as_its_street(void **state) {
    (void)state;
    const Ruleset *ruleset = load_ruleset(strewi_format(arena, VILLAGE, 0, ""));
    const Shape *land = shape_named(ruleset, "land"), *lots = shape_named(ruleset, "lots");
    assert_between(lots->outlines.count, 14, 22);
    for (int i = 0; i < lots->outlines.count; i++) {
        const Vec2 *at = lots->outlines.items[i].points;
        assert_near(fabs(at[0].z - 40), 5, 1e-6);
        assert_near(fabs(at[1].z - 40), 5, 1e-6);
        for (int corner = 0; corner < 4; corner++)
            assert_near(height_at(land, at[corner]), height_at(land, (Vec2){(at[0].x + at[1].x) / 2, 40}), 0.15);
    }
}

static void lots_keep_away_from_what_they_avoid(void **state) {
    (void)state;
    const Ruleset *ruleset = load_shapes(
        PLAIN, "'road': {'path': [[0, 100], [300, 100]], 'width': 6}, 'lake': {'circle': {'center': [150, 130], "
               "'radius': 50}},"
               "'lots': {'lots': 'land', 'front': 'road', 'width': 10, 'depth': 14, 'inset': 1, 'avoid': {'lake': 4}}");
    const Shape *lots = shape_named(ruleset, "lots");
    assert_between(lots->outlines.count, 36, 44);
    for (int i = 0; i < lots->outlines.count; i++)
        assert_true(distance_to_outlines(&(Shape){.outlines = {&lots->outlines.items[i], 1, 1}}, (Vec2){150, 130}) >
                    53.9);
}

static void side_0_finds_the_front_of_every_lot(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0, "{'shapes': {" PLAIN ", 'road': {'path': [[0, 40], [100, 40]], 'width': 6},"
           "'lots': {'lots': 'land', 'front': 'road', 'width': 10, 'depth': 14, 'inset': 1}},"
           "'entities': {'Wall': {'kind': 'wall', 'size': [2, 3, 0.2]}, 'Door': {'kind': 'wall', 'size': [2, 3, 0.2]}},"
           "'rules': {'walls': {'on': 'wall', 'shape': 'lots', 'pattern': '<Wall>'},"
           "'doors': {'on': 'face', 'place': 'Door', 'where': {'side': 0}, 'per': 'block', 'count': 1}}}");
    assert_int_equal(cooked_count(&cooked, "doors", NULL), 20);
    for (int i = 0; i < cooked.count; i++)
        if (strcmp(cooked.placed[i].rule, "doors") == 0)
            assert_near(fabs(cooked.placed[i].position[2] - 40), 4, 0.11);
    cooked_free(&cooked);
}

static void a_road_may_avoid_a_contour_of_the_ground_that_it_flattens(void **state) {
    (void)state;
    const Ruleset *ruleset =
        load_shapes("'land': {'terrain': 'noise', 'noise': 80, 'bounds': [[0, 0], [300, 300]], 'height': 0,"
                    "'hills': [{'center': [150, 150], 'radius': 80, 'height': -2}]}",
                    "'lake': {'contour': 'land', 'value': -1, 'invert': true},"
                    "'road': {'via': [[20, 150], [280, 150]], 'width': 4, 'flatten': 3, 'avoid': 'lake'},"
                    "'pit': {'circle': {'center': [30, 30], 'radius': 10}, 'level': -5, 'flatten': 2},"
                    "'water': {'contour': 'land', 'value': -1, 'invert': true}");
    assert_true(distance_to_outlines(shape_named(ruleset, "road"), (Vec2){150, 150}) > 41.9);
    assert_false(is_within(shape_named(ruleset, "lake"), (Vec2){30, 30}));
    assert_true(is_within(shape_named(ruleset, "water"), (Vec2){30, 30}));
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {PLAIN ", 'road': {'via': [[9, 9], [99, 9]], 'avoid': ['lots']},"
               "'lots': {'lots': 'land', 'front': 'road', 'width': 9, 'depth': 9}",
         "in a circle: \"lots\" needs \"road\", which needs \"lots\""},
        {"'a': {'via': [[9, 9], [99, 9]], 'avoid': 'a'}", "in a circle: \"a\" needs \"a\""},
        {"'land': {'terrain': 'noise', 'noise': 80, 'bounds': [[0, 0], [120, 120]], 'height': 0, 'resolution': 1,"
         "'hills': [{'center': [60, 60], 'radius': [20, 23], 'height': 50}]},"
         "'road': {'via': [[5, 5], [60, 60]], 'width': 5, 'grade': 6, 'flatten': 3}",
         "\"road\" finds no way from [5, 5] to [60, 60] within a grade of 6 degrees"},
        {PLAIN ", 'wall': {'path': [[150, -9], [150, 309]]}, 'road': {'via': [[9, 9], [290, 9]], 'width': 9, 'avoid': "
               "'wall'}",
         "finds no way"},
        {PLAIN ", 'road': {'via': [[9, 9], [400, 9]]}", "[400, 9] of \"road\" is off the terrain"},
        {"'lake': {'circle': 20}, 'road': {'via': [[9, 9], [400, 9]], 'avoid': 'lake'}", "too near \"lake\""},
        {"'road': {'via': [[9, 9], [9, 9]]}", "at least 2 different waypoints"},
        {"'road': {'via': [[9, 9], [99, 9]], 'avoid': {'lak': 3}}, 'lake': {'circle': 2}", "did you mean \"lake\""},
        {"'woods': {'noise': 9}, 'wood': {'contour': 'woods'}", "needs \"bounds\""},
        {PLAIN ", 'shore': {'contour': 'land'}", "needs \"value\""},
        {"'lake': {'circle': 2}, 'shore': {'contour': 'lake'}", "this needs a terrain or a mask"},
        {PLAIN
         ", 'r': {'path': [[0, 0], [9, 9]]}, 'l': {'lots': 'land', 'front': 'r', 'width': 4, 'depth': 9, 'inset': 2}",
         "must be at least 4.1"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(error_in(cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_found_road_is_smooth_and_keeps_its_waypoints_grade_and_distance),
        TEST(on_a_plain_a_road_is_straight),
        TEST(a_road_climbs_a_narrow_slope_in_hairpins_that_keep_apart),
        TEST(a_contour_holds_what_is_above_its_value),
        TEST(a_shoreline_is_one_run_of_wall),
        TEST(lots_line_their_streets_and_overlap_nothing),
        TEST(a_seed_for_the_cook_makes_the_shapes_that_it_would_in_the_ruleset),
        TEST(a_lot_is_as_high_as_its_street),
        TEST(lots_keep_away_from_what_they_avoid),
        TEST(side_0_finds_the_front_of_every_lot),
        TEST(a_road_may_avoid_a_contour_of_the_ground_that_it_flattens),
        TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
