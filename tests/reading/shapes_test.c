#include "geometry/ground/surface.h"
#include "tests/shape_file_fixture.h"

#include <spng.h>
#include <stdio.h>

static const Surface *surface_of(const Shape *shape, int piece, const Shape *terrain) {
    const Surface surface = strewi_surface_make(arena, &(SurfaceOrder){shape, piece, .terrain = terrain}, (Vec2){0, 0});
    return strewi_copy(arena, &surface, sizeof surface);
}

static void save_png(const char *name, struct spng_ihdr header, const void *pixels, size_t size, size_t cut) {
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &header);
    assert_int_equal(spng_encode_image(encoder, pixels, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
    int error;
    void *bytes = spng_get_png_buffer(encoder, &size, &error);
    save(name, bytes, size - cut);
    free(bytes);
    spng_ctx_free(encoder);
}

/* With `whole`, its points are on a coarse lattice, so that many share a row or a column. */
static Outline star(uint64_t *random, Vec2 centre, double inner, double outer, int count, bool whole) {
    Outline outline = {.points = ALLOCATE(arena, Vec2, count), .count = count, .closed = true};
    double way = draw_between(random, -1, 1) < 0 ? -1 : 1;
    for (int i = 0; i < count; i++) {
        double angle = way * 2 * PI * i / count, radius = draw_between(random, inner, outer);
        Vec2 spot = {centre.x + radius * cos(angle), centre.z + radius * sin(angle)};
        outline.points[i] = whole ? (Vec2){round(spot.x), round(spot.z)} : spot;
    }
    return outline;
}

/* A star with two holes, an island in one of them, and another star beside it, in any order. */
static Shape random_polygon(uint64_t *random, bool whole) {
    static const double stars[5][4] = {
        {0, 0, 60, 100}, {-25, 0, 15, 22}, {25, 3, 8, 20}, {-25, 0, 5, 9}, {170, 0, 20, 60}};
    Shape shape = {.type = SHAPE_POLYGON};
    for (int first = (int)draw_between(random, 0, 5), i = 0; i < 5; i++) {
        const double *at = stars[(first + i) % 5];
        Outline outline =
            star(random, (Vec2){at[0], at[1]}, at[2], at[3], (int)draw_between(random, 7, 7 + at[2] / 1.5), whole);
        PUSH(arena, shape.outlines, outline);
    }
    assert_true(strewi_shape_finish(arena, &shape, &(Vec2){0, 0}));
    return shape;
}

static bool truly_inside(const Shape *shape, Vec2 spot) {
    int sum = 0;
    for (int i = 0; i < shape->outlines.count; i++)
        sum += winding(shape->outlines.items[i].points, shape->outlines.items[i].count, spot);
    return sum % 2 != 0;
}

static void polygons_answer_as_plain_geometry_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t random = seed;
        Shape shape = random_polygon(&random, seed % 2);
        for (int i = 0; i < 400; i++) {
            Vec2 spot = draw_spot(&random, bounds_grow(shape.bounds, 10));
            spot.z = i % 2 ? round(spot.z) : spot.z;
            double distance = distance_to_outlines(&shape, spot), reach = draw_between(&random, 0, 15);
            if (distance < 1e-9)
                continue;
            bool inside = truly_inside(&shape, spot);
            assert_int_equal(strewi_shape_contains(&shape, spot), inside);
            assert_near(strewi_shape_distance(&shape, spot, 12), inside ? 0 : fmin(distance, 12), 1e-9);
            Cover cover = strewi_shape_cover(&shape, bounds_around(spot, reach));
            assert_true(cover == COVER_PART ? distance < reach * 1.5
                                            : distance >= reach && (cover == COVER_ALL) == inside);
        }
        int pieces = 0;
        for (int i = 0; i < shape.outlines.count; i++) {
            const Outline *outline = &shape.outlines.items[i], *outer = &shape.outlines.items[outline->piece];
            Vec2 a = outline->points[0], b = outline->points[1];
            Vec2 left = {(a.x + b.x) / 2 + (b.z - a.z) * 1e-4, (a.z + b.z) / 2 - (b.x - a.x) * 1e-4};
            assert_int_equal(outline->inside_on_left, truly_inside(&shape, left));
            assert_true(outer == outline || winding(outer->points, outer->count, a));
            pieces += outer == outline;
        }
        assert_int_equal(pieces, 3);
    }
}

