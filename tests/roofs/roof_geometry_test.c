/* Roofs on seeded random outlines and on real ones. STREW_SEEDS says how many of each kind. */
#include "geometry/plane.h"
#include "tests/shape_fixture.h"
#include "tests/support/roofs/judge.h"

typedef struct {
    uint64_t state;
    Arena *arena;
    Segments edges;
    Shape shape;
} Drawing;

static int seed_count(int usual) {
    const char *text = getenv("STREW_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : usual;
}

static double between(Drawing *drawing, double min, double max) {
    return draw_between(&drawing->state, min, max);
}

static int below(Drawing *drawing, int count) {
    return (int)between(drawing, 0, count);
}

static void add_box(Drawing *drawing, double x, double z, double width, double depth, bool hole) {
    const Vec2 corners[4] = {{x, z}, {x + width, z}, {x + width, z + depth}, {x, z + depth}};
    strewi_edges_add_loop(drawing->arena, &drawing->edges, corners, 4, hole);
}

static void merge(Drawing *drawing) {
    strewi_shape_merge(drawing->arena, &drawing->edges, &drawing->shape);
}

static Vec2 *add_outline(Drawing *drawing, int count, bool smooth) {
    Vec2 *points = ALLOCATE(drawing->arena, Vec2, count);
    PUSH(drawing->arena, drawing->shape.outlines,
         (Outline){.points = points, .count = count, .closed = true, .smooth = smooth});
    return points;
}

static void add_wave(Drawing *drawing, Vec2 centre, double radius, int count, double swell, int lobes) {
    Vec2 *points = add_outline(drawing, count, true);
    for (int i = 0; i < count; i++) {
        const double angle = 2 * PI * i / count;
        points[i] = vec2_plus(centre, (Vec2){cos(angle), sin(angle)}, radius * (1 + swell * sin(lobes * angle)));
    }
}

static void add_star(Drawing *drawing, int count, double inner, double outer, bool is_regular) {
    Vec2 *points = add_outline(drawing, count, false);
    for (int i = 0; i < count; i++) {
        const double angle = 2 * PI * (i + (is_regular ? 0 : between(drawing, 0, 0.9))) / count;
        points[i] = vec2_plus((Vec2){0, 0}, (Vec2){cos(angle), sin(angle)},
                              !is_regular ? between(drawing, inner, outer)
                              : i % 2     ? inner
                                          : outer);
    }
}

/* Everything ties: cells of a grid, which also touch at their corners. */
static void draw_cells(Drawing *drawing) {
    const int size = 2 + below(drawing, 9);
    const double cell = 0.5 * (1 + below(drawing, 6)), share = between(drawing, 0.5, 0.95);
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            if (between(drawing, 0, 1) < share)
                add_box(drawing, column * cell, row * cell, cell, cell, false);
    merge(drawing);
}

static void draw_wings(Drawing *drawing) {
    for (int i = 2 + below(drawing, 12); i > 0; i--) {
        const int x = below(drawing, 20), z = below(drawing, 20), width = 1 + below(drawing, 16),
                  depth = 1 + below(drawing, 16);
        add_box(drawing, x, z, width, depth, below(drawing, 4) == 0);
    }
    merge(drawing);
}

static void draw_star(Drawing *drawing) {
    const double inner = between(drawing, 0.5, 9);
    const int count = 4 + 2 * below(drawing, 30);
    add_star(drawing, count, inner, 10, below(drawing, 3) == 0);
}

static void draw_curves(Drawing *drawing) {
    const double radius = between(drawing, 3, 60), swell = below(drawing, 2) * between(drawing, 0, 0.3);
    const int lobes = 1 + below(drawing, 6);
    add_wave(drawing, (Vec2){0, 0}, radius, 12 + 4 * below(drawing, 60), swell, lobes);
    if (below(drawing, 2))
        add_wave(drawing, (Vec2){below(drawing, 2) * radius * 0.2, 0}, radius * 0.4, 8 + 4 * below(drawing, 30), 0, 0);
}

/* Overlapping triangles leave slivers, needles and tiny holes. */
static void draw_shards(Drawing *drawing) {
    for (int i = 1 + below(drawing, 10); i > 0; i--) {
        Vec2 corners[3];
        for (int j = 0; j < 3; j++)
            corners[j] = draw_spot(&drawing->state, (Bounds){{0, 0}, {30, 30}});
        if (below(drawing, 3) == 0)
            corners[2] = vec2_plus(corners[1], (Vec2){1, 1}, pow(10, between(drawing, -3, 0)));
        strewi_edges_add_loop(drawing->arena, &drawing->edges, corners, 3, below(drawing, 4) == 0);
    }
    merge(drawing);
}

/* As a map has it: turned, far away, with points along the sides, and rounded. Returns false if that makes it cross. */
static bool survey(Drawing *drawing) {
    const double angle = below(drawing, 2) * between(drawing, 0, 2 * PI), far = below(drawing, 3) ? 0 : 9e5,
                 grain = below(drawing, 2) ? 0 : pow(10, between(drawing, -9, -1.5));
    const int parts = below(drawing, 3) ? 1 : 3, way = below(drawing, 2);
    for (int i = 0; i < drawing->shape.outlines.count; i++) {
        Outline *outline = &drawing->shape.outlines.items[i];
        const int count = outline->count * parts;
        Vec2 *points = ALLOCATE(drawing->arena, Vec2, count);
        for (int j = 0; j < count; j++) {
            const Segment side = outline_edge(outline, j / parts);
            const Vec2 spot = vec2_between(side.from, side.to, (double)(j % parts) / parts),
                       error = draw_spot(&drawing->state, (Bounds){{0, 0}, {grain, grain}});
            points[way ? j : count - 1 - j] = (Vec2){far + error.x + spot.x * cos(angle) - spot.z * sin(angle),
                                                     far + error.z + spot.x * sin(angle) + spot.z * cos(angle)};
        }
        *outline = (Outline){.points = points, .count = count, .closed = true, .smooth = outline->smooth};
    }
    return strewi_outlines_nest(drawing->arena, drawing->shape.outlines.items, drawing->shape.outlines.count);
}

/* Returns how many pieces have gables. */
static int assert_sound(const Shape *shape, RoofStyle style, int seed) {
    Arena *scratch = strewi_arena_create(arena);
    Roofer *roofer = strewi_roofer_create(scratch);
    int gabled = 0;
    for (int piece = 0; piece < shape->outlines.count; piece++) {
        Surface roof = {0};
        const Vec2 pivot = shape->outlines.items[piece].points[0];
        if (shape->outlines.items[piece].piece != piece)
            continue;
        const char *fault =
            strewi_roof_make(roofer, scratch, shape, piece, pivot, style, &roof) ? NULL : "there is none";
        fault = fault ? fault : roof_fault(&roof, shape, piece, pivot, style);
        if (fault)
            print_error("seed %d, piece %d, pitch %g, overhang %g, height %g, gable %d: %s\n", seed, piece, style.pitch,
                        style.overhang, style.height, style.gable, fault);
        assert_null(fault);
        gabled += roof.part_count == 2;
    }
    strewi_arena_destroy(scratch);
    return gabled;
}

static void assert_all_sound(void (*draw)(Drawing *drawing), int usual) {
    int judged = 0;
    for (int seed = 0; seed < seed_count(usual); seed++) {
        Drawing drawing = {hash_mix((uint64_t)seed), .arena = strewi_arena_create(arena)};
        draw(&drawing);
        if (survey(&drawing)) {
            RoofStyle style = {.pitch = max_of(between(&drawing, -3, 80), 0)};
            style.overhang = below(&drawing, 3) == 0 ? 0
                             : below(&drawing, 2)    ? 0.25 * (1 + below(&drawing, 6))
                                                     : between(&drawing, 0.02, 3);
            style.height = below(&drawing, 4) ? 0 : 1 + below(&drawing, 3);
            style.gable = below(&drawing, 2);
            assert_sound(&drawing.shape, style, seed);
            judged++;
        }
        strewi_arena_destroy(drawing.arena);
    }
    assert_true(judged > seed_count(usual) / 2);
}

static void cells_get_sound_roofs(void **state) {
    (void)state;
    assert_all_sound(draw_cells, 150);
}

static void wings_get_sound_roofs(void **state) {
    (void)state;
    assert_all_sound(draw_wings, 200);
}

static void stars_get_sound_roofs(void **state) {
    (void)state;
    assert_all_sound(draw_star, 150);
}

static void curves_get_sound_roofs(void **state) {
    (void)state;
    assert_all_sound(draw_curves, 40);
}

static void shards_get_sound_roofs(void **state) {
    (void)state;
    assert_all_sound(draw_shards, 200);
}

enum { LARGE_KINDS = 7 };

static void draw_large(Drawing *drawing, int kind, int points) {
    const int side = (int)sqrt(points / 4.0);
    if (kind == 0) { /* a block with rows of courtyards */
        add_box(drawing, 0, 0, side * 20 + 10, side * 20 + 10, false);
        for (int row = 0; row < side; row++)
            for (int column = 0; column < side; column++)
                add_box(drawing, 10 + 20 * column, 10 + 20 * row, 10, 10, true);
        merge(drawing);
    } else if (kind == 1) { /* a comb */
        add_box(drawing, 0, 0, points, 6, false);
        for (int i = 0; i < points; i += 4)
            add_box(drawing, i, 0, 2, 12, false);
        merge(drawing);
    } else if (kind == 2) { /* a ring */
        add_wave(drawing, (Vec2){0, 0}, points / 10.0, points / 2, 0, 0);
        add_wave(drawing, (Vec2){0, 0}, points / 20.0, points / 2, 0, 0);
    } else if (kind == 3) { /* few walls that face many */
        add_star(drawing, 4, points / 5.0, points / 5.0, true);
        add_wave(drawing, (Vec2){0, 0}, points / 10.0, points, 0.1, 9);
    } else if (kind == 4) {
        add_wave(drawing, (Vec2){0, 0}, points / 10.0, points, 0, 0);
    } else {
        add_star(drawing, points, points / 20.0, points / 10.0, kind == 5);
    }
    assert_true(strewi_outlines_nest(drawing->arena, drawing->shape.outlines.items, drawing->shape.outlines.count));
}

static void large_outlines_get_sound_roofs(void **state) {
    (void)state;
    for (int kind = 0; kind < LARGE_KINDS; kind++) {
        Drawing drawing = {1, .arena = arena};
        draw_large(&drawing, kind, 2000);
        assert_sound(&drawing.shape, (RoofStyle){35, 0.5, 0, true}, kind);
    }
}

#ifdef STREW_COUNTS_BLOCKS
static int64_t blocks_run;

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls it in each basic block of this test's geometry/ */
void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) {
    blocks_run++;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int64_t blocks_to_roof(int kind, int points) {
    Drawing drawing = {1, .arena = strewi_arena_create(arena)};
    draw_large(&drawing, kind, points);
    const Outline *outlines = drawing.shape.outlines.items;
    blocks_run = 0;
    assert_true(strewi_roof_make(strewi_roofer_create(drawing.arena), drawing.arena, &drawing.shape, outlines->piece,
                                 outlines->points[0], (RoofStyle){35, 0.5, 0, true}, &(Surface){0}));
    strewi_arena_destroy(drawing.arena);
    return blocks_run;
}
#endif

static void ten_times_the_points_are_far_from_a_hundred_times_the_work(void **state) {
    (void)state;
#ifdef STREW_COUNTS_BLOCKS
    for (int kind = 0; kind < LARGE_KINDS; kind++) {
        const int64_t small = blocks_to_roof(kind, 600), large = blocks_to_roof(kind, 6000);
        assert_between(large, small, 25 * small);
    }
#else
    print_message("skipped: this build cannot count basic blocks\n");
    skip();
#endif
}

static void the_campus_gets_sound_roofs(void **state) {
    (void)state;
    skip_without_shared();
    for (int apart = 0; apart < 2; apart++) {
        const Ruleset *ruleset = load_ruleset(strewi_format(
            arena,
            "'shapes': {'halls': {'file': '%s/maps/campus.geojson', 'pick': 'building=*'}}, 'entities': {'slate': "
            "{'kind': 'floor'}},"
            "'rules': {'roofs': {'on': 'block', 'shape': 'halls', 'place': 'slate', 'data': {'levels': '%s'}}}",
            SHARED_FOLDER, apart ? "=feature(\\u0027building:levels\\u0027, 2)" : "=2"));
        const Shape *halls = &ruleset->shapes[0];
        assert_int_equal(halls->features != NULL, apart);
        for (int form = 0; form < 4; form++) {
            const int gabled = assert_sound(halls, (RoofStyle){35, form & 1 ? 0.5 : 0, 0, form >= 2}, apart);
            assert_true(form < 2 ? gabled == 0 : gabled > halls->outlines.count * 3 / 4);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(cells_get_sound_roofs),       TEST(wings_get_sound_roofs),
        TEST(stars_get_sound_roofs),       TEST(curves_get_sound_roofs),
        TEST(shards_get_sound_roofs),      TEST(large_outlines_get_sound_roofs),
        TEST(the_campus_gets_sound_roofs), TEST(ten_times_the_points_are_far_from_a_hundred_times_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
