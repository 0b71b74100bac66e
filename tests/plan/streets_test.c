#include "lib/plan/streets/streets.h"
#include "tests/shape_fixture.h"
#include "tests/support/cooking.h"

/* The steps of a plan that streets take part in. NULL after an error. */
static const Plan *try_plan(const char *fields, uint64_t seed) {
    const Ruleset *ruleset = try_ruleset(fields);
    if (!ruleset)
        return NULL;
    Plan *plan = ALLOCATE(arena, Plan, 1);
    *plan = (Plan){.arena = arena,
                   .diagnostics = &diagnostics,
                   .ruleset = ruleset,
                   .brief = {hash_mix(seed + 1)},
                   .shapes = strewi_copy(arena, ruleset->shapes, (size_t)ruleset->shape_count * sizeof(Shape))};
    if (!ruleset->layout_type->build(plan, ruleset->layout))
        return NULL;
    strewi_plan_open_loops(plan);
    strewi_plan_measure(plan);
    strewi_streets_from_junctions(plan);
    return plan;
}

static const Plan *plan_of(const char *fields, uint64_t seed) {
    const Plan *plan = try_plan(fields, seed);
    if (!plan)
        print_error("%s", first_message());
    assert_non_null(plan);
    return plan;
}

static const Shape *blocks_of(const Plan *plan) {
    return &plan->shapes[plan->ruleset->blocks_shape];
}

static int count_pieces(const Shape *shape) {
    int count = 0;
    for (int i = 0; i < shape->outlines.count; i++)
        count += shape->outlines.items[i].piece == i;
    return count;
}

static double side_of(Vec2 a, Vec2 b, Vec2 spot) {
    return (b.x - a.x) * (spot.z - a.z) - (b.z - a.z) * (spot.x - a.x);
}

static bool lines_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    return side_of(a, b, c) * side_of(a, b, d) < -1e-12 && side_of(c, d, a) * side_of(c, d, b) < -1e-12;
}

static void check_no_crossing(const Shape *shape) {
    for (const Outline *first = shape->outlines.items; first < shape->outlines.items + shape->outlines.count; first++)
        for (const Outline *second = shape->outlines.items; second <= first; second++)
            for (int i = 0; i < first->count - !first->closed; i++)
                for (int j = 0; j < second->count - !second->closed; j++)
                    assert_false(lines_cross(first->points[i], first->points[(i + 1) % first->count], second->points[j],
                                             second->points[(j + 1) % second->count]));
}

/* Blocks keep `reach` from every street, and with an outer ring they fill all that is clear of the streets' mitres. */
static void check_town(const Plan *plan, double reach, double outer, uint64_t random) {
    const Shape *streets = &plan->shapes[plan->ruleset->streets_shape], *blocks = blocks_of(plan);
    check_no_crossing(streets);
    check_no_crossing(blocks);
    int ends = 0;
    for (int cell = 0; cell < plan->grid.cell_count; cell++) {
        assert_true(plan->steps[cell] >= 0);
        assert_int_equal(strewi_plan_cell_at(plan, vec2_of(plan->grid.junctions[cell]), 0), cell);
        for (int side = 0; side < 4; side++)
            if (plan->grid.cells[cell] >> side & 1) {
                int other = plan_beside(plan, cell, side);
                assert_true(plan->grid.cells[other] >> strewi_plan_way(plan, other, cell) & 1);
                ends++;
            }
    }
    assert_int_equal(ends, 2 * streets->outlines.count);
    for (int i = 0; i < 500; i++) {
        Vec2 spot = draw_spot(&random, bounds_grow(streets->bounds, outer));
        double distance = distance_to_outlines(streets, spot);
        if (distance < reach - 1e-3)
            assert_false(strewi_shape_contains(blocks, spot));
        else if (distance > 2 * reach + 1e-3 && distance < reach + outer)
            assert_true(strewi_shape_contains(blocks, spot));
    }
    for (const Outline *outline = blocks->outlines.items; outline < blocks->outlines.items + blocks->outlines.count;
         outline++)
        for (int i = 0; i < outline->count; i++)
            assert_true(distance_to_outlines(streets, outline->points[i]) > reach - 1e-3);
}

static void generated_towns_have_sound_blocks(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        int outer = seed % 3 ? 12 : 0;
        const Plan *plan = plan_of(
            strewi_format(
                arena,
                "'grid': {'cell': 30}, 'layout': {'type': 'streets', 'cells': [%d, 5], 'width': 6, 'setback': 1, "
                "'jitter': %s, 'loops': 0.%d, 'outer': %d%s}",
                2 + (int)seed % 5, seed % 7 ? "1" : "0", (int)seed % 10, outer, seed % 4 ? "" : ", 'lot': 1"),
            seed);
        check_town(plan, 4, outer, seed);
        assert_true(seed % 4 || count_pieces(blocks_of(plan)) >= (plan->grid.width - 1) * 4);
    }
}