static void corners_of(const Surface *surface, int first, Vec2 spots[3], double heights[3]) {
    for (int i = 0; i < 3; i++) {
        const float *position = surface->positions + (size_t)surface->indices[first + i] * 3;
        spots[i] = (Vec2){position[0], position[2]};
        heights[i] = position[1];
    }
}

/* Also checks that each triangle faces up, lies in the shape and, with a terrain, on it. */
static double checked_area(const Surface *surface, const Shape *shape, const Shape *terrain) {
    double sum = 0;
    for (int i = 0; i < surface->index_count; i += 3) {
        Vec2 at[3];
        double heights[3];
        corners_of(surface, i, at, heights);
        double area = ((at[1].z - at[0].z) * (at[2].x - at[0].x) - (at[1].x - at[0].x) * (at[2].z - at[0].z)) / 2;
        Vec2 centre = {(at[0].x + at[1].x + at[2].x) / 3, (at[0].z + at[1].z + at[2].z) / 3};
        assert_true(area > 0);
        assert_near(strewi_shape_distance(shape, centre, 1), 0, 1e-3);
        assert_near((heights[0] + heights[1] + heights[2]) / 3,
                    terrain ? strewi_terrain_height(terrain, centre, NULL) : 0, 1e-3);
        sum += area;
    }
    for (ptrdiff_t i = 0; i < surface->vertex_count; i++)
        assert_true(surface->uvs[2 * i] == surface->positions[3 * i] && surface->normals[3 * i + 1] > 0);
    return sum;
}

static void surfaces_cover_their_polygon_once_and_lie_on_the_terrain(void **state) {
    (void)state;
    const Shape *terrain =
        shape_of("'terrain': 'noise', 'noise': 40, 'bounds': [[-80, -70], [200, 90]], 'height': 30, 'resolution': 7");
    for (uint64_t seed = 0; seed < 80; seed++) {
        uint64_t random = seed;
        Shape shape = random_polygon(&random, seed % 2);
        const Shape *ground = seed % 4 < 2 ? terrain : NULL;
        double area = strewi_shape_area(&shape), pieces = 0;
        assert_near(checked_area(surface_of(&shape, -1, ground), &shape, ground), area, 0.05);
        for (int i = 0; i < shape.outlines.count; i++)
            pieces += shape.outlines.items[i].piece == i ? checked_area(surface_of(&shape, i, NULL), &shape, NULL) : 0;
        assert_near(pieces, area, 0.05);
    }
    assert_near(checked_area(surface_of(terrain, -1, NULL), terrain, terrain), 280 * 160, 0.05);
}

static void merged_loops_are_their_union(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        uint64_t random = seed;
        Outline loops[12];
        Segments edges = {0};
        /* The smallest are a few lattice units across, where rounding does its worst. */
        double size = seed % 4 == 3 ? 0.002 : 10;
        for (int i = 0; i < COUNT_OF(loops); i++) {
            Vec2 centre = draw_spot(&random, bounds_around((Vec2){0, 0}, size));
            loops[i] =
                star(&random, centre, size / 3, size, seed % 4 == 2 ? 4 : 3 + i % 4, seed % 4 == 1 || seed % 4 == 2);
            strewi_edges_add_loop(arena, &edges, loops[i].points, loops[i].count, i % 4 == 0);
        }
        Shape merged = {0};
        strewi_shape_merge(arena, &edges, &merged);
        for (int i = 0; i < 100 && size > 1; i++) {
            Vec2 spot = draw_spot(&random, bounds_around((Vec2){0, 0}, 2 * size));
            int count = 0;
            for (int j = 0; j < COUNT_OF(loops); j++)
                count += abs(winding(loops[j].points, loops[j].count, spot)) * (j % 4 ? 1 : -1);
            assert_true(strewi_shape_contains(&merged, spot) == (count > 0) ||
                        distance_to_outlines(&merged, spot) < 1e-3);
        }
        assert_true(strewi_shape_finish(arena, &merged, &(Vec2){0, 0}) && (merged.outlines.count || size < 1));
        assert_near(checked_area(surface_of(&merged, -1, NULL), &merged, NULL), strewi_shape_area(&merged), 1e-3);
    }
}

