/* Caves, judged from the cells, the outline's points and the placements. STREW_SEEDS sets how many are tried. */
#include "geometry/plane.h"
#include "lib/cook/cook.h"
#include "tests/shape_fixture.h"
#include "tests/support/verifier.h"

#include <stdio.h>

static int seed_count(int usual) {
    const char *text = getenv("STREW_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : usual;
}

static const Plan *plan_of(const char *fields, int64_t seed) {
    const Plan *plan = NULL;
    if (!strewi_cook_prepare(arena, &diagnostics, load_ruleset(fields),
                             &(CookRequest){seed, .plan_only = true, .plan = &plan}))
        fail_msg("seed %d of %s: %s", (int)seed, fields, first_message());
    return plan;
}

/* Fails unless all open cells are joined, and returns how many there are. */
static int count_joined(const LevelLayout *grid) {
    const int offsets[] = {-grid->width, 1, grid->width, -1, grid->width * grid->depth};
    int *parents = ALLOCATE(arena, int, grid->cell_count), count = 0;
    for (int cell = 0; cell < grid->cell_count; cell++)
        parents[cell] = cell;
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (int way = 0; way < 5; way++)
            if (grid->cells[cell] >> way & 1) {
                assert_true(grid->cells[cell] & grid->cells[cell + offsets[way]] & CELL_OPEN);
                join_sets(parents, cell, cell + offsets[way]);
            }
    for (int cell = 0; cell < grid->cell_count; cell++)
        if (grid->cells[cell] & CELL_OPEN) {
            assert_int_equal(set_of(parents, cell), set_of(parents, grid->entry));
            count++;
        }
    return count;
}

static void a_cave_is_joined_and_has_its_share_at_any_size(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(300); seed++) {
        uint64_t draws = (uint64_t)seed << 32;
        const int most = seed % 3 ? 14 : 90;
        const int width = (int)draw_between(&draws, 1, most), depth = (int)draw_between(&draws, 1, most);
        const int percent = (int)draw_between(&draws, 5, 101), loops = seed % 4 ? 0 : 1;
        const Plan *plan =
            plan_of(strewi_format(arena, "'layout': {'type': 'cave', 'cells': [%d, %d], 'hollow': %de-2, 'loops': %d}",
                                  width, depth, percent, loops),
                    seed);
        const double wanted = width * depth * percent / 100.0;
        if (fabs(count_joined(&plan->grid) - wanted) > 1 + 0.02 * wanted)
            fail_msg("seed %d has %d cells of %g", seed, count_joined(&plan->grid), wanted);
    }
}

#define ROCK "'Rock': {'kind': 'wall'}, 'Wall': {'kind': 'wall'}, 'dirt': {'kind': 'floor'}, "
#define GAME                                                                                                           \
    ROCK "'door': {'kind': 'door'}, 'key': {'kind': 'key'}, 'crate': {'kind': 'prop'}, 'chest': {'kind': 'chest'}, "
#define GROTTO "'grotto': {'kind': 'room', 'cells': [7, 7], 'hollow': 0.6"
#define SOCKETS                                                                                                        \
    ", 'sockets': {'3,0/N': 'd', '0,1/W': 'd', '6,6/E': 'd', '6,6/S': 'd'}, 'markers': {'loot': ['0,6', '6,0']}}, "    \
    "'cell': {'kind': 'room', 'cells': [1, 3], 'sockets': {'0,0/N': 'd', '0,2/S': 'd'}}"

