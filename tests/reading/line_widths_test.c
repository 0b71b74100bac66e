/* Paths whose lines have their own widths, and the strokes round lines that meet. */
#include "geometry/merge/merge.h"
#include "tests/shape_file_fixture.h"

/* Lines between the points of a jittered lattice, so that many share their ends. */
static Shape random_network(uint64_t seed, double jitter, bool has_widths) {
    enum { SIDE = 4 };
    Vec2 *spots = ALLOCATE(arena, Vec2, SIDE * SIDE);
    Shape path = {.type = SHAPE_PATH, .width = 6};
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE;
        spots[i] = draw_spot(&seed, bounds_around((Vec2){20 * (i % SIDE), 20 * row}, jitter));
    }
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        const int from = i / 3, to = from + (int[]){1, SIDE, SIDE + 1}[i % 3];
        if (to >= SIDE * SIDE || to % SIDE < from % SIDE || draw_between(&seed, 0, 1) < (i % 3 == 2 ? 0.7 : 0.3))
            continue;
        const Vec2 ends[2] = {spots[from], spots[to]};
        const double width = has_widths ? draw_between(&seed, 1, 6) : 0;
        PUSH(arena, path.outlines, (Outline){strewi_copy(arena, ends, sizeof ends), 2, .width = width});
    }
    strewi_shape_finish(arena, &path, &(Vec2){0, 0});
    return path;
}

static double off_path(const Shape *path, Vec2 spot) {
    double least = INFINITY;
    for (const Outline *line = path->outlines.items; line < path->outlines.items + path->outlines.count; line++)
        least = fmin(least, distance_to_line(line->points[0], line->points[1], spot) -
                                (line->width > 0 ? line->width : path->width) / 2);
    return least;
}

static void queries_and_strokes_honour_each_width(void **state) {
    (void)state;
    for (uint64_t seed = 0, random = 1; seed < 40; seed++) {
        const Shape path = random_network(seed, seed % 4 ? 9 : 0, seed % 5);
        Shape strokes[2] = {{0}};
        for (int i = 0; i < 2; i++) {
            Segments edges = {0};
            (i ? strewi_edges_add_network : strewi_edges_add_stroke)(arena, &edges, &path, 3);
            strewi_shape_merge(arena, &edges, &strokes[i]);
        }
        for (int i = 0; i < 1000; i++) {
            const Vec2 spot = draw_spot(&random, bounds_grow(path.bounds, 3));
            const double off = off_path(&path, spot);
            assert_true(strewi_shape_contains(&path, spot) == (off <= 0));
            assert_near(strewi_shape_distance(&path, spot, 2), fmin(fmax(off, 0), 2), 1e-9);
            assert_near(strewi_shape_line_distance(&path, 2, spot, 4), fmin(off + 1, 4), 1e-9);
            const Bounds region = bounds_around(draw_spot(&random, bounds_around(spot, 0.5)), 0.5);
            assert_true(strewi_shape_cover(&path, region) != (off > 0 ? COVER_ALL : COVER_NONE));
            for (int j = 0; j < 2 && (off > 1e-3 || off < -0.02); j++)
                assert_true(strewi_shape_contains(&strokes[j], spot) == (off < 0));
        }
    }
}

static Outlines mitre(const Shape *path, bool is_trimmed, int *trim_count) {
    Segments edges = {0};
    Trims trims = {0};
    const Stroker stroker = {arena, &edges, is_trimmed ? &trims : NULL, true};
    const Outline *lines = path->outlines.items;
    const int count = 2 * path->outlines.count;
    for (int i = 0; i < count; i += 2)
        strewi_stroke_line(&stroker, outline_edge(&lines[i / 2], 0), shape_line_width(path, &lines[i / 2]) / 2);
    for (int i = 0; i < count; i++) {
        Spoke spokes[8];
        int found = 0;
        for (int j = 0; j < count && (found || j <= i); j++)
            if (vec2_equals(lines[j / 2].points[j % 2], lines[i / 2].points[i % 2]))
                spokes[found++] =
                    (Spoke){lines[j / 2].points[1 - j % 2], shape_line_width(path, &lines[j / 2]) / 2, j, .in = j ^ 1};
        if (found && spokes[0].out == i)
            strewi_stroke_join(&stroker, lines[i / 2].points[i % 2], spokes, found);
    }
    Outlines outlines = {0};
    strewi_loops_fill_trimmed(arena, &edges, &trims, &outlines);
    *trim_count += trims.count;
    return outlines;
}