#ifdef STREW_COUNTS_BLOCKS
static int64_t blocks_run;

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls it in each basic block of this test's copy of geometry/
 */
void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) {
    blocks_run++;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int64_t blocks_to_query(int count) {
    enum { QUERIES = 30000 };
    uint64_t random = 1;
    Shape shape = {.type = SHAPE_POLYGON};
    Outline outline = star(&random, (Vec2){0, 0}, 99.9, 100, count, false);
    PUSH(arena, shape.outlines, outline);
    assert_true(strewi_shape_finish(arena, &shape, &(Vec2){0, 0}));
    blocks_run = 0;
    double sum = 0;
    for (int i = 0; i < QUERIES; i++)
        sum += strewi_shape_distance(&shape, draw_spot(&random, shape.bounds), 2);
    assert_true(sum > 0 && blocks_run >= QUERIES);
    return blocks_run;
}
#endif

static void a_large_polygon_costs_about_what_a_small_one_does(void **state) {
    (void)state;
#ifdef STREW_COUNTS_BLOCKS
    int64_t small = blocks_to_query(16), large = blocks_to_query(5000);
    assert_between(large, 0, 4 * small);
#else
    print_message("skipped: this build cannot count basic blocks\n");
    skip();
#endif
}

static void circles_paths_and_curves_have_their_true_size(void **state) {
    (void)state;
    const Shape *ring =
        shape_of("'circle': {'center': [5, 5], 'radius': 20}, 'holes': [[0, 0], [4, 0], [0, 4]], 'level': 2");
    assert_near(strewi_shape_area(ring), PI * 400 - 8, 1);
    assert_true(ring->outlines.items[0].smooth && ring->level == 2 && !strewi_shape_contains(ring, (Vec2){1, 1}));
    const Shape *road =
        shape_of("'path': [[0, 0], [0, 0], [10, 0], [10, 10]], 'width': 4, 'scale': 2, 'offset': [1, 0]");
    assert_int_equal(road->outlines.items[0].count, 3);
    assert_near(strewi_shape_area(road), 160, 1e-9);
    assert_near(strewi_shape_distance(road, (Vec2){30, 10}, 50), 7, 1e-9);
    assert_true(strewi_shape_contains(road, (Vec2){5, 1.99}) && !strewi_shape_contains(road, (Vec2){5, 2.01}));
    assert_near(checked_area(surface_of(road, -1, NULL), road, NULL), 156 + 5 * PI, 0.2);
    const Shape *curve =
        shape_of("'path': [[0, 0], [30, 10], [32, 40], [-5, 25]], 'smooth': true, 'closed': true, 'width': 3");
    const Outline *line = curve->outlines.items;
    assert_near(distance_to_outlines(curve, (Vec2){32, 40}), 0, 1e-9);
    for (int i = 0; i < line->count; i++)
        assert_near(
            strewi_turn_at(line->points[i], line->points[(i + 1) % line->count], line->points[(i + 2) % line->count]),
            0, GENTLE_TURN);
    assert_near(checked_area(surface_of(curve, -1, NULL), curve, NULL), strewi_shape_area(curve), 0.5);
}

static void heightmaps_keep_all_sixteen_bits(void **state) {
    (void)state;
    uint16_t pixels[9][9];
    for (int i = 0; i < 81; i++)
        pixels[i / 9][i % 9] = (uint16_t)(1 + 1000 * (i % 9) + 7 * (i / 9));
    for (uint8_t interlaced = 0; interlaced < 2; interlaced++) {
        save_png("hill.png", (struct spng_ihdr){9, 9, 16, SPNG_COLOR_TYPE_GRAYSCALE, 0, 0, interlaced}, pixels,
                 sizeof pixels, 0);
        const Ruleset *ruleset = load_ruleset(
            "'shapes': {'it': {'terrain': 'shapes-hill.png', 'bounds': [[10, 0], [26, 8]], 'height': [5, 70.535]}}");
        assert_contains(ruleset->inputs.items[ruleset->inputs.count - 1], "shapes-hill.png");
        for (uint64_t random = 0, i = 0; i < 200; i++) {
            Vec2 spot = draw_spot(&random, (Bounds){{0, -5}, {30, 12}});
            Vector normal;
            assert_near(strewi_terrain_height(ruleset->shapes, spot, &normal),
                        5.001 + fmin(fmax(spot.x - 10, 0), 16) / 2 + 0.007 * fmin(fmax(spot.z, 0), 8), 1e-5);
            assert_near(normal.x / normal.y, -0.5, 1e-4);
        }
    }
    const Shape *hill = shape_of("'terrain': 'noise', 'noise': 20, 'bounds': [[0, 0], [128, 128]], 'height': 3, "
                                 "'hills': {'center': [60, 60], 'radius': [10, 40], 'height': 25}");
    assert_near(strewi_terrain_height(hill, (Vec2){65, 57}, NULL), 25, 1e-5);
    assert_between(strewi_terrain_height(hill, (Vec2){5, 5}, NULL), 0, 3);
}

static void a_mesh_terrain_is_its_topmost_triangles(void **state) {
    (void)state;
    static const float corners[] = {0, 0, 0, 0, 0, 10, 10, 5, 0, /* a ledge over it */ 1, 9, 1, 1, 9, 2, 2, 9, 1};
    save("slope.bin", corners, sizeof corners);
    save_text("slope.gltf", "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], "
                            "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
                            "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 6, 'type': 'VEC3'}], "
                            "'bufferViews': [{'buffer': 0, 'byteLength': 72}], 'buffers': [{'uri': 'shapes-slope.bin', "
                            "'byteLength': 72}]}");
    const Shape *terrain = shape_of("'terrain': 'shapes-slope.gltf', 'scale': 2, 'offset': [100, 0], 'level': 1");
    assert_near(strewi_terrain_height(terrain, (Vec2){110, 4}, NULL), 6, 1e-6);
    assert_near(strewi_terrain_height(terrain, (Vec2){102.5, 2.5}, NULL), 19, 1e-6);
    assert_near(strewi_terrain_height(terrain, (Vec2){110, -50}, NULL), 6, 1e-6);
    assert_true(strewi_shape_contains(terrain, (Vec2){105, 5}) && !strewi_shape_contains(terrain, (Vec2){118, 18}));
    const Shape *yard = shape_of("'polygon': [[106, 2], [110, 2], [110, 6], [106, 6]]");
    assert_near(checked_area(surface_of(yard, -1, terrain), yard, terrain), 16, 1e-4);
}

static void masks_come_from_images_and_noise(void **state) {
    (void)state;
    static const uint8_t pixels[] = {255, 255, 255, 255, 0, 0, 0, 255, 255, 0, 0, 255, 255, 255, 255, 0};
    save_png("mask.png", (struct spng_ihdr){2, 2, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 0, 0, 0}, pixels, sizeof pixels,
             0);
#define MASK "'mask': 'shapes-mask.png', 'bounds': [[0, 0], [4, 4]]"
    assert_near(strewi_mask_value(shape_of(MASK), 0, (Vec2){0.5, 0.5}), 1, 0);
    assert_near(strewi_mask_value(shape_of(MASK), 0, (Vec2){2, 1}), 0.5, 1e-9);
    assert_near(strewi_mask_value(shape_of(MASK), 0, (Vec2){3, 3}), 0, 0);
    assert_near(strewi_mask_value(shape_of(MASK), 0, (Vec2){-1, 0}), 0, 0);
    assert_near(strewi_mask_value(shape_of(MASK ", 'channel': 'red'"), 0, (Vec2){1, 3}), 1, 0);
    assert_near(strewi_mask_value(shape_of(MASK ", 'levels': [0.4, 0.8], 'invert': true"), 0, (Vec2){2, 1}), 0.75,
                1e-9);
    const Shape *noise = shape_of("'noise': 10"), *fixed = shape_of("'noise': {'size': 10, 'seed': 3}");
    int quarters[4] = {0};
    for (uint64_t random = 0, i = 0; i < 4000; i++) {
        Vec2 spot = draw_spot(&random, bounds_around((Vec2){0, 0}, 500));
        double value = strewi_mask_value(noise, 1, spot);
        assert_between(value, 0, 0.9999999);
        assert_near(strewi_mask_value(noise, 1, (Vec2){spot.x + 0.05, spot.z}), value, 0.05);
        assert_true(strewi_mask_value(noise, 2, spot) != value);
        assert_true(strewi_mask_value(fixed, 1, spot) == strewi_mask_value(fixed, 2, spot));
        quarters[(int)(value * 4)]++;
    }
    for (int i = 0; i < 4; i++)
        assert_between(quarters[i], 500, 1500);
}

static void bad_shapes_get_a_message_with_the_cause(void **state) {
    (void)state;
    static const uint8_t pixels[64] = {1, 2, 3};
    save_png("cut.png", (struct spng_ihdr){8, 8, 8, SPNG_COLOR_TYPE_GRAYSCALE, 0, 0, 0}, pixels, sizeof pixels, 20);
    save_text("text.png", "no image");
    save_text("open.svg", "<svg>\n<g></svg>");
    save_text("data.svg", "<svg>\n<path d='M0 0 L1 x'/></svg>");
    save_text("loop.svg", "<svg><g id='a'><use href='#a'/></g></svg>");
    save_text("huge.svg", "<svg><path d='M0 0C1e300 0 0 1e300 5 5z' transform='scale(1e300)'/></svg>");
    save_text("empty.svg", "<svg/>");
    save_text("flat.geojson", "{'type': 'Polygon', 'coordinates': [[0, 0], [1, 1]]}");
    static const char *const cases[][2] = {
        {"'polygon': [[0, 0], [10, 10], [10, 0], [0, 10]]", "crosses itself at [5, 5]"},
        {"'polygon': [[0, 0], [5, 0], [10, 0]]", "crosses itself"},
        {"'polygon': [[0, 0], [1, 1], [0, 0]]", "at least 3"},
        {"'polygon': [[0, 0], [1, 0, 1], [0, 1]]", "leave out the height"},
        {"'polygon': []", "list of points"},
        {"'polygon': [[0, 0], [1e9, 0], [0, 1]]", "over the limit"},
        {"'circle': 5, 'holes': [[0, 0], [9, 0], [0, 1]]", "two outlines"},
        {"'circle': 5, 'holes': [[10, 0], [19, 0], [10, 1]]", "hole is not inside"},
        {"'circle': 5, 'width': 2", "does not go with a circle"},
        {"'path': [[1, 1]]", "at least 2"},
        {"'level': 1", "needs one of"},
        {"'terrain': 'shapes-cut.png'", "needs \"bounds\""},
        {"'terrain': 'noise', 'noise': 9, 'bounds': [[0, 0], [90000, 9000]], 'height': 1, 'resolution': 1",
         "over the limit"},
        {"'mask': 'shapes-cut.png', 'bounds': [[0, 0], [0, 1]]", "hold no ground"},
        {"'mask': 'shapes-cut.png', 'bounds': [[0, 0], [1, 1]]", "damaged"},
        {"'mask': 'shapes-text.png', 'bounds': [[0, 0], [1, 1]]", "not a PNG"},
        {"'file': 'shapes-absent.svg'", "no such file"},
        {"'file': 'shapes-text.png'", "must be an .svg"},
        {"'file': 'shapes-open.svg'", "shapes-open.svg:2:"},
        {"'file': 'shapes-data.svg'", "from its character 6"},
        {"'file': 'shapes-loop.svg'", "holds itself"},
        {"'file': 'shapes-huge.svg'", "over the limit"},
        {"'file': 'shapes-empty.svg'", "no lines"},
        {"'file': 'shapes-flat.geojson'", "a position"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(error_of(cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(polygons_answer_as_plain_geometry_does),
        TEST(surfaces_cover_their_polygon_once_and_lie_on_the_terrain),
        TEST(merged_loops_are_their_union),
        TEST(a_large_polygon_costs_about_what_a_small_one_does),
        TEST(circles_paths_and_curves_have_their_true_size),
        TEST(heightmaps_keep_all_sixteen_bits),
        TEST(a_mesh_terrain_is_its_topmost_triangles),
        TEST(masks_come_from_images_and_noise),
        TEST(bad_shapes_get_a_message_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