static const struct {
    const char *layout, *entities;
    bool is_all_cave;
} settings[] = {
    {"'type': 'cave', 'cells': [17, 14]", "", true},
    {"'type': 'cave', 'cells': [18, 12], 'hollow': 0.65, 'loops': 0.3", "", true},
    {"'type': 'maze', 'cells': [13, 11], 'loops': 0.1, 'rooms': {'grotto': 1}", GROTTO "}", false},
    {"'type': 'maze', 'cells': [15, 15], 'walls': 'blocks', 'rooms': {'grotto': {'steps': [3, 30]}}", GROTTO "}",
     false},
    {"'type': 'drawn', 'legend': {'c': {'hollow': 0.5}}, 'closed': ['4,1/E', '4,2/E', '6,3/S'], 'map': ["
     "'S..ccccccc###', '###ccccccc??\?', '...ccccccc??\?', '###ccccccc###', '###ccccccc..E', '#####.#######']",
     "", false},
    {"'type': 'rooms', 'start': 'cell', 'rooms': {'grotto': 3, 'cell': 3}", GROTTO SOCKETS, false},
    {"'type': 'flow', 'entry': 'a', 'exit': 'd', 'corridors': [0, 6], 'links': [['a', 'b', 'c', 'd'], ['b', 'e', 'c']],"
     "'nodes': {'a': 'cell', 'b': 'grotto', 'c': 'grotto', 'd': 'cell', 'e': 'cell'}",
     GROTTO "}, 'cell': {'kind': 'room', 'cells': [2, 2]}", false},
};

/* With `has_own_floor` the outline may cut into the rock. */
static const char *game_text(int setting, bool has_own_floor, const char *more) {
    const bool is_all_cave = settings[setting].is_all_cave;
    return strewi_format(
        arena,
        "'tile': 24, 'layout': {%s}, 'locks': {'iron': {'door': 'door', 'key': 'key'}}, 'entities': {" GAME "%s},"
        "'rules': {'rock': {'on': 'wall', 'shape': 'cave', 'pattern': '<Rock>'}, %s %s %s %s}",
        settings[setting].layout, settings[setting].entities,
        is_all_cave ? "" : "'walls': {'on': 'wall', 'pattern': '<Wall>'},",
        has_own_floor ? "'earth': {'on': 'floor', 'shape': 'cave', 'place': 'dirt'}," : "",
        !has_own_floor ? "'tiles': {'on': 'floor', 'place': 'dirt'},"
        : is_all_cave  ? ""
                       : "'tiles': {'on': 'floor', 'place': 'dirt', 'where': {'inside': {'not': 'cave'}}},",
        more);
}