static void trimming_corners_changes_no_point(void **state) {
    (void)state;
    int trims = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        const Shape path = random_network(seed, (double[]){0, 0.01, 0.3, 9}[seed % 4], seed % 3 == 0);
        const Outlines whole = mitre(&path, false, &trims), trimmed = mitre(&path, true, &trims);
        assert_true(whole.count > 0 && whole.count == trimmed.count);
        for (int i = 0; i < whole.count; i++) {
            assert_int_equal(whole.items[i].count, trimmed.items[i].count);
            for (int j = 0; j < whole.items[i].count; j++)
                assert_true(vec2_equals(whole.items[i].points[j], trimmed.items[i].points[j]));
        }
    }
    assert_true(trims > 4000);
}

#define LINE(properties, z)                                                                                            \
    "{'type': 'Feature', 'properties': {" properties "}, 'geometry': {'type': 'LineString', 'coordinates': [[0, " #z   \
    "], [100, " #z "]]}}"
#define ROADS "'file': 'shapes-classes.geojson', 'units': 'metres', 'width': "

static void lines_take_their_widths_by_class_or_in_order(void **state) {
    (void)state;
    save_text("classes.geojson", "{'type': 'FeatureCollection', 'features': [" LINE("'highway': 'primary'", 0) "," LINE(
                                     "'highway': 'primary', 'name': 'Mall'",
                                     30) "," LINE("'highway': 'service', 'lanes': 2",
                                                  60) "," LINE("'highway': 'track'", 90) "," LINE("", 120) "]}");
    const Shape *path = shape_of(ROADS "{'*': 1, 'highway=*': 4, 'Mall': 9, 'highway=primary': 12, 'lanes=2.0': 7, "
                                       "'highway=service': 3}");
    for (int i = 0; i < 5; i++)
        assert_near(path->outlines.items[i].width, ((double[]){12, 9, 7, 4, 1})[i], 0);
    assert_true(path->width == 12 && strewi_shape_area(path) == 3300 && !diagnostics.count);
    shape_of(ROADS "{'*': 1, 'highway=trunk': 4}");
    assert_contains(first_message(), "warning: no line of \"it\" is \"highway=trunk\"");
    assert_contains(error_of(ROADS "{'highway=*': 4}"), "1 of the 5 lines of \"it\" is in none");
    assert_contains(error_of(ROADS "[1, 2, 3, 4, 5]"), "by class");
    assert_contains(error_of(ROADS "{'*': 0}"), "0.01");
    assert_contains(error_of("'path': [[0, 0], [9, 0]], 'width': {'*': 4}"), "typed lines have no classes");
    assert_contains(error_of("'path': [[0, 0], [9, 0]], 'width': [1, 2]"), "has 1 line and 2 widths");
    save_text("classes.svg", "<svg viewBox='0 0 99 99'><g class='main'><path d='M0 0H50'/></g><path id='lane' "
                             "d='M0 20H50'/></svg>");
    path = shape_of("'file': 'shapes-classes.svg', 'width': {'class=main': 8, 'lane': 2}");
    assert_near(strewi_shape_area(path), 500, 0);
}

/* The lane stops short of the avenue's middle by more than its own width. */
static void traced_streets_keep_the_widths_of_their_lines(void **state) {
    (void)state;
    const Ruleset *ruleset =
        load_ruleset("'shapes': {'roads': {'path': [[[0, 0], [100, 0]], [[50, 40], [50, 5]], [[54, 40], [54, 20], [80, "
                     "20]]], 'width': [12, 2, 3]}}, 'layout': {'type': 'streets', 'path': 'roads'}");
    Plan plan = {arena, &diagnostics, ruleset, .junction_index = {arena}};
    assert_true(ruleset->layout_type->build(&plan, ruleset->layout) && !diagnostics.count);
    const int middle = strewi_plan_cell_at(&plan, (Vec2){50, 0}, 0);
    assert_true(plan.grid.cell_count == 7 &&
                plan.grid.cells[middle] == (CELL_OPEN | OPEN_EAST | OPEN_SOUTH | OPEN_WEST));
    assert_true(plan_side_width(&plan, middle, EAST) == 12 && plan_side_width(&plan, middle, SOUTH) == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(queries_and_strokes_honour_each_width),
        TEST(trimming_corners_changes_no_point),
        TEST(lines_take_their_widths_by_class_or_in_order),
        TEST(traced_streets_keep_the_widths_of_their_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