/* Joins random points, shortest streets first, wherever a street crosses none and its ends have a side free. */
static const char *random_graph(uint64_t random, int *loops) {
    enum { COUNT = 14 };
    Vec2 spots[COUNT];
    int ends[4 * COUNT][2], street_count = 0, degrees[COUNT] = {0}, parts[COUNT];
    const char *points = "", *streets = "";
    for (int i = 0; i < COUNT; i++) {
        spots[i] = draw_spot(&random, bounds_around((Vec2){0, 0}, 100));
        spots[i] = (Vec2){round(spots[i].x * 100) / 100, round(spots[i].z * 100) / 100};
        points = strewi_format(arena, "%s[%s, %s],", points, NUMBER_TEXT(spots[i].x), NUMBER_TEXT(spots[i].z));
        parts[i] = i;
    }
    *loops = 0;
    for (int length = 0; length < 300; length++)
        for (int pair = 0; pair < COUNT * COUNT; pair++) {
            int a = pair / COUNT, b = pair % COUNT, old = parts[b];
            bool fits = a < b && (int)vec2_distance(spots[a], spots[b]) == length && degrees[a] < 4 && degrees[b] < 4 &&
                        (parts[a] != old || (degrees[a] + degrees[b] < 6 && draw_between(&random, 0, 1) < 0.4));
            for (int i = 0; fits && i < street_count; i++)
                fits = !lines_cross(spots[a], spots[b], spots[ends[i][0]], spots[ends[i][1]]);
            if (!fits)
                continue;
            *loops += parts[a] == old;
            for (int i = 0; i < COUNT; i++)
                parts[i] = parts[i] == old ? parts[a] : parts[i];
            degrees[ends[street_count][0] = a]++;
            degrees[ends[street_count++][1] = b]++;
            streets = strewi_format(arena, "%s[%d, %d],", streets, a, b);
        }
    return street_count - *loops == COUNT - 1
               ? strewi_format(arena, "'junctions': [%s], 'streets': [%s]", points, streets)
               : NULL;
}

static void drawn_graphs_have_sound_blocks_and_topology(void **state) {
    (void)state;
    int tried = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        int loops, outer = seed % 2 ? 15 : 0;
        const char *graph = random_graph(seed, &loops);
        if (!graph)
            continue;
        tried++;
        const Plan *plan = plan_of(
            strewi_format(arena, "'layout': {'type': 'streets', 'width': 5, 'outer': %d, %s}", outer, graph), 0);
        check_town(plan, 2.5, outer, seed);
        assert_true(loops || outer || !blocks_of(plan)->outlines.count);
        for (int cell = 0; cell < plan->grid.cell_count; cell++) {
            double angles[4], turned = 0;
            int count = 0, sides = plan->grid.cells[cell] & OPEN_SIDES;
            for (int side = 0; side < 4; side++)
                if (sides >> side & 1) {
                    Point here = plan->grid.junctions[cell],
                          there = plan->grid.junctions[plan_beside(plan, cell, side)];
                    angles[count++] = atan2(there.z - here.z, there.x - here.x);
                }
            /* The sides go round once in the order that the streets do. */
            for (int i = 0; i < count; i++)
                turned += fmod(angles[(i + 1) % count] - angles[i] + 2 * PI, 2 * PI);
            assert_near(turned, count > 1 ? 2 * PI : 0, 1e-9);
            if (count == 2)
                assert_int_equal(sides == 5 || sides == 10, cos(angles[0] - angles[1]) < -0.7071);
        }
    }
    assert_true(tried > 100);
}

#define SQUARE                                                                                                         \
    "'junctions': {'a': [0, 0], 'b': [40, 0], 'c': [40, 30], 'd': {'at': [0, 30], 'entry': true, 'zone': 'poor'}, "    \
    "'e': {'at': [80, 0], 'room': 'well'}}, 'streets': [['a', 'b', 'c', 'd', 'a'], ['e', 'b', 'a']]"
#define KINDS                                                                                                          \
    "'entities': {'poor': {'kind': 'zone'}, 'well': {'kind': 'room'}, 'market': {'kind': 'room', 'cells': [2, 2]}}, "

static void a_block_is_inset_by_half_the_width_and_the_setback(void **state) {
    (void)state;
    const Plan *plan = plan_of(
        KINDS "'layout': {'type': 'streets', 'width': 6, 'setback': 2, 'rooms': {'market': {'steps': 2}}, " SQUARE "}",
        0);
    assert_true(blocks_of(plan)->outlines.count == 1 && blocks_of(plan)->outlines.items[0].count == 4);
    assert_near(strewi_shape_area(blocks_of(plan)), 30 * 20, 1e-6);
    assert_int_equal(plan->grid.cells[1] & OPEN_SIDES, OPEN_EAST | OPEN_SOUTH | OPEN_WEST);
    assert_true(plan->grid.entry == 3 && plan->zones[3] == 1 && plan_room(plan, 4) == 0 && plan_room(plan, 1) == 1);
    assert_near(plan->rooms.items[0].transform.position.x, 80, 0);
}