static double cross(Vec2 a, Vec2 b, Vec2 c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

static bool meet(Segment a, Segment b) {
    return cross(a.from, a.to, b.from) * cross(a.from, a.to, b.to) < 0 &&
           cross(b.from, b.to, a.from) * cross(b.from, b.to, a.to) < 0;
}

static double distance_to(Segment edge, Vec2 spot) {
    const double x = edge.to.x - edge.from.x, z = edge.to.z - edge.from.z;
    const double share = fmin(fmax(((spot.x - edge.from.x) * x + (spot.z - edge.from.z) * z) / (x * x + z * z), 0), 1);
    return hypot(edge.from.x + share * x - spot.x, edge.from.z + share * z - spot.z);
}

static int cell_of(const LevelLayout *grid, Vec2 spot) {
    return layout_index(grid, (int)floor(spot.x / 4), (int)floor(spot.z / 4), 0);
}

/* A wall is a metre from every open way, and an opening lies in one. Returns whether the edge ends in the rock. */
static bool judge_edge(const LevelLayout *grid, Segment edge, bool is_opening) {
    const int own = cell_of(grid, edge.to);
    bool is_in_a_way = false;
    assert_true(own >= 0);
    for (int i = 0; i < 25; i++) {
        const int cell = cell_of(grid, (Vec2){edge.to.x + 4 * (i % 5 - 2), edge.to.z + 4 * floor(i / 5.0 - 2)});
        for (int side = EAST; cell >= 0 && side <= SOUTH; side++) {
            const Vec2 centre = vec2_of(layout_position(grid, cell));
            const Segment lane = {centre, {centre.x + 4 * (side == EAST), centre.z + 4 * (side == SOUTH)}};
            if (!(grid->cells[cell] >> side & 1))
                continue;
            is_in_a_way |= meet(edge, lane);
            assert_true(is_opening || distance_to(lane, edge.to) > 0.99);
            assert_true(is_opening || fmin(distance_to(edge, lane.from), distance_to(edge, lane.to)) > 0.99);
        }
    }
    assert_true(is_in_a_way == is_opening || vec2_distance(edge.from, edge.to) < 0.01);
    return !(grid->cells[own] & CELL_OPEN);
}

static void the_outline_agrees_with_the_cells(void **state) {
    (void)state;
    int undercuts = 0, openings = 0;
    for (int seed = 0; seed < seed_count(70); seed++) {
        const bool has_own_floor = seed / COUNT_OF(settings) % 2;
        const Plan *plan = plan_of(game_text(seed % COUNT_OF(settings), has_own_floor, ""), seed);
        const LevelLayout *grid = &plan->grid;
        const Shape *cave = plan->shapes;
        ARRAY(Segment) edges = {0};
        count_joined(grid);
        for (const Outline *outline = cave->outlines.items; outline < cave->outlines.items + cave->outlines.count;
             outline++)
            for (int i = 0; i < outline->count; i++) {
                const Segment edge = {outline->points[i], outline->points[(i + 1) % outline->count]};
                const bool is_in_rock = judge_edge(grid, edge, outline_has_opening(outline, i));
                assert_true(has_own_floor || !is_in_rock);
                undercuts += is_in_rock;
                openings += outline_has_opening(outline, i);
                for (int j = 0; j < edges.count; j++)
                    assert_false(meet(edge, edges.items[j]));
                PUSH(arena, edges, edge);
            }
        assert_true(edges.count > 20);
        for (int cell = 0; cell < grid->cell_count; cell++) {
            const Vec2 centre = vec2_of(layout_position(grid, cell));
            const int room = plan_room(plan, cell);
            bool is_inside = false;
            for (int i = 0; i < edges.count; i++)
                is_inside ^= meet(edges.items[i], (Segment){centre, {1e4, centre.z + 777.7}});
            if (!(grid->cells[cell] & CELL_OPEN))
                assert_true(!is_inside && room < 0);
            else if (grid->rooms.count)
                assert_int_equal(is_inside, room >= 0 && strcmp(grid->rooms.items[room].entity, "grotto") == 0);
            else if (settings[seed % COUNT_OF(settings)].is_all_cave)
                assert_true(is_inside);
        }
        for (int i = 0; i < plan->markers.count; i++)
            assert_true(grid->cells[plan->markers.items[i].cell] & CELL_OPEN);
    }
    assert_true(undercuts && openings);
}

#define CLUTTER                                                                                                        \
    "'crates': {'on': 'area', 'shape': 'cave', 'place': 'crate', 'density': 0.1},"                                     \
    "'boulders': {'on': 'path', 'shape': 'cave', 'place': 'crate', 'step': 3, 'side': 'left', 'setback': 0.9},"        \
    "'chests': {'on': 'area', 'shape': 'cave', 'place': 'chest', 'density': 0.005}"

static void a_dressed_cave_with_locks_can_be_finished(void **state) {
    (void)state;
    int boulders = 0, chests = 0;
    for (int seed = 0; seed < seed_count(28); seed++) {
        Cooked cooked =
            cook_text(seed, "{%s}", game_text(seed % COUNT_OF(settings), seed / COUNT_OF(settings) % 2, CLUTTER));
        Shapes *shapes = shapes_measure(&cooked, "", 1.8);
        Subject subject = subject_of(&cooked, shapes, 0.4);
        const char *fault = verify_ways(&subject);
        if (fault)
            fail_msg("seed %d: %s", seed, fault);
        assert_true(subject.lock_count && cooked_count(&cooked, "rock", NULL));
        boulders += cooked_count(&cooked, "boulders", NULL);
        chests += cooked_count(&cooked, "chests", NULL);
        subject_free(&subject);
        shapes_free(shapes);
        cooked_free(&cooked);
    }
    assert_true(boulders && chests);
}

static void tiles_equal_the_whole(void **state) {
    (void)state;
    for (int setting = 0; setting < 3; setting += 2) {
        Cooked whole = cook_text(5, "{%s}", game_text(setting, !setting, CLUTTER));
        int count = 0;
        for (int i = 0; i < 25; i++) {
            Cooked tile = cook_ruleset(
                whole.ruleset,
                &(StrewCookOptions){
                    .has_seed = true, .seed = 5, .has_tile = true, .tile_x = i % 5 - 1, .tile_z = i / 5 - 1});
            for (int j = 0; j < tile.count; j++) {
                const Placed *same = cooked_find(&whole, tile.placed[j].key);
                assert_true(same && (strcmp(same->rule, "earth") == 0 || placed_same(same, &tile.placed[j], 1e-3)));
            }
            count += tile.count;
            cooked_free(&tile);
        }
        assert_int_equal(count, whole.count);
        cooked_free(&whole);
    }
}

static void walls_face_in_and_replace_those_of_the_grid(void **state) {
    (void)state;
    const char *text =
        "'layout': {'type': 'cave', 'cells': [20, 20], 'loops': 1}, 'entities': {" ROCK "}, 'rules': {"
        "'rock': {'on': 'wall', 'shape': 'cave', 'pattern': '<Rock>'}, 'walls': {'on': 'wall', 'place': 'Wall'}}";
    const Shape *cave = plan_of(text, 2)->shapes;
    Cooked cooked = cook_text(2, "{%s}", text);
    assert_true(cave->outlines.count > 1 && cooked.count > 100);
    assert_int_equal(cooked_count(&cooked, "walls", NULL), 0);
    for (int i = 0; i < cooked.count; i++) {
        double front[3];
        placed_point(&cooked.placed[i], 0, 0, 0.5, front);
        assert_true(strewi_shape_contains(cave, (Vec2){front[0], front[2]}));
    }
    cooked_free(&cooked);
}

static void each_tier_has_its_shape(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(1, "{'layout': {'type': 'drawn', 'legend': {'c': {'hollow': 0.7}}, 'map': ["
                     "['Scccc>##', '#cccc###', '#cccc###'], ['#####..#', '###cccc#', '##Ecccc#']]},"
                     "'entities': {" ROCK "}, 'rules': {'low': {'on': 'wall', 'shape': 'cave', 'pattern': '<Rock>'},"
                     "'high': {'on': 'wall', 'shape': 'cave_1', 'pattern': '<Rock>'}}}");
    assert_true(cooked_count(&cooked, "low", NULL) && cooked_count(&cooked, "high", NULL));
    for (int i = 0; i < cooked.count; i++)
        assert_near(cooked.placed[i].position[1], strcmp(cooked.placed[i].rule, "high") ? 0 : 4, 1e-6);
    cooked_free(&cooked);
}

static void mistakes_are_refused(void **state) {
    (void)state;
    assert_refused("makes a shape \"cave\" itself",
                   "{'layout': {'type': 'cave', 'cells': [9, 9]}, 'shapes': {'cave': {'circle': {'radius': 3}}}}");
    assert_refused("need an open cell",
                   "{'layout': {'type': 'drawn', 'map': ['.c'], 'legend': {'c': {'cell': 'solid', 'hollow': 0.5}}}}");
    assert_refused("\"hollow\" does nothing", "{'layout': {'type': 'streets', 'cells': [3, 3], 'rooms': {'square': 1}},"
                                              "'entities': {'square': {'kind': 'room', 'hollow': 0.5}}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_cave_is_joined_and_has_its_share_at_any_size),
                                       TEST(the_outline_agrees_with_the_cells),
                                       TEST(a_dressed_cave_with_locks_can_be_finished),
                                       TEST(tiles_equal_the_whole),
                                       TEST(walls_face_in_and_replace_those_of_the_grid),
                                       TEST(each_tier_has_its_shape),
                                       TEST(mistakes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