static void a_room_is_an_open_square(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 10; seed++) {
        const Plan *plan = plan_of(
            KINDS "'grid': {'cell': 30}, 'layout': {'type': 'streets', 'cells': 6, 'rooms': {'market': 2}}", seed);
        assert_int_equal(plan->rooms.count, 2);
        for (int i = 0; i < 2; i++)
            assert_near(strewi_shape_distance(blocks_of(plan), vec2_of(plan->rooms.items[i].transform.position), 10),
                        10, 0);
    }
}

static void lines_that_meet_or_cross_make_junctions(void **state) {
    (void)state;
    const Plan *plan = plan_of(
        "'shapes': {'roads': {'width': 4, 'path': [[[0, 0], [100, 0]], [[30, -20], [30, 40], [70, 40], [70, 1]], "
        "[[90, 20], [90, -1.5]]]}}, 'layout': {'type': 'streets', 'path': 'roads'}",
        0);
    int degrees[5] = {0};
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        degrees[count_sides(plan->grid.cells[cell])]++;
    assert_memory_equal(degrees, ((int[5]){0, 4, 2, 2, 1}), sizeof degrees);
    assert_near(strewi_shape_area(blocks_of(plan)), 36 * 36, 1e-6);
    plan = plan_of("'shapes': {'ring': {'width': 4, 'smooth': true, 'closed': true, 'path': [[0, 0], [90, 10], [80, "
                   "70], [10, 50]]}}, "
                   "'layout': {'type': 'streets', 'path': 'ring', 'outer': 9}",
                   0);
    check_town(plan, 2, 9, 0);
    assert_between(plan->grid.cell_count, 10, 40);
    assert_true(count_pieces(blocks_of(plan)) == 2 && !diagnostics.count);
}

static void bad_streets_get_a_message_with_the_cause(void **state) {
    (void)state;
#define FOUR "'junctions': [[0, 0], [10, 10], [10, 0], [0, 10]], "
    static const char *const cases[][2] = {
        {FOUR "'streets': [[0, 1], [2, 3]]", "from 2 to 3 runs into the one from 0 to 1 at [5, 5]"},
        {FOUR "'streets': [0, 1, 2]", "no street leads to junction 3"},
        {FOUR "'streets': [0, 4]", "from 0 to 3"},
        {FOUR "'streets': [0, 0]", "no length"},
        {FOUR "'streets': [[0]]", "two or more"},
        {FOUR "'streets': [0, 2, 1, 3], 'loops': 1", "does not go with drawn streets"},
        {FOUR "'streets': [0, 2, 1, 3], 'rooms': {'well': 5}", "needs 5 junctions, and 4 are free"},
        {"'junctions': [[0, 0], [10, 0], [5, 0]], 'streets': [[0, 1], [0, 2]]", "runs into"},
        {"'junctions': {'gate': [0, 0], 'mill': [9, 0]}, 'streets': ['gate', 'mil']", "did you mean \"mill\""},
        {FOUR "'streets': [0, 2, 1, 3], 'width': [2, 4]", "only generated streets draw"},
        {FOUR "'streets': [{'width': 2}]", "through"},
        {FOUR "'streets': [{'through': [0]}]", "two or more"},
        {"'cells': 5, 'width': 6", "raise \"cell\""},
        {"'cells': 5, 'tiers': 2", "does not go with streets"},
        {"'cells': 1000", "over the limit"},
        {"'path': 'blocks'", "needs a path"},
        {"'path': 'streets'", "no line"},
        {"'width': 1", "this layout needs"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_null(try_plan(strewi_format(arena, KINDS "'layout': {'type': 'streets', %s}", cases[i][0]), 0));
        assert_contains(first_message(), cases[i][1]);
    }
    plan_of("'layout': {'type': 'streets', 'junctions': [[0, 0], [50, 0], [50, 30], [20, 30], [20, 1]], 'streets': [0, "
            "1, 2, 3, 4]}",
            0);
    assert_contains(first_message(), "warning: streets overlap at [20, 1]");
}

/* On this seed a block has an edge of 5 mm in line with the next. */
static void a_splinter_of_a_block_shares_no_keys(void **state) {
    (void)state;
    skip_without_shared();
    Cooked cooked = cook_file(STREW_SOURCE_FOLDER "/examples/old-town.jsonc", NULL,
                              &(StrewCookOptions){.has_seed = true, .seed = 12});
    assert_true(cooked.count > 1);
    for (int i = 1; i < cooked.count; i++)
        assert_true(cooked.placed[i - 1].key < cooked.placed[i].key);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(generated_towns_have_sound_blocks),
        TEST(drawn_graphs_have_sound_blocks_and_topology),
        TEST(a_block_is_inset_by_half_the_width_and_the_setback),
        TEST(a_room_is_an_open_square),
        TEST(lines_that_meet_or_cross_make_junctions),
        TEST(a_splinter_of_a_block_shares_no_keys),
        TEST(bad_streets_get_a_message_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
